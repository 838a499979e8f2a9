//! Zones as they are stored, and how they are compared.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::Zone;
use super::bound::{Bound, load, splat, store};

/// A matrix without padding. At least one more vector can be read after it.
#[derive(Clone, Copy)]
pub(crate) struct Packed<'a, B> {
    pub slots: usize,
    pub bounds: &'a [B],
}

/// For each slot, how far its value can still matter. At least one more vector can be read after each.
#[derive(Clone, Copy)]
pub(crate) struct Relevance<'a, B> {
    /// `< L` for the largest constant `L` of a lower-bound test, or the least bound if there is none.
    pub ceilings: &'a [B],
    /// `<= -U` for the largest constant `U` of an upper-bound test, or infinity if there is none.
    pub floors: &'a [B],
}

/// A matrix that is compared, bound by bound, with many stored ones.
pub(crate) struct Probe<B> {
    level: Level,
    size: usize,
    bounds: Vec<B>,
}

impl<B: Bound> Probe<B> {
    pub fn new(level: Level) -> Self {
        Self { level, size: 0, bounds: Vec::new() }
    }

    #[inline(always)]
    fn resize(&mut self, slots: usize) {
        self.size = slots * slots;
        if self.bounds.len() < self.size + B::LANES {
            self.bounds.resize(self.size + B::LANES, B::INFINITY);
        }
    }

    pub fn bounds(&self) -> &[B] {
        &self.bounds[..self.size]
    }

    pub fn packed(&self, slots: usize) -> Packed<'_, B> {
        Packed { slots, bounds: &self.bounds }
    }

    pub fn set(&mut self, zone: &Zone<B>) {
        self.resize(zone.slots());
        zone.pack(&mut self.bounds);
    }

    /// Becomes the least matrix that a zone must reach in order to simulate `zone`. This turns the aLU test of
    /// Herbreteau, Srivathsan and Walukiewicz into a plain comparison.
    pub fn set_simulated(&mut self, zone: Packed<B>, relevance: Relevance<B>) {
        let slots = zone.slots;
        self.resize(slots);
        dispatch!(self.level, simd => {
            for row in 0..slots {
                let least = zone.bounds[row * slots];
                let offset = splat(simd, (least + B::WEAK_ZERO) & !B::WEAK_ZERO);
                let limit = splat(simd, if least < relevance.floors[row] { B::LEAST } else { B::INFINITY });
                let mut lane = 0;
                while lane < slots {
                    let enough = load(simd, relevance.ceilings, lane).saturating_add(offset).min(limit);
                    let at = row * slots + lane;
                    store::<_, B>(load(simd, zone.bounds, at).min(enough), &mut self.bounds, at);
                    lane += B::LANES;
                }
            }
        });
    }

    #[inline]
    pub fn is_within(&self, stored: &[B]) -> bool {
        is_within(self.level, &self.bounds, stored, self.size)
    }

    #[inline]
    pub fn includes(&self, stored: &[B]) -> bool {
        is_within(self.level, stored, &self.bounds, self.size)
    }
}

impl<B: Bound> Packed<'_, B> {
    /// The largest constant, whatever its sign.
    pub fn magnitude(self) -> i64 {
        let finite = self.bounds[..self.slots * self.slots].iter().filter(|&&bound| bound != B::INFINITY);
        finite.map(|bound| bound.widen().abs() / 2).max().unwrap_or(0)
    }

    #[inline]
    pub fn is_within(self, level: Level, stored: &[B]) -> bool {
        is_within(level, self.bounds, stored, self.slots * self.slots)
    }
}

#[inline]
fn is_within<B: Bound>(level: Level, inner: &[B], outer: &[B], size: usize) -> bool {
    dispatch!(level, simd => {
        let mut at = 0;
        loop {
            let looser = load(simd, inner, at).simd_gt(load(simd, outer, at));
            if looser.any_true() {
                // What lies after the matrices does not count.
                return at + looser.to_bitmask().trailing_zeros() as usize >= size;
            }
            at += B::LANES;
            if at >= size {
                return true;
            }
        }
    })
}
