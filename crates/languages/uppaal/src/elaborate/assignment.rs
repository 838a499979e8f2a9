//! Assignments.

use fusee_core::Span;
use fusee_program::{Copy, Expr, Flow, Math, Operator, Shape, Store};

use super::types::{alike, describe, includes, is_identity, matches};
use super::value::{Place, Value, sequence};
use super::{Elaborator, type_error};
use crate::tree::{Assignment, Term, TermKind};

impl Elaborator<'_> {
    pub(super) fn assignment(&mut self, assignment: &Assignment, span: Span) -> Option<Value> {
        let (target, value) = (self.target(&assignment.target), self.value(&assignment.value));
        self.assign(target?, value?, assignment, span)
    }

    /// Like [`Elaborator::value`], but an assignment stands for the variable that it assigns to.
    pub(super) fn lvalue(&mut self, term: &Term) -> Option<Value> {
        let TermKind::Assign(inner) = &term.kind else { return self.value(term) };
        let (target, value) = (self.target(&inner.target), self.value(&inner.value));
        let target = target?;
        let result = self.assign(target.clone(), value?, inner, term.span)?;
        match result {
            Value::Int(store) | Value::Scalar(store, _) | Value::Real(store)
                if !inner.yields_old && matches!(target.address, Expr::Address(_) | Expr::Reference { .. }) =>
            {
                Some(Value::Place(Place { address: sequence([store, target.address]), ..target }))
            }
            other => Some(other),
        }
    }

    fn target(&mut self, term: &Term) -> Option<Place> {
        match self.lvalue(term)? {
            Value::Place(place) if place.writable => Some(place),
            _ => {
                let hint = "constants, selected and quantified values and the results of operators are read-only";
                self.fail(type_error(term.span, "expected a variable that can be assigned to").hint(hint))
            }
        }
    }

    fn assign(&mut self, target: Place, value: Value, how: &Assignment, span: Span) -> Option<Value> {
        let (shape, value_span) = (target.shape.clone(), how.value.span);
        let value = match (how.operator, &shape) {
            (None, _) => value,
            (operator @ Some(_), Shape::Int(_) | Shape::Bool) => {
                let (address, value, range) = (target.address, self.as_int(value, value_span)?, shape.range()?);
                let (boolean, yields_old) = (shape == Shape::Bool, how.yields_old);
                let store = Store { address, value, operator, range, boolean, yields_old, span };
                return Some(Value::Int(Expr::Store(Box::new(store))));
            }
            (Some(operator), Shape::Real | Shape::Clock { .. }) if operator.applies_to_reals() && !how.yields_old => {
                self.combined(operator, &target, value, span)?
            }
            (Some(_), _) => return self.mismatch("an integer variable", &Value::Place(target), how.target.span),
        };
        let address = target.address.clone();
        Some(match self.store_from(target, value, value_span, span)? {
            copy @ Expr::Copy(_) => Value::Place(Place { address: copy, shape, writable: false }),
            // Its value would need the address a second time.
            flow @ Expr::Flow(_) if !self.program().effects(&address).writes.is_empty() => Value::Nothing(flow),
            flow @ Expr::Flow(_) => {
                self.spend_on_copy(&address, span)?;
                Value::Real(Expr::Sequence(vec![flow, Expr::ClockValue(Box::new(address))]))
            }
            store => Value::of_shape(store, &shape),
        })
    }

    /// The new value of a real variable in `v += e`. The address is evaluated a second time.
    fn combined(&mut self, operator: Operator, target: &Place, value: Value, span: Span) -> Option<Value> {
        self.spend_on_copy(&target.address, span)?;
        let repeatable = self.program().effects(&target.address).writes.is_empty();
        self.require(repeatable, || {
            type_error(span, "the index has a side effect; move it to a statement of its own")
        })?;
        let operands = vec![self.as_real(Value::Place(target.clone()), span)?, self.as_real(value, span)?];
        Some(Value::Real(self.math(Math::Operator(operator), operands, span)))
    }

    pub(super) fn store(&mut self, target: Place, value: Value, span: Span) -> Option<Expr> {
        self.store_from(target, value, span, span)
    }

    fn store_from(&mut self, target: Place, value: Value, value_span: Span, span: Span) -> Option<Expr> {
        let Place { address, shape, .. } = target;
        Some(match shape {
            Shape::Clock { hybrid } => match self.read(value).made_whole() {
                Value::Int(whole) if !hybrid => Expr::SetClock(Box::new([address, whole]), span),
                other => {
                    let value = self.as_real(other, value_span)?;
                    Expr::Flow(Box::new(Flow { clock: address, value, is_rate: false, hybrid, span }))
                }
            },
            Shape::Channel { .. } => return self.fail(type_error(span, "a channel cannot be assigned to")),
            Shape::Real => Expr::StoreReal(Box::new([address, self.as_real(value, value_span)?])),
            Shape::Array(_) | Shape::Record(_) => {
                let from = self.aggregate(value, &shape, value_span)?;
                self.copy(address, &shape, from, span)?
            }
            _ => Expr::store(address, self.converted(value, &shape, value_span)?, shape.range()?, span),
        })
    }

    /// An array or a struct that can be copied into one of `shape`.
    pub(super) fn aggregate(&mut self, value: Value, shape: &Shape, span: Span) -> Option<Place> {
        self.require(!shape.has(&is_identity), || {
            type_error(span, format!("{} holds clocks or channels, which cannot be copied", describe(shape)))
        })?;
        match value {
            Value::Place(place) if matches(shape, &place.shape, &alike) => Some(place),
            other => self.mismatch(&describe(shape), &other, span),
        }
    }

    pub(super) fn copy(&mut self, to: Expr, shape: &Shape, from: Place, span: Span) -> Option<Expr> {
        let mut checks = Vec::new();
        if !matches(shape, &from.shape, &includes) {
            let mut sources = Vec::new();
            from.shape.leaves(0, &mut |_, leaf| sources.push(leaf));
            let mut sources = sources.into_iter();
            shape.leaves(0, &mut |offset, leaf| {
                let narrower = sources.next().is_some_and(|source| !includes(leaf, source));
                checks.extend(leaf.range().filter(|_| narrower).map(|range| (offset as i32, range)));
            });
            self.spend_many(checks.len(), span)?;
        }
        Some(Expr::Copy(Box::new(Copy { to, from: from.address, size: shape.size(), checks, span })))
    }
}
