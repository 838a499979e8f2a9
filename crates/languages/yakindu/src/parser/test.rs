//! SCTUnit's test classes.

use fusee_syntax::{Grammar, Kind, Parsed};

use super::Parser;
use crate::translate::unsupported;
use crate::tree::*;

impl Parser<'_> {
    pub(super) fn test_class(&mut self) -> Parsed<TestClass> {
        self.given("package", Self::path)?;
        for (keyword, feature) in [("import", "imports in tests"), ("testsuite", "test suites")] {
            if self.cursor.at(keyword) {
                return Err(self.cursor.fail(unsupported(feature, self.here())));
            }
        }
        self.cursor.expect("testclass")?;
        let name = self.name()?;
        self.cursor.expect("for")?;
        self.cursor.expect("statechart")?;
        let mut class = TestClass { name, statechart: self.path()?, variables: Vec::new(), operations: Vec::new() };
        self.braced(|this| match this.cursor.peek().text {
            "var" | "const" => this.member().map(|variable| class.variables.push(variable)),
            _ => this.operation().map(|operation| class.operations.push(operation)),
        })?;
        Ok(class)
    }

    fn braced<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.nested(|this| this.between("{", "}", |this| this.until("}", item)))
    }

    fn operation(&mut self) -> Parsed<TestOperation> {
        let (mut is_test, mut is_ignored) = (false, false);
        for Annotation { name, .. } in self.annotations()? {
            match name.text.as_str() {
                "Test" => is_test = true,
                "Ignore" => is_ignored = true,
                other => return Err(self.cursor.fail(unsupported(&format!("`@{other}` operations"), name.span))),
            }
        }
        self.cursor.expect("operation")?;
        let (name, parameters, result) = (self.name()?, self.parameters()?, self.given(":", Self::path)?);
        Ok(TestOperation { name, is_test, is_ignored, parameters, result, body: self.block()? })
    }

    fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.braced(Self::statement)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let start = self.here();
        let kind = self.nested(Self::statement_kind)?;
        let span = self.cursor.span_from(start);
        self.cursor.eat(";");
        Ok(Statement { kind, span })
    }

    fn statement_kind(&mut self) -> Parsed<StatementKind> {
        Ok(match self.one_of(&["enter", "exit", "proceed", "assert", "mock", "if", "while", "return"]) {
            Some("enter") => StatementKind::Enter,
            Some("exit") => StatementKind::Exit,
            Some("proceed") => match self.expression()? {
                count if self.cursor.eat("cycle") => StatementKind::Cycles(count),
                amount => StatementKind::Wait(self.duration(amount)?),
            },
            Some("assert") => {
                let claim = self.claim()?;
                let has_message = self.cursor.ahead(1).kind == Kind::Text && self.cursor.eat("message");
                StatementKind::Assert(claim, has_message.then(|| self.text()).transpose()?)
            }
            Some("mock") => {
                let call = self.call()?;
                self.cursor.expect("returns")?;
                StatementKind::Mock(call, self.between("(", ")", Self::expression)?)
            }
            Some("if") => {
                let (condition, then) = (self.between("(", ")", Self::expression)?, self.block()?);
                let otherwise =
                    |this: &mut Self| if this.cursor.at("if") { Ok(vec![this.statement()?]) } else { this.block() };
                StatementKind::If(condition, then, self.given("else", otherwise)?.unwrap_or_default())
            }
            Some("while") => StatementKind::While(self.between("(", ")", Self::expression)?, self.block()?),
            Some(_) => StatementKind::Return((!self.cursor.at("}")).then(|| self.expression()).transpose()?),
            None if self.cursor.at("var") || self.cursor.at("const") => StatementKind::Declare(self.member()?),
            None => StatementKind::Evaluate(self.effect()?),
        })
    }

    fn claim(&mut self) -> Parsed<Claim> {
        let is_negated = self.cursor.eat_all(&["!", "called"]);
        if !is_negated && !self.cursor.eat("called") {
            return Ok(Claim::Holds(self.expression()?));
        }
        let call = self.call()?;
        let times = (self.cursor.ahead(1).text == "times").then(|| self.operand()).transpose()?;
        self.cursor.eat("times");
        Ok(Claim::Called { call, times, is_negated })
    }

    fn call(&mut self) -> Parsed<Call> {
        Ok(Call { operation: self.path()?, arguments: self.arguments()?.unwrap_or_default() })
    }
}
