//! Finds single states and steps.

use std::borrow::Cow;

use fusee_circuit::{Design, Lit, Run, System};
use fusee_core::{Budget, Exhausted, Turn};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::unroll::Unroller;

/// Finds states and steps, for simulation and replay.
pub struct Stepper {
    unroller: Unroller<'static>,
    random: Xoshiro256PlusPlus,
}

impl Stepper {
    pub fn new(system: &System, seed: u64) -> Self {
        Self {
            unroller: Unroller::new(Cow::Owned(system.clone()), false),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// A random initial state in which the `wanted` literals hold.
    pub fn initial(&mut self, wanted: &[Lit]) -> Option<Vec<bool>> {
        let system = &self.unroller.system;
        let values = system.latches.iter().filter_map(|latch| Some(latch.now.negated_if(!latch.initial?)));
        let required: Vec<Lit> = values.chain([wanted, &system.initial, &system.invariants].concat()).collect();
        let free = system.latches.iter().filter(|latch| latch.initial.is_none()).map(|latch| latch.now).collect();
        self.solve([required, Vec::new()], free).then(|| self.unroller.first_state())
    }

    /// The inputs of a random step from `state` on which `wanted` holds, to a state in which `wanted_next` does.
    pub fn step(&mut self, state: &[bool], wanted: &[Lit], wanted_next: &[Lit]) -> Option<Vec<bool>> {
        let system = &self.unroller.system;
        let values = system.latches.iter().zip(state).map(|(latch, &value)| latch.now.negated_if(!value));
        let required = [
            values.chain([wanted, &system.step_constraints].concat()).collect(),
            [wanted_next, &system.invariants].concat(),
        ];
        let free = system.inputs.iter().map(|input| input.lit).collect();
        self.solve(required, free).then(|| self.unroller.inputs(0))
    }

    /// Wishes for random values of the free leaves, and drops wishes until the rest can be met.
    fn solve(&mut self, required: [Vec<Lit>; 2], free: Vec<Lit>) -> bool {
        let required: Vec<i32> = required
            .iter()
            .enumerate()
            .flat_map(|(state, lits)| lits.iter().map(move |&lit| (lit, state)))
            .map(|(lit, state)| self.unroller.lit(lit, state))
            .collect();
        let mut wishes: Vec<i32> =
            free.into_iter().map(|leaf| self.unroller.lit(leaf.negated_if(self.random.random()), 0)).collect();
        if self.unroller.decide(&required) != Some(true) {
            return false;
        }
        while self.unroller.decide(&[&required[..], &wishes].concat()) != Some(true) {
            let failed: Vec<i32> = wishes.iter().copied().filter(|&wish| self.unroller.failed(wish)).collect();
            let Some(&dropped) = failed.choose(&mut self.random) else { return false };
            wishes.retain(|&wish| wish != dropped);
        }
        true
    }
}

/// Any initial state in which the `wanted` latches have their values, if there is one.
pub fn initial_state(system: &System, wanted: &[Lit], budget: Budget) -> Result<Option<Vec<bool>>, Exhausted> {
    if system.initial.is_empty() && system.invariants.is_empty() && wanted.is_empty() {
        return Ok(Some(system.latches.iter().map(|latch| latch.initial == Some(true)).collect()));
    }
    let mut unroller = Unroller::new(Cow::Borrowed(system), true);
    system.initial.iter().chain(&system.invariants).chain(wanted).for_each(|&lit| unroller.require(lit, 0));
    Ok(unroller.solve(&[], &Turn::alone(budget))?.then(|| unroller.first_state()))
}

/// Whether any values of the latches and inputs make all the literals true, whatever the constraints say.
pub fn is_satisfiable(system: &System, lits: &[Lit], budget: Budget) -> Result<bool, Exhausted> {
    let mut unroller = Unroller::new(Cow::Borrowed(system), false);
    lits.iter().for_each(|&lit| unroller.require(lit, 0));
    unroller.solve(&[], &Turn::alone(budget))
}

/// For each hazard that some valuation of the domain meets, its position and a run of one step from such a valuation,
/// which need be no state of the system.
pub fn possible_hazards(design: &Design, budget: Budget) -> Result<Vec<(usize, Run)>, Exhausted> {
    let (mut unroller, turn, mut found) =
        (Unroller::new(Cow::Borrowed(&design.system), false), Turn::alone(budget), Vec::new());
    design.domain.iter().for_each(|&lit| unroller.require(lit, 0));
    let mut absent: Vec<i32> = design.hazards.iter().map(|hazard| -unroller.lit(hazard.condition, 0)).collect();
    let (each, all_absent) = (absent.clone(), unroller.all(&mut absent));
    if unroller.solve(&[-all_absent], &turn)? {
        for (position, absent) in each.into_iter().enumerate() {
            if unroller.solve(&[-absent], &turn)? {
                found.push((
                    position,
                    Run { initial: unroller.first_state(), steps: vec![unroller.inputs(0)], loop_start: None },
                ));
            }
        }
    }
    Ok(found)
}
