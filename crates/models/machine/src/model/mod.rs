//! Components as their designer wrote them: typed and resolved, but not flattened.
//!
//! A front end gives only well-formed models: every index is in range and every expression has the type that its
//! place needs.

mod action;
mod analysis;
mod component;
mod expression;
mod library;
mod scenario;
mod spelling;
mod statechart;

pub use action::*;
pub use analysis::*;
pub use component::*;
pub use expression::*;
pub use library::*;
pub use scenario::*;
pub use statechart::*;
