//! Actions and procedures.

use fusee_core::Span;
use fusee_program::{Address, Expr, Operator};

use super::code::{add, apply, assume, call, copy, copy_cells, first_of, give, ranges, repeat, sequence, set, when};
use super::expression::is_aggregate;
use super::{Lowering, Procedure, Scope, TOP};
use crate::model::{Action, ActionKind, Branch, Expression, FunctionId, Type};

pub const NO_BRANCH: &str = "no branch of this choice is enabled";
const DEEPEST_RECURSION: usize = 10;

impl Lowering<'_> {
    pub(super) fn actions(&mut self, actions: &[Action], scope: Scope) -> Expr {
        sequence(actions.iter().map(|action| self.action(action, scope)))
    }

    fn action(&mut self, action: &Action, scope: Scope) -> Expr {
        let mut parts = Vec::new();
        let last = match &action.kind {
            ActionKind::Declare { local, value } => self.put(self.local(*local, scope), value, scope),
            ActionKind::Assign { target, value } => {
                let target = self.place(target, scope, &mut parts);
                self.write(target, value, scope)
            }
            ActionKind::Raise { event, arguments } => {
                let arguments = self.pack(arguments, scope, &mut parts);
                self.instances[scope.instance].outputs[event].raise(arguments)
            }
            ActionKind::SetTimeout { timeout, duration } => self.set_timeout(*timeout, duration, scope),
            ActionKind::Evaluate(expression) => {
                self.pack([expression], scope, &mut parts);
                Expr::NOTHING
            }
            ActionKind::Block(body) => self.actions(body, scope),
            ActionKind::If { branches, otherwise } => {
                first_of(self.branches(branches, scope), self.actions(otherwise, scope))
            }
            ActionKind::Switch { subject, cases, otherwise } => {
                let (size, subject) = (self.library.size(&subject.ty), self.pack([subject], scope, &mut parts));
                let case = |case: &Branch| {
                    let mut test = Vec::new();
                    let sides = [subject, self.pack([&case.guard], scope, &mut test)].map(Expr::Address);
                    test.push(Expr::Same(Box::new(sides), size));
                    (sequence(test), self.actions(&case.body, scope))
                };
                first_of(cases.iter().map(case).collect(), self.actions(otherwise, scope))
            }
            ActionKind::Choice(branches) => {
                let options = self.branches(branches, scope);
                let taken = self.any_of(options);
                self.require(taken, NO_BRANCH, action.span)
            }
            ActionKind::For { local, range, body } => {
                let (counter, first) = (self.local(*local, scope), self.pack([range], scope, &mut parts));
                let compare = |operator| apply(operator, Expr::load(counter), Expr::load(first + 1));
                let advance =
                    Expr::all([compare(Operator::Less), sequence([add(counter, Expr::Int(1)), Expr::Int(1)])]);
                parts.push(set(counter, Expr::load(first)));
                when(compare(Operator::AtMost), repeat(self.actions(body, scope), advance, action.span))
            }
            ActionKind::Havoc { target, constraint } => self.havoc(target, constraint.as_ref(), scope),
            ActionKind::Return(None) => give(Expr::Int(0)),
            ActionKind::Return(Some(value)) if is_aggregate(&value.ty) => give(self.put(scope.result, value, scope)),
            ActionKind::Return(Some(value)) => give(self.value(value, scope)),
            ActionKind::Assert(condition) => Expr::Assert(Box::new(self.value(condition, scope)), action.span),
        };
        sequence(parts.into_iter().chain([last]))
    }

    fn branches(&mut self, branches: &[Branch], scope: Scope) -> Vec<(Expr, Expr)> {
        branches.iter().map(|branch| (self.value(&branch.guard, scope), self.actions(&branch.body, scope))).collect()
    }

    fn havoc(&mut self, target: &Expression, constraint: Option<&Expression>, scope: Scope) -> Expr {
        let shape = self.library.shape(&target.ty);
        let chosen = self.scratch(shape.size());
        if self.refusal.is_some() {
            return Expr::NOTHING;
        }
        let mut parts: Vec<_> =
            (chosen..).zip(ranges(&shape)).map(|(cell, all)| set(cell, Expr::Choose(all))).collect();
        let target = self.place(target, scope, &mut parts);
        parts.push(copy(target, Expr::Address(chosen), shape.size()));
        parts.extend(constraint.map(|constraint| assume(self.value(constraint, scope))));
        sequence(parts)
    }

    /// The call, and where it leaves a result that is an aggregate.
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        arguments: &[Expression],
        scope: Scope,
        span: Span,
    ) -> (Expr, Address) {
        let mut parts = Vec::new();
        let packed = self.pack(arguments, scope, &mut parts);
        let function = &self.library.functions[id];
        let Some(procedure) = self.procedure(id, function.owner.map_or(TOP, |_| scope.instance)) else {
            parts.push(Expr::Unsupported("recursion deeper than 10 calls", span));
            return (sequence(parts), self.scratch(self.library.size(&function.result)));
        };
        let size = self.library.size_of_all(&function.locals[..function.parameters]);
        parts.extend([copy_cells(procedure.frame, packed, size), call(procedure.function)]);
        (sequence(parts), procedure.result)
    }

    /// Programs cannot recurse, so a function has a copy for each depth of recursion.
    fn procedure(&mut self, id: FunctionId, instance: usize) -> Option<Procedure> {
        let callers = &self.callers;
        let repeats = (0..callers.len()).filter(|&at| callers[..at].contains(&callers[at])).count();
        let depth = repeats + usize::from(callers.contains(&id));
        if depth > DEEPEST_RECURSION {
            return None;
        }
        if let Some(&known) = self.procedures.get(&(instance, id, depth)) {
            return Some(known);
        }
        let declared = &self.library.functions[id];
        let frame = self.scratch(self.library.size_of_all(&declared.locals));
        let result = self.scratch(self.library.size(&declared.result));
        self.callers.push(id);
        let scope = Scope { instance, locals: &declared.locals, frame, result, ..Scope::default() };
        let body = self.actions(&declared.body, scope);
        self.callers.pop();
        let end = if declared.result == Type::Void { Expr::NOTHING } else { Expr::NoReturn(declared.name.span) };
        let function = self.define(instance, &declared.name.text, sequence([body, end]));
        Some(*self.procedures.entry((instance, id, depth)).or_insert(Procedure { function, frame, result }))
    }
}
