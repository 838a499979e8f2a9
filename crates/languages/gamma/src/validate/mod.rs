//! Gamma's rules for well-formed components, beyond those of names and types.

mod composite;
mod statechart;

pub use composite::composite;
pub use statechart::statechart;
