//! CSV: a line for each row, with its number and the mark of the loop before the values.

use fusee_core::{Action, Diagnostic, FileId, Participant, Sources, Table, Trace, Value};

use crate::{malformed, untyped_column, untyped_trace};

pub(crate) const LEADING: [&str; 2] = ["step", "loop"];
pub(crate) const TIMING: [&str; 2] = ["time", "action"];
pub(crate) const LOOP_MARK: &str = "start";
/// Spreadsheets take what follows it for text.
pub(crate) const SHIELD: char = '\'';

pub fn write(trace: &Trace) -> Result<String, String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut line = |cells: Vec<String>| writer.write_record(cells.into_iter().map(inert)).map_err(|e| e.to_string());
    let timing: &[&str] = if trace.is_timed() { &TIMING } else { &[] };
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

/// Many answers side by side.
pub fn write_table(Table { corner, columns, rows }: &Table) -> Result<String, String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let lines = rows.iter().map(|row| {
        let cells = row.cells.iter().map(|cell| cell.as_ref().map(|cell| cell.text.clone()).unwrap_or_default());
        [row.heading.clone()].into_iter().chain(cells).collect()
    });
    for cells in [[std::slice::from_ref(corner), columns].concat()].into_iter().chain(lines) {
        writer.write_record(cells.into_iter().map(inert)).map_err(|error| error.to_string())?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| error.to_string())?).map_err(|error| error.to_string())
}

fn described(action: &Action) -> String {
    let one = |Participant { process, from, to, sync, .. }: &Participant| match sync {
        Some(remark) if from.is_empty() => format!("{process}: {remark}"),
        _ => format!("{process}: {from} -> {to}"),
    };
    action.participants.iter().map(one).collect::<Vec<_>>().join("; ")
}

/// Keeps a spreadsheet from taking a name for a formula. Negative numbers stay numbers.
pub(crate) fn inert(cell: String) -> String {
    let is_number =
        cell.strip_prefix('-').is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'));
    let is_active = cell.starts_with(|first: char| "=+-@".contains(first) || first == SHIELD || first.is_whitespace());
    if is_active && !is_number { format!("{SHIELD}{cell}") } else { cell }
}

/// Spreadsheets save with commas, semicolons or tabs. It is the one that occurs most outside quotes.
fn separator(text: &str) -> u8 {
    let count = |mark: u8| text.split('"').step_by(2).map(|part| part.matches(char::from(mark)).count()).sum::<usize>();
    [b'\t', b';', b','].into_iter().max_by_key(|&mark| count(mark)).unwrap_or(b',')
}

/// The columns may come in any order, and the leading ones may be left out. Titles, empty rows and columns without a
/// name are skipped.
pub fn read(sources: &Sources, file: FileId) -> Result<Trace, Diagnostic> {
    let offset = |position: Option<&csv::Position>| position.map_or(0, |position| position.byte() as usize);
    let plain = |cell: &str| cell.strip_prefix(SHIELD).unwrap_or(cell).to_owned();
    let filled = |row: &csv::StringRecord| row.iter().filter(|cell| !cell.is_empty()).count();
    let text = sources.text(file);
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator(text)).trim(csv::Trim::All).has_headers(false).flexible(true);
    let rows: Result<Vec<_>, _> = reader.from_reader(text.as_bytes()).into_records().collect();
    let mut rows = rows.map_err(|error| malformed(file, offset(error.position()), error.to_string()))?;
    rows.retain(|row| filled(row) > 0);
    let titles = rows.iter().position(|row| filled(row) > 1).unwrap_or(0);
    let Some((names, rows)) = rows[titles..].split_first() else { return Ok(untyped_trace(0, Vec::new(), None)) };
    if let Some(row) = rows.iter().find(|row| row.len() != names.len()) {
        let message = format!("this row has {} cells, but the row of names has {}", row.len(), names.len());
        return Err(malformed(file, offset(row.position()), message));
    }

    // A variable may have the name of a leading column, but not the same cells.
    let named = |name: &'static str| (0..names.len()).filter(move |&column| names[column].eq_ignore_ascii_case(name));
    let is_mark = |cell: &str| cell.eq_ignore_ascii_case(LOOP_MARK);
    let marks =
        named(LEADING[1]).find(|&column| rows.iter().all(|row| row[column].is_empty() || is_mark(&row[column])));
    let steps = marks.and(named(LEADING[0]).next());
    let variables =
        (0..names.len()).filter(|&column| !names[column].is_empty() && ![steps, marks].contains(&Some(column)));
    let columns = variables.map(|position| {
        let mut column = untyped_column(&plain(&names[position]));
        rows.iter().enumerate().for_each(|(step, row)| column.record(step, Value::Text(plain(&row[position]))));
        column
    });
    Ok(untyped_trace(
        rows.len(),
        columns.collect(),
        marks.and_then(|column| rows.iter().position(|row| is_mark(&row[column]))),
    ))
}
