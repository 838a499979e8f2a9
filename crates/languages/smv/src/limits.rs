//! How large a model may be. `docs/smv-language.md` lists the same numbers.

use fusee_core::{Diagnostic, Span};

pub struct Limit {
    pub most: usize,
    /// What is counted, in the plural.
    things: &'static str,
}

pub const WORD_WIDTH: Limit = Limit { most: 65_536, things: "bits in a word" };
pub const ARRAY_ELEMENTS: Limit = Limit { most: 1_000_000, things: "elements in an array" };
pub const LISTED_VALUES: Limit = Limit { most: 65_536, things: "integers that must be taken one by one" };
pub const VARIABLE_BITS: Limit = Limit { most: 8_000_000, things: "bits in all variables" };
pub const INSTANCES: Limit = Limit { most: 500_000, things: "module instances" };
pub const INSTANCE_DEPTH: Limit = Limit { most: 500, things: "levels of modules inside modules" };
pub const STATEMENTS: Limit = Limit { most: 10_000_000, things: "statements in all instances" };
pub const GATES: Limit = Limit { most: 40_000_000, things: "gates" };
pub const DEPENDENCY_DEPTH: Limit = Limit { most: 500_000, things: "definitions that each wait for the next" };
pub const TIME_BOUND: Limit = Limit { most: 1_000_000, things: "steps in a time bound" };
pub const FORMULA_DEPTH: Limit = Limit { most: 2_000, things: "levels in a formula" };
pub const FORMULA_PARTS: Limit = Limit { most: 1_000_000, things: "parts in an expanded formula" };
pub const SEQUENCE_LENGTH: Limit = Limit { most: 500, things: "steps in a sequence" };
pub const INCLUDE_DEPTH: Limit = Limit { most: 64, things: "levels of `#include`" };
pub const INCLUDES: Limit = Limit { most: 10_000, things: "included files" };
pub const MACRO_DEPTH: Limit = Limit { most: 200, things: "levels of macros in arguments" };
pub const MACRO_TOKENS: Limit = Limit { most: 10_000_000, things: "tokens from macros" };
pub const EXPANDED_BYTES: Limit = Limit { most: 256 << 20, things: "bytes of preprocessed text" };

impl Limit {
    pub fn check(&self, count: usize, span: Span) -> Result<(), Diagnostic> {
        if count <= self.most {
            return Ok(());
        }
        Err(Diagnostic::error("limit", format!("there are too many {}: the limit is {}", self.things, self.most))
            .at(span))
    }
}

/// Runs a step of a recursion whose depth the model decides, on a new piece of stack if this one is running out.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 16 << 20, step)
}
