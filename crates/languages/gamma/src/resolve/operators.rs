//! The types of operators, and the one conversion that needs no saying: from integers to decimals.

use fusee_core::Span;
use fusee_machine::model::*;

use super::{Resolved, Resolver, Typed, mistyped};
use crate::tree;

pub fn binary(operator: Binary, left: Expression, right: Expression, ty: Type) -> Expression {
    Expression { span: left.span, kind: ExpressionKind::Binary(operator, left.into(), right.into()), ty }
}

pub fn integer(value: i32, span: Span) -> Expression {
    Expression { kind: ExpressionKind::Integer(value), ty: Type::Integer, span }
}

fn takes_type_from_context(expression: &tree::Expression) -> bool {
    matches!(expression.kind, tree::ExpressionKind::Literal(_) | tree::ExpressionKind::Record(None, _))
}

impl Resolver<'_> {
    pub(super) fn typed(&mut self, expression: &tree::Expression, ty: &Type) -> Resolved<Expression> {
        let expression = self.hinted(expression, Some(ty))?;
        self.convert(expression, ty)
    }

    pub(super) fn condition(&mut self, expression: &tree::Expression) -> Resolved<Expression> {
        self.typed(expression, &Type::Boolean)
    }

    pub(super) fn convert(&mut self, expression: Expression, ty: &Type) -> Resolved<Expression> {
        let span = expression.span;
        if expression.ty == *ty {
            return Ok(expression);
        } else if (&expression.ty, ty) == (&Type::Integer, &Type::Real) {
            return Ok(Expression {
                kind: ExpressionKind::Unary(Unary::ToReal, expression.into()),
                ty: Type::Real,
                span,
            });
        }
        let [wanted, found] = [ty, &expression.ty].map(|ty| self.library.type_name(ty));
        let error = mistyped(span, format!("expected a value of type `{wanted}`, found `{found}`"));
        self.fail(if wanted == found { error.hint("two types have this name: declare it once") } else { error })
    }

    pub(super) fn unary(&mut self, operator: Unary, operand: &tree::Expression) -> Typed {
        let operand = if operator == Unary::Not { self.condition(operand)? } else { self.number(operand)? };
        let ty = operand.ty.clone();
        Ok((ExpressionKind::Unary(operator, operand.into()), ty))
    }

    fn number(&mut self, expression: &tree::Expression) -> Resolved<Expression> {
        let expression = self.expression(expression)?;
        if expression.ty == Type::Real { Ok(expression) } else { self.convert(expression, &Type::Integer) }
    }

    pub(super) fn binary(&mut self, operator: Binary, left: &tree::Expression, right: &tree::Expression) -> Typed {
        use Binary::*;
        let (left, right) = match operator {
            Imply | Or | Xor | And => (self.condition(left), self.condition(right)),
            Equal | NotEqual => self.alike(left, right, None),
            Remainder => (self.typed(left, &Type::Integer), self.typed(right, &Type::Integer)),
            _ => (self.number(left), self.number(right)),
        };
        let (left, right) = self.unify(left?, right?)?;
        let is_arithmetic = matches!(operator, Add | Subtract | Multiply | Divide | Remainder);
        let ty = if is_arithmetic { left.ty.clone() } else { Type::Boolean };
        Ok((ExpressionKind::Binary(operator, left.into(), right.into()), ty))
    }

    pub(super) fn conditional(
        &mut self,
        [condition, then, otherwise]: &[tree::Expression; 3],
        hint: Option<&Type>,
    ) -> Typed {
        let (condition, (then, otherwise)) = (self.condition(condition), self.alike(then, otherwise, hint));
        let (then, otherwise) = self.unify(then?, otherwise?)?;
        let ty = then.ty.clone();
        Ok((ExpressionKind::Conditional(condition?.into(), then.into(), otherwise.into()), ty))
    }

    /// Two expressions of which either may tell the type of the other.
    fn alike(
        &mut self,
        left: &tree::Expression,
        right: &tree::Expression,
        hint: Option<&Type>,
    ) -> (Resolved<Expression>, Resolved<Expression>) {
        if takes_type_from_context(left) && !takes_type_from_context(right) {
            let (right, left) = self.alike(right, left, hint);
            return (left, right);
        }
        let left = self.hinted(left, hint);
        let right = match &left {
            Err(failed) if takes_type_from_context(right) => Err(*failed),
            _ => self.hinted(right, left.as_ref().ok().map(|left| &left.ty)),
        };
        (left, right)
    }

    fn unify(&mut self, left: Expression, right: Expression) -> Resolved<(Expression, Expression)> {
        let ty = if (&left.ty, &right.ty) == (&Type::Integer, &Type::Real) { Type::Real } else { left.ty.clone() };
        if ty == Type::Void {
            return self.fail(mistyped(left.span, "expected a value, found the call of a void procedure"));
        }
        Ok((self.convert(left, &ty)?, self.convert(right, &ty)?))
    }
}
