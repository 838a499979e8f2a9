//! Components, their ports and events, and composites.

use fusee_core::Diagnostic;
use fusee_machine::model::*;

use super::globals::Sort;
use super::{Resolved, Resolver, find, mistyped};
use crate::{tree, validate};

/// How deeply instances may nest.
const MAX_HEIGHT: usize = 100;

impl Resolver<'_> {
    pub(super) fn component(&mut self, name: &Name, tree: &tree::Component) -> Resolved<ComponentId> {
        let (parameters, ports) = (self.slots(&tree.parameters), self.all(&tree.ports, Self::port_declaration));
        (self.scope.parameters, self.scope.ports) = (parameters?, ports?);
        for (index, port) in tree.ports.iter().enumerate() {
            self.scope.ports[index].invariants = self.invariants(&port.invariants);
        }
        self.scope.refusals = tree.refusals.clone();
        let body = match &tree.body {
            tree::Body::Statechart(chart) => Body::Statechart(self.statechart(name, chart)?),
            tree::Body::Composite(composite) => Body::Composite(self.composite(composite)?),
            tree::Body::Adapter(adapter) => Body::Adapter(self.adapter(adapter)?),
        };
        let id = self.add_component(name, body)?;
        match &tree.body {
            tree::Body::Statechart(chart) if chart.is_asynchronous => {
                let adapter = self.implicit_adapter(id, chart.capacity.as_ref())?;
                self.add_component(name, Body::Adapter(adapter))
            }
            _ => Ok(id),
        }
    }

    fn add_component(&mut self, name: &Name, body: Body) -> Resolved<ComponentId> {
        let refusals = std::mem::take(&mut self.scope.refusals);
        let (package, parameters, ports) =
            (self.scope.package, self.scope.parameters.clone(), self.scope.ports.clone());
        let mut component = Component { name: name.clone(), package, parameters, ports, body, refusals };
        self.check_distinct(component.ports.iter().map(|port| &port.name));
        let inner: Vec<_> = component.instances().iter().map(|instance| instance.component).collect();
        for refusal in inner.iter().flat_map(|&id| &self.library.components[id].refusals) {
            if !component.refusals.contains(refusal) {
                component.refusals.push(refusal.clone());
            }
        }
        let height = inner.iter().map(|&id| self.heights[id] + 1).max().unwrap_or(0);
        if height > MAX_HEIGHT {
            let message = format!("components are nested too deeply: the limit is {MAX_HEIGHT} levels");
            return self.fail(Diagnostic::error("limit", message).at(name.span));
        }
        validate::composite(&self.library, &component, &mut self.diagnostics);
        self.heights.push(height);
        self.library.components.push(component);
        Ok(self.library.components.len() - 1)
    }

    fn port_declaration(&mut self, port: &tree::Port) -> Resolved<Port> {
        let interface = self.item(&port.interface, Sort::Interface)?;
        Ok(Port { name: port.name.clone(), interface, is_provided: port.is_provided, invariants: Vec::new() })
    }

    pub(super) fn port(&mut self, name: &Name) -> Resolved<usize> {
        let port = self.reported(find("port", name, &self.scope.ports, |port| &port.name))?;
        self.scope.used.insert(self.scope.ports[port].name.span);
        Ok(port)
    }

    pub(super) fn event(&mut self, name: &tree::Dotted) -> Resolved<EventRef> {
        let port = self.port(&name.owner)?;
        let events = self.scope.ports[port].events(&self.library);
        Ok(EventRef { port, event: self.reported(find("event", &name.member, events, |event| &event.name))? })
    }

    pub(super) fn declared(&self, event: EventRef) -> &Event {
        &self.scope.ports[event.port].events(&self.library)[event.event]
    }

    pub(super) fn direction(&self, event: EventRef) -> Direction {
        self.scope.ports[event.port].direction(self.declared(event))
    }

    pub(super) fn input(&mut self, name: &tree::Dotted) -> Resolved<EventRef> {
        self.directed(name, Direction::is_input, "an input, but is an output")
    }

    pub(super) fn output(&mut self, name: &tree::Dotted) -> Resolved<EventRef> {
        self.directed(name, Direction::is_output, "an output, but is an input")
    }

    fn directed(&mut self, name: &tree::Dotted, fits: fn(Direction) -> bool, fault: &str) -> Resolved<EventRef> {
        let event = self.event(name)?;
        if !fits(self.direction(event)) {
            let error = Diagnostic::error("direction", format!("`{name}` is used as {fault}")).at(name.span());
            return self.fail(error.hint("`provides` keeps the directions of an interface, and `requires` flips them"));
        }
        Ok(event)
    }

    pub(super) fn event_arguments(&mut self, event: EventRef, raise: &tree::Raise) -> Resolved<Vec<Expression>> {
        self.arguments(&raise.event.member, &self.declared(event).parameters.clone(), &raise.arguments)
    }

    pub(super) fn instance(&mut self, tree: &tree::Instance, is_asynchronous: bool) -> Resolved<Instance> {
        let component = self.item(&tree.component, Sort::Component)?;
        if self.library.components[component].is_asynchronous() != is_asynchronous {
            let (wanted, hint) = match is_asynchronous {
                true => ("an asynchronous", "wrap it in an adapter"),
                false => ("a synchronous", "only `async` and `scheduled-async` composites can hold it"),
            };
            let message = format!("expected {wanted} component, found `{}`", tree.component.text);
            self.diagnostics.push(mistyped(tree.component.span, message).hint(hint));
        }
        let arguments = self.component_arguments(&tree.component, component, &tree.arguments).unwrap_or_default();
        Ok(Instance { name: tree.name.clone(), component, arguments })
    }

    pub(super) fn component_arguments(
        &mut self,
        name: &Name,
        component: ComponentId,
        arguments: &[tree::Expression],
    ) -> Resolved<Vec<Expression>> {
        let parameters = self.library.components[component].parameters.clone();
        self.fixed(|this| this.arguments(name, &parameters, arguments))
    }

    /// Resolves values that are fixed before the component runs, and so cannot depend on its events.
    pub(super) fn fixed<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let ports = std::mem::take(&mut self.scope.ports);
        let result = self.pure("a value that is fixed beforehand", resolve);
        self.scope.ports = ports;
        result
    }

    fn composite(&mut self, tree: &tree::Composite) -> Resolved<Composite> {
        let composition = tree.composition;
        self.check_distinct(tree.instances.iter().map(|instance| &instance.name));
        let instances = self.all(&tree.instances, |this, one| this.instance(one, composition.is_asynchronous()))?;
        let bindings = self.all(&tree.bindings, |this, (port, inner)| {
            let span = port.span.to(inner.span());
            let (port, inner) = (this.port(port), this.instance_port(&instances, inner));
            Ok(Binding { port: port?, inner: inner?, span })
        });
        let channels = self.all(&tree.channels, |this, (provider, requirers)| {
            let span = requirers.iter().fold(provider.span(), |span, requirer| span.to(requirer.span()));
            let provider = this.instance_port(&instances, provider);
            let requirers = this.all(requirers, |this, requirer| this.instance_port(&instances, requirer));
            Ok(Channel { provider: provider?, requirers: requirers?, span })
        });
        let [initial_execution, execution] = [&tree.initial_execution, &tree.execution].map(|names| {
            if let (Composition::Sync | Composition::Async, Some(name)) = (composition, names.first()) {
                let error = mistyped(name.span, "only `cascade` and `scheduled-async` composites have execution lists");
                return self.fail(error);
            }
            self.all(names, |this, name| this.reported(find("instance", name, &instances, |one| &one.name)))
        });
        let execution = if tree.execution.is_empty() { (0..instances.len()).collect() } else { execution? };
        let (bindings, channels, initial_execution) = (bindings?, channels?, initial_execution?);
        Ok(Composite { composition, instances, bindings, channels, initial_execution, execution })
    }

    fn instance_port(&mut self, instances: &[Instance], name: &tree::Dotted) -> Resolved<InstancePort> {
        let instance = self.reported(find("instance", &name.owner, instances, |instance| &instance.name))?;
        let ports = &self.library.components[instances[instance].component].ports;
        Ok(InstancePort { instance, port: self.reported(find("port", &name.member, ports, |port| &port.name))? })
    }
}
