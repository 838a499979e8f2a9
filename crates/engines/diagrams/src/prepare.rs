//! Rewrites a system into a form that suits diagrams. Its latches and inputs keep their positions and their meaning.

use fusee_circuit::{Aig, Label, Lit, Node, System};

use crate::compile::conjuncts;

/// The most gates in a premise that is repeated for each conjunct of its conclusion.
const LARGEST_PREMISE: u32 = 64;
/// The fewest gates in a conclusion that is worth splitting.
const SMALLEST_SPLIT: u32 = 8;

pub fn prepare(system: &mut System) {
    record_premises(system);
    system.step_constraints = split(&mut system.aig, &system.step_constraints);
}

/// Fixpoints remove states, not steps, so a premise of compassion that reads inputs is kept in a new latch.
fn record_premises(system: &mut System) {
    for pair in 0..system.compassion.len() {
        let premise = system.compassion[pair][0];
        let cone = system.aig.cone([premise]);
        if system.inputs.iter().any(|input| cone[input.lit.node()]) {
            let (latch, recorded) = system.add_latch(Some(false), Label::default());
            system.latches[latch].next = premise;
            system.compassion[pair][0] = recorded;
        }
    }
}

/// For each node, its gates if none were shared.
fn tree_sizes(aig: &Aig) -> Vec<u32> {
    let mut sizes = vec![0u32; aig.nodes().len()];
    for (node, kind) in aig.nodes().iter().enumerate() {
        if let Node::And(left, right) = kind {
            sizes[node] = sizes[left.node()].saturating_add(sizes[right.node()]).saturating_add(1);
        }
    }
    sizes
}

/// Turns `p -> (a & b)` into `p -> a` and `p -> b`, which show what depends on what and can go to different clusters.
fn split(aig: &mut Aig, constraints: &[Lit]) -> Vec<Lit> {
    let sizes = tree_sizes(aig);
    let size = |lit: Lit| sizes[lit.node()];
    // Shared gates could make the number of parts exponential.
    let mut room = sizes.len();
    let mut pending: Vec<(Lit, Lit)> = conjuncts(aig, constraints).into_iter().map(|lit| (Lit::TRUE, lit)).collect();
    let mut parts = Vec::new();
    while let Some((premise, lit)) = pending.pop() {
        let mut cases = match (aig.as_negated_choice(lit.node()), aig.nodes()[lit.node()]) {
            (Some([condition, then, otherwise]), _) => {
                let [then, otherwise] = [then, otherwise].map(|branch| branch.negated_if(!lit.is_negated()));
                if then == !otherwise { Vec::new() } else { vec![(condition, then), (!condition, otherwise)] }
            }
            (_, Node::And(left, right)) if !lit.is_negated() => vec![(Lit::TRUE, left), (Lit::TRUE, right)],
            (_, Node::And(left, right)) => vec![if size(left) < size(right) { (left, !right) } else { (right, !left) }],
            _ => Vec::new(),
        };
        if room < 2
            || size(lit) < SMALLEST_SPLIT
            || cases.iter().any(|&(condition, _)| size(condition) > LARGEST_PREMISE)
        {
            cases.clear();
        }
        parts.extend(cases.is_empty().then(|| aig.implies(premise, lit)));
        room -= cases.len();
        pending.extend(cases.into_iter().map(|(condition, conclusion)| (aig.and(premise, condition), conclusion)));
    }
    parts
}
