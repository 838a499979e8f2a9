//! Actions.

use fusee_core::Diagnostic;
use fusee_syntax::{Grammar, Kind, Parsed};

use super::Parser;
use crate::tree::{Action, ActionKind, Branch, ExpressionKind, Raise};

const STARTS: &[&str] = &["raise", "set", "var", "const", "if", "switch", "for", "choice", "havoc", "return", ";"];

impl Parser<'_> {
    /// The actions after a `/`, which have no terminator.
    pub(super) fn actions(&mut self) -> Parsed<Vec<Action>> {
        let mut actions = vec![self.action()?];
        while !self.at_end_of_actions() {
            actions.push(self.action()?);
        }
        Ok(actions)
    }

    fn at_end_of_actions(&self) -> bool {
        let next = self.cursor.ahead(1);
        match self.cursor.peek().text {
            "" | "}" | "@" => true,
            "entry" | "exit" => next.text == "/",
            "transition" | "invariant" | "case" | "branch" => !matches!(next.text, ":=" | "."),
            "default" => next.text == ":",
            "region" | "timeout" | "procedure" | "lambda" => next.kind == Kind::Word,
            _ => false,
        }
    }

    pub(super) fn block(&mut self) -> Parsed<Vec<Action>> {
        let mut actions = Vec::new();
        self.braced(STARTS, |this| this.action().map(|action| actions.push(action)))?;
        Ok(actions)
    }

    pub(super) fn raise(&mut self) -> Parsed<Raise> {
        Ok(Raise { event: self.after("raise", Self::dotted)?, arguments: self.parenthesised(Self::expression)? })
    }

    fn action(&mut self) -> Parsed<Action> {
        let start = self.here();
        let kind = self.nested(Self::action_kind)?;
        Ok(Action { kind, span: self.cursor.span_from(start) })
    }

    fn body(&mut self) -> Parsed<Vec<Action>> {
        let action = self.action()?;
        Ok(match action.kind {
            ActionKind::Block(actions) => actions,
            _ => vec![action],
        })
    }

    fn action_kind(&mut self) -> Parsed<ActionKind> {
        let keyword = if self.cursor.ahead(1).text == ":=" { "" } else { self.cursor.peek().text };
        match keyword {
            "{" => Ok(ActionKind::Block(self.block()?)),
            ";" => self.after(";", |_| Ok(ActionKind::Block(Vec::new()))),
            "if" => self.conditional(),
            "switch" => Ok(ActionKind::Switch(self.after("switch", Self::condition)?, self.branches(Self::case)?)),
            "choice" => Ok(ActionKind::Choice(self.after("choice", |this| this.branches(Self::alternative))?)),
            "for" => self.after("for", |this| {
                let counter = this.after("(", Self::slot)?;
                Ok(ActionKind::For(counter, this.between("in", ")", Self::expression)?, this.body()?))
            }),
            _ => {
                let kind = self.simple_action(keyword)?;
                // Old dialects have no `;` after the last action.
                if !self.at_end_of_actions() {
                    self.cursor.expect(";")?;
                }
                Ok(kind)
            }
        }
    }

    fn simple_action(&mut self, keyword: &str) -> Parsed<ActionKind> {
        Ok(match keyword {
            "var" | "const" => ActionKind::Declare(self.variable()?),
            "raise" => ActionKind::Raise(self.raise()?),
            "set" => ActionKind::Set(self.after("set", Self::name)?, self.after(":=", Self::duration)?),
            "havoc" => ActionKind::Havoc(
                self.after("havoc", Self::expression)?,
                self.optional("constraint", Self::expression)?,
            ),
            "assert" => ActionKind::Assert(self.after("assert", Self::expression)?),
            "return" => {
                self.cursor.advance();
                ActionKind::Return((!self.at_any(&[";", "}"])).then(|| self.expression()).transpose()?)
            }
            "break" => {
                let error = Diagnostic::error("unsupported", "`break` is not supported").at(self.here());
                return Err(self.cursor.fail(error.hint("a case never falls through; leave a loop with `return`")));
            }
            _ if self.cursor.eat_all(&["no", "operation"]) => ActionKind::Block(Vec::new()),
            _ => {
                let left = self.expression()?;
                match self.optional(":=", Self::expression)? {
                    Some(value) => ActionKind::Assign(left, value),
                    None => ActionKind::Evaluate(left),
                }
            }
        })
    }

    fn conditional(&mut self) -> Parsed<ActionKind> {
        let mut branches = vec![Branch { guard: self.after("if", Self::condition)?, body: self.body()? }];
        while self.cursor.eat("elseif") {
            self.cursor.deepen()?;
            branches.push(Branch { guard: self.condition()?, body: self.body()? });
        }
        let start = self.here();
        if self.cursor.eat("else") {
            branches.push(Branch { guard: self.finish(start, ExpressionKind::Else), body: self.body()? });
        }
        Ok(ActionKind::If(branches))
    }

    fn branches(&mut self, branch: fn(&mut Self) -> Parsed<Branch>) -> Parsed<Vec<Branch>> {
        let mut branches = Vec::new();
        self.braced(&["case", "default", "branch"], |this| branch(this).map(|branch| branches.push(branch)))?;
        Ok(branches)
    }

    fn case(&mut self) -> Parsed<Branch> {
        let start = self.here();
        let is_default = self.keyword(&[("case", false), ("default", true)])?;
        let guard = if is_default { self.finish(start, ExpressionKind::Else) } else { self.expression()? };
        Ok(Branch { guard, body: self.after(":", Self::actions)? })
    }

    fn alternative(&mut self) -> Parsed<Branch> {
        self.cursor.expect("branch")?;
        Ok(Branch { guard: self.between("[", "]", Self::expression)?, body: self.actions()? })
    }
}
