//! Operators and their operands, in each dialect.

use fusee_core::Span;
use fusee_requirements::{Comparison, Expr, Kind, Predicate, Window};
use fusee_syntax::{Binding, Cursor, Grammar, Kind as TokenKind, Parsed};

use super::{Dialect, Parser};

/// Higher levels bind tighter.
pub mod level {
    pub const ANY: u8 = 0;
    pub const IFF: u8 = 1;
    pub const IMPLIES: u8 = 2;
    pub const XOR: u8 = 3;
    pub const OR: u8 = 4;
    pub const AND: u8 = 5;
    pub const UNTIL: u8 = 6;
    pub const NOT: u8 = 7;
    pub const COMPARE: u8 = 8;
    pub const SUM: u8 = 9;
    pub const PRODUCT: u8 = 10;
    pub const SIGN: u8 = 11;
    pub const POWER: u8 = 12;
    pub const ATOM: u8 = 13;
}

/// In the order of [`Comparison`].
pub const COMPARISONS: [(&str, Comparison); 6] = [
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("=", Comparison::Equal),
    ("!=", Comparison::Unequal),
    (">=", Comparison::AtLeast),
    (">", Comparison::Greater),
];

pub fn is_prefix_letter(word: &str) -> bool {
    matches!(word, "G" | "F" | "X" | "H" | "O" | "Y" | "Z")
}

pub(super) enum Operator {
    Plain(Kind),
    /// Lustre's `->`.
    FollowedBy,
    Temporal,
}

impl<'a> Grammar<'a> for Parser<'a> {
    type Tree = Expr;
    type Operator = Operator;

    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let (token, is_lustre) = (self.cursor.peek(), self.dialect == Dialect::Lustre);
        let (kind, operands) = if self.at("(") {
            return self.between("(", ")", Self::inner_expression);
        } else if self.eat_any(if is_lustre { &["not"] } else { &["!", "~"] }) {
            (Kind::Not, vec![self.tree(level::NOT)?])
        } else if self.eat("-") {
            let operand = self.tree(level::SIGN)?;
            match operand.kind() {
                Kind::Number(value, is_real) => (Kind::Number(-value, *is_real), Vec::new()),
                _ => (Kind::Negate, vec![operand]),
            }
        } else if is_lustre && self.cursor.eat("pre") {
            (Kind::Previous, vec![Expr::new(Kind::Unset, Vec::new(), Some(token.span)), self.tree(level::ATOM)?])
        } else if self.eat("if") {
            self.conditional()?
        } else if let Some(predicate) = self.choose(&OCCURRENCES) {
            self.allow_predicate(token.span)?;
            let event = self.inner_expression()?;
            self.expect(",")?;
            (Kind::Predicate(predicate), vec![event, self.inner_expression()?])
        } else if self.is_at_temporal_prefix() {
            return self.temporal_prefix();
        } else if self.cursor.eat("FTP") {
            (Kind::Previous, Expr::is_first_step().operands().to_vec())
        } else if self.is_name(token) && token.kind == TokenKind::Word && self.cursor.ahead(1).text == "(" {
            return self.call();
        } else {
            (self.leaf()?, Vec::new())
        };
        Ok(self.node(kind, operands, token.span))
    }

    fn infix(&self) -> Option<(Operator, Binding)> {
        let text = self.cursor.peek().text;
        let is_lustre = self.dialect == Dialect::Lustre;
        let (kind, binding) = match (text.to_ascii_lowercase().as_str(), is_lustre) {
            ("->", true) => return Some((Operator::FollowedBy, Binding::right(level::IFF))),
            ("<=>" | "<->", false) => (Kind::Iff, Binding::left(level::IFF)),
            ("=>" | "->", _) => (Kind::Implies, Binding::right(level::IMPLIES)),
            ("xor", _) => (Kind::Xor, Binding::left(if is_lustre { level::OR } else { level::XOR })),
            ("|", false) | ("or", true) => (Kind::Or, Binding::left(level::OR)),
            ("&", false) | ("and", true) => (Kind::And, Binding::left(level::AND)),
            ("<>", true) => (Kind::Compare(Comparison::Unequal), Binding::left(level::COMPARE)),
            ("+", _) => (Kind::Add, Binding::left(level::SUM)),
            ("-", _) => (Kind::Subtract, Binding::left(level::SUM)),
            ("*", _) => (Kind::Multiply, Binding::left(level::PRODUCT)),
            ("/", _) => (Kind::Divide, Binding::left(level::PRODUCT)),
            ("div", _) => (Kind::Quotient, Binding::left(level::PRODUCT)),
            ("mod", _) => (Kind::Remainder, Binding::left(level::PRODUCT)),
            ("^", _) => (Kind::Power, Binding::right(level::POWER)),
            _ if self.dialect == Dialect::Ltl && matches!(text, "U" | "V" | "R" | "S" | "T") => {
                return Some((Operator::Temporal, Binding::left(level::UNTIL)));
            }
            _ => {
                let (_, comparison) = COMPARISONS.into_iter().find(|&(symbol, _)| symbol == text)?;
                (Kind::Compare(comparison), Binding::left(level::COMPARE))
            }
        };
        Some((Operator::Plain(kind), binding))
    }

    fn extend(&mut self, left: Expr, operator: Operator, loosest: u8) -> Parsed<Expr> {
        self.cursor.deepen()?;
        let token = self.cursor.advance();
        let window = if matches!(operator, Operator::Temporal) { self.window()? } else { Window::ALL };
        let right = self.tree(loosest)?;
        let is_chained = |(_, next): (_, Binding)| next.right == loosest;
        if matches!(operator, Operator::Temporal | Operator::Plain(Kind::Compare(_)))
            && self.infix().is_some_and(is_chained)
        {
            let next = self.cursor.peek();
            return self
                .refuse(next.span, format!("`{}` cannot follow `{}` without parentheses", next.text, token.text));
        }
        let first = left.span().unwrap_or(token.span);
        Ok(match (operator, right.operands()) {
            (Operator::Plain(kind), _) => self.node(kind, vec![left, right], first),
            (Operator::FollowedBy, [initial, earlier]) if *initial.kind() == Kind::Unset => {
                self.node(Kind::Previous, vec![left, earlier.clone()], first)
            }
            (Operator::FollowedBy, _) => self.node(Kind::If, vec![Expr::is_first_step(), left, right], first),
            (Operator::Temporal, _) => match token.text {
                "U" => unfolded(Kind::Until(window), [left, right]),
                "S" => unfolded(Kind::Since(window), [left, right]),
                "T" => !unfolded(Kind::Since(window), [!left, !right]),
                _ => !unfolded(Kind::Until(window), [!left, !right]),
            },
        })
    }
}

/// Whether a formula has a future operator decides at which step it is judged, so none may be simplified away.
fn unfolded<const N: usize>(kind: Kind, operands: [Expr; N]) -> Expr {
    Expr::new(kind, operands.into(), None)
}

const OCCURRENCES: [(&str, Predicate); 2] = [
    ("at the previous occurrence of", Predicate::PreviousOccurrence),
    ("at the next occurrence of", Predicate::NextOccurrence),
];

impl Parser<'_> {
    /// One that is no part of another.
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let expr = self.inner_expression()?;
        self.require_initial_values(&expr)?;
        Ok(expr)
    }

    pub(super) fn inner_expression(&mut self) -> Parsed<Expr> {
        self.tree(level::ANY)
    }

    /// It reaches from `first` to the last token that was passed.
    pub(super) fn node(&self, kind: Kind, operands: Vec<Expr>, first: Span) -> Expr {
        Expr::new(kind, operands, Some(self.cursor.span_from(first)))
    }

    fn leaf(&mut self) -> Parsed<Kind> {
        let token = self.cursor.peek();
        Ok(if let Some(truth) = self.choose(&[("true", true), ("false", false)]) {
            Kind::Bool(truth)
        } else if self.dialect == Dialect::Ltl && self.cursor.eat("LAST") {
            Kind::Last
        } else if matches!(token.kind, TokenKind::Integer | TokenKind::Real) {
            let value = self.number("a number")?;
            let has_bare_point = self.dialect == Dialect::Lustre && self.eat(".");
            Kind::Number(value, token.kind == TokenKind::Real || has_bare_point)
        } else {
            Kind::Variable(self.name("an expression")?.into())
        })
    }

    fn conditional(&mut self) -> Parsed<(Kind, Vec<Expr>)> {
        let condition = self.inner_expression()?;
        self.expect("then")?;
        if self.dialect != Dialect::Lustre {
            return Ok((Kind::Implies, vec![condition, self.tree(level::IMPLIES)?]));
        }
        let then = self.inner_expression()?;
        self.expect("else")?;
        Ok((Kind::If, vec![condition, then, self.inner_expression()?]))
    }

    /// Before an infix symbol, such a letter is a variable.
    fn is_at_temporal_prefix(&self) -> bool {
        let next = self.cursor.ahead(1);
        let has_operand =
            matches!(next.text, "(" | "[" | "!" | "~") || !matches!(next.kind, TokenKind::Symbol | TokenKind::End);
        self.dialect == Dialect::Ltl && is_prefix_letter(self.cursor.peek().text) && has_operand
    }

    fn temporal_prefix(&mut self) -> Parsed<Expr> {
        let letter = self.cursor.advance().text;
        let window = if matches!(letter, "X" | "Y" | "Z") { Window::ALL } else { self.window()? };
        let operand = self.tree(level::NOT)?;
        Ok(match letter {
            "G" => !unfolded(Kind::Until(window), [Expr::truth(true), !operand]),
            "F" => unfolded(Kind::Until(window), [Expr::truth(true), operand]),
            "H" => operand.historically(window),
            "O" => operand.once(window),
            "X" => unfolded(Kind::Next, [operand]),
            "Y" => operand.yesterday(),
            _ => operand.weak_yesterday(),
        })
    }

    fn window(&mut self) -> Parsed<Window> {
        if !self.eat("[") {
            return Ok(Window::ALL);
        }
        let first = self.steps()?;
        self.expect(",")?;
        let last = if self.eat("inf") { None } else { Some(self.steps_from(first)?) };
        self.expect("]")?;
        Ok(Window { first, last, is_timed: false })
    }
}
