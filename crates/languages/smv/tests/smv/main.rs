//! Models are loaded from text, and their circuits are run state by state.

mod errors;
mod harness;
mod operators;
mod preprocessor;
mod properties;
mod scale;
mod systems;
