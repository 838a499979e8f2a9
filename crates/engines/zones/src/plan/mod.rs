//! What one search keeps of each state, and what it may forget.

mod clock_limits;
mod knowledge;
mod local_time;
mod parts;
mod variables;

use fearless_simd::Level;
use fusee_program::Cells;
use fusee_timed::Predicate;

pub(crate) use self::clock_limits::{ClockLimits, Limit};
pub(crate) use self::knowledge::Knowledge;
pub(crate) use self::local_time::LocalTimes;
pub(crate) use self::parts::{Members, Parts};
pub(crate) use self::variables::Footprint;
use crate::key::Places;
use crate::store::Covering;
use crate::symmetry::Symmetry;
use crate::tables::Tables;
use crate::zone::Constraint;
use crate::{Optimisation, Options};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Zones hold every reachable valuation, or one that can do as much. A deadlock or a diagonal constraint may seem
    /// to be reachable although it is not.
    #[default]
    Coarse,
    /// Every valuation behaves just like a reachable one.
    Exact,
    /// Nothing is abstracted. For following one path.
    Concrete,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Time {
    #[default]
    Global,
    /// Finds all that global time finds, and perhaps more.
    Local,
    /// Takes every test on clocks to go both ways.
    Ignored,
}

/// What a search is for.
#[derive(Clone, Default)]
pub(crate) struct Needs<'a> {
    pub precision: Precision,
    pub time: Time,
    /// Looked for in single states.
    pub sought: Vec<&'a Predicate>,
    /// Followed through delays.
    pub followed: Vec<&'a Predicate>,
    /// The cells that are looked at.
    pub reads: Cells,
    /// Clocks whose values matter everywhere, up to these limits.
    pub measured: Vec<(u32, Limit)>,
    /// Whether it matters what a valuation cannot do.
    pub deadlocks: bool,
}

pub(crate) struct Plan {
    pub precision: Precision,
    pub time: Time,
    pub level: Level,
    pub covering: Covering,
    pub clocks: ClockLimits,
    pub knowledge: Knowledge,
    pub local: Option<LocalTimes>,
    /// The constraints that no zone may straddle when it is extrapolated.
    pub splits: Vec<Constraint>,
    /// For each action.
    pub footprints: Vec<Footprint>,
    pub seeks_deadlocks: bool,

    /// No constant of a zone exceeds this.
    pub magnitude: i64,
    pub places: Places,
    /// The search stores one of the states that these swaps turn into each other. It then has no traces.
    pub symmetry: Symmetry,
}

impl Plan {
    pub fn new(tables: &Tables, options: &Options, needs: &Needs, knowledge: &Knowledge) -> Self {
        let mut knowledge = knowledge.clone();
        let clocks = ClockLimits::new(tables, options, needs, &mut knowledge);
        let exact = needs.precision == Precision::Exact;
        // Otherwise a valuation that is dropped may be able to do something that its stand-in cannot, or the reverse.
        let simulates = !clocks.has_diagonals && !tables.has_stopwatches && (exact || !needs.deadlocks);
        let covering =
            match (options.uses(Optimisation::Inclusion), options.uses(Optimisation::Simulation) && simulates) {
                (false, _) => Covering::Equality,
                (true, false) => Covering::Inclusion,
                (true, true) => Covering::Simulation,
            };
        let mut places = Places::default();
        let footprints =
            variables::footprints(tables, &needs.reads, options.uses(Optimisation::DeadVariables), &mut places);
        let narrow = options.uses(Optimisation::NarrowBounds) && needs.precision != Precision::Concrete;
        Self {
            precision: needs.precision,
            time: needs.time,
            level: if options.uses(Optimisation::Simd) { Level::new() } else { Level::baseline() },
            covering,
            local: (needs.time == Time::Local).then(|| LocalTimes::new(tables)),
            splits: knowledge.diagonals.iter().copied().filter(|_| exact).collect(),
            footprints,
            seeks_deadlocks: needs
                .sought
                .iter()
                .any(|sought| sought.has(|leaf| matches!(leaf, Predicate::Deadlock(_)))),

            magnitude: if narrow { clocks.magnitude(&knowledge) } else { i64::MAX },
            clocks,
            knowledge,
            places,
            symmetry: Symmetry::default(),
        }
    }

    /// Whether the way to a node is a path of the network.
    pub fn has_traces(&self) -> bool {
        self.time == Time::Global && self.symmetry.swaps.is_empty()
    }

    /// Whether a zone is extrapolated when it is stored. One that is split has been already.
    pub fn extrapolates_when_storing(&self) -> bool {
        self.precision != Precision::Concrete && self.splits.is_empty()
    }
}
