//! Checks a model for each value of a constant, as in `--set N=2..10`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use fusee_core::{Answer, Cell, Curve, Diagnostic, Event, Located, Quantity, Row, Table, Value, Verdict};
use fusee_exchange::plots;

use crate::call::Call;
use crate::language::Language;
use crate::{Request, Task, TraceFormat};

const MOST_VALUES: i64 = 10_000;

pub struct Sweep {
    /// Among the settings.
    position: usize,
    values: RangeInclusive<i32>,
}

impl Sweep {
    /// In SMV a range can be the very text of a macro, so only the other languages have sweeps.
    pub fn of(request: &Request, language: Language) -> Result<Option<Self>, Diagnostic> {
        let range = |text: &str| {
            text.split_once("..").and_then(|(low, high)| Some(low.trim().parse().ok()?..=high.trim().parse().ok()?))
        };
        let settings =
            request.settings.iter().enumerate().filter(|_| matches!(language, Language::Uppaal | Language::Gamma));
        let mut sweeps = settings.filter_map(|(position, (_, text))| Some(Self { position, values: range(text)? }));
        let Some(sweep) = sweeps.next() else { return Ok(None) };
        let name = &request.settings[sweep.position].0;
        let complaint = match i64::from(*sweep.values.end()) - i64::from(*sweep.values.start()) {
            _ if sweeps.next().is_some() => "only one constant can have a range".into(),
            _ if request.settings.iter().filter(|(other, _)| other == name).count() > 1 => {
                format!("{name} has both a range and a value")
            }
            _ if !matches!(request.task, Task::Check { .. }) => "only `check` takes a range for a constant".into(),
            _ if !matches!(request.trace_files, None | Some(TraceFormat::Csv | TraceFormat::Svg)) => {
                "the answers for a range are saved as .svg or .csv".into()
            }
            0..MOST_VALUES => return Ok(Some(sweep)),
            _ => format!("a range has from 1 to {MOST_VALUES} values"),
        };
        Err(Diagnostic::error("usage", complaint))
    }

    pub fn run(&self, call: &Call) -> Result<(), Diagnostic> {
        let name = &call.request.settings[self.position].0;
        let (curves, reported) = (Mutex::new(BTreeMap::<usize, Curve>::new()), Mutex::new(Vec::<Located>::new()));
        let rows = Mutex::new(BTreeMap::<i32, BTreeMap<usize, Cell>>::new());
        let widest = self.values.clone().max_by_key(|value| value.to_string().len()).unwrap_or_default();
        let values: Vec<i32> = self.values.clone().collect();
        let request = |value: &i32| {
            let mut request = Request { trace_files: None, ..call.request.clone() };
            request.settings[self.position].1 = value.to_string();
            request
        };
        let titled = |value: i32, property: &str| format!("{name}={value}: {property}");
        super::run(call, &values.iter().map(request).collect::<Vec<_>>(), &|row, event| {
            let value = values[row];
            match event {
                Event::Planned(all) => (call.emit)(Event::Planned(
                    all.into_iter().map(|(index, text)| (index, titled(widest, &text))).collect(),
                )),
                Event::Answer(answer) => {
                    let mut curves = curves.lock().expect("no thread has panicked");
                    let blank = || Curve { name: answer.property.clone(), run: 1, points: Vec::new() };
                    curves
                        .entry(answer.index)
                        .or_insert_with(blank)
                        .points
                        .extend(height(&answer).map(|height| [value.into(), height]));
                    rows.lock()
                        .expect("no thread has panicked")
                        .entry(value)
                        .or_default()
                        .insert(answer.index, super::cell(&answer));
                    call.answer(Answer { property: titled(value, &answer.property), swept: Some(value), ..*answer });
                }
                Event::Diagnostic(found) => {
                    let mut reported = reported.lock().expect("no thread has panicked");
                    if !reported.contains(&found) {
                        (call.emit)(Event::Diagnostic(reported.push_mut(found).clone()));
                    }
                }
                other => (call.emit)(other),
            }
        });
        let curves = curves.into_inner().expect("no thread has panicked");
        if !curves.is_empty() {
            let rows = rows.into_inner().expect("no thread has panicked");
            let broken = super::cell(&Answer::new(0, "the model", Verdict::Error));
            let cell = |value, index| rows.get(value).map_or(Some(&broken), |cells| cells.get(index)).cloned();
            let row = |value| Row {
                heading: i32::to_string(value),
                cells: curves.keys().map(|index| cell(value, index)).collect(),
            };
            let rows = values.iter().map(row).collect();
            let columns = curves.keys().map(|index| format!("property {index}")).collect();
            (call.emit)(Event::Table(Table { corner: name.clone(), columns, rows }));
        }
        for (index, curve) in curves {
            let contents = match call.request.trace_files {
                Some(TraceFormat::Svg) => plots::curves_svg(std::slice::from_ref(&curve), &curve.name, name),
                Some(_) => plots::curves_csv(&[curve], name).map_err(|reason| Diagnostic::error("trace", reason))?,
                None => continue,
            };
            (call.emit)(Event::TraceFile { index, contents });
        }
        Ok(())
    }
}

fn height(answer: &Answer) -> Option<f64> {
    match (answer.verdict, &answer.value) {
        (Verdict::Holds, _) => Some(1.0),
        (Verdict::Fails, _) => Some(0.0),
        (_, Some(Quantity::One(Value::Real(value)))) => Some(*value),
        (_, Some(Quantity::One(Value::Int(value)))) => Some(*value as f64),
        _ => None,
    }
}
