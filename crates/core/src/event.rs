//! What a library call yields.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Action, Answer, Located, Progress, ScenarioAnswer, Table, Trace, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Diagnostic(Located),
    /// A run that shows what the diagnostic just before it is about.
    Illustration(Trace),
    /// The index and text of each property that is about to be answered.
    Planned(Vec<(usize, String)>),
    Progress(Progress),
    Answer(Box<Answer>),
    /// The answers so far, side by side.
    Table(Table),
    Summary(Summary),
    /// A simulated run, and the steps that could follow it.
    Run {
        trace: Trace,
        next: Vec<Choice>,
        /// For a circuit, instead of `next`.
        #[serde(default)]
        offers: Vec<Offer>,
    },
    /// The trace of the property at `index` (0 for the only one of a call) in the file format that was asked for.
    TraceFile {
        index: usize,
        contents: String,
    },
    Suite(SuiteReport),
    /// Files to write together, each unless that would overwrite somebody's work.
    Files(Vec<OutputFile>),
    /// What an earlier run may have written and those files supersede. Each is to go, unless it is somebody's work.
    Obsolete(Vec<PathBuf>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutputFile {
    pub path: PathBuf,
    pub contents: String,
}

/// What a generated test suite covers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuiteReport {
    pub criteria: Vec<String>,
    pub goals: Vec<GoalReport>,
    pub tests: usize,
    /// Of all the tests together.
    pub cycles: usize,
    /// What the goals that are unreachable rest on.
    pub assumes: String,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GoalReport {
    pub criterion: String,
    pub goal: String,
    /// Each as a file and a line.
    pub places: Vec<String>,
    #[serde(flatten)]
    pub status: GoalStatus,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum GoalStatus {
    Covered { test: String },
    Unreachable,
    Unknown { reason: String },
}

/// What a model holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub language: String,
    /// How many there are of each kind of part.
    pub counts: Vec<(String, usize)>,
    pub processes: Vec<String>,
    /// The notable features of the language that the model uses.
    pub features: Vec<String>,
    pub properties: Vec<(usize, String)>,
    /// In decimal, since it can be of any size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reachable_states: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<RequirementReport>,
    /// Those of each property of a redundant system, by its index.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scenarios: Vec<(usize, Vec<ScenarioAnswer>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// What a requirement says and means. What it lacks is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RequirementReport {
    pub index: usize,
    pub id: String,
    pub project: String,
    pub parent: String,
    pub rationale: String,
    pub text: String,
    /// `sentence`, `free-form` or `invalid`.
    pub kind: String,
    pub is_assumption: bool,
    pub fields: Vec<FieldReport>,
    pub meaning: String,
    /// Of a finite run.
    pub future: String,
    pub future_infinite: String,
    pub past: String,
    pub pctl: String,
}

/// A field of a sentence, with its bytes in the text of the requirement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldReport {
    pub name: String,
    pub text: String,
    pub start: usize,
    pub end: usize,
}

/// One of the steps that a circuit can take next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub inputs: Vec<(String, Value)>,
    /// The variables that it changes.
    pub changes: Vec<(String, Value)>,
}

/// A step that a simulation can take next, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub action: Action,
    /// The delay that is used unless another is asked for.
    pub delay: Value,
    /// All the delays after which the step is possible, in words.
    pub window: String,
}
