//! Generated code, compiled and run for real, against the reference semantics.

mod corpus;
mod meaning;
mod projects;
mod refusals;
mod toolchains;
mod usage;
