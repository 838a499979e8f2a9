//! A naive checker for systems of at most six latches. A set of states is a word.

use fusee_circuit::{Lit, Run, System};
use fusee_logic::{Ctl, Window};

use crate::Distance;

pub type States = u64;

/// A legal step, with the value of every node during it.
pub struct Step {
    pub from: usize,
    pub to: usize,
    values: Vec<u64>,
}

impl Step {
    pub fn has(&self, lit: Lit) -> bool {
        lit.value_in(&self.values) & 1 == 1
    }
}

pub fn number(bits: impl IntoIterator<Item = bool>) -> usize {
    bits.into_iter().enumerate().map(|(position, bit)| usize::from(bit) << position).sum()
}

pub fn contains(states: States, state: usize) -> bool {
    states >> state & 1 == 1
}

fn fixpoint(mut states: States, next: impl Fn(States) -> States) -> States {
    while next(states) != states {
        states = next(states);
    }
    states
}

fn take_step(system: &System, from: usize, inputs: usize) -> Step {
    let mut values = vec![0; system.aig.nodes().len()];
    system.latches.iter().enumerate().for_each(|(bit, latch)| values[latch.now.node()] = (from >> bit & 1) as u64);
    system.inputs.iter().enumerate().for_each(|(bit, input)| values[input.lit.node()] = (inputs >> bit & 1) as u64);
    system.aig.evaluate(&mut values);
    Step { from, to: number(system.latches.iter().map(|latch| latch.next.value_in(&values) & 1 == 1)), values }
}

fn satisfying(system: &System, lits: &[Lit]) -> States {
    let states = (0..1 << system.latches.len()).map(|state| take_step(system, state, 0));
    states.filter(|step| lits.iter().all(|&lit| step.has(lit))).map(|step| 1 << step.from).sum()
}

pub struct Graph<'a> {
    system: &'a System,
    pub initial: States,
    pub steps: Vec<Step>,
}

impl<'a> Graph<'a> {
    pub fn new(system: &'a System) -> Self {
        let legal = satisfying(system, &system.invariants);
        let values = system.latches.iter().filter_map(|latch| Some(latch.now.negated_if(!latch.initial?)));
        let initial = legal & satisfying(system, &values.chain(system.initial.iter().copied()).collect::<Vec<_>>());
        let steps = (0..1 << system.latches.len())
            .flat_map(|from| (0..1 << system.inputs.len()).map(move |inputs| take_step(system, from, inputs)))
            .filter(|step| contains(legal, step.from) && contains(legal, step.to))
            .filter(|step| system.step_constraints.iter().all(|&lit| step.has(lit)));
        Self { system, initial, steps: steps.collect() }
    }

    pub fn states(&self, lit: Lit) -> States {
        satisfying(self.system, &[lit])
    }

    pub fn sources(&self, chosen: impl Fn(&Step) -> bool) -> States {
        self.steps.iter().filter(|step| chosen(step)).fold(0, |all, step| all | 1 << step.from)
    }

    fn before(&self, states: States) -> States {
        self.sources(|step| contains(states, step.to))
    }

    fn after(&self, states: States) -> States {
        self.steps.iter().filter(|step| contains(states, step.from)).fold(0, |all, step| all | 1 << step.to)
    }

    pub fn reachable(&self) -> States {
        fixpoint(self.initial, |states| states | self.after(states))
    }

    pub fn steps_between(&self, from: States, to: States) -> Option<usize> {
        std::iter::successors(Some(from), |&states| Some(self.after(states)))
            .take(65)
            .position(|states| states & to != 0)
    }

    /// The states on fair cycles of these steps, found by splitting them into components.
    fn fair_cycles(&self, steps: Vec<&Step>, compassion: &[[Lit; 2]]) -> States {
        let grow =
            |seen| steps.iter().filter(|step| contains(seen, step.from)).fold(seen, |all, step| all | 1 << step.to);
        let onward: Vec<States> = (0..1 << self.system.latches.len()).map(|state| fixpoint(1 << state, grow)).collect();
        let mut found = 0;
        for (state, &ahead) in onward.iter().enumerate() {
            let inside = |other: usize| contains(ahead, other) && contains(onward[other], state);
            let mut component: Vec<_> =
                steps.iter().copied().filter(|step| inside(step.from) && inside(step.to)).collect();
            let occurs = |lit| component.iter().any(|step| step.has(lit));
            if (0..state).any(inside) || !occurs(Lit::TRUE) || !self.system.justice.iter().all(|&lit| occurs(lit)) {
                continue;
            }
            found |= match compassion.iter().find(|pair| occurs(pair[0]) && !occurs(pair[1])) {
                Some(pair) => {
                    component.retain(|step| !step.has(pair[0]));
                    self.fair_cycles(component, compassion)
                }
                None => 1 << state,
            };
        }
        found
    }

    fn until(&self, within: States, goal: States) -> States {
        fixpoint(goal, |states| states | within & self.before(states))
    }

    pub fn always(&self, within: States, compassion: &[[Lit; 2]]) -> States {
        let steps = self.steps.iter().filter(|step| contains(within, step.from)).collect();
        self.until(within, self.fair_cycles(steps, compassion))
    }

    pub fn evaluate(&self, formula: &Ctl<Lit>, fair: States) -> States {
        let operands: Vec<States> = formula.operands().iter().map(|operand| self.evaluate(operand, fair)).collect();
        fair & match *formula {
            Ctl::Atom(lit) => self.states(lit),
            Ctl::Not(_) => !operands[0],
            Ctl::All(_) => operands.iter().fold(!0, |all, one| all & one),
            Ctl::Any(_) => operands.iter().fold(0, |any, one| any | one),
            Ctl::Iff(_) => !(operands[0] ^ operands[1]),
            Ctl::ExistsUntil(_, window) | Ctl::ForAllUntil(_, window) => {
                self.windowed(matches!(formula, Ctl::ForAllUntil(..)), [operands[0], operands[1]], window, fair)
            }
        }
    }

    fn windowed(&self, is_universal: bool, [before, goal]: [States; 2], window: Window, fair: States) -> States {
        match (window.first, window.last) {
            (0, Some(0)) => goal,
            (0, None) if is_universal => !(self.until(!goal, fair & !goal & !before) | self.always(!goal, &[])),
            (0, None) => self.until(before, goal),
            (first, last) => {
                let rest = Window { first: first.saturating_sub(1), last: last.map(|last| last - 1) };
                let later = self.windowed(is_universal, [before, goal], rest, fair);
                let next = if is_universal { !self.before(fair & !later) } else { self.before(fair & later) };
                before & next | if first == 0 { goal } else { 0 }
            }
        }
    }

    pub fn distance(&self, longest: bool, from: States, to: States, fair: States) -> Distance {
        let [from, to] = [from, to].map(|states| states & self.reachable());
        let steps = if !longest {
            self.steps_between(from, to)
        } else if from == 0 || to == 0 {
            return Distance::Undefined;
        } else {
            let waiting = std::iter::successors(Some(from & !to), |&states| Some(self.after(states) & fair & !to));
            waiting.take(66).position(|states| states == 0)
        };
        steps.map_or(Distance::Infinite, |steps| Distance::Steps(steps as u64))
    }

    /// Checks that the run is legal and that its loop is fair, and gives its last state and its steps.
    pub fn replay(&self, run: &Run, compassion: &[[Lit; 2]]) -> (usize, Vec<Step>) {
        assert_eq!(run.initial.len(), self.system.latches.len());
        let mut state = number(run.initial.iter().copied());
        assert!(contains(self.initial, state));
        let mut steps = Vec::new();
        for inputs in &run.steps {
            let step = take_step(self.system, state, number(inputs.iter().copied()));
            assert!(self.steps.iter().any(|legal| legal.values == step.values));
            state = step.to;
            steps.push(step);
        }
        if let Some(start) = run.loop_start {
            assert_eq!(steps[start].from, state);
            let occurs = |lit| steps[start..].iter().any(|step| step.has(lit));
            assert!(self.system.justice.iter().all(|&lit| occurs(lit)));
            assert!(compassion.iter().all(|pair| !occurs(pair[0]) || occurs(pair[1])));
        }
        (state, steps)
    }
}
