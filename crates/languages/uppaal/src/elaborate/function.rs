//! Functions and their statements.

use std::sync::Arc;

use fusee_core::Span;
use fusee_program::{Expr, FoldKind, Function, Interval, Loop, Shape, Storage};

use super::call::{Passing, Signature};
use super::types::{Form, Type, is_identity};
use super::value::{Place, Value, choice, sequence};
use super::{Elaborator, Symbol, every, type_error};
use crate::tree::{Declaration, Header, Name, Parameter, Statement, Term, TermKind};

/// What is known about the function whose body is being read.
#[derive(Clone, Default)]
pub struct Frame {
    result: Option<Form>,
    /// Where a result that is an array or a struct goes.
    destination: Option<Place>,
    /// Holds every integer that is returned so far.
    returned: Option<Interval>,
}

type Cells = fusee_program::Parameter;

impl Elaborator<'_> {
    pub(super) fn function(&mut self, header: &Header, body: &[Statement]) {
        let outer_prefix = self.prefix.len();
        let name = format!("{}{}", self.prefix, header.name.text);
        self.prefix = format!("{name}.");
        let signature = self.scoped(|this| {
            this.declare(&header.name, Some(Symbol::Unfinished));
            this.scoped(|this| this.define(name, header, body))
        });
        self.function = None;
        self.prefix.truncate(outer_prefix);
        self.declare(&header.name, signature.map(|signature| Symbol::Function(Arc::new(signature))));
    }

    pub(super) fn import(&mut self, header: &Header) {
        for parameter in &header.parameters {
            self.parameter_type(parameter);
        }
        let parameters = vec![Passing::Unchecked; header.parameters.len()];
        let signature = self.result_form(header).map(|result| Signature { id: None, parameters, result, inert: false });
        self.declare(&header.name, signature.map(|signature| Symbol::Function(Arc::new(signature))));
    }

    pub(super) fn parameter_type(&mut self, parameter: &Parameter) -> Option<Type> {
        let front = self.front_type(&parameter.front);
        self.full_type(front, &parameter.dimensions, parameter.name.span)
    }

    fn result_form(&mut self, header: &Header) -> Option<Form> {
        match self.front_type(&header.result)?.form {
            Form::Data(shape) if shape.has(&is_identity) => {
                self.fail(type_error(header.result.span, "a function cannot return a clock or a channel"))
            }
            form => Some(form),
        }
    }

    fn define(&mut self, name: String, header: &Header, statements: &[Statement]) -> Option<Signature> {
        let span = header.name.span;
        let frame_end = self.program().memory.addresses().start;
        let result = self.result_form(header);
        let parameters = every(header.parameters.iter().map(|parameter| {
            let (value, passing) =
                self.parameter(parameter).map(|(value, passing, cells)| (value, (passing, cells))).unzip();
            self.declare(&parameter.name, value.map(Symbol::Value));
            passing
        }));
        let (destination, result_cells) = match &result {
            Some(Form::Data(shape)) if shape.is_aggregate() => {
                Some(self.reference(&Name { text: "result".into(), span }, shape.clone(), true)?).unzip()
            }
            _ => (None, None),
        };
        self.function = Some(Frame { result: result.clone(), destination, returned: None });
        let mut body = self.block(statements)?;
        let (result, (passings, mut parameters)): (_, (_, Vec<_>)) = (result?, parameters?.into_iter().unzip());
        parameters.extend(result_cells);
        if result != Form::Void {
            body = sequence([body, Expr::NoReturn(span)]);
        }
        if result == Form::Data(Shape::Real) {
            // Compiled code takes the type of a function from its `return`, which the text may lack.
            body = sequence([body, Expr::Return(Box::new(Expr::Real(0.0)))]);
        }
        self.shallow(&body, span)?;
        let inert = self.program().effects(&body).is_pure();
        let returned = self.function.take()?.returned.unwrap_or(Interval::ALL);
        let frame = self.program().memory.addresses().start..frame_end;
        let id = self.program().define(Function { name, parameters, frame, body, result: returned, span });
        Some(Signature { id: Some(id), parameters: passings, result, inert })
    }

    fn parameter(&mut self, parameter: &Parameter) -> Option<(Value, Passing, Cells)> {
        let name = &parameter.name;
        let declared = self.parameter_type(parameter)?;
        let (shape, writable) = (self.shape_of(&declared, name.span)?, !declared.constant);
        let by_reference = parameter.by_reference || shape.has(&is_identity);
        let passing = match by_reference {
            true => Passing::Reference { shape: shape.clone(), writable },
            false => Passing::Value(shape.clone()),
        };
        if by_reference || shape.is_aggregate() {
            let (place, cells) = self.reference(name, shape, writable)?;
            return Some((Value::Place(place), passing, cells));
        }
        let cell = self.allocate(name.text.clone(), shape.clone(), Storage::Scratch, name.span)?;
        let cells = Cells { cell, real: shape == Shape::Real, stand_in: None };
        Some((Value::at(cell, shape, writable), passing, cells))
    }

    fn reference(&mut self, name: &Name, shape: Shape, writable: bool) -> Option<(Place, Cells)> {
        let stand_in = self.allocate(name.text.clone(), shape.clone(), Storage::Scratch, name.span)?;
        let cell = self.program().scratch(1);
        let cells = Cells { cell, real: false, stand_in: Some(stand_in..stand_in + shape.size() as i32) };
        Some((Place { address: Expr::Reference { cell, stand_in }, shape, writable }, cells))
    }

    fn block(&mut self, statements: &[Statement]) -> Option<Expr> {
        self.scoped(|this| every(statements.iter().map(|statement| this.statement(statement)))).map(sequence)
    }

    /// A statement that is part of another, and so declares nothing for what follows.
    fn branch(&mut self, statement: &Statement) -> Option<Expr> {
        self.block(std::slice::from_ref(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Option<Expr> {
        match statement {
            Statement::Declaration(Declaration::Function(header, _)) => {
                self.declare(&header.name, None);
                self.fail(type_error(header.name.span, "a function cannot be declared inside another"))
            }
            Statement::Declaration(declaration) => self.declaration(declaration, &[]),
            Statement::Term(term) => self.effect(term),
            Statement::Block(statements) => self.block(statements),
            Statement::If(condition, branches) => {
                let (condition, then, otherwise) =
                    (self.test(condition), self.branch(&branches[0]), self.branch(&branches[1]));
                Some(choice(condition?, then?, otherwise?))
            }
            &Statement::Loop { ref condition, ref body, tests_first, span } => {
                let (condition, body) = (self.test(condition), self.branch(body));
                Some(Expr::Loop(Box::new(Loop { condition: condition?, body: body?, tests_first, span })))
            }
            Statement::Each(binder, body) => {
                let domain = self.domain(&binder.domain);
                let (variable, body) = self.with_variable(&binder.name, domain, |this| this.branch(body));
                Some(variable?.fold(FoldKind::Each, body?, binder.name.span))
            }
            Statement::Return(term, span) => self.return_statement(term.as_ref(), *span),
            Statement::Assert(term) => Some(Expr::Assert(Box::new(self.int(term)?), term.span)),
        }
    }

    /// The condition of a statement. Of a list with commas, the last term decides.
    fn test(&mut self, term: &Term) -> Option<Expr> {
        let TermKind::Sequence(parts) = &term.kind else { return self.int(term) };
        let (last, before) = parts.split_last()?;
        let (before, last) = (every(before.iter().map(|part| self.effect(part))), self.int(last));
        Some(Expr::Sequence(vec![sequence(before?), last?]))
    }

    fn return_statement(&mut self, term: Option<&Term>, span: Span) -> Option<Expr> {
        let value = match term {
            Some(term) => self.value(term)?,
            None => Value::Nothing(Expr::Int(0)),
        };
        let span = term.map_or(span, |term| term.span);
        let Frame { result, destination, returned } = self.function.clone()?;
        let expr = match (result?, destination, value) {
            (_, Some(destination), value) => self.store(destination, value, span)?,
            (Form::Data(shape), None, value) => {
                let expr = self.fitted(value, &shape, span)?;
                let range = if shape == Shape::Bool { Interval::BOOL } else { self.program().range_of(&expr) };
                self.function.as_mut()?.returned = Some(returned.map_or(range, |before| before.hull(range)));
                expr
            }
            (_, None, Value::Nothing(expr)) => expr,
            (_, None, value) => return self.mismatch("no value, since the function is `void`", &value, span),
        };
        Some(Expr::Return(Box::new(expr)))
    }
}
