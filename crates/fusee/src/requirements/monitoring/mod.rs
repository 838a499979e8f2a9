//! Evaluates requirements on traces and logs.

mod bench;
mod columns;
mod enumerations;
mod examination;
mod exchange;
mod explanation;
mod recordings;
mod sketch;

use fusee_core::{Answer, Diagnostic, Event, Located, Trace, Verdict};
use fusee_exchange::log::{Log, Options};
use fusee_exchange::ltlsim::{self, Story, Told};
use fusee_exchange::spreadsheet;
use fusee_monitor::{Claim, Monitor};
use fusee_requirements::{Clock, Definitions, Meaning, Project, Requirement, Sorts};

pub use self::bench::{Bench, Judgement, Strip};
use self::examination::Examination;
pub use self::exchange::Imported;
use self::explanation::Narrator;
pub use self::explanation::length;
pub use self::sketch::{Sketch, Stroke};
use crate::call::Call;
use crate::properties::select;
use crate::{Task, TraceFormat};

/// A requirement with the answer that it gets on any trace, or else with what is to be evaluated.
struct Question {
    answer: Answer,
    claim: Option<Claim>,
}

pub fn monitor(call: &mut Call) -> Result<(), Diagnostic> {
    let Task::Monitor { properties, traces, only, steps } = &call.request.task else { return Ok(()) };
    if !matches!(call.request.trace_files, None | Some(TraceFormat::Csv | TraceFormat::Json)) {
        return Err(Diagnostic::error("usage", "a monitored trace is saved as .csv or .json, in LTLSIM's formats"));
    }
    let Some(project) = super::gather(call, call.request.model.as_slice(), properties)? else { return Ok(()) };
    let (tick, questions) = (super::clock(call)?, questions(call, &project, only)?);
    let planned = questions.iter().map(|question| (question.answer.index, question.answer.property.clone()));
    (call.emit)(Event::Planned(planned.collect()));

    let ids: Vec<&str> = project.requirements.iter().map(|one| one.id.as_str()).collect();
    let wanted = Bench::inputs(questions.iter().filter_map(|question| question.claim.as_ref()));
    let (mut answers, mut saved, mut problems) = (Vec::new(), Vec::new(), Vec::<Located>::new());
    for recording in traces.iter().flat_map(|path| recordings::open(call, path, &wanted)).collect::<Vec<_>>() {
        let (name, links) = (&recording.name, &recording.about.requirements);
        let tick = if tick == Clock::Absent { super::clock_of(recording.tick.as_deref())? } else { tick };
        let (expected, _) = sketch::expectation(&recording.about.description);
        let examination =
            Examination { call, questions: &questions, tick, steps: *steps, name, ids: &ids, links, expected };
        let findings = examination.run(recording.source, recording.has_lines);
        for problem in findings.problems {
            if !problems.contains(&problem) {
                (call.emit)(Event::Diagnostic(problem.clone()));
                problems.push(problem);
            }
        }
        answers.extend(findings.answers.into_iter().map(|one| Answer { log: Some(recording.name.clone()), ..one }));
        saved.push(findings.trace.map(|trace| (recording.about, trace)));
    }
    answers.sort_by_key(|answer| answer.index);
    answers.into_iter().for_each(|answer| call.answer(answer));
    save(call, &questions, &saved).map_err(|why| Diagnostic::error("trace", format!("cannot write the trace: {why}")))
}

/// The lines that explain the first violation of a requirement, or nothing if the trace is not seen to violate it. The
/// trace has a column of booleans or numbers for each variable that is read, and is infinite if it has a loop.
pub fn explain(
    requirement: &Requirement,
    definitions: &Definitions,
    clock: Clock,
    trace: &Trace,
) -> Result<Option<Vec<String>>, Diagnostic> {
    let claim = Claim::new(requirement.clone(), definitions.clone(), Sorts::default())?;
    let (inputs, text): (Vec<_>, _) = (claim.inputs().cloned().collect(), spreadsheet::write(trace));
    let text = text.map_err(|reason| Diagnostic::error("trace", reason))?;
    let mut log = Log::open(Box::new(text.as_bytes()), &inputs, Options::default()).map_err(|one| one.diagnostic)?;
    log.read(trace.times.len() + 1).map_err(|fault| fault.diagnostic)?;
    if let Some(fault) = (0..inputs.len()).find_map(|input| log.fault(input)) {
        return Err(fault.diagnostic);
    }
    let outcome = Monitor::new(&claim, clock, &log.table)?.judge(&log.table)?;
    Ok(outcome.violation.map(|violation| Narrator::new(&claim, clock, &log).violation(&violation)))
}

/// LTLSIM writes some signs of an id as `_`, and `*` for any.
fn is_same_id(link: &str, id: &str, all: &[&str]) -> bool {
    let plain = |id: &str| id.replace([' ', '-', '.', '+'], "_");
    link == "*" || link == id || !all.contains(&link) && plain(link) == plain(id)
}

fn questions(call: &mut Call, project: &Project, only: &[usize]) -> Result<Vec<Question>, Diagnostic> {
    let (mapping, component) = (super::mapping(call, project)?, call.request.component.as_ref());
    let all = project.requirements.iter().map(Some).collect();
    let mut selected = select(call, all, only, "name a file of requirements, or give one with -q")?;
    if let Some(component) = component {
        let components = || project.requirements.iter().filter_map(|one| Some(one.sentence()?.component.as_str()));
        if !components().any(|other| other == component) {
            let unknown = Diagnostic::error("usage", format!("no requirement is about the component `{component}`"));
            return Err(fusee_core::suggest(unknown, component, components()));
        }
        selected.retain(|(_, one)| one.sentence().is_none_or(|sentence| sentence.component == *component));
    }

    let pose = |(index, requirement): (usize, &Requirement)| {
        let answer = super::blank(call, index, requirement);
        let claim = match &requirement.meaning {
            Meaning::FreeForm => {
                let message = format!("requirement {index} is free-form text, and is skipped");
                call.report(Diagnostic::warning("free-form", message).at(requirement.span));
                return None;
            }
            Meaning::Sentence(sentence) if sentence.probability.is_some() => {
                let answer = answer.because("a probability cannot be judged on one trace");
                return Some(Question { answer: Answer { verdict: Verdict::Unknown, ..answer }, claim: None });
            }
            Meaning::Invalid(mistake) => Err(mistake.clone()),
            Meaning::Sentence(_) | Meaning::Formula(_) => claim(project, requirement, &mapping),
        };
        Some(match claim {
            Ok(claim) => Question { answer, claim: Some(claim) },
            Err(mistake) => {
                call.report(mistake.clone());
                Question { answer: answer.because(mistake.message), claim: None }
            }
        })
    };
    let questions: Vec<Question> = selected.into_iter().filter_map(pose).collect();
    if questions.is_empty() {
        return Err(Diagnostic::error("no-property", "there is no requirement to evaluate"));
    }
    Ok(questions)
}

fn claim(project: &Project, requirement: &Requirement, mapping: &Definitions) -> Result<Claim, Diagnostic> {
    let (sorts, (requirement, definitions)) =
        (project.mapped_sorts(requirement, mapping), project.mapped(requirement, mapping)?);
    Claim::new(requirement, definitions, sorts)
}

/// One JSON file for all traces, or a CSV file for each.
fn save(call: &Call, questions: &[Question], saved: &[Option<(Told, Trace)>]) -> Result<(), String> {
    let numbered = (1..).zip(saved).filter_map(|(number, saved)| Some((number, saved.as_ref()?)));
    if call.request.trace_files == Some(TraceFormat::Csv) {
        for (number, (_, trace)) in numbered {
            let index = if saved.len() > 1 { number } else { 0 };
            (call.emit)(Event::TraceFile { index, contents: ltlsim::write_csv(trace)? });
        }
        return Ok(());
    }
    let monitored = || questions.iter().filter_map(|question| Some(&question.claim.as_ref()?.requirement));
    let stories = numbered.map(|(number, (about, trace))| match about.id.is_empty() {
        true => Story {
            id: format!("T-{number}"),
            description: about.description.clone(),
            requirements: monitored().map(|one| one.id.clone()).filter(|id| !id.is_empty()).collect(),
            project: monitored().next().map(|one| one.project.clone()).unwrap_or_default(),
            trace,
        },
        false => {
            let Told { id, description, requirements, project, .. } = about.clone();
            Story { id, description, requirements, project, trace }
        }
    });
    let stories: Vec<Story> = stories.collect();
    if !stories.is_empty() {
        (call.emit)(Event::TraceFile { index: 0, contents: ltlsim::write_json(&stories)? });
    }
    Ok(())
}
