//! Gives each field and each queue of each instance its cells.

use std::collections::BTreeMap;

use fusee_program::{Address, Interval, Shape, Storage};

use super::{Frame, Lowering, TOP};
use crate::machine::{Content, Layout, Observable, QueueCells, RegionCells, Signal};
use crate::model::{Adapter, Body, ComponentId, EventRef};
use crate::procedural::{self, Expr, Fault, Field, Message, Queue, Role};

const MOST_INSTANCES: usize = 10_000;

impl Lowering<'_, '_> {
    pub(super) fn lay_out(&mut self, id: ComponentId, parent: Option<usize>, path: String, arguments: &[Expr]) {
        let (instance, component, first) = (self.instances.len(), self.design.component(id), self.next_cell());
        self.instances.push(Layout { path, component: id, parent, ..Layout::default() });
        if instance >= MOST_INSTANCES {
            self.refuse(format!("the model has more than {MOST_INSTANCES} instances"), component.name.span);
        }
        let class = self.class(instance);
        for (parameter, argument) in class.fields.iter().zip(&arguments[..component.parameters.len()]) {
            let name = self.instances[instance].name(&parameter.name);
            let cell = self.constant(name, argument, &Frame::of(parent.unwrap_or(TOP)));
            self.instances[instance].parameters.push(cell);
            self.instances[instance].fields.push(cell);
        }
        let is_unnamed = matches!(component.body, Body::Adapter(Adapter { is_implicit: true, .. }));
        for child in &class.children {
            if self.refusal.is_some() {
                return;
            }
            let (index, layout) = (self.instances.len(), &mut self.instances[instance]);
            let path = if is_unnamed { layout.path.clone() } else { layout.name(&child.name) };
            layout.children.push(index);
            self.lay_out(child.class, Some(instance), path, &child.arguments);
        }
        if self.refusal.is_some() {
            return;
        }
        for field in &class.fields[component.parameters.len()..] {
            let cell = self.lay_out_field(instance, field);
            self.instances[instance].fields.push(cell);
        }
        self.instances[instance].queues =
            class.queues.iter().map(|queue| self.lay_out_queue(instance, queue)).collect();
        self.instances[instance].inputs = self.signals(instance, &class.inputs);
        self.instances[instance].outputs = self.signals(instance, &class.outputs);
        self.instances[instance].cells = first..self.next_cell();
    }

    fn lay_out_field(&mut self, instance: usize, Field { name, ty, role }: &Field) -> Address {
        let (library, id, shape) = (self.library, self.instances[instance].component, self.library.shape(ty));
        match role {
            Role::Region(region) => {
                let (chart, states) = (library.statechart(id), library.statechart(id).states_in(*region));
                let names = states.iter().map(|&state| chart.nodes[state].name.text.clone()).collect();
                let active = self.observable(instance, name, shape, Content::Region(names));
                self.instances[instance].regions.push(RegionCells { states, active, history: None });
                active
            }
            Role::History(region) => {
                let cell = self.state(instance, name, shape);
                *self.instances[instance].regions[*region].history.insert(cell)
            }
            Role::Variable(index) => {
                let content = Content::Variable(library.statechart(id).variables[*index].ty.clone());
                let cell = self.observable(instance, name, shape, content);
                self.instances[instance].variables.push(cell);
                cell
            }
            Role::Timeout(durations) => {
                let ticks = |duration: &Option<Expr>| {
                    duration.as_ref().map_or(i32::MAX, |fixed| self.duration(instance, fixed))
                };
                let longest = durations.iter().map(ticks).max().unwrap_or(0);
                let cell = self.counter(instance, name, longest);
                self.instances[instance].timeouts.push(cell);
                cell
            }
            Role::Clock(period) => {
                let ticks = self.positive(instance, period, Fault::Period);
                self.durations.push(ticks);
                self.counter(instance, name, ticks - 1)
            }
            Role::Scratch => self.scratch(shape.size()),
            Role::Parameter | Role::Signal | Role::Turn => self.state(instance, name, shape),
        }
    }

    fn lay_out_queue(&mut self, instance: usize, queue: &Queue) -> QueueCells {
        let capacity = self.positive(instance, &queue.capacity, Fault::Capacity);
        let width = |message: &Message| self.size_of(message.parameters.iter().map(|parameter| &parameter.ty));
        let width = queue.messages.iter().map(width).max().unwrap_or(0);
        let words = Shape::array(Shape::Int(Interval::new(0, width as i32 - 1)), Shape::Int(Interval::ALL));
        let kind = Shape::Int(Interval::new(0, queue.messages.len() as i32));
        let slot = Shape::record([("message".into(), kind), ("arguments".into(), words)]);
        let length = self.counter(instance, &format!("{}.length", queue.name), capacity);
        let slots = self.state(instance, &queue.name, Shape::array(Shape::Int(Interval::new(0, capacity - 1)), slot));
        QueueCells { length, slots, capacity, stride: width.saturating_add(1) }
    }

    fn signals(&self, instance: usize, signals: &BTreeMap<EventRef, procedural::Signal>) -> BTreeMap<EventRef, Signal> {
        let signal = |(&event, signal): (&EventRef, &procedural::Signal)| {
            let flag = self.instances[self.descendant(instance, &signal.owner)].fields[signal.flag];
            let width = self.library.size_of_all(&self.library.event(self.component(instance), event).parameters);
            (event, Signal { flag, width, is_persistent: signal.is_persistent })
        };
        signals.iter().map(signal).collect()
    }

    /// The value of an integer that reads only constants and parameters.
    fn fixed(&mut self, instance: usize, integer: &Expr) -> i32 {
        let code = self.value(integer, &Frame::of(instance));
        self.evaluate(&code, integer.span)
    }

    fn duration(&mut self, instance: usize, duration: &Expr) -> i32 {
        let ticks = self.fixed(instance, duration).max(0);
        self.durations.push(ticks);
        ticks
    }

    fn positive(&mut self, instance: usize, integer: &Expr, otherwise: Fault) -> i32 {
        let value = self.fixed(instance, integer);
        if value <= 0 {
            self.refuse(otherwise.message(), integer.span);
        }
        value.max(1)
    }

    pub(super) fn observe_outputs(&mut self) {
        for (&event, signal) in &self.instances[TOP].outputs {
            let name = self.library.event_name(self.component(TOP), event);
            let cells = signal.flag..signal.arguments() + signal.width as Address;
            self.observables.push(Observable { name, cells, content: Content::Output(event) });
        }
    }

    fn next_cell(&self) -> Address {
        self.program.memory.addresses().end
    }

    fn state(&mut self, instance: usize, name: &str, shape: Shape) -> Address {
        self.declare(self.instances[instance].name(name), shape, Storage::State)
    }

    fn counter(&mut self, instance: usize, name: &str, most: i32) -> Address {
        self.state(instance, name, Shape::Int(Interval::new(0, most)))
    }

    pub(super) fn observable(&mut self, instance: usize, name: &str, shape: Shape, content: Content) -> Address {
        let first = self.state(instance, name, shape);
        let name = self.instances[instance].name(name);
        self.observables.push(Observable { name, cells: first..self.next_cell(), content });
        first
    }
}
