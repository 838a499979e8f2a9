//! Plays inputs on a system, without asking whether they are allowed.

use foldhash::HashMap;

use crate::{Lit, Run, System};

pub struct Player<'a> {
    system: &'a System,
    /// For each node, in 64 cases at once. Most callers use only the first.
    pub values: Vec<u64>,
    next: Vec<u64>,
}

impl<'a> Player<'a> {
    pub fn new(system: &'a System, state: &[bool]) -> Self {
        let mut values = vec![0; system.aig.nodes().len()];
        system
            .latches
            .iter()
            .zip(state)
            .for_each(|(latch, &value)| values[latch.now.node()] = u64::from(value).wrapping_neg());
        Self { system, values, next: Vec::new() }
    }

    /// A gate has its value only after [`Self::apply`].
    pub fn value(&self, lit: Lit) -> bool {
        lit.value_in(&self.values) & 1 != 0
    }

    pub fn state(&self) -> Vec<bool> {
        self.system.latches.iter().map(|latch| self.value(latch.now)).collect()
    }

    pub fn apply(&mut self, inputs: &[bool]) {
        self.apply_each(inputs.iter().map(|&value| u64::from(value).wrapping_neg()));
    }

    pub fn apply_each(&mut self, inputs: impl Iterator<Item = u64>) {
        self.system.inputs.iter().zip(inputs).for_each(|(input, cases)| self.values[input.lit.node()] = cases);
        self.system.aig.evaluate(&mut self.values);
    }

    /// Takes the step whose inputs were last applied.
    pub fn advance(&mut self) {
        self.next.clear();
        self.next.extend(self.system.latches.iter().map(|latch| latch.next.value_in(&self.values)));
        self.system.latches.iter().zip(&self.next).for_each(|(latch, &cases)| self.values[latch.now.node()] = cases);
    }
}

/// Goes round the loop of a run until all the latches repeat, unless that takes more steps than `most`.
pub fn close_loop(system: &System, run: &Run, most: usize) -> Option<Run> {
    let (stem, cycle) = run.steps.split_at(run.loop_start?);
    let (mut player, mut seen) = (Player::new(system, &run.initial), HashMap::default());
    let inputs = || stem.iter().chain(cycle.iter().cycle());
    for (position, step) in inputs().enumerate().take(most.max(run.steps.len()) + 1) {
        if let Some(earlier) = position
            .checked_sub(stem.len())
            .and_then(|offset| seen.insert((offset % cycle.len(), player.state()), position))
        {
            return Some(Run {
                initial: run.initial.clone(),
                steps: inputs().take(position).cloned().collect(),
                loop_start: Some(earlier),
            });
        }
        player.apply(step);
        player.advance();
    }
    None
}
