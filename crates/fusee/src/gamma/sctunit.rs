//! Runs SCTUnit's test classes.

use std::path::Path;

use fusee_core::{Answer, Diagnostic, Diagnostics, Event, Span, Verdict};
use fusee_gamma::TestRun;
use fusee_machine::{Outcome, Replay};
use fusee_yakindu::translate::{Ending, UNSUPPORTED};

use super::replay::quotation;
use super::{refusal, with_fault};
use crate::call::Call;

pub fn run_tests(call: &mut Call, path: &Path) -> Result<(), Diagnostic> {
    let (model, mut diagnostics) = (call.request.model.as_deref(), Diagnostics::default());
    if model.is_some_and(|model| !fusee_gamma::is_chart(model)) {
        return Err(Diagnostic::error("usage", "the model of an .sctunit test must be an .sct or .ysc file"));
    }
    let tests = fusee_gamma::open_tests(call.files, &mut call.sources, path, model, &mut diagnostics);
    call.report_all(std::mem::take(&mut diagnostics));
    let Some(tests) = tests else { return Ok(()) };
    let (ignored, wanted): (Vec<_>, Vec<_>) =
        tests.class.operations.iter().filter(|one| one.is_test).partition(|one| one.is_ignored);
    for name in ignored.iter().map(|test| &test.name) {
        call.report(Diagnostic::warning("ignored", format!("`{}` is ignored", name.text)).at(name.span));
    }
    if wanted.is_empty() {
        let error = Diagnostic::error("usage", "this class has no test to run").at(tests.class.name.span);
        return Err(error.hint("put `@Test` before an operation"));
    }
    (call.emit)(Event::Planned((1..).zip(wanted.iter().map(|test| test.name.text.clone())).collect()));
    for (index, test) in (1..).zip(wanted) {
        let passed = Answer::new(index, &test.name.text, Verdict::Holds);
        call.answer(match tests.compile(test).and_then(|run| judge(call, &run, passed.clone())) {
            Ok(answer) => answer,
            Err(error) if error.code == UNSUPPORTED => {
                undecided(call, passed, &error.message, error.span.unwrap_or(test.name.span))
            }
            Err(error) => {
                let answer = Answer { verdict: Verdict::Error, ..passed }.because(&error.message);
                diagnostics.push(error);
                answer
            }
        });
    }
    call.report_all(diagnostics);
    Ok(())
}

fn judge(call: &Call, TestRun { library, scenario, test }: &TestRun, passed: Answer) -> Result<Answer, Diagnostic> {
    let Replay { outcome, trace, stats } =
        fusee_machine::replay(library, scenario, call.scheduler.start()).map_err(refusal)?;
    let answer = |verdict| Answer { verdict, stats: stats.clone(), ..passed.clone() };
    let read = |variable: &str| {
        let column = trace.columns.iter().find(|column| column.name == variable);
        column.and_then(|column| column.changes.last()).map(|(_, value)| value.to_string()).unwrap_or_default()
    };
    Ok(match outcome {
        Outcome::Agrees => match test.ending(read) {
            Ending::Passed => answer(Verdict::Holds),
            Ending::Undecided { reason, span } => undecided(call, answer(Verdict::Unknown), &reason, span),
            Ending::Failed { assertion, message, instead } => {
                let instead = if instead.is_empty() { String::new() } else { format!(": {}", instead.join(", ")) };
                let reason = format!("{} does not hold{instead}", quotation(call, assertion));
                Answer { notes: message.into_iter().collect(), ..answer(Verdict::Fails).because(reason) }
            }
        },
        Outcome::Faulty { message, span, .. } => with_fault(call, answer(Verdict::Error), message, span),
        Outcome::Undecided(reason) => answer(Verdict::Unknown).because(reason),
        Outcome::Contradicted { .. } | Outcome::Blocked { .. } => {
            unreachable!("a test has no assertions in its scenario, and no invariants")
        }
    })
}

fn undecided(call: &Call, answer: Answer, reason: &str, span: Span) -> Answer {
    let place = call.sources.locate(Diagnostic::error(UNSUPPORTED, reason).at(span));
    let reason = format!(
        "{reason} ({}:{}:{})",
        call.sources.name(span.file),
        place.line.unwrap_or(1),
        place.column.unwrap_or(1)
    );
    Answer { verdict: Verdict::Unknown, ..answer }.because(reason)
}
