//! What an analysis says about its component: arguments, periods and the parts to cover.

use foldhash::HashSet;
use fusee_core::{Diagnostic, Span};
use fusee_machine::model::*;

use super::globals::Sort;
use super::statechart::find_state;
use super::{Resolved, Resolver, Scope, find, mistyped, unknown};
use crate::tasks::{self, InstancePeriod, PartKind};
use crate::tree;

/// A bound is missing if it cannot be counted in nanoseconds.
pub fn period(bounds: [Option<i64>; 2], span: Span) -> Result<Period, Diagnostic> {
    match bounds {
        [Some(least), Some(most)] if least <= most => Ok(Period { least, most }),
        [Some(_), Some(_)] => Err(mistyped(span, "the least period is longer than the longest")),
        _ => Err(Diagnostic::error("limit", "this period is too long, or finer than a nanosecond").at(span)),
    }
}

impl Resolver<'_> {
    pub fn component_called(&mut self, name: &Name) -> Resolved<ComponentId> {
        self.item(name, Sort::Component)
    }

    /// What is resolved from now on is about this component.
    pub fn focus(&mut self, component: ComponentId) {
        self.scope = Scope { tested: Some(component), pure_place: Some("a property"), ..Scope::default() };
    }

    pub fn instance_names(&self) -> HashSet<String> {
        let components: HashSet<_> = self.places().into_iter().map(|(_, component)| component).collect();
        let instances = components.into_iter().flat_map(|component| self.library.components[component].instances());
        instances.map(|instance| instance.name.text.clone()).collect()
    }

    /// A literal needs no type before it here.
    pub fn top_arguments(&mut self, component: ComponentId, given: &tasks::Reference) -> Resolved<Vec<Expression>> {
        let Component { name, parameters, .. } = &self.library.components[component];
        if parameters.len() != given.arguments.len() {
            let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.text.as_str()).collect();
            let error = Diagnostic::error("usage", format!("{} needs one value for each of its parameters", name.text));
            let hint = format!("write --component '{}({})'", name.text, names.join(", "));
            return self.fail(error.at(given.name.span).hint(hint));
        }
        let as_literal = |(parameter, argument): (&Slot, &tree::Expression)| match (&parameter.ty, &argument.kind) {
            (Type::Enum(_), tree::ExpressionKind::Name(name)) if !self.is_global(name, Sort::Constant) => {
                tree::Expression { kind: tree::ExpressionKind::Literal(name.clone()), span: argument.span }
            }
            _ => argument.clone(),
        };
        let arguments: Vec<_> = parameters.iter().zip(&given.arguments).map(as_literal).collect();
        self.component_arguments(&given.name, component, &arguments)
    }

    pub fn timing(&mut self, periods: &[InstancePeriod]) -> Resolved<Timing> {
        let mut resolved: Vec<(InstancePath, Period)> = Vec::new();
        for one in periods {
            let [least, most] = [self.nanoseconds(&one.bounds[0])?, self.nanoseconds(&one.bounds[1])?];
            let period = self.reported(period([least, most], one.span))?;
            let (path, _) = self.reported(self.place(&one.instance))?;
            if resolved.iter().any(|(other, _)| other.starts_with(&path) || path.starts_with(other)) {
                return self.fail(Diagnostic::error("duplicate", "an instance is given two periods").at(one.span));
            } else if !self.is_scheduled_freely(&path) {
                let message = "only the instances of an `async` composite can have periods of their own";
                return self.fail(Diagnostic::error("unsupported", message).at(one.span).hint("give one for `top`"));
            }
            resolved.push((path, period));
        }
        Ok(match &resolved[..] {
            [] => Timing::Free,
            [(path, period)] if path.is_empty() => Timing::Periodic(*period),
            _ => Timing::PerInstance(resolved),
        })
    }

    fn nanoseconds(&mut self, duration: &tree::Duration) -> Resolved<Option<i64>> {
        self.duration(duration)?;
        Ok(i64::from(self.known_integer(&duration.amount)?).checked_mul(duration.unit.nanoseconds()))
    }

    fn is_scheduled_freely(&self, path: &[usize]) -> bool {
        let descend = |component: ComponentId, &index: &usize| match &self.library.components[component].body {
            Body::Composite(Composite { composition: Composition::Async, instances, .. }) => {
                Some(instances[index].component)
            }
            _ => None,
        };
        path.iter().try_fold(self.top().1, descend).is_some()
    }

    pub fn coverage(&mut self, tree: &tasks::Coverage) -> Resolved<Coverage> {
        let mut parts = |parts| self.all(parts, |this, part| this.reported(this.part(part)));
        Ok(Coverage { criterion: tree.criterion, include: parts(&tree.include)?, exclude: parts(&tree.exclude)? })
    }

    fn part(&self, part: &tasks::Part) -> Result<Part, Diagnostic> {
        let place = self.place(&part.instance)?;
        let Some(name) = part.member.first() else { return Ok(Part { instance: place.0, member: None }) };
        if part.kind == PartKind::Port {
            let port = find("port", name, &self.library.components[place.1].ports, |port| &port.name)?;
            return Ok(Part { instance: place.0, member: Some(Member::Port(port)) });
        }
        let (instance, chart) = self.chart_named(&place, &part.instance)?;
        let member = match part.kind {
            PartKind::State => Member::State(find_state(chart, &part.member)?),
            PartKind::Variable => Member::Variable(find("variable", name, &chart.variables, |one| &one.name)?),
            _ => {
                let ids = || chart.transitions.iter().map(|one| one.id.as_ref().map(|id| id.text.as_str()));
                let found = ids().position(|id| id == Some(&name.text));
                Member::Transition(found.ok_or_else(|| unknown("transition", name, ids().flatten()))?)
            }
        };
        Ok(Part { instance, member: Some(member) })
    }
}
