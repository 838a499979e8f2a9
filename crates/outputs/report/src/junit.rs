//! The results of a call in JUnit's XML, which CI servers show as tests.

use std::time::Duration;

use fusee_core::{Answer, Severity, Verdict};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::text::{evidence, verdict};
use crate::words::plain;
use crate::{Detail, Transcript};

fn unsuccessful(kind: NonSuccessKind, word: &str, message: String, details: String) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(word).set_message(message).set_description(details);
    status
}

/// What is undecided is an error, and not skipped, since it must not pass for a proof.
fn case(answer: &Answer, subject: &str) -> TestCase {
    let details = plain(&evidence(answer, Detail::default()).join("\n"));
    let unwanted = match answer.standing() {
        Verdict::Holds | Verdict::Value => None,
        Verdict::Fails => Some(NonSuccessKind::Failure),
        Verdict::Unknown | Verdict::Error => Some(NonSuccessKind::Error),
    };
    let status = unwanted.map(|kind| unsuccessful(kind, answer.verdict.word(), verdict(answer), details.clone()));
    let log = answer.log.as_ref().map(|log| format!(" on {log}")).unwrap_or_default();
    let mut case = TestCase::new(
        format!("{}: {}{log}", answer.index, answer.property),
        status.unwrap_or_else(TestCaseStatus::success),
    );
    case.set_classname(subject).set_time(Duration::try_from_secs_f64(answer.stats.seconds).unwrap_or_default());
    if unwanted.is_none() {
        case.set_system_out(format!("{}\n{details}", verdict(answer)).trim_end());
    }
    case
}

impl Transcript {
    /// Each model is a suite. An error in the input is a test of its own.
    pub fn to_junit(&self, subject: &str) -> String {
        let mut report = Report::new("fusee");
        for answers in self.results.chunk_by(|one, other| one.model == other.model) {
            let name = answers[0].model.as_deref().unwrap_or(subject);
            let mut suite = TestSuite::new(name);
            suite.add_test_cases(answers.iter().map(|answer| case(answer, name)));
            report.add_test_suite(suite);
        }
        let mut suite = TestSuite::new("input");
        for found in self.diagnostics().filter(|one| one.severity == Severity::Error) {
            let status = unsuccessful(
                NonSuccessKind::Error,
                &found.code,
                found.message.clone(),
                plain(&crate::diagnostic(found)),
            );
            let mut case = TestCase::new(&found.message, status);
            case.set_classname(found.file.as_deref().unwrap_or(subject));
            suite.add_test_case(case);
        }
        report.add_test_suites((suite.tests > 0).then_some(suite));
        report.to_string().expect("a string takes any text")
    }
}
