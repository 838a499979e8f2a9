//! Timeouts, and the passing of time.

use fusee_program::{Expr, Function, FunctionId, Interval, Operator, Parameter};

use super::code::{apply, sequence, set};
use super::{Lowering, Scope, TOP};
use crate::model::{
    Action, ActionKind, Body, Branch, ComponentId, Duration, Expression, ExpressionKind, Library, NodeKind, Statechart,
    TimeUnit,
};

/// The finest unit that a component, or anything in it, measures time in.
pub(super) fn finest_unit(library: &Library, top: ComponentId) -> TimeUnit {
    let mut is_used = vec![false; library.components.len()];
    is_used[top] = true;
    let mut units = Vec::new();
    for (id, component) in library.components.iter().enumerate().rev() {
        if is_used[id] {
            component.instances().iter().for_each(|child| is_used[child.component] = true);
            match &component.body {
                Body::Statechart(chart) => units.extend(settings(library, id, chart).iter().map(|(_, set)| set.unit)),
                Body::Adapter(adapter) => units.extend(adapter.clocks.iter().map(|clock| clock.period.unit)),
                Body::Composite(_) => {}
            }
        }
    }
    units.into_iter().fold(TimeUnit::Millisecond, TimeUnit::min)
}

/// Each timeout that a statechart sets anywhere, with the duration.
fn settings<'a>(library: &'a Library, id: ComponentId, chart: &'a Statechart) -> Vec<(usize, &'a Duration)> {
    let mut pending: Vec<&Action> = chart.transitions.iter().flat_map(|transition| &transition.effects).collect();
    pending.extend(library.functions.iter().filter(|function| function.owner == Some(id)).flat_map(|own| &own.body));
    for node in &chart.nodes {
        if let NodeKind::State(state) = &node.kind {
            pending.extend(state.entry.iter().chain(&state.exit));
        }
    }
    let bodies = |branches: &'a [Branch]| branches.iter().flat_map(|branch| &branch.body);
    let mut found = Vec::new();
    while let Some(action) = pending.pop() {
        match &action.kind {
            ActionKind::SetTimeout { timeout, duration } => found.push((*timeout, duration)),
            ActionKind::Block(body) | ActionKind::For { body, .. } => pending.extend(body),
            ActionKind::Choice(branches) => pending.extend(bodies(branches)),
            ActionKind::If { branches, otherwise } | ActionKind::Switch { cases: branches, otherwise, .. } => {
                pending.extend(bodies(branches).chain(otherwise));
            }
            _ => {}
        }
    }
    found
}

fn is_fixed(expression: &Expression) -> bool {
    use ExpressionKind::*;
    !matches!(expression.kind, Variable(_) | Local(_) | Present(_) | Argument(..) | InState(_) | Elapsed(_) | Call(..))
        && expression.operands().into_iter().all(is_fixed)
}

impl Lowering<'_> {
    pub(super) fn ticks(&mut self, amount: &Expression, unit: TimeUnit, scope: Scope) -> Expr {
        let value = self.value(amount, scope);
        match i32::try_from(unit.nanoseconds() / self.tick.nanoseconds()) {
            Ok(1) => value,
            Ok(factor) => self.arithmetic(Operator::Multiply, value, Expr::Int(factor), amount.span),
            Err(_) => self.refuse("this duration is too long for the finest unit of time in the model", amount.span),
        }
    }

    pub(super) fn constant_ticks(&mut self, duration: &Duration, scope: Scope) -> i32 {
        let code = self.ticks(&duration.amount, duration.unit, scope);
        let ticks = self.evaluate(&code, duration.amount.span).max(0);
        self.durations.push(ticks);
        ticks
    }

    /// The most ticks that each timeout can have left.
    pub(super) fn longest_durations(&mut self, instance: usize, chart: &Statechart) -> Vec<i32> {
        let mut longest = vec![0; chart.timeouts.len()];
        for (timeout, duration) in settings(self.library, self.instances[instance].component, chart) {
            let scope = Scope { instance, ..Scope::default() };
            let ticks = if is_fixed(&duration.amount) { self.constant_ticks(duration, scope) } else { i32::MAX };
            longest[timeout] = longest[timeout].max(ticks);
        }
        longest
    }

    pub(super) fn set_timeout(&mut self, timeout: usize, duration: &Duration, scope: Scope) -> Expr {
        let ticks = apply(Operator::Max, self.ticks(&duration.amount, duration.unit, scope), Expr::Int(0));
        set(self.instances[scope.instance].timeouts[timeout], self.program.simplify(ticks, false))
    }

    pub(super) fn elapse(&mut self) -> FunctionId {
        let ticks = self.scratch(1);
        let mut parts = Vec::new();
        for instance in 0..self.instances.len() {
            for &timeout in &self.instances[instance].timeouts {
                let left = apply(Operator::Subtract, Expr::load(timeout), Expr::load(ticks));
                parts.push(set(timeout, apply(Operator::Max, left, Expr::Int(0))));
            }
            parts.push(self.advance_clocks(instance, ticks));
        }
        self.program.define(Function {
            name: "elapse".into(),
            parameters: vec![Parameter { cell: ticks, real: false, stand_in: None }],
            frame: ticks..ticks + 1,
            body: sequence(parts),
            result: Interval::ALL,
            span: self.component(TOP).name.span,
        })
    }
}
