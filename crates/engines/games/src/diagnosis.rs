//! Finds all minimal sets of guarantees that lose the game.
//!
//! More guarantees never help the component. So a set that wins settles its subsets, and a conflict its supersets. Both
//! are kept as diagrams over the selectors, and a largest set that is in neither is played next.

use fusee_diagrams::Bdd;

use crate::arena::Arena;
use crate::game::{Defeat, Play};
use crate::stop::Attempt;
use crate::{Conflict, Contract};

/// Each separate conflict doubles the largest sets that win. After this many, a finite game is played for all at once.
const MOST_WINS: usize = 64;

struct Diagnosis<'s, 'a> {
    arena: &'s mut Arena<'a>,
    /// The sets that are known to win.
    winning: Bdd,
    /// The sets that hold a conflict that has been found.
    explained: Bdd,
}

/// Starts from the defeat of all guarantees. The conflicts that have been added stay valid if it stops.
pub fn diagnose(arena: &mut Arena, contract: &Contract, defeat: Defeat, conflicts: &mut Vec<Conflict>) -> Attempt<()> {
    let mut diagnosis = Diagnosis { arena, winning: Bdd::FALSE, explained: Bdd::FALSE };
    diagnosis.add_winner(&[])?;
    conflicts.push(diagnosis.explain(contract, defeat)?);
    let mut wins = 0;
    while let Some(guarantees) = diagnosis.largest_unsettled()? {
        if let Some(defeat) = diagnosis.defeat(&guarantees, usize::MAX)? {
            conflicts.push(diagnosis.explain(contract, defeat)?);
            continue;
        }
        wins += 1;
        if wins == MOST_WINS && !diagnosis.arena.has_registers() && diagnosis.arena.defined.is_true() {
            diagnosis.winning = !&diagnosis.arena.lost_selections()?;
        }
    }
    Ok(())
}

impl Diagnosis<'_, '_> {
    fn largest_unsettled(&mut self) -> Attempt<Option<Vec<usize>>> {
        let Arena { space, guarantees, .. } = self.arena;
        let unsettled = space.kernel.and(&!&self.winning, &!&self.explained)?;
        if unsettled.is_false() {
            return Ok(None);
        }
        let mut selected = vec![true; space.kernel.variables()];
        space.kernel.satisfy(&unsettled, &mut selected);
        Ok(Some(guarantees.keys().copied().filter(|clause| selected[guarantees[clause].selector as usize]).collect()))
    }

    fn add_winner(&mut self, winner: &[usize]) -> Attempt<()> {
        let Arena { space, guarantees, .. } = self.arena;
        let others = guarantees.iter().filter(|(clause, _)| !winner.contains(clause));
        let subsets = space.kernel.cube(others.map(|(_, guarantee)| (guarantee.selector, false)));
        self.winning = space.kernel.or(&self.winning, &subsets)?;
        Ok(())
    }

    fn defeat(&mut self, guarantees: &[usize], most_rounds: usize) -> Attempt<Option<Defeat>> {
        let selectors: Vec<_> = guarantees.iter().map(|clause| self.arena.guarantees[clause].selector).collect();
        if self.arena.space.kernel.evaluate(&self.winning, |selector| selectors.contains(&selector)) {
            return Ok(None);
        }
        match self.arena.play(guarantees, most_rounds)? {
            Play::Lost(defeat) => Ok(Some(defeat)),
            Play::Won => self.add_winner(guarantees).map(|()| None),
            Play::Open => Ok(None),
        }
    }

    fn explain(&mut self, contract: &Contract, mut defeat: Defeat) -> Attempt<Conflict> {
        // It is cheap to drop what the present defeat does not need. Only the few that are left get full games.
        let mut stride = defeat.guarantees.len();
        while stride > 1 {
            stride = stride.div_ceil(2);
            defeat = self.shrunk(defeat, stride, true)?;
        }
        let defeat = self.shrunk(defeat, 1, false)?;
        let run = self.arena.deadlock(contract, &defeat)?;
        let Arena { space, guarantees, .. } = self.arena;
        let supersets = space.kernel.set_of(defeat.guarantees.iter().map(|clause| guarantees[clause].selector));
        self.explained = space.kernel.or(&self.explained, &supersets)?;
        Conflict::confirmed(contract, &defeat.guarantees, run)
    }

    /// Drops each stretch of guarantees without which the game is still lost, and just as soon if that is asked for.
    fn shrunk(&mut self, mut defeat: Defeat, stride: usize, as_soon: bool) -> Attempt<Defeat> {
        for stretch in defeat.guarantees.clone().chunks(stride) {
            let rest: Vec<usize> =
                defeat.guarantees.iter().copied().filter(|clause| !stretch.contains(clause)).collect();
            let most_rounds = if as_soon { defeat.rounds.len() } else { usize::MAX };
            defeat = self.defeat(&rest, most_rounds)?.unwrap_or(defeat);
        }
        Ok(defeat)
    }
}
