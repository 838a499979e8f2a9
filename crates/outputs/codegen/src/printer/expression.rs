//! Expressions, with no more parentheses than a reader or a compiler wants.

use fusee_machine::procedural::{Call, Expr, Kind, Operator, Ty};

use super::Printer;
use crate::layout::joined;

/// How tightly a piece of code holds together. `&&` and `||` share a level, so that a mix of them gets parentheses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Loose,
    Junction,
    Comparison,
    Negation,
    Sum,
    Product,
    Prefix,
    Atom,
}

pub type Text = (String, Level);

impl Printer<'_> {
    pub fn expression(&self, expr: &Expr) -> String {
        self.text(expr).0
    }

    /// In parentheses, unless it holds together more tightly than the level.
    pub fn above(&self, level: Level, expr: &Expr) -> String {
        let (code, own) = self.text(expr);
        if own > level { code } else { format!("({code})") }
    }

    pub fn stored(&self, values: &[Expr]) -> Vec<String> {
        values.iter().map(|value| self.syntax.stored(self, value)).collect()
    }

    pub fn call(&self, call: &Call) -> String {
        self.syntax.call(self, call, self.stored(&call.arguments))
    }

    pub fn default_of(&self, ty: &Ty) -> String {
        self.expression(&Expr::default_of(ty))
    }

    fn text(&self, expr: &Expr) -> Text {
        let (syntax, names) = (self.syntax, self.names);
        let atom = match (&expr.kind, &expr.ty) {
            (Kind::Boolean(value), _) => value.to_string(),
            (Kind::Integer(value), _) if *value < 0 => return (syntax.integer(*value), Level::Prefix),
            (Kind::Integer(value), _) => syntax.integer(*value),
            (Kind::Literal(index), Ty::Enum(id)) => syntax.literal(self, &expr.ty, &names.enums[*id].parts[*index]),
            (Kind::State(state), Ty::State(class, _)) => {
                syntax.literal(self, &expr.ty, &names.classes[class].states[state])
            }
            (Kind::Default, Ty::State(class, region)) => {
                syntax.literal(self, &expr.ty, &names.classes[class].regions[*region].parts[0])
            }
            (Kind::Default, ty) => return syntax.aggregate(self, ty, None),
            (Kind::Parts(parts), ty) => {
                return syntax.aggregate(self, ty, Some(&parts[..]).filter(|parts| !parts.is_empty()));
            }
            (Kind::Constant(id), _) => syntax.constant(self, *id),
            (Kind::Field(path, field), _) => syntax.field(self, path, *field),
            (Kind::Local(id), _) => self.locals[id].name.clone(),
            (Kind::Length(queue), _) => syntax.length(self, &self.own().queues[*queue]),
            (Kind::Member(record, index), _) => {
                let Ty::Record(id) = record.ty else { unreachable!("only records have members") };
                format!("{}.{}", self.above(Level::Prefix, record), names.records[id].parts[*index])
            }
            (Kind::Index(array, index), _) => {
                let is_safe = matches!((&index.kind, &array.ty), (&Kind::Integer(at), &Ty::Array(_, length)) if (at as usize) < length);
                syntax.element(self, array, self.expression(index), is_safe)
            }
            (Kind::Call(call), _) => self.call(call),
            (Kind::Not(operand), _) => return (format!("!{}", self.above(Level::Prefix, operand)), Level::Negation),
            (Kind::All(parts), _) => return self.junction(parts, " && "),
            (Kind::Any(parts), _) => return self.junction(parts, " || "),
            (Kind::Binary(operator, left, right), _) => return self.binary(*operator, left, right),
            (Kind::Conditional(parts), _) => return (self.conditional(parts), Level::Loose),
            (Kind::Literal(_) | Kind::State(_) | Kind::Unsupported(_), _) => {
                unreachable!("the plan admits no such thing")
            }
        };
        (atom, Level::Atom)
    }

    fn junction(&self, parts: &[Expr], symbol: &str) -> Text {
        (joined(parts.iter().map(|part| self.above(Level::Junction, part)), symbol), Level::Junction)
    }

    fn conditional(&self, parts: &[Expr; 3]) -> String {
        if self.syntax.has_block_values() {
            let [condition, then, otherwise] = parts.each_ref().map(|part| self.expression(part));
            return format!("if {condition} {{ {then} }} else {{ {otherwise} }}");
        }
        let [condition, then, otherwise] = parts.each_ref().map(|part| self.above(Level::Loose, part));
        format!("{condition} ? {then} : {otherwise}")
    }

    fn binary(&self, operator: Operator, left: &Expr, right: &Expr) -> Text {
        let apply = |function: String| format!("{function}({}, {})", self.expression(left), self.expression(right));
        if let Some(text) = self.syntax.special_comparison(self, operator, left, right) {
            return text;
        }
        if let Some(function) = left.ty.is_aggregate().then(|| self.syntax.equality(self, &left.ty)).flatten() {
            return if operator == Operator::Equal {
                (apply(function), Level::Atom)
            } else {
                (format!("!{}", apply(function)), Level::Negation)
            };
        }
        let Some((symbol, level)) = infix(operator, right) else {
            return (apply(self.syntax.operation(self, operator)), Level::Atom);
        };
        let operands = level.max(Level::Negation);
        (format!("{} {symbol} {}", self.above(operands, left), self.above(operands, right)), level)
    }
}

/// The symbol of an operation that cannot fault with this right operand.
pub(super) fn infix(operator: Operator, right: &Expr) -> Option<(&'static str, Level)> {
    let is_harmless_divisor = matches!(right.kind, Kind::Integer(divisor) if divisor > 1);
    Some(match operator {
        Operator::Equal => ("==", Level::Comparison),
        Operator::NotEqual => ("!=", Level::Comparison),
        Operator::Less => ("<", Level::Comparison),
        Operator::AtMost => ("<=", Level::Comparison),
        Operator::Greater => (">", Level::Comparison),
        Operator::AtLeast => (">=", Level::Comparison),
        Operator::Plus => ("+", Level::Sum),
        Operator::Minus => ("-", Level::Sum),
        Operator::Divide if is_harmless_divisor => ("/", Level::Product),
        Operator::Remainder if is_harmless_divisor => ("%", Level::Product),
        _ => return None,
    })
}

/// What the support code of each language calls an operation.
pub fn operation_name(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "add",
        Operator::Subtract => "subtract",
        Operator::Multiply => "multiply",
        Operator::Divide => "divide",
        Operator::Remainder => "remainder",
        Operator::Min => "min",
        Operator::Max => "max",
        _ => unreachable!("it has a symbol"),
    }
}
