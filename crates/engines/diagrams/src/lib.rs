//! Decides questions about circuits with binary decision diagrams.

use fusee_circuit::{Lit, Run, System};
use fusee_core::{Exhausted, Stats, Turn};
use fusee_logic::Ctl;

/// Ways to work that complement each other. They change no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Forward,
    Backward,
}

impl Strategy {
    /// The best first.
    pub const ALL: &[Self] = &[Self::Forward, Self::Backward];
}

#[derive(Clone, Debug)]
pub struct CtlAnswer {
    pub holds: bool,
    pub run: Option<Run>,
    pub has_fair_start: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    Steps(u64),
    Infinite,
    Undefined,
}

pub struct Checker;

impl Checker {
    pub fn new(_: System, _: Strategy) -> Self {
        Self
    }
    pub fn invariant(&mut self, _bad: Lit, _on_steps: bool, _: &Turn) -> Result<Option<Run>, Exhausted> {
        Err(Exhausted::Turn)
    }
    pub fn fair_path(&mut self, _: &Turn) -> Result<Option<Run>, Exhausted> {
        Err(Exhausted::Turn)
    }
    pub fn ctl(&mut self, _: &Ctl<Lit>, _: &Turn) -> Result<CtlAnswer, Exhausted> {
        Err(Exhausted::Turn)
    }
    pub fn distance(&mut self, _longest: bool, _: &Ctl<Lit>, _: &Ctl<Lit>, _: &Turn) -> Result<Distance, Exhausted> {
        Err(Exhausted::Turn)
    }
    pub fn deadlock(&mut self, _: &Turn) -> Result<Option<Run>, Exhausted> {
        Err(Exhausted::Turn)
    }
    pub fn count_states(&mut self, _: &Turn) -> Result<String, Exhausted> {
        Err(Exhausted::Turn)
    }
    pub fn stats(&self) -> Stats {
        Stats::default()
    }
    pub fn depth(&self) -> usize {
        0
    }
}
