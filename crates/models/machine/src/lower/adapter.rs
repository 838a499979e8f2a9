//! Adapters: queues, clocks and controls around a synchronous component.

use fusee_core::Span;
use fusee_program::{Address, Element, Expr, Interval, Operator};

use super::code::{add, apply, clear, copy, copy_cells, give, holds, repeat, sequence, set, store, switch, when};
use super::{Lowering, Routine};
use crate::machine::QueueCells;
use crate::model::{Adapter, Body, ControlFunction, Message, MessageSource, Trigger};

impl QueueCells {
    fn size(self) -> usize {
        self.stride * self.capacity as usize
    }

    /// The address of the newest message.
    fn newest(self) -> Expr {
        let (array, index, indices) =
            (Expr::Address(self.slots), Expr::load(self.length), Interval::new(1, self.capacity));
        Expr::Element(Box::new(Element { array, index, indices, stride: self.stride as i32, span: Span::default() }))
    }

    fn empty(self) -> Expr {
        sequence([clear(self.length, 1), clear(self.slots, self.size())])
    }

    fn drop_oldest(self) -> Expr {
        let kept = self.size() - self.stride;
        sequence([
            copy_cells(self.slots, self.slots + self.stride as Address, kept),
            clear(self.slots + kept as Address, self.stride),
            add(self.length, Expr::Int(-1)),
        ])
    }
}

impl Adapter {
    /// The queue that takes a message, and the number that it has there.
    fn queue_of(&self, source: MessageSource) -> Option<(usize, i32)> {
        self.queues.iter().enumerate().find_map(|(index, queue)| {
            Some((index, queue.messages.iter().position(|message| message.source == source)? as i32 + 1))
        })
    }

    /// The one control that applies to a message.
    fn control(&self, source: MessageSource) -> Option<ControlFunction> {
        use ControlFunction::*;
        let matching = self.controls.iter().filter(|control| match source {
            MessageSource::Event(event) => control.trigger.names(event),
            MessageSource::Clock(clock) => [Trigger::Any, Trigger::Clock(clock)].contains(&control.trigger),
        });
        let functions: Vec<_> = matching.map(|control| control.function).collect();
        [ResetQueues, ResetQueue, ResetOtherQueues, Reset, FullStep, Run]
            .into_iter()
            .find(|one| functions.contains(one))
    }
}

impl Lowering<'_> {
    pub(super) fn adapter_routine(&mut self, instance: usize, adapter: &Adapter, routine: Routine) -> (String, Expr) {
        let name = |verb, queue: usize| format!("{verb} {}", adapter.queues[queue].name.text);
        match routine {
            Routine::Start => {
                let start = self.run(self.wrapped(instance), Routine::Start);
                ("start adapter".into(), self.run_wrapped(instance, adapter, start, false))
            }
            Routine::Step => ("activate".into(), self.activate(instance, adapter)),
            Routine::Send => ("send".into(), self.forward(instance)),
            Routine::Push(queue) => (name("push", queue), self.push(instance, adapter, queue)),
            Routine::Pop(queue) => (name("pop", queue), self.pop(instance, adapter, queue)),
            _ => unreachable!("not an adapter's"),
        }
    }

    fn wrapped(&self, instance: usize) -> usize {
        self.instances[instance].children[0]
    }

    /// A message that no queue takes is lost.
    pub(super) fn enqueue(
        &mut self,
        instance: usize,
        adapter: &Adapter,
        source: MessageSource,
        arguments: Address,
    ) -> Expr {
        let Some((queue, number)) = adapter.queue_of(source) else { return Expr::NOTHING };
        let slot = self.instances[instance].queues[queue].newest();
        let payload =
            copy(Expr::Field(Box::new(slot.clone()), 1), Expr::Address(arguments), self.width(instance, source));
        when(self.run(instance, Routine::Push(queue)), sequence([store(slot, Expr::Int(number)), payload]))
    }

    /// Adds an empty slot, and returns whether it could.
    fn push(&self, instance: usize, adapter: &Adapter, queue: usize) -> Expr {
        let cells = self.instances[instance].queues[queue];
        let overflow = if adapter.queues[queue].discards_oldest { cells.drop_oldest() } else { give(Expr::Int(0)) };
        sequence([
            when(holds(cells.length, cells.capacity), overflow),
            add(cells.length, Expr::Int(1)),
            give(Expr::Int(1)),
        ])
    }

    fn activate(&mut self, instance: usize, adapter: &Adapter) -> Expr {
        let control_ports = &self.component(instance).ports[self.component(self.wrapped(instance)).ports.len()..];
        for port in control_ports {
            if let Some(invariant) =
                port.invariants.iter().chain(&self.library.interfaces[port.interface].invariants).next()
            {
                self.refuse("an invariant of a control port is not supported", invariant.span);
            }
        }
        let option = |queue: usize| {
            let is_waiting = holds(self.instances[instance].queues[queue].length, 0).negated();
            (
                adapter.queues[queue].priority.into(),
                is_waiting,
                Expr::Choose(Interval::BOOL),
                self.run(instance, Routine::Pop(queue)),
            )
        };
        let options = (0..adapter.queues.len()).map(option).collect();
        self.best_of(options)
    }

    fn pop(&mut self, instance: usize, adapter: &Adapter, queue: usize) -> Expr {
        let cells = self.instances[instance].queues[queue];
        let taken = self.scratch(cells.stride);
        let handle = |&Message { source, target }: &Message| {
            let input = target.map_or(Expr::NOTHING, |target| self.deliver(self.wrapped(instance), target, taken + 1));
            sequence([input, self.apply_control(instance, adapter, queue, adapter.control(source))])
        };
        let handlers = adapter.queues[queue].messages.iter().map(handle).collect();
        sequence([copy_cells(taken, cells.slots, cells.stride), cells.drop_oldest(), switch(taken, handlers)])
    }

    fn apply_control(
        &mut self,
        instance: usize,
        adapter: &Adapter,
        queue: usize,
        control: Option<ControlFunction>,
    ) -> Expr {
        let wrapped = self.wrapped(instance);
        let empty = |is_emptied: &dyn Fn(usize) -> bool| {
            let queues = self.instances[instance].queues.iter().enumerate();
            sequence(queues.filter(|&(index, _)| is_emptied(index)).map(|(_, cells)| cells.empty()))
        };
        let work = match control {
            None => return Expr::NOTHING,
            Some(ControlFunction::ResetQueue) => return empty(&|index| index == queue),
            Some(ControlFunction::ResetOtherQueues) => return empty(&|index| index != queue),
            Some(ControlFunction::ResetQueues) => return empty(&|_| true),
            Some(ControlFunction::Reset) => self.reset(wrapped),
            Some(ControlFunction::Run | ControlFunction::FullStep) => self.run(wrapped, Routine::Step),
        };
        self.run_wrapped(instance, adapter, work, control == Some(ControlFunction::FullStep))
    }

    /// Does some work on the wrapped component, perhaps until no event is in flight, and then sends its outputs.
    fn run_wrapped(&mut self, instance: usize, adapter: &Adapter, work: Expr, until_quiet: bool) -> Expr {
        let wrapped = self.wrapped(instance);
        let mut round = vec![work, self.run(wrapped, Routine::Forward)];
        // An internal event that a queue takes waits there for its turn.
        for (event, input) in self.instances[wrapped].inputs.clone() {
            let source = MessageSource::Event(event);
            if self.is_internal(wrapped, event) && adapter.queue_of(source).is_some() {
                let output = self.instances[wrapped].outputs[&event];
                let queued = self.enqueue(instance, adapter, source, output.arguments());
                round.push(when(output.is_present(), sequence([queued, input.withdraw()])));
            }
        }
        let mut rounds = sequence(round);
        if until_quiet {
            rounds = repeat(rounds, self.is_in_flight(wrapped), self.component(instance).name.span);
        }
        sequence([self.withdraw_outputs(instance), rounds, self.run(instance, Routine::Send)])
    }

    fn is_in_flight(&self, instance: usize) -> Expr {
        match &self.instances[instance] {
            leaf if leaf.children.is_empty() => Expr::any(leaf.inputs.values().map(|input| input.is_present())),
            parent => Expr::any(parent.children.iter().map(|&child| self.is_in_flight(child))),
        }
    }

    /// Goes from one tick of a clock to the next, so that ticks are queued in the order of time.
    pub(super) fn advance_clocks(&mut self, instance: usize, ticks: Address) -> Expr {
        let (component, clocks) = (self.component(instance), self.instances[instance].clocks.clone());
        let (Body::Adapter(adapter), false) = (&component.body, clocks.is_empty()) else { return Expr::NOTHING };
        let (left, stride) = (self.scratch(1), self.scratch(1));
        let until = |&(since, period): &(Address, i32)| apply(Operator::Subtract, Expr::Int(period), Expr::load(since));
        let nearest = clocks.iter().map(until).fold(Expr::load(left), |least, next| apply(Operator::Min, least, next));
        let mut round = vec![set(left, apply(Operator::Subtract, Expr::load(left), set(stride, nearest)))];
        for (clock, &(since, period)) in clocks.iter().enumerate() {
            let reached = apply(Operator::Add, Expr::load(since), Expr::load(stride));
            round.push(set(since, apply(Operator::Remainder, reached, Expr::Int(period))));
            round.push(when(holds(since, 0), self.enqueue(instance, adapter, MessageSource::Clock(clock), left)));
        }
        when(set(left, Expr::load(ticks)), repeat(sequence(round), Expr::load(left), component.name.span))
    }
}
