//! Joins UPPAAL's files to the engines.

mod lint;
mod queries;
mod statistics;
mod stepping;
mod xtr;

use fusee_core::{Answer, Diagnostic, Diagnostics, Event, Summary};
use fusee_uppaal::{Meaning, Model};

pub use self::lint::{CheckEntry, Spec, SpecCheck, timed_checks};
use self::queries::Numbered;
pub use self::stepping::step;
use crate::Task;
use crate::call::Call;
use crate::properties::Posed;
use crate::timed::{self, Timed};
use crate::trace_file::Subject;

pub fn open(call: &mut Call, subject: &Subject) -> Option<Model> {
    let mut diagnostics = Diagnostics::default();
    let model = fusee_uppaal::open(call.files, &mut call.sources, &subject.model, &subject.settings, &mut diagnostics);
    call.report_all(diagnostics);
    model
}

pub fn run(call: &mut Call, subject: &Subject) -> Result<(), Diagnostic> {
    let Some(mut model) = open(call, subject) else { return Ok(()) };
    match &call.request.task {
        Task::Check { property_files, properties, only } => {
            let queries = match (property_files.as_slice(), properties.as_slice()) {
                ([], []) => queries::own(call, &model, &subject.model)?,
                _ => queries::given(call, property_files, properties)?,
            };
            let queries = queries::select(call, queries, only)?;
            check(call, subject, &mut model, &queries);
            Ok(())
        }
        Task::Lint { checks, params } => lint::lint(call, subject, model, checks, params),
        Task::GenerateCode { .. }
        | Task::GenerateTests { .. }
        | Task::Export { .. }
        | Task::Monitor { .. }
        | Task::Realize => {
            unreachable!("the request was admitted")
        }
        Task::Info { count_states, .. } => {
            let summarised = info(call, subject, &mut model, *count_states);
            if call.wants_slips {
                lint::without_search(call, subject, model);
            }
            summarised
        }
        Task::Simulate { script } => {
            let timed = timed(call, subject, &model);
            timed.require_runnable().and_then(|()| timed.simulate(script))
        }
        Task::Replay { trace: path } => {
            timed(call, subject, &model).require_runnable()?;
            let name = path.display().to_string();
            if let Some(saved) = &subject.saved {
                timed(call, subject, &model).replay(name, |replay| fusee_timed::replay_trace(replay, saved));
            } else {
                let file = call.sources.load(call.files, path)?;
                let saved = fusee_uppaal::xtr::read(&call.sources, file, &model.network)?;
                timed(call, subject, &model).replay(name, |replay| xtr::follow(&model.network, replay, &saved));
            }
            Ok(())
        }
    }
}

fn timed<'a>(call: &'a Call<'a>, subject: &'a Subject, model: &'a Model) -> Timed<'a> {
    Timed { call, subject, network: &model.network, write_native: xtr::write }
}

fn texts(queries: &[Numbered]) -> Vec<(usize, String)> {
    queries.iter().map(|(index, query)| (*index, query.text.clone())).collect()
}

fn check(call: &Call, subject: &Subject, model: &mut Model, queries: &[Numbered]) {
    (call.emit)(Event::Planned(texts(queries)));
    let obstacle = timed(call, subject, model).require_runnable().err();
    let mut unreported = obstacle.clone();
    let (mut posed, mut statistical) = (Vec::new(), Vec::new());
    for (index, query) in queries {
        let blank = call.blank(*index, &query.text, Some(query.span));
        let answer = Answer { expected: query.expected.or(blank.expected), ..blank };
        match (queries::question(model, query, |diagnostic| call.report(diagnostic)), &obstacle) {
            (Err(reason), _) => call.answer(answer.because(reason)),
            (Ok(Meaning::Statistical(question)), _) => statistical.push((query, Posed { question, answer })),
            (Ok(Meaning::Exact(question)), None) => posed.push(Posed { question, answer }),
            (Ok(_), None) => unreachable!("no other meaning is a question"),
            (Ok(_), Some(obstacle)) => {
                unreported.take().into_iter().for_each(|diagnostic| call.report(diagnostic));
                call.answer(answer.because(&obstacle.message));
            }
        }
    }
    if !posed.is_empty() {
        timed(call, subject, model).check(&posed.iter().collect::<Vec<_>>());
    }
    statistics::check(call, subject, &model.network, &statistical);
}

fn info(call: &mut Call, subject: &Subject, model: &mut Model, count_states: bool) -> Result<(), Diagnostic> {
    let queries = queries::own(call, model, &subject.model);
    let warn = |diagnostic: Diagnostic| call.report(diagnostic.into_warning());
    let queries = queries::numbered(queries.map_err(warn).unwrap_or_default());
    for (_, query) in &queries {
        // Only the warnings are of interest.
        let _ = queries::question(model, query, warn);
    }
    let timed = timed(call, subject, model);
    let runnable = timed.require_runnable();
    let reachable_states = (count_states && runnable.is_ok()).then(|| timed.count_states()).flatten();
    let (language, properties) = ("UPPAAL".into(), texts(&queries));
    (call.emit)(Event::Summary(Summary { language, properties, reachable_states, ..timed::summary(&model.network) }));
    runnable.map_err(|refusal| if count_states { refusal } else { refusal.into_warning() })
}
