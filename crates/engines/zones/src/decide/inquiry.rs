//! Settles a group of questions with as many searches as that takes.
//!
//! The first search is coarse. It is enough for a proof, and for any witness that replays. A question whose witness
//! does not replay is searched for again exactly.

use fusee_core::{Budget, Exhausted, Stats, Verdict};
use fusee_program::Stop;
use fusee_timed::{Evidence, Semantics};

use super::piecemeal::{Agenda, Piecemeal, Progress};
use super::proof::{Failure, Prover};
use super::query::Query;
use super::values::Meter;
use super::{Outcome, fastest};
use crate::evidence::Follower;
use crate::plan::{Knowledge, Needs, Precision};
use crate::search::{Ending, Goal, Lead, News, Race, Seen};
use crate::tables::Tables;
use crate::walk::Walks;
use crate::{Options, TraceKind};

/// With stopwatches, a search goes on after a lead that does not replay. It tries this many.
const MOST_DOUBTS: u32 = 40;
const LEAST_PART_SECONDS: f64 = 0.0005;
pub(super) const DOUBT: &str =
    "with stopwatches the search sees more than can happen, and none of the traces that it found can really happen";

pub(super) struct Task<'a> {
    index: usize,
    pub query: &'a Query<'a>,
    pub meter: Meter,
    /// A run to an error, which is the answer unless a witness turns up.
    fault: Option<Evidence>,
    /// Asked on the way to another answer, for which errors do not matter.
    pub is_auxiliary: bool,
    doubts: u32,
    /// For a proof on parts. Inside, there is nothing once that has failed.
    agenda: Option<Option<Agenda>>,
}

impl<'a> Task<'a> {
    pub fn new(index: usize, query: &'a Query<'a>) -> Self {
        Self { index, query, meter: Meter::new(query), fault: None, is_auxiliary: false, doubts: 0, agenda: None }
    }

    fn goal(&self) -> Goal<'a> {
        let (query, region) = (self.query, self.query.region());
        match query.extent() {
            Some(_) => Goal::Measure { among: region, gauges: self.meter.gauges(query) },
            None if query.is_about_paths() => {
                Goal::Stay { premise: query.premise().map(|(_, region)| region), within: region }
            }
            None => Goal::Reach(region),
        }
    }

    pub fn add_needs(&self, tables: &Tables, needs: &mut Needs<'a>) {
        let mut predicates = self.query.question.predicates();
        if self.query.is_about_paths() {
            needs.followed.extend(predicates.pop());
        }
        needs.sought.extend(predicates);
        needs.reads.extend(self.query.reads.iter().cloned());
        needs.measured.extend(self.meter.limits(tables, self.query));
        needs.deadlocks |= self.query.has_deadlock || self.query.is_about_paths();
    }
}

pub(super) struct Inquiry<'a, 'b> {
    pub tables: &'a Tables<'a>,
    options: &'a Options,
    pub budget: Budget<'a>,
    answer: &'b mut dyn FnMut(usize, Outcome),
    knowledge: Knowledge,
    precision: Precision,
    /// By the position of their goals in the present search. Nothing for those that have left it.
    pub tasks: Vec<Option<Task<'a>>>,
    /// For the exact search.
    deferred: Vec<Task<'a>>,
    /// For the walks alone, since zones show only traces that cannot happen.
    doubted: Vec<Task<'a>>,
    pub walks: Walks<'a>,
    /// It is made when it is first due.
    piecemeal: Option<Option<Piecemeal<'a>>>,
    pub stats: Stats,
    /// Answers that come quickly wait here, so that they can be given in order.
    held: Option<Vec<(usize, Outcome)>>,
}

/// Whether the present search goes on.
#[derive(PartialEq)]
enum Next {
    Continue,
    Restart,
}

impl<'a, 'b> Inquiry<'a, 'b> {
    pub fn new(
        tables: &'a Tables<'a>,
        options: &'a Options,
        budget: Budget<'a>,
        answer: &'b mut dyn FnMut(usize, Outcome),
    ) -> Self {
        let knowledge = Knowledge::new(tables.clocks.count());
        Self {
            tables,
            options,
            budget,
            answer,
            knowledge,
            precision: Precision::Coarse,
            tasks: Vec::new(),
            deferred: Vec::new(),
            doubted: Vec::new(),
            walks: Walks::new(tables, options),
            piecemeal: None,
            stats: Stats::default(),
            held: Some(Vec::new()),
        }
    }

    /// Gives back the tasks that are open when its turn is over.
    pub fn settle(mut self, tasks: Vec<Task<'a>>) -> Vec<Task<'a>> {
        // A value has no trace whose replay would show that it is wrong.
        let needs_exactness = |task: &Task| {
            task.query.extent().is_some()
                && (task.query.has_deadlock || task.query.has_diagonals || self.tables.has_diagonals)
        };
        let (deferred, tasks): (Vec<_>, Vec<_>) = tasks.into_iter().partition(needs_exactness);
        (self.deferred, self.tasks) = (deferred, tasks.into_iter().map(Some).collect());
        loop {
            self.tasks.retain(Option::is_some);
            if self.tasks.is_empty() {
                (self.precision, self.tasks) = (Precision::Exact, self.deferred.drain(..).map(Some).collect());
            }
            let result = if !self.tasks.is_empty() {
                self.search()
            } else if !self.doubted.is_empty() {
                self.release();
                self.tasks.extend(self.doubted.drain(..).map(Some));
                self.walk_alone()
            } else {
                self.release();
                return Vec::new();
            };
            if let Err(why) = result {
                self.tasks.extend(self.deferred.drain(..).chain(self.doubted.drain(..)).map(Some));
                if why == Exhausted::Turn {
                    self.release();
                    return self.tasks.into_iter().flatten().collect();
                }
                (0..self.tasks.len()).for_each(|goal| self.give_up(goal, why.to_string()));
            }
        }
    }

    fn search(&mut self) -> Result<(), Exhausted> {
        let mut needs = Needs { precision: self.precision, ..Needs::default() };
        self.tasks.iter().flatten().for_each(|task| task.add_needs(self.tables, &mut needs));
        let goals = self.tasks.iter().flatten().map(Task::goal).collect();
        let mut race = Race::new(self.tables, self.options, needs.clone(), self.knowledge.clone(), goals, self.budget);
        let mut prover = None;
        while self.tasks.iter().any(Option::is_some) {
            let news = race.advance(&self.walks);
            self.stats = race.stats();
            match news? {
                News::Outgrown(learned) => {
                    self.knowledge.grow(&learned, self.budget.seconds());
                    break;
                }
                News::Unreachable(goals) => goals.into_iter().for_each(|goal| self.conclude(goal, &Seen::default())),
                News::Long => self.release(),
                News::WalksAreDue => self.walk(),
                News::PartsAreDue(seconds) => self.try_parts(seconds),
                News::Complete => {
                    self.complete(&race);
                    break;
                }
                News::Leads(leads) => {
                    for lead in leads {
                        let prover = prover.get_or_insert_with(|| self.prover(&needs));
                        if self.examine(&lead, prover, &mut race)? == Next::Restart {
                            return Ok(());
                        }
                    }
                }
            }
            (0..self.tasks.len()).filter(|&goal| self.tasks[goal].is_none()).for_each(|goal| race.close(goal));
        }
        Ok(())
    }

    fn try_parts(&mut self, seconds: f64) {
        let budget = self.budget.for_now(seconds);
        for goal in 0..self.tasks.len() {
            let Some(task) =
                self.tasks[goal].as_mut().filter(|task| task.query.is_about_reaching() && task.fault.is_none())
            else {
                continue;
            };
            let Some(piecemeal) = self.piecemeal.get_or_insert_with(|| Piecemeal::new(self.tables, self.options))
            else {
                return;
            };
            piecemeal.slice = (seconds / 8.0).max(LEAST_PART_SECONDS);
            let agenda = task.agenda.get_or_insert_with(|| piecemeal.agenda(&task.query.predicate()));
            match agenda.as_mut().map(|agenda| piecemeal.advance(agenda, budget)) {
                Some(Progress::Proved) => {
                    self.stats += &piecemeal.stats;
                    self.conclude(goal, &Seen::default());
                }
                Some(Progress::Open) => return,
                Some(Progress::Hopeless) | None => *agenda = None,
            }
        }
    }

    pub fn prover(&self, needs: &Needs) -> Prover<'a> {
        Prover { network: self.tables.network, follower: Follower::new(self.tables, self.options, needs, self.budget) }
    }

    fn examine(&mut self, lead: &Lead, prover: &mut Prover, race: &mut Race) -> Result<Next, Exhausted> {
        let concerned = |goal: &usize| self.tasks[*goal].is_some() && lead.goal.is_none_or(|one| one == *goal);
        let concerned: Vec<usize> = (0..self.tasks.len()).filter(concerned).collect();
        let Some(task) = concerned.first().and_then(|&goal| self.tasks[goal].as_mut()) else {
            return Ok(Next::Continue);
        };
        let result = match lead.ending {
            Ending::Errs(_) | Ending::Faults(_) if task.is_auxiliary => return Ok(Next::Continue),
            Ending::Errs(_) => prover.model_fault(lead),
            Ending::Faults(_) => prover.query_fault(task.query, lead),
            Ending::Exceeds(item) => match task.meter.exceeded(task.query, item, lead, prover) {
                Ok(()) => return Ok(Next::Restart),
                Err(failure) => Err(failure),
            },
            _ => prover.witness(task.query, lead),
        };
        match (result, lead.ending) {
            (Ok(evidence), Ending::Errs(stop) | Ending::Faults(stop)) => {
                for goal in concerned {
                    let task = self.tasks[goal].as_mut().expect("it is open");
                    if task.fault.is_none() || stop == Stop::Endless {
                        task.fault = Some(evidence.clone());
                    }
                    // No witness can overrule an error in a value, and each endless loop would cost the whole limit again.
                    if stop == Stop::Endless || task.query.extent().is_some() {
                        self.conclude(goal, &Seen::default());
                    }
                }
            }
            (Ok(evidence), _) => self.found(concerned[0], evidence),
            (Err(Failure::Exhausted(why)), _) => return Err(why),
            (Err(Failure::Spurious(why)), _) => {
                concerned.into_iter().for_each(|goal| self.doubt(goal, lead, &why, race))
            }
        }
        Ok(Next::Continue)
    }

    /// A lead has not replayed.
    fn doubt(&mut self, goal: usize, lead: &Lead, why: &str, race: &mut Race) {
        let task = self.tasks[goal].as_mut().expect("it is open");
        let is_coarse = task.query.has_deadlock
            || task.query.is_about_paths()
            || task.query.has_diagonals
            || self.tables.has_diagonals;
        if self.precision == Precision::Coarse && is_coarse {
            self.deferred.extend(self.tasks[goal].take());
        } else if !self.tables.has_stopwatches {
            self.finish(
                goal,
                Outcome::because(Verdict::Error, format!("internal error: a trace does not replay ({why})")),
            );
        } else if task.doubts < MOST_DOUBTS && !task.query.is_about_paths() && task.query.extent().is_none() {
            task.doubts += 1;
            race.ask_again(lead, goal);
        } else {
            self.leave_to_walks(goal);
        }
    }

    fn leave_to_walks(&mut self, goal: usize) {
        let suits = |task: &mut Task| self.walks.are_used() && task.query.is_about_reaching();
        match self.tasks[goal].take_if(suits) {
            Some(task) => self.doubted.push(task),
            None => self.give_up(goal, DOUBT.into()),
        }
    }

    pub fn found(&mut self, goal: usize, mut evidence: Evidence) {
        let Some(Task { query, .. }) = self.tasks[goal] else { return };
        let mut outcome = Outcome::new(if query.is_existential() { Verdict::Holds } else { Verdict::Fails });
        if self.options.trace == TraceKind::Fastest && !query.is_about_paths() {
            match fastest::improve(
                self.tables.network,
                &query.predicate(),
                &evidence,
                self.options,
                self.budget.to_the_end(),
            ) {
                Ok(fastest) => evidence = fastest,
                Err(why) => outcome.notes.push(format!("a faster trace may exist: {why}")),
            }
        }
        self.finish(goal, Outcome { evidence: Some(evidence), ..outcome });
    }

    /// The search has seen everything. A task that stays open needs another.
    fn complete(&mut self, race: &Race) {
        for goal in 0..self.tasks.len() {
            let Some(task) = &mut self.tasks[goal] else { continue };
            let seen = race.main().seen(goal);
            if race.main().is_inexact() {
                self.leave_to_walks(goal);
            } else if !task.meter.widen_for(task.query, &seen) {
                self.conclude(goal, &seen);
            }
        }
    }

    /// There is no witness.
    fn conclude(&mut self, goal: usize, seen: &Seen) {
        let Some(task) = &self.tasks[goal] else { return };
        if task.doubts > 0 {
            return self.leave_to_walks(goal);
        }
        if task.fault.is_some() {
            return self.give_up(goal, DOUBT.into());
        }
        let mut outcome = match task.query.extent() {
            Some(_) => task.meter.outcome(task.query, seen, (self.tables, self.options, self.budget.to_the_end())),
            None => Outcome::new(if task.query.is_existential() { Verdict::Fails } else { Verdict::Holds }),
        };
        if (self.stats.states == 0 || self.piecemeal.is_some())
            && matches!(Semantics::new(self.tables.network).initial(), Ok(None))
        {
            outcome.notes.push("there is no initial state: an invariant is false at the start".into());
        } else if task.query.premise().is_some() && !seen.occurs {
            outcome.notes.push("this holds for an empty reason: the premise never occurs".into());
        }
        self.finish(goal, outcome);
    }

    /// An error that has been found is the answer. Otherwise there is none, for this reason.
    pub fn give_up(&mut self, goal: usize, reason: String) {
        let Some(task) = &mut self.tasks[goal] else { return };
        let outcome = match task.fault.take() {
            Some(evidence) => {
                let what = evidence.fault.as_ref().map(|fault| self.tables.network.program.describe(fault.kind));
                Outcome { evidence: Some(evidence), ..Outcome::because(Verdict::Error, what.unwrap_or_default()) }
            }
            None => Outcome::because(Verdict::Unknown, reason),
        };
        self.finish(goal, outcome);
    }

    fn finish(&mut self, goal: usize, outcome: Outcome) {
        if let Some(task) = self.tasks[goal].take() {
            let outcome = Outcome { stats: Stats { seconds: self.budget.seconds(), ..self.stats.clone() }, ..outcome };
            match &mut self.held {
                Some(held) => held.push((task.index, outcome)),
                None => (self.answer)(task.index, outcome),
            }
        }
    }

    fn release(&mut self) {
        let mut held = self.held.take().unwrap_or_default();
        held.sort_by_key(|(index, _)| *index);
        held.into_iter().for_each(|(index, outcome)| (self.answer)(index, outcome));
    }
}
