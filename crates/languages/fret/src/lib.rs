//! Reads and writes requirements: FRETish, FRET's projects and their exports.

use fusee_core::{Diagnostic, Diagnostics, FileId, Sources};
use fusee_requirements::{Expr, Project, Requirement};

/// A file of requirements, with all that is needed to write it back.
pub struct Document {
    pub project: Project,
}

/// The ending of the file's name tells its format. `columns` pairs fields with the columns of a spreadsheet. A sentence
/// with a mistake is kept as `Meaning::Invalid`, and is not reported here.
pub fn open(
    _sources: &mut Sources,
    _file: FileId,
    _columns: &[(String, String)],
    _diagnostics: &mut Diagnostics,
) -> Option<Document> {
    todo!()
}

/// The whole of a text, as a sentence if it has `shall`, and else as a formula of LTL.
pub fn requirement(_sources: &Sources, _file: FileId) -> Requirement {
    todo!()
}

/// The whole of a text, in the expression language of sentences.
pub fn expression(_sources: &Sources, _file: FileId) -> Result<Expr, Diagnostic> {
    todo!()
}

/// On one line, for people, in the syntax that is read here.
pub fn show(_expr: &Expr) -> String {
    todo!()
}
