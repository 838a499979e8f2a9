//! Runs saved scenarios.

use std::path::Path;

use fusee_core::{Answer, Diagnostic, Diagnostics, Span, Verdict};
use fusee_machine::{Outcome, Replay};

use super::{refusal, text_of, with_fault};
use crate::call::Call;
use crate::trace_file::Subject;

/// Runs a `.get` file.
pub fn replay(call: &mut Call, path: &Path) -> Result<(), Diagnostic> {
    let (model, mut diagnostics) = (call.request.model.as_deref(), Diagnostics::default());
    let opened = fusee_gamma::open_trace(call.files, &mut call.sources, path, model, &mut diagnostics);
    call.report_all(diagnostics);
    let Some((library, scenario)) = opened else { return Ok(()) };
    let Replay { outcome, mut trace, stats } =
        fusee_machine::replay(&library, &scenario, call.scheduler.start()).map_err(refusal)?;
    let answer = |verdict| Answer { stats, ..Answer::new(1, path.display().to_string(), verdict) };
    let [agrees, disagrees] = match scenario.is_negative {
        true => [Verdict::Fails, Verdict::Holds],
        false => [Verdict::Holds, Verdict::Fails],
    };
    let mut answer = match outcome {
        Outcome::Agrees if scenario.is_negative => answer(agrees).because("a run agrees with this negative test"),
        Outcome::Agrees => answer(agrees),
        Outcome::Contradicted { step, assertion, instead } => {
            trace.ending.extend((!instead.is_empty()).then(|| format!("instead, {instead}")));
            answer(disagrees).because(format!("step {step} of the scenario expects {}", quotation(call, assertion)))
        }
        Outcome::Blocked { step, act } => answer(disagrees)
            .because(format!("step {step} breaks an invariant or a constraint in {}", quotation(call, act))),
        Outcome::Faulty { step, message, span } => {
            with_fault(call, answer(Verdict::Error), format!("in step {step}, {message}"), span)
        }
        Outcome::Undecided(reason) => answer(Verdict::Unknown).because(reason),
    };
    if answer.verdict == Verdict::Holds {
        answer
            .notes
            .extend(answer.reason.take().map(|reason| format!("as a negative test should, it fails: {reason}")));
    }
    let subject = Subject { model: path.into(), settings: Vec::new(), saved: None };
    subject.save(call, 0, None, &trace, || Err("it is a .get file already".into()));
    call.answer(Answer { trace: (!trace.times.is_empty()).then_some(trace), ..answer });
    Ok(())
}

/// The text on one line, and where it is.
pub(super) fn quotation(call: &Call, span: Span) -> String {
    let line = call.sources.locate(Diagnostic::error("trace", "").at(span)).line.unwrap_or(1);
    format!("`{}` (line {line})", text_of(call, span))
}
