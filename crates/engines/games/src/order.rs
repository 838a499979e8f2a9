//! The order of the variables in the diagrams of a game.
//!
//! Leaves come in the order of their first use, with the bounds on one form together. A game mostly compares what is left
//! of timers. With their bits interleaved, that takes a few nodes for each bit, but exponentially many in the number of
//! timers. Kept apart, it takes a few nodes for each step.

use foldhash::HashMap;
use fusee_circuit::Node;
use fusee_diagrams::Variable;

use crate::lowering::Circuit;
use crate::space::Space;

/// The bits of a long counter.
const LONG: usize = 5;
const MOST_INTERLEAVED: usize = 3;

/// Gives the node of each leaf its variable.
pub fn place(circuit: &Circuit, space: &mut Space) -> HashMap<usize, Variable> {
    let (latches, nodes) = (&circuit.system.latches, circuit.system.aig.nodes());
    let mut keys: Vec<_> = (0..nodes.len()).map(|node| (None, node, None)).collect();
    let registers = latches.chunk_by(|one, other| one.label.variable == other.label.variable);
    let counters: Vec<_> = registers.filter(|bits| bits.len() >= LONG).collect();
    for counter in &counters {
        for (latch, mirrored) in counter.iter().zip(counter.iter().rev()) {
            // Either way, one round of the game then shares most of its nodes with the round before.
            keys[latch.now.node()] = match counters.len() {
                ..=MOST_INTERLEAVED => (Some(latch.label.bit), latch.now.node(), None),
                _ => (None, mirrored.now.node(), None),
            };
        }
    }
    for family in Vec::from_iter(&circuit.leaves.bounds).chunk_by(|one, other| one.0.form == other.0.form) {
        let first = family.iter().map(|(_, leaf)| leaf.node()).min().unwrap_or_default();
        family.iter().for_each(|&(bound, leaf)| keys[leaf.node()] = (None, first, Some(bound)));
    }
    let mut leaves: Vec<usize> = (0..nodes.len()).filter(|&node| nodes[node] == Node::Leaf).collect();
    leaves.sort_by_key(|&node| keys[node]);
    let placed = leaves.into_iter().map(|node| match keys[node] {
        (.., Some(bound)) => (node, space.variable_of(bound.clone())),
        (.., None) => (node, space.add_bit()),
    });
    placed.collect()
}
