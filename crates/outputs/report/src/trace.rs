//! A trace as lines of text: who moved, and what changed.

use std::ops::Range;

use fusee_core::{Action, Choice, Column, ColumnKind, Participant, Trace, Value, digits};

use crate::table::Table;
use crate::words::{BOLD, DIM, counted, printable};

/// Of a long trace, this many rows are shown at each end.
const KEPT_ROWS: usize = 15;

/// All of a trace or, unless `whole`, the two ends of a long one; then why it ends.
pub(crate) fn lines(trace: &Trace, whole: bool) -> Vec<String> {
    let table = (!trace.is_timed()).then(|| Table::new(trace, whole));
    let rows = |rows| match &table {
        Some(table) => table.rows(rows),
        None => timed_rows(trace, rows, whole),
    };
    let end = trace.times.len();
    let shown: Vec<usize> = (0..end).filter(|&row| whole || !is_folded(trace, row)).collect();
    if whole || shown.len() <= 3 * KEPT_ROWS {
        return rows(0..end);
    }
    let hidden = shown[KEPT_ROWS] + 1..shown[shown.len() - KEPT_ROWS - 1] + 1;
    let steps = trace.actions.get(hidden.clone()).map_or(hidden.len(), |actions| actions.iter().flatten().count());
    let mut lines = rows(0..hidden.start);
    lines.push(format!("{DIM}… {} left out; --full-trace shows them{DIM:#}", counted(steps as u64, "step")));
    lines.extend(rows(hidden.end..end));
    lines
}

/// The steps that lead to these rows, and the ending if the last row is among them.
pub fn rows(trace: &Trace, rows: Range<usize>) -> Vec<String> {
    if trace.is_timed() { timed_rows(trace, rows, true) } else { Table::new(trace, false).rows(rows) }
}

/// Whether it is a cycle of a statechart with no input, output or change.
fn is_quiet(trace: &Trace, row: usize) -> bool {
    let is_lone = |action: &Action| matches!(&action.participants[..], [heading] if heading.from.is_empty());
    let changes = |column: &Column| column.changes.binary_search_by_key(&row, |&(changed, _)| changed).is_ok();
    trace.actions.get(row).and_then(Option::as_ref).is_some_and(is_lone)
        && !trace.columns.iter().any(|column| column.kind == ColumnKind::Variable && changes(column))
}

/// Quiet cycles in a row take one line, that of the last.
fn is_folded(trace: &Trace, row: usize) -> bool {
    is_quiet(trace, row)
        && is_quiet(trace, row + 1)
        && trace.actions[row] == trace.actions[row + 1]
        && trace.loop_start != Some(row)
}

fn timed_rows(trace: &Trace, rows: Range<usize>, whole: bool) -> Vec<String> {
    let beginning = trace.beginning.iter().filter(|_| rows.start == 0);
    let mut lines: Vec<String> = beginning.map(|line| format!("{DIM}{}{DIM:#}", printable(line))).collect();
    let rows = rows.start.max(1).min(rows.end)..rows.end;
    let participants = || trace.actions[rows.clone()].iter().flatten().flat_map(|action| &action.participants);
    let process_width = participants().map(|one| one.process.chars().count()).max().unwrap_or(0);
    let edge_width =
        participants().filter(|one| !one.from.is_empty()).map(|one| edge(one).chars().count()).max().unwrap_or(0);
    let number_width = trace.steps().to_string().len();
    let mut number = trace.actions[..rows.start].iter().flatten().count();
    let mut folded = 0;
    for row in rows.clone() {
        if trace.loop_start == Some(row - 1) {
            lines.push(format!("{BOLD}loop:{BOLD:#}"));
        }
        if !whole && is_folded(trace, row) {
            (number, folded) = (number + 1, folded + 1);
            continue;
        }
        let repeats = std::mem::take(&mut folded) + 1;
        let delay = difference(&trace.times[row], &trace.times[row - repeats]);
        if let Some(delay) = &delay {
            lines.push(format!(
                "{:number_width$}  {DIM}wait {}, until time {}{DIM:#}",
                "",
                shown(delay),
                shown(&trace.times[row])
            ));
        }
        let Some(action) = &trace.actions[row] else { continue };
        number += 1;
        let (mut label, mut changes) = (number.to_string(), changes(trace, row, delay.as_ref()));
        if repeats > 1 {
            changes = format!("the last of {repeats} in which nothing happens");
        }
        for one in &action.participants {
            let (label, changes) = (std::mem::take(&mut label), std::mem::take(&mut changes));
            let (process, edge) = (&one.process, edge(one));
            let line = format!("{label:>number_width$}  {process:process_width$}  {edge:edge_width$}    {changes}");
            lines.push(printable(line.trim_end()));
        }
    }
    if rows.end == trace.times.len() {
        lines.extend(trace.ending.iter().map(|line| printable(line)));
    }
    lines
}

fn shown(value: &Value) -> String {
    if let Value::Real(number) = value { digits(*number) } else { printable(&value.to_string()) }
}

fn edge(Participant { from, to, sync, selected, .. }: &Participant) -> String {
    let selected: Vec<_> = selected.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let selected = (!selected.is_empty()).then(|| format!("({})", selected.join(", ")));
    let movement = (!from.is_empty()).then(|| format!("{from} → {to}"));
    [movement, sync.clone(), selected].into_iter().flatten().collect::<Vec<_>>().join("  ")
}

/// Nothing if they are the same.
fn difference(value: &Value, earlier: &Value) -> Option<Value> {
    if let (Value::Real(value), Value::Real(earlier)) = (value, earlier) {
        return (value != earlier).then(|| Value::Real(value - earlier));
    }
    Some(value.to_rational()? - earlier.to_rational()?).filter(|gap| !gap.is_zero()).map(|gap| Value::from(&gap))
}

/// Whether a clock has grown by the delay, as far as rounding lets one tell.
fn follows(growth: Option<&Value>, delay: Option<&Value>) -> bool {
    match (growth, delay) {
        (Some(Value::Real(growth)), Some(Value::Real(delay))) => (growth - delay).abs() <= 1e-9 * (1.0 + delay),
        _ => growth == delay,
    }
}

/// The variables that change in a row, and the clocks that do anything but follow the delay.
fn changes(trace: &Trace, row: usize, delay: Option<&Value>) -> String {
    let change = |column: &Column| {
        let (before, after) = (column.at(row - 1)?, column.at(row)?);
        let changed = match column.kind {
            ColumnKind::Location | ColumnKind::Define => false,
            ColumnKind::Clock => !follows(difference(after, before).as_ref(), delay),
            _ => before != after,
        };
        changed.then(|| format!("{} = {}", column.name, shown(after)))
    };
    trace.columns.iter().filter_map(change).collect::<Vec<_>>().join(", ")
}

/// The locations, variables and clocks of the last row, one line for each kind.
pub fn last_state(trace: &Trace) -> Vec<String> {
    let line = |(kind, joint): (ColumnKind, &str)| {
        let columns = trace.columns.iter().filter(|column| column.kind == kind);
        let values = columns.filter_map(|column| Some((&column.name, column.changes.last()?.1.to_string())));
        let values = values.filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name}{joint}{value}"));
        printable(&values.collect::<Vec<_>>().join(", "))
    };
    let kinds = [(ColumnKind::Location, "."), (ColumnKind::Variable, " = "), (ColumnKind::Clock, " = ")];
    kinds.into_iter().map(line).filter(|line| !line.is_empty()).map(|line| format!("now: {line}")).collect()
}

/// The steps that can come next, numbered from 1.
pub fn choices(next: &[Choice]) -> Vec<String> {
    let name = |Action { participants, choices }: &Action| {
        let parts: Vec<_> = participants.iter().map(|one| format!("{}  {}", one.process, edge(one))).collect();
        parts.join(" with ") + &if choices.is_empty() { String::new() } else { format!(", choosing {choices:?}") }
    };
    let line = |(number, choice): (usize, &Choice)| {
        format!(
            "{BOLD}[{number}]{BOLD:#} {}    {DIM}{}{DIM:#}",
            printable(&name(&choice.action)),
            printable(&choice.window)
        )
    };
    (1..).zip(next).map(line).collect()
}
