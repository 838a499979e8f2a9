//! How a search is run. No option changes a verdict.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub trace: TraceKind,
    pub without: BTreeSet<Optimisation>,
    /// Starts at once what otherwise waits until a search has grown, so that small models exercise all of it.
    pub eager: bool,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TraceKind {
    /// The first that is found.
    #[default]
    Any,
    /// With the fewest transitions.
    Shortest,
    /// With the least total delay.
    Fastest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Optimisation {
    Compilation,
    Simd,
    NarrowBounds,
    ActiveClocks,
    LuBounds,
    Inclusion,
    Simulation,
    CatchUp,
    DeadVariables,
    Sharing,
    Dives,
    Walks,
    Untimed,
    LocalTime,
    Symmetry,
    Parts,
}

impl Optimisation {
    /// Each with its name and what it does.
    pub const ALL: [(Self, &'static str, &'static str); 16] = [
        (Self::Compilation, "compilation", "compile the guards and updates that run often"),
        (Self::Simd, "simd", "use the widest vector instructions of this processor"),
        (Self::NarrowBounds, "narrow-bounds", "keep zones in 16 or 32 bits where the constants allow"),
        (Self::ActiveClocks, "active-clocks", "leave out the clocks that will be reset before they are read"),
        (Self::LuBounds, "lu-bounds", "tell lower from upper bounds when abstracting zones"),
        (Self::Inclusion, "inclusion", "drop a zone that lies inside another"),
        (Self::Simulation, "simulation", "drop a zone that another can simulate"),
        (Self::CatchUp, "catch-up", "expand a zone first if it covers one that was expanded"),
        (Self::DeadVariables, "dead-variables", "forget a variable that will be set before it is read"),
        (Self::Sharing, "sharing", "answer several queries in one search"),
        (Self::Dives, "dives", "look for deep witnesses depth first, beside the main search"),
        (Self::Walks, "walks", "look for witnesses on random runs whose delays lean towards their bounds"),
        (Self::Untimed, "untimed", "try a proof that ignores the clocks"),
        (Self::LocalTime, "local-time", "let independent processes keep their own time"),
        (Self::Symmetry, "symmetry", "try a proof that treats interchangeable processes as one"),
        (Self::Parts, "parts", "try a proof on a few processes at a time"),
    ];
}

impl Options {
    pub(crate) fn uses(&self, optimisation: Optimisation) -> bool {
        !self.without.contains(&optimisation)
    }
}
