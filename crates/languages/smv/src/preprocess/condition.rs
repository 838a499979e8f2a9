//! The conditions of `#if` and `#elif`.

use fusee_core::{Diagnostic, Span};
use fusee_syntax::{Binding, Cursor, Grammar, Kind, Parsed, Token};

use super::macros::Expander;
use super::pieces::{Class, Piece};
use super::problem;
use crate::limits::with_stack;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 11] = [
    &["?"],
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub fn holds(expander: &mut Expander, line: &[Piece], span: Span) -> Result<bool, Diagnostic> {
    let mut words = line.iter().filter(|piece| !piece.is_blank()).peekable();
    let mut resolved = Vec::new();
    while let Some(piece) = words.next() {
        if piece.text() != "defined" {
            resolved.push(piece.clone());
            continue;
        }
        let enclosed = words.next_if(|piece| piece.text() == "(").is_some();
        let name = words.next().filter(|_| !enclosed || words.next().is_some_and(|piece| piece.text() == ")"));
        let name = name.ok_or_else(|| problem("expected the name of a macro after `defined`", piece.span))?;
        resolved.push(Piece::made(if expander.macros.contains_key(name.text()) { "1" } else { "0" }, piece.span));
    }
    let expanded = expander.expanded(&resolved)?;
    let tokens = expanded.iter().filter(|piece| !piece.is_blank()).map(|piece| {
        let kind = if piece.class == Class::Name { Kind::Word } else { Kind::Symbol };
        Token { kind, text: piece.text(), span: piece.span, spaced: true }
    });
    let mut condition = Condition(Cursor::new(tokens.collect(), span));
    match condition.tree(0) {
        Ok(_) if !condition.0.at_end() => Err(condition.0.unexpected("an operator or the end of the line")),
        Ok(Some(value)) => Ok(value != 0),
        Ok(None) => Err(problem("this condition overflows or divides by zero", span)),
        Err(_) => Err(condition.0.into_diagnostics().swap_remove(0)),
    }
}

struct Condition<'a>(Cursor<'a>);

impl<'a> Grammar<'a> for Condition<'a> {
    /// Nothing if the arithmetic fails.
    type Tree = Option<i64>;
    type Operator = &'a str;

    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.0
    }

    fn operand(&mut self) -> Parsed<Option<i64>> {
        let token = self.0.peek();
        let prefix: fn(i64) -> Option<i64> = match token.text {
            "(" => return with_stack(|| self.between("(", ")", |this| this.tree(0))),
            "!" => |value| Some(i64::from(value == 0)),
            "~" => |value| Some(!value),
            "-" => i64::checked_neg,
            "+" => Some,
            text => {
                let value = if token.kind == Kind::Word { Some(0) } else { number(text) };
                return if value.is_some() && self.0.eat(text) { Ok(value) } else { self.0.expected("a number") };
            }
        };
        self.0.advance();
        Ok(self.nested(Self::operand)?.and_then(prefix))
    }

    fn infix(&self) -> Option<(&'a str, Binding)> {
        let text = self.0.peek().text;
        let level = LEVELS.iter().position(|operators| operators.contains(&text))? as u8;
        Some((text, if text == "?" { Binding::right(level) } else { Binding::left(level) }))
    }

    fn extend(&mut self, left: Option<i64>, operator: &str, level: u8) -> Parsed<Option<i64>> {
        let then = if operator == "?" { self.between("?", ":", |this| this.tree(0))? } else { None };
        if operator != "?" {
            self.0.advance();
        }
        let right = self.tree(level)?;
        Ok(left.and_then(|left| match operator {
            "?" if left != 0 => then,
            "||" if left != 0 => Some(1),
            "&&" if left == 0 => Some(0),
            _ => apply(operator, left, right?),
        }))
    }
}

fn number(text: &str) -> Option<i64> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => i64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    match operator {
        "||" | "&&" => Some(i64::from(right != 0)),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "&" => Some(left & right),
        "==" => Some(i64::from(left == right)),
        "!=" => Some(i64::from(left != right)),
        "<" => Some(i64::from(left < right)),
        "<=" => Some(i64::from(left <= right)),
        ">" => Some(i64::from(left > right)),
        ">=" => Some(i64::from(left >= right)),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        _ => Some(right),
    }
}
