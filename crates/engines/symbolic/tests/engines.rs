//! The engines agree on circuits that are too large for an explicit oracle.

#[path = "../../../fusee/tests/common/seeds.rs"]
mod seeds;

use fusee_circuit::{Aig, Atom, Label, Lit, Question, System};
use fusee_core::{Cancel, Limits, Scheduler, Verdict};
use fusee_logic::{Ctl, Ltl, Window};
use fusee_symbolic::{Engine, Options, Outcome, check};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn atom(lit: Lit) -> Atom {
    Atom { lit, text: "it".into() }
}

fn never(bad: Lit) -> Question {
    Question::Invariant { holds: Ltl::Atom(atom(!bad)), on_steps: false }
}

fn decide(system: &System, question: &Question, engine: Engine, keeps_circuit: bool) -> Outcome {
    let (options, mut found) = (Options { engine: Some(engine), keeps_circuit, ..Options::default() }, None);
    let scheduler = Scheduler::new(Limits::default(), Cancel::default(), &|_| {});
    check(system, &[question], &options, &scheduler, &mut |_, outcome| found = Some(outcome));
    found.unwrap()
}

fn word(system: &mut System, width: usize, initial: Option<bool>) -> Vec<Lit> {
    (0..width).map(|_| system.add_latch(initial, Label::default()).1).collect()
}

/// Cut to the width of the operands.
fn product(aig: &mut Aig, left: &[Lit], right: &[Lit]) -> Vec<Lit> {
    let mut sum = vec![Lit::FALSE; left.len()];
    for (shift, &factor) in right.iter().enumerate() {
        let mut carry = Lit::FALSE;
        for (bit, &other) in sum[shift..].iter_mut().zip(left) {
            let term = aig.and(other, factor);
            let differ = aig.xor(*bit, term);
            (*bit, carry) = (aig.xor(differ, carry), aig.choose(differ, carry, term));
        }
    }
    sum
}

#[test]
fn random_sequential_circuits() {
    let mut verdicts = Vec::new();
    for seed in seeds::seeds(0..150) {
        let (mut random, mut system) = (Xoshiro256PlusPlus::seed_from_u64(seed), System::default());
        let latches: Vec<Lit> = (0..18)
            .map(|_| system.add_latch(random.random_bool(0.9).then(|| random.random()), Label::default()).1)
            .collect();
        let mut lits: Vec<Lit> = (0..3).map(|_| system.add_input(Label::default())).chain(latches.clone()).collect();
        let mut pick = |lits: &[Lit]| lits.choose(&mut random).unwrap().negated_if(random.random());
        for gate in 0..70 {
            let [one, two, three] = [(); 3].map(|()| pick(&lits));
            lits.push(if gate % 3 == 0 { system.aig.choose(one, two, three) } else { system.aig.and(one, two) });
        }
        system.latches.iter_mut().for_each(|latch| latch.next = pick(&lits));
        system.step_constraints.extend((0..seed % 3).map(|_| system.aig.or(pick(&lits), pick(&lits))));
        let question = never(system.aig.all((0..6).map(|_| pick(&latches))));

        let expected = decide(&system, &question, Engine::Bdd, true);
        for keeps_circuit in [true, false] {
            assert_eq!(decide(&system, &question, Engine::Ic3, keeps_circuit).verdict, expected.verdict, "seed {seed}");
        }
        if let Some(shortest) = expected.run {
            assert_eq!(
                decide(&system, &question, Engine::Bmc, false).run.unwrap().steps.len(),
                shortest.steps.len(),
                "seed {seed}"
            );
        }
        verdicts.push(expected.verdict);
    }
    assert!(
        [Verdict::Holds, Verdict::Fails].iter().all(|verdict| verdicts
            .iter()
            .filter(|other| *other == verdict)
            .count()
            > 20)
    );
}

/// One query takes thousands of conflicts, so the solver of IC3 restarts and forgets clauses.
#[test]
fn multiplication_commutes() {
    let mut system = System::default();
    let (left, right) = (word(&mut system, 7, None), word(&mut system, 7, None));
    let (one, other) = (product(&mut system.aig, &left, &right), product(&mut system.aig, &right, &left));
    let differences: Vec<Lit> = one.iter().zip(&other).map(|(&one, &other)| system.aig.xor(one, other)).collect();
    let (differs, all_ones) = (system.aig.any(differences), system.aig.all(one));
    assert_eq!(decide(&system, &never(differs), Engine::Ic3, true).verdict, Verdict::Holds);
    assert_eq!(decide(&system, &never(all_ones), Engine::Ic3, true).verdict, Verdict::Fails);
}

/// No order of the variables gives the diagrams of these products a usable size.
#[test]
fn a_pipeline_of_products_can_always_be_flushed_unless_it_can_jam() {
    let mut system = System::default();
    let mut value: Vec<Lit> = (0..24).map(|_| system.add_input(Label::default())).collect();
    for _ in 0..3 {
        let (first, stage) = (system.latches.len(), word(&mut system, 24, Some(false)));
        let square = product(&mut system.aig, &value, &value);
        system.latches[first..].iter_mut().zip(square).for_each(|(latch, next)| latch.next = next);
        value = stage;
    }
    let is_empty = !system.aig.any(value.clone());
    let always_reachable = |goal| Question::Ctl(Ctl::Atom(atom(goal)).possibly(Window::ALL).invariantly(Window::ALL));
    assert_eq!(decide(&system, &always_reachable(is_empty), Engine::Ic3, false).verdict, Verdict::Holds);

    let (position, jammed) = system.add_latch(Some(false), Label::default());
    system.latches[position].next = system.aig.or(jammed, value[0]);
    let is_ready = system.aig.and(is_empty, !jammed);
    let outcome = decide(&system, &always_reachable(is_ready), Engine::Ic3, false);
    assert_eq!(outcome.verdict, Verdict::Fails);
    assert!(outcome.run.unwrap().steps.len() >= 3);
}
