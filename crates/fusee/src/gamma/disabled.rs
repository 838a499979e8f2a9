//! Says what the transitions that leave active states are waiting for.

use std::collections::HashMap;

use fusee_core::Span;
use fusee_machine::model::{Binary, Body, Expression, ExpressionKind, Guard, Refusal, Statechart, Transition, Trigger};
use fusee_machine::{Execution, Layout, Machine};
use fusee_program::Expr;

use super::text_of;
use crate::call::Call;
use crate::stepping::{Disabled, locate};

/// The instances that are statecharts, with their positions.
fn charts<'a>(machine: &'a Machine) -> impl Iterator<Item = (usize, &'a Layout, &'a Statechart)> {
    machine.instances.iter().enumerate().filter_map(|(instance, layout)| {
        let Body::Statechart(chart) = &machine.library.components[layout.component].body else { return None };
        Some((instance, layout, chart))
    })
}

fn conjuncts(expression: &Expression) -> Vec<&Expression> {
    match &expression.kind {
        ExpressionKind::Binary(Binary::And, left, right) => [conjuncts(left), conjuncts(right)].concat(),
        _ => vec![expression],
    }
}

fn guard_of(transition: &Transition) -> Vec<&Expression> {
    if let Guard::When(guard) = &transition.guard { conjuncts(guard) } else { Vec::new() }
}

/// Makes an expression of an instance readable from outside. Fails if it has a value only within a cycle.
fn expose(expression: &mut Expression, path: &[usize]) -> bool {
    use ExpressionKind::*;
    match expression.kind {
        Variable(_) | InState(_) => {
            *expression = expression.clone().within(path);
            true
        }
        Parameter(_) | Local(_) | Present(_) | Argument(..) | Elapsed(_) | Call(..) => false,
        _ => expression.operands_mut().into_iter().all(|operand| expose(operand, path)),
    }
}

/// The parts of guards that can be read between cycles, each with its instance and its place.
pub fn guard_parts(machine: &Machine) -> Vec<((usize, Span), Expression)> {
    let mut parts = Vec::new();
    for (instance, _, chart) in charts(machine).filter(|(.., chart)| chart.drawn.is_none()) {
        for part in chart.transitions.iter().flat_map(guard_of) {
            let mut exposed = part.clone();
            if expose(&mut exposed, &machine.path_to(instance)) {
                parts.push(((instance, part.span), exposed));
            }
        }
    }
    parts
}

pub struct Explainer<'a> {
    call: &'a Call<'a>,
    machine: &'a Machine<'a>,
    codes: HashMap<(usize, Span), Expr>,
}

impl<'a> Explainer<'a> {
    pub fn new(
        call: &'a Call<'a>,
        machine: &'a Machine<'a>,
        parts: &[((usize, Span), Expression)],
        codes: Vec<Result<Expr, Refusal>>,
    ) -> Self {
        let codes = parts.iter().zip(codes).filter_map(|((key, _), code)| Some((*key, code.ok()?))).collect();
        Self { call, machine, codes }
    }

    /// A chart whose steps a translation has spelled out has no transitions to explain.
    pub fn members(&self) -> Vec<String> {
        charts(self.machine)
            .filter(|(.., chart)| chart.drawn.is_none())
            .map(|(_, layout, _)| self.name(layout))
            .collect()
    }

    fn name(&self, layout: &Layout) -> String {
        if layout.path.is_empty() { &self.machine.top().name.text } else { &layout.path }.clone()
    }

    pub fn explain(&self, execution: &Execution, row: usize, name: &str) -> Vec<Disabled> {
        let Some((instance, layout, chart)) = charts(self.machine).find(|(_, layout, _)| self.name(layout) == name)
        else {
            return Vec::new();
        };
        let state = execution.state(row);
        let active: Vec<_> = layout.regions.iter().filter_map(|region| region.active_state(state)).collect();
        let explained = |(index, transition): (usize, &Transition)| {
            let trigger = transition.trigger.iter().flat_map(|trigger| self.lacks(layout, chart, trigger, state));
            let guard =
                guard_of(transition).into_iter().filter_map(|part| self.objection(execution, row, instance, part));
            let reasons: Vec<_> = trigger.chain(guard).collect();
            let place = locate(self.call, "", transition.span);
            (!reasons.is_empty()).then(|| Disabled {
                arrow: chart.arrow(index),
                edge: None,
                is_near: true,
                reasons,
                place,
            })
        };
        chart
            .transitions
            .iter()
            .enumerate()
            .filter(|(_, one)| active.contains(&one.source))
            .filter_map(explained)
            .collect()
    }

    fn objection(&self, execution: &Execution, row: usize, instance: usize, part: &Expression) -> Option<String> {
        let text = text_of(self.call, part.span);
        let code = self.codes.get(&(instance, part.span));
        match code.and_then(|code| Some((code, execution.read([(row, code)]).ok()?[0]))) {
            Some((_, true)) => None,
            Some((code, false)) => Some(match self.machine.readings([code], execution.state(row)) {
                readings if readings.is_empty() => format!("the guard {text} is false"),
                readings => format!("the guard {text} is false: {readings}"),
            }),
            None => Some(format!("the guard {text} is decided only within the cycle")),
        }
    }

    /// What a trigger lacks, if the next cycle comes at once and brings no input.
    fn lacks(&self, layout: &Layout, chart: &Statechart, trigger: &Trigger, state: &[i32]) -> Option<String> {
        let component = &self.machine.library.components[layout.component];
        let mut present =
            layout.inputs.iter().filter(|(_, signal)| state[signal.flag as usize] != 0).map(|(event, _)| event);
        let lacks = |part| self.lacks(layout, chart, part, state);
        match trigger {
            Trigger::Event(event) => (!present.any(|other| other == event))
                .then(|| format!("the event {} is absent", self.machine.library.event_name(component, *event))),
            Trigger::Port(port) => (!present.any(|event| event.port == *port))
                .then(|| format!("no event of {} is present", component.ports[*port].name.text)),
            Trigger::Any => present.next().is_none().then(|| "no event is present".into()),
            Trigger::Timeout(timeout) => {
                let (name, left) = (&chart.timeouts[*timeout].text, state[layout.timeouts[*timeout] as usize]);
                (left > 0)
                    .then(|| format!("the timeout {name} is due in {} ms", self.machine.milliseconds(left.into())))
            }
            Trigger::Cycle | Trigger::Clock(_) => None,
            Trigger::Not(inner) => lacks(inner).is_none().then(|| "what its trigger excludes is present".into()),
            Trigger::Binary(operator, left, right) => {
                let (left, right) = (lacks(left), lacks(right));
                let holds = match operator {
                    Binary::And => left.is_none() && right.is_none(),
                    Binary::Or => left.is_none() || right.is_none(),
                    Binary::Imply => left.is_some() || right.is_none(),
                    Binary::Xor => left.is_some() != right.is_some(),
                    _ => left.is_some() == right.is_some(),
                };
                let parts: Vec<_> = left.into_iter().chain(right).collect();
                (!holds).then(|| {
                    if parts.is_empty() { "both sides of its trigger hold".into() } else { parts.join(", and ") }
                })
            }
        }
    }
}
