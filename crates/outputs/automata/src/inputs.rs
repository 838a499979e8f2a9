//! The edges by which the environment raises an input, or does not.

use fusee_machine::model::{EventRef, Slot};
use fusee_machine::procedural::{Expr, Kind, Local, Method, MethodId, Statement, Ty};

use crate::bounds::{MOST_VALUES, count};
use crate::drawing::Labels;
use crate::environment::Stage;
use crate::printer::{Printer, TOP};

impl<'a> Printer<'a> {
    pub fn input_stages(&mut self) -> Vec<Stage> {
        if self.has_rivals() {
            self.declare(format!("bool raised[{}];  // Each queue gets one input at most.", self.machine.inputs.len()));
        }
        (0..self.machine.inputs.len()).map(|input| self.in_frame(TOP, |this| this.input_stage(input)).1).collect()
    }

    pub fn has_rivals(&self) -> bool {
        self.environment.rivals.iter().any(|rivals| !rivals.is_empty())
    }

    fn input_stage(&mut self, input: usize) -> Stage {
        let (event, top) = (self.machine.inputs[input].event, self.machine.top());
        let (port, declared) = (&top.ports[event.port].name, self.design.library.event(top, event));
        let words = format!("{}.{}", port.text, declared.name.text);
        let (mut selected, mut selects, mut values) = (Vec::<Local>::new(), Vec::new(), 1_u64);
        let (conditions, signal) = (self.assumptions_about(event), self.class(TOP).inputs.get(&event));
        let argument = |(index, Slot { name, ty }): (usize, &Slot)| {
            let field =
                signal.map_or(Kind::Default, |signal| Kind::Field(signal.owner.clone(), signal.flag + 1 + index));
            self.any_value(&Expr::new(field, Ty::from(ty)), &conditions, &mut |this, ty, range| {
                values = values.saturating_mul(count(range));
                let name = this.names.inner(&name.text, &mut this.frame.scope);
                let [low, high] = [range.0, range.1].map(|bound| this.value(&Expr::integer(bound)));
                selects.push(format!("{name} : int[{low}, {high}]"));
                selected.push(this.alias(name, ty));
                selected[selected.len() - 1].read()
            })
        };
        let arguments: Vec<_> = declared.parameters.iter().enumerate().map(argument).collect();
        if values > MOST_VALUES {
            let reason =
                format!("the input `{words}` has more than {MOST_VALUES} values, which is too many for UPPAAL");
            self.refuse(reason + ": use enums, or bound its integers in an invariant of the port", port.span);
        }
        let function = if arguments.iter().any(|argument| argument.ty.is_aggregate()) {
            let body = vec![Statement::call(&[], MethodId::Raise(event), arguments)];
            let (name, parameters) = (String::new(), selected.clone());
            let method = Method { name, parameters, result: None, is_pure: false, body, span: port.span };
            self.define(&format!("send {words}"), TOP, &method)
        } else {
            self.function(Some(TOP), &MethodId::Raise(event), port.span)
        };
        let names: Vec<_> = selected.iter().map(|local| local.name.as_str()).collect();
        let mut updates = vec![format!("{}({})", function.name, names.join(", "))];
        updates.extend(self.has_rivals().then(|| format!("raised[{input}] = true")));
        let guards = self.environment.rivals[input].iter().map(|rival| format!("!raised[{rival}]")).collect();
        let raise = Labels { selects, guards, updates, ..Labels::default() };
        Stage { name: format!("Input {words}"), options: vec![Labels::default(), raise], excluded: Vec::new() }
    }

    /// What a cycle assumes before it does anything, given that the event is present.
    fn assumptions_about(&self, event: EventRef) -> Vec<&'a Expr> {
        let class = self.class(TOP);
        let flag = class.inputs.get(&event).map(|signal| Kind::Field(signal.owner.clone(), signal.flag));
        let is_absence = |expr: &Expr| matches!(&expr.kind, Kind::Not(inner) if Some(&inner.kind) == flag.as_ref());
        let assumed = |statement: &'a Statement| match statement {
            Statement::Assume(Expr { kind: Kind::Any(parts), .. }) if parts.len() == 2 && is_absence(&parts[0]) => {
                Some(&parts[1])
            }
            Statement::Assume(condition) => Some(condition),
            _ => None,
        };
        class.methods[&MethodId::Step(Vec::new())].body.iter().map_while(assumed).collect()
    }
}
