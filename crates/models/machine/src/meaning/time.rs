//! Timeouts and clocks, and the passing of time.

use super::Writer;
use crate::model::{
    Action, ActionKind, Body, Branch, ComponentId, Duration, Expression, ExpressionKind, Library, MessageSource,
    NodeKind, Statechart, TimeUnit,
};
use crate::procedural::{Block, Expr, Local, MethodId, Operator, Role, Statement, Ty};

/// The units that a component itself measures time in.
pub(super) fn units(library: &Library, id: ComponentId) -> Vec<TimeUnit> {
    match &library.components[id].body {
        Body::Statechart(chart) => settings(library, id, chart).iter().map(|(_, set)| set.unit).collect(),
        Body::Adapter(adapter) => adapter.clocks.iter().map(|clock| clock.period.unit).collect(),
        Body::Composite(_) => Vec::new(),
    }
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

impl Writer<'_> {
    pub(super) fn ticks(&self, duration: &Duration) -> Expr {
        self.design.in_ticks(self.value(&duration.amount), duration.unit)
    }

    /// What each timeout is set to.
    pub(super) fn durations(&self, chart: &Statechart) -> Vec<Vec<Option<Expr>>> {
        let mut durations = vec![Vec::new(); chart.timeouts.len()];
        for (timeout, duration) in settings(self.library, self.id, chart) {
            durations[timeout].push(is_fixed(&duration.amount).then(|| self.ticks(duration)));
        }
        durations
    }

    /// The ticks until it is true.
    pub(super) fn timeout(&self, index: usize) -> Expr {
        self.fields(|role| matches!(role, Role::Timeout(_))).swap_remove(index)
    }

    /// The ticks since each clock last went off, and its period.
    pub(super) fn clocks(&self) -> Vec<(Expr, Expr)> {
        let period = |role: &Role| if let Role::Clock(period) = role { Some(period.clone()) } else { None };
        let periods = self.class().fields.iter().filter_map(|field| period(&field.role));
        self.fields(|role| matches!(role, Role::Clock(_))).into_iter().zip(periods).collect()
    }

    pub(super) fn write_elapse(&mut self) {
        let ticks = self.local("ticks", Ty::Integer);
        let count_down = |timeout: Expr| {
            let left = timeout.clone().apply(Operator::Minus, ticks.read());
            Statement::Assign(timeout, left.apply(Operator::Max, Expr::integer(0)))
        };
        let mut body: Block =
            self.fields(|role| matches!(role, Role::Timeout(_))).into_iter().map(count_down).collect();
        body.extend(self.advance_clocks(&ticks));
        let children = 0..self.class().children.len();
        body.extend(children.map(|child| Statement::call(&[child], MethodId::Elapse, vec![ticks.read()])));
        self.define(MethodId::Elapse, "elapse", body).parameters = vec![ticks];
    }

    /// Goes from one tick of a clock to the next, so that ticks are queued in the order of time.
    fn advance_clocks(&mut self, ticks: &Local) -> Block {
        let (component, clocks) = (self.component(), self.clocks());
        let (Body::Adapter(adapter), false) = (&component.body, clocks.is_empty()) else { return Vec::new() };
        let (left, stride) = (self.local("left", Ty::Integer), self.local("stride", Ty::Integer));
        let until = |(since, period): &(Expr, Expr)| period.clone().apply(Operator::Minus, since.clone());
        let nearest = clocks.iter().map(until).fold(left.read(), |least, next| least.apply(Operator::Min, next));
        let mut body = vec![
            Statement::Declare(stride.clone(), nearest),
            Statement::Assign(left.read(), left.read().apply(Operator::Minus, stride.read())),
        ];
        for (clock, (since, period)) in clocks.into_iter().enumerate() {
            let reached = since.clone().apply(Operator::Plus, stride.read());
            body.push(Statement::Assign(since.clone(), reached.apply(Operator::Remainder, period)));
            body.push(Statement::when(since.is_default(), self.enqueue(adapter, MessageSource::Clock(clock), &[])));
        }
        let is_left = left.read().apply(Operator::Greater, Expr::integer(0));
        let rounds = Statement::Repeat { body, condition: is_left.clone(), span: component.name.span };
        vec![Statement::Declare(left, ticks.read()), Statement::when(is_left, vec![rounds])]
    }
}
