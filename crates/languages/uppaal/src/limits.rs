//! Sizes beyond which a model is refused rather than loaded slowly or not at all.

use fusee_core::{Diagnostic, Span};

/// Integers in one variable, and in all of them together.
pub const CELLS: usize = 1 << 24;
pub const CLOCKS: usize = 10_000;
pub const PROCESSES: usize = 10_000;
/// Combinations of the selected values of one edge.
pub const SELECTIONS: usize = 1 << 20;
/// Values of one quantifier that has to be written out.
pub const UNROLLING: usize = 1 << 16;
/// Operators, operands, locations and edges in all processes together, or in one query, once they are written out.
pub const PARTS: usize = 5_000_000;
/// Nesting of an evaluation, through calls too. One level of the text may become two.
pub const EVALUATION_DEPTH: usize = 2 * fusee_syntax::MAX_DEPTH;

pub fn exceeded(what: &str, limit: usize, span: Span) -> Diagnostic {
    Diagnostic::error("limit", format!("too many {what}: the limit is {limit}")).at(span)
}
