//! What is said about one property.

use serde::{Deserialize, Serialize};

use crate::{Located, Place, Realizability, ScenarioAnswer, Trace, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Holds,
    Fails,
    Value,
    Unknown,
    Error,
}

impl Verdict {
    /// The verdict on several things together is the first of these that any has.
    pub const WORST_FIRST: [Self; 5] = [Self::Fails, Self::Error, Self::Unknown, Self::Value, Self::Holds];

    pub fn word(self) -> &'static str {
        match self {
            Verdict::Holds => "holds",
            Verdict::Fails => "fails",
            Verdict::Value => "value",
            Verdict::Unknown => "unknown",
            Verdict::Error => "error",
        }
    }
}

/// The value that a query asked for: a number, `"infinity"`, `"undefined"` or a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Quantity {
    One(Value),
    Several(Vec<Quantity>),
}

impl std::fmt::Display for Quantity {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Quantity::One(Value::Real(number)) => crate::digits(*number).fmt(f),
            Quantity::One(value) => value.fmt(f),
            Quantity::Several(values) => {
                write!(f, "[{}]", values.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// A value along one random run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub name: String,
    /// Counted from 1.
    pub run: u64,
    /// Times with their values, joined by straight lines.
    pub points: Vec<[f64; 2]>,
}

/// How a number is spread over random runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// What the number is.
    pub measure: String,
    /// Each bucket reaches from one edge up to, but not including, the next.
    pub edges: Vec<f64>,
    pub counts: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    pub seconds: f64,
    /// States kept at the end.
    pub states: u64,
    /// States whose successors were computed.
    pub explored: u64,
    pub transitions: u64,
    /// The memory that the search held.
    pub bytes: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub runs: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl std::ops::AddAssign<&Stats> for Stats {
    fn add_assign(&mut self, other: &Stats) {
        self.seconds += other.seconds;
        self.states += other.states;
        self.explored += other.explored;
        self.transitions += other.transitions;
        self.bytes += other.bytes;
        self.runs += other.runs;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// Counted from 1, in the source tool's order.
    pub index: usize,
    pub property: String,
    pub verdict: Verdict,
    /// Where the property is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// Which of several models it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The trace on which a monitor gives this answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// How that trace violates the property, line by line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub explanation: Vec<String>,
    /// Why the verdict is `unknown` or `error`, or why a trace does not replay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Quantity>,
    /// The value that a constant with a range had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swept: Option<i32>,
    /// All the constants that it is about, if the model stores some for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<(String, String)>,
    /// Of a value that is estimated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// How many of the random runs had the property.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub successes: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub curves: Vec<Curve>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub histogram: Option<Histogram>,
    /// The value in words, one line per item, which also tells whether a bound is attained.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub readings: Vec<String>,
    /// The verdict that the file says this property should have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<Verdict>,
    /// What must be read with the verdict, such as that it holds for an empty reason.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What the verdict assumes about time and inputs, in words that can follow it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assumes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    pub stats: Stats,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    /// The expression that went wrong at the end of the trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Located>,
    /// For a requirement of a redundant system.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scenarios: Vec<ScenarioAnswer>,
    /// For the requirements of a component.
    #[serde(flatten)]
    pub realizability: Option<Realizability>,
}

impl Answer {
    pub fn new(index: usize, property: impl Into<String>, verdict: Verdict) -> Self {
        Self {
            index,
            property: property.into(),
            verdict,
            place: None,
            model: None,
            log: None,
            explanation: Vec::new(),
            reason: None,
            value: None,
            swept: None,
            settings: Vec::new(),
            interval: None,
            successes: None,
            curves: Vec::new(),
            histogram: None,
            readings: Vec::new(),
            expected: None,
            notes: Vec::new(),
            assumes: None,
            engine: None,
            stats: Stats::default(),
            trace: None,
            fault: None,
            scenarios: Vec::new(),
            realizability: None,
        }
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    /// The verdict whose mark it gets: a failure that is expected is no cause for alarm, and its absence is.
    pub fn standing(&self) -> Verdict {
        match self.verdict {
            Verdict::Holds | Verdict::Fails if self.is_unwanted() => Verdict::Fails,
            Verdict::Fails => Verdict::Holds,
            other => other,
        }
    }

    /// What to say after a verdict that was expected to be `fails`.
    pub fn surprise(&self) -> Option<&'static str> {
        match (self.verdict, self.expected?) {
            (Verdict::Fails, Verdict::Fails) => Some(", as expected"),
            (Verdict::Holds, Verdict::Fails) => Some(", but was expected to fail"),
            _ => None,
        }
    }

    /// Whether this answer should fail a build.
    pub fn is_unwanted(&self) -> bool {
        match self.verdict {
            Verdict::Holds | Verdict::Fails => self.verdict != self.expected.unwrap_or(Verdict::Holds),
            Verdict::Error => true,
            Verdict::Value | Verdict::Unknown => false,
        }
    }
}
