//! Visits every reachable state.
//!
//! Each shard owns the states whose keys hash to it. It stores what it is sent, expands its own nodes and posts their
//! successors in batches, so no state is ever locked.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fusee_core::{Budget, Exhausted, Stats, on_threads};
use fusee_timed::Transition;

use super::lasso::Lasso;
use super::post::Post;
use super::shard::{Hit, Shard};
use super::{Goal, Lead, Order, Search, Seen};
use crate::Observer;
use crate::explorer::{Explorer, Journal};
use crate::plan::{Knowledge, Plan};
use crate::store::{Batch, Graph, Origin};
use crate::tables::Tables;
use crate::zone::Bound;

/// How many nodes a shard expands in a round, alone and beside others.
const ROUND: usize = 32;
const PARALLEL_ROUND: usize = 128;
/// How much one call of [`Search::advance`] does, alone and on threads.
const SLICE: u64 = 1 << 10;
const PARALLEL_SLICE: Duration = Duration::from_millis(25);
/// Starting a thread is not worth it for fewer waiting nodes.
const WORTH_A_THREAD: usize = 16;

pub(super) struct Reach<'a, B> {
    tables: &'a Tables<'a>,
    plan: Arc<Plan>,
    budget: Budget<'a>,
    shards: Vec<Shard<'a, B>>,
    post: Post<B>,
    /// For a goal about paths, which is then the only one.
    lasso: Option<Lasso<'a, B>>,
}

impl<'a, B: Bound> Reach<'a, B> {
    pub fn new(
        tables: &'a Tables<'a>,
        plan: Arc<Plan>,
        goals: &[Goal<'a>],
        (order, shards): (Order, usize),
        budget: Budget<'a>,
    ) -> Self {
        let post = Post::new(shards);
        let shards =
            (0..shards).map(|index| Shard::new(tables, &plan, goals, order, (index, shards), budget)).collect();
        let lasso = match goals {
            [Goal::Stay { within, .. }] => Some(Lasso::new(tables, &plan, *within, order, budget)),
            _ => None,
        };
        let mut search = Self { tables, plan, budget, shards, post, lasso };
        let first = &mut search.shards[0];
        let from_the_start = matches!(goals, [Goal::Stay { premise: None, .. }]);
        first.explorer.delays_on_arrival = !from_the_start;
        first.start();
        if from_the_start {
            // The initial state is then the only seed, and nothing else is reached.
            let sent = first.explorer.outlet.iter_mut().find(|batch| batch.len() > 0);
            sent.into_iter().for_each(|batch| std::mem::swap(batch, &mut first.watch.seeds));
        }
        first.send(&search.post);
        search
    }

    fn work_alone(&mut self) {
        let effort =
            |shards: &[Shard<B>]| shards.iter().map(|shard| shard.explorer.effort() + shard.explored).sum::<u64>();
        let end = effort(&self.shards) + SLICE;
        while self.waiting() > 0 && effort(&self.shards) < end && self.shards.iter().all(Shard::is_calm) {
            self.shards.iter_mut().for_each(|shard| shard.round(&self.post, ROUND));
        }
    }

    /// The threads may stop too early, since they cannot see at once that all are idle and nothing is in the post.
    fn work_together(&mut self) {
        let (post, count, started) = (&self.post, self.shards.len(), Instant::now());
        let (stop, idle) = (AtomicBool::new(false), AtomicUsize::new(0));
        on_threads(self.shards.iter_mut().enumerate(), |(index, shard)| {
            let is_over = || stop.load(Relaxed) || started.elapsed() > PARALLEL_SLICE;
            while !is_over() {
                shard.round(post, PARALLEL_ROUND);
                if !shard.is_calm() {
                    stop.store(true, Relaxed);
                }
                if shard.waiting() == 0 {
                    idle.fetch_add(1, Relaxed);
                    while post.held_for(index) == 0 && !is_over() {
                        if idle.load(Relaxed) == count && post.held() == 0 {
                            stop.store(true, Relaxed);
                        }
                        std::thread::yield_now();
                    }
                    idle.fetch_sub(1, Relaxed);
                }
            }
        });
    }

    /// Computes the way to a state again, from which successor of its parent each node was.
    fn transitions_to(&self, spot: Origin) -> Result<Vec<Transition>, Exhausted> {
        let mut chain = vec![spot];
        while let Some(last) = chain.last().filter(|last| last.node != Origin::START.node) {
            chain.push(self.shards[last.shard()].graph.origin(last.node));
        }
        let mut transitions = Vec::new();
        // Only a proof is wanted from a relaxed search.
        if chain.len() == 1 || !self.plan.has_traces() {
            return Ok(transitions);
        }
        let mut explorer = Explorer::<B>::new(self.tables, &self.plan, self.budget, 1);
        let mut graph = Graph::new(self.plan.level, self.plan.covering, self.plan.extrapolates_when_storing());
        let mut sent = Batch::default();
        explorer.start()?;
        for pair in chain.windows(2).rev() {
            let (wanted, state) = (pair[0].ordinal(), pair[1].ordinal());
            std::mem::swap(&mut sent, &mut explorer.outlet[0]);
            explorer.outlet[0].truncate(0);
            let state = sent.get(state as usize - 1);
            explorer.load(state.key, graph.abstracted(&state));
            explorer.journal = Some(Journal::default());
            explorer.unfold(Origin::START)?;
            let legs = explorer.journal.take().unwrap_or_default().legs;
            transitions.extend(legs.into_iter().nth((wanted as usize).wrapping_sub(1)).map(|leg| leg.transition));
        }
        Ok(transitions)
    }

    /// Later seeds tend to cover earlier ones, so most wait until all are known, as long as they take little memory.
    fn is_time_for_seeds(&self) -> bool {
        let sum = |count: fn(&Shard<B>) -> usize| self.shards.iter().map(count).sum::<usize>();
        self.lasso.as_ref().is_some_and(|lasso| {
            self.waiting() == 0
                || lasso.explored as usize <= sum(|shard| shard.explored as usize) / 16
                || sum(|shard| shard.watch.seeds.used_bytes()) > sum(|shard| shard.graph.bytes()).max(1 << 22)
        })
    }

    /// Searches on from the seeds for a while. Returns whether some are left.
    fn follow_seeds(&mut self, leads: &mut Vec<Lead>) -> Result<bool, Exhausted> {
        let Some(lasso) = &mut self.lasso else { return Ok(false) };
        let mut found = Vec::new();
        let busy = lasso.advance(self.shards.iter_mut().map(|shard| &mut shard.watch.seeds), &mut found)?;
        for (seed, mut lead) in found {
            let stem = self.transitions_to(seed)?;
            if let super::Ending::Rests { from } | super::Ending::Repeats { from, .. } = &mut lead.ending {
                *from += stem.len();
            }
            if let super::Ending::Repeats { cycle, .. } = &mut lead.ending {
                *cycle += stem.len();
            }
            lead.transitions.splice(..0, stem);
            leads.push(lead);
        }
        Ok(busy)
    }

    fn explorers(&self) -> impl Iterator<Item = &Explorer<'a, B>> {
        self.shards.iter().map(|shard| &shard.explorer).chain(self.lasso.iter().map(|lasso| &lasso.explorer))
    }

    fn graphs(&self) -> impl Iterator<Item = &Graph<B>> {
        self.shards.iter().map(|shard| &shard.graph).chain(self.lasso.iter().map(|lasso| &lasso.graph))
    }
}

impl<B: Bound> Search for Reach<'_, B> {
    fn advance(&mut self, leads: &mut Vec<Lead>) -> Result<bool, Exhausted> {
        if self.is_time_for_seeds() && (self.follow_seeds(leads)? || !leads.is_empty()) {
            return Ok(false);
        }
        if self.shards.len() > 1 && self.waiting() >= WORTH_A_THREAD * self.shards.len() {
            self.work_together()
        } else {
            self.work_alone()
        }
        let hits: Vec<Hit> = self.shards.iter_mut().flat_map(|shard| shard.watch.hits.drain(..)).collect();
        for Hit { goal, spot, ending } in hits {
            leads.push(Lead { goal, transitions: self.transitions_to(spot)?, ending });
        }
        self.shards.iter().try_for_each(|shard| shard.result)?;
        Ok(leads.is_empty()
            && self.waiting() == 0
            && self.shards.iter().all(|shard| shard.watch.seeds.len() == 0)
            && self.lasso.as_ref().is_none_or(Lasso::is_idle))
    }

    fn observe(&mut self, observer: &mut dyn Observer) -> Result<bool, Exhausted> {
        let shard = &mut self.shards[0];
        shard.absorb(&self.post);
        shard.result?;
        let Some(node) = shard.load_next() else { return Ok(true) };
        shard.explorer.journal = Some(Journal::default());
        shard.explorer.unfold(node)?;
        shard.explored += 1;
        let journal = shard.explorer.journal.take().unwrap_or_default();
        observer.state(shard.explorer.cells());
        journal.legs.iter().for_each(|leg| observer.taken(&leg.transition));
        journal.discards.iter().for_each(|(moves, why)| observer.discarded(moves, *why));
        shard.send(&self.post);
        self.budget.report(&self.stats())?;
        Ok(false)
    }

    fn close(&mut self, goal: usize) {
        self.shards.iter_mut().for_each(|shard| shard.watch.goals[goal] = None);
    }

    fn ask_again(&mut self, lead: &Lead) {
        self.shards.iter_mut().for_each(|shard| shard.watch.reported.retain(|&kind| kind != (lead.goal, lead.ending)));
    }

    fn seen(&self, goal: usize) -> Seen {
        let mut all = self.shards[0].watch.seen[goal].clone();
        for seen in self.shards[1..].iter().map(|shard| &shard.watch.seen[goal]) {
            all.occurs |= seen.occurs;
            for (((least, most), values), ((low, high), more)) in all.values.iter_mut().zip(&seen.values) {
                (*least, *most) = (*low.min(least), *high.max(most));
                values.extend(more.iter().cloned());
            }
        }
        all
    }

    fn outgrown(&self) -> Option<Knowledge> {
        self.explorers().filter(|explorer| explorer.outgrown).map(|explorer| explorer.knowledge.clone()).reduce(
            |mut all, other| {
                all.merge(&other);
                all
            },
        )
    }

    fn is_inexact(&self) -> bool {
        self.explorers().any(|explorer| explorer.inexact)
    }

    fn stats(&self) -> Stats {
        Stats {
            runs: 0,
            seconds: 0.0,
            states: self.graphs().map(|graph| graph.stored() as u64).sum(),
            explored: self
                .shards
                .iter()
                .map(|shard| shard.explored)
                .chain(self.lasso.iter().map(|lasso| lasso.explored))
                .sum(),
            transitions: self.explorers().map(|explorer| explorer.transitions).sum(),
            bytes: self
                .shards
                .iter()
                .map(Shard::bytes)
                .chain(self.lasso.iter().map(Lasso::bytes))
                .chain([self.post.bytes()])
                .sum::<usize>() as u64,
        }
    }

    fn discrete_states(&self) -> u64 {
        self.shards.iter().map(|shard| shard.graph.discrete_states() as u64).sum()
    }

    fn waiting(&self) -> usize {
        self.shards.iter().map(Shard::waiting).sum::<usize>() + self.post.held()
    }
}
