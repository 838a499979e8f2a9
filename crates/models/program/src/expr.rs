//! The expression tree. Statements are expressions whose value is not used.
//!
//! Whoever builds a tree has checked its types: each operand is an integer, a real or an address as documented.

use fusee_core::Span;

use crate::{Address, FunctionId, Interval, Math};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Int(i32),
    Real(f64),

    Address(Address),
    /// The address held in a reference parameter's `cell`. In analyses, `stand_in` takes the place of what it refers to.
    Reference {
        cell: Address,
        stand_in: Address,
    },
    Element(Box<Element>),
    /// An address and an offset from it.
    Field(Box<Expr>, i32),

    Load(Box<Expr>),
    Store(Box<Store>),
    LoadReal(Box<Expr>),
    /// Stores a real at an address, and yields it.
    StoreReal(Box<[Expr; 2]>),
    Copy(Box<Copy>),
    /// Sets this many cells to zero.
    Clear(Address, usize),
    /// Whether this many cells at the two addresses are equal.
    Same(Box<[Expr; 2]>, usize),

    Not(Box<Expr>),
    Binary(Box<Binary>),
    /// Short-circuit conjunction, yielding 0 or 1.
    All(Vec<Expr>),
    /// Short-circuit disjunction, yielding 0 or 1.
    Any(Vec<Expr>),
    /// Yields the value if it lies in the range, and is a fault otherwise.
    Checked(Box<Expr>, Interval, Span),
    Math(Math, Vec<Expr>, Span),

    /// Condition, then, else.
    If(Box<[Expr; 3]>),
    /// Yields the last value, or 0.
    Sequence(Vec<Expr>),
    Fold(Box<Fold>),
    Loop(Box<Loop>),
    Call(FunctionId, Vec<Expr>),
    Return(Box<Expr>),
    /// A fault unless the condition holds.
    Assert(Box<Expr>, Span),
    /// Reaching this is a fault: a function that should return a value came to its end.
    NoReturn(Span),

    /// Yields each value of the range, each in an outcome of its own.
    Choose(Interval),
    /// Drops the outcome unless the condition holds.
    Assume(Box<Expr>),

    ClockTest(Box<ClockTest>),
    /// Gives the clock at an address an integer value.
    SetClock(Box<[Expr; 2]>, Span),
    /// Lets the clock at an address run (1) or stand (0) while time passes. Yields 1.
    SetRate(Box<[Expr; 2]>, Span),
    /// The real value of the clock at an address.
    ClockValue(Box<Expr>),
    Flow(Box<Flow>),

    /// A construct that loads but that nothing can run, by name.
    Unsupported(&'static str, Span),
}

/// The address of an array element. An index outside `indices` is a fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub array: Expr,
    pub index: Expr,
    pub indices: Interval,
    pub stride: i32,
    pub span: Span,
}

/// Evaluates the address, then the value, combines it with the old value if there is an `operator`, and stores it.
#[derive(Clone, Debug, PartialEq)]
pub struct Store {
    pub address: Expr,
    pub value: Expr,
    pub operator: Option<Operator>,
    /// A result outside this range is a fault.
    pub range: Interval,
    /// Whether any result but 0 is stored as 1.
    pub boolean: bool,
    pub yields_old: bool,
    pub span: Span,
}

/// Copies a block of cells, and yields the address it went to.
#[derive(Clone, Debug, PartialEq)]
pub struct Copy {
    pub to: Expr,
    pub from: Expr,
    pub size: usize,
    /// The offsets at which the destination has a narrower range than the source.
    pub checks: Vec<(i32, Interval)>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binary {
    pub operator: Operator,
    pub left: Expr,
    pub right: Expr,
    pub span: Span,
}

/// C's operators on 32-bit integers, which wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    /// Whether the operation does not wrap.
    SumFits,
    DifferenceFits,
    ProductFits,
}

impl Operator {
    /// The operation that this one is a test of.
    pub fn tested(self) -> Option<Self> {
        match self {
            Self::SumFits => Some(Self::Add),
            Self::DifferenceFits => Some(Self::Subtract),
            Self::ProductFits => Some(Self::Multiply),
            _ => None,
        }
    }

    pub fn is_comparison(self) -> bool {
        use Operator::*;
        matches!(self, Less | AtMost | Equal | Unequal | AtLeast | Greater)
    }
}

/// Runs `body` with `cell` set to each value of `range` in turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub kind: FoldKind,
    pub cell: Address,
    pub range: Interval,
    pub body: Expr,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    All,
    Any,
    Sum,
    Each,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub condition: Expr,
    pub body: Expr,
    /// Whether the condition is tested before the first round.
    pub tests_first: bool,
    pub span: Span,
}

/// `left - right < bound`, or `<=`. The sides are addresses of clocks, and a missing one counts as zero.
#[derive(Clone, Debug, PartialEq)]
pub struct ClockTest {
    pub left: Option<Expr>,
    pub right: Option<Expr>,
    pub bound: Expr,
    pub strict: bool,
    pub span: Span,
}

/// Gives a clock a real value or a real rate. Yields 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Flow {
    pub clock: Expr,
    pub value: Expr,
    pub is_rate: bool,
    pub hybrid: bool,
    pub span: Span,
}

impl Expr {
    pub const NOTHING: Expr = Expr::Sequence(Vec::new());

    pub fn load(address: Address) -> Self {
        Expr::Load(Box::new(Expr::Address(address)))
    }

    pub fn store(address: Expr, value: Expr, range: Interval, span: Span) -> Self {
        Expr::Store(Box::new(Store { address, value, operator: None, range, boolean: false, yields_old: false, span }))
    }

    /// Minus this, where the least integer gives the greatest rather than itself.
    pub fn opposite(self, span: Span) -> Self {
        if let Expr::Int(value) = self {
            return Expr::Int(value.saturating_neg());
        }
        let bounded = Self::binary(Operator::Max, self, Expr::Int(-i32::MAX), span);
        Self::binary(Operator::Subtract, Expr::Int(0), bounded, span)
    }

    pub fn binary(operator: Operator, left: Expr, right: Expr, span: Span) -> Self {
        Expr::Binary(Box::new(Binary { operator, left, right, span }))
    }

    /// The logical negation, as 0 or 1.
    pub fn negated(self) -> Self {
        match self {
            Expr::Int(value) => Expr::Int((value == 0).into()),
            other => Expr::Not(Box::new(other)),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Expr>) -> Self {
        Self::junction(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Expr>) -> Self {
        Self::junction(parts, false)
    }

    /// Flattens nested junctions and drops the constants that cannot matter.
    fn junction(parts: impl IntoIterator<Item = Expr>, all: bool) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Expr::Int(value) if (value != 0) == all => {}
                Expr::Int(_) => {
                    kept.push(Expr::Int((!all).into()));
                    break;
                }
                Expr::All(inner) if all => kept.extend(inner),
                Expr::Any(inner) if !all => kept.extend(inner),
                other => kept.push(other),
            }
        }
        match kept.as_slice() {
            [] => Expr::Int(all.into()),
            [Expr::Int(value)] => Expr::Int(*value),
            _ if all => Expr::All(kept),
            _ => Expr::Any(kept),
        }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self, Expr::Int(_) | Expr::Real(_) | Expr::Address(_))
    }

    /// Visits the direct operands in the order of evaluation.
    pub fn operands<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        use Expr::*;
        match self {
            Int(_) | Real(_) | Address(_) | Reference { .. } | Clear(..) | NoReturn(_) | Choose(_) => {}
            Unsupported(..) => {}
            Field(one, _) | Load(one) | LoadReal(one) | Not(one) | Checked(one, ..) | Return(one) => visit(one),
            Assert(one, _) | Assume(one) | ClockValue(one) => visit(one),
            StoreReal(two) | Same(two, _) | SetClock(two, _) | SetRate(two, _) => two.iter().for_each(visit),
            All(many) | Any(many) | Math(_, many, _) | Sequence(many) | Call(_, many) => many.iter().for_each(visit),
            If(three) => three.iter().for_each(visit),
            Element(element) => [&element.array, &element.index].into_iter().for_each(visit),
            Store(store) => [&store.address, &store.value].into_iter().for_each(visit),
            Copy(copy) => [&copy.to, &copy.from].into_iter().for_each(visit),
            Binary(binary) => [&binary.left, &binary.right].into_iter().for_each(visit),
            Fold(fold) => visit(&fold.body),
            Loop(repeat) => [&repeat.condition, &repeat.body].into_iter().for_each(visit),
            ClockTest(test) => test.left.iter().chain(&test.right).chain([&test.bound]).for_each(visit),
            Flow(flow) => [&flow.clock, &flow.value].into_iter().for_each(visit),
        }
    }

    /// The same, for rewriting them.
    pub fn operands_mut(&mut self) -> Vec<&mut Expr> {
        use Expr::*;
        match self {
            Int(_) | Real(_) | Address(_) | Reference { .. } | Clear(..) | NoReturn(_) | Choose(_) => Vec::new(),
            Unsupported(..) => Vec::new(),
            Field(one, _) | Load(one) | LoadReal(one) | Not(one) | Checked(one, ..) | Return(one) => vec![one],
            Assert(one, _) | Assume(one) | ClockValue(one) => vec![one],
            StoreReal(two) | Same(two, _) | SetClock(two, _) | SetRate(two, _) => two.iter_mut().collect(),
            All(many) | Any(many) | Math(_, many, _) | Sequence(many) | Call(_, many) => many.iter_mut().collect(),
            If(three) => three.iter_mut().collect(),
            Element(element) => vec![&mut element.array, &mut element.index],
            Store(store) => vec![&mut store.address, &mut store.value],
            Copy(copy) => vec![&mut copy.to, &mut copy.from],
            Binary(binary) => vec![&mut binary.left, &mut binary.right],
            Fold(fold) => vec![&mut fold.body],
            Loop(repeat) => vec![&mut repeat.condition, &mut repeat.body],
            ClockTest(test) => test.left.iter_mut().chain(&mut test.right).chain([&mut test.bound]).collect(),
            Flow(flow) => vec![&mut flow.clock, &mut flow.value],
        }
    }

    /// Visits this expression and all below it, without entering the functions that it calls.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.operands(&mut |operand| operand.walk(visit));
    }

    /// Whether the two are the same but for where they were written.
    pub fn is_like(&self, other: &Self) -> bool {
        let [mut one, mut other] = [self.clone(), other.clone()];
        let mut pending = vec![&mut one, &mut other];
        while let Some(expr) = pending.pop() {
            match expr {
                Expr::Checked(_, _, span) | Expr::Math(_, _, span) => *span = Span::default(),
                Expr::Element(element) => element.span = Span::default(),
                Expr::Binary(binary) => binary.span = Span::default(),
                _ => {}
            }
            pending.extend(expr.operands_mut());
        }
        one == other
    }

    pub fn contains(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |expr| found |= test(expr));
        found
    }
}
