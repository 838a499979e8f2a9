//! Some rows of a run, or all of them.

use std::sync::Arc;

use crate::{Bits, Number};

/// A variable that is read. A name may be read in both ways.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub name: Arc<str>,
    pub is_boolean: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    Bits(Bits),
    /// Booleans are 0 and 1 here.
    Numbers(Vec<Number>),
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub rows: usize,
    pub inputs: Vec<Input>,
    /// One for each input.
    pub signals: Vec<Signal>,
    /// Whether a value may be undefined.
    pub has_gaps: bool,
    /// The nanoseconds since the first row of the run, if it has time stamps.
    pub times: Vec<u64>,
    /// The row that follows the last, if the run is infinite.
    pub loop_start: Option<usize>,
}

impl Signal {
    pub fn at(&self, row: usize) -> Number {
        match self {
            Self::Bits(bits) => bits.get(row).into(),
            Self::Numbers(numbers) => numbers[row].clone(),
        }
    }

    /// For `Bits` it must be 0 or 1.
    #[inline]
    pub fn push(&mut self, value: Number) {
        match self {
            Self::Bits(bits) => bits.push(!matches!(value, Number::Small(0, _))),
            Self::Numbers(numbers) => numbers.push(value),
        }
    }
}

impl Table {
    /// It has no rows yet.
    pub fn new(inputs: Vec<Input>, has_gaps: bool) -> Self {
        let signal = |input: &Input| match input.is_boolean && !has_gaps {
            true => Signal::Bits(Bits::default()),
            false => Signal::Numbers(Vec::new()),
        };
        Self { signals: inputs.iter().map(signal).collect(), inputs, has_gaps, ..Self::default() }
    }

    pub fn truncate(&mut self, rows: usize) {
        self.rows = rows;
        self.times.truncate(rows);
        for signal in &mut self.signals {
            match signal {
                Signal::Bits(bits) => bits.truncate(rows),
                Signal::Numbers(numbers) => numbers.truncate(rows),
            }
        }
    }

    /// How many rows repeat for ever. In a finite run the last one does.
    pub fn period(&self) -> usize {
        self.loop_start.map_or(1, |start| self.rows - start)
    }

    /// The same run with more rows written out. Signals that are not used are left empty.
    pub fn unrolled(&self, more: usize, is_used: impl Fn(usize) -> bool) -> Self {
        let (period, rows) = (self.period(), self.rows + more);
        let unrolled = |(position, signal): (usize, &Signal)| {
            let mut signal = if is_used(position) { signal.clone() } else { Signal::Numbers(Vec::new()) };
            match &mut signal {
                Signal::Bits(bits) => bits.repeat_to(period, rows),
                Signal::Numbers(numbers) => repeat_to(numbers, period, rows),
            }
            signal
        };
        let (signals, mut times) = (self.signals.iter().enumerate().map(unrolled).collect(), self.times.clone());
        repeat_to(&mut times, 1, rows);
        let loop_start = self.loop_start.map(|start| start + more);
        Self { rows, inputs: self.inputs.clone(), signals, has_gaps: self.has_gaps, times, loop_start }
    }

    pub fn bytes(&self) -> usize {
        let bytes = |signal: &Signal| match signal {
            Signal::Bits(bits) => size_of_val(bits.words()),
            Signal::Numbers(numbers) => size_of_val(&numbers[..]),
        };
        self.signals.iter().map(bytes).sum::<usize>() + size_of_val(&self.times[..])
    }
}

/// Repeats the last `period` values until there are `len`, unless there are none.
pub fn repeat_to<T: Clone>(values: &mut Vec<T>, period: usize, len: usize) {
    while (1..len).contains(&values.len()) {
        values.push(values[values.len() - period].clone());
    }
}
