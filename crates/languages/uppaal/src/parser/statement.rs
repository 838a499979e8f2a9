//! The bodies of functions.

use fusee_core::Span;
use fusee_syntax::{Failed, Grammar, Parsed};

use super::Parser;
use crate::tree::{Statement, Term, TermKind};

const NOTHING: Statement = Statement::Block(Vec::new());

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.between("{", "}", |this| {
            let mut statements = Vec::new();
            while !this.at("}") && !this.at_end() {
                let start = this.position();
                match this.statement() {
                    Ok(statement) => statements.push(statement),
                    Err(failed) if this.at_end() => return Err(failed),
                    Err(Failed) => this.skip_item(start),
                }
            }
            Ok(statements)
        })
    }

    fn statement(&mut self) -> Parsed<Statement> {
        self.nested(Self::unnested_statement)
    }

    fn unnested_statement(&mut self) -> Parsed<Statement> {
        let span = self.peek().span;
        match (self.peek().text, self.ahead(1).text) {
            ("{", _) => self.block().map(Statement::Block),
            ("if", _) => {
                let condition = self.condition_after("if")?;
                let then = self.statement()?;
                let otherwise = if self.eat("else") { self.statement()? } else { NOTHING };
                Ok(Statement::If(condition, Box::new([then, otherwise])))
            }
            ("while", _) => {
                let condition = self.condition_after("while")?;
                Ok(Statement::Loop { condition, body: Box::new(self.statement()?), tests_first: true, span })
            }
            ("do", _) => {
                self.advance();
                let body = Box::new(self.statement()?);
                let condition = self.terminated(|this| this.condition_after("while"))?;
                Ok(Statement::Loop { condition, body, tests_first: false, span })
            }
            ("for", _) if self.before_binder() => {
                self.advance();
                Ok(Statement::Each(self.between("(", ")", Self::binder)?, Box::new(self.statement()?)))
            }
            ("for", _) => self.counting_loop(span),
            ("return", _) => {
                self.advance();
                Ok(Statement::Return(self.optional_before(";")?, span))
            }
            ("assert", next) if next == "(" || self.is_name(1) => {
                self.advance();
                self.terminated(Self::term).map(Statement::Assert)
            }
            ("break" | "continue", ";") => {
                self.expected_with("a statement", "UPPAAL has no `break` or `continue`; use `return` or a flag")
            }
            ("switch", "(") => self.expected_with("a statement", "UPPAAL has no `switch`; use `if` and `else`"),
            (first, _) if matches!(first, "typedef" | ";") || self.at_type() => {
                Ok(self.declaration()?.map_or(NOTHING, Statement::Declaration))
            }
            _ => self.terminated(Self::sequence).map(Statement::Term),
        }
    }

    fn condition_after(&mut self, keyword: &str) -> Parsed<Term> {
        self.expect(keyword)?;
        self.between("(", ")", Self::sequence)
    }

    fn optional_before(&mut self, end: &str) -> Parsed<Option<Term>> {
        let term = if self.at(end) { None } else { Some(self.sequence()?) };
        self.expect(end)?;
        Ok(term)
    }

    fn counting_loop(&mut self, span: Span) -> Parsed<Statement> {
        let start = self.position();
        let Ok([first, condition, step]) = self.loop_head() else {
            // The semicolons of the head do not end the statement.
            let count = |this: &Self, text| this.since(start).iter().filter(|token| token.text == text).count();
            let mut open = count(self, "(").saturating_sub(count(self, ")"));
            while open > 0 && !self.at_end() && !self.at("{") && !self.at("}") {
                let text = self.advance().text;
                open = open + usize::from(text == "(") - usize::from(text == ")");
            }
            return Err(Failed);
        };
        let condition = condition.unwrap_or(Term { kind: TermKind::Int(1), span });
        let body = Box::new(Statement::Block(vec![self.statement()?, step.map_or(NOTHING, Statement::Term)]));
        let repeat = Statement::Loop { condition, body, tests_first: true, span };
        Ok(Statement::Block(vec![first.map_or(NOTHING, Statement::Term), repeat]))
    }

    fn loop_head(&mut self) -> Parsed<[Option<Term>; 3]> {
        self.advance();
        self.expect("(")?;
        if self.at_type() {
            let hint = "declare the variable before the loop, or write `for (i : int[0, 9])`";
            return self.expected_with("an expression", hint);
        }
        Ok([self.optional_before(";")?, self.optional_before(";")?, self.optional_before(")")?])
    }
}
