//! Expressions. What one changes on the way becomes actions, which are put before the place that uses its value.

use fusee_core::{Diagnostic, Span};

use super::arithmetic::{Level, Value};
use super::code::Code;
use super::declarations::Type;
use super::{Translated, Translation, unsupported};
use crate::tree::{Duration, Expression, ExpressionKind, Path, Reaction};

fn conform(value: Value, ty: Type, span: Span) -> Translated<Value> {
    if value.ty == ty {
        return Ok(value);
    }
    let message = format!("expected a value of type `{}`, found `{}`", ty.name(), value.ty.name());
    Err(Diagnostic::error("type", message).at(span))
}

impl Translation<'_> {
    pub(super) fn typed(&mut self, expression: &Expression, ty: Type, code: &mut Code) -> Translated<Value> {
        conform(self.value(expression, code)?, ty, expression.span)
    }

    /// For a place before which no action can be put.
    pub(super) fn pure(&mut self, expression: &Expression, ty: Type) -> Translated<Value> {
        let mut actions = Code::default();
        let value = self.typed(expression, ty, &mut actions)?;
        if actions.is_empty() { Ok(value) } else { Err(unsupported("side effects in such a place", expression.span)) }
    }

    pub(super) fn effects(&mut self, effects: &[Expression]) -> Translated<Code> {
        let mut code = Code::default();
        for effect in effects {
            match &effect.kind {
                ExpressionKind::Postfix(operator, target) => self.count(operator, target, effect.span, &mut code)?,
                _ => self.value(effect, &mut code)?,
            };
        }
        Ok(code)
    }

    /// The effects of a reaction, if a condition and its guard hold.
    pub(super) fn guarded(&mut self, condition: Value, reaction: &Reaction, code: &mut Code) -> Translated<()> {
        let condition = self.and_guard(condition, reaction, code)?;
        code.when(reaction.span, &condition.text, self.effects(&reaction.effects)?);
        Ok(())
    }

    pub(super) fn and_guard(&mut self, condition: Value, reaction: &Reaction, code: &mut Code) -> Translated<Value> {
        reaction.guard.as_ref().map_or(Ok(condition.clone()), |guard| self.lazily(condition, true, guard, code))
    }

    /// Yakindu's timers count whole milliseconds.
    pub(super) fn milliseconds(&mut self, Duration { amount, unit }: &Duration, code: &mut Code) -> Translated<Value> {
        let value = self.typed(amount, Type::Integer, code)?;
        let (operator, factor) = match *unit {
            "s" => ("*", 1000),
            "us" => ("/", 1000),
            "ns" => ("/", 1_000_000),
            _ => return Ok(value),
        };
        let fold = |number: i32| if operator == "*" { number.checked_mul(factor) } else { Some(number / factor) };
        Ok(match value.text.parse().ok().and_then(fold) {
            Some(number) => integer(number),
            None => value.join(operator, Level::Product, &integer(factor)),
        })
    }

    pub(super) fn value(&mut self, expression: &Expression, code: &mut Code) -> Translated<Value> {
        let span = expression.span;
        Ok(match &expression.kind {
            ExpressionKind::Boolean(value) => Value::atom(value.to_string(), Type::Boolean),
            ExpressionKind::Integer(value) => {
                integer(i32::try_from(*value).map_err(|_| unsupported("integers of more than 32 bits", span))?)
            }
            ExpressionKind::Text(text) => Value::atom(self.text(text.as_deref()), Type::Text),
            ExpressionKind::Reference(path, arguments) => self.reference(path, arguments.as_deref(), code)?,
            ExpressionKind::ValueOf(event) => self.value_of(event)?,
            ExpressionKind::Active(state) => self.active(state)?,
            ExpressionKind::Raise(event, value) => self.raise(event, value.as_deref(), span, code)?,
            ExpressionKind::Unary("!", operand) => self.typed(operand, Type::Boolean, code)?.negated(),
            ExpressionKind::Unary(operator, operand) => match (*operator, self.typed(operand, Type::Integer, code)?) {
                ("-", operand) => Value::new(format!("-{}", operand.within(Level::Atom)), Type::Integer, Level::Sign),
                ("~", operand) => integer(-1).join("-", Level::Sum, &operand),
                (_, operand) => operand,
            },
            ExpressionKind::Binary(operator, operands) => self.binary(operator, operands, span, code)?,
            ExpressionKind::Assign(operator, target, value) => {
                let target = self.assignable(target)?;
                let mut value = self.typed(value, target.ty, code)?;
                if !operator.is_empty() {
                    value = conform(value, Type::Integer, span)?;
                    value = self.apply(operator, &target, &value, span);
                }
                code.line(span, format!("{} := {};", target.text, value.text));
                target
            }
            ExpressionKind::Postfix(operator, target) => {
                let before = self.assignable(target)?;
                let before = self.kept(before, span, code);
                self.count(operator, target, span, code)?;
                before
            }
            ExpressionKind::Conditional(operands) => self.conditional(operands, span, code)?,
            ExpressionKind::Cast(operand, ty) => self.typed(operand, self.ty(Some(ty))?, code)?,
            ExpressionKind::Unsupported(features) => return Err(unsupported(features, span)),
        })
    }

    /// Reads them from left to right.
    pub(super) fn values(&mut self, expressions: &[Expression], code: &mut Code) -> Translated<Vec<Value>> {
        let mut values = Vec::new();
        for expression in expressions {
            let mut actions = Code::default();
            let value = self.value(expression, &mut actions)?;
            if value.ty == Type::Void {
                return Err(Diagnostic::error("type", "this has no value").at(expression.span));
            } else if !actions.is_empty() {
                values = values.into_iter().map(|earlier| self.kept(earlier, expression.span, code)).collect();
            }
            code.append(actions);
            values.push(value);
        }
        Ok(values)
    }

    pub(super) fn arguments(
        &mut self,
        given: &[Expression],
        types: &[Type],
        span: Span,
        code: &mut Code,
    ) -> Translated<Vec<Value>> {
        if given.len() != types.len() {
            let message = format!("expected {} arguments, found {}", types.len(), given.len());
            return Err(Diagnostic::error("type", message).at(span));
        }
        let values = self.values(given, code)?.into_iter().zip(types).zip(given);
        values.map(|((value, &ty), expression)| conform(value, ty, expression.span)).collect()
    }

    /// A copy that later actions do not change.
    pub(super) fn kept(&mut self, value: Value, span: Span, code: &mut Code) -> Value {
        let name = self.names.fresh("kept");
        code.line(span, format!("var {name} : {} := {};", self.type_name(value.ty), value.text));
        Value::atom(name, value.ty)
    }

    fn count(&mut self, operator: &str, target: &Path, span: Span, code: &mut Code) -> Translated<Value> {
        let target = conform(self.assignable(target)?, Type::Integer, span)?;
        code.line(span, format!("{0} := {0} {operator} 1;", target.text));
        Ok(target)
    }

    fn binary(&mut self, operator: &str, operands: &[Expression; 2], span: Span, code: &mut Code) -> Translated<Value> {
        if matches!(operator, "&&" | "||") {
            let left = self.typed(&operands[0], Type::Boolean, code)?;
            return self.lazily(left, operator == "&&", &operands[1], code);
        }
        let values = self.values(operands, code)?;
        let ty = if matches!(operator, "==" | "!=") { values[0].ty } else { Type::Integer };
        let [left, right] = [0, 1].map(|side| conform(values[side].clone(), ty, operands[side].span));
        Ok(self.apply(operator, &left?, &right?, span))
    }

    /// `&&` or `||`
    fn lazily(&mut self, left: Value, is_and: bool, right: &Expression, code: &mut Code) -> Translated<Value> {
        let (span, mut actions) = (right.span, Code::default());
        let right = self.typed(right, Type::Boolean, &mut actions)?;
        if actions.is_empty() {
            return Ok(if is_and { Value::all([left, right]) } else { Value::any([left, right]) });
        }
        let result = self.kept(left, span, code);
        actions.line(span, format!("{} := {};", result.text, right.text));
        code.when(span, &if is_and { result.clone() } else { result.negated() }.text, actions);
        Ok(result)
    }

    fn conditional(
        &mut self,
        [condition, then, otherwise]: &[Expression; 3],
        span: Span,
        code: &mut Code,
    ) -> Translated<Value> {
        let condition = self.typed(condition, Type::Boolean, code)?;
        let [mut first, mut second] = [Code::default(), Code::default()];
        let then = self.value(then, &mut first)?;
        let otherwise = self.typed(otherwise, then.ty, &mut second)?;
        if first.is_empty() && second.is_empty() {
            let [condition, first, second] = [&condition, &then, &otherwise].map(|part| part.within(Level::Or));
            return Ok(Value::new(format!("{condition} ? {first} : {second}"), then.ty, Level::Conditional));
        }
        let mut result = Value::atom(self.default_value(then.ty), then.ty);
        if then.ty != Type::Void {
            result = self.kept(result, span, code);
            first.line(span, format!("{} := {};", result.text, then.text));
            second.line(span, format!("{} := {};", result.text, otherwise.text));
        }
        code.block(span, format!("if ({})", condition.text), first);
        code.otherwise(span, second);
        Ok(result)
    }
}

pub fn integer(value: i32) -> Value {
    Value::new(value.to_string(), Type::Integer, if value < 0 { Level::Sign } else { Level::Atom })
}
