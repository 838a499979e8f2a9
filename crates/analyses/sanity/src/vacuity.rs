//! Queries whose answers say nothing about the model.

use fusee_core::{Span, Verdict};
use fusee_timed::{Predicate, Question, Replay, Semantics, obstacle_in};

use crate::{Linter, Report, Slip};

pub const VACUITY: &str = "vacuity";

impl Linter<'_> {
    /// The `goals` are what queries ask to be reached.
    pub fn vacuity(&self, goals: &[(Predicate, Span)], premises: &[(Predicate, Span)]) -> Report {
        let start = match Replay::start(self.network) {
            Ok(replay) => replay.states()[0].clone(),
            Err(reason) => return Report::unknown(reason),
        };
        let (mut slips, mut doubts) = (Vec::new(), Vec::new());
        let mut is_open = |(predicate, span): &&(Predicate, Span)| {
            let obstacle = obstacle_in(self.network, &Question::Possibly(predicate.clone()));
            let is_wanted = !(self.allows)(VACUITY, *span);
            doubts.extend(obstacle.iter().filter(|_| is_wanted).map(|obstacle| obstacle.reason.clone()));
            is_wanted && obstacle.is_none()
        };
        let goals: Vec<_> = goals.iter().filter(&mut is_open).collect();
        let premises: Vec<_> = premises.iter().filter(&mut is_open).collect();
        let mut semantics = Semantics::new(self.network);
        for (goal, span) in goals {
            if semantics.satisfies(&start, goal) == Ok(true) {
                let message = "this query holds in the initial state already, whatever the model does".into();
                slips.push(Slip { message, span: *span });
            }
        }
        for (premise, span) in premises {
            let outcome = self.avoids(self.network, premise);
            match outcome.verdict {
                Verdict::Fails => {}
                Verdict::Holds => {
                    let message = "this premise is never true, so what follows it is not tested".into();
                    slips.push(Slip { message, span: *span });
                }
                _ => doubts.push(outcome.reason.unwrap_or_default()),
            }
        }
        let mut report = Report::of(slips);
        match doubts.into_iter().next() {
            Some(doubt) if report.slips.is_empty() => return Report::unknown(doubt),
            doubt => report.outcome.notes.extend(doubt.map(|doubt| format!("there may be more: {doubt}"))),
        }
        report
    }
}
