//! The fields of a class, and the statements that read and write its signals.

use std::collections::BTreeMap;

use super::{Helper, SELF, Writer};
use crate::model::{Adapter, Body, ComponentId, Composite, Direction, EventRef, MessageSource, Statechart};
use crate::procedural::{
    Block, Child, Class, Design, Expr, Field, FieldId, Kind, Message, MethodId, Queue, Role, Signal, Statement, Ty,
};

type Signals = BTreeMap<EventRef, Signal>;

impl Signal {
    /// The same signal, as seen from further out.
    pub(super) fn through(&self, path: &[usize]) -> Signal {
        Signal { owner: [path, &self.owner].concat(), ..self.clone() }
    }

    pub fn is_present(&self) -> Expr {
        Expr::new(Kind::Field(self.owner.clone(), self.flag), Ty::Boolean)
    }
}

impl Design<'_> {
    pub fn arguments(&self, class: ComponentId, signal: &Signal) -> Vec<Expr> {
        (1..=signal.arguments).map(|offset| self.field(class, &signal.owner, signal.flag + offset)).collect()
    }
}

impl Writer<'_> {
    pub(super) fn declare_fields(&mut self) {
        let component = self.component();
        for parameter in &component.parameters {
            self.declare(parameter.name.text.clone(), Ty::from(&parameter.ty), Role::Parameter);
        }
        for instance in component.instances() {
            let arguments = instance.arguments.iter().map(|argument| self.value(argument)).collect();
            let child = Child { name: instance.name.text.clone(), class: instance.component, arguments };
            self.design.class_mut(self.id).children.push(child);
        }
        let (inputs, outputs) = match &component.body {
            Body::Statechart(chart) => self.declare_statechart(chart),
            Body::Composite(composite) => self.declare_composite(composite),
            Body::Adapter(adapter) => self.declare_adapter(adapter),
        };
        let class = self.design.class_mut(self.id);
        (class.inputs, class.outputs) = (inputs, outputs);
    }

    pub(super) fn declare(&mut self, name: String, ty: Ty, role: Role) -> FieldId {
        let fields = &mut self.design.class_mut(self.id).fields;
        fields.push(Field { name, ty, role });
        fields.len() - 1
    }

    fn declare_statechart(&mut self, chart: &Statechart) -> (Signals, Signals) {
        for region in 0..chart.regions.len() {
            let name = chart.region_name(region);
            self.declare(name.clone(), Ty::State(self.id, region), Role::Region(region));
            if chart.is_remembered(region) {
                self.declare(format!("{name}.history"), Ty::State(self.id, region), Role::History(region));
            }
        }
        for (index, variable) in chart.variables.iter().enumerate() {
            self.declare(variable.name.text.clone(), Ty::from(&variable.ty), Role::Variable(index));
        }
        for (name, durations) in chart.timeouts.iter().zip(self.durations(chart)) {
            self.declare(name.text.clone(), Ty::Integer, Role::Timeout(durations));
        }
        (self.signals(Direction::is_input, |_| true, ".in"), self.signals(Direction::is_output, |_| true, ".out"))
    }

    fn declare_composite(&mut self, composite: &Composite) -> (Signals, Signals) {
        let shared = |side: fn(&Class) -> &Signals| {
            let mut signals = Signals::new();
            for binding in &composite.bindings {
                let child = &self.design.classes[&composite.instances[binding.inner.instance].component];
                for (&event, signal) in side(child).iter().filter(|(event, _)| event.port == binding.inner.port) {
                    signals.insert(EventRef { port: binding.port, ..event }, signal.through(&[binding.inner.instance]));
                }
            }
            signals
        };
        if composite.composition.is_asynchronous() {
            let mut outputs = shared(|child| &child.outputs);
            outputs.extend(self.signals(Direction::is_output, |event| !outputs.contains_key(event), ""));
            (Signals::new(), outputs)
        } else {
            // A child that runs twice in a cycle withdraws its first outputs, but the composite does not.
            (shared(|child| &child.inputs), self.signals(Direction::is_output, |_| true, ""))
        }
    }

    fn declare_adapter(&mut self, adapter: &Adapter) -> (Signals, Signals) {
        let (library, component) = (self.library, self.component());
        let outputs = self.signals(Direction::is_output, |_| true, "");
        for clock in &adapter.clocks {
            self.declare(clock.name.text.clone(), Ty::Integer, Role::Clock(self.ticks(&clock.period)));
        }
        for queue in &adapter.queues {
            let mut messages = Vec::new();
            for source in queue.messages.iter().map(|message| message.source) {
                let (name, slots) = match source {
                    MessageSource::Event(event) => {
                        (library.event_name(component, event), &library.event(component, event).parameters[..])
                    }
                    MessageSource::Clock(clock) => (adapter.clocks[clock].name.text.clone(), &[][..]),
                };
                messages.push(Message { name, source, parameters: self.locals_for(slots) });
            }
            let queue = Queue { name: queue.name.text.clone(), capacity: self.value(&queue.capacity), messages };
            self.design.class_mut(self.id).queues.push(queue);
        }
        (Signals::new(), outputs)
    }

    /// The mark tells apart the two signals of an event that goes both ways.
    fn signals(&mut self, side: fn(Direction) -> bool, wanted: impl Fn(&EventRef) -> bool, mark: &str) -> Signals {
        let (library, component) = (self.library, self.component());
        let signal = |reference| {
            let event = library.event(component, reference);
            let goes_both_ways = event.direction.is_input() && event.direction.is_output();
            let name = library.event_name(component, reference) + if goes_both_ways { mark } else { "" };
            let flag = self.declare(name.clone(), Ty::Boolean, Role::Signal);
            for parameter in &event.parameters {
                self.declare(format!("{name}::{}", parameter.name.text), Ty::from(&parameter.ty), Role::Signal);
            }
            let (arguments, is_persistent) = (event.parameters.len(), event.is_persistent);
            (reference, Signal { owner: Vec::new(), flag, arguments, is_persistent })
        };
        library.events(component, side).into_iter().filter(wanted).map(signal).collect()
    }

    pub(super) fn field(&self, role: Role) -> Option<Expr> {
        self.class().field_with(&role).map(|field| self.design.field(self.id, SELF, field))
    }

    /// The fields whose role passes the test.
    pub(super) fn fields(&self, wanted: impl Fn(&Role) -> bool) -> Vec<Expr> {
        let all = self.class().fields.iter().enumerate();
        all.filter(|(_, field)| wanted(&field.role)).map(|(field, _)| self.design.field(self.id, SELF, field)).collect()
    }

    pub(super) fn arguments(&self, signal: &Signal) -> Vec<Expr> {
        self.design.arguments(self.id, signal)
    }

    pub(super) fn raise(&self, signal: &Signal, arguments: &[Expr]) -> Block {
        let arguments = self.arguments(signal).into_iter().zip(arguments.iter().cloned());
        let all = [(signal.is_present(), Expr::boolean(true))].into_iter().chain(arguments);
        all.map(|(target, value)| Statement::Assign(target, value)).collect()
    }

    pub(super) fn withdraw(&self, signal: &Signal) -> Block {
        let forgotten = if signal.is_persistent { Vec::new() } else { self.arguments(signal) };
        [signal.is_present()].into_iter().chain(forgotten).map(Statement::clear).collect()
    }

    pub(super) fn withdraw_inputs(&mut self) -> Statement {
        let write = |this: &mut Self| this.class().inputs.values().flat_map(|input| this.withdraw(input)).collect();
        self.helper(Helper::ClearInputs, "clear inputs".into(), write)
    }

    pub(super) fn withdraw_outputs(&mut self) -> Statement {
        let write = |this: &mut Self| this.class().outputs.values().flat_map(|output| this.withdraw(output)).collect();
        self.helper(Helper::ClearOutputs, "clear outputs".into(), write)
    }

    /// Tells the listeners of a synchronous component about its outputs.
    pub(super) fn publish_outputs(&mut self) -> Statement {
        self.helper(Helper::Forward(Vec::new()), "notify listeners".into(), |this| {
            let publish = |(&event, output): (&EventRef, &Signal)| {
                Statement::when(output.is_present(), this.publish(SELF, event, &this.arguments(output)))
            };
            this.class().outputs.iter().map(publish).collect()
        })
    }

    pub(super) fn publish(&self, sender: &[usize], event: EventRef, arguments: &[Expr]) -> Block {
        let statement = Statement::Publish { sender: sender.to_vec(), event, arguments: arguments.to_vec() };
        if self.is_internal(self.design.descendant(self.id, sender), event) { Vec::new() } else { vec![statement] }
    }

    pub(super) fn write_clear(&mut self) {
        let state = self.fields(|role| match (role, &self.design.component(self.id).body) {
            (Role::Variable(index), Body::Statechart(chart)) => !chart.variables[*index].is_mark,
            _ => !matches!(role, Role::Parameter | Role::Scratch),
        });
        let mut body: Block = state.into_iter().map(Statement::clear).collect();
        body.extend((0..self.class().queues.len()).map(Statement::Empty));
        body.extend(
            (0..self.class().children.len()).map(|child| Statement::call(&[child], MethodId::Clear, Vec::new())),
        );
        self.define(MethodId::Clear, "clear", body);
    }

    pub(super) fn has_messages(&self, queue: usize) -> Expr {
        Expr::new(Kind::Length(queue), Ty::Integer).is_default().negated()
    }

    /// Whether an event or a message waits in a child.
    pub(super) fn is_busy(&self, child: usize) -> Expr {
        let answer = self.design.classes[&self.class().children[child].class].methods.get(&MethodId::IsBusy);
        let never = [Statement::Return(Some(Expr::boolean(false)))];
        if answer.is_some_and(|method| method.body != never) {
            Expr::ask(&[child], MethodId::IsBusy)
        } else {
            Expr::boolean(false)
        }
    }

    pub(super) fn write_is_busy(&mut self) {
        let class = self.class();
        let waiting = match self.component().body {
            Body::Statechart(_) => Expr::any(class.inputs.values().map(Signal::is_present)),
            Body::Composite(_) => Expr::any((0..class.children.len()).map(|child| self.is_busy(child))),
            Body::Adapter(_) => Expr::any((0..class.queues.len()).map(|queue| self.has_messages(queue))),
        };
        let method = self.define(MethodId::IsBusy, "has pending events", vec![Statement::Return(Some(waiting))]);
        (method.result, method.is_pure) = (Some(Ty::Boolean), true);
    }
}
