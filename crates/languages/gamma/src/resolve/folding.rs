//! Integers that must be known before the model runs: sizes and priorities.

use fusee_machine::model::*;

use super::{Resolved, Resolver, mistyped};
use crate::tree;

impl Resolver<'_> {
    pub(super) fn known_integer(&mut self, expression: &tree::Expression) -> Resolved<i32> {
        let typed = self.typed(expression, &Type::Integer)?;
        self.reported(self.fold(&typed).ok_or_else(|| {
            mistyped(typed.span, "expected an integer whose value is known")
                .hint("use only numbers, constants and arithmetic that neither overflows nor divides by zero")
        }))
    }

    pub(super) fn priority(&mut self, priority: Option<&tree::Expression>) -> Resolved<i32> {
        priority.map_or(Ok(0), |priority| self.known_integer(priority))
    }

    pub(super) fn fold(&self, expression: &Expression) -> Option<i32> {
        match &expression.kind {
            ExpressionKind::Integer(value) => Some(*value),
            ExpressionKind::Constant(id) => self.constant_values[*id],
            ExpressionKind::Unary(Unary::Negate, operand) => self.fold(operand)?.checked_neg(),
            ExpressionKind::Binary(operator, left, right) => {
                let apply = match operator {
                    Binary::Add => i32::checked_add,
                    Binary::Subtract => i32::checked_sub,
                    Binary::Multiply => i32::checked_mul,
                    Binary::Divide => i32::checked_div,
                    Binary::Remainder => i32::checked_rem,
                    _ => return None,
                };
                apply(self.fold(left)?, self.fold(right)?)
            }
            _ => None,
        }
    }
}
