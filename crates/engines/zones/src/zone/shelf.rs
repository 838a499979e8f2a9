//! Many zones of one state, laid out so that a vector compares the same bound of several of them.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::bound::{Bound, load, splat};

/// This many bounds are compared between two looks at whether a block has any candidate left.
const STEP: usize = 4;

pub(crate) struct Shelf<B> {
    /// The number of bounds in a zone.
    size: usize,
    /// For each block of zones and each bound, one vector.
    blocks: Vec<B>,
    /// What each zone belongs to.
    owners: Vec<u32>,
    /// For each bound, the least and the largest that any zone has had.
    ranges: [Vec<B>; 2],
}

impl<B: Bound> Shelf<B> {
    pub fn new(size: usize) -> Self {
        let ranges = [B::INFINITY, B::LEAST].map(|bound| vec![bound; size + B::LANES]);
        Self { size, blocks: Vec::new(), owners: Vec::new(), ranges }
    }

    pub fn bytes(&self) -> usize {
        (self.blocks.capacity() + 2 * self.size) * size_of::<B>() + self.owners.capacity() * size_of::<u32>()
    }

    #[inline(always)]
    fn first_bound(&self, position: usize) -> usize {
        position / B::LANES * B::LANES * self.size + position % B::LANES
    }

    pub fn push(&mut self, owner: u32, zone: &[B]) {
        let (first, zone) = (self.first_bound(self.owners.len()), &zone[..self.size]);
        if first == self.blocks.len() {
            if first == self.blocks.capacity() {
                self.blocks.reserve_exact(self.size * B::LANES * (1 + self.owners.len() / B::LANES / 4));
            }
            self.blocks.resize(first + self.size * B::LANES, B::LEAST);
        }
        self.blocks[first..].chunks_mut(B::LANES).zip(zone).for_each(|(vector, &bound)| vector[0] = bound);
        self.ranges[0].iter_mut().zip(zone).for_each(|(least, &bound)| *least = bound.min(*least));
        self.ranges[1].iter_mut().zip(zone).for_each(|(most, &bound)| *most = bound.max(*most));
        self.owners.push(owner);
    }

    pub fn any_includes(&self, level: Level, zone: &[B], scratch: &mut Vec<(usize, B)>) -> bool {
        let mut found = false;
        self.scan::<true>(level, zone, scratch, |_| {
            found = true;
            false
        });
        found
    }

    /// Takes out the zones that lie within this one, if `remove` agrees when it is given their owners.
    pub fn remove_within(
        &mut self,
        level: Level,
        zone: &[B],
        scratch: &mut Vec<(usize, B)>,
        mut remove: impl FnMut(u32) -> bool,
    ) {
        let mut gone = Vec::new();
        self.scan::<false>(level, zone, scratch, |position| {
            gone.extend(remove(self.owners[position]).then_some(position));
            true
        });
        for position in gone {
            let (to, from) = (self.first_bound(position), self.first_bound(self.owners.len() - 1));
            (0..self.size).for_each(|bound| self.blocks[to + bound * B::LANES] = self.blocks[from + bound * B::LANES]);
            self.owners.swap_remove(position);
        }
    }

    /// Visits the positions of the zones that include this one, or else lie within it, from the last down, for as long
    /// as `visit` returns true.
    #[inline(always)]
    fn scan<const INCLUDING: bool>(
        &self,
        level: Level,
        zone: &[B],
        tests: &mut Vec<(usize, B)>,
        mut visit: impl FnMut(usize) -> bool,
    ) {
        dispatch!(level, simd => {
            let fails = |stored: B::Vector<_>, given: B::Vector<_>| if INCLUDING { stored.simd_lt(given) } else { stored.simd_gt(given) };
            let (worst, best) = (&self.ranges[usize::from(!INCLUDING)], &self.ranges[usize::from(INCLUDING)]);
            tests.clear();
            for at in (0..self.size).step_by(B::LANES) {
                let (given, valid) = (load(simd, zone, at), (1_u64 << (self.size - at).min(B::LANES)) - 1);
                if fails(load(simd, best, at), given).to_bitmask() & valid != 0 {
                    return;
                }
                let mut telling = fails(load(simd, worst, at), given).to_bitmask() & valid;
                while telling != 0 {
                    let bound = at + telling.trailing_zeros() as usize;
                    tests.push((bound * B::LANES, zone[bound]));
                    telling &= telling - 1;
                }
            }
            tests.resize(tests.len().next_multiple_of(STEP), (0, B::WEAK_ZERO));
            for block in (0..self.owners.len().div_ceil(B::LANES)).rev() {
                let bounds = &self.blocks[block * self.size * B::LANES..][..self.size * B::LANES];
                let mut left = (1_u64 << (self.owners.len() - block * B::LANES).min(B::LANES)) - 1;
                for step in (0..tests.len()).step_by(STEP) {
                    for &(at, given) in &tests[step..step + STEP] {
                        left &= !fails(load(simd, bounds, at), splat(simd, given)).to_bitmask();
                    }
                    if left == 0 {
                        // What ruled out the last of this block may well do so in the next.
                        (0..STEP).for_each(|test| tests.swap(step + test, step / (2 * STEP) * STEP + test));
                        break;
                    }
                }
                while left != 0 {
                    let lane = left.ilog2();
                    if !visit(block * B::LANES + lane as usize) {
                        return;
                    }
                    left ^= 1 << lane;
                }
            }
        });
    }
}
