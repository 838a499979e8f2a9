//! Finite transition systems over bits, the questions that can be put to them, and their reference semantics.

mod aig;
mod design;
mod system;

pub use aig::{Aig, Lit, Node};
pub use design::{Atom, Design, Hazard, Moment, Question, Role, Signal, Sort};
pub use system::{Input, Label, Latch, Run, System};
