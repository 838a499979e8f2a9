//! The states and the moves of the game of one part, as decision diagrams.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use fusee_circuit::{Lit, Node};
use fusee_core::{Rational, Turn};
use fusee_diagrams::{Bdd, Variable};

use crate::Contract;
use crate::arithmetic::{Bound, Polynomial, Symbol};
use crate::lowering::Circuit;
use crate::order::place;
use crate::space::{Group, Point, Replacements, Space};
use crate::stop::{Attempt, Stop};

pub struct Guarantee {
    /// A bit that can stand for choosing it.
    pub selector: Variable,
    pub is_met: Bdd,
}

/// Its functions read the state, the inputs and the outputs of one step.
pub struct Arena<'a> {
    pub space: Space<'a>,
    pub inputs: Group,
    pub outputs: Group,
    pub booleans: BTreeMap<Arc<str>, Variable>,
    pub numbers: BTreeMap<Arc<str>, Symbol>,
    pub guarantees: BTreeMap<usize, Guarantee>,
    /// All assumptions are met, or would be with some result of a division by zero.
    pub assumed: Bdd,
    /// Nothing rests on a division by zero.
    pub defined: Bdd,
    /// See [`Space::order_of_bounds`].
    pub ordered: Bdd,
    latches: Vec<Variable>,
    registers: BTreeMap<Symbol, Vec<(Bdd, Polynomial)>>,
    /// For each latch, and each bound on registers that has been needed, its value after the step.
    next: Replacements,
}

impl<'a> Arena<'a> {
    pub fn new(contract: &Contract, guarantees: &[usize], turn: &'a Turn<'a>) -> Attempt<Self> {
        let clauses = contract.assumptions().chain(guarantees.iter().copied());
        let circuit = Circuit::new(contract, clauses).map_err(Stop::Refused)?;
        let mut space = Space::new(turn);
        let variables = place(&circuit, &mut space);
        let variable = |leaf: &Lit| variables[&leaf.node()];
        let gaps = Vec::from_iter(circuit.leaves.gaps.iter().map(variable));
        let gaps = space.kernel.set_of(gaps);
        let mut gates =
            Gates { circuit: &circuit, variables: &variables, gaps, built: HashMap::default(), defined: Bdd::TRUE };
        let ordered = space.order_of_bounds()?;
        let (mut assumed, mut guarantees) = (Bdd::TRUE, BTreeMap::new());
        for (&clause, [selector, is_met]) in &circuit.clauses {
            let is_met = gates.function(&mut space, *is_met)?;
            if contract.clauses[clause].is_assumption {
                assumed = space.kernel.and(&assumed, &is_met)?;
            } else {
                guarantees.insert(clause, Guarantee { selector: variable(selector), is_met });
            }
        }
        let (mut next, mut registers) = (Replacements::default(), BTreeMap::<_, Vec<_>>::new());
        for latch in &circuit.system.latches {
            next.insert(variable(&latch.now), gates.function(&mut space, latch.next)?);
        }
        for (&register, cases) in &circuit.leaves.registers {
            for (condition, value) in cases {
                registers.entry(register).or_default().push((gates.function(&mut space, *condition)?, value.clone()));
            }
        }
        let booleans: BTreeMap<_, _> =
            circuit.leaves.booleans.iter().map(|(name, leaf)| (name.clone(), variable(leaf))).collect();
        let numbers = circuit.leaves.numbers.clone();
        let [inputs, outputs] = [&contract.inputs, &contract.outputs].map(|names| {
            let bits = names.iter().filter_map(|name| booleans.get(name)).copied().collect();
            space.group(bits, names.iter().filter_map(|name| numbers.get(name)).copied().collect())
        });
        let (latches, defined) = (next.keys().copied().collect(), gates.defined);
        Ok(Self {
            space,
            inputs,
            outputs,
            booleans,
            numbers,
            guarantees,
            assumed,
            defined,
            ordered,
            latches,
            registers,
            next,
        })
    }

    /// Without them there are finitely many states.
    pub fn has_registers(&self) -> bool {
        !self.registers.is_empty()
    }

    pub fn start(&self) -> Point {
        let numbers = self.registers.keys().map(|&register| (register, Rational::ZERO)).collect();
        Point { bits: self.latches.iter().map(|&latch| (latch, false)).collect(), numbers }
    }

    /// The state after a step whose values are all given.
    pub fn successor(&self, step: &Point) -> Point {
        let bits = self.latches.iter().map(|latch| (*latch, self.space.contains(&self.next[latch], step))).collect();
        let numbers = self.registers.iter().filter_map(|(&register, cases)| {
            let (_, value) = cases.iter().find(|(condition, _)| self.space.contains(condition, step))?;
            Some((register, value.value(&step.numbers)))
        });
        Point { bits, numbers: numbers.collect() }
    }

    /// The steps that lead into a set of states.
    pub fn steps_into(&mut self, states: &Bdd) -> Attempt<Bdd> {
        for (bound, variable) in self.space.bounds_in(states) {
            if !self.next.contains_key(&variable) {
                let after = self.after_step(&bound, &Vec::from_iter(bound.form.symbols()), &mut BTreeMap::new())?;
                self.next.insert(variable, after);
            }
        }
        Ok(self.space.kernel.compose_as_before(states, &self.next)?)
    }

    /// Goes through the cases of the registers that are still open.
    fn after_step(
        &mut self,
        bound: &Bound,
        open: &[Symbol],
        chosen: &mut BTreeMap<Symbol, Polynomial>,
    ) -> Attempt<Bdd> {
        let Some((register, open)) = open.split_first() else {
            let excess = bound.excess().substituted(&|register| chosen.get(&register).cloned());
            return Ok(self.space.below_zero(&excess, bound.is_inclusive));
        };
        let mut holds = Bdd::FALSE;
        for (condition, value) in self.registers[register].clone() {
            chosen.insert(*register, value);
            let case = self.after_step(bound, open, chosen)?;
            holds = self.space.kernel.choose(&condition, &case, &holds)?;
        }
        Ok(holds)
    }
}

struct Gates<'a> {
    circuit: &'a Circuit,
    variables: &'a HashMap<usize, Variable>,
    gaps: Bdd,
    built: HashMap<usize, Bdd>,
    /// Where none of the functions so far depends on a gap.
    defined: Bdd,
}

impl Gates<'_> {
    /// Where the literal holds with some values of the gaps.
    fn function(&mut self, space: &mut Space, lit: Lit) -> Attempt<Bdd> {
        let function = self.gate(space, lit)?;
        let can_hold = space.kernel.and_exists(&function, &Bdd::TRUE, &self.gaps)?;
        let can_fail = space.kernel.and_exists(&!&function, &Bdd::TRUE, &self.gaps)?;
        let is_open = space.kernel.and(&can_hold, &can_fail)?;
        self.defined = space.kernel.and(&self.defined, &!&is_open)?;
        Ok(can_hold)
    }

    fn gate(&mut self, space: &mut Space, lit: Lit) -> Attempt<Bdd> {
        if !self.built.contains_key(&lit.node()) {
            let function = match self.circuit.system.aig.nodes()[lit.node()] {
                Node::False => Bdd::FALSE,
                Node::Leaf => space.kernel.variable(self.variables[&lit.node()]),
                Node::And(left, right) => {
                    let (left, right) = (self.gate(space, left)?, self.gate(space, right)?);
                    space.kernel.and(&left, &right)?
                }
            };
            self.built.insert(lit.node(), function);
        }
        Ok(self.built[&lit.node()].negated_if(lit.is_negated()))
    }
}
