//! Gives the latches and inputs of a system their variables.

use foldhash::HashMap;
use fusee_circuit::{Lit, System};
use fusee_core::Turn;

use crate::kernel::{Bdd, Kernel, Outcome, Variable};
use crate::order::{self, Bit};

#[derive(Default)]
pub struct Encoding {
    /// For the node of each leaf, its variable and whether it is the negation of that.
    leaves: HashMap<usize, (Variable, bool)>,
    /// For each latch, its variable of the present.
    pub latches: Vec<Variable>,
    /// The latches whose next value is not simply an input of their own.
    pub computed: Vec<usize>,
    /// For each pair of variables.
    is_input: Vec<bool>,
    pub families: Vec<u32>,
}

impl Encoding {
    pub fn new(system: &System, turn: &Turn) -> Outcome<Self> {
        let mut unclaimed: HashMap<usize, Lit> =
            system.inputs.iter().map(|input| (input.lit.node(), input.lit)).collect();
        let mut bits = Vec::new();
        for latch in &system.latches {
            let picker = unclaimed.remove(&latch.next.node()).map(|_| latch.next);
            let function = picker.is_none().then_some(latch.next);
            bits.push(Bit { leaf: latch.now, is_latch: true, picker, function, label: latch.label });
        }
        for input in system.inputs.iter().filter(|input| unclaimed.contains_key(&input.lit.node())) {
            bits.push(Bit { leaf: input.lit, is_latch: false, picker: None, function: None, label: input.label });
        }
        let latches = system.latches.len();
        let computed = (0..latches).filter(|&latch| bits[latch].function.is_some()).collect();
        let mut encoding = Self { latches: vec![0; latches], computed, ..Self::default() };
        for (pair, (index, family)) in order::arrange(system, &bits, turn)?.into_iter().enumerate() {
            let (bit, now) = (&bits[index], 2 * pair as Variable);
            encoding.leaves.insert(bit.leaf.node(), (now, bit.leaf.is_negated()));
            encoding.leaves.extend(bit.picker.map(|picker| (picker.node(), (now + 1, picker.is_negated()))));
            encoding.is_input.push(index >= latches);
            encoding.families.push(family);
            if index < latches {
                encoding.latches[index] = now;
            }
        }
        Ok(encoding)
    }

    /// One that the system does not have.
    pub fn add_input(&mut self, kernel: &mut Kernel) -> Bdd {
        self.is_input.push(true);
        let variable = kernel.add_pair();
        kernel.variable(variable)
    }

    pub fn leaf(&self, node: usize) -> (Variable, bool) {
        self.leaves[&node]
    }

    /// Whether it belongs to a step alone, and to neither of its states.
    pub fn is_input(&self, variable: Variable) -> bool {
        self.is_input[variable as usize / 2]
    }

    pub fn is_present_state(&self, variable: Variable) -> bool {
        variable.is_multiple_of(2) && !self.is_input(variable)
    }
}
