//! Turns the transitions that a search found into a run with exact delays.

mod follow;
mod shorten;
mod stopwatches;
mod timeline;
mod tracker;

pub(crate) use follow::{Course, Finish, Followed, Follower, Inside};
pub(crate) use shorten::shorten;
pub(crate) use timeline::{Pace, Timeline};
pub use tracker::{Tracker, ZoneView, track};
