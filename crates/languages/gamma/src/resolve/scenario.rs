//! Traces, and the paths by which they reach into the component under test.

use fusee_core::Diagnostic;
use fusee_machine::model::*;

use super::globals::Sort;
use super::operators::binary;
use super::statechart::find_state;
use super::{Resolved, Resolver, Scope, Typed, find, mistyped, unknown};
use crate::tree;

/// An instance, and the component that it is an instance of.
pub(super) type Place = (InstancePath, ComponentId);

impl Resolver<'_> {
    pub fn scenario(&mut self, trace: &tree::Trace) -> Resolved<Scenario> {
        self.scope = Scope::default();
        let component = self.item(&trace.component, Sort::Component)?;
        let arguments = self.component_arguments(&trace.component, component, &trace.arguments);
        let allowed_waiting = trace.allowed_waiting.as_ref().map(|bounds| self.waiting(bounds)).transpose();
        self.scope.pure_place = Some("a trace");
        self.check_distinct(trace.variables.iter().map(|variable| &variable.slot.name));
        self.scope.tested = Some(component);
        self.scope.ports = self.library.components[component].ports.clone();
        for variable in &trace.variables {
            let variable = self.variable(variable);
            self.scope.chart.variables.push(variable);
        }
        let (steps, cycle) = (self.all(&trace.steps, Self::step), self.all(&trace.cycle, Self::step));
        Ok(Scenario {
            name: trace.name.clone(),
            component,
            arguments: arguments?,
            variables: std::mem::take(&mut self.scope.chart.variables),
            steps: steps?,
            cycle: cycle?,
            is_negative: trace.is_negative,
            allowed_waiting: allowed_waiting?,
            time_unit: trace.time_unit,
        })
    }

    fn waiting(&mut self, [low, high]: &[tree::Expression; 2]) -> Resolved<(u32, u32)> {
        let (least, most) = (self.known_integer(low)?, self.known_integer(high)?);
        if least < 0 || most < least {
            return self.fail(mistyped(low.span.to(high.span), "expected two numbers of cycles, the smaller first"));
        }
        Ok((least as u32, most as u32))
    }

    fn step(&mut self, step: &tree::Step) -> Resolved<Step> {
        let acts = self.all(&step.acts, |this, (act, span)| Ok(Act { kind: this.act(act)?, span: *span }));
        Ok(Step { assertions: self.all(&step.assertions, Self::condition)?, acts: acts?, span: step.span })
    }

    fn act(&mut self, act: &tree::Act) -> Resolved<ActKind> {
        Ok(match act {
            tree::Act::Reset => ActKind::Reset,
            tree::Act::Raise(raise) => {
                let event = self.input(&raise.event)?;
                ActKind::Raise { event, arguments: self.event_arguments(event, raise)? }
            }
            tree::Act::Elapse(amount) => {
                let duration = tree::Duration { amount: amount.clone(), unit: TimeUnit::default() };
                ActKind::Elapse(self.duration(&duration)?.amount)
            }
            tree::Act::Schedule(names) => {
                let (path, component) = self.reported(self.place(names))?;
                if let Some(last) = names.last().filter(|_| !self.library.components[component].is_asynchronous()) {
                    let error = mistyped(last.span, "only an asynchronous instance can be scheduled by itself");
                    return self.fail(error.hint("write `schedule component`"));
                }
                ActKind::Schedule(path)
            }
            tree::Act::Assign(name, value) => {
                let variable = self.reported(find("variable", name, &self.scope.chart.variables, |one| &one.name))?;
                match self.scope.chart.variables[variable].ty.clone() {
                    Type::Void => return Err(fusee_syntax::Failed),
                    ty => ActKind::Assign { variable, value: self.typed(value, &ty)? },
                }
            }
        })
    }

    /// Without arguments it only says that the event has been raised.
    pub(super) fn raised(&mut self, raise: &tree::Raise) -> Typed {
        let event = self.output(&raise.event)?;
        let arguments = if raise.arguments.is_empty() { Vec::new() } else { self.event_arguments(event, raise)? };
        let mut raised =
            Expression { kind: ExpressionKind::Present(event), ty: Type::Boolean, span: raise.event.span() };
        for (index, wanted) in arguments.into_iter().enumerate() {
            let actual =
                Expression { kind: ExpressionKind::Argument(event, index), ty: wanted.ty.clone(), span: wanted.span };
            raised = binary(Binary::And, raised, binary(Binary::Equal, actual, wanted, Type::Boolean), Type::Boolean);
        }
        Ok((raised.kind, Type::Boolean))
    }

    pub(super) fn state_of(&mut self, instances: &[Name], path: &[Name]) -> Typed {
        self.within(instances, |chart| Ok((ExpressionKind::InState(find_state(chart, path)?), Type::Boolean)))
    }

    pub(super) fn variable_of(&mut self, instances: &[Name], name: &Name) -> Typed {
        self.within(instances, |chart| variable(chart, name))
    }

    pub(super) fn names_an_instance(&self, name: &Name) -> bool {
        self.scope.tested.is_some() && self.scoped_value(name).is_none() && !self.is_global(name, Sort::Constant)
    }

    /// Old traces write `instance.name` for states and variables alike.
    pub(super) fn member_of(&mut self, instance: &Name, name: &Name) -> Typed {
        self.within(std::slice::from_ref(instance), |chart| {
            match (variable(chart, name), find_state(chart, std::slice::from_ref(name))) {
                (Ok(_), Ok(_)) => {
                    Err(Diagnostic::error("ambiguous", format!("`{}` is both a state and a variable", name.text))
                        .at(name.span)
                        .hint("write `state` or `variable` before the instance"))
                }
                (Ok(variable), _) => Ok(variable),
                (_, state) => Ok((ExpressionKind::InState(state?), Type::Boolean)),
            }
        })
    }

    fn within(
        &mut self,
        instances: &[Name],
        read: impl FnOnce(&Statechart) -> Result<(ExpressionKind, Type), Diagnostic>,
    ) -> Typed {
        let (place, last) = (self.reported(self.place(instances))?, &instances[instances.len() - 1]);
        let found = self.chart_named(&place, instances).and_then(|(path, chart)| Ok((path, read(chart)?)));
        match self.reported(found)? {
            (_, (_, Type::Void)) => Err(fusee_syntax::Failed),
            (path, (kind, ty)) => {
                Ok((ExpressionKind::Within(path, Expression { kind, ty: ty.clone(), span: last.span }.into()), ty))
            }
        }
    }

    pub(super) fn top(&self) -> Place {
        (Vec::new(), self.scope.tested.expect("a path is about some component"))
    }

    /// What an adapter wraps, or else the place itself.
    pub(super) fn unwrapped(&self, (path, component): &Place) -> Place {
        match &self.library.components[*component].body {
            Body::Adapter(adapter) => ([&path[..], &[0]].concat(), adapter.wrapped.component),
            _ => (path.clone(), *component),
        }
    }

    pub(super) fn chart_at(&self, place: &Place) -> Option<(InstancePath, &Statechart)> {
        let (path, component) = self.unwrapped(place);
        if let Body::Statechart(chart) = &self.library.components[component].body { Some((path, chart)) } else { None }
    }

    pub(super) fn chart_named(&self, place: &Place, names: &[Name]) -> Result<(InstancePath, &Statechart), Diagnostic> {
        let last = &names[names.len() - 1];
        self.chart_at(place).ok_or_else(|| {
            mistyped(last.span, format!("`{}` is not a statechart", last.text))
                .hint("go on to one of its instances with `->`")
        })
    }

    pub(super) fn place(&self, names: &[Name]) -> Result<Place, Diagnostic> {
        let mut place = self.top();
        for (position, name) in names.iter().enumerate() {
            let mut found = self.instances_called(&place, &name.text);
            if found.is_empty() && position == 0 && name.text == "self" {
                continue;
            } else if found.len() > 1 {
                let error = Diagnostic::error("ambiguous", format!("`{}` can mean several instances", name.text));
                return Err(error.at(name.span).hint("separate the instances of a path with `->`"));
            }
            let instances = self.library.components[place.1].instances();
            place =
                found.pop().ok_or_else(|| unknown("instance", name, instances.iter().map(|one| &*one.name.text)))?;
        }
        Ok(place)
    }

    /// Gamma's flattened models join the names of a path with `_`, and may leave out what an adapter wraps.
    pub(super) fn instances_called(&self, (path, component): &Place, name: &str) -> Vec<Place> {
        let component = &self.library.components[*component];
        let mut found = Vec::new();
        for (index, instance) in component.instances().iter().enumerate() {
            let inner = ([&path[..], &[index]].concat(), instance.component);
            match name.strip_prefix(&instance.name.text).map(|rest| (rest, rest.strip_prefix('_'))) {
                Some(("", _)) => return vec![inner],
                Some((_, Some(rest))) => found.extend(self.instances_called(&inner, rest)),
                _ => {}
            }
            if found.is_empty() && matches!(component.body, Body::Adapter(_)) {
                found = self.instances_called(&inner, name);
            }
        }
        found
    }
}

fn variable(chart: &Statechart, name: &Name) -> Result<(ExpressionKind, Type), Diagnostic> {
    let index = find("variable", name, &chart.variables, |variable| &variable.name)?;
    Ok((ExpressionKind::Variable(index), chart.variables[index].ty.clone()))
}
