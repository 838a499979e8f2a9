//! Expressions. A boolean, an integer, a literal or a state is a value; a record or an array is a place.

use fusee_core::Span;
use fusee_program::{Address, Element, Expr, Halt, Interval, Operator, Storage};

use super::code::{branch, clear, copy, copy_cells, holds, sequence, set, store};
use super::{Frame, Lowering};
use crate::procedural::{self, Expr as Source, Kind, Ty};

const OVERFLOW: &str = "the result does not fit in a 32-bit integer";

impl Lowering<'_, '_> {
    pub(super) fn value(&mut self, expression: &Source, frame: &Frame) -> Expr {
        let span = expression.span;
        match &expression.kind {
            Kind::Boolean(value) => Expr::Int((*value).into()),
            Kind::Integer(value) => Expr::Int(*value),
            Kind::Literal(index) => Expr::Int(*index as i32),
            Kind::State(state) => {
                let Ty::State(chart, region) = expression.ty else { unreachable!("it is a state") };
                let states = self.library.statechart(chart).states_in(region);
                Expr::Int(states.iter().take_while(|other| *other != state).count() as i32 + 1)
            }
            Kind::Default => Expr::Int(0),
            Kind::Length(queue) => Expr::load(self.instances[frame.instance].queues[*queue].length),
            Kind::Call(call) => self.call(call, frame, span).0,
            Kind::Not(operand) => self.value(operand, frame).negated(),
            Kind::All(parts) => Expr::all(parts.iter().map(|part| self.value(part, frame))),
            Kind::Any(parts) => Expr::any(parts.iter().map(|part| self.value(part, frame))),
            Kind::Binary(operator, left, right) if left.ty.is_aggregate() => {
                let mut parts = Vec::new();
                let sides = [left, right].map(|side| self.place(side, frame, &mut parts));
                let same = Expr::Same(Box::new(sides), self.library.size(&left.ty));
                parts.push(if *operator == procedural::Operator::Equal { same } else { same.negated() });
                sequence(parts)
            }
            Kind::Binary(operator, left, right) => {
                let (left, right) = (self.value(left, frame), self.value(right, frame));
                self.binary(*operator, left, right, span)
            }
            Kind::Conditional(parts) => Expr::If(Box::new(parts.each_ref().map(|part| self.value(part, frame)))),
            Kind::Unsupported(reason) => self.refuse(*reason, span),
            Kind::Constant(_) | Kind::Field(..) | Kind::Local(_) | Kind::Member(..) | Kind::Index(..) => {
                let mut parts = Vec::new();
                let load = Expr::Load(Box::new(self.place(expression, frame, &mut parts)));
                // After a refusal, addresses mean nothing.
                parts.push(if self.refusal.is_some() { Expr::Int(0) } else { self.program.simplify(load, false) });
                sequence(parts)
            }
            Kind::Parts(_) => unreachable!("it is an aggregate"),
        }
    }

    /// The address of an aggregate, or of anything that is stored. It is valid once `before` has run.
    pub(super) fn place(&mut self, expression: &Source, frame: &Frame, before: &mut Vec<Expr>) -> Expr {
        let (library, span) = (self.library, expression.span);
        let address = match &expression.kind {
            Kind::Constant(id) => self.constants.get(id).copied().unwrap_or_else(|| {
                let name = library.constants[*id].name.text.clone();
                let cell = self.constant(name, &self.design.constants[*id], &Frame::default());
                *self.constants.entry(*id).or_insert(cell)
            }),
            Kind::Field(path, field) => self.instances[self.descendant(frame.instance, path)].fields[*field],
            Kind::Local(id) => frame.locals[id],
            Kind::Member(record, index) => {
                let Ty::Record(id) = record.ty else { unreachable!("only records have fields") };
                let offset = library.size_of_all(&library.records[id].fields[..*index]);
                let field = Expr::Field(Box::new(self.place(record, frame, before)), offset as i32);
                return self.program.simplify(field, false);
            }
            Kind::Index(array, index) => {
                let Ty::Array(element, length) = &array.ty else { unreachable!("only arrays have elements") };
                let (array, index) = (self.place(array, frame, before), self.value(index, frame));
                let (indices, stride) = (Interval::new(0, *length as i32 - 1), library.size(element) as i32);
                return Expr::Element(Box::new(Element { array, index, indices, stride, span }));
            }
            Kind::Parts(parts) => self.pack(parts, frame, before),
            _ => self.temporary(expression, frame, before),
        };
        Expr::Address(address)
    }

    /// Computes an aggregate that is stored nowhere.
    fn temporary(&mut self, expression: &Source, frame: &Frame, before: &mut Vec<Expr>) -> Address {
        let size = self.library.size(&expression.ty);
        let cell = self.scratch(size);
        before.push(match &expression.kind {
            Kind::Default => clear(cell, size),
            Kind::Call(call) => {
                let (call, result) = self.call(call, frame, expression.span);
                sequence([call, copy_cells(cell, result, size)])
            }
            Kind::Conditional(parts) => {
                branch(self.value(&parts[0], frame), self.put(cell, &parts[1], frame), self.put(cell, &parts[2], frame))
            }
            _ => unreachable!("nothing else yields an aggregate"),
        });
        cell
    }

    /// Computes the expressions into fresh cells, one after the other.
    pub(super) fn pack(&mut self, parts: &[Source], frame: &Frame, before: &mut Vec<Expr>) -> Address {
        let first = self.scratch(self.size_of(parts.iter().map(|part| &part.ty)));
        before.push(self.put_all(first, parts, frame));
        first
    }

    pub(super) fn size_of<'t>(&self, types: impl IntoIterator<Item = &'t Ty>) -> usize {
        types.into_iter().fold(0, |sum, ty| self.library.size(ty).saturating_add(sum))
    }

    pub(super) fn put_all(&mut self, mut cell: Address, parts: &[Source], frame: &Frame) -> Expr {
        sequence(parts.iter().map(|part| {
            let next = cell.wrapping_add(self.library.size(&part.ty) as Address);
            self.put(std::mem::replace(&mut cell, next), part, frame)
        }))
    }

    pub(super) fn put(&mut self, cell: Address, expression: &Source, frame: &Frame) -> Expr {
        self.write(Expr::Address(cell), expression, frame)
    }

    pub(super) fn write(&mut self, address: Expr, expression: &Source, frame: &Frame) -> Expr {
        let (mut parts, size) = (Vec::new(), self.library.size(&expression.ty));
        let last = match address {
            Expr::Address(cell) if expression.kind == Kind::Default => clear(cell, size),
            _ if expression.ty.is_aggregate() => copy(address, self.place(expression, frame, &mut parts), size),
            _ => store(address, self.value(expression, frame)),
        };
        // After a refusal, addresses mean nothing.
        if self.refusal.is_some() { Expr::NOTHING } else { sequence(parts.into_iter().chain([last])) }
    }

    pub(super) fn constant(&mut self, name: String, value: &Source, frame: &Frame) -> Address {
        let cell = self.declare(name, self.library.shape(&value.ty), Storage::Constant);
        let code = self.put(cell, value, frame);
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

    fn binary(&mut self, operator: procedural::Operator, left: Expr, right: Expr, span: Span) -> Expr {
        use procedural::Operator::*;
        let operator = match operator {
            Add => return self.arithmetic(Operator::Add, left, right, span),
            Subtract => return self.arithmetic(Operator::Subtract, left, right, span),
            Multiply => return self.arithmetic(Operator::Multiply, left, right, span),
            Divide => return self.arithmetic(Operator::Divide, left, right, span),
            Remainder => Operator::Remainder,
            Plus => Operator::Add,
            Minus => Operator::Subtract,
            Min => Operator::Min,
            Max => Operator::Max,
            Equal => Operator::Equal,
            NotEqual => Operator::Unequal,
            Less => Operator::Less,
            AtMost => Operator::AtMost,
            Greater => Operator::Greater,
            AtLeast => Operator::AtLeast,
        };
        self.program.simplify(Expr::binary(operator, left, right, span), false)
    }

    /// A sum, difference, product or quotient, which is a fault if it wraps.
    fn arithmetic(&mut self, operator: Operator, left: Expr, right: Expr, span: Span) -> Expr {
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
        let [first, second] = [(); 2].map(|()| self.scratch(1));
        let of_both = |operator| Expr::binary(operator, Expr::load(first), Expr::load(second), span);
        let fits = match operator {
            Add => of_both(SumFits),
            Subtract => of_both(DifferenceFits),
            Multiply => of_both(ProductFits),
            _ => Expr::all([holds(first, i32::MIN), holds(second, -1)]).negated(),
        };
        sequence([set(first, left), set(second, right), self.require(fits, OVERFLOW, span), of_both(operator)])
    }
}
