//! Tells whether the requirements of each component can be implemented.

mod components;
mod findings;
mod traces;

use fusee_core::{Answer, Diagnostic, Event, Verdict};
use fusee_games::{Contract, Outcome, Stop};
use fusee_requirements::{Clock, Project};

use self::components::Component;
use crate::TraceFormat;
use crate::call::{Call, contain_panic};

/// Over unbounded numbers the search may never end, and there can be very many conflicts.
const DEFAULT_SECONDS: f64 = 60.0;

pub fn realize(call: &mut Call, project: &Project) -> Result<(), Diagnostic> {
    if !matches!(call.request.trace_files, None | Some(TraceFormat::Json | TraceFormat::Csv)) {
        return Err(Diagnostic::error("usage", "the trace of a conflict is saved as .json or .csv"));
    }
    let (clock, components) = (super::clock(call)?, components::selected(project, call.request.component.as_deref())?);
    (call.emit)(Event::Planned(components.iter().map(|one| (one.index, one.title.clone())).collect()));
    let mut saved = Vec::new();
    for component in &components {
        let blank = |verdict| Answer::new(component.index, &component.title, verdict);
        let answer = match contain_panic(|| answer(call, project, component, clock)) {
            Ok(Ok(answer)) => answer,
            Ok(Err(fault)) => {
                let answer = blank(verdict_of(&fault)).because(&fault.message);
                report(call, fault);
                answer
            }
            Err(reason) => blank(Verdict::Error).because(reason),
        };
        saved.extend(call.request.trace_files.and(answer.realizability.clone()).map(|found| (component, found)));
        call.answer(answer);
    }
    traces::save(call, &saved)
}

fn answer(call: &Call, project: &Project, component: &Component, clock: Clock) -> Result<Answer, Diagnostic> {
    let budget = call.scheduler.start().by_default(DEFAULT_SECONDS);
    let units = clock.admit(component.requirements.iter().filter_map(|requirement| requirement.sentence()))?;
    let contract = Contract::new(project, &component.requirements, clock)?;
    let found = fusee_games::decide(&contract, budget);
    for part in &found.parts {
        if let Outcome::Unknown(Stop::Refused(fault)) = &part.outcome {
            report(call, fault.clone());
        }
    }
    let mut answer = findings::answer(component, &contract, &found);
    answer.notes.extend(units);
    answer.stats.seconds = budget.seconds();
    Ok(answer)
}

/// What is not supported is no mistake of the user's.
fn verdict_of(fault: &Diagnostic) -> Verdict {
    if fault.code == "unsupported" { Verdict::Unknown } else { Verdict::Error }
}

fn report(call: &Call, fault: Diagnostic) {
    call.report(if verdict_of(&fault) == Verdict::Unknown { fault.into_warning() } else { fault });
}
