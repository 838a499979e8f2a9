//! From expressions to values.

use fusee_circuit::{Aig, Lit, words};
use fusee_core::Span;

use super::domain::Domain;
use super::integer::Integer;
use super::value::{Class, Table, Value, Word};
use super::{At, Lowering, Outcome, Stop, Time, error};
use crate::limits::{self, with_stack};
use crate::tree::{Constant, Expression, Form, Tree};

/// Picks among options of one width.
pub type Multiplexer<'a> = &'a dyn Fn(&mut Aig, Vec<Vec<Lit>>) -> Vec<Lit>;

/// The conditions of a `case`, and its results with their places.
type Branches = (Vec<Lit>, Vec<(Value, Span)>);

#[cold]
pub(super) fn mismatch(wanted: impl std::fmt::Display, found: &Value, span: Span) -> Stop {
    let (wanted, described) = (wanted.to_string(), found.describe());
    let problem = error("type", format!("expected {wanted}, found {described}"), span);
    Stop::from(match (wanted.as_str(), found) {
        (_, Value::Set(..)) => problem.hint("a set can only be assigned, or be tested with `in`"),
        ("a boolean", Value::Integer(number)) => match number.as_constant() {
            Some(0) => problem.hint("write `FALSE`"),
            Some(1) => problem.hint("write `TRUE`"),
            _ => problem.hint("compare it with a number, or convert it with `bool(..)`"),
        },
        ("a boolean", Value::Word(_)) => problem.hint("compare it with a word, or convert one bit with `bool(..)`"),
        ("an integer", Value::Boolean(_) | Value::Word(_)) => problem.hint("convert it with `toint(..)`"),
        (_, Value::Integer(_)) if wanted.contains("word") => problem.hint("a word constant is written as `0ud8_200`"),
        (_, Value::Word(_)) if wanted.contains("word") => {
            problem.hint("see `resize(..)`, `signed(..)` and `unsigned(..)`")
        }
        _ => problem,
    })
}

/// The class of a choice among some values.
pub(super) fn common_class<'a>(values: impl IntoIterator<Item = (&'a Value, Span)>) -> Outcome<Class> {
    let mut class = None::<Class>;
    for (value, span) in values {
        let so_far = class.unwrap_or(value.class());
        class = Some(so_far.union(value.class()).ok_or_else(|| mismatch(so_far, value, span))?);
    }
    Ok(class.unwrap_or(Class::Boolean))
}

impl Lowering {
    pub(super) fn evaluate(&mut self, expression: &Expression, at: At) -> Outcome<Value> {
        self.check_gates(0, expression.span)?;
        with_stack(|| self.evaluate_form(expression, at))
    }

    pub(super) fn check_gates(&mut self, coming: usize, span: Span) -> Outcome<()> {
        Ok(limits::GATES.check(self.aig().nodes().len() + coming, span)?)
    }

    fn evaluate_form(&mut self, expression: &Expression, at: At) -> Outcome<Value> {
        let span = expression.span;
        match &expression.form {
            Form::Boolean(value) => Ok(Value::Boolean(Lit::constant(*value))),
            Form::Integer(value) => Ok(Value::integer(*value)),
            Form::Word { bits, signed } => Ok(Value::word(bits.to_vec(), *signed)),
            Form::Name(_) | Form::SelfInstance | Form::Member(..) | Form::Index(..) => {
                let place = self.resolve(expression, at)?;
                self.value_of(place, at.time, span)
            }
            Form::Next(operand) => self.next(operand, at, span),
            Form::Not(operand) => match self.evaluate(operand, at)? {
                Value::Boolean(lit) => Ok(Value::Boolean(!lit)),
                Value::Word(word) => Ok(Value::word(words::complement(&word.bits), word.signed)),
                other => Err(mismatch(Class::Boolean, &other, operand.span)),
            },
            Form::Chain(first, rest) => self.chain(first, rest, at),
            Form::Call(function, arguments) => self.call(*function, arguments, at, span),
            Form::Case(branches) => self.case(branches, at, span),
            Form::Set(members) => self.union(members.iter(), at),
            Form::Range(low, high) => self.range(low, high, at).map(|(low, high)| self.range_set(low, high)),
            Form::Array(elements) => self.array(elements, at, span),
            Form::Temporal(_) | Form::Psl(_) => {
                let message =
                    "a temporal operator can stand only in a specification, outside all comparisons and arithmetic";
                Err(error("temporal", message, span).into())
            }
        }
    }

    #[inline(never)]
    fn next(&mut self, operand: &Expression, at: At, span: Span) -> Outcome<Value> {
        self.reads.next = true;
        match at.time {
            Time::Static => self.evaluate(operand, at),
            Time::Now => self.evaluate(operand, At { time: Time::Next, ..at }),
            Time::Start => Err(error("next", "`next` cannot be used for the initial state", span).into()),
            Time::Next => Err(error("next", "this `next` is used inside another `next`", span).into()),
        }
    }

    #[inline(never)]
    fn array(&mut self, elements: &[Tree], at: At, span: Span) -> Outcome<Value> {
        let values: Vec<Value> = elements.iter().map(|element| self.evaluate(element, at)).collect::<Outcome<_>>()?;
        common_class(values.iter().zip(elements.iter().map(|element| element.span)))?;
        Value::array(0, values, span)
    }

    pub(super) fn condition(&mut self, expression: &Expression, at: At) -> Outcome<Lit> {
        match self.evaluate(expression, at)? {
            Value::Boolean(lit) => Ok(lit),
            other => Err(mismatch(Class::Boolean, &other, expression.span)),
        }
    }

    pub(super) fn word(&mut self, expression: &Expression, at: At) -> Outcome<Word> {
        match self.evaluate(expression, at)? {
            Value::Word(word) => Ok(word),
            other => Err(mismatch("a word", &other, expression.span)),
        }
    }

    pub(super) fn expect_integer(&mut self, value: &Value, span: Span) -> Outcome<Integer> {
        value.as_integer(self.aig()).ok_or_else(|| mismatch(Class::Integer, value, span))
    }

    pub(super) fn constant(&mut self, expression: &Expression, at: At) -> Outcome<i64> {
        let ((value, fault), reads) = self.watching(|this| this.apart(|this| this.evaluate(expression, at)))?;
        let number = match value {
            Value::Word(word) if let Some(number) = words::as_constant(&word.bits) => {
                let is_negative = words::sign(&word.bits, word.signed) == Lit::TRUE;
                Some(number).filter(|&number| !is_negative && i32::try_from(number).is_ok())
            }
            _ => self.expect_integer(&value, expression.span)?.as_constant(),
        };
        let problem = match number {
            Some(number) if !reads.variable && fault.is_none() => return Ok(number),
            _ if reads.variable => "expected a constant, but this depends on a variable",
            _ => "expected a constant, but this has no value within 32 bits",
        };
        Err(error("constant", problem, expression.span).into())
    }

    /// Evaluates the branches of a `case`, and raises their faults under their guards.
    pub(super) fn branches(
        &mut self,
        branches: &[[Tree; 2]],
        at: At,
        span: Span,
        evaluate: fn(&mut Self, &Expression, At) -> Outcome<Value>,
    ) -> Outcome<Branches> {
        let (mut conditions, mut results, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for [condition, result] in branches {
            let (holds, in_condition) = self.apart(|this| this.condition(condition, at))?;
            let (value, in_result) = self.apart(|this| evaluate(this, result, at))?;
            conditions.push(holds);
            results.push((value, result.span));
            faults.push([in_condition, in_result]);
        }
        self.raise_in_branches(&conditions, &faults);
        self.require_a_branch(&conditions, span);
        Ok((conditions, results))
    }

    pub(super) fn require_a_branch(&mut self, conditions: &[Lit], span: Span) {
        if !conditions.contains(&Lit::TRUE) {
            let covered = self.aig().any(conditions.iter().copied());
            self.require(covered, span, |_| ("no condition of this `case` holds".into(), None));
        }
    }

    #[inline(never)]
    fn case(&mut self, branches: &[[Tree; 2]], at: At, span: Span) -> Outcome<Value> {
        let (mut conditions, mut results) = self.branches(branches, at, span, Self::evaluate)?;
        if results.iter().any(|(value, _)| value.is_set()) {
            return self.cases(conditions, results);
        }
        // A branch that cannot be taken would widen the interval. One with symbols still counts for the type.
        if common_class(results.iter().map(|(value, span)| (value, *span)))? == Class::Integer {
            (conditions, results) = live_branches(conditions, results);
        }
        let options: Vec<_> = results.iter().map(|(value, span)| (value, *span)).collect();
        self.merge(&options, &|aig, codes| words::first_of(aig, &conditions, codes))
    }

    /// One of some values that are no sets.
    pub(super) fn merge(&mut self, options: &[(&Value, Span)], pick: Multiplexer) -> Outcome<Value> {
        let (first, span) = options[0];
        if let Some(&(set, span)) = options.iter().find(|(option, _)| option.is_set()) {
            return Err(mismatch("a single value", set, span));
        }
        let domain = match common_class(options.iter().copied())? {
            Class::Boolean => Domain::Boolean,
            Class::Word { width, signed } => Domain::Word { width, signed },
            Class::Symbolic | Class::Mixed => common_table(options)?,
            Class::Integer => {
                let numbers: Vec<_> = options.iter().filter_map(|(option, _)| option.as_integer(self.aig())).collect();
                return Ok(Value::Integer(Integer::one_of(self.aig(), &numbers, pick)));
            }
            Class::Array { first: start, .. } => {
                let merged = (0..first.elements().len()).map(|position| {
                    let column: Vec<_> =
                        options.iter().map(|&(array, span)| (&array.elements()[position], span)).collect();
                    with_stack(|| self.merge(&column, pick))
                });
                return Value::array(start, merged.collect::<Outcome<_>>()?, span);
            }
        };
        self.check_gates(options.len() * domain.width(), span)?;
        let codes = options.iter().map(|(option, _)| domain.encode(self.aig(), option)).collect();
        Ok(domain.decode(pick(self.aig(), codes)))
    }
}

/// Drops the branches that are never taken, but keeps at least one.
pub(super) fn live_branches(conditions: Vec<Lit>, results: Vec<(Value, Span)>) -> Branches {
    let last = conditions.iter().position(|&condition| condition == Lit::TRUE).unwrap_or(conditions.len() - 1);
    let branches = conditions.into_iter().zip(results).take(last + 1).enumerate();
    branches
        .filter(|(position, (condition, _))| *condition != Lit::FALSE || *position == last)
        .map(|(_, one)| one)
        .unzip()
}

/// A table for all the values. It starts with the longest of theirs, whose codes then stay as they are.
fn common_table(options: &[(&Value, Span)]) -> Outcome<Domain> {
    let tables =
        options.iter().filter_map(|(option, _)| if let Value::Listed(table, _) = option { Some(table) } else { None });
    let longest = tables.max_by_key(|table| table.constants.len()).cloned().unwrap_or_else(|| Table::new([]));
    let mut others = Vec::new();
    for &(option, span) in options {
        match option {
            Value::Listed(table, _) if !std::sync::Arc::ptr_eq(table, &longest) => others.extend(&table.constants),
            Value::Integer(number) => {
                limits::LISTED_VALUES.check((number.high - number.low + 1) as usize, span)?;
                others.extend((number.low..=number.high).map(Constant::Integer));
            }
            _ => {}
        }
    }
    others.retain(|&constant| longest.position(constant).is_none());
    Ok(Domain::Listed(if others.is_empty() {
        longest
    } else {
        Table::new(longest.constants.iter().copied().chain(others))
    }))
}
