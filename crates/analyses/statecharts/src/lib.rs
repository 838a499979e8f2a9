//! Puts questions about statecharts to the circuit engines: properties, slips and the goals of test suites.
//!
//! Every run that an engine finds is played on the machine's reference semantics before it counts.

mod dead_ends;
mod encoding;
mod goals;
mod hunt;
mod lint;
mod questions;
mod suite;
mod verify;
mod watching;

use fusee_core::{Exhausted, Span, Stats, Trace, Verdict};
use fusee_machine::model::{ComponentId, Expression, Library, Refusal, Scenario, Timing};
use fusee_machine::{Execution, Stimulus};
use fusee_program::{FaultKind, Halt};

pub use encoding::count_states;
pub use goals::Goal;
pub use lint::{Check, Slip, lint};
pub use suite::{Status, Suite, suite};
pub use verify::check;
pub use watching::{Watched, watch};

/// A component in its environment.
#[derive(Clone, Copy)]
pub struct Design<'a> {
    pub library: &'a Library,
    pub component: ComponentId,
    pub arguments: &'a [Expression],
    pub timing: &'a Timing,
}

/// Why a question was not put to any engine.
#[derive(Clone)]
pub enum Obstacle {
    Refused(Refusal),
    Exhausted(Exhausted),
}

impl From<Refusal> for Obstacle {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Exhausted> for Obstacle {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

#[derive(Clone)]
pub struct Finding {
    pub verdict: Verdict,
    pub reason: Option<String>,
    /// The place that the reason is about.
    pub place: Option<Span>,
    pub notes: Vec<String>,
    /// What is assumed about time and inputs.
    pub assumes: Option<String>,
    pub engine: Option<&'static str>,
    pub stats: Stats,
    pub evidence: Option<Evidence>,
}

#[derive(Clone)]
pub struct Evidence {
    pub trace: Trace,
    pub scenario: Scenario,
    stimulus: Stimulus,
}

impl Finding {
    fn new(verdict: Verdict) -> Self {
        let (reason, place, notes, assumes, engine, stats, evidence) = Default::default();
        Self { verdict, reason, place, notes, assumes, engine, stats, evidence }
    }

    fn because(verdict: Verdict, reason: impl Into<String>, place: Option<Span>) -> Self {
        Self { reason: Some(reason.into()), place, ..Self::new(verdict) }
    }

    /// Of a run that a circuit says goes wrong.
    fn of_fault(execution: &Execution) -> Self {
        let Some(Halt::Fault(fault)) = &execution.halt else { panic!("a run that should go wrong does not") };
        let message = execution.machine.describe(fault);
        if matches!(fault.kind, FaultKind::Unsupported(_)) {
            return Self::because(Verdict::Unknown, message, Some(fault.span));
        }
        let mut evidence = Evidence::of(execution);
        evidence.trace.ending.push(match execution.states().len() {
            0 => format!("error in the reset: {message}"),
            cycle => format!("error in cycle {cycle}: {message}"),
        });
        Self { evidence: Some(evidence), ..Self::because(Verdict::Error, message, Some(fault.span)) }
    }
}

impl Evidence {
    fn of(execution: &Execution) -> Self {
        Self {
            trace: execution.trace(),
            scenario: execution.scenario("ExecutionTrace"),
            stimulus: execution.stimulus.clone(),
        }
    }
}
