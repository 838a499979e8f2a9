//! Networks of timed automata, the questions that can be put to them, and their reference semantics.

mod evidence;
mod network;
mod question;
mod run;

pub use evidence::{Claim, End, Evidence, Mismatch, confirm, obstacle, obstacle_in, pumps};
pub use network::{Clock, Condition, Edge, Location, Network, Obstacle, Process, Select, Synchronisation, Urgency};
pub use question::{Item, Measure, Predicate, Question, Wanted};
pub use run::{Move, Run, Step, Transition};
