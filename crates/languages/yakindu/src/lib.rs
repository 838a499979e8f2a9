//! Yakindu's statecharts (`.sct`, `.ysc`) and tests (`.sctunit`).
//!
//! A file is read to a [`Chart`], which keeps its diagram. It gets its meaning from a translation to the text of a
//! Gamma package, in which each line knows the place that it came from.

pub mod chart;
pub mod diagram;
mod document;
mod lexer;
mod parser;
pub mod translate;
pub mod tree;

pub use chart::Chart;
pub use document::read;
pub use parser::test_class;

/// How the names of statechart files end.
pub const ENDINGS: [&str; 2] = ["sct", "ysc"];
