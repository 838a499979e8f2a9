//! Reads and writes requirements: FRETish, FRET's projects and their exports.

mod parse;
mod read;
mod show;
mod temporal;

use std::path::Path;

use fusee_core::{Diagnostic, Diagnostics, FileId, Sources, Span};
use fusee_requirements::{Expr, Meaning, Project, Requirement};
use fusee_syntax::Fragment;

use crate::parse::Dialect;
pub use crate::show::show;

/// A file of requirements, with all that is needed to write it back.
#[derive(Default)]
pub struct Document {
    pub project: Project,
    /// One for each requirement.
    pub remarks: Vec<Remarks>,
    /// All of a file that came from FRET.
    original: Option<serde_json::Value>,
}

/// What people note about a requirement, and no analysis reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remarks {
    pub comments: String,
    pub status: String,
}

/// The ending of the file's name tells its format. `columns` pairs fields with the columns of a spreadsheet. A sentence
/// with a mistake is kept as `Meaning::Invalid`, and is not reported here.
pub fn open(
    sources: &mut Sources,
    file: FileId,
    columns: &[(String, String)],
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    let ending = Path::new(sources.name(file)).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let errors = diagnostics.errors();
    let read = match ending.as_str() {
        "json" => read::json(sources, file, diagnostics),
        "csv" | "tsv" => read::spreadsheet(sources, file, columns, diagnostics),
        _ => Ok(read::plain(sources, file, diagnostics)),
    };
    let mut document = read.map_err(|error| diagnostics.push(error)).ok()?;
    read::refuse_cycles(&mut document.project.variables);
    (diagnostics.errors() == errors).then_some(document)
}

/// The whole of a text, as a sentence if it has `shall`, and else as a formula of LTL.
pub fn requirement(sources: &Sources, file: FileId) -> Requirement {
    let text = whole(sources, file);
    let meaning = match parse::has_word(&text, "shall") {
        true => parse::meaning(&text),
        false => parse::formula(&text).map_or_else(Meaning::Invalid, Meaning::Formula),
    };
    read::requirement("", &text, meaning)
}

/// The whole of a text, in the expression language of sentences.
pub fn expression(sources: &Sources, file: FileId) -> Result<Expr, Diagnostic> {
    parse::expression(&whole(sources, file), Dialect::Fretish)
}

fn whole(sources: &Sources, file: FileId) -> Fragment {
    let text = sources.text(file);
    Fragment::new(&**text, Span::new(file, 0..text.len()))
}
