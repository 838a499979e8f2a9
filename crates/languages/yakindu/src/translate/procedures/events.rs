//! The life of events: when they are raised, seen and withdrawn.

use fusee_core::Span;

use super::Routine;
use crate::translate::code::Code;
use crate::translate::declarations::{Event, Type};
use crate::translate::references::raising;
use crate::translate::{Style, Translated, Translation, unsupported};
use crate::tree::Direction;

/// More internal events in one cycle of an event-driven chart are a fault.
const MOST_QUEUED: usize = 32;

/// The internal events of one cycle, in the order in which they were raised.
#[derive(Clone)]
pub struct Queue {
    length: String,
    events: String,
    /// For each event that can be queued: its number, and the array of its values.
    members: Vec<(usize, Option<String>)>,
}

impl Translation<'_> {
    pub(super) fn declare_events(&mut self) {
        let mut members = Vec::new();
        for id in 0..self.events.len() {
            let Event { interface, declaration, direction, ty, .. } = self.events[id];
            let (span, name) = (declaration.name.span, format!("{interface}_{}", declaration.name.text));
            let name = if interface.is_empty() { &name[1..] } else { &name };
            self.events[id].flag = match direction {
                Direction::Out => self.transient(span, &format!("{name}_raised"), "boolean"),
                _ => self.hidden(span, &format!("{name}_raised"), Type::Boolean),
            };
            let type_name = self.type_name(ty);
            self.events[id].value = match ty {
                Type::Void => String::new(),
                _ if direction == Direction::Out && !self.events[id].is_lasting => {
                    self.transient(span, &format!("{name}_value"), &type_name)
                }
                _ => self.hidden(span, &format!("{name}_value"), ty),
            };
            if direction == Direction::Internal && self.plan.execution.period.is_none() {
                members.push((
                    id,
                    (ty != Type::Void).then(|| self.queue_array(span, &format!("{name}_queued"), &type_name)),
                ));
            }
        }
        if !members.is_empty() {
            let span = self.chart.name.span;
            let (length, events) =
                (self.hidden(span, "queue_length", Type::Integer), self.queue_array(span, "queued", "integer"));
            self.plan.queue = Some(Queue { length, events, members });
        }
    }

    fn queue_array(&mut self, span: Span, wanted: &str, element: &str) -> String {
        let name = self.names.fresh(wanted);
        self.fields.line(span, format!("var {name} : [{MOST_QUEUED}] {element}"));
        name
    }

    /// Makes an event present.
    pub(super) fn present(&self, id: usize, value: Option<&str>, span: Span) -> Code {
        let mut code = Code::default();
        value.iter().for_each(|value| code.line(span, format!("{} := {value};", self.events[id].value)));
        code.line(span, format!("{} := true;", self.events[id].flag));
        code
    }

    /// An input from outside, to which an event-driven chart reacts at once.
    pub(super) fn deliver(&mut self, id: usize, value: Option<&str>, span: Span) -> Code {
        let mut code = self.present(id, value, span);
        if self.plan.execution.period.is_none() {
            code.append(self.call(Routine::Cycle));
        }
        code
    }

    pub(in crate::translate) fn raise_in_procedure(
        &mut self,
        id: usize,
        value: Option<String>,
        span: Span,
        code: &mut Code,
    ) -> Translated<()> {
        let (event, value) = (&self.events[id], value.as_deref());
        match (event.direction, &self.plan.queue) {
            (Direction::In, _) if self.plan.harness.is_in_test() => code.append(self.deliver(id, value, span)),
            _ if self.plan.harness.is_in_test() => {
                return Err(unsupported("tests that raise anything but inputs", span));
            }
            (Direction::In, _) if self.plan.execution.period.is_none() => {
                return Err(unsupported("event-driven statecharts that raise their own inputs", span));
            }
            (Direction::Internal, Some(Queue { length, events, members })) => {
                code.line(span, format!("assert({length} < {MOST_QUEUED}); // The queue has room."));
                code.line(span, format!("{events}[{length}] := {};", id + 1));
                let values = members.iter().find(|(member, _)| *member == id).and_then(|(_, values)| values.as_ref());
                values
                    .zip(value)
                    .iter()
                    .for_each(|(values, value)| code.line(span, format!("{values}[{length}] := {value};")));
                code.line(span, format!("{length} := {length} + 1;"));
            }
            (direction, _) => {
                code.append(self.present(id, value, span));
                if let (Direction::Out, Some(at_port)) = (direction, &event.at_port) {
                    code.line(span, raising(at_port, value.map(|_| event.value.as_str())));
                }
            }
        }
        Ok(())
    }

    pub(super) fn withdraw_events(&mut self, is_meant: fn(Direction) -> bool) -> Code {
        let mut code = Code::default();
        for event in self.events.clone().into_iter().filter(|event| is_meant(event.direction)) {
            let span = event.declaration.name.span;
            code.line(span, format!("{} := false;", event.flag));
            if event.ty != Type::Void && !event.is_lasting && self.style != Style::Test {
                code.line(span, format!("{} := {};", event.value, self.default_value(event.ty)));
            }
        }
        code
    }

    /// A step, and then one for each internal event that an event-driven chart has raised.
    pub(super) fn cycle(&mut self) -> Code {
        let (span, mut code) = (self.chart.name.span, self.withdraw_events(|direction| direction == Direction::Out));
        code.append(self.call(Routine::Step));
        let Some(Queue { length, events, members }) = self.plan.queue.clone() else { return code };
        let (position, mut turn, mut body) = (self.names.fresh("position"), Code::default(), Code::default());
        for (id, values) in members {
            let value = values.map(|values| format!("{values}[{position}]"));
            let mut taken = self.present(id, value.as_deref(), span);
            value
                .into_iter()
                .for_each(|value| taken.line(span, format!("{value} := {};", self.default_value(self.events[id].ty))));
            turn.when(span, &format!("{events}[{position}] = {}", id + 1), taken);
        }
        turn.line(span, format!("{events}[{position}] := 0;"));
        turn.append(self.call(Routine::Step));
        body.when(span, &format!("{position} < {length}"), turn);
        code.block(span, format!("for ({position} : integer in <+ 0 .. {MOST_QUEUED} ->)"), body);
        code.line(span, format!("{length} := 0;"));
        code
    }
}
