//! A test: what to do to a component, and what must then be true.

use fusee_core::Span;

use super::{ComponentId, EventRef, Expression, InstancePath, Name, TimeUnit, Variable};

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub name: Name,
    pub component: ComponentId,
    pub arguments: Vec<Expression>,
    pub variables: Vec<Variable>,
    /// The component has been reset before the first, even if that does not say so.
    pub steps: Vec<Step>,
    /// The steps that repeat for ever after those.
    pub cycle: Vec<Step>,
    /// Whether it passes only if an assertion fails.
    pub is_negative: bool,
    /// The least and the most extra cycles that the assertions of a step may wait for.
    pub allowed_waiting: Option<(u32, u32)>,
    pub time_unit: TimeUnit,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub acts: Vec<Act>,
    /// Booleans. What is inside a statechart, even the top one, is read through `Within`.
    pub assertions: Vec<Expression>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Act {
    pub kind: ActKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ActKind {
    Reset,
    Raise {
        event: EventRef,
        arguments: Vec<Expression>,
    },
    /// An integer, in the scenario's time unit.
    Elapse(Expression),
    /// One cycle of the instance at this path, which is empty for the whole component.
    Schedule(InstancePath),
    /// Sets a variable of the scenario.
    Assign {
        variable: usize,
        value: Expression,
    },
}
