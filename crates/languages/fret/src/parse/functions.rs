//! Calls of functions and of temporal predicates.

use fusee_core::{Diagnostic, Span};
use fusee_requirements::{Expr, Kind, Predicate};
use fusee_syntax::{Grammar, Parsed};

use super::{Dialect, Parser};

/// With its number of arguments.
fn built_in(name: &str) -> Option<(Kind, usize)> {
    Some(match name {
        "pre" | "preBool" | "preInt" | "preReal" => (Kind::Previous, 2),
        "abs" | "absInt" | "absReal" => (Kind::Abs, 1),
        "min" | "minInt" | "minReal" => (Kind::Min, 2),
        "max" | "maxInt" | "maxReal" => (Kind::Max, 2),
        "ite" => (Kind::If, 3),
        "prevOcc" => (Kind::Predicate(Predicate::PreviousOccurrence), 2),
        "nextOcc" => (Kind::Predicate(Predicate::NextOccurrence), 2),
        _ => return None,
    })
}

fn bounded_predicate(name: &str) -> Option<fn(u64, u64) -> Predicate> {
    Some(match name {
        "persisted" => Predicate::Persisted,
        "occurred" => Predicate::Occurred,
        "persists" => Predicate::Persists,
        "occurs" => Predicate::Occurs,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn call(&mut self) -> Parsed<Expr> {
        let name = self.cursor.advance();
        let (kind, operands) = self.between("(", ")", |this| match bounded_predicate(name.text) {
            Some(predicate) => {
                let (near, far) = this.bounds()?;
                Ok((Kind::Predicate(predicate(near, far)), vec![this.inner_expression()?]))
            }
            None => {
                let mut arguments = if this.at(")") { Vec::new() } else { this.list(Self::inner_expression)? };
                if name.text == "pre" && arguments.len() == 1 {
                    arguments.insert(0, Expr::new(Kind::Unset, Vec::new(), Some(name.span)));
                }
                match built_in(name.text) {
                    None => Ok((Kind::Call(name.text.into()), arguments)),
                    Some((kind, count)) if count == arguments.len() => Ok((kind, arguments)),
                    Some((_, count)) => {
                        let wanted = ["one argument", "two arguments", "three arguments"][count - 1];
                        this.refuse(name.span, format!("`{}` takes {wanted}", name.text))
                    }
                }
            }
        })?;
        match (&kind, &operands[..]) {
            (Kind::Call(_), [number]) if self.dialect == Dialect::Lustre && name.text == "real" => {
                return Ok(number.clone());
            }
            (Kind::Predicate(_), _) => self.allow_predicate(name.span)?,
            _ => {}
        }
        Ok(self.node(kind, operands, name.span))
    }

    fn bounds(&mut self) -> Parsed<(u64, u64)> {
        let first = self.steps()?;
        self.expect(",")?;
        if self.cursor.ahead(1).text != "," {
            return Ok((0, first));
        }
        let far = self.steps_from(first)?;
        self.expect(",")?;
        Ok((first, far))
    }

    pub(super) fn allow_predicate(&mut self, span: Span) -> Parsed<()> {
        if self.dialect == Dialect::Fretish { Ok(()) } else { self.refuse_predicate(span) }
    }

    pub(super) fn refuse_predicate(&mut self, span: Span) -> Parsed<()> {
        self.refuse(span, "a temporal predicate looks at a scope, so only a sentence can have one")
    }

    pub(super) fn require_initial_values(&mut self, expr: &Expr) -> Parsed<()> {
        let Some(span) = read_without_value(expr, true) else { return Ok(()) };
        let advice = if self.dialect == Dialect::Lustre { "`0 -> pre x`" } else { "`pre(0, x)`" };
        let error = Diagnostic::error("uninitialised", "this `pre` is read at the first step, where it has no value");
        Err(self.cursor.fail(error.at(span).hint(format!("give it one, as in {advice}"))))
    }
}

fn read_without_value(expr: &Expr, is_read_at_first: bool) -> Option<Span> {
    match (expr.kind(), expr.operands()) {
        (Kind::Unset, _) => expr.span().filter(|_| is_read_at_first),
        (Kind::Previous, [initial, earlier]) => {
            read_without_value(initial, is_read_at_first).or_else(|| read_without_value(earlier, true))
        }
        (Kind::If, [condition, initial, later]) if *condition == Expr::is_first_step() => {
            read_without_value(initial, is_read_at_first).or_else(|| read_without_value(later, false))
        }
        (kind, operands) => {
            let looks_back = matches!(kind, Kind::Since(_) | Kind::Predicate(_));
            operands.iter().find_map(|operand| read_without_value(operand, is_read_at_first || looks_back))
        }
    }
}
