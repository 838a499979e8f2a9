//! Symbolic traces in UPPAAL's `.xtr` format, as plain data.
//!
//! A file is the initial state, then pairs of a target state and the transition to it, and then a full stop. It holds
//! numbers only, so it fits a model only as long as the order of the declarations stays.

mod naming;
mod reader;

use std::fmt::Write;

use fusee_program::{Address, Storage};
use fusee_timed::{Move, Network, Transition};

pub use naming::{concrete_text, layout, symbolic_text, xml};
pub use reader::read;

/// `transitions[n]` leads from `states[n]` to `states[n + 1]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// One for each process.
    pub locations: Vec<usize>,
    /// One for each address of [`variables`], in that order.
    pub values: Vec<(Address, i32)>,
    pub bounds: Vec<Bound>,
}

/// `left - right < bound`, or `<=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    pub left: Clock,
    pub right: Clock,
    pub bound: i32,
    pub strict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    Zero,
    /// The time since the start, which some files track.
    Time,
    /// An index into the network's clocks.
    Model(usize),
}

/// The cells whose values a state lists: every integer variable, in the order of declaration.
pub fn variables(network: &Network) -> Vec<Address> {
    let mut cells = Vec::new();
    for variable in network.program.variables().filter(|it| matches!(it.storage, Storage::State | Storage::Meta)) {
        variable.shape.leaves(variable.address as usize, &mut |cell, leaf| {
            cells.extend(leaf.range().map(|_| cell as Address));
        });
    }
    cells
}

pub fn write(trace: &Trace, network: &Network) -> String {
    let mut bounds = trace.states.iter().flat_map(|state| &state.bounds);
    let tracks_time = bounds.any(|bound| bound.left == Clock::Time || bound.right == Clock::Time);
    let mut text = String::new();
    for (index, state) in trace.states.iter().enumerate() {
        write_state(&mut text, state, tracks_time);
        if let Some(transition) = index.checked_sub(1).and_then(|index| trace.transitions.get(index)) {
            transition.moves.iter().for_each(|part| write_move(&mut text, part, network));
            text += ".\n";
        }
    }
    text + ".\n"
}

fn write_numbers(text: &mut String, numbers: impl IntoIterator<Item = impl std::fmt::Display>) {
    numbers.into_iter().for_each(|number| write!(text, "{number} ").expect("a string takes any text"));
}

fn write_state(text: &mut String, state: &State, tracks_time: bool) {
    let number = |clock| match clock {
        Clock::Zero => 0,
        Clock::Time => 1,
        Clock::Model(index) => index + 1 + usize::from(tracks_time),
    };
    write_numbers(text, &state.locations);
    *text += "\n.\n";
    for &Bound { left, right, bound, strict } in &state.bounds {
        *text += &format!("{} {} {}\n.\n", number(left), number(right), 2 * i64::from(bound) + i64::from(strict));
    }
    *text += ".\n";
    write_numbers(text, state.values.iter().map(|(_, value)| value));
    *text += "\n.\n";
}

/// A path through branchpoints is listed from its last edge to its first, which has the selected values.
fn write_move(text: &mut String, part: &Move, network: &Network) {
    for (position, &drawn) in network.processes[part.process].edges[part.edge].drawn.iter().enumerate().rev() {
        write_numbers(text, [part.process, drawn]);
        write_numbers(text, part.selected.iter().filter(|_| position == 0));
        *text += "; ";
    }
}
