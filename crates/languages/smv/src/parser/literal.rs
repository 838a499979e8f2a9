//! Numbers and word constants.

use fusee_circuit::Lit;
use fusee_core::{Diagnostic, Span};
use fusee_syntax::{Kind, Parsed};

use super::Parser;
use crate::limits;
use crate::tree::{Form, Tree};

impl Parser<'_> {
    pub(super) fn at_integer(&self) -> bool {
        self.cursor.ahead(usize::from(matches!(self.cursor.peek().text, "-" | "+"))).kind == Kind::Integer
    }

    /// Digits, perhaps with a sign.
    pub(super) fn integer(&mut self) -> Parsed<i64> {
        if !self.at_integer() {
            return self.cursor.expected("an integer");
        }
        let sign = if !self.cursor.eat("+") && self.cursor.eat("-") { -1 } else { 1 };
        let digits = self.cursor.advance();
        if self.cursor.at(".") {
            return self.refuse("real numbers belong to nuXmv, and are not supported");
        }
        let value = digits.text.parse().ok().map(|value: i64| sign * value);
        value.filter(|&value| i32::try_from(value).is_ok()).ok_or_else(|| {
            let error = Diagnostic::error("range", "this integer does not fit in 32 bits").at(digits.span);
            self.cursor.fail(error.hint("use a word for larger numbers"))
        })
    }

    pub(super) fn integer_node(&mut self) -> Parsed<Tree> {
        let start = self.cursor.peek().span;
        self.integer().map(|value| self.node(Form::Integer(value), start))
    }

    pub(super) fn word_constant(&mut self) -> Parsed<Form> {
        let token = self.cursor.advance();
        word(token.text, token.span).map_err(|error| self.cursor.fail(error))
    }
}

fn word(text: &str, span: Span) -> Result<Form, Diagnostic> {
    let invalid = |message: &str| Diagnostic::error("word-constant", message).at(span);
    let signed = text.starts_with("0s");
    let (base, rest) = text[1..].trim_start_matches(['u', 's']).split_at(1);
    let (width, digits) = rest.split_once('_').unwrap_or_default();
    let radix: u32 = match base {
        "b" | "B" => 2,
        "o" | "O" => 8,
        "d" | "D" => 10,
        _ => 16,
    };
    let digits: Option<Vec<u32>> =
        digits.chars().filter(|&digit| digit != '_').map(|one| one.to_digit(radix)).collect();
    let digits = digits.filter(|digits| !digits.is_empty());
    let digits = digits.ok_or_else(|| invalid(&format!("expected digits of base {radix}")))?;
    let width = match width {
        "" if radix == 10 => return Err(invalid("a decimal word constant needs a width, as in `0ud8_200`")),
        "" => digits.len() * radix.ilog2() as usize,
        _ => width.parse().unwrap_or(usize::MAX),
    };
    limits::WORD_WIDTH.check(width, span)?;
    if width == 0 {
        return Err(invalid("a word has at least one bit"));
    }
    // A decimal digit string is a magnitude. The greatest is allowed so that its negation can be written.
    let is_magnitude = signed && radix == 10;
    let bits = binary(&digits, radix, width)
        .filter(|bits| !is_magnitude || bits[width - 1] == Lit::FALSE || !bits[..width - 1].contains(&Lit::TRUE));
    Ok(Form::Word { bits: bits.ok_or_else(|| invalid(&format!("this value does not fit in {width} bits")))?, signed })
}

fn binary(digits: &[u32], radix: u32, width: usize) -> Option<Box<[Lit]>> {
    let mut limbs: Vec<u32> = Vec::new();
    for &digit in digits {
        let carry = limbs.iter_mut().fold(digit, |carry, limb| {
            let (low, high) = limb.carrying_mul(radix, carry);
            *limb = low;
            high
        });
        limbs.extend(Some(carry).filter(|&carry| carry != 0));
        if limbs.last().is_some_and(|top| limbs.len() * 32 - top.leading_zeros() as usize > width) {
            return None;
        }
    }
    Some(
        (0..width)
            .map(|bit| Lit::constant(limbs.get(bit / 32).is_some_and(|limb| limb >> (bit % 32) & 1 != 0)))
            .collect(),
    )
}
