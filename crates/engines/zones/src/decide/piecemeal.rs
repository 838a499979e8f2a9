//! Proves a goal unreachable on small [parts](Parts) of a network.
//!
//! Each alternative of the goal gets the least part that decides it, and that grows until the goal is out of reach.
//! An error anywhere would be the answer instead, so each process must also be in some part that has none.

use fusee_core::{Budget, Stats, Verdict};
use fusee_program::Expr;
use fusee_timed::{Predicate, Question};

use crate::plan::{Members, Parts};
use crate::tables::Tables;
use crate::{Optimisation, Options};

const MOST_ALTERNATIVES: usize = 400;
/// A larger share of the processes saves too little.
const LARGEST_SHARE: f64 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Proved,
    /// The time is up for now.
    Open,
    Hopeless,
}

/// What is left to prove for one goal. A part that is not given has not been tried yet.
pub(super) struct Agenda(Vec<(Predicate, Option<Members>)>);

pub(super) struct Piecemeal<'a> {
    tables: &'a Tables<'a>,
    parts: Parts<'a>,
    options: Options,
    most_members: usize,
    /// The processes that are not yet known to be free of errors. Nothing once that cannot be shown.
    suspects: Option<Vec<(usize, Option<Members>)>>,
    /// The seconds that one part may take.
    pub slice: f64,
    pub stats: Stats,
}

/// Conjunctions of which one holds wherever the predicate does.
fn alternatives(predicate: &Predicate) -> Vec<Vec<Predicate>> {
    let data = |parts: &[Expr]| parts.iter().cloned().map(Predicate::Data).collect();
    let negated = |parts: &[Expr]| parts.iter().map(|part| Predicate::Data(Expr::Not(part.clone().into()))).collect();
    let whole = || vec![vec![predicate.clone()]];
    match predicate {
        Predicate::Data(Expr::Any(parts)) => alternatives(&Predicate::Any(data(parts))),
        Predicate::Data(Expr::All(parts)) => alternatives(&Predicate::All(data(parts))),
        Predicate::Data(Expr::Not(operand)) => match &**operand {
            Expr::Any(parts) => alternatives(&Predicate::All(negated(parts))),
            Expr::All(parts) => alternatives(&Predicate::Any(negated(parts))),
            Expr::Not(inner) => alternatives(&Predicate::Data((**inner).clone())),
            _ => whole(),
        },
        Predicate::Any(parts) => {
            let all: Vec<_> = parts.iter().flat_map(alternatives).take(MOST_ALTERNATIVES + 1).collect();
            if all.len() > MOST_ALTERNATIVES { whole() } else { all }
        }
        Predicate::All(parts) => parts.iter().fold(vec![Vec::new()], |so_far, part| {
            let own = Some(alternatives(part)).filter(|own| own.len() * so_far.len() <= MOST_ALTERNATIVES);
            let own = own.unwrap_or_else(|| vec![vec![part.clone()]]);
            so_far.iter().flat_map(|one| own.iter().map(move |other| [&one[..], other].concat())).collect()
        }),
        _ => whole(),
    }
}

impl<'a> Piecemeal<'a> {
    pub fn new(tables: &'a Tables<'a>, options: &Options) -> Option<Self> {
        let (parts, count) = (Parts::of(tables)?, tables.network.processes.len());
        let most_members =
            if options.eager { count.saturating_sub(1) } else { (count as f64 * LARGEST_SHARE) as usize };
        let mut options = Options { seed: options.seed, without: options.without.clone(), ..Options::default() };
        options.without.insert(Optimisation::Parts);
        let suspects = Some((0..count).map(|process| (process, None)).collect());
        Some(Self { tables, parts, options, most_members, suspects, slice: 0.0, stats: Stats::default() })
    }

    /// Nothing for a goal that depends on all processes, or that can itself go wrong.
    pub fn agenda(&self, goal: &Predicate) -> Option<Agenda> {
        let can_fault = goal.expressions().iter().any(|expr| self.tables.network.program.can_fault(expr));
        let suits = !can_fault && !goal.has(|leaf| matches!(leaf, Predicate::Deadlock(_)));
        suits.then(|| Agenda(alternatives(goal).into_iter().map(|all| (Predicate::All(all), None)).collect()))
    }

    pub fn advance(&mut self, Agenda(open): &mut Agenda, budget: Budget) -> Progress {
        while let Some((goal, members)) = open.last_mut().filter(|_| self.suspects.is_some()) {
            let reads = || self.tables.network.program.effects(&Expr::Sequence(goal.expressions())).reads;
            let members = members.get_or_insert_with(|| self.parts.behind(&reads()));
            match self.prove(goal, members, budget) {
                Progress::Proved => open.pop(),
                other => return other,
            };
        }
        while let Some((process, tried)) = self.suspects.as_ref().and_then(|all| all.last()).cloned() {
            let mut members = tried.unwrap_or_else(|| self.parts.closed([process].into()));
            match self.prove(&Predicate::Data(Expr::Int(0)), &mut members, budget) {
                Progress::Proved => {}
                Progress::Hopeless => self.suspects = None,
                Progress::Open => {
                    self.suspects
                        .iter_mut()
                        .flat_map(|all| all.last_mut())
                        .for_each(|last| last.1 = Some(members.clone()));
                    return Progress::Open;
                }
            }
        }
        if self.suspects.is_some() { Progress::Proved } else { Progress::Hopeless }
    }

    /// Widens the part until it has neither the goal nor an error.
    fn prove(&mut self, goal: &Predicate, members: &mut Members, budget: Budget) -> Progress {
        loop {
            if budget.proceed().is_err() {
                return Progress::Open;
            }
            let network = (members.len() <= self.most_members).then(|| self.parts.network(members)).flatten();
            let Some(network) = network else { return Progress::Hopeless };
            // Many small parts are progress, while the time for one that does not end is lost.
            let budget = budget.for_now(self.slice);
            let outcome = super::decide(&network, &Question::Possibly(goal.clone()), &self.options, budget);
            self.stats += &Stats { bytes: 0, ..outcome.stats };
            match outcome.verdict {
                Verdict::Fails => break,
                Verdict::Unknown if budget.proceed().is_err() => return Progress::Open,
                Verdict::Unknown => return Progress::Hopeless,
                _ => match self.parts.widened(members) {
                    wider if wider.len() > members.len() => *members = wider,
                    _ => return Progress::Hopeless,
                },
            }
        }
        self.suspects.iter_mut().for_each(|all| all.retain(|(process, _)| !members.contains(process)));
        Progress::Proved
    }
}
