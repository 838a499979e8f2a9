//! How queries look into processes: `P.location`, `P(i).variable`.

use std::ops::Range;
use std::sync::Arc;

use fusee_core::{Diagnostic, Span};
use fusee_program::{Expr, Interval, Operator, Shape};
use fusee_syntax::{ScopeId, suggest};

use super::value::Value;
use super::{Elaborator, Symbol, every};
use crate::tree::{Name, Term, TermKind};

/// The names within one process.
pub struct Instance {
    pub scope: ScopeId,
    pub locations: Arc<foldhash::HashMap<String, usize>>,
}

/// The processes that one entry of the system line makes: one for each combination of its free parameters, with the
/// last parameter changing fastest.
pub struct Family {
    pub processes: Range<usize>,
    pub parameters: Vec<(Shape, Interval)>,
}

/// `P` or `P(arguments)`.
pub struct Named<'t> {
    family: Arc<Family>,
    name: &'t Name,
    arguments: &'t [Term],
    span: Span,
}

type Visit<'v, 'a> = dyn FnMut(&mut Elaborator<'a>, usize) -> Option<Value> + 'v;

impl<'a> Elaborator<'a> {
    pub(super) fn processes_named<'t>(&self, term: &'t Term) -> Option<Named<'t>> {
        let (name, arguments) = match &term.kind {
            TermKind::Name(name) => (name, &[][..]),
            TermKind::Call(callee, arguments) if let TermKind::Name(name) = &callee.kind => (name, &arguments[..]),
            _ => return None,
        };
        match self.find(&name.text)? {
            Symbol::Processes(family) => Some(Named { family: family.clone(), name, arguments, span: term.span }),
            _ => None,
        }
    }

    pub(super) fn member_value(&mut self, processes: Named, name: &Name) -> Option<Value> {
        self.for_process(processes, &mut |this, process| {
            let symbol = this.member(process, name)?;
            this.symbol_value(name, symbol)
        })
    }

    /// A location is given as the test for it.
    pub(super) fn member(&mut self, process: usize, name: &Name) -> Option<Symbol> {
        let (Instance { scope, locations }, process) =
            (&self.names.instances[process], &self.network.processes[process]);
        if let Some(symbol) = self.names.scopes.own(*scope, &name.text) {
            return Some(symbol.clone());
        }
        if let Some(&index) = locations.get(&name.text) {
            let test = Expr::binary(Operator::Equal, Expr::load(process.cell), Expr::Int(index as i32), name.span);
            return Some(Symbol::Value(Value::Int(test)));
        }
        let message = format!("`{}` has no location or variable `{}`", process.name, name.text);
        let known = self.names.scopes.own_names(*scope).chain(locations.keys().map(String::as_str));
        let mut error = suggest(Diagnostic::error("unknown-name", message).at(name.span), &name.text, known);
        if matches!(self.find(&name.text), Some(Symbol::Value(_) | Symbol::Function(_))) {
            error = error.hint(format!("`{}` is global: write it without a process", name.text));
        }
        self.fail(error)
    }

    /// Points out a process that has what a query names without one.
    pub(super) fn hint_at_member(&self, error: Diagnostic, name: &str) -> Diagnostic {
        let owns = |instance: &Instance| {
            instance.locations.contains_key(name) || self.names.scopes.own(instance.scope, name).is_some()
        };
        match self.names.instances.iter().position(owns).filter(|_| self.context == super::Context::Query) {
            Some(owner) => error.hint(format!("did you mean `{}.{name}`?", self.network.processes[owner].name)),
            None => error,
        }
    }

    /// What `visit` gives for the process that is named. If that depends on the state, it is a choice among them all.
    pub(super) fn for_process(&mut self, named: Named, visit: &mut Visit<'_, 'a>) -> Option<Value> {
        let Named { family, name, arguments, span } = named;
        self.arity(name, family.parameters.len(), arguments.len(), span)?;
        let indices =
            every(arguments.iter().zip(&family.parameters).map(|(term, parameter)| self.index(term, parameter)))?;
        let mut position = Expr::Int(0);
        for (index, (_, range)) in indices.into_iter().zip(&family.parameters) {
            let earlier = self.arithmetic(Operator::Multiply, position, Expr::Int(range.count() as i32), span);
            let offset = self.arithmetic(Operator::Subtract, index, Expr::Int(range.low), span);
            position = self.arithmetic(Operator::Add, earlier, offset, span);
        }
        let first = family.processes.start;
        match position {
            Expr::Int(position) => visit(self, first + position as usize),
            _ if self.quantifiers.loops > 0 => {
                self.quantifiers.needs_constants = true;
                None
            }
            // There is nothing to choose, but the position must still be evaluated, since it may be a fault.
            _ if family.processes.len() == 1 || self.is_sure_fault(&position) => {
                let (any, again) = (visit(self, first)?, visit(self, first)?);
                self.conditional(position, any, again, span)
            }
            _ => self.choose_process(&position, first, 0..family.processes.len(), visit, span),
        }
    }

    fn is_sure_fault(&mut self, expr: &Expr) -> bool {
        self.program().is_constant(expr) && self.program().evaluate(expr).is_err()
    }

    fn index(&mut self, term: &Term, (shape, range): &(Shape, Interval)) -> Option<Expr> {
        let value = self.value(term)?;
        // The processes of a scalar set are shown with numbers, so they can be named with numbers.
        let index = match self.read(value) {
            Value::Int(index) => index,
            other => self.converted(other, shape, term.span)?,
        };
        if let (TermKind::Int(_), Expr::Int(number)) = (&term.kind, &index) {
            let message = || format!("there is no such process: {number} is outside the range {range}");
            self.require(range.contains(*number), || Diagnostic::error("range", message()).at(term.span))?;
        }
        Some(self.checked(index, *range, term.span))
    }

    fn choose_process(
        &mut self,
        position: &Expr,
        first: usize,
        among: Range<usize>,
        visit: &mut Visit<'_, 'a>,
        span: Span,
    ) -> Option<Value> {
        self.spend_on_copy(position, span)?;
        if among.len() == 1 {
            return visit(self, first + among.start);
        }
        let middle = among.start + among.len() / 2;
        let lower = self.choose_process(position, first, among.start..middle, visit, span)?;
        let upper = self.choose_process(position, first, middle..among.end, visit, span)?;
        let is_lower = Expr::binary(Operator::Less, position.clone(), Expr::Int(middle as i32), span);
        self.conditional(is_lower, lower, upper, span)
    }
}
