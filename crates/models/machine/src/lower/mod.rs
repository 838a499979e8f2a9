//! Flattens a procedural design to a program, with cells and functions of its own for each instance.

mod action;
mod code;
mod expression;
mod layout;
mod queue;
pub(crate) mod scenario;

use std::collections::BTreeMap;

use foldhash::HashMap;
use fusee_core::Span;
use fusee_program::{Address, Expr, Function, FunctionId, Interval, Parameter, Program, Shape, Storage};

use self::code::{call, ranges};
use crate::machine::{Input, Layout, Machine, Observable, Tie};
use crate::model::{Component, ComponentId, ConstantId, Direction, Expression, Library, Refusal, TimeUnit, Type};
use crate::procedural::{self, Class, Design, MethodId, Statement};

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
    let design = unobserved_design(library, top, unit)?;
    let mut lowering = Lowering::new(&design, arguments)?;
    let entry_points = lowering.entry_points()?;
    let condition = |&condition: &&Expression| {
        let code = lowering.value(&design.condition(condition), &Frame::default());
        lowering.outcome(code)
    };
    let conditions = conditions.iter().map(condition).collect();
    Ok((lowering.finish(entry_points)?, conditions))
}

/// A machine has no listeners.
fn unobserved_design(library: &Library, top: ComponentId, unit: TimeUnit) -> Result<Design<'_>, Refusal> {
    let mut design = Design::of(library, top, unit)?;
    design.rewrite(&mut |_, statement| match statement {
        Statement::Publish { .. } => Vec::new(),
        other => vec![other],
    });
    Ok(design)
}

/// The instance that some code runs in, and the cells of its locals.
#[derive(Default)]
struct Frame {
    instance: usize,
    locals: HashMap<usize, Address>,
    /// Where the method leaves a record or an array that it returns.
    result: Address,
}

impl Frame {
    fn of(instance: usize) -> Self {
        Self { instance, ..Self::default() }
    }
}

/// A method of one instance. Its arguments are passed in the cells from `parameters` on.
#[derive(Clone, Copy)]
struct Procedure {
    function: FunctionId,
    parameters: Address,
    result: Address,
}

struct EntryPoints {
    reset: FunctionId,
    inputs: Vec<Input>,
    elapse: FunctionId,
    steps: Vec<FunctionId>,
}

struct Lowering<'d, 'a> {
    design: &'d Design<'a>,
    library: &'a Library,
    program: Program,
    instances: Vec<Layout>,
    durations: Vec<i32>,
    observables: Vec<Observable>,
    /// By instance and transition.
    ties: BTreeMap<(usize, usize), FunctionId>,
    complaints: HashMap<Span, &'static str>,
    constants: HashMap<ConstantId, Address>,
    /// By instance, method and depth of recursion.
    procedures: HashMap<(usize, MethodId, usize), Procedure>,
    /// The designer's functions that are being lowered, outermost first.
    callers: Vec<MethodId>,
    /// The first reason why the program must not be run.
    refusal: Option<Refusal>,
}

impl<'d, 'a> Lowering<'d, 'a> {
    /// It has no instances, so it can only evaluate constants.
    fn empty(design: &'d Design<'a>) -> Self {
        let (program, instances, durations, observables, ties, complaints, constants, procedures, callers, refusal) =
            Default::default();
        let library = design.library;
        Self {
            design,
            library,
            program,
            instances,
            durations,
            observables,
            ties,
            complaints,
            constants,
            procedures,
            callers,
            refusal,
        }
    }

    fn new(design: &'d Design<'a>, arguments: &[Expression]) -> Result<Self, Refusal> {
        let component = design.component(design.top);
        if let Some(missing) = component.parameters.get(arguments.len()) {
            let reason = format!("the parameter {} of {} has no value", missing.name.text, component.name.text);
            return Err(Refusal { reason, span: missing.name.span });
        }
        let arguments: Vec<_> = arguments.iter().map(|argument| design.condition(argument)).collect();
        let mut lowering = Self::empty(design);
        lowering.lay_out(design.top, None, String::new(), &arguments);
        lowering.observe_outputs();
        lowering.outcome(())?;
        Ok(lowering)
    }

    /// What has been lowered since the last call, unless it was refused.
    fn outcome<T>(&mut self, lowered: T) -> Result<T, Refusal> {
        let Some(refusal) = self.refusal.take() else { return Ok(lowered) };
        // They may hold stand-ins, which must not be reused without the refusal.
        self.procedures.clear();
        self.constants.clear();
        Err(refusal)
    }

    fn entry_points(&mut self) -> Result<EntryPoints, Refusal> {
        let (library, top) = (self.library, self.component(TOP));
        let input = |event| {
            let raise = self.entry_point(TOP, MethodId::Raise(event));
            let shape = library.shape_of_all(&library.event(top, event).parameters);
            let ranges = if self.refusal.is_none() { ranges(&shape) } else { Vec::new() };
            Input { event, arguments: raise.parameters, ranges, raise: raise.function }
        };
        let events = library.events(top, |direction| matches!(direction, Direction::In | Direction::InOut));
        let inputs = events.into_iter().map(input).collect();
        let (reset, elapse) = (self.entry_point(TOP, MethodId::Reset).function, self.elapse());
        let steps = (0..self.instances.len()).map(|instance| self.step(instance)).collect();
        self.outcome(EntryPoints { reset, inputs, elapse, steps })
    }

    fn entry_point(&mut self, instance: usize, method: MethodId) -> Procedure {
        self.procedure(Some(instance), &method).expect("only the designer's functions recurse")
    }

    /// An asynchronous instance is stepped by the top one, which carries its messages.
    fn step(&mut self, instance: usize) -> FunctionId {
        if !self.component(instance).is_asynchronous() {
            return self.entry_point(instance, MethodId::Step(Vec::new())).function;
        }
        let (mut path, mut inner) = (Vec::new(), instance);
        while let Some(parent) = self.instances[inner].parent {
            path.splice(..0, self.instances[parent].children.iter().position(|&child| child == inner));
            inner = parent;
        }
        self.entry_point(TOP, MethodId::Step(path)).function
    }

    fn elapse(&mut self) -> FunctionId {
        let has_timers = self.class(TOP).methods.contains_key(&MethodId::Elapse);
        let (cell, body) = match has_timers.then(|| self.entry_point(TOP, MethodId::Elapse)) {
            Some(method) => (method.parameters, call(method.function)),
            None => (self.scratch(1), Expr::NOTHING),
        };
        let (parameters, span) = (vec![Parameter { cell, real: false, stand_in: None }], self.component(TOP).name.span);
        let name = "elapse".into();
        self.program.define(Function { name, parameters, frame: cell..cell + 1, body, result: Interval::ALL, span })
    }

    fn finish(self, EntryPoints { reset, inputs, elapse, steps }: EntryPoints) -> Result<Machine<'a>, Refusal> {
        let Self { design, library, program, instances, mut durations, observables, ties, complaints, refusal, .. } =
            self;
        durations.sort_unstable();
        durations.dedup();
        let ties =
            ties.into_iter().map(|((instance, transition), function)| Tie { function, instance, transition }).collect();
        let tick = design.tick;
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

    fn define(&mut self, name: String, body: Expr, span: Span) -> FunctionId {
        self.program.define(Function { name, parameters: Vec::new(), frame: 0..0, body, result: Interval::ALL, span })
    }

    fn component(&self, instance: usize) -> &'a Component {
        self.design.component(self.instances[instance].component)
    }

    fn class(&self, instance: usize) -> &'d Class {
        &self.design.classes[&self.instances[instance].component]
    }

    fn descendant(&self, instance: usize, path: &[usize]) -> usize {
        path.iter().fold(instance, |parent, &child| self.instances[parent].children[child])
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
            self.refuse(
                format!("the model needs more than {MOST_CELLS} cells"),
                self.design.component(self.design.top).name.span,
            );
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

impl Design<'_> {
    /// Works out an expression that reads no field and no local, and writes its value with literals.
    pub fn evaluate(&self, expression: &procedural::Expr, ty: &Type) -> Result<procedural::Expr, Refusal> {
        let mut lowering = Lowering::empty(self);
        let first = lowering.constant(String::new(), expression, &Frame::default());
        lowering.outcome(())?;
        let cells = lowering.program.memory.block(first, self.library.size(&expression.ty));
        Ok(self.condition(&self.library.literal(ty, &mut cells.iter().copied())).at(expression.span))
    }
}
