//! Puts together the transitions of a state from the edges of its processes.

use std::ops::Range;

use fusee_program::{Address, Stop};
use fusee_timed::Urgency;

use super::{Discard, Explorer, Flow, Halt, Part, Pass};
use crate::tables::{Action, DISABLED, Role};
use crate::zone::Bound;

/// An instance of an edge whose guard holds as far as data goes, or faults.
#[derive(Clone)]
pub(super) struct Offer<'a> {
    part: Part<'a>,
    channel: Address,
    /// The computed part of its guard, in the pool.
    tests: Range<usize>,
}

impl<'a, B: Bound> Explorer<'a, B> {
    pub(super) fn transitions(&mut self) -> Flow {
        let tables = self.tables;
        for automaton in &tables.processes {
            let place = &automaton.places[self.source[automaton.cell] as usize];
            let held = !self.committed.is_empty() && place.urgency != Urgency::Committed;
            for action in &tables.actions[place.initiators.clone()] {
                if held && !action.may_meet(&self.committed) {
                    self.discard_edge(action, 0, Discard::Committed);
                } else if !action.passes_checks(&self.source) {
                    self.discard_edge(action, 0, Discard::Guard);
                } else {
                    (0..action.instances).try_for_each(|instance| self.initiate(action, instance))?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn select(&mut self, action: &Action, instance: u64) {
        action.selected(instance).for_each(|(cell, value)| self.runner.set(cell, value));
    }

    /// Evaluates the rest of a guard whose checks have passed, in the runner's state.
    #[inline(always)]
    fn offer(&mut self, action: &'a Action, instance: u64) -> Option<Offer<'a>> {
        let start = self.pool.len();
        let mut offer =
            Offer { part: Part { action, instance, fault: None }, channel: action.channels.first, tests: start..start };
        if let Some(guard) = action.guard {
            self.select(action, instance);
            match self.run(guard) {
                Ok(DISABLED) | Err(Stop::Blocked) => return None,
                Ok(channel) => offer.channel = channel,
                Err(fault) => offer.part.fault = Some(fault),
            }
            self.pool_tests();
            offer.tests.end = self.pool.len();
        }
        Some(offer)
    }

    /// Stacks up the offers to receive from `sender`, in the order of their processes.
    #[inline(always)]
    fn collect_offers(&mut self, sender: &Offer) -> Flow {
        let tables = self.tables;
        for &listener in tables.listeners.of(sender.channel) {
            if listener.cell as usize == sender.part.action.cell {
                continue;
            }
            for &id in tables.listeners.actions(listener, self.runner.state()) {
                let action = &tables.actions[id as usize];
                for instance in 0..if action.passes_checks(self.runner.state()) { action.instances } else { 0 } {
                    if instance > 0 {
                        self.watch_budget()?;
                    }
                    match self.offer(action, instance) {
                        Some(offer) if offer.channel == sender.channel || offer.part.fault.is_some() => {
                            self.offers.push(offer)
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// Calls `then` with the offer added to the transition, unless no clock values allow that.
    #[inline(always)]
    fn with(&mut self, offer: &Offer<'a>, then: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let mark = self.window.mark();
        self.parts.push(offer.part);
        if self.window.narrow_all(mark, &offer.part.action.constraints)
            && self.window.narrow_all(mark, &self.pool[offer.tests.clone()])
        {
            then(self)?;
        } else {
            self.discard(Discard::Clocks);
        }
        self.parts.pop();
        self.window.undo(mark);
        Ok(())
    }

    #[inline]
    fn initiate(&mut self, action: &'a Action, instance: u64) -> Flow {
        self.watch_budget()?;
        let Some(offer) = self.offer(action, instance) else {
            self.discard_edge(action, instance, Discard::Guard);
            return Ok(());
        };
        if action.role == Role::Internal || offer.part.fault.is_some() {
            self.with(&offer, |this| this.rank(None))?;
        } else {
            self.collect_offers(&offer)?;
            let channel = Some(offer.channel);
            match action.role {
                Role::Broadcasts => self.with(&offer, |this| this.join(0, channel))?,
                _ if self.offers.is_empty() => self.discard_edge(action, instance, Discard::NoPartner),
                _ => self.with(&offer, |this| {
                    (0..this.offers.len())
                        .try_for_each(|at| this.with(&this.offers[at].clone(), |this| this.synchronise(channel)))
                })?,
            }
            self.offers.clear();
        }
        self.pool.truncate(offer.tests.start);
        Ok(())
    }

    /// Lets the processes of the offers from `first` on take part in a broadcast, or stay out where they must.
    fn join(&mut self, first: usize, channel: Option<Address>) -> Flow {
        let Some(process) = self.offers.get(first).map(|offer| offer.part.action.process) else {
            return self.synchronise(channel);
        };
        let end = first + self.offers[first..].iter().take_while(|offer| offer.part.action.process == process).count();
        for at in first..end {
            self.with(&self.offers[at].clone(), |this| this.join(end, channel))?;
        }
        if self.offers[first..end]
            .iter()
            .any(|offer| offer.tests.is_empty() && offer.part.action.constraints.is_empty())
        {
            return Ok(());
        }
        let (pool, sets) = (self.pool.len(), self.sets.len());
        for offer in &self.offers[first..end] {
            let start = self.pool.len();
            self.pool.extend(&offer.part.action.constraints);
            self.pool.extend_from_within(offer.tests.clone());
            self.sets.push(start..self.pool.len());
        }
        self.avoid(sets..self.sets.len(), &mut |this| this.join(end, channel))?;
        self.sets.truncate(sets);
        self.pool.truncate(pool);
        Ok(())
    }

    #[inline]
    fn synchronise(&mut self, channel: Option<Address>) -> Flow {
        if self.committed.is_empty() || self.parts.iter().any(|part| part.action.urgency[0] == Urgency::Committed) {
            return self.rank(channel);
        }
        self.discard(Discard::Committed);
        Ok(())
    }

    /// Takes the transition where none of a higher priority is possible.
    #[inline]
    fn rank(&mut self, channel: Option<Address>) -> Flow {
        if self.tables.has_priorities { self.rank_among_others(channel) } else { self.take() }
    }

    fn rank_among_others(&mut self, channel: Option<Address>) -> Flow {
        self.priority = self.tables.priority(channel, self.parts.iter().map(|part| part.action));
        if self.pass == Pass::Survey {
            return self.take();
        }
        let (sets, mut blocked) = (self.sets.len(), true);
        for (_, constraints) in self.blockers.iter().filter(|(priority, _)| *priority > self.priority) {
            self.sets.push(self.pool.len()..self.pool.len() + constraints.len());
            self.pool.extend(constraints);
        }
        self.avoid(sets..self.sets.len(), &mut |this| {
            blocked = false;
            this.take()
        })?;
        if let Some(first) = self.sets.get(sets) {
            self.pool.truncate(first.start);
        }
        self.sets.truncate(sets);
        if blocked {
            self.discard(Discard::Priority);
        }
        Ok(())
    }

    /// Whether the runner's state has a synchronisation on an urgent channel whose guards hold.
    pub(super) fn has_urgent_synchronisation(&mut self) -> Result<bool, Halt> {
        let (tables, pool, offers) = (self.tables, self.pool.len(), self.offers.len());
        for &process in &tables.urgent_senders {
            let actions = &tables.actions[tables.place_of(process, self.runner.state()).initiators.clone()];
            for action in actions.iter().filter(|action| action.urgent) {
                for instance in 0..if action.passes_checks(self.runner.state()) { action.instances } else { 0 } {
                    self.watch_budget()?;
                    let found = match self.offer(action, instance) {
                        Some(offer) if action.role == Role::Sends && offer.part.fault.is_none() => {
                            self.collect_offers(&offer)?;
                            self.offers.len() > offers
                        }
                        offer => offer.is_some(),
                    };
                    self.offers.truncate(offers);
                    self.pool.truncate(pool);
                    if found {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }
}
