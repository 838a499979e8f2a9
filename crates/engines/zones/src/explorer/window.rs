//! The part of a state's zone that is being looked at.

use fearless_simd::Level;

use super::layout::Passage;
use crate::zone::{Bound, Ceiling, Constraint, Zone};

/// The slot of a clock that is not in the zone.
pub(super) const INACTIVE: u32 = u32::MAX;

/// Narrows a zone step by step, and takes the steps back.
pub(crate) struct Window<B> {
    /// The whole zone, and then one for each narrowing.
    zones: Vec<Zone<B>>,
    depth: usize,
    /// The constraints that made a difference.
    trail: Vec<Constraint>,
    /// For each clock.
    pub(super) slots: Vec<u32>,
    /// For each clock, the slot of the time that it runs with.
    pub(super) zeros: Vec<u32>,
    ceilings: Vec<Ceiling<B>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Mark {
    depth: usize,
    trail: usize,
}

impl<B: Bound> Window<B> {
    pub(super) fn new(level: Level, zeros: Vec<u32>) -> Self {
        Self {
            zones: vec![Zone::origin(level, 1)],
            depth: 0,
            trail: Vec::new(),
            slots: vec![INACTIVE; zeros.len()],
            zeros,
            ceilings: Vec::new(),
        }
    }

    pub fn whole(&self) -> &Zone<B> {
        &self.zones[0]
    }

    /// Takes all steps back.
    pub fn whole_mut(&mut self) -> &mut Zone<B> {
        self.undo(Mark { depth: 0, trail: 0 });
        &mut self.zones[0]
    }

    /// Makes the present part the whole.
    pub fn keep(&mut self) {
        self.zones.swap(0, self.depth);
        self.whole_mut();
    }

    pub(super) fn elapse(&mut self, passage: &Passage) {
        self.whole_mut();
        self.ceilings.clear();
        let ceilings = passage.constraints.iter().filter(|constraint| constraint.left != 0 && constraint.right == 0);
        self.ceilings.extend(ceilings.map(|ceiling| (self.slots[ceiling.left as usize], B::narrow(ceiling.bound))));
        passage.elapse(&mut self.zones[0], &self.slots, &self.ceilings);
    }

    #[inline(always)]
    pub fn zone(&self) -> &Zone<B> {
        &self.zones[self.depth]
    }

    pub fn trail(&self) -> &[Constraint] {
        &self.trail
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark { depth: self.depth, trail: self.trail.len() }
    }

    #[inline(always)]
    pub fn undo(&mut self, mark: Mark) {
        self.depth = mark.depth;
        self.trail.truncate(mark.trail);
    }

    /// Nothing if a clock is inactive.
    #[inline(always)]
    pub fn slots_of(&self, constraint: Constraint) -> Option<(usize, usize)> {
        let slot =
            |clock: u32, other: u32| if clock == 0 { self.zeros[other as usize] } else { self.slots[clock as usize] };
        let (left, right) = (slot(constraint.left, constraint.right), slot(constraint.right, constraint.left));
        (left != INACTIVE && right != INACTIVE).then_some((left as usize, right as usize))
    }

    pub fn always_holds(&self, constraint: Constraint) -> bool {
        self.slots_of(constraint)
            .is_some_and(|(left, right)| self.whole().at(left, right) <= B::narrow(constraint.bound))
    }

    #[inline(always)]
    pub fn admits(&self, constraint: Constraint) -> bool {
        self.slots_of(constraint)
            .is_none_or(|(left, right)| self.zone().admits(left, right, B::narrow(constraint.bound)))
    }

    /// Returns false if nothing is left. The zone of `since` stays as it is.
    #[inline(always)]
    pub fn narrow(&mut self, since: Mark, constraint: Constraint) -> bool {
        let Some((left, right)) = self.slots_of(constraint) else { return true };
        let bound = B::narrow(constraint.bound);
        if self.zone().at(left, right) <= bound {
            return true;
        }
        self.trail.push(constraint);
        self.tighten(since, left, right, bound)
    }

    #[inline(always)]
    pub fn narrow_all(&mut self, since: Mark, constraints: &[Constraint]) -> bool {
        constraints.iter().all(|&constraint| self.narrow(since, constraint))
    }

    /// Makes two local times equal.
    pub(super) fn equate(&mut self, since: Mark, one: usize, other: usize) -> bool {
        [(one, other), (other, one)].into_iter().all(|(left, right)| {
            self.zone().at(left, right) <= B::WEAK_ZERO || self.tighten(since, left, right, B::WEAK_ZERO)
        })
    }

    fn tighten(&mut self, since: Mark, left: usize, right: usize, bound: B) -> bool {
        if !self.zone().admits(left, right, bound) {
            return false;
        }
        if self.depth == since.depth {
            self.depth += 1;
            match self.zones.split_at_mut(self.depth) {
                ([.., old], [new, ..]) => new.copy_from(old),
                _ => self.zones.push(self.zones[self.depth - 1].clone()),
            }
        }
        self.zones[self.depth].constrain(left, right, bound);
        true
    }
}
