//! The strategies, and the numbers behind them.

use fusee_circuit::System;

use crate::kernel::{Direction, Upkeep};

/// Ways to work that complement each other. They change no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Finds the reachable states first, and stays inside them.
    Forward,
    /// Works back from the property, without the reachable states.
    Backward,
}

impl Strategy {
    /// The best first.
    pub const ALL: &[Self] = &[Self::Forward, Self::Backward];
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub direction: Direction,
    /// The most nodes in the diagram of a gate inside the relation.
    pub cut_nodes: usize,
    /// The most nodes in a cluster of the relation.
    pub cluster_nodes: usize,
    /// The steps of the first attempt to make the relation one diagram.
    pub uniting_steps: u64,
    /// The most nodes in the layers that a search keeps in case a trace is needed.
    pub layer_nodes: usize,
    pub upkeep: Upkeep,
}

impl Settings {
    pub fn new(strategy: Strategy, system: &System) -> Self {
        let has_order = system.latches.iter().any(|latch| latch.label.rank.is_some());
        Self {
            direction: if strategy == Strategy::Backward { Direction::Backward } else { Direction::Forward },
            cut_nodes: 30_000,
            cluster_nodes: 2000,
            uniting_steps: if strategy == Strategy::Backward { 50_000 } else { 500_000 },
            layer_nodes: 200_000,
            upkeep: Upkeep::new(has_order),
        }
    }
}
