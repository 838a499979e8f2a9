//! Tells whether a reactive design can go wrong, and shows how.
//!
//! A call is a plain [`Request`] that yields plain [`Event`]s. Both can be serialised, and nothing here prints.
//!
//! ```
//! use fusee::{Bundle, Cancel, Event, Request, Task, Verdict};
//!
//! let files = Bundle::default().with("door.xta", "process Door() { state shut; init shut; } system Door;");
//! let task = Task::Check { property_files: vec![], properties: vec!["A[] Door.shut".into()], only: vec![] };
//! let events = fusee::collect(&Request::new("door.xta", task), &files, &Cancel::default());
//! assert!(events.iter().any(|event| matches!(event, Event::Answer(answer) if answer.verdict == Verdict::Holds)));
//! ```

mod aiger;
mod call;
mod circuit;
mod cluster;
pub mod drawing;
pub mod foreign;
mod gamma;
pub mod lab;
mod language;
mod problems;
mod properties;
pub mod queries;
mod recording;
mod redundancy;
mod request;
mod requirements;
mod seal;
mod series;
pub mod service;
mod smv;
pub mod stepping;
mod timed;
mod trace_file;
mod uppaal;
pub mod writing;

use std::sync::{Mutex, OnceLock};

pub use fusee_core::{
    Action, Answer, Bundle, Cancel, Cell, Choice, Column, ColumnKind, Curve, Deadlock, Disk, Estimate, Event, Excerpt,
    Files, GoalReport, GoalStatus, Histogram, IndependentPart, Limits, Located, MAX_FILE_BYTES, Offer, OutputFile,
    Participant, Place, Progress, Quantity, Realizability, Relevance, Row, STACK_BYTES, ScenarioAnswer, Severity,
    Stats, SuiteReport, Summary, Table, Trace, Value, Verdict, WordType,
};
use fusee_core::{Diagnostic, Scheduler, Sources, on_threads};
pub use fusee_symbolic::{Engine, Options as CircuitOptions};
pub use fusee_zones::{Optimisation, Options, TraceKind};
pub use request::{
    CodeLanguage, Destination, ExportFormat, Instruction, Reading, Request, RequirementOptions, Task, TraceFormat,
};

pub use call::contain_panic;
pub use cluster::{Workers, run_on, work};
pub use fusee_redundancy::{Block, Wire};
pub use gamma::diagrams;
pub use problems::{is_model, problems};
pub use recording::Recorder;
pub use redundancy::{Cause, blocks, cause};
pub use seal::is_sealed;
pub use uppaal::{CheckEntry, Spec, SpecCheck, timed_checks};

use crate::call::{Call, extension};
use crate::cluster::Role;
use crate::language::Language;
use crate::trace_file::Subject;

/// Carries out a request, and gives each event to `emit` as it comes, perhaps from other threads.
pub fn run(request: &Request, files: &dyn Files, cancel: &Cancel, emit: &(dyn Fn(Event) + Sync)) {
    carry_out(request, files, cancel, false, emit);
}

fn carry_out(request: &Request, files: &dyn Files, cancel: &Cancel, wants_slips: bool, emit: &(dyn Fn(Event) + Sync)) {
    with_call(request, files, cancel, emit, &|call| {
        call.wants_slips = wants_slips;
        dispatch(call)
    });
}

/// What goes wrong in the work is emitted.
fn with_call(
    request: &Request,
    files: &dyn Files,
    cancel: &Cancel,
    emit: &(dyn Fn(Event) + Sync),
    work: &(dyn Fn(&mut Call) -> Result<(), Diagnostic> + Sync),
) {
    with_role(Role::Alone, request, files, cancel, emit, work);
}

fn with_role(
    role: Role,
    request: &Request,
    files: &dyn Files,
    cancel: &Cancel,
    emit: &(dyn Fn(Event) + Sync),
    work: &(dyn Fn(&mut Call) -> Result<(), Diagnostic> + Sync),
) {
    // Deeply nested models need a deep stack.
    on_threads([()], |()| {
        let report = |progress| emit(Event::Progress(progress));
        let scheduler = Scheduler::new(request.limits.clone(), cancel.clone(), &report);
        let mut call = Call {
            request,
            files,
            cancel,
            scheduler: &scheduler,
            emit,
            role,
            wants_slips: false,
            sources: Sources::default(),
        };
        match contain_panic(|| work(&mut call)) {
            Ok(Ok(())) => {}
            Ok(Err(diagnostic)) => call.report(diagnostic),
            Err(reason) => call.report(Diagnostic::error("internal", reason)),
        }
    });
}

/// Gives what the work gives, or else the first error with its place. The work gives nothing if it has reported one.
fn attempt<T: Send>(
    request: &Request,
    files: &dyn Files,
    cancel: &Cancel,
    work: impl Fn(&mut Call) -> Result<Option<T>, Diagnostic> + Sync,
) -> Result<T, String> {
    let outcome = OnceLock::new();
    let settle = |result| _ = outcome.set(Mutex::new(result));
    let emit = |event| match event {
        Event::Diagnostic(found) if found.severity == Severity::Error => {
            let place = found.file.zip(found.line).map(|(file, line)| format!("{file}:{line}: "));
            settle(Err(place.unwrap_or_default() + &found.message));
        }
        _ => {}
    };
    with_call(request, files, cancel, &emit, &|call| {
        work(call).map(|found| found.map(Ok).into_iter().for_each(settle))
    });
    let settled = outcome.into_inner().and_then(|outcome| outcome.into_inner().ok());
    settled.unwrap_or_else(|| Err("the model cannot be read".into()))
}

/// Like [`run`], but gives all the events at the end.
pub fn collect(request: &Request, files: &dyn Files, cancel: &Cancel) -> Vec<Event> {
    let events = Mutex::new(Vec::new());
    run(request, files, cancel, &|event| events.lock().expect("pushing does not panic").push(event));
    events.into_inner().expect("pushing does not panic")
}

fn dispatch(call: &mut Call) -> Result<(), Diagnostic> {
    if !call.request.each.is_empty() {
        return series::check_each(call);
    }
    if let Task::Replay { trace } = &call.request.task
        && let ending @ ("get" | "sctunit") = extension(trace).as_str()
    {
        Language::Gamma.admit(call.request)?;
        return if ending == "get" { gamma::replay(call, trace) } else { gamma::run_tests(call, trace) };
    }
    if let Task::Monitor { .. } = call.request.task {
        Language::Fret.admit(call.request)?;
        return requirements::monitor(call);
    }
    let subject = Subject::of(call)?;
    if matches!(call.request.task, Task::GenerateTests { .. }) && extension(&subject.model) == "get" {
        Language::Gamma.admit(call.request)?;
        return gamma::tests_of_trace(call, &subject.model);
    }
    let assumed = call.request.ending.as_ref().map(|ending| subject.model.with_extension(ending));
    let language = Language::of(assumed.as_ref().unwrap_or(&subject.model))?;
    if let Some(sweep) = series::Sweep::of(call.request, language)? {
        return sweep.run(call);
    }
    language.admit(call.request)?;
    match language {
        Language::Uppaal => uppaal::run(call, &subject),
        Language::Smv => smv::run(call, &subject),
        Language::Aiger => aiger::run(call, &subject),
        Language::Redundancy => redundancy::run(call, &subject),
        Language::Gamma => gamma::run(call, &subject),
        Language::Fret => requirements::run(call, &subject),
    }
}
