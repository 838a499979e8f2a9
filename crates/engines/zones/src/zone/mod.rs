//! Zones: convex sets of clock values, as matrices of bounds on the differences of clocks.

mod bound;
mod matrix;
mod packed;
mod shelf;

pub(crate) use bound::{Bound, Constraint, UNBOUNDED, sum, weak};
pub(crate) use matrix::{Ceiling, Zone};
pub(crate) use packed::{Packed, Probe, Relevance};
pub(crate) use shelf::Shelf;
