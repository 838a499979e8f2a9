//! From declarations to variables.

use std::ops::Range;
use std::sync::Arc;

use fusee_core::Span;

use super::domain::Domain;
use super::memo::Task;
use super::value::{Class, Table};
use super::{At, Entity, Lowering, Outcome, Place, Scope, ScopeId, VariableId, error};
use crate::limits::{self, with_stack};
use crate::tree::{Constant, Expression, Key, Nature, Type};

pub(super) struct Declaration {
    pub name: String,
    written: Arc<Type>,
    nature: Nature,
    scope: ScopeId,
    span: Span,
    /// The variable, or the elements of the array.
    pub variables: Range<VariableId>,
}

impl Declaration {
    pub fn new(written: Arc<Type>, nature: Nature, scope: ScopeId, span: Span) -> Self {
        Self { name: String::new(), written, nature, scope, span, variables: 0..0 }
    }
}

/// The bounds of each dimension, and the type of the elements.
struct Shape {
    dimensions: Vec<(i64, i64)>,
    domain: Domain,
}

impl Lowering {
    pub(super) fn expand_declarations(&mut self) {
        // A broken hierarchy would make sound types look wrong.
        if self.diagnostics.errors() > 0 {
            return;
        }
        for id in 0..self.declarations.len() {
            self.attempt(|this| this.declared(id, this.declarations[id].span));
        }
    }

    /// The variable or the array that a declaration makes.
    pub(super) fn declared(&mut self, id: usize, needed_at: Span) -> Outcome<Place> {
        let done = self.remembered(Task::Declaration(id), needed_at, |this| {
            let Declaration { ref written, ref name, scope, span, .. } = this.declarations[id];
            let (written, name) = (written.clone(), name.clone());
            let shape = this.shape(&written, At::statically(scope))?;
            let lengths = shape.dimensions.iter().map(|(first, last)| (last - first + 1) as usize);
            let elements = lengths.fold(1, usize::saturating_mul);
            limits::ARRAY_ELEMENTS.check(elements, span)?;
            let first = this.variables.len();
            let entity = this.build(id, name, &shape.dimensions, &shape.domain)?;
            this.declarations[id].variables = first..this.variables.len();
            Ok(Place::Entity(entity))
        });
        Ok(done?.place)
    }

    fn build(&mut self, id: usize, path: String, dimensions: &[(i64, i64)], domain: &Domain) -> Outcome<Entity> {
        let Declaration { nature, span, .. } = self.declarations[id];
        let Some((&(first, last), inner)) = dimensions.split_first() else {
            *if nature == Nature::Input {
                &mut self.counts.input_variables
            } else {
                &mut self.counts.state_variables
            } += 1;
            return self.add_variable(path, nature, domain.clone(), span).map(Entity::Variable);
        };
        let scope = self.scopes.len();
        self.scopes.push(Scope { path, ..Scope::default() });
        for key in (first..=last).map(Key::Index) {
            let element = with_stack(|| self.build(id, self.full_name(scope, key), inner, domain))?;
            self.declare(scope, key, element, span)?;
        }
        Ok(Entity::Scope(scope))
    }

    fn shape(&mut self, mut written: &Type, at: At) -> Outcome<Shape> {
        let mut dimensions = Vec::new();
        let domain = loop {
            written = match written {
                Type::Boolean => break Domain::Boolean,
                Type::Range(low, high) => {
                    break self.range(low, high, at).map(|(low, high)| Domain::Range(low, high))?;
                }
                Type::Enumeration(constants) => break enumeration(constants),
                Type::Word { width, signed } => break Domain::Word { width: self.width(width, at)?, signed: *signed },
                Type::Array(first, last, element) => {
                    dimensions.push(self.range(first, last, at)?);
                    element
                }
                Type::Memory(width, element) => {
                    dimensions.push((0, (1 << self.width(width, at)?.min(32)) - 1));
                    element
                }
            };
        };
        Ok(Shape { dimensions, domain })
    }

    pub(super) fn range(&mut self, low: &Expression, high: &Expression, at: At) -> Outcome<(i64, i64)> {
        let (first, last) = (self.constant(low, at)?, self.constant(high, at)?);
        if first > last {
            return Err(error("range", format!("the range {first}..{last} is empty"), low.span.to(high.span)).into());
        }
        Ok((first, last))
    }

    pub(super) fn width(&mut self, width: &Expression, at: At) -> Outcome<usize> {
        let bits = self.constant(width, at)?;
        if bits < 1 {
            return Err(error("range", format!("a word has at least one bit, but this is {bits}"), width.span).into());
        }
        limits::WORD_WIDTH.check(bits as usize, width.span)?;
        Ok(bits as usize)
    }
}

/// Integers without gaps are a range, which is cheaper to compute with.
fn enumeration(constants: &[Constant]) -> Domain {
    let table = Table::new(constants.iter().copied());
    let values = || table.integers().map(|(value, _)| value);
    match values().min().zip(values().max()) {
        Some((low, high)) if table.class == Class::Integer && high - low + 1 == table.constants.len() as i64 => {
            Domain::Range(low, high)
        }
        _ => Domain::Listed(table),
    }
}
