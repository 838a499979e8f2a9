//! Typed expressions, and the conversions between them.

use fusee_core::Span;
use fusee_program::{Address, Expr, Interval, Math, Shape};
use fusee_timed::Predicate;

use super::clocks::ClockSum;
use super::types::describe;
use super::{Elaborator, type_error};
use crate::tree::Term;

#[derive(Clone, Debug)]
pub enum Value {
    /// Booleans too.
    Int(Expr),
    /// A member of the scalar set with this number.
    Scalar(Expr, u32),
    Real(Expr),
    Place(Place),
    Clocks(ClockSum),
    /// A condition with clock tests, rates or `deadlock` in it.
    Timed(Predicate),
    /// `x'`
    Rate(Place),
    /// Done for its effect alone.
    Nothing(Expr),
    Text,
}

/// Something that lies in memory.
#[derive(Clone, Debug)]
pub struct Place {
    pub address: Expr,
    pub shape: Shape,
    pub writable: bool,
}

impl Value {
    pub fn at(address: Address, shape: Shape, writable: bool) -> Self {
        Value::Place(Place { address: Expr::Address(address), shape, writable })
    }

    /// An integer as a value of `shape`.
    pub fn of_shape(expr: Expr, shape: &Shape) -> Self {
        match *shape {
            Shape::Scalar { set, .. } => Value::Scalar(expr, set),
            Shape::Real => Value::Real(expr),
            _ => Value::Int(expr),
        }
    }

    pub fn of_predicate(predicate: Predicate) -> Self {
        match predicate {
            Predicate::Data(expr) if !super::clocks::is_rate(&expr) => Value::Int(expr),
            timed => Value::Timed(timed),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Value::Int(_) => "an integer".into(),
            Value::Scalar(..) => "a scalar".into(),
            Value::Real(_) => "a double".into(),
            Value::Place(place) => describe(&place.shape),
            Value::Clocks(_) => "a clock".into(),
            Value::Timed(_) => "a clock constraint".into(),
            Value::Rate(_) => "the rate of a clock".into(),
            Value::Nothing(_) => "something that has no value".into(),
            Value::Text => "a string".into(),
        }
    }

    /// A real literal that is a whole number becomes an integer, which clocks can be compared with exactly.
    pub fn made_whole(self) -> Self {
        match self {
            Value::Real(Expr::Real(number)) if f64::from(number as i32) == number => {
                Value::Int(Expr::Int(number as i32))
            }
            other => other,
        }
    }
}

pub fn choice(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    match condition {
        Expr::Int(0) => otherwise,
        Expr::Int(_) => then,
        _ => Expr::If(Box::new([condition, then, otherwise])),
    }
}

pub fn sequence(parts: impl IntoIterator<Item = Expr>) -> Expr {
    let mut flat = Vec::new();
    for part in parts {
        match part {
            Expr::Sequence(inner) => flat.extend(inner),
            other => flat.push(other),
        }
    }
    if flat.len() == 1 { flat.remove(0) } else { Expr::Sequence(flat) }
}

impl Elaborator<'_> {
    pub(super) fn mismatch<T>(&mut self, wanted: &str, found: &Value, span: Span) -> Option<T> {
        let error = type_error(span, format!("expected {wanted}, found {}", found.describe()));
        self.fail(match found {
            Value::Real(_) if wanted == "an integer" => error.hint("`fint(x)` turns a double into an integer"),
            Value::Scalar(..) => error.hint("a scalar can only be assigned, tested for equality and used as an index"),
            Value::Rate(_) => error.hint("a rate is given in an invariant, as `x' == 0`"),
            _ => error,
        })
    }

    /// Takes a single value out of its place. Arrays, structs and channels stay where they are.
    pub(super) fn read(&mut self, value: Value) -> Value {
        let Value::Place(place) = value else { return value };
        match place.shape {
            Shape::Array(_) | Shape::Record(_) | Shape::Channel { .. } => Value::Place(place),
            Shape::Clock { hybrid: false } => Value::Clocks(ClockSum::of(place.address)),
            Shape::Clock { hybrid: true } => Value::Real(Expr::ClockValue(Box::new(place.address))),
            _ => Value::of_shape(self.load(place.address, place.shape == Shape::Real), &place.shape),
        }
    }

    fn load(&mut self, address: Expr, real: bool) -> Expr {
        match address {
            // Analyses see more in a choice of values than in a choice of addresses.
            Expr::If(parts) => {
                let [condition, then, otherwise] = *parts;
                choice(condition, self.load(then, real), self.load(otherwise, real))
            }
            Expr::Address(cell) if cell >= 0 && !real => Expr::load(cell),
            _ if real => self.program().simplify(Expr::LoadReal(Box::new(address)), true),
            _ => self.program().simplify(Expr::Load(Box::new(address)), false),
        }
    }

    pub(super) fn as_int(&mut self, value: Value, span: Span) -> Option<Expr> {
        match self.read(value) {
            Value::Int(expr) => Some(expr),
            Value::Timed(predicate) => self.measured(predicate, span),
            other => self.mismatch("an integer", &other, span),
        }
    }

    pub(super) fn as_real(&mut self, value: Value, span: Span) -> Option<Expr> {
        match self.read(value) {
            Value::Real(expr) => Some(expr),
            Value::Clocks(sum) => Some(self.clock_value(sum, span)),
            whole @ (Value::Int(_) | Value::Timed(_)) => {
                let whole = self.as_int(whole, span)?;
                Some(self.math(Math::Widen, vec![whole], span))
            }
            other => self.mismatch("a number", &other, span),
        }
    }

    pub(super) fn as_predicate(&mut self, value: Value, span: Span) -> Option<Predicate> {
        match self.read(value) {
            Value::Int(expr) => Some(Predicate::Data(expr)),
            Value::Timed(predicate) => Some(predicate),
            other => self.mismatch("a condition", &other, span),
        }
    }

    /// The value as a variable of `shape`, which holds one number, takes it. Ranges are not checked.
    pub(super) fn converted(&mut self, value: Value, shape: &Shape, span: Span) -> Option<Expr> {
        match (shape, self.read(value)) {
            (Shape::Real, value) => self.as_real(value, span),
            (Shape::Scalar { set, .. }, Value::Scalar(expr, found)) if *set == found => Some(expr),
            (Shape::Scalar { .. }, Value::Scalar(..)) => self.fail(type_error(span, "this is a scalar of another set")),
            (Shape::Bool, value) => {
                let expr = self.as_int(value, span)?;
                Some(self.zero_or_one(expr))
            }
            (Shape::Int(_), value) => self.as_int(value, span),
            (_, value) => self.mismatch(&describe(shape), &value, span),
        }
    }

    /// The same, with a fault if it is out of range.
    pub(super) fn fitted(&mut self, value: Value, shape: &Shape, span: Span) -> Option<Expr> {
        let expr = self.converted(value, shape, span)?;
        Some(match *shape {
            Shape::Int(range) => self.checked(expr, range, span),
            _ => expr,
        })
    }

    pub(super) fn checked(&mut self, expr: Expr, range: Interval, span: Span) -> Expr {
        if range.includes(self.program().range_of(&expr)) { expr } else { Expr::Checked(Box::new(expr), range, span) }
    }

    pub(super) fn zero_or_one(&mut self, expr: Expr) -> Expr {
        if Interval::BOOL.includes(self.program().range_of(&expr)) { expr } else { Expr::all([expr]) }
    }

    pub(super) fn math(&mut self, math: Math, operands: Vec<Expr>, span: Span) -> Expr {
        self.program().simplify(Expr::Math(math, operands, span), !math.yields_integer())
    }

    pub(super) fn int(&mut self, term: &Term) -> Option<Expr> {
        let value = self.value(term)?;
        self.as_int(value, term.span)
    }

    pub(super) fn real(&mut self, term: &Term) -> Option<Expr> {
        let value = self.value(term)?;
        self.as_real(value, term.span)
    }

    pub(super) fn predicate(&mut self, term: &Term) -> Option<Predicate> {
        let value = self.value(term)?;
        self.as_predicate(value, term.span)
    }

    /// What is left of a term whose value is not used.
    pub(super) fn effect(&mut self, term: &Term) -> Option<Expr> {
        let expr = match self.value(term)? {
            // The value of an assignment to a clock must not count as a use of that clock.
            Value::Real(Expr::Sequence(mut parts)) if matches!(parts.last(), Some(Expr::ClockValue(_))) => {
                parts.pop();
                sequence(parts)
            }
            Value::Int(expr) | Value::Scalar(expr, _) | Value::Real(expr) | Value::Nothing(expr) => expr,
            Value::Place(place) => place.address,
            other => {
                let error = type_error(term.span, format!("expected an update, found {}", other.describe()));
                return self.fail(error.hint("to assign, write `=`"));
            }
        };
        if matches!(&expr, Expr::Binary(binary) if binary.operator.is_comparison()) {
            self.warn("no-effect", term.span, "this comparison has no effect; to assign, write `=`");
        }
        Some(if expr.is_literal() { Expr::NOTHING } else { expr })
    }
}
