//! Chooses the network on which `locations` and `edges` are searched: the model's own, or its abstraction.

use fusee_core::{Span, Verdict};
use fusee_timed::Obstacle;

use crate::abstraction::{has_met_a_rate, obstacle};
use crate::horizon::limited;
use crate::{Abstraction, Linter, Report};

impl Linter<'_> {
    /// The reports on locations and on edges, from one search. See [`Linter::edges`] for `beside_locations`.
    pub fn locations_and_edges(&self, beside_locations: bool) -> Result<[Report; 2], Obstacle> {
        if obstacle(self.network).is_none() {
            let reports = self.reports(None, beside_locations);
            if !reports.iter().any(|report| has_met_a_rate(&report.outcome)) {
                return Ok(reports);
            }
        }
        Ok(self.reports(Some(&Abstraction::of(self.network)?), beside_locations))
    }

    fn reports(&self, abstraction: Option<&Abstraction>, beside_locations: bool) -> [Report; 2] {
        let network = abstraction.map_or(self.network, |abstraction| &abstraction.network);
        let limited = self.horizon.map(|horizon| limited(network, horizon, false).0);
        // The edges that the abstraction adds have no place.
        let allows = |check: &str, place: Span| place == Span::default() || (self.allows)(check, place);
        let linter = Linter { network: limited.as_ref().unwrap_or(network), horizon: None, allows: &allows, ..*self };
        let coverage = linter.coverage();
        let reports = [linter.locations(&coverage), linter.edges(&coverage, beside_locations)];
        reports.map(|mut report| match (report.outcome.verdict, abstraction, self.horizon) {
            (Verdict::Holds, Some(_), _) => Report::unknown(
                "nothing is found, but without the continuous part the search sees more than can happen",
            ),
            (Verdict::Error, Some(_), _) => Report::unknown(may_go_wrong(report.outcome.reason)),
            (Verdict::Error, None, Some(_)) => {
                self.run_time_error().map_or_else(|| Report::unknown("a run may go wrong"), Report::from)
            }
            (_, _, Some(horizon)) => {
                report
                    .slips
                    .iter_mut()
                    .for_each(|slip| slip.message = format!("up to time {horizon}, {}", slip.message));
                report
            }
            _ => report,
        })
    }
}

/// For an error of an abstraction, which the model need not have.
pub fn may_go_wrong(reason: Option<String>) -> String {
    format!("without the continuous part a run may go wrong ({})", reason.unwrap_or_default())
}
