//! Types, constants, functions and interfaces, and the library that holds them with the components.

use fusee_core::Span;

use super::{Action, Component, Expression};

pub type PackageId = usize;
pub type EnumId = usize;
pub type RecordId = usize;
pub type ConstantId = usize;
pub type FunctionId = usize;
pub type InterfaceId = usize;
pub type ComponentId = usize;

/// What a file and its imports declare.
#[derive(Clone, Debug, Default)]
pub struct Library {
    pub packages: Vec<Name>,
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    /// No constant is defined by way of itself.
    pub constants: Vec<Constant>,
    pub functions: Vec<Function>,
    pub interfaces: Vec<Interface>,
    /// A component comes after those that it has instances of.
    pub components: Vec<Component>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Boolean,
    /// Signed, 32 bits.
    Integer,
    /// Decimals and rationals.
    Real,
    /// A range of integers, which a loop can run over.
    Range,
    Enum(EnumId),
    Record(RecordId),
    /// The type of the elements, and their number.
    Array(Box<Type>, usize),
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: Name,
    pub package: PackageId,
    /// At least one. The first is the default.
    pub literals: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub name: Name,
    pub package: PackageId,
    pub fields: Vec<Slot>,
}

/// A name with a type: a field, a parameter or a local variable.
#[derive(Clone, Debug)]
pub struct Slot {
    pub name: Name,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: Name,
    pub package: PackageId,
    pub value: Expression,
}

/// A procedure, or a lambda, whose body is one `return`. It may be recursive.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub package: PackageId,
    /// The statechart that declares it, whose variables, ports and timeouts it may use.
    pub owner: Option<ComponentId>,
    pub is_lambda: bool,
    /// How many of the first `locals` are parameters. They are passed by value.
    pub parameters: usize,
    pub locals: Vec<Slot>,
    pub result: Type,
    pub body: Vec<Action>,
}

#[derive(Clone, Debug)]
pub struct Interface {
    pub name: Name,
    pub package: PackageId,
    pub parents: Vec<InterfaceId>,
    /// The inherited events, then its own.
    pub events: Vec<Event>,
    /// Assumptions, the inherited ones included. They refer to the port in question as port 0.
    pub invariants: Vec<Expression>,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub name: Name,
    /// As seen by a port that provides the interface.
    pub direction: Direction,
    /// Whether its parameters keep their values while it is absent.
    pub is_persistent: bool,
    pub parameters: Vec<Slot>,
    /// It has no bearing on a run.
    pub priority: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
    /// Raised in one step, and an input of the next.
    Internal,
}

impl Direction {
    pub fn is_input(self) -> bool {
        self != Self::Out
    }

    pub fn is_output(self) -> bool {
        self != Self::In
    }
}

impl Library {
    pub fn type_name(&self, ty: &Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Boolean => "boolean".into(),
            Type::Integer => "integer".into(),
            Type::Real => "decimal".into(),
            Type::Range => "integer range".into(),
            Type::Enum(id) => self.enums[*id].name.text.clone(),
            Type::Record(id) => self.records[*id].name.text.clone(),
            Type::Array(element, length) => format!("[{length}] {}", self.type_name(element)),
        }
    }
}
