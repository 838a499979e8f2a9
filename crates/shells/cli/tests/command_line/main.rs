//! The real binary, used as a person or a script would.

mod automation;
mod circuits;
mod desk;
mod fretish;
mod manual;
mod monitoring;
mod realizing;
mod redundancy;
mod standins;
mod statecharts;
mod statistics;
mod timed;
