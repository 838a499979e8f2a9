//! The real binary, used as a person or a script would.

mod circuits;
mod desk;
mod realizing;
mod fretish;
mod statecharts;
mod timed;
