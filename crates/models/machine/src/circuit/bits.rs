//! Turns terms into gates, and the cells that they depend on into latches. The rest of a machine costs nothing.

use fusee_circuit::{Label, Lit, System, words};
use fusee_program::{Interval, Operator};

use super::terms::{Node, Term, Terms};

/// How each cell starts, and what it becomes in a step.
pub struct Dynamics {
    pub initial: Vec<i32>,
    pub next: Vec<Term>,
}

/// The label of a latch names the address of its cell, and that of an input comes after all those.
#[derive(Default)]
pub struct Bits {
    pub system: System,
    /// For each term. It has a sign if the term can be negative.
    words: Vec<Option<Vec<Lit>>>,
}

fn width(range: Interval) -> usize {
    let magnitude = words::width_for(range.high.max(!range.low).max(0) as u64);
    magnitude + usize::from(range.low < 0)
}

impl Bits {
    /// Of a term that is 0 or 1.
    pub fn lit(&mut self, terms: &Terms, dynamics: &Dynamics, root: Term) -> Lit {
        self.words.resize(terms.count(), None);
        let (mut pending, mut needed) = (vec![root], Vec::new());
        while let Some(term) = pending.pop() {
            if self.words[term.index()].is_none() {
                self.words[term.index()] = Some(Vec::new());
                needed.push(term);
                match terms.node(term) {
                    Node::Constant(_) | Node::Free(_) => {}
                    Node::Cell(address) => pending.push(dynamics.next[address as usize]),
                    Node::Binary(_, left, right) => pending.extend([left, right]),
                    Node::If(condition, then, otherwise) => pending.extend([condition, then, otherwise]),
                }
            }
        }
        needed.sort_unstable();
        let mut first_latch = self.system.latches.len();
        for &term in &needed {
            self.words[term.index()] = Some(self.word(terms, dynamics, term));
        }
        for term in needed {
            if let Node::Cell(address) = terms.node(term) {
                for next in self.resized(terms, dynamics.next[address as usize], width(terms.range(term))) {
                    self.system.latches[first_latch].next = next;
                    first_latch += 1;
                }
            }
        }
        self.resized(terms, root, 1)[0]
    }

    fn resized(&self, terms: &Terms, term: Term, width: usize) -> Vec<Lit> {
        let bits = self.words[term.index()].as_ref().expect("operands come first");
        words::resized(bits, width, terms.range(term).low < 0)
    }

    fn word(&mut self, terms: &Terms, dynamics: &Dynamics, term: Term) -> Vec<Lit> {
        let width = width(terms.range(term));
        let labels = |variable: usize| {
            (0..width as u32).map(move |bit| Label { variable: Some(variable as u32), bit, rank: None })
        };
        match terms.node(term) {
            Node::Constant(value) => words::constant(value.into(), width),
            Node::Cell(address) => {
                let initial = dynamics.initial[address as usize];
                let latch = |label: Label| self.system.add_latch(Some(initial >> label.bit & 1 != 0), label).1;
                labels(address as usize).map(latch).collect()
            }
            Node::Free(number) => {
                labels(dynamics.next.len() + number).map(|label| self.system.add_input(label)).collect()
            }
            Node::If(condition, then, otherwise) => {
                let [then, otherwise] = [then, otherwise].map(|side| self.resized(terms, side, width));
                let condition = self.resized(terms, condition, 1)[0];
                words::choose(&mut self.system.aig, condition, &then, &otherwise)
            }
            Node::Binary(operator, left, right) => self.binary(terms, operator, [left, right], width),
        }
    }

    fn binary(&mut self, terms: &Terms, operator: Operator, operands: [Term; 2], result_width: usize) -> Vec<Lit> {
        use Operator::*;
        let both = terms.range(operands[0]).hull(terms.range(operands[1]));
        let (signed, wraps) = (both.low < 0, matches!(operator, Add | Subtract | Multiply));
        // The quotient of the least number and -1 takes a bit more.
        let working_width = if wraps { result_width } else { width(both) + usize::from(signed && operator == Divide) };
        let [left, right] = operands.map(|operand| self.resized(terms, operand, working_width));
        let aig = &mut self.system.aig;
        let result = match operator {
            Add => words::add(aig, &left, &right),
            Subtract => words::subtract(aig, &left, &right),
            Multiply => words::multiply(aig, &left, &right),
            Divide | Remainder => words::divide(aig, &left, &right, signed)[usize::from(operator == Remainder)].clone(),
            Equal => vec![words::equal(aig, &left, &right)],
            Less => vec![words::less(aig, &left, &right, signed)],
            Min | Max => {
                let takes_left = words::less(aig, &left, &right, signed).negated_if(operator == Max);
                words::choose(aig, takes_left, &left, &right)
            }
            _ => unreachable!("no machine has the operator {operator:?}"),
        };
        words::resized(&result, result_width, signed)
    }
}
