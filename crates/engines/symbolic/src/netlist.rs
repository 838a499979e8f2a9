//! Larger gates than those of an and-inverter graph, so that a solver has fewer variables.

use fusee_circuit::{Aig, Lit, Node, System};

use crate::safety::Safety;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gate {
    Leaf,
    All,
    /// Of a condition and two branches.
    NegatedChoice,
}

/// Tells which gate a node is the output of.
pub(crate) struct Gates {
    /// For each node, how many gates and latches read it, up to 2.
    readers: Vec<u8>,
}

/// A wider conjunction would hide too much from clause learning.
const MOST_OPERANDS: usize = 24;

impl Gates {
    pub fn new(system: &System) -> Self {
        let mut readers = vec![0_u8; system.aig.nodes().len()];
        let operands = system
            .aig
            .nodes()
            .iter()
            .filter_map(|&node| if let Node::And(left, right) = node { Some([left, right]) } else { None });
        for lit in operands.flatten().chain(system.latches.iter().map(|latch| latch.next)) {
            readers[lit.node()] = (readers[lit.node()] + 1).min(2);
        }
        Self { readers }
    }

    /// Adds the operands to an empty list.
    pub fn of(&self, aig: &Aig, node: usize, operands: &mut Vec<Lit>) -> Gate {
        let Node::And(left, right) = aig.nodes()[node] else { return Gate::Leaf };
        if let Some(choice) = aig.as_negated_choice(node) {
            operands.extend(choice);
            return Gate::NegatedChoice;
        }
        operands.extend([left, right]);
        let mut at = 0;
        while at < operands.len() && operands.len() < MOST_OPERANDS {
            let inner = operands[at];
            match aig.nodes()[inner.node()] {
                Node::And(left, right)
                    if !inner.is_negated()
                        && self.readers[inner.node()] == 1
                        && aig.as_negated_choice(inner.node()).is_none() =>
                {
                    operands[at] = left;
                    operands.push(right);
                }
                _ => at += 1,
            }
        }
        Gate::All
    }
}

/// A safety problem with a dense number for each gate. Variable 0 is false, and the latches and inputs follow.
pub(crate) struct Netlist {
    pub gates: Vec<Gate>,
    starts: Vec<u32>,
    operands: Vec<Lit>,
    /// For variable 0 and each latch.
    next: Vec<Lit>,
    initial: Vec<Option<bool>>,
    pub inputs: std::ops::Range<usize>,
    pub always: Lit,
    pub moving: Lit,
    pub bad: Lit,
}

impl Netlist {
    pub fn new(safety: &Safety) -> Self {
        let (system, aig, gates) = (&safety.system, &safety.system.aig, Gates::new(&safety.system));
        let (mut needed, mut operands) = (vec![false; aig.nodes().len()], Vec::new());
        let roots = system.latches.iter().map(|latch| latch.next).chain([safety.always, safety.moving, safety.bad]);
        roots.for_each(|root| needed[root.node()] = true);
        for node in (0..needed.len()).rev() {
            if needed[node] {
                gates.of(aig, node, &mut operands);
                operands.drain(..).for_each(|operand| needed[operand.node()] = true);
            }
        }
        let leaves = system
            .latches
            .iter()
            .map(|latch| latch.now.node())
            .chain(system.inputs.iter().map(|input| input.lit.node()));
        let inner = (0..needed.len()).filter(|&node| needed[node] && matches!(aig.nodes()[node], Node::And(..)));
        let nodes: Vec<usize> = [0].into_iter().chain(leaves).chain(inner).collect();
        let mut variables = vec![0; needed.len()];
        nodes.iter().enumerate().for_each(|(variable, &node)| variables[node] = variable);
        let renamed = |lit: Lit| Lit::new(variables[lit.node()], lit.is_negated());
        let first_input = 1 + system.latches.len();
        let mut netlist = Self {
            gates: Vec::new(),
            starts: vec![0],
            operands: Vec::new(),
            next: [Lit::FALSE].into_iter().chain(system.latches.iter().map(|latch| renamed(latch.next))).collect(),
            initial: [None].into_iter().chain(system.latches.iter().map(|latch| latch.initial)).collect(),
            inputs: first_input..first_input + system.inputs.len(),
            always: renamed(safety.always),
            moving: renamed(safety.moving),
            bad: renamed(safety.bad),
        };
        for node in nodes {
            netlist.gates.push(gates.of(aig, node, &mut operands));
            netlist.operands.extend(operands.drain(..).map(renamed));
            netlist.starts.push(netlist.operands.len() as u32);
        }
        netlist
    }

    #[inline(always)]
    pub fn operands(&self, variable: usize) -> &[Lit] {
        &self.operands[self.starts[variable] as usize..self.starts[variable + 1] as usize]
    }

    pub fn latches(&self) -> std::ops::Range<usize> {
        1..self.inputs.start
    }

    /// What a literal of a latch becomes in the next state.
    #[inline(always)]
    pub fn next(&self, lit: Lit) -> Lit {
        self.next[lit.node()].negated_if(lit.is_negated())
    }

    /// Whether a literal of a latch is false in every initial state.
    #[inline(always)]
    pub fn is_false_at_first(&self, lit: Lit) -> bool {
        self.initial[lit.node()] == Some(lit.is_negated())
    }
}
