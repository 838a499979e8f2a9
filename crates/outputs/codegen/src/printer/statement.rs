//! Statements.

use fusee_machine::procedural::{Block, Expr, Kind, Local, Operator, Statement};

use super::expression::infix;
use super::{Level, Printer};
use crate::layout::{harmless, lines};

impl Printer<'_> {
    pub fn block(&self, block: &[Statement]) -> String {
        lines(block.iter().map(|statement| self.statement(statement, false)))
    }

    /// A block at whose end the method ends too.
    pub fn body(&self, block: &[Statement]) -> String {
        let Some((last, others)) = block.split_last() else { return String::new() };
        lines([self.block(others), self.statement(last, self.syntax.has_block_values())])
    }

    fn statement(&self, statement: &Statement, is_tail: bool) -> String {
        let syntax = self.syntax;
        match statement {
            Statement::Declare(local, value) => syntax.declaration(self, local, syntax.stored(self, value)),
            Statement::Assign(target, value) => self.assignment(target, value),
            Statement::Call(call, _) => format!("{};", self.call(call)),
            Statement::If(branches, otherwise) => self.branches(branches, otherwise, is_tail),
            Statement::Switch(subject, cases) => {
                syntax.switch(self, subject, cases.iter().map(|(state, body)| (state, self.block(body))).collect())
            }
            Statement::For { counter, first, last, body, .. } => {
                syntax.counting_loop(self, counter, [first, last], self.block(body))
            }
            Statement::Repeat { body, condition, .. } if syntax.has_block_values() => {
                format!(
                    "loop {{\n{}\nif {} {{\nbreak;\n}}\n}}",
                    self.block(body),
                    self.expression(&condition.clone().negated())
                )
            }
            Statement::Repeat { body, condition, .. } => {
                format!("do {{\n{}\n}} while ({});", self.block(body), self.expression(condition))
            }
            Statement::Return(value) if is_tail => value.iter().map(|value| self.expression(value)).collect(),
            Statement::Return(None) => "return;".into(),
            Statement::Return(Some(value)) => format!("return {};", syntax.stored(self, value)),
            Statement::Fail(fault, _) => syntax.failure(self, &harmless(fault.message())),
            Statement::Push { queue, message, arguments } => {
                syntax.push(self, *queue, *message, self.stored(arguments))
            }
            Statement::Receive { queue, handlers } => syntax.receive(self, *queue, handlers),
            Statement::DropOldest(queue) => syntax.on_queue(self, &self.own().queues[*queue], "pop"),
            Statement::Empty(queue) => syntax.on_queue(self, &self.own().queues[*queue], "clear"),
            Statement::Publish { sender, event, arguments } => {
                syntax.publish(self, sender, *event, self.stored(arguments))
            }
            Statement::Choose(..)
            | Statement::AnyOrder(..)
            | Statement::Interleave(_)
            | Statement::Havoc { .. }
            | Statement::Assume(_) => {
                unreachable!("the plan leaves nothing open")
            }
        }
    }

    pub fn assignment(&self, target: &Expr, value: &Expr) -> String {
        if let Kind::Binary(operator, left, right) = &value.kind
            && let Some((symbol, Level::Sum | Level::Product)) = infix(*operator, right)
            && left.kind == target.kind
        {
            return format!("{} {symbol}= {};", self.expression(target), self.expression(right));
        }
        format!("{} = {};", self.expression(target), self.syntax.stored(self, value))
    }

    fn branches(&self, branches: &[(Expr, Block)], otherwise: &[Statement], is_tail: bool) -> String {
        let inner = |block| if is_tail { self.body(block) } else { self.block(block) };
        let (open, close) = if self.syntax.has_block_values() { ("", "") } else { ("(", ")") };
        let branch = |(condition, body): &'_ (Expr, Block)| {
            let body = if is_tail { self.body(body) } else { self.block(body) };
            format!("if {open}{}{close} {{\n{body}\n}}", self.expression(condition))
        };
        let last = Some(inner(otherwise)).filter(|last| !last.is_empty()).map(|last| format!("{{\n{last}\n}}"));
        branches.iter().map(branch).chain(last).collect::<Vec<_>>().join(" else ")
    }

    /// A loop in the syntax of C. If the last value may be the largest integer, it counts in a wider type.
    pub fn for_loop(&self, counter: &Local, [first, last]: [&Expr; 2], wide: &str, body: String) -> String {
        let (usage, narrow) = (self.local(counter), self.type_name(&counter.ty));
        let (name, [next, end], [from, to]) =
            (&usage.name, &usage.spares, [first, last].map(|bound| self.expression(bound)));
        match &last.kind {
            Kind::Integer(value) if *value < i32::MAX => {
                format!("for ({narrow} {name} = {from}; {name} <= {to}; {name}++) {{\n{body}\n}}")
            }
            Kind::Binary(Operator::Subtract, _, step) if matches!(step.kind, Kind::Integer(1..)) => {
                format!("for ({narrow} {name} = {from}, {end} = {to}; {name} <= {end}; {name}++) {{\n{body}\n}}")
            }
            _ => {
                let declaration = self.syntax.declaration(self, counter, format!("({narrow}) {next}"));
                format!(
                    "for ({wide} {next} = {from}, {end} = {to}; {next} <= {end}; {next}++) {{\n{declaration}\n{body}\n}}"
                )
            }
        }
    }
}
