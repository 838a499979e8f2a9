//! The scope of a sentence.

use fusee_requirements::{Expr, Kind, Scope, ScopeKind};
use fusee_syntax::{Grammar, Parsed};

use super::sentence::QUALIFIERS;
use super::{Parser, is_among};

/// What follows the opening words.
#[derive(Clone, Copy)]
enum Subject {
    Mode,
    Expression,
    Either,
}

const OPENINGS: [(&str, (ScopeKind, Subject)); 19] = [
    ("in", (ScopeKind::In, Subject::Mode)),
    ("during", (ScopeKind::In, Subject::Mode)),
    ("while", (ScopeKind::In, Subject::Expression)),
    ("when not in", (ScopeKind::NotIn, Subject::Mode)),
    ("if not in", (ScopeKind::NotIn, Subject::Mode)),
    ("except in", (ScopeKind::NotIn, Subject::Mode)),
    ("except when in", (ScopeKind::NotIn, Subject::Mode)),
    ("except if in", (ScopeKind::NotIn, Subject::Mode)),
    ("except during", (ScopeKind::NotIn, Subject::Mode)),
    ("except while", (ScopeKind::NotIn, Subject::Expression)),
    ("before", (ScopeKind::Before, Subject::Either)),
    ("after", (ScopeKind::After, Subject::Either)),
    ("only in", (ScopeKind::OnlyIn, Subject::Mode)),
    ("only when in", (ScopeKind::OnlyIn, Subject::Mode)),
    ("only if in", (ScopeKind::OnlyIn, Subject::Mode)),
    ("only during", (ScopeKind::OnlyIn, Subject::Mode)),
    ("only while", (ScopeKind::OnlyIn, Subject::Expression)),
    ("only before", (ScopeKind::OnlyBefore, Subject::Either)),
    ("only after", (ScopeKind::OnlyAfter, Subject::Either)),
];

/// Without a mode after them, these open a condition on a variable `in`.
const SHARED_OPENINGS: [(&str, (ScopeKind, Subject)); 3] = [
    ("when in", (ScopeKind::In, Subject::Mode)),
    ("if in", (ScopeKind::In, Subject::Mode)),
    ("unless in", (ScopeKind::NotIn, Subject::Mode)),
];

impl Parser<'_> {
    pub(super) fn scope(&mut self) -> Parsed<Option<Scope>> {
        let shared: &[_] = if self.is_mode_name(2) { &SHARED_OPENINGS } else { &[] };
        let Some((kind, subject)) = self.choose(&OPENINGS).or_else(|| self.choose(shared)) else {
            return match self.eat_any(&["only", "except"]) {
                true => self.expected("the rest of a scope, such as `in`, `when in` or `while`"),
                false => Ok(None),
            };
        };
        let mode = match subject {
            Subject::Expression => self.expression()?,
            _ if self.at("mode") && self.is_mode_name(1) => {
                self.cursor.advance();
                self.mode_name()?
            }
            Subject::Mode | Subject::Either => {
                let mode = if let Subject::Mode = subject { self.mode_name()? } else { self.expression()? };
                if let Kind::Variable(_) = mode.kind() {
                    self.eat("mode");
                }
                mode
            }
        };
        if self.infix().is_some() {
            return self.refuse(self.cursor.peek().span, "a mode is one name; for an expression, write `while`");
        }
        Ok(Some(Scope { kind, mode }))
    }

    fn is_mode_name(&self, distance: usize) -> bool {
        let token = self.cursor.ahead(distance);
        self.is_name(token) && !is_among(token.text, &QUALIFIERS) && !is_among(token.text, &["is", "xor", "mod", "div"])
    }

    fn mode_name(&mut self) -> Parsed<Expr> {
        let first = self.cursor.peek().span;
        let name = self.name("the name of a mode")?;
        Ok(self.node(Kind::Variable(name.into()), Vec::new(), first))
    }
}
