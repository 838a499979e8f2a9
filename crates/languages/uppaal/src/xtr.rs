//! Symbolic traces in UPPAAL's `.xtr` format, as plain data.

use fusee_core::{Diagnostic, FileId, Sources};
use fusee_program::Address;
use fusee_timed::{Network, Transition};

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

/// The cells whose values a state lists.
pub fn variables(_: &Network) -> Vec<Address> {
    Vec::new()
}

pub fn read(_: &Sources, _: FileId, _: &Network) -> Result<Trace, Diagnostic> {
    Ok(Trace::default())
}

pub fn write(_: &Trace, _: &Network) -> String {
    String::new()
}
