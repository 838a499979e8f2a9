//! Networks of timed automata, the questions that can be put to them, and their reference semantics.

mod network;
mod question;
mod run;

pub use network::{Clock, Condition, Edge, Location, Network, Obstacle, Process, Select, Synchronisation, Urgency};
pub use question::{Item, Measure, Predicate, Question, Wanted};
pub use run::{Move, Run, Step, Transition};
