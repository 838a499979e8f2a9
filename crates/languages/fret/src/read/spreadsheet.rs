//! Requirements in the rows of a CSV file, as spreadsheets save it.

use csv::{ReaderBuilder, StringRecord};
use fusee_core::{Diagnostic, Diagnostics, FileId, Sources, Span};
use fusee_requirements::{Meaning, Requirement};
use fusee_syntax::suggest;

use super::extract;
use crate::{Document, Remarks, parse};

/// Each field with the headers that stand for it, best first, in lower case and without punctuation.
pub const FIELDS: [(&str, &[&str]); 7] = [
    ("id", &["id", "reqid", "requirementid", "identifier", "key", "name", "number", "no"]),
    (
        "text",
        &["text", "fulltext", "fretish", "requirementtext", "sentence", "requirement", "statement", "description"],
    ),
    ("parent", &["parent", "parentid", "parentreqid"]),
    ("project", &["project"]),
    ("rationale", &["rationale"]),
    ("comments", &["comments", "comment"]),
    ("status", &["status"]),
];
const TEXT: usize = 1;
/// A title and the like may come before the header.
const ROWS_TO_HEADER: usize = 20;

/// Whether a spreadsheet would not take this cell as plain text, unless an apostrophe comes before it.
pub fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// For each field, its position in a row.
type Layout = [Option<usize>; FIELDS.len()];

pub fn spreadsheet(
    sources: &mut Sources,
    file: FileId,
    columns: &[(String, String)],
    diagnostics: &mut Diagnostics,
) -> Result<Document, Diagnostic> {
    let names = FIELDS.map(|(name, _)| name);
    if let Some((field, _)) = columns.iter().find(|(field, _)| !names.contains(&field.as_str())) {
        let error = Diagnostic::error("usage", format!("a requirement has no field `{field}`"));
        return Err(suggest(error, field, names).hint(format!("--column takes {}", names.join(", "))));
    }
    let text = sources.text(file).clone();
    let (separator, header, layout) = find_header(&text, columns).ok_or_else(|| no_header(file, columns))?;
    let mut document = Document::default();
    let mut rows = rows(&text, separator).skip(header);
    let width = rows.next().map_or(0, |header| header.len());
    for row in rows.filter(|row| row.iter().any(|cell| !cell.trim().is_empty())) {
        let (line, start) = row.position().map_or((0, 0), |place| (place.line(), place.byte() as usize));
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        if has_open_quote(&row, &text[start..]) {
            let error = Diagnostic::error("format", "a quote in this row is left open, and takes in the rows below");
            return Err(error
                .at(Span::new(file, start..start + 1))
                .hint("close it, and write a quote inside a cell twice"));
        }
        // The sentence may have been cut short, and still make sense.
        if row.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            let error = Diagnostic::error("format", "this row has more cells than the header");
            let hint = format!("put a cell that holds `{}` in double quotes", char::from(separator).escape_debug());
            return Err(error.at(Span::new(file, start..start + 1)).hint(hint));
        }
        let [id, sentence, parent, project, rationale, comments, status] = layout.map(|position| {
            let cell = position.and_then(|position| row.get(position)).unwrap_or_default();
            cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell).trim().to_string()
        });
        let sentence =
            extract(sources, file, &if id.is_empty() { format!("line {line}") } else { id.clone() }, &sentence);
        let meaning = match parse::meaning(&sentence) {
            Meaning::Invalid(error) => {
                if parse::has_word(&sentence, "satisfy") {
                    diagnostics.push(error.into_warning().hint("this is not FRETish, so it is kept as free-form text"));
                }
                Meaning::FreeForm
            }
            meaning => meaning,
        };
        let requirement = super::requirement(&id, &sentence, meaning);
        document.project.requirements.push(Requirement { parent, project, rationale, ..requirement });
        document.remarks.push(Remarks { comments, status });
    }
    Ok(document)
}

/// Whether a cell of several lines is not quoted as it should be, in a text that starts with its row.
fn has_open_quote(row: &StringRecord, text: &str) -> bool {
    let written = &text[..text.ceil_char_boundary(2 * row.as_slice().len() + 3 * row.len())];
    let mut long = row.iter().filter(|cell| cell.contains(['\r', '\n']));
    long.any(|cell| !written.contains(&format!("\"{}\"", cell.replace('"', "\"\""))))
}

/// Rows of any length are taken and the text is UTF-8, so nothing can fail.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes()).into_records().flatten()
}

/// The separator and the row that name the most fields. Of equals, the widest and then the first counts.
fn find_header(text: &str, columns: &[(String, String)]) -> Option<(u8, usize, Layout)> {
    let candidates = b",;\t".iter().flat_map(|&separator| {
        let rows = rows(text, separator).take(ROWS_TO_HEADER).enumerate();
        rows.filter_map(move |(position, row)| Some((row.len(), (separator, position, layout(&row, columns)?))))
    });
    let best =
        candidates.min_by_key(|(width, (_, _, layout))| std::cmp::Reverse((layout.iter().flatten().count(), *width)));
    best.map(|(_, header)| header)
}

fn layout(row: &StringRecord, columns: &[(String, String)]) -> Option<Layout> {
    let plain = |cell: &str| cell.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let mut layout = Layout::default();
    for (position, (field, headers)) in layout.iter_mut().zip(FIELDS) {
        let find = |header: &str| row.iter().position(|cell| plain(cell) == plain(header));
        *position = match columns.iter().rfind(|(chosen, _)| chosen == field) {
            Some((_, header)) => Some(row.iter().position(|cell| cell.trim() == header).or_else(|| find(header))?),
            None => headers.iter().find_map(|header| find(header)),
        };
    }
    layout[TEXT].and(Some(layout))
}

fn no_header(file: FileId, columns: &[(String, String)]) -> Diagnostic {
    let mut wanted: Vec<String> = columns.iter().map(|(_, header)| format!("`{header}`")).collect();
    if columns.iter().all(|(field, _)| field != "text") {
        wanted.push("the text of requirements".into());
    }
    Diagnostic::error("format", format!("no header has a column for {}", wanted.join(" and ")))
        .at(Span::new(file, 0..1))
        .hint("name the columns as they are headed, such as --column id=Key --column text=Wording")
}
