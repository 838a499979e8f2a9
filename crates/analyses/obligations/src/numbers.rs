//! Exact arithmetic on the signals of a circuit. Words grow as needed, so nothing overflows.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use fusee_circuit::{Aig, Lit, words};
use fusee_core::{Diagnostic, Rational};
use fusee_requirements::circuit::{Atoms, Lowering};
use fusee_requirements::{Comparison, Expr, Kind};

const MOST_BITS: usize = 512;
const LARGEST_EXPONENT: i64 = 8;

/// Signed bits, over a constant denominator.
#[derive(Clone)]
pub struct Number {
    pub bits: Vec<Lit>,
    pub denominator: i64,
}

impl Number {
    pub fn new(mut bits: Vec<Lit>, denominator: i64) -> Self {
        while matches!(bits[..], [.., below, sign] if below == sign) {
            bits.pop();
        }
        Self { bits, denominator }
    }

    pub fn whole(value: i64) -> Self {
        Self::new(words::constant(value, 64), 1)
    }

    fn of(value: &Rational) -> Option<Self> {
        Some(Self {
            denominator: value.denominator().try_into().ok()?,
            ..Self::whole(value.numerator().try_into().ok()?)
        })
    }

    pub fn value(&self, holds: impl Fn(Lit) -> bool) -> Rational {
        let mut digits = self.bits.iter().rev().map(|&bit| Rational::from(u8::from(holds(bit))));
        let sign = -digits.next().expect("there is a sign");
        digits.fold(sign, |high, digit| high * Rational::from(2) + digit) / Rational::from(self.denominator)
    }

    fn constant(&self) -> Option<Rational> {
        self.bits.iter().all(|bit| bit.as_constant().is_some()).then(|| self.value(|bit| bit == Lit::TRUE))
    }

    fn times(&self, aig: &mut Aig, other: &Self) -> Option<Self> {
        let width = Some(self.bits.len() + other.bits.len()).filter(|&width| width <= MOST_BITS)?;
        let [left, right] = [self, other].map(|factor| words::resized(&factor.bits, width, true));
        Some(Self::new(words::multiply(aig, &left, &right), self.denominator.checked_mul(other.denominator)?))
    }

    /// Both over one denominator, and with a bit to spare.
    fn aligned(&self, aig: &mut Aig, other: &Self) -> Option<([Vec<Lit>; 2], i64)> {
        let ratio = Rational::from(self.denominator) / Rational::from(other.denominator);
        let [own, others] = [ratio.denominator().try_into().ok()?, ratio.numerator().try_into().ok()?];
        let scaled = [self.times(aig, &Self::whole(own))?, other.times(aig, &Self::whole(others))?];
        let width = scaled[0].bits.len().max(scaled[1].bits.len()) + 1;
        Some((scaled.map(|one| words::resized(&one.bits, width, true)), self.denominator.checked_mul(own)?))
    }

    pub fn plus(&self, aig: &mut Aig, other: &Self) -> Option<Self> {
        let ([left, right], denominator) = self.aligned(aig, other)?;
        Some(Self::new(words::add(aig, &left, &right), denominator))
    }

    fn minus(&self, aig: &mut Aig, other: &Self) -> Option<Self> {
        let ([left, right], denominator) = self.aligned(aig, other)?;
        Some(Self::new(words::subtract(aig, &left, &right), denominator))
    }

    fn or_else(&self, aig: &mut Aig, is_this: Lit, other: &Self) -> Option<Self> {
        let ([left, right], denominator) = self.aligned(aig, other)?;
        Some(Self::new(words::choose(aig, is_this, &left, &right), denominator))
    }

    fn compared(&self, aig: &mut Aig, comparison: Comparison, other: &Self) -> Option<Lit> {
        let ([left, right], _) = self.aligned(aig, other)?;
        Some(match comparison {
            Comparison::Equal => words::equal(aig, &left, &right),
            Comparison::Unequal => !words::equal(aig, &left, &right),
            Comparison::Less => words::less(aig, &left, &right, true),
            Comparison::AtLeast => !words::less(aig, &left, &right, true),
            Comparison::Greater => words::less(aig, &right, &left, true),
            Comparison::AtMost => !words::less(aig, &right, &left, true),
        })
    }

    /// It is never negative. The divisor is not zero.
    fn remainder(&self, aig: &mut Aig, divisor: &Rational) -> Option<Self> {
        let ([dividend, divisor], denominator) = self.aligned(aig, &Self::of(&divisor.clone().max(-divisor))?)?;
        let [_, signed] = words::divide(aig, &dividend, &divisor, true);
        let raised = words::add(aig, &signed, &divisor);
        Some(Self::new(words::choose(aig, words::sign(&signed, true), &raised, &signed), denominator))
    }
}

#[derive(Clone)]
pub enum Wire {
    Truth(Lit),
    Number(Number),
}

/// Gives variables their wires, and comparisons their gates.
pub struct Arithmetic<'a> {
    wires: &'a BTreeMap<Arc<str>, Wire>,
    /// `None` while it is being worked out.
    known: HashMap<Expr, Option<Number>>,
}

fn refusal(message: &str, expr: &Expr) -> Diagnostic {
    Diagnostic { span: expr.span(), ..Diagnostic::error("unsupported", message) }
}

fn too_large(expr: &Expr) -> Diagnostic {
    refusal("the numbers here are too large or too fine to be checked", expr)
}

impl Atoms for Arithmetic<'_> {
    fn atom(&mut self, lowering: &mut Lowering, atom: &Expr) -> Result<Lit, Diagnostic> {
        match (atom.kind(), atom.operands()) {
            (Kind::Variable(name), _) if let Some(Wire::Truth(lit)) = self.wires.get(name) => Ok(*lit),
            (Kind::Compare(comparison), [left, right]) => {
                let (left, right) = (self.number(lowering, left)?, self.number(lowering, right)?);
                left.compared(&mut lowering.system.aig, *comparison, &right).ok_or_else(|| too_large(atom))
            }
            _ => Err(refusal("a function without a body cannot be checked", atom)),
        }
    }
}

impl<'a> Arithmetic<'a> {
    pub fn new(wires: &'a BTreeMap<Arc<str>, Wire>) -> Self {
        Self { wires, known: HashMap::default() }
    }

    fn number(&mut self, lowering: &mut Lowering, expr: &Expr) -> Result<Number, Diagnostic> {
        if let Some(known) = self.known.get(expr) {
            return known.clone().ok_or_else(|| refusal("a number that rests on its own past cannot be checked", expr));
        }
        self.known.insert(expr.clone(), None);
        let operands = expr.operands();
        let number = match expr.kind() {
            Kind::Number(value, _) => Number::of(value),
            Kind::Unset => Some(Number::whole(0)),
            Kind::Variable(name) if let Some(definition) = lowering.definitions.get(name) => {
                Some(self.number(lowering, definition)?)
            }
            Kind::Variable(name) if let Some(Wire::Number(number)) = self.wires.get(name) => Some(number.clone()),
            Kind::If => {
                let condition = lowering.lit(&operands[0], self)?;
                let (then, otherwise) = (self.number(lowering, &operands[1])?, self.number(lowering, &operands[2])?);
                then.or_else(&mut lowering.system.aig, condition, &otherwise)
            }
            Kind::Previous => {
                let (first, now) = (self.number(lowering, &operands[0])?, self.number(lowering, &operands[1])?);
                let ((position, bits), is_first) = (lowering.register(now.bits.len()), lowering.is_first_step());
                lowering.system.latches[position..]
                    .iter_mut()
                    .zip(&now.bits)
                    .for_each(|(latch, &bit)| latch.next = bit);
                first.or_else(&mut lowering.system.aig, is_first, &Number { bits, ..now })
            }
            kind if kind.is_arithmetic() => {
                let values: Vec<_> = operands.iter().map(|one| self.number(lowering, one)).collect::<Result<_, _>>()?;
                calculate(&mut lowering.system.aig, expr, &values)?
            }
            _ => return Err(refusal("a function without a body cannot be checked", expr)),
        };
        self.known.insert(expr.clone(), number.clone());
        number.ok_or_else(|| too_large(expr))
    }
}

/// Gives nothing if the result is too large.
fn calculate(aig: &mut Aig, expr: &Expr, operands: &[Number]) -> Result<Option<Number>, Diagnostic> {
    if let Some(constants) = operands.iter().map(Number::constant).collect::<Option<Vec<_>>>() {
        return Ok(Number::of(&expr.kind().apply(&constants).ok_or_else(|| refusal("this has no value", expr))?));
    }
    let (left, right, zero) = (&operands[0], &operands[operands.len() - 1], Number::whole(0));
    Ok(match expr.kind() {
        Kind::Negate => zero.minus(aig, left),
        Kind::Abs => zero.minus(aig, left).and_then(|minus| minus.or_else(aig, words::sign(&left.bits, true), left)),
        Kind::Add => left.plus(aig, right),
        Kind::Subtract => left.minus(aig, right),
        Kind::Multiply => left.times(aig, right),
        Kind::Min => left.compared(aig, Comparison::Less, right).and_then(|is| left.or_else(aig, is, right)),
        Kind::Max => left.compared(aig, Comparison::Greater, right).and_then(|is| left.or_else(aig, is, right)),
        Kind::Power => {
            let exponent = (0..=LARGEST_EXPONENT).find(|&whole| right.constant() == Some(whole.into()));
            let message = format!("only an exponent from 0 to {LARGEST_EXPONENT} that is constant can be checked");
            (0..exponent.ok_or_else(|| refusal(&message, expr))?)
                .try_fold(Number::whole(1), |power, _| power.times(aig, left))
        }
        kind => {
            let divisor = right.constant().filter(|divisor| !divisor.is_zero());
            let divisor =
                divisor.ok_or_else(|| refusal("only a divisor that is constant and not 0 can be checked", expr))?;
            let inverse = Number::of(&(Rational::ONE / &divisor));
            match kind {
                Kind::Remainder => left.remainder(aig, &divisor),
                Kind::Quotient => {
                    left.remainder(aig, &divisor).and_then(|rest| left.minus(aig, &rest)?.times(aig, &inverse?))
                }
                _ => inverse.and_then(|inverse| left.times(aig, &inverse)),
            }
        }
    })
}
