//! Turns the gates of a circuit into diagrams.

use foldhash::{HashMap, HashSet};
use fusee_circuit::{Aig, Lit, Node};

use crate::encoding::Encoding;
use crate::kernel::{Bdd, Kernel, Outcome};

/// Literals whose conjunction is that of the roots, split as far as gates allow.
pub fn conjuncts(aig: &Aig, roots: &[Lit]) -> Vec<Lit> {
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    let mut pending: Vec<Lit> = roots.iter().rev().copied().collect();
    while let Some(lit) = pending.pop() {
        match aig.nodes()[lit.node()] {
            _ if lit == Lit::TRUE || !seen.insert(lit) => {}
            Node::And(left, right) if !lit.is_negated() && aig.as_negated_choice(lit.node()).is_none() => {
                pending.extend([right, left]);
            }
            _ => found.push(lit),
        }
    }
    found
}

enum Gate {
    Leaf,
    NegatedChoice([Lit; 3]),
    All(Vec<Lit>),
}

impl Gate {
    fn of(aig: &Aig, node: usize) -> Self {
        match (aig.nodes()[node], aig.as_negated_choice(node)) {
            (_, Some(choice)) => Self::NegatedChoice(choice),
            (Node::And(left, right), _) => Self::All(vec![left, right]),
            (Node::Leaf | Node::False, _) => Self::Leaf,
        }
    }

    fn operands(&self) -> &[Lit] {
        match self {
            Self::Leaf => &[],
            Self::NegatedChoice(operands) => operands,
            Self::All(operands) => operands,
        }
    }
}

pub struct Compiled {
    pub roots: Vec<Bdd>,
    /// Each ties an input that was added to the gate that it stands for.
    pub definitions: Vec<Bdd>,
}

/// Builds the diagrams of some literals. It keeps a gate's diagram only until its last use, and can be resumed.
pub struct Compiler {
    roots: Vec<Lit>,
    /// The gates still to build, the next one last.
    pending: Vec<(usize, Gate)>,
    uses: HashMap<usize, u32>,
    built: HashMap<usize, Bdd>,
    /// A gate with a larger diagram is replaced by a new input.
    cut_nodes: usize,
    definitions: Vec<Bdd>,
}

impl Compiler {
    pub fn new(aig: &Aig, roots: Vec<Lit>, cut_nodes: usize) -> Self {
        let mut uses = HashMap::<usize, u32>::default();
        let mut stack = roots.clone();
        while let Some(lit) = stack.pop() {
            let count = uses.entry(lit.node()).or_default();
            *count += 1;
            if *count == 1 {
                stack.extend(Gate::of(aig, lit.node()).operands());
            }
        }
        let mut nodes: Vec<usize> = uses.keys().copied().filter(|&node| node != 0).collect();
        nodes.sort_unstable();
        let mut pending = Vec::new();
        for node in nodes.into_iter().rev() {
            if uses.contains_key(&node) {
                pending.push((node, Self::widened(aig, Gate::of(aig, node), &mut uses)));
            }
        }
        Self { roots, pending, uses, built: HashMap::from_iter([(0, Bdd::FALSE)]), cut_nodes, definitions: Vec::new() }
    }

    pub fn is_for(&self, roots: &[Lit], cut_nodes: usize) -> bool {
        self.roots == roots && self.cut_nodes == cut_nodes
    }

    /// Takes in the conjunctions below a conjunction that nothing else uses, so as to choose the order of the work.
    fn widened(aig: &Aig, gate: Gate, uses: &mut HashMap<usize, u32>) -> Gate {
        let Gate::All(mut stack) = gate else { return gate };
        let mut operands = Vec::new();
        while let Some(lit) = stack.pop() {
            match (!lit.is_negated() && uses[&lit.node()] == 1).then(|| Gate::of(aig, lit.node())) {
                Some(Gate::All(inner)) => {
                    uses.remove(&lit.node());
                    stack.extend(inner);
                }
                _ => operands.push(lit),
            }
        }
        Gate::All(operands)
    }

    fn value(&self, lit: Lit) -> Bdd {
        self.built[&lit.node()].negated_if(lit.is_negated())
    }

    pub fn finish(&mut self, kernel: &mut Kernel, encoding: &mut Encoding) -> Outcome<Compiled> {
        while let Some((node, gate)) = self.pending.last() {
            let operands: Vec<Bdd> = gate.operands().iter().map(|&lit| self.value(lit)).collect();
            let work = kernel.work();
            let mut result = match gate {
                Gate::Leaf => {
                    let (variable, negated) = encoding.leaf(*node);
                    kernel.variable(variable).negated_if(negated)
                }
                Gate::NegatedChoice(_) => !&kernel.choose(&operands[0], &operands[1], &operands[2])?,
                Gate::All(_) => kernel.all(operands)?,
            };
            let was_costly = kernel.work() - work > self.cut_nodes as u64 / 4;
            if was_costly
                && kernel.size(&result) > self.cut_nodes
                && !self.roots.iter().any(|root| root.node() == *node)
            {
                let input = encoding.add_input(kernel);
                self.definitions.push(kernel.equal(&input, &result)?);
                result = input;
            }
            self.built.insert(*node, result);
            for operand in gate.operands() {
                let count = self.uses.get_mut(&operand.node()).expect("each use was counted");
                *count -= 1;
                if *count == 0 {
                    self.built.remove(&operand.node());
                }
            }
            self.pending.pop();
        }
        let roots = self.roots.iter().map(|&root| self.value(root)).collect();
        Ok(Compiled { roots, definitions: std::mem::take(&mut self.definitions) })
    }
}
