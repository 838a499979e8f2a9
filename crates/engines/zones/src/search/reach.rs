//! Visits every reachable state.
//!
//! The work goes in rounds. In each, every shard stores what it was sent and expands some of its own nodes; between
//! rounds the batches change hands. So no state is ever locked, and the course of a search does not depend on timing.

use std::sync::Arc;

use fusee_core::{Budget, Exhausted, Stats};
use fusee_timed::Transition;
use rayon::prelude::*;

use super::lasso::Lasso;
use super::shard::{Hit, Shard};
use super::{Goal, Lead, Order, Search, Seen};
use crate::Observer;
use crate::explorer::{Explorer, Journal};
use crate::plan::{Knowledge, Plan, Time};
use crate::store::{Batch, Graph, Origin};
use crate::tables::Tables;
use crate::zone::Bound;

/// How many nodes a shard expands in a round, alone and beside others.
const ROUND: usize = 32;
const PARALLEL_ROUND: usize = 2048;
/// How many transitions a shard takes in one call of [`Search::advance`], alone and beside others.
const SLICE: u64 = 1 << 10;
const PARALLEL_SLICE: u64 = 1 << 17;
/// Waking a thread is not worth it for fewer waiting nodes.
const WORTH_A_THREAD: usize = 512;

pub(super) struct Reach<'a, B> {
    tables: &'a Tables<'a>,
    plan: Arc<Plan>,
    budget: Budget<'a>,
    shards: Vec<Shard<'a, B>>,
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
        let shards =
            (0..shards).map(|index| Shard::new(tables, &plan, goals, order, (index, shards), budget)).collect();
        let lasso = match goals {
            [Goal::Stay { within, .. }] => Some(Lasso::new(tables, &plan, *within, order, budget)),
            _ => None,
        };
        let mut search = Self { tables, plan, budget, shards, lasso };
        let first = &mut search.shards[0];
        let from_the_start = matches!(goals, [Goal::Stay { premise: None, .. }]);
        first.explorer.delays_on_arrival = !from_the_start;
        first.start();
        if from_the_start {
            // The initial state is then the only seed, and nothing else is reached.
            let sent = first.explorer.outlet.batches.iter_mut().find(|batch| batch.len() > 0);
            sent.into_iter().for_each(|batch| std::mem::swap(batch, &mut first.watch.seeds));
        }
        search.exchange();
        search
    }

    fn exchange(&mut self) {
        for from in 0..self.shards.len() {
            for to in 0..self.shards.len() {
                let sent = std::mem::take(&mut self.shards[from].explorer.outlet.batches[to]);
                self.shards[from].explorer.outlet.batches[to] =
                    std::mem::replace(&mut self.shards[to].inbox[from], sent);
            }
        }
    }

    fn is_wide(&self) -> bool {
        self.shards.len() > 1 && self.waiting() >= WORTH_A_THREAD * self.shards.len()
    }

    /// Stops early when something needs attention.
    fn rounds(&mut self, parallel: bool) {
        let effort = |shard: &Shard<B>| shard.explorer.effort() + shard.explored;
        let end = effort(&self.shards[0]) + if parallel { PARALLEL_SLICE } else { SLICE };
        let is_calm =
            |shard: &Shard<B>| shard.watch.hits.is_empty() && shard.result.is_ok() && !shard.explorer.outgrown;
        for _ in 0..SLICE {
            if self.waiting() == 0
                || effort(&self.shards[0]) > end
                || !self.shards.iter().all(is_calm)
                || parallel && !self.is_wide()
            {
                break;
            }
            match parallel {
                true => self.shards.par_iter_mut().for_each(|shard| shard.round(PARALLEL_ROUND)),
                false => self.shards.iter_mut().for_each(|shard| shard.round(ROUND)),
            }
            self.exchange();
        }
    }

    /// Computes the way to a state again, from which successor of its parent each node was.
    fn transitions_to(&self, spot: Origin) -> Result<Vec<Transition>, Exhausted> {
        let mut chain = vec![spot];
        while let Some(last) = chain.last().filter(|last| last.node != Origin::START.node) {
            chain.push(self.shards[last.shard()].graph.origin(last.node));
        }
        let mut transitions = Vec::new();
        // Only a proof is wanted from a relaxed search.
        if chain.len() == 1 || self.plan.time != Time::Global {
            return Ok(transitions);
        }
        let mut explorer = Explorer::<B>::new(self.tables, &self.plan, self.budget, 1);
        let mut graph = Graph::new(self.plan.level, self.plan.covering, self.plan.extrapolates_when_storing());
        let mut sent = Batch::default();
        explorer.start()?;
        for pair in chain.windows(2).rev() {
            let (wanted, node) = (pair[0].ordinal(), pair[1].ordinal());
            std::mem::swap(&mut sent, &mut explorer.outlet.batches[0]);
            explorer.outlet.batches[0].truncate(0);
            let state = (0..sent.len()).map(|at| sent.get(at)).find(|state| state.origin.ordinal() == node);
            let state = state.expect("a state has the same successors each time");
            explorer.load(state.key, graph.abstracted(&state));
            explorer.journal = Some(Journal::default());
            // For each successor, the transient state that it follows, or 0.
            let mut parents = vec![0];
            explorer.unfold(Origin::new(0, 0), |explorer, spot| {
                parents.resize(explorer.origin.ordinal() as usize + 1, spot.ordinal());
                Ok(())
            })?;
            let legs = explorer.journal.take().unwrap_or_default().legs;
            let ordinals = std::iter::successors(Some(wanted), |&ordinal| Some(parents[ordinal as usize]));
            let start = transitions.len();
            transitions.extend(
                ordinals
                    .take_while(|&ordinal| ordinal > 0)
                    .map(|ordinal| legs[ordinal as usize - 1].transition.clone()),
            );
            transitions[start..].reverse();
        }
        Ok(transitions)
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
        if self.follow_seeds(leads)? || !leads.is_empty() {
            return Ok(false);
        }
        if self.is_wide() {
            { self.budget }.in_parallel(|| self.rounds(true))
        } else {
            self.rounds(false)
        }
        let hits: Vec<Hit> = self.shards.iter_mut().flat_map(|shard| shard.watch.hits.drain(..)).collect();
        for Hit { goal, spot, ending } in hits {
            leads.push(Lead { goal, transitions: self.transitions_to(spot)?, ending });
        }
        self.shards.iter().try_for_each(|shard| shard.result)?;
        Ok(leads.is_empty() && self.waiting() == 0 && self.shards.iter().all(|shard| shard.watch.seeds.len() == 0))
    }

    fn observe(&mut self, observer: &mut dyn Observer) -> Result<(), Exhausted> {
        while self.outgrown().is_none() {
            let shard = &mut self.shards[0];
            shard.absorb();
            shard.result?;
            let Some(node) = shard.load_next() else { break };
            shard.explorer.journal = Some(Journal::default());
            shard.explorer.unfold(node, |_, _| Ok(()))?;
            shard.explored += 1;
            let journal = shard.explorer.journal.take().unwrap_or_default();
            observer.state(shard.explorer.cells());
            journal.legs.iter().for_each(|leg| observer.taken(&leg.transition));
            journal.discards.iter().for_each(|(moves, why)| observer.discarded(moves, *why));
            self.exchange();
            self.budget.report(&self.stats())?;
        }
        Ok(())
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
            seconds: 0.0,
            states: self.graphs().map(|graph| graph.stored() as u64).sum(),
            explored: self
                .shards
                .iter()
                .map(|shard| shard.explored)
                .chain(self.lasso.iter().map(|lasso| lasso.explored))
                .sum(),
            transitions: self.explorers().map(|explorer| explorer.transitions).sum(),
            bytes: self.shards.iter().map(Shard::bytes).chain(self.lasso.iter().map(Lasso::bytes)).sum::<usize>()
                as u64,
        }
    }

    fn discrete_states(&self) -> u64 {
        self.shards.iter().map(|shard| shard.graph.discrete_states() as u64).sum()
    }

    fn waiting(&self) -> usize {
        self.shards.iter().map(Shard::waiting).sum()
    }
}
