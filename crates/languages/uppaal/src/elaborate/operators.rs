//! Arithmetic, comparisons and logic.

use fusee_core::Span;
use fusee_program::{Expr, Interval, Math, Operator, Shape};
use fusee_timed::Predicate;

use super::clocks::is_rate;
use super::types::{alike, describe, includes, is_identity, matches};
use super::value::{Place, Value, choice};
use super::{Context, Elaborator, every, type_error};
use crate::tree::{Junction, Term};

/// Joins conditions. Neighbours without clocks become one expression, and the order of evaluation stays.
pub fn join(junction: Junction, parts: impl IntoIterator<Item = Predicate>) -> Predicate {
    let all = junction == Junction::All;
    let flat = parts.into_iter().flat_map(|part| match part {
        Predicate::All(inner) if all => inner,
        Predicate::Any(inner) if !all => inner,
        other => vec![other],
    });
    let combine = |data: Vec<Expr>| if all { Expr::all(data) } else { Expr::any(data) };
    let (mut joined, mut data) = (Vec::new(), Vec::new());
    for part in flat {
        match part {
            Predicate::Data(Expr::Int(value)) if (value != 0) == all => {}
            Predicate::Data(expr) if !is_rate(&expr) => {
                let decides = matches!(expr, Expr::Int(_));
                data.push(expr);
                if decides {
                    break;
                }
            }
            timed => {
                joined.extend((!data.is_empty()).then(|| Predicate::Data(combine(std::mem::take(&mut data)))));
                joined.push(timed);
            }
        }
    }
    if !data.is_empty() || joined.is_empty() {
        joined.push(Predicate::Data(combine(data)));
    }
    match joined.len() {
        1 => joined.remove(0),
        _ if all => Predicate::All(joined),
        _ => Predicate::Any(joined),
    }
}

impl Elaborator<'_> {
    pub(super) fn arithmetic(&mut self, operator: Operator, left: Expr, right: Expr, span: Span) -> Expr {
        match (operator, left, right) {
            (Operator::Add | Operator::Subtract, kept, Expr::Int(0)) | (Operator::Add, Expr::Int(0), kept) => kept,
            (_, left, right) => self.program().simplify(Expr::binary(operator, left, right, span), false),
        }
    }

    pub(super) fn signed(&mut self, operator: Operator, operand: &Term, span: Span) -> Option<Value> {
        let value = self.value(operand)?;
        // Subtracting from zero would lose the sign of a real zero.
        let (operator, left) = match self.read(value.clone()) {
            Value::Real(_) if operator == Operator::Subtract => (Operator::Multiply, -1),
            _ => (operator, 0),
        };
        self.binary(operator, (Value::Int(Expr::Int(left)), span), (value, operand.span), span)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        (left, left_span): (Value, Span),
        (right, right_span): (Value, Span),
        span: Span,
    ) -> Option<Value> {
        let equality = matches!(operator, Operator::Equal | Operator::Unequal);
        let is_real = |value: &Value| matches!(value, Value::Real(_) | Value::Clocks(_));
        match (self.read(left), self.read(right)) {
            (Value::Rate(clock), rate) | (rate, Value::Rate(clock)) if operator == Operator::Equal => {
                self.rate_equation(clock, rate, span)
            }
            (Value::Place(left), Value::Place(right)) if equality => {
                let same = self.sameness(left, right, span)?;
                Some(Value::Int(if operator == Operator::Equal { same } else { same.negated() }))
            }
            (Value::Scalar(left, set), Value::Scalar(right, other)) if equality => {
                self.require(set == other, || type_error(span, "these scalars belong to different sets"))?;
                Some(Value::Int(self.arithmetic(operator, left, right, span)))
            }
            (left, right) if (is_real(&left) || is_real(&right)) && operator.applies_to_reals() => {
                if let Some(exact) = self.clock_operation(operator, &left, &right, span) {
                    return Some(exact);
                }
                let (left, right) = (self.as_real(left, left_span), self.as_real(right, right_span));
                let result = self.math(Math::Operator(operator), vec![left?, right?], span);
                Some(if operator.is_comparison() { Value::Int(result) } else { Value::Real(result) })
            }
            (left, right) => {
                let (left, right) = (self.as_int(left, left_span), self.as_int(right, right_span));
                Some(Value::Int(self.arithmetic(operator, left?, right?, span)))
            }
        }
    }

    fn sameness(&mut self, left: Place, right: Place, span: Span) -> Option<Expr> {
        let opaque = left.shape.has(&is_identity);
        self.require(!opaque, || type_error(span, format!("{} cannot be compared as a whole", describe(&left.shape))))?;
        let different = || format!("{} cannot be compared with {}", describe(&left.shape), describe(&right.shape));
        self.require(matches(&left.shape, &right.shape, &alike), || type_error(span, different()))?;
        if left.shape.has(&|leaf| *leaf == Shape::Real) {
            return Some(Expr::Unsupported("comparing arrays or structs that hold doubles", span));
        }
        let same = Expr::Same(Box::new([left.address, right.address]), left.shape.size());
        Some(self.program().simplify(same, false))
    }

    pub(super) fn negation(&mut self, operand: Predicate, span: Span) -> Option<Predicate> {
        let sets_rate = operand.has(|leaf| matches!(leaf, Predicate::Data(expr) if is_rate(expr)));
        self.require(!sets_rate, || type_error(span, "the equation for a rate cannot be negated"))?;
        Some(match operand {
            Predicate::Data(expr) => Predicate::Data(expr.negated()),
            timed => timed.negated(),
        })
    }

    pub(super) fn junction(&mut self, junction: Junction, parts: &[Term]) -> Option<Value> {
        Some(Value::of_predicate(join(junction, every(parts.iter().map(|part| self.predicate(part)))?)))
    }

    pub(super) fn implication(&mut self, [premise, conclusion]: &[Term; 2]) -> Option<Value> {
        let (given, follows) = (self.predicate(premise), self.predicate(conclusion));
        Some(Value::of_predicate(join(Junction::Any, [self.negation(given?, premise.span)?, follows?])))
    }

    pub(super) fn exclusion(&mut self, sides: &[Term; 2], span: Span) -> Option<Value> {
        let [left, right] = sides.each_ref().map(|side| self.int(side).map(Expr::negated));
        Some(Value::Int(self.arithmetic(Operator::Unequal, left?, right?, span)))
    }

    pub(super) fn conditional(&mut self, condition: Expr, then: Value, otherwise: Value, span: Span) -> Option<Value> {
        if let (Value::Place(one), Value::Place(other)) = (&then, &otherwise) {
            let widest = [(one, other), (other, one)].into_iter().find(|(a, b)| matches(&a.shape, &b.shape, &includes));
            if let Some(shape) = widest.map(|(wide, _)| wide.shape.clone()) {
                let writable = one.writable && other.writable && one.shape == other.shape;
                let address = choice(condition, one.address.clone(), other.address.clone());
                return Some(Value::Place(Place { address, shape, writable }));
            }
        }
        Some(match (self.read(then), self.read(otherwise)) {
            (Value::Int(then), Value::Int(otherwise)) => Value::Int(choice(condition, then, otherwise)),
            (Value::Nothing(then), Value::Nothing(otherwise)) => Value::Nothing(choice(condition, then, otherwise)),
            (Value::Scalar(then, set), Value::Scalar(otherwise, other)) if set == other => {
                Value::Scalar(choice(condition, then, otherwise), set)
            }
            (then @ (Value::Int(_) | Value::Timed(_)), otherwise @ (Value::Int(_) | Value::Timed(_)))
                if [&then, &otherwise].into_iter().all(|branch| self.is_truth_value(branch)) =>
            {
                self.spend_on_copy(&condition, span)?;
                let when = |skipped: Expr, branch| join(Junction::Any, [Predicate::Data(skipped), branch]);
                let then = when(condition.clone().negated(), self.as_predicate(then, span)?);
                Value::of_predicate(join(Junction::All, [then, when(condition, self.as_predicate(otherwise, span)?)]))
            }
            (then @ (Value::Int(_) | Value::Timed(_)), otherwise @ (Value::Int(_) | Value::Timed(_))) => {
                Value::Int(choice(condition, self.as_int(then, span)?, self.as_int(otherwise, span)?))
            }
            (then, otherwise) if is_number(&then) && is_number(&otherwise) => {
                Value::Real(choice(condition, self.as_real(then, span)?, self.as_real(otherwise, span)?))
            }
            (then, otherwise) => {
                let (one, other) = (then.describe(), otherwise.describe());
                return self.fail(type_error(span, format!("one choice is {one} and the other is {other}")));
            }
        })
    }

    /// Only where nothing has effects may a condition be evaluated twice.
    fn is_truth_value(&self, value: &Value) -> bool {
        self.context != Context::Ordinary
            && match value {
                Value::Int(expr) => Interval::BOOL.includes(self.network.program.range_of(expr)),
                _ => true,
            }
    }
}

fn is_number(value: &Value) -> bool {
    matches!(value, Value::Int(_) | Value::Real(_) | Value::Clocks(_) | Value::Timed(_))
}
