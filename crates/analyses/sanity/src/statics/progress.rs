//! Proves of edges that a run can take them only finitely often in bounded time.
//!
//! An edge is cleared if it lies on no loop of the edges that are left, if its partners are cleared, or if it needs a
//! clock to be above a positive constant and each such loop through it resets that clock.

use std::collections::BTreeMap;

use fusee_program::{Address, Cells, Expr, Extent, Interval, Program};
use fusee_timed::{Edge, Network, Process, Synchronisation};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::Ends;
use super::bounds::{Bounds, number};
use super::paces::clocks_with_rate;

/// The clocks that somewhere get ahead of the time since their last reset.
fn leaping_clocks(network: &Network) -> Cells {
    let program = &network.program;
    let mut leaping = clocks_with_rate(network, |rate| match number(rate) {
        Some(rate) => !(0.0..=1.0).contains(&rate),
        None => !Interval::BOOL.includes(program.range_of(rate)),
    });
    program.walk(network.expressions(), &mut |expr| {
        let clock = match expr {
            Expr::SetClock(two, _) if two[1] != Expr::Int(0) => &two[0],
            Expr::Flow(flow) if !flow.is_rate && number(&flow.value) != Some(0.0) => &flow.clock,
            _ => return,
        };
        let may_be_any = clock.contains(|part| matches!(part, Expr::Reference { .. }));
        leaping.insert(if may_be_any { Address::MIN..Address::MAX } else { Extent::of(clock).cells(1) });
    });
    leaping
}

/// An edge that has not been cleared.
struct Suspect<'a> {
    index: usize,
    edge: &'a Edge,
    /// The clocks that must have grown by some constant since their last reset.
    awaited: Vec<Address>,
    /// What its update is sure to set.
    resets: Cells,
}

impl<'a> Suspect<'a> {
    fn new(program: &Program, index: usize, edge: &'a Edge, steady: &Cells) -> Self {
        let bounds = Bounds::of(program, &edge.guard);
        let awaited = bounds.iter().filter(|(clock, range)| range.low() > 0.0 && steady.contains(clock));
        let awaited = awaited.map(|(clock, _)| clock).collect();
        Self { index, edge, awaited, resets: program.effects(&edge.update).overwrites }
    }
}

/// For each of the suspects of a process, whether it lies on a loop of them, and on one that resets no clock that it awaits.
fn recurring(process: &Process, suspects: &[Suspect]) -> Vec<bool> {
    let on_loops = |clock: Option<Address>| -> Vec<bool> {
        let may_use = |suspect: &Suspect| clock.is_none_or(|clock| !suspect.resets.contains(&clock));
        let ends =
            suspects.iter().filter(|one| may_use(one)).map(|one| (one.edge.source as u32, one.edge.target as u32));
        let mut parts = vec![0; process.locations.len()];
        for (part, members) in kosaraju_scc(&DiGraph::<(), ()>::from_edges(ends)).into_iter().enumerate() {
            members.into_iter().for_each(|member| parts[member.index()] = part);
        }
        suspects.iter().map(|one| may_use(one) && parts[one.edge.source] == parts[one.edge.target]).collect()
    };
    let mut known = BTreeMap::new();
    let recurs = |(position, suspect): (usize, &Suspect)| {
        let mut clocks = [None].into_iter().chain(suspect.awaited.iter().copied().map(Some));
        clocks.all(|clock| known.entry(clock).or_insert_with(|| on_loops(clock))[position])
    };
    suspects.iter().enumerate().map(recurs).collect()
}

/// For each process, the edges that a Zeno run may take for ever, if it takes the `excused` ones only finitely often.
pub(crate) fn zeno_suspects(network: &Network, excused: impl Fn(&Edge) -> bool) -> Vec<Vec<usize>> {
    let leaping = leaping_clocks(network);
    let clocks = network.clocks.iter().map(|clock| clock.address).filter(|clock| !leaping.contains(clock));
    let steady: Cells = clocks.map(|clock| clock..clock + 1).collect();
    let mut suspects: Vec<Vec<Suspect>> = Vec::new();
    for process in &network.processes {
        let edges = process.edges.iter().enumerate().filter(|(_, edge)| !excused(edge));
        let mut own: Vec<_> = edges.map(|(index, edge)| Suspect::new(&network.program, index, edge, &steady)).collect();
        own.sort_by_key(|suspect| suspect.edge.source);
        suspects.push(own);
    }
    let mut has_shrunk = true;
    while std::mem::take(&mut has_shrunk) {
        let owned = network.processes.iter().zip(&suspects);
        let ends = Ends::among(owned.flat_map(|(process, own)| own.iter().map(move |suspect| (process, suspect.edge))));
        for (process, own) in network.processes.iter().zip(&mut suspects) {
            let is_heard = |sync: &Synchronisation| sync.sends && sync.broadcast || ends.has_partner(process, sync);
            let remains =
                |(suspect, recurs): (&Suspect, bool)| recurs && suspect.edge.sync.as_ref().is_none_or(is_heard);
            let remaining: Vec<bool> = own.iter().zip(recurring(process, own)).map(remains).collect();
            has_shrunk |= remaining.contains(&false);
            let mut remaining = remaining.into_iter();
            own.retain(|_| remaining.next() == Some(true));
        }
    }
    suspects.iter().map(|own| own.iter().map(|suspect| suspect.index).collect()).collect()
}
