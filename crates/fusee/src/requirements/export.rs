//! Writes requirements in other formats.

use std::path::Path;

use fusee_core::Diagnostic;
use fusee_fret::Document;

use crate::ExportFormat;
use crate::call::Call;

pub fn export(
    _call: &mut Call,
    _source: &Path,
    _document: &Document,
    _format: ExportFormat,
    _out: Option<&Path>,
) -> Result<(), Diagnostic> {
    todo!()
}
