//! Runs with exact delays.

use fusee_core::Rational;

/// One process's part in a transition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub process: usize,
    pub edge: usize,
    /// One value for each select of the edge.
    pub selected: Vec<i32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Transition {
    /// The initiator, and then the receivers in the order of their processes.
    pub moves: Vec<Move>,
    /// The values that the updates chose, in order.
    pub choices: Vec<i32>,
}

/// A delay, and then perhaps a transition.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub delay: Rational,
    pub transition: Option<Transition>,
}

/// Starts in the initial state. Row `n` of a run is the state after its first `n` steps.
pub type Run = Vec<Step>;
