//! A component as a program: its entry points, and the cells of its parts.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use fusee_core::{Span, Value};
use fusee_program::{Address, Fault, FaultKind, FunctionId, Interval, Program, Shape};

use crate::model::{Component, ComponentId, Event, EventRef, Library, NodeId, Slot, TimeUnit, Type};
use crate::procedural::Ty;

pub struct Machine<'a> {
    pub library: &'a Library,
    pub program: Program,
    /// The top component is the first, and parents come before their children.
    pub instances: Vec<Layout>,
    pub reset: FunctionId,
    pub inputs: Vec<Input>,
    /// Takes a number of ticks that is not negative.
    pub elapse: FunctionId,
    /// One cycle of each instance.
    pub steps: Vec<FunctionId>,
    pub tick: TimeUnit,
    /// The constant durations of timeouts and clocks, in ticks and in rising order.
    pub durations: Vec<i32>,
    pub observables: Vec<Observable>,
    pub ties: Vec<Tie>,
    /// What it means if one of the lowering's own assertions fails.
    pub(crate) complaints: HashMap<Span, &'static str>,
}

/// A function that is called only if a transition is enabled, and so is a later one of the same rank. It is one
/// choice: 0 takes the transition, and 1 passes it over.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    pub function: FunctionId,
    pub instance: usize,
    pub transition: usize,
}

/// Where an instance keeps its state.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Such as `crossroads.main`. It is empty for the top component.
    pub path: String,
    pub component: ComponentId,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Its state, with that of its children. All are zero before a reset.
    pub cells: Range<Address>,
    pub parameters: Vec<Address>,
    pub variables: Vec<Address>,
    /// The ticks until each timeout is true.
    pub timeouts: Vec<Address>,
    pub regions: Vec<RegionCells>,
    /// A synchronous composite shares these with its children. Asynchronous components have queues instead.
    pub inputs: BTreeMap<EventRef, Signal>,
    /// An asynchronous composite shares these with its children.
    pub outputs: BTreeMap<EventRef, Signal>,
    /// The first cell of each field of its class.
    pub(crate) fields: Vec<Address>,
    pub(crate) queues: Vec<QueueCells>,
}

/// Each cell holds a position in `states`, counted from 1, or 0 for none.
#[derive(Clone, Debug)]
pub struct RegionCells {
    pub states: Vec<NodeId>,
    pub active: Address,
    /// Only if some history node can read it. It is 0 while the region is active.
    pub history: Option<Address>,
}

/// A flag that tells whether an event is present, followed by the cells of its arguments.
#[derive(Clone, Copy, Debug)]
pub struct Signal {
    pub flag: Address,
    pub width: usize,
    pub is_persistent: bool,
}

/// A slot is the number of a message, counted from 1, and then its arguments. Unused cells are zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QueueCells {
    pub length: Address,
    pub slots: Address,
    pub capacity: i32,
    pub stride: usize,
}

/// An event that the environment can raise, by filling in the arguments and calling the function.
#[derive(Clone, Debug)]
pub struct Input {
    pub event: EventRef,
    pub arguments: Address,
    /// The range of each cell of the arguments.
    pub ranges: Vec<Interval>,
    pub raise: FunctionId,
}

/// A part of the state that the designer has named.
#[derive(Clone, Debug)]
pub struct Observable {
    pub name: String,
    pub cells: Range<Address>,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// With the names of its states.
    Region(Vec<String>),
    Variable(Type),
    /// Of the top component.
    Output(EventRef),
}

impl Signal {
    pub fn arguments(self) -> Address {
        self.flag + 1
    }
}

impl RegionCells {
    /// What the cells hold for this state.
    pub fn number(&self, state: NodeId) -> i32 {
        self.states.iter().position(|&other| other == state).expect("the state lies in the region") as i32 + 1
    }
}

impl RegionCells {
    pub fn active_state(&self, state: &[i32]) -> Option<NodeId> {
        usize::try_from(state[self.active as usize] - 1).ok().map(|position| self.states[position])
    }
}

impl Layout {
    /// The full name of one of its parts.
    pub fn name(&self, part: &str) -> String {
        if self.path.is_empty() { part.into() } else { format!("{}.{part}", self.path) }
    }
}

impl<'a> Machine<'a> {
    pub fn top(&self) -> &'a Component {
        &self.library.components[self.instances[0].component]
    }

    /// Says what went wrong, in the designer's terms.
    pub fn describe(&self, fault: &Fault) -> String {
        describe(&self.program, &self.complaints, fault)
    }

    /// An inactive region is an empty text. An output is a boolean, or else the text of its arguments.
    pub fn observe(&self, observable: &Observable, state: &[i32]) -> Value {
        let cells = &state[observable.cells.start as usize..observable.cells.end as usize];
        match &observable.content {
            Content::Region(_) if cells[0] == 0 => Value::Text(String::new()),
            Content::Region(states) => Value::Text(states[cells[0] as usize - 1].clone()),
            Content::Variable(ty) => self.library.read(ty, &mut cells.iter().copied()),
            Content::Output(_) if cells[0] == 0 => Value::Bool(false),
            Content::Output(event) => self.occurrence(*event, &cells[1..]),
        }
    }

    /// `true` for an event without parameters, and otherwise its arguments in parentheses.
    pub(crate) fn occurrence(&self, event: EventRef, arguments: &[i32]) -> Value {
        let (parameters, mut cells) = (&self.library.event(self.top(), event).parameters, arguments.iter().copied());
        let values: Vec<_> = parameters.iter().map(|one| self.library.read(&one.ty, &mut cells).to_string()).collect();
        if values.is_empty() { Value::Bool(true) } else { Value::Text(format!("({})", values.join(", "))) }
    }
}

pub(crate) fn describe(program: &Program, complaints: &HashMap<Span, &str>, fault: &Fault) -> String {
    match complaints.get(&fault.span) {
        Some(&complaint) if fault.kind == FaultKind::Assertion => complaint.into(),
        _ => program.describe(fault.kind),
    }
}

/// How the model's values lie in cells.
impl Library {
    pub fn event(&self, component: &Component, event: EventRef) -> &Event {
        &component.ports[event.port].events(self)[event.event]
    }

    pub(crate) fn shape(&self, ty: &Ty) -> Shape {
        let below = |count: usize| Shape::Int(Interval::new(0, i32::try_from(count).unwrap_or(i32::MAX) - 1));
        match ty {
            Ty::Boolean => Shape::Bool,
            Ty::Integer => Shape::Int(Interval::ALL),
            Ty::Enum(id) => below(self.enums[*id].literals.len()),
            Ty::Record(id) => self.shape_of_all(&self.records[*id].fields),
            Ty::Array(element, length) => Shape::array(below(*length), self.shape(element)),
            Ty::State(chart, region) => below(self.statechart(*chart).states_in(*region).len() + 1),
        }
    }

    pub(crate) fn shape_of_all(&self, slots: &[Slot]) -> Shape {
        Shape::record(slots.iter().map(|slot| (slot.name.text.clone(), self.shape(&Ty::from(&slot.ty)))))
    }

    pub(crate) fn size(&self, ty: &Ty) -> usize {
        self.shape(ty).size()
    }

    pub(crate) fn size_of_all(&self, slots: &[Slot]) -> usize {
        self.shape_of_all(slots).size()
    }

    fn read(&self, ty: &Type, cells: &mut impl Iterator<Item = i32>) -> Value {
        let mut next = || cells.next().expect("a value has all its cells");
        match ty {
            Type::Void | Type::Boolean => Value::Bool(next() != 0),
            Type::Integer | Type::Real => Value::Int(next().into()),
            Type::Range => Value::Text(format!("{} .. {}", next(), next())),
            Type::Enum(id) => Value::Text(self.enums[*id].literals[next() as usize].text.clone()),
            Type::Record(id) => {
                let field = |field: &Slot| format!("{} := {}", field.name.text, self.read(&field.ty, cells));
                let fields: Vec<_> = self.records[*id].fields.iter().map(field).collect();
                Value::Text(format!("{{{}}}", fields.join(", ")))
            }
            Type::Array(element, length) => {
                let elements: Vec<_> = (0..*length).map(|_| self.read(element, cells).to_string()).collect();
                Value::Text(format!("[{}]", elements.join(", ")))
            }
        }
    }
}
