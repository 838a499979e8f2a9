//! The real binary, used as a person or a script would.

mod circuits;
mod desk;
mod statecharts;
mod timed;
