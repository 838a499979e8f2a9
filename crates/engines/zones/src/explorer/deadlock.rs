//! Finds the valuations of a state from which no transition is possible, now or later.

use fusee_core::Exhausted;

use super::layout::Passage;
use super::{Explorer, Flow, exhaustion};
use crate::zone::{Bound, Constraint, sum};

/// The valuations that are no deadlock.
#[derive(Default)]
pub(super) struct Escapes {
    collecting: bool,
    /// Whether the whole zone is one.
    everywhere: bool,
    sets: Vec<Vec<Constraint>>,
    /// How time passes in the state. Its constraints are all of the invariants.
    pub passage: Passage,
}

impl Escapes {
    #[inline(always)]
    pub fn stop_collecting(&mut self) {
        self.collecting = false;
    }
}

impl<B: Bound> Explorer<'_, B> {
    /// Follows [`Self::load`]. Keeps only what satisfies all the invariants, which extrapolation may have lifted.
    pub fn apply_invariants(&mut self) -> Result<(), Exhausted> {
        // It did not stop on arrival, and gives the same now.
        _ = self.evaluate_invariants();
        let mark = self.window.mark();
        self.window.narrow_all(mark, &self.passage.constraints);
        self.window.keep();
        std::mem::swap(&mut self.escapes.passage, &mut self.passage);
        self.escapes.passage.allowed = false;
        if self.hurried == 0 {
            exhaustion(self.has_urgent_synchronisation().map(|urgent| self.escapes.passage.allowed = !urgent))?;
        }
        let ceilings = self.layout.bounded().iter().map(|&ceiling| self.layout.constraint(ceiling));
        self.escapes.passage.constraints.extend(ceilings);
        Ok(())
    }

    /// Follows [`Self::apply_invariants`]. The next walk over the transitions then finds the deadlocks.
    pub fn close_under_delay(&mut self) {
        self.elapse();
        self.escapes.sets.clear();
        (self.escapes.collecting, self.escapes.everywhere) = (true, false);
    }

    /// Spares the next walk the search for deadlocks.
    pub fn skip_deadlocks(&mut self) {
        self.escapes.stop_collecting();
    }

    pub(super) fn elapse(&mut self) {
        self.window.elapse(&self.escapes.passage);
    }

    #[inline(always)]
    pub(super) fn note_escape(&mut self) {
        if self.escapes.collecting {
            let part = self.window.trail().to_vec();
            let set = if part.is_empty() { part } else { self.before(&part) };
            self.escapes.everywhere = set.is_empty();
            self.escapes.collecting = !set.is_empty();
            self.escapes.sets.extend(Some(set).filter(|set| !set.is_empty()));
        }
    }

    /// The valuations of the whole zone from which a delay leads into a part of it.
    pub(super) fn before(&mut self, part: &[Constraint]) -> Vec<Constraint> {
        let passage = &self.escapes.passage;
        let mut set = Vec::new();
        for &wait in part {
            if !passage.allowed || !passage.runs_into(wait.negated()) {
                set.push(wait);
                continue;
            }
            // What must be waited for has to come no later than each deadline.
            for &deadline in part.iter().chain(&passage.constraints).filter(|&&other| passage.runs_into(other)) {
                let bound = sum(wait.bound, deadline.bound);
                if wait.left == deadline.right {
                    set.push(Constraint { left: deadline.left, right: wait.right, bound });
                } else if wait.right == deadline.left {
                    set.push(Constraint { left: wait.left, right: deadline.right, bound });
                } else {
                    self.inexact = true;
                }
            }
        }
        set.retain(|&constraint| !self.window.always_holds(constraint));
        set
    }

    /// Calls `then` for each convex part of the window, and tells whether it is deadlocked.
    pub(super) fn split_by_deadlock(&mut self, then: &mut dyn FnMut(&mut Self, bool) -> Flow) -> Flow {
        if self.escapes.everywhere {
            return then(self, false);
        }
        let sets = self.escapes.sets.clone();
        self.avoid_all(&sets, &mut |this| then(this, true))?;
        for set in &sets {
            let mark = self.window.mark();
            if self.window.narrow_all(mark, set) {
                then(self, false)?;
            }
            self.window.undo(mark);
        }
        Ok(())
    }
}
