//! The formats in which requirements are kept.

mod cycles;
mod json;
mod plain;
mod spreadsheet;

use fusee_core::{FileId, Sources};
use fusee_requirements::{Meaning, Requirement};
use fusee_syntax::Fragment;

pub use self::cycles::refuse_cycles;
pub use self::json::{json, requirement_records};
pub use self::plain::{attribute, is_requirement, plain, unquoted};
pub use self::spreadsheet::{FIELDS, needs_guard, spreadsheet};

pub fn requirement(id: &str, text: &Fragment, meaning: Meaning) -> Requirement {
    let [parent, project, rationale] = Default::default();
    let is_assumption = id.to_lowercase().contains("assumption");
    let (text, span) = (text.text().into(), text.span());
    Requirement { id: id.into(), parent, project, rationale, text, span, is_assumption, meaning }
}

/// Makes a text that the file holds in escaped form a source of its own, so that errors can quote it.
fn extract(sources: &mut Sources, file: FileId, label: &str, text: &str) -> Fragment {
    let part = sources.add(format!("{} ({})", sources.name(file), label.escape_debug()), text);
    crate::whole(sources, part)
}
