//! Run-time errors, such as a value out of range.

use fusee_core::Verdict;
use fusee_program::FaultKind;
use fusee_timed::{Evidence, Predicate};
use fusee_zones::Outcome;

use crate::{Linter, Report, Slip};

pub const RUNTIME_ERRORS: &str = "runtime-errors";

impl Linter<'_> {
    /// Takes all the time that is left, since the engine tells of an error only when a search is over for good.
    pub fn runtime_errors(&self) -> Report {
        let patient = Linter { budget: self.budget.to_the_end(), ..*self };
        let outcome = patient.avoids(self.network, &Predicate::TRUE.negated());
        let Some(fault) = outcome.evidence.as_ref().and_then(|evidence| evidence.fault.as_ref()) else {
            return outcome.into();
        };
        if let FaultKind::Rate(rate) = fault.kind {
            return Report::unknown(format!("a clock has the rate {rate}, which only random runs support"));
        }
        if (self.allows)(RUNTIME_ERRORS, fault.span) {
            return Report::unknown("the first error that was found is allowed, and may hide others");
        }
        let slip = Slip { message: self.network.program.describe(fault.kind), span: fault.span };
        let evidence = outcome.evidence.map(|evidence| Evidence { fault: None, ..evidence });
        Report { outcome: Outcome { verdict: Verdict::Fails, reason: None, evidence, ..outcome }, slips: vec![slip] }
    }
}
