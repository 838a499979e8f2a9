//! Checks with a specification: by exact search, by search of the abstraction, or by random runs.

use fusee_core::{Span, Trace, Verdict};
use fusee_program::Expr;
use fusee_timed::{Gauge, Inquiry, Limit, Network, Obstacle, Predicate, Question};
use fusee_zones::Outcome;

use crate::abstraction::{has_met_a_rate, obstacle};
use crate::reach::may_go_wrong;
use crate::{Abstraction, Channels, Linter, Report, Slip, does_not_replay, edge_name, witness};

/// How long a random run is if time has no limit.
const USUAL_TIME: f64 = 100.0;

pub enum Demand {
    /// The condition holds in every reachable state.
    Invariant(Predicate),
    /// It holds once the updates of each send have run.
    SyncPost(Channels, Predicate),
    /// Every other process of the template receives each send, unless the condition holds right after it.
    Receives(Channels, String, Predicate),
}

#[derive(Clone, Copy)]
pub struct Method {
    /// Whether random runs take the place of a search. Otherwise they only confirm what an abstraction shows.
    pub is_concrete: bool,
    pub runs: u64,
    /// How long the check may take.
    pub seconds: f64,
    pub chance: fusee_stochastic::Options,
}

/// A report, with what a search of the network itself cannot have.
pub struct Finding {
    pub report: Report,
    /// Of a random run or of the abstraction, so it has not been replayed.
    pub trace: Option<Trace>,
    /// Where a random run has gone wrong.
    pub fault: Option<Span>,
    pub is_simulated: bool,
}

impl From<Report> for Finding {
    fn from(report: Report) -> Self {
        Self { report, trace: None, fault: None, is_simulated: false }
    }
}

impl Linter<'_> {
    pub fn meets(&self, demand: &Demand, method: Method) -> Result<Finding, Obstacle> {
        let (noting, condition, complaint) = match demand {
            Demand::Invariant(condition) => return self.seek(self.network, &condition.negated(), condition, method),
            Demand::SyncPost(channels, condition) => {
                (self.noting_sends(*channels)?, condition, "the condition can be false right after".into())
            }
            Demand::Receives(channels, template, ignored) => {
                (self.noting_misses(*channels, template)?, ignored, format!("a process of {template} can miss"))
            }
        };
        let unwanted = Predicate::All(vec![noting.has_just_sent(), condition.negated()]);
        let mut finding = self.seek(&noting.network, &unwanted, condition, method)?;
        let Report { outcome, slips } = &mut finding.report;
        let trace = finding.trace.as_ref().or(outcome.evidence.as_ref().map(|evidence| &evidence.trace));
        slips.extend(trace.filter(|_| outcome.verdict == Verdict::Fails).and_then(|it| self.last_send(it, &complaint)));
        Ok(finding)
    }

    fn last_send(&self, trace: &Trace, complaint: &str) -> Option<Slip> {
        let sender = trace.actions.iter().flatten().next_back()?.participants.first()?;
        let process = self.network.processes.iter().find(|process| process.name == sender.process)?;
        let edge = process.edges.get(sender.edge)?;
        let message = format!("{complaint} the send on {} of {}", edge_name(process, edge), process.name);
        Some(Slip { message, span: edge.sync.as_ref().map_or(edge.span, |sync| sync.span) })
    }

    /// Seeks an unwanted state of the network or a copy. The user's `condition` is false in it.
    fn seek(
        &self,
        searched: &Network,
        unwanted: &Predicate,
        condition: &Predicate,
        method: Method,
    ) -> Result<Finding, Obstacle> {
        if method.is_concrete {
            return self.simulate(searched, unwanted, method, USUAL_TIME);
        }
        let question = Question::Invariantly(condition.clone());
        if obstacle(self.network).or(fusee_timed::obstacle_in(self.network, &question)).is_some() {
            return self.search_abstraction(searched, unwanted, method);
        }
        let outcome = self.avoids(searched, unwanted);
        if has_met_a_rate(&outcome) {
            return self.search_abstraction(searched, unwanted, method);
        }
        Ok(Finding::from(match witness(&outcome).map(|run| self.replayed(run, &condition.negated())) {
            None => outcome.into(),
            Some(Ok(evidence)) => Outcome { evidence: Some(evidence), ..outcome }.into(),
            Some(Err(why)) => does_not_replay(why),
        }))
    }

    fn search_abstraction(&self, hybrid: &Network, unwanted: &Predicate, method: Method) -> Result<Finding, Obstacle> {
        let abstraction = Abstraction::of(hybrid)?;
        // Random runs need time too, also when the search does not end.
        let budget = self.budget.for_now(method.seconds / 2.0);
        let linter = Linter { network: &abstraction.network, budget, ..*self };
        let mut outcome = linter.avoids(&abstraction.network, &abstraction.possibly(unwanted));
        let possible = outcome.evidence.take().map(|evidence| without_notes(abstraction.translated(evidence.trace)));
        let doubt = match outcome.verdict {
            Verdict::Holds => {
                outcome.notes.push("this is proved for any values of the continuous part".into());
                return Ok(Report::from(outcome).into());
            }
            Verdict::Fails => "without the continuous part a violation is possible".into(),
            Verdict::Error => may_go_wrong(outcome.reason.take()),
            _ => outcome.reason.take().unwrap_or_default(),
        };
        let end = possible.as_ref().and_then(|trace| trace.times.last()?.to_rational());
        let time = end.map_or(0.0, |end| 2.0 * end.to_f64().value()).max(USUAL_TIME);
        let unconfirmed = match self.simulate(hybrid, unwanted, method, time) {
            Ok(finding) if finding.report.outcome.verdict == Verdict::Fails => return Ok(finding),
            Ok(finding) => finding.report.outcome.reason.unwrap_or_default(),
            Err(obstacle) => obstacle.reason,
        };
        outcome.notes.push(format!("no random run confirms it: {unconfirmed}"));
        let ending = vec!["This run is only possible: real values may rule it out.".into()];
        let report = Report::from(Outcome { verdict: Verdict::Unknown, reason: Some(doubt), ..outcome });
        Ok(Finding { trace: possible.map(|trace| Trace { ending, ..trace }), ..report.into() })
    }

    /// Never holds. The runs end at the horizon, or else at `usual_time`.
    fn simulate(
        &self,
        network: &Network,
        unwanted: &Predicate,
        method: Method,
        usual_time: f64,
    ) -> Result<Finding, Obstacle> {
        let Some(goal) = as_test(unwanted) else {
            return Ok(Report::unknown("random runs cannot tell `deadlock`").into());
        };
        let most = self.horizon.map_or(usual_time, f64::from);
        let limit = Limit { gauge: Gauge::Time, most, runs: Some(method.runs) };
        let inquiry = Inquiry::Simulation { limit, values: Vec::new(), goal: Some(goal), wanted: Some(1) };
        let found = fusee_stochastic::answer(network, &inquiry, &method.chance, self.budget)?;
        let outcome = match found.verdict {
            Verdict::Holds => Outcome::new(Verdict::Fails),
            Verdict::Fails => {
                let reason = format!("not found in {} random runs up to time {most}", found.stats.runs);
                Outcome { notes: found.notes, ..Outcome::because(Verdict::Unknown, reason) }
            }
            other => Outcome { reason: found.reason, ..Outcome::new(other) },
        };
        let report = Outcome { stats: found.stats, ..outcome }.into();
        Ok(Finding { report, trace: found.trace.map(without_notes), fault: found.place, is_simulated: true })
    }
}

/// The user's names cannot begin as those of notes do.
fn without_notes(mut trace: Trace) -> Trace {
    trace.columns.retain(|column| !column.name.starts_with('#'));
    trace
}

fn as_test(predicate: &Predicate) -> Option<Expr> {
    let each = |parts: &[Predicate]| parts.iter().map(as_test).collect::<Option<Vec<_>>>();
    match predicate {
        Predicate::Data(expr) => Some(expr.clone()),
        Predicate::Clock(test) => Some(Expr::ClockTest(Box::new(test.clone()))),
        Predicate::Deadlock(_) => None,
        Predicate::All(parts) => each(parts).map(Expr::all),
        Predicate::Any(parts) => each(parts).map(Expr::any),
    }
}
