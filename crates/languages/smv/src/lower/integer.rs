//! Integers in binary, with only as many bits as their intervals need.

use fusee_circuit::words::{self, width_for};
use fusee_circuit::{Aig, Lit};

/// The offset plus the unsigned value of the bits. Adding a constant therefore costs no gate.
///
/// The operands of every operation lie within 32 bits, so that no bound overflows.
#[derive(Clone)]
pub struct Integer {
    pub offset: i64,
    pub bits: Vec<Lit>,
    pub low: i64,
    pub high: i64,
}

pub fn width_between(low: i64, high: i64) -> usize {
    width_for(high.abs_diff(low))
}

fn extremes(values: impl Iterator<Item = i64>) -> (i64, i64) {
    values.fold((i64::MAX, i64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

impl Integer {
    pub fn constant(value: i64) -> Self {
        Self { offset: value, bits: Vec::new(), low: value, high: value }
    }

    /// The bits count from `low`.
    pub fn new(bits: Vec<Lit>, low: i64, high: i64) -> Self {
        words::as_constant(&bits).map_or(Self { offset: low, bits, low, high }, |code| Self::constant(low + code))
    }

    /// From fewer than 63 bits.
    pub fn from_word(bits: &[Lit], signed: bool) -> Self {
        let low = if signed { -1 << (bits.len() - 1) } else { 0 };
        let mut bits = bits.to_vec();
        if let Some(top) = bits.last_mut() {
            *top = top.negated_if(signed);
        }
        while bits.pop_if(|top| *top == Lit::FALSE).is_some() {}
        let high = low + (1 << bits.len()) - 1;
        Self::new(bits, low, high)
    }

    pub fn as_constant(&self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// The low bits of its distance from `base`, in two's complement.
    pub fn above(&self, aig: &mut Aig, base: i64, width: usize) -> Vec<Lit> {
        let needed = if self.low >= base { width.min(width_between(base, self.high)) } else { width };
        let mut bits = words::resized(&self.bits, needed, false);
        if self.offset != base {
            bits = words::add(aig, &bits, &words::constant(self.offset - base, needed));
        }
        bits.resize(width, Lit::FALSE);
        bits
    }

    /// Its position in a range. If it lies outside, this is some other position.
    pub fn code(&self, aig: &mut Aig, low: i64, high: i64) -> Vec<Lit> {
        let bits = self.above(aig, low, width_between(low, high));
        if low <= self.low && self.high <= high { bits } else { words::fold_into(aig, &bits, high.abs_diff(low)) }
    }

    /// The same number if it lies in the range, and else some number that does.
    pub fn confined(&self, aig: &mut Aig, low: i64, high: i64) -> Self {
        let (low, high) = (self.low.clamp(low, high), self.high.clamp(low, high));
        Self::new(self.code(aig, low, high), low, high)
    }

    pub fn within(&self, aig: &mut Aig, low: i64, high: i64) -> Lit {
        let (below, above) = (self.less(aig, &Self::constant(low)), Self::constant(high).less(aig, self));
        aig.and(!below, !above)
    }

    fn aligned(&self, aig: &mut Aig, other: &Self) -> [Vec<Lit>; 2] {
        let base = self.offset.min(other.offset);
        let width = width_between(base, self.high.max(other.high));
        [self, other].map(|number| number.above(aig, base, width))
    }

    pub fn less(&self, aig: &mut Aig, other: &Self) -> Lit {
        if self.high < other.low || self.low >= other.high {
            return Lit::constant(self.high < other.low);
        }
        let [left, right] = self.aligned(aig, other);
        words::less(aig, &left, &right, false)
    }

    pub fn equal(&self, aig: &mut Aig, other: &Self) -> Lit {
        if self.high < other.low || self.low > other.high {
            return Lit::FALSE;
        }
        let [left, right] = self.aligned(aig, other);
        words::equal(aig, &left, &right)
    }

    pub fn negated(&self) -> Self {
        let offset = -self.offset - ((1 << self.bits.len()) - 1);
        Self { offset, bits: words::complement(&self.bits), low: -self.high, high: -self.low }
    }

    pub fn add(&self, aig: &mut Aig, other: &Self) -> Self {
        let (offset, low, high) = (self.offset + other.offset, self.low + other.low, self.high + other.high);
        let [left, right] =
            [self, other].map(|number| words::resized(&number.bits, width_between(offset, high), false));
        let sum = Self { offset, bits: words::add(aig, &left, &right), low, high };
        // Negation leaves codes unused at the bottom, and those must not pile up.
        if sum.bits.len() > width_between(low, high) + 1 { sum.confined(aig, low, high) } else { sum }
    }

    /// From two's complement bits that are enough to tell the numbers in the range apart.
    fn from_residue(aig: &mut Aig, bits: Vec<Lit>, low: i64, high: i64) -> Self {
        let width = width_between(low, high);
        Self::new(words::subtract(aig, &words::resized(&bits, width, false), &words::constant(low, width)), low, high)
    }

    pub fn multiply(&self, aig: &mut Aig, other: &Self) -> Self {
        let (low, high) =
            extremes([self.low, self.high].into_iter().flat_map(|one| [one * other.low, one * other.high]));
        let [left, right] = [self, other].map(|number| number.above(aig, 0, width_between(low, high)));
        let product = words::multiply(aig, &left, &right);
        Self::from_residue(aig, product, low, high)
    }

    /// The quotient and the remainder, as in C. A divisor of zero counts as one.
    pub fn divide(&self, aig: &mut Aig, divisor: &Self) -> [Self; 2] {
        let magnitude = |number: &Self| number.low.abs().max(number.high.abs()).max(1);
        let signed = self.low < 0 || divisor.low < 0;
        let width = width_between(0, magnitude(self).max(magnitude(divisor))) + usize::from(signed);
        let [left, mut right] = [self, divisor].map(|number| number.above(aig, 0, width));
        let is_zero = divisor.equal(aig, &Self::constant(0));
        right[0] = aig.or(right[0], is_zero);
        let [quotient, remainder] =
            words::divide(aig, &left, &right, signed).map(|bits| words::resized(&bits, 64, signed));

        let telling =
            [divisor.low, divisor.high, -1, 0, 1].into_iter().filter(|by| (divisor.low..=divisor.high).contains(by));
        let (low, high) =
            extremes(telling.map(|by| if by == 0 { 1 } else { by }).flat_map(|by| [self.low / by, self.high / by]));
        let most = magnitude(divisor) - 1;
        [
            Self::from_residue(aig, quotient, low, high),
            Self::from_residue(aig, remainder, self.low.clamp(-most, 0), self.high.clamp(0, most)),
        ]
    }

    /// The greater of the two, or the smaller.
    pub fn extreme(&self, aig: &mut Aig, other: &Self, greater: bool) -> Self {
        let pick = if greater { i64::max } else { i64::min };
        let (low, high) = (pick(self.low, other.low), pick(self.high, other.high));
        let takes_other = self.less(aig, other).negated_if(!greater);
        let [own, others] = [self, other].map(|number| number.above(aig, low, width_between(low, high)));
        Self::new(words::choose(aig, takes_other, &others, &own), low, high)
    }

    /// One of the options, by a multiplexer that is given their bits.
    pub fn one_of(aig: &mut Aig, options: &[Self], pick: impl FnOnce(&mut Aig, Vec<Vec<Lit>>) -> Vec<Lit>) -> Self {
        let (low, high) = extremes(options.iter().flat_map(|option| [option.low, option.high]));
        let codes = options.iter().map(|option| option.code(aig, low, high)).collect();
        Self::new(pick(aig, codes), low, high)
    }
}
