//! Turns step constraints into logic, so that they need not be kept in every cone and cannot cause a deadlock.
//!
//! A constraint `input or rest` only forbids the input to be false where the rest is. Forcing the input to be true
//! there gives the same steps, and no constraint.

use crate::rebuild::Part;
use crate::{Lit, Node, Reduction, System};

/// How many nodes may be visited to see that no input is forced by way of itself.
const EFFORT: usize = 5_000_000;
const MOST_DISJUNCTS: usize = 32;

/// Keeps every latch and the roots. Gives nothing if no constraint can go.
pub fn totalise(original: &System, roots: &[Lit]) -> Option<Reduction> {
    if original.step_constraints.is_empty() {
        return None;
    }
    let mut system = original.clone();
    let mut inputs = vec![None; system.aig.nodes().len()];
    original.inputs.iter().for_each(|input| inputs[input.lit.node()] = Some(input.label));
    let (mut replacements, mut visited, mut effort) = (vec![None; inputs.len()], Vec::new(), 0);
    system.step_constraints.clear();
    for (round, &constraint) in original.step_constraints.iter().enumerate() {
        let (free, mut rest): (Vec<Lit>, Vec<Lit>) =
            disjuncts(original, constraint).into_iter().partition(|lit| inputs[lit.node()].is_some());
        // Marks all that the rest depends on.
        let mut pending = if free.is_empty() { Vec::new() } else { rest.clone() };
        visited.resize(system.aig.nodes().len(), usize::MAX);
        while let Some(lit) = pending.pop().filter(|_| effort < EFFORT) {
            effort += 1;
            if std::mem::replace(&mut visited[lit.node()], round) != round {
                match system.aig.nodes()[lit.node()] {
                    Node::And(left, right) => pending.extend([left, right]),
                    _ => pending.extend(replacements.get(lit.node()).copied().flatten()),
                }
            }
        }
        let is_alone = |lit: &Lit| free.iter().filter(|other| other.node() == lit.node()).count() == 1;
        let Some(&forced) = free.iter().find(|lit| visited[lit.node()] != round && is_alone(lit) && effort < EFFORT)
        else {
            system.step_constraints.push(constraint);
            continue;
        };
        rest.extend(free.iter().filter(|&&lit| lit != forced));
        let (wish, rest) = (system.add_input(inputs[forced.node()].take().unwrap_or_default()), system.aig.any(rest));
        replacements[forced.node()] =
            Some(system.aig.or(wish.negated_if(forced.is_negated()), !rest).negated_if(forced.is_negated()));
    }
    let all = vec![true; system.aig.nodes().len()];
    let roots: Vec<Lit> = roots.iter().copied().chain(original.inputs.iter().map(|input| input.lit)).collect();
    let part = Part { kept: &all, moving: &all, replacements: &replacements, initial: &system.initial, roots: &roots };
    (system.step_constraints.len() < original.step_constraints.len()).then(|| Reduction::of(&system, part))
}

fn disjuncts(system: &System, lit: Lit) -> Vec<Lit> {
    let (mut found, mut pending) = (Vec::new(), vec![lit]);
    while let Some(lit) = pending.pop() {
        match system.aig.nodes()[lit.node()] {
            Node::And(left, right) if lit.is_negated() && found.len() + pending.len() < MOST_DISJUNCTS => {
                pending.extend([!left, !right])
            }
            _ => found.push(lit),
        }
    }
    found
}
