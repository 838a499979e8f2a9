//! A machine in its environment as a circuit, whose states are the stable states and whose steps are cycles.
//!
//! A step that goes wrong leads to some state all the same, if it then meets the assumptions. [`Circuit::goes_wrong`] tells such steps.

mod bits;
mod environment;
mod executor;
mod paths;
mod ranges;
mod terms;

use std::collections::BTreeMap;

use fusee_circuit::{Lit, Run, System, Tastes};
use fusee_core::{Exhausted, Span};
use fusee_program::{Address, Expr, Interval};

use self::bits::{Bits, Dynamics};
pub use self::environment::Environment;
use self::environment::Moves;
use self::executor::{Executor, Log};
pub use self::executor::{Manner, Trouble};
use self::terms::{Term, Terms};
use crate::execution::{Cycle, Stimulus};
use crate::machine::{Machine, Tie};

pub struct Circuit<'a> {
    pub machine: &'a Machine<'a>,
    environment: &'a Environment<'a>,
    manner: Manner<'a>,
    terms: Terms,
    /// The machine's cells, then the environment's.
    now: Vec<Term>,
    dynamics: Dynamics,
    /// The cell that tells whether the reset has happened, if that has to be a step.
    begun: Option<usize>,
    moves: Moves,
    log: Log,
    bits: Bits,
}

/// When a condition is read.
#[derive(Clone, Copy)]
pub enum Instant {
    /// It has a constant value. If the reset is a step, that is before it.
    Start,
    InState,
    AfterStep,
}

#[derive(Clone, Copy)]
pub struct Condition {
    pub holds: Lit,
    /// Whether it has no one value.
    pub is_meaningless: Lit,
}

impl<'a> Circuit<'a> {
    /// The `marks` are cells that are cleared before each cycle.
    pub fn new(environment: &'a Environment<'a>, marks: &[Address], manner: Manner<'a>) -> Result<Self, Exhausted> {
        let (machine, mut terms) = (environment.machine, Terms::new());
        let (program, since) = (&machine.program, machine.program.memory.state().len());
        let mut ranges = vec![Interval::ALL; since];
        for variable in program.variables().filter(|variable| variable.address >= 0) {
            let first = variable.address as usize;
            variable.shape.leaves(first, &mut |cell, leaf| ranges[cell] = leaf.range().unwrap_or(Interval::ALL));
        }
        ranges.extend(environment.periods.iter().map(|(_, period)| Interval::new(0, period.high)));
        let fixed = only_start(machine, ranges.len(), manner)?.filter(|_| !manner.resets_in_a_step);
        let begun = fixed.is_none().then_some(ranges.len());
        ranges.extend(begun.map(|_| Interval::BOOL));
        let now: Vec<Term> = (0..).zip(&ranges).map(|(address, &range)| terms.cell(address, range)).collect();

        let (mut executor, mut moves) = (Executor::new(program, &mut terms, &now, manner), None);
        marks.iter().for_each(|&mark| executor.set(mark, Term::FALSE));
        executor.branch(
            begun.map_or(Term::TRUE, |cell| now[cell]),
            |executor| moves.insert(environment.cycle(executor, since as Address)).delay,
            |executor| executor.call(machine.reset, &[]),
        );
        begun.into_iter().for_each(|cell| executor.set(cell as Address, Term::TRUE));
        let (next, log) = executor.finish()?;

        let dynamics = Dynamics { initial: fixed.unwrap_or_else(|| vec![0; now.len()]), next };
        ranges::narrow(&mut terms, &dynamics, &ranges);
        let (moves, bits) = (moves.expect("a cycle can happen"), Bits::default());
        let mut circuit = Self { machine, environment, manner, terms, now, dynamics, begun, moves, log, bits };
        let is_blocked = circuit.lit(circuit.log.is_blocked);
        circuit.bits.system.step_constraints.extend((is_blocked != Lit::FALSE).then_some(!is_blocked));
        Ok(circuit)
    }

    /// It has all that the literals which have been asked for depend on.
    pub fn system(&self) -> &System {
        &self.bits.system
    }

    pub fn system_mut(&mut self) -> &mut System {
        &mut self.bits.system
    }

    fn lit(&mut self, term: Term) -> Lit {
        let truth = self.terms.truth(term);
        self.bits.lit(&self.terms, &self.dynamics, truth)
    }

    /// Gives the system all the cells.
    pub fn complete(&mut self) {
        self.now.iter().for_each(|&cell| _ = self.bits.signed(&self.terms, &self.dynamics, cell));
    }

    /// A reset that can go in several ways, or go wrong, is the first step. Then this tells whether it has happened.
    pub fn has_begun(&mut self) -> Option<Lit> {
        self.begun.map(|cell| self.lit(self.now[cell]))
    }

    /// Of a step.
    pub fn goes_wrong(&mut self) -> Lit {
        self.lit(self.log.is_stopped)
    }

    /// For each place that can stop a step with a wanted trouble, whether it does.
    pub fn troubles(&mut self, is_wanted: impl Fn(Trouble) -> bool) -> Vec<(Trouble, Span, Lit)> {
        let mut places: Vec<(Trouble, Span, Term)> = Vec::new();
        for stop in self.log.stops.iter().filter(|stop| is_wanted(stop.trouble)) {
            match places.iter_mut().find(|(trouble, span, _)| (*trouble, *span) == (stop.trouble, stop.span)) {
                Some((.., any)) => *any = self.terms.or(*any, stop.is_first),
                None => places.push((stop.trouble, stop.span, stop.is_first)),
            }
        }
        places.into_iter().map(|(trouble, span, term)| (trouble, span, self.lit(term))).collect()
    }

    /// For each tie that can occur, whether it does in a step.
    pub fn ties(&mut self) -> Vec<(Tie, Lit)> {
        let mut occurs = BTreeMap::new();
        for choice in &self.log.choices {
            if let Some(tie) = self.machine.ties.iter().position(|tie| Some(tie.function) == choice.function) {
                let any = occurs.entry(tie).or_insert(Term::FALSE);
                *any = self.terms.or(*any, choice.is_made);
            }
        }
        occurs.into_iter().map(|(tie, term)| (self.machine.ties[tie], self.lit(term))).collect()
    }

    /// Whether the machine itself may have anything to choose.
    pub fn has_choices(&self) -> bool {
        !self.log.choices.is_empty()
    }

    pub fn conditions(&mut self, codes: &[&Expr], instant: Instant) -> Result<Vec<Condition>, Exhausted> {
        let state = match instant {
            Instant::Start => self.dynamics.initial.iter().map(|&value| self.terms.constant(value)).collect(),
            Instant::InState => self.now.clone(),
            Instant::AfterStep => self.dynamics.next.clone(),
        };
        let mut executor = Executor::new(&self.machine.program, &mut self.terms, &state, self.manner);
        let read: Vec<_> = codes.iter().map(|code| (executor.run(code), executor.take_trouble())).collect();
        executor.finish()?;
        let condition = |(holds, trouble)| Condition { holds: self.lit(holds), is_meaningless: self.lit(trouble) };
        Ok(read.into_iter().map(condition).collect())
    }

    /// The signed bits of a value that cannot go wrong.
    pub fn value_after_step(&mut self, code: &Expr) -> Result<Vec<Lit>, Exhausted> {
        let mut executor = Executor::new(&self.machine.program, &mut self.terms, &self.dynamics.next, self.manner);
        let value = executor.run(code);
        executor.finish()?;
        Ok(self.bits.signed(&self.terms, &self.dynamics, value))
    }

    /// As signed bits: whether a step raises an input, or else a cell of its arguments, which is 0 if it does not.
    pub fn input(&mut self, position: usize, cell: Option<usize>) -> Vec<Lit> {
        let (is_raised, arguments) = &self.moves.inputs[position];
        let value = self.terms.choose(*is_raised, cell.map_or(Term::TRUE, |cell| arguments[cell]), Term::FALSE);
        let value = self.terms.choose(self.begun.map_or(Term::TRUE, |cell| self.now[cell]), value, Term::FALSE);
        self.bits.signed(&self.terms, &self.dynamics, value)
    }

    /// A delay reads best if it is one of the model's durations.
    pub fn tastes(&self) -> Tastes {
        let delays = self.environment.delays;
        let durations = self.machine.durations.iter().filter(|&&ticks| delays.contains(ticks));
        let codes = durations.map(|&ticks| (ticks - delays.low) as u64).collect();
        Tastes::from([((self.now.len() + self.moves.free_delay) as u32, codes)])
    }

    /// What the environment and the machine decide in a run of the system.
    pub fn stimulus(&self, run: &Run) -> Stimulus {
        let (mut state, mut cycles) = (self.dynamics.initial.clone(), Vec::new());
        for step in &run.steps {
            let mut frees = vec![0; self.terms.frees];
            for (input, _) in self.system().inputs.iter().zip(step).filter(|(_, is_set)| **is_set) {
                let variable = input.label.variable.expect("each input has a label") as usize;
                frees[variable - self.now.len()] |= 1 << input.label.bit;
            }
            let values = self.terms.evaluate(&state, &frees);
            let of = |term: &Term| values[term.index()];
            let raised = self.moves.inputs.iter().enumerate().filter(|(_, (is_raised, _))| of(is_raised) != 0);
            let made = self.log.choices.iter().filter(|choice| of(&choice.is_made) != 0);
            cycles.push(Cycle {
                ticks: of(&self.moves.delay),
                inputs: raised.map(|(input, (_, arguments))| (input, arguments.iter().map(of).collect())).collect(),
                instance: self.environment.runners[of(&self.moves.runner) as usize],
                choices: made.map(|choice| of(&choice.value)).collect(),
            });
            state = self.dynamics.next.iter().map(of).collect();
        }
        let skipped = usize::from(self.begun.is_some()).min(cycles.len());
        let reset = cycles.drain(..skipped).flat_map(|cycle| cycle.choices).collect();
        Stimulus { reset, cycles, loop_start: run.loop_start.map(|start| start - skipped) }
    }
}

/// The state after the reset, if there is just one and nothing can go wrong on the way.
fn only_start(machine: &Machine, cells: usize, manner: Manner) -> Result<Option<Vec<i32>>, Exhausted> {
    let mut terms = Terms::new();
    let mut executor = Executor::new(&machine.program, &mut terms, &vec![Term::FALSE; cells], manner);
    executor.call(machine.reset, &[]);
    let (state, log) = executor.finish()?;
    let is_plain =
        [log.is_stopped, log.is_blocked] == [Term::FALSE; 2] && (manner.takes_first || log.choices.is_empty());
    Ok(state.into_iter().map(|cell| terms.value(cell)).collect::<Option<_>>().filter(|_| is_plain))
}
