//! Writes requirements in other formats.

use std::path::Path;

use fusee_core::{Diagnostic, Diagnostics, OutputFile};
use fusee_fret::{Document, Format};

use crate::ExportFormat;
use crate::call::{Call, extension};

pub fn export(
    call: &mut Call,
    source: &Path,
    mut document: Document,
    format: ExportFormat,
    out: Option<&Path>,
) -> Result<(), Diagnostic> {
    let usage = |message: String| Err(Diagnostic::error("usage", message));
    let format = match format {
        ExportFormat::Fretish => Format::Fretish,
        ExportFormat::Json => Format::Json,
        ExportFormat::Csv => Format::Csv,
        ExportFormat::Smv => Format::Smv,
        ExportFormat::Lustre => Format::Lustre,
        ExportFormat::Mltl => Format::Mltl,
        ExportFormat::Ogma => Format::Ogma,
        ExportFormat::Pctl => Format::Pctl,
        ExportFormat::Gcd | ExportFormat::Ggen | ExportFormat::Uppaal => {
            return usage("this export does not apply to requirements".into());
        }
    };
    let usual = source.with_extension(format.ending());
    let path = out.unwrap_or(&usual).to_path_buf();
    // The ending tells how the file is sealed, and how it is read again.
    if extension(&path) != extension(&usual) {
        return usage(format!("{} should end in .{}", path.display(), extension(&usual)));
    } else if path == source {
        return usage(format!("{} would be written over; choose another place with --out", path.display()));
    } else if call.request.requirements.tick.is_some() && !format.is_formal() {
        return usage("--tick does not apply to an export of sentences".into());
    }
    call.request.component.iter().try_for_each(|component| document.keep_component(component))?;
    let mut diagnostics = Diagnostics::default();
    let contents = fusee_fret::write(&document, format, super::clock(call)?, &mut diagnostics);
    call.report_all(diagnostics);
    call.deliver(Path::new(""), vec![OutputFile { path, contents: contents? }]);
    Ok(())
}
