//! CSV: a line for each row, with its number and the mark of the loop before the values.

use fusee_core::{Action, Diagnostic, FileId, Participant, Sources, Trace, Value};

use crate::{malformed, untyped_column, untyped_trace};

const LEADING: [&str; 2] = ["step", "loop"];
const LOOP_MARK: &str = "start";
/// Spreadsheets take what follows it for text.
const SHIELD: char = '\'';

pub fn write(trace: &Trace) -> Result<String, String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut line = |cells: Vec<String>| writer.write_record(cells.into_iter().map(inert)).map_err(|e| e.to_string());
    let timing: &[&str] = if trace.is_timed() { &["time", "action"] } else { &[] };
    let names = trace.columns.iter().map(|column| column.name.as_str());
    line(LEADING.iter().chain(timing).copied().chain(names).map(String::from).collect())?;
    for (row, time) in trace.times.iter().enumerate() {
        let mut cells = vec![row.to_string(), if trace.loop_start == Some(row) { LOOP_MARK } else { "" }.into()];
        if let Some(action) = trace.actions.get(row) {
            cells.extend([time.to_string(), action.as_ref().map(described).unwrap_or_default()]);
        }
        let values = trace.columns.iter().map(|column| trace.value(column, row));
        cells.extend(values.map(|value| value.map(Value::to_string).unwrap_or_default()));
        line(cells)?;
    }
    let bytes = writer.into_inner().map_err(|error| error.to_string())?;
    String::from_utf8(bytes).map_err(|error| error.to_string())
}

fn described(action: &Action) -> String {
    let one = |Participant { process, from, to, .. }: &Participant| format!("{process}: {from} -> {to}");
    action.participants.iter().map(one).collect::<Vec<_>>().join("; ")
}

/// Keeps a spreadsheet from taking a name for a formula. Negative numbers stay numbers.
fn inert(cell: String) -> String {
    let is_number = cell.strip_prefix('-').is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    let is_active = cell.starts_with(|first: char| "=+-@".contains(first) || first == SHIELD || first.is_whitespace());
    if is_active && !is_number { format!("{SHIELD}{cell}") } else { cell }
}

/// Spreadsheets of many countries save with semicolons, and copy with tabs.
fn separator(text: &str) -> u8 {
    let is_quoted = |quoted: &mut bool, byte| {
        *quoted ^= byte == b'"';
        Some((*quoted, byte))
    };
    let header = text.trim_start().lines().next().unwrap_or_default();
    let mut marks = header.bytes().scan(false, is_quoted).filter(|(quoted, byte)| !quoted && b",;\t".contains(byte));
    marks.next().map_or(b',', |(_, mark)| mark)
}

/// The leading columns may be left out. A column without a name is skipped.
pub fn read(sources: &Sources, file: FileId) -> Result<Trace, Diagnostic> {
    let refused = |error: csv::Error| {
        malformed(file, error.position().map_or(0, |position| position.byte() as usize), error.to_string())
    };
    let plain = |cell: &str| cell.strip_prefix(SHIELD).unwrap_or(cell).to_owned();
    let text = sources.text(file);
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator(text)).trim(csv::Trim::All).from_reader(text.as_bytes());
    let names = reader.headers().map_err(refused)?;
    let leading = if names.iter().take(LEADING.len()).eq(LEADING) { LEADING.len() } else { 0 };
    let mut columns: Vec<_> = names
        .iter()
        .enumerate()
        .skip(leading)
        .filter(|(_, name)| !name.is_empty())
        .map(|(position, name)| (position, untyped_column(&plain(name))))
        .collect();
    let (mut rows, mut loop_start) = (0, None);
    for record in reader.records() {
        let record = record.map_err(refused)?;
        loop_start = loop_start.or((leading > 0 && !record[1].is_empty()).then_some(rows));
        for (position, column) in &mut columns {
            column.record(rows, Value::Text(plain(&record[*position])));
        }
        rows += 1;
    }
    Ok(untyped_trace(rows, columns.into_iter().map(|(_, column)| column).collect(), loop_start))
}
