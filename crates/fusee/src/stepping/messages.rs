//! What a person and a simulation say to each other.

use fusee_core::{Choice, Located, Offer, Trace, Value};
use serde::{Deserialize, Serialize};

use crate::TraceFormat;

/// Each gets one [`Reply`].
#[derive(Clone, Debug, Deserialize)]
pub struct Command {
    /// The row that it is about. A step from there replaces the rows after it.
    pub row: usize,
    pub order: Order,
    #[serde(default)]
    pub focus: Focus,
}

/// What the outlook is to show.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Focus {
    /// Asks for zones, and for all the transitions that other delays would have allowed.
    pub is_symbolic: bool,
    /// The process or instance whose disabled transitions are to be explained.
    pub explained: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Look,
    Take(Step),
    /// Asks what a step of a statechart would do.
    Preview(Step),
    /// Lets time pass in timed automata.
    Wait(String),
    /// Takes up to this many random steps, for as long as a person would not notice the wait.
    Random(usize),
    /// A circuit then starts with these values.
    Restart(Vec<(String, String)>),
    /// Replaces the run by as much of a trace as the model can do.
    Follow {
        trace: Trace,
        /// Whether it comes from an earlier version of the model, so that what follows from its steps may differ.
        is_loose: bool,
    },
    Save(TraceFormat),
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Step {
    /// A position among the options of the row.
    pub option: usize,
    /// Such as `2`, `1.5` or `3/2`, in place of the one that is proposed.
    pub delay: Option<String>,
    /// Fields with values: further inputs of a statechart, or all that is asked of the step of a circuit.
    pub values: Vec<(String, String)>,
}

#[derive(Debug, Default, Serialize)]
pub struct Reply {
    /// Only in the first reply, which answers no command.
    pub cast: Option<Cast>,
    pub change: Option<Change>,
    pub outlook: Option<Outlook>,
    /// The state before a step, and after it.
    pub preview: Option<Trace>,
    pub file: Option<String>,
    /// Why the command was not carried out, or not to its end.
    pub refusal: Option<String>,
}

/// What does not change during a simulation.
#[derive(Debug, Default, Serialize)]
pub struct Cast {
    /// The processes, or the instances of statecharts.
    pub members: Vec<String>,
    pub fields: Vec<Field>,
    pub formats: Vec<TraceFormat>,
}

/// An input event of a statechart, or an input or variable of a circuit.
#[derive(Debug, Serialize)]
pub struct Field {
    pub name: String,
    /// What its value looks like. It is empty for an event without parameters.
    pub hint: String,
    /// All its values, if it has names for them.
    pub values: Vec<String>,
}

/// The run from row `from` on is now this, whose row 0 is that row. Its times count from the start of the run.
#[derive(Debug, Serialize)]
pub struct Change {
    pub from: usize,
    pub rows: Trace,
}

/// What is to be said about one row.
#[derive(Debug, Default, Serialize)]
pub struct Outlook {
    pub row: usize,
    pub options: Vec<Possibility>,
    pub clocks: Vec<(String, Value)>,
    /// In symbolic time, the clocks meet all the constraints of one of these.
    pub zones: Vec<Vec<String>>,
    pub disabled: Vec<Disabled>,
    /// Why no step follows.
    pub ending: Vec<String>,
    pub fault: Option<Located>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Possibility {
    Timed(Choice),
    Untimed(Offer),
}

#[derive(Debug, Serialize)]
pub struct Disabled {
    /// Such as `Red → Green`.
    pub arrow: String,
    /// Which edge of the process it is, as a trace counts them.
    pub edge: Option<usize>,
    /// Whether it leaves an active location or state.
    pub is_near: bool,
    pub reasons: Vec<String>,
    pub place: Located,
}
