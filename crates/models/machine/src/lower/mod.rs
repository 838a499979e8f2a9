//! What components mean: the one lowering to a program.

mod action;
mod adapter;
mod code;
mod composite;
mod configuration;
mod expression;
mod layout;
pub(crate) mod scenario;
mod statechart;
mod time;
mod transition;

use foldhash::HashMap;
use fusee_core::Span;
use fusee_program::{Address, Expr, Function, FunctionId, Interval, Program, Shape, Storage};

pub(crate) use self::action::NO_BRANCH;
use self::code::{call, clear, ranges, sequence};
use crate::machine::{Input, Layout, Machine, Observable, Tie};
use crate::model::{
    self, Body, Component, ComponentId, Direction, EventRef, Expression, Library, NodeId, Refusal, RegionId, TimeUnit,
};

const MOST_CELLS: usize = 1 << 20;
const TOP: usize = 0;

/// Gives a component its meaning. The arguments may read constants.
pub fn lower<'a>(library: &'a Library, top: ComponentId, arguments: &[Expression]) -> Result<Machine<'a>, Refusal> {
    lower_with(library, top, arguments, TimeUnit::Millisecond, &[]).map(|(machine, _)| machine)
}

/// Like [`lower`], with ticks no longer than `unit`, and with code for conditions on stable states.
pub fn lower_with<'a>(
    library: &'a Library,
    top: ComponentId,
    arguments: &[Expression],
    unit: TimeUnit,
    conditions: &[&Expression],
) -> Result<(Machine<'a>, Vec<Result<Expr, Refusal>>), Refusal> {
    let mut lowering = Lowering::new(library, top, arguments, unit)?;
    let inputs = lowering.inputs();
    let earlier = lowering.refusal.take();
    let condition = |&condition: &&Expression| {
        let code = lowering.value(condition, Scope { is_outside: true, ..Scope::default() });
        lowering.refusal.take().map_or(Ok(code), Err)
    };
    let conditions = conditions.iter().map(condition).collect();
    lowering.refusal = earlier;
    Ok((lowering.finish(inputs)?, conditions))
}

/// The functions of an instance. Each is lowered once, however often it is called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Routine {
    /// Takes the instance from zeroed cells to its initial state.
    Start,
    Step,
    /// Passes the outputs of this instance on, within its synchronous parent.
    Forward,
    /// Sends the outputs of an adapter to the queues of its peers.
    Send,
    Push(usize),
    Pop(usize),
    StepRegion(RegionId),
    StepState(NodeId),
    ExitRegion(RegionId),
    ExitState(NodeId),
    /// Makes a state active, or passes through a pseudostate.
    Arrive(NodeId),
    RestoreDeep(RegionId),
    /// Gives a state to each region, from this one down, that should be active and is not.
    Complete(RegionId),
    EnterRegion(RegionId),
    EnterState(NodeId),
    Fire(usize),
}

/// Where the names of an expression are looked up.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    instance: usize,
    /// The locals, and the first of their cells.
    locals: &'a [model::Slot],
    frame: Address,
    /// Where the enclosing function leaves a record or an array that it returns.
    result: Address,
    /// The port that an invariant of an interface is about.
    port: Option<usize>,
    /// Whether events are outputs, as a scenario sees them.
    is_outside: bool,
    /// Whether variables are those of the scenario.
    is_scenario: bool,
}

/// The cells that a statechart needs only during a step.
#[derive(Clone, Copy, Default)]
struct Workspace {
    locals: Address,
    /// For each region, how far this step has come in entering it.
    phases: Address,
    /// For each transition, whether it was enabled at the beginning of the step.
    samples: Address,
}

#[derive(Clone, Copy)]
struct Procedure {
    function: FunctionId,
    frame: Address,
    result: Address,
}

struct Lowering<'a> {
    library: &'a Library,
    program: Program,
    instances: Vec<Layout>,
    workspaces: HashMap<usize, Workspace>,
    tick: TimeUnit,
    durations: Vec<i32>,
    observables: Vec<Observable>,
    ties: Vec<Tie>,
    complaints: HashMap<Span, &'static str>,
    routines: HashMap<(usize, Routine), FunctionId>,
    constants: HashMap<model::ConstantId, Address>,
    /// By instance, function and depth of recursion.
    procedures: HashMap<(usize, model::FunctionId, usize), Procedure>,
    /// The functions that are being lowered, outermost first.
    callers: Vec<model::FunctionId>,
    scenario_variables: Vec<Address>,
    /// The first reason why the program must not be run.
    refusal: Option<Refusal>,
}

impl<'a> Lowering<'a> {
    fn new(library: &'a Library, top: ComponentId, arguments: &[Expression], unit: TimeUnit) -> Result<Self, Refusal> {
        let component = &library.components[top];
        if let Some(refusal) = component.refusals.first() {
            return Err(refusal.clone());
        }
        if let Some(missing) = component.parameters.get(arguments.len()) {
            let reason = format!("the parameter {} of {} has no value", missing.name.text, component.name.text);
            return Err(Refusal { reason, span: missing.name.span });
        }
        let mut lowering = Self {
            library,
            program: Program::default(),
            instances: Vec::new(),
            workspaces: HashMap::default(),
            tick: time::finest_unit(library, top).min(unit),
            durations: Vec::new(),
            observables: Vec::new(),
            ties: Vec::new(),
            complaints: HashMap::default(),
            routines: HashMap::default(),
            constants: HashMap::default(),
            procedures: HashMap::default(),
            callers: Vec::new(),
            scenario_variables: Vec::new(),
            refusal: None,
        };
        lowering.lay_out(top, None, String::new(), arguments);
        lowering.observe_outputs();
        lowering.refusal.take().map_or(Ok(lowering), Err)
    }

    fn finish(mut self, inputs: Vec<Input>) -> Result<Machine<'a>, Refusal> {
        let body = self.reset(TOP);
        let reset = self.define(TOP, "reset", body);
        let elapse = self.elapse();
        let steps = (0..self.instances.len()).map(|instance| self.function_of(instance, Routine::Step)).collect();
        let Self { library, program, instances, tick, mut durations, observables, ties, complaints, refusal, .. } =
            self;
        durations.sort_unstable();
        durations.dedup();
        let machine = Machine {
            library,
            program,
            instances,
            reset,
            inputs,
            elapse,
            steps,
            tick,
            durations,
            observables,
            ties,
            complaints,
        };
        refusal.map_or(Ok(machine), Err)
    }

    fn inputs(&mut self) -> Vec<Input> {
        let (library, top) = (self.library, self.component(TOP));
        let events = self.events(TOP, |direction| matches!(direction, Direction::In | Direction::InOut));
        let input = |event| {
            let shape = library.shape_of_all(&library.event(top, event).parameters);
            let arguments = self.scratch(shape.size());
            let body = self.deliver(TOP, event, arguments);
            let raise = self.define(TOP, &format!("raise {}", library.event_name(top, event)), body);
            Input { event, arguments, ranges: if self.refusal.is_none() { ranges(&shape) } else { Vec::new() }, raise }
        };
        events.into_iter().map(input).collect()
    }

    fn reset(&mut self, instance: usize) -> Expr {
        let cells = self.instances[instance].cells.clone();
        sequence([clear(cells.start, cells.len()), self.run(instance, Routine::Start)])
    }

    fn run(&mut self, instance: usize, routine: Routine) -> Expr {
        call(self.function_of(instance, routine))
    }

    fn function_of(&mut self, instance: usize, routine: Routine) -> FunctionId {
        if let Some(&function) = self.routines.get(&(instance, routine)) {
            return function;
        }
        let (name, body) = self.routine(instance, routine);
        let function = self.define(instance, &name, body);
        self.routines.insert((instance, routine), function);
        function
    }

    /// Its name and its body.
    fn routine(&mut self, instance: usize, routine: Routine) -> (String, Expr) {
        match (routine, &self.component(instance).body) {
            (Routine::Forward, _) => ("forward".into(), self.forward(instance)),
            (_, Body::Statechart(_)) => self.statechart_routine(self.chart(instance), routine),
            (Routine::Start, Body::Composite(composite)) => ("start".into(), self.start_composite(instance, composite)),
            (_, Body::Composite(composite)) => ("step".into(), self.step_composite(instance, composite)),
            (_, Body::Adapter(adapter)) => self.adapter_routine(instance, adapter, routine),
        }
    }

    fn define(&mut self, instance: usize, name: &str, body: Expr) -> FunctionId {
        let (name, span) = (self.instances[instance].name(name), self.component(instance).name.span);
        self.program.define(Function { name, parameters: Vec::new(), frame: 0..0, body, result: Interval::ALL, span })
    }

    fn component(&self, instance: usize) -> &'a Component {
        &self.library.components[self.instances[instance].component]
    }

    /// In the order of ports, and then of events.
    fn events(&self, instance: usize, wanted: impl Fn(Direction) -> bool) -> Vec<EventRef> {
        let mut events = Vec::new();
        for (port, declared) in self.component(instance).ports.iter().enumerate() {
            let all = declared.events(self.library).iter().enumerate();
            events.extend(
                all.filter(|(_, one)| wanted(declared.direction(one))).map(|(event, _)| EventRef { port, event }),
            );
        }
        events
    }

    fn is_internal(&self, instance: usize, event: EventRef) -> bool {
        self.library.event(self.component(instance), event).direction == Direction::Internal
    }

    /// Gives a stand-in, so that the lowering can come to its end.
    fn refuse(&mut self, reason: impl Into<String>, span: Span) -> Expr {
        self.refusal.get_or_insert(Refusal { reason: reason.into(), span });
        Expr::Int(0)
    }

    /// A fault with this complaint, unless the condition holds.
    fn require(&mut self, condition: Expr, complaint: &'static str, span: Span) -> Expr {
        self.complaints.insert(span, complaint);
        Expr::Assert(Box::new(condition), span)
    }

    fn has_room(&mut self, cells: usize) -> bool {
        let fits = self.program.memory.addresses().len().saturating_add(cells) <= MOST_CELLS;
        if !fits {
            self.refuse(format!("the model needs more than {MOST_CELLS} cells"), self.component(TOP).name.span);
        }
        fits
    }

    fn declare(&mut self, name: String, shape: Shape, storage: Storage) -> Address {
        if self.has_room(shape.size()) { self.program.declare(name, shape, storage) } else { 0 }
    }

    fn scratch(&mut self, size: usize) -> Address {
        if self.has_room(size) { self.program.scratch(size) } else { 0 }
    }
}
