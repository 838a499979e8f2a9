//! Expressions as people read them.

use fusee_core::Rational;
use fusee_requirements::{Expr, Kind, Predicate};

use crate::parse::{COMPARISONS, is_prefix_letter, level, needs_quotes};
use crate::temporal::Temporal;

/// Shared parts are spelled out, so a small formula can have a vast text.
pub const LONGEST_TEXT: usize = 1 << 20;

/// On one line, for people, in the syntax that is read here. After a megabyte it ends in `…`.
pub fn show(expr: &Expr) -> String {
    let mut is_ltl = false;
    expr.walk(&mut |part| is_ltl |= temporal(part).is_some());
    let mut printer = Printer { text: String::new(), is_ltl };
    printer.print(expr, level::ANY);
    if printer.text.len() > LONGEST_TEXT {
        printer.text.truncate(printer.text.floor_char_boundary(LONGEST_TEXT));
        printer.text.push('…');
    }
    printer.text
}

pub fn show_name(name: &str) -> String {
    if needs_quotes(name) { format!("\"{name}\"") } else { name.into() }
}

/// In decimal digits if they end, and else as a quotient in parentheses.
pub fn show_number(value: &Rational, is_real: bool) -> String {
    let (sign, mut scaled) = if *value < Rational::ZERO { ("-", -value) } else { ("", value.clone()) };
    // A denominator of n digits has fewer than 4n factors.
    for places in 0..=4 * value.denominator().to_string().len() {
        if scaled.is_int() && (places > 0 || !is_real) {
            let digits = format!("{:0>1$}", scaled.numerator().to_string(), places + 1);
            let (whole, fraction) = digits.split_at(digits.len() - places);
            return format!("{sign}{whole}{}{fraction}", if places > 0 { "." } else { "" });
        }
        scaled *= Rational::from(10u8);
    }
    format!("({}.0 / {}.0)", value.numerator(), value.denominator())
}

/// A `preBool` that a user wrote stays one.
fn temporal(expr: &Expr) -> Option<Temporal> {
    let is_call = *expr.kind() == Kind::Previous && (expr.span().is_some() || *expr == Expr::is_first_step());
    Temporal::of(expr).filter(|_| !is_call)
}

/// Its symbol, its level, and the loosest levels that its operands may have without parentheses.
pub fn infix(kind: &Kind) -> Option<(&'static str, u8, [u8; 2])> {
    let left = |symbol, level| (symbol, level, [level, level + 1]);
    Some(match kind {
        Kind::Iff => ("<=>", level::IFF, [level::OR; 2]),
        Kind::Implies => ("=>", level::IMPLIES, [level::OR; 2]),
        Kind::Xor => ("xor", level::XOR, [level::NOT; 2]),
        Kind::Or => left("|", level::OR),
        Kind::And => ("&", level::AND, [level::AND, level::NOT]),
        Kind::Compare(comparison) => (COMPARISONS[*comparison as usize].0, level::COMPARE, [level::SUM; 2]),
        Kind::Add => left("+", level::SUM),
        Kind::Subtract => left("-", level::SUM),
        Kind::Multiply => left("*", level::PRODUCT),
        Kind::Divide => left("/", level::PRODUCT),
        Kind::Quotient => left("div", level::PRODUCT),
        Kind::Remainder => left("mod", level::PRODUCT),
        Kind::Power => ("^", level::POWER, [level::ATOM, level::POWER]),
        _ => return None,
    })
}

enum Piece {
    Text(String),
    /// With the loosest level that it may have without parentheses.
    Operand(Expr, u8),
}

struct Printer {
    text: String,
    is_ltl: bool,
}

impl Printer {
    fn print(&mut self, expr: &Expr, loosest: u8) {
        if self.text.len() > LONGEST_TEXT {
            return;
        }
        let (level, pieces) = self.pieces(expr);
        self.text.extend((level < loosest).then_some('('));
        for piece in pieces {
            match piece {
                Piece::Text(text) => self.text += &text,
                Piece::Operand(operand, loosest) => self.print(&operand, loosest),
            }
        }
        self.text.extend((level < loosest).then_some(')'));
    }

    fn pieces(&self, expr: &Expr) -> (u8, Vec<Piece>) {
        let atom = |text: String| (level::ATOM, vec![Piece::Text(text)]);
        let between = |left: &Expr, symbol: &str, right: &Expr, [first, second]: [u8; 2]| {
            let symbol = Piece::Text(format!(" {symbol} "));
            vec![Piece::Operand(left.clone(), first), symbol, Piece::Operand(right.clone(), second)]
        };
        // `!x = 3` means `!(x = 3)`, but few would read it so.
        let prefixed = |symbol: String, operand: &Expr| {
            let is_infix = infix(operand.kind()).is_some();
            let operand = Piece::Operand(operand.clone(), if is_infix { level::ATOM } else { level::NOT });
            (level::NOT, vec![Piece::Text(symbol), operand])
        };
        if let Some(temporal) = temporal(expr) {
            return match &temporal.left {
                Some(left) => (level::ANY, between(left, &temporal.operator(), &temporal.right, [level::NOT; 2])),
                None => prefixed(temporal.operator() + " ", &temporal.right),
            };
        }
        match (expr.kind(), expr.operands()) {
            (kind, [left, right]) if let Some((symbol, level, loosest)) = infix(kind) => {
                (level, between(left, symbol, right, loosest))
            }
            (Kind::Bool(value), _) => atom(value.to_string()),
            (Kind::Number(value, is_real), _) => {
                let level = if *value < Rational::ZERO { level::SIGN } else { level::ATOM };
                (level, vec![Piece::Text(show_number(value, *is_real))])
            }
            (Kind::Variable(name), _) if self.is_ltl && is_prefix_letter(name) => atom(format!("\"{name}\"")),
            (Kind::Variable(name), _) => atom(show_name(name)),
            (Kind::Unset, _) => atom("0".into()),
            (Kind::Last, _) => atom("LAST".into()),
            (Kind::Not, [operand]) => prefixed("!".into(), operand),
            (Kind::Negate, [operand]) => {
                (level::SIGN, vec![Piece::Text("-".into()), Piece::Operand(operand.clone(), level::POWER)])
            }
            _ if *expr == Expr::is_first_step() => atom("FTP".into()),
            (_, operands) => {
                let mut pieces = vec![Piece::Text(opening_of_call(expr))];
                for operand in operands.iter().filter(|operand| *operand.kind() != Kind::Unset) {
                    pieces.extend((pieces.len() > 1).then(|| Piece::Text(", ".into())));
                    pieces.push(Piece::Operand(operand.clone(), level::ANY));
                }
                pieces.push(Piece::Text(")".into()));
                (level::ATOM, pieces)
            }
        }
    }
}

/// Up to its first operand.
fn opening_of_call(expr: &Expr) -> String {
    let bounded =
        |name, near, far| if near == 0 { format!("{name}({far}, ") } else { format!("{name}({near}, {far}, ") };
    let name = match *expr.kind() {
        Kind::Predicate(Predicate::Persisted(near, far)) => return bounded("persisted", near, far),
        Kind::Predicate(Predicate::Occurred(near, far)) => return bounded("occurred", near, far),
        Kind::Predicate(Predicate::Persists(near, far)) => return bounded("persists", near, far),
        Kind::Predicate(Predicate::Occurs(near, far)) => return bounded("occurs", near, far),
        Kind::Predicate(Predicate::PreviousOccurrence) => "prevOcc",
        Kind::Predicate(Predicate::NextOccurrence) => "nextOcc",
        Kind::Call(ref name) => name,
        Kind::Abs => "abs",
        Kind::Min => "min",
        Kind::Max => "max",
        Kind::If => "ite",
        _ => match expr.operands()[0].kind() {
            Kind::Bool(_) => "preBool",
            Kind::Number(_, true) => "preReal",
            Kind::Number(_, false) => "preInt",
            _ => "pre",
        },
    };
    format!("{name}(")
}
