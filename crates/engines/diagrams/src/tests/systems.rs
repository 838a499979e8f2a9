//! Random systems and questions, under every strategy and under stress.

use fusee_circuit::{Label, Lit, Run, System};
use fusee_core::{Budget, Exhausted, Turn};
use fusee_logic::{Ctl, Window};
use rand::RngExt;

use super::explicit::{Graph, States, contains, number};
use super::{RESTLESS, Random, for_seeds};
use crate::settings::Settings;
use crate::{Checker, Strategy};

fn gate(system: &mut System, random: &mut Random, leaves: &[Lit], depth: u32) -> Lit {
    if depth == 0 || random.random_ratio(1, 5) {
        return leaves[random.random_range(0..leaves.len())].negated_if(random.random());
    }
    let [one, other, third] = std::array::from_fn(|_| gate(system, random, leaves, depth - 1));
    match random.random_range(0..4) {
        0 => system.aig.and(one, other),
        1 => system.aig.or(one, other),
        2 => system.aig.xor(one, other),
        _ => system.aig.choose(one, other, third),
    }
}

/// With some conditions on its states and one on its steps.
fn random_system(random: &mut Random) -> (System, Vec<Lit>, Lit) {
    let mut system = System::default();
    let has_order = random.random_ratio(1, 4);
    let label = |random: &mut Random| Label {
        variable: random.random_ratio(4, 5).then(|| random.random_range(0..3)),
        bit: random.random_range(0..5),
        rank: (has_order && random.random()).then(|| random.random_range(0..5)),
    };
    let latches: Vec<Lit> = (0..random.random_range(1..=6))
        .map(|_| system.add_latch(random.random_ratio(4, 5).then(|| random.random()), label(random)).1)
        .collect();
    let mut leaves = latches.clone();
    leaves.extend((0..random.random_range(0..=3)).map(|_| system.add_input(label(random))));
    for latch in 0..latches.len() {
        system.latches[latch].next = gate(&mut system, random, &leaves, 2);
    }
    let mut some = |most: usize, leaves: &[Lit], is_weak: bool| -> Vec<Lit> {
        let count = if random.random() { 0 } else { random.random_range(1..=most) };
        let mut one = || {
            let [one, other] = std::array::from_fn(|_| gate(&mut system, random, leaves, 2));
            if is_weak { system.aig.or(one, other) } else { one }
        };
        (0..count).map(|_| one()).collect()
    };
    let (initial, invariants, mut steps) = (some(1, &latches, true), some(1, &latches, true), some(2, &leaves, true));
    let (justice, compassion) = (some(3, &leaves, false), some(6, &leaves, false).as_chunks().0.to_vec());
    if random.random_ratio(1, 4) {
        let [premise, conclusion] = [1, 4].map(|depth| gate(&mut system, random, &leaves, depth));
        steps.push(system.aig.implies(premise, conclusion));
    }
    let atoms = (0..4).map(|_| gate(&mut system, random, &latches, 2)).collect();
    let on_steps = gate(&mut system, random, &leaves, 3);
    (System { initial, invariants, step_constraints: steps, justice, compassion, ..system }, atoms, on_steps)
}

fn random_formula(random: &mut Random, atoms: &[Lit], depth: u32) -> Ctl<Lit> {
    if depth == 0 {
        return Ctl::Atom(atoms[random.random_range(0..atoms.len())]);
    }
    let two = std::array::from_fn(|_| {
        let depth = random.random_range(0..depth);
        random_formula(random, atoms, depth)
    });
    let first = random.random_range(0..4);
    let bounded = Window { first, last: random.random_ratio(3, 4).then(|| first + random.random_range(0..5)) };
    let window = if random.random() { Window::ALL } else { bounded };
    let formula = match (random.random_range(0..8), two) {
        (0, two) => Ctl::All(Vec::from(two)),
        (1, two) => Ctl::Any(Vec::from(two)),
        (2, two) => Ctl::Iff(Box::new(two)),
        (3, two) => Ctl::ExistsUntil(Box::new(two), window),
        (4, two) => Ctl::ForAllUntil(Box::new(two), window),
        (5, [one, _]) => one.inevitably(window),
        (_, [one, _]) => one.possibly(window),
    };
    if random.random() { formula.negated() } else { formula }
}

struct Trial<'a> {
    checker: Checker,
    budget: Budget<'a>,
    is_interrupted: bool,
}

impl Trial<'_> {
    fn ask<T>(&mut self, question: impl Fn(&mut Checker, &Turn) -> Result<T, Exhausted>) -> T {
        let mut seconds = if self.is_interrupted { 1e-6 } else { f64::INFINITY };
        loop {
            match question(&mut self.checker, &Turn::alone(self.budget.for_now(seconds))) {
                Ok(answer) => return answer,
                Err(_) => seconds *= 1.5,
            }
        }
    }
}

fn check_shortest(graph: &Graph, run: Option<Run>, target: States) {
    assert_eq!(run.as_ref().map(|run| run.steps.len()), graph.steps_between(graph.initial, target));
    assert!(run.is_none_or(|run| contains(target, graph.replay(&run, &[]).0)));
}

fn check_paths(trial: &mut Trial, graph: &Graph, system: &System, bad: Lit, bad_step: Lit) {
    check_shortest(graph, trial.ask(|checker, turn| checker.invariant(bad, false, turn)), graph.states(bad));
    check_shortest(graph, trial.ask(Checker::deadlock), !graph.sources(|_| true));
    let mut run = trial.ask(|checker, turn| checker.invariant(bad_step, true, turn));
    if let Some(run) = &mut run {
        assert!(graph.replay(run, &[]).1.last().unwrap().has(bad_step));
        run.steps.pop();
    }
    check_shortest(graph, run, graph.sources(|step| step.has(bad_step)));
    let lasso = trial.ask(Checker::fair_path);
    assert_eq!(lasso.is_some(), graph.always(!0, &system.compassion) & graph.initial != 0);
    if let Some(lasso) = lasso {
        assert!(lasso.loop_start.is_some());
        graph.replay(&lasso, &system.compassion);
    }
    assert_eq!(trial.ask(Checker::count_states), graph.reachable().count_ones().to_string());
}

fn check_formulas(trial: &mut Trial, graph: &Graph, atoms: &[Lit], random: &mut Random) {
    let fair = graph.always(!0, &[]);
    for _ in 0..5 {
        let formula = random_formula(random, atoms, 3);
        let failing = graph.initial & fair & !graph.evaluate(&formula, fair);
        let answer = trial.ask(|checker, turn| checker.ctl(&formula, turn));
        assert_eq!((answer.holds, answer.has_fair_start), (failing == 0, graph.initial & fair != 0), "{formula:?}");
        assert_eq!(answer.run.is_none(), answer.holds);
        if let Some(run) = answer.run {
            assert!(contains(failing, number(run.initial.iter().copied())));
            assert!(contains(fair, graph.replay(&run, &[]).0));
        }
    }
    let response = Ctl::Any(vec![Ctl::Atom(!atoms[0]), Ctl::Atom(atoms[1]).inevitably(Window::ALL)]);
    let response = response.invariantly(Window::ALL);
    if let Some(run) = trial.ask(|checker, turn| checker.ctl(&response, turn)).run {
        let steps = graph.replay(&run, &[]).1;
        let unanswered = steps.iter().rposition(|step| step.has(atoms[1])).map_or(0, |last| last + 1);
        assert!(unanswered <= run.loop_start.unwrap() && steps[unanswered..].iter().any(|step| step.has(atoms[0])));
    }
    for longest in [false, true] {
        let [from, to] = [0, 1].map(|depth| random_formula(random, atoms, depth));
        let expected = graph.distance(longest, graph.evaluate(&from, fair), graph.evaluate(&to, fair), fair);
        assert_eq!(trial.ask(|checker, turn| checker.distance(longest, &from, &to, turn)), expected);
    }
}

fn compare(seeds: u64, is_stressed: bool) {
    for_seeds(seeds, |seed, random, budget| {
        println!("seed {seed}");
        let (system, atoms, bad_step) = random_system(random);
        let graph = Graph::new(&system);
        for &strategy in Strategy::ALL {
            let mut settings = Settings::new(strategy, &system);
            if is_stressed {
                [settings.cut_nodes, settings.cluster_nodes, settings.layer_nodes] =
                    std::array::from_fn(|_| 1 << random.random_range(0..8));
                settings.uniting_steps = random.random_range(0..100);
                settings.upkeep = RESTLESS;
            }
            let checker = Checker::with_settings(system.clone(), settings);
            let mut trial = Trial { checker, budget, is_interrupted: is_stressed && random.random() };
            let formulas_first: bool = random.random();
            for is_turn_of_formulas in [formulas_first, !formulas_first] {
                if is_turn_of_formulas {
                    check_formulas(&mut trial, &graph, &atoms, random);
                } else {
                    check_paths(&mut trial, &graph, &system, atoms[0], bad_step);
                }
            }
        }
    });
}

#[test]
fn every_strategy_agrees_with_explicit_states() {
    compare(600, false);
}

#[test]
fn tidying_small_clusters_and_interruptions_change_no_answer() {
    compare(400, true);
}

#[test]
fn wide_words_are_interleaved_and_counted_exactly() {
    let mut system = System::default();
    let label = |variable, bit| Label { variable: Some(variable), bit, rank: None };
    for bit in 0..100 {
        let input = system.add_input(label(0, bit));
        let [first, second] = [1, 2].map(|variable| system.add_latch(Some(false), label(variable, bit)));
        system.latches[first.0].next = input;
        system.latches[second.0].next = system.aig.xor(first.1, second.1);
    }
    for_seeds(1, |_, _, budget| {
        let mut settings = Settings::new(Strategy::Forward, &system);
        settings.upkeep.sifting_effort = 0.0;
        let count = Checker::with_settings(system.clone(), settings).count_states(&Turn::alone(budget.for_now(20.0)));
        assert_eq!(count, Ok((dashu_int::UBig::ONE << 200).to_string()));
    });
}
