//! A run in which every decision is known, on the reference semantics.

use fusee_core::Trace;
use fusee_program::{Address, Expr, Halt, Interval};

use crate::machine::Machine;
use crate::run::{Cause, Moment, Operation, Player};

/// All that decides a run. A choice that is not listed gives 0.
#[derive(Clone, Debug, Default)]
pub struct Stimulus {
    /// The choices of the reset.
    pub reset: Vec<i32>,
    pub cycles: Vec<Cycle>,
    /// The cycles from this one on repeat for ever.
    pub loop_start: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Cycle {
    pub ticks: i32,
    /// Positions in [`Machine::inputs`], with the cells of the arguments.
    pub inputs: Vec<(usize, Vec<i32>)>,
    pub instance: usize,
    pub choices: Vec<i32>,
}

pub struct Execution<'a> {
    pub machine: &'a Machine<'a>,
    pub stimulus: Stimulus,
    player: Player<'a>,
    moments: Vec<Moment>,
    /// Positions of the moments after the reset and after each whole cycle.
    stable: Vec<usize>,
    /// Why the next cycle has not come to its end.
    pub halt: Option<Halt>,
}

impl<'a> Machine<'a> {
    /// The `marks` are cells that are cleared before each cycle.
    pub fn execute(&'a self, stimulus: Stimulus, marks: &[Address]) -> Execution<'a> {
        let mut execution = Execution::new(self);
        let cycles = stimulus.cycles.into_iter().map(|cycle| (cycle.choices.clone(), Some(cycle)));
        for (choices, cycle) in [(stimulus.reset, None)].into_iter().chain(cycles) {
            let mut choices = choices.into_iter();
            execution.extend(cycle, marks, &mut |_| choices.next().unwrap_or(0));
            if execution.halt.is_some() {
                return execution;
            }
        }
        execution.stimulus.loop_start = stimulus.loop_start;
        execution
    }

    fn operations(&self, cycle: &Cycle) -> Vec<Operation> {
        let raise = |(input, arguments): &(usize, Vec<i32>)| {
            let cells = (self.inputs[*input].arguments..).zip(&self.inputs[*input].ranges).zip(arguments);
            let fill = cells.map(|((cell, &range), &value)| {
                Expr::store(Expr::Address(cell), Expr::Int(value), range, self.top().name.span)
            });
            Operation::Raise { input: *input, fill: Expr::Sequence(fill.collect()) }
        };
        let before = [Operation::Elapse(Expr::Int(cycle.ticks))].into_iter().chain(cycle.inputs.iter().map(raise));
        before.chain([Operation::Schedule(cycle.instance)]).collect()
    }
}

impl<'a> Execution<'a> {
    pub(crate) fn new(machine: &'a Machine<'a>) -> Self {
        let (stimulus, moments, stable, halt) = Default::default();
        Self { machine, stimulus, player: Player::new(machine), moments, stable, halt }
    }

    /// Plays a cycle or else the reset, and notes the choices. One that is blocked leaves no trace.
    pub(crate) fn extend(&mut self, cycle: Option<Cycle>, marks: &[Address], choose: &mut dyn FnMut(Interval) -> i32) {
        let operations = cycle.as_ref().map_or_else(|| vec![Operation::Reset], |cycle| self.machine.operations(cycle));
        let mut state = self.moments.last().map_or(self.machine.program.memory.state(), |last| &last.state).to_vec();
        marks.iter().for_each(|&mark| state[mark as usize] = 0);
        let (kept, mut choices) = (self.moments.len(), Vec::new());
        let played = operations.iter().try_for_each(|operation| {
            let moment = self.player.perform(&state, operation, &mut |range| *choices.push_mut(choose(range)))?;
            state.copy_from_slice(&moment.state);
            self.moments.push(moment);
            Ok(())
        });
        self.halt = played.err();
        match self.halt {
            Some(Halt::Blocked) => return self.moments.truncate(kept),
            Some(Halt::Fault(_)) => {}
            None => self.stable.push(self.moments.len() - 1),
        }
        match cycle {
            Some(cycle) => self.stimulus.cycles.push(Cycle { choices, ..cycle }),
            None => self.stimulus.reset = choices,
        }
    }

    /// Forgets all that follows this many cycles, which have come to their ends.
    pub fn rewind(&mut self, cycles: usize) {
        self.moments.truncate(self.stable[cycles] + 1);
        self.stable.truncate(cycles + 1);
        self.stimulus.cycles.truncate(cycles);
        (self.halt, self.stimulus.loop_start) = (None, None);
    }

    /// One that starts in the state after this many cycles.
    pub(crate) fn fork(&self, cycles: usize) -> Self {
        let start = Moment { cause: Cause::Reset, state: self.state(cycles).into() };
        Self { moments: vec![start], stable: vec![0], ..Self::new(self.machine) }
    }

    pub fn state(&self, cycles: usize) -> &[i32] {
        &self.moments[self.stable[cycles]].state
    }

    /// How many [`states`](Self::states) there are.
    pub fn rows(&self) -> usize {
        self.stable.len()
    }

    /// After the reset, and after each cycle that has come to its end.
    pub fn states(&self) -> Vec<&[i32]> {
        self.stable.iter().map(|&moment| &*self.moments[moment].state).collect()
    }

    /// Whether it has a loop that leads back to the very same state.
    pub fn closes(&self) -> bool {
        let states = self.states();
        self.halt.is_none() && self.stimulus.loop_start.is_some_and(|start| states.get(start) == states.last())
    }

    /// Reads conditions, each in the state with this position.
    pub fn read<'c>(&self, conditions: impl IntoIterator<Item = (usize, &'c Expr)>) -> Result<Vec<bool>, Halt> {
        Ok(self.values(conditions)?.into_iter().map(|value| value != 0).collect())
    }

    pub fn values<'c>(&self, codes: impl IntoIterator<Item = (usize, &'c Expr)>) -> Result<Vec<i32>, Halt> {
        let (mut player, states) = (Player::new(self.machine), self.states());
        let mut choose = |range: Interval| range.low;
        codes.into_iter().map(|(row, code)| player.evaluate(states[row], code, &mut choose)).collect()
    }

    /// If it halts, the last row has what the environment did in that cycle, and the state before it.
    pub fn trace(&self) -> Trace {
        Trace { loop_start: self.stimulus.loop_start, ..self.trace_from(0) }
    }

    /// The rows after this many cycles, with time counted from there.
    pub fn trace_from(&self, cycles: usize) -> Trace {
        let first = self.stable.get(cycles).copied().unwrap_or(0);
        let failed = self.stable.len().checked_sub(1).and_then(|done| self.stimulus.cycles.get(done));
        let unfinished = failed.zip(self.moments.last()).map(|(cycle, last)| {
            let mut state = last.state.clone();
            self.machine.instances[0].outputs.values().for_each(|output| state[output.flag as usize] = 0);
            Moment { cause: Cause::Scheduled(cycle.instance), state }
        });
        self.machine.trace(self.moments[first..].iter().chain(&unfinished))
    }
}
