//! Finds the processes that are interchangeable.
//!
//! Nothing is taken on trust from types or templates. A swap counts only if the whole network and the goals read the
//! same after it, so then it maps runs to runs. The initial state need not be symmetric.

mod expressions;
mod sorts;

use fusee_program::{Address, Expr};
use fusee_timed::{Condition, Edge, Predicate, Process};

use self::expressions::Mirror;
use self::sorts::Sorts;
use crate::tables::{Action, Role, Tables};

/// How many steps it may take to sort the cells.
const SORTING_EFFORT: usize = 2_000_000;
/// How many of the processes that look like one are tried as its partner.
const MOST_PARTNERS: usize = 3;

/// A symmetry that is its own inverse.
pub(crate) struct Swap {
    /// The cells that it may change. Locations come first, and the order is the same in all swaps.
    pub cells: Vec<Change>,
    pub clocks: Vec<[u32; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub cell: usize,
    from: usize,
    /// These two values change places on the way.
    identities: [i32; 2],
}

impl Change {
    #[inline(always)]
    pub fn value(self, cells: &[i32]) -> i32 {
        let ([one, other], value) = (self.identities, cells[self.from]);
        if value == one || value == other { one ^ other ^ value } else { value }
    }
}

#[derive(Default)]
pub(crate) struct Symmetry {
    pub swaps: Vec<Swap>,
    /// About how many states the swaps can turn one into.
    pub order: f64,
}

impl Symmetry {
    /// Gives nothing if that takes more steps than `effort`.
    pub fn of(tables: &Tables, goals: &[&Predicate], effort: usize) -> Option<Self> {
        let (network, mut symmetry) = (tables.network, Self { swaps: Vec::new(), order: 1.0 });
        // The invariants are evaluated in the order of their processes, so a false one can hide a fault in a later one.
        let may_fault = network
            .locations()
            .flat_map(|location| &location.invariant)
            .any(|condition| network.program.can_fault(&condition.expr));
        let processes = &network.processes;
        let twins = |one: usize| {
            (one + 1..processes.len()).filter(move |&other| looks_like(&processes[one], &processes[other]))
        };
        if tables.has_priorities || may_fault || (0..processes.len()).all(|one| twins(one).next().is_none()) {
            return Some(symmetry);
        }
        let asked: Vec<Expr> = goals.iter().flat_map(|goal| goal.expressions()).collect();
        let Some(sorts) = Sorts::of(network, &asked, SORTING_EFFORT) else { return Some(symmetry) };
        let mut mirror = Mirror::new(&network.program, &sorts, effort);
        // For each process, how many earlier ones it can take the place of, and whether it can that of a later one.
        let (mut earlier, mut has_partner) = (vec![0; processes.len()], vec![false; processes.len()]);
        for one in 0..processes.len() {
            let found = twins(one)
                .filter(|&other| !has_partner[one] && earlier[other] == 0)
                .take(MOST_PARTNERS)
                .find_map(|other| {
                    // The first pass only finds out which identities change places.
                    mirror.start();
                    partners(&mut mirror, tables, goals, [one, other]);
                    mirror.start_again();
                    let partners = partners(&mut mirror, tables, goals, [one, other])?;
                    broadcasts_commute(tables, &partners).then_some(partners)
                });
            let Some(partners) = found else { continue };
            for (process, &partner) in partners.iter().enumerate().filter(|&(process, &partner)| process < partner) {
                (has_partner[process], earlier[partner]) = (true, earlier[process] + 1);
            }
            symmetry.order *= f64::from(earlier[partners[one]] + 1);
            symmetry.swaps.push(swap(tables, &sorts, &mirror));
        }
        (!mirror.is_spent()).then_some(symmetry)
    }
}

fn looks_like(one: &Process, other: &Process) -> bool {
    one.locations.len() == other.locations.len() && one.edges.len() == other.edges.len()
}

/// For each process, the one that takes its place if these two change places. The mirror then knows the rest.
fn partners(
    mirror: &mut Mirror,
    tables: &Tables,
    goals: &[&Predicate],
    [one, other]: [usize; 2],
) -> Option<Vec<usize>> {
    let (network, processes) = (tables.network, &tables.network.processes);
    let pair = (&processes[one], &processes[other]);
    let mut edges = pair.0.edges.iter().zip(&pair.1.edges);
    (same_locations(mirror, pair.0, pair.1) && edges.all(|(one, other)| same_edge(mirror, one, other))).then_some(())?;
    let mut partners = vec![None; processes.len()];
    (partners[one], partners[other]) = (Some(other), Some(one));
    for (index, process) in processes.iter().enumerate() {
        if partners[index].is_none() {
            let mut candidates = (index..processes.len())
                .filter(|&other| partners[other].is_none() && looks_like(process, &processes[other]));
            let partner = candidates.find(|&other| {
                let other = &processes[other];
                mirror.attempt(|mirror| {
                    same_locations(mirror, process, other)
                        && mirror.in_any_order(&process.edges, &other.edges, same_edge)
                })
            })?;
            (partners[index], partners[partner]) = (Some(partner), Some(index));
        }
    }
    let hooks = [&network.before_update, &network.after_update].into_iter().all(|hook| mirror.plain(hook, hook));
    (hooks && goals.iter().all(|goal| mirror.predicates(goal, goal))).then_some(())?;
    partners.into_iter().collect()
}

fn same_conditions(mirror: &mut Mirror, one: &[Condition], other: &[Condition]) -> bool {
    let [one, other] =
        [one, other].map(|conditions| Expr::All(conditions.iter().map(|condition| condition.expr.clone()).collect()));
    mirror.plain(&one, &other)
}

fn same_locations(mirror: &mut Mirror, one: &Process, other: &Process) -> bool {
    mirror.bind(one.cell, other.cell)
        && one.locations.iter().zip(&other.locations).all(|(one, other)| {
            one.urgency == other.urgency && same_conditions(mirror, &one.invariant, &other.invariant)
        })
}

fn same_edge(mirror: &mut Mirror, one: &Edge, other: &Edge) -> bool {
    let outline = |edge: &Edge| {
        (
            edge.source,
            edge.target,
            edge.selects.len(),
            edge.sync.as_ref().map(|sync| (sync.sends, sync.urgent, sync.broadcast)),
        )
    };
    outline(one) == outline(other)
        && one
            .selects
            .iter()
            .zip(&other.selects)
            .all(|(one, other)| mirror.runs_over([one.cell, other.cell], [one.range, other.range]))
        && one
            .sync
            .iter()
            .zip(&other.sync)
            .all(|(one, other)| mirror.addresses(&one.channel, &other.channel, 1).is_some())
        && same_conditions(mirror, &one.guard, &other.guard)
        && mirror.plain(&one.update, &other.update)
}

/// The receivers of a broadcast run their updates in the order of their processes, which a swap changes.
fn broadcasts_commute(tables: &Tables, partners: &[usize]) -> bool {
    let lasting = |cell: &Address| *cell >= 0 || tables.clocks.number(*cell).is_some();
    let is_broadcast = |action: &Action| {
        tables.network.processes[action.process].edges[action.edge].sync.as_ref().is_some_and(|sync| sync.broadcast)
    };
    let receivers: Vec<&Action> =
        tables.actions.iter().filter(|action| action.role == Role::Receives && is_broadcast(action)).collect();
    let disturbs = |one: &Action, other: &Action| {
        let used = [&other.update_effects.reads, &other.update_effects.writes];
        used.into_iter()
            .any(|used| (&one.update_effects.writes & used).into_iter().flatten().any(|cell| lasting(&cell)))
    };
    let moves = |action: &Action| partners[action.process] != action.process;
    receivers.iter().filter(|one| !one.update_effects.writes.is_empty()).all(|one| {
        let meets = |other: &&&Action| {
            one.process != other.process && one.channels.overlaps(other.channels) && (moves(one) || moves(other))
        };
        !receivers.iter().filter(meets).any(|other| disturbs(one, other))
    })
}

fn swap(tables: &Tables, sorts: &Sorts, mirror: &Mirror) -> Swap {
    let network = tables.network;
    let change = |cell: usize| Change {
        cell,
        from: mirror.image(cell as Address) as usize,
        identities: mirror.swapped_in(sorts.of_cell(cell as Address)).unwrap_or_default(),
    };
    let mut cells: Vec<Change> = (0..network.program.memory.state().len()).map(change).collect();
    cells.retain(|change| change.cell != change.from || change.identities != [0, 0]);
    cells.sort_by_key(|change| !tables.processes.iter().any(|process| process.cell == change.cell));
    let clocks = network.clocks.iter().filter_map(|clock| {
        Some([tables.clocks.number(clock.address)?, tables.clocks.number(mirror.image(clock.address))?])
    });
    Swap { cells, clocks: clocks.filter(|[one, other]| one < other).collect() }
}
