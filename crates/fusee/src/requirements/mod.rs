//! Joins requirements to the engines.

mod designs;
mod export;
mod info;
mod monitoring;
mod overview;
mod realizing;
mod tests;

use std::path::PathBuf;

use fusee_core::{Answer, Diagnostic, Diagnostics, Rational};
use fusee_fret::Document;
use fusee_requirements::{Clock, Definitions, Expr, Project, Requirement};

pub use self::designs::{Brief, Case};
pub use self::monitoring::{Bench, Imported, Judgement, Sketch, Strip, Stroke, monitor};
pub use self::overview::{Overview, overview};
pub use self::tests::search;
use crate::Task;
use crate::call::Call;
use crate::language::Language;
use crate::trace_file::Subject;

pub fn run(call: &mut Call, subject: &Subject) -> Result<(), Diagnostic> {
    let Some(document) = open(call, &subject.model)? else { return Ok(()) };
    match &call.request.task {
        Task::Info { .. } => info::info(call, document),
        Task::Export { format, out } => export::export(call, &subject.model, document, *format, out.as_deref()),
        Task::Realize => realizing::realize(call, &document.project),
        Task::GenerateTests { destination, .. } => {
            tests::generate(call, &subject.model, &document.project, destination)
        }
        _ => Err(Diagnostic::error("usage", format!("{} has requirements, and is no model", subject.model.display()))
            .hint("check them with `fusee check DESIGN REQUIREMENTS`, `fusee monitor` or `fusee realize`")),
    }
}

/// Whether a check is of requirements, and not of properties in the model's own language.
pub fn are_given(task: &Task) -> bool {
    let Task::Check { property_files, properties, .. } = task else { return false };
    let is_sentence = |text: &String| text.split_whitespace().any(|word| word.eq_ignore_ascii_case("shall"));
    property_files.iter().any(|path| matches!(Language::of(path), Ok(Language::Fret)))
        || properties.iter().any(is_sentence)
}

/// Gives nothing if the reason has been reported.
pub fn open(call: &mut Call, path: &std::path::Path) -> Result<Option<Document>, Diagnostic> {
    let (file, mut diagnostics) = (call.sources.load(call.files, path)?, Diagnostics::default());
    let document = fusee_fret::open(&mut call.sources, file, &call.request.requirements.columns, &mut diagnostics);
    call.report_all(diagnostics);
    Ok(document)
}

/// The requirements of the files, and then those given as text.
fn gather(call: &mut Call, files: &[PathBuf], texts: &[String]) -> Result<Option<Project>, Diagnostic> {
    let mut all = Project::default();
    for path in files {
        if !matches!(Language::of(path), Ok(Language::Fret)) {
            return Err(Diagnostic::error("language", format!("{} is no file of requirements", path.display()))
                .hint("their names end in .json, .fretish or .csv, and other properties need a command of their own"));
        }
        let Some(Document { project, .. }) = open(call, path)? else { return Ok(None) };
        all.merge(project)?;
    }
    let map = replacements(call)?;
    for text in texts {
        let file = call.sources.add(format!("<query {}>", all.requirements.len() + 1), text);
        all.adopt(fusee_fret::requirement(&call.sources, file), &map)?;
    }
    Ok(Some(all))
}

/// Its rationale can say which verdict is expected, as a comment can.
fn blank(call: &Call, index: usize, requirement: &Requirement) -> Answer {
    let blank = call.blank(index, &title(requirement), Some(requirement.span));
    Answer { expected: fusee_core::expectation(&requirement.rationale).or(blank.expected), ..blank }
}

/// On one line.
fn title(requirement: &Requirement) -> String {
    let text = requirement.text.split_whitespace().collect::<Vec<_>>().join(" ");
    if requirement.id.is_empty() { text } else { format!("{}: {text}", requirement.id) }
}

/// What `--map` puts in the place of names.
fn mapping(call: &mut Call, project: &Project) -> Result<Definitions, Diagnostic> {
    let replacements = replacements(call)?;
    let (defined, none) =
        (project.variables.iter().filter_map(|one| one.definition.as_ref()?.as_ref().ok()), Definitions::new());
    let read = Expr::variables(project.requirements.iter().flat_map(Requirement::expressions).chain(defined), &none);
    for name in replacements.keys().filter(|name| read.iter().all(|(other, _)| other != *name)) {
        let idle = Diagnostic::warning("map", format!("--map names `{name}`, which no requirement reads"));
        call.report(fusee_core::suggest(idle, name, read.iter().map(|(other, _)| &**other)));
    }
    Ok(replacements)
}

fn replacements(call: &mut Call) -> Result<Definitions, Diagnostic> {
    let read = |(name, text): &(String, String)| {
        let file = call.sources.add(format!("<--map {name}>"), text);
        Ok((name.as_str().into(), fusee_fret::expression(&call.sources, file)?))
    };
    call.request.requirements.map.iter().map(read).collect()
}

/// The clock that `--tick` gives.
pub fn clock(call: &Call) -> Result<Clock, Diagnostic> {
    clock_of(call.request.requirements.tick.as_deref())
}

fn clock_of(tick: Option<&str>) -> Result<Clock, Diagnostic> {
    const UNITS: [(&str, u64); 7] = [
        ("ns", 1),
        ("us", 1_000),
        ("µs", 1_000),
        ("ms", 1_000_000),
        ("s", 1_000_000_000),
        ("min", 60_000_000_000),
        ("h", 3_600_000_000_000),
    ];
    let Some(text) = tick else { return Ok(Clock::Absent) };
    let nanoseconds = || {
        let (amount, unit) = text.split_at(text.find(char::is_alphabetic)?);
        let (whole, fraction) = amount.trim().split_once('.').unwrap_or((amount.trim(), ""));
        let (_, unit) = UNITS.into_iter().find(|&(name, _)| name == unit)?;
        let digits = Rational::from(format!("{whole}{fraction}").parse::<u64>().ok()?);
        let exact = digits * Rational::from(unit) / Rational::from(10u64.checked_pow(fraction.len() as u32)?);
        u64::try_from(exact.numerator()).ok().filter(|&count| count > 0 && exact.is_int())
    };
    nanoseconds().map(Clock::Regular).ok_or_else(|| {
        Diagnostic::error("usage", format!("`{text}` is not the length of a step"))
            .hint("write a positive number with ns, us, ms, s, min or h, such as --tick 10ms")
    })
}
