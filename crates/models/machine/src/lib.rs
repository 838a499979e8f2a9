//! Components, regions and states that step in cycles.
//!
//! A [`model`] gets its meaning once, as the classes of a [`procedural`] design. Generators print that design.
//! [`lower`] flattens it to a program, which [`replay`] and [`Simulator`] run.

pub mod circuit;
mod execution;
mod lower;
mod machine;
mod meaning;
pub mod model;
pub mod procedural;
mod reading;
mod recording;
mod replay;
mod run;
mod simulation;

pub use execution::{Cycle, Execution, Stimulus};
pub use lower::{lower, lower_with};
pub use machine::{Content, Input, Layout, Machine, Observable, RegionCells, Signal, Tie};
pub use replay::{MOST_OUTCOMES, Outcome, Replay, replay, replay_in_text_order};
pub use simulation::Simulator;
