//! Follows a sequence of transitions without any abstraction.

use std::sync::Arc;

use fusee_core::{Budget, Exhausted};
use fusee_program::{Address, Routine};
use fusee_timed::Transition;

use crate::explorer::{Event, Explorer, Journal, Rest, Truth};
use crate::plan::{Knowledge, Needs, Plan, Precision};
use crate::search::Region;
use crate::store::{Batch, Origin};
use crate::tables::{Tables, Test};
use crate::zone::{Constraint, Zone, weak};
use crate::{Difference, Options};

#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub transitions: &'a [Transition],
    pub inside: Option<Inside<'a>>,
    pub finish: Finish<'a>,
}

/// After `from` transitions the premise holds, and from then on the path stays `within` a region.
#[derive(Clone, Copy)]
pub(crate) struct Inside<'a> {
    pub from: usize,
    pub premise: Option<Region<'a>>,
    pub within: Region<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Finish<'a> {
    Anywhere,
    Reaches(Region<'a>),
    /// In the region, the clock whose address the routine yields is above this constant.
    Exceeds(Region<'a>, Routine, i64),
    /// A transition errs.
    Errs,
    /// One of the tests faults, or one of the routines does where the first test is true.
    Faults(&'a [Test], &'a [Routine]),
    Rests,
}

#[derive(Default)]
pub(crate) struct Followed {
    pub events: Vec<Event>,
    /// If they are kept, the zone of each state.
    pub zones: Vec<Vec<Difference>>,
    pub rest: Option<Rest>,
    /// The clock that exceeds, with its least and largest value there, in halves.
    pub excess: Option<(Address, (i64, i64))>,
}

impl Followed {
    pub fn largest_reset(&self) -> i64 {
        let resets =
            self.events.iter().flat_map(|event| if let Event::Takes(_, resets) = event { &resets[..] } else { &[] });
        resets.map(|&(_, value)| value.into()).max().unwrap_or(0)
    }
}

pub(crate) struct Follower<'a> {
    pub(super) explorer: Explorer<'a, i64>,
    histories: Vec<History>,
    pub keeps_zones: bool,
}

/// A piece of one or more histories.
#[derive(Default)]
struct History {
    /// The position of the piece before it.
    past: usize,
    events: Vec<Event>,
    zone: Option<Vec<Difference>>,
}

impl<'a> Follower<'a> {
    pub fn new(tables: &'a Tables<'a>, options: &Options, needs: &Needs, budget: Budget<'a>) -> Self {
        let needs = Needs { precision: Precision::Concrete, ..needs.clone() };
        let plan = Arc::new(Plan::new(tables, options, &needs, &Knowledge::new(tables.clocks.count())));
        let mut explorer = Explorer::new(tables, &plan, budget, 1);
        explorer.delays_on_arrival = false;
        Self { explorer, histories: Vec::new(), keeps_zones: false }
    }

    /// If the course cannot be followed, gives the number of transitions that could be taken.
    pub fn follow(&mut self, course: Course) -> Result<Result<Followed, usize>, Exhausted> {
        self.histories = vec![History::default()];
        self.explorer.outlet[0].truncate(0);
        self.explorer.journal = None;
        self.explorer.start()?;
        if self.explorer.fault.take().is_some() && matches!(course.finish, Finish::Errs) {
            return Ok(Ok(Followed::default()));
        }
        // Priorities, broadcasts and regions split a zone, so one sequence of transitions may have several branches.
        let (mut branches, mut pasts) = (Batch::default(), vec![0]);
        for taken in 0..=course.transitions.len() {
            std::mem::swap(&mut branches, &mut self.explorer.outlet[0]);
            self.explorer.outlet[0].truncate(0);
            let (next, last_pasts) = (course.transitions.get(taken), std::mem::take(&mut pasts));
            for at in (0..branches.len())
                .filter(|&at| last_pasts[at] != usize::MAX && !is_covered(&branches, &last_pasts, at))
            {
                self.explorer.load(branches.get(at).key, branches.get(at).zone);
                for Position { zone, events, doomed } in self.positions(&course, taken)? {
                    self.explorer.window.whole_mut().copy_from(&zone);
                    let zone = self.keeps_zones.then(|| self.explorer.differences());
                    self.histories.push(History { past: last_pasts[at], events, zone });
                    if let Some(transition) = next {
                        self.take(transition, &mut pasts)?;
                    } else if let Some(followed) = self.finish(course.finish, &doomed)? {
                        return Ok(Ok(self.with_history(followed)));
                    }
                }
            }
            if pasts.iter().all(|&past| past == usize::MAX) {
                return Ok(Err(taken));
            }
        }
        unreachable!("no transition follows the last")
    }

    /// Where delays lead from the loaded state.
    fn positions(&mut self, course: &Course, taken: usize) -> Result<Vec<Position>, Exhausted> {
        let (explorer, is_last) = (&mut self.explorer, taken == course.transitions.len());
        explorer.journal = None;
        explorer.apply_invariants()?;
        let mut starts = vec![(explorer.window.whole().clone(), explorer.invariant_events().collect::<Vec<_>>())];
        let inside = course.inside.filter(|inside| inside.from <= taken);
        if let Some(premise) = inside.filter(|inside| inside.from == taken).and_then(|inside| inside.premise) {
            let (_, mut before) = starts.remove(0);
            explorer.close_under_delay();
            explorer.survey()?;
            before.extend(explorer.delay_events());
            explorer.each_part(premise.test, &mut |explorer, truth| {
                let holds = explorer.window.trail().iter().copied().map(Event::Holds);
                let events = before.iter().cloned().chain(holds).chain([Event::Mark]).collect();
                starts.extend((truth == Truth::Is(premise.truth)).then(|| (explorer.window.zone().clone(), events)));
            })?;
        }
        let mut positions = Vec::new();
        for (zone, mut events) in starts {
            explorer.window.whole_mut().copy_from(&zone);
            if let Some(Inside { within, .. }) = inside.filter(|inside| !inside.within.test.is_discrete()) {
                let found = explorer.stays(within.test, within.truth)?;
                for stay in found.stays {
                    let events = events.iter().cloned().chain(stay.events).collect();
                    positions.push(Position { zone: stay.zone, events, doomed: found.doomed.clone() });
                }
                // The explorer knows the deadlocks of one start only.
                let must_rest = is_last && matches!(course.finish, Finish::Rests);
                if must_rest && positions.iter().any(|position| rests(explorer, position)) {
                    positions.retain(|position| rests(explorer, position));
                    return Ok(positions);
                } else if must_rest {
                    positions.clear();
                }
                continue;
            }
            explorer.close_under_delay();
            events.extend(explorer.delay_events());
            let position = Position { zone: explorer.window.whole().clone(), events, doomed: Vec::new() };
            if is_last {
                explorer.survey()?;
                if inside.is_none() || !matches!(course.finish, Finish::Rests) || rests(explorer, &position) {
                    return Ok(vec![position]);
                }
            } else {
                explorer.skip_deadlocks();
                positions.push(position);
            }
        }
        Ok(positions)
    }

    /// Adds the history of each successor to `pasts`. One that made other choices gets none.
    fn take(&mut self, transition: &Transition, pasts: &mut Vec<usize>) -> Result<(), Exhausted> {
        let before = self.histories.len() - 1;
        for leg in self.expand(Some(transition))?.legs {
            pasts.push(if leg.transition == *transition { self.histories.len() } else { usize::MAX });
            let events = leg.guard.into_iter().map(Event::Holds).chain([Event::Takes(leg.transition, leg.resets)]);
            self.histories.push(History { past: before, events: events.collect(), zone: None });
        }
        Ok(())
    }

    pub(super) fn expand(&mut self, follows: Option<&Transition>) -> Result<Journal, Exhausted> {
        self.explorer.journal = Some(Journal { follows: follows.cloned(), ..Journal::default() });
        self.explorer.origin = Origin::START;
        self.explorer.expand()?;
        self.explorer.fault = None;
        Ok(self.explorer.journal.take().unwrap_or_default())
    }

    fn finish(&mut self, finish: Finish, doomed: &[Vec<Constraint>]) -> Result<Option<Followed>, Exhausted> {
        let (explorer, mut followed) = (&mut self.explorer, Followed::default());
        let part = match finish {
            Finish::Anywhere => Some(Vec::new()),
            Finish::Reaches(region) => explorer.find_part(region.test, |truth| truth == Truth::Is(region.truth))?,
            Finish::Exceeds(region, routine, limit) => {
                let mut part = None;
                explorer.each_part(region.test, &mut |explorer, truth| {
                    let Some(address) =
                        (truth == Truth::Is(region.truth)).then(|| explorer.run(routine).ok()).flatten()
                    else {
                        return;
                    };
                    let values = explorer.halves_of(address);
                    if values.1 > followed.excess.map_or(2 * limit, |(_, (_, most))| most) {
                        let above =
                            Constraint { left: explorer.clock_at(address), right: 0, bound: weak(limit) }.negated();
                        part = Some([explorer.window.trail(), &[above]].concat());
                        followed.excess = Some((address, values));
                    }
                })?;
                part
            }
            Finish::Errs => self.expand(None)?.faults.into_iter().next(),
            Finish::Faults(tests, routines) => {
                let gauge_faults = routines.iter().any(|&routine| explorer.run(routine).is_err());
                let faults = |truth| matches!(truth, Truth::Faults(_)) || gauge_faults && truth == Truth::Is(true);
                tests.iter().find_map(|test| explorer.find_part(test, faults).transpose()).transpose()?
            }
            Finish::Rests => explorer.rest(doomed)?.map(|(rest, part)| {
                followed.rest = Some(rest);
                part
            }),
        };
        Ok(part.map(|part| Followed { events: part.into_iter().map(Event::Holds).collect(), ..followed }))
    }

    /// Puts the latest history before the events.
    fn with_history(&mut self, followed: Followed) -> Followed {
        let mut pieces = vec![History { past: self.histories.len() - 1, events: followed.events, zone: None }];
        while let Some(&History { past: past @ 1.., .. }) = pieces.last() {
            pieces.push(std::mem::take(&mut self.histories[past]));
        }
        let zones = pieces.iter_mut().rev().filter_map(|piece| piece.zone.take()).collect();
        Followed { events: pieces.into_iter().rev().flat_map(|piece| piece.events).collect(), zones, ..followed }
    }
}

struct Position {
    zone: Zone<i64>,
    events: Vec<Event>,
    doomed: Vec<Vec<Constraint>>,
}

fn rests(explorer: &mut Explorer<i64>, position: &Position) -> bool {
    explorer.window.whole_mut().copy_from(&position.zone);
    matches!(explorer.rest(&position.doomed), Ok(Some(_)))
}

/// Whether another branch includes this one. Of equal branches, the first stays.
pub(super) fn is_covered(branches: &Batch<i64>, pasts: &[usize], at: usize) -> bool {
    let includes = |outer: usize, inner: usize| {
        branches.get(inner).zone.is_within(fearless_simd::Level::baseline(), branches.get(outer).zone.bounds)
    };
    (0..branches.len()).any(|other| {
        other != at && pasts[other] != usize::MAX && includes(other, at) && (other < at || !includes(at, other))
    })
}
