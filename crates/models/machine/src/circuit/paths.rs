//! A memory of terms, which takes both ways at a branch and joins them again.

use std::collections::BTreeMap;

use foldhash::HashMap;
use fusee_program::{Interval, Operator};

use super::terms::{Node, Term, Terms};

const FALSE: Interval = Interval::new(0, 0);
const TRUE: Interval = Interval::new(1, 1);

pub struct Paths<'a> {
    pub terms: &'a mut Terms,
    cells: Vec<Term>,
    /// Each write, with the value that it replaced.
    journal: Vec<(usize, Term)>,
    /// Whether control is here.
    pub here: Term,
    /// What the conditions on the way here imply.
    facts: HashMap<Term, Interval>,
    /// Each with the fact that it replaced.
    learned: Vec<(Term, Option<Interval>)>,
}

/// Where a side of a branch began.
pub struct Fork {
    journal: usize,
    learned: usize,
    here: Term,
}

/// What a side has written.
pub type Writes = BTreeMap<usize, Term>;

impl<'a> Paths<'a> {
    pub fn new(terms: &'a mut Terms, cells: Vec<Term>) -> Self {
        Self { terms, cells, journal: Vec::new(), here: Term::TRUE, facts: HashMap::default(), learned: Vec::new() }
    }

    pub fn cells(&self) -> &[Term] {
        &self.cells
    }

    pub fn read(&mut self, cell: usize) -> Term {
        self.simplified(self.cells[cell])
    }

    pub fn write(&mut self, cell: usize, value: Term) {
        if self.cells[cell] != value {
            self.journal.push((cell, std::mem::replace(&mut self.cells[cell], value)));
        }
    }

    /// A term that is equal to this one here.
    pub fn simplified(&mut self, mut term: Term) -> Term {
        loop {
            match (self.facts.get(&term), self.terms.node(term)) {
                (Some(&range), _) => return self.terms.narrowed(term, range),
                (_, Node::If(condition, then, otherwise)) if let Some(truth) = self.facts.get(&condition) => {
                    term = if truth.low != 0 { then } else { otherwise };
                }
                (_, Node::Binary(Operator::Equal, left, right)) if let Some(&range) = self.facts.get(&left) => {
                    let left = self.terms.narrowed(left, range);
                    return self.terms.binary(Operator::Equal, left, right);
                }
                _ => return term,
            }
        }
    }

    /// Notes that a term lies in a range. What contradicts the facts is left out, since control cannot be here then.
    fn learn(&mut self, term: Term, range: Interval) {
        let known = self.facts.get(&term).copied().unwrap_or(self.terms.range(term));
        let narrower = known.clamped(range);
        if narrower == known || !known.includes(narrower) {
            return;
        }
        // Only the bounds that are new, since the others may turn out to be narrower.
        let old = self.facts.get(&term).copied();
        self.facts
            .insert(term, if narrower.count() == 1 { narrower } else { old.map_or(range, |old| old.clamped(range)) });
        self.learned.push((term, old));
        match (self.terms.node(term), narrower.low != 0) {
            (Node::Binary(Operator::Equal, left, right), true) if self.terms.value(right).is_some() => {
                self.learn(left, self.terms.range(right))
            }
            (Node::Binary(Operator::Equal, left, Term::FALSE), false) if self.terms.is_boolean(left) => {
                self.learn(left, TRUE)
            }
            (Node::Binary(Operator::Less, left, right), true) => self.learn_order(left, right, 1),
            (Node::Binary(Operator::Less, left, right), false) => self.learn_order(right, left, 0),
            (Node::If(condition, then, otherwise), _) => {
                for (truth, taken, other) in [(TRUE, then, otherwise), (FALSE, otherwise, then)] {
                    if self.terms.range(other).high < narrower.low || narrower.high < self.terms.range(other).low {
                        self.learn(condition, truth);
                        self.learn(taken, range);
                    }
                }
            }
            (Node::Narrowed(inner, _), _) => self.learn(inner, range),
            _ => {}
        }
    }

    /// Only a comparison with a constant is worth noting.
    fn learn_order(&mut self, smaller: Term, larger: Term, gap: i32) {
        match (self.terms.value(smaller), self.terms.value(larger)) {
            (Some(bound), _) => self.learn(larger, Interval::new(bound.saturating_add(gap), i32::MAX)),
            (_, Some(bound)) => self.learn(smaller, Interval::new(i32::MIN, bound.saturating_sub(gap))),
            _ => {}
        }
    }

    /// Goes on where the condition holds.
    pub fn enter(&mut self, condition: Term) -> Fork {
        let fork = Fork { journal: self.journal.len(), learned: self.learned.len(), here: self.here };
        self.here = self.terms.and(self.here, condition);
        self.learn(condition, TRUE);
        fork
    }

    /// Undoes all that has happened since the fork.
    pub fn leave(&mut self, fork: Fork) -> Writes {
        let mut writes = Writes::new();
        for (cell, old) in self.journal.drain(fork.journal..).rev() {
            writes.entry(cell).or_insert(std::mem::replace(&mut self.cells[cell], old));
        }
        for (term, old) in self.learned.drain(fork.learned..).rev() {
            match old {
                Some(old) => self.facts.insert(term, old),
                None => self.facts.remove(&term),
            };
        }
        self.here = fork.here;
        writes
    }

    pub fn join(&mut self, condition: Term, then: Writes, mut otherwise: Writes) {
        for (cell, value) in then {
            let joined = self.terms.choose(condition, value, otherwise.remove(&cell).unwrap_or(self.cells[cell]));
            self.write(cell, joined);
        }
        for (cell, value) in otherwise {
            let joined = self.terms.choose(condition, self.cells[cell], value);
            self.write(cell, joined);
        }
    }
}
