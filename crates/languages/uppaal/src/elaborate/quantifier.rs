//! `forall`, `exists` and `sum`.
//!
//! A quantifier becomes a loop if it can. It is written out, with each of its values in turn as a constant, if its
//! body tests clocks or `deadlock`, or picks a process by the quantified value.

use fusee_core::Span;
use fusee_program::{Address, Expr, Fold, FoldKind, Interval, Operator, Shape, Storage};
use fusee_timed::Predicate;

use super::operators::join;
use super::value::Value;
use super::{Elaborator, Symbol};
use crate::limits;
use crate::tree::{Base, Binder, Junction, Name, Term};

#[derive(Default)]
pub struct Progress {
    /// How many of the enclosing quantifiers are being tried as loops.
    pub loops: usize,
    /// Set, along with poison, by a body that needs one of those to be written out.
    pub needs_constants: bool,
}

/// A read-only variable that takes each value of a range.
#[derive(Clone, Copy)]
pub struct Counter {
    pub cell: Address,
    pub range: Interval,
}

impl Counter {
    pub fn fold(self, kind: FoldKind, body: Expr, span: Span) -> Expr {
        Expr::Fold(Box::new(Fold { kind, cell: self.cell, range: self.range, body, span }))
    }
}

impl Elaborator<'_> {
    pub(super) fn counter(&mut self, name: &Name, domain: Option<(Shape, Interval)>) -> Option<Counter> {
        let made = domain.and_then(|(shape, range)| {
            let cell = self.allocate(name.text.clone(), shape.clone(), Storage::Scratch, name.span)?;
            Some((Counter { cell, range }, Symbol::Value(Value::at(cell, shape, false))))
        });
        let (counter, symbol) = made.unzip();
        self.declare(name, symbol);
        counter
    }

    pub(super) fn with_variable<T>(
        &mut self,
        name: &Name,
        domain: Option<(Shape, Interval)>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (Option<Counter>, T) {
        self.scoped(|this| (this.counter(name, domain), work(this)))
    }

    pub(super) fn quantified(&mut self, kind: FoldKind, binder: &Binder, body: &Term, span: Span) -> Option<Value> {
        if matches!(&binder.domain.base, Base::Named(name) if matches!(self.find(&name.text), Some(Symbol::Dynamic(_))))
        {
            self.with_variable(&binder.name, None, |this| this.value(body));
            return Some(Value::Int(Expr::Unsupported("a quantifier over spawned processes", span)));
        }
        if kind == FoldKind::Each {
            return self.fail(super::type_error(binder.domain.span, "`foreach` needs a dynamic template"));
        }
        let domain = self.domain(&binder.domain);
        let asked_before = std::mem::take(&mut self.quantifiers.needs_constants);
        self.quantifiers.loops += 1;
        let (counter, value) = self.with_variable(&binder.name, domain.clone(), |this| this.term_of(kind, body));
        self.quantifiers.loops -= 1;
        let asked = std::mem::take(&mut self.quantifiers.needs_constants);
        let result = match value {
            Some(Value::Int(expr)) if !asked => counter.map(|counter| Value::Int(counter.fold(kind, expr, span))),
            None if !asked => None,
            _ => domain.and_then(|domain| self.written_out(kind, binder, domain, body, span)),
        };
        self.quantifiers.needs_constants |= asked_before;
        result
    }

    fn term_of(&mut self, kind: FoldKind, body: &Term) -> Option<Value> {
        if kind != FoldKind::Sum {
            return self.predicate(body).map(Value::of_predicate);
        }
        let value = self.value(body)?;
        match self.read(value) {
            real @ (Value::Real(_) | Value::Clocks(_)) => self.as_real(real, body.span).map(Value::Real),
            whole => self.as_int(whole, body.span).map(Value::Int),
        }
    }

    fn written_out(
        &mut self,
        kind: FoldKind,
        binder: &Binder,
        (shape, range): (Shape, Interval),
        body: &Term,
        span: Span,
    ) -> Option<Value> {
        let what = "values for a quantifier over clocks or processes";
        let fits = range.count() <= limits::UNROLLING as u64;
        self.require(fits, || limits::exceeded(what, limits::UNROLLING, binder.domain.span))?;
        let instance = |value| {
            self.scoped(|this| {
                this.declare(&binder.name, Some(Symbol::Value(Value::of_shape(Expr::Int(value), &shape))));
                this.term_of(kind, body)
            })
        };
        let terms: Vec<Value> = range.values().map(instance).collect::<Option<_>>()?;
        let junction = match kind {
            FoldKind::All => Junction::All,
            FoldKind::Any => Junction::Any,
            _ => return self.total(terms, span),
        };
        let parts: Option<Vec<Predicate>> = terms.into_iter().map(|term| self.as_predicate(term, span)).collect();
        Some(Value::of_predicate(join(junction, parts?)))
    }

    /// Adds in halves, so that the tree stays shallow.
    fn total(&mut self, mut terms: Vec<Value>, span: Span) -> Option<Value> {
        if terms.len() == 1 {
            return terms.pop();
        }
        let later = terms.split_off(terms.len() / 2);
        let (left, right) = (self.total(terms, span)?, self.total(later, span)?);
        self.binary(Operator::Add, (left, span), (right, span), span)
    }
}
