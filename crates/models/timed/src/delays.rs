//! How time passes, and how to reason about all the delays from a state at once.

use std::fmt;
use std::ops::Bound::{self, Excluded, Included, Unbounded};

use fusee_core::Rational;

use crate::semantics::{Breach, Constraint};
use crate::{Semantics, State, Urgency};

/// An interval of delays.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub start: Rational,
    pub includes_start: bool,
    pub end: Bound<Rational>,
}

impl Window {
    pub fn contains(&self, delay: &Rational) -> bool {
        let start = if self.includes_start { Included(&self.start) } else { Excluded(&self.start) };
        std::ops::RangeBounds::contains(&(start, self.end.as_ref()), delay)
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Window { start, includes_start, end } = self;
        let from = if *includes_start { "at least" } else { "more than" };
        let from_now = *includes_start && start.is_zero();
        match end {
            Included(end) if end == start && from_now => write!(f, "at once"),
            Included(end) if end == start => write!(f, "after exactly {end}"),
            Included(end) if from_now => write!(f, "within {end}"),
            Excluded(end) if from_now => write!(f, "in less than {end}"),
            Unbounded if from_now => write!(f, "at any time"),
            Included(end) => write!(f, "after {from} {start} and at most {end}"),
            Excluded(end) => write!(f, "after {from} {start} and less than {end}"),
            Unbounded => write!(f, "after {from} {start}"),
        }
    }
}

/// Delays after each of which a probe gives the same value.
#[derive(Clone, Debug)]
pub struct Stretch<T> {
    pub window: Window,
    pub value: T,
}

impl Constraint {
    /// The delay, perhaps negative, at which the difference meets the bound.
    fn turning_point(&self, state: &State) -> Option<Rational> {
        let runs = |clock: Option<usize>| clock.is_some_and(|clock| !state.stopped.contains(&clock));
        match (runs(self.left), runs(self.right)) {
            (true, false) => Some(Rational::from(self.bound) - self.difference(state)),
            (false, true) => Some(self.difference(state) - Rational::from(self.bound)),
            _ => None,
        }
    }
}

impl Semantics<'_> {
    /// Whether neither a location nor a channel is urgent.
    pub fn can_wait(&mut self, state: &State) -> bool {
        self.processes().all(|process| self.location(state, process).urgency == Urgency::Ordinary)
            && !self.must_synchronise(state)
    }

    /// Lets time pass, or says why it cannot.
    pub fn wait(&mut self, state: &State, delay: &Rational) -> Result<State, String> {
        let later = state.delayed(delay);
        if delay.is_zero() {
            return Ok(later);
        }
        if *delay < Rational::ZERO {
            return Err("time cannot run backwards".into());
        }
        if !self.can_wait(state) {
            return Err(self.why_urgent(state));
        }
        match self.invariants(&later) {
            Ok(_) => Ok(later),
            Err(Breach::Fault(fault)) => Err(self.network.program.describe(fault.kind)),
            Err(Breach::False { process, condition }) => {
                Err(format!("a delay of {delay} breaks {}", self.invariant_name(process, condition)))
            }
        }
    }

    /// Whether no transition is possible now or after any allowed delay.
    pub fn is_deadlocked(&mut self, state: &State) -> bool {
        !self.scan(state, None, Self::has_outcome, |&found| found).iter().any(|stretch| stretch.value)
    }

    /// Probes the state after every allowed delay up to `limit`, in order, and stops at a value that is `enough`.
    ///
    /// A probe sees time only through clock tests. Its value is thus the same on any interval in which none of the
    /// tests that it evaluates turns, and one sample of each such interval will do.
    pub fn scan<T>(
        &mut self,
        state: &State,
        limit: Option<&Rational>,
        mut probe: impl FnMut(&mut Self, &State) -> T,
        enough: impl Fn(&T) -> bool,
    ) -> Vec<Stretch<T>> {
        let earlier = std::mem::take(&mut self.tested);
        let mut sample = |this: &mut Self, delay: &Rational| {
            let later = state.delayed(delay);
            (delay.is_zero() || this.invariants(&later).is_ok()).then(|| probe(this, &later))
        };
        let mut stretches: Vec<Stretch<T>> = Vec::new();
        let mut goes_on = |window, value: Option<T>| {
            value.is_some_and(|value| !enough(&stretches.push_mut(Stretch { window, value }).value))
        };
        let mut point = Rational::ZERO;
        loop {
            let window = Window { start: point.clone(), includes_start: true, end: Included(point.clone()) };
            if !goes_on(window, sample(self, &point)) || Some(&point) == limit {
                break;
            }
            if point.is_zero() && !self.can_wait(state) {
                break;
            }
            // A sample may evaluate further tests, which then cut its interval short.
            let mut next = self.next_turn(state, &point, limit);
            let value = loop {
                let middle = next.as_ref().map_or(&point + Rational::ONE, |next| (&point + next) / Rational::from(2));
                let value = sample(self, &middle);
                if std::mem::replace(&mut next, self.next_turn(state, &point, limit)) == next {
                    break value;
                }
            };
            let window = Window { start: point, includes_start: false, end: next.clone().map_or(Unbounded, Excluded) };
            match (goes_on(window, value), next) {
                (true, Some(next)) => point = next,
                _ => break,
            }
        }
        self.tested.extend(earlier);
        stretches
    }

    fn next_turn(&self, state: &State, after: &Rational, limit: Option<&Rational>) -> Option<Rational> {
        let turns = self.tested.iter().filter_map(|constraint| constraint.turning_point(state));
        turns.filter(|turn| turn > after).chain(limit.cloned()).min()
    }
}

/// Whether a scan came to the delays that have no end.
pub(crate) fn is_endless<T>(stretches: &[Stretch<T>]) -> bool {
    stretches.last().is_some_and(|last| last.window.end == Unbounded)
}
