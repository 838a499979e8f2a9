//! A system in the user's names, and what can be asked about it.

use fusee_core::Span;
use fusee_logic::{Ctl, Ltl};

use crate::{Lit, System};

#[derive(Clone, Debug, Default)]
pub struct Design {
    pub system: System,
    /// In the order of declaration.
    pub signals: Vec<Signal>,
    /// The valuations that the declared types allow. The initial states lie inside, and so does every step that meets
    /// no hazard. It reads only latches.
    pub domain: Vec<Lit>,
    /// Each holds for no valuation inside the domain, or else the design is in error.
    pub hazards: Vec<Hazard>,
}

#[derive(Clone, Debug)]
pub struct Signal {
    pub name: String,
    pub role: Role,
    pub sort: Sort,
    /// The least significant first.
    pub bits: Vec<Lit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A variable of the state. It reads only latches.
    State,
    /// It belongs to the step that leaves a state.
    Input,
    /// A name for an expression. If that reads inputs, it belongs to the step too.
    Defined,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sort {
    Boolean,
    /// This offset plus the unsigned value of the bits.
    Integer(i64),
    /// The bits are a position in the list. A name that is a number stands for that number.
    Enumeration(std::sync::Arc<[String]>),
    Word {
        signed: bool,
    },
}

/// Something that makes an expression meaningless, such as a division by zero.
#[derive(Clone, Debug)]
pub struct Hazard {
    pub condition: Lit,
    pub moment: Moment,
    /// A sentence without its full stop.
    pub message: String,
    /// The value at fault, to be shown with the message.
    pub value: Option<Signal>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// While the initial state is chosen.
    Start,
    /// In a state, or on a step from it.
    Running,
}

/// A condition on a state, or on a state and the step that leaves it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub lit: Lit,
    /// As the user wrote it.
    pub text: String,
}

/// The atoms of a question are comparisons and names; the connectives above them are kept, for explanations.
#[derive(Clone, Debug)]
pub enum Question<A = Atom> {
    /// A formula without temporal operators holds in every reachable state or, if it is `on_steps`, on every step from
    /// one. Deadlocks and fairness do not matter.
    Invariant { holds: Ltl<A>, on_steps: bool },
    /// It holds on every infinite fair path.
    Ltl(Ltl<A>),
    /// It holds in every initial state that has an infinite fair path. The atoms read only latches.
    Ctl(Ctl<A>),
    /// The fewest or the most steps from a reachable `from` state to the first `to` state after it.
    Distance { longest: bool, from: Ctl<A>, to: Ctl<A> },
}

impl<A> Question<A> {
    pub fn map<B>(&self, change: &mut impl FnMut(&A) -> B) -> Question<B> {
        match self {
            Question::Invariant { holds, on_steps } => {
                Question::Invariant { holds: holds.map(change), on_steps: *on_steps }
            }
            Question::Ltl(formula) => Question::Ltl(formula.map(change)),
            Question::Ctl(formula) => Question::Ctl(formula.map(change)),
            Question::Distance { longest, from, to } => {
                Question::Distance { longest: *longest, from: from.map(change), to: to.map(change) }
            }
        }
    }
}
