//! What transitions, states and procedures do.

use fusee_core::Span;

use super::{Duration, EventRef, Expression};

#[derive(Clone, Debug)]
pub struct Action {
    pub kind: ActionKind,
    pub span: Span,
}

/// A target is a variable or a local, perhaps with fields and indices.
#[derive(Clone, Debug)]
pub enum ActionKind {
    /// Gives a local its first value.
    Declare {
        local: usize,
        value: Expression,
    },
    Assign {
        target: Expression,
        value: Expression,
    },
    Raise {
        event: EventRef,
        arguments: Vec<Expression>,
    },
    SetTimeout {
        timeout: usize,
        duration: Duration,
    },
    /// Evaluates an expression, usually a call, and drops its value.
    Evaluate(Expression),
    Block(Vec<Action>),
    /// Takes the first branch whose guard holds.
    If {
        branches: Vec<Branch>,
        otherwise: Vec<Action>,
    },
    /// Takes the first case whose `guard` equals the subject. It does not fall through.
    Switch {
        subject: Expression,
        cases: Vec<Branch>,
        otherwise: Vec<Action>,
    },
    /// Takes any branch whose guard holds.
    Choice(Vec<Branch>),
    /// Counts a local through a range, which is evaluated once. The body does not assign that local.
    For {
        local: usize,
        range: Expression,
        body: Vec<Action>,
    },
    /// Gives the target any value for which the constraint then holds.
    Havoc {
        target: Expression,
        constraint: Option<Expression>,
    },
    Return(Option<Expression>),
    Assert(Expression),
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub guard: Expression,
    pub body: Vec<Action>,
}

impl Action {
    /// Its own expressions, without those of the actions in it.
    pub fn expressions_mut(&mut self) -> Vec<&mut Expression> {
        use ActionKind::*;
        match &mut self.kind {
            Declare { value: one, .. } | Evaluate(one) | For { range: one, .. } | Assert(one) => vec![one],
            Assign { target, value } => vec![target, value],
            Raise { arguments, .. } => arguments.iter_mut().collect(),
            SetTimeout { duration, .. } => vec![&mut duration.amount],
            Block(_) => Vec::new(),
            If { branches, .. } | Choice(branches) => branches.iter_mut().map(|branch| &mut branch.guard).collect(),
            Switch { subject, cases, .. } => {
                [subject].into_iter().chain(cases.iter_mut().map(|case| &mut case.guard)).collect()
            }
            Havoc { target, constraint } => [target].into_iter().chain(constraint).collect(),
            Return(value) => value.iter_mut().collect(),
        }
    }

    /// The lists of actions directly inside it.
    pub fn bodies_mut(&mut self) -> Vec<&mut Vec<Action>> {
        use ActionKind::*;
        match &mut self.kind {
            Block(body) | For { body, .. } => vec![body],
            Choice(branches) => branches.iter_mut().map(|branch| &mut branch.body).collect(),
            If { branches, otherwise } | Switch { cases: branches, otherwise, .. } => {
                branches.iter_mut().map(|branch| &mut branch.body).chain([otherwise]).collect()
            }
            _ => Vec::new(),
        }
    }
}
