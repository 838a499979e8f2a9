//! Actions.

use fusee_core::{Diagnostic, Span};
use fusee_machine::model::*;

use super::operators::binary;
use super::{Resolved, Resolver, duplicate, mistyped};
use crate::tree;

impl Resolver<'_> {
    /// The locals that they declare end with them.
    pub(super) fn actions(&mut self, actions: &[tree::Action]) -> Resolved<Vec<Action>> {
        let outer = self.scope.visible.len();
        let actions = self.all(actions, |this, action| {
            let kind = this.nested(action.span, |this| this.action(action, outer))?;
            Ok(Action { kind, span: action.span })
        });
        self.scope.visible.truncate(outer);
        actions
    }

    /// `outer` is the number of visible locals that belong to enclosing blocks.
    fn action(&mut self, action: &tree::Action, outer: usize) -> Resolved<ActionKind> {
        use tree::ActionKind as Tree;
        Ok(match &action.kind {
            Tree::Declare(variable) => {
                let Variable { name, ty, initial, .. } = self.variable(variable);
                let scope = &self.scope;
                if scope.visible[outer..].iter().any(|&(local, _)| scope.locals[local].name.text == name.text) {
                    self.diagnostics.push(duplicate(&name));
                }
                ActionKind::Declare { local: self.declare(Slot { name, ty }, !variable.is_constant), value: initial }
            }
            Tree::Assign(target, value) => {
                let target = self.target(target)?;
                ActionKind::Assign { value: self.typed(value, &target.ty)?, target }
            }
            Tree::Raise(raise) => {
                let event = self.output(&raise.event)?;
                ActionKind::Raise { event, arguments: self.event_arguments(event, raise)? }
            }
            Tree::Set(timeout, duration) => {
                let (timeout, duration) = (self.timeout(timeout), self.duration(duration));
                ActionKind::SetTimeout { timeout: timeout?, duration: duration? }
            }
            Tree::Evaluate(expression) => ActionKind::Evaluate(self.statement(expression)?),
            Tree::Block(actions) => ActionKind::Block(self.actions(actions)?),
            Tree::If(branches) => {
                let (branches, otherwise) = self.branches(branches, &Type::Boolean)?;
                ActionKind::If { branches, otherwise }
            }
            Tree::Switch(subject, cases) => {
                let subject = self.expression(subject)?;
                let (cases, otherwise) = self.branches(cases, &subject.ty)?;
                ActionKind::Switch { subject, cases, otherwise }
            }
            Tree::Choice(branches) if branches.is_empty() => {
                return self.fail(mistyped(action.span, "a choice needs at least one `branch`"));
            }
            Tree::Choice(branches) => ActionKind::Choice(self.all(branches, |this, branch| {
                let guard = this.pure("a guard", |this| this.condition(&branch.guard));
                Ok(Branch { body: this.actions(&branch.body)?, guard: guard? })
            })?),
            Tree::For(counter, range, body) => self.repetition(counter, range, body)?,
            Tree::Havoc(target, constraint) => ActionKind::Havoc {
                target: self.target(target)?,
                constraint: self
                    .pure("a constraint", |this| constraint.as_ref().map(|one| this.condition(one)))
                    .transpose()?,
            },
            Tree::Return(value) => ActionKind::Return(self.returned(value.as_ref(), action.span)?),
            Tree::Assert(condition) => ActionKind::Assert(self.condition(condition)?),
        })
    }

    fn declare(&mut self, slot: Slot, is_assignable: bool) -> usize {
        self.scope.visible.push((self.scope.locals.len(), is_assignable));
        self.scope.locals.push(slot);
        self.scope.locals.len() - 1
    }

    fn target(&mut self, target: &tree::Expression) -> Resolved<Expression> {
        let target = self.expression(target)?;
        let root = target.root();
        match root.kind {
            ExpressionKind::Variable(_) => Ok(target),
            ExpressionKind::Local(local) if self.scope.visible.contains(&(local, true)) => Ok(target),
            _ => self.fail(mistyped(root.span, "only a variable can be assigned").hint("declare one with `var`")),
        }
    }

    fn statement(&mut self, expression: &tree::Expression) -> Resolved<Expression> {
        let expression = self.expression(expression)?;
        let warning = Diagnostic::warning("no-effect", "this has no effect").at(expression.span);
        match expression.kind {
            ExpressionKind::Call(..) => {}
            ExpressionKind::Binary(Binary::Equal, ..) => self.diagnostics.push(warning.hint("write `:=` to assign")),
            _ => self.diagnostics.push(warning),
        }
        Ok(expression)
    }

    /// The guarded branches, and the actions of a final `else` or `default`.
    fn branches(&mut self, branches: &[tree::Branch], ty: &Type) -> Resolved<(Vec<Branch>, Vec<Action>)> {
        let is_default = |branch: &tree::Branch| matches!(branch.guard.kind, tree::ExpressionKind::Else);
        let (guarded, otherwise) = match branches.split_last() {
            Some((last, others)) if is_default(last) => (others, self.actions(&last.body)),
            _ => (branches, Ok(Vec::new())),
        };
        let guarded = self.all(guarded, |this, branch| {
            if is_default(branch) {
                return this.fail(mistyped(branch.guard.span, "the branch for all other cases must be the last one"));
            }
            let (guard, body) = (this.typed(&branch.guard, ty), this.actions(&branch.body));
            Ok(Branch { guard: guard?, body: body? })
        });
        Ok((guarded?, otherwise?))
    }

    fn repetition(
        &mut self,
        counter: &tree::Slot,
        range: &tree::Expression,
        body: &[tree::Action],
    ) -> Resolved<ActionKind> {
        let (written, counter, range) = (range, self.slot(counter)?, self.typed(range, &Type::Range));
        if counter.ty != Type::Integer {
            return self.fail(mistyped(counter.name.span, "the counter of a loop must be an `integer`"));
        }
        let local = self.declare(counter, false);
        let body = self.actions(body);
        self.scope.visible.pop();
        let (range, body) = (range?, body?);
        let guard = self.has_room(written, &range);
        let repetition = ActionKind::For { local, range, body };
        let Some(guard) = guard else { return Ok(repetition) };
        let body = vec![Action { kind: repetition, span: written.span }];
        Ok(ActionKind::If { branches: vec![Branch { guard, body }], otherwise: Vec::new() })
    }

    /// An open end is moved inwards by one. Without this test, that could overflow where the range is just empty.
    fn has_room(&mut self, written: &tree::Expression, range: &Expression) -> Option<Expression> {
        fn has_call(expression: &Expression) -> bool {
            matches!(expression.kind, ExpressionKind::Call(..)) || expression.operands().into_iter().any(has_call)
        }
        let tree::ExpressionKind::Range(ends) = &written.kind else { return None };
        let moved = range.operands();
        let may_overflow = (0..2).any(|end| !ends[end].is_included && self.fold(moved[end]).is_none());
        let end = |end: usize| if ends[end].is_included { moved[end] } else { moved[end].operands()[0] }.clone();
        (may_overflow && !has_call(range)).then(|| binary(Binary::Less, end(0), end(1), Type::Boolean))
    }

    fn returned(&mut self, value: Option<&tree::Expression>, span: Span) -> Resolved<Option<Expression>> {
        match (self.scope.result.clone(), value) {
            (None, _) => self.fail(mistyped(span, "`return` can only be used in a procedure")),
            (Some(Type::Void), None) => Ok(None),
            (Some(ty), Some(value)) => self.typed(value, &ty).map(Some),
            (Some(ty), None) => self
                .fail(mistyped(span, format!("expected a value of type `{}` to return", self.library.type_name(&ty)))),
        }
    }
}
