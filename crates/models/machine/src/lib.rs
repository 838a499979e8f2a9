//! Components, regions and states that step in cycles.

pub mod model;
