//! Finds out for each of many goals whether a step can meet it, and covers those that can be met with few runs.
//!
//! Explicit searches meet most goals at little cost. The engines then race for any one of those that are left, until
//! they prove that none can be met. Between turns the goals are tried in ever smaller groups, so that a hard one holds
//! up no others.

use std::collections::VecDeque;

use fusee_circuit::{Lit, Player, Question, Run, System, Tastes, plainer};
use fusee_core::{Budget, Exhausted, Turn};
use fusee_logic::Ltl;

use super::cone::{Cone, Finding};
use super::field::Subject;
use crate::Options;
use crate::explicit::{Sampler, Space};

/// In about nanoseconds.
const ENUMERATION: u64 = 300_000_000;
/// In batches.
const SAMPLING: u64 = 1500;
const FIRST_TURN_SECONDS: f64 = 5.0;
const TURN_GROWTH: f64 = 4.0;
/// While a group is split, a race gets this fraction of a turn.
const PEELS: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Met { run: usize, step: usize },
    Unreachable,
    Unknown(Exhausted),
}

pub struct Survey {
    pub runs: Vec<Run>,
    pub fates: Vec<Fate>,
}

/// The goals are conditions on steps. The system has one initial state, and no invariants or fairness.
pub fn survey(system: &System, goals: &[Lit], tastes: &Tastes, options: &Options, budget: Budget) -> Survey {
    let whole = with_start(system);
    let reduction = whole.reduced(goals, options);
    let (part, goals) = (&reduction.system, goals.iter().map(|&goal| reduction.lit(goal)).collect::<Vec<_>>());
    let mut search = Search {
        system: part,
        goals: &goals,
        options,
        budget,
        leads: vec![None; goals.len()],
        is_ruled_out: goals.iter().map(|&goal| goal == Lit::FALSE).collect(),
    };
    let stopped = search.run().err();
    let unmet = |&is_ruled_out: &bool| {
        if is_ruled_out { Fate::Unreachable } else { Fate::Unknown(stopped.unwrap_or(Exhausted::Memory)) }
    };
    let (mut fates, mut runs): (Vec<Fate>, _) = (search.is_ruled_out.iter().map(unmet).collect(), Vec::new());
    for (mut run, met) in few_runs(part, &goals, search.leads) {
        run.steps.truncate(met.iter().map(|&(_, step)| step + 1).max().unwrap_or(0));
        let mut duties = vec![Vec::new(); run.steps.len()];
        for (goal, step) in met {
            duties[step].push(goals[goal]);
            fates[goal] = Fate::Met { run: runs.len(), step };
        }
        runs.push(reduction.lift(system, &plainer(part, run, &duties, tastes), &whole.start));
    }
    Survey { runs, fates }
}

fn with_start(system: &System) -> Subject {
    let start = system.latches.iter().map(|latch| latch.initial.expect("there is one initial state")).collect();
    Subject { system: system.clone(), start }
}

struct Search<'a> {
    system: &'a System,
    goals: &'a [Lit],
    options: &'a Options,
    budget: Budget<'a>,
    /// For each goal, a run that meets it.
    leads: Vec<Option<Run>>,
    is_ruled_out: Vec<bool>,
}

impl<'a> Search<'a> {
    fn is_open(&self, goal: usize) -> bool {
        self.leads[goal].is_none() && !self.is_ruled_out[goal]
    }

    fn space(&self) -> Space<'a> {
        let mut space = Space::new(self.system, self.goals).expect("the system is plain");
        space.open.retain(|&goal| self.is_open(goal));
        space
    }

    fn collect(&mut self, space: &mut Space) {
        self.leads.iter_mut().zip(&mut space.found).for_each(|(lead, found)| *lead = lead.take().or(found.take()));
    }

    fn run(&mut self) -> Result<(), Exhausted> {
        if self.options.engine.is_none() && Space::is_enumerable(self.system) {
            let mut space = self.space();
            let is_complete = space.enumerate(ENUMERATION, &Turn::alone(self.budget));
            self.collect(&mut space);
            if is_complete? {
                space.open.iter().for_each(|&goal| self.is_ruled_out[goal] = true);
                return Ok(());
            }
        }
        let (mut sampler, mut seconds) = (Sampler::new(self.space(), self.options.seed), FIRST_TURN_SECONDS);
        self.sample(&mut sampler, &Run::default())?;
        loop {
            let mut open: Vec<usize> = (0..self.goals.len()).collect();
            let why = match self.settle(&mut sampler, &mut open, seconds) {
                Err(why @ (Exhausted::Turn | Exhausted::Memory)) if open.len() > 1 => why,
                Err(Exhausted::Turn) => return self.settle(&mut sampler, &mut open, f64::INFINITY),
                ended => return ended,
            };
            let (mut groups, peeling) = (VecDeque::from([open]), self.budget.for_now(seconds / 2.0));
            while let (Some(group), Ok(())) = (groups.pop_front(), peeling.proceed()) {
                for mut half in group.chunks(group.len().div_ceil(2)).map(<[usize]>::to_vec) {
                    if self.settle(&mut sampler, &mut half, seconds / PEELS).is_err() && half.len() > 1 {
                        groups.push_back(half);
                    }
                }
            }
            self.budget.proceed()?;
            if why == Exhausted::Memory {
                return Err(why);
            }
            seconds *= TURN_GROWTH;
        }
    }

    /// Notes what a run meets, and what can easily be met from there.
    fn sample(&mut self, sampler: &mut Sampler, run: &Run) -> Result<(), Exhausted> {
        let (turn, batches) = (&Turn::alone(self.budget), if self.options.engine.is_none() { SAMPLING } else { 0 });
        sampler.space.open.retain(|&goal| self.is_open(goal));
        let sampled = sampler.follow(run, turn).and_then(|()| sampler.search(batches, turn));
        self.collect(&mut sampler.space);
        sampled
    }

    /// Decides the goals of a group, which keeps those that are open. Each race has these seconds.
    fn settle(&mut self, sampler: &mut Sampler, group: &mut Vec<usize>, seconds: f64) -> Result<(), Exhausted> {
        loop {
            group.retain(|&goal| self.is_open(goal));
            let Some(run) = self.race(group, self.budget.for_now(seconds))? else { break };
            self.sample(sampler, &run)?;
            assert!(group.iter().any(|&goal| !self.is_open(goal)), "a run does not meet its goal");
        }
        group.drain(..).for_each(|goal| self.is_ruled_out[goal] = true);
        Ok(())
    }

    /// A run that meets one of the goals, if there is any.
    fn race(&self, group: &[usize], budget: Budget) -> Result<Option<Run>, Exhausted> {
        let mut whole = with_start(self.system);
        let any = whole.system.aig.any(group.iter().map(|&goal| self.goals[goal]));
        if any == Lit::FALSE {
            return Ok(None);
        }
        let reduction = whole.reduced(&[any], self.options);
        let options = Options { shortening: 0.0, ..self.options.clone() };
        let mut cone = Cone::new(with_start(&reduction.system), self.system, &options);
        match cone.decide(&Question::Invariant { holds: Ltl::Atom(!reduction.lit(any)), on_steps: true }, budget)? {
            (_, Finding::Fails(Some(run))) => Ok(Some(reduction.lift(&whole.system, &run, &whole.start))),
            (_, Finding::Holds) => Ok(None),
            _ => unreachable!("an invariant holds, or has a run that breaks it"),
        }
    }
}

/// Runs that together meet all that the leads do. Each comes with the goals that it stands for, and their steps.
fn few_runs(system: &System, goals: &[Lit], leads: Vec<Option<Run>>) -> Vec<(Run, Vec<(usize, usize)>)> {
    let mut leads: Vec<(usize, Run)> =
        leads.into_iter().enumerate().filter_map(|(goal, run)| Some((goal, run?))).collect();
    // A long run meets much on its way.
    leads.sort_by_key(|(_, run)| std::cmp::Reverse(run.steps.len()));
    let (mut counts, mut chosen) = (vec![0; goals.len()], Vec::new());
    for (goal, run) in leads {
        if counts[goal] == 0 {
            let met = first_meetings(system, goals, &run);
            met.iter().for_each(|&(goal, _)| counts[goal] += 1);
            chosen.push((run, met));
        }
    }
    chosen.retain(|(_, met)| {
        let is_needed = met.iter().any(|&(goal, _)| counts[goal] == 1);
        met.iter().filter(|_| !is_needed).for_each(|&(goal, _)| counts[goal] -= 1);
        is_needed
    });
    chosen.reverse();
    chosen.iter_mut().for_each(|(_, met)| met.retain(|&(goal, _)| std::mem::take(&mut counts[goal]) > 0));
    chosen
}

fn first_meetings(system: &System, goals: &[Lit], run: &Run) -> Vec<(usize, usize)> {
    let (mut player, mut open, mut met) =
        (Player::new(system, &run.initial), Vec::from_iter(0..goals.len()), Vec::new());
    for (step, inputs) in run.steps.iter().enumerate() {
        player.apply(inputs);
        met.extend(open.extract_if(.., |goal| player.value(goals[*goal])).map(|goal| (goal, step)));
        player.advance();
    }
    met
}
