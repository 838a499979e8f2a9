//! Finite transition systems.

use crate::{Aig, Lit};

/// A state is a value for each latch, and satisfies the invariants. A step from it picks values for the inputs that
/// satisfy the step constraints, and leads to the values of the next-state functions if those are a state.
///
/// So a state can be a deadlock only if there are invariants or step constraints. Every leaf is a latch or an input.
#[derive(Clone, Debug, Default)]
pub struct System {
    pub aig: Aig,
    pub latches: Vec<Latch>,
    pub inputs: Vec<Input>,
    /// What an initial state satisfies, besides the initial values. They read only latches.
    pub initial: Vec<Lit>,
    /// They read only latches.
    pub invariants: Vec<Lit>,
    pub step_constraints: Vec<Lit>,
    /// On a fair path each holds infinitely often. They may read the inputs of the step that leaves the state.
    pub justice: Vec<Lit>,
    /// On a fair path, the second of each holds infinitely often if the first does.
    pub compassion: Vec<[Lit; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Latch {
    pub now: Lit,
    pub next: Lit,
    pub initial: Option<bool>,
    pub label: Label,
}

#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub lit: Lit,
    pub label: Label,
}

/// Where a bit comes from, as a hint for ordering decision diagrams. It changes no answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The variable that it belongs to, or whose next value it picks. They count in the order of declaration.
    pub variable: Option<u32>,
    /// 0 is the least significant.
    pub bit: u32,
    /// Its position in the order that the user gave.
    pub rank: Option<u32>,
}

impl System {
    /// Adds a latch that keeps its value until it is given a next-state function, and gives its position.
    pub fn add_latch(&mut self, initial: Option<bool>, label: Label) -> (usize, Lit) {
        let now = self.aig.leaf();
        self.latches.push(Latch { now, next: now, initial, label });
        (self.latches.len() - 1, now)
    }

    pub fn add_input(&mut self, label: Label) -> Lit {
        let lit = self.aig.leaf();
        self.inputs.push(Input { lit, label });
        lit
    }

    /// Whether it is plain that every state has a successor.
    pub fn is_total(&self) -> bool {
        self.invariants.is_empty() && self.step_constraints.is_empty()
    }

    /// Whether its value belongs to a step, and not to a state alone.
    pub fn reads_inputs(&self, lit: Lit) -> bool {
        let inside = self.aig.cone([lit]);
        self.inputs.iter().any(|input| inside[input.lit.node()])
    }

    pub fn has_fairness(&self) -> bool {
        !self.justice.is_empty() || !self.compassion.is_empty()
    }
}

/// A path from an initial state. With `n` steps it has the states 0 to `n`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// A value for each latch.
    pub initial: Vec<bool>,
    /// For each step, a value for each input.
    pub steps: Vec<Vec<bool>>,
    /// The last state is this earlier one again, so the steps from there repeat for ever.
    pub loop_start: Option<usize>,
}
