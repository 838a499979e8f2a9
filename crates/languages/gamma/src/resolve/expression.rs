//! Expressions, and the events that they name.

use fusee_core::{Diagnostic, Span};
use fusee_machine::model::*;
use fusee_syntax::Failed;

use super::globals::Sort;
use super::operators::{binary, integer};
use super::statechart::find_state;
use super::{Resolved, Resolver, Typed, find, mistyped};
use crate::tree;

impl Resolver<'_> {
    pub(super) fn expression(&mut self, expression: &tree::Expression) -> Resolved<Expression> {
        self.hinted(expression, None)
    }

    /// `hint` is the type of the literals that do not state theirs.
    pub(super) fn hinted(&mut self, expression: &tree::Expression, hint: Option<&Type>) -> Resolved<Expression> {
        let span = expression.span;
        let (kind, ty) = self.nested(span, |this| this.expression_kind(expression, hint))?;
        Ok(Expression { kind, ty, span })
    }

    fn expression_kind(&mut self, expression: &tree::Expression, hint: Option<&Type>) -> Typed {
        use tree::ExpressionKind as Tree;
        let span = expression.span;
        match &expression.kind {
            Tree::Boolean(value) => Ok((ExpressionKind::Boolean(*value), Type::Boolean)),
            Tree::Real(value) => Ok((ExpressionKind::Real(*value), Type::Real)),
            Tree::Integer(value) => match i32::try_from(*value) {
                Ok(value) => Ok((ExpressionKind::Integer(value), Type::Integer)),
                Err(_) => self.fail(mistyped(span, "this number does not fit an `integer`, which has 32 bits")),
            },
            Tree::Else => self.fail(mistyped(span, "`else` can only be a whole guard").hint("write `[else]`")),
            Tree::Name(name) => self.named_value(name),
            Tree::Literal(literal) => self.untyped_literal(literal, hint),
            Tree::Scoped(scope, member) => self.scoped(scope, member.as_ref(), hint),
            Tree::Record(name, fields) => self.record(name.as_ref(), fields, hint, span),
            Tree::Array(elements) => self.array(elements, hint, span),
            Tree::Range(ends) => {
                let (first, last) = (self.range_end(&ends[0], Binary::Add), self.range_end(&ends[1], Binary::Subtract));
                Ok((ExpressionKind::Range(first?.into(), last?.into()), Type::Range))
            }
            Tree::InState(path) => {
                Ok((ExpressionKind::InState(self.reported(find_state(&self.scope.chart, path))?), Type::Boolean))
            }
            Tree::Elapsed(name) => Ok((ExpressionKind::Elapsed(self.timeout(name)?), Type::Integer)),
            Tree::Time(_) if self.scope.tested.is_some() => {
                let error = Diagnostic::error("unsupported", "`time` values are not supported here").at(span);
                self.fail(error.hint("write a plain number"))
            }
            Tree::Time(duration) => self.milliseconds(duration, span),
            Tree::Field(base, member) => match &base.kind {
                Tree::Name(name) if self.names_an_instance(name) => self.member_of(name, member),
                _ => self.field(base, member),
            },
            Tree::Index(array, index) => self.element(array, index),
            Tree::Call(name, arguments) => self.call(name, arguments),
            Tree::Unary(operator, operand) => self.unary(*operator, operand),
            Tree::Binary(operator, left, right) => self.binary(*operator, left, right),
            Tree::Conditional(parts) => self.conditional(parts, hint),
            Tree::Raised(raise) => self.raised(raise),
            Tree::StateOf(instances, path) => self.state_of(instances, path),
            Tree::VariableOf(instances, name) => self.variable_of(instances, name),
            Tree::Observed(what, names) => self.observed(*what, names, None, hint),
            Tree::Temporal(..) => self.fail(mistyped(span, "a temporal formula cannot be used as a value")),
        }
    }

    pub(super) fn scoped_value(&self, name: &Name) -> Option<(ExpressionKind, &Type)> {
        let scope = &self.scope;
        let local = scope.visible.iter().rfind(|&&(local, _)| scope.locals[local].name.text == name.text);
        if let Some(&(local, _)) = local {
            Some((ExpressionKind::Local(local), &scope.locals[local].ty))
        } else if let Some(index) = scope.chart.variables.iter().position(|one| one.name.text == name.text) {
            Some((ExpressionKind::Variable(index), &scope.chart.variables[index].ty))
        } else {
            let index = scope.parameters.iter().position(|one| one.name.text == name.text)?;
            Some((ExpressionKind::Parameter(index), &scope.parameters[index].ty))
        }
    }

    fn named_value(&mut self, name: &Name) -> Typed {
        match self.scoped_value(name) {
            Some((_, Type::Void)) => Err(Failed),
            Some((kind, ty)) => {
                let ty = ty.clone();
                if let ExpressionKind::Variable(index) = kind {
                    self.scope.used.insert(self.scope.chart.variables[index].name.span);
                }
                Ok((kind, ty))
            }
            None => {
                let id = self.item(name, Sort::Constant)?;
                Ok((ExpressionKind::Constant(id), self.library.constants[id].value.ty.clone()))
            }
        }
    }

    fn untyped_literal(&mut self, literal: &Name, hint: Option<&Type>) -> Typed {
        if let Some(ty @ Type::Enum(_)) = hint {
            return self.literal(ty.clone(), literal);
        }
        match &self.enums_with(literal)[..] {
            [ty] => self.literal(ty.clone(), literal),
            _ => {
                let error = mistyped(literal.span, format!("cannot tell which enum `{}` belongs to", literal.text));
                self.fail(error.hint("write the name of its type before the `::`"))
            }
        }
    }

    fn literal(&mut self, ty: Type, literal: &Name) -> Typed {
        let Type::Enum(id) = ty else {
            return self.fail(mistyped(literal.span, format!("`{}` is not an enum", self.library.type_name(&ty))));
        };
        let index = self.reported(find("literal", literal, &self.library.enums[id].literals, |name| name))?;
        Ok((ExpressionKind::Literal(index), ty))
    }

    /// The expected type comes first, since one that is spelled out in place has no declaration.
    fn type_of_literal(&mut self, name: &Name, hint: Option<&Type>) -> Resolved<Type> {
        let expected = hint.filter(|ty| self.library.type_name(ty) == name.text);
        expected.cloned().map_or_else(|| self.declared_type(name), Ok)
    }

    fn scoped(&mut self, scope: &tree::Expression, member: Option<&Name>, hint: Option<&Type>) -> Typed {
        use tree::ExpressionKind as Tree;
        match (&scope.kind, member) {
            (Tree::Name(name), Some(literal)) => {
                let ty = self.type_of_literal(name, hint)?;
                return self.literal(ty, literal);
            }
            (Tree::Observed(tree::Observed::Anything | tree::Observed::Event, names), _) => {
                return self.observed(tree::Observed::Event, names, member, hint);
            }
            (Tree::Field(port, event), _) => {
                if let Tree::Name(port) = &port.kind {
                    return self.event_value(&tree::Dotted { owner: port.clone(), member: event.clone() }, member);
                }
            }
            _ => {}
        }
        self.fail(mistyped(scope.span, "expected `Type::LITERAL`, `port.event::parameter` or `port.event::`"))
    }

    fn event_value(&mut self, name: &tree::Dotted, parameter: Option<&Name>) -> Typed {
        let is_in_interface = name.owner.text == "this" && self.scope.ports.iter().any(|port| port.name.text == "this");
        let event = match self.scope.tested {
            _ if is_in_interface => self.event(name)?,
            Some(_) => self.output(name)?,
            None => self.input(name)?,
        };
        let Some(parameter) = parameter else { return Ok((ExpressionKind::Present(event), Type::Boolean)) };
        let index = self.reported(find("parameter", parameter, &self.declared(event).parameters, |slot| &slot.name))?;
        Ok((ExpressionKind::Argument(event, index), self.declared(event).parameters[index].ty.clone()))
    }

    fn record(
        &mut self,
        name: Option<&Name>,
        given: &[(Name, tree::Expression)],
        hint: Option<&Type>,
        span: Span,
    ) -> Typed {
        let ty = name.map(|name| self.type_of_literal(name, hint)).transpose()?.or(hint.cloned());
        let Some(Type::Record(id)) = ty else {
            return self.fail(mistyped(span, "expected the name of a record type after `#`"));
        };
        let fields = self.library.records[id].fields.clone();
        self.check_distinct(given.iter().map(|(name, _)| name));
        let mut values = self.all(given, |this, (name, value)| {
            let index = this.reported(find("field", name, &fields, |field| &field.name))?;
            Ok((index, this.typed(value, &fields[index].ty)?))
        })?;
        if let Some(missing) = (0..fields.len()).find(|&field| values.iter().all(|(index, _)| *index != field)) {
            return self.fail(mistyped(span, format!("the field `{}` is given no value", fields[missing].name.text)));
        }
        values.sort_by_key(|(index, _)| *index);
        Ok((ExpressionKind::Record(values.into_iter().map(|(_, value)| value).collect()), Type::Record(id)))
    }

    fn array(&mut self, elements: &[tree::Expression], hint: Option<&Type>, span: Span) -> Typed {
        let mut ty = if let Some(Type::Array(element, _)) = hint { Some((**element).clone()) } else { None };
        let elements = self.all(elements, |this, element| {
            let element = this.hinted(element, ty.as_ref())?;
            let ty = ty.get_or_insert_with(|| element.ty.clone());
            this.convert(element, ty)
        })?;
        match ty.filter(|ty| *ty != Type::Void && !elements.is_empty()) {
            Some(element) => {
                let ty = Type::Array(element.into(), elements.len());
                Ok((ExpressionKind::Array(elements), ty))
            }
            None => self.fail(mistyped(span, "an array needs at least one value")),
        }
    }

    fn range_end(&mut self, end: &tree::RangeEnd, inwards: Binary) -> Resolved<Expression> {
        let value = self.typed(&end.value, &Type::Integer)?;
        Ok(if end.is_included { value } else { binary(inwards, value, integer(1, end.value.span), Type::Integer) })
    }

    pub(super) fn duration(&mut self, duration: &tree::Duration) -> Resolved<Duration> {
        let amount = self.typed(&duration.amount, &Type::Integer)?;
        if self.fold(&amount).is_some_and(|amount| amount < 0) {
            return self.fail(mistyped(amount.span, "a duration cannot be negative"));
        }
        Ok(Duration { amount, unit: duration.unit })
    }

    fn milliseconds(&mut self, duration: &tree::Duration, span: Span) -> Typed {
        let Duration { amount, unit } = self.duration(duration)?;
        match unit.nanoseconds() / TimeUnit::Millisecond.nanoseconds() {
            0 => self.fail(Diagnostic::error("unsupported", "a `time` value must be in `ms`, `s` or `h`").at(span)),
            factor => {
                Ok((binary(Binary::Multiply, amount, integer(factor as i32, span), Type::Integer).kind, Type::Integer))
            }
        }
    }

    fn field(&mut self, record: &tree::Expression, name: &Name) -> Typed {
        if let tree::ExpressionKind::Name(port) = &record.kind
            && self.scoped_value(port).is_none()
            && !self.is_global(port, Sort::Constant)
            && self.scope.ports.iter().any(|known| known.name.text == port.text)
        {
            let event = format!("{}.{}", port.text, name.text);
            let error = mistyped(port.span.to(name.span), format!("the event `{event}` is not a value"));
            return self.fail(error.hint(format!("write `{event}::` for its presence, or `{event}::parameter`")));
        }
        let record = self.expression(record)?;
        let Type::Record(id) = record.ty else { return self.not_a("a record", &record) };
        let index = self.reported(find("field", name, &self.library.records[id].fields, |field| &field.name))?;
        Ok((ExpressionKind::Field(record.into(), index), self.library.records[id].fields[index].ty.clone()))
    }

    fn element(&mut self, array: &tree::Expression, index: &tree::Expression) -> Typed {
        let (array, index) = (self.expression(array), self.typed(index, &Type::Integer));
        let (array, index) = (array?, index?);
        let Type::Array(element, length) = array.ty.clone() else { return self.not_a("an array", &array) };
        if let Some(known) = self.fold(&index).filter(|&known| known < 0 || known as usize >= length) {
            let message = format!("the index {known} is outside the array, whose last index is {}", length - 1);
            self.diagnostics.push(Diagnostic::warning("index", message).at(index.span));
        }
        Ok((ExpressionKind::Index(array.into(), index.into()), *element))
    }

    fn not_a(&mut self, wanted: &str, found: &Expression) -> Typed {
        self.fail(mistyped(found.span, format!("expected {wanted}, found `{}`", self.library.type_name(&found.ty))))
    }

    fn call(&mut self, name: &Name, arguments: &[tree::Expression]) -> Typed {
        let own = self.scope.functions.iter().find(|&&id| self.library.functions[id].name.text == name.text);
        let id = own.copied().map_or_else(|| self.item(name, Sort::Function), Ok)?;
        let function = &self.library.functions[id];
        let (parameters, result) = (function.locals[..function.parameters].to_vec(), function.result.clone());
        if let Some(place) = self.scope.pure_place.filter(|_| !function.is_lambda) {
            let error = mistyped(name.span, format!("the procedure `{}` cannot be called in {place}", name.text));
            return self.fail(error.hint("make it a lambda"));
        }
        Ok((ExpressionKind::Call(id, self.arguments(name, &parameters, arguments)?), result))
    }

    pub(super) fn arguments(
        &mut self,
        callee: &Name,
        parameters: &[Slot],
        arguments: &[tree::Expression],
    ) -> Resolved<Vec<Expression>> {
        if parameters.len() != arguments.len() {
            let (wanted, found) = (parameters.len(), arguments.len());
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("`{}` takes {wanted} argument{plural}, but is given {found}", callee.text);
            let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.text.as_str()).collect();
            let hint = format!("write `{}({})`", callee.text, names.join(", "));
            return self.fail(mistyped(callee.span, message).hint(hint));
        }
        self.all(parameters.iter().zip(arguments), |this, (parameter, argument)| this.typed(argument, &parameter.ty))
    }
}
