//! Asks for a fair path by asking about safety.

use fusee_circuit::{Label, Lit, Run, System, states};
use fusee_core::{Exhausted, Turn};

use crate::ic3::{self, Zeal};
use crate::safety::{Decision, Safety, Witness};

/// Adds a latch that starts false and takes the value that `next` gives for it.
fn flag(system: &mut System, next: impl FnOnce(&mut System, Lit) -> Lit) -> Lit {
    let (position, latch) = system.add_latch(Some(false), Label::default());
    system.latches[position].next = next(system, latch);
    latch
}

/// A path is compassionate if the second holds infinitely often, or the first never does from a guessed step on.
fn with_justice_only(original: &System) -> System {
    let mut system = original.clone();
    for [request, response] in std::mem::take(&mut system.compassion) {
        let guess = system.add_input(Label::default());
        let quiet = flag(&mut system, |system, quiet| system.aig.or(quiet, guess));
        system.step_constraints.push(system.aig.implies(quiet, !request));
        system.justice.push(system.aig.or(quiet, response));
    }
    system
}

/// Saves a state at a guessed step. It is bad to come back to it after all justice (Biere, Artho and Schuppan).
pub(crate) struct Loops {
    pub safety: Safety,
    /// The position of the latch that says that a state has been saved.
    saved: usize,
    system: System,
    size: (usize, usize),
}

impl Loops {
    pub fn new(original: &System) -> Self {
        let mut system = with_justice_only(original);
        let (latches, guess, saved) =
            (system.latches.clone(), system.add_input(Label::default()), system.latches.len());
        let mut in_loop = Lit::FALSE;
        let has_saved = flag(&mut system, |system, has_saved| {
            in_loop = system.aig.or(has_saved, guess);
            in_loop
        });
        let mut closes = vec![has_saved];
        for latch in latches {
            let copy = flag(&mut system, |system, copy| {
                let first = system.aig.and(guess, latch.now);
                system.aig.choose(has_saved, copy, first)
            });
            closes.push(system.aig.equal(copy, latch.now));
        }
        for justice in system.justice.clone() {
            closes.push(flag(&mut system, |system, met| {
                let now = system.aig.and(in_loop, justice);
                system.aig.or(met, now)
            }));
        }
        let bad = system.aig.all(closes);
        Self {
            safety: Safety::new(&system, bad, false),
            saved,
            system,
            size: (original.latches.len(), original.inputs.len()),
        }
    }

    pub fn lasso(&self, witness: Witness) -> Run {
        let run = self.safety.run(witness);
        let loop_start = states(&self.system, &run).iter().rposition(|state| !state[self.saved]);
        Run { loop_start, ..without_extras(run, self.size) }
    }
}

/// Keeps so many latches and inputs.
pub(crate) fn without_extras(mut run: Run, (latches, inputs): (usize, usize)) -> Run {
    run.initial.truncate(latches);
    run.steps.iter_mut().for_each(|step| step.truncate(inputs));
    run
}

/// Proves that there is no fair path by finding a bound on how often all justice is met (Claessen and Sörensson).
/// It does not end if there is one.
pub(crate) fn bound_fair_rounds(original: &System, turn: &Turn) -> Result<(), Exhausted> {
    let mut system = with_justice_only(original);
    let waits: Vec<_> = (0..system.justice.len()).map(|_| system.add_latch(Some(false), Label::default())).collect();
    let met: Vec<Lit> =
        waits.iter().zip(&system.justice).map(|(&(_, earlier), &justice)| system.aig.or(earlier, justice)).collect();
    let mut round = system.aig.all(met.iter().copied());
    waits.iter().zip(met).for_each(|(&(position, _), met)| system.latches[position].next = system.aig.and(met, !round));
    let mut more = 1;
    while let Decision::Unsafe(_) = ic3::decide(&Safety::new(&system, round, true), Zeal::Adaptive, turn)? {
        // Each of these latches lets one more round pass unnoticed.
        for _ in 0..more {
            let absorbed = flag(&mut system, |system, absorbed| system.aig.or(absorbed, round));
            round = system.aig.and(round, absorbed);
        }
        more += more / 2 + 1;
    }
    Ok(())
}
