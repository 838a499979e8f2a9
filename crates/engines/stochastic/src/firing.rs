//! Which transition the winner of a race takes, and what that does.

use fusee_program::{Address, Shape};
use fusee_timed::Urgency;
use rand::RngExt;

use crate::conditions::{Moment, slack};
use crate::exits::{Action, Branch, End, Exit};
use crate::race::Plan;
use crate::run::{Run, Trouble, trouble};

/// The upper half of the NaN that arithmetic gives, without its sign.
const NAN: i32 = (f64::NAN.to_bits() >> 32) as i32 & i32::MAX;

impl<'a> Run<'a> {
    /// For the time at which a racer is due. Tells whether a transition was taken, and not a gap between guards hit.
    /// The run has to [`settle`](Self::settle) afterwards.
    pub fn fire(&mut self) -> Result<bool, Trouble> {
        let sole = self.agenda.sole(self.now + slack(self.now));
        let sole = sole.filter(|&racer| self.plans[racer].fires && self.committed.members.is_empty());
        let racer = if let Some(racer) = sole { racer } else { self.winner()? };
        let process = match racer.checked_sub(self.model.processes()) {
            None => racer,
            Some(pool) => {
                let position = self.below(self.pools[pool].members.len());
                self.pools[pool].members[position]
            }
        };
        self.plans[racer] = Plan::NONE;
        self.stale.insert(racer);
        let place = self.place(process);
        let output = if place.is_certain && sole.is_some() { place.outputs.first() } else { self.output(process)? };
        if let Some(mut exit) = output {
            if let ([_, ..], End::Branches(branches)) = (&exit.forks[..], &exit.way.end) {
                exit = &exit.forks[self.branch(exit, branches)?];
            }
            self.moves.clear();
            self.moves.push((process, exit));
            if exit.channel.is_some() {
                self.add_receivers(process, exit)?;
            }
            self.take()?;
        }
        Ok(output.is_some())
    }

    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        if count == 1 { 0 } else { self.runner.world().random.random_range(0..count) }
    }

    #[inline(never)]
    fn winner(&mut self) -> Result<usize, Trouble> {
        let mut due = std::mem::take(&mut self.due);
        due.clear();
        self.agenda.due(self.now + slack(self.now), &mut due);
        let (first, processes) = (due[0], self.model.processes());
        let blocker =
            self.committed.members.first().copied().or(due.iter().copied().find(|&one| !self.plans[one].fires));
        due.retain(|&racer| self.plans[racer].fires);
        if !self.committed.members.is_empty() {
            let can_receive = self.committed.members.iter().any(|&process| !self.place(process).inputs.is_empty());
            due.retain(|&racer| racer < processes && (can_receive || self.is_committed(racer)));
            if can_receive {
                due = self.able(due.iter().copied())?;
                // Time cannot pass, so a sender that a committed process waits for need not have been due.
                if due.is_empty() {
                    due = self.able(0..processes)?;
                }
            }
        }
        if due.is_empty() {
            self.is_locked = true;
            let blocker = blocker.unwrap_or(first);
            let message = format!("time cannot pass in {}, and no edge can be taken", self.whereabouts(blocker));
            return trouble(message, Some(self.place(blocker).location.span));
        }
        let winner = due[self.below(due.len())];
        self.due = due;
        Ok(winner)
    }

    fn able(&mut self, processes: impl Iterator<Item = usize>) -> Result<Vec<usize>, Trouble> {
        processes.filter_map(|process| self.output(process).map(|exit| exit.map(|_| process)).transpose()).collect()
    }

    fn is_committed(&self, process: usize) -> bool {
        self.place(process).location.urgency == Urgency::Committed
    }

    /// Any of those that can be taken now, each as likely as the others.
    fn output(&mut self, process: usize) -> Result<Option<&'a Exit<'a>>, Trouble> {
        let (mut chosen, mut count) = (None, 0);
        let needs_partner = !self.committed.members.is_empty() && !self.is_committed(process);
        let place = self.place(process);
        for exit in &place.outputs {
            let opens = self.opens(exit)?;
            // An urgent edge, and one that a curve forces, is taken on the boundary of a strict guard.
            let is_forced = exit.is_urgent || !place.curves.is_empty() && place.location.urgency == Urgency::Ordinary;
            if opens.time != self.now || opens.is_after && !is_forced {
                continue;
            }
            if needs_partner {
                self.moves.clear();
                self.add_receivers(process, exit)?;
                if !self.moves.iter().any(|&(receiver, _)| self.is_committed(receiver)) {
                    continue;
                }
            }
            count += 1;
            chosen = if self.below(count) == 0 { Some(exit) } else { chosen };
        }
        Ok(chosen)
    }

    fn add_receivers(&mut self, sender: usize, exit: &Exit) -> Result<(), Trouble> {
        let Some(channel) = exit.channel else { return Ok(()) };
        self.select(&exit.selected);
        let channel = channel.value(&mut self.runner)?;
        self.channel = channel;
        for &process in self.model.listeners.get(&channel).into_iter().flatten().filter(|&&process| process != sender) {
            let (mut chosen, mut count) = (None, 0);
            for input in &self.place(process).inputs {
                let named = input.channel.expect("it receives");
                if named.may_be(channel)
                    && self.opens(input)? == Moment::at(self.now)
                    && named.value(&mut self.runner)? == channel
                {
                    count += 1;
                    chosen = if self.below(count) == 0 { Some(input) } else { chosen };
                }
            }
            self.moves.extend(chosen.map(|input| (process, input)));
        }
        Ok(())
    }

    fn take(&mut self) -> Result<(), Trouble> {
        let [before, after] = &self.model.hooks;
        self.transitions += 1;
        self.perform(before)?;
        for position in 0..self.moves.len() {
            let (process, exit) = self.moves[position];
            self.select(&exit.selected);
            let mut way = &*exit.way;
            loop {
                self.perform(&way.action)?;
                match &way.end {
                    End::Location(target) => break self.go(process, *target),
                    End::Branches(branches) => {
                        let branch = &branches[self.branch(exit, branches)?];
                        self.select(&branch.selected);
                        way = &branch.way;
                    }
                }
            }
        }
        self.perform(after)
    }

    fn branch(&mut self, exit: &Exit, branches: &[Branch]) -> Result<usize, Trouble> {
        let (mut chosen, mut total) = (None, 0.0);
        for (position, branch) in branches.iter().enumerate() {
            self.select(&branch.selected);
            let weight = branch.weight.value(&mut self.runner)?;
            if !(0.0..f64::INFINITY).contains(&weight) {
                return trouble(format!("a branch after this edge has the weight {weight}"), Some(exit.edge.span));
            }
            total += weight;
            if weight > 0.0 && (weight == total || self.runner.world().random.random::<f64>() * total < weight) {
                chosen = Some(position);
            }
        }
        chosen.map_or_else(
            || trouble("the branches after this edge all have the weight 0".into(), Some(exit.edge.span)),
            Ok,
        )
    }

    #[inline(always)]
    fn perform(&mut self, action: &Option<Action>) -> Result<(), Trouble> {
        let Some(Action { routine, writes }) = action else { return Ok(()) };
        self.runner.run(*routine)?;
        for cells in writes {
            for cell in cells.clone() {
                let value = self.runner.get(cell);
                let (old, readers) = (std::mem::replace(&mut self.seen[cell as usize], value), &self.model.readers);
                if old != value {
                    if value & i32::MAX == NAN {
                        self.refuse_nan(cell)?;
                    }
                    self.wake(readers.of(cell));
                    if readers.has_particular() {
                        self.wake(readers.of_value(cell, old));
                        self.wake(readers.of_value(cell, value));
                    }
                }
            }
        }
        Ok(())
    }

    /// For a cell that looks like the upper half of NaN.
    #[cold]
    fn refuse_nan(&self, cell: Address) -> Result<(), Trouble> {
        let (program, mut is_real) = (&self.model.network.program, false);
        let Some(variable) = program.variable_at(cell) else { return Ok(()) };
        variable.shape.leaves(0, &mut |offset, leaf| {
            is_real |= *leaf == Shape::Real && variable.address + offset as Address + 1 == cell
        });
        if is_real {
            trouble(format!("{} becomes NaN", program.name_of(cell - 1).unwrap_or_default()), None)
        } else {
            Ok(())
        }
    }

    fn go(&mut self, process: usize, target: usize) {
        if self.locations[process] as usize == target {
            return self.stale.insert(process);
        }
        if let Some(pool) = self.place(process).pool {
            self.pools[pool].remove(process);
            self.stale.insert(self.model.processes() + pool);
        }
        self.committed.remove(process);
        self.lively.remove(process);
        self.enter(process, target);
    }

    pub fn enter(&mut self, process: usize, location: usize) {
        (self.locations[process], self.plans[process]) = (location as i32, Plan::NONE);
        self.runner.set(self.model.network.processes[process].cell, location as i32);
        let place = self.place(process);
        if place.pool.is_none() || self.model.has_rates {
            self.stale.insert(process);
        }
        if let Some(pool) = place.pool {
            self.agenda.withdraw(process);
            self.pools[pool].insert(process);
            self.stale.insert(self.model.processes() + pool);
        }
        if self.is_committed(process) {
            self.committed.insert(process);
        }
        if place.is_restless || place.equations.is_some() || !place.all_curves.is_empty() {
            self.lively.insert(process);
        }
    }
}
