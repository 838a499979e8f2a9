//! Which cells a transition may change, and which it leaves dead: they will be set before they are read again.

use std::ops::Range;

use fusee_program::{Address, Cells, Expr, Shape};

use crate::key::{Flip, Places};
use crate::tables::{Action, Role, Tables};

pub(crate) struct Footprint {
    /// Changes the location in a key.
    pub relocation: Flip,
    /// With the dead cells.
    pub changed: Vec<Range<usize>>,
    /// These go back to their initial values.
    pub dead: Vec<Range<usize>>,
}

fn without(cells: &Cells, others: &Cells) -> Cells {
    cells.iter().flat_map(|cells| others.gaps(cells)).collect()
}

fn of_state(cells: &Cells) -> Cells {
    cells.iter().filter(|cells| cells.end > 0).map(|cells| cells.start.max(0)..cells.end).collect()
}

fn ranges(cells: &Cells) -> Vec<Range<usize>> {
    of_state(cells).iter().map(|cells| cells.start as usize..cells.end as usize).collect()
}

/// Reals and the tallies that are not `observed` steer nothing, and are always forgotten.
pub(super) fn footprints(tables: &Tables, observed: &Cells, forgets_dead: bool, places: &mut Places) -> Vec<Footprint> {
    let network = tables.network;
    let hooks =
        network.program.effects(&Expr::Sequence(vec![network.before_update.clone(), network.after_update.clone()]));
    let mut idle = without(&network.tallies(), observed);
    for variable in network
        .program
        .variables()
        .filter(|variable| variable.address >= 0 && variable.shape.has(&|leaf| *leaf == Shape::Real))
    {
        variable.shape.leaves(variable.address as usize, &mut |cell, leaf| {
            idle.extend((*leaf == Shape::Real).then_some(cell as Address..cell as Address + 2));
        });
    }
    let readers = forgets_dead.then(|| Readers::new(tables, observed | &hooks.reads));
    let mut footprints = Vec::new();
    for (process, automaton) in tables.processes.iter().enumerate() {
        let relocate = places.reserve(automaton.cell, automaton.places.len());
        let live = readers.as_ref().map(|readers| (readers, readers.live(tables, process)));
        for action in &tables.actions[automaton.actions.clone()] {
            let writes = of_state(&(&action.update_effects.writes | &hooks.writes));
            let mut dead = &writes & &idle;
            if let Some((readers, live)) = &live {
                dead.extend(without(&writes, &readers.any));
                dead.extend(without(
                    &(&live[action.source] | &(&writes & &readers.private[process])),
                    &live[action.target],
                ));
            }
            footprints.push(Footprint {
                relocation: relocate(action.source, action.target),
                changed: ranges(&(&writes | &dead)),
                dead: ranges(&dead),
            });
        }
    }
    footprints
}

/// Who may read the value that a cell has between two transitions.
struct Readers {
    any: Cells,
    /// The cells that only this process reads.
    private: Vec<Cells>,
    /// For each action.
    actions: Vec<Cells>,
    /// For each process and location.
    invariants: Vec<Vec<Cells>>,
}

impl Readers {
    fn new(tables: &Tables, always: Cells) -> Self {
        let network = tables.network;
        let senders: Vec<_> =
            tables.actions.iter().filter(|action| matches!(action.role, Role::Sends | Role::Broadcasts)).collect();
        let actions: Vec<_> = tables.actions.iter().map(|action| reads(action, &senders)).collect();
        let invariant = |location: &fusee_timed::Location| -> Cells {
            location
                .invariant
                .iter()
                .flat_map(|condition| of_state(&network.program.effects(&condition.expr).reads))
                .collect()
        };
        let invariants: Vec<Vec<_>> =
            network.processes.iter().map(|process| process.locations.iter().map(invariant).collect()).collect();
        let (mut any, mut shared, mut by_process) = (always.clone(), always, Vec::new());
        for (automaton, invariants) in tables.processes.iter().zip(&invariants) {
            let reads: Cells =
                actions[automaton.actions.clone()].iter().chain(invariants).flat_map(Cells::iter).cloned().collect();
            shared.extend(without(&reads, &without(&reads, &any)));
            any.extend(reads.iter().cloned());
            by_process.push(reads);
        }
        Self { any, private: by_process.iter().map(|reads| without(reads, &shared)).collect(), actions, invariants }
    }

    /// For each location, the private cells that may be read before they are set.
    fn live(&self, tables: &Tables, process: usize) -> Vec<Cells> {
        let (automaton, private) = (&tables.processes[process], &self.private[process]);
        let mut live: Vec<Cells> = self.invariants[process].iter().map(|reads| reads & private).collect();
        let incoming = tables.incoming(process);
        for action in &tables.actions[automaton.actions.clone()] {
            live[action.source].extend(&self.actions[action.id] & private);
        }
        let mut pending: Vec<usize> = (0..live.len()).collect();
        while let Some(target) = pending.pop() {
            for action in &incoming[target] {
                let news = without(&without(&live[target], &action.update_effects.overwrites), &live[action.source]);
                if !news.is_empty() {
                    live[action.source].extend(news);
                    pending.push(action.source);
                }
            }
        }
        live
    }
}

/// Leaves out what a receiver gets from whichever sender it meets.
fn reads(action: &Action, senders: &[&Action]) -> Cells {
    let mut reads = of_state(&action.update_effects.reads);
    if action.role == Role::Receives && !reads.is_empty() {
        let mut given = reads.clone();
        for sender in senders
            .iter()
            .filter(|sender| sender.process != action.process && sender.channels.overlaps(action.channels))
        {
            given = &given & &sender.update_effects.overwrites;
            if given.is_empty() {
                break;
            }
        }
        reads = without(&reads, &given);
    }
    &reads | &of_state(&action.guard_effects.reads)
}
