//! Random runs.

use fusee_core::Trace;
use fusee_program::{Expr, Fault, Halt, Interval};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::machine::Machine;
use crate::run::{Moment, Operation, Player};

/// How often a cycle is drawn afresh if it breaks an invariant or a constraint.
const ATTEMPTS: usize = 1000;
/// Integers are drawn from one of these, since guards seldom let huge ones through.
const INTEGERS: [Interval; 3] = [Interval::new(0, 3), Interval::new(-10, 10), Interval::new(-1000, 1000)];

/// Why a run does not go on.
pub enum Stop {
    /// No attempt met the invariants and constraints.
    Stuck,
    Fault(Fault),
}

pub struct Simulator<'a> {
    player: Player<'a>,
    random: Xoshiro256PlusPlus,
    moments: Vec<Moment>,
}

impl<'a> Simulator<'a> {
    pub fn new(machine: &'a Machine<'a>, seed: u64) -> Self {
        Self { player: Player::new(machine), random: Xoshiro256PlusPlus::seed_from_u64(seed), moments: Vec::new() }
    }

    pub fn reset(&mut self) -> Result<(), Stop> {
        self.attempt(|_| vec![Operation::Reset])
    }

    /// Lets some time pass, raises some inputs and runs one cycle.
    pub fn step(&mut self) -> Result<(), Stop> {
        self.attempt(Self::draw_cycle)
    }

    pub fn trace(&self) -> Trace {
        self.player.machine.trace(&self.moments)
    }

    fn draw_cycle(&mut self) -> Vec<Operation> {
        let machine = self.player.machine;
        let delay = machine.durations.get(self.random.random_range(0..=machine.durations.len()));
        let mut operations = vec![Operation::Elapse(Expr::Int(delay.copied().unwrap_or(0)))];
        // Most cycles have few inputs, but an invariant may ask for all of them.
        let rarity = self.random.random_range(1..=2 * machine.inputs.len() + 2);
        for (index, input) in machine.inputs.iter().enumerate() {
            if self.random.random_range(0..rarity) == 0 {
                let fill = (input.arguments..).zip(&input.ranges).map(|(cell, &range)| {
                    Expr::store(Expr::Address(cell), Expr::Choose(range), range, machine.top().name.span)
                });
                operations.push(Operation::Raise { input: index, fill: Expr::Sequence(fill.collect()) });
            }
        }
        operations.push(Operation::Schedule(0));
        operations
    }

    fn attempt(&mut self, draw: fn(&mut Self) -> Vec<Operation>) -> Result<(), Stop> {
        let kept = self.moments.len();
        for _ in 0..ATTEMPTS {
            match draw(self).iter().try_for_each(|operation| self.perform(operation)) {
                Ok(()) => return Ok(()),
                Err(Halt::Fault(fault)) => return Err(Stop::Fault(fault)),
                Err(Halt::Blocked) => self.moments.truncate(kept),
            }
        }
        Err(Stop::Stuck)
    }

    fn perform(&mut self, operation: &Operation) -> Result<(), Halt> {
        let mut choose = |range| {
            let range =
                if range == Interval::ALL { INTEGERS[self.random.random_range(0..INTEGERS.len())] } else { range };
            self.random.random_range(range.values())
        };
        let state = self.moments.last().map_or(self.player.machine.program.memory.state(), |last| &last.state);
        let moment = self.player.perform(state, operation, &mut choose)?;
        self.moments.push(moment);
        Ok(())
    }
}
