//! Where states are kept.

mod batch;
mod graph;
mod keys;
mod pool;

pub(crate) use batch::{Batch, Origin, Sent};
pub(crate) use graph::{Covering, Graph, NodeId};
pub(crate) use pool::{Pool, ZoneId};
