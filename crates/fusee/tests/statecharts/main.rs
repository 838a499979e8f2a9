//! The meaning of statecharts, rule by rule, through the public library.

mod actions;
mod composition;
mod export;
mod generation;
mod scenarios;
mod steps;
mod support;
