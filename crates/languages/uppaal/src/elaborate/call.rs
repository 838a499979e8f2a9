//! Calls.

use fusee_core::Span;
use fusee_program::{Address, Expr, FunctionId, Shape, Storage};

use super::builtins::Builtin;
use super::types::{Form, describe, includes, matches};
use super::value::{Place, Value};
use super::{Elaborator, Symbol, every, type_error};
use crate::tree::{Name, Term, TermKind};

pub struct Signature {
    /// An imported function has none.
    pub id: Option<FunctionId>,
    pub parameters: Vec<Passing>,
    /// An array or a struct is written to an address that is passed as one more argument.
    pub result: Form,
    /// Whether it writes to nothing but its own variables.
    pub inert: bool,
}

#[derive(Clone)]
pub enum Passing {
    /// An array or a struct is copied by the caller, and passed by address.
    Value(Shape),
    Reference {
        shape: Shape,
        writable: bool,
    },
    /// A parameter of an imported function, which is never run.
    Unchecked,
}

impl Elaborator<'_> {
    pub(super) fn call(&mut self, callee: &Term, arguments: &[Term], span: Span) -> Option<Value> {
        match &callee.kind {
            TermKind::Name(name) => {
                let known = self.find(&name.text);
                // A variable may be called `exp` or `log` without hiding the function.
                if matches!(known, None | Some(Symbol::Value(_) | Symbol::Reference(..)))
                    && let Some(builtin) = Builtin::called(&name.text).filter(|_| !self.is_doubtful(name))
                {
                    return self.builtin(builtin, name, arguments, span);
                }
                let symbol = self.resolve(name);
                self.call_symbol(name, symbol, arguments, span)
            }
            TermKind::Member(owner, name) if let Some(processes) = self.processes_named(owner) => {
                self.for_process(processes, &mut |this, process| {
                    let symbol = this.member(process, name);
                    this.call_symbol(name, symbol, arguments, span)
                })
            }
            _ => {
                let found = self.value(callee)?;
                self.mismatch("a function", &found, callee.span)
            }
        }
    }

    pub(super) fn arity(&mut self, name: &Name, wanted: usize, found: usize, span: Span) -> Option<()> {
        let plural = if wanted == 1 { "" } else { "s" };
        let message = || format!("expected {wanted} argument{plural} for `{}`, found {found}", name.text);
        self.require(wanted == found, || type_error(span, message()))
    }

    fn call_symbol(&mut self, name: &Name, symbol: Option<Symbol>, terms: &[Term], span: Span) -> Option<Value> {
        let values = every(terms.iter().map(|term| self.lvalue(term)));
        let signature = match symbol? {
            Symbol::Function(signature) => signature,
            Symbol::Unfinished => {
                return self.fail(type_error(name.span, "a function cannot call itself").hint("use a loop"));
            }
            other => return self.wrong_symbol(name, "a function", &other),
        };
        self.arity(name, signature.parameters.len(), terms.len(), span)?;
        let values = values?;
        // A copy can be spared if nothing can change the original before the callee has read it.
        let undisturbed = signature.inert && !values.iter().any(may_write);
        let passed = signature.parameters.iter().zip(values).zip(terms);
        let mut arguments =
            every(passed.map(|((passing, value), term)| self.argument(passing, value, undisturbed, term.span)))?;
        let result = match &signature.result {
            Form::Data(shape) if shape.is_aggregate() => Some(self.temporary(name, shape, span)?),
            _ => None,
        };
        arguments.extend(result.map(Expr::Address));
        let foreign = Expr::Unsupported("a function of a native library (`import`)", span);
        let call = match signature.id {
            Some(id) => Expr::Call(id, arguments),
            // It is never finished, but compiled code needs its type.
            None if signature.result == Form::Data(Shape::Real) => Expr::Sequence(vec![foreign, Expr::Real(0.0)]),
            None => foreign,
        };
        Some(match (&signature.result, result) {
            (Form::Data(shape), Some(result)) => {
                let address = Expr::Sequence(vec![call, Expr::Address(result)]);
                Value::Place(Place { address, shape: shape.clone(), writable: false })
            }
            (Form::Data(shape), None) => Value::of_shape(self.program().simplify(call, *shape == Shape::Real), shape),
            (Form::Void | Form::Text, _) => Value::Nothing(call),
        })
    }

    fn temporary(&mut self, purpose: &Name, shape: &Shape, span: Span) -> Option<Address> {
        self.allocate(format!("{}()", purpose.text), shape.clone(), Storage::Scratch, span)
    }

    fn argument(&mut self, passing: &Passing, value: Value, undisturbed: bool, span: Span) -> Option<Expr> {
        let shape = match (passing, &value) {
            (Passing::Unchecked, _) => return Some(Expr::NOTHING),
            (Passing::Value(shape), _) if !shape.is_aggregate() => return self.fitted(value, shape, span),
            (Passing::Value(shape), Value::Place(place)) if undisturbed && matches(shape, &place.shape, &includes) => {
                return Some(place.address.clone());
            }
            (Passing::Value(shape), _) => shape,
            (Passing::Reference { shape, writable }, _) => match self.referent(shape, *writable, &value, span)? {
                Some(place) if matches(shape, &place.shape, &includes) => return Some(place.address),
                Some(_) => return self.mismatch(&describe(shape), &value, span),
                None => shape,
            },
        };
        let address = Expr::Address(self.allocate("an argument".into(), shape.clone(), Storage::Scratch, span)?);
        let store =
            self.store(Place { address: address.clone(), shape: shape.clone(), writable: true }, value, span)?;
        Some(Expr::Sequence(vec![store, address]))
    }

    /// What a reference parameter refers to, or nothing if it is read-only and has to be given a copy.
    pub(super) fn referent(
        &mut self,
        shape: &Shape,
        writable: bool,
        value: &Value,
        span: Span,
    ) -> Option<Option<Place>> {
        let fits = |wanted: &Shape, found: &Shape| match (wanted, found) {
            (Shape::Channel { .. }, Shape::Channel { .. }) => capability(found) >= capability(wanted),
            (Shape::Clock { .. }, Shape::Clock { .. }) => true,
            _ if writable => wanted == found,
            _ => includes(wanted, found),
        };
        match value {
            Value::Place(place) if (place.writable || !writable) && matches(shape, &place.shape, &fits) => {
                Some(Some(place.clone()))
            }
            Value::Place(place) if place.writable => {
                let message = format!("expected {}, found {}", describe(shape), describe(&place.shape));
                self.fail(type_error(span, message).hint("a reference must have the type and range of its variable"))
            }
            _ if writable => {
                let error = type_error(span, "expected a variable, since the parameter is a reference");
                self.fail(error.hint("make the parameter `const` if it is only read"))
            }
            _ => Some(None),
        }
    }
}

/// A channel may be passed for a parameter that allows its edges no more than it does itself.
fn capability(channel: &Shape) -> u8 {
    match channel {
        Shape::Channel { urgent: true, .. } => 0,
        Shape::Channel { broadcast: true, .. } => 1,
        _ => 2,
    }
}

fn may_write(value: &Value) -> bool {
    match value {
        Value::Int(expr) | Value::Scalar(expr, _) | Value::Real(expr) => super::may_write(expr),
        Value::Place(place) => super::may_write(&place.address),
        _ => true,
    }
}
