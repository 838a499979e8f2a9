//! Finds the first delay from a concrete state after which a predicate has some truth value.

use super::valuation::Delays;
use super::walker::{Halt, Walker};
use crate::tables::Test;
use crate::zone::Constraint;

impl Walker<'_> {
    pub fn first_delay_to(&mut self, test: &Test, truth: bool) -> Result<Option<i64>, Halt> {
        let mut rest = self.allowed;
        loop {
            let mut alike = rest;
            if self.truth(test, &mut alike)? == Some(truth) {
                return Ok(Some(rest.first));
            }
            if alike.last == rest.last {
                return Ok(None);
            }
            rest.first = alike.last + 1;
        }
    }

    /// The value after the first of the delays, or nothing for a fault. Keeps the delays for which all goes alike.
    fn truth(&mut self, test: &Test, alike: &mut Delays) -> Result<Option<bool>, Halt> {
        self.spend(1)?;
        Ok(match *test {
            Test::Constant(value) => Some(value),
            Test::Data(routine) => self.runner.run(routine).ok().map(|value| value != 0),
            Test::Clock(constraint) => Some(self.holds(constraint, alike)),
            Test::ComputedClock(routine) => {
                let result = self.runner.run(routine).ok();
                let constraint = result.and(self.tables.clocks.tested(self.runner.clock_effects()).last());
                constraint.map(|constraint| self.holds(constraint, alike))
            }
            Test::Deadlock(wanted) => Some(self.is_deadlocked(alike)? == wanted),
            Test::Junction(all, ref parts) => {
                for part in parts {
                    let truth = self.truth(part, alike)?;
                    if truth != Some(all) {
                        return Ok(truth);
                    }
                }
                Some(all)
            }
        })
    }

    fn holds(&mut self, constraint: Constraint, alike: &mut Delays) -> bool {
        let Some(holding) = self.clocks.narrow(*alike, &[constraint]) else { return false };
        let holds = holding.first == alike.first;
        alike.last = if holds { holding.last } else { holding.first - 1 };
        holds
    }

    /// It may be wrong where the only way out lies between two ticks.
    fn is_deadlocked(&mut self, alike: &mut Delays) -> Result<bool, Halt> {
        let (ahead, mut escape) = (Delays { first: alike.first, ..self.allowed }, None);
        for position in 0..self.initiators.len() {
            let flow = self.each_transition(self.initiators[position], ahead, &mut |this, delays, _| {
                this.each_outcome(delays, &mut |_, delays, _| escape = escape.max(Some(delays.last)))?;
                if escape.is_some() { Err(Halt::Enough) } else { Ok(()) }
            });
            if let Some(last) = escape {
                alike.last = alike.last.min(last);
                return Ok(false);
            }
            flow?;
        }
        Ok(true)
    }
}
