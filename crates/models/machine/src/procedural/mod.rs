//! What components mean, as classes with fields and methods.
//!
//! [`Design::of`] is the only place that gives a model its meaning. Simulation and verification flatten a design to a
//! program; generators print it. Neither needs to know what a region, a transition or a channel is.
//!
//! There is one [`Class`] for each component, however many instances it has. What the model leaves open is explicit:
//! see [`Statement::Choose`], [`AnyOrder`](Statement::AnyOrder), [`Interleave`](Statement::Interleave),
//! [`Havoc`](Statement::Havoc) and [`Assume`](Statement::Assume). [`Design::decide`] removes these.
//!
//! Names are the designer's words, joined by spaces or punctuation. They need not be distinct.

mod decide;
mod expr;
mod statement;
mod tidy;

use std::collections::BTreeMap;

use fusee_core::Span;

pub use self::expr::{Call, Expr, Kind, Operator, Ty};
pub use self::statement::{
    Alternative, Block, Fault, Handler, NO_BRANCH, Statement, ends_abruptly, walk, walk_expressions,
};
use crate::model::{
    Component, ComponentId, Direction, EventRef, FunctionId, InstancePath, Library, MessageSource, RegionId, TimeUnit,
};

pub type FieldId = usize;

#[derive(Clone, Debug)]
pub struct Design<'a> {
    pub library: &'a Library,
    pub top: ComponentId,
    /// The unit of all durations.
    pub tick: TimeUnit,
    /// The top component and all that it is made of. A class comes after those of its children.
    pub classes: BTreeMap<ComponentId, Class>,
    /// The library's functions that belong to no statechart, used or not.
    pub functions: BTreeMap<FunctionId, Method>,
    /// The value of each of the library's constants, used or not.
    pub constants: Vec<Expr>,
}

/// Its fields start with their defaults and its queues empty.
#[derive(Clone, Debug, Default)]
pub struct Class {
    /// The parameters come first.
    pub fields: Vec<Field>,
    pub queues: Vec<Queue>,
    pub children: Vec<Child>,
    /// A synchronous composite shares these with its children. Asynchronous components have queues instead.
    pub inputs: BTreeMap<EventRef, Signal>,
    /// An asynchronous composite shares these with its children.
    pub outputs: BTreeMap<EventRef, Signal>,
    /// Those that would do nothing are left out, except for `Reset`, `Step`, and `Raise` of an external event.
    pub methods: BTreeMap<MethodId, Method>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Ty,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// It is set once, when the instance is made.
    Parameter,
    /// The active state.
    Region(RegionId),
    /// The state that an inactive region was last in.
    History(RegionId),
    Variable(usize),
    /// The ticks that are left, with each duration that it is set to. `None` is one that depends on the state.
    Timeout(Vec<Option<Expr>>),
    /// The ticks since it last went off, which are fewer than this period.
    Clock(Expr),
    /// The flag or an argument of a [`Signal`].
    Signal,
    /// It is written before it is read in each step, so it is no part of the state.
    Scratch,
    /// Which child goes next. Only [`Design::decide`] adds it.
    Turn,
}

/// A boolean field that tells whether an event is present. The fields of its arguments follow it.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub owner: InstancePath,
    pub flag: FieldId,
    pub arguments: usize,
    pub is_persistent: bool,
}

#[derive(Clone, Debug)]
pub struct Queue {
    pub name: String,
    /// It may read parameters.
    pub capacity: Expr,
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub name: String,
    pub source: MessageSource,
    pub parameters: Vec<Local>,
}

#[derive(Clone, Debug)]
pub struct Child {
    pub name: String,
    pub class: ComponentId,
    /// They may read the parameters of the parent.
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MethodId {
    Reset,
    /// One cycle of the instance at this path. Only asynchronous composites have any but the empty path.
    Step(InstancePath),
    /// Takes a number of ticks that is not negative.
    Elapse,
    /// Takes the arguments of an input.
    Raise(EventRef),
    /// Tells whether an event or a message is waiting. Without this method, none ever is.
    IsBusy,
    /// Gives the state its defaults, in the children too.
    Clear,
    /// Leads from the defaults to the initial state.
    Start,
    /// Lets an adapter handle one message, and tells whether it has outputs to send.
    Activate,
    /// Takes back an internal event.
    Withdraw(EventRef),
    Helper(usize),
    /// One of the designer's. Only these can recurse.
    Function(FunctionId),
}

#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    /// They are passed by value.
    pub parameters: Vec<Local>,
    pub result: Option<Ty>,
    /// Whether it changes nothing, so that it may be called anywhere in an expression.
    pub is_pure: bool,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    /// No other local that is in scope has it.
    pub id: usize,
    pub name: String,
    pub ty: Ty,
}

impl Local {
    pub fn read(&self) -> Expr {
        Expr::new(Kind::Local(self.id), self.ty.clone())
    }
}

impl<'a> Design<'a> {
    pub fn component(&self, class: ComponentId) -> &'a Component {
        &self.library.components[class]
    }

    /// The class of the instance at a path.
    pub fn descendant(&self, class: ComponentId, path: &[usize]) -> ComponentId {
        path.iter().fold(class, |parent, &child| self.component(parent).instances()[child].component)
    }

    pub fn field(&self, class: ComponentId, path: &[usize], field: FieldId) -> Expr {
        let ty = self.classes[&self.descendant(class, path)].fields[field].ty.clone();
        Expr::new(Kind::Field(path.to_vec(), field), ty)
    }

    /// What a call in a method of this class leads to.
    pub fn callee(&self, class: ComponentId, call: &Call) -> Option<&Method> {
        match (&call.receiver, &call.method) {
            (Some(path), method) => self.classes[&self.descendant(class, path)].methods.get(method),
            (None, MethodId::Function(id)) => self.functions.get(id),
            (None, _) => None,
        }
    }

    /// Whether the environment may call this method.
    pub fn is_offered(&self, class: ComponentId, method: &MethodId) -> bool {
        match *method {
            MethodId::Reset | MethodId::Step(_) | MethodId::Elapse | MethodId::IsBusy => true,
            MethodId::Raise(event) => self.library.event(self.component(class), event).direction != Direction::Internal,
            _ => false,
        }
    }
}

impl Class {
    pub fn field_with(&self, role: &Role) -> Option<FieldId> {
        self.fields.iter().position(|field| field.role == *role)
    }
}
