//! Answers statistical questions about timed networks from random runs.

mod agenda;
mod buckets;
mod compiler;
mod conditions;
mod exits;
mod extremes;
mod firing;
mod flow;
mod inquiries;
mod mitl;
mod model;
mod observers;
mod race;
mod readers;
mod run;
mod sampling;
mod splitting;
mod statistics;
mod tracing;
mod walk;

use fusee_core::{Curve, Histogram, Span, Stats, Trace, Verdict};

pub use inquiries::{answer, answer_at};
pub use sampling::{Helpers, Venue};

#[derive(Clone, Copy)]
pub struct Options {
    pub seed: u64,
    /// The chance that an interval misses, or that a test is wrong.
    pub alpha: f64,
    /// Half the width of the interval for a probability.
    pub epsilon: f64,
    /// Whether probabilities are estimated by importance splitting.
    pub splits: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, alpha: 0.05, epsilon: 0.05, splits: false }
    }
}

pub struct Outcome {
    pub verdict: Verdict,
    pub reason: Option<String>,
    /// The place that the reason is about.
    pub place: Option<Span>,
    /// A value, with its interval.
    pub estimate: Option<(f64, [f64; 2])>,
    pub successes: Option<u64>,
    /// The answer in words.
    pub reading: Option<String>,
    pub notes: Vec<String>,
    /// Of the run that errs, or of the first that passes the filter of a simulation.
    pub trace: Option<Trace>,
    pub curves: Vec<Curve>,
    pub histogram: Option<Histogram>,
    pub stats: Stats,
}

impl Outcome {
    fn new(verdict: Verdict) -> Self {
        let (reason, place, estimate, successes, reading, notes, trace, curves, histogram, stats) = Default::default();
        Self { verdict, reason, place, estimate, successes, reading, notes, trace, curves, histogram, stats }
    }
}
