//! Who sends and who receives on each channel.

use std::collections::{BTreeMap, BTreeSet};

use fusee_program::{Address, Expr, Extent};
use fusee_timed::{Edge, Network, Process, Synchronisation};

use super::bounds::{Bounds, fixed};
use super::{common_to_template, name_at};
use crate::Slip;

/// For each channel and whether it is sent on, the cells of up to two of the processes that may do so.
pub(crate) struct Ends(BTreeMap<(bool, Address), BTreeSet<Address>>);

fn add_user(users: &mut BTreeSet<Address>, process: Address) {
    if users.len() < 2 {
        users.insert(process);
    }
}

impl Ends {
    pub fn of(network: &Network) -> Self {
        Self::among(network.processes.iter().flat_map(|process| process.edges.iter().map(move |edge| (process, edge))))
    }

    pub fn among<'a>(edges: impl Iterator<Item = (&'a Process, &'a Edge)>) -> Self {
        // Many processes may index one long array, which is then gone through once.
        let mut by_extent = BTreeMap::new();
        for (process, sync) in edges.filter_map(|(process, edge)| Some((process, edge.sync.as_ref()?))) {
            let Extent { first, last } = Extent::of(&sync.channel);
            add_user(by_extent.entry((sync.sends, first, last)).or_default(), process.cell);
        }
        let mut ends = BTreeMap::new();
        for ((sends, first, last), users) in by_extent {
            for channel in first..=last {
                users.iter().for_each(|&user| add_user(ends.entry((sends, channel)).or_default(), user));
            }
        }
        Self(ends)
    }

    /// Some of the processes that may be at the other end.
    fn opposite(&self, sync: &Synchronisation) -> impl Iterator<Item = Address> {
        let Extent { first, last } = Extent::of(&sync.channel);
        self.0.range((!sync.sends, first)..=(!sync.sends, last)).flat_map(|(_, users)| users.iter().copied())
    }

    pub fn has_partner(&self, process: &Process, sync: &Synchronisation) -> bool {
        self.opposite(sync).any(|user| user != process.cell)
    }
}

pub fn unmatched_channels(network: &Network) -> Vec<Slip> {
    let ends = Ends::of(network);
    let unmatched = |process: &Process, edge: &Edge| {
        let sync = edge.sync.as_ref().filter(|sync| !ends.has_partner(process, sync))?;
        let what = match (sync.sends, ends.opposite(sync).next()) {
            // This is the usual way to have an edge that is urgent, or that may stand in a statistical model.
            (true, _) if sync.broadcast => return None,
            (_, Some(_)) => "is sent on and received on, but only by one process",
            (true, None) => "is sent on, but nothing receives",
            (false, None) => "is received on, but nothing sends",
        };
        Some(Slip { message: format!("the channel {} {what}", name_at(network, &sync.channel)), span: edge.span })
    };
    common_to_template(network, |process| process.edges.iter().filter_map(|edge| unmatched(process, edge)).collect())
}

pub fn blocking_sends(network: &Network) -> Vec<Slip> {
    let binary = network.edges().filter_map(|edge| {
        let sync = edge.sync.as_ref().filter(|sync| sync.sends && !sync.broadcast)?;
        let name = &network.program.variable_at(Extent::of(&sync.channel).first)?.name;
        let message = format!("a send on {name} can block, which random runs do not allow; declare it `broadcast`");
        Some(Slip { message, span: edge.span })
    });
    let lowest = network.processes.iter().map(|process| process.priority).min();
    let is_ranked = |process: &Process, edge: &Edge| {
        let Some(sync) = &edge.sync else { return Some(process.priority) != lowest };
        let Extent { first, last } = Extent::of(&sync.channel);
        Some(process.priority) != lowest || network.channel_priorities.range(first..=last).any(|(_, &rank)| rank != 0)
    };
    let ranked =
        network.processes.iter().flat_map(|process| process.edges.iter().filter(|edge| is_ranked(process, edge)));
    let message = "priorities can block a transition, which random runs do not allow";
    binary.chain(ranked.map(|edge| Slip { message: message.into(), span: edge.span })).collect()
}

/// Whether the second guard holds whenever the first does, since it has no other conditions.
fn guard_implies(one: &Edge, other: &Edge) -> bool {
    let is_shared = |text: &String| one.guard.iter().any(|condition| condition.text == *text);
    other.guard.iter().all(|condition| is_shared(&condition.text))
}

pub fn input_choices(network: &Network) -> Vec<Slip> {
    let heard = |edge: &Edge| fixed(&edge.sync.as_ref().filter(|sync| !sync.sends)?.channel);
    let may_open = |edge: &&Edge| {
        edge.guard.iter().all(|condition| condition.expr != Expr::Int(0))
            && !Bounds::of(&network.program, &edge.guard).contradict()
    };
    common_to_template(network, |process| {
        let mut slips = Vec::new();
        let mut inputs: BTreeMap<(usize, Address), Vec<&Edge>> = BTreeMap::new();
        for (edge, channel) in process.edges.iter().filter(may_open).filter_map(|edge| Some((edge, heard(edge)?))) {
            let earlier = inputs.entry((edge.source, channel)).or_default();
            // The paths through a branchpoint share their first edge.
            let mut others = earlier.iter().filter(|other| other.span != edge.span);
            if others.any(|other| guard_implies(edge, other) || guard_implies(other, edge)) {
                let (template, source) = (&process.template, &process.locations[edge.source].name);
                let channel = name_at(network, &Expr::Address(channel));
                let message = format!("{template}.{source} can receive on {channel} by several edges at once");
                slips.push(Slip { message, span: edge.span });
            }
            earlier.push(edge);
        }
        slips
    })
}
