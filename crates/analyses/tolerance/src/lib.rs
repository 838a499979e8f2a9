//! Decides the requirements of a redundant system in every scenario of failures, with the circuit engines.
//!
//! Each case is cut down to a small circuit. One is skipped if that is proved to be another's with other names, or if
//! a linear-time requirement holds although more of its links fail.

mod cell;
mod deciding;
mod isomorphism;
mod plan;
mod renaming;
mod story;
mod trimming;

use std::sync::Mutex;

use foldhash::HashMap;
use fusee_circuit::{Design, Lit, Question};
use fusee_core::{Budget, Exhausted};
use fusee_divisions::{Case, Wiring};
use fusee_symbolic::{Options, is_satisfiable};

use crate::renaming::Renamings;
pub use deciding::{Finding, Helpers};

/// Each case of a requirement, with the question that it puts.
pub type Claim = [(Case, Question)];

/// Latches with the values that they always have.
type Pins = Vec<(Lit, bool)>;

pub struct Study<'a> {
    design: &'a Design,
    wiring: &'a Wiring,
    options: &'a Options,
    /// None if no case is to be skipped.
    renamings: Option<Renamings<'a>>,
    /// The latches of the links that can deliver the true value as a substitute, and so may always lie.
    free_liars: Vec<Lit>,
    /// For the node of each free latch, the input that gives it its next value.
    feeds: HashMap<usize, Lit>,
    /// An initial state for some pins, if there is one.
    starts: Mutex<HashMap<Pins, Option<Vec<bool>>>>,
}

impl<'a> Study<'a> {
    pub fn new(
        design: &'a Design,
        wiring: &'a Wiring,
        options: &'a Options,
        skips: bool,
        budget: Budget,
    ) -> Result<Self, Exhausted> {
        let mut free_liars = Vec::new();
        for injection in wiring.links.iter().filter_map(|link| link.injection.as_ref()) {
            let unfit = [&design.domain[..], &[!injection.fits]].concat();
            if injection.fits == Lit::TRUE || !is_satisfiable(&design.system, &unfit, budget)? {
                free_liars.push(injection.lies);
            }
        }
        free_liars.sort_unstable();
        let renamings = skips.then(|| Renamings::new(design, wiring));
        let feeds = design.system.free_latches().map(|latch| (latch.now.node(), latch.next)).collect();
        Ok(Self { design, wiring, options, renamings, free_liars, feeds, starts: Mutex::default() })
    }
}
