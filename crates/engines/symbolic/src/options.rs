//! How questions are decided. No option changes a verdict, though a forced engine may not reach one.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// By default all that suit a question race.
    pub engine: Option<Engine>,
    /// Leaves the circuit as it is, instead of simplifying it and cutting the cone of each question.
    pub keeps_circuit: bool,
    /// With the engine `bmc`, looks for no counterexample with more steps than this.
    pub bound: Option<usize>,
    pub seed: u64,
    /// Spends at least these seconds on looking for a shorter trace, unless it is clear sooner that there is none.
    pub shortening: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Bmc,
    Induction,
    Ic3,
    Bdd,
}

impl Engine {
    /// Each with its name and what it does.
    pub const ALL: [(Self, &'static str, &'static str); 4] = [
        (Self::Bmc, "bmc", "bounded model checking, which only refutes"),
        (Self::Induction, "induction", "k-induction"),
        (Self::Ic3, "ic3", "IC3, also for liveness and for AG EF"),
        (Self::Bdd, "bdd", "binary decision diagrams, which take every question"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}
