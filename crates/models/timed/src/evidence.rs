//! Checks that a run proves what is claimed of it.

use std::fmt;

use fusee_core::Trace;
use fusee_program::{Address, Expr, Fault};

use crate::{Network, Obstacle, Predicate, Question, Run};

#[derive(Clone, Copy, Debug)]
pub enum Claim<'a> {
    Reaches(&'a Predicate),
    Errs(&'a [&'a Predicate], &'a [Expr]),
    Stays { premise: Option<(usize, &'a Predicate)>, within: &'a Predicate, end: End },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Repeats { first: usize, period: usize },
    Idles,
    Stuck,
}

#[derive(Clone, Debug)]
pub struct Evidence {
    pub run: Run,
    pub trace: Trace,
    pub fault: Option<Fault>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Open,
    Invalid(String),
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Mismatch::Open => f.write_str("the loop does not close"),
            Mismatch::Invalid(reason) => f.write_str(reason),
        }
    }
}

pub fn confirm(_: &Network, _: &Run, _: &Claim) -> Result<Evidence, Mismatch> {
    unimplemented!()
}

pub fn pumps(_: &Network, _: &Run, _clock: Address, _among: &Predicate) -> bool {
    unimplemented!()
}

pub fn obstacle(_: &Network) -> Option<Obstacle> {
    None
}

pub fn obstacle_in(_: &Network, _: &Question) -> Option<Obstacle> {
    None
}
