//! The future formula of a sentence, put together from its scope, its condition and its timing.

use fusee_core::Diagnostic;

use crate::predicates::expand;
use crate::sentence::Duty;
use crate::{Clock, Expr, ScopeKind, Sentence, Window};

impl Sentence {
    /// For a step in an interval: whether it is the last of it.
    pub(crate) fn interval_end(&self, last: &Expr) -> Expr {
        last.clone()
            | match self.mode(last) {
                None | Some((ScopeKind::After | ScopeKind::OnlyBefore, _)) => Expr::truth(false),
                Some((ScopeKind::In, mode)) => (!mode).next(),
                Some((ScopeKind::NotIn | ScopeKind::OnlyIn | ScopeKind::Before, mode)) => mode.next(),
                Some((ScopeKind::OnlyAfter, mode)) => mode.clone() & (!mode).next(),
            }
    }

    /// At each step, the verdict on the run from that step on. Only that of a finite run reads [`Kind::Last`](crate::Kind).
    pub fn future(&self, clock: Clock, is_finite: bool) -> Result<Expr, Diagnostic> {
        let last = if is_finite { Expr::is_last_step() } else { Expr::truth(false) };
        let interval = self.at_each_trigger(clock, &last)?;
        let at_the_first =
            |event: Expr, then: Expr| !(!event.clone() & !last.clone()).until(event & !then, Window::ALL);
        Ok(match self.mode(&last) {
            None | Some((ScopeKind::OnlyAfter, _)) => interval,
            Some((ScopeKind::In, mode)) => at_each_rise(mode, &last, interval),
            Some((ScopeKind::NotIn | ScopeKind::OnlyIn, mode)) => at_each_rise(!mode, &last, interval),
            Some((ScopeKind::Before, mode)) => mode | interval,
            Some((ScopeKind::After, mode)) => {
                at_the_first(mode.clone() & !last.clone() & (!mode).next(), interval.next())
            }
            Some((ScopeKind::OnlyBefore, mode)) => at_the_first(mode, interval),
        })
    }

    /// For the first step of an interval.
    fn at_each_trigger(&self, clock: Clock, last: &Expr) -> Result<Expr, Diagnostic> {
        let ([_, start], end) = (self.intervals(last), self.interval_end(last));
        let due = obligation(self.duty(clock, |expr| expand(expr, &start, &end))?, &end);
        let Some(condition) = &self.condition else { return Ok(due) };
        let holds = expand(&condition.expr, &start, &end);
        Ok(if condition.is_edge { at_each_rise(holds, &end, due) } else { end.releases(holds.implies(due)) })
    }
}

/// Now if the signal is true, and wherever it becomes true up to the end.
fn at_each_rise(signal: Expr, end: &Expr, then: Expr) -> Expr {
    let is_about_to_rise = !signal.clone() & !end.clone() & signal.clone().next();
    signal.implies(then.clone()) & end.clone().releases(is_about_to_rise.implies(then.next()))
}

/// For a trigger.
fn obligation(duty: Duty, end: &Expr) -> Expr {
    let comes = |what: &Expr, window| (!end.clone()).until(what.clone(), window);
    let lacks_until = |what: &Expr, goal: Expr, window| (!what.clone() & !end.clone()).until(goal, window);
    match duty {
        Duty::Now(response) => response,
        Duty::Next(response) => end.clone() | response.next(),
        Duty::AtTheEnd(response) => end.clone().releases(end.clone().implies(response)),
        Duty::Throughout(response) => end.clone().releases(response),
        Duty::Sometime(response) => comes(&response, Window::ALL),
        Duty::Within(length, response) => comes(&response, length.at_most()) | comes(end, length.less()),
        Duty::For(length, response) => !comes(&!response, length.at_most()),
        Duty::After(length, response) => {
            !comes(&response, length.at_most()) & !lacks_until(&response, !response.clone(), length.more())
        }
        Duty::NotJustAfter(length, response) => {
            let is_late = lacks_until(&response, !response.clone(), length.more());
            comes(&response, length.at_most()) | comes(end, length.at_most()) | is_late
        }
        Duty::Until(stop, response) => (stop.clone() | end.clone()).releases(stop | response),
        Duty::Before(stop, response) => !lacks_until(&response, stop, Window::ALL),
    }
}
