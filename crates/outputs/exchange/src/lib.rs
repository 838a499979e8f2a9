//! Traces in the formats of other programs.
//!
//! A trace that is read knows no types: its columns are variables whose values are texts, and the text is empty where
//! the file gives none.

pub mod log;
pub mod ltlsim;
pub mod nusmv;
pub mod plots;
pub mod spreadsheet;
pub mod waveform;

use fusee_core::{Column, ColumnKind, Diagnostic, FileId, Sources, Span, Trace, Value};

fn malformed(file: FileId, offset: usize, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("trace", message).at(Span::new(file, offset..offset))
}

/// `wanted` says what the file should have been, such as `a Fusee trace`.
pub fn malformed_json(sources: &Sources, file: FileId, wanted: &str, error: &serde_json::Error) -> Diagnostic {
    let text = sources.text(file);
    let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    malformed(file, (line + error.column().saturating_sub(1)).min(text.len()), format!("this is not {wanted}: {error}"))
}

fn untyped_column(name: &str) -> Column {
    Column::new(name.into(), ColumnKind::Variable)
}

fn untyped_trace(rows: usize, columns: Vec<Column>, loop_start: Option<usize>) -> Trace {
    Trace { times: (0..rows as i64).map(Value::Int).collect(), columns, loop_start, ..Trace::default() }
}
