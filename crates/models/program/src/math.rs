//! Operations on real numbers.

use crate::{Operator, World};

/// Each with the number of its parameters.
pub const DISTRIBUTIONS: &[(&str, usize)] = &[
    ("random", 1),
    ("random_poisson", 1),
    ("random_normal", 2),
    ("random_arcsine", 2),
    ("random_beta", 2),
    ("random_gamma", 2),
    ("random_weibull", 2),
    ("random_tri", 3),
];

#[derive(Clone, Copy, Debug)]
pub enum Math {
    /// Integer to real.
    Widen,
    /// Real to integer, towards zero.
    Truncate,
    /// Arithmetic on two reals gives a real; a comparison gives an integer.
    Operator(Operator),
    /// A function of the C library, on reals. It yields a real, even where that is a whole number or a truth value.
    Function(&'static Function),
    /// A draw from the distribution of this name.
    Random(&'static str),
}

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub arity: usize,
    /// Whether C gives it an integer type.
    pub integral: bool,
    apply: fn(&[f64]) -> f64,
}

impl PartialEq for Math {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Math::Operator(a), Math::Operator(b)) => a == b,
            (Math::Function(a), Math::Function(b)) => a.name == b.name,
            (Math::Random(a), Math::Random(b)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

const fn real(name: &'static str, arity: usize, apply: fn(&[f64]) -> f64) -> Function {
    Function { name, arity, integral: false, apply }
}

const fn integral(name: &'static str, apply: fn(&[f64]) -> f64) -> Function {
    Function { name, arity: 1, integral: true, apply }
}

macro_rules! functions {
    ($($one:ident)* ; $($two:ident)* ; $($other:expr),* $(,)?) => {
        [
            $(real(stringify!($one), 1, |x| libm::$one(x[0])),)*
            $(real(stringify!($two), 2, |x| libm::$two(x[0], x[1])),)*
            $($other),*
        ]
    };
}

static FUNCTIONS: &[Function] = &functions! {
    fabs exp exp2 expm1 log log10 log2 log1p sqrt cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
    erf erfc tgamma lgamma ceil floor trunc round;
    fmod fmax fmin fdim pow hypot atan2 nextafter copysign;
    real("fma", 3, |x| libm::fma(x[0], x[1], x[2])),
    real("ldexp", 2, |x| libm::ldexp(x[0], x[1] as i32)),
    real("logb", 1, |x| x[0].abs().log2().floor()),
    integral("ilogb", |x| libm::ilogb(x[0]).into()),
    integral("isfinite", |x| x[0].is_finite().into()),
    integral("isinf", |x| x[0].is_infinite().into()),
    integral("isnan", |x| x[0].is_nan().into()),
    integral("isunordered", |x| x[0].is_nan().into()),
    integral("isnormal", |x| x[0].is_normal().into()),
    integral("signbit", |x| x[0].is_sign_negative().into()),
    integral("fpclassify", |x| (x[0].classify() as u8).into()),
};

impl Math {
    /// Finds a function by its name in C.
    pub fn function(name: &str) -> Option<&'static Function> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    /// Whether this turns reals into an integer, through which they can steer a program.
    pub fn yields_integer(self) -> bool {
        match self {
            Math::Truncate => true,
            Math::Operator(operator) => operator.is_comparison(),
            _ => false,
        }
    }

    /// Operands and result are words: an integer, or the bits of a real.
    pub(crate) fn apply(self, operands: [i64; 3], world: Option<&mut World>) -> i64 {
        let result = match self {
            Math::Widen => operands[0] as f64,
            _ => self.of_reals(operands.map(|word| f64::from_bits(word as u64)), world),
        };
        if self.yields_integer() { (result as i32).into() } else { result.to_bits() as i64 }
    }

    /// Operands that it does not have are 0.
    pub(crate) fn of_reals(self, reals: [f64; 3], world: Option<&mut World>) -> f64 {
        match self {
            Math::Widen | Math::Truncate => reals[0],
            Math::Operator(operator) => arithmetic(operator, reals[0], reals[1]),
            Math::Function(function) => (function.apply)(&reals),
            Math::Random(name) => world.map_or(UNTRACKED, |world| world.draw(name, reals)),
        }
    }

    /// The operations that compiled code calls back for have numbers.
    pub(crate) fn numbered(number: i32) -> Self {
        let (operators, mut rest) = ([Operator::Power, Operator::Min, Operator::Max], number as usize);
        if let Some(function) = FUNCTIONS.get(rest) {
            return Math::Function(function);
        }
        rest -= FUNCTIONS.len();
        operators
            .get(rest)
            .map_or_else(|| Math::Random(DISTRIBUTIONS[rest - operators.len()].0), |&one| Math::Operator(one))
    }

    pub(crate) fn number(self) -> i32 {
        (0..).find(|&number| Self::numbered(number) == self).expect("the search ends")
    }
}

/// The value of what exact semantics leave out: random draws and the real values of clocks.
pub(crate) const UNTRACKED: f64 = f64::NAN;

fn arithmetic(operator: Operator, left: f64, right: f64) -> f64 {
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Power => libm::pow(left, right),
        Operator::Min => left.min(right),
        Operator::Max => left.max(right),
        Operator::Less => (left < right).into(),
        Operator::AtMost => (left <= right).into(),
        Operator::Equal => (left == right).into(),
        Operator::Unequal => (left != right).into(),
        Operator::AtLeast => (left >= right).into(),
        Operator::Greater => (left > right).into(),
        _ => unreachable!("{operator:?} takes integers"),
    }
}

impl Operator {
    pub fn applies_to_reals(self) -> bool {
        use Operator::*;
        self.is_comparison() || matches!(self, Add | Subtract | Multiply | Divide | Power | Min | Max)
    }
}
