//! Removes what does nothing.

use std::collections::BTreeSet;
use std::mem::take;

use super::{Block, Call, Design, Expr, Kind, MethodId, Statement, ends_abruptly, walk};
use crate::model::ComponentId;

impl Design<'_> {
    /// Replaces each statement, inner ones first, and then removes whatever that has made needless.
    pub fn rewrite(&mut self, change: &mut dyn FnMut(ComponentId, Statement) -> Block) {
        for (&id, class) in &mut self.classes {
            class.methods.values_mut().for_each(|method| rewrite(&mut method.body, &mut |one| change(id, one)));
        }
        let top = self.top;
        self.functions.values_mut().for_each(|function| rewrite(&mut function.body, &mut |one| change(top, one)));
        self.tidy();
    }

    pub(crate) fn tidy(&mut self) {
        self.functions.values_mut().for_each(|function| rewrite(&mut function.body, &mut simplified));
        for class in self.classes.keys().copied().collect::<Vec<_>>() {
            while self.tidy_class(class) {}
        }
        let used = self.reachable();
        for (&id, class) in &mut self.classes {
            class.methods.retain(|method, _| used.contains(&(id, method.clone())));
        }
    }

    /// Tells whether a method has gone, so that there may be more to do.
    fn tidy_class(&mut self, class: ComponentId) -> bool {
        let ids: Vec<_> = self.classes[&class].methods.keys().rev().cloned().collect();
        for id in &ids {
            let mut body = take(&mut self.class_mut(class).methods.get_mut(id).expect("it is still there").body);
            rewrite(&mut body, &mut |statement| match statement {
                Statement::Call(call, _) if self.callee(class, &call).is_none() => Vec::new(),
                other => simplified(other),
            });
            let is_kept = match id {
                MethodId::IsBusy => body != [Statement::Return(Some(Expr::boolean(false)))],
                MethodId::Elapse => !body.is_empty(),
                _ => !body.is_empty() || self.is_offered(class, id) || matches!(id, MethodId::Function(_)),
            };
            let methods = &mut self.class_mut(class).methods;
            methods.get_mut(id).expect("it is still there").body = body;
            if !is_kept {
                methods.remove(id);
            }
        }
        self.classes[&class].methods.len() < ids.len()
    }

    pub(crate) fn class_mut(&mut self, class: ComponentId) -> &mut super::Class {
        self.classes.get_mut(&class).expect("the design has this class")
    }

    fn reachable(&self) -> BTreeSet<(ComponentId, MethodId)> {
        let all = self.classes.iter().flat_map(|(&id, class)| class.methods.keys().map(move |one| (id, one.clone())));
        let mut pending: Vec<_> = all.filter(|(class, method)| self.is_offered(*class, method)).collect();
        let mut reached: BTreeSet<_> = pending.iter().cloned().collect();
        while let Some((class, method)) = pending.pop() {
            walk(&self.classes[&class].methods[&method].body, &mut |statement| {
                for Call { receiver, method, .. } in statement.calls() {
                    let callee = receiver.as_ref().map(|path| (self.descendant(class, path), method.clone()));
                    pending.extend(callee.filter(|callee| reached.insert(callee.clone())));
                }
            });
        }
        reached
    }
}

fn rewrite(block: &mut Block, change: &mut dyn FnMut(Statement) -> Block) {
    for mut statement in take(block) {
        statement.blocks_mut().into_iter().for_each(|inner| rewrite(inner, change));
        block.extend(change(statement));
        if ends_abruptly(block) {
            break;
        }
    }
}

/// Its blocks have been simplified already.
fn simplified(statement: Statement) -> Block {
    match statement {
        Statement::If(branches, otherwise) => conditional(branches, otherwise),
        Statement::Choose(mut alternatives, otherwise) => {
            alternatives.retain(|alternative| alternative.guard.kind != Kind::Boolean(false));
            match alternatives.len() {
                0 | 1 => conditional(alternatives.into_iter().map(|one| (one.guard, one.body)).collect(), otherwise),
                _ => vec![Statement::Choose(alternatives, otherwise)],
            }
        }
        Statement::Switch(subject, mut cases) => {
            cases.retain(|(_, body)| !body.is_empty());
            match cases.len() {
                0 => Vec::new(),
                1 => {
                    cases.pop().map(|(state, body)| Statement::when(subject.equals(state), body)).into_iter().collect()
                }
                _ => vec![Statement::Switch(subject, cases)],
            }
        }
        Statement::AnyOrder(mut blocks, span) => {
            blocks.retain(|block| !block.is_empty());
            if blocks.len() > 1 { vec![Statement::AnyOrder(blocks, span)] } else { blocks.concat() }
        }
        Statement::Interleave(blocks) if blocks.len() < 2 => blocks.concat(),
        Statement::Repeat { body, condition, .. } if condition.kind == Kind::Boolean(false) => body,
        Statement::Assume(condition) if condition.kind == Kind::Boolean(true) => Vec::new(),
        other => vec![other],
    }
}

fn conditional(mut branches: Vec<(Expr, Block)>, mut otherwise: Block) -> Block {
    branches.retain(|(condition, _)| condition.kind != Kind::Boolean(false));
    if let Some(certain) = branches.iter().position(|(condition, _)| condition.kind == Kind::Boolean(true)) {
        otherwise = take(&mut branches[certain].1);
        branches.truncate(certain);
    }
    if let [Statement::If(more, last)] = &mut otherwise[..] {
        branches.append(more);
        otherwise = take(last);
    }
    while let Some((condition, _)) =
        branches.pop_if(|(condition, body)| body.is_empty() && !(otherwise.is_empty() && condition.can_fault()))
    {
        if !otherwise.is_empty() {
            branches.push((condition.negated(), take(&mut otherwise)));
        }
    }
    if let (Some((condition, body)), true) = (branches.last_mut(), otherwise.is_empty())
        && let [Statement::If(inner, last)] = &mut body[..]
        && let ([(further, inner_body)], []) = (&mut inner[..], &last[..])
        && !matches!(further.kind, Kind::Call(_))
        && !matches!(condition.kind, Kind::Call(_))
    {
        *condition = Expr::all([condition.clone(), further.clone()]);
        *body = take(inner_body);
    }
    match &branches[..] {
        [] => otherwise,
        [(Expr { kind: Kind::Call(call), span, .. }, body)] if body.is_empty() => {
            vec![Statement::Call(call.clone(), *span)]
        }
        _ => vec![Statement::If(branches, otherwise)],
    }
}
