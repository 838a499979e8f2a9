//! Statements.

use fusee_machine::procedural::{Block, Expr, Handler, Local, Statement};

use crate::printer::{Lines, Printer, indented};
use crate::state::QueueNames;

impl Printer<'_> {
    pub fn block(&mut self, block: &[Statement]) -> Lines {
        self.captured(|this| block.iter().for_each(|statement| this.statement(statement))).0
    }

    /// Declares a local, unless it has been.
    pub fn local(&mut self, local: &Local) -> String {
        if !self.frame.locals.contains_key(&local.id) {
            let name = self.typed_temporary(&local.name, &local.ty);
            self.frame.locals.insert(local.id, name);
        }
        self.frame.locals[&local.id].clone()
    }

    pub fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Declare(local, value) => {
                let name = self.local(local);
                self.assign(&name, value);
            }
            Statement::Assign(target, value) => {
                let place = self.value(target);
                self.assign(&place, value);
            }
            Statement::Call(call, span) => self.call_for_effect(call, *span),
            Statement::If(branches, otherwise) => self.branches(branches, otherwise),
            Statement::Switch(subject, cases) => {
                let case = |(state, body): &(Expr, Block)| {
                    (self.value(&subject.clone().equals(state.clone())), self.block(body))
                };
                let cases = cases.iter().map(case).collect();
                self.emit_branches(cases, Lines::new());
            }
            Statement::For { counter, first, last, body, .. } => {
                let (first, end) = (self.value(first), self.temporary("last", "integer"));
                self.assign(&end, last);
                let (counter, body) = (self.local(counter), self.block(body));
                self.emit_block(&format!("for ({counter} = {first}; {counter} <= {end}; {counter}++)"), body);
            }
            Statement::Repeat { body, condition, .. } => {
                let (body, (before, condition)) = (self.block(body), self.captured(|this| this.value(condition)));
                self.emit("do {");
                self.frame.lines.extend(indented([body, before].concat()));
                self.emit(format!("}} while ({condition});"));
            }
            Statement::Return(value) => self.give(value.as_ref()),
            Statement::Fail(fault, _) => {
                let function = self.failure(fault.message());
                self.emit(format!("{function}();"));
            }
            Statement::Push { queue, message, arguments } => self.push(*queue, *message, arguments),
            Statement::Receive { queue, handlers } => self.receive(*queue, handlers),
            Statement::DropOldest(queue) => {
                let drop = self.drop_oldest(*queue);
                self.emit(drop);
            }
            Statement::Empty(queue) => {
                let drop = self.drop_oldest(*queue);
                self.emit(format!("while ({} > 0) {drop}", self.queue(*queue).length));
            }
            Statement::Publish { .. } => {}
            Statement::Choose(alternatives, otherwise) => self.choose(alternatives, otherwise),
            Statement::AnyOrder(blocks, _) => self.any_order(blocks),
            Statement::Interleave(blocks) => self.any_one(blocks),
            Statement::Havoc { target, constraint, span } => self.havoc(target, constraint.as_ref(), *span),
            Statement::Assume(condition) => self.assume(condition),
        }
    }

    fn give(&mut self, value: Option<&Expr>) {
        let line = match (value, self.frame.result.clone()) {
            (Some(value), None) => format!("return {};", self.value(value)),
            (Some(value), Some(result)) => {
                self.assign(&result, value);
                "return;".into()
            }
            (None, _) => "return;".into(),
        };
        self.emit(line);
    }

    /// A later condition that needs statements of its own begins a new chain in the `else`.
    fn branches(&mut self, branches: &[(Expr, Block)], otherwise: &Block) {
        let mut chains = Vec::<(Lines, Vec<_>)>::new();
        for (condition, body) in branches {
            let (before, condition) = self.captured(|this| this.value(condition));
            let branch = (condition, self.block(body));
            match chains.last_mut().filter(|_| before.is_empty()) {
                Some((_, chain)) => chain.push(branch),
                None => chains.push((before, vec![branch])),
            }
        }
        let mut rest = self.block(otherwise);
        for (before, chain) in chains.into_iter().rev() {
            rest = [before, self.captured(|this| this.emit_branches(chain, rest)).0].concat();
        }
        self.frame.lines.extend(rest);
    }

    pub fn emit_branches(&mut self, branches: Vec<(String, Lines)>, otherwise: Lines) {
        if branches.is_empty() {
            return self.frame.lines.extend(otherwise);
        }
        for (position, (condition, body)) in branches.into_iter().enumerate() {
            self.emit(format!("{}if ({condition}) {{", if position == 0 { "" } else { "} else " }));
            self.frame.lines.extend(indented(body));
        }
        if !otherwise.is_empty() {
            self.emit("} else {");
            self.frame.lines.extend(indented(otherwise));
        }
        self.emit("}");
    }

    fn receive(&mut self, queue: usize, handlers: &[Handler]) {
        let (QueueNames { slots, ty, tag, messages, .. }, drop) = (self.queue(queue), self.drop_oldest(queue));
        let oldest = self.temporary("oldest", &ty);
        self.frame.lines.extend([format!("{oldest} = {slots}[0];"), drop]);
        let handle = |(handler, (number, fields)): (&Handler, (String, Vec<String>))| {
            for (parameter, field) in handler.parameters.iter().zip(fields) {
                self.frame.locals.insert(parameter.id, format!("{oldest}.{field}"));
            }
            (format!("{oldest}.{tag} == {number}"), self.block(&handler.body))
        };
        let branches = handlers.iter().zip(messages).map(handle).collect();
        self.emit_branches(branches, Lines::new());
    }
}
