//! Redundant systems, through the library.

mod corpus;
mod enumeration;
mod errors;
mod meaning;
mod requirements;
#[path = "../common/seeds.rs"]
mod seeds;
mod support;
mod symmetry;
