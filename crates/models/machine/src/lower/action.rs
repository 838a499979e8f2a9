//! Statements and methods.

use fusee_core::Span;
use fusee_program::{Address, Expr, Interval, Operator};

use super::code::{
    add, apply, assume, by_value, call, copy, copy_cells, first_of, give, ranges, repeat, sequence, set, when,
};
use super::{Frame, Lowering, Procedure, TOP};
use crate::procedural::{self, Alternative, Call, Fault, Kind, Local, MethodId, Statement};

const DEEPEST_RECURSION: usize = 10;

impl Lowering<'_, '_> {
    pub(super) fn block(&mut self, block: &[Statement], frame: &mut Frame) -> Expr {
        sequence(block.iter().map(|statement| self.statement(statement, frame)))
    }

    fn statement(&mut self, statement: &Statement, frame: &mut Frame) -> Expr {
        let mut parts = Vec::new();
        let last = match statement {
            Statement::Declare(local, value) => {
                let cell = self.allot(std::slice::from_ref(local), frame);
                self.put(cell, value, frame)
            }
            Statement::Assign(target, value) => {
                let target = self.place(target, frame, &mut parts);
                self.write(target, value, frame)
            }
            Statement::Call(call, span) => self.call(call, frame, *span).0,
            Statement::If(branches, otherwise) => {
                let branches =
                    branches.iter().map(|(condition, body)| (self.value(condition, frame), self.block(body, frame)));
                first_of(branches.collect(), self.block(otherwise, frame))
            }
            Statement::Switch(subject, cases) => {
                let subject = self.value(subject, frame);
                let case = |(state, body): &(_, Vec<_>)| match self.value(state, frame) {
                    Expr::Int(number) => (number, self.block(body, frame)),
                    other => unreachable!("a state is a constant, not {other:?}"),
                };
                by_value(&subject, cases.iter().map(case).collect())
            }
            Statement::For { counter, first, last, body, span } => {
                let (counter, end) = (self.allot(std::slice::from_ref(counter), frame), self.scratch(1));
                parts.extend([self.put(counter, first, frame), self.put(end, last, frame)]);
                let compare = |operator| apply(operator, Expr::load(counter), Expr::load(end));
                let advance =
                    Expr::all([compare(Operator::Less), sequence([add(counter, Expr::Int(1)), Expr::Int(1)])]);
                when(compare(Operator::AtMost), repeat(self.block(body, frame), advance, *span))
            }
            Statement::Repeat { body, condition, span } => {
                repeat(self.block(body, frame), self.value(condition, frame), *span)
            }
            Statement::Return(None) => give(Expr::Int(0)),
            Statement::Return(Some(value)) if value.ty.is_aggregate() => give(self.put(frame.result, value, frame)),
            Statement::Return(Some(value)) => give(self.value(value, frame)),
            Statement::Fail(Fault::NoReturn, span) => Expr::NoReturn(*span),
            Statement::Fail(Fault::Assertion, span) => Expr::Assert(Box::new(Expr::Int(0)), *span),
            Statement::Fail(fault, span) => self.require(Expr::Int(0), fault.message(), *span),
            Statement::Push { queue, message, arguments } => self.push(*queue, *message, arguments, frame),
            Statement::Receive { queue, handlers } => self.receive(*queue, handlers, frame),
            Statement::DropOldest(queue) => self.instances[frame.instance].queues[*queue].drop_oldest(),
            Statement::Empty(queue) => self.instances[frame.instance].queues[*queue].empty(),
            Statement::Publish { .. } => unreachable!("a machine has no listeners"),
            Statement::Choose(alternatives, otherwise) => {
                let options = alternatives.iter().map(|alternative| self.option(alternative, frame)).collect();
                when(self.chosen_from(options).negated(), self.block(otherwise, frame))
            }
            Statement::AnyOrder(blocks, span) => {
                let bodies = blocks.iter().map(|block| self.block(block, frame)).collect();
                self.in_any_order(bodies, *span)
            }
            Statement::Interleave(blocks) => {
                let options = blocks.iter().map(|block| (Expr::Int(1), self.block(block, frame))).collect();
                self.any_of(options)
            }
            Statement::Havoc { target, constraint, .. } => self.havoc(target, constraint.as_ref(), frame),
            Statement::Assume(condition) => assume(self.value(condition, frame)),
        };
        sequence(parts.into_iter().chain([last]))
    }

    /// Gives the locals fresh cells, one after the other.
    pub(super) fn allot(&mut self, locals: &[Local], frame: &mut Frame) -> Address {
        let first = self.scratch(self.size_of(locals.iter().map(|local| &local.ty)));
        self.bind(locals, first, frame);
        first
    }

    pub(super) fn bind(&self, locals: &[Local], mut cell: Address, frame: &mut Frame) {
        for local in locals {
            frame.locals.insert(local.id, cell);
            cell = cell.wrapping_add(self.library.size(&local.ty) as Address);
        }
    }

    /// Its condition, the choice to pass it over, and its body.
    fn option(&mut self, alternative: &Alternative, frame: &mut Frame) -> (Expr, Expr, Expr) {
        let mut passes = Expr::Choose(Interval::BOOL);
        if let Some(transition) = alternative.transition {
            let (instance, span) = (frame.instance, self.component(frame.instance).name.span);
            let known = self.ties.get(&(instance, transition)).copied();
            let tie = known.unwrap_or_else(|| self.define(self.instances[instance].name("tie"), give(passes), span));
            self.ties.insert((instance, transition), tie);
            passes = call(tie);
        }
        (self.value(&alternative.guard, frame), passes, self.block(&alternative.body, frame))
    }

    fn havoc(&mut self, target: &procedural::Expr, constraint: Option<&procedural::Expr>, frame: &Frame) -> Expr {
        let shape = self.library.shape(&target.ty);
        let chosen = self.scratch(shape.size());
        if self.refusal.is_some() {
            return Expr::NOTHING;
        }
        let mut parts: Vec<_> =
            (chosen..).zip(ranges(&shape)).map(|(cell, all)| set(cell, Expr::Choose(all))).collect();
        let target = self.place(target, frame, &mut parts);
        parts.push(copy(target, Expr::Address(chosen), shape.size()));
        parts.extend(constraint.map(|constraint| assume(self.value(constraint, frame))));
        sequence(parts)
    }

    /// The call, and where it leaves a result that is an aggregate.
    pub(super) fn call(
        &mut self,
        Call { receiver, method, arguments }: &Call,
        frame: &Frame,
        span: Span,
    ) -> (Expr, Address) {
        let instance = receiver.as_ref().map(|path| self.descendant(frame.instance, path));
        let mut parts = Vec::new();
        let Some(procedure) = self.procedure(instance, method) else {
            self.pack(arguments, frame, &mut parts);
            parts.push(Expr::Unsupported("recursion deeper than 10 calls", span));
            return (sequence(parts), self.scratch(self.size_of(&self.method(instance, method).result)));
        };
        // An argument may call this same function, so then none is stored until all are known.
        if arguments.iter().any(|argument| argument.contains(|kind| matches!(kind, Kind::Call(_)))) {
            let packed = self.pack(arguments, frame, &mut parts);
            parts.push(copy_cells(procedure.parameters, packed, self.size_of(arguments.iter().map(|one| &one.ty))));
        } else {
            parts.push(self.put_all(procedure.parameters, arguments, frame));
        }
        parts.push(call(procedure.function));
        (sequence(parts), procedure.result)
    }

    /// Programs cannot recurse, so a function has a copy for each depth of recursion.
    pub(super) fn procedure(&mut self, instance: Option<usize>, id: &MethodId) -> Option<Procedure> {
        let callers = &self.callers;
        let repeats = (0..callers.len()).filter(|&at| callers[..at].contains(&callers[at])).count();
        let key = (instance.unwrap_or(TOP), id.clone(), repeats + usize::from(callers.contains(id)));
        if key.2 > DEEPEST_RECURSION {
            return None;
        }
        if let Some(&known) = self.procedures.get(&key) {
            return Some(known);
        }
        let (method, outer) = (self.method(instance, id), self.callers.len());
        let result = self.scratch(self.size_of(&method.result));
        let mut frame = Frame { instance: key.0, result, ..Frame::default() };
        let parameters = self.allot(&method.parameters, &mut frame);
        self.callers.extend(matches!(id, MethodId::Function(_)).then(|| id.clone()));
        let body = self.block(&method.body, &mut frame);
        self.callers.truncate(outer);
        let name = instance.map_or(method.name.clone(), |instance| self.instances[instance].name(&method.name));
        let function = self.define(name, body, method.span);
        Some(*self.procedures.entry(key).or_insert(Procedure { function, parameters, result }))
    }
}

impl<'d> Lowering<'d, '_> {
    fn method(&self, instance: Option<usize>, id: &MethodId) -> &'d procedural::Method {
        match (instance, id) {
            (None, MethodId::Function(function)) => &self.design.functions[function],
            _ => &self.class(instance.unwrap_or(TOP)).methods[id],
        }
    }
}
