//! Actions and procedures.

use std::collections::BTreeMap;

use super::Writer;
use crate::model::{Action, ActionKind, Branch, Expression, Function, Slot, Type};
use crate::procedural::{Alternative, Block, Expr, Fault, Kind, Local, Method, Operator, Statement, Ty};

impl Writer<'_> {
    pub(super) fn function(&mut self, function: &Function) -> Method {
        let parameters = self.locals_for(&function.locals[..function.parameters]);
        self.visible = parameters.iter().cloned().enumerate().collect();
        let mut body = self.actions(&function.body, &function.locals);
        let result = (function.result != Type::Void).then(|| Ty::from(&function.result));
        body.extend(result.is_some().then_some(Statement::Fail(Fault::NoReturn, function.name.span)));
        let (name, is_pure) = (function.name.text.clone(), function.is_lambda);
        Method { name, parameters, result, is_pure, body, span: function.name.span }
    }

    /// The actions of a state or a transition.
    pub(super) fn chart_actions(&mut self, actions: &[Action]) -> Block {
        self.actions(actions, &self.library.statechart(self.id).locals)
    }

    fn actions(&mut self, actions: &[Action], slots: &[Slot]) -> Block {
        let mut block = Vec::new();
        actions.iter().for_each(|action| self.action(action, slots, &mut block));
        block
    }

    fn action(&mut self, action: &Action, slots: &[Slot], block: &mut Block) {
        let span = action.span;
        let statement = match &action.kind {
            ActionKind::Declare { local, value } => {
                let value = self.hoist_operands(self.value(value), block);
                Statement::Declare(self.introduce(*local, slots), value)
            }
            ActionKind::Assign { target, value } => {
                return block.extend(self.assign(self.value(target), self.value(value)));
            }
            ActionKind::Raise { event, arguments } => {
                let mut arguments: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
                self.hoist_in_order(arguments.iter_mut().collect(), block);
                return block.extend(self.raise(&self.class().outputs[event], &arguments));
            }
            ActionKind::SetTimeout { timeout, duration } => {
                let ticks = self.ticks(duration).apply(Operator::Max, Expr::integer(0));
                return block.extend(self.assign(self.timeout(*timeout), ticks));
            }
            ActionKind::Evaluate(expression) => return self.evaluate(self.value(expression), block),
            ActionKind::Block(body) => return block.extend(self.actions(body, slots)),
            ActionKind::If { branches, otherwise } => {
                return block.extend(self.first_of(branches, otherwise, slots, &|guard| guard));
            }
            ActionKind::Switch { subject, cases, otherwise } => {
                let mut subject = self.value(subject);
                if subject.can_fault() || cases.iter().any(|case| self.has_effect(&self.value(&case.guard))) {
                    subject = self.keep(subject, "subject", block);
                }
                return block.extend(self.first_of(cases, otherwise, slots, &|case| subject.clone().equals(case)));
            }
            ActionKind::Choice(branches) => {
                let alternative = |branch: &Branch| Alternative {
                    guard: self.value(&branch.guard),
                    body: self.actions(&branch.body, slots),
                    transition: None,
                };
                Statement::Choose(
                    branches.iter().map(alternative).collect(),
                    vec![Statement::Fail(Fault::NoBranch, span)],
                )
            }
            ActionKind::For { local, range, body } => {
                let [first, last] = self.bounds(range, block);
                Statement::For {
                    counter: self.introduce(*local, slots),
                    first,
                    last,
                    body: self.actions(body, slots),
                    span,
                }
            }
            ActionKind::Havoc { target, constraint } => {
                let target = self.hoist(self.value(target), block);
                Statement::Havoc { target, constraint: constraint.as_ref().map(|one| self.value(one)), span }
            }
            ActionKind::Return(Some(value)) if value.ty == Type::Void => {
                self.evaluate(self.value(value), block);
                Statement::Return(None)
            }
            ActionKind::Return(value) => {
                Statement::Return(value.as_ref().map(|value| self.hoist_operands(self.value(value), block)))
            }
            ActionKind::Assert(condition) => {
                let condition = self.hoist(self.value(condition), block);
                Statement::when(condition.negated(), vec![Statement::Fail(Fault::Assertion, span)])
            }
        };
        block.push(statement);
    }

    fn introduce(&mut self, index: usize, slots: &[Slot]) -> Local {
        let local = self.local(&slots[index].name.text, Ty::from(&slots[index].ty));
        self.visible.insert(index, local.clone());
        local
    }

    fn evaluate(&mut self, expr: Expr, block: &mut Block) {
        let expr = self.hoist_operands(expr, block);
        match expr.kind {
            Kind::Call(call) => block.push(Statement::Call(call, expr.span)),
            _ if expr.can_fault() => drop(self.keep(expr, "unused", block)),
            _ => {}
        }
    }

    fn bounds(&mut self, range: &Expression, block: &mut Block) -> [Expr; 2] {
        let range = self.hoist(self.value(range), block);
        if let Kind::Parts(ends) = &range.kind {
            return [0, 1].map(|end| ends[end].clone());
        }
        let range = self.keep(range, "range", block);
        [0, 1].map(|end| Expr::new(Kind::Index(range.clone().into(), Expr::integer(end).into()), Ty::Integer))
    }

    /// Takes the first branch whose guard passes the test.
    fn first_of(
        &mut self,
        branches: &[Branch],
        otherwise: &[Action],
        slots: &[Slot],
        test: &dyn Fn(Expr) -> Expr,
    ) -> Block {
        let mut written = Vec::new();
        for branch in branches {
            let mut before = Vec::new();
            let condition = test(self.hoist(self.value(&branch.guard), &mut before));
            written.push((before, condition, self.actions(&branch.body, slots)));
        }
        written.into_iter().rev().fold(self.actions(otherwise, slots), |rest, (mut block, condition, body)| {
            block.push(Statement::If(vec![(condition, body)], rest));
            block
        })
    }
}

/// Takes any enabled alternative of the highest rank that has one.
pub(super) fn best_of(alternatives: Vec<(i64, Alternative)>, otherwise: Block) -> Block {
    let mut ranks = BTreeMap::<_, Vec<_>>::new();
    for (rank, alternative) in alternatives {
        ranks.entry(rank).or_default().push(alternative);
    }
    ranks.into_values().fold(otherwise, |lower, tied| vec![Statement::Choose(tied, lower)])
}
