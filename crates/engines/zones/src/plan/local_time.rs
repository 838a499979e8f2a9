//! Local time, after Govind, Herbreteau, Srivathsan and Walukiewicz.
//!
//! Processes keep their own time, and agree on it only when they meet, so independent actions lead to the same zone
//! in any order. Processes that share a clock share a time. A shared variable has a time too, and to use it is to meet
//! it. Every run in global time is also a run in local time, whatever the grouping, so what this cannot reach is
//! unreachable.

use std::collections::{BTreeMap, BTreeSet};

use fusee_program::{Address, Cells};

use crate::tables::{Action, Tables};

pub(crate) struct LocalTimes {
    pub count: usize,
    /// How many of the times are those of processes with clocks.
    pub clocked: usize,
    pub of_process: Vec<u32>,
    pub of_clock: Vec<u32>,
    /// The times that each action meets.
    pub of_action: Vec<Vec<u32>>,
}

fn touched(action: &Action) -> Cells {
    &(&action.guard_effects.reads | &action.update_effects.reads) | &action.update_effects.writes
}

impl LocalTimes {
    pub fn new(tables: &Tables) -> Self {
        let network = tables.network;
        let mut used: Vec<Cells> = Vec::new();
        for (process, automaton) in network.processes.iter().zip(&tables.processes) {
            let invariants = process.locations.iter().flat_map(|location| &location.invariant);
            let invariants = invariants.flat_map(|condition| network.program.effects(&condition.expr).reads);
            used.push(tables.actions[automaton.actions.clone()].iter().flat_map(touched).chain(invariants).collect());
        }

        let (mut leaders, mut owners): (Vec<usize>, _) = ((0..used.len()).collect(), vec![None; tables.clocks.count()]);
        for (process, cells) in used.iter().enumerate() {
            for clock in tables.clocks.among(cells) {
                let (one, other) = (leaders[process], leaders[*owners[clock as usize].get_or_insert(process)]);
                leaders.iter_mut().filter(|leader| **leader == one).for_each(|leader| *leader = other);
            }
        }
        let distinct: Vec<usize> = leaders.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let of_process: Vec<u32> =
            leaders.iter().map(|leader| distinct.partition_point(|other| other < leader) as u32).collect();
        let of_clock: Vec<u32> = owners.iter().map(|owner| owner.map_or(0, |process| of_process[process])).collect();
        let clocked = owners.iter().flatten().map(|&process| of_process[process]).collect::<BTreeSet<_>>().len();

        // Variables with the same users get one time.
        let written: Cells =
            tables.actions.iter().flat_map(|action| action.update_effects.writes.iter().cloned()).collect();
        let mut classes = BTreeMap::<BTreeSet<u32>, Cells>::new();
        let mut cuts: Vec<Address> = used
            .iter()
            .flat_map(Cells::iter)
            .flat_map(|cells| [cells.start, cells.end])
            .filter(|&cut| cut >= 0)
            .chain([0])
            .collect();
        cuts.sort_unstable();
        cuts.dedup();
        for cells in cuts.windows(2).map(|cut| cut[0]..cut[1]).filter(|cells| written.overlaps(cells)) {
            let users: BTreeSet<u32> =
                used.iter().zip(&of_process).filter(|(used, _)| used.overlaps(&cells)).map(|(_, &time)| time).collect();
            if users.len() > 1 {
                classes.entry(users).or_default().insert(cells);
            }
        }
        let meets = |action: &Action| {
            let touched = touched(action);
            let variables =
                (distinct.len() as u32..).zip(classes.values()).filter(|(_, cells)| !(&touched & *cells).is_empty());
            std::iter::once(of_process[action.process]).chain(variables.map(|(time, _)| time)).collect()
        };
        let of_action = tables.actions.iter().map(meets).collect();
        Self { count: distinct.len() + classes.len(), clocked, of_process, of_clock, of_action }
    }
}
