//! Adapters: queues and controls around a synchronous component.

use super::action::best_of;
use super::{Helper, Writer};
use crate::model::{Adapter, ControlFunction, MessageSource, Trigger};
use crate::procedural::{Alternative, Block, Expr, Fault, Handler, Kind, Local, MethodId, Operator, Statement, Ty};

const WRAPPED: &[usize] = &[0];

impl Adapter {
    /// The queue that takes a message, and its position there.
    fn queue_of(&self, source: MessageSource) -> Option<(usize, usize)> {
        self.queues.iter().enumerate().find_map(|(index, queue)| {
            Some((index, queue.messages.iter().position(|message| message.source == source)?))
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

impl Writer<'_> {
    pub(super) fn write_adapter(&mut self, adapter: &Adapter) {
        let control_ports = &self.component().ports[self.design.component(adapter.wrapped.component).ports.len()..];
        for port in control_ports {
            let interface = &self.library.interfaces[port.interface];
            if let Some(invariant) = port.invariants.iter().chain(&interface.invariants).next() {
                self.refuse("an invariant of a control port is not supported", invariant.span);
            }
        }
        let start = [self.check_sizes(), self.work(adapter, MethodId::Start)].concat();
        self.define(MethodId::Start, "enter initial state", start);
        let activate = self.activate(adapter);
        self.define(MethodId::Activate, "handle message", activate).result = Some(Ty::Boolean);
        self.define_asynchronous();
        self.write_inputs(|this, event, arguments| this.enqueue(adapter, MessageSource::Event(event), arguments));
    }

    /// A period or a capacity that comes from a parameter is not known before there is an instance.
    fn check_sizes(&self) -> Block {
        let periods = self.clocks().into_iter().map(|(_, period)| (period, Fault::Period));
        let capacities = self.class().queues.iter().map(|queue| (queue.capacity.clone(), Fault::Capacity));
        let check = |(size, fault): (Expr, Fault)| {
            let failure = vec![Statement::Fail(fault, size.span)];
            Statement::when(size.apply(Operator::AtMost, Expr::integer(0)), failure)
        };
        let is_open = |(size, _): &(Expr, Fault)| size.contains(|kind| matches!(kind, Kind::Field(..)));
        periods.chain(capacities).filter(is_open).map(check).collect()
    }

    /// A message that no queue takes is lost.
    pub(super) fn enqueue(&self, adapter: &Adapter, source: MessageSource, arguments: &[Expr]) -> Block {
        let Some((queue, message)) = adapter.queue_of(source) else { return Vec::new() };
        let capacity = self.class().queues[queue].capacity.clone();
        let has_room = Expr::new(Kind::Length(queue), Ty::Integer).apply(Operator::Less, capacity);
        let push = Statement::Push { queue, message, arguments: arguments.to_vec() };
        match adapter.queues[queue].discards_oldest {
            true => vec![Statement::when(has_room.negated(), vec![Statement::DropOldest(queue)]), push],
            false => vec![Statement::when(has_room, vec![push])],
        }
    }

    /// Most messages run one cycle, which has one place in the code for all of them.
    fn activate(&mut self, adapter: &Adapter) -> Block {
        let runs = self.local("runs", Ty::Boolean);
        let alternative = |queue: usize| {
            let messages = 0..adapter.queues[queue].messages.len();
            let handlers = messages.map(|message| self.handle(adapter, queue, message, &runs)).collect();
            let body = vec![Statement::Receive { queue, handlers }];
            (
                adapter.queues[queue].priority.into(),
                Alternative { guard: self.has_messages(queue), body, transition: None },
            )
        };
        let used = (0..adapter.queues.len()).filter(|&queue| !adapter.queues[queue].messages.is_empty());
        let mut block = best_of(used.map(alternative).collect(), Vec::new());
        block.insert(0, Statement::Declare(runs.clone(), Expr::boolean(false)));
        block.push(Statement::when(runs.read(), self.work(adapter, MethodId::Step(Vec::new()))));
        block.push(Statement::Return(Some(runs.read())));
        block
    }

    fn handle(&mut self, adapter: &Adapter, queue: usize, index: usize, runs: &Local) -> Handler {
        let message = adapter.queues[queue].messages[index];
        let parameters = self.class().queues[queue].messages[index].parameters.clone();
        let deliver = |target| {
            let wrapped = &self.design.classes[&self.design.descendant(self.id, WRAPPED)];
            // A clock has no arguments, but an analysis may have given its target a parameter.
            let lacking = wrapped.methods[&MethodId::Raise(target)].parameters.iter().skip(parameters.len());
            let arguments =
                parameters.iter().map(Local::read).chain(lacking.map(|one| Expr::default_of(&one.read().ty)));
            Statement::call(WRAPPED, MethodId::Raise(target), arguments.collect())
        };
        let mut body: Block = message.target.map(deliver).into_iter().collect();
        let (queues, has_run) = (0..adapter.queues.len(), Statement::Return(Some(Expr::boolean(true))));
        match adapter.control(message.source) {
            None => {}
            Some(ControlFunction::ResetQueue) => body.push(Statement::Empty(queue)),
            Some(ControlFunction::ResetOtherQueues) => {
                body.extend(queues.filter(|&other| other != queue).map(Statement::Empty))
            }
            Some(ControlFunction::ResetQueues) => body.extend(queues.map(Statement::Empty)),
            Some(ControlFunction::Run) => body.push(Statement::Assign(runs.read(), Expr::boolean(true))),
            Some(ControlFunction::Reset) => {
                body.extend(self.work(adapter, MethodId::Reset).into_iter().chain([has_run]))
            }
            Some(ControlFunction::FullStep) => body.extend([self.run_until_quiet(adapter), has_run]),
        }
        Handler { parameters, body }
    }

    fn run_until_quiet(&mut self, adapter: &Adapter) -> Statement {
        self.helper(Helper::RunUntilQuiet, "run until quiet".into(), |this| {
            let (body, span) = (this.round(adapter, MethodId::Step(Vec::new())), this.component().name.span);
            vec![this.withdraw_outputs(), Statement::Repeat { body, condition: this.is_busy(0), span }]
        })
    }

    /// Calls a method of the wrapped component, whose outputs then replace the adapter's.
    fn work(&mut self, adapter: &Adapter, method: MethodId) -> Block {
        [vec![self.withdraw_outputs()], self.round(adapter, method)].concat()
    }

    fn round(&mut self, adapter: &Adapter, method: MethodId) -> Block {
        let forward = self.forward(WRAPPED);
        let requeue = self.helper(Helper::Requeue, "queue internal events".into(), |this| this.requeue(adapter));
        vec![Statement::call(WRAPPED, method, Vec::new()), forward, requeue]
    }

    /// An internal event that a queue takes waits there for its turn.
    fn requeue(&self, adapter: &Adapter) -> Block {
        let (wrapped, mut block) = (&self.design.classes[&adapter.wrapped.component], Vec::new());
        for (&event, input) in &wrapped.inputs {
            let source = MessageSource::Event(event);
            if self.is_internal(adapter.wrapped.component, event) && adapter.queue_of(source).is_some() {
                let (output, input) = (wrapped.outputs[&event].through(WRAPPED), input.through(WRAPPED));
                let owner = &self.design.classes[&self.design.descendant(self.id, &input.owner)];
                let own = owner.inputs.iter().filter(|(_, signal)| signal.flag == input.flag);
                let mut moved = self.enqueue(adapter, source, &self.arguments(&output));
                moved.extend(
                    own.map(|(&event, _)| Statement::call(&input.owner, MethodId::Withdraw(event), Vec::new())),
                );
                block.push(Statement::when(output.is_present(), moved));
            }
        }
        block
    }
}
