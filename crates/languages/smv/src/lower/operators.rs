//! The infix operators.

use std::sync::Arc;

use fusee_circuit::{Lit, words};
use fusee_core::Span;

use super::domain::Domain;
use super::evaluate::mismatch;
use super::faults::Fault;
use super::integer::Integer;
use super::value::{Class, Value, Word};
use super::{At, Lowering, Outcome, error};
use crate::limits::{self, with_stack};
use crate::tree::{Operator, Tree, operands};

/// A value, and where it is written.
pub type Operand<'a> = (&'a Value, Span);

/// `&`, `|` and `->` as conjunctions: whether the whole is negated, and which operands are.
#[derive(Clone, Copy)]
pub struct Conjunction {
    pub negated: bool,
    first_negated_operand: usize,
}

impl Conjunction {
    pub fn of(operator: Operator, operands: usize) -> Option<Self> {
        let first_negated_operand = match operator {
            Operator::And | Operator::AndTogether => operands,
            Operator::Or => 0,
            Operator::Implies => operands - 1,
            _ => return None,
        };
        Some(Self { negated: first_negated_operand < operands, first_negated_operand })
    }

    pub fn negates(self, operand: usize) -> bool {
        operand >= self.first_negated_operand
    }
}

impl Lowering {
    pub(super) fn chain(&mut self, first: &Tree, rest: &[(Operator, Tree)], at: At) -> Outcome<Value> {
        if rest[0].0 == Operator::Union {
            return self.union(operands(first, rest), at);
        }
        if let Some(shape) = Conjunction::of(rest[0].0, rest.len() + 1) {
            let mut parts = Vec::with_capacity(rest.len() + 1);
            for operand in operands(first, rest) {
                parts.push((self.apart(|this| this.evaluate(operand, at))?, operand.span));
            }
            return self.connect(shape, &parts);
        }
        let (mut left, mut span) = (self.evaluate(first, at)?, first.span);
        for (operator, operand) in rest {
            let right = self.evaluate(operand, at)?;
            left = self.binary(*operator, (&left, span), (&right, operand.span))?;
            span = span.to(operand.span);
        }
        Ok(left)
    }

    #[inline(never)]
    fn connect(&mut self, shape: Conjunction, parts: &[((Value, Fault), Span)]) -> Outcome<Value> {
        let ((first, _), span) = &parts[0];
        let domain = bitwise_domain((first, *span))?;
        let mut all = vec![Lit::TRUE; domain.width()];
        let mut conjuncts = Vec::new();
        for (position, ((value, fault), span)) in parts.iter().enumerate() {
            let bits = self.bits_like(first, (value, *span))?;
            for (so_far, bit) in all.iter_mut().zip(&bits) {
                *so_far = self.aig().and(*so_far, bit.negated_if(shape.negates(position)));
            }
            // No operand decides a word.
            let holds =
                if first.class() == Class::Boolean { bits[0].negated_if(shape.negates(position)) } else { Lit::TRUE };
            conjuncts.push((holds, *fault));
        }
        self.raise_unless_decided(&conjuncts);
        Ok(domain.decode(if shape.negated { words::complement(&all) } else { all }))
    }

    /// The bits of a boolean or a word that must have the same type as another.
    fn bits_like(&self, model: &Value, (value, span): Operand) -> Outcome<Vec<Lit>> {
        match value {
            Value::Boolean(lit) if model.class() == Class::Boolean => Ok(vec![*lit]),
            Value::Word(word) if model.class() == value.class() => Ok(word.bits.clone()),
            _ => Err(mismatch(model.class(), value, span)),
        }
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, operator: Operator, left: Operand, right: Operand) -> Outcome<Value> {
        Ok(Value::Boolean(match operator {
            Operator::Equal => self.equal(left, right)?,
            Operator::Unequal => !self.equal(left, right)?,
            Operator::Less => self.less(left, right)?,
            Operator::Greater => self.less(right, left)?,
            Operator::AtMost => !self.less(right, left)?,
            Operator::AtLeast => !self.less(left, right)?,
            Operator::In => self.subset(left, right)?,
            Operator::Xor | Operator::Iff => {
                let domain = bitwise_domain(left)?;
                let pairs = self.bits_like(left.0, left)?.into_iter().zip(self.bits_like(left.0, right)?);
                let bits = pairs.map(|(one, other)| self.aig().xor(one, other).negated_if(operator == Operator::Iff));
                return Ok(domain.decode(bits.collect()));
            }
            Operator::ShiftLeft | Operator::ShiftRight => return self.shift(operator, left, right),
            Operator::Concatenate => {
                let bits = [concatenated(right)?, concatenated(left)?].concat();
                limits::WORD_WIDTH.check(bits.len(), left.1.to(right.1))?;
                return Ok(Value::word(bits, false));
            }
            _ if let Value::Word(word) = left.0 => return self.word_arithmetic(operator, word, left, right),
            _ => return self.arithmetic(operator, left, right).map(Value::Integer),
        }))
    }

    fn equal(&mut self, left: Operand, right: Operand) -> Outcome<Lit> {
        if let Some((set, span)) = [left, right].into_iter().find(|(value, _)| value.is_set()) {
            return Err(mismatch("a single value", set, span));
        }
        comparable(left.0.class(), right)?;
        if left.0.elements().is_empty() {
            return Ok(self.same(left.0, right.0));
        }
        let pairs = left.0.elements().iter().zip(right.0.elements());
        let each = pairs.map(|(one, other)| with_stack(|| self.equal((one, left.1), (other, right.1))));
        let each: Vec<Lit> = each.collect::<Outcome<_>>()?;
        Ok(self.aig().all(each))
    }

    /// Whether two single values that are no arrays are equal.
    pub(super) fn same(&mut self, left: &Value, right: &Value) -> Lit {
        let aig = self.aig();
        match (left, right) {
            (Value::Boolean(one), Value::Boolean(other)) => aig.equal(*one, *other),
            (Value::Word(one), Value::Word(other)) => words::equal(aig, &one.bits, &other.bits),
            (Value::Integer(one), Value::Integer(other)) => one.equal(aig, other),
            (Value::Listed(table, one), Value::Listed(own, other)) if Arc::ptr_eq(table, own) => {
                words::equal(aig, one, other)
            }
            (Value::Listed(table, _), Value::Listed(own, _)) if table.constants.len() < own.constants.len() => {
                self.same(right, left)
            }
            (Value::Listed(table, bits), other) | (other, Value::Listed(table, bits)) => {
                let domain = Domain::Listed(table.clone());
                let (is_listed, code) = (domain.holds(aig, other), domain.encode(aig, other));
                let agrees = words::equal(aig, bits, &code);
                aig.and(is_listed, agrees)
            }
            _ => Lit::FALSE,
        }
    }

    pub(super) fn less(&mut self, left: Operand, right: Operand) -> Outcome<Lit> {
        if let Value::Word(word) = left.0 {
            let other = self.bits_like(left.0, right)?;
            return Ok(words::less(self.aig(), &word.bits, &other, word.signed));
        }
        let (one, other) = (self.expect_integer(left.0, left.1)?, self.expect_integer(right.0, right.1)?);
        Ok(one.less(self.aig(), &other))
    }

    fn arithmetic(&mut self, operator: Operator, left: Operand, right: Operand) -> Outcome<Integer> {
        let (one, other) = (self.expect_integer(left.0, left.1)?, self.expect_integer(right.0, right.1)?);
        let result = match operator {
            Operator::Add => one.add(self.aig(), &other),
            Operator::Subtract => one.add(self.aig(), &other.negated()),
            Operator::Multiply => one.multiply(self.aig(), &other),
            _ => {
                let is_zero = other.equal(self.aig(), &Integer::constant(0));
                self.require_divisor(is_zero, right.1);
                let [quotient, remainder] = one.divide(self.aig(), &other);
                if operator == Operator::Divide { quotient } else { remainder }
            }
        };
        Ok(self.within_32_bits(result, left.1.to(right.1)))
    }

    fn require_divisor(&mut self, is_zero: Lit, span: Span) {
        self.require(!is_zero, span, |_| ("division by zero".into(), None));
    }

    pub(super) fn within_32_bits(&mut self, number: Integer, span: Span) -> Integer {
        let (least, most) = (i32::MIN.into(), i32::MAX.into());
        if least <= number.low && number.high <= most {
            return number;
        }
        let fits = number.within(self.aig(), least, most);
        self.require_no_overflow(fits, span);
        number.confined(self.aig(), least, most)
    }

    pub(super) fn require_no_overflow(&mut self, fits: Lit, span: Span) {
        self.require(fits, span, |_| ("this integer does not fit in 32 bits".into(), None));
    }

    fn word_arithmetic(&mut self, operator: Operator, word: &Word, left: Operand, right: Operand) -> Outcome<Value> {
        let other = self.bits_like(left.0, right)?;
        if !matches!(operator, Operator::Add | Operator::Subtract) {
            self.check_gates(8 * other.len().pow(2), left.1.to(right.1))?;
        }
        let bits = match operator {
            Operator::Add => words::add(self.aig(), &word.bits, &other),
            Operator::Subtract => words::subtract(self.aig(), &word.bits, &other),
            Operator::Multiply => words::multiply(self.aig(), &word.bits, &other),
            _ => {
                let is_zero = words::is(self.aig(), &other, 0);
                self.require_divisor(is_zero, right.1);
                let [quotient, remainder] = words::divide(self.aig(), &word.bits, &other, word.signed);
                if operator == Operator::Divide { quotient } else { remainder }
            }
        };
        Ok(Value::word(bits, word.signed))
    }

    fn shift(&mut self, operator: Operator, left: Operand, (amount, span): Operand) -> Outcome<Value> {
        let Value::Word(word) = left.0 else { return Err(mismatch("a word", left.0, left.1)) };
        let width = word.bits.len();
        let (distance, allowed) = if let Value::Word(Word { bits, signed }) = amount {
            let is_small = words::at_most(self.aig(), bits, width as u64);
            (bits.clone(), self.aig().and(is_small, !words::sign(bits, *signed)))
        } else {
            let number = self.expect_integer(amount, span)?;
            (number.code(self.aig(), 0, width as i64), number.within(self.aig(), 0, width as i64))
        };
        self.require(allowed, span, |this| {
            (format!("the amount of this shift lies outside 0..{width}"), this.culprit(amount, span))
        });
        let bits = match operator {
            Operator::ShiftLeft => words::shift_left(self.aig(), &word.bits, &distance),
            _ => words::shift_right(self.aig(), &word.bits, &distance, word.signed),
        };
        Ok(Value::word(bits, word.signed))
    }
}

pub(super) fn comparable(class: Class, (value, span): Operand) -> Outcome<()> {
    match value {
        _ if class.compares_with(value.class()) => Ok(()),
        // It is no mistake here that this is a set.
        Value::Set(_, found) => Err(error("type", format!("expected {class}, found {found}"), span).into()),
        _ => Err(mismatch(class, value, span)),
    }
}

fn bitwise_domain((value, span): Operand) -> Outcome<Domain> {
    match value {
        Value::Boolean(_) => Ok(Domain::Boolean),
        Value::Word(word) => Ok(Domain::Word { width: word.bits.len(), signed: word.signed }),
        _ => Err(mismatch(Class::Boolean, value, span)),
    }
}

fn concatenated((value, span): Operand<'_>) -> Outcome<&[Lit]> {
    match value {
        Value::Boolean(lit) => Ok(std::slice::from_ref(lit)),
        Value::Word(word) => Ok(&word.bits),
        _ => Err(mismatch("a word", value, span)),
    }
}
