//! The built-in functions.

use fusee_circuit::{Lit, words};
use fusee_core::Span;

use super::evaluate::mismatch;
use super::integer::Integer;
use super::operators::Operand;
use super::value::{Class, Value, Word};
use super::{At, Lowering, Outcome, error};
use crate::limits;
use crate::tree::{Expression, Function, Tree};

impl Lowering {
    /// The parser has checked the number of arguments.
    #[inline(never)]
    pub(super) fn call(&mut self, function: Function, arguments: &[Tree], at: At, span: Span) -> Outcome<Value> {
        let first = &arguments[0];
        match function {
            Function::Negate | Function::Abs | Function::ToInteger | Function::ToBoolean => {
                let value = self.evaluate(first, at)?;
                self.unary(function, (&value, first.span))
            }
            Function::Min | Function::Max => {
                let (one, other) = (self.evaluate(first, at)?, self.evaluate(&arguments[1], at)?);
                self.extreme(function == Function::Max, (&one, first.span), (&other, arguments[1].span))
            }
            Function::Count => {
                let mut sum = Integer::constant(0);
                for argument in arguments {
                    let holds = self.condition(argument, at)?;
                    sum = sum.add(self.aig(), &Integer::new(vec![holds], 0, 1));
                }
                Ok(Value::Integer(sum))
            }
            Function::Word1 => Ok(Value::word(vec![self.condition(first, at)?], false)),
            Function::Cast { signed } => Ok(Value::word(self.word(first, at)?.bits, signed)),
            Function::WordConstant { signed } => self.word_constant(first, &arguments[1], signed, at),
            Function::Select | Function::Extend | Function::Resize => self.reshape(function, arguments, at, span),
            Function::SizeOf => match self.class_of(first, at)? {
                Class::Word { width, .. } => Ok(Value::integer(width as i64)),
                other => Err(error("type", format!("expected a word, found {other}"), first.span).into()),
            },
            Function::Read => {
                self.element(first, &arguments[1], at).and_then(|place| self.value_of(place, at.time, span))
            }
            Function::Write => self.write(arguments, at),
            Function::ConstantArray => match self.class_of(first, at)? {
                Class::Array { first, last } => {
                    Value::array(first, vec![self.evaluate(&arguments[1], at)?; (last - first + 1) as usize], span)
                }
                other => Err(error("type", format!("expected an array, found {other}"), first.span).into()),
            },
        }
    }

    /// The type of an expression that is not read.
    fn class_of(&mut self, expression: &Expression, at: At) -> Outcome<Class> {
        let ((value, _), _) =
            self.watching(|this| this.apart(|this| this.evaluate(expression, At::statically(at.scope))))?;
        Ok(value.class())
    }

    fn unary(&mut self, function: Function, (value, span): Operand) -> Outcome<Value> {
        Ok(match (function, value) {
            (Function::ToBoolean, Value::Boolean(_)) => value.clone(),
            (Function::ToBoolean, Value::Word(word)) => match word.bits[..] {
                [bit] => Value::Boolean(bit),
                _ => return Err(mismatch("a word[1]", value, span)),
            },
            (Function::ToInteger, Value::Boolean(lit)) => Value::Integer(Integer::new(vec![*lit], 0, 1)),
            (Function::ToInteger, Value::Word(word)) => Value::Integer(self.word_to_integer(word, span)),
            (_, Value::Word(Word { bits, signed })) => {
                let condition = if function == Function::Abs { words::sign(bits, *signed) } else { Lit::TRUE };
                Value::word(words::negate_if(self.aig(), condition, bits), *signed)
            }
            _ => {
                let number = self.expect_integer(value, span)?;
                let result = match function {
                    Function::ToBoolean => return Ok(Value::Boolean(!number.equal(self.aig(), &Integer::constant(0)))),
                    Function::Negate => number.negated(),
                    Function::Abs => number.negated().extreme(self.aig(), &number, true),
                    _ => number,
                };
                Value::Integer(self.within_32_bits(result, span))
            }
        })
    }

    fn extreme(&mut self, greater: bool, one: Operand, other: Operand) -> Outcome<Value> {
        if let Value::Word(_) = one.0 {
            let takes_first = self.less(one, other)?.negated_if(greater);
            return self.merge(&[one, other], &|aig, codes| words::first_of(aig, &[takes_first], codes));
        }
        let (one, other) = (self.expect_integer(one.0, one.1)?, self.expect_integer(other.0, other.1)?);
        Ok(Value::Integer(one.extreme(self.aig(), &other, greater)))
    }

    pub(super) fn word_to_integer(&mut self, word: &Word, span: Span) -> Integer {
        let kept = &word.bits[..word.bits.len().min(if word.signed { 32 } else { 31 })];
        let fits = words::equal(self.aig(), &word.bits, &words::resized(kept, word.bits.len(), word.signed));
        self.require_no_overflow(fits, span);
        Integer::from_word(kept, word.signed)
    }

    fn word_constant(&mut self, value: &Expression, width: &Expression, signed: bool, at: At) -> Outcome<Value> {
        let (number, width) = (self.constant(value, at)?, self.width(width, at)?);
        let beyond = number >> (width - usize::from(signed || number < 0)).min(63);
        // NuSMV cuts any positive number down to a signed word of one bit.
        let is_cut = signed && width == 1 && number > 0;
        if !matches!(beyond, 0 | -1) && !is_cut {
            let message = format!("{number} does not fit in {}", Class::Word { width, signed });
            return Err(error("range", message, value.span).into());
        }
        Ok(Value::word(words::constant(number, width), signed))
    }

    fn reshape(&mut self, function: Function, arguments: &[Tree], at: At, span: Span) -> Outcome<Value> {
        let Word { bits, signed } = self.word(&arguments[0], at)?;
        let width = match function {
            Function::Select => {
                let (high, low) = (self.constant(&arguments[1], at)?, self.constant(&arguments[2], at)?);
                if !(0 <= low && low <= high && high < bits.len() as i64) {
                    let message =
                        format!("expected bits from high to low within [{}:0], found [{high}:{low}]", bits.len() - 1);
                    return Err(error("range", message, span).into());
                }
                return Ok(Value::word(bits[low as usize..=high as usize].to_vec(), false));
            }
            Function::Extend => {
                let added = usize::try_from(self.constant(&arguments[1], at)?);
                bits.len()
                    + added.map_err(|_| error("range", "a word cannot be extended by a negative number", span))?
            }
            _ => self.width(&arguments[1], at)?,
        };
        limits::WORD_WIDTH.check(width, span)?;
        let mut resized = words::resized(&bits, width, signed);
        // A signed word keeps its sign even when it is cut.
        if signed {
            resized[width - 1] = words::sign(&bits, true);
        }
        Ok(Value::word(resized, signed))
    }

    fn write(&mut self, arguments: &[Tree], at: At) -> Outcome<Value> {
        let (place, position) = self.subscript(&arguments[0], &arguments[1], at)?;
        let first = self.bounds_of(&place).map_or(0, |(first, _)| first);
        let (array, written) = (self.value_of(place, at.time, arguments[0].span)?, self.evaluate(&arguments[2], at)?);
        let elements = array.elements().iter().zip(first..).map(|(old, index)| {
            let is_kept = !position.equal(self.aig(), &Integer::constant(index));
            let options = [(old, arguments[0].span), (&written, arguments[2].span)];
            self.merge(&options, &|aig, codes| words::first_of(aig, &[is_kept], codes))
        });
        Value::array(first, elements.collect::<Outcome<_>>()?, arguments[0].span)
    }
}
