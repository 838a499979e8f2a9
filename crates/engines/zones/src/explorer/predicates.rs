//! Evaluates predicates on the valuations of a state.

use fusee_core::Exhausted;
use fusee_program::Stop;

use super::{Explorer, Flow, Halt, exhaustion};
use crate::tables::Test;
use crate::zone::{Bound, Constraint};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Truth {
    Is(bool),
    Faults(Stop),
}

type Then<'t, T> = &'t mut dyn FnMut(&mut T, Truth) -> Flow;

impl<B: Bound> Explorer<'_, B> {
    /// Calls `then` with the window narrowed to each convex part in which the test has one truth value.
    #[inline]
    pub fn each_part(&mut self, test: &Test, then: &mut dyn FnMut(&mut Self, Truth)) -> Result<(), Exhausted> {
        exhaustion(self.split(test, &mut |this, truth| {
            then(this, truth);
            Ok(())
        }))
    }

    /// The constraints of the first part whose truth value is `wanted`.
    pub fn find_part(
        &mut self,
        test: &Test,
        wanted: impl Fn(Truth) -> bool,
    ) -> Result<Option<Vec<Constraint>>, Exhausted> {
        self.find(|this, found| this.split(test, &mut |this, truth| if wanted(truth) { found(this) } else { Ok(()) }))
    }

    /// Ends a walk at the first part that it reports.
    pub(super) fn find(
        &mut self,
        walk: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self) -> Flow) -> Flow,
    ) -> Result<Option<Vec<Constraint>>, Exhausted> {
        let (mark, mut part) = (self.window.mark(), None);
        exhaustion(walk(self, &mut |this| {
            part = Some(this.window.trail().to_vec());
            Err(Halt::Enough)
        }))?;
        self.window.undo(mark);
        Ok(part)
    }

    pub(super) fn split(&mut self, test: &Test, then: Then<Self>) -> Flow {
        match *test {
            Test::Constant(value) => then(self, Truth::Is(value)),
            Test::Data(routine) => {
                let truth = self.run(routine).map_or_else(Truth::Faults, |value| Truth::Is(value != 0));
                then(self, truth)
            }
            Test::Clock(constraint) => self.split_by(constraint, then),
            Test::ComputedClock(routine) => match self.run(routine) {
                Err(fault) => then(self, Truth::Faults(fault)),
                Ok(_) => {
                    self.pool_tests();
                    let constraint = self.pool.pop().expect("the routine is one test");
                    self.split_by(constraint, then)
                }
            },
            Test::Deadlock(wanted) => self.split_by_deadlock(&mut |this, stuck| then(this, Truth::Is(stuck == wanted))),
            Test::Junction(all, ref parts) => self.split_junction(all, parts, then),
        }
    }

    fn split_by(&mut self, constraint: Constraint, then: Then<Self>) -> Flow {
        self.next_check = self.next_check.saturating_sub(1);
        self.watch_budget()?;
        for (side, truth) in [(constraint, true), (constraint.negated(), false)] {
            let mark = self.window.mark();
            if self.window.narrow(mark, side) {
                then(self, Truth::Is(truth))?;
            }
            self.window.undo(mark);
        }
        Ok(())
    }

    fn split_junction(&mut self, all: bool, parts: &[Test], then: Then<Self>) -> Flow {
        let Some((first, rest)) = parts.split_first() else { return then(self, Truth::Is(all)) };
        self.split(first, &mut |this, truth| {
            if truth == Truth::Is(all) { this.split_junction(all, rest, then) } else { then(this, truth) }
        })
    }
}
