//! AIGER 1.9 circuits, in binary (`.aig`) and in text (`.aag`).

mod lower;
mod read;

use std::path::Path;

use fusee_circuit::{Design, Question};
use fusee_core::{Diagnostic, Files};

/// Loads a circuit and its named questions: the bad states (or, without any, the outputs), then the justice properties.
///
/// A binary file cannot be quoted, so an error names its place in the message and has no span.
pub fn open(files: &dyn Files, path: &Path) -> Result<(Design, Vec<(String, Question)>), Diagnostic> {
    let name = path.display();
    let bytes =
        files.read(path).map_err(|error| Diagnostic::error("unreadable", format!("cannot read {name}: {error}")))?;
    let text =
        (!bytes.starts_with(b"aig")).then(|| fusee_core::decode(&bytes).replace("\r\n", "\n").replace('\r', "\n"));
    read::circuit(text.as_ref().map_or(&bytes[..], String::as_bytes))
        .and_then(|circuit| lower::design(&circuit))
        .map_err(|problem| Diagnostic { message: format!("{name}: {}", problem.message), ..problem })
}
