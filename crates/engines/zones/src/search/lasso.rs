//! Looks, depth first, for a maximal path that stays inside a region.
//!
//! A zone inside one that is done has no such path either. A zone that includes one on the stack closes a cycle,
//! since it can do all that again (Laarman and others, 2013).

use std::sync::Arc;

use fusee_core::{Budget, Exhausted};
use fusee_timed::Transition;

use super::{Ending, Lead, Region};
use crate::explorer::{Explorer, Journal, Truth};
use crate::plan::Plan;
use crate::store::{Batch, Graph, Insertion, NodeId, Origin};
use crate::tables::{Tables, Test};
use crate::zone::Bound;

/// How many steps one call of [`Lasso::advance`] takes.
const SLICE: usize = 1 << 10;

struct Frame {
    id: NodeId,
    /// Its successors are in the explorer's batch, from `first` on. Those before `next` have been tried.
    first: usize,
    next: usize,
}

pub(super) struct Lasso<'a, B> {
    pub explorer: Explorer<'a, B>,
    pub graph: Graph<B>,
    pub explored: u64,
    within: Region<'a>,
    stack: Vec<Frame>,
    /// The state of the outer search that the stack starts from.
    seed: Origin,
    reported: Vec<Ending>,
}

impl<'a, B: Bound> Lasso<'a, B> {
    pub fn new(tables: &'a Tables<'a>, plan: &Arc<Plan>, within: Region<'a>, budget: Budget<'a>) -> Self {
        let mut explorer = Explorer::new(tables, plan, budget, 1);
        // A delay may leave a region that depends on clocks, so then a node holds only the valuations on arrival.
        explorer.delays_on_arrival = within.test.is_discrete();
        if let Test::Data(routine) = *within.test {
            explorer.filter = Some((routine, within.truth));
        }
        let graph = Graph::new(plan.level, plan.covering, plan.extrapolates_when_storing());
        Self { explorer, graph, explored: 0, within, stack: Vec::new(), seed: Origin::START, reported: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + size_of_val(&self.stack[..]) + self.explorer.outlet.batches[0].bytes()
    }

    /// Each lead comes with the state that its transitions start from. Returns whether there is more to do.
    pub fn advance<'s>(
        &mut self,
        mut seeds: impl Iterator<Item = &'s mut Batch<B>>,
        leads: &mut Vec<(Origin, Lead)>,
    ) -> Result<bool, Exhausted> {
        let mut batch = seeds.next();
        for _ in 0..SLICE {
            let successors = &mut self.explorer.outlet.batches[0];
            let found = match (self.stack.last_mut(), &mut batch) {
                (Some(frame), _) if frame.next < successors.len() => {
                    frame.next += 1;
                    self.graph.descend(&successors.get(frame.next - 1), true)
                }
                (Some(frame), _) => {
                    successors.truncate(frame.first);
                    self.graph.ascend(frame.id);
                    self.stack.pop();
                    continue;
                }
                (None, Some(batch)) if batch.len() > 0 => {
                    let seed = batch.get(batch.len() - 1);
                    let found = self.graph.descend(&seed, true);
                    self.seed = seed.origin;
                    batch.truncate(batch.len() - 1);
                    found
                }
                (None, Some(_)) => {
                    batch = seeds.next();
                    continue;
                }
                (None, None) => return Ok(false),
            };
            match found {
                Insertion::Covered => {}
                Insertion::Revisits(node) => self.close_cycle(node, leads)?,
                Insertion::New { id, .. } => self.enter(id, leads)?,
            }
            if !leads.is_empty() || self.explorer.outgrown {
                break;
            }
        }
        Ok(true)
    }

    fn enter(&mut self, id: NodeId, leads: &mut Vec<(Origin, Lead)>) -> Result<(), Exhausted> {
        let first = self.explorer.outlet.batches[0].len();
        self.explored += 1;
        for ending in self.expand(id)?.into_iter().flatten() {
            self.report(ending, leads)?;
        }
        self.stack.push(Frame { id, first, next: first });
        // A cycle that closes here is shorter than any that is found further down.
        for at in first..self.explorer.outlet.batches[0].len() {
            if let Insertion::Revisits(node) = self.graph.descend(&self.explorer.outlet.batches[0].get(at), false) {
                self.stack.last_mut().expect("just pushed").next = at + 1;
                return self.close_cycle(node, leads);
            }
        }
        Ok(())
    }

    fn close_cycle(&mut self, node: u32, leads: &mut Vec<(Origin, Lead)>) -> Result<(), Exhausted> {
        let cycle = self
            .stack
            .iter()
            .rposition(|frame| frame.id.node == node)
            .expect("a node that is not done is on the stack");
        self.report(Ending::Repeats { from: 0, cycle }, leads)
    }

    /// Sends out the successors inside the region, and tells how paths can end in the node.
    fn expand(&mut self, id: NodeId) -> Result<[Option<Ending>; 3], Exhausted> {
        let (explorer, Region { test, truth }) = (&mut self.explorer, self.within);
        let (key, zone) = self.graph.get(id).expect("a node that is not done has its zone");
        explorer.load(key, zone);
        explorer.origin = Origin::new(0, id.node);
        explorer.apply_invariants();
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
        let (length, mut transitions) = (self.explorer.outlet.batches[0].len(), Vec::<Transition>::new());
        for depth in 0..self.stack.len() {
            let Frame { id, first, next } = self.stack[depth];
            self.explorer.journal = Some(Journal::default());
            self.expand(id)?;
            self.explorer.outlet.batches[0].truncate(length);
            transitions
                .push(self.explorer.journal.take().unwrap_or_default().legs.swap_remove(next - 1 - first).transition);
        }
        let goal = (!matches!(ending, Ending::Errs(_))).then_some(0);
        leads.push((self.seed, Lead { goal, transitions, ending }));
        Ok(())
    }
}
