//! Takes a transition: runs its updates, checks the invariants and sends out the state that it leads to.

use fusee_program::{ClockEffect, Routine, Stop};
use fusee_timed::Urgency;

use super::{Discard, Explorer, Flow, NOT_RESET, Pass};
use crate::key;
use crate::plan::Time;
use crate::zone::{Bound, Constraint, Zone};

/// In cells or bounds: about as much work as a small transition.
const BLOCK: usize = 256;

impl<B: Bound> Explorer<'_, B> {
    pub(super) fn take(&mut self) -> Flow {
        if self.journal.is_some() && !self.is_followed() {
            return Ok(());
        }
        if let Some(fault) = self.parts.iter().filter_map(|part| part.fault).max() {
            self.errs(fault);
            return Ok(());
        }
        let mark = self.window.mark();
        if self.plan.time != Time::Local || self.meet() {
            loop {
                self.transitions += 1;
                self.watch_budget()?;
                match self.update() {
                    Ok(()) => self.arrive()?,
                    Err(stop) => {
                        self.errs(stop);
                        self.restore(false);
                    }
                }
                if !self.runner.choices().advance() {
                    break;
                }
            }
        }
        self.window.undo(mark);
        Ok(())
    }

    /// Makes the local times of all that take part equal.
    fn meet(&mut self) -> bool {
        let (Some(local), mark) = (&self.plan.local, self.window.mark()) else { return true };
        let mut times = self.parts.iter().flat_map(|part| &local.of_action[part.action.id]).map(|&time| time as usize);
        let first = times.next().unwrap_or(0);
        times.all(|time| self.window.equate(mark, first, time))
    }

    #[inline(always)]
    fn update(&mut self) -> Result<(), Stop> {
        self.run_update(self.tables.before_update)?;
        for position in 0..self.parts.len() {
            let (action, instance) = (self.parts[position].action, self.parts[position].instance);
            action.store(self.runner.state_mut());
            action.resets.iter().for_each(|&(clock, value)| self.reset(clock, value));
            if action.update.is_some() {
                self.select(action, instance);
                self.run_update(action.update)?;
            }
        }
        self.run_update(self.tables.after_update)
    }

    #[inline(always)]
    fn run_update(&mut self, routine: Option<Routine>) -> Result<(), Stop> {
        let Some(routine) = routine else { return Ok(()) };
        self.run(routine)?;
        for position in 0..self.runner.clock_effects().len() {
            if let ClockEffect::Set(clock, value) = self.runner.clock_effects()[position]
                && let Some(clock) = self.tables.clocks.number(clock)
            {
                self.outgrown |= self.is_abstract() && self.knowledge.learn_reset(value);
                self.reset(clock, value);
            }
        }
        Ok(())
    }

    /// The transition has no successor in the window.
    #[cold]
    fn errs(&mut self, stop: Stop) {
        if stop == Stop::Blocked {
            return self.discard(Discard::Assumption);
        }
        self.note_possible();
        if self.pass == Pass::Emit {
            self.fault = self.fault.max(Some(stop));
            self.record_fault();
        }
    }

    #[inline(always)]
    fn note_possible(&mut self) {
        self.note_escape();
        if self.pass == Pass::Survey && self.tables.has_priorities {
            self.blockers.push((self.priority, self.window.trail().to_vec()));
        }
    }

    /// Takes the runner back to the source state. If it `encodes`, it leaves the key of the target in the codec.
    #[inline(always)]
    fn restore(&mut self, encodes: bool) {
        self.resets.drain(..).for_each(|clock| self.reset_to[clock as usize] = NOT_RESET);
        let (cells, initial) = (self.runner.state_mut(), self.tables.network.program.memory.state());
        self.codec.begin();
        for part in &self.parts {
            for dead in &self.plan.footprints[part.action.id].dead {
                cells[dead.clone()].iter_mut().zip(&initial[dead.clone()]).for_each(|(cell, initial)| *cell = *initial);
            }
        }
        for part in &self.parts {
            let footprint = &self.plan.footprints[part.action.id];
            cells[part.action.cell] = part.action.source as i32;
            self.codec.flip(footprint.relocation);
            for changed in &footprint.changed {
                // Most of a large array stays as it is, and whole blocks are quicker to compare.
                self.bulk += (changed.len() / BLOCK) as u64;
                for start in (changed.start..changed.end).step_by(BLOCK) {
                    let block = start..changed.end.min(start + BLOCK);
                    let (new, old) = (&mut cells[block.clone()], &self.source[block]);
                    if changed.len() > BLOCK && new == old {
                        continue;
                    }
                    for ((new, &old), cell) in
                        new.iter_mut().zip(old).zip(start..).filter(|((new, old), _)| *new != *old)
                    {
                        if encodes {
                            self.codec.change(&self.plan.places, cell, old, *new);
                        }
                        *new = old;
                    }
                }
            }
        }
    }

    /// What must hold before the resets for `constraint` to hold after them.
    #[inline]
    fn pulled_back(&self, mut constraint: Constraint) -> Constraint {
        if let value @ 0.. = self.reset_to[constraint.left as usize] {
            (constraint.left, constraint.bound) = (0, constraint.bound - 2 * i64::from(value));
        }
        if let value @ 0.. = self.reset_to[constraint.right as usize] {
            (constraint.right, constraint.bound) = (0, constraint.bound + 2 * i64::from(value));
        }
        constraint
    }

    /// Runs the computed invariants in the runner's state. If one stops, this tells whose it is.
    #[inline(always)]
    pub(super) fn evaluate_invariants(&mut self) -> Result<(), (usize, Stop)> {
        self.passage.constraints.clear();
        self.passage.stopped.clear();
        for &process in &self.tables.computed_invariants {
            let Some(invariant) = self.tables.place_of(process, self.runner.state()).invariant else { continue };
            let result = self.run(invariant);
            for position in 0..self.runner.clock_effects().len() {
                match self.runner.clock_effects()[position] {
                    ClockEffect::Test(test) => {
                        let constraint = self.learn(self.tables.clocks.constraint(test));
                        self.passage.constraints.push(constraint);
                    }
                    ClockEffect::Stop(clock) => self.passage.stopped.extend(self.tables.clocks.number(clock)),
                    ClockEffect::Set(..) => {}
                }
            }
            match result {
                Ok(0) => return Err((process, Stop::Blocked)),
                Ok(_) => {}
                Err(stop) => return Err((process, stop)),
            }
        }
        Ok(())
    }

    /// The runner holds the target state, and is restored by this.
    #[inline(always)]
    pub(super) fn arrive(&mut self) -> Flow {
        let mark = self.window.mark();
        let evaluated = self.evaluate_invariants();
        let mut possible = !matches!(evaluated, Err((_, Stop::Blocked)))
            && (0..self.passage.constraints.len())
                .all(|at| self.window.narrow(mark, self.pulled_back(self.passage.constraints[at])));
        if possible && let Err((culprit, fault)) = evaluated {
            let tables = self.tables;
            let ceilings: Vec<_> =
                (0..=culprit).flat_map(|process| &tables.place_of(process, self.runner.state()).ceilings).collect();
            if ceilings.into_iter().all(|&ceiling| self.window.narrow(mark, self.pulled_back(ceiling))) {
                self.errs(fault);
            }
            possible = false;
        } else {
            possible = possible && self.lay_out_target(mark);
            if possible { self.note_possible() } else { self.discard(Discard::Invariant) }
        }
        if possible && self.pass == Pass::Emit && self.passes_filter() {
            self.move_on()?
        } else {
            self.restore(false)
        }
        self.window.undo(mark);
        Ok(())
    }

    /// Finds where each clock of the target comes from. Returns false if the window is beyond its upper bounds.
    #[inline(always)]
    fn lay_out_target(&mut self, mark: super::window::Mark) -> bool {
        self.layout.set(self.runner.state());
        for slot in self.layout.times..self.layout.size {
            let clock = self.layout.clocks[slot] as usize;
            let from = std::hint::select_unpredictable(
                self.reset_to[clock] == NOT_RESET,
                self.window.slots[clock],
                self.window.zeros[clock],
            );
            self.from[slot] = B::narrow(from.into());
        }
        for &(slot, bound) in self.layout.bounded() {
            let clock = self.layout.clocks[slot as usize] as usize;
            let now =
                self.window.zone().at(self.from[slot as usize].widen() as usize, self.window.zeros[clock] as usize);
            if (now > bound) | (self.reset_to[clock] > 0)
                && !self.window.narrow(mark, self.pulled_back(self.layout.constraint((slot, bound))))
            {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn passes_filter(&mut self) -> bool {
        self.filter.is_none_or(|(routine, wanted)| self.run(routine).ok().is_none_or(|value| (value != 0) == wanted))
    }

    #[inline(always)]
    fn move_on(&mut self) -> Flow {
        self.target.gather(self.window.zone(), &self.from, self.layout.size);
        for &clock in &self.resets {
            if let (value @ 1.., slot) = (self.reset_to[clock as usize], self.layout.slots[clock as usize] as usize)
                && slot < self.layout.size
            {
                self.target.shift(slot, value.into());
            }
        }
        let hurried = self.parts.iter().fold(self.hurried, |hurried, part| {
            let [source, target] = part.action.urgency.map(|urgency| usize::from(urgency != Urgency::Ordinary));
            hurried + target - source
        });
        let mut lasts = true;
        if self.plan.time == Time::Local {
            lasts = self.elapse_locally();
        } else if self.delays_on_arrival && self.layout.size > 1 {
            self.passage.allowed =
                hurried == 0 && (self.tables.urgent_senders.is_empty() || !self.has_urgent_synchronisation()?);
            self.passage.elapse(&mut self.target, &self.layout.slots, self.layout.bounded());
        }
        let leg = self.journal.is_some().then(|| self.leg());
        self.restore(lasts);
        let before = self.origin.ordinal();
        if !self.plan.splits.is_empty() {
            self.split_and_send();
        } else if lasts {
            self.send();
        }
        if let (Some(journal), Some(leg)) = (&mut self.journal, leg) {
            journal.legs.extend(std::iter::repeat_n(leg, (self.origin.ordinal() - before) as usize));
        }
        Ok(())
    }

    #[inline(always)]
    fn send(&mut self) {
        self.origin = self.origin.next();
        self.bulk += (self.target.slots().pow(2) / BLOCK) as u64;
        let key = key::trimmed(self.codec.successor());
        let hash = key::hash(key);
        let shard = ((hash >> 32) * self.outlet.len() as u64) >> 32;
        let (zone, local) =
            if self.plan.time == Time::Local { (&self.synchronised, Some(&self.target)) } else { (&self.target, None) };
        self.outlet[shard as usize].push(self.origin, (hash, key), zone, self.layout.relevance(), local);
    }

    /// Extrapolation is exact for diagonal constraints only in a zone that each of them cuts nowhere.
    #[cold]
    fn split_and_send(&mut self) {
        let slot =
            |clock: u32| Some(self.layout.slots[clock as usize] as usize).filter(|&slot| slot < self.layout.size);
        let sides = |constraint: Constraint| {
            Some((slot(constraint.left)?, slot(constraint.right)?, B::narrow(constraint.bound)))
        };
        let splits: Vec<_> =
            self.plan.splits.iter().filter_map(|&split| Some([sides(split)?, sides(split.negated())?])).collect();
        let side_of = |zone: &Zone<B>, split: &[(usize, usize, B); 2]| {
            split.iter().copied().find(|&(left, right, bound)| zone.at(left, right) <= bound)
        };
        let mut pending = vec![self.target.clone()];
        while let Some(zone) = pending.pop() {
            if let Some(split) = splits.iter().find(|split| side_of(&zone, split).is_none()) {
                for &(left, right, bound) in split {
                    pending.push(zone.clone());
                    pending.last_mut().expect("just pushed").constrain(left, right, bound);
                }
                continue;
            }
            self.target.copy_from(&zone);
            self.target.extrapolate(self.layout.relevance());
            for (left, right, bound) in splits.iter().filter_map(|split| side_of(&zone, split)) {
                self.target.constrain(left, right, bound);
            }
            self.send();
        }
    }

    /// Lets each local time pass. Returns false if they cannot come together again.
    fn elapse_locally(&mut self) -> bool {
        let Some(local) = &self.plan.local else { return true };
        let (hurried, ceilings) = (&mut self.local_scratch.0, &mut self.local_scratch.1);
        hurried.clear();
        if self.tables.has_urgent_locations {
            let processes = (0..).zip(&local.of_process);
            hurried.extend(
                processes
                    .filter(|&(process, _)| {
                        self.tables.place_of(process, self.runner.state()).urgency != Urgency::Ordinary
                    })
                    .map(|(_, &time)| time),
            );
        }
        for time in (0..local.count as u32).filter(|time| !hurried.contains(time)) {
            let computed =
                self.passage.constraints.iter().filter(|constraint| constraint.left != 0 && constraint.right == 0);
            let computed =
                computed.map(|constraint| (self.layout.slots[constraint.left as usize], B::narrow(constraint.bound)));
            let all = self.layout.bounded().iter().copied().chain(computed);
            ceilings.clear();
            ceilings
                .extend(all.filter(|&(slot, _)| local.of_clock[self.layout.clocks[slot as usize] as usize] == time));
            self.target.elapse(time as usize, ceilings);
        }
        self.synchronised.synchronise(&self.target, local.count)
    }
}
