//! Events as text or a page for people, and as JSON for scripts.
//!
//! Text carries ANSI styles, which a shell strips where they are not wanted. Nothing here prints.

mod diagnostic;
mod grid;
mod junit;
mod matrix;
mod page;
mod realizability;
mod requirement;
mod sarif;
mod suite;
mod table;
mod text;
mod trace;
mod transcript;
mod words;

pub use diagnostic::diagnostic;
pub use page::{Provenance, trace_html};
pub use table::offers;
pub use text::{Detail, Text, illustration, verdict};
pub use trace::{choices, last_state, rows};
pub use transcript::{Status, Transcript};
pub use words::{plain, progress};
