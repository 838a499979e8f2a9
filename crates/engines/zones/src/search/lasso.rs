//! Looks, depth first, for a maximal path that stays inside a region.
//!
//! A zone inside one that is done has no such path either. A zone that includes one on the stack closes a cycle,
//! since it can do all that again (Laarman and others, 2013). A larger zone that is not done proves nothing.

use std::sync::Arc;

use foldhash::HashMap;
use fusee_core::{Budget, Exhausted};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Ending, Lead, Order, Region};
use crate::explorer::{Explorer, Journal, Truth};
use crate::key;
use crate::plan::Plan;
use crate::store::{Batch, Graph, NodeId, Origin};
use crate::tables::{Tables, Test};
use crate::zone::Bound;

/// The most steps and effort that one call of [`Lasso::advance`] takes.
const SLICE: usize = 1 << 10;
const EFFORT: u64 = 1 << 13;

struct Frame {
    id: NodeId,
    hash: u64,
    /// The next frame down with the same hash.
    alike: Option<u32>,
    /// Where its successors start in the explorer's batch.
    first: usize,
    /// Which of them is being tried, and how many are still to be.
    current: u32,
    left: u32,
}

pub(super) struct Lasso<'a, B> {
    pub explorer: Explorer<'a, B>,
    pub graph: Graph<B>,
    pub explored: u64,
    within: Region<'a>,
    stack: Vec<Frame>,
    /// The highest frame with each hash.
    highest: HashMap<u64, u32>,
    /// Picks the successor to try first, in a dive.
    random: Option<Xoshiro256PlusPlus>,
    /// The state of the outer search that the stack starts from.
    seed: Origin,
    reported: Vec<Ending>,
}

impl<'a, B: Bound> Lasso<'a, B> {
    pub fn new(tables: &'a Tables<'a>, plan: &Arc<Plan>, within: Region<'a>, order: Order, budget: Budget<'a>) -> Self {
        let mut explorer = Explorer::new(tables, plan, budget, 1);
        // A delay may leave a region that depends on clocks, so then a node holds only the valuations on arrival.
        explorer.delays_on_arrival = within.test.is_discrete();
        if let Test::Data(routine) = *within.test {
            explorer.filter = Some((routine, within.truth));
        }
        Self {
            explorer,
            graph: Graph::new(plan.level, plan.covering, plan.extrapolates_when_storing()),
            explored: 0,
            within,
            stack: Vec::new(),
            highest: HashMap::default(),
            random: if let Order::Dive(dive) = order {
                Some(Xoshiro256PlusPlus::seed_from_u64(dive.seed))
            } else {
                None
            },
            seed: Origin::START,
            reported: Vec::new(),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.stack.is_empty()
    }

    pub fn bytes(&self) -> usize {
        let stack = size_of_val(&self.stack[..]) + self.highest.capacity() * size_of::<(u64, u32)>();
        self.graph.bytes() + stack + self.explorer.outlet[0].bytes()
    }

    /// Each lead comes with the state that its transitions start from. Returns whether there is more to do.
    pub fn advance<'s>(
        &mut self,
        seeds: impl Iterator<Item = &'s mut Batch<B>>,
        leads: &mut Vec<(Origin, Lead)>,
    ) -> Result<bool, Exhausted> {
        let mut seeds: Vec<_> = seeds.collect();
        let end = self.explorer.effort() + EFFORT;
        self.explorer.stored_bytes = self.graph.bytes();
        for _ in 0..SLICE {
            let successors = &mut self.explorer.outlet[0];
            let admitted = match self.stack.last_mut() {
                Some(frame) if frame.left > 0 => {
                    frame.left -= 1;
                    frame.current = (frame.current + 1) % (successors.len() - frame.first) as u32;
                    let sent = successors.get(frame.first + frame.current as usize);
                    self.graph.admit(&sent).map(|id| (id, sent.hash))
                }
                Some(_) => {
                    self.leave();
                    continue;
                }
                None => {
                    let Some(batch) = seeds.iter_mut().find(|batch| batch.len() > 0) else { return Ok(false) };
                    let seed = batch.get(batch.len() - 1);
                    let admitted = self.graph.admit(&seed).map(|id| (id, seed.hash));
                    self.seed = seed.origin;
                    batch.truncate(batch.len() - 1);
                    admitted
                }
            };
            if let Some((id, hash)) = admitted {
                self.enter(id, hash, leads)?;
            }
            if !leads.is_empty() || self.explorer.outgrown || self.explorer.effort() > end {
                break;
            }
        }
        Ok(true)
    }

    fn enter(&mut self, id: NodeId, hash: u64, leads: &mut Vec<(Origin, Lead)>) -> Result<(), Exhausted> {
        let first = self.explorer.outlet[0].len();
        self.explored += 1;
        for ending in self.expand(id)?.into_iter().flatten() {
            self.report(ending, leads)?;
        }
        let left = (self.explorer.outlet[0].len() - first) as u32;
        let current = self.random.as_mut().map_or(left.saturating_sub(1), |random| random.random_range(0..left.max(1)));
        let alike = self.highest.insert(hash, self.stack.len() as u32);
        self.stack.push(Frame { id, hash, alike, first, current, left });
        // The stack below stays as it is while these wait, so now is the time to see whether one closes a cycle.
        for successor in 0..left {
            if let Some(cycle) = self.revisited(first + successor as usize) {
                let top = self.stack.len() - 1;
                (self.stack[top].current, self.stack[top].left) = (successor, 0);
                return self.report(Ending::Repeats { from: 0, cycle }, leads);
            }
        }
        Ok(())
    }

    /// The depth of a frame whose zone this successor includes.
    fn revisited(&mut self, position: usize) -> Option<usize> {
        let sent = self.explorer.outlet[0].get(position);
        let highest = *self.highest.get(&sent.hash)?;
        self.graph.abstracted(&sent);
        let depths = std::iter::successors(Some(highest), |&depth| self.stack[depth as usize].alike);
        depths.map(|depth| depth as usize).find(|&depth| {
            let id = self.stack[depth].id;
            self.graph.get(id).is_some_and(|(key, _)| key::trimmed(key) == sent.key)
                && self.graph.abstracted_includes(id)
        })
    }

    fn leave(&mut self) {
        let Some(frame) = self.stack.pop() else { return };
        self.explorer.outlet[0].truncate(frame.first);
        match frame.alike {
            Some(alike) => self.highest.insert(frame.hash, alike),
            None => self.highest.remove(&frame.hash),
        };
        self.graph.link(frame.id, true);
        self.graph.mark_done(frame.id);
    }

    /// Sends out the successors inside the region, and tells how paths can end in the node.
    fn expand(&mut self, id: NodeId) -> Result<[Option<Ending>; 3], Exhausted> {
        let (explorer, Region { test, truth, .. }) = (&mut self.explorer, self.within);
        let (key, zone) = self.graph.get(id).expect("a node that is not done has its zone");
        explorer.load(key, zone);
        explorer.origin = Origin::new(0, id.node);
        explorer.apply_invariants()?;
        let (mut rests, mut fault) = (false, None);
        if test.is_discrete() {
            let mut found = Truth::Is(!truth);
            explorer.each_part(test, &mut |_, truth| found = truth)?;
            if let Truth::Faults(stop) = found {
                fault = Some(stop);
            } else if found == Truth::Is(truth) {
                explorer.close_under_delay();
                explorer.expand()?;
                rests = explorer.rest(&[])?.is_some();
            }
        } else {
            let found = explorer.stays(test, truth)?;
            fault = found.fault;
            for stay in &found.stays {
                explorer.window.whole_mut().copy_from(&stay.zone);
                rests = rests || explorer.rest(&found.doomed)?.is_some();
                explorer.expand()?;
            }
        }
        Ok([
            rests.then_some(Ending::Rests { from: 0 }),
            fault.map(Ending::Faults),
            explorer.fault.take().map(Ending::Errs),
        ])
    }

    /// The path is made of the successor that each frame is trying.
    fn report(&mut self, ending: Ending, leads: &mut Vec<(Origin, Lead)>) -> Result<(), Exhausted> {
        if self.reported.contains(&ending) {
            return Ok(());
        }
        self.reported.push(ending);
        let (length, mut transitions) = (self.explorer.outlet[0].len(), Vec::new());
        for depth in 0..self.stack.len() {
            let Frame { id, current, .. } = self.stack[depth];
            self.explorer.journal = Some(Journal::default());
            self.expand(id)?;
            self.explorer.outlet[0].truncate(length);
            transitions
                .push(self.explorer.journal.take().unwrap_or_default().legs.swap_remove(current as usize).transition);
        }
        let goal = (!matches!(ending, Ending::Errs(_))).then_some(0);
        leads.push((self.seed, Lead { goal, transitions, ending }));
        Ok(())
    }
}
