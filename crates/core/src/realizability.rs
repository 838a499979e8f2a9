//! Why the requirements of a component can or cannot be implemented. Requirements go by their ids.

use serde::{Deserialize, Serialize};

use crate::{Trace, Verdict};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Realizability {
    /// Minimal sets of requirements that cannot be implemented. The assumptions apply to each, and are in none.
    pub conflicts: Vec<Vec<String>>,
    /// Whether there are no others.
    pub conflicts_complete: bool,
    /// One for each conflict.
    pub deadlocks: Vec<Deadlock>,
    pub parts: Vec<IndependentPart>,
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deadlock {
    /// The id and the text of each requirement of the conflict.
    pub requirements: Vec<String>,
    /// It is legal up to its last inputs, which no outputs can answer.
    pub trace: Trace,
}

/// Requirements that share no output with the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IndependentPart {
    pub requirements: Vec<String>,
    pub verdict: Verdict,
}
