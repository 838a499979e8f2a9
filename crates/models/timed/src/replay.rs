//! A run that has been checked step by step.

use std::collections::BTreeSet;

use fusee_core::Rational;
use fusee_program::Fault;

use crate::delays::is_endless;
use crate::semantics::Constraint;
use crate::{Network, Predicate, Run, Semantics, State, Step, Stretch};

pub struct Replay<'a> {
    pub(crate) semantics: Semantics<'a>,
    pub(crate) run: Run,
    /// One for each row.
    pub(crate) states: Vec<State>,
    /// For each step, the clock tests on which it depends.
    pub(crate) tests: Vec<BTreeSet<Constraint>>,
}

impl<'a> Replay<'a> {
    /// Starts in the initial state, or says why there is none.
    pub fn start(network: &'a Network) -> Result<Self, String> {
        let mut semantics = Semantics::new(network);
        match semantics.initial() {
            Ok(Some(state)) => Ok(Self::from_state(semantics, state)),
            Ok(None) => Err("the model has no initial state: its initial values break an invariant".into()),
            Err(fault) => Err(format!("an initial invariant goes wrong: {}", network.program.describe(fault.kind))),
        }
    }

    pub(crate) fn from_state(semantics: Semantics<'a>, state: State) -> Self {
        Self { semantics, run: Run::new(), states: vec![state], tests: Vec::new() }
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The state of each row.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    pub(crate) fn last(&self) -> &State {
        &self.states[self.run.len()]
    }

    /// Adds a step, or says why it is not possible.
    pub fn push(&mut self, step: &Step) -> Result<(), String> {
        self.push_within(step, None)
    }

    /// Adds a step whose delay must stay inside a predicate.
    pub(crate) fn push_within(&mut self, step: &Step, within: Option<&Predicate>) -> Result<(), String> {
        self.semantics.tested.clear();
        let later = self.semantics.wait(&self.states[self.run.len()], &step.delay)?;
        if within.is_some_and(|within| self.stay(within, Some(&step.delay)).is_none()) {
            return Err("the run leaves the predicate".into());
        }
        let next = match &step.transition {
            Some(transition) => self.semantics.take(&later, transition)?,
            None => later,
        };
        self.tests.push(std::mem::take(&mut self.semantics.tested));
        self.states.push(next);
        self.run.push(step.clone());
        Ok(())
    }

    /// Cuts the run after `row`.
    pub(crate) fn truncate(&mut self, row: usize) {
        self.run.truncate(row);
        self.tests.truncate(row);
        self.states.truncate(row + 1);
    }

    pub(crate) fn ends_in(&mut self, predicate: &Predicate) -> Result<bool, Fault> {
        self.semantics.satisfies(&self.states[self.run.len()], predicate)
    }

    pub(crate) fn is_deadlocked(&mut self) -> bool {
        self.semantics.is_deadlocked(&self.states[self.run.len()])
    }

    /// The allowed delays from the last state, up to `limit`, if they all stay inside the predicate.
    pub(crate) fn stay(&mut self, within: &Predicate, limit: Option<&Rational>) -> Option<Vec<Stretch<bool>>> {
        let inside = |semantics: &mut Semantics, state: &State| semantics.satisfies(state, within) == Ok(true);
        let stretches = self.semantics.scan(&self.states[self.run.len()], limit, inside, |inside| !inside);
        stretches.iter().all(|stretch| stretch.value).then_some(stretches)
    }

    /// Whether time can pass for ever from the last state, inside the predicate.
    pub(crate) fn can_idle(&mut self, within: &Predicate) -> bool {
        self.stay(within, None).is_some_and(|stretches| is_endless(&stretches))
    }
}
