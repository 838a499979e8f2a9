//! A table of answers as lines of text.

use fusee_core::{Cell, Table};

use crate::text::mark;
use crate::words::{BOLD, printable};

/// Longer headings are cut to their numbers, and stand below the table.
const WIDEST_HEADING: usize = 16;

pub(crate) fn lines(Table { corner, columns, rows }: &Table) -> Vec<String> {
    let mut legend = Vec::new();
    let short = |heading: &String| match heading.split_once(": ").filter(|_| heading.len() > WIDEST_HEADING) {
        Some((number, _)) => {
            legend.push(printable(heading));
            number.into()
        }
        None => heading.clone(),
    };
    let columns: &Vec<String> = &columns.iter().map(short).collect();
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
    rows.iter().map(line).chain(legend).collect()
}
