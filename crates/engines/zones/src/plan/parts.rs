//! A few processes of a network, with one that offers at any time all the messages that the others could.
//!
//! Whatever these processes do in the network, with its errors, they can do in the part. That needs the part to have
//! each process that writes what they read, that shares an urgent channel with them, or that can be committed while
//! they are: the others then only ever hold them back.

use std::collections::BTreeSet;

use fusee_program::{Address, Cells, Expr, Extent};
use fusee_timed::{Edge, Location, Network, Process, Synchronisation, Urgency};

use crate::tables::Tables;

/// Larger arrays of channels are not spelled out.
const MOST_OFFERS: usize = 512;

pub(crate) type Members = BTreeSet<usize>;

struct Footprint {
    reads: Cells,
    /// With the cell of its location.
    writes: Cells,
    /// The channels that it receives on, and those that it sends on.
    channels: [Cells; 2],
    urgent_channels: Cells,
    can_commit: bool,
}

pub(crate) struct Parts<'a> {
    network: &'a Network,
    footprints: Vec<Footprint>,
}

fn meet(one: &Cells, other: &Cells) -> bool {
    one.iter().any(|cells| other.overlaps(cells))
}

fn channels(sync: &Synchronisation) -> std::ops::Range<Address> {
    Extent::of(&sync.channel).cells(1)
}

impl Footprint {
    fn of(network: &Network, process: &Process) -> Self {
        let (mut reads, mut writes) = (Cells::new(), Cells::from_iter(Some(process.cell..process.cell + 1)));
        let invariants = process.locations.iter().flat_map(|location| &location.invariant).map(|one| &one.expr);
        for effects in
            invariants.chain(process.edges.iter().flat_map(Edge::expressions)).map(|one| network.program.effects(one))
        {
            reads.extend(effects.reads);
            writes.extend(effects.writes);
        }
        let used = |is_meant: &dyn Fn(&Synchronisation) -> bool| {
            process.edges.iter().flat_map(|edge| &edge.sync).filter(|sync| is_meant(sync)).map(channels).collect()
        };
        Self {
            reads,
            writes,
            channels: [false, true].map(|sends| used(&|sync| sync.sends == sends)),
            urgent_channels: used(&|sync| sync.urgent),
            can_commit: process.locations.iter().any(|location| location.urgency == Urgency::Committed),
        }
    }

    fn needs(&self, other: &Self) -> bool {
        meet(&other.writes, &self.reads)
            // A computed channel spans cells of other kinds too, and an offer on an urgent one would stop time.
            || other.channels.iter().any(|channels| meet(channels, &self.urgent_channels))
            || self.can_commit && other.can_commit
    }

    fn talks_to(&self, other: &Self) -> bool {
        meet(&self.channels[0], &other.channels[1]) || meet(&self.channels[1], &other.channels[0])
    }
}

impl<'a> Parts<'a> {
    /// Nothing where any process can influence any other.
    pub fn of(tables: &Tables<'a>) -> Option<Self> {
        let network = tables.network;
        let has_hooks = [&network.before_update, &network.after_update].iter().any(|hook| **hook != Expr::NOTHING);
        let footprints = || network.processes.iter().map(|process| Footprint::of(network, process)).collect();
        (!tables.has_priorities && !tables.has_stopwatches && !has_hooks)
            .then(|| Self { network, footprints: footprints() })
    }

    /// These, and all that they need.
    pub fn closed(&self, mut members: Members) -> Members {
        let mut pending: Vec<usize> = members.iter().copied().collect();
        while let Some(member) = pending.pop().filter(|_| members.len() < self.footprints.len()) {
            let needed =
                (0..self.footprints.len()).filter(|&other| self.footprints[member].needs(&self.footprints[other]));
            pending.extend(needed.filter(|&other| members.insert(other)));
        }
        members
    }

    /// The least part that decides the values of these cells.
    pub fn behind(&self, cells: &Cells) -> Members {
        self.closed(
            (0..self.footprints.len()).filter(|&process| meet(&self.footprints[process].writes, cells)).collect(),
        )
    }

    /// With the processes that the most of these talk to.
    pub fn widened(&self, members: &Members) -> Members {
        let partners = |other: usize| {
            members.iter().filter(|&&one| self.footprints[one].talks_to(&self.footprints[other])).count()
        };
        let outside: Vec<_> =
            (0..self.footprints.len()).filter(|one| !members.contains(one)).map(|one| (one, partners(one))).collect();
        let most = outside.iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
        self.closed(
            outside
                .iter()
                .filter(|(_, count)| *count == most)
                .map(|&(one, _)| one)
                .chain(members.iter().copied())
                .collect(),
        )
    }

    pub fn network(&self, members: &Members) -> Option<Network> {
        let whole = self.network;
        let others =
            || (0..whole.processes.len()).filter(|one| !members.contains(one)).map(|one| &whole.processes[one]);
        let (stand_in, mut offered, mut edges) = (others().next()?, BTreeSet::new(), Vec::new());
        for edge in others().flat_map(|process| &process.edges) {
            // Nobody waits for those who hear a broadcast.
            let Some(sync) = edge.sync.as_ref().filter(|sync| sync.sends || !sync.broadcast) else { continue };
            let is_met = |channel: &Address| {
                members.iter().any(|&one| self.footprints[one].channels[usize::from(!sync.sends)].contains(channel))
            };
            // An offer on a cell of another kind must not hide the offer of that kind.
            let is_new = |&channel: &Address| offered.insert((channel, sync.sends, sync.broadcast));
            for channel in channels(sync).filter(is_met).filter(is_new) {
                let sync = Some(Synchronisation { channel: Expr::Address(channel), urgent: false, ..sync.clone() });
                let (selects, guard, update_text, weights, stages) = Default::default();
                let (update, drawn, span) = (Expr::NOTHING, vec![edges.len()], edge.span);
                edges.push(Edge {
                    source: 0,
                    target: 0,
                    selects,
                    guard,
                    sync,
                    update,
                    update_text,
                    drawn,
                    weights,
                    stages,
                    span,
                });
            }
        }
        let anywhere = Location {
            urgency: Urgency::Ordinary,
            invariant: Vec::new(),
            exit_rate: None,
            ..stand_in.locations[0].clone()
        };
        let (name, template, cell) = (stand_in.name.clone(), String::new(), stand_in.cell);
        let mut processes: Vec<_> = members.iter().map(|&one| whole.processes[one].clone()).collect();
        processes.push(Process { name, template, cell, priority: stand_in.priority, locations: vec![anywhere], edges });
        let mut program = whole.program.clone();
        program.memory[cell] = 0;
        // What only the others read is no tally, and may overflow.
        program.forget_meta();
        (offered.len() <= MOST_OFFERS).then(|| Network {
            program,
            processes,
            clocks: whole.clocks.clone(),
            real_starts: whole.real_starts.clone(),
            channel_priorities: whole.channel_priorities.clone(),
            before_update: Expr::NOTHING,
            after_update: Expr::NOTHING,
            refusals: Vec::new(),
        })
    }
}
