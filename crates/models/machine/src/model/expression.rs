//! Typed expressions.

use fusee_core::Span;

use super::{ConstantId, EventRef, FunctionId, NodeId, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExpressionKind {
    Boolean(bool),
    Integer(i32),
    Real(f64),
    /// A literal of the enum that is this expression's type.
    Literal(usize),
    /// Zero, false or the first literal, element by element.
    Default,
    /// Every field, in the order of declaration.
    Record(Vec<Expression>),
    Array(Vec<Expression>),
    /// The first and the last integer, both included.
    Range(Box<Expression>, Box<Expression>),
    Constant(ConstantId),
    /// A parameter of the enclosing component.
    Parameter(usize),
    /// A variable of the enclosing statechart or scenario.
    Variable(usize),
    /// One of the `locals` of the enclosing function, or else of the enclosing statechart.
    Local(usize),
    /// Whether an input is present. In a scenario: whether an output has been raised.
    Present(EventRef),
    /// A parameter of an input. In a scenario: of an output.
    Argument(EventRef, usize),
    InState(NodeId),
    /// The milliseconds since a timeout was last set.
    Elapsed(usize),
    /// Only in scenarios: a `Variable` or an `InState` of the statechart at this path, which may be empty.
    Within(InstancePath, Box<Expression>),
    Field(Box<Expression>, usize),
    Index(Box<Expression>, Box<Expression>),
    Call(FunctionId, Vec<Expression>),
    Unary(Unary, Box<Expression>),
    /// Both operands have the same type.
    Binary(Binary, Box<Expression>, Box<Expression>),
    Conditional(Box<Expression>, Box<Expression>, Box<Expression>),
}

/// Indices into [`Component::instances`](super::Component::instances), from the top down. An adapter is a level.
pub type InstancePath = Vec<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Negate,
    ToReal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Imply,
    Or,
    Xor,
    And,
    /// Of any type: records and arrays are compared element by element.
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    /// Integers are rounded towards zero.
    Divide,
    /// It has the sign of the dividend.
    Remainder,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Duration {
    /// An integer.
    pub amount: Expression,
    pub unit: TimeUnit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TimeUnit {
    Nanosecond,
    Microsecond,
    #[default]
    Millisecond,
    Second,
    Hour,
}

impl TimeUnit {
    pub fn nanoseconds(self) -> i64 {
        match self {
            Self::Nanosecond => 1,
            Self::Microsecond => 1_000,
            Self::Millisecond => 1_000_000,
            Self::Second => 1_000_000_000,
            Self::Hour => 3_600_000_000_000,
        }
    }
}

impl Expression {
    /// The whole that this is a field or an element of, or else itself.
    pub fn root(&self) -> &Expression {
        match &self.kind {
            ExpressionKind::Field(whole, _) | ExpressionKind::Index(whole, _) => whole.root(),
            _ => self,
        }
    }

    pub fn operands_mut(&mut self) -> Vec<&mut Expression> {
        use ExpressionKind::*;
        match &mut self.kind {
            Record(all) | Array(all) | Call(_, all) => all.iter_mut().collect(),
            Within(_, one) | Field(one, _) | Unary(_, one) => vec![one],
            Range(left, right) | Index(left, right) | Binary(_, left, right) => vec![left, right],
            Conditional(condition, then, otherwise) => vec![condition, then, otherwise],
            _ => Vec::new(),
        }
    }

    /// The expressions directly inside this one.
    pub fn operands(&self) -> Vec<&Expression> {
        use ExpressionKind::*;
        match &self.kind {
            Record(all) | Array(all) | Call(_, all) => all.iter().collect(),
            Within(_, one) | Field(one, _) | Unary(_, one) => vec![one],
            Range(left, right) | Index(left, right) | Binary(_, left, right) => vec![left, right],
            Conditional(condition, then, otherwise) => vec![condition, then, otherwise],
            Boolean(_) | Integer(_) | Real(_) | Literal(_) | Default | Constant(_) | Parameter(_) | Variable(_)
            | Local(_) | Present(_) | Argument(..) | InState(_) | Elapsed(_) => Vec::new(),
        }
    }
}
