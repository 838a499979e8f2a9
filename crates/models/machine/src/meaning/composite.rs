//! Composites, and the ways of events between instances.
//!
//! An adapter's messages may have to cross several asynchronous composites. So the outermost of those activates each
//! adapter inside it, at any depth, and carries its messages all the way.

use super::{Helper, SELF, Writer};
use crate::model::{Body, Composite, Composition, EventRef, InstancePort};
use crate::procedural::{Block, Expr, MethodId, Statement};

fn call(path: &[usize], method: MethodId) -> Statement {
    Statement::call(path, method, Vec::new())
}

fn child_of(path: &[usize], child: usize) -> Vec<usize> {
    [path, &[child]].concat()
}

impl<'a> Writer<'a> {
    pub(super) fn write_composite(&mut self, composite: &Composite) {
        if composite.composition.is_asynchronous() {
            self.define_asynchronous();
        } else {
            let children = 0..composite.instances.len();
            let mut start: Block = children.clone().map(|child| call(&[child], MethodId::Start)).collect();
            start.extend(children.map(|child| self.forward(&[child])));
            start.extend(self.execute(composite, &composite.initial_execution));
            let step =
                [self.assume_ports(SELF), vec![self.withdraw_outputs()], self.execute(composite, &composite.execution)];
            self.define_synchronous(start, step.concat());
        }
        self.write_inputs(|_, event, arguments| {
            let bound = composite.bindings.iter().filter(|binding| binding.port == event.port);
            bound.map(|binding| deliver(SELF, binding.inner, event, arguments)).collect()
        });
    }

    /// Steps some children of a synchronous composite.
    fn execute(&mut self, composite: &Composite, order: &[usize]) -> Block {
        let (mut block, mut at_the_end) = (Vec::new(), Vec::new());
        for &child in order {
            block.push(call(&[child], MethodId::Step(Vec::new())));
            let later = if composite.composition == Composition::Sync { &mut at_the_end } else { &mut block };
            later.push(self.forward(&[child]));
        }
        [block, at_the_end].concat()
    }

    pub(super) fn define_synchronous(&mut self, mut start: Block, mut step: Block) {
        start.push(self.publish_outputs());
        step.push(self.publish_outputs());
        self.define(MethodId::Start, "enter initial state", start);
        self.define(MethodId::Step(Vec::new()), "step", step);
        self.define(MethodId::Reset, "reset", vec![call(SELF, MethodId::Clear), call(SELF, MethodId::Start)]);
    }

    /// For adapters too, which send their own outputs only if nothing is around them.
    pub(super) fn define_asynchronous(&mut self) {
        let reset = [vec![call(SELF, MethodId::Clear)], self.start_asynchronous(SELF)].concat();
        self.define(MethodId::Reset, "reset", reset);
        self.define_activation(SELF);
    }

    /// The composite at a path, unless that is something else.
    fn composite_at(&self, path: &[usize]) -> Option<&'a Composite> {
        match &self.design.component(self.design.descendant(self.id, path)).body {
            Body::Composite(composite) => Some(composite),
            _ => None,
        }
    }

    fn start_asynchronous(&mut self, path: &[usize]) -> Block {
        let Some(composite) = self.composite_at(path) else {
            return vec![call(path, MethodId::Start), self.forward(path)];
        };
        let children = 0..composite.instances.len();
        let mut block: Block = children.flat_map(|child| self.start_asynchronous(&child_of(path, child))).collect();
        block
            .extend(composite.initial_execution.iter().map(|&child| call(SELF, MethodId::Step(child_of(path, child)))));
        block
    }

    fn define_activation(&mut self, path: &[usize]) {
        let activate = |child: usize| call(SELF, MethodId::Step(child_of(path, child)));
        let body = match self.composite_at(path) {
            None => vec![Statement::when(Expr::ask(path, MethodId::Activate), vec![self.forward(path)])],
            Some(composite) => {
                let (children, mut block) = (0..composite.instances.len(), self.assume_ports(path));
                children.clone().for_each(|child| self.define_activation(&child_of(path, child)));
                match composite.composition {
                    Composition::Async => {
                        block.push(Statement::Interleave(children.map(|child| vec![activate(child)]).collect()))
                    }
                    _ => block.extend(composite.execution.iter().copied().map(activate)),
                }
                block
            }
        };
        self.define(MethodId::Step(path.to_vec()), format!("step {}", self.path_name(path)).trim_end(), body);
    }

    fn path_name(&self, path: &[usize]) -> String {
        let name = |depth: usize| {
            &*self.design.classes[&self.design.descendant(self.id, &path[..depth])].children[path[depth]].name
        };
        (0..path.len()).map(name).collect::<Vec<_>>().join(".")
    }

    /// Passes on each output of an instance that is present.
    pub(super) fn forward(&mut self, path: &[usize]) -> Statement {
        let name =
            if path.is_empty() { "notify listeners".into() } else { format!("forward from {}", self.path_name(path)) };
        self.helper(Helper::Forward(path.to_vec()), name, |this| {
            let outputs = this.design.classes[&this.design.descendant(this.id, path)].outputs.iter();
            let outputs = outputs.map(|(&event, output)| (event, output.through(path)));
            let forward = |(event, output)| {
                let passed = this.pass_on(path, event, &this.arguments(&output));
                Statement::when(output.is_present(), passed)
            };
            outputs.map(forward).collect()
        })
    }

    /// Gives an output to the peers on its channels, and to the ports of the parent that are bound to it.
    fn pass_on(&self, sender: &[usize], event: EventRef, arguments: &[Expr]) -> Block {
        let class = self.design.descendant(self.id, sender);
        let is_message = self.design.component(class).is_asynchronous();
        let mut block = if is_message { self.publish(sender, event, arguments) } else { Vec::new() };
        let Some((&instance, parent)) = sender.split_last() else { return block };
        let Some(composite) = self.composite_at(parent) else {
            return self.raise(&self.class().outputs[&event], arguments);
        };
        let from = InstancePort { instance, port: event.port };
        for channel in composite.channels.iter().filter(|_| !self.is_internal(class, event)) {
            let mut peers = if channel.provider == from { channel.requirers.clone() } else { Vec::new() };
            peers.extend(channel.requirers.contains(&from).then_some(channel.provider));
            block.extend(peers.into_iter().map(|peer| deliver(parent, peer, event, arguments)));
        }
        for binding in composite.bindings.iter().filter(|binding| binding.inner == from) {
            let outer = EventRef { port: binding.port, ..event };
            block.extend(match is_message {
                true => self.pass_on(parent, outer, arguments),
                false => self.raise(&self.class().outputs[&outer], arguments),
            });
        }
        block
    }
}

/// Makes an event an input of a child of the composite at a path.
fn deliver(parent: &[usize], to: InstancePort, event: EventRef, arguments: &[Expr]) -> Statement {
    let raise = MethodId::Raise(EventRef { port: to.port, ..event });
    Statement::call(&child_of(parent, to.instance), raise, arguments.to_vec())
}
