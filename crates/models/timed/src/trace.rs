//! From runs to traces in the user's names, and back.

use std::ops::Range;

use foldhash::HashMap;
use fusee_core::{Action, Column, ColumnKind, Participant, Rational, Trace, Value};
use fusee_program::{Address, Shape, Storage, real_in};

use crate::{Location, Move, Network, Replay, Semantics, State, Step, Transition};

/// Where the values of a column lie among the cells of a state.
pub enum Source<'a> {
    Location(Address, &'a [Location]),
    Bool(Address),
    Int(Address),
    Real(Address),
}

impl Source<'_> {
    pub fn cells(&self) -> Range<usize> {
        match *self {
            Source::Location(first, _) | Source::Bool(first) | Source::Int(first) => first as usize..first as usize + 1,
            Source::Real(first) => first as usize..first as usize + 2,
        }
    }

    pub fn value(&self, cells: &[i32]) -> Value {
        let cells = &cells[self.cells()];
        match *self {
            Source::Location(_, locations) => Value::Text(locations[cells[0] as usize].name.clone()),
            Source::Bool(_) => Value::Bool(cells[0] != 0),
            Source::Int(_) => Value::Int(cells[0].into()),
            Source::Real(_) => Value::real(real_in(cells)),
        }
    }
}

/// An empty column for each process and variable.
pub fn stored_columns(network: &Network) -> Vec<(Column, Source<'_>)> {
    let mut columns = Vec::new();
    for process in &network.processes {
        let source = Source::Location(process.cell, &process.locations);
        columns.push((Column::new(process.name.clone(), ColumnKind::Location), source));
    }
    for variable in network.program.variables().filter(|v| matches!(v.storage, Storage::State | Storage::Meta)) {
        variable.shape.leaves(0, &mut |offset, leaf| {
            let address = variable.address + offset as Address;
            let source = match leaf {
                Shape::Bool => Source::Bool(address),
                Shape::Int(_) | Shape::Scalar { .. } => Source::Int(address),
                Shape::Real if address >= 0 => Source::Real(address),
                _ => return,
            };
            let name = variable.name.clone() + &variable.shape.path_to(offset);
            columns.push((Column::new(name, ColumnKind::Variable), source));
        });
    }
    columns
}

/// What exact semantics keep.
enum Exact<'a> {
    Stored(Source<'a>),
    Clock(usize),
}

impl Exact<'_> {
    fn value(&self, state: &State) -> Value {
        match self {
            Exact::Stored(source) => source.value(&state.cells),
            Exact::Clock(clock) => Value::from(&state.clocks[*clock]),
        }
    }
}

fn columns(network: &Network) -> Vec<(Column, Exact<'_>)> {
    let stored = stored_columns(network).into_iter().filter(|(_, source)| !matches!(source, Source::Real(_)));
    let clocks = network.clocks.iter().enumerate();
    let clocks = clocks.map(|(at, clock)| (Column::new(clock.name.clone(), ColumnKind::Clock), Exact::Clock(at)));
    stored.map(|(column, source)| (column, Exact::Stored(source))).chain(clocks).collect()
}

impl Semantics<'_> {
    /// Names a transition from `state`.
    pub(crate) fn action(&mut self, state: &State, transition: &Transition) -> Action {
        let participant = |step: &Move| {
            let (process, edge) = (&self.network.processes[step.process], self.edge(step));
            Participant {
                process: process.name.clone(),
                from: process.locations[edge.source].name.clone(),
                to: process.locations[edge.target].name.clone(),
                edge: step.edge,
                sync: self.message_name(state, step),
                selected: edge.selects.iter().map(|select| select.name.clone()).zip(step.selected.clone()).collect(),
            }
        };
        Action { participants: transition.moves.iter().map(participant).collect(), choices: transition.choices.clone() }
    }
}

impl Replay<'_> {
    /// A delay without a transition is merged into the step after it, if there is one.
    pub fn trace(&mut self) -> Trace {
        self.trace_with(None, None)
    }

    /// Names a transition from a row.
    pub fn action(&mut self, row: usize, transition: &Transition) -> Action {
        self.semantics.action(&self.states[row], transition)
    }

    /// The rows from `first` on, with none merged, and with the columns whose kind is `wanted`.
    pub fn rows(&mut self, first: usize, wanted: impl Fn(ColumnKind) -> bool) -> Trace {
        let (mut columns, mut trace) = (columns(self.semantics.network), Trace::default());
        columns.retain(|(column, _)| wanted(column.kind));
        for (row, state) in self.states.iter().enumerate().skip(first) {
            let transition = (row > first).then(|| self.run[row - 1].transition.as_ref()).flatten();
            columns.iter_mut().for_each(|(column, source)| column.record(row - first, source.value(state)));
            trace.times.push(Value::from(&state.time));
            trace.actions.push(transition.map(|taken| self.semantics.action(&self.states[row - 1], taken)));
        }
        Trace { columns: columns.into_iter().map(|(column, _)| column).collect(), ..trace }
    }

    /// Keeps the two rows, and marks the second as the start of the loop.
    pub(crate) fn trace_with(&mut self, kept: Option<usize>, loop_start: Option<usize>) -> Trace {
        let mut columns = columns(self.semantics.network);
        let mut trace = Trace::default();
        for (row, state) in self.states.iter().enumerate() {
            let transition = row.checked_sub(1).and_then(|step| self.run[step].transition.as_ref());
            let time = Value::from(&state.time);
            let matters = [Some(0), kept, loop_start, Some(self.run.len())].contains(&Some(row));
            if transition.is_some() || (matters && trace.times.last() != Some(&time)) {
                columns.iter_mut().for_each(|(column, source)| column.record(trace.times.len(), source.value(state)));
                trace.times.push(time);
                trace.actions.push(transition.map(|taken| self.semantics.action(&self.states[row - 1], taken)));
            }
            if loop_start == Some(row) {
                trace.loop_start = Some(trace.times.len() - 1);
            }
        }
        Trace { columns: columns.into_iter().map(|(column, _)| column).collect(), ..trace }
    }
}

/// Where and why a saved trace is no run of a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// How many of its transitions had been tried; 0 stands for the initial state.
    pub step: usize,
    pub reason: String,
}

impl std::fmt::Display for Divergence {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.step {
            0 => write!(f, "at the start: {}", self.reason),
            step => write!(f, "at step {step}: {}", self.reason),
        }
    }
}

/// Extends a fresh replay by the rows of a saved trace for as long as they, and their values, fit the model.
pub fn replay_trace(replay: &mut Replay, saved: &Trace) -> Result<(), Divergence> {
    let network = replay.semantics.network;
    let columns = columns(network);
    let sources: HashMap<&str, &Exact> = columns.iter().map(|(column, source)| (&*column.name, source)).collect();
    if saved.times.is_empty() || saved.times.len() != saved.actions.len() || saved.actions[0].is_some() {
        return Err(Divergence { step: 0, reason: "the trace's times and actions do not belong together".into() });
    }
    let mut step = 0;
    for (row, (time, action)) in saved.times.iter().zip(&saved.actions).enumerate() {
        step += usize::from(action.is_some());
        let diverges = |reason| Divergence { step, reason };
        let time: Rational = time.to_rational().ok_or_else(|| diverges(format!("{time} is not a time")))?;
        if row > 0 || !time.is_zero() {
            let transition = action.as_ref().map(|action| transition_of(network, action)).transpose();
            let next = Step { delay: time - &replay.last().time, transition: transition.map_err(diverges)? };
            replay.push(&next).map_err(diverges)?;
        }
        for column in &saved.columns {
            let name = &column.name;
            let source = sources.get(&**name).ok_or_else(|| diverges(format!("the model has no {name}")))?;
            let found = source.value(replay.last());
            if let Some(stored) = column.at(row).filter(|&stored| *stored != found) {
                return Err(diverges(format!("{name} is {found}, but the trace has {stored}")));
            }
        }
    }
    Ok(())
}

fn transition_of(network: &Network, action: &Action) -> Result<Transition, String> {
    let step = |Participant { process: name, from, to, edge, selected, .. }: &Participant| {
        let process = network.processes.iter().position(|process| process.name == *name);
        let process = process.ok_or_else(|| format!("the model has no process {name}"))?;
        let (locations, edges) = (&network.processes[process].locations, &network.processes[process].edges);
        match edges.get(*edge) {
            Some(found) if locations[found.source].name == *from && locations[found.target].name == *to => {
                Ok(Move { process, edge: *edge, selected: selected.iter().map(|&(_, value)| value).collect() })
            }
            _ => Err(format!("edge {edge} of {name} does not go from {from} to {to}")),
        }
    };
    let moves = action.participants.iter().map(step).collect::<Result<_, String>>()?;
    Ok(Transition { moves, choices: action.choices.clone() })
}
