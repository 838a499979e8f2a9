//! Turns each state into a least one among those that symmetry makes equivalent.
//!
//! It swaps for as long as that makes the state smaller. Where that misses the very least, some states are stored
//! twice, and nothing worse happens.

use std::cmp::Ordering;
use std::sync::Arc;

use super::layout::Layout;
use super::window::INACTIVE;
use crate::key::{self, Codec};
use crate::plan::Plan;
use crate::store::{Batch, Sent};
use crate::zone::{Bound, Zone};

pub(crate) struct Sorter<B> {
    plan: Arc<Plan>,
    codec: Codec,
    layout: Layout<B>,
    /// The cells as they came, and as they are sorted.
    given: Vec<i32>,
    cells: Vec<i32>,
    /// For each clock, the slot of the given zone that now holds its value.
    slots: Vec<u32>,
    /// For each of those slots, a measure that does not depend on the names of the clocks.
    weights: Vec<(i64, i64)>,
    values: Vec<i32>,
    from: Vec<B>,
    zones: [Zone<B>; 2],
}

impl<B: Bound> Sorter<B> {
    pub fn new(plan: &Arc<Plan>, initial: &[i32]) -> Self {
        let layout = Layout::new(plan);
        Self {
            plan: plan.clone(),
            codec: Codec::new(initial.len(), &plan.places),
            from: vec![B::default(); layout.clocks.len()],
            layout,
            given: initial.to_vec(),
            cells: initial.to_vec(),
            slots: Vec::new(),
            weights: Vec::new(),
            values: Vec::new(),
            zones: [(); 2].map(|()| Zone::origin(plan.level, 1)),
        }
    }

    /// Returns false if the plan does not treat the clocks alike that have changed places.
    pub fn sort(&mut self, sent: &Sent<B>, into: &mut Batch<B>) -> bool {
        self.codec.decode(&self.plan.places, sent.key, &mut self.given, &mut self.cells);
        self.layout.set(&self.cells);
        self.slots.clone_from(&self.layout.slots);
        self.zones[0].unpack(sent.zone);
        self.weigh();
        self.descend();

        self.layout.set(&self.cells);
        let (size, relevance) = (self.layout.size, self.layout.relevance());
        let mut is_alike = size == sent.zone.slots;
        for slot in 1..size {
            let from = self.slots[self.layout.clocks[slot] as usize] as usize;
            is_alike &= from < size
                && (relevance.ceilings[slot], relevance.floors[slot])
                    == (sent.relevance.ceilings[from], sent.relevance.floors[from]);
            self.from[slot] = B::narrow(from.min(size - 1) as i64);
        }
        self.codec.begin();
        for (cell, (new, &old)) in
            self.cells.iter_mut().zip(&self.given).enumerate().filter(|(_, (new, old))| *new != *old)
        {
            self.codec.change(&self.plan.places, cell, old, std::mem::replace(new, old));
        }
        if is_alike {
            let ([given, sorted], key) = (&mut self.zones, key::trimmed(self.codec.successor()));
            sorted.gather(given, &self.from, size);
            into.push(sent.origin, (key::hash(key), key), sorted, relevance, None);
        }
        is_alike
    }

    fn weigh(&mut self) {
        let zone = &self.zones[0];
        let finite = |bound: B| bound.widen().min(i32::MAX.into());
        let weight = |slot| {
            (0..zone.slots()).fold((0, 0), |(up, down), other| {
                (up + finite(zone.at(slot, other)), down + finite(zone.at(other, slot)))
            })
        };
        self.weights.clear();
        self.weights.extend((0..zone.slots()).map(weight));
    }

    fn descend(&mut self) {
        let (swaps, mut next) = (&self.plan.symmetry.swaps, 0);
        // A swap can only have spoilt the order for its neighbours, mostly; the limit guards against going in circles.
        for _ in 0..4 * swaps.len() * swaps.len() {
            let Some(swap) = swaps.get(next) else { break };
            let by_cells = swap.cells.iter().map(|change| change.value(&self.cells).cmp(&self.cells[change.cell]));
            let weight = |clock: u32| {
                Some(self.slots[clock as usize])
                    .filter(|&slot| slot != INACTIVE)
                    .map(|slot| self.weights[slot as usize])
            };
            let by_clocks = swap.clocks.iter().map(|&[one, other]| weight(other).cmp(&weight(one)));
            if by_cells.chain(by_clocks).find(|order| order.is_ne()) != Some(Ordering::Less) {
                next += 1;
                continue;
            }
            self.values.clear();
            self.values.extend(swap.cells.iter().map(|change| change.value(&self.cells)));
            swap.cells.iter().zip(&self.values).for_each(|(change, &value)| self.cells[change.cell] = value);
            swap.clocks.iter().for_each(|&[one, other]| self.slots.swap(one as usize, other as usize));
            next = next.saturating_sub(1);
        }
    }
}
