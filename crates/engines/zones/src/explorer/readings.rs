//! Takes things out of the window.

use fusee_program::Address;

use super::Explorer;
use crate::store::{Batch, Origin};
use crate::zone::{Bound, Constraint, UNBOUNDED};
use crate::{Difference, key};

impl<B: Bound> Explorer<'_, B> {
    pub fn clock_at(&self, address: Address) -> u32 {
        self.tables.clocks.number(address).expect("only ordinary clocks are measured")
    }

    /// The least and the largest value of an active clock, in halves. The largest may be [`UNBOUNDED`].
    pub fn halves_of(&self, clock: Address) -> (i64, i64) {
        let (zone, slot) = (self.window.zone(), self.window.slots[self.clock_at(clock) as usize] as usize);
        let upper = zone.at(slot, 0).or_unbounded();
        (1 - zone.at(0, slot).widen(), if upper == UNBOUNDED { upper } else { upper - 1 })
    }

    /// Every finite bound between active clocks.
    pub fn differences(&self) -> Vec<Difference> {
        let clocks = 0..self.tables.clocks.count() as u32;
        let pairs = clocks
            .clone()
            .flat_map(|left| clocks.clone().filter(move |&right| right != left).map(move |right| (left, right)));
        let bounded = pairs.filter_map(|(left, right)| {
            let (row, column) = self.window.slots_of(Constraint { left, right, bound: 0 })?;
            Some(Constraint { left, right, bound: self.window.zone().at(row, column).or_unbounded() })
                .filter(|found| found.bound != UNBOUNDED)
        });
        let difference = |found: Constraint| Difference {
            left: found.left as usize,
            right: found.right as usize,
            bound: found.constant(),
            strict: found.is_strict(),
        };
        bounded.map(difference).collect()
    }

    /// Sends the window out as a state of its own.
    pub fn export(&mut self, origin: Origin, batch: &mut Batch<B>) {
        self.layout.set(&self.source);
        let key = key::trimmed(self.codec.current());
        batch.push(origin, (key::hash(key), key), self.window.zone(), self.layout.relevance(), None);
    }
}
