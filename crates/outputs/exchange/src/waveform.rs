//! Value change dumps, for waveform viewers.

use std::io;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use fusee_core::{Column, ColumnKind, Trace, Value};
use vcd::{IdCode, TimescaleUnit, VarType, Writer};

/// A unit of model time is a second. Rows at the same time are set a microsecond apart, so that each can be seen.
const TICKS_PER_UNIT: f64 = 1e6;

pub fn write(trace: &Trace) -> Result<String, String> {
    let mut bytes = Vec::new();
    dump(trace, &mut Writer::new(&mut bytes)).map_err(|error| error.to_string())?;
    String::from_utf8(bytes).map_err(|error| error.to_string())
}

fn dump(trace: &Trace, writer: &mut Writer<impl io::Write>) -> io::Result<()> {
    writer.timescale(1, if trace.is_timed() { TimescaleUnit::US } else { TimescaleUnit::NS })?;
    writer.add_module("main")?;
    let mut changes = vec![Vec::new(); trace.times.len()];
    for column in &trace.columns {
        let (kind, width) = type_of(column);
        let code = writer.add_var(kind, width as u32, &one_word(&column.name), None)?;
        column.changes.iter().for_each(|(row, value)| changes[*row].push((code, kind, width, value)));
    }
    writer.upscope()?;
    let mut in_loop = None;
    if trace.loop_start.is_some() {
        writer.add_module("trace")?;
        in_loop = Some(writer.add_wire(1, "loop")?);
        writer.upscope()?;
    }
    writer.enddefinitions()?;
    let mut earliest = 0u64;
    for (row, changes) in changes.into_iter().enumerate() {
        let tick = if trace.is_timed() { (real(&trace.times[row]) * TICKS_PER_UNIT).round() as u64 } else { 0 };
        writer.timestamp(tick.max(earliest))?;
        earliest = tick.max(earliest).saturating_add(1);
        if let Some(code) = in_loop.filter(|_| row == 0 || trace.loop_start == Some(row)) {
            writer.change_scalar(code, trace.loop_start == Some(row))?;
        }
        for (code, kind, width, value) in changes {
            change(writer, code, kind, width, value)?;
        }
    }
    writer.timestamp(earliest)
}

fn type_of(column: &Column) -> (VarType, usize) {
    let all = |test: fn(&Value) -> bool| column.changes.iter().all(|(_, value)| test(value));
    match column.word {
        Some(word) => (VarType::Wire, word.width),
        None if column.kind == ColumnKind::Clock => (VarType::Real, 64),
        None if all(|value| matches!(value, Value::Bool(_))) => (VarType::Wire, 1),
        None if all(|value| matches!(value, Value::Int(_))) => (VarType::Integer, 64),
        None if all(|value| matches!(value, Value::Real(_))) => (VarType::Real, 64),
        None => (VarType::String, 1),
    }
}

fn change(
    writer: &mut Writer<impl io::Write>,
    code: IdCode,
    kind: VarType,
    width: usize,
    value: &Value,
) -> io::Result<()> {
    match (kind, value) {
        (VarType::Real, _) => writer.change_real(code, real(value)),
        (VarType::String, _) => writer.change_string(code, &one_word(&value.to_string())),
        (_, Value::Bool(value)) => writer.change_scalar(code, *value),
        _ => {
            let number: IBig = value.to_string().parse().map_err(io::Error::other)?;
            // A viewer fills a short value with zeros.
            let digits = if number < IBig::ZERO { width } else { number.bit_len().max(1) };
            writer.change_vector(code, (0..digits).rev().map(|bit| number.bit(bit).into()))
        }
    }
}

fn real(value: &Value) -> f64 {
    if let Value::Real(number) = value { *number } else { value.to_rational().unwrap_or_default().to_f64().value() }
}

/// The format separates words by spaces, and starts its commands with a dollar.
fn one_word(text: &str) -> String {
    let word = text.replace(|character: char| !character.is_ascii_graphic(), "_");
    if word.is_empty() || word.starts_with('$') { format!("_{word}") } else { word }
}
