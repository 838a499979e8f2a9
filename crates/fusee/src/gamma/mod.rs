//! Joins Gamma's files to the meaning of statecharts.

mod checking;
mod code;
mod covering;
pub mod diagrams;
mod disabled;
mod info;
mod opening;
mod replay;
mod requirements;
mod sctunit;
mod simulation;
mod stepping;
mod tests;
mod uppaal;
mod yakindu;

use std::path::Path;

use fusee_core::{Answer, Diagnostic, Span, Trace};
use fusee_machine::model::{Refusal, Scenario};
use fusee_statecharts::{Design, Obstacle};

use self::opening::Opened;
pub use self::replay::replay;
pub use self::sctunit::run_tests;
pub use self::stepping::step;
pub use self::tests::tests_of_trace;
use crate::call::Call;
use crate::trace_file::Subject;
use crate::{ExportFormat, Task};

pub fn run(call: &mut Call, subject: &Subject) -> Result<(), Diagnostic> {
    match &call.request.task {
        Task::Info { count_states: false, .. } if fusee_gamma::is_chart(&subject.model) => {
            return yakindu::info(call, subject);
        }
        Task::Export { format: format @ (ExportFormat::Gcd | ExportFormat::Ggen), out } => {
            return yakindu::export(call, &subject.model, *format, out.as_deref());
        }
        task if crate::requirements::are_given(task) => return requirements::check(call, subject),
        _ => {}
    }
    let Some(opened) = opening::open(call, subject)? else { return Ok(()) };
    let session = Session { call, subject, opened: &opened };
    match &call.request.task {
        Task::Info { count_states, .. } => session.info(*count_states),
        Task::Simulate { script } => session.simulate(script),
        Task::Check { only, .. } => session.check(only),
        Task::Lint { checks, .. } => session.lint(checks),
        Task::GenerateCode { language, destination } => code::generate(call, &opened, *language, destination),
        Task::GenerateTests { .. } => tests::generate(call, subject, &opened, None),
        Task::Export { out, .. } => session.export_uppaal(out.as_deref()),
        Task::Monitor { .. } | Task::Realize => unreachable!("the request was admitted"),
        Task::Replay { .. } => Err(Diagnostic::error("usage", "a trace of a Gamma model must be a .get file")),
    }
}

/// A model that has been opened for a call.
struct Session<'a> {
    call: &'a Call<'a>,
    subject: &'a Subject,
    opened: &'a Opened,
}

impl Session<'_> {
    fn design(&self) -> Result<Design<'_>, Diagnostic> {
        let Opened { library, top, timing, .. } = self.opened;
        let (component, arguments) = top.as_ref().map_err(Clone::clone)?;
        Ok(Design { library, component: *component, arguments, timing })
    }

    /// For a `.get` file in this folder.
    fn trace_text(&self, scenario: &Scenario, folder: &Path) -> String {
        let import = fusee_gamma::import_of(self.call.files, &self.opened.file, folder);
        fusee_gamma::write_trace(&self.opened.library, scenario, &import)
    }

    fn save(&self, index: usize, trace: &Trace, scenario: &Scenario) {
        let write = || Ok(self.trace_text(scenario, &self.call.request.trace_folder));
        self.subject.save(self.call, index, None, trace, write);
    }
}

/// On one line.
fn text_of(call: &Call, span: Span) -> String {
    call.sources.text(span.file)[span.bytes()].split_whitespace().collect::<Vec<_>>().join(" ")
}

fn refusal(Refusal { reason, span }: Refusal) -> Diagnostic {
    Diagnostic::error("unsupported", reason).at(span)
}

fn obstruction(obstacle: Obstacle) -> Diagnostic {
    match obstacle {
        Obstacle::Refused(why) => refusal(why),
        Obstacle::Exhausted(why) => Diagnostic::error("limit", format!("the search could not begin: {why}")),
    }
}

/// What is only in doubt is shown as a warning.
fn with_fault(call: &Call, answer: Answer, message: String, span: Span) -> Answer {
    let fault = Diagnostic::error("fault", &message).at(span);
    let fault = if answer.verdict == fusee_core::Verdict::Unknown { fault.into_warning() } else { fault };
    Answer { fault: Some(call.sources.locate(fault)), ..answer.because(message) }
}
