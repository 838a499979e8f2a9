//! Expressions. A boolean, an integer or a literal is a value; a record or an array is a place.

use fusee_core::Span;
use fusee_program::{Address, Element, Expr, Halt, Interval, Operator, Storage};

use super::code::{apply, branch, clear, copy, copy_cells, holds, sequence, set, store};
use super::{Lowering, Scope};
use crate::machine::Signal;
use crate::model::{Binary, EventRef, Expression, ExpressionKind, Type, Unary};

const OVERFLOW: &str = "the result does not fit in a 32-bit integer";
const REALS: &str = "decimal and rational numbers are not supported";

pub(super) fn is_aggregate(ty: &Type) -> bool {
    matches!(ty, Type::Range | Type::Record(_) | Type::Array(..))
}

impl Lowering<'_> {
    pub(super) fn value(&mut self, expression: &Expression, scope: Scope) -> Expr {
        use ExpressionKind as Kind;
        let span = expression.span;
        match &expression.kind {
            _ if expression.ty == Type::Real => self.refuse(REALS, span),
            Kind::Boolean(value) => Expr::Int((*value).into()),
            Kind::Integer(value) => Expr::Int(*value),
            Kind::Literal(index) => Expr::Int(*index as i32),
            Kind::Default => Expr::Int(0),
            Kind::Present(event) => self.signal(*event, scope, span).map_or(Expr::Int(0), Signal::is_present),
            Kind::InState(state) => self.is_active(self.chart(scope.instance), *state),
            Kind::Elapsed(_) => self.refuse("time-elapsed is not supported", span),
            Kind::Within(path, inner) => self.value(inner, self.within(path, scope)),
            Kind::Call(function, arguments) => self.call(*function, arguments, scope, span).0,
            Kind::Unary(Unary::Not, operand) => self.value(operand, scope).negated(),
            Kind::Unary(Unary::Negate, operand) => {
                let operand = self.value(operand, scope);
                self.arithmetic(Operator::Subtract, Expr::Int(0), operand, span)
            }
            Kind::Binary(operator, left, right) if is_aggregate(&left.ty) => {
                let mut parts = Vec::new();
                let sides =
                    [Expr::Address(self.pack([&**left], scope, &mut parts)), self.place(right, scope, &mut parts)];
                let same = Expr::Same(Box::new(sides), self.library.size(&left.ty));
                parts.push(if *operator == Binary::Equal { same } else { same.negated() });
                sequence(parts)
            }
            Kind::Binary(operator, left, right) => {
                let (left, right) = (self.value(left, scope), self.value(right, scope));
                self.binary(*operator, left, right, span)
            }
            Kind::Conditional(condition, then, otherwise) => {
                branch(self.value(condition, scope), self.value(then, scope), self.value(otherwise, scope))
            }
            Kind::Constant(_) | Kind::Parameter(_) => {
                let place = self.place(expression, scope, &mut Vec::new());
                Expr::Int(self.evaluate(&Expr::Load(Box::new(place)), span))
            }
            Kind::Variable(_) | Kind::Local(_) | Kind::Argument(..) | Kind::Field(..) | Kind::Index(..) => {
                let mut parts = Vec::new();
                let place = self.place(expression, scope, &mut parts);
                sequence(parts.into_iter().chain([Expr::Load(Box::new(place))]))
            }
            Kind::Real(_) | Kind::Unary(Unary::ToReal, _) | Kind::Record(_) | Kind::Array(_) | Kind::Range(..) => {
                unreachable!("its type is a real or an aggregate")
            }
        }
    }

    /// The address of an aggregate, or of anything that is stored. It is valid once `before` has run.
    pub(super) fn place(&mut self, expression: &Expression, scope: Scope, before: &mut Vec<Expr>) -> Expr {
        use ExpressionKind as Kind;
        let (library, span) = (self.library, expression.span);
        let address = match &expression.kind {
            Kind::Constant(id) => self.constants.get(id).copied().unwrap_or_else(|| {
                let constant = &library.constants[*id];
                let cell = self.constant(constant.name.text.clone(), &constant.value, Scope::default());
                *self.constants.entry(*id).or_insert(cell)
            }),
            Kind::Parameter(index) => self.instances[scope.instance].parameters[*index],
            Kind::Variable(index) if scope.is_scenario => self.scenario_variables[*index],
            Kind::Variable(index) => self.instances[scope.instance].variables[*index],
            Kind::Local(index) => self.local(*index, scope),
            Kind::Argument(event, index) => {
                let parameters = &library.event(self.component(scope.instance), scope.event(*event)).parameters;
                let offset = library.size_of_all(&parameters[..*index]) as Address;
                self.signal(*event, scope, span).map_or(0, |signal| signal.arguments().wrapping_add(offset))
            }
            Kind::Within(path, inner) => return self.place(inner, self.within(path, scope), before),
            Kind::Field(record, index) => {
                let Type::Record(id) = record.ty else { unreachable!("only records have fields") };
                let offset = library.size_of_all(&library.records[id].fields[..*index]);
                let field = Expr::Field(Box::new(self.place(record, scope, before)), offset as i32);
                return self.program.simplify(field, false);
            }
            Kind::Index(array, index) => {
                let Type::Array(element, length) = &array.ty else { unreachable!("only arrays have elements") };
                let (array, index) = (self.place(array, scope, before), self.value(index, scope));
                let (indices, stride) = (Interval::new(0, *length as i32 - 1), library.size(element) as i32);
                return Expr::Element(Box::new(Element { array, index, indices, stride, span }));
            }
            Kind::Record(parts) | Kind::Array(parts) => self.pack(parts, scope, before),
            Kind::Range(first, last) => self.pack([&**first, &**last], scope, before),
            _ => self.temporary(expression, scope, before),
        };
        Expr::Address(address)
    }

    /// Computes an aggregate that is stored nowhere.
    fn temporary(&mut self, expression: &Expression, scope: Scope, before: &mut Vec<Expr>) -> Address {
        let size = self.library.size(&expression.ty);
        let cell = self.scratch(size);
        before.push(match &expression.kind {
            ExpressionKind::Default => clear(cell, size),
            ExpressionKind::Call(function, arguments) => {
                let (call, result) = self.call(*function, arguments, scope, expression.span);
                sequence([call, copy_cells(cell, result, size)])
            }
            ExpressionKind::Conditional(condition, then, otherwise) => {
                branch(self.value(condition, scope), self.put(cell, then, scope), self.put(cell, otherwise, scope))
            }
            _ => unreachable!("nothing else yields an aggregate"),
        });
        cell
    }

    /// Computes the expressions into fresh cells, one after the other.
    pub(super) fn pack<'e>(
        &mut self,
        parts: impl IntoIterator<Item = &'e Expression>,
        scope: Scope,
        before: &mut Vec<Expr>,
    ) -> Address {
        let parts: Vec<_> = parts.into_iter().map(|part| (part, self.library.size(&part.ty))).collect();
        let first = self.scratch(parts.iter().fold(0, |sum, (_, size)| size.saturating_add(sum)));
        let mut cell = first;
        for (part, size) in parts {
            before.push(self.put(cell, part, scope));
            cell = cell.wrapping_add(size as Address);
        }
        first
    }

    pub(super) fn put(&mut self, cell: Address, expression: &Expression, scope: Scope) -> Expr {
        self.write(Expr::Address(cell), expression, scope)
    }

    pub(super) fn write(&mut self, address: Expr, expression: &Expression, scope: Scope) -> Expr {
        let mut parts = Vec::new();
        let last = match is_aggregate(&expression.ty) {
            true => copy(address, self.place(expression, scope, &mut parts), self.library.size(&expression.ty)),
            false => store(address, self.value(expression, scope)),
        };
        // After a refusal, addresses mean nothing.
        if self.refusal.is_some() { Expr::NOTHING } else { sequence(parts.into_iter().chain([last])) }
    }

    pub(super) fn local(&self, index: usize, scope: Scope) -> Address {
        scope.frame.wrapping_add(self.library.size_of_all(&scope.locals[..index]) as Address)
    }

    pub(super) fn constant(&mut self, name: String, value: &Expression, scope: Scope) -> Address {
        let cell = self.declare(name, self.library.shape(&value.ty), Storage::Constant);
        let code = self.put(cell, value, scope);
        if self.program.effects(&code).varies {
            self.refuse("this must have one fixed value", value.span);
        }
        self.evaluate(&code, value.span);
        cell
    }

    /// Runs code that reads only constants.
    pub(super) fn evaluate(&mut self, code: &Expr, span: Span) -> i32 {
        if self.refusal.is_some() {
            return 0;
        }
        match self.program.evaluate(code) {
            Ok(word) => return word as i32,
            Err(Halt::Blocked) => self.refuse("this has no value", span),
            Err(Halt::Fault(fault)) => {
                self.refuse(crate::machine::describe(&self.program, &self.complaints, &fault), fault.span)
            }
        };
        0
    }

    pub(super) fn descendant(&self, instance: usize, path: &[usize]) -> usize {
        path.iter().fold(instance, |parent, &child| self.instances[parent].children[child])
    }

    fn within<'s>(&self, path: &[usize], scope: Scope<'s>) -> Scope<'s> {
        Scope { instance: self.descendant(scope.instance, path), is_scenario: false, ..scope }
    }

    fn signal(&mut self, event: EventRef, scope: Scope, span: Span) -> Option<Signal> {
        let (layout, event) = (&self.instances[scope.instance], scope.event(event));
        let (input, output) = (layout.inputs.get(&event).copied(), layout.outputs.get(&event).copied());
        let found = if scope.is_outside { output.or(input) } else { input.or(output) };
        if found.is_none() {
            self.refuse("reading an event of an unbound port, or one that waits in a queue, is not supported", span);
        }
        found
    }

    pub(super) fn binary(&mut self, operator: Binary, left: Expr, right: Expr, span: Span) -> Expr {
        let operator = match operator {
            Binary::Imply => return Expr::any([left.negated(), right]),
            Binary::Or => return Expr::any([left, right]),
            Binary::And => return Expr::all([left, right]),
            Binary::Add => return self.arithmetic(Operator::Add, left, right, span),
            Binary::Subtract => return self.arithmetic(Operator::Subtract, left, right, span),
            Binary::Multiply => return self.arithmetic(Operator::Multiply, left, right, span),
            Binary::Divide => return self.arithmetic(Operator::Divide, left, right, span),
            Binary::Remainder => Operator::Remainder,
            Binary::Equal => Operator::Equal,
            Binary::NotEqual | Binary::Xor => Operator::Unequal,
            Binary::Less => Operator::Less,
            Binary::LessOrEqual => Operator::AtMost,
            Binary::Greater => Operator::Greater,
            Binary::GreaterOrEqual => Operator::AtLeast,
        };
        self.program.simplify(Expr::binary(operator, left, right, span), false)
    }

    /// A sum, difference, product or quotient, which is a fault if it wraps.
    pub(super) fn arithmetic(&mut self, operator: Operator, left: Expr, right: Expr, span: Span) -> Expr {
        use Operator::*;
        if let (&Expr::Int(left), &Expr::Int(right)) = (&left, &right) {
            let exact = match operator {
                Add => left.checked_add(right),
                Subtract => left.checked_sub(right),
                Multiply => left.checked_mul(right),
                _ => left.checked_div(right),
            };
            if let Some(exact) = exact {
                return Expr::Int(exact);
            }
        }
        let [first, second, result] = [(); 3].map(|()| self.scratch(1));
        let is_negative = |cell| apply(Less, Expr::load(cell), Expr::Int(0));
        let is_less = |one, other| apply(Less, Expr::load(one), Expr::load(other));
        let negates_least = |least, minus_one| Expr::all([holds(least, i32::MIN), holds(minus_one, -1)]);
        let fits = match operator {
            Add => apply(Equal, is_less(result, first), is_negative(second)),
            Subtract => apply(Equal, is_less(first, result), is_negative(second)),
            Multiply => {
                let undoes = apply(Equal, apply(Divide, Expr::load(result), Expr::load(second)), Expr::load(first));
                Expr::any([holds(second, 0), Expr::all([negates_least(first, second).negated(), undoes])])
            }
            _ => negates_least(first, second).negated(),
        };
        let compute = set(result, Expr::binary(operator, set(first, left), set(second, right), span));
        sequence([compute, self.require(fits, OVERFLOW, span), Expr::load(result)])
    }
}

impl Scope<'_> {
    fn event(self, event: EventRef) -> EventRef {
        EventRef { port: self.port.unwrap_or(event.port), ..event }
    }
}
