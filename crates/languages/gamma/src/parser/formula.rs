//! What properties add to expressions: temporal operators, and names that reach into the component.
//!
//! `A`, `G` and the like are also good names for states, so they are operators only where an operand follows.

use fusee_core::{Diagnostic, Span};
use fusee_machine::model::Binary;
use fusee_syntax::{Binding, Grammar, Kind, Parsed};

use super::Parser;
use super::expression::{COMPARISON, Operator};
use crate::tree::{Expression, ExpressionKind, Observed, Temporal};
use Temporal::*;

/// Its tokens, the operators that they stand for from the outside in, and the loosest operator in its operand.
type Prefix = (&'static [&'static str], &'static [Temporal], u8);

const PREFIXES: &[Prefix] = &[
    (&["must", "always"], &[ForAll, Always], 0),
    (&["must", "eventually"], &[ForAll, Eventually], 0),
    (&["might", "always"], &[Exists, Always], 0),
    (&["might", "eventually"], &[Exists, Eventually], 0),
    (&["A", "[", "]"], &[ForAll, Always], 0),
    (&["A", "<", ">"], &[ForAll, Eventually], 0),
    (&["E", "[", "]"], &[Exists, Always], 0),
    (&["E", "<", ">"], &[Exists, Eventually], 0),
    (&["A"], &[ForAll], 1),
    (&["E"], &[Exists], 1),
    (&["AG"], &[ForAll, Always], COMPARISON),
    (&["AF"], &[ForAll, Eventually], COMPARISON),
    (&["AX"], &[ForAll, Next], COMPARISON),
    (&["EG"], &[Exists, Always], COMPARISON),
    (&["EF"], &[Exists, Eventually], COMPARISON),
    (&["EX"], &[Exists, Next], COMPARISON),
    (&["G"], &[Always], COMPARISON),
    (&["F"], &[Eventually], COMPARISON),
    (&["X"], &[Next], COMPARISON),
];

const INFIXES: &[(&str, Temporal)] = &[
    ("U", Until),
    ("R", Release),
    ("WU", WeakUntil),
    ("W", WeakUntil),
    ("SR", StrongRelease),
    ("B", Before),
    ("WB", Before),
];

const CONNECTIVES: &[&str] = &["and", "or", "xor", "imply", "div", "mod", "then", "else", "leads"];

pub fn is_quantifier(word: &str) -> bool {
    PREFIXES.iter().any(|(tokens, operators, _)| tokens[0] == word && matches!(operators[0], ForAll | Exists))
}

pub fn is_prefix(word: &str) -> bool {
    PREFIXES.iter().any(|(tokens, ..)| tokens[0] == word)
}

pub fn is_infix(word: &str) -> bool {
    CONNECTIVES.contains(&word) || INFIXES.iter().any(|(infix, _)| *infix == word)
}

impl Parser<'_> {
    fn is_temporal_place(&self) -> bool {
        self.instances.is_some() && !self.is_in_braces
    }

    fn begins_operand(&self, distance: usize) -> bool {
        let token = self.cursor.ahead(distance);
        match token.kind {
            Kind::Word => !CONNECTIVES.contains(&token.text),
            kind => matches!(kind, Kind::Integer | Kind::Real) || matches!(token.text, "(" | "[" | "{" | "!" | "#"),
        }
    }

    pub(super) fn temporal_prefix(&mut self) -> Parsed<Option<Expression>> {
        if !self.is_temporal_place() {
            return Ok(None);
        }
        let has_operand = self.begins_operand(1) && !(is_infix(self.cursor.ahead(1).text) && self.begins_operand(2));
        let found =
            PREFIXES.iter().find(|(tokens, ..)| self.cursor.at_all(tokens) && (tokens.len() > 1 || has_operand));
        if found.is_none() && has_operand && self.at_any(&["must", "might"]) {
            self.cursor.advance();
            return self.expected_one_of(&["always", "eventually"]);
        }
        let Some(&(tokens, operators, loosest)) = found else { return Ok(None) };
        let start = self.here();
        self.cursor.eat_all(tokens);
        let mut formula = self.tree(loosest)?;
        for &operator in operators.iter().rev() {
            self.cursor.deepen()?;
            formula = self.finish(start, ExpressionKind::Temporal(operator, vec![formula]));
        }
        Ok(Some(formula))
    }

    pub(super) fn temporal_infix(&self) -> Option<(Operator, Binding)> {
        let is_glued = |first| self.cursor.at_all(&[first, "->"]) && !self.cursor.ahead(1).spaced;
        self.instances?;
        Some(if self.cursor.at("->") {
            (Operator::Binary(Binary::Imply), Binding::right(1))
        } else if is_glued("<") {
            (Operator::Equivalence, Binding::right(1))
        } else if self.is_in_braces {
            return None;
        } else if is_glued("-") || self.cursor.at_all(&["leads", "to"]) {
            (Operator::Temporal(LeadsTo), Binding::left(0))
        } else {
            let &(_, operator) = INFIXES.iter().find(|(word, _)| self.cursor.at(word))?;
            (Operator::Temporal(operator), Binding::right(COMPARISON - 1))
        })
    }

    /// One of the atoms that only properties have, if one comes next.
    pub(super) fn property_atom(&mut self) -> Parsed<Option<ExpressionKind>> {
        if self.instances.is_none() {
            return Ok(None);
        }
        let (token, next) = (self.cursor.peek(), self.cursor.ahead(1));
        let is_keyword = next.kind == Kind::Word && !CONNECTIVES.contains(&next.text);
        Ok(Some(match token.text {
            "{" => self.braced_atom()?,
            "[" if next.text != "]" => self.between("[", "]", Self::expression)?.kind,
            "state" if is_keyword => self.after("state", |this| this.observed(Observed::State))?,
            "variable" if is_keyword => self.after("variable", |this| this.observed(Observed::Variable))?,
            "event" | "parameter" | "self" if is_keyword => {
                self.after(token.text, |this| this.observed(Observed::Event))?
            }
            "in-state" => {
                self.after("in-state", |this| this.between("(", ")", |this| this.observed(Observed::State)))?
            }
            "element" if is_keyword => return self.refuse("`element` references", token.span),
            "time-elapsed" => return self.refuse("`time-elapsed` values", token.span),
            "true" | "false" | "if" | "else" => return Ok(None),
            "time" if next.kind == Kind::Integer => return Ok(None),
            _ if token.kind == Kind::Word && !matches!(next.text, "(" | "::") => self.observed(Observed::Anything)?,
            _ => return Ok(None),
        }))
    }

    fn refuse<T>(&mut self, what: &str, span: Span) -> Parsed<T> {
        Err(self
            .cursor
            .fail(Diagnostic::error("unsupported", format!("{what} are not supported in properties")).at(span)))
    }

    fn braced_atom(&mut self) -> Parsed<ExpressionKind> {
        let outer = std::mem::replace(&mut self.is_in_braces, true);
        let atom = self.between("{", "}", Self::expression);
        self.is_in_braces = outer;
        Ok(atom?.kind)
    }

    /// `->` is an implication too. It continues a path only after the name of an instance.
    fn observed(&mut self, what: Observed) -> Parsed<ExpressionKind> {
        let (mut names, mut has_dot) = (vec![self.name()?], false);
        loop {
            let is_instance = self.instances.is_some_and(|known| known.contains(&names[names.len() - 1].text));
            let may_descend = is_instance || what != Observed::Anything && !has_dot;
            if self.cursor.eat(".") {
                has_dot = true;
            } else if !(may_descend && self.cursor.eat("->")) {
                return Ok(ExpressionKind::Observed(what, names));
            }
            names.push(self.name()?);
        }
    }
}
