//! Puts together the transitions that an edge starts, in a random order, each with the delays that its guards allow.

use fusee_program::{Address, Stop};
use fusee_timed::Urgency;
use rand::RngExt;

use super::valuation::Delays;
use super::walker::{Flow, Halt, Walker};
use crate::tables::{Action, DISABLED, Priority, Role};

/// An instance of an edge whose guard holds, or faults, after some delays.
#[derive(Clone, Copy)]
pub(super) struct Offer<'a> {
    pub action: &'a Action,
    pub instance: u64,
    pub faults: bool,
    channel: Address,
    delays: Delays,
}

type Then<'t, T> = &'t mut dyn FnMut(&mut T, Delays, Priority) -> Flow;

impl<'a> Walker<'a> {
    /// Calls `then` with each transition in `parts`.
    pub fn each_transition(&mut self, action: &'a Action, within: Delays, then: Then<Self>) -> Flow {
        for instance in self.in_turn(action.instances) {
            let Some(sender) = self.offer(action, instance, within)? else { continue };
            self.parts.clear();
            self.parts.push(sender);
            if action.role == Role::Internal || sender.faults {
                then(self, sender.delays, self.priority(None))?;
                continue;
            }
            self.collect_offers(&sender)?;
            if action.role == Role::Broadcasts {
                self.join(0, sender.delays, then)?;
                continue;
            }
            for position in self.in_turn(self.offers.len() as u64) {
                let receiver = self.offers[position as usize];
                self.parts.push(receiver);
                self.synchronise(receiver.delays, then)?;
                self.parts.pop();
            }
        }
        Ok(())
    }

    /// The numbers below `count`, from a random one on and round again.
    fn in_turn(&mut self, count: u64) -> impl Iterator<Item = u64> + use<> {
        let start = if count > 1 { self.random.random_range(0..count) } else { 0 };
        (start..count).chain(0..start)
    }

    pub fn select(&mut self, action: &Action, instance: u64) {
        action.selected(instance).for_each(|(cell, value)| self.runner.set(cell, value));
    }

    /// Evaluates the rest of a guard whose checks have passed.
    fn offer(&mut self, action: &'a Action, instance: u64, within: Delays) -> Result<Option<Offer<'a>>, Halt> {
        self.spend(1)?;
        let Some(delays) = self.clocks.narrow(within, &action.constraints) else { return Ok(None) };
        let mut offer = Offer { action, instance, faults: false, channel: action.channels.first, delays };
        let Some(guard) = action.guard else { return Ok(Some(offer)) };
        self.select(action, instance);
        match self.runner.run(guard) {
            Ok(DISABLED) | Err(Stop::Blocked) => return Ok(None),
            Ok(channel) => offer.channel = channel,
            Err(_) => offer.faults = true,
        }
        Ok(self.passing_tests(delays).map(|delays| Offer { delays, ..offer }))
    }

    /// Those of the delays after which the clock tests of the last routine hold.
    fn passing_tests(&mut self, delays: Delays) -> Option<Delays> {
        self.tests.clear();
        self.tests.extend(self.tables.clocks.tested(self.runner.clock_effects()));
        self.clocks.narrow(delays, &self.tests)
    }

    /// Finds the offers to receive from `sender`, in the order of their processes.
    fn collect_offers(&mut self, sender: &Offer) -> Flow {
        let tables = self.tables;
        self.offers.clear();
        let listeners = tables.listeners.of(sender.channel);
        for &listener in listeners.iter().filter(|listener| listener.cell as usize != sender.action.cell) {
            for &id in tables.listeners.actions(listener, &self.cells) {
                let action = &tables.actions[id as usize];
                for instance in 0..if action.passes_checks(&self.cells) { action.instances } else { 0 } {
                    let offer = self.offer(action, instance, sender.delays)?;
                    self.offers.extend(offer.filter(|offer| offer.channel == sender.channel || offer.faults));
                }
            }
        }
        self.spend(listeners.len())
    }

    /// Lets the processes of the offers from `first` on take part in a broadcast, or stay out where they must.
    fn join(&mut self, first: usize, delays: Delays, then: Then<Self>) -> Flow {
        self.spend(1)?;
        let Some(process) = self.offers.get(first).map(|offer| offer.action.process) else {
            return self.synchronise(delays, then);
        };
        let end = first + self.offers[first..].iter().take_while(|offer| offer.action.process == process).count();
        let must_join = self.offers[first..end].iter().any(|offer| offer.delays.and(delays) == Some(delays));
        let gaps = match must_join {
            true => Vec::new(),
            false => delays.outside(self.offers[first..end].iter().map(|offer| offer.delays)),
        };
        for way in self.in_turn((gaps.len() + end - first) as u64) {
            if let Some(&gap) = gaps.get(way as usize) {
                self.join(end, gap, then)?;
                continue;
            }
            let offer = self.offers[first + way as usize - gaps.len()];
            if let Some(delays) = delays.and(offer.delays) {
                self.parts.push(offer);
                self.join(end, delays, then)?;
                self.parts.pop();
            }
        }
        Ok(())
    }

    fn synchronise(&mut self, delays: Delays, then: Then<Self>) -> Flow {
        if self.committed.is_empty() || self.parts.iter().any(|part| part.action.urgency[0] == Urgency::Committed) {
            then(self, delays, self.priority(Some(self.parts[0].channel)))?;
        }
        Ok(())
    }

    fn priority(&self, channel: Option<Address>) -> Priority {
        self.tables.priority(channel, self.parts.iter().map(|part| part.action))
    }

    /// Whether the guards of a synchronisation on an urgent channel hold. No process is in a committed location.
    pub fn has_urgent_synchronisation(&mut self) -> Result<bool, Halt> {
        for position in 0..if self.tables.urgent_senders.is_empty() { 0 } else { self.initiators.len() } {
            let action = self.initiators[position];
            for instance in 0..if action.urgent { action.instances } else { 0 } {
                let Some(sender) = self.offer(action, instance, Delays::AT_ONCE)? else { continue };
                if action.role == Role::Broadcasts || sender.faults {
                    return Ok(true);
                }
                self.collect_offers(&sender)?;
                if !self.offers.is_empty() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
