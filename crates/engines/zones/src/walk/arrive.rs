//! Tries a transition: runs its updates, and finds the delays after which the invariants let it be taken.

use fusee_program::{Choices, ClockEffect, Routine, Stop};

use super::valuation::Delays;
use super::walker::{Flow, Walker};
use crate::zone::Constraint;

/// Where a transition leads, whatever the delay before it.
#[derive(Default)]
pub(super) struct Arrival {
    pub choices: Vec<i32>,
    /// The cells that get new values.
    pub changes: Vec<(usize, i32)>,
    pub resets: Vec<(u32, i32)>,
    /// Of all processes.
    pub invariant: Vec<Constraint>,
    pub stopped: Vec<u32>,
}

impl Walker<'_> {
    /// Calls `then` for each way in which the transition in `parts` is possible, with when it is and whether it errs.
    /// If it does not err, it leads to `arrival`.
    pub fn each_outcome(&mut self, delays: Delays, then: &mut dyn FnMut(&mut Self, Delays, bool)) -> Flow {
        if self.parts.iter().any(|part| part.faults) {
            then(self, delays, true);
            return Ok(());
        }
        loop {
            self.arrival.resets.clear();
            self.arrival.invariant.clear();
            let result = self.update().and_then(|()| self.evaluate_invariants());
            let compared = self.restore();
            self.arrival.choices.clear();
            self.arrival.choices.extend(self.runner.choices().values());
            if result != Err(Stop::Blocked)
                && let Some(delays) = self.clocks.after(&self.arrival.resets, delays, &self.arrival.invariant)
            {
                then(self, delays, result.is_err());
            }
            let work = self.tables.processes.len() + compared / 16;
            self.spend(work).inspect_err(|_| *self.runner.choices() = Choices::default())?;
            if !self.runner.choices().advance() {
                return Ok(());
            }
        }
    }

    fn update(&mut self) -> Result<(), Stop> {
        self.run_update(self.tables.before_update)?;
        for position in 0..self.parts.len() {
            let (action, instance) = (self.parts[position].action, self.parts[position].instance);
            action.store(self.runner.state_mut());
            self.arrival.resets.extend(&action.resets);
            self.select(action, instance);
            self.run_update(action.update)?;
        }
        self.run_update(self.tables.after_update)
    }

    fn run_update(&mut self, routine: Option<Routine>) -> Result<(), Stop> {
        let Some(routine) = routine else { return Ok(()) };
        self.runner.run(routine)?;
        for &effect in self.runner.clock_effects() {
            if let ClockEffect::Set(clock, value) = effect {
                self.arrival.resets.extend(self.tables.clocks.number(clock).map(|clock| (clock, value)));
            }
        }
        Ok(())
    }

    /// Collects the invariants of the runner's state, up to where one stops.
    pub fn evaluate_invariants(&mut self) -> Result<(), Stop> {
        let tables = self.tables;
        self.arrival.stopped.clear();
        for process in 0..tables.processes.len() {
            let place = tables.place_of(process, self.runner.state());
            place.ceilings.iter().for_each(|&ceiling| self.arrival.invariant.push(ceiling));
            let Some(invariant) = place.invariant else { continue };
            let result = self.runner.run(invariant);
            for &effect in self.runner.clock_effects() {
                match effect {
                    ClockEffect::Test(test) => self.arrival.invariant.push(tables.clocks.constraint(test)),
                    ClockEffect::Stop(clock) => self.arrival.stopped.extend(tables.clocks.number(clock)),
                    ClockEffect::Set(..) => {}
                }
            }
            if result? == 0 {
                return Err(Stop::Blocked);
            }
        }
        Ok(())
    }

    /// Takes the runner back to the present state, and notes what had changed. Returns how many cells it compared.
    fn restore(&mut self) -> usize {
        self.arrival.changes.clear();
        let (new, mut compared) = (self.runner.state_mut(), 0);
        for cells in self.parts.iter().flat_map(|part| &self.writes[part.action.id]) {
            compared += cells.len();
            for cell in cells.clone() {
                if new[cell] != self.cells[cell] {
                    self.arrival.changes.push((cell, std::mem::replace(&mut new[cell], self.cells[cell])));
                }
            }
        }
        compared
    }
}
