//! What Fusee's languages share. A language brings its own lexer and its own trees.

mod cursor;
mod fragment;
mod grammar;
pub mod outline;
mod scopes;
mod wording;
pub mod xml;

pub use cursor::{Cursor, Failed, Kind, MAX_DEPTH, Parsed, Token, too_deep};
pub use fragment::Fragment;
pub use fusee_core::suggest;
pub use grammar::{Binding, Grammar};
pub use scopes::{ScopeId, Scopes};
pub use wording::Wording;
