//! Components, regions and states that step in cycles.
//!
//! A [`model`] gets its meaning from one lowering, [`lower`], which gives a program. [`replay`] and [`Simulator`]
//! run that program.

pub mod circuit;
mod execution;
mod lower;
mod machine;
pub mod model;
mod recording;
mod replay;
mod run;
mod simulation;

pub use execution::{Cycle, Execution, Stimulus};
pub use lower::{lower, lower_with};
pub use machine::{Content, Input, Layout, Machine, Observable, RegionCells, Signal, Tie};
pub use replay::{MOST_OUTCOMES, Outcome, Replay, replay};
pub use simulation::{Simulator, Stop};
