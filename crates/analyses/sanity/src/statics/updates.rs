//! Synchronisations in which one assignment undoes another.

use std::collections::BTreeMap;

use fusee_program::{Address, Expr, Storage};
use fusee_timed::{Edge, Network, Process, Synchronisation};

use super::bounds::fixed;
use super::name_at;
use crate::{Slip, edge_name};

/// An edge that gives a variable a value.
struct Writer<'a> {
    process: &'a Process,
    edge: &'a Edge,
    sync: &'a Synchronisation,
    value: &'a Expr,
    /// Whether its update reads what was there before, and so builds on it.
    reads: bool,
}

/// What an update assigns last to each variable, outside functions and conditions.
fn assignments<'a>(update: &'a Expr, found: &mut BTreeMap<Address, &'a Expr>) {
    match update {
        Expr::Sequence(parts) => parts.iter().for_each(|part| assignments(part, found)),
        Expr::Store(store) => found.extend(fixed(&store.address).map(|variable| (variable, &store.value))),
        Expr::StoreReal(two) => found.extend(fixed(&two[0]).map(|variable| (variable, &two[1]))),
        _ => {}
    }
}

impl Writer<'_> {
    /// For two on the same channel and variable, of which this one would run later.
    fn undoes(&self, earlier: &Writer) -> bool {
        // The guards of two receivers often exclude each other.
        let are_together = earlier.sync.sends || self.sync.broadcast && earlier.edge.guard.is_empty();
        are_together && !self.value.is_like(earlier.value) && self.process.cell != earlier.process.cell
    }
}

pub fn order_dependent_updates(network: &Network) -> Vec<Slip> {
    let program = &network.program;
    let mut writers: BTreeMap<(Address, Address), Vec<Writer>> = BTreeMap::new();
    for process in &network.processes {
        for (edge, sync) in process.edges.iter().filter_map(|edge| Some((edge, edge.sync.as_ref()?))) {
            let Some(channel) = fixed(&sync.channel) else { continue };
            let (mut assigned, read) = (BTreeMap::new(), program.effects(&edge.update).reads);
            assignments(&edge.update, &mut assigned);
            // A `meta` variable is there to be written over.
            assigned.retain(|&cell, _| program.variable_at(cell).is_some_and(|it| it.storage == Storage::State));
            for (cell, value) in assigned {
                let writer = Writer { process, edge, sync, value, reads: read.contains(&cell) };
                writers.entry((channel, cell)).or_default().push(writer);
            }
        }
    }
    let mut slips = Vec::new();
    for ((_, cell), mut writers) in writers {
        // The order in which they run.
        writers.sort_by_key(|writer| !writer.sync.sends);
        for (position, later) in writers.iter().enumerate().filter(|(_, later)| !later.sync.sends && !later.reads) {
            let Some(earlier) = writers[..position].iter().find(|earlier| later.undoes(earlier)) else { continue };
            let message = format!(
                "{} of {} writes over what {} of {} gives {} in the same synchronisation",
                edge_name(later.process, later.edge),
                later.process.template,
                edge_name(earlier.process, earlier.edge),
                earlier.process.template,
                name_at(network, &Expr::Address(cell)),
            );
            slips.push(Slip { message, span: later.edge.span });
        }
    }
    slips
}
