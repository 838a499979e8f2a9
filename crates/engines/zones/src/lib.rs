//! Decides questions about networks of timed automata by searching their zones.

mod options;

use fusee_core::{Budget, Quantity, Scheduler, Stats, Verdict};
use fusee_timed::{Evidence, Network, Question, Run, Transition};
pub use options::{Optimisation, Options, TraceKind};

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub value: Option<Quantity>,
    /// Each item's value in words.
    pub readings: Vec<String>,
    pub notes: Vec<String>,
    /// Already replayed on the reference semantics.
    pub evidence: Option<Evidence>,
    pub stats: Stats,
}

/// `left - right < bound`, or `<=`. Clock 0 is always zero, and clock `n` is `network.clocks[n - 1]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub left: usize,
    pub right: usize,
    pub bound: i64,
    pub strict: bool,
}

/// Gives each question's position and outcome to `answer`, as they come. The caller has checked for obstacles.
pub fn check(_: &Network, _: &[&Question], _: &Options, _: &Scheduler, _answer: &mut dyn FnMut(usize, Outcome)) {
    unimplemented!()
}

/// Counts the reachable pairs of locations and variables, without reductions, or says why it could not.
pub fn count_states(_: &Network, _: Budget) -> Result<u64, String> {
    unimplemented!()
}

/// Finds delays with which the transitions can be taken, or gives the position of the first that cannot.
pub fn schedule(_: &Network, _: &[Transition]) -> Result<Run, usize> {
    unimplemented!()
}

/// The zone of the initial state and of the state after each transition, delays included.
pub fn zones_along(_: &Network, _: &[Transition]) -> Result<Vec<Vec<Difference>>, usize> {
    unimplemented!()
}
