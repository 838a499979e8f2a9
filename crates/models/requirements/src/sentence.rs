//! A requirement in its fields, and what they ask for.

use fusee_core::{Diagnostic, Rational, Span};

use crate::clock::{Clock, Duration, Length};
use crate::{Comparison, Expr};

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub scope: Option<Scope>,
    pub condition: Option<Condition>,
    pub component: String,
    /// The formulas leave it out.
    pub probability: Option<Probability>,
    /// Without one, it is `Eventually`.
    pub timing: Option<Timing>,
    pub response: Expr,
    /// Where each of those stands, in text order.
    pub fields: Vec<(Field, Span)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Scope,
    Condition,
    Component,
    Probability,
    Timing,
    Response,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    pub kind: ScopeKind,
    pub mode: Expr,
}

/// Each stands for some intervals of a run. In those of an `Only` scope, the opposite of the timing is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    /// Each longest stretch of the mode.
    In,
    /// Each longest stretch without it.
    NotIn,
    /// Up to its first step.
    Before,
    /// From the end of its first stretch on.
    After,
    /// As `NotIn`.
    OnlyIn,
    /// From its first step on.
    OnlyBefore,
    /// Up to the end of its first stretch.
    OnlyAfter,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub expr: Expr,
    /// Whether it triggers only as it becomes true, or as an interval starts with it, and not at each step.
    pub is_edge: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Probability {
    pub comparison: Comparison,
    pub bound: Rational,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Timing {
    Immediately,
    Next,
    Finally,
    Always,
    Never,
    Eventually,
    Within(Duration),
    For(Duration),
    After(Duration),
    Until(Expr),
    Before(Expr),
}

impl ScopeKind {
    pub fn is_only(self) -> bool {
        matches!(self, Self::OnlyIn | Self::OnlyBefore | Self::OnlyAfter)
    }
}

/// What each trigger asks for within its interval. Unlike a timing, it is the same under any scope.
pub(crate) enum Duty {
    Now(Expr),
    Next(Expr),
    AtTheEnd(Expr),
    Throughout(Expr),
    Sometime(Expr),
    Within(Length, Expr),
    For(Length, Expr),
    After(Length, Expr),
    /// The response does not first come just when `After` would want it.
    NotJustAfter(Length, Expr),
    /// The stop, and then the response.
    Until(Expr, Expr),
    Before(Expr, Expr),
}

impl Sentence {
    pub fn duration(&self) -> Option<&Duration> {
        match &self.timing {
            Some(Timing::Within(duration) | Timing::For(duration) | Timing::After(duration)) => Some(duration),
            _ => None,
        }
    }

    /// Its expressions, in text order.
    pub fn expressions(&self) -> Vec<&Expr> {
        let stop = if let Some(Timing::Until(stop) | Timing::Before(stop)) = &self.timing { Some(stop) } else { None };
        let (mode, condition) =
            (self.scope.iter().map(|scope| &scope.mode), self.condition.iter().map(|one| &one.expr));
        mode.chain(condition).chain(stop).chain([&self.response]).collect()
    }

    /// Changes its expressions, in text order.
    pub fn map(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Self {
        let mut changed = self.clone();
        let stop =
            if let Some(Timing::Until(stop) | Timing::Before(stop)) = &mut changed.timing { Some(stop) } else { None };
        let (mode, condition) = (
            changed.scope.iter_mut().map(|scope| &mut scope.mode),
            changed.condition.iter_mut().map(|one| &mut one.expr),
        );
        mode.chain(condition).chain(stop).chain([&mut changed.response]).for_each(|expr| *expr = change(expr));
        changed
    }

    /// `expand` gives the temporal predicates their meaning.
    pub(crate) fn duty(&self, clock: Clock, expand: impl Fn(&Expr) -> Expr) -> Result<Duty, Diagnostic> {
        let (response, is_only) =
            (expand(&self.response), self.scope.as_ref().is_some_and(|scope| scope.kind.is_only()));
        let wanted = if is_only { !response.clone() } else { response.clone() };
        Ok(match (self.timing.as_ref().unwrap_or(&Timing::Eventually), is_only) {
            (Timing::Immediately, _) => Duty::Now(wanted),
            (Timing::Next, _) => Duty::Next(wanted),
            (Timing::Finally, _) => Duty::AtTheEnd(wanted),
            (Timing::Always, false) | (Timing::Eventually, true) => Duty::Throughout(wanted),
            (Timing::Always, true) | (Timing::Eventually, false) => Duty::Sometime(wanted),
            (Timing::Never, false) => Duty::Throughout(!response),
            (Timing::Never, true) => Duty::Sometime(response),
            (Timing::Within(time), false) | (Timing::For(time), true) => Duty::Within(clock.length(time)?, wanted),
            (Timing::Within(time), true) | (Timing::For(time), false) => Duty::For(clock.length(time)?, wanted),
            (Timing::After(time), false) => Duty::After(clock.length(time)?, response),
            (Timing::After(time), true) => Duty::NotJustAfter(clock.length(time)?, response),
            (Timing::Until(stop), false) | (Timing::Before(stop), true) => Duty::Until(expand(stop), wanted),
            (Timing::Until(stop), true) | (Timing::Before(stop), false) => Duty::Before(expand(stop), wanted),
        })
    }
}
