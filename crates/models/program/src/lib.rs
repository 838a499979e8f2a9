//! Typed programs over flat memory, with choices.
//!
//! [`Interpreter`] defines what an [`Expr`] means. [`Runner`] gives the same results faster, by compiling the
//! routines that run often.

mod effects;
mod expr;
mod interpreter;
mod math;
mod memory;
mod native;
mod program;
mod ranges;
mod runner;
mod shape;
mod world;

pub use effects::{Cells, Effects, Extent};
pub use expr::*;
pub use interpreter::{Choices, Environment, Fault, FaultKind, Halt, Interpreter, LOOP_LIMIT, Test};
pub use math::{DISTRIBUTIONS, Math};
pub use memory::{Address, Memory, real_in};
pub use program::{Function, FunctionId, Parameter, Program, Storage, Variable};
pub use runner::{ClockEffect, Compilation, Routine, Routines, Runner, Stop};
pub use shape::{Array, Field, Interval, Record, Shape};
pub use world::{Line, World, slack};
