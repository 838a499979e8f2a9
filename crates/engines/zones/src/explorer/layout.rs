//! Which clocks the zone of a state holds, and how time passes there.

use super::window::INACTIVE;
use crate::plan::{Limit, Plan};
use crate::zone::{Bound, Ceiling, Constraint, Relevance, UNBOUNDED, Zone, weak};

#[derive(Clone, Copy)]
struct Entry<B> {
    /// As in [`Relevance`].
    ceiling: B,
    floor: B,
    invariant: B,
}

impl<B: Bound> Entry<B> {
    fn new(limit: Limit, invariant: i64) -> Self {
        Self {
            ceiling: if limit.lower < 0 { B::LEAST } else { B::narrow(2 * limit.lower) },
            floor: if limit.upper < 0 { B::INFINITY } else { B::narrow(weak(-limit.upper)) },
            invariant: if invariant == UNBOUNDED { B::INFINITY } else { B::narrow(invariant) },
        }
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self {
            ceiling: self.ceiling.max(other.ceiling),
            floor: self.floor.min(other.floor),
            invariant: self.invariant.min(other.invariant),
        }
    }
}

/// What one process says about one clock: its entry is that of `first` plus its location.
struct Lookup {
    clock: u32,
    cell: u32,
    first: u32,
    /// Whether no more is said about this clock.
    is_last: bool,
}

pub(super) struct Layout<B> {
    lookups: Vec<Lookup>,
    entries: Vec<Entry<B>>,
    /// The slots before the first clock: one, or one for each local time.
    pub times: usize,
    pub size: usize,
    /// For each slot.
    pub clocks: Vec<u32>,
    /// For each clock.
    pub slots: Vec<u32>,
    ceilings: Vec<B>,
    floors: Vec<B>,
    bounded: Vec<Ceiling<B>>,
    bounded_count: usize,
}

impl<B: Bound> Layout<B> {
    pub fn new(plan: &Plan) -> Self {
        let (mut lookups, mut entries) = (Vec::new(), Vec::new());
        for (clock, (&everywhere, watchers)) in (0..).zip(plan.clocks.everywhere.iter().zip(&plan.clocks.watchers)) {
            for (position, watcher) in watchers.iter().enumerate() {
                let (cell, first, is_last) =
                    (watcher.cell as u32, entries.len() as u32, position + 1 == watchers.len());
                lookups.push(Lookup { clock, cell, first, is_last });
                let always = Entry::new(everywhere, UNBOUNDED);
                entries.extend(
                    watcher.locations.iter().map(|&(limit, invariant)| always.join(Entry::new(limit, invariant))),
                );
            }
        }
        let (count, times) = (plan.clocks.everywhere.len(), plan.local.as_ref().map_or(1, |local| local.count));
        let room = times + count + B::LANES;
        Self {
            lookups,
            entries,
            times,
            size: times,
            clocks: vec![0; room],
            slots: vec![INACTIVE; count],
            ceilings: vec![B::narrow(0); room],
            floors: vec![B::WEAK_ZERO; room],
            bounded: vec![(0, B::INFINITY); room],
            bounded_count: 0,
        }
    }

    /// Written without branches that depend on the state, since they could not be predicted.
    #[inline]
    pub fn set(&mut self, cells: &[i32]) {
        let nothing = Entry::<B>::new(Limit::NONE, UNBOUNDED);
        let (mut entry, mut slot, mut bounded) = (nothing, self.times, 0);
        for lookup in &self.lookups {
            entry = entry.join(self.entries[lookup.first as usize + cells[lookup.cell as usize] as usize]);
            if lookup.is_last {
                let active = (entry.ceiling != nothing.ceiling) | (entry.floor != nothing.floor);
                (self.clocks[slot], self.ceilings[slot], self.floors[slot]) =
                    (lookup.clock, entry.ceiling, entry.floor);
                self.slots[lookup.clock as usize] = std::hint::select_unpredictable(active, slot as u32, INACTIVE);
                self.bounded[bounded] = (slot as u32, entry.invariant);
                bounded += usize::from(entry.invariant != B::INFINITY);
                slot += usize::from(active);
                entry = nothing;
            }
        }
        (self.size, self.bounded_count) = (slot, bounded);
    }

    /// The constant upper bounds of the invariants.
    #[inline(always)]
    pub fn bounded(&self) -> &[Ceiling<B>] {
        &self.bounded[..self.bounded_count]
    }

    pub fn constraint(&self, (slot, bound): Ceiling<B>) -> Constraint {
        Constraint { left: self.clocks[slot as usize], right: 0, bound: bound.widen() }
    }

    /// For the zone in which all times are one.
    #[inline(always)]
    pub fn relevance(&self) -> Relevance<'_, B> {
        Relevance { ceilings: &self.ceilings[self.times - 1..], floors: &self.floors[self.times - 1..] }
    }
}

/// What the invariants say beyond their constant upper bounds.
#[derive(Clone, Default)]
pub(super) struct Passage {
    pub allowed: bool,
    pub constraints: Vec<Constraint>,
    pub stopped: Vec<u32>,
}

impl Passage {
    pub fn moves(&self, clock: u32) -> bool {
        clock != 0 && !self.stopped.contains(&clock)
    }

    /// Whether a delay can break the constraint.
    pub fn runs_into(&self, constraint: Constraint) -> bool {
        self.moves(constraint.left) && !self.moves(constraint.right)
    }

    /// Lets time pass, if it can, in a zone that satisfies the invariants.
    #[inline]
    pub fn elapse<B: Bound>(&self, zone: &mut Zone<B>, slots: &[u32], bounded: &[Ceiling<B>]) {
        if !self.allowed || zone.slots() == 1 {
            return;
        }
        if self.stopped.is_empty() {
            zone.elapse(0, bounded);
        } else {
            zone.elapse_except(|slot| self.stopped.iter().any(|&clock| slots[clock as usize] as usize == slot));
            zone.cap(bounded);
        }
        for &constraint in &self.constraints {
            let [left, right] = [constraint.left, constraint.right]
                .map(|clock| if clock == 0 { 0 } else { slots[clock as usize] as usize });
            let bound = B::narrow(constraint.bound);
            if bound < zone.at(left, right) {
                zone.constrain(left, right, bound);
            }
        }
    }
}
