//! Expressions. They are C's, but `!` binds looser than comparisons and bit operators.

use fusee_core::{Diagnostic, Span};
use fusee_syntax::{Binding, Cursor, Grammar, Kind, Parsed};

use super::Parser;
use crate::tree::{Duration, Expression, ExpressionKind, Path};

/// Loosest first.
const LEVELS: &[&[&str]] = &[
    &["=", "*=", "/=", "%=", "+=", "-=", "<<=", ">>=", "&=", "^=", "|="],
    &["?"],
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["<", "<=", ">", ">=", "==", "!="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const ASSIGNMENT: u8 = 0;
const CONDITIONAL: u8 = 1;
const AFTER_NOT: u8 = 4;
const AFTER_SIGN: u8 = LEVELS.len() as u8;

impl<'a> Grammar<'a> for Parser<'a> {
    type Tree = Expression;
    type Operator = &'static str;

    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }

    fn operand(&mut self) -> Parsed<Expression> {
        let start = self.here();
        if let Some(operator) = self.one_of(&["!", "-", "+", "~"]) {
            let kind = match self.tree(if operator == "!" { AFTER_NOT } else { AFTER_SIGN })? {
                Expression { kind: ExpressionKind::Integer(value), .. } if operator == "-" => {
                    ExpressionKind::Integer(-value)
                }
                operand => ExpressionKind::Unary(operator, operand.into()),
            };
            return Ok(self.spanned(start, kind));
        }
        let mut kind = self.atom()?;
        loop {
            let operand = self.spanned(start, kind);
            kind = match self.one_of(&["as", "++", "--"]) {
                Some("as") => ExpressionKind::Cast(operand.into(), self.path()?),
                Some(operator) => ExpressionKind::Postfix(&operator[1..], self.target(operand)?),
                None => return Ok(operand),
            };
            self.cursor.deepen()?;
        }
    }

    fn infix(&self) -> Option<(&'static str, Binding)> {
        (0..).zip(LEVELS).find_map(|(level, operators)| {
            let binding = if level <= CONDITIONAL { Binding::right(level) } else { Binding::left(level) };
            operators.iter().find(|operator| self.cursor.at(operator)).map(|&operator| (operator, binding))
        })
    }

    fn extend(&mut self, left: Expression, operator: &'static str, right: u8) -> Parsed<Expression> {
        let start = left.span;
        self.cursor.advance();
        self.cursor.deepen()?;
        let kind = match right {
            ASSIGNMENT => {
                ExpressionKind::Assign(&operator[..operator.len() - 1], self.target(left)?, self.tree(right)?.into())
            }
            CONDITIONAL => {
                let then = self.tree(right)?;
                self.cursor.expect(":")?;
                ExpressionKind::Conditional([left, then, self.tree(right)?].into())
            }
            _ => ExpressionKind::Binary(operator, [left, self.tree(right)?].into()),
        };
        Ok(self.spanned(start, kind))
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.tree(ASSIGNMENT)
    }

    pub(super) fn effect(&mut self) -> Parsed<Expression> {
        let start = self.here();
        let Some(event) = self.given("raise", Self::path)? else { return self.expression() };
        let kind = ExpressionKind::Raise(event, self.given(":", Self::expression)?.map(Box::new));
        Ok(self.spanned(start, kind))
    }

    pub(super) fn duration(&mut self, amount: Expression) -> Parsed<Duration> {
        match self.one_of(&["s", "ms", "us", "ns"]) {
            Some(unit) => Ok(Duration { amount, unit }),
            None => self.cursor.expected("`s`, `ms`, `us` or `ns`"),
        }
    }

    /// A list in parentheses, if one comes next.
    pub(super) fn arguments(&mut self) -> Parsed<Option<Vec<Expression>>> {
        let argument = |this: &mut Self| {
            let is_named = this.cursor.ahead(1).text == "=";
            let value = this.expression()?;
            Ok(if is_named {
                Expression { kind: ExpressionKind::Unsupported("named arguments"), ..value }
            } else {
                value
            })
        };
        self.cursor.at("(").then(|| self.in_parentheses(argument)).transpose()
    }

    pub(super) fn in_parentheses<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if self.cursor.eat_all(&["(", ")"]) { Ok(Vec::new()) } else { self.between("(", ")", |this| this.list(item)) }
    }

    pub(super) fn text(&mut self) -> Parsed<String> {
        if self.cursor.peek().kind != Kind::Text {
            return self.cursor.expected("a text in quotes");
        }
        let quoted = self.cursor.advance().text;
        let (mut letters, mut text) = (quoted[1..quoted.len() - 1].chars(), String::new());
        while let Some(letter) = letters.next() {
            text.extend(match (letter == '\\').then(|| letters.next()).flatten() {
                None => Some(letter),
                Some('u') => {
                    u32::from_str_radix(&letters.by_ref().take(4).collect::<String>(), 16).ok().and_then(char::from_u32)
                }
                Some(escaped) => {
                    "btnfr".find(escaped).and_then(|at| "\x08\t\n\x0c\r".chars().nth(at)).or(Some(escaped))
                }
            });
        }
        Ok(text)
    }

    fn spanned(&self, start: Span, kind: ExpressionKind) -> Expression {
        Expression { kind, span: self.cursor.span_from(start) }
    }

    fn target(&mut self, expression: Expression) -> Parsed<Path> {
        let error = match expression.kind {
            ExpressionKind::Reference(path, None) => return Ok(path),
            ExpressionKind::Unsupported(feature) => crate::translate::unsupported(feature, expression.span),
            _ => Diagnostic::error("syntax", "only a variable can be assigned").at(expression.span),
        };
        Err(self.cursor.fail(error))
    }

    fn atom(&mut self) -> Parsed<ExpressionKind> {
        let (token, is_call) = (self.cursor.peek(), self.cursor.ahead(1).text == "(");
        let literal = match (token.kind, token.text) {
            (Kind::Integer, digits) => ExpressionKind::Integer(integer(digits)),
            (Kind::Real, _) => ExpressionKind::Unsupported("real numbers"),
            (Kind::Text, _) => return Ok(ExpressionKind::Text(Some(self.text()?))),
            (_, "true" | "yes") => ExpressionKind::Boolean(true),
            (_, "false" | "no") => ExpressionKind::Boolean(false),
            (_, "null") => ExpressionKind::Text(None),
            (_, "(") => return Ok(self.between("(", ")", Self::expression)?.kind),
            (_, "valueof" | "active") if is_call => {
                let is_value = self.cursor.advance().text == "valueof";
                let path = self.between("(", ")", Self::path)?;
                return Ok(if is_value { ExpressionKind::ValueOf(path) } else { ExpressionKind::Active(path) });
            }
            (Kind::Word, _) => return self.reference(),
            _ => return self.cursor.expected("an expression"),
        };
        self.cursor.advance();
        Ok(literal)
    }

    fn reference(&mut self) -> Parsed<ExpressionKind> {
        let mut kind = ExpressionKind::Reference(self.path()?, self.arguments()?);
        // After a blank, a bracket begins the guard of the next reaction.
        while self.cursor.at("[") && !self.cursor.peek().spaced {
            kind = self.between("[", "]", Self::expression).map(|_| ExpressionKind::Unsupported("arrays"))?;
        }
        Ok(kind)
    }
}

/// One that is too large is reported once its sign is known.
fn integer(literal: &str) -> i64 {
    let (digits, radix) = match literal.get(..2) {
        Some("0x" | "0X") => (&literal[2..], 16),
        Some("0b" | "0B") => (&literal[2..], 2),
        _ => (literal, 10),
    };
    i64::from_str_radix(digits, radix).unwrap_or(i64::MAX)
}
