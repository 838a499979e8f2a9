//! A monitored run as a trace to show or to save, with a column for each comparison.

use fusee_core::{Column, ColumnKind, Diagnostic, Relevance, Trace, Value};
use fusee_exchange::log::Log;
use fusee_fret::show;
use fusee_monitor::{Claim, Formulas};
use fusee_requirements::{Clock, Expr, Kind, Sorts};
use fusee_signals::{Bits, Number, Signal, Table};

use super::explanation::{seconds, value};
use crate::Reading;

pub const TIME: &str = "time_s";
/// Of the stretches in which a requirement is false, this many are listed.
const MOST_STRETCHES: usize = 8;

pub struct Shown {
    pub name: String,
    pub expr: Expr,
    pub is_boolean: bool,
    pub kind: ColumnKind,
}

pub struct Evaluated {
    rows: usize,
    pub columns: Vec<Column>,
    loop_start: Option<usize>,
}

/// The last column has the value of the requirement.
pub fn by_step(claim: &Claim, reading: Reading, clock: Clock, log: &Log) -> Result<Trace, Diagnostic> {
    let (name, expr) = match (claim.requirement.sentence(), reading) {
        (Some(sentence), Reading::Future) => {
            ("holds from here", sentence.future(clock, log.table.loop_start.is_none())?)
        }
        (Some(sentence), Reading::Past) => ("holds so far", sentence.past(clock)?.formula()),
        (None, _) => ("holds here", claim.requirement.expressions()[0].clone()),
    };
    let mut shown = parts(claim);
    shown.push(Shown { name: name.into(), expr, is_boolean: true, kind: ColumnKind::Define });
    let Evaluated { rows, columns, loop_start } = evaluated(claim, shown, &log.table)?;
    let mut trace = Trace { times: step_numbers(rows), columns, loop_start, ..Trace::default() };
    trace.ending.extend(trace.columns.last().and_then(|verdicts| false_steps(verdicts, trace.times.len())));
    trace.columns.splice(0..0, time(log).filter(|_| claim.variables.iter().all(|one| &*one.name != TIME)));
    Ok(trace)
}

/// It leaves out the columns that are not booleans or numbers throughout.
pub fn to_save<'a>(log: &Log, claims: impl Iterator<Item = &'a Claim>) -> Trace {
    let (table, rows) = (&log.table, log.table.rows);
    let recorded =
        (0..table.inputs.len()).filter(|&input| log.fault(input).is_none_or(|one| !one.diagnostic.is_error()));
    let recorded = recorded.map(|input| {
        let (name, signal) = (table.inputs[input].name.to_string(), &table.signals[input]);
        if let Signal::Bits(bits) = signal {
            return truths(name, ColumnKind::Variable, bits, rows);
        }
        let is_boolean = (0..rows).all(|row| [false.into(), true.into()].contains(&signal.at(row)));
        column(name, ColumnKind::Variable, is_boolean, (0..rows).map(|row| signal.at(row)))
    });
    let is_usable = |claim: &&Claim| {
        let positions = table.inputs.iter().enumerate().filter(|(_, input)| claim.variables.contains(input));
        positions.filter_map(|(input, _)| log.fault(input)).all(|fault| !fault.diagnostic.is_error())
    };
    let computed = claims.filter(is_usable).filter_map(|claim| evaluated(claim, parts(claim), table).ok());
    let mut trace = Trace { times: step_numbers(rows), loop_start: table.loop_start, ..Trace::default() };
    for column in computed.flat_map(|part| part.columns).chain(recorded).chain(time(log)) {
        let is_whole = column.changes.iter().all(|(_, found)| *found != value(&Number::Undefined, false));
        if is_whole && trace.columns.iter().all(|other| other.name != column.name) {
            trace.columns.push(column);
        }
    }
    trace
}

/// Its variables, and then its comparisons of numbers.
pub fn parts(claim: &Claim) -> Vec<Shown> {
    let variables = claim.variables.iter().map(|variable| Shown {
        name: variable.name.to_string(),
        expr: Expr::variable(&variable.name),
        is_boolean: variable.is_boolean,
        kind: if claim.definitions.contains_key(&variable.name) { ColumnKind::Define } else { ColumnKind::Variable },
    });
    let mut shown: Vec<Shown> = variables.collect();
    for root in claim.requirement.expressions() {
        root.walk(&mut |part| {
            let is_boolean = |operand: &Expr| {
                Sorts::default().is_boolean(operand) || shown.iter().any(|one| one.is_boolean && one.expr == *operand)
            };
            if matches!(part.kind(), Kind::Compare(_))
                && !part.operands().iter().any(is_boolean)
                && !part.contains(|kind| matches!(kind, Kind::Predicate(_)))
                && shown.iter().all(|one| one.expr != *part)
            {
                shown.push(Shown { name: show(part), expr: part.clone(), is_boolean: true, kind: ColumnKind::Define });
            }
        });
    }
    shown
}

pub fn evaluated(claim: &Claim, shown: Vec<Shown>, table: &Table) -> Result<Evaluated, Diagnostic> {
    let exprs: Vec<_> = shown.iter().map(|one| (one.expr.clone(), one.is_boolean)).collect();
    let mut formulas = Formulas::compile(&exprs, &claim.definitions, table)?;
    let values = formulas.evaluate(table)?;
    // What looks back may differ from lap to lap, so the loop is the first lap that does repeat.
    let loop_start = table.loop_start.map(|_| values.steps() - table.period());
    let rows = if loop_start.is_some() { values.steps() } else { table.rows };
    let columns = shown.into_iter().enumerate().map(|(position, one)| {
        let Some(bits) = values.total(position).filter(|_| one.is_boolean && loop_start.is_none()) else {
            return column(
                one.name,
                one.kind,
                one.is_boolean,
                (0..rows).chain(loop_start).map(|step| values.at(position, step)),
            );
        };
        truths(one.name, one.kind, bits, rows)
    });
    Ok(Evaluated { rows: rows + usize::from(loop_start.is_some()), columns: columns.collect(), loop_start })
}

fn step_numbers(rows: usize) -> Vec<Value> {
    (0..rows as i64).map(Value::Int).collect()
}

fn time(log: &Log) -> Option<Column> {
    let times = log.table.times.iter().map(|&time| seconds(time));
    log.has_sound_times().then(|| column(TIME.into(), ColumnKind::Variable, false, times))
}

fn column(name: String, kind: ColumnKind, is_boolean: bool, numbers: impl Iterator<Item = Number>) -> Column {
    let (mut column, mut latest) = (Column { relevance: Relevance::Named, ..Column::new(name, kind) }, None);
    for (row, number) in numbers.enumerate() {
        if latest.as_ref() != Some(&number) {
            column.record(row, value(latest.insert(number), is_boolean));
        }
    }
    column
}

fn truths(name: String, kind: ColumnKind, bits: &Bits, rows: usize) -> Column {
    let mut found = column(name, kind, true, std::iter::once(bits.get(0).into()));
    bits.turns().take_while(|&step| step < rows).for_each(|step| found.record(step, Value::Bool(bits.get(step))));
    found
}

fn false_steps(verdicts: &Column, rows: usize) -> Option<String> {
    let ends = verdicts.changes.iter().skip(1).map(|(row, _)| *row).chain([rows]);
    let stretches = verdicts.changes.iter().zip(ends).filter(|((_, verdict), _)| *verdict == Value::Bool(false));
    let words = stretches.map(|(&(start, _), end)| match end - 1 {
        last if last == start => start.to_string(),
        last => format!("{start}–{last}"),
    });
    let mut listed: Vec<String> = words.take(MOST_STRETCHES + 1).collect();
    listed.iter_mut().skip(MOST_STRETCHES).for_each(|rest| *rest = "…".into());
    (!listed.is_empty()).then(|| format!("false at: {}", listed.join(", ")))
}
