//! Components, their ports, and the ways to put them together.

use fusee_core::Span;

use super::{
    ComponentId, Direction, Duration, Event, Expression, InterfaceId, Library, Name, PackageId, Slot, Statechart,
    Trigger,
};

#[derive(Clone, Debug)]
pub struct Component {
    pub name: Name,
    pub package: PackageId,
    pub parameters: Vec<Slot>,
    /// An adapter has the ports of what it wraps, at the same indices, and then its control ports.
    pub ports: Vec<Port>,
    pub body: Body,
    /// Why it must not be run. It has the refusals of its instances too.
    pub refusals: Vec<Refusal>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub reason: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Body {
    Statechart(Statechart),
    Composite(Composite),
    Adapter(Adapter),
}

#[derive(Clone, Debug)]
pub struct Port {
    pub name: Name,
    pub interface: InterfaceId,
    pub is_provided: bool,
    /// Assumptions about the beginning of each step, besides those of the interface.
    pub invariants: Vec<Expression>,
}

/// A port of the component in question, and an event of its interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EventRef {
    pub port: usize,
    pub event: usize,
}

#[derive(Clone, Debug)]
pub struct Instance {
    pub name: Name,
    pub component: ComponentId,
    /// They may read constants and the parameters of the enclosing component.
    pub arguments: Vec<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Composition {
    Sync,
    Cascade,
    Async,
    ScheduledAsync,
}

#[derive(Clone, Debug)]
pub struct Composite {
    pub composition: Composition,
    pub instances: Vec<Instance>,
    pub bindings: Vec<Binding>,
    pub channels: Vec<Channel>,
    /// The instances that run once after a reset.
    pub initial_execution: Vec<usize>,
    /// The instances that run in a cycle, perhaps with repeats. Text order if the designer gave none.
    pub execution: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstancePort {
    pub instance: usize,
    pub port: usize,
}

/// Both ports have the same interface and mode.
#[derive(Clone, Debug)]
pub struct Binding {
    pub port: usize,
    pub inner: InstancePort,
    pub span: Span,
}

/// All its ports have the same interface.
#[derive(Clone, Debug)]
pub struct Channel {
    pub provider: InstancePort,
    pub requirers: Vec<InstancePort>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Adapter {
    /// A synchronous component.
    pub wrapped: Instance,
    /// Whether it stands for an asynchronous statechart, so that the designer never named `wrapped`.
    pub is_implicit: bool,
    pub clocks: Vec<Clock>,
    pub controls: Vec<Control>,
    pub queues: Vec<Queue>,
}

#[derive(Clone, Debug)]
pub struct Clock {
    pub name: Name,
    pub period: Duration,
}

#[derive(Clone, Debug)]
pub struct Control {
    /// It is `Event`, `Port`, `Any` or `Clock`.
    pub trigger: Trigger,
    pub function: ControlFunction,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlFunction {
    Run,
    FullStep,
    Reset,
    ResetQueue,
    ResetQueues,
    ResetOtherQueues,
}

#[derive(Clone, Debug)]
pub struct Queue {
    pub name: Name,
    /// Larger goes first.
    pub priority: i32,
    /// An integer. It may read constants and parameters.
    pub capacity: Expression,
    /// Whether a full queue drops its oldest message rather than the new one.
    pub discards_oldest: bool,
    /// With `port.any` spelled out. No source is in two queues.
    pub messages: Vec<Message>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    pub source: MessageSource,
    /// The input of the wrapped component that it becomes, which has the same parameter types.
    pub target: Option<EventRef>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MessageSource {
    Event(EventRef),
    Clock(usize),
}

impl Component {
    pub fn instances(&self) -> &[Instance] {
        match &self.body {
            Body::Statechart(_) => &[],
            Body::Composite(composite) => &composite.instances,
            Body::Adapter(adapter) => std::slice::from_ref(&adapter.wrapped),
        }
    }

    pub fn is_asynchronous(&self) -> bool {
        match &self.body {
            Body::Statechart(_) => false,
            Body::Composite(composite) => composite.composition.is_asynchronous(),
            Body::Adapter(_) => true,
        }
    }
}

impl Composition {
    pub fn is_asynchronous(self) -> bool {
        matches!(self, Self::Async | Self::ScheduledAsync)
    }
}

impl Port {
    pub fn events<'a>(&self, library: &'a Library) -> &'a [Event] {
        &library.interfaces[self.interface].events
    }

    /// The direction of one of its events, as seen by the component that has the port.
    pub fn direction(&self, event: &Event) -> Direction {
        match event.direction {
            Direction::In if !self.is_provided => Direction::Out,
            Direction::Out if !self.is_provided => Direction::In,
            direction => direction,
        }
    }
}
