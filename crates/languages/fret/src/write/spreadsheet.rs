//! A row for each requirement.

use fusee_core::{Diagnostic, Diagnostics};

use crate::Document;
use crate::read::{FIELDS, needs_guard};

pub fn spreadsheet(document: &Document, diagnostics: &mut Diagnostics) -> String {
    if !document.project.variables.is_empty() {
        diagnostics.push(Diagnostic::warning(
            "unsupported",
            "the variables are left out: a spreadsheet has only requirements",
        ));
    }
    let rows = document.project.requirements.iter().zip(&document.remarks).map(|(one, remarks)| {
        [&one.id, &one.text, &one.parent, &one.project, &one.rationale, &remarks.comments, &remarks.status]
            .map(|cell| if needs_guard(cell) { format!("'{cell}") } else { cell.clone() })
    });
    // Without the mark, Excel does not read UTF-8.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    for row in [FIELDS.map(|(name, _)| name.to_string())].into_iter().chain(rows) {
        writer.write_record(row).expect("the rows are of one length, and go to memory");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("they go to memory")).into()
}
