//! A network laid out for speed. What is simple becomes data, and the rest becomes routines.

mod conditions;
mod listeners;
mod test;

use std::ops::Range;

use fusee_program::{Address, Compilation, Effects, Expr, Extent, Interval, Operator, Routine, Routines};
use fusee_timed::{Edge, Location, Move, Network, Urgency};

use self::conditions::{Check, Conditions, Updates};
pub(crate) use self::conditions::{Clocks, DISABLED};
use self::listeners::Listeners;
pub(crate) use self::test::Test;
use crate::zone::Constraint;
use crate::{Optimisation, Options};

pub(crate) struct Tables<'a> {
    pub network: &'a Network,
    pub routines: Routines<'a>,
    pub clocks: Clocks,
    pub processes: Vec<Automaton>,
    /// By process and source, with the receivers of each source last.
    pub actions: Vec<Action>,
    pub listeners: Listeners,
    pub before_update: Option<Routine>,
    pub after_update: Option<Routine>,
    /// The processes with an invariant that takes a routine.
    pub computed_invariants: Vec<usize>,
    /// The processes that can send on an urgent channel.
    pub urgent_senders: Vec<usize>,
    pub has_urgent_locations: bool,
    pub has_priorities: bool,
    pub has_stopwatches: bool,
    pub has_diagonals: bool,
}

/// That of the channel, and then the highest of the processes.
pub(crate) type Priority = (i32, i32);

pub(crate) struct Automaton {
    pub cell: usize,
    pub places: Vec<Place>,
    pub actions: Range<usize>,
}

/// A location.
pub(crate) struct Place {
    pub urgency: Urgency,
    pub initiators: Range<usize>,
    /// The channels that its edges may receive on.
    pub listens: Vec<Extent>,
    /// The constant upper bounds that start its invariant.
    pub ceilings: Vec<Constraint>,
    /// The rest of its invariant.
    pub invariant: Option<Routine>,
}

/// An edge.
pub(crate) struct Action {
    pub id: usize,
    pub process: usize,
    pub edge: usize,
    pub cell: usize,
    pub source: usize,
    pub target: usize,
    pub urgency: [Urgency; 2],
    pub selects: Vec<(Address, Interval)>,
    /// The number of combinations of selected values.
    pub instances: u64,
    pub checks: Vec<Check>,
    pub constraints: Vec<Constraint>,
    /// The rest of the guard. Yields the channel, or [`DISABLED`].
    pub guard: Option<Routine>,
    pub role: Role,
    pub urgent: bool,
    pub channels: Extent,
    pub stores: Vec<(usize, i32)>,
    pub resets: Vec<(u32, i32)>,
    pub update: Option<Routine>,
    /// Of the guard and the channel.
    pub guard_effects: Effects,
    pub update_effects: Effects,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Internal,
    Sends,
    Broadcasts,
    Receives,
}

impl Action {
    #[inline(always)]
    pub fn passes_checks(&self, cells: &[i32]) -> bool {
        self.checks.iter().all(|check| check.passes(cells))
    }

    /// Whether a process in one of these locations may receive what it sends.
    #[inline(always)]
    pub fn may_meet(&self, places: &[&Place]) -> bool {
        let listens = |place: &&Place| place.listens.iter().any(|channels| channels.overlaps(self.channels));
        self.role != Role::Internal && places.iter().any(listens)
    }

    /// Sets the location, and the variables that get constant values.
    #[inline(always)]
    pub fn store(&self, cells: &mut [i32]) {
        cells[self.cell] = self.target as i32;
        self.stores.iter().for_each(|&(cell, value)| cells[cell] = value);
    }

    pub fn as_move(&self, instance: u64) -> Move {
        let selected = self.selected(instance).map(|(_, value)| value).collect();
        Move { process: self.process, edge: self.edge, selected }
    }

    /// The value of each select in an instance.
    #[inline]
    pub fn selected(&self, mut instance: u64) -> impl Iterator<Item = (Address, i32)> {
        self.selects.iter().map(move |&(cell, range)| {
            let (rest, offset) = if instance < range.count() {
                (0, instance)
            } else {
                (instance / range.count(), instance % range.count())
            };
            instance = rest;
            (cell, range.low.wrapping_add(offset as i32))
        })
    }
}

/// Whether a clock may stop, so that zones hold more than can happen.
pub fn has_stopwatches(network: &Network) -> bool {
    let mut found = false;
    network.program.walk(network.expressions(), &mut |expr| {
        found |= matches!(expr, Expr::SetRate(operands, _) if operands[1] != Expr::Int(1));
    });
    found
}

impl<'a> Tables<'a> {
    pub fn new(network: &'a Network, options: &Options) -> Self {
        let compilation = match (options.uses(Optimisation::Compilation), options.eager) {
            (false, _) => Compilation::Never,
            (true, false) => Compilation::WhenHot,
            (true, true) => Compilation::AtOnce,
        };
        let mut routines = Routines::new(&network.program, compilation);
        let mut hook = |body: &Expr| (*body != Expr::NOTHING).then(|| routines.add(body.clone()));
        let (before_update, after_update) = (hook(&network.before_update), hook(&network.after_update));
        let mut has_diagonals = false;
        network.program.walk(network.expressions(), &mut |expr| {
            has_diagonals |= matches!(expr, Expr::ClockTest(test) if test.left.is_some() && test.right.is_some());
        });
        let mut tables = Self {
            network,
            routines,
            clocks: Clocks::of(network),
            processes: Vec::new(),
            actions: Vec::new(),
            listeners: Listeners::default(),
            before_update,
            after_update,
            computed_invariants: Vec::new(),
            urgent_senders: Vec::new(),
            has_urgent_locations: network.locations().any(|location| location.urgency != Urgency::Ordinary),
            has_priorities: network.has_priorities(),
            has_stopwatches: has_stopwatches(network),
            has_diagonals,
        };
        (0..network.processes.len()).for_each(|process| tables.add_process(process));
        tables.listeners = Listeners::new(&tables.processes, &tables.actions);
        tables
    }

    fn add_process(&mut self, index: usize) {
        let process = &self.network.processes[index];
        let mut edges: Vec<_> = process.edges.iter().enumerate().collect();
        edges.sort_by_key(|(_, edge)| (edge.source, edge.receives()));
        let first = self.actions.len();
        for (position, edge) in edges {
            let action = self.action(index, position, edge);
            self.actions.push(action);
        }
        let places: Vec<_> =
            process.locations.iter().enumerate().map(|(at, location)| self.place(first, at, location)).collect();
        if places.iter().any(|place| place.invariant.is_some()) {
            self.computed_invariants.push(index);
        }
        if self.actions[first..].iter().any(|action| action.urgent && action.role != Role::Receives) {
            self.urgent_senders.push(index);
        }
        self.processes.push(Automaton { cell: process.cell as usize, places, actions: first..self.actions.len() });
    }

    /// The actions from `first` on are those of its process.
    fn place(&mut self, first: usize, index: usize, location: &Location) -> Place {
        let end_of = |last| {
            first
                + self.actions[first..].partition_point(|action| (action.source, action.role == Role::Receives) < last)
        };
        let (start, middle, end) = (end_of((index, false)), end_of((index, true)), end_of((index + 1, false)));
        let mut listens: Vec<_> = self.actions[middle..end].iter().map(|action| action.channels).collect();
        listens.dedup();
        let Conditions { constraints, rest, .. } = Conditions::of_invariant(self, &location.invariant);
        let invariant = (!rest.is_empty()).then(|| self.routines.add(Expr::all(rest)));
        Place { urgency: location.urgency, initiators: start..middle, listens, ceilings: constraints, invariant }
    }

    fn action(&mut self, process: usize, index: usize, edge: &Edge) -> Action {
        let (program, owner) = (&self.network.program, &self.network.processes[process]);
        let channel = edge.sync.as_ref().map_or(Expr::Address(0), |sync| sync.channel.clone());
        let tested = edge.guard.iter().map(|condition| condition.expr.clone()).chain([channel.clone()]);
        let Conditions { checks, constraints, rest } = Conditions::of_guard(self, &edge.guard);
        let Updates { stores, resets, rest: update } = Updates::of(self, &edge.update);
        Action {
            id: self.actions.len(),
            process,
            edge: index,
            cell: owner.cell as usize,
            source: edge.source,
            target: edge.target,
            urgency: [edge.source, edge.target].map(|location| owner.locations[location].urgency),
            selects: edge.selects.iter().map(|select| (select.cell, select.range)).collect(),
            instances: edge.selects.iter().fold(1, |all, select| select.range.count().saturating_mul(all)),
            checks,
            constraints,
            role: match &edge.sync {
                None => Role::Internal,
                Some(sync) if !sync.sends => Role::Receives,
                Some(sync) if sync.broadcast => Role::Broadcasts,
                Some(_) => Role::Sends,
            },
            urgent: edge.sync.as_ref().is_some_and(|sync| sync.urgent),
            channels: Extent::of(&channel),
            guard_effects: program.effects(&Expr::Sequence(tested.collect())),
            guard: (!rest.is_empty() || !channel.is_literal())
                .then(|| self.routines.add(Expr::If(Box::new([Expr::all(rest), channel, Expr::Int(DISABLED)])))),
            stores,
            resets,
            update: update.map(|update| self.routines.add(update)),
            update_effects: program.effects(&edge.update),
        }
    }

    pub fn priority<'b>(&self, channel: Option<Address>, actions: impl Iterator<Item = &'b Action>) -> Priority {
        let processes = actions.map(|action| self.network.processes[action.process].priority);
        (self.network.channel_priority(channel), processes.max().unwrap_or(0))
    }

    /// For each location of a process, the actions that lead to it.
    pub fn incoming(&self, process: usize) -> Vec<Vec<&Action>> {
        let mut incoming = vec![Vec::new(); self.processes[process].places.len()];
        self.actions[self.processes[process].actions.clone()]
            .iter()
            .for_each(|action| incoming[action.target].push(action));
        incoming
    }

    /// The process and location, if `expr` says just that the one is in the other.
    pub fn location_tested(&self, expr: &Expr) -> Option<(usize, usize)> {
        let Expr::Binary(binary) = expr else { return None };
        let (Expr::Load(address), Operator::Equal, &Expr::Int(location)) =
            (&binary.left, binary.operator, &binary.right)
        else {
            return None;
        };
        let process = self.network.processes.iter().position(|process| **address == Expr::Address(process.cell))?;
        ((location as usize) < self.processes[process].places.len()).then_some((process, location as usize))
    }

    #[inline(always)]
    pub fn place_of(&self, process: usize, cells: &[i32]) -> &Place {
        let automaton = &self.processes[process];
        &automaton.places[cells[automaton.cell] as usize]
    }
}
