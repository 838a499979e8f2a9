//! The zone that is being worked on. Every operation leaves it canonical: each bound is as tight as the others imply.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::bound::{Bound, load, plus, splat, store};
use super::{Packed, Relevance};

/// An upper bound on the clock in a slot.
pub(crate) type Ceiling<B> = (u32, B);

/// Row `j` bounds `i - j` for each slot `i`, so that a delay changes only row 0. Rows are padded to whole vectors.
#[derive(Clone)]
pub(crate) struct Zone<B> {
    level: Level,
    slots: usize,
    stride: usize,
    /// At least a vector longer than the rows.
    bounds: Vec<B>,
    scratch: Vec<B>,
    list: Vec<usize>,
}

impl<B: Bound> Zone<B> {
    /// The zone where all slots are equal.
    pub fn origin(level: Level, slots: usize) -> Self {
        let mut zone = Self { level, slots: 0, stride: 0, bounds: Vec::new(), scratch: Vec::new(), list: Vec::new() };
        zone.reshape(slots);
        zone.bounds.fill(B::WEAK_ZERO);
        zone
    }

    #[inline(always)]
    fn reshape(&mut self, slots: usize) {
        (self.slots, self.stride) = (slots, slots.next_multiple_of(B::LANES));
        if self.bounds.len() < slots * self.stride + B::LANES {
            self.bounds.resize(slots * self.stride + B::LANES, B::INFINITY);
            self.scratch.resize(self.stride, B::INFINITY);
        }
    }

    #[inline(always)]
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// The bound on `left - right`.
    #[inline(always)]
    pub fn at(&self, left: usize, right: usize) -> B {
        self.bounds[right * self.stride + left]
    }

    #[inline(always)]
    fn set(&mut self, left: usize, right: usize, bound: B) {
        self.bounds[right * self.stride + left] = bound;
    }

    #[inline(always)]
    pub fn admits(&self, left: usize, right: usize, bound: B) -> bool {
        self.at(right, left).plus(bound) >= B::WEAK_ZERO
    }

    pub fn includes(&self, other: &Self) -> bool {
        (0..self.slots).all(|right| (0..self.slots).all(|left| other.at(left, right) <= self.at(left, right)))
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.reshape(other.slots);
        let size = self.slots * self.stride;
        self.bounds[..size].copy_from_slice(&other.bounds[..size]);
    }

    pub fn unpack(&mut self, packed: Packed<B>) {
        self.reshape(packed.slots);
        let (slots, stride) = (self.slots, self.stride);
        dispatch!(self.level, simd => copy_rows(simd, (packed.bounds, slots), (&mut self.bounds, stride), slots));
    }

    /// Writes the rows without padding, and may spoil one vector after them.
    pub fn pack(&self, into: &mut [B]) {
        dispatch!(self.level, simd => copy_rows(simd, (&self.bounds, self.stride), (into, self.slots), self.slots));
    }

    /// Tightens row `row` by the paths that end with `last` from `through`.
    #[inline(always)]
    fn relax<S: Simd>(&mut self, simd: S, row: usize, through: usize, last: B) {
        let (row, through) = (row * self.stride, through * self.stride);
        // In a short row, a branch would cost more than the work that it saves.
        if self.stride > B::LANES && last == B::INFINITY {
            return;
        }
        let mut lane = 0;
        while lane < self.stride {
            let path = plus(simd, load(simd, &self.bounds, through + lane), last);
            store::<S, B>(load(simd, &self.bounds, row + lane).min(path), &mut self.bounds, row + lane);
            lane += B::LANES;
        }
    }

    /// Adds a bound that the zone admits.
    pub fn constrain(&mut self, left: usize, right: usize, bound: B) {
        dispatch!(self.level, simd => {
            for row in 0..self.slots {
                let last = bound.plus(self.at(right, row));
                if self.stride == B::LANES || last < self.at(left, row) {
                    self.relax(simd, row, left, last);
                }
            }
        });
    }

    /// Adds many upper bounds in one pass. Returns false if nothing is left.
    pub fn cap(&mut self, ceilings: &[Ceiling<B>]) -> bool {
        let mut tighter = false;
        for &(slot, bound) in ceilings {
            if !self.admits(slot as usize, 0, bound) {
                return false;
            }
            tighter |= bound < self.at(slot as usize, 0);
        }
        if tighter {
            dispatch!(self.level, simd => {
                for &(slot, bound) in ceilings {
                    self.relax(simd, 0, slot as usize, bound);
                }
                for row in 1..self.slots {
                    self.relax(simd, row, 0, self.at(0, row));
                }
            });
        }
        true
    }

    /// Lets the time of slot `zero` pass, up to ceilings that the zone satisfies.
    pub fn elapse(&mut self, zero: usize, ceilings: &[Ceiling<B>]) {
        dispatch!(self.level, simd => {
            for lane in (0..self.stride).step_by(B::LANES) {
                let mut row = splat(simd, B::INFINITY);
                for &(slot, bound) in ceilings {
                    row = row.min(plus(simd, load(simd, &self.bounds, slot as usize * self.stride + lane), bound));
                }
                store::<_, B>(row, &mut self.bounds, zero * self.stride + lane);
            }
        });
        self.set(zero, zero, B::WEAK_ZERO);
    }

    /// The least zone that holds all that a delay leads to while some clocks stand still.
    pub fn elapse_except(&mut self, stopped: impl Fn(usize) -> bool) {
        for right in (0..self.slots).filter(|&slot| slot == 0 || stopped(slot)) {
            (1..self.slots).filter(|&slot| !stopped(slot)).for_each(|left| self.set(left, right, B::INFINITY));
        }
    }

    /// Makes each of `slots` slots a copy of the slot of `source` that `from` names. `from` is padded.
    pub fn gather(&mut self, source: &Self, from: &[B], slots: usize) {
        self.reshape(slots);
        let origin = |slot: usize| from[slot].widen() as usize;
        if self.stride == B::LANES && source.stride == B::LANES {
            return dispatch!(self.level, simd => {
                let bytes = (load(simd, from, 0) * B::BYTES.0 + B::BYTES.1).to_bytes();
                for row in 0..slots {
                    let bounds = load(simd, &source.bounds, origin(row) * B::LANES);
                    store::<_, B>(bounds.swizzle_dyn(bytes), &mut self.bounds, row * B::LANES);
                }
            });
        }
        // Neighbours mostly stay neighbours, so a row is copied in a few runs.
        self.list.clear();
        for slot in 0..slots {
            if self.list.last().is_none_or(|&start| slot - start == B::LANES || origin(slot) != origin(slot - 1) + 1) {
                self.list.push(slot);
            }
        }
        dispatch!(self.level, simd => {
            for row in 0..slots {
                let (source_row, target_row) = (origin(row) * source.stride, row * self.stride);
                for &start in &self.list {
                    let run = load(simd, &source.bounds, source_row + origin(start));
                    store::<_, B>(run, &mut self.bounds, target_row + start);
                }
            }
        });
    }

    /// Adds `amount` to the clock in `slot`.
    pub fn shift(&mut self, slot: usize, amount: i64) {
        for other in (0..self.slots).filter(|&other| other != slot) {
            self.set(slot, other, self.at(slot, other).plus(B::narrow(super::weak(amount))));
            self.set(other, slot, self.at(other, slot).plus(B::narrow(super::weak(-amount))));
        }
    }

    /// The part of `local` where its first `times` slots, the local times, are equal. Returns false if there is none.
    pub fn synchronise(&mut self, local: &Self, times: usize) -> bool {
        let to_any_time =
            |right: usize| local.bounds[right * local.stride..][..times].iter().fold(B::INFINITY, |a, &b| a.min(b));
        if (0..times).any(|time| to_any_time(time) < B::WEAK_ZERO) {
            return false;
        }
        self.reshape(local.slots - times + 1);
        let skipped = times - 1;
        dispatch!(self.level, simd => {
            for lane in (0..self.stride).step_by(B::LANES) {
                let mut row = splat(simd, B::INFINITY);
                for time in 0..times {
                    row = row.min(load(simd, &local.bounds, time * local.stride + skipped + lane));
                }
                store::<_, B>(row, &mut self.bounds, lane);
            }
            self.set(0, 0, B::WEAK_ZERO);
            for row in 1..self.slots {
                let source = &local.bounds[(row + skipped) * local.stride + skipped..][..self.slots];
                self.bounds[row * self.stride..][..self.slots].copy_from_slice(source);
                let least = to_any_time(row + skipped);
                self.set(0, row, least);
                self.relax(simd, row, 0, least);
            }
        });
        true
    }

    /// Drops the bounds that no future test can tell apart: Extra+LU of Behrmann, Bouyer, Larsen and Pelánek.
    pub fn extrapolate(&mut self, relevance: Relevance<B>) {
        dispatch!(self.level, simd => {
            // Above its ceiling, a bound on a clock is dropped. All of them are if the clock itself is above it.
            for slot in 0..self.slots {
                let ceiling = relevance.ceilings[slot];
                let beyond = self.at(0, slot).widen() + ceiling.widen().max(-2 * B::LIMIT) <= 0;
                self.scratch[slot] = select_unpredictable(beyond, B::LEAST, ceiling | B::WEAK_ZERO);
            }
            self.scratch[self.slots..self.stride].fill(B::INFINITY);
            let infinity = splat(simd, B::INFINITY);
            self.list.clear();
            for row in 0..self.slots {
                let mut loosened = false;
                for lane in (0..self.stride).step_by(B::LANES) {
                    let (at, ceilings) = (row * self.stride + lane, load(simd, &self.scratch, lane));
                    let old = load(simd, &self.bounds, at);
                    let new = old.simd_gt(ceilings).select(infinity, old);
                    // No path is left from a clock whose bounds are all dropped, so none of those can come back.
                    loosened |= (old.simd_lt(new) & ceilings.simd_gt(splat(simd, B::LEAST))).any_true();
                    store::<_, B>(new, &mut self.bounds, at);
                }
                if loosened && self.at(0, row) >= relevance.floors[row] {
                    self.list.push(row);
                }
            }
            // Bounds only grew, so the other rows are still the tightest. A clock above its floor is reached only from
            // slot 0, so no path through it is needed, and its own row follows from row 0.
            let is_above = |this: &Self, slot: usize| this.at(0, slot) < relevance.floors[slot];
            for through in 0..if self.list.is_empty() { 0 } else { self.slots } {
                if self.scratch[through] != B::LEAST && !is_above(self, through) {
                    for position in 0..self.list.len() {
                        let row = self.list[position];
                        self.relax(simd, row, through, self.at(through, row));
                    }
                }
            }
            for row in 1..self.slots {
                let (above, least) = (is_above(self, row), (relevance.floors[row] - B::WEAK_ZERO).min(B::WEAK_ZERO));
                for lane in (0..self.stride).step_by(B::LANES) {
                    let (at, from_zero) = (row * self.stride + lane, plus(simd, load(simd, &self.bounds, lane), least));
                    store::<_, B>(select_unpredictable(above, from_zero, load(simd, &self.bounds, at)), &mut self.bounds, at);
                }
                self.set(row, row, B::WEAK_ZERO);
            }
        });
    }
}

/// Each side is a matrix with the length of its rows.
#[inline(always)]
fn copy_rows<S: Simd, B: Bound>(simd: S, from: (&[B], usize), to: (&mut [B], usize), slots: usize) {
    for row in 0..slots {
        let mut lane = 0;
        while lane < slots {
            store::<S, B>(load(simd, from.0, row * from.1 + lane), to.0, row * to.1 + lane);
            lane += B::LANES;
        }
    }
}
