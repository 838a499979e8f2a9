//! What can be asked about a network.

use fusee_core::Span;
use fusee_program::{Cells, ClockTest, Expr};

use crate::Network;

#[derive(Clone, Debug)]
pub enum Question {
    /// `E<> p`
    Possibly(Predicate),
    /// `A[] p`
    Invariantly(Predicate),
    /// `E[] p`
    PotentiallyAlways(Predicate),
    /// `A<> p`
    Eventually(Predicate),
    /// `p --> q`
    LeadsTo(Predicate, Predicate),
    /// The values that each item takes in the reachable states that satisfy `among`.
    Values { extent: Wanted, among: Predicate, items: Vec<Item> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Supremum,
    Infimum,
    /// All the values, as a union of intervals.
    Bounds,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub text: String,
    pub measure: Measure,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Measure {
    Integer(Expr),
    /// The address of a clock.
    Clock(Expr),
}

/// A set of states, with negations pushed to the leaves. Parts are evaluated from left to right, as far as needed.
#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    /// Holds where the expression, which tests no clock and changes nothing, is not zero.
    Data(Expr),
    Clock(ClockTest),
    /// The deadlocked states (true), or the others.
    Deadlock(bool),
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
}

impl Predicate {
    pub const TRUE: Self = Predicate::Data(Expr::Int(1));

    pub fn negated(&self) -> Self {
        match self {
            Predicate::Data(expr) => Predicate::Data(expr.clone().negated()),
            Predicate::Clock(ClockTest { left, right, bound, strict, span }) => {
                let bound = bound.clone().opposite(*span);
                Predicate::Clock(ClockTest {
                    left: right.clone(),
                    right: left.clone(),
                    bound,
                    strict: !strict,
                    span: *span,
                })
            }
            Predicate::Deadlock(wanted) => Predicate::Deadlock(!wanted),
            Predicate::All(parts) => Predicate::Any(parts.iter().map(Self::negated).collect()),
            Predicate::Any(parts) => Predicate::All(parts.iter().map(Self::negated).collect()),
        }
    }

    pub fn leaves<'a>(&'a self, visit: &mut dyn FnMut(&'a Predicate)) {
        match self {
            Predicate::All(parts) | Predicate::Any(parts) => parts.iter().for_each(|part| part.leaves(visit)),
            leaf => visit(leaf),
        }
    }

    pub fn has(&self, test: impl Fn(&Predicate) -> bool) -> bool {
        let mut found = false;
        self.leaves(&mut |leaf| found |= test(leaf));
        found
    }

    /// What its leaves evaluate.
    pub fn expressions(&self) -> Vec<Expr> {
        let mut found = Vec::new();
        self.leaves(&mut |leaf| match leaf {
            Predicate::Data(expr) => found.push(expr.clone()),
            Predicate::Clock(test) => found.push(Expr::ClockTest(Box::new(test.clone()))),
            _ => {}
        });
        found
    }
}

impl Question {
    pub fn predicates(&self) -> Vec<&Predicate> {
        match self {
            Question::Possibly(p) | Question::Invariantly(p) | Question::Values { among: p, .. } => vec![p],
            Question::PotentiallyAlways(p) | Question::Eventually(p) => vec![p],
            Question::LeadsTo(p, q) => vec![p, q],
        }
    }

    pub fn reads(&self, network: &Network) -> Cells {
        network.program.effects(&Expr::Sequence(self.expressions())).reads
    }

    /// Every expression that it evaluates.
    pub fn expressions(&self) -> Vec<Expr> {
        let mut found: Vec<Expr> = self.predicates().into_iter().flat_map(Predicate::expressions).collect();
        if let Question::Values { items, .. } = self {
            found.extend(
                items.iter().map(|Item { measure: Measure::Integer(expr) | Measure::Clock(expr), .. }| expr.clone()),
            );
        }
        found
    }
}
