//! The meaning of statecharts, rule by rule, through the public library.

mod actions;
mod checks;
mod composition;
mod export;
mod generation;
mod goals;
mod scenarios;
mod steps;
mod support;
