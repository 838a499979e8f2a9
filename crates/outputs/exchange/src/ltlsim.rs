//! The traces of FRET's simulator.

use fusee_core::{Column, Rational, Trace, Value};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::spreadsheet::inert;

/// The simulator's own column, which is true in the last row.
const LAST: &str = "LAST";

/// A trace of booleans and numbers, with a row for each step. A defined column whose name is a comparison is written as
/// a derived one.
pub struct Story<'a> {
    pub id: String,
    pub description: String,
    /// The ids of the requirements that it is about.
    pub requirements: Vec<String>,
    pub project: String,
    pub trace: &'a Trace,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record {
    #[serde(rename = "traceID")]
    id: String,
    trace_description: String,
    #[serde(rename = "traceLinkedRequirementIDs")]
    requirements: Vec<String>,
    linked_project: String,
    #[serde(rename = "saveToReqID")]
    save_to_requirement: String,
    save_to_component: String,
    save_to_project: String,
    the_trace: Grid,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Grid {
    trace_length: usize,
    keys: Vec<String>,
    r#type: Vec<String>,
    can_change: Vec<bool>,
    minval: Vec<Json>,
    maxval: Vec<Json>,
    /// Row after row.
    values: Vec<Json>,
}

struct Signal {
    key: String,
    is_derived: bool,
    is_boolean: bool,
    cells: Vec<String>,
}

pub fn write_csv(trace: &Trace) -> Result<String, String> {
    let (signals, mut writer) = (signals(trace)?, csv::Writer::from_writer(Vec::new()));
    let heading = |signal: &Signal| inert(format!("{}{}", if signal.is_derived { "*" } else { "" }, signal.key));
    writer.write_record(signals.iter().map(heading)).map_err(|error| error.to_string())?;
    for row in 0..trace.times.len() {
        writer.write_record(signals.iter().map(|signal| &signal.cells[row])).map_err(|error| error.to_string())?;
    }
    let bytes = writer.into_inner().map_err(|error| error.to_string())?;
    String::from_utf8(bytes).map_err(|error| error.to_string())
}

pub fn write_json(stories: &[Story]) -> Result<String, String> {
    let record = |story: &Story| {
        Ok(Record {
            id: story.id.clone(),
            trace_description: story.description.clone(),
            requirements: story.requirements.iter().map(|id| id.replace([' ', '-', '.', '+'], "_")).collect(),
            linked_project: story.project.clone(),
            the_trace: grid(story.trace)?,
            ..Record::default()
        })
    };
    let records: Vec<Record> = stories.iter().map(record).collect::<Result<_, String>>()?;
    serde_json::to_string(&records).map(|text| text + "\n").map_err(|error| error.to_string())
}

fn grid(trace: &Trace) -> Result<Grid, String> {
    let (signals, length) = (signals(trace)?, trace.times.len());
    // The simulator draws a number between these.
    let bound = |signal: &Signal, start: f64, pick: fn(f64, f64) -> f64| {
        Json::from(signal.cells.iter().filter_map(|cell| cell.parse().ok()).fold(start, pick) as i64)
    };
    let top = |signal: &Signal| if signal.is_boolean { 1.0 } else { 10.0 };
    let cells = (0..length).flat_map(|row| signals.iter().map(move |signal| &signal.cells[row]));
    Ok(Grid {
        trace_length: length,
        keys: signals.iter().map(|signal| signal.key.clone()).collect(),
        r#type: signals.iter().map(|signal| if signal.is_boolean { "category" } else { "number" }.into()).collect(),
        can_change: signals.iter().map(|signal| !signal.is_derived).collect(),
        minval: signals.iter().map(|signal| bound(signal, 0.0, |low, value| low.min(value.floor()))).collect(),
        maxval: signals.iter().map(|signal| bound(signal, top(signal), |high, value| high.max(value.ceil()))).collect(),
        values: cells.map(|cell| cell.parse().map_err(|_| format!("{cell} is too large"))).collect::<Result<_, _>>()?,
    })
}

fn signals(trace: &Trace) -> Result<Vec<Signal>, String> {
    if trace.loop_start.is_some() {
        return Err("LTLSIM's formats cannot hold a loop".into());
    }
    let rows = 0..trace.times.len();
    let last = rows.clone().map(|row| u8::from(row + 1 == rows.end).to_string()).collect();
    let signal = |column: &Column| {
        let cell = |row| {
            column.at(row).and_then(decimal).ok_or_else(|| format!("`{}` has no number at step {row}", column.name))
        };
        let is_derived = column.kind.is_defined() && column.name.contains(['<', '=', '>']);
        Ok(Signal {
            key: if is_derived { derived_key(&column.name) } else { column.name.clone() },
            is_derived,
            is_boolean: column.changes.iter().all(|(_, value)| matches!(value, Value::Bool(_))),
            cells: rows.clone().map(cell).collect::<Result<_, String>>()?,
        })
    };
    let others = trace.columns.iter().filter(|column| column.name != LAST).map(signal);
    [Ok(Signal { key: LAST.into(), is_derived: false, is_boolean: true, cells: last })]
        .into_iter()
        .chain(others)
        .collect()
}

/// Exact, unless the digits never end.
fn decimal(value: &Value) -> Option<String> {
    match value {
        Value::Bool(truth) => Some(u8::from(*truth).to_string()),
        _ => {
            let number = value.to_rational()?;
            Some(fusee_core::exact_decimal(&number).unwrap_or_else(|| nearest(&number).to_string()))
        }
    }
}

fn nearest(number: &Rational) -> f64 {
    number.to_f64().value()
}

/// The name under which the simulator knows a comparison.
fn derived_key(comparison: &str) -> String {
    const SPELLINGS: [(&str, &str); 14] = [
        (" ", "_S_"),
        (".", "_D_"),
        ("+", "_p_"),
        ("-", "_m_"),
        ("*", "_mul_"),
        ("/", "_div_"),
        ("(", "_lp_"),
        (")", "_rp_"),
        ("<=", "_leq_"),
        ("<", "_lt_"),
        (">=", "_geq_"),
        (">", "_gt_"),
        ("==", "_eqeq_"),
        ("=", "_eq_"),
    ];
    let spaced = comparison.replace('(', " ( ").replace(')', " ) ").replace(',', " ");
    let tokens: String = spaced.split_whitespace().flat_map(|token| [token, " "]).collect();
    let start = if tokens.starts_with(|first: char| first.is_ascii_digit()) { "N" } else { "" };
    SPELLINGS.iter().fold(format!("{start}{tokens}"), |key, (plain, spelled)| key.replace(plain, spelled))
}
