//! The one trace type: what happened, when, and the values.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Rational;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Bool(bool),
    Int(i64),
    /// A finite number of a random run.
    Real(f64),
    /// A name, or an exact fraction such as `3/2`.
    Text(String),
}

impl Value {
    /// JSON has no numbers that are not finite, so those become text.
    pub fn real(number: f64) -> Self {
        if number.is_finite() { Value::Real(number) } else { Value::Text(number.to_string()) }
    }

    /// For a number that is exact.
    pub fn to_rational(&self) -> Option<Rational> {
        match self {
            Value::Bool(_) | Value::Real(_) => None,
            Value::Int(number) => Some((*number).into()),
            Value::Text(text) => {
                let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
                let denominator: u128 = denominator.parse().ok().filter(|&denominator| denominator > 0)?;
                Some(Rational::from_parts(numerator.parse::<i128>().ok()?.into(), denominator.into()))
            }
        }
    }
}

impl From<&Rational> for Value {
    fn from(number: &Rational) -> Self {
        match i64::try_from(number.numerator()) {
            Ok(whole) if number.is_int() => Value::Int(whole),
            _ => Value::Text(number.to_string()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Bool(value) => value.fmt(f),
            Value::Int(value) => value.fmt(f),
            Value::Real(value) => value.fmt(f),
            Value::Text(value) => value.fmt(f),
        }
    }
}

/// A run, stored by column. Row 0 is the initial state; every other row is the state after a delay and then an action.
///
/// A run of a circuit has no actions: each row follows one step, and its time is its number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// The time of each row since the start.
    pub times: Vec<Value>,
    /// What led to each row: nothing for row 0, and for a row that only time leads to.
    pub actions: Vec<Option<Action>>,
    pub columns: Vec<Column>,
    /// The last row is equivalent to this one, so the rows after it can repeat for ever.
    #[serde(default, rename = "loop", skip_serializing_if = "Option::is_none")]
    pub loop_start: Option<usize>,
    /// What the columns say about row 0, where a reader needs that to follow the steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beginning: Vec<String>,
    /// Why the run ends as it does, in the user's terms.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ending: Vec<String>,
}

impl Trace {
    pub fn steps(&self) -> usize {
        if self.is_timed() { self.actions.iter().flatten().count() } else { self.times.len().saturating_sub(1) }
    }

    /// Without the columns that a reader is not shown by default.
    pub fn abridged(&self) -> Self {
        let columns = self.columns.iter().filter(|column| column.relevance != Relevance::Aside).cloned().collect();
        let (times, actions, beginning, ending) =
            (self.times.clone(), self.actions.clone(), self.beginning.clone(), self.ending.clone());
        Self { times, actions, columns, loop_start: self.loop_start, beginning, ending }
    }

    pub fn is_timed(&self) -> bool {
        !self.actions.is_empty()
    }

    /// No step leaves the last row, so what belongs to a step has no value there.
    pub fn value<'a>(&self, column: &'a Column, row: usize) -> Option<&'a Value> {
        column.at(row).filter(|_| row + 1 < self.times.len() || !column.kind.is_on_steps())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// The initiator comes first.
    pub participants: Vec<Participant>,
    /// The values that the updates chose, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Participant {
    pub process: String,
    pub from: String,
    pub to: String,
    /// Which of the process's edges, counted from 0.
    pub edge: usize,
    /// The message sent (`c!`) or received (`c?`).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sync: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub selected: Vec<(String, i32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnKind {
    Location,
    Variable,
    Clock,
    /// It belongs to the step that leaves a row.
    Input,
    /// A name for an expression over the state.
    Define,
    /// A name for an expression that reads inputs, or the next state.
    StepDefine,
}

impl ColumnKind {
    pub fn is_on_steps(self) -> bool {
        matches!(self, Self::Input | Self::StepDefine)
    }

    pub fn is_defined(self) -> bool {
        matches!(self, Self::Define | Self::StepDefine)
    }
}

/// What a column has to do with the property that its trace is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relevance {
    Named,
    /// The property may depend on it.
    #[default]
    Cone,
    Aside,
}

/// The type of a column of machine words. A value beyond 64 signed bits is a decimal text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WordType {
    pub width: usize,
    pub signed: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub kind: ColumnKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub relevance: Relevance,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub word: Option<WordType>,
    /// The rows at which the value changes, with the new value.
    pub changes: Vec<(usize, Value)>,
}

impl Column {
    pub fn new(name: String, kind: ColumnKind) -> Self {
        Self { name, kind, relevance: Relevance::default(), word: None, changes: Vec::new() }
    }

    /// Rows must be recorded in order.
    pub fn record(&mut self, row: usize, value: Value) {
        if self.changes.last().is_none_or(|(_, last)| *last != value) {
            self.changes.push((row, value));
        }
    }

    pub fn at(&self, row: usize) -> Option<&Value> {
        self.changes[..self.changes.partition_point(|&(changed, _)| changed <= row)].last().map(|(_, value)| value)
    }
}
