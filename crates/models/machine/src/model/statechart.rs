//! Regions, states and transitions.

use fusee_core::Span;

use super::{Action, EventRef, Expression, Name, Slot, Type};

pub type RegionId = usize;
pub type NodeId = usize;

/// Regions, nodes and transitions are in text order, so parents come before their children.
#[derive(Clone, Debug, Default)]
pub struct Statechart {
    pub schedule: Schedule,
    pub variables: Vec<Variable>,
    pub timeouts: Vec<Name>,
    /// The local variables of all its actions.
    pub locals: Vec<Slot>,
    /// Assumptions about the end of each step.
    pub invariants: Vec<Expression>,
    pub top_regions: Vec<RegionId>,
    pub regions: Vec<Region>,
    pub nodes: Vec<Node>,
    pub transitions: Vec<Transition>,
    /// It has no bearing on a run.
    pub drawn: Option<Drawn>,
}

/// What the designer drew, if a translation has spelled the steps out as procedures.
#[derive(Clone, Debug)]
pub struct Drawn {
    pub transitions: Vec<DrawnTransition>,
    /// States, each with the procedure that leaves it.
    pub exits: Vec<(NodeId, super::FunctionId)>,
}

#[derive(Clone, Debug)]
pub struct DrawnTransition {
    pub arrow: String,
    /// If it leaves a state.
    pub source: Option<NodeId>,
    /// It fires when one of these runs.
    pub procedures: Vec<super::FunctionId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    /// Whether subregions go before the transitions of their state.
    pub is_bottom_up: bool,
    /// Whether earlier transitions win, whatever their `priority`.
    pub is_order_based: bool,
    /// Whether the triggers and guards that leave states are read at the beginning of the step.
    pub samples_guards: bool,
    pub orthogonal: Orthogonal,
    pub run_upon: RunUpon,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orthogonal {
    #[default]
    Sequential,
    Unordered,
    Parallel,
}

/// What a step needs if it is not to be skipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RunUpon {
    #[default]
    Anything,
    ExternalEvent,
    ExternalEventOrTimeout,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
    /// It may read constants, parameters and earlier variables.
    pub initial: Expression,
    /// Whether it gets its type's default before each step.
    pub is_resettable: bool,
    /// Whether it gets its type's default after each step.
    pub is_transient: bool,
    /// Whether it notes for an analysis what has happened in a cycle, which a reset must not wipe out.
    pub is_mark: bool,
}

#[derive(Clone, Debug)]
pub struct Region {
    pub name: Name,
    pub parent: Option<NodeId>,
    /// At least one is an entry node, and no two entry nodes are of one kind.
    pub nodes: Vec<NodeId>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub name: Name,
    pub region: RegionId,
    pub kind: NodeKind,
}

/// No cycle of transitions passes through pseudostates alone.
#[derive(Clone, Debug)]
pub enum NodeKind {
    State(State),
    Initial,
    ShallowHistory,
    DeepHistory,
    Choice,
    Merge,
    Fork,
    Join,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub invariants: Vec<Expression>,
    pub entry: Vec<Action>,
    pub exit: Vec<Action>,
    pub regions: Vec<RegionId>,
}

#[derive(Clone, Debug)]
pub struct Transition {
    pub id: Option<Name>,
    pub span: Span,
    pub source: NodeId,
    pub target: NodeId,
    /// Larger goes first.
    pub priority: i32,
    /// Only transitions that leave states and choices can have one.
    pub trigger: Option<Trigger>,
    pub guard: Guard,
    pub effects: Vec<Action>,
}

#[derive(Clone, Debug)]
pub enum Guard {
    None,
    Else,
    When(Expression),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    Event(EventRef),
    /// Any input of this port.
    Port(usize),
    /// Any input.
    Any,
    /// Always true.
    Cycle,
    Timeout(usize),
    /// Only in adapters.
    Clock(usize),
    Not(Box<Trigger>),
    /// The operator is `And`, `Or`, `Xor`, `Imply` or `Equal`.
    Binary(super::Binary, Box<Trigger>, Box<Trigger>),
}

impl NodeKind {
    pub fn is_state(&self) -> bool {
        matches!(self, Self::State(_))
    }

    pub fn is_entry(&self) -> bool {
        matches!(self, Self::Initial | Self::ShallowHistory | Self::DeepHistory)
    }
}

impl Statechart {
    /// The ends of a transition, such as `Red → Green`.
    pub fn arrow(&self, transition: usize) -> String {
        let Transition { source, target, .. } = self.transitions[transition];
        format!("{} → {}", self.nodes[source].name.text, self.nodes[target].name.text)
    }

    /// A node, then the states around it, innermost first.
    pub fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(node), |&node| self.regions[self.nodes[node].region].parent)
    }
}
