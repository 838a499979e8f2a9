//! Decides whether requirements can be implemented, and which of them conflict.
//!
//! The requirements of a component make a [`Contract`]. Each independent part of it becomes a circuit, whose safety game
//! is solved on decision diagrams over bits and bounds on numbers.

mod arena;
mod arithmetic;
mod confirming;
mod contract;
mod deadlock;
mod deciding;
mod diagnosis;
mod game;
mod lowering;
mod order;
mod space;
mod stop;
mod z3;

pub use confirming::Conflict;
pub use contract::{Clause, Contract};
pub use deciding::{Findings, Outcome, Part, decide};
pub use stop::Stop;
