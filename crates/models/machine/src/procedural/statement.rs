//! Structured statements.

use fusee_core::Span;

use super::{Call, Expr, Kind, Local, MethodId, Ty};
use crate::model::{EventRef, InstancePath};

pub const NO_BRANCH: &str = "no branch of this choice is enabled";

pub type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// The local is in scope for the rest of the block.
    Declare(Local, Expr),
    /// A target and its value.
    Assign(Expr, Expr),
    /// Drops the result, if there is one.
    Call(Call, Span),
    /// Runs the first block whose condition holds, or else the last.
    If(Vec<(Expr, Block)>, Block),
    /// Runs the block of the state that a field holds, if it has one.
    Switch(Expr, Vec<(Expr, Block)>),
    /// Counts from `first` to `last`, which are evaluated once. The body does not assign the counter.
    For {
        counter: Local,
        first: Expr,
        last: Expr,
        body: Block,
        span: Span,
    },
    /// Runs the body, and then again for as long as the condition holds.
    Repeat {
        body: Block,
        condition: Expr,
        span: Span,
    },
    Return(Option<Expr>),
    Fail(Fault, Span),

    /// Appends a message to a queue that has room.
    Push {
        queue: usize,
        message: usize,
        arguments: Vec<Expr>,
    },
    /// Removes the oldest message of a queue that has one, and runs its handler. There is one for each message.
    Receive {
        queue: usize,
        handlers: Vec<Handler>,
    },
    /// Removes the oldest message of a queue that has one.
    DropOldest(usize),
    Empty(usize),
    /// Tells whoever listens to the instance at a path that it has sent an output. It changes nothing.
    Publish {
        sender: InstancePath,
        event: EventRef,
        arguments: Vec<Expr>,
    },

    /// Evaluates all guards, and runs any one alternative whose guard holds, or else the block.
    Choose(Vec<Alternative>, Block),
    /// Runs each block once, in any order.
    AnyOrder(Vec<Block>, Span),
    /// Runs any one of the blocks. It is how an `async` composite picks a child.
    Interleave(Vec<Block>),
    /// Gives the target any value for which the constraint then holds.
    Havoc {
        target: Expr,
        constraint: Option<Expr>,
        span: Span,
    },
    /// A run in which the condition is false does not exist.
    Assume(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    pub guard: Expr,
    pub body: Block,
    /// The statechart's transition that it fires, if any.
    pub transition: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Handler {
    /// They receive the arguments of the message.
    pub parameters: Vec<Local>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Assertion,
    NoBranch,
    NoReturn,
    Period,
    Capacity,
    NegativeTime,
}

impl Fault {
    pub const fn message(self) -> &'static str {
        match self {
            Self::Assertion => "an assertion does not hold",
            Self::NoBranch => NO_BRANCH,
            Self::NoReturn => "the function ends without returning a value",
            Self::NegativeTime => "time cannot go back",
            Self::Period => "the period of a clock must be positive",
            Self::Capacity => "the capacity of a queue must be positive",
        }
    }
}

/// The blocks directly inside a statement, by shared or by mutable reference.
macro_rules! blocks {
    ($statement:expr, $iter:ident) => {
        match $statement {
            Statement::If(branches, otherwise) => branches.$iter().map(|(_, body)| body).chain([otherwise]).collect(),
            Statement::Switch(_, cases) => cases.$iter().map(|(_, body)| body).collect(),
            Statement::For { body, .. } | Statement::Repeat { body, .. } => vec![body],
            Statement::Receive { handlers, .. } => handlers.$iter().map(|Handler { body, .. }| body).collect(),
            Statement::Choose(alternatives, otherwise) => {
                alternatives.$iter().map(|Alternative { body, .. }| body).chain([otherwise]).collect()
            }
            Statement::AnyOrder(blocks, _) | Statement::Interleave(blocks) => blocks.$iter().collect(),
            _ => Vec::new(),
        }
    };
}

impl Statement {
    pub fn when(condition: Expr, body: Block) -> Self {
        Self::If(vec![(condition, body)], Vec::new())
    }

    /// Calls a method of the instance at a path.
    pub fn call(path: &[usize], method: MethodId, arguments: Vec<Expr>) -> Self {
        Self::Call(Call { receiver: Some(path.to_vec()), method, arguments }, Span::default())
    }

    /// Gives a target its default.
    pub fn clear(target: Expr) -> Self {
        let default = Expr::default_of(&target.ty);
        Self::Assign(target, default)
    }

    pub fn blocks(&self) -> Vec<&Block> {
        blocks!(self, iter)
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        blocks!(self, iter_mut)
    }

    /// Those that are not in its blocks. Targets are among them.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Declare(_, one) | Self::Repeat { condition: one, .. } | Self::Assume(one) => vec![one],
            Self::Assign(one, other) | Self::For { first: one, last: other, .. } => vec![one, other],
            Self::Call(Call { arguments, .. }, _) | Self::Push { arguments, .. } | Self::Publish { arguments, .. } => {
                arguments.iter().collect()
            }
            Self::If(branches, _) => branches.iter().map(|(condition, _)| condition).collect(),
            Self::Switch(subject, _) => vec![subject],
            Self::Return(value) => value.iter().collect(),
            Self::Choose(alternatives, _) => alternatives.iter().map(|alternative| &alternative.guard).collect(),
            Self::Havoc { target, constraint, .. } => [target].into_iter().chain(constraint).collect(),
            _ => Vec::new(),
        }
    }

    /// Those that are not in its blocks.
    pub fn calls(&self) -> Vec<&Call> {
        let mut calls = if let Self::Call(call, _) = self { vec![call] } else { Vec::new() };
        for expression in self.expressions() {
            expression
                .walk(&mut |expr| calls.extend(if let Kind::Call(call) = &expr.kind { Some(call) } else { None }));
        }
        calls
    }
}

impl Expr {
    /// Asks the instance at a path a question without arguments.
    pub fn ask(path: &[usize], method: MethodId) -> Self {
        Self::new(Kind::Call(Call { receiver: Some(path.to_vec()), method, arguments: Vec::new() }), Ty::Boolean)
    }
}

/// Visits each statement, and those inside it.
pub fn walk<'a>(block: &'a [Statement], visit: &mut dyn FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        statement.blocks().into_iter().for_each(|inner| walk(inner, visit));
    }
}

/// Visits each expression at any depth.
pub fn walk_expressions<'a>(block: &'a [Statement], visit: &mut dyn FnMut(&'a Expr)) {
    walk(block, &mut |statement| statement.expressions().into_iter().for_each(|expr| expr.walk(visit)));
}

/// Whether each way through it returns or fails. Nothing follows such a statement in a design.
pub fn ends_abruptly(block: &[Statement]) -> bool {
    match block.last() {
        Some(Statement::Return(_) | Statement::Fail(..)) => true,
        Some(branching @ (Statement::If(..) | Statement::Choose(..))) => {
            branching.blocks().into_iter().all(|inner| ends_abruptly(inner))
        }
        _ => false,
    }
}
