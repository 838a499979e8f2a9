//! Traces in the formats of other programs.
//!
//! A trace that is read knows no types: its columns are variables whose values are texts, and the text is empty where
//! the file gives none.

pub mod ltlsim;
pub mod nusmv;
pub mod spreadsheet;
pub mod waveform;

use fusee_core::{Column, ColumnKind, Diagnostic, FileId, Span, Trace, Value};

fn malformed(file: FileId, offset: usize, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("trace", message).at(Span::new(file, offset..offset))
}

fn untyped_column(name: &str) -> Column {
    Column::new(name.into(), ColumnKind::Variable)
}

fn untyped_trace(rows: usize, columns: Vec<Column>, loop_start: Option<usize>) -> Trace {
    Trace { times: (0..rows as i64).map(Value::Int).collect(), columns, loop_start, ..Trace::default() }
}
