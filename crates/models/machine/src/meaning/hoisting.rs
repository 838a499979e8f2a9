//! Moves calls of procedures out of expressions, so that no reader needs to know the order of evaluation.

use std::mem::replace;

use super::Writer;
use crate::procedural::{Block, Call, Expr, Kind, MethodId, Statement};

impl Writer<'_> {
    fn is_procedure(&self, kind: &Kind) -> bool {
        matches!(kind, Kind::Call(Call { method: MethodId::Function(id), .. }) if !self.library.functions[*id].is_lambda)
    }

    pub(super) fn has_effect(&self, expr: &Expr) -> bool {
        expr.contains(|kind| self.is_procedure(kind))
    }

    /// Gives an expression without effects. It has the same value once the statements added to `block` have run.
    pub(super) fn hoist(&mut self, expr: Expr, block: &mut Block) -> Expr {
        let expr = self.hoist_operands(expr, block);
        if self.is_procedure(&expr.kind) { self.keep(expr, "result", block) } else { expr }
    }

    /// Like [`Self::hoist`], but the whole may stay a call.
    pub(super) fn hoist_operands(&mut self, mut expr: Expr, block: &mut Block) -> Expr {
        if !self.has_effect(&expr) {
            return expr;
        }
        let is_all = matches!(expr.kind, Kind::All(_));
        match expr.kind {
            Kind::All(parts) | Kind::Any(parts) => {
                let result = self.local("holds", expr.ty);
                block.push(Statement::Declare(result.clone(), Expr::boolean(is_all)));
                for part in parts {
                    let is_open = result.read().equals(Expr::boolean(is_all));
                    block.push(Statement::when(is_open, self.assign(result.read(), part)));
                }
                result.read()
            }
            Kind::Conditional(parts) => {
                let ([condition, then, otherwise], result) = (*parts, self.local("result", expr.ty));
                let condition = self.hoist(condition, block);
                block.push(Statement::Declare(result.clone(), Expr::default_of(&result.ty)));
                let then = self.assign(result.read(), then);
                block.push(Statement::If(vec![(condition, then)], self.assign(result.read(), otherwise)));
                result.read()
            }
            Kind::Index(array, index) => {
                let array = if self.has_effect(&index) { self.pin(*array, block) } else { self.hoist(*array, block) };
                Expr { kind: Kind::Index(array.into(), self.hoist(*index, block).into()), ..expr }
            }
            _ => {
                self.hoist_in_order(expr.operands_mut(), block);
                expr
            }
        }
    }

    /// What comes before an effect is kept in a local, since the effect may change it.
    pub(super) fn hoist_in_order(&mut self, exprs: Vec<&mut Expr>, block: &mut Block) {
        let Some(last) = exprs.iter().rposition(|expr| self.has_effect(expr)) else { return };
        for (position, expr) in exprs.into_iter().enumerate().take(last + 1) {
            let taken = replace(expr, Expr::boolean(false));
            *expr = if position < last { self.keep(taken, "operand", block) } else { self.hoist(taken, block) };
        }
    }

    /// Evaluates an expression now. No procedure can change what this gives.
    pub(super) fn keep(&mut self, expr: Expr, name: &str, block: &mut Block) -> Expr {
        let expr = self.hoist_operands(expr, block);
        if expr.operands().is_empty() && !matches!(expr.kind, Kind::Field(..) | Kind::Call(_) | Kind::Unsupported(_)) {
            return expr;
        }
        let local = self.local(name, expr.ty.clone());
        block.push(Statement::Declare(local.clone(), expr));
        local.read()
    }

    /// Evaluates the indices of a place now.
    pub(super) fn pin(&mut self, place: Expr, block: &mut Block) -> Expr {
        let kind = match place.kind {
            Kind::Field(..) => return place,
            Kind::Member(record, index) => Kind::Member(self.pin(*record, block).into(), index),
            Kind::Index(array, index) => {
                Kind::Index(self.pin(*array, block).into(), self.keep(*index, "index", block).into())
            }
            _ => return self.keep(place, "operand", block),
        };
        Expr { kind, ..place }
    }

    pub(super) fn assign(&mut self, mut target: Expr, mut value: Expr) -> Block {
        let mut block = Vec::new();
        if target.operands().is_empty() {
            value = self.hoist_operands(value, &mut block);
        } else if self.has_effect(&target) || self.has_effect(&value) {
            target = self.pin(target, &mut block);
            value = self.hoist(value, &mut block);
        }
        block.push(Statement::Assign(target, value));
        block
    }
}
