//! Networks of timed automata.

use std::collections::BTreeMap;

use fusee_core::Span;
use fusee_program::{Address, Expr, Interval, Program};

#[derive(Clone, Debug)]
pub struct Network {
    /// Its memory holds the initial state, the locations of the processes included.
    pub program: Program,
    /// In the order in which the receivers of a broadcast run their updates.
    pub processes: Vec<Process>,
    /// Every clock but the hybrid ones.
    pub clocks: Vec<Clock>,
    /// The clocks that are hybrid or start at no whole number of at least 0, if they do not start at 0.
    pub real_starts: Vec<RealStart>,
    /// The priority of each channel that has one. All others, and internal edges, have priority 0.
    pub channel_priorities: BTreeMap<Address, i32>,
    /// Runs before the updates of every transition.
    pub before_update: Expr,
    /// Runs after the updates of every transition.
    pub after_update: Expr,
    /// What the model holds beyond its expressions that keeps it from being run.
    pub refusals: Vec<Obstacle>,
}

/// A construct that exact semantics cannot run, by name and place.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// A sentence without its full stop, such as `dynamic templates (spawn) are not supported`.
    pub reason: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Clock {
    pub name: String,
    /// Its identity in expressions.
    pub address: Address,
    pub initial: i32,
}

#[derive(Clone, Debug)]
pub struct RealStart {
    pub clock: Address,
    pub value: f64,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Process {
    /// Such as `Train(2)`.
    pub name: String,
    pub template: String,
    /// The cell of the state that holds the index of its location.
    pub cell: Address,
    /// Higher goes first.
    pub priority: i32,
    pub locations: Vec<Location>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub name: String,
    pub urgency: Urgency,
    pub invariant: Vec<Condition>,
    /// The real rate at which a stochastic run leaves it.
    pub exit_rate: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Ordinary,
    Urgent,
    Committed,
}

/// One conjunct of a guard or an invariant.
///
/// It changes nothing, and holds exactly if it is true when every clock test is taken to be true and all the tests
/// met on that way hold. So a test is never negated, and in a disjunction only the last part has tests.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub expr: Expr,
    /// As the user wrote it, with the arguments of the process in place of its reference parameters.
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub source: usize,
    pub target: usize,
    /// There is one instance of the edge for each combination of values.
    pub selects: Vec<Select>,
    pub guard: Vec<Condition>,
    pub sync: Option<Synchronisation>,
    pub update: Expr,
    /// As the user wrote it, like the text of a condition.
    pub update_text: String,
    /// The edges that the user drew, counted from 0: one, or a path through branchpoints.
    pub drawn: Vec<usize>,
    /// The real weight of each drawn edge that leaves a branchpoint.
    pub weights: Vec<Expr>,
    /// The parts of the update, one for each drawn edge, if there are several.
    pub stages: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Select {
    pub name: String,
    /// A scratch variable that belongs to this edge of this process alone.
    pub cell: Address,
    pub range: Interval,
    /// How many branchpoints lie before it.
    pub stage: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Synchronisation {
    /// The address of the channel.
    pub channel: Expr,
    /// Such as `go[id]!`.
    pub text: String,
    pub sends: bool,
    pub urgent: bool,
    pub broadcast: bool,
    pub span: Span,
}

impl Network {
    pub fn has_priorities(&self) -> bool {
        self.channel_priorities.values().any(|&priority| priority != 0)
            || self.processes.iter().any(|process| process.priority != self.processes[0].priority)
    }

    pub fn channel_priority(&self, channel: Option<Address>) -> i32 {
        channel.and_then(|channel| self.channel_priorities.get(&channel)).copied().unwrap_or(0)
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.processes.iter().flat_map(|process| &process.edges)
    }

    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        self.processes.iter().flat_map(|process| &process.locations)
    }

    /// Every expression that exact semantics evaluate.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let invariants = self.locations().flat_map(|location| &location.invariant).map(|condition| &condition.expr);
        invariants.chain(self.edges().flat_map(Edge::expressions)).chain([&self.before_update, &self.after_update])
    }
}

impl Edge {
    /// In the order of evaluation.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let channel = self.sync.iter().map(|sync| &sync.channel);
        self.guard.iter().map(|condition| &condition.expr).chain(channel).chain([&self.update])
    }

    pub fn receives(&self) -> bool {
        self.sync.as_ref().is_some_and(|sync| !sync.sends)
    }
}
