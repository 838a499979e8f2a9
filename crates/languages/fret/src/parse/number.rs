//! Exact numbers.

use fusee_core::{Diagnostic, Rational};
use fusee_syntax::{Kind, Parsed};

use super::Parser;

/// For digits and for exponents. Any double fits.
const LONGEST: usize = 400;
/// Far enough from overflowing when bounds are added.
const LARGEST_COUNT: u64 = 1_000_000_000_000_000;

fn value(text: &str) -> Option<Rational> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent: isize = exponent.parse().ok()?;
    if digits.len() > LONGEST || exponent.unsigned_abs() > LONGEST {
        return None;
    }
    let shift = exponent - fraction.len() as isize;
    let zeros = |count: isize| "0".repeat(count.max(0) as usize);
    format!("{whole}{fraction}{}/1{}", zeros(shift), zeros(-shift)).parse().ok()
}

impl Parser<'_> {
    /// It has no sign.
    pub(super) fn number(&mut self, wanted: &str) -> Parsed<Rational> {
        if !matches!(self.cursor.peek().kind, Kind::Integer | Kind::Real) {
            return self.expected(wanted);
        }
        let token = self.cursor.advance();
        value(token.text).ok_or_else(|| {
            let message = format!("this number is too long: the limit for digits and for exponents is {LONGEST}");
            self.cursor.fail(Diagnostic::error("limit", message).at(token.span))
        })
    }

    pub(super) fn steps(&mut self) -> Parsed<u64> {
        let span = self.cursor.peek().span;
        let number = self.number("a number of steps")?;
        match u64::try_from(number.numerator()).ok().filter(|&count| number.is_int() && count <= LARGEST_COUNT) {
            Some(count) => Ok(count),
            None => self.refuse(span, "a number of steps is whole, and at most 1e15"),
        }
    }

    /// The far end of a range of steps.
    pub(super) fn steps_from(&mut self, near: u64) -> Parsed<u64> {
        let span = self.cursor.peek().span;
        let far = self.steps()?;
        if far < near { self.refuse(span, "this bound is less than the one before it") } else { Ok(far) }
    }
}
