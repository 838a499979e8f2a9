//! Requirements over streams of booleans and numbers.
//!
//! A [`Sentence`] gets its meaning from two compositions, [`Sentence::future`] and [`Sentence::past`], which give an
//! [`Expr`]. [`mod@reference`] says what an expression means.

pub mod circuit;
mod clock;
mod expr;
mod future;
mod past;
mod predicates;
mod project;
pub mod reference;
mod sentence;
mod sorts;

pub use clock::{Clock, Duration, Unit};
pub use expr::{Comparison, Expr, Kind, Predicate, Window};
pub use past::Past;
pub use project::{Definitions, Meaning, Project, Requirement, Role, Variable};
pub use sentence::{Condition, Field, Probability, Scope, ScopeKind, Sentence, Timing};
pub use sorts::{Sort, Sorts};
