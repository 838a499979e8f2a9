//! Decides questions about circuits.
//!
//! [`decide`] cuts a system down to what a question needs and races the engines that suit it. The SAT-based ones all
//! answer one kind of question, [`safety`], to which [`liveness`] and [`homing`] reduce the others.

mod bounded;
mod control;
mod decide;
mod explicit;
mod forgetting;
mod homing;
mod ic3;
mod liveness;
mod netlist;
mod options;
mod resetting;
mod safety;
mod simulation;
mod stepper;
mod unroll;

pub use decide::{Census, Fate, Outcome, Survey, WITHIN_BOUND, census, check, count_states, find_deadlock, survey};
pub use options::{Engine, Options};
pub use stepper::{Stepper, initial_state, is_satisfiable, possible_hazards};
