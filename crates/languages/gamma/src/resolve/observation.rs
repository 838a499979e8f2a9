//! The names in properties. Each is tried as everything that it could be, and must come out as one thing.

use fusee_core::{Diagnostic, Span};
use fusee_machine::model::*;

use super::globals::Sort;
use super::scenario::Place;
use super::statechart::find_state;
use super::{Resolver, Typed, find, mistyped, unknown};
use crate::tree::{self, Observed};

/// A model with more instances cannot be run.
const MAX_PLACES: usize = 10_001;
const MAX_CANDIDATES: usize = 5;

struct Reading {
    /// How to write it so that it can mean nothing else.
    spelling: String,
    value: Result<Expression, Diagnostic>,
}

/// What is asked for: `names`, and then perhaps `::parameter`.
#[derive(Clone, Copy)]
struct Wanted<'n> {
    what: Observed,
    names: &'n [Name],
    parameter: Option<&'n Name>,
    span: Span,
}

impl Resolver<'_> {
    /// What a name with dots stands for in a requirement.
    pub fn watched(&mut self, Name { text, span }: &Name) -> Result<Expression, Diagnostic> {
        let names: Vec<Name> = text.split('.').map(|text| Name { text: text.into(), span: *span }).collect();
        self.scope.sees_inputs = true;
        let found = self.isolated(|this| this.observed(Observed::Anything, &names, None, None));
        self.scope.sees_inputs = false;
        found.map(|(kind, ty)| Expression { kind, ty, span: *span })
    }

    pub(super) fn observed(
        &mut self,
        what: Observed,
        names: &[Name],
        parameter: Option<&Name>,
        hint: Option<&Type>,
    ) -> Typed {
        let span = names[0].span.to(parameter.unwrap_or(&names[names.len() - 1]).span);
        let (wanted, top) = (Wanted { what, names, parameter, span }, self.top());
        let mut readings = self.readings(&top, wanted);
        let inside = self.without_own_name(names).filter(|_| readings.is_empty());
        if readings.is_empty() {
            readings = self.places().iter().flat_map(|place| self.readings(place, wanted)).collect();
            readings.extend(inside.iter().flat_map(|names| self.readings(&top, Wanted { names, ..wanted })));
        }
        if what == Observed::Anything {
            readings.extend(self.global_readings(names, span));
        }
        let mut seen = foldhash::HashSet::default();
        readings.retain(|reading| seen.insert(reading.spelling.clone()));
        // Where an enum is expected, what is none gives way.
        if let Some(ty @ Type::Enum(_)) = hint {
            let fits = |reading: &Reading| reading.value.as_ref().is_ok_and(|value| value.ty == *ty);
            if readings.iter().any(fits) {
                readings.retain(fits);
            }
        }
        // A Yakindu chart that runs as procedures has a literal for each state, which is no condition.
        let is = |reading: &Reading, test: fn(&Expression) -> bool| reading.value.as_ref().is_ok_and(test);
        if readings.iter().any(|reading| is(reading, |value| value.ty == Type::Boolean)) {
            readings.retain(|reading| !is(reading, |value| matches!(value.kind, ExpressionKind::Literal(_))));
        }
        let value = match readings.len() {
            0 if inside.is_some() && self.instances_called(&top, &names[0].text).is_empty() => {
                Err(self.not_found(&top, Wanted { names: &inside.unwrap_or_default(), ..wanted }))
            }
            0 => Err(self.not_found(&top, wanted)),
            1 => readings.remove(0).value,
            _ => Err(ambiguous(wanted, &readings)),
        };
        self.reported(value).map(|value| (value.kind, value.ty))
    }

    /// Gamma calls the top component `self`, or after its type, which may then begin a flattened name.
    fn without_own_name(&self, names: &[Name]) -> Option<Vec<Name>> {
        let (first, own) = (&names[0], &self.library.components[self.top().1].name.text);
        if first.text == "self" || first.text.eq_ignore_ascii_case(own) {
            return Some(names[1..].to_vec());
        }
        let text = first.text.strip_prefix(own)?.strip_prefix('_')?.into();
        Some([&[Name { text, span: first.span }], &names[1..]].concat())
    }

    /// The component under test, and every instance in it.
    pub(super) fn places(&self) -> Vec<Place> {
        let (mut places, mut next) = (vec![self.top()], 0);
        while let Some((path, component)) = places.get(next).filter(|_| places.len() < MAX_PLACES).cloned() {
            let instances = self.library.components[component].instances().iter().enumerate();
            places.extend(instances.map(|(index, one)| ([&path[..], &[index]].concat(), one.component)));
            next += 1;
        }
        places
    }

    /// Constants and the literals of enums.
    fn global_readings(&mut self, names: &[Name], span: Span) -> Vec<Reading> {
        let (name, mut readings) = (&names[0], Vec::new());
        if self.library.components[self.top().1].parameters.iter().any(|one| one.name.text == name.text) {
            let refusal =
                Diagnostic::error("unobservable", format!("a property cannot read the parameter `{}`", name.text));
            readings.push(Reading {
                spelling: format!("the parameter {}", name.text),
                value: Err(refusal.at(span).hint("write its value")),
            });
        }
        if self.is_global(name, Sort::Constant) {
            let whole = tree::Expression { kind: tree::ExpressionKind::Name(name.clone()), span };
            let value = self.isolated(|this| this.expression(&whole)).and_then(|whole| self.fields(whole, &names[1..]));
            readings.push(Reading { spelling: format!("the constant {}", name.text), value });
        }
        for (id, one) in self.library.enums.iter().enumerate() {
            let literal = match names {
                [literal] => literal,
                [ty, literal] if ty.text == one.name.text => literal,
                _ => continue,
            };
            if let Some(index) = one.literals.iter().position(|known| known.text == literal.text) {
                let value = Ok(Expression { kind: ExpressionKind::Literal(index), ty: Type::Enum(id), span });
                let package = &self.library.packages[one.package].text;
                readings.push(Reading { spelling: format!("{}::{} of {package}", one.name.text, literal.text), value });
            }
        }
        readings
    }

    fn readings(&self, place: &Place, wanted: Wanted) -> Vec<Reading> {
        let Some((first, rest)) = wanted.names.split_first() else { return Vec::new() };
        let inner = self.instances_called(place, &first.text);
        let mut readings: Vec<_> =
            inner.iter().flat_map(|inner| self.readings(inner, Wanted { names: rest, ..wanted })).collect();
        if matches!(wanted.what, Observed::Anything | Observed::Event) {
            readings.extend(self.output_reading(place, wanted));
        }
        let Some((path, chart)) = self.chart_at(place).filter(|_| wanted.parameter.is_none()) else { return readings };
        let (span, prefix) = (wanted.span, self.spelled(&path));
        let within = |kind, ty: &Type| {
            let inner = Expression { kind, ty: ty.clone(), span };
            Expression { kind: ExpressionKind::Within(path.clone(), inner.into()), ty: ty.clone(), span }
        };
        if matches!(wanted.what, Observed::Anything | Observed::State) {
            match find_state(chart, wanted.names) {
                Err(error) if error.code == "unknown-name" => {}
                found => {
                    let names: Vec<_> = wanted.names.iter().map(|name| name.text.as_str()).collect();
                    let value = found.map(|state| within(ExpressionKind::InState(state), &Type::Boolean));
                    readings.push(Reading { spelling: format!("state {prefix}{}", names.join(".")), value });
                }
            }
        }
        if matches!(wanted.what, Observed::Anything | Observed::Variable)
            && let Ok(index) = find("variable", first, &chart.variables, |variable| &variable.name)
            && (rest.is_empty() || matches!(chart.variables[index].ty, Type::Record(_)))
        {
            let variable = &chart.variables[index];
            let value = match variable.is_transient {
                true => Err(invisible(span, format!("the transient variable `{}`", first.text))),
                false => self.fields(within(ExpressionKind::Variable(index), &variable.ty), rest),
            };
            readings.push(Reading { spelling: format!("variable {prefix}{}", first.text), value });
        }
        readings
    }

    /// `port.event`, `port.event::parameter` or `port.event.parameter`
    fn output_reading(&self, (path, component): &Place, wanted: Wanted) -> Option<Reading> {
        let ([port_name, event_name, rest @ ..], span) = (wanted.names, wanted.span) else { return None };
        let ports = &self.library.components[*component].ports;
        let port = find("port", port_name, ports, |port| &port.name).ok()?;
        let events = ports[port].events(&self.library);
        let event = EventRef { port, event: find("event", event_name, events, |event| &event.name).ok()? };
        let (declared, name) = (&events[event.event], format!("{}.{}", port_name.text, event_name.text));
        let placed = |kind, ty: &Type| {
            let inner = Expression { kind, ty: ty.clone(), span };
            match path.is_empty() {
                true => inner,
                false => Expression { kind: ExpressionKind::Within(path.clone(), inner.into()), ty: ty.clone(), span },
            }
        };
        let members: Vec<_> = rest.iter().chain(wanted.parameter).cloned().collect();
        let value = match members.split_first() {
            _ if !(ports[port].direction(declared).is_output() || self.scope.sees_inputs && path.is_empty()) => {
                Err(invisible(span, format!("the input `{name}`"))
                    .hint("ask about the output that feeds it, or about a state or variable that it changes"))
            }
            None => Ok(placed(ExpressionKind::Present(event), &Type::Boolean)),
            Some((parameter, fields)) => find("parameter", parameter, &declared.parameters, |slot| &slot.name)
                .and_then(|index| {
                    self.fields(placed(ExpressionKind::Argument(event, index), &declared.parameters[index].ty), fields)
                }),
        };
        Some(Reading { spelling: format!("event {}{name}", self.spelled(path)), value })
    }

    fn fields(&self, whole: Expression, names: &[Name]) -> Result<Expression, Diagnostic> {
        names.iter().try_fold(whole, |record, name| {
            let fields = if let Type::Record(id) = record.ty { &self.library.records[id].fields[..] } else { &[] };
            let (index, span) = (find("field", name, fields, |field| &field.name)?, record.span);
            Ok(Expression { kind: ExpressionKind::Field(record.into(), index), ty: fields[index].ty.clone(), span })
        })
    }

    /// The instances of a path, each followed by a dot, without those that adapters wrap.
    fn spelled(&self, path: &[usize]) -> String {
        let (mut component, mut text) = (&self.library.components[self.top().1], String::new());
        for &index in path {
            let instance = &component.instances()[index];
            if !matches!(component.body, Body::Adapter(_)) {
                text.extend([&instance.name.text, "."]);
            }
            component = &self.library.components[instance.component];
        }
        text
    }

    /// Blames the first name that leads nowhere.
    fn not_found(&self, place: &Place, wanted: Wanted) -> Diagnostic {
        let Some((first, rest)) = wanted.names.split_first() else {
            return mistyped(wanted.span, "this is an instance").hint("go on to a state, a variable or an output");
        };
        if let Some(inner) = self.instances_called(place, &first.text).first() {
            return self.not_found(inner, Wanted { names: rest, ..wanted });
        }
        let component = &self.library.components[place.1];
        if let Ok(port) = find("port", first, &component.ports, |port| &port.name) {
            let events = component.ports[port].events(&self.library).iter().map(|event| event.name.text.as_str());
            return match rest.first() {
                Some(event) if matches!(wanted.what, Observed::Anything | Observed::Event) => {
                    unknown("event", event, events)
                }
                _ => mistyped(first.span, format!("`{}` is a port", first.text)).hint("write `port.event`"),
            };
        }
        let mut known: Vec<_> = component.ports.iter().map(|port| &port.name).collect();
        let wrapped = self.unwrapped(place).1;
        known.extend(
            [component, &self.library.components[wrapped]].iter().flat_map(|one| one.instances()).map(|one| &one.name),
        );
        if let Some((_, chart)) = self.chart_at(place) {
            let regions = || chart.regions.iter().map(|region| &region.name);
            let is_qualified = !rest.is_empty() && regions().any(|region| region.text == first.text);
            if let (true, Err(error)) = (is_qualified, find_state(chart, wanted.names)) {
                return error;
            }
            known.extend(regions().chain(chart.variables.iter().map(|variable| &variable.name)));
            known.extend(chart.nodes.iter().filter(|node| node.kind.is_state()).map(|node| &node.name));
        }
        if place.0.is_empty() {
            known.extend(self.library.constants.iter().map(|constant| &constant.name));
            known.extend(self.library.enums.iter().flat_map(|one| &one.literals));
        }
        let what = match wanted.what {
            _ if !rest.is_empty() => "instance, region or port",
            Observed::State => "state",
            Observed::Variable => "variable",
            Observed::Anything | Observed::Event => "state, variable or constant",
        };
        unknown(what, first, known.into_iter().map(|name| name.text.as_str()))
    }
}

fn invisible(span: Span, what: String) -> Diagnostic {
    Diagnostic::error("unobservable", format!("a property cannot see {what}, which is cleared when a step ends"))
        .at(span)
}

fn ambiguous(wanted: Wanted, readings: &[Reading]) -> Diagnostic {
    let names: Vec<_> = wanted.names.iter().map(|name| name.text.as_str()).collect();
    let shown: Vec<_> = readings.iter().take(MAX_CANDIDATES).map(|reading| format!("`{}`", reading.spelling)).collect();
    let more = if readings.len() > shown.len() { " and more" } else { "" };
    let message = format!("`{}` can mean {}{more}", names.join("."), shown.join(" or "));
    Diagnostic::error("ambiguous", message).at(wanted.span).hint("write the one that is meant")
}
