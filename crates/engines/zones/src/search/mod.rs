//! Searches of the zone graph. They report leads; whoever started them checks those and gives the verdicts.

mod guide;
mod lasso;
mod post;
mod queue;
mod race;
mod reach;
mod shard;

use std::sync::Arc;

use fusee_core::{Budget, Exhausted, Stats};
use fusee_program::{Routine, Stop};
use fusee_timed::Transition;
use rangemap::RangeInclusiveSet;

pub(crate) use self::guide::Guide;
pub(crate) use self::race::{News, Race};
use self::reach::Reach;
use crate::Observer;
use crate::plan::{Knowledge, Plan, Time};
use crate::tables::{Tables, Test};
use crate::zone::Bound;

impl<'a> Goal<'a> {
    /// What it looks for in single states.
    fn sought(&self) -> Option<Region<'a>> {
        match *self {
            Goal::Reach(region) | Goal::Measure { among: region, .. } => Some(region),
            Goal::Stay { premise, .. } => premise,
        }
    }
}

/// The valuations where a test has this truth value.
#[derive(Clone, Copy)]
pub(crate) struct Region<'a> {
    pub test: &'a Test,
    pub truth: bool,
    pub guide: &'a Guide,
}

#[derive(Clone)]
pub(crate) enum Goal<'a> {
    Reach(Region<'a>),
    /// A maximal path inside a region, from a state of the premise or else from the initial state.
    Stay {
        premise: Option<Region<'a>>,
        within: Region<'a>,
    },
    Measure {
        among: Region<'a>,
        gauges: Vec<Gauge>,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Gauge {
    /// Yields the value, or the address of a clock.
    pub routine: Routine,
    /// For a clock, how far its values are exact.
    pub limit: Option<i64>,
    /// Whether a value beyond the limit is a lead.
    pub reports_excess: bool,
    pub keeps_all: bool,
}

/// The least and the largest value, and all of them if they are kept. They count in half units: `2n` is `n`, and
/// `2n + 1` is everything between `n` and `n + 1`.
pub(crate) type Values = ((i64, i64), RangeInclusiveSet<i64>);

/// What a search has seen of a goal.
#[derive(Clone, Default)]
pub(crate) struct Seen {
    /// Whether its premise, or the region that it measures in, has occurred.
    pub occurs: bool,
    /// For each gauge.
    pub values: Vec<Values>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Reaches,
    /// A transition errs.
    Errs(Stop),
    /// The goal's own expressions fault.
    Faults(Stop),
    /// The gauge at this position is beyond its limit.
    Exceeds(usize),
    /// The path stays in the region after `from` transitions, and then can end.
    Rests {
        from: usize,
    },
    /// The path stays in the region after `from` transitions, and those after `cycle` can repeat.
    Repeats {
        from: usize,
        cycle: usize,
    },
}

pub(crate) struct Lead {
    /// Nothing for a fault of the model.
    pub goal: Option<usize>,
    pub transitions: Vec<Transition>,
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// The first lead has the fewest transitions.
    Shortest,
    Breadth,
    /// Breadth first, but a zone that covers an expanded one goes first, to overtake that one's successors.
    CatchUp,
    Dive(Dive),
}

/// Goes first where a goal seems nearest, and otherwise at random.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dive {
    pub seed: u64,
    /// The goal to steer by.
    pub towards: Option<usize>,
    /// Whether it goes depth first among states that seem equally near, rather than to what is novel.
    pub newest_first: bool,
}

pub(crate) trait Search: Send {
    /// Works for a short while. Returns whether nothing is left to do.
    fn advance(&mut self, leads: &mut Vec<Lead>) -> Result<bool, Exhausted>;
    /// Expands one node, and shows everything to the observer. Returns whether nothing is left to do.
    fn observe(&mut self, observer: &mut dyn Observer) -> Result<bool, Exhausted>;
    /// Stops looking at a goal.
    fn close(&mut self, goal: usize);
    /// Looks for another lead like this one. Otherwise each kind is reported once.
    fn ask_again(&mut self, lead: &Lead);
    fn seen(&self, goal: usize) -> Seen;
    /// What it has learned, if that is beyond what its plan assumes.
    fn outgrown(&self) -> Option<Knowledge>;
    /// Whether it has met something that zones cannot hold, so that finding nothing proves nothing.
    fn is_inexact(&self) -> bool;
    fn stats(&self) -> Stats;
    fn discrete_states(&self) -> u64;
    fn waiting(&self) -> usize;
}

/// Picks the narrowest bounds that the plan allows.
pub(crate) fn start<'a>(
    tables: &'a Tables<'a>,
    plan: Arc<Plan>,
    goals: &[Goal<'a>],
    (order, shards): (Order, usize),
    budget: Budget<'a>,
) -> Box<dyn Search + 'a> {
    // Local zones are not extrapolated, so they need room to grow.
    let magnitude = if plan.time == Time::Local { plan.magnitude.saturating_mul(1 << 14) } else { plan.magnitude };
    if magnitude < i16::LIMIT {
        Box::new(Reach::<i16>::new(tables, plan, goals, (order, shards), budget))
    } else if magnitude < i32::LIMIT {
        Box::new(Reach::<i32>::new(tables, plan, goals, (order, shards), budget))
    } else {
        Box::new(Reach::<i64>::new(tables, plan, goals, (order, shards), budget))
    }
}
