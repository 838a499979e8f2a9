//! A requirement with its fields, its meaning and its formulas.

use fusee_core::RequirementReport;

use crate::words::{BOLD, DIM, printable, wrapped};

const NAME_WIDTH: usize = 11;
const VALUE_WIDTH: usize = 100;

pub(crate) fn lines(report: &RequirementReport) -> Vec<String> {
    let RequirementReport { index, id, text, kind, future, future_infinite, .. } = report;
    let mut rows = vec![("project", &report.project), ("parent", &report.parent), ("rationale", &report.rationale)];
    rows.extend(report.fields.iter().map(|field| (field.name.as_str(), &field.text)));
    rows.extend([("meaning", &report.meaning), ("pctl", &report.pctl), ("future", future)]);
    rows.extend((future_infinite != future).then_some(("if infinite", future_infinite)));
    rows.push(("past", &report.past));
    let marks = [(kind != "sentence").then_some(kind.as_str()), report.is_assumption.then_some("assumption")];
    let marks: String = marks.into_iter().flatten().map(|mark| format!(" ({mark})")).collect();
    let mut lines = vec![String::new(), format!("{index}  {BOLD}{}{BOLD:#}{marks}", printable(id))];
    for (name, value) in [("text", text)].into_iter().chain(rows).filter(|(_, value)| !value.is_empty()) {
        for (position, line) in wrapped(&printable(value), VALUE_WIDTH, " ").into_iter().enumerate() {
            lines.push(format!("   {DIM}{:NAME_WIDTH$}{DIM:#}  {line}", if position == 0 { name } else { "" }));
        }
    }
    lines
}
