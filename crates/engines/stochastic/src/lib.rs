//! Answers statistical questions about timed networks from random runs.

mod agenda;
mod compiler;
mod conditions;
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
mod walk;

use fusee_core::{Curve, Span, Stats, Verdict};

pub use inquiries::answer;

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
    /// The last ones of a run that errs.
    pub steps: Vec<String>,
    pub curves: Vec<Curve>,
    pub stats: Stats,
}

impl Outcome {
    fn new(verdict: Verdict) -> Self {
        let (reason, place, estimate, successes, reading, notes, steps, curves, stats) = Default::default();
        Self { verdict, reason, place, estimate, successes, reading, notes, steps, curves, stats }
    }
}

/// With six significant digits.
fn digits(number: f64) -> String {
    let rounded: f64 = format!("{number:.5e}").parse().expect("it is a number");
    if rounded == 0.0 || (1e-4..1e15).contains(&rounded.abs()) {
        (rounded + 0.0).to_string()
    } else {
        format!("{rounded:e}")
    }
}
