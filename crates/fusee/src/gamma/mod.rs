//! Joins Gamma's files to the meaning of statecharts.

mod info;
mod opening;
mod replay;
mod simulation;

use fusee_core::{Answer, Diagnostic, Event, Span, Trace};
use fusee_machine::model::Refusal;

pub use self::replay::replay;
use crate::call::Call;
use crate::trace_file::Subject;
use crate::{Instruction, Task};

pub fn run(call: &mut Call, subject: &Subject) -> Result<(), Diagnostic> {
    let unsupported = |what| Err(Diagnostic::error("unsupported", format!("{what} is not supported yet")));
    let Some(opened) = opening::open(call, subject)? else { return Ok(()) };
    match &call.request.task {
        Task::Info { count_states: false } => {
            (call.emit)(Event::Summary(info::summary(&opened)));
            Ok(())
        }
        Task::Info { count_states: true } => unsupported("counting the states of statecharts"),
        Task::Simulate { script } => match script[..] {
            [Instruction::Random(steps)] => simulation::simulate(call, subject, &opened, steps),
            _ => unsupported("simulating statecharts step by step"),
        },
        Task::Check { .. } => unsupported("checking statecharts"),
        Task::Lint { .. } => unsupported("lint"),

        Task::GenerateCode { .. } => unsupported("generating code"),

        Task::GenerateTests { .. } => unsupported("generating tests"),

        Task::Export { .. } => unsupported("exporting"),

        Task::Replay { .. } => Err(Diagnostic::error("usage", "a trace of a Gamma model must be a .get file")),
    }
}

fn save(call: &Call, subject: &Subject, trace: &Trace) {
    subject.save(call, 0, None, trace, || Err("statecharts have no .xtr traces".into()));
}

fn refusal(Refusal { reason, span }: Refusal) -> Diagnostic {
    Diagnostic::error("unsupported", reason).at(span)
}

fn with_fault(call: &Call, answer: Answer, message: String, span: Span) -> Answer {
    Answer {
        fault: Some(call.sources.locate(Diagnostic::error("fault", &message).at(span))),
        ..answer.because(message)
    }
}
