//! A table of answers as lines of text.

use fusee_core::{Cell, Table};

use crate::text::mark;
use crate::words::{BOLD, printable};

pub(crate) fn lines(Table { corner, columns, rows }: &Table) -> Vec<String> {
    let cell = |cell: &Option<Cell>| match cell {
        Some(Cell { verdict, text }) => (format!("{} {text}", mark(*verdict).0).trim_end().into(), mark(*verdict).1),
        None => Default::default(),
    };
    let headings: Vec<_> = [corner].into_iter().chain(columns).map(|heading| (heading.clone(), BOLD)).collect();
    let rows =
        rows.iter().map(|row| [(row.heading.clone(), BOLD)].into_iter().chain(row.cells.iter().map(cell)).collect());
    let rows: Vec<Vec<_>> = [headings].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].0.chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns.len()).map(width).chain([0]).collect();
    let line = |row: &Vec<(String, anstyle::Style)>| {
        let cells = row.iter().zip(&widths).map(|((text, style), width)| {
            format!("{style}{}{style:#}{}", printable(text), " ".repeat(width.saturating_sub(text.chars().count())))
        });
        cells.collect::<Vec<_>>().join("   ").trim_end().into()
    };
    rows.iter().map(line).collect()
}
