//! Arithmetic on vectors of bits, the least significant first.
//!
//! The operands of one operation have the same width unless it says otherwise, and results wrap around.

use crate::{Aig, Lit};

/// How many bits hold every number from 0 to `greatest`.
pub fn width_for(greatest: u64) -> usize {
    (u64::BITS - greatest.leading_zeros()) as usize
}

/// The value in two's complement.
pub fn constant(value: i64, width: usize) -> Vec<Lit> {
    (0..width).map(|bit| Lit::constant(value >> bit.min(63) & 1 != 0)).collect()
}

/// The unsigned value, if it is constant and below 2^63.
pub fn as_constant(bits: &[Lit]) -> Option<i64> {
    bits.iter().rev().try_fold(0, |value: i64, bit| Some(value.checked_mul(2)? | i64::from(bit.as_constant()?)))
}

/// Drops the high bits, or adds zeros or copies of the sign.
pub fn resized(bits: &[Lit], width: usize, signed: bool) -> Vec<Lit> {
    bits.iter().copied().chain(std::iter::repeat(sign(bits, signed))).take(width).collect()
}

pub fn complement(bits: &[Lit]) -> Vec<Lit> {
    bits.iter().map(|&bit| !bit).collect()
}

/// Whether the number is negative.
pub fn sign(bits: &[Lit], signed: bool) -> Lit {
    bits.last().copied().filter(|_| signed).unwrap_or(Lit::FALSE)
}

pub fn equal(aig: &mut Aig, left: &[Lit], right: &[Lit]) -> Lit {
    // From the top, so that comparisons with neighbouring constants share most of their gates.
    left.iter().zip(right).rev().fold(Lit::TRUE, |so_far, (&one, &other)| {
        let same = aig.equal(one, other);
        aig.and(so_far, same)
    })
}

/// Whether the bits have this value, which must fit them.
pub fn is(aig: &mut Aig, bits: &[Lit], value: i64) -> Lit {
    equal(aig, bits, &constant(value, bits.len()))
}

fn majority(aig: &mut Aig, one: Lit, other: Lit, third: Lit) -> Lit {
    let (both, either) = (aig.and(one, other), aig.or(one, other));
    match third.as_constant() {
        Some(true) => either,
        Some(false) => both,
        None if either == Lit::TRUE => aig.or(both, third),
        None => {
            let helped = aig.and(either, third);
            aig.or(both, helped)
        }
    }
}

pub fn less(aig: &mut Aig, left: &[Lit], right: &[Lit], signed: bool) -> Lit {
    left.iter().zip(right).enumerate().fold(Lit::FALSE, |below, (bit, (&one, &other))| {
        let is_sign = signed && bit + 1 == left.len();
        majority(aig, one.negated_if(!is_sign), other.negated_if(is_sign), below)
    })
}

/// Whether the unsigned value is at most `greatest`, which need not fit the bits.
pub fn at_most(aig: &mut Aig, bits: &[Lit], greatest: u64) -> Lit {
    if width_for(greatest) > bits.len() {
        return Lit::TRUE;
    }
    !less(aig, &resized(&constant(greatest as i64, 64), bits.len(), false), bits, false)
}

/// Leaves the codes up to `greatest` as they are, and maps the others onto them. It takes just the bits that
/// `greatest` needs.
pub fn fold_into(aig: &mut Aig, bits: &[Lit], greatest: u64) -> Vec<Lit> {
    let mut folded = resized(bits, width_for(greatest), false);
    if let Some((top, rest)) = folded.split_last_mut() {
        let valid = at_most(aig, rest, greatest - (1 << rest.len()));
        *top = aig.and(*top, valid);
    }
    folded
}

pub fn choose(aig: &mut Aig, condition: Lit, then: &[Lit], otherwise: &[Lit]) -> Vec<Lit> {
    then.iter().zip(otherwise).map(|(&one, &other)| aig.choose(condition, one, other)).collect()
}

/// The option whose condition is the first to hold, or else the last option. There must be one.
pub fn first_of(aig: &mut Aig, conditions: &[Lit], mut options: Vec<Vec<Lit>>) -> Vec<Lit> {
    let mut chosen = options.pop().unwrap_or_default();
    while let Some(option) = options.pop() {
        let mut condition = conditions[options.len()];
        while options.pop_if(|earlier| *earlier == option).is_some() {
            condition = aig.or(condition, conditions[options.len()]);
        }
        chosen = choose(aig, condition, &option, &chosen);
    }
    chosen
}

/// The option at an unsigned position. A position past the end gives one of the options.
pub fn select(aig: &mut Aig, position: &[Lit], mut options: Vec<Vec<Lit>>) -> Vec<Lit> {
    for &bit in position {
        options = options.chunks(2).map(|pair| choose(aig, bit, &pair[pair.len() - 1], &pair[0])).collect();
    }
    options.into_iter().next().unwrap_or_default()
}

fn add_with_carry(aig: &mut Aig, left: &[Lit], right: &[Lit], mut carry: Lit) -> (Vec<Lit>, Lit) {
    let sum = left.iter().zip(right).map(|(&one, &other)| {
        let half = aig.xor(one, other);
        let digit = aig.xor(half, carry);
        carry = majority(aig, one, other, carry);
        digit
    });
    (sum.collect(), carry)
}

pub fn add(aig: &mut Aig, left: &[Lit], right: &[Lit]) -> Vec<Lit> {
    add_with_carry(aig, left, right, Lit::FALSE).0
}

pub fn subtract(aig: &mut Aig, left: &[Lit], right: &[Lit]) -> Vec<Lit> {
    add_with_carry(aig, left, &complement(right), Lit::TRUE).0
}

pub fn negate_if(aig: &mut Aig, condition: Lit, bits: &[Lit]) -> Vec<Lit> {
    let flipped: Vec<Lit> = bits.iter().map(|&bit| aig.xor(bit, condition)).collect();
    add_with_carry(aig, &flipped, &constant(0, bits.len()), condition).0
}

pub fn multiply(aig: &mut Aig, left: &[Lit], right: &[Lit]) -> Vec<Lit> {
    // The order is fixed so that both ways of writing a product share their gates.
    let rows = |bits: &[Lit]| bits.iter().filter(|&&bit| bit != Lit::FALSE).count();
    let (factor, multiplier) = if (rows(left), left) < (rows(right), right) { (right, left) } else { (left, right) };
    let mut product = constant(0, left.len());
    for (shift, &digit) in multiplier.iter().enumerate().filter(|&(_, &digit)| digit != Lit::FALSE) {
        let row: Vec<Lit> = factor[..left.len() - shift].iter().map(|&bit| aig.and(bit, digit)).collect();
        let sum = add(aig, &product[shift..], &row);
        product[shift..].copy_from_slice(&sum);
    }
    product
}

/// The quotient, rounded towards zero, and the remainder, which has the sign of the dividend. Both mean nothing if
/// the divisor is zero.
pub fn divide(aig: &mut Aig, dividend: &[Lit], divisor: &[Lit], signed: bool) -> [Vec<Lit>; 2] {
    let (dividend_sign, divisor_sign) = (sign(dividend, signed), sign(divisor, signed));
    let (dividend, divisor) = (negate_if(aig, dividend_sign, dividend), negate_if(aig, divisor_sign, divisor));
    let [quotient, remainder] = divide_unsigned(aig, &dividend, &divisor);
    let quotient_sign = aig.xor(dividend_sign, divisor_sign);
    [negate_if(aig, quotient_sign, &quotient), negate_if(aig, dividend_sign, &remainder)]
}

fn divide_unsigned(aig: &mut Aig, dividend: &[Lit], divisor: &[Lit]) -> [Vec<Lit>; 2] {
    // A remainder is below the divisor, so it needs no more bits than that has.
    let used = divisor.iter().rposition(|&bit| bit != Lit::FALSE).map_or(0, |top| top + 1);
    let subtrahend = complement(&resized(divisor, used + 1, false));
    let mut remainder = constant(0, used);
    let mut quotient = dividend.to_vec();
    for digit in quotient.iter_mut().rev() {
        remainder.insert(0, *digit);
        let (difference, fits) = add_with_carry(aig, &remainder, &subtrahend, Lit::TRUE);
        remainder = choose(aig, fits, &difference[..used], &remainder);
        *digit = fits;
    }
    [quotient, resized(&remainder, dividend.len(), false)]
}

/// The amount is unsigned, and has any width.
pub fn shift_right(aig: &mut Aig, bits: &[Lit], amount: &[Lit], signed: bool) -> Vec<Lit> {
    let fill = std::iter::repeat(sign(bits, signed));
    let stages = amount.len().min(width_for(bits.len() as u64));
    let beyond = aig.any(amount[stages..].iter().copied());
    amount[..stages].iter().chain([&beyond]).enumerate().fold(bits.to_vec(), |word, (stage, &digit)| {
        let distance = if stage == stages { bits.len() } else { 1 << stage };
        let moved: Vec<Lit> = word.iter().copied().skip(distance).chain(fill.clone()).take(bits.len()).collect();
        choose(aig, digit, &moved, &word)
    })
}

/// The amount is unsigned, and has any width.
pub fn shift_left(aig: &mut Aig, bits: &[Lit], amount: &[Lit]) -> Vec<Lit> {
    let mirrored: Vec<Lit> = bits.iter().rev().copied().collect();
    shift_right(aig, &mirrored, amount, false).into_iter().rev().collect()
}
