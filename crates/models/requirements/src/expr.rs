//! Expressions whose value is a stream: one boolean or number for each step.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use fusee_core::{Rational, Span};

/// Cheap to clone and to hash. Formulas share their parts heavily, so a walk should remember what it has seen. Spans
/// do not count for equality.
#[derive(Clone, Debug)]
pub struct Expr(Arc<Node>);

#[derive(Debug)]
struct Node {
    kind: Kind,
    operands: Vec<Expr>,
    hash: u64,
    span: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Bool(bool),
    /// With whether it is written as a real, like `2.0`.
    Number(Rational, bool),
    /// False or zero, in a place where it is never read.
    Unset,
    Variable(Arc<str>),

    Not,
    And,
    Or,
    Xor,
    Implies,
    Iff,
    /// `Equal` and `Unequal` also take booleans.
    Compare(Comparison),
    /// Condition, then, else. The branches are booleans or numbers.
    If,

    Negate,
    Add,
    Subtract,
    Multiply,
    /// Exact, for integers too.
    Divide,
    /// Euclidean, so that the remainder is never negative.
    Quotient,
    Remainder,
    Power,
    Abs,
    Min,
    Max,
    /// A function that has no body here.
    Call(Arc<str>),

    /// The first operand at step 0, and after that what the second was a step ago.
    Previous,
    /// Whether this is the last step of a finite trace. After it, that step repeats for ever.
    Last,
    Next,
    /// The second operand holds at a step that far back, and the first at each step after that one, up to now.
    Since(Window),
    /// The second operand holds at a step that far ahead, and the first at each step from now until just before it.
    Until(Window),
    /// Only in the fields of a sentence, since its meaning depends on the scope.
    Predicate(Predicate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// Each with the nearest and the farthest step that it looks at.
    Persisted(u64, u64),
    Occurred(u64, u64),
    Persists(u64, u64),
    Occurs(u64, u64),
    /// The second operand holds at the nearest other step at which the first does, if there is one.
    PreviousOccurrence,
    NextOccurrence,
}

/// The distances from `first` to `last`, both included. Without a last there is no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub first: u64,
    pub last: Option<u64>,
    /// Whether they are nanoseconds between the time stamps of steps, and not steps.
    pub is_timed: bool,
}

impl Window {
    pub const ALL: Self = Self { first: 0, last: None, is_timed: false };

    pub fn steps(first: u64, last: u64) -> Self {
        Self { first, last: Some(last), is_timed: false }
    }

    pub fn contains(self, distance: u64) -> bool {
        self.first <= distance && self.last.is_none_or(|last| distance <= last)
    }
}

impl Comparison {
    pub fn accepts(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.hash == other.0.hash && is_same(self, other, &mut HashSet::default())
    }
}

/// Equal formulas that were built apart share no parts with each other, so each pair is compared only once.
fn is_same(Expr(one): &Expr, Expr(two): &Expr, seen: &mut HashSet<[*const Node; 2]>) -> bool {
    let mut operands = one.operands.iter().zip(&two.operands);
    Arc::ptr_eq(one, two)
        || (one.hash, &one.kind, one.operands.len()) == (two.hash, &two.kind, two.operands.len())
            && (one.operands.is_empty()
                || !seen.insert([one, two].map(Arc::as_ptr))
                || operands.all(|(first, second)| is_same(first, second, seen)))
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Expr {
    /// As it is given. The methods and operators below fold constants instead.
    pub fn new(kind: Kind, operands: Vec<Expr>, span: Option<Span>) -> Self {
        Self(Arc::new(Node { hash: FixedState::default().hash_one((&kind, &operands)), kind, operands, span }))
    }

    fn of<const N: usize>(kind: Kind, operands: [Expr; N]) -> Self {
        Self::new(kind, operands.into(), None)
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub fn operands(&self) -> &[Expr] {
        &self.0.operands
    }

    /// Only what a user wrote has one.
    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn with_operands(&self, operands: Vec<Expr>) -> Self {
        Self::new(self.kind().clone(), operands, self.span())
    }

    pub fn truth(value: bool) -> Self {
        Self::of(Kind::Bool(value), [])
    }

    pub fn as_truth(&self) -> Option<bool> {
        if let Kind::Bool(value) = *self.kind() { Some(value) } else { None }
    }

    pub fn variable(name: &str) -> Self {
        Self::of(Kind::Variable(name.into()), [])
    }

    /// `FTP`
    pub fn is_first_step() -> Self {
        Self::truth(false).weak_yesterday()
    }

    pub fn is_last_step() -> Self {
        Self::of(Kind::Last, [])
    }

    pub fn implies(self, conclusion: Self) -> Self {
        match (self.as_truth(), conclusion.as_truth()) {
            (None, None) => Self::of(Kind::Implies, [self, conclusion]),
            _ => !self | conclusion,
        }
    }

    /// `Y`
    pub fn yesterday(self) -> Self {
        if self.as_truth() == Some(false) { self } else { Self::of(Kind::Previous, [Self::truth(false), self]) }
    }

    /// `Z`
    pub fn weak_yesterday(self) -> Self {
        if self.as_truth() == Some(true) { self } else { Self::of(Kind::Previous, [Self::truth(true), self]) }
    }

    pub fn next(self) -> Self {
        if self.as_truth().is_some() { self } else { Self::of(Kind::Next, [self]) }
    }

    pub fn since(self, start: Self, window: Window) -> Self {
        self.spanning(Kind::Since, start, window)
    }

    pub fn until(self, goal: Self, window: Window) -> Self {
        self.spanning(Kind::Until, goal, window)
    }

    fn spanning(self, kind: fn(Window) -> Kind, end: Self, window: Window) -> Self {
        let is_only_now = self.as_truth() == Some(false) || window == Window::steps(0, 0);
        match end.as_truth() {
            _ if window.last.is_some_and(|last| last < window.first) => Self::truth(false),
            Some(false) => end,
            Some(true) if window.first == 0 => end,
            _ if is_only_now && window.first == 0 => end,
            _ => Self::of(kind(window), [self, end]),
        }
    }

    /// `O`
    pub fn once(self, window: Window) -> Self {
        Self::truth(true).since(self, window)
    }

    /// `H`
    pub fn historically(self, window: Window) -> Self {
        !(!self).once(window)
    }

    /// `F`
    pub fn eventually(self, window: Window) -> Self {
        Self::truth(true).until(self, window)
    }

    /// `G`
    pub fn always(self, window: Window) -> Self {
        !(!self).eventually(window)
    }

    /// `V`: the other holds up to and including the first step at which this does, or for ever.
    pub fn releases(self, held: Self) -> Self {
        !(!self).until(!held, Window::ALL)
    }

    /// Visits each different part once, operands first.
    pub fn walk(&self, visit: &mut dyn FnMut(&Expr)) {
        self.rewrite(&mut |part| {
            visit(&part);
            part
        });
    }

    pub fn contains(&self, test: impl Fn(&Kind) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |part| is_found |= test(part.kind()));
        is_found
    }

    /// Whether its value can depend on later steps.
    pub fn looks_ahead(&self) -> bool {
        self.contains(|kind| matches!(kind, Kind::Next | Kind::Until(_) | Kind::Last))
    }

    /// Replaces each different part once, operands first.
    pub fn rewrite(&self, change: &mut dyn FnMut(Expr) -> Expr) -> Expr {
        self.rewritten(change, &mut HashMap::default())
    }

    fn rewritten(&self, change: &mut dyn FnMut(Expr) -> Expr, done: &mut HashMap<Expr, Expr>) -> Expr {
        if let Some(known) = done.get(self) {
            return known.clone();
        }
        let operands: Vec<Expr> = self.operands().iter().map(|operand| operand.rewritten(change, done)).collect();
        let changed = change(if operands == self.operands() { self.clone() } else { self.with_operands(operands) });
        done.insert(self.clone(), changed.clone());
        changed
    }
}

impl Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        match (self.kind(), self.operands()) {
            (Kind::Bool(value), _) => Self::truth(!value),
            (Kind::Not, [operand]) => operand.clone(),
            _ => Self::of(Kind::Not, [self]),
        }
    }
}

fn junction(kind: Kind, one: Expr, other: Expr) -> Expr {
    let neutral = Some(kind == Kind::And);
    match (one.as_truth(), other.as_truth()) {
        (None, None) if one != other => Expr::of(kind, [one, other]),
        (first, second) if first == neutral || first.is_none() && second != neutral => other,
        _ => one,
    }
}

impl BitAnd for Expr {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        junction(Kind::And, self, other)
    }
}

impl BitOr for Expr {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        junction(Kind::Or, self, other)
    }
}
