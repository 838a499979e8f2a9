//! Values, and the operators that join them. Gamma has no bit operators, so lambdas compute those.

use fusee_core::Span;

use super::Translation;
use super::declarations::Type;

/// An expression in Gamma that changes nothing.
#[derive(Clone)]
pub struct Value {
    pub text: String,
    pub ty: Type,
    level: Level,
}

/// How tightly Gamma's operators bind.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Atom,
}

/// Each with what follows its name, where `$name` is another of them.
const HELPERS: &[(&str, &str)] = &[
    ("and_2_bits", "(a : integer, b : integer) : integer := a mod 2 * (b mod 2) + 2 * (a / 2 mod 2) * (b / 2 mod 2)"),
    (
        "and_8_bits",
        "(a : integer, b : integer) : integer := $and_2_bits(a, b) + 4 * $and_2_bits(a / 4, b / 4) \
         + 16 * $and_2_bits(a / 16, b / 16) + 64 * $and_2_bits(a / 64, b / 64)",
    ),
    (
        "and_31_bits",
        "(a : integer, b : integer) : integer := $and_8_bits(a, b) + 256 * $and_8_bits(a / 256, b / 256) \
         + 65536 * $and_8_bits(a / 65536, b / 65536) + 16777216 * $and_8_bits(a / 16777216, b / 16777216)",
    ),
    ("without_sign", "(a : integer) : integer := a < 0 ? a + 2147483647 + 1 : a"),
    (
        "bit_and",
        "(a : integer, b : integer) : integer := \
         $and_31_bits($without_sign(a), $without_sign(b)) + (a < 0 and b < 0 ? -2147483648 : 0)",
    ),
    ("bit_or", "(a : integer, b : integer) : integer := a - $bit_and(a, b) + b"),
    ("bit_xor", "(a : integer, b : integer) : integer := a - $bit_and(a, b) + (b - $bit_and(a, b))"),
    // A negative shift divides by zero, and a large one overflows. Both are faults.
    (
        "power_of_2",
        "(n : integer) : integer := (n < 0 or n > 30 ? 1 / (n - n) : 1) * (n mod 2 = 1 ? 2 : 1) \
         * (n / 2 mod 2 = 1 ? 4 : 1) * (n / 4 mod 2 = 1 ? 16 : 1) * (n / 8 mod 2 = 1 ? 256 : 1) * (n >= 16 ? 65536 : 1)",
    ),
    ("shift_left", "(a : integer, n : integer) : integer := n = 31 ? a * 65536 * 32768 : a * $power_of_2(n)"),
    (
        "shift_right",
        "(a : integer, n : integer) : integer := n = 31 ? (a < 0 ? -1 : 0) \
         : a < 0 ? -1 - (-1 - a) / $power_of_2(n) : a / $power_of_2(n)",
    ),
];

impl Value {
    pub fn new(text: impl Into<String>, ty: Type, level: Level) -> Self {
        Self { text: text.into(), ty, level }
    }

    pub fn atom(text: impl Into<String>, ty: Type) -> Self {
        Self::new(text, ty, Level::Atom)
    }

    /// Its text, for a place that takes nothing looser than `level`.
    pub fn within(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    fn after(&self, level: Level) -> String {
        if self.level <= level { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn join(&self, operator: &str, level: Level, right: &Value) -> Value {
        let left = if level == Level::Comparison { self.after(level) } else { self.within(level) };
        let ty = if level < Level::Sum { Type::Boolean } else { Type::Integer };
        Self::new(format!("{left} {operator} {}", right.after(level)), ty, level)
    }

    pub fn negated(&self) -> Value {
        Self::new(format!("not {}", self.within(Level::Atom)), Type::Boolean, Level::Not)
    }

    pub fn any(conditions: impl IntoIterator<Item = Value>) -> Value {
        let any = conditions.into_iter().reduce(|left, right| left.join("or", Level::Or, &right));
        any.unwrap_or(Self::atom("false", Type::Boolean))
    }

    pub fn all(conditions: impl IntoIterator<Item = Value>) -> Value {
        let all = conditions.into_iter().filter(|one| one.text != "true");
        all.reduce(|left, right| left.join("and", Level::And, &right)).unwrap_or(Self::atom("true", Type::Boolean))
    }
}

impl Translation<'_> {
    /// Applies one of Yakindu's operators that need both operands.
    pub(super) fn apply(&mut self, operator: &str, left: &Value, right: &Value, span: Span) -> Value {
        let helper = match operator {
            "+" | "-" => return left.join(operator, Level::Sum, right),
            "*" | "/" => return left.join(operator, Level::Product, right),
            "%" => return left.join("mod", Level::Product, right),
            "==" => return left.join("=", Level::Comparison, right),
            "&" => "bit_and",
            "|" => "bit_or",
            "^" => "bit_xor",
            "<<" => "shift_left",
            ">>" => "shift_right",
            _ => return left.join(operator, Level::Comparison, right),
        };
        Value::atom(format!("{}({}, {})", self.helper(helper, span), left.text, right.text), Type::Integer)
    }

    fn helper(&mut self, wanted: &'static str, span: Span) -> String {
        if let Some(name) = self.helpers.get(wanted) {
            return name.clone();
        }
        let mut rest = HELPERS.iter().find(|(name, _)| *name == wanted).map_or("", |(_, rest)| rest).to_string();
        for (other, _) in HELPERS {
            let mention = format!("${other}(");
            if rest.contains(&mention) {
                rest = rest.replace(&mention, &format!("{}(", self.helper(other, span)));
            }
        }
        let name = self.names.fresh(wanted);
        self.globals.line(span, format!("lambda {name}{rest}"));
        self.helpers.insert(wanted, name.clone());
        name
    }
}
