//! The diagram of a composite or an adapter.

use std::collections::BTreeSet;

use fusee_machine::model::{
    self, Adapter, Component, Composite, Composition, Instance, InstancePort, Library, MessageSource, Name, Queue,
    TimeUnit, Trigger,
};
use serde::Serialize;

use super::as_written;
use super::places::{Place, Places};

#[derive(Debug, Serialize)]
pub struct Wiring {
    /// The component's own ports come first.
    pub parts: Vec<Part>,
    pub links: Vec<Link>,
}

#[derive(Debug, Serialize)]
pub struct Part {
    pub kind: PartKind,
    pub name: String,
    pub lines: Vec<String>,
    pub place: Place,
    /// Only an instance has these.
    pub ports: Vec<Port>,
    pub component: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PartKind {
    Provided,
    Required,
    Instance,
    Queue,
    Clock,
    /// An order of execution, or an adapter's controls.
    Note,
}

#[derive(Debug, Serialize)]
pub struct Port {
    pub name: String,
    pub interface: String,
    pub is_provided: bool,
    pub place: Place,
}

#[derive(Debug, Serialize)]
pub struct Link {
    pub is_channel: bool,
    pub source: End,
    pub target: End,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct End {
    pub part: usize,
    pub port: Option<usize>,
}

fn whole(part: usize) -> End {
    End { part, port: None }
}

struct Builder<'a> {
    library: &'a Library,
    component: &'a Component,
    places: &'a Places<'a>,
    wiring: Wiring,
}

pub fn composite(library: &Library, component: &Component, composite: &Composite, places: &Places) -> Wiring {
    let mut builder = Builder::new(library, component, places);
    composite.instances.iter().for_each(|instance| _ = builder.instance(instance));
    let inner = |end: InstancePort| End { part: component.ports.len() + end.instance, port: Some(end.port) };
    for binding in &composite.bindings {
        let [outer, inner] = [whole(binding.port), inner(binding.inner)];
        let ends = if component.ports[binding.port].is_provided { [inner, outer] } else { [outer, inner] };
        builder.link(false, ends, places.of(binding.span));
    }
    for channel in &composite.channels {
        for &requirer in &channel.requirers {
            builder.link(true, [inner(channel.provider), inner(requirer)], places.of(channel.span));
        }
    }
    if matches!(composite.composition, Composition::Cascade | Composition::ScheduledAsync) {
        for (title, order) in [("initial execute", &composite.initial_execution), ("execute", &composite.execution)] {
            let names = order.iter().map(|&instance| composite.instances[instance].name.text.clone());
            builder.note(title, names.collect(), places.of(component.name.span));
        }
    }
    builder.wiring
}

pub fn adapter(library: &Library, component: &Component, adapter: &Adapter, places: &Places) -> Wiring {
    let mut builder = Builder::new(library, component, places);
    for clock in &adapter.clocks {
        let period = format!("every {} {}", places.text(clock.period.amount.span), unit(clock.period.unit));
        builder.part(PartKind::Clock, &clock.name, vec![period]);
    }
    let wrapped = builder.instance(&adapter.wrapped);
    if !adapter.is_implicit {
        adapter.queues.iter().for_each(|queue| builder.queue(queue, wrapped));
    }
    for (id, port) in library.components[adapter.wrapped.component].ports.iter().enumerate() {
        if port.events(library).iter().any(|event| port.direction(event) == model::Direction::Out) {
            builder.link(false, [End { part: wrapped, port: Some(id) }, whole(id)], places.of(port.name.span));
        }
    }
    if let Some(first) = adapter.controls.first().filter(|_| !adapter.is_implicit) {
        let spans = || adapter.controls.iter().map(|control| control.span);
        builder.note("controls", spans().map(|span| places.text(span)).collect(), places.with(first.span, spans()));
    }
    builder.wiring
}

impl<'a> Builder<'a> {
    fn new(library: &'a Library, component: &'a Component, places: &'a Places<'a>) -> Self {
        let mut builder = Self { library, component, places, wiring: Wiring { parts: Vec::new(), links: Vec::new() } };
        for port in &component.ports {
            let kind = if port.is_provided { PartKind::Provided } else { PartKind::Required };
            builder.part(kind, &port.name, vec![library.interfaces[port.interface].name.text.clone()]);
        }
        builder
    }

    fn part(&mut self, kind: PartKind, name: &Name, lines: Vec<String>) -> usize {
        let place = self.places.with(name.span, [self.places.to_end_of_line(name.span)]);
        self.wiring.parts.push(Part {
            kind,
            name: name.text.clone(),
            lines,
            place,
            ports: Vec::new(),
            component: None,
        });
        self.wiring.parts.len() - 1
    }

    fn note(&mut self, title: &str, lines: Vec<String>, place: Place) {
        let note = Part { kind: PartKind::Note, name: title.into(), lines, place, ports: Vec::new(), component: None };
        self.wiring.parts.extend(Some(note).filter(|note| !note.lines.is_empty()));
    }

    fn link(&mut self, is_channel: bool, [source, target]: [End; 2], place: Place) {
        self.wiring.links.push(Link { is_channel, source, target, place });
    }

    fn instance(&mut self, instance: &Instance) -> usize {
        let component = &self.library.components[instance.component];
        let arguments: Vec<_> = instance.arguments.iter().map(|argument| self.places.text(argument.span)).collect();
        let arguments = if arguments.is_empty() { String::new() } else { format!("({})", arguments.join(", ")) };
        let id = self.part(PartKind::Instance, &instance.name, vec![format!("{}{arguments}", component.name.text)]);
        let port = |port: &model::Port| Port {
            name: port.name.text.clone(),
            interface: self.library.interfaces[port.interface].name.text.clone(),
            is_provided: port.is_provided,
            place: self.places.of(port.name.span),
        };
        self.wiring.parts[id].ports = component.ports.iter().map(port).collect();
        self.wiring.parts[id].component = Some(as_written(self.library, instance.component));
        id
    }

    fn queue(&mut self, queue: &Queue, wrapped: usize) {
        let (id, mut links) = (self.wiring.parts.len(), BTreeSet::new());
        // A capacity that is not given has no text of its own.
        let capacity = match queue.capacity.kind {
            model::ExpressionKind::Integer(capacity) => capacity.to_string(),
            _ => self.places.text(queue.capacity.span),
        };
        let mut lines = vec![format!("priority {}, capacity {capacity}", queue.priority)];
        for message in &queue.messages {
            let (origin, trigger) = match message.source {
                MessageSource::Event(event) => (event.port, Trigger::Event(event)),
                MessageSource::Clock(clock) => (self.component.ports.len() + clock, Trigger::Clock(clock)),
            };
            let renamed = message.target.filter(|&target| trigger != Trigger::Event(target));
            let renamed = renamed.map(|target| format!(" -> {}", self.library.event_name(self.component, target)));
            lines.push(self.library.trigger_text(self.component, &trigger) + &renamed.unwrap_or_default());
            links.insert([whole(origin), whole(id)]);
            links.extend(message.target.map(|target| [whole(id), End { part: wrapped, port: Some(target.port) }]));
        }
        self.part(PartKind::Queue, &queue.name, lines);
        links.into_iter().for_each(|ends| self.link(true, ends, self.places.of(queue.name.span)));
    }
}

fn unit(unit: TimeUnit) -> &'static str {
    match unit {
        TimeUnit::Nanosecond => "ns",
        TimeUnit::Microsecond => "us",
        TimeUnit::Millisecond => "ms",
        TimeUnit::Second => "s",
        TimeUnit::Hour => "h",
    }
}
