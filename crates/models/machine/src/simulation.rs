//! Runs that go on cycle by cycle, at random or as somebody says.

use fusee_program::{Halt, Interval};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::circuit::Environment;
use crate::execution::{Cycle, Execution};

/// How often a cycle is drawn afresh if it breaks an invariant or a constraint.
const ATTEMPTS: usize = 1000;
/// Integers are drawn from one of these, since guards seldom let huge ones through.
const INTEGERS: [Interval; 3] = [Interval::new(0, 3), Interval::new(-10, 10), Interval::new(-1000, 1000)];

pub struct Simulator<'a> {
    environment: &'a Environment<'a>,
    random: Xoshiro256PlusPlus,
    /// Its `halt` is `Blocked` if no attempt at the last step met the invariants and constraints.
    pub execution: Execution<'a>,
}

fn draw(random: &mut Xoshiro256PlusPlus, range: Interval) -> i32 {
    let range = if range == Interval::ALL { *INTEGERS.choose(random).expect("there are some") } else { range };
    random.random_range(range.values())
}

impl<'a> Simulator<'a> {
    /// Resets the machine.
    pub fn start(environment: &'a Environment<'a>, seed: u64) -> Self {
        let (random, execution) = (Xoshiro256PlusPlus::seed_from_u64(seed), Execution::new(environment.machine));
        let mut simulator = Self { environment, random, execution };
        simulator.attempt(|_| None);
        simulator
    }

    /// Resets the machine again, perhaps with other choices.
    pub fn restart(&mut self) {
        self.execution = Execution::new(self.environment.machine);
        self.attempt(|_| None);
    }

    /// What [`take`](Self::take) would make of a cycle after this many, as a run of that cycle alone.
    pub fn trial(&self, cycles: usize, cycle: Cycle) -> Execution<'a> {
        let mut fork = Self { random: self.random.clone(), execution: self.execution.fork(cycles), ..*self };
        fork.take(cycle);
        fork.execution
    }

    /// The machine's own choices are random.
    pub fn take(&mut self, cycle: Cycle) {
        self.attempt(|_| Some(cycle.clone()));
    }

    pub fn step_at_random(&mut self) {
        self.attempt(|this| Some(this.draw_cycle()));
    }

    fn attempt(&mut self, cycle: impl Fn(&mut Self) -> Option<Cycle>) {
        for _ in 0..ATTEMPTS {
            let cycle = cycle(self);
            self.execution.extend(cycle, &[], &mut |range| draw(&mut self.random, range));
            if self.execution.halt != Some(Halt::Blocked) {
                return;
            }
        }
    }

    /// For each instance that can run next, the ticks that may pass first.
    pub fn windows(&self) -> Vec<(usize, Interval)> {
        self.windows_after(self.execution.stimulus.cycles.len())
    }

    /// The same, after this many cycles.
    pub fn windows_after(&self, cycles: usize) -> Vec<(usize, Interval)> {
        let past = &self.execution.stimulus.cycles[..cycles];
        let Environment { delays, runners, periods, .. } = self.environment;
        let left = |&(position, period): &(usize, Interval)| {
            let mut since = past.iter().rev().take_while(|cycle| cycle.instance != runners[position]);
            let waited = since.by_ref().fold(0_i32, |sum, cycle| sum.saturating_add(cycle.ticks));
            (position, Interval::new(period.low - waited, period.high - waited))
        };
        let left: Vec<_> = periods.iter().map(left).collect();
        let latest = left.iter().map(|(_, left)| left.high).fold(delays.high, i32::min);
        let window = |(position, &runner): (usize, &usize)| {
            let due = left.iter().filter(|(other, _)| *other == position).map(|(_, left)| left.low);
            (runner, Interval::new(due.fold(delays.low, i32::max), latest))
        };
        runners.iter().enumerate().map(window).filter(|(_, window)| window.count() > 0).collect()
    }

    fn draw_cycle(&mut self) -> Cycle {
        let (machine, windows, random) = (self.environment.machine, self.windows(), &mut self.random);
        let &(instance, window) = windows.choose(random).expect("the instance that is due first can run");
        let mut delays: Vec<i32> = machine.durations.iter().copied().filter(|&ticks| window.contains(ticks)).collect();
        delays.extend([window.low].into_iter().chain((window.high < i32::MAX).then_some(window.high)));
        // Most cycles have few inputs, but an invariant may ask for all of them.
        let (rarity, mut inputs) = (random.random_range(1..=2 * machine.inputs.len() + 2), Vec::new());
        for (index, (input, rivals)) in machine.inputs.iter().zip(&self.environment.rivals).enumerate() {
            if random.random_range(0..rarity) == 0 && !inputs.iter().any(|(other, _)| rivals.contains(other)) {
                inputs.push((index, input.ranges.iter().map(|&range| draw(random, range)).collect()));
            }
        }
        Cycle { ticks: *delays.choose(random).expect("there are some"), inputs, instance, choices: Vec::new() }
    }
}
