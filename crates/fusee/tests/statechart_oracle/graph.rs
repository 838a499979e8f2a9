//! All stable states of a machine, found by trying every cycle on the interpreter.

use std::collections::HashMap;

use fusee_machine::Machine;
use fusee_machine::model::{Body, Composition};
use fusee_program::{Address, Choices, Environment, Expr, Halt, Interpreter, Interval, Test};

const MOST_STATES: usize = 1500;

#[derive(Default)]
pub struct Graph {
    pub states: Vec<Vec<i32>>,
    /// The first of them are initial.
    pub initial: usize,
    successors: Vec<Vec<usize>>,
    pub has_fault: bool,
    numbers: HashMap<Vec<i32>, usize>,
}

struct Chooser<'a>(&'a mut Choices, bool);

impl Environment for Chooser<'_> {
    fn test_clocks(&mut self, _: Test) -> bool {
        unreachable!()
    }

    fn set_clock(&mut self, _: Address, _: i32) {}

    fn stop_clock(&mut self, _: Address) {}

    fn choose(&mut self, range: Interval) -> i32 {
        if self.1 { 0 } else { self.0.choose(range) }
    }
}

fn call(function: fusee_program::FunctionId) -> Expr {
    Expr::Call(function, Vec::new())
}

fn draw_cycle(machine: &Machine, delays: Interval, choices: &mut Choices) -> Expr {
    let mut parts = vec![Expr::Call(machine.elapse, vec![Expr::Int(choices.choose(delays))])];
    for input in &machine.inputs {
        if choices.choose(Interval::BOOL) == 1 {
            for (cell, &range) in (input.arguments..).zip(&input.ranges) {
                parts.push(Expr::store(
                    Expr::Address(cell),
                    Expr::Int(choices.choose(range)),
                    range,
                    Default::default(),
                ));
            }
            parts.push(call(input.raise));
            // The drawn models have one queue for all their inputs.
            if machine.top().is_asynchronous() {
                break;
            }
        }
    }
    let is_async = matches!(&machine.top().body, Body::Composite(top) if top.composition == Composition::Async);
    let runner = if is_async { machine.instances[0].children[choices.choose(Interval::BOOL) as usize] } else { 0 };
    Expr::Sequence([parts, vec![call(machine.steps[runner])]].concat())
}

impl Graph {
    /// Gives nothing if it is too large.
    pub fn of(machine: &Machine, delays: Interval, takes_first: bool) -> Option<Self> {
        let mut graph = Self::default();
        graph.outcomes(machine, machine.program.memory.state(), takes_first, |_| call(machine.reset));
        graph.initial = graph.states.len();
        while let Some(state) = graph.states.get(graph.successors.len()).cloned() {
            let successors =
                graph.outcomes(machine, &state, takes_first, |choices| draw_cycle(machine, delays, choices));
            graph.successors.push(successors);
            if graph.states.len() > MOST_STATES {
                return None;
            }
        }
        Some(graph)
    }

    fn outcomes(
        &mut self,
        machine: &Machine,
        state: &[i32],
        takes_first: bool,
        code: impl Fn(&mut Choices) -> Expr,
    ) -> Vec<usize> {
        let (mut memory, mut choices, mut found) = (machine.program.memory.clone(), Choices::default(), Vec::new());
        loop {
            memory.state_mut().copy_from_slice(state);
            let code = code(&mut choices);
            match Interpreter::new(machine.program.functions(), &mut memory, &mut Chooser(&mut choices, takes_first))
                .run(&code)
            {
                Ok(_) => found.push(*self.numbers.entry(memory.state().into()).or_insert_with(|| {
                    self.states.push(memory.state().into());
                    self.states.len() - 1
                })),
                Err(Halt::Fault(_)) => self.has_fault = true,
                Err(Halt::Blocked) => {}
            }
            if !choices.advance() {
                return found;
            }
        }
    }

    fn fixpoint(&self, mut set: Vec<bool>, step: impl Fn(usize, bool, bool) -> bool) -> Vec<bool> {
        loop {
            let next: Vec<bool> = (0..set.len())
                .map(|state| step(state, set[state], self.successors[state].iter().any(|&next| set[next])))
                .collect();
            if next == set {
                return set;
            }
            set = next;
        }
    }

    /// The states from which an infinite path stays in the set.
    pub fn can_stay(&self, set: Vec<bool>) -> Vec<bool> {
        self.fixpoint(set, |_, is_inside, has_next| is_inside && has_next)
    }

    pub fn can_reach(&self, set: Vec<bool>) -> Vec<bool> {
        self.fixpoint(set, |_, is_inside, has_next| is_inside || has_next)
    }
}
