//! Searches that end at a limit on model time. The limit bounds no delay, so it neither causes nor excuses a deadlock.

use fusee_core::{Rational, Verdict};
use fusee_program::{Expr, Interval, Shape, Storage};
use fusee_timed::{Claim, Condition, Evidence, Network, Predicate, Question, Select};
use fusee_zones::Outcome;

use crate::notes::{Note, at_most, new_clock, prepend};
use crate::{Linter, does_not_replay};

/// A copy with the same edges that goes no further after the limit, and its states up to then.
///
/// To tell deadlocks, a later transition must stay possible. It is then selected as `late`, and ends the run.
pub fn limited(network: &Network, horizon: i32, tells_deadlocks: bool) -> (Network, Predicate) {
    let mut copy = network.clone();
    let (in_time, over) = (at_most(new_clock(&mut copy, "#time"), horizon), Note::new(&mut copy, 1));
    for edge in copy.processes.iter_mut().flat_map(|process| &mut process.edges).filter(|edge| !edge.receives()) {
        let mut allowed = Expr::ClockTest(Box::new(in_time.clone()));
        if edge.sync.as_ref().is_some_and(|sync| sync.urgent) {
            // No time has passed since the transition before.
            allowed = Expr::Int(1);
        } else if tells_deadlocks {
            let cell = copy.program.declare("#late".into(), Shape::Int(Interval::BOOL), Storage::Scratch);
            edge.selects.push(Select { name: "#late".into(), cell, range: Interval::BOOL, stage: 0 });
            prepend(over.set(Expr::load(cell)), &mut edge.update);
            allowed = Expr::any([Expr::load(cell), allowed]);
        }
        let guard = [over.is(0), allowed].map(|expr| Condition { expr, text: String::new(), span: edge.span });
        edge.guard.splice(0..0, guard);
    }
    (copy, Predicate::All(vec![Predicate::Data(over.is(0)), Predicate::Clock(in_time)]))
}

impl Linter<'_> {
    /// Fails if there is an unwanted state by the horizon. The evidence belongs to the searched network.
    pub(crate) fn search(&self, searched: &Network, unwanted: &Predicate) -> Outcome {
        let decide = |network, unwanted: &Predicate| {
            fusee_zones::decide(network, &Question::Invariantly(unwanted.negated()), self.options, self.budget)
        };
        let Some(horizon) = self.horizon else { return decide(searched, unwanted) };
        let (copy, in_time) = limited(searched, horizon, unwanted.has(|leaf| matches!(leaf, Predicate::Deadlock(_))));
        let mut outcome = decide(&copy, &Predicate::All(vec![in_time, unwanted.clone()]));
        let Some(Evidence { mut run, .. }) = outcome.evidence.take() else { return outcome };
        if run.iter().fold(Rational::ZERO, |time, step| time + &step.delay) > Rational::from(horizon) {
            return Outcome::because(Verdict::Unknown, "a run goes wrong in its first step after the limit on time");
        }
        for step in run.iter_mut().flat_map(|step| &mut step.transition).flat_map(|taken| &mut taken.moves) {
            step.selected.truncate(searched.processes[step.process].edges[step.edge].selects.len());
        }
        let asked = [unwanted];
        let claim = if outcome.verdict == Verdict::Error { Claim::Errs(&asked, &[]) } else { Claim::Reaches(unwanted) };
        match fusee_timed::confirm(searched, &run, &claim) {
            Ok(evidence) => Outcome { evidence: Some(evidence), ..outcome },
            Err(mismatch) => does_not_replay(mismatch.to_string()).outcome,
        }
    }
}
