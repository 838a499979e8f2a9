//! Gives each part of each instance its cells.

use std::collections::BTreeMap;

use fusee_program::{Address, Interval, Shape, Storage};

use super::{Lowering, Scope, TOP, Workspace};
use crate::machine::{Content, Layout, Observable, QueueCells, RegionCells, Signal};
use crate::model::{
    Adapter, Body, ComponentId, Composite, Direction, EventRef, Expression, MessageSource, NodeKind, RegionId,
    Statechart,
};

const MOST_INSTANCES: usize = 10_000;

impl<'a> Lowering<'a> {
    pub(super) fn lay_out(&mut self, id: ComponentId, parent: Option<usize>, path: String, arguments: &[Expression]) {
        let (instance, component, first) = (self.instances.len(), &self.library.components[id], self.next_cell());
        self.instances.push(Layout { path, component: id, parent, ..Layout::default() });
        if instance >= MOST_INSTANCES {
            self.refuse(format!("the model has more than {MOST_INSTANCES} instances"), component.name.span);
        }
        for (parameter, argument) in component.parameters.iter().zip(arguments) {
            let name = self.instances[instance].name(&parameter.name.text);
            let cell = self.constant(name, argument, Scope { instance: parent.unwrap_or(TOP), ..Scope::default() });
            self.instances[instance].parameters.push(cell);
        }
        let is_unnamed = matches!(component.body, Body::Adapter(Adapter { is_implicit: true, .. }));
        for child in component.instances() {
            if self.refusal.is_some() {
                return;
            }
            let (index, layout) = (self.instances.len(), &mut self.instances[instance]);
            let path = if is_unnamed { layout.path.clone() } else { layout.name(&child.name.text) };
            layout.children.push(index);
            self.lay_out(child.component, Some(instance), path, &child.arguments);
        }
        match &component.body {
            Body::Statechart(chart) => self.lay_out_statechart(instance, chart),
            Body::Composite(composite) => self.lay_out_composite(instance, composite),
            Body::Adapter(adapter) => self.lay_out_adapter(instance, adapter),
        }
        self.instances[instance].cells = first..self.next_cell();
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

    fn signals(&mut self, instance: usize, wanted: fn(Direction) -> bool, mark: &str) -> BTreeMap<EventRef, Signal> {
        self.signals_of(instance, self.events(instance, wanted), mark)
    }

    /// The mark tells apart the signals of one event.
    fn signals_of(&mut self, instance: usize, events: Vec<EventRef>, mark: &str) -> BTreeMap<EventRef, Signal> {
        let (library, component) = (self.library, self.component(instance));
        let signal = |reference| {
            let (event, name) = (library.event(component, reference), library.event_name(component, reference) + mark);
            let flag = self.state(instance, &name, Shape::Bool);
            for parameter in &event.parameters {
                self.state(instance, &format!("{name}::{}", parameter.name.text), library.shape(&parameter.ty));
            }
            let width = library.size_of_all(&event.parameters);
            (reference, Signal { flag, width, is_persistent: event.is_persistent })
        };
        events.into_iter().map(signal).collect()
    }

    fn lay_out_statechart(&mut self, instance: usize, chart: &'a Statechart) {
        for (id, region) in chart.regions.iter().enumerate() {
            let states: Vec<_> =
                region.nodes.iter().copied().filter(|&node| chart.nodes[node].kind.is_state()).collect();
            let names = states.iter().map(|&state| chart.nodes[state].name.text.clone()).collect();
            let (name, shape) = (region_name(chart, id), Shape::Int(Interval::new(0, states.len() as i32)));
            let active = self.observable(instance, &name, shape.clone(), Content::Region(names));
            let history = is_remembered(chart, id).then(|| self.state(instance, &format!("{name}.history"), shape));
            self.instances[instance].regions.push(RegionCells { states, active, history });
        }
        for variable in &chart.variables {
            let (shape, content) = (self.library.shape(&variable.ty), Content::Variable(variable.ty.clone()));
            let cell = self.observable(instance, &variable.name.text, shape, content);
            self.instances[instance].variables.push(cell);
        }
        for (name, longest) in chart.timeouts.iter().zip(self.longest_durations(instance, chart)) {
            let cell = self.counter(instance, &name.text, longest);
            self.instances[instance].timeouts.push(cell);
        }
        self.instances[instance].inputs = self.signals(instance, Direction::is_input, "?");
        self.instances[instance].outputs = self.signals(instance, Direction::is_output, "!");
        let workspace = Workspace {
            locals: self.scratch(self.library.size_of_all(&chart.locals)),
            phases: self.scratch(chart.regions.len()),
            samples: self.scratch(chart.transitions.len()),
        };
        self.workspaces.insert(instance, workspace);
    }

    fn lay_out_composite(&mut self, instance: usize, composite: &Composite) {
        let shared = |side: fn(&Layout) -> &BTreeMap<EventRef, Signal>| {
            let mut signals = BTreeMap::new();
            for binding in &composite.bindings {
                let child = &self.instances[self.instances[instance].children[binding.inner.instance]];
                let bound = side(child).iter().filter(|(event, _)| event.port == binding.inner.port);
                signals.extend(bound.map(|(&event, &signal)| (EventRef { port: binding.port, ..event }, signal)));
            }
            signals
        };
        if composite.composition.is_asynchronous() {
            let bound = shared(|child| &child.outputs);
            let is_unbound = |event: &EventRef| !bound.contains_key(event);
            let unbound = self.events(instance, Direction::is_output).into_iter().filter(is_unbound).collect();
            self.instances[instance].outputs =
                self.signals_of(instance, unbound, "!").into_iter().chain(bound).collect();
        } else {
            self.instances[instance].inputs = shared(|child| &child.inputs);
            // A child that runs twice in a cycle withdraws its first outputs, but the composite does not.
            self.instances[instance].outputs = self.signals(instance, Direction::is_output, "!");
        }
    }

    fn lay_out_adapter(&mut self, instance: usize, adapter: &Adapter) {
        let scope = Scope { instance, ..Scope::default() };
        self.instances[instance].outputs = self.signals(instance, Direction::is_output, "!sent");
        for clock in &adapter.clocks {
            let period = self.constant_ticks(&clock.period, scope);
            if period <= 0 {
                self.refuse("the period of a clock must be positive", clock.period.amount.span);
            }
            let cell = self.counter(instance, &clock.name.text, period.max(1) - 1);
            self.instances[instance].clocks.push((cell, period));
        }
        for queue in &adapter.queues {
            let code = self.value(&queue.capacity, scope);
            let capacity = self.evaluate(&code, queue.capacity.span);
            if capacity <= 0 {
                self.refuse("the capacity of a queue must be positive", queue.capacity.span);
            }
            let capacity = capacity.max(1);
            let width = queue.messages.iter().map(|message| self.width(instance, message.source)).max().unwrap_or(0);
            let words = Shape::array(Shape::Int(Interval::new(0, width as i32 - 1)), Shape::Int(Interval::ALL));
            let kind = Shape::Int(Interval::new(0, queue.messages.len() as i32));
            let slot = Shape::record([("message".into(), kind), ("arguments".into(), words)]);
            let length = self.counter(instance, &format!("{}.length", queue.name.text), capacity);
            let slots = Shape::array(Shape::Int(Interval::new(0, capacity - 1)), slot);
            let slots = self.state(instance, &queue.name.text, slots);
            self.instances[instance].queues.push(QueueCells {
                length,
                slots,
                capacity,
                stride: width.saturating_add(1),
            });
        }
    }

    /// The cells that the arguments of a message take.
    pub(super) fn width(&self, instance: usize, source: MessageSource) -> usize {
        let MessageSource::Event(event) = source else { return 0 };
        self.library.size_of_all(&self.library.event(self.component(instance), event).parameters)
    }
}

/// With the state that it lies in, if another region has the same name.
pub(super) fn region_name(chart: &Statechart, id: RegionId) -> String {
    let region = &chart.regions[id];
    let is_ambiguous = chart.regions.iter().filter(|other| other.name.text == region.name.text).count() > 1;
    match region.parent.filter(|_| is_ambiguous).map(|parent| &chart.nodes[parent]) {
        Some(parent) => format!("{}.{}.{}", region_name(chart, parent.region), parent.name.text, region.name.text),
        None => region.name.text.clone(),
    }
}

fn is_remembered(chart: &Statechart, id: RegionId) -> bool {
    let kinds = |region: RegionId| chart.regions[region].nodes.iter().map(|&node| &chart.nodes[node].kind);
    let is_deep = |region| kinds(region).any(|kind| matches!(kind, NodeKind::DeepHistory));
    kinds(id).any(|kind| matches!(kind, NodeKind::ShallowHistory)) || chart.regions_around(id).any(is_deep)
}

impl Statechart {
    /// A region, then the regions around it, innermost first.
    pub(super) fn regions_around(&self, region: RegionId) -> impl Iterator<Item = RegionId> + '_ {
        std::iter::successors(Some(region), |&region| Some(self.nodes[self.regions[region].parent?].region))
    }
}
