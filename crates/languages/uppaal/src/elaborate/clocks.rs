//! Clock constraints and rates, and the guards and invariants that hold them.

use fusee_core::{Diagnostic, Span};
use fusee_program::{ClockTest, Expr, Flow, Math, Operator, Shape};
use fusee_timed::{Condition, Predicate};

use super::value::{Place, Value};
use super::{Context, Elaborator, Symbol, every, type_error};
use crate::tree::{Junction, Phrase, Term, TermKind};

/// `plus - minus + offset`: the addresses of at most two clocks, and an integer.
#[derive(Clone, Debug)]
pub struct ClockSum {
    plus: Option<Expr>,
    minus: Option<Expr>,
    offset: Expr,
}

impl ClockSum {
    pub fn of(clock: Expr) -> Self {
        Self { plus: Some(clock), minus: None, offset: Expr::Int(0) }
    }

    /// The address of the clock, if there is nothing else.
    pub fn into_clock(self) -> Option<Expr> {
        self.plus.filter(|_| self.minus.is_none() && self.offset == Expr::Int(0))
    }

    fn from(value: &Value) -> Option<Self> {
        match value.clone().made_whole() {
            Value::Clocks(sum) => Some(sum),
            Value::Int(offset) => Some(Self { plus: None, minus: None, offset }),
            _ => None,
        }
    }
}

pub fn is_rate(expr: &Expr) -> bool {
    matches!(expr, Expr::SetRate(..)) || matches!(expr, Expr::Flow(flow) if flow.is_rate)
}

/// Gives nothing if both are there.
fn at_most_one(one: Option<Expr>, other: Option<Expr>) -> Option<Option<Expr>> {
    (one.is_none() || other.is_none()).then(|| one.or(other))
}

/// The terms that are joined by `&&` at the top.
fn conjuncts<'t>(term: &'t Term, found: &mut Vec<&'t Term>) {
    match &term.kind {
        TermKind::Junction(Junction::All, parts) => parts.iter().for_each(|part| conjuncts(part, found)),
        _ => found.push(term),
    }
}

impl Elaborator<'_> {
    /// Gives nothing if the result is not one that zones can express; the operation is then one on reals.
    pub(super) fn clock_operation(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Option<Value> {
        if !matches!(left, Value::Clocks(_)) && !matches!(right, Value::Clocks(_)) {
            return None;
        }
        let (left, mut right) = (ClockSum::from(left)?, ClockSum::from(right)?);
        if operator != Operator::Add {
            std::mem::swap(&mut right.plus, &mut right.minus);
        }
        let (plus, minus) = (at_most_one(left.plus, right.plus)?, at_most_one(left.minus, right.minus)?);
        if matches!(operator, Operator::Add | Operator::Subtract) {
            let offset = self.arithmetic(operator, left.offset, right.offset, span);
            return Some(Value::Clocks(ClockSum { plus, minus, offset }));
        }
        if matches!(operator, Operator::Equal | Operator::Unequal) {
            for part in plus.iter().chain(&minus).chain([&left.offset, &right.offset]) {
                self.spend_on_copy(part, span)?;
            }
        }
        let mut test = |below: bool, strict: bool| {
            let (mut clocks, mut offsets) =
                ([plus.clone(), minus.clone()], [right.offset.clone(), left.offset.clone()]);
            if !below {
                clocks.reverse();
                offsets.reverse();
            }
            let ([left, right], [more, less]) = (clocks, offsets);
            let bound = match more {
                Expr::Int(0) if self.program().range_of(&less).contains(i32::MIN) => less.opposite(span),
                _ => self.arithmetic(Operator::Subtract, more, less, span),
            };
            Predicate::Clock(ClockTest { left, right, bound, strict, span })
        };
        let constraint = match operator {
            Operator::Less | Operator::AtMost => test(true, operator == Operator::Less),
            Operator::Greater | Operator::AtLeast => test(false, operator == Operator::Greater),
            Operator::Equal => Predicate::All(vec![test(true, false), test(false, false)]),
            Operator::Unequal => Predicate::Any(vec![test(true, true), test(false, true)]),
            _ => return None,
        };
        if operator == Operator::Equal && self.context == Context::Invariant {
            let error = type_error(span, "an invariant cannot test a clock for equality");
            self.diagnostics.push(error.hint("write `<=` here and `==` in the guard, or make the location urgent"));
        }
        Some(Value::Timed(constraint))
    }

    pub(super) fn clock_value(&mut self, ClockSum { plus, minus, offset }: ClockSum, span: Span) -> Expr {
        let value = |clock| Expr::ClockValue(Box::new(clock));
        let mut total = plus.map_or(Expr::Real(0.0), value);
        if let Some(minus) = minus {
            total = self.math(Math::Operator(Operator::Subtract), vec![total, value(minus)], span);
        }
        if offset == Expr::Int(0) {
            return total;
        }
        let offset = self.math(Math::Widen, vec![offset], span);
        self.math(Math::Operator(Operator::Add), vec![total, offset], span)
    }

    /// A clock constraint as a number. It then depends on the real values of its clocks, which only simulations have.
    pub(super) fn measured(&mut self, predicate: Predicate, span: Span) -> Option<Expr> {
        match predicate {
            Predicate::Data(expr) if is_rate(&expr) => {
                self.fail(type_error(span, "the equation for a rate is no number"))
            }
            Predicate::Data(expr) => Some(expr),
            Predicate::Deadlock(_) => Some(Expr::Unsupported("`deadlock` as a number", span)),
            Predicate::Clock(ClockTest { left, right, bound, strict, span }) => {
                let difference = self.clock_value(ClockSum { plus: left, minus: right, offset: Expr::Int(0) }, span);
                let bound = self.math(Math::Widen, vec![bound], span);
                let operator = if strict { Operator::Less } else { Operator::AtMost };
                Some(self.math(Math::Operator(operator), vec![difference, bound], span))
            }
            Predicate::All(parts) => every(parts.into_iter().map(|part| self.measured(part, span))).map(Expr::all),
            Predicate::Any(parts) => every(parts.into_iter().map(|part| self.measured(part, span))).map(Expr::any),
        }
    }

    pub(super) fn rate(&mut self, clock: &Term, span: Span) -> Option<Value> {
        let in_invariant = self.context == Context::Invariant;
        self.require(in_invariant, || type_error(span, "the rate of a clock can only be given in an invariant"))?;
        match self.value(clock)? {
            Value::Place(place @ Place { shape: Shape::Clock { .. }, .. }) => Some(Value::Rate(place)),
            other => self.mismatch("a clock", &other, clock.span),
        }
    }

    pub(super) fn rate_equation(&mut self, clock: Place, rate: Value, span: Span) -> Option<Value> {
        let hybrid = clock.shape == Shape::Clock { hybrid: true };
        let equation = match rate.made_whole() {
            Value::Int(rate) if !hybrid => Expr::SetRate(Box::new([clock.address, rate]), span),
            rate => {
                let value = self.as_real(rate, span)?;
                Expr::Flow(Box::new(Flow { clock: clock.address, value, is_rate: true, hybrid, span }))
            }
        };
        Some(Value::Timed(Predicate::Data(equation)))
    }

    /// Splits a guard or an invariant into its conjuncts, and leaves out those that are plainly true.
    pub(super) fn conditions(&mut self, phrase: Option<&Phrase>, context: Context) -> Option<Vec<Condition>> {
        let Some(phrase) = phrase else { return Some(Vec::new()) };
        let mut terms = Vec::new();
        conjuncts(&phrase.term, &mut terms);
        self.context = context;
        let conditions = every(terms.into_iter().map(|term| self.condition(term, phrase)));
        self.context = Context::Ordinary;
        Some(conditions?.into_iter().filter(|condition| !matches!(condition.expr, Expr::Int(1..))).collect())
    }

    fn condition(&mut self, term: &Term, phrase: &Phrase) -> Option<Condition> {
        let predicate = self.predicate(term)?;
        let expr = self.convex(predicate, term.span)?;
        self.pure(&expr, if self.context == Context::Guard { "a guard" } else { "an invariant" }, term.span)?;
        Some(Condition { expr, text: self.quote(&phrase.wording, term.span), span: term.span })
    }

    /// With the arguments of the process in place of its reference parameters.
    pub(super) fn quote(&self, wording: &fusee_syntax::Wording, span: Span) -> String {
        wording.quote(span, |before, word| match self.find(word) {
            Some(Symbol::Reference(_, argument)) if before != "." => argument.clone(),
            _ => None,
        })
    }

    /// Brings a condition into the form that [`Condition`] promises.
    fn convex(&mut self, predicate: Predicate, span: Span) -> Option<Expr> {
        match predicate {
            Predicate::Data(expr) => Some(expr),
            Predicate::Clock(test) => Some(Expr::ClockTest(Box::new(test))),
            Predicate::Deadlock(_) => unreachable!("`deadlock` is read in queries only"),
            Predicate::All(parts) => every(parts.into_iter().map(|part| self.convex(part, span))).map(Expr::all),
            Predicate::Any(parts) => {
                let is_data = |part: &Predicate| matches!(part, Predicate::Data(expr) if !is_rate(expr));
                let (data, timed): (Vec<_>, Vec<_>) = parts.into_iter().partition(is_data);
                self.require(timed.len() <= 1, || {
                    Diagnostic::error("not-convex", "a choice between clock constraints can only be used in a query")
                        .at(span)
                        .hint("use one edge or location for each alternative: `x != 3` is `x < 3` or `x > 3`")
                })?;
                every(data.into_iter().chain(timed).map(|part| self.convex(part, span))).map(Expr::any)
            }
        }
    }
}
