//! The names that every model has. A model may declare them anew.

use std::f64::consts;

use fusee_core::Span;
use fusee_program::{DISTRIBUTIONS, Expr, Interval, Math, Operator, Shape, Storage};

use super::types::{Form, INT, Type};
use super::value::{Value, sequence};
use super::{Elaborator, Symbol, every};
use crate::tree::{Name, Term, TermKind};

const INTEGERS: &[(&str, i32)] = &[
    ("INT8_MIN", -128),
    ("INT8_MAX", 127),
    ("UINT8_MAX", 255),
    ("INT16_MIN", INT.low),
    ("INT16_MAX", INT.high),
    ("UINT16_MAX", 65535),
    ("INT32_MIN", i32::MIN),
    ("INT32_MAX", i32::MAX),
];

const REALS: &[(&str, f64)] = &[
    ("FLT_MIN", f32::MIN_POSITIVE as f64),
    ("FLT_MAX", f32::MAX as f64),
    ("DBL_MIN", f64::MIN_POSITIVE),
    ("DBL_MAX", f64::MAX),
    ("M_PI", consts::PI),
    ("M_PI_2", consts::FRAC_PI_2),
    ("M_PI_4", consts::FRAC_PI_4),
    ("M_E", consts::E),
    ("M_LOG2E", consts::LOG2_E),
    ("M_LOG10E", consts::LOG10_E),
    ("M_LN2", consts::LN_2),
    ("M_LN10", consts::LN_10),
    ("M_1_PI", consts::FRAC_1_PI),
    ("M_2_PI", consts::FRAC_2_PI),
    ("M_2_SQRTPI", consts::FRAC_2_SQRT_PI),
    ("M_SQRT2", consts::SQRT_2),
    ("M_SQRT1_2", consts::FRAC_1_SQRT_2),
];

const RANGES: &[(&str, Interval)] = &[
    ("int8_t", Interval::new(-128, 127)),
    ("uint8_t", Interval::new(0, 255)),
    ("int16_t", INT),
    ("uint16_t", Interval::new(0, 65535)),
    ("int32_t", Interval::ALL),
];

pub fn predeclared() -> impl Iterator<Item = (&'static str, Symbol)> {
    let integers = INTEGERS.iter().map(|&(name, value)| (name, Value::Int(Expr::Int(value))));
    let reals = REALS.iter().map(|&(name, value)| (name, Value::Real(Expr::Real(value))));
    let ranges = RANGES.iter().map(|&(name, range)| (name, Form::Data(Shape::Int(range))));
    let forms = ranges.chain([("double", Form::Data(Shape::Real)), ("string", Form::Text)]);
    let values = integers.chain(reals).map(|(name, value)| (name, Symbol::Value(value)));
    values.chain(forms.map(|(name, form)| (name, Symbol::Type(Type::of(form)))))
}

#[derive(Clone, Copy)]
pub enum Builtin {
    Absolute,
    Exit,
    Count,
    Real { math: Math, arity: usize, integral: bool },
}

impl Builtin {
    pub fn called(name: &str) -> Option<Self> {
        let name = match name {
            "abs" => return Some(Builtin::Absolute),
            "exit" => return Some(Builtin::Exit),
            "numOf" => return Some(Builtin::Count),
            "fint" => return Some(Builtin::Real { math: Math::Truncate, arity: 1, integral: false }),
            "log" => "log10",
            "ln" => "log",
            "normal" => "random_normal",
            other => other,
        };
        if let Some(&(name, arity)) = DISTRIBUTIONS.iter().find(|(known, _)| *known == name) {
            return Some(Builtin::Real { math: Math::Random(name), arity, integral: false });
        }
        let function = Math::function(name)?;
        Some(Builtin::Real { math: Math::Function(function), arity: function.arity, integral: function.integral })
    }

    fn arity(self) -> usize {
        match self {
            Builtin::Exit => 0,
            Builtin::Absolute | Builtin::Count => 1,
            Builtin::Real { arity, .. } => arity,
        }
    }
}

impl Elaborator<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, name: &Name, arguments: &[Term], span: Span) -> Option<Value> {
        self.arity(name, builtin.arity(), arguments.len(), span)?;
        match builtin {
            Builtin::Absolute => self.absolute(&arguments[0], span),
            Builtin::Exit => Some(Value::Int(Expr::Unsupported("ending a process (`exit`)", span))),
            Builtin::Count => {
                let TermKind::Name(template) = &arguments[0].kind else {
                    let found = self.value(&arguments[0])?;
                    return self.mismatch("a dynamic template", &found, arguments[0].span);
                };
                self.dynamic_template(template)?;
                Some(Value::Int(Expr::Unsupported("counting spawned processes (`numOf`)", span)))
            }
            Builtin::Real { math, integral, .. } => {
                let operands = every(arguments.iter().map(|argument| self.real(argument)))?;
                let result = self.math(math, operands, span);
                Some(match integral {
                    true => Value::Int(self.math(Math::Truncate, vec![result], span)),
                    false if math.yields_integer() => Value::Int(result),
                    false => Value::Real(result),
                })
            }
        }
    }

    pub(super) fn spawn(&mut self, template: &Name, arguments: &[Term], span: Span) -> Option<Value> {
        let checked = every(arguments.iter().map(|argument| self.value(argument)));
        let parameters = self.dynamic_template(template)?;
        self.arity(template, parameters, checked?.len(), span)?;
        Some(Value::Int(Expr::Unsupported("starting a process (`spawn`)", span)))
    }

    /// The number of its parameters.
    fn dynamic_template(&mut self, name: &Name) -> Option<usize> {
        match self.resolve(name)? {
            Symbol::Dynamic(parameters) => Some(parameters),
            other => self.wrong_symbol(name, "a dynamic template", &other),
        }
    }

    fn absolute(&mut self, term: &Term, span: Span) -> Option<Value> {
        let value = self.value(term)?;
        let (before, operand) = match self.read(value) {
            Value::Int(literal @ Expr::Int(_)) => (Expr::NOTHING, literal),
            Value::Int(expr) => {
                let range = self.program().range_of(&expr);
                let cell = self.allocate("abs".into(), Shape::Int(range), Storage::Scratch, span)?;
                (Expr::store(Expr::Address(cell), expr, Interval::ALL, span), Expr::load(cell))
            }
            other => {
                let operand = self.as_real(other, term.span)?;
                return Some(Value::Real(self.math(Math::Function(Math::function("fabs")?), vec![operand], span)));
            }
        };
        let opposite = self.arithmetic(Operator::Subtract, Expr::Int(0), operand.clone(), span);
        Some(Value::Int(sequence([before, self.arithmetic(Operator::Max, operand, opposite, span)])))
    }
}
