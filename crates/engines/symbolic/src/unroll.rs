//! Gives CaDiCaL as many steps of a system as it is asked about.

use std::borrow::Cow;
use std::rc::Rc;

use cadical_sys::{CaDiCal, Status, Terminator};
use fusee_circuit::{Lit, Node, System};
use fusee_core::{Exhausted, Pacer, Stats, Turn};

use crate::netlist::{Gate, Gates};

/// The solver's literal that is always true.
pub(crate) const TRUE: i32 = 1;
/// A rough measure of the solver's memory, which it does not tell.
const BYTES_PER_VARIABLE: usize = 600;

struct Stopper(Rc<Pacer>);

impl Terminator for Stopper {
    fn terminated(&mut self) -> bool {
        self.0.proceed().is_err()
    }
}

pub(crate) struct Unroller<'a> {
    pub system: Cow<'a, System>,
    gates: Gates,
    solver: CaDiCal,
    /// Whether the latches have their initial values in state 0.
    is_initialised: bool,
    /// For each latch's node, its position.
    latches: Vec<Option<u32>>,
    /// For each state and node, its literal in the solver, or 0.
    states: Vec<Vec<i32>>,
    variables: usize,
}

impl<'a> Unroller<'a> {
    pub fn new(system: Cow<'a, System>, is_initialised: bool) -> Self {
        let mut solver = CaDiCal::new();
        solver.set("quiet", 1);
        solver.set("factor", 0);
        solver.set("lucky", 0);
        solver.clause1(TRUE);
        let mut latches = vec![None; system.aig.nodes().len()];
        (0..).zip(&system.latches).for_each(|(position, latch)| latches[latch.now.node()] = Some(position));
        Self { gates: Gates::new(&system), system, solver, is_initialised, latches, states: Vec::new(), variables: 1 }
    }

    pub fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables as i32
    }

    fn known(&self, lit: Lit, state: usize) -> i32 {
        let known = self.states.get(state).map_or(0, |nodes| nodes[lit.node()]);
        if lit.is_negated() { -known } else { known }
    }

    /// Encodes only what the literal depends on.
    pub fn lit(&mut self, root: Lit, state: usize) -> i32 {
        self.states.resize(self.states.len().max(state + 1), Vec::new());
        self.states
            .iter_mut()
            .rev()
            .take_while(|nodes| nodes.is_empty())
            .for_each(|nodes| *nodes = vec![0; self.latches.len()]);
        let (mut pending, mut operands, mut known) = (vec![(root.node(), state)], Vec::new(), Vec::new());
        while let Some(&(node, at)) = pending.last() {
            if self.states[at][node] != 0 {
                pending.pop();
                continue;
            }
            let latch = self.latches[node].map(|position| self.system.latches[position as usize]);
            operands.clear();
            let (gate, from) = match (self.system.aig.nodes()[node], latch) {
                (Node::And(..), _) => (self.gates.of(&self.system.aig, node, &mut operands), at),
                (_, Some(latch)) if at > 0 => {
                    operands.push(latch.next);
                    (Gate::All, at - 1)
                }
                (Node::False, _) => {
                    self.states[at][node] = -TRUE;
                    continue;
                }
                _ => {
                    let initial = latch.and_then(|latch| latch.initial).filter(|_| self.is_initialised);
                    self.states[at][node] =
                        initial.map_or_else(|| self.fresh(), |value| if value { TRUE } else { -TRUE });
                    continue;
                }
            };
            known.clear();
            known.extend(operands.iter().map(|&operand| self.known(operand, from)));
            // A constant operand may make others needless.
            let needed = match (gate, &known[..]) {
                (Gate::All, _) if known.contains(&-TRUE) => 0..0,
                (Gate::NegatedChoice, [0, ..]) => 0..1,
                (Gate::NegatedChoice, [TRUE, ..]) => 1..2,
                (Gate::NegatedChoice, [-1, ..]) => 2..3,
                _ => 0..known.len(),
            };
            let waiting = pending.len();
            pending.extend(needed.filter(|&at| known[at] == 0).map(|at| (operands[at].node(), from)));
            if pending.len() == waiting {
                self.states[at][node] =
                    if gate == Gate::All { self.all(&mut known) } else { -self.choice(known[0], known[1], known[2]) };
            }
        }
        self.known(root, state)
    }

    pub fn all(&mut self, parts: &mut Vec<i32>) -> i32 {
        parts.retain(|&part| part != TRUE);
        match parts[..] {
            _ if parts.contains(&-TRUE) => -TRUE,
            [] => TRUE,
            [one] => one,
            _ => {
                let output = self.fresh();
                parts.iter().for_each(|&part| self.solver.clause2(-output, part));
                self.clause(parts.iter().map(|part| -part).chain([output]));
                output
            }
        }
    }

    fn choice(&mut self, condition: i32, then: i32, otherwise: i32) -> i32 {
        match (condition, then, otherwise) {
            (TRUE, ..) => then,
            (-1, ..) => otherwise,
            _ if then == otherwise => then,
            (_, -1, _) => self.all(&mut vec![-condition, otherwise]),
            (_, TRUE, _) => -self.all(&mut vec![-condition, -otherwise]),
            (_, _, -1 | TRUE) => self.choice(-condition, otherwise, then),
            _ => {
                let output = self.fresh();
                for (taken, branch) in [(condition, then), (-condition, otherwise)] {
                    self.solver.clause3(-taken, -branch, output);
                    self.solver.clause3(-taken, branch, -output);
                }
                output
            }
        }
    }

    pub fn clause(&mut self, lits: impl IntoIterator<Item = i32>) {
        lits.into_iter().chain([0]).for_each(|lit| self.solver.add(lit));
    }

    pub fn require(&mut self, lit: Lit, state: usize) {
        let lit = self.lit(lit, state);
        self.solver.clause1(lit);
    }

    /// For what has no budget.
    pub fn decide(&mut self, assumptions: &[i32]) -> Option<bool> {
        if assumptions.contains(&-TRUE) {
            return Some(false);
        }
        self.solver.resize(self.variables as i32);
        assumptions.iter().for_each(|&lit| self.solver.assume(lit));
        Some(self.solver.solve())
            .filter(|status| *status != Status::UNKNOWN)
            .map(|status| status == Status::SATISFIABLE)
    }

    pub fn solve(&mut self, assumptions: &[i32], turn: &Turn) -> Result<bool, Exhausted> {
        let bytes = self.variables * BYTES_PER_VARIABLE + self.states.len() * self.latches.len() * size_of::<i32>();
        turn.report(&Stats { bytes: bytes as u64, ..Stats::default() })?;
        self.solver.connect_terminator(Stopper(turn.pacer.clone()));
        self.decide(assumptions).ok_or_else(|| turn.proceed().err().unwrap_or(Exhausted::Turn))
    }

    /// After an unsatisfiable call, whether this assumption was needed.
    pub fn failed(&mut self, assumption: i32) -> bool {
        self.solver.failed(assumption)
    }

    /// After a satisfiable call. What was never encoded does not matter.
    fn value(&mut self, leaf: Lit, state: usize) -> Option<bool> {
        Some(self.known(leaf, state))
            .filter(|&known| known != 0)
            .map(|known| (self.solver.val(known.abs()) > 0) == (known > 0))
    }

    pub fn first_state(&mut self) -> Vec<bool> {
        let latches = self.system.latches.clone();
        latches.iter().map(|latch| self.value(latch.now, 0).or(latch.initial).unwrap_or(false)).collect()
    }

    pub fn inputs(&mut self, state: usize) -> Vec<bool> {
        (0..self.system.inputs.len())
            .map(|input| self.value(self.system.inputs[input].lit, state).unwrap_or(false))
            .collect()
    }
}
