//! Decides questions about circuits with binary decision diagrams.

mod checker;
mod cluster;
mod compile;
mod ctl;
mod distance;
mod encoding;
mod explain;
mod fixpoint;
mod kernel;
mod model;
mod order;
mod placement;
mod prepare;
mod relation;
mod search;
mod settings;
#[cfg(test)]
mod tests;
mod trail;

pub use checker::{Checker, CtlAnswer, Distance};
pub use kernel::{Bdd, Kernel, Store, Upkeep, Variable};
pub use settings::Strategy;
