//! From questions to verdicts.

mod fastest;
mod inquiry;
mod piecemeal;
mod proof;
mod query;
mod values;
mod walked;

use fusee_core::{Budget, Exhausted, Quantity, Scheduler, Stats, Verdict};
use fusee_program::Cells;
use fusee_timed::{Evidence, Network, Question};

use self::inquiry::{Inquiry, Task};
use self::query::Query;
use crate::tables::Tables;
use crate::{Optimisation, Options};

const FIRST_TURN_SECONDS: f64 = 5.0;

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub value: Option<Quantity>,
    /// Each item's value in words.
    pub readings: Vec<String>,
    pub notes: Vec<String>,
    /// Already replayed on the reference semantics.
    pub evidence: Option<Evidence>,
    pub stats: Stats,
}

impl Outcome {
    pub fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            reason: None,
            value: None,
            readings: Vec::new(),
            notes: Vec::new(),
            evidence: None,
            stats: Stats::default(),
        }
    }

    pub fn because(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..Self::new(verdict) }
    }
}

/// Answers one question within the turn of a budget. The caller has checked for obstacles.
pub fn decide(network: &Network, question: &Question, options: &Options, budget: Budget) -> Outcome {
    let network = network.with_free_tallies(&question.reads(network));
    let mut tables = Tables::new(&network, options);
    let query = Query::new(&mut tables, question);
    let mut outcome = Outcome::because(Verdict::Unknown, Exhausted::Time.to_string());
    Inquiry::new(&tables, options, budget, &mut |_, answer| outcome = answer).settle(vec![Task::new(0, &query)]);
    outcome
}

/// Gives each question's position and outcome to `answer`, as they come. The caller has checked for obstacles.
pub fn check(
    network: &Network,
    questions: &[&Question],
    options: &Options,
    scheduler: &Scheduler,
    answer: &mut dyn FnMut(usize, Outcome),
) {
    let tallies = network.tallies();
    let mut by_tallies = Vec::<(Cells, Vec<_>)>::new();
    for (index, &question) in questions.iter().enumerate() {
        let read = if tallies.is_empty() { Cells::new() } else { &question.reads(network) & &tallies };
        match by_tallies.iter_mut().find(|(others, _)| *others == read) {
            Some((_, alike)) => alike.push((index, question)),
            None => by_tallies.push((read, vec![(index, question)])),
        }
    }
    for (read, questions) in by_tallies {
        check_together(&network.with_free_tallies(&read), &questions, options, scheduler, answer);
    }
}

/// For questions that read the same tallies.
fn check_together(
    network: &Network,
    questions: &[(usize, &Question)],
    options: &Options,
    scheduler: &Scheduler,
    answer: &mut dyn FnMut(usize, Outcome),
) {
    let mut tables = Tables::new(network, options);
    let queries: Vec<Query> = questions.iter().map(|(_, question)| Query::new(&mut tables, question)).collect();
    let mut groups: Vec<Vec<Task>> = Vec::new();
    for (&(index, _), query) in questions.iter().zip(&queries) {
        let shares =
            |group: &&mut Vec<Task>| options.uses(Optimisation::Sharing) && group[0].query.can_share_with(query);
        match groups.iter_mut().find(shares) {
            Some(group) => group.push(Task::new(index, query)),
            None => groups.push(vec![Task::new(index, query)]),
        }
    }
    // Each group first gets a short turn, so that a slow one does not keep the later ones waiting.
    let (mut slow, count) = (Vec::new(), groups.len());
    for (position, tasks) in groups.into_iter().enumerate() {
        let is_last = position + 1 == count && slow.is_empty();
        let budget = if is_last { scheduler.start() } else { scheduler.start().for_now(FIRST_TURN_SECONDS) };
        slow.extend(Some(Inquiry::new(&tables, options, budget, answer).settle(tasks)).filter(|open| !open.is_empty()));
    }
    for tasks in slow {
        Inquiry::new(&tables, options, scheduler.start().after(FIRST_TURN_SECONDS), answer).settle(tasks);
    }
}
