//! The rules for bindings and channels.

use fusee_core::{Diagnostic, Diagnostics, Span};
use fusee_machine::model::*;

struct Wiring<'a> {
    library: &'a Library,
    composite: &'a Composite,
    diagnostics: &'a mut Diagnostics,
    connected: foldhash::HashSet<InstancePort>,
}

pub fn composite(library: &Library, component: &Component, diagnostics: &mut Diagnostics) {
    let Body::Composite(composite) = &component.body else { return };
    let mut wiring = Wiring { library, composite, diagnostics, connected: Default::default() };
    let mut is_bound = vec![false; component.ports.len()];
    for binding in &composite.bindings {
        wiring.binding(binding, &component.ports[binding.port], std::mem::replace(&mut is_bound[binding.port], true));
    }
    composite.channels.iter().for_each(|channel| wiring.channel(channel));
    for (port, _) in component.ports.iter().zip(is_bound).filter(|(_, is_bound)| !is_bound) {
        wiring.unused(port.name.span, format!("the port `{}` is bound to nothing", port.name.text));
    }
    (0..composite.instances.len()).for_each(|instance| wiring.instance(instance));
}

impl<'a> Wiring<'a> {
    fn port(&self, end: InstancePort) -> &'a Port {
        &self.library.components[self.composite.instances[end.instance].component].ports[end.port]
    }

    fn name(&self, end: InstancePort) -> String {
        format!("`{}.{}`", self.composite.instances[end.instance].name.text, self.port(end).name.text)
    }

    fn has(&self, port: &Port, direction: fn(Direction) -> bool) -> bool {
        port.events(self.library).iter().any(|event| direction(port.direction(event)))
    }

    fn is_broadcast(&self, port: &Port) -> bool {
        port.is_provided && !self.has(port, Direction::is_input)
    }

    fn error(&mut self, span: Span, message: String, hint: &str) {
        self.diagnostics.push(Diagnostic::error("wiring", message).at(span).hint(hint));
    }

    fn unused(&mut self, span: Span, message: String) {
        self.diagnostics.push(Diagnostic::warning("unused", message).at(span));
    }

    fn connect(&mut self, end: InstancePort, is_provided: bool, interface: InterfaceId, span: Span) {
        let port = self.port(end);
        if (port.is_provided, port.interface) != (is_provided, interface) {
            let [wanted, found] =
                [(is_provided, interface), (port.is_provided, port.interface)].map(|(is_provided, id)| {
                    format!(
                        "{} `{}`",
                        if is_provided { "provides" } else { "requires" },
                        self.library.interfaces[id].name.text
                    )
                });
            let message = format!("expected a port that {wanted}, but {} {found}", self.name(end));
            self.error(span, message, "a binding joins like ports, and a channel goes from `provides` to `requires`");
        }
        // Queues keep the messages of several senders apart.
        let is_shared_queue = self.composite.composition.is_asynchronous() && !self.has(port, Direction::is_output);
        if !self.connected.insert(end) && !self.is_broadcast(port) && !is_shared_queue {
            let hint = "only a provided port without inputs can have several bindings or channels";
            self.error(span, format!("{} is already connected", self.name(end)), hint);
        }
    }

    fn binding(&mut self, binding: &Binding, outer: &Port, is_bound: bool) {
        self.connect(binding.inner, outer.is_provided, outer.interface, binding.span);
        if is_bound && self.has(outer, Direction::is_output) {
            let message = format!("`{}` is already bound", outer.name.text);
            self.error(binding.span, message, "only a port without outputs can be bound to several instances");
        }
    }

    fn channel(&mut self, channel: &Channel) {
        let provider = self.port(channel.provider);
        self.connect(channel.provider, true, provider.interface, channel.span);
        for &requirer in &channel.requirers {
            self.connect(requirer, false, provider.interface, channel.span);
        }
        if channel.requirers.len() > 1 && !self.is_broadcast(provider) {
            let message = format!("{} has inputs, so it cannot broadcast", self.name(channel.provider));
            self.error(channel.span, message, "give each receiver a port and a channel of its own");
        }
    }

    fn instance(&mut self, instance: usize) {
        let Instance { name, component, .. } = &self.composite.instances[instance];
        let component = &self.library.components[*component];
        if self.composite.composition == Composition::ScheduledAsync
            && matches!(&component.body, Body::Composite(inner) if inner.composition == Composition::Async)
        {
            let message = format!("`{}` is `async`, so it cannot be scheduled", name.text);
            self.error(name.span, message, "make it `scheduled-async`");
        }
        let ends = (0..component.ports.len()).map(|port| InstancePort { instance, port });
        let is_internal = |end| !self.has(self.port(end), |direction| direction != Direction::Internal);
        let loose: Vec<_> =
            ends.filter(|&end| !self.connected.contains(&end) && !is_internal(end)).map(|end| self.name(end)).collect();
        if !self.composite.execution.contains(&instance) {
            self.unused(name.span, format!("`{}` is not in the execution list", name.text));
        } else if !loose.is_empty() {
            self.unused(name.span, format!("nothing is connected to {}", loose.join(", ")));
        }
    }
}
