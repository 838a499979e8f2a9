//! One thread's share of a search: the states whose keys hash to it.

use std::sync::Arc;

use fusee_core::{Budget, Exhausted};

use super::guide::Novelty;
use super::post::Post;
use super::queue::Queue;
use super::{Dive, Ending, Gauge, Goal, Guide, Order, Region, Seen};
use crate::explorer::{Explorer, Sorter, Truth};
use crate::plan::{Plan, Time};
use crate::store::{Batch, Graph, Origin, Pool, ZoneId};
use crate::tables::Tables;
use crate::zone::Bound;

/// How many states are fetched from memory together.
const FETCHED_TOGETHER: usize = 32;
/// Fewer stay in the cache.
const WORTH_FETCHING: usize = 1 << 15;
/// With more clocks, storing one zone takes long enough to look at the budget each time.
const LARGE_ZONE: usize = 64;
/// Successors are stored before they outgrow the cache.
const OUTLET_BYTES: usize = 1 << 17;

pub(super) struct Hit {
    pub goal: Option<usize>,
    pub spot: Origin,
    pub ending: Ending,
}

/// Looks at each state that is expanded.
pub(super) struct Watch<'a, B> {
    pub goals: Vec<Option<Goal<'a>>>,
    pub seen: Vec<Seen>,
    pub hits: Vec<Hit>,
    /// The kinds of hit that are not wanted again.
    pub reported: Vec<(Option<usize>, Ending)>,
    /// The states that satisfy a premise.
    pub seeds: Batch<B>,
}

#[repr(align(128))]
pub(super) struct Shard<'a, B> {
    index: usize,
    plan: Arc<Plan>,
    order: Order,
    guide: Option<&'a Guide>,
    novelty: Novelty,
    sorter: Option<Sorter<B>>,
    pub explorer: Explorer<'a, B>,
    pub graph: Graph<B>,
    pub watch: Watch<'a, B>,
    inbox: Vec<Batch<B>>,
    /// Empty batches, to be sent again.
    spare: Vec<Batch<B>>,
    waiting: Queue,
    /// Under local time, the zone to expand for each node.
    local_zones: Vec<ZoneId>,
    local_pool: Pool,
    pub explored: u64,
    pub result: Result<(), Exhausted>,
}

impl<'a, B: Bound> Shard<'a, B> {
    pub fn new(
        tables: &'a Tables<'a>,
        plan: &Arc<Plan>,
        goals: &[Goal<'a>],
        order: Order,
        (index, shards): (usize, usize),
        budget: Budget<'a>,
    ) -> Self {
        let nothing_seen = |goal: &Goal| match goal {
            Goal::Measure { gauges, .. } => {
                Seen { occurs: false, values: vec![((i64::MAX, i64::MIN), Default::default()); gauges.len()] }
            }
            _ => Seen::default(),
        };
        Self {
            index,
            plan: plan.clone(),
            order,
            guide: match order {
                Order::Dive(Dive { towards: Some(goal), .. }) => goals[goal].sought().map(|region| region.guide),
                _ => None,
            },
            novelty: Novelty::default(),
            sorter: (!plan.symmetry.swaps.is_empty()).then(|| Sorter::new(plan, tables.network.program.memory.state())),
            explorer: Explorer::new(tables, plan, budget, shards),
            graph: Graph::new(plan.level, plan.covering, plan.extrapolates_when_storing()),
            watch: Watch {
                goals: goals.iter().cloned().map(Some).collect(),
                seen: goals.iter().map(nothing_seen).collect(),
                hits: Vec::new(),
                reported: Vec::new(),
                seeds: Batch::default(),
            },
            inbox: Vec::new(),
            spare: Vec::new(),
            waiting: Queue::new(order),
            local_zones: Vec::new(),
            local_pool: Pool::new(),
            explored: 0,
            result: Ok(()),
        }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub fn bytes(&self) -> usize {
        let batches =
            self.spare.iter().chain(&self.explorer.outlet).chain([&self.watch.seeds]).map(Batch::bytes).sum::<usize>();
        self.graph.bytes() + self.waiting.bytes() + self.novelty.bytes() + self.local_pool.bytes() + batches
    }

    pub fn start(&mut self) {
        self.result = self.explorer.start();
        self.watch.note_fault(&mut self.explorer, Origin::START);
    }

    /// Whether it has nothing to report.
    pub fn is_calm(&self) -> bool {
        self.watch.hits.is_empty() && self.result.is_ok() && !self.explorer.outgrown
    }

    /// Stores what has come in, expands up to `most` nodes, and sends their successors.
    pub fn round(&mut self, post: &Post<B>, most: usize) {
        self.absorb(post);
        self.explorer.stored_bytes = self.graph.bytes() * self.explorer.outlet.len();
        for done in 0..self.waiting.quota(most) {
            if done % FETCHED_TOGETHER == 0 && self.graph.stored() > WORTH_FETCHING {
                self.graph.fetch_nodes(self.waiting.upcoming(FETCHED_TOGETHER));
            }
            let Some(node) = self.load_next() else { break };
            self.waiting.distance = self.guide.map_or(0, |guide| guide.distance(&mut self.explorer));
            if let Order::Dive(Dive { newest_first: false, .. }) = self.order {
                self.waiting.distance = self.novelty.rank(self.waiting.distance, self.explorer.cells());
            }
            self.explored += 1;
            self.result = self
                .result
                .and_then(|()| self.explorer.unfold(node))
                .and_then(|()| self.watch.look(&mut self.explorer, node));
            if self.result.is_err() || self.explorer.outlet.iter().map(Batch::used_bytes).sum::<usize>() > OUTLET_BYTES
            {
                break;
            }
        }
        self.send(post);
    }

    pub fn send(&mut self, post: &Post<B>) {
        for (shard, batch) in self.explorer.outlet.iter_mut().enumerate().filter(|(_, batch)| batch.len() > 0) {
            post.send(shard, std::mem::replace(batch, self.spare.pop().unwrap_or_default()));
        }
    }

    pub fn absorb(&mut self, post: &Post<B>) {
        post.collect(self.index, &mut self.inbox);
        for mut batch in self.inbox.drain(..) {
            if let Some(sorter) = &mut self.sorter {
                let mut given = std::mem::replace(&mut batch, self.spare.pop().unwrap_or_default());
                self.explorer.inexact |=
                    !(0..given.len()).all(|position| sorter.sort(&given.get(position), &mut batch));
                given.truncate(0);
                self.spare.push(given);
            }
            for position in 0..batch.len() {
                if position % FETCHED_TOGETHER == 0 {
                    self.graph.fetch(&batch, position..position + FETCHED_TOGETHER);
                }
                let sent = batch.get(position);
                if sent.zone.slots > LARGE_ZONE {
                    self.explorer.stored_bytes = (self.graph.bytes() + batch.bytes()) * self.explorer.outlet.len();
                    self.result = self.result.and_then(|()| self.explorer.proceed());
                    if self.result.is_err() {
                        return;
                    }
                }
                let Some(id) = self.graph.admit(&sent) else { continue };
                // A waiting node may be nearer to the start than the one that covers it.
                self.waiting.push(id, self.graph.link(id, self.order != Order::Shortest));
                if let Some(local) = sent.local {
                    if local.magnitude() > B::LIMIT / 4 {
                        self.result = Err(Exhausted::Memory);
                    }
                    self.local_zones.resize(self.local_zones.len().max(id.node as usize + 1), 0);
                    self.local_zones[id.node as usize] = self.local_pool.acquire(local);
                }
            }
            batch.truncate(0);
            if self.spare.len() < 2 * self.explorer.outlet.len() {
                self.spare.push(batch);
            }
        }

        if self.graph.is_full() {
            self.result = Err(Exhausted::Memory);
        }
    }

    /// Loads the next node that is not covered into the explorer.
    #[inline]
    pub fn load_next(&mut self) -> Option<Origin> {
        loop {
            let id = self.waiting.pop()?;
            let local = (self.plan.time == Time::Local).then(|| self.local_zones[id.node as usize]);
            let node = self
                .graph
                .get(id)
                .map(|(key, zone)| self.explorer.load(key, local.map_or(zone, |local| self.local_pool.get(local))));
            local.inspect(|&local| self.local_pool.release(local));
            if node.is_some() {
                self.graph.mark_done(id);
                return Some(Origin::new(self.index, id.node));
            }
            self.graph.recycle(id);
        }
    }
}

impl<B: Bound> Watch<'_, B> {
    #[cold]
    pub fn hit(&mut self, goal: Option<usize>, spot: Origin, ending: Ending) {
        if !self.reported.contains(&(goal, ending)) {
            self.reported.push((goal, ending));
            self.hits.push(Hit { goal, spot, ending });
        }
    }

    #[inline(always)]
    fn note_fault(&mut self, explorer: &mut Explorer<B>, spot: Origin) {
        if let Some(fault) = explorer.fault.take() {
            self.hit(None, spot, Ending::Errs(fault));
        }
    }

    #[inline]
    fn look(&mut self, explorer: &mut Explorer<B>, spot: Origin) -> Result<(), Exhausted> {
        self.note_fault(explorer, spot);
        for index in 0..self.goals.len() {
            let Some(Region { test, truth: wanted, .. }) = self.goals[index].as_ref().and_then(Goal::sought) else {
                continue;
            };
            explorer.each_part(test, &mut |explorer, truth| match truth {
                Truth::Is(truth) if truth == wanted => self.meet(explorer, index, spot),
                Truth::Is(_) => {}
                Truth::Faults(fault) => self.hit(Some(index), spot, Ending::Faults(fault)),
            })?;
        }
        Ok(())
    }

    /// The window lies in the region of a goal.
    fn meet(&mut self, explorer: &mut Explorer<B>, index: usize, spot: Origin) {
        self.seen[index].occurs = true;
        match &self.goals[index] {
            Some(Goal::Stay { .. }) => explorer.export(spot, &mut self.seeds),
            Some(Goal::Measure { gauges, .. }) => {
                for position in 0..gauges.len() {
                    let Some(Goal::Measure { gauges, .. }) = &self.goals[index] else { return };
                    if let Some(ending) = read(explorer, (position, gauges[position]), &mut self.seen[index]) {
                        self.hit(Some(index), spot, ending);
                    }
                }
            }
            _ => self.hit(Some(index), spot, Ending::Reaches),
        }
    }
}

fn read<B: Bound>(explorer: &mut Explorer<B>, (position, gauge): (usize, Gauge), seen: &mut Seen) -> Option<Ending> {
    let value = match explorer.run(gauge.routine) {
        Ok(value) => value,
        Err(fault) => return Some(Ending::Faults(fault)),
    };
    let (low, high) = match gauge.limit {
        None => (2 * i64::from(value), 2 * i64::from(value)),
        Some(limit) => {
            let (low, high) = explorer.halves_of(value);
            (low.min(2 * limit + 1), high.min(2 * limit + 1))
        }
    };
    let ((least, most), all) = &mut seen.values[position];
    (*least, *most) = (low.min(*least), high.max(*most));
    if gauge.keeps_all && all.get(&low).is_none_or(|known| *known.end() < high) {
        all.insert(low..=high);
    }
    gauge.limit.filter(|limit| gauge.reports_excess && high > 2 * limit).map(|_| Ending::Exceeds(position))
}
