//! Composites, and the ways of events between instances.

use fusee_program::{Address, Expr};

use super::code::{sequence, when};
use super::{Lowering, Routine};
use crate::model::{Body, Composite, Composition, EventRef, InstancePort, MessageSource};

impl Lowering<'_> {
    pub(super) fn start_composite(&mut self, instance: usize, composite: &Composite) -> Expr {
        let children = self.instances[instance].children.clone();
        let mut parts: Vec<_> = children.iter().map(|&child| self.run(child, Routine::Start)).collect();
        if !composite.composition.is_asynchronous() {
            parts.extend(children.iter().map(|&child| self.run(child, Routine::Forward)));
        }
        parts.push(self.execute(instance, composite, &composite.initial_execution));
        sequence(parts)
    }

    pub(super) fn step_composite(&mut self, instance: usize, composite: &Composite) -> Expr {
        let mut parts = vec![self.assume_ports(instance)];
        if !composite.composition.is_asynchronous() {
            parts.push(self.withdraw_outputs(instance));
        }
        if composite.composition == Composition::Async {
            let children = self.instances[instance].children.clone();
            let options = children.into_iter().map(|child| (Expr::Int(1), self.run(child, Routine::Step))).collect();
            parts.push(self.any_of(options));
        } else {
            parts.push(self.execute(instance, composite, &composite.execution));
        }
        sequence(parts)
    }

    fn execute(&mut self, instance: usize, composite: &Composite, order: &[usize]) -> Expr {
        let (mut parts, mut at_the_end) = (Vec::new(), Vec::new());
        for &position in order {
            let child = self.instances[instance].children[position];
            parts.push(self.run(child, Routine::Step));
            match composite.composition {
                Composition::Sync => at_the_end.push(self.run(child, Routine::Forward)),
                Composition::Cascade => parts.push(self.run(child, Routine::Forward)),
                // Adapters send for themselves, since an activation need not run anything.
                Composition::Async | Composition::ScheduledAsync => {}
            }
        }
        sequence(parts.into_iter().chain(at_the_end))
    }

    pub(super) fn withdraw_outputs(&self, instance: usize) -> Expr {
        sequence(self.instances[instance].outputs.values().map(|output| output.withdraw()))
    }

    /// Makes an event, whose arguments lie at an address, an input of an instance.
    pub(super) fn deliver(&mut self, instance: usize, event: EventRef, arguments: Address) -> Expr {
        match &self.component(instance).body {
            Body::Statechart(_) => self.instances[instance].inputs[&event].raise(arguments),
            Body::Adapter(adapter) => self.enqueue(instance, adapter, MessageSource::Event(event), arguments),
            Body::Composite(composite) => {
                let bound = composite.bindings.iter().filter(|binding| binding.port == event.port);
                sequence(bound.map(|binding| self.deliver_inside(instance, binding.inner, event, arguments)))
            }
        }
    }

    fn deliver_inside(&mut self, parent: usize, to: InstancePort, event: EventRef, arguments: Address) -> Expr {
        self.deliver(self.instances[parent].children[to.instance], EventRef { port: to.port, ..event }, arguments)
    }

    /// Passes on each output that is present.
    pub(super) fn forward(&mut self, instance: usize) -> Expr {
        let mut parts = Vec::new();
        for (event, output) in self.instances[instance].outputs.clone() {
            let passed = self.pass_on(instance, event, output.arguments());
            parts.extend((passed != Expr::NOTHING).then(|| when(output.is_present(), passed)));
        }
        sequence(parts)
    }

    /// Gives an output to the peers on its channels, and to the ports of the parent that are bound to it.
    fn pass_on(&mut self, instance: usize, event: EventRef, arguments: Address) -> Expr {
        let Some(parent) = self.instances[instance].parent else { return Expr::NOTHING };
        let Body::Composite(composite) = &self.component(parent).body else {
            return self.instances[parent].outputs[&event].raise(arguments);
        };
        let position = self.instances[parent].children.iter().position(|&child| child == instance);
        let from = InstancePort { instance: position.expect("a parent knows its children"), port: event.port };
        let mut parts = Vec::new();
        for channel in composite.channels.iter().filter(|_| !self.is_internal(instance, event)).collect::<Vec<_>>() {
            let mut peers = if channel.provider == from { channel.requirers.clone() } else { Vec::new() };
            peers.extend(channel.requirers.contains(&from).then_some(channel.provider));
            parts.extend(peers.into_iter().map(|peer| self.deliver_inside(parent, peer, event, arguments)));
        }
        for binding in composite.bindings.iter().filter(|binding| binding.inner == from) {
            let outer = EventRef { port: binding.port, ..event };
            parts.push(match composite.composition.is_asynchronous() {
                true => self.pass_on(parent, outer, arguments),
                false => self.instances[parent].outputs[&outer].raise(arguments),
            });
        }
        sequence(parts)
    }
}
