//! Interfaces and ports.

use super::code::{Code, Package};
use super::declarations::Type;
use super::names::{Names, escaped};
use super::{Style, Translated, Translation, unsupported};
use crate::Chart;
use crate::tree::{Direction, Member, MemberKind, Name, Scope};

/// What a `.ggen` file says about a chart, with its names looked up.
pub struct Mapping {
    pub package: String,
    pub statechart: String,
    pub imports: Vec<Name>,
    pub ports: Vec<MappedPort>,
}

pub struct MappedPort {
    /// That of Yakindu's interface.
    pub name: Name,
    pub interface: String,
    pub is_provided: bool,
    pub events: Vec<MappedEvent>,
}

pub struct MappedEvent {
    pub yakindu: String,
    pub gamma: String,
    pub parameter: Option<String>,
}

impl Mapping {
    /// Maps each named interface to the one that [`interfaces`] makes of it.
    pub fn identity(chart: &Chart) -> Self {
        let event = |Member { name, .. }: &Member| MappedEvent {
            yakindu: name.text.clone(),
            gamma: name.text.clone(),
            parameter: Some(parameter_of(name)),
        };
        let port = |Scope { name, members }: &Scope| MappedPort {
            name: name.clone(),
            interface: name.text.clone(),
            is_provided: true,
            events: members.iter().map(event).collect(),
        };
        let ports = chart.definitions.scopes.iter().filter(|scope| !scope.name.text.is_empty()).map(port).collect();
        Self { package: chart.name.text.clone(), statechart: chart.name.text.clone(), imports: Vec::new(), ports }
    }
}

/// What stands for the interface without a name.
const UNNAMED: &str = "Default";

fn parameter_of(event: &Name) -> String {
    escaped(&format!("{}Value", event.text))
}

/// `ty` is missing if the event has no value.
fn event_line(name: &Name, direction: Direction, is_persistent: bool, ty: Option<&str>) -> String {
    let direction = if direction == Direction::In { "in" } else { "out" };
    let persistence = if is_persistent { " persistent" } else { "" };
    let parameter = ty.map(|ty| format!("({} : {ty})", parameter_of(name))).unwrap_or_default();
    format!("{direction}{persistence} event {}{parameter}", escaped(&name.text))
}

/// The chart's interfaces alone, as Gamma's importer writes them.
pub fn interfaces(chart: &Chart) -> Translated<Package> {
    let mut code = Code::of(chart.name.span, format!("package {}", escaped(&chart.name.text.to_lowercase())));
    for scope in &chart.definitions.scopes {
        let mut events = Code::default();
        for member in &scope.members {
            let MemberKind::Event(direction @ (Direction::In | Direction::Out)) = member.kind else { continue };
            let ty = match Type::of(chart, member.ty.as_ref())? {
                Type::Void => None,
                Type::Text => Some("integer"),
                Type::Real => Some("decimal"),
                ty => Some(ty.name()),
            };
            events.line(member.name.span, event_line(&member.name, direction, false, ty));
        }
        if !events.is_empty() || !scope.name.text.is_empty() {
            code.paragraph(interface(&escaped(port_name(&scope.name.text)), &scope.name, events));
        }
    }
    Ok(code.into())
}

fn port_name(interface: &str) -> &str {
    if interface.is_empty() { UNNAMED } else { interface }
}

fn interface(name: &str, written: &Name, events: Code) -> Code {
    let mut code = Code::default();
    code.block(written.span, format!("interface {name}"), events);
    code
}

impl Translation<'_> {
    pub(super) fn map_ports(&mut self, mapping: &Mapping) {
        for MappedPort { name, interface, is_provided, events } in &mapping.ports {
            let (port, mode) = (escaped(&name.text), if *is_provided { "provides" } else { "requires" });
            self.ports.line(name.span, format!("port {port} : {mode} {}", escaped(interface)));
            for event in self.events.iter_mut().filter(|event| event.interface == name.text) {
                if let Some(mapped) = events.iter().find(|mapped| mapped.yakindu == event.declaration.name.text) {
                    event.at_port = Some(format!("{port}.{}", escaped(&mapped.gamma)));
                    event.parameter = mapped.parameter.as_deref().map(escaped);
                }
            }
        }
    }

    /// Gives each interface with events a port, and a Gamma interface of its own.
    pub(super) fn own_ports(&mut self) -> Translated<()> {
        let mut ports = Names::default();
        for scope in &self.chart.definitions.scopes {
            let is_open = |event: &super::Event| {
                event.interface == scope.name.text && event.direction != Direction::Internal && event.at_port.is_none()
            };
            let own: Vec<_> = (0..self.events.len()).filter(|&id| is_open(&self.events[id])).collect();
            if own.is_empty() {
                continue;
            }
            let (port, mut events) = (ports.fresh(port_name(&scope.name.text)), Code::default());
            for id in own {
                let super::Event { declaration, direction, ty, is_lasting, .. } = self.events[id];
                let name = &declaration.name;
                if (direction, ty) == (Direction::In, Type::Text) {
                    return Err(unsupported("inputs that carry strings", name.span));
                }
                let ty = (ty != Type::Void).then(|| self.type_name(ty));
                events.line(
                    name.span,
                    event_line(name, direction, is_lasting && self.style == Style::Simple, ty.as_deref()),
                );
                self.events[id].at_port = Some(format!("{port}.{}", escaped(&name.text)));
                self.events[id].parameter = ty.map(|_| parameter_of(name));
            }
            let name = self.names.fresh(&port);
            self.globals.paragraph(interface(&name, &scope.name, events));
            self.ports.line(scope.name.span, format!("port {port} : provides {name}"));
        }
        Ok(())
    }
}
