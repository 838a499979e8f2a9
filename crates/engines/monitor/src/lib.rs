//! Evaluates requirements on traces and logs.
//!
//! [`Formulas`] gives the value of expressions at every step, 64 steps to a word, at a cost that does not depend on
//! their bounds. A [`Monitor`] judges one requirement with it, and finds the first violation. Each is compiled once and
//! can be run often. What looks only back can be fed block by block.

mod arithmetic;
mod blame;
mod claim;
mod compiler;
mod formulas;
mod monitor;
mod network;
mod plan;
mod watch;
mod windows;

pub use blame::whole_steps;
pub use claim::Claim;
pub use formulas::{Formulas, Values};
pub use monitor::{Ending, Monitor, Outcome, Violation};
pub use watch::Moment;
