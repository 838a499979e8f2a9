//! Decides `AG EF goal` without decision diagrams, in a system without deadlocks or fairness.
//!
//! A sequence of inputs defines the set of states from which it passes the goal. Sequences are collected until no
//! reachable state is outside all their sets, or until one that is outside turns out to have no way to the goal.

use std::borrow::Cow;

use fusee_circuit::{Aig, Lit, Run, System, states};
use fusee_core::{Exhausted, Turn};

use crate::bounded::shortest_witness;
use crate::ic3::{self, Zeal};
use crate::safety::{Decision, Safety};
use crate::unroll::Unroller;

/// Limits on the search for inputs that, held steady, lead from every state to the goal.
const LONGEST_HOLD: usize = 64;
const MOST_SAMPLES: usize = 48;
/// A path of up to this many states is looked for by unrolling, before IC3 is tried.
const SHALLOW: usize = 8;

fn constants(values: &[bool]) -> Vec<Lit> {
    values.iter().copied().map(Lit::constant).collect()
}

/// The goal in each state of the path that these inputs make from this state, both given in `aig`.
fn goal_along<'i>(
    system: &System,
    goal: Lit,
    mut state: Vec<Lit>,
    steps: impl Iterator<Item = &'i Vec<Lit>>,
    aig: &mut Aig,
) -> Vec<Lit> {
    let roots: Vec<Lit> = system.latches.iter().map(|latch| latch.next).chain([goal]).collect();
    let leaves = || system.latches.iter().map(|latch| latch.now).chain(system.inputs.iter().map(|input| input.lit));
    let along = steps.filter_map(|inputs| {
        state = system.aig.compose(leaves().zip(state.iter().chain(inputs).copied()), &roots, aig);
        state.pop()
    });
    along.collect()
}

/// Values of the latches and of the inputs for which the literal holds.
pub(crate) fn satisfy(system: &System, lit: Lit, turn: &Turn) -> Result<Option<[Vec<bool>; 2]>, Exhausted> {
    let mut unroller = Unroller::new(Cow::Borrowed(system), false);
    let lit = unroller.lit(lit, 0);
    Ok(unroller.solve(&[lit], turn)?.then(|| [unroller.first_state(), unroller.inputs(0)]))
}

struct Homing<'a> {
    system: &'a System,
    goal: Lit,
    /// The system, with the gates of `homed`.
    extended: System,
    /// The states that are known to have a way to the goal.
    homed: Lit,
}

/// Gives a run to a state that has no way to the goal, if there is one.
pub(crate) fn find_lost_state(system: &System, goal: Lit, turn: &Turn) -> Result<Option<Run>, Exhausted> {
    let mut homing = Homing { system, goal, extended: system.clone(), homed: goal };
    if homing.hold_inputs_steady(turn)? {
        return Ok(None);
    }
    while let Some(run) = reach(&homing.extended, !homing.homed, turn)? {
        let last = states(system, &run).pop().expect("a run has a state");
        let Some(way) = reach(&starting_at(system, &last), goal, turn)? else { return Ok(Some(run)) };
        // Going on with the last inputs helps the states that need a little longer.
        let steps: Vec<Vec<Lit>> = way.steps.iter().map(|step| constants(step)).collect();
        homing.homed = homing.with(steps.iter().chain(steps.last().into_iter().cycle().take(SHALLOW)));
    }
    Ok(None)
}

pub(crate) fn starting_at(system: &System, state: &[bool]) -> System {
    let mut system = System { initial: Vec::new(), ..system.clone() };
    system.latches.iter_mut().zip(state).for_each(|(latch, &value)| latch.initial = Some(value));
    system
}

pub(crate) fn reach(system: &System, goal: Lit, turn: &Turn) -> Result<Option<Run>, Exhausted> {
    let safety = Safety::new(system, goal, false);
    let decision = match shortest_witness(&safety, SHALLOW, turn)? {
        Some(witness) => Decision::Unsafe(witness),
        None => ic3::decide(&safety, Zeal::Adaptive, turn)?,
    };
    Ok(if let Decision::Unsafe(witness) = decision { Some(safety.run(witness)) } else { None })
}

impl Homing<'_> {
    /// The homed states, and those from which these inputs lead to the goal.
    fn with<'i>(&mut self, steps: impl Iterator<Item = &'i Vec<Lit>>) -> Lit {
        let state = self.system.latches.iter().map(|latch| latch.now).collect();
        let along = goal_along(self.system, self.goal, state, steps, &mut self.extended.aig);
        self.extended.aig.any(along.into_iter().chain([self.homed]))
    }

    /// Delay lines and timers run out under steady inputs, so one choice of them often serves every state. Each state
    /// that a choice does not serve becomes a sample that the next must. Returns whether all states are homed.
    fn hold_inputs_steady(&mut self, turn: &Turn) -> Result<bool, Exhausted> {
        let (system, mut samples, mut length, mut best) = (self.system, Vec::new(), 4, self.homed);
        while length <= LONGEST_HOLD && samples.len() <= MOST_SAMPLES {
            let mut choice = System::default();
            let inputs: Vec<Lit> = system.inputs.iter().map(|input| choice.add_input(input.label)).collect();
            let mut served = Vec::new();
            for sample in &samples {
                turn.proceed()?;
                served.extend(
                    goal_along(
                        system,
                        self.goal,
                        Vec::clone(sample),
                        std::iter::repeat_n(&inputs, length),
                        &mut choice.aig,
                    )
                    .pop(),
                );
            }
            let serves_all = choice.aig.all(served);
            let Some([_, inputs]) = satisfy(&choice, serves_all, turn)? else {
                length *= 2;
                continue;
            };
            best = self.with(std::iter::repeat_n(&constants(&inputs), length));
            let Some([state, _]) = satisfy(&self.extended, !best, turn)? else { return Ok(true) };
            samples.push(constants(&state));
        }
        self.homed = best;
        Ok(false)
    }
}
