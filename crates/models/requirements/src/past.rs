//! The past formula of a sentence, put together from its scope, its condition and its timing.

use fusee_core::Diagnostic;

use crate::predicates::{expand, expand_plainly};
use crate::sentence::Duty;
use crate::{Clock, Expr, ScopeKind, Sentence, Window};

/// The parts of the past formula. They look ahead only if a predicate of the sentence does.
#[derive(Clone, Debug)]
pub struct Past {
    /// The step lies in an interval of the scope, and it is the first of one.
    pub inside: Expr,
    pub start: Expr,
    pub trigger: Expr,
    /// This step does harm that nothing can mend.
    pub breach: Expr,
    /// Something is owed, so that it does harm if the interval ends with this step.
    pub debt: Expr,
    /// Whether a debt that is never paid does harm too, in an interval that never ends.
    pub must_pay: bool,
}

impl Past {
    /// A breach, or an interval has just ended in debt.
    pub fn harm(&self) -> Expr {
        self.breach.clone() | (!self.inside.clone() & self.debt.clone().yesterday())
    }

    /// At each step, the verdict on the trace up to that step.
    pub fn formula(&self) -> Expr {
        (!self.harm()).historically(Window::ALL) & !self.debt.clone()
    }

    /// This is true at every step exactly if the formula is.
    pub fn is_met_now(&self) -> Expr {
        !self.breach.clone() & !self.debt.clone()
    }
}

impl Sentence {
    pub(crate) fn mode(&self, last: &Expr) -> Option<(ScopeKind, Expr)> {
        self.scope.as_ref().map(|scope| (scope.kind, expand_plainly(&scope.mode, last)))
    }

    /// Whether a step lies in an interval, and whether it is the first of one, if it does.
    pub(crate) fn intervals(&self, last: &Expr) -> [Expr; 2] {
        let Some((kind, mode)) = self.mode(last) else { return [Expr::truth(true), Expr::is_first_step()] };
        let has_ended = (!mode.clone() & mode.clone().yesterday()).once(Window::ALL);
        let inside = match kind {
            ScopeKind::In => mode,
            ScopeKind::NotIn | ScopeKind::OnlyIn => !mode,
            ScopeKind::Before => return [!mode.once(Window::ALL), Expr::is_first_step()],
            ScopeKind::OnlyAfter => return [!has_ended, Expr::is_first_step()],
            ScopeKind::After => has_ended,
            ScopeKind::OnlyBefore => mode.once(Window::ALL),
        };
        [inside.clone(), !inside.yesterday()]
    }

    pub fn past(&self, clock: Clock) -> Result<Past, Diagnostic> {
        let last = Expr::is_last_step();
        let ([inside, start], end) = (self.intervals(&last), self.interval_end(&last));
        let expanded = |expr: &Expr| expand(expr, &start, &end);
        let trigger = inside.clone()
            & self.condition.as_ref().map_or(start.clone(), |condition| {
                let holds = expanded(&condition.expr);
                let is_new = if start == Expr::is_first_step() {
                    !holds.clone().yesterday()
                } else {
                    start.clone() | !holds.clone().yesterday()
                };
                holds & if condition.is_edge { is_new } else { Expr::truth(true) }
            });
        // Nothing comes before the first step, so only a later start has to stop the look back.
        let goes_on = if start == Expr::is_first_step() { Expr::truth(true) } else { !start.clone() };
        let is_triggered = |window| match self.condition {
            None if window == Window::ALL => Expr::truth(true),
            _ => goes_on.clone().since(trigger.clone(), window),
        };
        let lacks =
            |what: &Expr, window| (!what.clone() & goes_on.clone()).since(trigger.clone() & !what.clone(), window);
        let has_lacked =
            |what: &Expr, window| ((!what.clone()).yesterday() & goes_on.clone()).since(trigger.clone(), window);
        let (duty, none) = (self.duty(clock, expanded)?, Expr::truth(false));
        let must_pay = matches!(duty, Duty::Sometime(_));
        let (breach, debt) = match duty {
            Duty::Now(response) => (trigger.clone() & !response, none),
            Duty::Next(response) => (goes_on.clone() & trigger.clone().yesterday() & !response, none),
            Duty::AtTheEnd(response) => (none, is_triggered(Window::ALL) & !response),
            Duty::Throughout(response) => (is_triggered(Window::ALL) & !response, none),
            Duty::Sometime(response) => (none, lacks(&response, Window::ALL)),
            Duty::Within(length, response) if length.is_met_exactly() => (lacks(&response, length.at_least()), none),
            Duty::Within(length, response) => {
                // A later step may have the same time stamp, so a deadline that is just reached is only a debt.
                (has_lacked(&response, length.more()), lacks(&response, length.at_least()))
            }
            Duty::For(length, response) => (is_triggered(length.at_most()) & !response, none),
            Duty::After(length, response) => {
                let is_late = has_lacked(&response, length.more()) & !response.clone();
                ((is_triggered(length.at_most()) & response) | is_late, none)
            }
            Duty::NotJustAfter(length, _) if length.is_timed => {
                let span = self.duration().expect("it has a length").span;
                let message = "with uneven time stamps, `after` in an `only` scope has no past reading";
                return Err(Diagnostic::error("unsupported", message).at(span));
            }
            Duty::NotJustAfter(length, response) => {
                (has_lacked(&response, Window::steps(length.more().first, length.more().first)) & response, none)
            }
            Duty::Until(stop, response) => (lacks(&stop, Window::ALL) & !response, none),
            Duty::Before(stop, response) => (has_lacked(&response, Window::ALL) & stop, none),
        };
        Ok(Past {
            breach: inside.clone() & breach,
            debt: inside.clone() & debt,
            start: inside.clone() & start,
            inside,
            trigger,
            must_pay,
        })
    }
}
