//! Expressions.

use fusee_core::{Diagnostic, Span};
use fusee_machine::model::{Binary, Name, TimeUnit, Unary};
use fusee_syntax::{Binding, Cursor, Grammar, Kind, Parsed};

use super::Parser;
use crate::tree::{Duration, Expression, ExpressionKind, RangeEnd, Temporal};

pub const COMPARISON: u8 = 6;
const SUM: u8 = 8;
const SIGN: u8 = 10;

/// The words that can follow `port.event::` without being its parameter.
const AFTER_PRESENCE: &[&str] =
    &["and", "or", "xor", "imply", "then", "else", "invariant", "region", "transition", "entry", "exit"];

#[derive(Clone, Copy)]
pub enum Operator {
    Conditional,
    Binary(Binary),
    /// `<->`
    Equivalence,
    Temporal(Temporal),
}

impl<'a> Grammar<'a> for Parser<'a> {
    type Tree = Expression;
    type Operator = Operator;

    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }

    fn operand(&mut self) -> Parsed<Expression> {
        if let Some(formula) = self.temporal_prefix()? {
            return Ok(formula);
        }
        let start = self.here();
        let kind = if self.cursor.eat("not") || self.cursor.eat("!") {
            ExpressionKind::Unary(Unary::Not, self.tree(COMPARISON)?.into())
        } else if self.cursor.eat("-") {
            match self.tree(SIGN)? {
                Expression { kind: ExpressionKind::Integer(value), .. } => ExpressionKind::Integer(-value),
                operand => ExpressionKind::Unary(Unary::Negate, operand.into()),
            }
        } else if self.cursor.eat("+") {
            return self.tree(SIGN);
        } else {
            let atom = self.atom()?;
            return self.postfix(self.finish(start, atom));
        };
        Ok(self.finish(start, kind))
    }

    fn infix(&self) -> Option<(Operator, Binding)> {
        if let Some(found) = self.temporal_infix() {
            return Some(found);
        }
        let (operator, level) = match self.cursor.peek().text {
            "?" => return Some((Operator::Conditional, Binding::right(0))),
            "imply" => return Some((Operator::Binary(Binary::Imply), Binding::right(1))),
            "or" | "||" => (Binary::Or, 2),
            "xor" | "^" => (Binary::Xor, 3),
            "and" | "&&" => (Binary::And, 4),
            "=" | "==" => (Binary::Equal, COMPARISON),
            "/=" | "!=" => (Binary::NotEqual, COMPARISON),
            "<" => (Binary::Less, 7),
            "<=" => (Binary::LessOrEqual, 7),
            ">" => (Binary::Greater, 7),
            ">=" => (Binary::GreaterOrEqual, 7),
            "+" => (Binary::Add, SUM),
            "-" => (Binary::Subtract, SUM),
            "*" => (Binary::Multiply, 9),
            "/" | "div" => (Binary::Divide, 9),
            "mod" => (Binary::Remainder, 9),
            _ => return None,
        };
        Some((Operator::Binary(operator), Binding::left(level)))
    }

    fn extend(&mut self, left: Expression, operator: Operator, right: u8) -> Parsed<Expression> {
        let (start, token) = (left.span, self.cursor.advance());
        let word = [("&&", "and"), ("||", "or"), ("^", "xor")].into_iter().find(|(symbol, _)| *symbol == token.text);
        if let Some((symbol, word)) = word.filter(|_| !self.is_trace && self.instances.is_none()) {
            let error = Diagnostic::error("syntax", format!("`{symbol}` joins triggers, not expressions"));
            self.cursor.report(error.at(token.span).hint(format!("write `{word}`")));
        }
        if matches!(operator, Operator::Equivalence | Operator::Temporal(Temporal::LeadsTo)) {
            // These have two tokens.
            self.cursor.advance();
        }
        self.cursor.deepen()?;
        let kind = match operator {
            Operator::Equivalence => ExpressionKind::Binary(Binary::Equal, left.into(), self.tree(right)?.into()),
            Operator::Temporal(operator) => ExpressionKind::Temporal(operator, vec![left, self.tree(right)?]),
            Operator::Binary(operator) => ExpressionKind::Binary(operator, left.into(), self.tree(right)?.into()),
            Operator::Conditional => {
                ExpressionKind::Conditional([left, self.expression()?, self.after(":", Self::expression)?].into())
            }
        };
        Ok(self.finish(start, kind))
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.tree(0)
    }

    pub(super) fn condition(&mut self) -> Parsed<Expression> {
        self.between("(", ")", Self::expression)
    }

    pub(super) fn duration(&mut self) -> Parsed<Duration> {
        Ok(Duration { amount: self.tree(SUM)?, unit: self.time_unit()? })
    }

    pub(super) fn time_unit(&mut self) -> Parsed<TimeUnit> {
        use TimeUnit::*;
        if self.cursor.eat("µs") || self.cursor.eat("us") {
            return Ok(Microsecond);
        }
        self.keyword(&[("ns", Nanosecond), ("μs", Microsecond), ("ms", Millisecond), ("s", Second), ("h", Hour)])
    }

    pub(super) fn finish(&self, start: Span, kind: ExpressionKind) -> Expression {
        Expression { kind, span: self.cursor.span_from(start) }
    }

    fn postfix(&mut self, mut base: Expression) -> Parsed<Expression> {
        loop {
            let start = base.span;
            let kind = if self.cursor.eat(".") {
                ExpressionKind::Field(base.into(), self.name()?)
            } else if self.cursor.at("[") {
                ExpressionKind::Index(base.into(), self.between("[", "]", Self::expression)?.into())
            } else if self.cursor.eat("::") {
                let next = self.cursor.peek();
                let is_operator = AFTER_PRESENCE.contains(&next.text) || self.temporal_infix().is_some();
                let is_named = next.kind == Kind::Word && !(next.spaced && is_operator);
                ExpressionKind::Scoped(base.into(), is_named.then(|| self.name()).transpose()?)
            } else if !self.is_trace && self.instances.is_none() && self.cursor.at_all(&["->", "select"]) {
                let error = Diagnostic::error("unsupported", "`-> select` is not supported").at(self.here());
                return Err(self.cursor.fail(error.hint("pick a value with `havoc` and a constraint")));
            } else {
                return Ok(base);
            };
            self.cursor.deepen()?;
            base = self.finish(start, kind);
        }
    }

    fn atom(&mut self) -> Parsed<ExpressionKind> {
        if let Some(atom) = self.trace_atom()? {
            return Ok(atom);
        }
        if let Some(atom) = self.property_atom()? {
            return Ok(atom);
        }
        let (token, next) = (self.cursor.peek(), self.cursor.ahead(1));
        Ok(match (token.kind, token.text) {
            (Kind::Integer | Kind::Real, _) => self.number()?,
            (_, "(") => self.condition()?.kind,
            (_, "true" | "false") => ExpressionKind::Boolean(self.cursor.advance().text == "true"),
            (_, "else") => self.after("else", |_| Ok(ExpressionKind::Else))?,
            (_, "::") => ExpressionKind::Literal(self.after("::", Self::name)?),
            (_, "#") => self.after("#", Self::aggregate)?,
            (_, "[") if next.text == "]" => {
                self.cursor.eat_all(&["[", "]"]);
                ExpressionKind::Array(self.bracketed("{", "}", Self::expression)?)
            }
            (_, "<") if matches!(next.text, "+" | "-") => self.after("<", Self::range)?,
            (_, "in-state") => {
                ExpressionKind::InState(self.after("in-state", |this| this.between("(", ")", |this| this.names(".")))?)
            }
            (_, "time-elapsed") => {
                ExpressionKind::Elapsed(self.after("time-elapsed", |this| this.between("(", ")", Self::name))?)
            }
            (_, "time") if self.at_time_literal() => ExpressionKind::Time(self.after("time", Self::duration)?.into()),
            (_, "if") => ExpressionKind::Conditional(Box::new([
                self.after("if", Self::expression)?,
                self.after("then", Self::expression)?,
                self.after("else", Self::expression)?,
            ])),
            (_, "forall" | "exists") if next.text == "(" && self.cursor.ahead(3).text == ":" => {
                let error = Diagnostic::error("unsupported", "quantifiers are not supported").at(token.span);
                return Err(self.cursor.fail(error.hint("write a procedure with a `for` loop")));
            }
            (Kind::Word, _) if next.text == "(" => {
                ExpressionKind::Call(self.name()?, self.parenthesised(Self::expression)?)
            }
            (Kind::Word, _) => ExpressionKind::Name(self.name()?),
            _ => return self.cursor.expected("an expression"),
        })
    }

    fn at_time_literal(&self) -> bool {
        let is_unit = matches!(self.cursor.ahead(2).text, "ns" | "μs" | "ms" | "s" | "h");
        let next = self.cursor.ahead(1);
        next.kind == Kind::Integer || next.text == "(" || next.kind == Kind::Word && is_unit
    }

    fn number(&mut self) -> Parsed<ExpressionKind> {
        let token = self.cursor.advance();
        let mut value = token.text.parse().unwrap_or(f64::INFINITY);
        if token.kind == Kind::Integer {
            if !self.cursor.eat("%") {
                // One that is too large is reported once its sign is known.
                return Ok(ExpressionKind::Integer(token.text.parse().unwrap_or(i64::MAX)));
            }
            match self.cursor.peek().text.parse::<u64>() {
                Ok(denominator) if denominator > 0 => value /= denominator as f64,
                _ => return self.cursor.expected("a positive denominator"),
            }
            self.cursor.advance();
        }
        if !value.is_finite() {
            self.cursor.report(Diagnostic::error("limit", "this number is too large").at(token.span));
        }
        Ok(ExpressionKind::Real(value))
    }

    /// An array or a record, after its `#`.
    fn aggregate(&mut self) -> Parsed<ExpressionKind> {
        Ok(match self.cursor.peek().text {
            "[" => ExpressionKind::Array(self.bracketed("[", "]", Self::expression)?),
            "(" => ExpressionKind::Record(None, self.bracketed("(", ")", Self::assignment)?),
            _ => ExpressionKind::Record(Some(self.name()?), self.bracketed("{", "}", Self::assignment)?),
        })
    }

    pub(super) fn assignment(&mut self) -> Parsed<(Name, Expression)> {
        Ok((self.name()?, self.after(":=", Self::expression)?))
    }

    fn range(&mut self) -> Parsed<ExpressionKind> {
        let first = RangeEnd { is_included: self.cursor.advance().text == "+", value: self.tree(SUM)? };
        let value = self.after("..", |this| this.tree(SUM))?;
        let last = RangeEnd { value, is_included: self.keyword(&[("+>", true), ("->", false)])? };
        Ok(ExpressionKind::Range([first, last].into()))
    }
}
