//! Decides questions about networks of timed automata by searching their zones.
//!
//! [`tables`] lays a network out for speed, and a [`plan`] says what one search may forget. An [`explorer`] computes
//! successors, which a [`search`] keeps in the [`store`]. What a search finds is only a lead: [`evidence`] gives it
//! exact delays, and [`decide`] has the reference semantics confirm it before there is a verdict. A random [`walk`]
//! needs no zones, and finds leads too.

mod decide;
mod evidence;
mod explorer;
mod key;
mod observe;
mod options;
mod paths;
mod plan;
mod search;
mod store;
mod symmetry;
mod tables;
mod walk;
mod zone;

pub use decide::{Outcome, check, decide};
pub use evidence::{Tracker, ZoneView, track};
pub use explorer::Discard;
pub use observe::{Observer, count_states, observe};
pub use options::{Optimisation, Options, TraceKind};
pub use paths::{Difference, schedule, zones_along};
pub use tables::has_stopwatches;
