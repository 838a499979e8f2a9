//! Writes requirements for keeping, or their formulas for other tools.

mod json;
pub(crate) mod plain;
mod semantics;
mod spreadsheet;

use fusee_core::{Diagnostic, Diagnostics};
use fusee_requirements::{Clock, Meaning, Requirement};

use crate::parse::is_free_form;
use crate::{Document, formal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Fretish,
    Json,
    Csv,
    Smv,
    Lustre,
    Mltl,
    Ogma,
    Pctl,
}

impl Format {
    pub fn ending(self) -> &'static str {
        ["fretish", "json", "csv", "smv", "lus", "mltl", "ogma.json", "pctl"][self as usize]
    }

    /// Whether it holds formulas, which depend on the clock, and not sentences.
    pub fn is_formal(self) -> bool {
        !matches!(self, Self::Fretish | Self::Json | Self::Csv)
    }
}

/// Warns of each requirement that the format cannot hold.
pub fn write(
    document: &Document,
    format: Format,
    clock: Clock,
    diagnostics: &mut Diagnostics,
) -> Result<String, Diagnostic> {
    let write = match format {
        Format::Fretish => return plain::plain(document),
        Format::Json => return json::json(document),
        Format::Csv => return Ok(spreadsheet::spreadsheet(document, diagnostics)),
        Format::Smv => formal::smv,
        Format::Lustre => formal::lustre,
        Format::Mltl => formal::mltl,
        Format::Ogma => formal::ogma,
        Format::Pctl => formal::pctl,
    };
    formal::export(&document.project, clock, diagnostics, write)
}

/// Free-form text from a spreadsheet gets its quotes.
fn full_text(requirement: &Requirement) -> String {
    let text = &requirement.text;
    match requirement.meaning {
        Meaning::FreeForm if is_free_form(text) => text.clone(),
        Meaning::FreeForm if is_free_form(&format!("\"{text}\"")) => format!("\"{text}\""),
        Meaning::FreeForm => format!("\"{}\"", text.replace('"', "'")),
        _ => text.clone(),
    }
}
