//! The real binary, used as a person or a script would.

mod circuits;
mod desk;
mod fretish;
mod monitoring;
mod realizing;
mod redundancy;
mod statecharts;
mod statistics;
mod timed;
