//! Turns terms into gates, and the cells that they depend on into latches. The rest of a machine costs nothing.

use std::collections::BTreeMap;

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
    words: Vec<Option<Word>>,
}

#[derive(Clone)]
enum Word {
    /// With a sign if the term can be negative.
    Bits(Vec<Lit>),
    /// It equals the one term whose condition holds. Data mostly pass unchanged through many branches, and this way a
    /// branch costs a gate for each source, not for each bit.
    Cases(Vec<(Term, Lit)>),
}

fn width(range: Interval) -> usize {
    let magnitude = words::width_for(range.high.max(!range.low).max(0) as u64);
    magnitude + usize::from(range.low < 0)
}

/// What is left of a term, now that the ranges are known.
fn node(terms: &Terms, term: Term) -> Node {
    match (terms.range(term), terms.node(term)) {
        (Interval { low, high }, _) if low == high => Node::Constant(low),
        (range, Node::If(condition, then, otherwise))
            if let truth @ Interval { low: 1, .. } | truth @ Interval { high: 0, .. } = terms.range(condition) =>
        {
            Node::Narrowed(if truth.low == 1 { then } else { otherwise }, range)
        }
        (_, node) => node,
    }
}

impl Bits {
    /// Of a term that is 0 or 1.
    pub fn lit(&mut self, terms: &Terms, dynamics: &Dynamics, root: Term) -> Lit {
        self.words.resize(terms.count(), None);
        let (mut pending, mut needed) = (vec![root], Vec::new());
        while let Some(term) = pending.pop() {
            if self.words[term.index()].is_none() {
                self.words[term.index()] = Some(Word::Bits(Vec::new()));
                needed.push(term);
                match node(terms, term) {
                    Node::Constant(_) | Node::Free(_) => {}
                    Node::Narrowed(inner, _) => pending.push(inner),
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
            if let Node::Cell(address) = node(terms, term) {
                for next in self.resized(terms, dynamics.next[address as usize], width(terms.range(term))) {
                    self.system.latches[first_latch].next = next;
                    first_latch += 1;
                }
            }
        }
        self.resized(terms, root, 1)[0]
    }

    pub fn signed(&mut self, terms: &Terms, dynamics: &Dynamics, root: Term) -> Vec<Lit> {
        self.lit(terms, dynamics, root);
        self.resized(terms, root, width(terms.range(root)) + 1)
    }

    fn resized(&mut self, terms: &Terms, term: Term, wanted: usize) -> Vec<Lit> {
        match self.words[term.index()].clone().expect("operands come first") {
            Word::Bits(bits) => words::resized(&bits, wanted, terms.range(term).low < 0),
            Word::Cases(cases) => {
                let own = width(terms.range(term));
                let bits = cases.into_iter().fold(vec![Lit::FALSE; own], |mut bits, (source, condition)| {
                    for (bit, other) in bits.iter_mut().zip(self.resized(terms, source, own)) {
                        let chosen = self.system.aig.and(condition, other);
                        *bit = self.system.aig.or(*bit, chosen);
                    }
                    bits
                });
                words::resized(&bits, wanted, terms.range(term).low < 0)
            }
        }
    }

    fn choice(&mut self, terms: &Terms, condition: Lit, sides: [Term; 2], width: usize) -> Word {
        let mut sources = BTreeMap::<Term, [Lit; 2]>::new();
        for (side, term) in sides.into_iter().enumerate() {
            let cases = if let Some(Word::Cases(cases)) = &self.words[term.index()] {
                &cases[..]
            } else {
                &[(term, Lit::TRUE)]
            };
            cases.iter().for_each(|&(source, lit)| sources.entry(source).or_insert([Lit::FALSE; 2])[side] = lit);
        }
        if sources.len() >= width {
            let [then, otherwise] = sides.map(|side| self.resized(terms, side, width));
            return Word::Bits(words::choose(&mut self.system.aig, condition, &then, &otherwise));
        }
        let case = |(source, [then, otherwise]): (Term, [Lit; 2])| {
            (source, self.system.aig.choose(condition, then, otherwise))
        };
        Word::Cases(sources.into_iter().map(case).collect())
    }

    fn word(&mut self, terms: &Terms, dynamics: &Dynamics, term: Term) -> Word {
        let width = width(terms.range(term));
        let labels = |variable: usize| {
            (0..width as u32).map(move |bit| Label { variable: Some(variable as u32), bit, rank: None })
        };
        Word::Bits(match node(terms, term) {
            Node::Narrowed(inner, _) => self.resized(terms, inner, width),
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
                let condition = self.resized(terms, condition, 1)[0];
                return self.choice(terms, condition, [then, otherwise], width);
            }
            Node::Binary(operator, left, right) => self.binary(terms, operator, [left, right], width),
        })
    }

    fn binary(&mut self, terms: &Terms, operator: Operator, operands: [Term; 2], result_width: usize) -> Vec<Lit> {
        use Operator::*;
        if let Some(tested) = operator.tested() {
            let [one, other] = operands.map(|operand| width(terms.range(operand)) + 1);
            let exact =
                self.binary(terms, tested, operands, if tested == Multiply { one + other } else { one.max(other) + 1 });
            let beyond = &exact[exact.len().min(31)..];
            return vec![words::equal(&mut self.system.aig, beyond, beyond.get(1..).unwrap_or_default())];
        }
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
