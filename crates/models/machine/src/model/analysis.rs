//! What can be asked about a component, and what is assumed about time.

use fusee_logic::{Ctl, Ltl};

use super::{Expression, InstancePath};

/// Its atoms are booleans about a stable state, written like the assertions of a [`Step`](super::Step). Within an
/// instance they can also read the events of its ports. One step of a path is one cycle.
#[derive(Clone, Debug)]
pub enum Formula<A = Expression> {
    Branching(Ctl<A>),
    OnAllPaths(Ltl<A>),
    OnSomePath(Ltl<A>),
}

/// The least and the most nanoseconds from one cycle to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub least: i64,
    pub most: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    /// Any time from none to the model's longest timeout passes before a cycle.
    #[default]
    Free,
    Periodic(Period),
    /// These instances of an `async` composite each have a period of their own.
    PerInstance(Vec<(InstancePath, Period)>),
}

/// The goals of a test suite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    pub criterion: Criterion,
    /// If there are any, only these parts count.
    pub include: Vec<Part>,
    pub exclude: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    State,
    /// Not those that leave entry nodes.
    Transition,
    /// One into a state and one out of it.
    TransitionPair,
    /// Each output, with each value of each boolean or enum argument.
    OutEvent,
    /// A `raise`, and a transition that it triggers in another instance.
    Interaction {
        sender: Grain,
        receiver: Grain,
    },
    /// An assignment to a variable, and a place that reads that value.
    DataFlow(Flow),
    /// An argument of a `raise`, and a place in another instance that reads it.
    InteractionDataFlow(Flow),
}

/// Which ends of interactions count as the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grain {
    #[default]
    Every,
    StatesAndEvents,
    Events,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    /// Each definition reaches some use.
    AllDefinitions,
    /// It reaches each use in an action.
    AllComputationUses,
    /// It reaches each use in a guard.
    AllPredicateUses,
    #[default]
    AllUses,
}

/// An instance with all that is in it, or one thing of an instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub instance: InstancePath,
    pub member: Option<Member>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member {
    Port(usize),
    State(super::NodeId),
    Transition(usize),
    Variable(usize),
}

impl<A> Formula<A> {
    pub fn map<B>(&self, change: &mut impl FnMut(&A) -> B) -> Formula<B> {
        match self {
            Self::Branching(formula) => Formula::Branching(formula.map(change)),
            Self::OnAllPaths(formula) => Formula::OnAllPaths(formula.map(change)),
            Self::OnSomePath(formula) => Formula::OnSomePath(formula.map(change)),
        }
    }
}

impl From<Criterion> for Coverage {
    fn from(criterion: Criterion) -> Self {
        Self { criterion, include: Vec::new(), exclude: Vec::new() }
    }
}
