//! Predicates, ready to be evaluated on zones.

use fusee_program::{Expr, Routine};
use fusee_timed::Predicate;

use super::Tables;
use crate::zone::Constraint;

pub(crate) enum Test {
    Constant(bool),
    Data(Routine),
    Clock(Constraint),
    /// Makes one test on clocks.
    ComputedClock(Routine),
    Deadlock(bool),
    /// A conjunction if the flag is set, and otherwise a disjunction.
    Junction(bool, Vec<Test>),
}

impl Test {
    /// Whether it has one truth value for all the valuations of a state.
    pub fn is_discrete(&self) -> bool {
        match self {
            Test::Constant(_) | Test::Data(_) => true,
            Test::Junction(_, parts) => parts.iter().all(Self::is_discrete),
            _ => false,
        }
    }
}

impl Tables<'_> {
    pub fn test(&mut self, predicate: &Predicate) -> Test {
        match predicate {
            Predicate::Data(Expr::Int(value)) => Test::Constant(*value != 0),
            Predicate::Data(expr) => Test::Data(self.routines.add(expr.clone())),
            Predicate::Clock(test) => {
                let test = Expr::ClockTest(Box::new(test.clone()));
                self.clocks.fixed(&test).map_or_else(|| Test::ComputedClock(self.routines.add(test)), Test::Clock)
            }
            Predicate::Deadlock(wanted) => Test::Deadlock(*wanted),
            Predicate::All(parts) | Predicate::Any(parts) => Test::Junction(
                matches!(predicate, Predicate::All(_)),
                parts.iter().map(|part| self.test(part)).collect(),
            ),
        }
    }
}
