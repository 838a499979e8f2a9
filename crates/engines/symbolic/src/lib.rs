//! Decides questions about circuits.

mod options;

use fusee_circuit::{Design, Lit, Question, Run, System};
use fusee_core::{Budget, Exhausted, Quantity, Scheduler, Stats, Verdict};
pub use options::{Engine, Options};

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub value: Option<Quantity>,
    pub notes: Vec<String>,
    /// On the whole system, and confirmed by the reference semantics.
    pub run: Option<Run>,
    /// The engine that found the answer.
    pub engine: Option<&'static str>,
    pub stats: Stats,
}

/// Gives each question's position and outcome to `answer`, as they come.
pub fn check(_: &System, _: &[&Question], _: &Options, _: &Scheduler, _answer: &mut dyn FnMut(usize, Outcome)) {
    unimplemented!()
}

/// For each hazard that some valuation of the domain meets, its position and a run of one step from such a valuation,
/// which need be no state of the system.
pub fn possible_hazards(_: &Design, _: Budget) -> Result<Vec<(usize, Run)>, Exhausted> {
    unimplemented!()
}

/// A run to a state without a successor, if there is one.
pub fn find_deadlock(_: &System, _: &Options, _: Budget) -> Result<Option<Run>, Exhausted> {
    unimplemented!()
}

/// The number of reachable states, in decimal.
pub fn count_states(_: &System, _: Budget) -> Result<String, Exhausted> {
    unimplemented!()
}

/// Finds states and steps, for simulation and replay.
pub struct Stepper;

impl Stepper {
    pub fn new(_: &System, _seed: u64) -> Self {
        unimplemented!()
    }

    /// A random initial state in which the `wanted` literals hold.
    pub fn initial(&mut self, _wanted: &[Lit]) -> Option<Vec<bool>> {
        unimplemented!()
    }

    /// The inputs of a random step from `state` on which `wanted` holds, to a state in which `wanted_next` does.
    pub fn step(&mut self, _state: &[bool], _wanted: &[Lit], _wanted_next: &[Lit]) -> Option<Vec<bool>> {
        unimplemented!()
    }
}
