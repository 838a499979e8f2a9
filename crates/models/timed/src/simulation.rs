//! Runs that are built one step at a time, by a person or by chance.

use std::ops::Bound::{Excluded, Included, Unbounded};

use foldhash::HashMap;
use fusee_core::{Choice, Rational, Trace, Value};
use fusee_program::Fault;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Evidence, Network, Replay, Semantics, Step, Transition, Window};

/// A random delay that nothing bounds is at most this much longer than it must be.
const LONGEST_DAWDLE: u8 = 10;

/// A transition that can come next.
#[derive(Clone)]
pub struct Opening {
    pub transition: Transition,
    pub fault: Option<Fault>,
    windows: Vec<Window>,
}

pub struct Simulator<'a> {
    pub replay: Replay<'a>,
    random: Xoshiro256PlusPlus,
    /// The transition that ended the run by going wrong.
    failure: Option<(Transition, Fault)>,
}

impl<'a> Simulator<'a> {
    /// Starts in the initial state, or says why there is none.
    pub fn start(network: &'a Network, seed: u64) -> Result<Self, String> {
        Ok(Self { replay: Replay::start(network)?, random: SeedableRng::seed_from_u64(seed), failure: None })
    }

    /// The steps that can come next, the earliest first.
    pub fn choices(&mut self) -> Vec<Choice> {
        let row = self.replay.run.len();
        self.openings(row).iter().map(|opening| self.describe(row, opening)).collect()
    }

    pub fn describe(&mut self, row: usize, Opening { transition, fault, windows }: &Opening) -> Choice {
        let words: Vec<_> = windows.iter().map(Window::to_string).collect();
        Choice {
            action: self.replay.action(row, transition),
            delay: Value::from(&earliest(&windows[0], &self.replay.states[row].time)),
            window: words.join(", or ") + if fault.is_some() { " (goes wrong)" } else { "" },
        }
    }

    /// Takes one of the [`choices`](Self::choices), counted from 0, after `delay` or else as early as is simple.
    pub fn choose(&mut self, index: usize, delay: Option<Rational>) -> Result<(), String> {
        let row = self.replay.run.len();
        let opening = self.openings(row).into_iter().nth(index).ok_or("there is no such step")?;
        self.branch(row, opening, delay)
    }

    /// Takes one of the openings of a row, in place of the steps after it. Those stay if the delay is refused.
    pub fn branch(&mut self, row: usize, opening: Opening, delay: Option<Rational>) -> Result<(), String> {
        let delay = delay.unwrap_or_else(|| earliest(&opening.windows[0], &self.replay.states[row].time));
        if !opening.windows.iter().any(|window| window.contains(&delay)) {
            return Err(format!("this step is not possible after a delay of {delay}"));
        }
        self.rewind(row);
        self.take(opening, delay)
    }

    pub fn wait(&mut self, delay: Rational) -> Result<(), String> {
        self.wait_from(self.replay.run.len(), delay)
    }

    /// Like [`branch`](Self::branch), for a delay alone.
    pub fn wait_from(&mut self, row: usize, delay: Rational) -> Result<(), String> {
        if self.fault(row).is_some() {
            return Err("the run has ended in an error".into());
        }
        self.replay.semantics.wait(&self.replay.states[row], &delay)?;
        self.rewind(row);
        self.replay.push(&Step { delay, transition: None })
    }

    /// Forgets the steps after a row.
    pub fn rewind(&mut self, row: usize) {
        if row < self.replay.run.len() {
            self.failure = None;
            self.replay.truncate(row);
        }
    }

    /// What has gone wrong, if the run has ended in this row for that.
    pub fn fault(&self, row: usize) -> Option<&Fault> {
        self.failure.as_ref().filter(|_| row == self.replay.run.len()).map(|(_, fault)| fault)
    }

    /// Why the run cannot go on from a row, if it cannot.
    pub fn ending(&mut self, row: usize) -> Vec<String> {
        let semantics = &mut self.replay.semantics;
        match self.failure.as_ref().filter(|_| row == self.replay.run.len()) {
            Some((transition, fault)) => vec![semantics.fault_in(&semantics.transition_name(transition), fault)],
            None if semantics.is_deadlocked(&self.replay.states[row]) => self.replay.why_stuck_in(row),
            None => Vec::new(),
        }
    }

    /// Takes a random step after a random delay. Returns false if there is none.
    pub fn step_at_random(&mut self) -> Result<bool, String> {
        let mut openings = self.openings(self.replay.run.len());
        if openings.is_empty() {
            return Ok(false);
        }
        let opening = openings.swap_remove(self.random.random_range(0..openings.len()));
        let window = &opening.windows[self.random.random_range(0..opening.windows.len())];
        let now = &self.replay.last().time;
        let span = match &window.end {
            Included(end) | Excluded(end) => end - &window.start,
            Unbounded => LONGEST_DAWDLE.into(),
        };
        // Steps happen at whole times where they can, which keeps the clocks' denominators small.
        let share = Rational::from(self.random.random_range(0..=1000u32)) / Rational::from(1000);
        let whole = Rational::from((now + &window.start + span * share).round()) - now;
        let delay = if window.contains(&whole) { whole } else { earliest(window, now) };
        self.take(opening, delay).map(|()| true)
    }

    /// The run so far, with the reason if it cannot go on.
    pub fn finish(mut self) -> Evidence {
        let ending = self.ending(self.replay.run.len());
        let trace = Trace { ending, ..self.replay.trace() };
        Evidence { run: self.replay.run, trace, fault: self.failure.map(|(_, fault)| fault) }
    }

    fn take(&mut self, Opening { transition, fault, .. }: Opening, delay: Rational) -> Result<(), String> {
        let Some(fault) = fault else { return self.replay.push(&Step { delay, transition: Some(transition) }) };
        self.wait(delay)?;
        self.failure = Some((transition, fault));
        Ok(())
    }

    /// The transitions that can follow a row, the earliest first.
    pub fn openings(&mut self, row: usize) -> Vec<Opening> {
        let (mut found, mut positions): (Vec<Opening>, HashMap<_, _>) = Default::default();
        if self.fault(row).is_some() {
            return found;
        }
        let state = self.replay.states[row].clone();
        for stretch in self.replay.semantics.scan(&state, None, Semantics::outcomes, |_| false) {
            for outcome in stretch.value {
                let (transition, fault) = (outcome.transition, outcome.result.err());
                let position = *positions.entry((transition.clone(), fault.is_some())).or_insert(found.len());
                if position == found.len() {
                    found.push(Opening { transition, fault, windows: Vec::new() });
                }
                match found[position].windows.last_mut() {
                    Some(last) if adjoins(last, &stretch.window) => last.end = stretch.window.end.clone(),
                    _ => found[position].windows.push(stretch.window.clone()),
                }
            }
        }
        found
    }
}

fn adjoins(window: &Window, next: &Window) -> bool {
    let start = next.start.clone();
    window.end == if next.includes_start { Excluded(start) } else { Included(start) }
}

/// The first delay of the window, or, if it has none, the one that leads to the simplest time soon after.
fn earliest(window: &Window, now: &Rational) -> Rational {
    let start = now + &window.start;
    let whole = Rational::from(start.floor()) + Rational::ONE - now;
    match &window.end {
        _ if window.includes_start => window.start.clone(),
        Included(end) | Excluded(end) if !window.contains(&whole) => Rational::simplest_in(start, now + end) - now,
        _ => whole,
    }
}
