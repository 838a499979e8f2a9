//! A network that exact semantics can run, and that has at least the runs of a hybrid one.
//!
//! It keeps the processes, locations and edges, so what it cannot reach is unreachable. It may reach more, and it may
//! move where the hybrid network is stuck.

mod hidden;
mod need;
mod updates;

use std::collections::BTreeSet;

use fusee_core::{Span, Trace};
use fusee_program::{Cells, Expr, Extent};
use fusee_timed::{Condition, Edge, Network, Obstacle, Predicate, Process, Synchronisation};

use self::hidden::Hidden;
pub use self::need::{has_met_a_rate, obstacle};
use self::updates::Cutter;
use crate::notes::tests_clocks;

pub struct Abstraction<'a> {
    pub network: Network,
    hybrid: &'a Network,
    hidden: Hidden<'a>,
}

impl<'a> Abstraction<'a> {
    pub fn of(hybrid: &'a Network) -> Result<Self, Obstacle> {
        admit(hybrid)?;
        let mut hidden = Hidden::of(hybrid);
        // What one update hides may be read by another that has been cut before it.
        let network = loop {
            let before = hidden.cells.clone();
            hybrid.locations().flat_map(|location| &location.invariant).for_each(|part| hidden.hide_rated(&part.expr));
            let network = Cutter::updates_of(hybrid, &mut hidden);
            if hidden.cells == before {
                break network;
            }
        };
        if let Some(sync) = hybrid.edges().flat_map(|edge| &edge.sync).find(|sync| hidden.touches(&sync.channel)) {
            let reason = "a channel that is chosen by a real value cannot be abstracted";
            return Err(Obstacle { reason: reason.into(), span: sync.span });
        }
        let mut abstraction = Self { network, hybrid, hidden };
        abstraction.drop_what_is_continuous();
        abstraction.weaken_conditions();
        abstraction.relax_urgency();
        abstraction.let_broadcasts_be_missed();
        Ok(abstraction)
    }

    /// Holds wherever the predicate can hold in the hybrid network.
    pub fn possibly(&self, predicate: &Predicate) -> Predicate {
        let each = |parts: &[Predicate]| parts.iter().map(|part| self.possibly(part)).collect();
        match predicate {
            Predicate::Data(expr) => Predicate::Data(self.hidden.may_hold(expr)),
            Predicate::Clock(test) if !self.hidden.touches(&Expr::ClockTest(test.clone().into())) => predicate.clone(),
            Predicate::Clock(_) | Predicate::Deadlock(_) => Predicate::TRUE,
            Predicate::All(parts) => Predicate::All(each(parts)),
            Predicate::Any(parts) => Predicate::Any(each(parts)),
        }
    }

    /// Leaves of a trace only what it says about the hybrid network.
    pub fn translated(&self, mut trace: Trace) -> Trace {
        let cells = self.hidden.cells.iter().cloned().flatten();
        let names: BTreeSet<String> = cells.filter_map(|cell| self.hybrid.program.name_of(cell)).collect();
        trace.columns.retain(|column| !names.contains(&column.name));
        for action in trace.actions.iter_mut().flatten() {
            action.choices.clear();
            action.participants.retain(|part| {
                self.hybrid
                    .processes
                    .iter()
                    .any(|process| process.name == part.process && part.edge < process.edges.len())
            });
        }
        trace
    }

    fn drop_what_is_continuous(&mut self) {
        self.network.clocks.retain(|clock| !self.hidden.cells.contains(&clock.address));
        self.network.real_starts.clear();
        // A transition that is only possible must not block another.
        self.network.channel_priorities.clear();
        self.network.processes.iter_mut().for_each(|process| process.priority = 0);
    }

    fn is_doubtful(&self, conditions: &[Condition]) -> bool {
        conditions.iter().any(|condition| self.hidden.touches(&condition.expr))
    }

    /// A random run takes an edge on the boundary of a strict bound if it is urgent, or if a curve may force it.
    fn weaken_conditions(&mut self) {
        for (number, process) in self.hybrid.processes.iter().enumerate() {
            let mut is_curved: Vec<bool> = process.locations.iter().map(|at| self.is_doubtful(&at.invariant)).collect();
            for edge in process.edges.iter().filter(|edge| !edge.receives()) {
                is_curved[edge.source] |= self.is_doubtful(&edge.guard);
            }
            let weaken = |conditions: &mut Vec<Condition>, includes_boundary: bool| {
                for condition in conditions.iter_mut() {
                    condition.expr = self.hidden.may_hold(&condition.expr);
                    if includes_boundary {
                        include_boundaries(&mut condition.expr);
                    }
                }
                conditions.retain(|condition| condition.expr != Expr::Int(1));
            };
            let Process { locations, edges, .. } = &mut self.network.processes[number];
            for (location, &is_curved) in locations.iter_mut().zip(&is_curved) {
                weaken(&mut location.invariant, is_curved);
            }
            for edge in edges {
                let is_forced = is_curved[edge.source] || edge.sync.as_ref().is_some_and(|sync| sync.urgent);
                let includes_boundary = is_forced && !edge.receives();
                weaken(&mut edge.guard, includes_boundary);
            }
        }
    }

    /// An edge whose guard only may hold must not keep time from passing.
    fn relax_urgency(&mut self) {
        let is_timed = |condition: &Condition| tests_clocks(&condition.expr);
        let is_unsure: Vec<bool> =
            self.hybrid.edges().map(|edge| self.is_doubtful(&edge.guard) || edge.guard.iter().any(is_timed)).collect();
        let channels = |sync: &Synchronisation| Extent::of(&sync.channel).cells(1);
        let unsure = self.hybrid.edges().zip(&is_unsure).filter(|&(_, &is_unsure)| is_unsure);
        let handshakes: Cells =
            unsure.flat_map(|(edge, _)| &edge.sync).filter(|sync| !sync.broadcast).map(channels).collect();
        let edges = self.network.processes.iter_mut().flat_map(|process| &mut process.edges);
        for (edge, is_unsure) in edges.zip(is_unsure) {
            if let Some(sync) = &mut edge.sync {
                sync.urgent &= !((is_unsure && sync.sends) || handshakes.overlaps(&channels(sync)));
            }
        }
    }

    /// Beside a reception whose guard only may hold comes a loop that does nothing, and has no place in the model.
    /// All processes of a template get it, so that they keep the same graph.
    fn let_broadcasts_be_missed(&mut self) {
        let listens = |edge: &&Edge| edge.sync.as_ref().is_some_and(|sync| sync.broadcast && !sync.sends);
        let doubtful = self.hybrid.edges().filter(listens).filter(|edge| self.is_doubtful(&edge.guard));
        let places: BTreeSet<Span> = doubtful.map(|edge| edge.span).collect();
        for (process, original) in self.network.processes.iter_mut().zip(&self.hybrid.processes) {
            for (index, edge) in original.edges.iter().enumerate().filter(|(_, edge)| places.contains(&edge.span)) {
                let (target, update, span) = (edge.source, Expr::NOTHING, Span::default());
                let mut miss = Edge { target, update, span, ..process.edges[index].clone() };
                let surely = Expr::all(edge.guard.iter().map(|condition| self.hidden.must_hold(&condition.expr)));
                if !edge.guard.iter().any(|condition| self.hidden.touches(&condition.expr)) {
                    miss.guard = vec![Condition { expr: Expr::Int(0), text: String::new(), span }];
                } else if !tests_clocks(&surely) {
                    miss.guard.push(Condition { expr: surely.negated(), text: String::new(), span });
                }
                process.edges.push(miss);
            }
        }
    }
}

fn admit(network: &Network) -> Result<(), Obstacle> {
    let mut obstacle = network.refusals.first().cloned();
    network.program.walk(network.expressions(), &mut |expr| {
        if let Expr::Unsupported(what, span) = *expr {
            obstacle.get_or_insert_with(|| Obstacle { reason: format!("{what} cannot be run"), span });
        }
    });
    obstacle.map_or(Ok(()), Err)
}

fn include_boundaries(condition: &mut Expr) {
    match condition {
        Expr::ClockTest(test) => test.strict = false,
        other => other.operands_mut().into_iter().for_each(include_boundaries),
    }
}
