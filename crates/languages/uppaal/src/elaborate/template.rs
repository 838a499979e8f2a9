//! Templates, their partial instantiations, and the binding of their parameters.

use fusee_core::{Diagnostic, Span};
use fusee_program::{Expr, FaultKind, Halt, Interval, Shape, Storage};
use fusee_syntax::ScopeId;

use super::graph::Graph;
use super::members::Instance;
use super::types::{Form, INT, Type, describe, is_identity};
use super::value::{Place, Value};
use super::variable::Part;
use super::{Elaborator, Symbol, every};
use crate::tree::{Automaton, Name, Parameter, Term};

pub struct Template<'d> {
    pub name: &'d Name,
    pub parameters: &'d [Parameter],
    /// Sees what was declared before the template.
    pub scope: ScopeId,
    pub body: Body<'d>,
}

pub enum Body<'d> {
    Automaton(&'d Automaton, Option<Graph>),
    /// Passes arguments on to the template with this index.
    Partial(usize, &'d [Term]),
}

#[derive(Clone, Copy)]
pub enum Argument<'d> {
    Written(&'d Term, ScopeId),
    /// One of the values of a parameter that the system line leaves free.
    Free(i32),
    /// For checking a template that has no processes.
    Unknown,
}

fn written(terms: &[Term], scope: ScopeId) -> Vec<Argument<'_>> {
    terms.iter().map(|term| Argument::Written(term, scope)).collect()
}

impl Elaborator<'_> {
    /// Adds one process to the network.
    pub(super) fn instantiate(&mut self, templates: &[Template], index: usize, free: &[i32], name: &str) -> Option<()> {
        self.prefix = format!("{name}.");
        let mut template = &templates[index];
        let mut arguments: Vec<Argument> = free.iter().map(|&value| Argument::Free(value)).collect();
        loop {
            self.spend(template.name.span)?;
            let scope = self.bind_all(template, &arguments);
            match &template.body {
                Body::Partial(target, terms) => (template, arguments) = (&templates[*target], written(terms, scope)),
                Body::Automaton(automaton, graph) => {
                    let process = self.within(scope, |this| this.process(automaton, graph.as_ref(), name))?;
                    self.network.processes.push(process);
                    self.names.instances.push(Instance { scope, locations: graph.as_ref()?.by_name.clone() });
                    return Some(());
                }
            }
        }
    }

    /// Finds the errors of a template that hold whatever its arguments are.
    pub(super) fn check(&mut self, templates: &[Template], template: &Template) {
        let scope = self.bind_all(template, &vec![Argument::Unknown; template.parameters.len()]);
        match &template.body {
            Body::Partial(target, terms) => drop(self.bind_all(&templates[*target], &written(terms, scope))),
            Body::Automaton(automaton, graph) => {
                drop(self.within(scope, |it| it.process(automaton, graph.as_ref(), "")))
            }
        }
        self.names.scopes.close(scope);
    }

    /// The values over which the system line spreads a template.
    pub(super) fn free_parameters(&mut self, template: &Template, listed: &Name) -> Option<Vec<(Shape, Interval)>> {
        let free = |this: &mut Self, parameter: &Parameter| match this.parameter_type(parameter)?.form {
            Form::Data(shape @ (Shape::Int(_) | Shape::Scalar { .. }))
                if !parameter.by_reference && !matches!(shape, Shape::Int(INT | Interval::ALL)) =>
            {
                shape.range().map(|range| (shape, range))
            }
            _ => {
                let (parameter, template) = (&parameter.name.text, &listed.text);
                let message = format!("the parameter `{parameter}` of `{template}` has no argument");
                let error = Diagnostic::error("free-parameter", message).at(listed.span);
                this.fail(
                    error
                        .hint(format!("list an instance: `Name = {template}(...);`"))
                        .hint("only a bounded integer or a scalar that is passed by value can be left free"),
                )
            }
        };
        self.within(template.scope, |this| {
            this.scoped(|this| {
                every(template.parameters.iter().map(|parameter| {
                    let domain = free(this, parameter);
                    // As a variable, it cannot be used in the ranges of the others.
                    this.counter(&parameter.name, domain.clone());
                    domain
                }))
            })
        })
    }

    fn bind_all(&mut self, template: &Template, arguments: &[Argument]) -> ScopeId {
        let scope = self.names.scopes.open(Some(template.scope));
        let passes_on = matches!(template.body, Body::Partial(..));
        self.within(scope, |this| {
            for (parameter, &argument) in template.parameters.iter().zip(arguments) {
                let symbol = this.bind(parameter, argument, passes_on);
                this.declare(&parameter.name, symbol);
            }
        });
        scope
    }

    fn bind(&mut self, parameter: &Parameter, argument: Argument, passes_on: bool) -> Option<Symbol> {
        let name = &parameter.name;
        let mut declared = self.parameter_type(parameter)?;
        let shape = self.shape_of(&declared, name.span)?;
        let by_reference = parameter.by_reference || shape.has(&is_identity);
        declared.constant |= passes_on && !by_reference;
        let (value, span) = match argument {
            Argument::Written(term, scope) => {
                let value =
                    self.within(scope, |this| if by_reference { this.value(term) } else { this.fixed_value(term) });
                (value?, term.span)
            }
            Argument::Free(value) => (Value::of_shape(Expr::Int(value), &shape), name.span),
            Argument::Unknown if declared.constant => return None,
            Argument::Unknown => {
                let address = self.allocate(name.text.clone(), shape.clone(), Storage::State, name.span)?;
                let value = Value::at(address, shape, true);
                return Some(if by_reference { Symbol::Reference(value, None) } else { Symbol::Value(value) });
            }
        };
        if !by_reference {
            return self.pass_by_value(name, &declared, shape, value, span).map(Symbol::Value);
        }
        match self.referent(&shape, !declared.constant, &value, span)? {
            Some(place) => self.pass_by_reference(place, &declared, &shape, span),
            None => Some(Symbol::Reference(self.pass_by_value(name, &declared, shape, value, span)?, None)),
        }
    }

    fn pass_by_value(&mut self, name: &Name, declared: &Type, shape: Shape, value: Value, span: Span) -> Option<Value> {
        let mut value = self.read(value);
        // UPPAAL loads a model in which an argument cannot be worked out, and fails when it is run.
        if let (Value::Int(expr), Some(range)) = (&mut value, shape.range())
            && !expr.is_literal()
            && self.program().is_constant(expr)
            && let Err(Halt::Fault(fault)) = self.program().evaluate(expr)
            && matches!(fault.kind, FaultKind::Index { .. })
        {
            let why = self.program().describe(fault.kind);
            let reason = format!("`{}{}` has no value: {why}", self.prefix, name.text);
            self.refuse_aloud("argument", fault.span, reason);
            *expr = Expr::Int(1.clamp(range.low, range.high));
        }
        self.lasting_variable(name, declared, shape.clone(), vec![Part { offset: 0, shape, value, span }])
    }

    /// The parameter takes on the argument's own type, so a channel stays the kind that it was declared as.
    fn pass_by_reference(&mut self, place: Place, declared: &Type, wanted: &Shape, span: Span) -> Option<Symbol> {
        if place.shape != *wanted && place.shape.has(&|leaf| matches!(leaf, Shape::Channel { .. })) {
            let message =
                format!("this stays {}, though the parameter is {}", describe(&place.shape), describe(wanted));
            self.warn("channel-kind", span, message);
        }
        let address = self.constant(&place.address, span)? as i32;
        let first_leaf = self.program().name_of(address);
        let text = first_leaf.and_then(|leaf| leaf.strip_suffix(&place.shape.path_to(0)).map(String::from));
        Some(Symbol::Reference(Value::at(address, place.shape, !declared.constant), text))
    }
}
