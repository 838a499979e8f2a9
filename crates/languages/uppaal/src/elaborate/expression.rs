//! Terms of every kind, with names, elements and fields in particular.

use fusee_core::Span;
use fusee_program::{Element, Expr, Shape};
use fusee_timed::Predicate;

use super::value::{Place, Value, sequence};
use super::{Context, Elaborator, Symbol, every, type_error};
use crate::tree::{Name, Term, TermKind};

impl Elaborator<'_> {
    pub(super) fn value(&mut self, term: &Term) -> Option<Value> {
        let value = self.value_of_kind(&term.kind, term.span);
        self.spend(term.span).and(value)
    }

    fn value_of_kind(&mut self, kind: &TermKind, span: Span) -> Option<Value> {
        match kind {
            TermKind::Int(value) => Some(Value::Int(Expr::Int(*value))),
            TermKind::Real(value) => Some(Value::Real(Expr::Real(*value))),
            TermKind::Text => Some(Value::Text),
            TermKind::Deadlock if self.context == Context::Query => Some(Value::Timed(Predicate::Deadlock(true))),
            TermKind::Deadlock => self.fail(type_error(span, "`deadlock` can only be used in a query")),
            TermKind::Name(name) => {
                let symbol = self.resolve(name)?;
                self.symbol_value(name, symbol)
            }
            TermKind::Index(parts) => self.element(&parts[0], &parts[1], span),
            TermKind::Member(owner, name) => match self.processes_named(owner) {
                Some(processes) => self.member_value(processes, name),
                None => self.field(owner, name),
            },
            TermKind::Call(callee, arguments) => self.call(callee, arguments, span),
            TermKind::Rate(clock) => self.rate(clock, span),
            TermKind::Not(operand) => {
                let operand = self.predicate(operand)?;
                self.negation(operand, span).map(Value::of_predicate)
            }
            TermKind::Signed(operator, operand) => self.signed(*operator, operand, span),
            TermKind::Binary(operator, sides) => {
                let (left, right) = (self.value(&sides[0]), self.value(&sides[1]));
                self.binary(*operator, (left?, sides[0].span), (right?, sides[1].span), span)
            }
            TermKind::Junction(junction, parts) => self.junction(*junction, parts),
            TermKind::Imply(sides) => self.implication(sides),
            TermKind::Xor(sides) => self.exclusion(sides, span),
            TermKind::Conditional(parts) => {
                let (condition, then, otherwise) = (self.int(&parts[0]), self.value(&parts[1]), self.value(&parts[2]));
                self.conditional(condition?, then?, otherwise?, span)
            }
            TermKind::Assign(assignment) => self.assignment(assignment, span),
            TermKind::Sequence(parts) => {
                Some(Value::Nothing(sequence(every(parts.iter().map(|part| self.effect(part)))?)))
            }
            TermKind::Quantified(kind, binder, body) => self.quantified(*kind, binder, body, span),
            TermKind::Spawn(template, arguments) => self.spawn(template, arguments, span),
            TermKind::Temporal(..) => self.fail(super::inquiry::unsupported(
                "a temporal operator can stand only under `!`, `&&`, `||` and `imply`",
                span,
            )),
        }
    }

    pub(super) fn symbol_value(&mut self, name: &Name, symbol: Symbol) -> Option<Value> {
        match symbol {
            Symbol::Value(value) => Some(value),
            Symbol::Reference(value, _) => {
                self.references_named += 1;
                Some(value)
            }
            other => self.wrong_symbol(name, "a value", &other),
        }
    }

    fn element(&mut self, array: &Term, index: &Term, span: Span) -> Option<Value> {
        let (whole, position) = (self.value(array), self.value(index));
        let (address, array, writable) = match whole? {
            Value::Place(Place { address, shape: Shape::Array(array), writable }) => (address, array, writable),
            other => return self.mismatch("an array", &other, array.span),
        };
        let index = self.converted(position?, &array.index, index.span)?;
        let element =
            Element { array: address, index, indices: array.indices, stride: array.element.size() as i32, span };
        let address = self.program().simplify(Expr::Element(Box::new(element)), false);
        Some(Value::Place(Place { address, shape: array.element.clone(), writable }))
    }

    fn field(&mut self, owner: &Term, name: &Name) -> Option<Value> {
        let (address, record, writable) = match self.value(owner)? {
            Value::Place(Place { address, shape: Shape::Record(record), writable }) => (address, record, writable),
            other => return self.mismatch("a struct", &other, owner.span),
        };
        let field = &record.fields[self.field_position(&record, name)?];
        let address = match (address, field.offset as i32) {
            (address, 0) => address,
            (Expr::Address(start), offset) => Expr::Address(start + offset),
            (address, offset) => Expr::Field(Box::new(address), offset),
        };
        Some(Value::Place(Place { address, shape: field.shape.clone(), writable }))
    }
}
