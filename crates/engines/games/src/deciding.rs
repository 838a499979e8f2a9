//! Decides a contract part by part.

use fusee_core::{Budget, Turn};

use crate::arena::Arena;
use crate::diagnosis::diagnose;
use crate::game::Play;
use crate::stop::{Attempt, Stop};
use crate::{Conflict, Contract};

/// Each part gets this many rounds before any gets more, so that one that never ends hides no early defeat.
const FIRST_ROUNDS: usize = 4;

#[derive(Clone, Debug)]
pub struct Findings {
    pub parts: Vec<Part>,
    /// Whether the environment can meet the assumptions for ever. It is asked only if every part is realizable.
    pub can_keep_assumptions: Option<Result<bool, Stop>>,
    /// Whether an assumption reads the outputs of the step in which it is to be met.
    pub assumes_outputs: bool,
    pub has_used_z3: bool,
}

/// Guarantees that share no output with the others.
#[derive(Clone, Debug)]
pub struct Part {
    /// Positions among the clauses.
    pub guarantees: Vec<usize>,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Realizable,
    /// With all its conflicts, unless the search for them was stopped.
    Unrealizable {
        conflicts: Vec<Conflict>,
        stop: Option<Stop>,
    },
    Unknown(Stop),
}

pub fn decide(contract: &Contract, budget: Budget) -> Findings {
    let turn = Turn::alone(budget);
    let mut findings =
        Findings { parts: Vec::new(), can_keep_assumptions: None, assumes_outputs: false, has_used_z3: false };
    let (mut arenas, mut begun) = (Vec::new(), Vec::new());
    for guarantees in contract.parts() {
        match Arena::new(contract, &guarantees, &turn) {
            Ok(arena) => arenas.push((guarantees, arena)),
            Err(stop) => findings.parts.push(Part { guarantees, outcome: Outcome::Unknown(stop) }),
        }
    }
    // The parts share one timeout, so those that are likely to be quick go first.
    arenas.sort_by_key(|(_, arena)| arena.space.kernel.variables());
    for (guarantees, mut arena) in arenas {
        findings.assumes_outputs |= arena.assumes_outputs();
        let play = arena.play(&guarantees, FIRST_ROUNDS);
        arena.space.solver.rest();
        begun.push((guarantees, arena, play));
    }
    begun.sort_by_key(|(_, arena, play)| (arena.has_registers(), !matches!(play, Ok(Play::Lost(_)))));
    for (guarantees, mut arena, play) in begun {
        let outcome = finish(&mut arena, contract, &guarantees, play).unwrap_or_else(Outcome::Unknown);
        findings.has_used_z3 |= arena.space.solver.has_answered;
        findings.parts.push(Part { guarantees, outcome });
    }
    findings.parts.sort_by(|one, other| one.guarantees.cmp(&other.guarantees));
    if findings.parts.iter().all(|part| matches!(part.outcome, Outcome::Realizable)) {
        let arena = Arena::new(contract, &[], &turn);
        findings.can_keep_assumptions = Some(arena.and_then(|mut arena| arena.can_keep_assumptions()));
    }
    findings
}

fn finish(arena: &mut Arena, contract: &Contract, guarantees: &[usize], play: Attempt<Play>) -> Attempt<Outcome> {
    match play? {
        Play::Open => {
            let play = arena.play(guarantees, usize::MAX);
            finish(arena, contract, guarantees, play)
        }
        Play::Won => Ok(Outcome::Realizable),
        Play::Lost(defeat) => {
            let mut conflicts = Vec::new();
            match diagnose(arena, contract, defeat, &mut conflicts).err() {
                Some(bug @ Stop::Bug(_)) => Err(bug),
                stop => {
                    conflicts.sort_by(|one, other| one.guarantees.cmp(&other.guarantees));
                    Ok(Outcome::Unrealizable { conflicts, stop })
                }
            }
        }
    }
}
