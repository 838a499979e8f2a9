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
    moments: Vec<Moment>,
    /// Positions of the moments after the reset and after each whole cycle.
    stable: Vec<usize>,
    /// Why the next cycle has not come to its end.
    pub halt: Option<Halt>,
}

impl<'a> Machine<'a> {
    /// The `marks` are cells that are cleared before each cycle.
    pub fn execute(&'a self, stimulus: Stimulus, marks: &[Address]) -> Execution<'a> {
        let (mut player, mut moments, mut stable) = (Player::new(self), Vec::<Moment>::new(), Vec::new());
        let cycles = stimulus.cycles.iter().map(|cycle| (self.operations(cycle), &cycle.choices));
        let ended = [(vec![Operation::Reset], &stimulus.reset)].into_iter().chain(cycles).try_for_each(
            |(operations, choices)| {
                let mut state = moments.last().map_or(self.program.memory.state(), |last| &last.state).to_vec();
                marks.iter().for_each(|&mark| state[mark as usize] = 0);
                let mut choices = choices.iter().copied();
                for operation in operations {
                    let moment = player.perform(&state, &operation, &mut |_| choices.next().unwrap_or(0))?;
                    state.copy_from_slice(&moment.state);
                    moments.push(moment);
                }
                stable.push(moments.len() - 1);
                Ok(())
            },
        );
        Execution { machine: self, stimulus, moments, stable, halt: ended.err() }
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

impl Execution<'_> {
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
        let (mut player, states) = (Player::new(self.machine), self.states());
        let mut choose = |range: Interval| range.low;
        conditions.into_iter().map(|(row, code)| Ok(player.evaluate(states[row], code, &mut choose)? != 0)).collect()
    }

    /// If it halts, the last row has what the environment did in that cycle, and the state before it.
    pub fn trace(&self) -> Trace {
        let failed = self.stable.len().checked_sub(1).and_then(|done| self.stimulus.cycles.get(done));
        let unfinished = failed.zip(self.moments.last()).map(|(cycle, last)| {
            let mut state = last.state.clone();
            self.machine.instances[0].outputs.values().for_each(|output| state[output.flag as usize] = 0);
            Moment { cause: Cause::Scheduled(cycle.instance), state }
        });
        let trace = self.machine.trace(self.moments.iter().chain(&unfinished));
        Trace { loop_start: self.stimulus.loop_start, ..trace }
    }
}
