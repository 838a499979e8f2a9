//! Decides when to collect garbage, to reorder, and to let others run.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fusee_core::Exhausted;

use super::sift::Sifter;
use super::table::{Edge, MAX_NODES};
use super::{Kernel, Outcome, Stop};

/// Below this many nodes, garbage is worth more as cached results than its room is.
const ROOMY: usize = 1 << 19;
/// An operation that blows up is the best sign of a bad order, and earns this many times the sifting.
const CROWDED_EFFORT: u64 = 4;
const MOST_FUTILE_SIFTINGS: u32 = 2;
const PAUSES_BETWEEN_REPORTS: u64 = 32;

#[derive(Clone, Copy, Debug, Default)]
pub struct Upkeep {
    pub steps_between_pauses: u64,
    /// The nodes at which garbage is first collected.
    pub first_collection: usize,
    /// After that, there is room for this many nodes for each that lives.
    pub room: usize,
    /// The live nodes at which variables are first reordered.
    pub first_sifting: usize,
    /// The nodes that sifting may visit without gain, for each step of other work.
    pub sifting_effort: f64,
    /// The share of the nodes that a new order must save. It costs the cache, and may suit only the present diagrams.
    pub least_gain: f64,
    /// Collects and sifts as often as it can.
    #[cfg(test)]
    pub is_restless: bool,
}

impl Upkeep {
    /// An order that was chosen with knowledge of the problem is changed later, and with less effort.
    pub fn new(has_order: bool) -> Self {
        Self {
            steps_between_pauses: 2000,
            first_collection: 1 << 15,
            room: 3,
            first_sifting: if has_order { 100_000 } else { 5000 },
            sifting_effort: if has_order { 0.2 } else { 1.0 },
            least_gain: 0.15,
            #[cfg(test)]
            is_restless: false,
        }
    }
}

#[derive(Default)]
pub struct Schedule {
    upkeep: Upkeep,
    collect_at: usize,
    sift_at: usize,
    /// The work at the last sifting.
    sifted_at: u64,
    /// The visits that it took.
    sifting_cost: u64,
    /// How many siftings in a row were in vain. Each halves the effort.
    futile_siftings: u32,
    /// For each pair of levels, the times in a row that sifting it gained nothing.
    failures: Vec<u8>,
    /// The work when the cache last grew.
    cache_grown_at: u64,
    pauses: u64,
}

impl Schedule {
    pub fn new(upkeep: Upkeep) -> Self {
        Self { upkeep, collect_at: upkeep.first_collection, sift_at: upkeep.first_sifting, ..Self::default() }
    }
}

impl Kernel<'_> {
    #[cold]
    pub(super) fn pause(&mut self) -> Option<()> {
        if self.stop.is_none() {
            self.stop = self.reason_to_stop();
        }
        if self.stop.is_some() {
            return None;
        }
        let store = &mut self.store;
        self.pause_at = (store.work + store.schedule.upkeep.steps_between_pauses).min(self.give_up_at);
        // An operation that makes few nodes can still need many results, and takes exponential time without them.
        let entries = store.table.cache_entries();
        if store.work - store.schedule.cache_grown_at > 4 * entries as u64 && entries < 8 * store.table.nodes().len() {
            store.table.grow_cache(2 * entries);
            store.schedule.cache_grown_at = store.work;
        }
        Some(())
    }

    fn reason_to_stop(&mut self) -> Option<Stop> {
        self.store.schedule.pauses += 1;
        let is_report_due = self.store.schedule.pauses.is_multiple_of(PAUSES_BETWEEN_REPORTS);
        let permission = if is_report_due { self.turn.report(&self.store.stats()) } else { self.turn.proceed() };
        let nodes = self.store.table.nodes().len();
        match permission {
            Err(reason) => Some(Stop::Exhausted(reason)),
            Ok(()) if nodes > MAX_NODES => Some(Stop::Exhausted(Exhausted::Memory)),
            Ok(()) if self.store.work >= self.give_up_at => Some(Stop::TooCostly),
            Ok(()) => (nodes > self.crowded_at).then_some(Stop::Crowded),
        }
    }

    /// Comes before each operation.
    pub(super) fn prepare(&mut self) -> Outcome<()> {
        if self.store.table.nodes().len() >= self.store.schedule.collect_at {
            self.tidy(false)?;
        }
        self.crowded_at = 4 * self.store.schedule.collect_at;
        Ok(())
    }

    /// Comes after an operation has stopped, and tells whether to try it again.
    pub(super) fn recover(&mut self) -> Outcome<bool> {
        match self.stop.take().expect("an operation stops for a reason") {
            Stop::Exhausted(Exhausted::Memory) => {
                self.collect();
                Err(Exhausted::Memory)
            }
            Stop::Exhausted(reason) => Err(reason),
            Stop::TooCostly => Ok(false),
            Stop::Crowded => {
                self.crowded_at *= 4;
                self.store.schedule.collect_at *= 2;
                self.tidy(true).map(|()| true)
            }
        }
    }

    fn tidy(&mut self, is_crowded: bool) -> Outcome<()> {
        self.collect();
        let (live, schedule) = (self.store.table.nodes().len(), &mut self.store.schedule);
        #[cfg(test)]
        if schedule.upkeep.is_restless {
            schedule.collect_at = live + schedule.upkeep.first_collection;
            return self.sift(u64::MAX);
        }
        let earned = ((self.store.work - schedule.sifted_at) as f64 * schedule.upkeep.sifting_effort) as u64;
        let futile = schedule.futile_siftings;
        let is_overdue = live >= schedule.upkeep.first_sifting && earned >> futile > 4 * schedule.sifting_cost;
        let result = if is_crowded || is_overdue || live >= schedule.sift_at {
            self.sift(if is_crowded { CROWDED_EFFORT * earned } else { earned >> futile })
        } else {
            Ok(())
        };
        let (live, schedule) = (self.store.table.nodes().len(), &mut self.store.schedule);
        schedule.collect_at = (2 * schedule.collect_at).min(ROOMY).max(schedule.upkeep.room * live).min(MAX_NODES);
        result
    }

    fn change_roots(&mut self, change: impl FnOnce(&mut Self, &mut [Edge])) {
        self.store.roots.retain(|root| Arc::strong_count(root) > 1);
        let mut edges: Vec<Edge> = self.store.roots.iter().map(|root| root.load(Relaxed)).collect();
        change(self, &mut edges);
        self.store.roots.iter().zip(edges).for_each(|(root, edge)| root.store(edge, Relaxed));
    }

    fn collect(&mut self) {
        self.change_roots(|kernel, roots| kernel.store.table.collect(roots));
    }

    /// There must be no garbage.
    fn sift(&mut self, allowance: u64) -> Outcome<()> {
        let mut result = Ok(());
        self.change_roots(|Kernel { store, turn, .. }, roots| {
            let families = store.variable_at.iter().step_by(2).map(|&variable| store.families[variable as usize / 2]);
            let mut sifter = Sifter::new(&store.table, roots, families.collect(), turn);
            store.schedule.failures.resize(store.families.len(), 0);
            result = sifter.sift(allowance, &mut store.schedule.failures);
            store.schedule.sifting_cost = sifter.visits();
            if sifter.size() as f64 > (1.0 - store.schedule.upkeep.least_gain) * store.table.nodes().len() as f64 {
                store.schedule.futile_siftings = MOST_FUTILE_SIFTINGS.min(store.schedule.futile_siftings + 1);
                return;
            }
            store.schedule.futile_siftings = 0;
            let old_levels = sifter.finish(&mut store.table, roots);
            let failures = old_levels.iter().step_by(2).map(|&old| store.schedule.failures[old as usize / 2]);
            store.schedule.failures = failures.collect();
            store.variable_at = old_levels.iter().map(|&old| store.variable_at[old as usize]).collect();
            for (level, &variable) in store.variable_at.iter().enumerate() {
                store.level_of[variable as usize] = level as u32;
            }
        });
        let schedule = &mut self.store.schedule;
        schedule.sifted_at = self.store.work;
        schedule.sift_at = (2 * self.store.table.nodes().len()).max(schedule.upkeep.first_sifting);
        result
    }
}
