//! Adapters, which put queues in front of a synchronous component.

use fusee_core::{Diagnostic, Span};
use fusee_machine::model::*;

use super::operators::integer;
use super::{Resolved, Resolver, mistyped};
use crate::tree;

const DEFAULT_CAPACITY: i32 = 4;

fn faulty(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("queue", message).at(span)
}

impl Resolver<'_> {
    pub(super) fn adapter(&mut self, tree: &tree::Adapter) -> Resolved<Adapter> {
        let wrapped = self.instance(&tree.wrapped, false)?;
        if let Some(invariant) = self.scope.ports.iter().flat_map(|port| &port.invariants).next() {
            let error = Diagnostic::error("unsupported", "invariants of control ports are not supported");
            return self.fail(error.at(invariant.span));
        }
        let wrapped_ports = self.library.components[wrapped.component].ports.len();
        self.scope.ports.splice(0..0, self.library.components[wrapped.component].ports.clone());
        self.forget_port_invariants();
        self.check_distinct(tree.clocks.iter().map(|(name, _)| name));
        self.check_distinct(tree.queues.iter().map(|queue| &queue.name));
        self.scope.clocks = tree.clocks.iter().map(|(name, _)| name.clone()).collect();
        let clocks = self.all(&tree.clocks, |this, (name, period)| {
            let period = this.fixed(|this| this.duration(period))?;
            if this.fold(&period.amount) == Some(0) {
                return this.fail(mistyped(period.amount.span, "the rate of a clock must be positive"));
            }
            Ok(Clock { name: name.clone(), period })
        });
        let controls = self.all(&tree.controls, |this, (trigger, function, span)| match this.trigger(trigger)? {
            Trigger::Cycle => this.fail(faulty(*span, "an adapter has no cycles").hint("write `any`, or add a clock")),
            trigger => Ok(Control { trigger, function: *function, span: *span }),
        });
        let mut queued = foldhash::HashSet::default();
        let queues = self.all(&tree.queues, |this, queue| this.queue(queue, wrapped_ports, &mut queued))?;
        for event in (0..self.scope.ports.len()).flat_map(|port| self.inputs(port)).collect::<Vec<_>>() {
            if !queued.contains(&MessageSource::Event(event)) {
                let message = format!("`{}` is in no queue, so it is lost", self.event_name(event));
                self.diagnostics.push(faulty(wrapped.name.span, message).into_warning());
            }
        }
        Ok(Adapter { wrapped, is_implicit: false, clocks: clocks?, controls: controls?, queues })
    }

    /// What an asynchronous statechart stands for.
    pub(super) fn implicit_adapter(
        &mut self,
        chart: ComponentId,
        capacity: Option<&tree::Expression>,
    ) -> Resolved<Adapter> {
        self.forget_port_invariants();
        let name = self.library.components[chart].name.clone();
        let span = name.span;
        let forward = |(index, slot): (usize, &Slot)| Expression {
            kind: ExpressionKind::Parameter(index),
            ty: slot.ty.clone(),
            span,
        };
        let arguments = self.scope.parameters.iter().enumerate().map(forward).collect();
        let queue = Queue {
            name: Name { text: "queue".into(), span },
            priority: 1,
            capacity: self.capacity(capacity, span)?,
            discards_oldest: false,
            messages: (0..self.scope.ports.len())
                .flat_map(|port| self.inputs(port))
                .map(|event| Message { source: MessageSource::Event(event), target: Some(event) })
                .collect(),
        };
        Ok(Adapter {
            wrapped: Instance { name, component: chart, arguments },
            is_implicit: true,
            clocks: Vec::new(),
            controls: vec![Control { trigger: Trigger::Any, function: ControlFunction::Run, span }],
            queues: vec![queue],
        })
    }

    /// They stay with the wrapped component, whose parameters they may read.
    fn forget_port_invariants(&mut self) {
        self.scope.ports.iter_mut().for_each(|port| port.invariants.clear());
    }

    fn inputs(&self, port: usize) -> Vec<EventRef> {
        let events = (0..self.scope.ports[port].events(&self.library).len()).map(|event| EventRef { port, event });
        events.filter(|&event| self.direction(event).is_input()).collect()
    }

    fn event_name(&self, event: EventRef) -> String {
        format!("{}.{}", self.scope.ports[event.port].name.text, self.declared(event).name.text)
    }

    fn capacity(&mut self, capacity: Option<&tree::Expression>, span: Span) -> Resolved<Expression> {
        let Some(capacity) = capacity else { return Ok(integer(DEFAULT_CAPACITY, span)) };
        let capacity = self.fixed(|this| this.typed(capacity, &Type::Integer))?;
        if self.fold(&capacity).is_some_and(|capacity| capacity < 1) {
            return self.fail(faulty(capacity.span, "the capacity of a queue must be positive"));
        }
        Ok(capacity)
    }

    fn queue(
        &mut self,
        tree: &tree::Queue,
        wrapped_ports: usize,
        queued: &mut foldhash::HashSet<MessageSource>,
    ) -> Resolved<Queue> {
        let priority = self.priority(tree.priority.as_ref());
        let capacity = self.capacity(tree.capacity.as_ref(), tree.name.span);
        let messages = self.all(&tree.messages, |this, tree| {
            let messages = this.messages(tree, wrapped_ports)?;
            if !messages.iter().all(|message| queued.insert(message.source)) {
                return this.fail(faulty(tree.span, "this is already in a queue").hint("list each event once"));
            }
            Ok(messages)
        })?;
        let (name, discards_oldest) = (tree.name.clone(), tree.discards_oldest);
        Ok(Queue { name, priority: priority?, capacity: capacity?, discards_oldest, messages: messages.concat() })
    }

    fn messages(&mut self, tree: &tree::Message, wrapped_ports: usize) -> Resolved<Vec<Message>> {
        let sources = match self.trigger(&tree.source)? {
            Trigger::Event(event) => vec![MessageSource::Event(event)],
            Trigger::Port(port) => self.inputs(port).into_iter().map(MessageSource::Event).collect(),
            Trigger::Clock(clock) => vec![MessageSource::Clock(clock)],
            _ => return self.fail(faulty(tree.span, "expected `port.event`, `port.any` or a clock")),
        };
        let target = tree.target.as_ref().map(|target| self.trigger(target)).transpose()?;
        let messages = sources.into_iter().map(|source| {
            let from = if let MessageSource::Event(event) = source { Some(event) } else { None };
            let to = match &target {
                None => return Ok(Message { source, target: from.filter(|event| event.port < wrapped_ports) }),
                Some(Trigger::Event(event)) => Some(*event),
                Some(Trigger::Port(port)) => from.and_then(|from| self.counterpart(from, *port)),
                Some(_) => None,
            };
            let types = |event: Option<EventRef>| -> Vec<_> {
                event.into_iter().flat_map(|event| &self.declared(event).parameters).map(|slot| &slot.ty).collect()
            };
            match to.filter(|to| to.port < wrapped_ports) {
                Some(_) if types(from) == types(to) => Ok(Message { source, target: to }),
                Some(_) => Err(faulty(tree.span, "the events on the two sides of `->` differ in their parameters")),
                None => Err(faulty(tree.span, "expected a matching input of the wrapped component after `->`")),
            }
        });
        self.reported(messages.collect())
    }

    /// The input of `port` that has the same name as `event`.
    fn counterpart(&self, event: EventRef, port: usize) -> Option<EventRef> {
        self.inputs(port).into_iter().find(|&input| self.declared(input).name.text == self.declared(event).name.text)
    }
}
