//! HW-SW-builder's configurations of redundant systems, and their annotated requirements.
//!
//! [`read`] gives a [`Configuration`], which with the modules of its units is a [`System`]. That is written out as one
//! SMV text, whose errors point back into the user's files.

mod bench;
mod blocks;
mod configuration;
mod connections;
mod declarations;
mod diagnosis;
mod generation;
mod lines;
mod links;
mod requirements;
mod scenarios;
mod service;
mod study;
mod system;
mod types;

pub use blocks::{Block, Wire};
pub use configuration::{Configuration, Symmetry};
pub use declarations::read;
pub use requirements::Requirements;
pub use scenarios::Overrides;
pub use service::outline;
pub use study::{Requirement, Study};
pub use system::System;
