//! Shares the time between the main search and others that may settle a goal sooner.
//!
//! No one method is best for all models, and which is cannot be told beforehand. A dive finds deep witnesses. The
//! relaxed searches, without clocks and in local time, reach all that the model can and perhaps more, so they can only
//! prove a goal unreachable; they start once the main search shows that clocks are what makes it large. A search
//! up to symmetry has no traces, so it too only proves.

use std::sync::Arc;
use std::time::Instant;

use fusee_core::{Budget, Exhausted, Stats};

use super::{Dive, Ending, Goal, Lead, Order, Search, start};
use crate::plan::{Knowledge, LocalTimes, Needs, Plan, Precision, Time};
use crate::symmetry::Symmetry;
use crate::tables::Tables;
use crate::walk::Walks;
use crate::{Optimisation, Options, TraceKind};

/// A search starts out strictly breadth first, so that a small model gets the shortest traces.
const SHORTEST_UNTIL: u64 = 1500;
/// It starts again on all threads if it is still running after this many seconds, and is this wide.
const ALONE_SECONDS: f64 = 0.002;
const LATEST_RESTART_SECONDS: f64 = 2.0;
const WIDE: usize = 100;
const FIRST_PARTS_SECONDS: f64 = 0.0005;
const LONG_SECONDS: f64 = 0.1;
/// Beyond this many local times, their zones cost more than they can save.
const MOST_LOCAL_TIMES: usize = 96;
/// Sorting states does not pay where it can merge fewer than this.
const LEAST_SYMMETRY: f64 = 6.0;
/// From here on, it is likely to save more than local time does.
const MUCH_SYMMETRY: f64 = 100.0;
const FIRST_SYMMETRY_EFFORT: usize = 200_000;
/// Dives start again and again, at first after this many states. They may always take this much memory.
const FIRST_DIVE: u64 = 1000;
const DIVE_BYTES: u64 = 1 << 19;
/// The share of the time that random walks get. With stopwatches they may be the only way to a witness.
const WALKS: f64 = 1.0 / 32.0;
const WALKS_WITH_STOPWATCHES: f64 = 1.0 / 8.0;
/// And once a lead has not replayed, no proof can come any more.
const WALKS_IN_DOUBT: f64 = 3.0 / 4.0;

pub(crate) enum News {
    Leads(Vec<Lead>),
    /// These goals are unreachable, and nothing errs.
    Unreachable(Vec<usize>),
    /// The main search has seen everything.
    Complete,
    Outgrown(Knowledge),
    /// This is no small search, so answers should not wait for its end.
    Long,
    /// The random walks should have a turn.
    WalksAreDue,
    /// Proofs on parts of the network should have this many seconds.
    PartsAreDue(f64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Dive,
    Untimed,
    LocalTime,
    Symmetry,
}

struct Runner<'a> {
    search: Box<dyn Search + 'a>,
    seconds: f64,
}

struct Side<'a> {
    method: Method,
    /// Nothing until it starts.
    search: Option<Box<dyn Search + 'a>>,
    seconds: f64,
    /// The goals that it can still settle.
    goals: Vec<usize>,
    restarts: u64,
    plan: Option<Arc<Plan>>,
}

pub(crate) struct Race<'a> {
    tables: &'a Tables<'a>,
    options: &'a Options,
    needs: Needs<'a>,
    knowledge: Knowledge,
    goals: Vec<Goal<'a>>,
    closed: Vec<usize>,
    budget: Budget<'a>,
    main: Runner<'a>,
    /// The order and the number of shards of the main search.
    stage: (Order, usize),
    sides: Vec<Side<'a>>,
    /// Which side made the last news, if one did.
    last: Option<usize>,
    is_long: bool,
    /// The seconds of all searches at which parts get their next turn.
    parts_due: f64,
    /// The goals for which a lead has not replayed.
    doubted: Vec<usize>,
}

impl<'a> Race<'a> {
    pub fn new(
        tables: &'a Tables<'a>,
        options: &'a Options,
        needs: Needs<'a>,
        knowledge: Knowledge,
        goals: Vec<Goal<'a>>,
        budget: Budget<'a>,
    ) -> Self {
        let suited = |method: Method| -> Vec<usize> {
            let suits = |goal: &Goal| match goal {
                Goal::Reach(region) => matches!(method, Method::Dive | Method::Symmetry) || region.test.is_discrete(),
                Goal::Stay { .. } => method == Method::Dive,
                Goal::Measure { .. } => false,
            };
            (0..goals.len()).filter(|&goal| suits(&goals[goal])).collect()
        };
        let relaxes = tables.clocks.count() > 1 && !tables.has_priorities;
        let keeps_time_apart = relaxes && !tables.has_stopwatches && !tables.has_diagonals;
        let sides = [
            (Method::Symmetry, options.uses(Optimisation::Symmetry) && needs.precision == Precision::Coarse),
            (Method::Dive, options.uses(Optimisation::Dives) && options.trace != TraceKind::Shortest),
            (Method::Untimed, options.uses(Optimisation::Untimed) && relaxes),
            (Method::LocalTime, options.uses(Optimisation::LocalTime) && keeps_time_apart),
        ];
        let side = |method| Side { method, search: None, seconds: 0.0, goals: suited(method), restarts: 0, plan: None };
        let sides = sides.into_iter().filter(|(_, used)| *used).map(|(method, _)| side(method)).collect();
        let stage = match options.eager && options.trace != TraceKind::Shortest {
            true => (tuned_order(options), budget.threads()),
            false => (Order::Shortest, 1),
        };
        let plan = Plan::new(tables, options, &needs, &knowledge);
        let main = Runner { search: start(tables, plan.into(), &goals, stage, budget), seconds: 0.0 };
        Self {
            tables,
            options,
            needs,
            knowledge,
            goals,
            closed: Vec::new(),
            budget,
            main,
            stage,
            sides,
            last: None,
            is_long: false,
            parts_due: if options.uses(Optimisation::Parts) { FIRST_PARTS_SECONDS } else { f64::INFINITY },
            doubted: Vec::new(),
        }
    }

    pub fn main(&self) -> &dyn Search {
        &*self.main.search
    }

    fn searches(&mut self) -> impl Iterator<Item = &mut Box<dyn Search + 'a>> {
        self.sides.iter_mut().filter_map(|side| side.search.as_mut()).chain([&mut self.main.search])
    }

    pub fn close(&mut self, goal: usize) {
        self.closed.push(goal);
        self.searches().for_each(|search| search.close(goal));
        self.sides.iter_mut().for_each(|side| side.goals.retain(|&other| other != goal));
    }

    pub fn ask_again(&mut self, lead: &Lead, goal: usize) {
        self.doubted.push(goal);
        self.searches().for_each(|search| search.ask_again(lead));
    }

    /// The states are those of the search that made the last news. The rest is of them all.
    pub fn stats(&self) -> Stats {
        let mut stats = self.main.search.stats();
        let mut states = stats.states;
        for (index, side) in self.sides.iter().enumerate() {
            let own = side.search.as_ref().map(|search| search.stats()).unwrap_or_default();
            states = if self.last == Some(index) { own.states } else { states };
            stats += &own;
        }
        Stats { seconds: self.budget.seconds(), states, ..stats }
    }

    /// Works until there is something to tell.
    pub fn advance(&mut self, walks: &Walks) -> Result<News, Exhausted> {
        loop {
            self.last = None;
            self.sides.retain(|side| !side.goals.is_empty());
            if let Err(why) = self.budget.report(&self.stats()) {
                // The main search gets all the memory before it is given up.
                if why != Exhausted::Memory || self.sides.drain(..).all(|side| side.search.is_none()) {
                    return Err(why);
                }
            }
            if !self.is_long && self.budget.seconds() > LONG_SECONDS {
                self.is_long = true;
                return Ok(News::Long);
            }
            self.next_stage();
            let seconds = self.sides.iter().fold(self.main.seconds, |all, side| all + side.seconds);
            if self.parts_due.is_finite() && self.options.eager {
                self.parts_due = f64::INFINITY;
                return Ok(News::PartsAreDue(1.0));
            } else if seconds > self.parts_due {
                self.parts_due = 2.0 * seconds;
                // What has not paid off after a long time is less and less likely to.
                return Ok(News::PartsAreDue(2.0 * seconds / (1.0 + 200.0 * seconds).sqrt()));
            }
            let owed = |side: &Side| self.share(side) - side.seconds;
            self.last = (0..self.sides.len()).find(|&side| owed(&self.sides[side]) > 0.0);
            if self.last.is_none() && self.owes(walks) {
                return Ok(News::WalksAreDue);
            }
            let started = Instant::now();
            let news = match self.last {
                Some(side) => self.advance_side(side),
                None => advance(&mut *self.main.search),
            };
            *self.last.map_or(&mut self.main.seconds, |side| &mut self.sides[side].seconds) +=
                started.elapsed().as_secs_f64();
            if let Some(news) = news? {
                return Ok(news);
            }
        }
    }

    fn owes(&self, walks: &Walks) -> bool {
        let is_in_doubt = |goal: usize| self.doubted.contains(&goal) || self.closed.contains(&goal);
        let share = match self.tables.has_stopwatches {
            true if (0..self.goals.len()).all(is_in_doubt) => WALKS_IN_DOUBT,
            true => WALKS_WITH_STOPWATCHES,
            false => WALKS,
        };
        let is_sought = |goal: usize| matches!(self.goals[goal], Goal::Reach(_)) && !self.closed.contains(&goal);
        self.stage.0 != Order::Shortest
            && walks.are_owed(|seconds| seconds * share)
            && (0..self.goals.len()).any(is_sought)
    }

    fn next_stage(&mut self) {
        let search = &self.main.search;
        self.stage = match self.stage {
            _ if self.options.trace == TraceKind::Shortest => return,
            (Order::Shortest, _) if search.stats().explored > SHORTEST_UNTIL || search.stats().bytes > DIVE_BYTES => {
                (tuned_order(self.options), 1)
            }
            (Order::Shortest, _) => return,
            (order, 1)
                if self.main.seconds > ALONE_SECONDS
                    && search.waiting() > WIDE
                    && self.sides.iter().all(|side| side.seconds < self.main.seconds)
                    && self.is_worth_restarting() =>
            {
                (order, self.budget.threads())
            }
            _ => return,
        };
        self.main.search = self.start(self.plan(&self.needs), self.stage, |goal| !self.closed.contains(&goal));
    }

    fn is_worth_restarting(&self) -> bool {
        self.budget.threads() > 1 && self.main.seconds < LATEST_RESTART_SECONDS
    }

    fn plan(&self, needs: &Needs) -> Arc<Plan> {
        Plan::new(self.tables, self.options, needs, &self.knowledge).into()
    }

    fn start(&self, plan: Arc<Plan>, stage: (Order, usize), is_open: impl Fn(usize) -> bool) -> Box<dyn Search + 'a> {
        let mut search = start(self.tables, plan, &self.goals, stage, self.budget);
        (0..self.goals.len()).filter(|&goal| !is_open(goal)).for_each(|goal| search.close(goal));
        search
    }

    /// How many seconds a side should have had by now.
    fn share(&self, side: &Side) -> f64 {
        if self.options.eager {
            // Each goes first in turn, whatever the timing.
            let is_young = side.restarts == 0
                && side.search.as_ref().is_none_or(|search| search.stats().explored < SHORTEST_UNTIL);
            return if is_young || side.method == Method::Symmetry { f64::MAX } else { 0.0 };
        }
        let (main, seconds) = (&self.main.search, self.main.seconds);

        let timed = main.stats().explored as f64 / main.discrete_states().max(1) as f64;
        // What has not paid off after a long time is less and less likely to.
        let patience = seconds / (1.0 + 4.0 * seconds).sqrt();
        let found = side.search.as_ref().map_or(0, |search| search.discrete_states());
        match side.method {
            _ if self.stage.0 == Order::Shortest => 0.0,
            // It gets most of the first second. Sorting can be slow, so after that the main search gets most.
            Method::Symmetry => side.plan.as_ref().map_or(seconds / 2.0 - 0.0005, |plan| {
                (seconds * (plan.symmetry.order / 4.0).min(16.0)).min(1.0 + seconds / 2.0)
            }),
            Method::Dive => seconds / 16.0 - 0.001,
            // Without clocks there may be far more discrete states, so this stays near the size of the main search.
            Method::Untimed if timed >= 1.25 && found < 4 * main.stats().explored => patience * (timed - 1.0).min(2.0),
            // Both are bound for the same discrete states, so the one that finds them faster gets most of the time.
            Method::LocalTime if found as f64 * seconds > main.discrete_states() as f64 * side.seconds => {
                let has_little_symmetry = |other: &&Side| {
                    other.plan.as_ref().is_some_and(|plan| (2.0..MUCH_SYMMETRY).contains(&plan.symmetry.order))
                };
                4.0 * self.sides.iter().filter(has_little_symmetry).fold(seconds, |all, other| all + other.seconds)
            }
            Method::LocalTime if timed >= 1.75 => patience / 6.0,
            _ => 0.0,
        }
    }

    fn advance_side(&mut self, index: usize) -> Result<Option<News>, Exhausted> {
        if self.sides[index].search.is_none() && !self.start_side(index) {
            self.sides[index].goals.clear();
        }
        let (side, room) = (&mut self.sides[index], self.main.search.stats().bytes / 8);
        let Some(search) = &mut side.search else { return Ok(None) };
        match (side.method, advance(&mut **search)) {
            (_, Ok(Some(News::Complete)))
                if !search.is_inexact() && matches!(self.goals[side.goals[0]], Goal::Reach(_)) =>
            {
                return Ok(Some(News::Unreachable(std::mem::take(&mut side.goals))));
            }
            (Method::Dive, Ok(Some(News::Leads(mut leads)))) => {
                // A trace to a fault is left to the main search, which finds a short one. Till then, nothing is proved.
                let errs = |lead: &Lead| matches!(lead.ending, Ending::Errs(_) | Ending::Faults(_));
                if leads.iter().any(errs) {
                    side.goals.clear();
                }
                leads.retain(|lead| !errs(lead));
                return Ok(Some(News::Leads(leads)));
            }
            (Method::Dive, Ok(None))
                if search.stats().bytes > room.max(DIVE_BYTES)
                    || search.stats().explored > FIRST_DIVE << (side.restarts / 3).min(30) =>
            {
                (side.search, side.restarts) = (None, side.restarts + 1)
            }
            (_, Ok(None)) => {}
            (_, Ok(Some(News::Leads(leads)))) => {
                for lead in leads {
                    side.goals.retain(|&goal| lead.goal.is_some_and(|reached| reached != goal));
                    lead.goal.inspect(|&goal| search.close(goal));
                }
            }
            (_, Ok(Some(news @ News::Outgrown(_)))) if matches!(side.method, Method::Dive | Method::Symmetry) => {
                return Ok(Some(news));
            }
            _ => side.goals.clear(),
        }
        Ok(None)
    }

    /// Returns false if there is no use in it.
    fn start_side(&mut self, index: usize) -> bool {
        let side = &self.sides[index];
        let relaxed = |time| self.plan(&Needs { time, reads: self.needs.reads.clone(), ..Needs::default() });
        let (plan, order) = match side.method {
            Method::Dive => {
                let (round, kind) = (side.restarts / 3, side.restarts % 3);
                let towards = (kind < 2).then(|| side.goals[round as usize % side.goals.len()]);
                let dive =
                    Dive { seed: self.options.seed.wrapping_add(side.restarts), towards, newest_first: kind != 1 };
                (side.plan.clone().unwrap_or_else(|| self.plan(&self.needs)), Order::Dive(dive))
            }
            Method::Symmetry => {
                let Some(symmetry) =
                    Symmetry::of(self.tables, &self.needs.sought, FIRST_SYMMETRY_EFFORT << side.restarts.min(8))
                else {
                    // It tries again with more effort once the main search has had more time.
                    self.sides[index].restarts += 2;
                    return self.sides[index].restarts <= 8;
                };
                if symmetry.order < if self.options.eager { 2.0 } else { LEAST_SYMMETRY } {
                    return false;
                }
                let mut knowledge = self.knowledge.clone();
                knowledge.share_among(symmetry.swaps.iter().flat_map(|swap| swap.clocks.iter().copied()));
                (
                    Plan { symmetry, ..Plan::new(self.tables, self.options, &self.needs, &knowledge) }.into(),
                    tuned_order(self.options),
                )
            }
            Method::Untimed => (relaxed(Time::Ignored), Order::Breadth),
            Method::LocalTime => match LocalTimes::new(self.tables) {
                times if times.clocked > 1 && times.count <= MOST_LOCAL_TIMES => {
                    (relaxed(Time::Local), tuned_order(self.options))
                }
                _ => return false,
            },
        };
        let search = self.start(plan.clone(), (order, 1), |goal| side.goals.contains(&goal));
        (self.sides[index].search, self.sides[index].plan) = (Some(search), Some(plan));
        true
    }
}

fn tuned_order(options: &Options) -> Order {
    if options.uses(Optimisation::CatchUp) { Order::CatchUp } else { Order::Breadth }
}

fn advance(search: &mut dyn Search) -> Result<Option<News>, Exhausted> {
    let mut leads = Vec::new();
    let complete = search.advance(&mut leads)?;
    Ok(match search.outgrown() {
        Some(knowledge) => Some(News::Outgrown(knowledge)),
        None if complete => Some(News::Complete),
        None => (!leads.is_empty()).then_some(News::Leads(leads)),
    })
}
