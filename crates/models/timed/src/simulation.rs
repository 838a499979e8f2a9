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
struct Opening {
    transition: Transition,
    fault: Option<Fault>,
    windows: Vec<Window>,
}

pub struct Simulator<'a> {
    replay: Replay<'a>,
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
        let (state, openings) = (self.replay.last().clone(), self.openings());
        let choice = |Opening { transition, fault, windows }| {
            let words: Vec<_> = windows.iter().map(Window::to_string).collect();
            Choice {
                action: self.replay.semantics.action(&state, &transition),
                delay: Value::from(&earliest(&windows[0], &state.time)),
                window: words.join(", or ") + if fault.is_some() { " (goes wrong)" } else { "" },
            }
        };
        openings.into_iter().map(choice).collect()
    }

    /// Takes one of the [`choices`](Self::choices), counted from 0, after `delay` or else as early as is simple.
    pub fn choose(&mut self, index: usize, delay: Option<Rational>) -> Result<(), String> {
        let opening = self.openings().into_iter().nth(index).ok_or("there is no such step")?;
        let delay = delay.unwrap_or_else(|| earliest(&opening.windows[0], &self.replay.last().time));
        if !opening.windows.iter().any(|window| window.contains(&delay)) {
            return Err(format!("this step is not possible after a delay of {delay}"));
        }
        self.take(opening, delay)
    }

    pub fn wait(&mut self, delay: Rational) -> Result<(), String> {
        match self.failure {
            Some(_) => Err("the run has ended in an error".into()),
            None => self.replay.push(&Step { delay, transition: None }),
        }
    }

    /// Takes a random step after a random delay. Returns false if there is none.
    pub fn step_at_random(&mut self) -> Result<bool, String> {
        let mut openings = self.openings();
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
        let ending = match &self.failure {
            Some((transition, fault)) => {
                let semantics = &self.replay.semantics;
                vec![semantics.fault_in(&semantics.transition_name(transition), fault)]
            }
            None if self.replay.is_deadlocked() => self.replay.why_stuck(),
            None => Vec::new(),
        };
        let trace = Trace { ending, ..self.replay.trace() };
        Evidence { run: self.replay.run, trace, fault: self.failure.map(|(_, fault)| fault) }
    }

    fn take(&mut self, Opening { transition, fault, .. }: Opening, delay: Rational) -> Result<(), String> {
        let Some(fault) = fault else { return self.replay.push(&Step { delay, transition: Some(transition) }) };
        self.wait(delay)?;
        self.failure = Some((transition, fault));
        Ok(())
    }

    fn openings(&mut self) -> Vec<Opening> {
        let (mut found, mut positions): (Vec<Opening>, HashMap<_, _>) = Default::default();
        if self.failure.is_some() {
            return found;
        }
        let state = self.replay.last().clone();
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
