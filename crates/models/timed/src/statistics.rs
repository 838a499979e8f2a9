//! What can be asked about the random runs of a network.
//!
//! Numbers are real expressions, and conditions are integer ones. Both may read the values of clocks.

use fusee_program::Expr;

#[derive(Clone, Debug)]
pub enum Inquiry {
    /// `Pr[..](..)`
    Probability(Event),
    /// `Pr[..](..) >= p`, or `<=`
    Hypothesis { event: Event, is_at_least: bool, threshold: f64 },
    /// `Pr[..](..) >= Pr[..](..)`
    Comparison(Box<[Event; 2]>),
    /// `E[..](max: e)`, or `min`
    Expectation { limit: Limit, is_maximum: bool, value: Expr },
    /// `simulate [..] {..} : wanted : goal`. Each value has its text.
    Simulation { limit: Limit, values: Vec<(String, Expr)>, goal: Option<Expr>, wanted: Option<u64> },
    /// `Pr (..)`
    Temporal(Mitl),
}

/// A run meets `goal` within its limit, and `meanwhile` holds until then. Or the opposite, if it is negated.
#[derive(Clone, Debug)]
pub struct Event {
    pub limit: Limit,
    pub meanwhile: Expr,
    pub goal: Expr,
    pub is_negated: bool,
}

/// How far a run goes, and how many there are.
#[derive(Clone, Debug)]
pub struct Limit {
    pub gauge: Gauge,
    pub most: f64,
    pub runs: Option<u64>,
}

#[derive(Clone, Debug)]
pub enum Gauge {
    Time,
    Transitions,
    Value(Expr),
}

#[derive(Clone, Debug)]
pub enum Mitl<A = Expr> {
    Atom(A),
    Not(Box<Self>),
    /// True if empty.
    All(Vec<Self>),
    /// The second holds at a moment from the first to the second time ahead, and the first until then.
    Until(Box<[Self; 2]>, [f64; 2]),
}

impl<A> Mitl<A> {
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    pub fn map<B>(&self, change: &mut impl FnMut(&A) -> B) -> Mitl<B> {
        match self {
            Self::Atom(atom) => Mitl::Atom(change(atom)),
            Self::Not(operand) => operand.map(change).negated(),
            Self::All(parts) => Mitl::All(parts.iter().map(|part| part.map(change)).collect()),
            Self::Until(two, window) => Mitl::Until(Box::new(two.each_ref().map(|one| one.map(change))), *window),
        }
    }

    /// How far it looks ahead.
    pub fn horizon(&self) -> f64 {
        match self {
            Self::Atom(_) => 0.0,
            Self::Not(operand) => operand.horizon(),
            Self::All(parts) => parts.iter().map(Self::horizon).fold(0.0, f64::max),
            Self::Until(two, [_, last]) => last + two[0].horizon().max(two[1].horizon()),
        }
    }
}
