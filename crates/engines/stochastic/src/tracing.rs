//! Notes one run as a trace.

use fusee_core::{Action, Column, ColumnKind, Participant, Trace, Value, digits};
use fusee_program::Address;
use fusee_timed::{Source, Synchronisation, stored_columns};

use crate::exits::Exit;
use crate::model::Model;
use crate::run::Run;

/// Of a longer run only the end is kept: at most this many steps, and this many values of clocks.
const MOST_STEPS: u64 = 100_000;
const MOST_CLOCK_VALUES: u64 = 1_000_000;

pub struct Tracer<'a> {
    stored: Vec<(Column, Source<'a>)>,
    clocks: Vec<(Column, Address)>,
    /// The cells in the last row.
    cells: Vec<i32>,
    trace: Trace,
}

impl<'a> Tracer<'a> {
    pub fn most_steps(model: &Model) -> u64 {
        let (clocks, cells) = (model.clocks.len() as u64, model.network.program.memory.state().len() as u64);
        (MOST_CLOCK_VALUES / (1 + clocks + cells / 100)).clamp(10, MOST_STEPS)
    }

    /// Begins with the present state.
    pub fn new(run: &mut Run<'a>) -> Self {
        let network = run.model.network;
        let column = |&(clock, _): &(Address, f64)| {
            (Column::new(network.program.name_of(clock).unwrap_or_default(), ColumnKind::Clock), clock)
        };
        let beginning = (run.transitions > 0)
            .then(|| format!("from time {}, after {} earlier steps", digits(run.now), run.transitions));
        let mut tracer = Self {
            stored: stored_columns(network),
            clocks: run.model.clocks.iter().map(column).collect(),
            cells: Vec::new(),
            trace: Trace { beginning: beginning.into_iter().collect(), ..Trace::default() },
        };
        tracer.add_row(run, None);
        tracer
    }

    pub fn add_step(&mut self, run: &mut Run) {
        let participants = run.moves.iter().map(|&(process, exit)| participant(run, process, exit)).collect();
        self.add_row(run, Some(Action { participants, choices: Vec::new() }));
    }

    fn add_row(&mut self, run: &mut Run, action: Option<Action>) {
        let (row, cells) = (self.trace.times.len(), run.runner.state());
        for (column, source) in &mut self.stored {
            if self.cells.get(source.cells()) != cells.get(source.cells()) {
                column.record(row, source.value(cells));
            }
        }
        cells.clone_into(&mut self.cells);
        for (column, clock) in &mut self.clocks {
            column.record(row, Value::real(run.runner.world().value(*clock)));
        }
        self.trace.times.push(Value::Real(run.now));
        self.trace.actions.push(action);
    }

    /// A transition that has gone wrong half-way leaves no mark, since only time and clocks are read again.
    pub fn finish(mut self, run: &mut Run) -> Trace {
        if self.trace.times.last() != Some(&Value::Real(run.now)) {
            run.runner.state_mut().copy_from_slice(&self.cells);
            self.add_row(run, None);
        }
        let stored = self.stored.into_iter().map(|(column, _)| column);
        Trace { columns: stored.chain(self.clocks.into_iter().map(|(column, _)| column)).collect(), ..self.trace }
    }
}

fn participant(run: &Run, number: usize, exit: &Exit) -> Participant {
    let (network, location) = (run.model.network, run.locations[number] as usize);
    let process = &network.processes[number];
    let is_taken = |edge: &fusee_timed::Edge| edge.drawn[0] == exit.edge.drawn[0] && edge.target == location;
    let message = |sync: &Synchronisation| {
        network.program.name_of(run.channel).unwrap_or_default() + if sync.sends { "!" } else { "?" }
    };
    let names = exit.edge.selects.iter().filter(|select| select.stage == 0).map(|select| select.name.clone());
    Participant {
        process: process.name.clone(),
        from: process.locations[exit.edge.source].name.clone(),
        to: process.locations[location].name.clone(),
        edge: process.edges.iter().position(is_taken).expect("it has come along one"),
        sync: exit.edge.sync.as_ref().map(message),
        selected: names.zip(exit.selected.iter().map(|&(_, value)| value)).collect(),
    }
}
