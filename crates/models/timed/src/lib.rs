//! Networks of timed automata, the questions that can be put to them, and their reference semantics.
//!
//! [`Semantics`] defines what a network means, plainly and with exact clocks. Engines are fast ways to the same
//! answers, and have every run that they find checked by [`confirm`].

mod delays;
mod disabled;
mod evidence;
mod explanation;
mod network;
mod obstacles;
mod question;
mod recurrence;
mod replay;
mod run;
mod semantics;
mod simulation;
mod statistics;
mod tallies;
mod trace;
mod transitions;

pub use delays::{Stretch, Window};
pub use evidence::{Claim, End, Evidence, Mismatch, confirm, pumps};
pub use network::{
    Clock, Condition, Edge, Location, Network, Obstacle, Process, RealStart, Select, Synchronisation, Urgency,
};
pub use obstacles::{obstacle, obstacle_in};
pub use question::{Item, Measure, Predicate, Question, Wanted};
pub use replay::Replay;
pub use run::{Move, Run, Step, Transition};
pub use semantics::{Semantics, State};
pub use simulation::{Opening, Simulator};
pub use statistics::{Event, Gauge, Inquiry, Limit, Mitl};
pub use trace::{Divergence, Source, replay_trace, stored_columns};
pub use transitions::Outcome;
