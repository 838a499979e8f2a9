//! What the names in texts stand for.

use fusee_core::{Diagnostic, Span};
use fusee_syntax::suggest;

use super::arithmetic::Value;
use super::code::Code;
use super::declarations::{Event, Symbol, Type};
use super::{Style, Translated, Translation, unsupported};
use crate::chart::VertexId;
use crate::tree::{Direction, Expression, ExpressionKind, Path, Trigger};

fn misused(path: &Path, complaint: &str) -> Diagnostic {
    Diagnostic::error("type", format!("`{path}` {complaint}")).at(path.span())
}

impl Translation<'_> {
    pub(super) fn symbol(&self, path: &Path) -> Translated<Symbol> {
        let found = match &path.0[..] {
            [name] => self.plan.local(&name.text).or(self.symbols.get(&("", name.text.as_str())).copied()),
            [interface, name] => self.symbols.get(&(interface.text.as_str(), name.text.as_str())).copied(),
            _ => None,
        };
        found.ok_or_else(|| {
            let full =
                |(interface, name): &(&str, &str)| format!("{interface}.{name}").trim_start_matches('.').to_string();
            let error = Diagnostic::error("unknown-name", format!("`{path}` is not declared")).at(path.span());
            let known: Vec<_> = self.symbols.keys().map(full).collect();
            suggest(error, &path.to_string(), known.iter().map(String::as_str))
        })
    }

    pub(super) fn event(&self, path: &Path) -> Translated<usize> {
        if let Symbol::Event(event) = self.symbol(path)? { Ok(event) } else { Err(misused(path, "is not an event")) }
    }

    pub(super) fn assignable(&self, path: &Path) -> Translated<Value> {
        match self.symbol(path)? {
            Symbol::Variable(id) if !self.variables[id].is_constant => {
                Ok(Value::atom(&self.variables[id].name, self.variables[id].ty))
            }
            _ => Err(misused(path, "is not a variable")),
        }
    }

    /// First values are computed before there are any states and events.
    pub(super) fn only_data(&self, expression: &Expression) -> Translated<()> {
        let is_data = |part: &&Expression| match &part.kind {
            ExpressionKind::Reference(path, _) => matches!(self.symbol(path), Ok(Symbol::Variable(_)) | Err(_)),
            kind => !matches!(kind, ExpressionKind::Active(_) | ExpressionKind::ValueOf(_)),
        };
        let other = expression.parts().into_iter().find(|part| !is_data(part));
        other.map_or(Ok(()), |part| Err(unsupported("first values that read states, events or operations", part.span)))
    }

    pub(super) fn reference(
        &mut self,
        path: &Path,
        arguments: Option<&[Expression]>,
        code: &mut Code,
    ) -> Translated<Value> {
        if let Some(value) = self.test_reference(path, arguments.unwrap_or_default(), code)? {
            return Ok(value);
        }
        match self.symbol(path)? {
            Symbol::Operation(id) if self.style == Style::Test => {
                self.call_mocked(id, arguments.unwrap_or_default(), path.span(), code)
            }
            Symbol::Operation(_) => {
                Err(unsupported(&format!("operations outside tests, such as `{path}`,"), path.span()))
            }
            _ if arguments.is_some() => Err(misused(path, "is not an operation")),
            Symbol::Variable(id)
                if !self.variables[id].is_constant && self.first_unset.is_some_and(|first| id >= first) =>
            {
                Ok(Value::atom(self.default_value(self.variables[id].ty), self.variables[id].ty))
            }
            Symbol::Variable(id) => Ok(Value::atom(&self.variables[id].name, self.variables[id].ty)),
            Symbol::Event(id) if self.is_procedural() => Ok(Value::atom(&self.events[id].flag, Type::Boolean)),
            Symbol::Event(_) => Ok(Value::atom(format!("({}::)", self.at_port(path, Direction::In)?), Type::Boolean)),
        }
    }

    /// `port.event`, for a chart that keeps its shape.
    pub(super) fn at_port(&self, path: &Path, wanted: Direction) -> Translated<String> {
        let Event { direction, at_port, .. } = &self.events[self.event(path)?];
        let feature = match (direction, at_port) {
            (Direction::Internal, _) => "internal events",
            (Direction::Out, _) if wanted == Direction::In => "reactions to the statechart's own outputs",
            (Direction::In, _) if wanted == Direction::Out => "inputs that the statechart raises itself",
            (_, Some(at_port)) => return Ok(at_port.clone()),
            (_, None) => {
                return Err(misused(path, "is mapped to no Gamma event").hint("map its interface in the .ggen file"));
            }
        };
        Err(unsupported(&format!("in Gamma's import, {feature}"), path.span()))
    }

    pub(super) fn value_of(&mut self, path: &Path) -> Translated<Value> {
        match &self.events[self.event(path)?] {
            Event { ty: Type::Void, .. } => Err(misused(path, "has no value")),
            Event { value, ty, .. } if self.is_procedural() => Ok(Value::atom(value, *ty)),
            Event { parameter, ty, .. } => {
                let event = self.at_port(path, Direction::In)?;
                let parameter = parameter.as_ref().ok_or_else(|| misused(path, "has no parameter in Gamma"))?;
                Ok(Value::atom(format!("{event}::{parameter}"), *ty))
            }
        }
    }

    pub(super) fn raise(
        &mut self,
        path: &Path,
        value: Option<&Expression>,
        span: Span,
        code: &mut Code,
    ) -> Translated<Value> {
        let id = self.event(path)?;
        let value = match (self.events[id].ty, value) {
            (Type::Void, None) => None,
            (Type::Void, Some(_)) => return Err(misused(path, "has no value")),
            (_, None) => return Err(misused(path, "needs a value").hint(format!("write `raise {path} : VALUE`"))),
            (ty, Some(value)) => Some(self.typed(value, ty, code)?.text),
        };
        if self.is_procedural() {
            self.raise_in_procedure(id, value, span, code)?;
        } else {
            code.line(span, raising(&self.at_port(path, Direction::Out)?, value.as_deref()));
        }
        Ok(Value::atom("", Type::Void))
    }

    pub(super) fn active(&mut self, path: &Path) -> Translated<Value> {
        let state = self.state(path)?;
        match self.style {
            Style::Imported => Ok(Value::atom(format!("in-state({})", self.qualified(state)), Type::Boolean)),
            // While a transition fires, the two differ in what is active.
            Style::Simple => Err(unsupported("references to states", path.span())),
            Style::Procedures | Style::Test => Ok(self.is_active(state)),
        }
    }

    pub(super) fn qualified(&self, state: VertexId) -> String {
        format!("{}.{}", self.drawn.regions[self.chart.vertices[state].region], self.drawn.vertices[state])
    }

    /// The state whose full name ends in this path. Of several, the one that is named from nearest to the text wins.
    pub(super) fn state(&self, path: &Path) -> Translated<VertexId> {
        let chart = self.chart;
        let full_name = |vertex: VertexId| {
            let own = |vertex: VertexId| [chart.state_name(vertex), chart.region_name(chart.vertices[vertex].region)];
            let inside_out: Vec<_> = chart.ancestry(vertex).flat_map(own).collect();
            chart.full_name().split('.').map(String::from).chain(inside_out.into_iter().rev()).collect::<Vec<_>>()
        };
        let (written, here): (Vec<_>, _) =
            (path.0.iter().map(|name| name.text.clone()).collect(), self.context.map(full_name));
        let nearness = |state: VertexId| {
            let name = full_name(state);
            let rest = name.strip_suffix(&written[..])?;
            Some((here.as_ref().filter(|here| here.starts_with(rest)).map(|_| rest.len()), state))
        };
        let namesakes = written.last().and_then(|name| self.states.get(name));
        let mut found: Vec<_> = namesakes.into_iter().flatten().copied().filter_map(nearness).collect();
        found.sort();
        match found[..] {
            [] => Err(Diagnostic::error("unknown-name", format!("there is no state `{path}`")).at(path.span())),
            [.., (second, _), (first, state)] if first == second => {
                let error = Diagnostic::error("ambiguous", format!("several states are called `{path}`"));
                Err(error.at(path.span()).hint(format!("write, for example, `{}`", full_name(state).join("."))))
            }
            [.., (_, state)] => Ok(state),
        }
    }

    /// A value that is read only by reactions to its event need not be remembered.
    pub(super) fn find_lasting_values(&mut self) {
        for reaction in self.chart.owners().flat_map(|owner| self.chart.all_reactions_of(owner)) {
            let cause =
                if let [Trigger::Event(cause)] = &reaction.triggers[..] { self.event(cause).ok() } else { None };
            let amounts = reaction.timers().map(|timer| &timer.duration.amount);
            for part in reaction.guard.iter().chain(&reaction.effects).chain(amounts).flat_map(Expression::parts) {
                if let ExpressionKind::ValueOf(path) = &part.kind
                    && let Ok(event) = self.event(path)
                {
                    self.events[event].is_lasting |= cause != Some(event);
                }
            }
        }
    }
}

pub fn raising(event: &str, value: Option<&str>) -> String {
    format!("raise {event}{};", value.map(|value| format!("({value})")).unwrap_or_default())
}
