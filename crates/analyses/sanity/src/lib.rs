//! Finds modelling slips in networks of timed automata with the zone engine.
//!
//! A check about single transitions searches a copy of the network that makes a note of them. The run that it finds
//! counts once it has been replayed on the network itself.

mod abstraction;
mod coverage;
mod entries;
mod faults;
mod horizon;
mod messages;
mod notes;
mod reach;
mod specified;
mod standstills;
pub mod statics;
mod unreached;
mod vacuity;
mod waste;
mod zeno;

use fusee_core::{Budget, Span, Verdict};
use fusee_timed::{Claim, Edge, Evidence, Network, Predicate, Process, Replay, Run};
use fusee_zones::{Options, Outcome};

pub use abstraction::{Abstraction, obstacle};
pub use coverage::Coverage;
pub use faults::RUNTIME_ERRORS;
pub use messages::Channels;
pub use specified::{Demand, Finding, Method};
pub use vacuity::VACUITY;
pub use waste::{LOST_BROADCASTS, RANGES};
pub use zeno::ZENO;

pub const LOCATIONS: &str = "locations";
pub const EDGES: &str = "edges";
pub const DEADLOCK: &str = "deadlock";
pub const TIMELOCK: &str = "timelock";
pub const INVARIANT_VIOLATION: &str = "invariant-violation";

pub struct Slip {
    pub message: String,
    pub span: Span,
}

/// The answer to one check. Its evidence belongs to the first slip.
pub struct Report {
    pub outcome: Outcome,
    pub slips: Vec<Slip>,
}

impl Report {
    /// For a check that has seen everything.
    pub fn of(slips: Vec<Slip>) -> Self {
        Self { outcome: Outcome::new(if slips.is_empty() { Verdict::Holds } else { Verdict::Fails }), slips }
    }

    pub fn unknown(reason: impl Into<String>) -> Self {
        Outcome::because(Verdict::Unknown, reason).into()
    }
}

impl From<Outcome> for Report {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, slips: Vec::new() }
    }
}

/// The checks on one network. For those that cannot give an obstacle, the caller has checked that there is none.
pub struct Linter<'a> {
    pub network: &'a Network,
    pub options: &'a Options,
    pub budget: Budget<'a>,
    /// The model time after which nothing counts.
    pub horizon: Option<i32>,
    /// Whether the user accepts what the check of this name finds at this place.
    pub allows: &'a dyn Fn(&str, Span) -> bool,
}

impl Linter<'_> {
    /// Searches the network, or a copy, for a state that should not be there. Fails, with evidence, if there is one.
    fn avoids(&self, searched: &Network, unwanted: &Predicate) -> Outcome {
        // Without an initial state, it would hold for an empty reason.
        if let Err(reason) = Replay::start(self.network) {
            return Outcome::because(Verdict::Unknown, reason);
        }
        let outcome = self.search(searched, unwanted);
        if outcome.verdict == Verdict::Error && !std::ptr::eq(searched, self.network) {
            return self.run_time_error().unwrap_or(Outcome { evidence: None, ..outcome });
        }
        outcome
    }

    /// A run of the network itself that goes wrong.
    fn run_time_error(&self) -> Option<Outcome> {
        let outcome = self.search(self.network, &Predicate::TRUE.negated());
        (outcome.verdict == Verdict::Error).then_some(outcome)
    }

    /// Replays on the network itself a run that was found in a copy.
    fn replayed(&self, run: &Run, ends_in: &Predicate) -> Result<Evidence, String> {
        fusee_timed::confirm(self.network, run, &Claim::Reaches(ends_in)).map_err(|mismatch| mismatch.to_string())
    }
}

/// The run to the state that [`Linter::avoids`] has found.
fn witness(outcome: &Outcome) -> Option<&Run> {
    outcome.evidence.as_ref().filter(|_| outcome.verdict == Verdict::Fails).map(|evidence| &evidence.run)
}

fn does_not_replay(why: String) -> Report {
    Outcome::because(Verdict::Error, format!("internal error: a trace does not replay ({why})")).into()
}

fn edge_name(process: &Process, edge: &Edge) -> String {
    format!("{} → {}", process.locations[edge.source].name, process.locations[edge.target].name)
}
