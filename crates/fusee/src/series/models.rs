//! Puts properties to many models, as `--each` does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use fusee_core::{Answer, Cell, Diagnostic, Event, Row, Severity, Table, Verdict};

use crate::call::Call;
use crate::language::Language;
use crate::series::Sweep;
use crate::{Request, Task};

#[derive(Default)]
struct Found {
    cells: BTreeMap<usize, Cell>,
    first_error: Option<String>,
}

pub fn check_each(call: &Call) -> Result<(), Diagnostic> {
    let request = call.request;
    let complaint = match request.task {
        _ if request.trace_files.is_some() => "--save-trace does not apply to --each",
        _ if Sweep::of(request, Language::Uppaal).is_ok_and(|sweep| sweep.is_some()) => {
            "--each takes no range for a constant"
        }
        Task::Check { .. } => "",
        _ => "only `check` takes several models",
    };
    if !complaint.is_empty() {
        return Err(Diagnostic::error("usage", complaint));
    }
    let models: BTreeMap<String, _> = request.each.iter().map(|path| (path.display().to_string(), path)).collect();
    let (names, shared): (Vec<_>, _) = (models.keys().collect(), Request { each: Vec::new(), ..request.clone() });
    let requests: Vec<_> =
        models.values().map(|&path| Request { model: Some(path.clone()), ..shared.clone() }).collect();
    let state = Mutex::new((Vec::from_iter(names.iter().map(|_| Found::default())), BTreeMap::<_, BTreeSet<_>>::new()));
    super::run(call, &requests, &|row, event| {
        let (rows, texts) = &mut *state.lock().expect("no thread has panicked");
        match event {
            Event::Answer(answer) => {
                rows[row].cells.insert(answer.index, super::cell(&answer));
                texts.entry(answer.index).or_default().insert(answer.property.clone());
                call.answer(Answer { model: Some(names[row].clone()), ..*answer });
            }
            Event::Diagnostic(mut found) => {
                if found.severity == Severity::Error {
                    rows[row].first_error.get_or_insert_with(|| found.message.clone());
                }
                if *found.file.get_or_insert_with(|| names[row].clone()) != *names[row] {
                    found.hints.push(format!("while checking {}", names[row]));
                }
                (call.emit)(Event::Diagnostic(found));
            }
            Event::Planned(_) => {}
            other => (call.emit)(other),
        }
    });
    let (found, texts) = state.into_inner().expect("no thread has panicked");
    let heading = |(index, texts): (&usize, &BTreeSet<String>)| match texts.first().filter(|_| texts.len() == 1) {
        Some(text) => format!("{index}: {text}"),
        None => format!("property {index}"),
    };
    let mut table = Table { corner: "model".into(), columns: texts.iter().map(heading).collect(), rows: Vec::new() };
    table.columns.extend(texts.is_empty().then(|| "any property".into()));
    for (name, Found { cells, first_error }) in names.into_iter().zip(found) {
        let mut row: Vec<_> = texts.keys().map(|index| cells.get(index).cloned()).collect();
        if cells.is_empty() {
            let broken = Answer::new(0, "the model", Verdict::Error).because(first_error.unwrap_or_default());
            row = vec![Some(super::cell(&broken)); table.columns.len()];
            call.answer(Answer { model: Some(name.clone()), ..broken });
        }
        table.rows.push(Row { heading: name.clone(), cells: row });
    }
    (call.emit)(Event::Table(table));
    Ok(())
}
