//! The reachable states and steps of a model, found by trying every valuation.

use crate::graph::Edge;
use crate::tree::{Expr, Model, Moment, Role};

pub struct Step {
    pub edge: Edge,
    /// The state that it leaves, with its inputs.
    now: Vec<i32>,
    running: usize,
}

pub struct Space<'a> {
    pub model: &'a Model,
    pub states: Vec<Vec<i32>>,
    pub initial: Vec<bool>,
    pub steps: Vec<Step>,
}

/// All ways to change `base` in the inputs, or in the other variables.
fn valuations(model: &Model, base: Vec<i32>, of_inputs: bool) -> Vec<Vec<i32>> {
    let varied = model.variables.iter().enumerate().filter(|(_, variable)| (variable.role == Role::Input) == of_inputs);
    varied.fold(vec![base], |bases, (at, variable)| {
        let with = |base: &[i32], value| [&base[..at], &[value], &base[at + 1..]].concat();
        bases.iter().flat_map(|base| variable.of.values().map(move |value| with(base, value))).collect()
    })
}

fn resting<'a>(model: &'a Model, state: &'a [i32]) -> Moment<'a> {
    Moment { model, now: state, next: &[], running: 0 }
}

fn is_state(moment: Moment, is_initial: bool) -> bool {
    let Model { variables, init, invar, .. } = moment.model;
    let is_assigned = variables.iter().zip(moment.now).all(|(variable, &value)| {
        let mut choices = variable.always.iter().chain(variable.initial.iter().filter(|_| is_initial));
        choices.all(|choice| moment.allows(choice, value))
    });
    is_assigned && invar.iter().chain(init.iter().filter(|_| is_initial)).all(|condition| moment.holds(condition))
}

fn is_step(moment: Moment) -> bool {
    let is_assigned = moment.model.variables.iter().enumerate().all(|(at, variable)| {
        match variable.next.iter().find(|(process, _)| *process == moment.running) {
            Some((_, choice)) => moment.allows(choice, moment.next[at]),
            None if variable.role == Role::Frozen || !variable.next.is_empty() => moment.next[at] == moment.now[at],
            None => true,
        }
    });
    is_assigned && moment.model.trans.iter().all(|condition| moment.holds(condition))
}

fn mask<'a>(moment: Moment, conditions: impl IntoIterator<Item = &'a Expr>) -> u32 {
    conditions.into_iter().enumerate().map(|(at, condition)| u32::from(moment.holds(condition)) << at).sum()
}

impl<'a> Space<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut all = valuations(model, vec![0; model.variables.len()], false);
        all.retain(|state| is_state(resting(model, state), false));
        let mut states: Vec<_> = all.iter().filter(|state| is_state(resting(model, state), true)).cloned().collect();
        let (initial, mut steps, mut from) = (states.len(), Vec::new(), 0);
        while from < states.len() {
            for now in valuations(model, states[from].clone(), true) {
                for (running, next) in
                    (0..=model.processes).flat_map(|running| all.iter().map(move |next| (running, next)))
                {
                    let moment = Moment { model, now: &now, next, running };
                    if is_step(moment) {
                        let to = states.iter().position(|state| state == next).unwrap_or(states.len());
                        states.extend((to == states.len()).then(|| next.clone()));
                        let [requests, responses] =
                            [0, 1].map(|side| mask(moment, model.compassion.iter().map(|pair| &pair[side])));
                        let edge = Edge { from, to, justice: mask(moment, &model.justice), requests, responses };
                        steps.push(Step { edge, now: now.clone(), running });
                    }
                }
            }
            from += 1;
        }
        Self { model, initial: (0..states.len()).map(|state| state < initial).collect(), states, steps }
    }

    pub fn moment<'b>(&'b self, step: &'b Step) -> Moment<'b> {
        Moment { model: self.model, now: &step.now, next: &self.states[step.edge.to], running: step.running }
    }

    pub fn satisfying(&self, condition: &Expr) -> Vec<bool> {
        self.states.iter().map(|state| resting(self.model, state).holds(condition)).collect()
    }

    pub fn has_deadlock(&self) -> bool {
        (0..self.states.len()).any(|state| self.steps.iter().all(|step| step.edge.from != state))
    }

    pub fn keeps(&self, invariant: &Expr) -> bool {
        match invariant.is_on_steps(self.model) {
            true => self.steps.iter().all(|step| self.moment(step).holds(invariant)),
            false => !self.satisfying(invariant).contains(&false),
        }
    }
}
