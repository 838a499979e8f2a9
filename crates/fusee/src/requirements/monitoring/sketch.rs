//! Traces that people draw, and the file in which they are kept.

use std::fmt::Write;

use fusee_core::{ColumnKind, Diagnostic, Trace, Value, Verdict, exact_decimal};
use fusee_exchange::ltlsim::Told;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
/// Cells of one trace, which is written out to be evaluated.
const MOST_CELLS: usize = 500_000_000;
/// A page holds larger whole numbers only as text.
const LARGEST_EXACT: u64 = 1 << 53;
const EXPECT: &str = "expect: ";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sketch {
    pub id: String,
    pub description: String,
    /// The ids of those that it is about.
    pub requirements: Vec<String>,
    /// The verdict that each of those should have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<Verdict>,
    pub length: usize,
    /// The length of a step, such as `10ms`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<String>,
    /// Of one that was imported, the steps that it came with. What it lacks is then not known, and is not taken to be 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<usize>,
    pub signals: Vec<Stroke>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stroke {
    pub name: String,
    /// Steps in order, each with the number from there on. It is 0 at first. Those past the end have no effect.
    pub changes: Vec<(usize, Value)>,
}

#[derive(Deserialize)]
pub struct Sketchbook {
    fusee_traces: u32,
    traces: Vec<Sketch>,
}

impl Sketchbook {
    pub const MARK: &str = "\"fusee_traces\"";

    /// Each with the length of its steps.
    pub fn told(self, wanted: &[&str]) -> Result<Vec<(Told, Option<String>)>, Diagnostic> {
        if self.fusee_traces != VERSION {
            let message = format!("these traces have version {}, and only {VERSION} is known", self.fusee_traces);
            return Err(Diagnostic::error("trace", message));
        }
        let told = |sketch: &Sketch| {
            Ok((Told { csv: sketch.csv(wanted, 0..sketch.length)?.into(), ..sketch.about() }, sketch.tick.clone()))
        };
        self.traces.iter().map(told).collect()
    }
}

/// A description can begin with the verdict that is expected. Gives that, and the rest.
pub fn expectation(description: &str) -> (Option<Verdict>, &str) {
    let stated = [Verdict::Holds, Verdict::Fails].into_iter().find_map(|verdict| {
        let rest = description.strip_prefix(EXPECT)?.strip_prefix(verdict.word())?;
        Some((Some(verdict), if rest.is_empty() { rest } else { rest.strip_prefix("; ")? }))
    });
    stated.unwrap_or((None, description))
}

impl Sketch {
    /// Of the variables of a finite trace. A fraction whose digits never end is rounded.
    pub fn of(trace: &Trace) -> Self {
        let number = |value: &Value| match value {
            Value::Bool(truth) => Value::Int((*truth).into()),
            Value::Int(whole) if whole.unsigned_abs() > LARGEST_EXACT => Value::Text(whole.to_string()),
            Value::Text(text) if let Some(exact) = text.contains('/').then(|| value.to_rational()).flatten() => {
                Value::Text(exact_decimal(&exact).unwrap_or_else(|| exact.to_f64().value().to_string()))
            }
            other => other.clone(),
        };
        let recorded = trace.columns.iter().filter(|column| column.kind != ColumnKind::Define);
        let signals = recorded.map(|column| Stroke {
            name: column.name.clone(),
            changes: column.changes.iter().map(|(step, value)| (*step, number(value))).collect(),
        });
        Self { length: trace.times.len(), signals: signals.collect(), ..Self::default() }
    }

    pub fn about(&self) -> Told {
        let expected = self.expect.map(|verdict| format!("{EXPECT}{}", verdict.word()));
        let parts: Vec<_> =
            expected.into_iter().chain(Some(self.description.clone()).filter(|text| !text.is_empty())).collect();
        Told {
            id: self.id.clone(),
            description: parts.join("; "),
            requirements: self.requirements.clone(),
            ..Told::default()
        }
    }

    /// Some steps in LTLSIM's format, so that they are read as any log is. A wanted variable that is not drawn is 0.
    pub fn csv(&self, wanted: &[&str], steps: std::ops::Range<usize>) -> Result<String, Diagnostic> {
        let has = |name: &str| self.signals.iter().any(|signal| signal.name == name);
        if self.tick.is_none()
            && has(super::columns::TIME)
            && self.recorded.is_some_and(|recorded| self.length > recorded)
        {
            return Err(Diagnostic::error(
                "trace",
                "the later steps have no time stamps; shorten the trace, or give the length of a step",
            ));
        }
        let mut lacking: Vec<_> = wanted.iter().filter(|&&name| self.recorded.is_none() && !has(name)).collect();
        lacking.sort();
        lacking.dedup();
        let own = self.signals.iter().map(|signal| (signal.name.as_str(), &signal.changes[..]));
        let mut columns: Vec<_> = own
            .chain(lacking.into_iter().map(|&name| (name, &[][..])))
            .map(|(name, rest)| (name, rest, "0".to_string()))
            .collect();
        if self.length.saturating_mul(columns.len() + 1) > MOST_CELLS {
            return Err(Diagnostic::error("limit", format!("a drawn trace can have at most {MOST_CELLS} values")));
        }
        let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
        let mut text: String = columns.iter().map(|(name, ..)| quoted(name) + ",").collect();
        text += "LAST\n";
        for step in steps.clone() {
            for (_, changes, cell) in &mut columns {
                while let [(at, value), rest @ ..] = *changes
                    && *at <= step
                {
                    cell.clear();
                    let _ = write!(cell, "{value}");
                    if cell.contains([',', '"', '\r', '\n']) {
                        *cell = quoted(cell);
                    }
                    *changes = rest;
                }
                text += cell;
                text.push(',');
            }
            text += if step + 1 == steps.end { "1\n" } else { "0\n" };
        }
        Ok(text)
    }
}
