//! How far the value of each clock matters in each location.
//!
//! A test's constant flows backwards along the edges of its process until one surely resets the clock. A state takes
//! the largest over its processes. A clock that no constant reaches is inactive, and is left out of the zone.

use std::collections::BTreeMap;

use fusee_program::{ClockTest, Expr};
use fusee_timed::Predicate;

use super::{Knowledge, Needs, Precision, Time};
use crate::tables::{Role, Tables};
use crate::zone::UNBOUNDED;
use crate::{Optimisation, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limit {
    /// The largest constant of a lower-bound test, or -1.
    pub lower: i64,
    /// The largest constant of an upper-bound test, or -1.
    pub upper: i64,
}

impl Limit {
    pub const NONE: Self = Self { lower: -1, upper: -1 };

    fn join(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }

    fn largest(self) -> i64 {
        self.lower.max(self.upper)
    }

    fn both_ways(self) -> Self {
        Self { lower: self.largest(), upper: self.largest() }
    }
}

/// What one process says about one clock.
pub(crate) struct Watcher {
    pub cell: usize,
    /// For each location, the limit and the constant upper bound of the invariant.
    pub locations: Vec<(Limit, i64)>,
}

pub(crate) struct ClockLimits {
    /// For each clock, what holds in every state.
    pub everywhere: Vec<Limit>,
    pub watchers: Vec<Vec<Watcher>>,
    pub has_diagonals: bool,
}

/// A process and one of its locations.
type Place = (usize, usize);

struct Site {
    /// Nothing stands for everywhere.
    place: Option<Place>,
    test: ClockTest,
    /// Whether its negation is tested too.
    both_ways: bool,
}

impl ClockLimits {
    /// Adds the constants that are written out to `knowledge`.
    pub(super) fn new(tables: &Tables, options: &Options, needs: &Needs, knowledge: &mut Knowledge) -> Self {
        let count = tables.clocks.count();
        let mut limits = Self {
            everywhere: vec![Limit::NONE; count],
            watchers: (0..count).map(|_| Vec::new()).collect(),
            has_diagonals: false,
        };
        if needs.time == Time::Ignored {
            return limits;
        }
        let sites = sites(tables, needs);
        for site in &sites {
            limits.has_diagonals |= site.test.left.is_some() && site.test.right.is_some();
            if let Some(test) = tables.clocks.fixed(&Expr::ClockTest(Box::new(site.test.clone()))) {
                knowledge.learn_test(test, true);
            }
        }
        let resets = tables.actions.iter().flat_map(|action| &action.resets).map(|&(_, value)| value);
        resets
            .chain(tables.network.clocks.iter().map(|clock| clock.initial))
            .for_each(|value| _ = knowledge.learn_reset(value));

        // A higher priority blocks with the negation of its guards and invariants.
        let symmetric =
            needs.precision == Precision::Exact || tables.has_priorities || !options.uses(Optimisation::LuBounds);
        let mut processes = vec![BTreeMap::<u32, Vec<Limit>>::new(); tables.processes.len()];
        let mut raise = |place: Option<Place>, clock: u32, limit: Limit| {
            let old = match place {
                None => &mut limits.everywhere[clock as usize],
                Some((process, location)) => &mut processes[process]
                    .entry(clock)
                    .or_insert_with(|| vec![Limit::NONE; tables.processes[process].places.len()])[location],
            };
            *old = old.join(if symmetric { limit.both_ways() } else { limit });
        };
        for site in &sites {
            site.limits(tables, knowledge).for_each(|(clock, limit)| raise(site.place, clock, limit));
        }
        needs.measured.iter().for_each(|&(clock, limit)| raise(None, clock, limit));
        if !options.uses(Optimisation::ActiveClocks) {
            (1..count as u32).for_each(|clock| raise(None, clock, Limit { lower: 0, upper: 0 }));
        }
        processes.into_iter().enumerate().for_each(|(process, clocks)| limits.add_watchers(tables, process, clocks));
        // A state is laid out from its watchers, so a clock that only queries read gets one that says nothing.
        for (_, watchers) in limits
            .everywhere
            .iter()
            .zip(&mut limits.watchers)
            .filter(|(limit, watchers)| **limit != Limit::NONE && watchers.is_empty())
        {
            let first = &tables.processes[0];
            watchers.push(Watcher { cell: first.cell, locations: vec![(Limit::NONE, UNBOUNDED); first.places.len()] });
        }
        limits
    }

    fn add_watchers(&mut self, tables: &Tables, process: usize, clocks: BTreeMap<u32, Vec<Limit>>) {
        let automaton = &tables.processes[process];
        let incoming = tables.incoming(process);
        for (clock, mut limits) in clocks {
            let address = tables.network.clocks[clock as usize - 1].address;
            let mut pending: Vec<usize> = (0..limits.len()).collect();
            pending.sort_by_key(|&location| limits[location].largest());
            while let Some(target) = pending.pop() {
                for action in
                    incoming[target].iter().filter(|action| !action.update_effects.overwrites.contains(&address))
                {
                    let joined = limits[action.source].join(limits[target]);
                    if std::mem::replace(&mut limits[action.source], joined) != joined {
                        pending.push(action.source);
                    }
                }
            }
            let ceilings = automaton.places.iter().map(|place| {
                place
                    .ceilings
                    .iter()
                    .filter(|ceiling| ceiling.left == clock)
                    .fold(UNBOUNDED, |least, ceiling| least.min(ceiling.bound))
            });
            self.watchers[clock as usize]
                .push(Watcher { cell: automaton.cell, locations: limits.into_iter().zip(ceilings).collect() });
        }
    }

    /// A bound of an extrapolated zone is a path that passes each clock once. A transition adds a few more steps.
    pub(super) fn magnitude(&self, knowledge: &Knowledge) -> i64 {
        let largest = self.everywhere.iter().zip(&self.watchers).map(|(&everywhere, watchers)| {
            let limits = watchers.iter().flat_map(|watcher| &watcher.locations);
            limits.fold(everywhere, |all, &(limit, _)| all.join(limit)).largest().max(0) + 1
        });
        let (sum, most) = largest.fold((0, 0), |(sum, most), constant| (sum + constant, most.max(constant)));
        (sum << u32::from(self.has_diagonals)) + 4 * (most + knowledge.reset)
    }
}

impl Site {
    fn limits(&self, tables: &Tables, knowledge: &Knowledge) -> impl Iterator<Item = (u32, Limit)> {
        let range = tables.network.program.range_of(&self.test.bound);
        let (as_upper, as_lower) = (i64::from(range.high), -i64::from(range.low));
        let clocks = |side: &Option<Expr>| side.as_ref().map(|clock| tables.clocks.named_by(clock)).unwrap_or_default();
        let sides = clocks(&self.test.left)
            .into_iter()
            .map(|clock| (clock, true))
            .chain(clocks(&self.test.right).into_iter().map(|clock| (clock, false)));
        sides.map(move |(clock, is_left)| {
            let known = |constant: i64| constant.clamp(0, knowledge.constants[clock as usize]);
            let limit = match (self.test.left.is_some() && self.test.right.is_some(), is_left) {
                // Once one clock is reset, the test is on the other alone.
                (true, _) => Limit { lower: known(as_upper.max(as_lower)) + knowledge.reset, upper: -1 }.both_ways(),
                (false, true) => Limit { lower: -1, upper: known(as_upper) },
                (false, false) => Limit { lower: known(as_lower), upper: -1 },
            };
            (clock, if self.both_ways { limit.both_ways() } else { limit })
        })
    }
}

fn sites(tables: &Tables, needs: &Needs) -> Vec<Site> {
    let (network, mut sites) = (tables.network, Vec::new());
    let mut add = |root: &Expr, place, both_ways| {
        network.program.walk([root], &mut |expr| {
            if let Expr::ClockTest(test) = expr {
                sites.push(Site { place, test: (**test).clone(), both_ways });
            }
        });
    };
    for (index, process) in network.processes.iter().enumerate() {
        for (at, location) in process.locations.iter().enumerate() {
            location.invariant.iter().for_each(|condition| add(&condition.expr, Some((index, at)), false));
        }
    }
    for action in &tables.actions {
        let edge = &network.processes[action.process].edges[action.edge];
        let may_stay_out = action.role == Role::Receives && edge.sync.as_ref().is_some_and(|sync| sync.broadcast);
        edge.guard
            .iter()
            .for_each(|condition| add(&condition.expr, Some((action.process, action.source)), may_stay_out));
    }
    for predicate in &needs.followed {
        predicate.expressions().iter().for_each(|expr| add(expr, None, true));
    }
    for predicate in &needs.sought {
        confine(tables, predicate, None, &mut |test, place| add(&Expr::ClockTest(Box::new(test.clone())), place, true));
    }
    sites
}

/// Visits each test on clocks, with a location outside which it is not evaluated, as in `P.busy && x > 5`.
fn confine(
    tables: &Tables,
    predicate: &Predicate,
    mut place: Option<Place>,
    visit: &mut dyn FnMut(&ClockTest, Option<Place>),
) {
    match predicate {
        Predicate::Clock(test) => visit(test, place),
        Predicate::All(parts) | Predicate::Any(parts) => {
            for part in parts {
                confine(tables, part, place, visit);
                if let Predicate::Data(expr) = part {
                    place = place.or_else(|| location_implied(tables, expr, matches!(predicate, Predicate::All(_))));
                }
            }
        }
        _ => {}
    }
}

/// A location that a process must be in for `expr` to have this truth value.
fn location_implied(tables: &Tables, expr: &Expr, truth: bool) -> Option<Place> {
    match (expr, truth) {
        (Expr::Not(operand), _) => location_implied(tables, operand, !truth),
        (Expr::All(parts), true) | (Expr::Any(parts), false) => {
            parts.iter().find_map(|part| location_implied(tables, part, truth))
        }
        _ => tables.location_tested(expr).filter(|_| truth),
    }
}
