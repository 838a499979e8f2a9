//! A trace of a circuit as a table of what changed: a grid if it fits, and otherwise a list for each step.

use std::ops::Range;

use fusee_core::{Column, ColumnKind, Offer, Relevance, Trace, Value};

use crate::words::{BOLD, DIM, counted, printable, wrapped};

const WIDTH: usize = 110;
/// Of the values that change in one step, this many are listed.
const MOST_CHANGES: usize = 16;
const UNCHANGED: &str = "·";
const STEP: &str = "step";
/// Stands before the inputs, which belong to the step that leaves a row.
const BAR: &str = "│";

pub(crate) struct Table<'a> {
    trace: &'a Trace,
    /// Those of the state, and those of the step.
    groups: [Vec<&'a Column>; 2],
    /// Those of the columns of each group, if they fit in a grid.
    widths: Option<[Vec<usize>; 2]>,
    whole: bool,
}

impl<'a> Table<'a> {
    /// Unless it is `whole`, it has the variables that matter, and only the defines that the property names.
    pub fn new(trace: &'a Trace, whole: bool) -> Self {
        let is_shown = |column: &&Column| match column.relevance {
            Relevance::Cone => whole || !column.kind.is_defined(),
            relevance => whole || relevance == Relevance::Named,
        };
        let mut groups = [false, true].map(|on_steps| {
            let group = trace.columns.iter().filter(|column| column.kind.is_on_steps() == on_steps);
            group.filter(is_shown).filter(|column| !column.changes.is_empty()).collect::<Vec<_>>()
        });
        let width = |column: &&Column| {
            let values = column.changes.iter().map(|(_, value)| value.to_string().chars().count());
            values.fold(column.name.chars().count(), usize::max)
        };
        let widths = groups.each_ref().map(|group| group.iter().map(width).collect::<Vec<_>>());
        let fits = STEP.len() + widths.iter().flatten().map(|width| width + 2).sum::<usize>() < WIDTH;
        if !fits {
            groups.iter_mut().for_each(|group| group.sort_by_key(|column| column.relevance));
        }
        Self { trace, groups, widths: fits.then_some(widths), whole }
    }

    /// These rows, the first with all its values; and the ending if the last row is among them.
    pub fn rows(&self, rows: Range<usize>) -> Vec<String> {
        let mut lines = Vec::new();
        let rows = if self.groups.iter().all(Vec::is_empty) { rows.end..rows.end } else { rows };
        if let Some(widths) = self.widths.as_ref().filter(|_| !rows.is_empty()) {
            let names = self.groups.each_ref().map(|group| group.iter().map(|column| column.name.clone()).collect());
            lines.push(format!("{DIM}{}{DIM:#}", grid_line(STEP, names, widths)));
        }
        for row in rows.clone() {
            if self.trace.loop_start == Some(row) {
                lines.push(format!("{BOLD}loop:{BOLD:#}"));
            }
            let is_new = |column: &Column| row == rows.start || column.at(row - 1) != column.at(row);
            match &self.widths {
                Some(widths) => {
                    let cell = |column: &&Column| match self.trace.value(column, row) {
                        Some(value) if is_new(column) => value.to_string(),
                        Some(_) => UNCHANGED.into(),
                        None => String::new(),
                    };
                    let cells = self.groups.each_ref().map(|group| group.iter().map(cell).collect());
                    lines.push(grid_line(&row.to_string(), cells, widths));
                }
                None => lines.extend(self.listed(row, is_new)),
            }
        }
        if rows.end == self.trace.times.len() {
            for sentence in &self.trace.ending {
                let sentence = printable(sentence);
                let parts = wrapped(&sentence, WIDTH, " ").into_iter().enumerate();
                lines.extend(parts.map(|(position, part)| format!("{}{part}", if position == 0 { "" } else { "  " })));
            }
            let is_hidden =
                |column: &&Column| column.kind == ColumnKind::Variable && column.relevance == Relevance::Aside;
            let hidden = self.trace.columns.iter().filter(is_hidden).count();
            if hidden > 0 && !self.whole {
                let count = counted(hidden as u64, "other variable");
                lines.push(format!("{DIM}… {count} left out; --full-trace shows all{DIM:#}"));
            }
        }
        lines
    }

    fn listed(&self, row: usize, is_new: impl Fn(&Column) -> bool) -> Vec<String> {
        let mut lines = Vec::new();
        for (group, mark) in self.groups.iter().zip([String::new(), format!("{BAR} ")]) {
            let changed = group.iter().filter(|column| is_new(column));
            let values = changed.filter_map(|column| Some((&column.name, self.trace.value(column, row)?)));
            let text = assignments(values.collect(), if self.whole { usize::MAX } else { MOST_CHANGES });
            if !text.is_empty() {
                lines.extend(wrapped(&text, WIDTH, ", ").iter().map(|line| format!("{mark}{line}")));
            }
        }
        if lines.is_empty() {
            lines.push(UNCHANGED.into());
        }
        let (mut label, width) = (row.to_string(), self.trace.steps().to_string().len());
        lines.iter().map(|line| format!("{:>width$}  {line}", std::mem::take(&mut label))).collect()
    }
}

fn grid_line(label: &str, [state, step]: [Vec<String>; 2], widths: &[Vec<usize>; 2]) -> String {
    let padded = |cells: &[String], widths: &[usize]| -> String {
        cells.iter().zip(widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect()
    };
    let bar = if step.is_empty() { "" } else { BAR };
    let (state, step) = (padded(&state, &widths[0]), padded(&step, &widths[1]));
    printable(format!("{label:>width$}  {state}{bar} {step}", width = STEP.len()).trim_end())
}

fn assignments(values: Vec<(&String, &Value)>, most: usize) -> String {
    let mut parts: Vec<String> = values.iter().take(most).map(|(name, value)| format!("{name} = {value}")).collect();
    parts.extend((values.len() > most).then(|| format!("and {} more", values.len() - most)));
    printable(&parts.join(", "))
}

/// Steps that can come next, numbered from 1.
pub fn offers(offers: &[Offer]) -> Vec<String> {
    let line = |(number, offer): (usize, &Offer)| {
        let [inputs, changes] = [&offer.inputs, &offer.changes]
            .map(|values| assignments(values.iter().map(|(name, value)| (name, value)).collect(), MOST_CHANGES));
        let changes = if changes.is_empty() { "no change" } else { &changes };
        format!("{BOLD}[{number}]{BOLD:#} {}", format!("{inputs} → {changes}").trim_start())
    };
    (1..).zip(offers).map(line).collect()
}
