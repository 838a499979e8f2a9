//! A memory of terms, which takes both ways at a branch and joins them again.

use std::collections::BTreeMap;

use foldhash::HashMap;
use fusee_program::Operator;

use super::terms::{Node, Term, Terms};

pub struct Paths<'a> {
    pub terms: &'a mut Terms,
    cells: Vec<Term>,
    /// Each write, with the value that it replaced.
    journal: Vec<(usize, Term)>,
    /// Whether control is here.
    pub here: Term,
    /// What the conditions on the way here imply.
    facts: HashMap<Term, i32>,
    learned: Vec<Term>,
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
                (Some(&value), _) => return self.terms.constant(value),
                (_, Node::If(condition, then, otherwise)) if let Some(&truth) = self.facts.get(&condition) => {
                    term = if truth != 0 { then } else { otherwise };
                }
                (_, Node::Binary(Operator::Equal, left, right)) if let Some(&value) = self.facts.get(&left) => {
                    return self.terms.with_constant(Operator::Equal, right, value);
                }
                _ => return term,
            }
        }
    }

    fn learn(&mut self, term: Term, value: i32) {
        if self.terms.value(term).is_some() || self.facts.contains_key(&term) {
            return;
        }
        self.facts.insert(term, value);
        self.learned.push(term);
        match self.terms.node(term) {
            Node::Binary(Operator::Equal, left, right) => match self.terms.value(right) {
                Some(constant) if value != 0 => self.learn(left, constant),
                Some(0) if self.terms.is_boolean(left) => self.learn(left, 1),
                _ => {}
            },
            Node::If(condition, then, otherwise) => {
                for (truth, taken, other) in [(1, then, otherwise), (0, otherwise, then)] {
                    if !self.terms.range(other).contains(value) {
                        self.learn(condition, truth);
                        self.learn(taken, value);
                    }
                }
            }
            _ => {}
        }
    }

    /// Goes on where the condition holds.
    pub fn enter(&mut self, condition: Term) -> Fork {
        let fork = Fork { journal: self.journal.len(), learned: self.learned.len(), here: self.here };
        self.here = self.terms.and(self.here, condition);
        self.learn(condition, 1);
        fork
    }

    /// Undoes all that has happened since the fork.
    pub fn leave(&mut self, fork: Fork) -> Writes {
        let mut writes = Writes::new();
        for (cell, old) in self.journal.drain(fork.journal..).rev() {
            writes.entry(cell).or_insert(std::mem::replace(&mut self.cells[cell], old));
        }
        for term in self.learned.drain(fork.learned..) {
            self.facts.remove(&term);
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
