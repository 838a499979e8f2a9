//! The traces of FRET's simulator.

use fusee_core::{Column, Diagnostic, FileId, Sources, Trace, Value, exact_decimal};
use fusee_signals::Number;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::spreadsheet::inert;
use crate::{malformed, malformed_json};

/// The simulator's own columns, which are true in the first and in the last row.
pub(crate) const FIRST: &str = "FTP";
pub(crate) const LAST: &str = "LAST";
/// In a CSV file, it starts the name of a derived column.
pub(crate) const DERIVED: &str = "*";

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

/// One trace of a JSON file, with its values in the simulator's CSV format.
#[derive(Clone, Default)]
pub struct Told {
    pub id: String,
    pub description: String,
    pub requirements: Vec<String>,
    pub project: String,
    pub csv: Vec<u8>,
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
    #[serde(rename = "saveToReqID", skip_deserializing)]
    save_to_requirement: String,
    #[serde(skip_deserializing)]
    save_to_component: String,
    #[serde(skip_deserializing)]
    save_to_project: String,
    the_trace: Grid,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Grid {
    trace_length: Option<usize>,
    keys: Vec<String>,
    #[serde(skip_deserializing)]
    r#type: Vec<String>,
    can_change: Vec<bool>,
    #[serde(skip_deserializing)]
    minval: Vec<i64>,
    #[serde(skip_deserializing)]
    maxval: Vec<i64>,
    /// Row after row, each with all its digits.
    values: Vec<Box<RawValue>>,
}

struct Signal {
    key: String,
    is_derived: bool,
    is_boolean: bool,
    cells: Vec<String>,
}

pub fn read_json(sources: &Sources, file: FileId) -> Result<Vec<Told>, Diagnostic> {
    let text = sources.text(file);
    let records = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(text).map(|record| vec![record]),
        false => serde_json::from_str::<Vec<Record>>(text),
    };
    let records = records.map_err(|error| malformed_json(sources, file, "a file of LTLSIM's traces", &error))?;
    if records.is_empty() {
        return Err(malformed(file, 0, "there is no trace in this file"));
    }
    let told = |(number, record): (usize, Record)| {
        let csv = record.the_trace.csv().map_err(|problem| malformed(file, 0, format!("trace {number} {problem}")))?;
        let Record { id, trace_description: description, requirements, linked_project: project, .. } = record;
        Ok(Told { id, description, requirements, project, csv })
    };
    (1..).zip(records).map(told).collect()
}

impl Grid {
    fn csv(&self) -> Result<Vec<u8>, String> {
        let (width, count) = (self.keys.len(), self.values.len());
        if width == 0 {
            return Err("has no `theTrace` with `keys`".into());
        }
        let length = self.trace_length.unwrap_or(count / width);
        if length.checked_mul(width) != Some(count) {
            return Err(format!("has {count} values, but {width} keys and {length} steps"));
        }
        // With `LAST`, no row is taken for an empty one and no variable for a time.
        let added = usize::from(!self.keys.iter().any(|key| key == LAST));
        let heading = |(column, key): (usize, &String)| match self.can_change.get(column) {
            Some(false) if key.contains("_S_") => format!("{DERIVED}{key}"),
            _ => key.clone(),
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut line = |cells: Vec<String>| writer.write_record(cells).map_err(|error| error.to_string());
        line(self.keys.iter().enumerate().map(heading).chain([LAST.into()]).take(width + added).collect())?;
        for (step, values) in self.values.chunks(width).enumerate() {
            let cells =
                values.iter().map(|value| if value.get() == "null" { "" } else { value.get().trim_matches('"') });
            line(cells.map(String::from).chain([(step + 1 == length).to_string()]).take(width + added).collect())?;
        }
        writer.into_inner().map_err(|error| error.to_string())
    }
}

pub fn write_csv(trace: &Trace) -> Result<String, String> {
    let (signals, mut writer) = (signals(trace)?, csv::Writer::from_writer(Vec::new()));
    let heading = |signal: &Signal| inert(format!("{}{}", if signal.is_derived { DERIVED } else { "" }, signal.key));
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
        signal.cells.iter().filter_map(|cell| cell.parse().ok()).fold(start, pick) as i64
    };
    let top = |signal: &Signal| if signal.is_boolean { 1.0 } else { 10.0 };
    let cells = (0..length).flat_map(|row| signals.iter().map(move |signal| &signal.cells[row]));
    Ok(Grid {
        trace_length: Some(length),
        keys: signals.iter().map(|signal| signal.key.clone()).collect(),
        r#type: signals.iter().map(|signal| if signal.is_boolean { "category" } else { "number" }.into()).collect(),
        can_change: signals.iter().map(|signal| !signal.is_derived).collect(),
        minval: signals.iter().map(|signal| bound(signal, 0.0, |low, value| low.min(value.floor()))).collect(),
        maxval: signals.iter().map(|signal| bound(signal, top(signal), |high, value| high.max(value.ceil()))).collect(),
        values: cells
            .cloned()
            .map(RawValue::from_string)
            .collect::<Result<_, _>>()
            .map_err(|error| error.to_string())?,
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
    let number = match value {
        Value::Bool(truth) => return Some(u8::from(*truth).to_string()),
        Value::Int(whole) => return Some(whole.to_string()),
        Value::Real(number) => Number::parse(number.to_string().as_bytes())?.0.to_rational()?,
        Value::Text(text) => text.parse().ok().or_else(|| Number::parse(text.as_bytes())?.0.to_rational())?,
    };
    Some(exact_decimal(&number).unwrap_or_else(|| number.to_f64().value().to_string()))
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
