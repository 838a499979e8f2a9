//! Decides `AG EF goal` for a system without deadlocks or fairness that some inputs make forget its past.
//!
//! After those inputs every state is one and the same, or nearly, and it is enough that this has a way to the goal.

use fusee_circuit::{Lit, Node, Run, System, states};
use fusee_core::{Exhausted, Turn};

use crate::forgetting::{Known, reset};
use crate::homing::{reach, starting_at};

/// Gives nothing if it cannot tell, and otherwise a run from `start` to a state without a way to the goal, if there is one.
pub(crate) fn decide_by_reset(
    system: &System,
    start: Vec<bool>,
    goal: Lit,
    seed: u64,
    turn: &Turn,
) -> Result<Option<Option<Run>>, Exhausted> {
    let (known, mut steps) = reset(system, seed, turn)?;
    let (surely, sure_goal) = with_unknowns(system, &known, goal);
    if reach(&surely, sure_goal, turn)?.is_some() {
        return Ok(Some(None));
    } else if known.contains(&None) {
        return Ok(None);
    }
    // The last state is lost, and so is every one after the first that is.
    let states = states(system, &Run { initial: start.clone(), steps: steps.clone(), loop_start: None });
    let (mut safe, mut lost) = (0, steps.len());
    while safe < lost {
        let middle = safe.midpoint(lost);
        (safe, lost) = if reach(&starting_at(system, &states[middle]), goal, turn)?.is_some() {
            (middle + 1, lost)
        } else {
            (safe, middle)
        };
    }
    steps.truncate(lost);
    Ok(Some(Some(Run { initial: start, steps, loop_start: None })))
}

/// A system that starts from what is known, and the literal that says in it that the goal surely holds.
fn with_unknowns(system: &System, known: &Known, goal: Lit) -> (System, Lit) {
    let mut surely = System::default();
    let mut sure = vec![Lit::FALSE; 2 * system.aig.nodes().len()];
    sure[Lit::TRUE.index()] = Lit::TRUE;
    let is_all_known = !known.contains(&None);
    // The latches of the new system, each with the literal of the old one that it follows.
    let mut followed = Vec::new();
    for (latch, &value) in system.latches.iter().zip(known) {
        let mut rail = |negated: bool| {
            followed.push(latch.next.negated_if(negated));
            surely.add_latch(Some(value == Some(!negated)), latch.label).1
        };
        let high = rail(false);
        (sure[latch.now.index()], sure[(!latch.now).index()]) = (high, if is_all_known { !high } else { rail(true) });
    }
    for input in &system.inputs {
        let lit = surely.add_input(input.label);
        (sure[input.lit.index()], sure[(!input.lit).index()]) = (lit, !lit);
    }
    for (node, kind) in system.aig.nodes().iter().enumerate() {
        if let Node::And(left, right) = *kind {
            sure[2 * node] = surely.aig.and(sure[left.index()], sure[right.index()]);
            sure[2 * node + 1] = surely.aig.or(sure[(!left).index()], sure[(!right).index()]);
        }
    }
    surely.latches.iter_mut().zip(followed).for_each(|(latch, next)| latch.next = sure[next.index()]);
    (surely, sure[goal.index()])
}
