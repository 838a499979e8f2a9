//! Exact numbers that depend on symbols, in normal forms.

mod bound;
mod fraction;
mod polynomial;

pub use bound::{Bound, Inequality};
pub use fraction::Fraction;
pub use polynomial::{Factor, Polynomial, Symbol, Values};
