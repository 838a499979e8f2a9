//! Reads the wanted columns of a CSV log of any length, block by block.

mod cells;
mod header;
mod rows;
mod time;
mod words;

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use fusee_core::Diagnostic;
use fusee_signals::{Input, Table};

use self::cells::{Cells, Gaps, Place};
use self::header::Header;
use self::rows::{Rows, bare};
pub use self::time::Times;
use self::words::Lexicon;
pub use self::words::Words;
use crate::ltlsim::{DERIVED, FIRST, LAST};
use crate::spreadsheet::LOOP_MARK;

/// The code of that diagnostic.
pub const MISSING_COLUMN: &str = "column";

/// A problem with a log, which is too long to be kept among the sources.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub line: Option<usize>,
    pub diagnostic: Diagnostic,
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// An empty cell has the value above it, and none if there is none.
    pub hold: bool,
    pub ignores_time: bool,
    /// The columns that are not wanted are read too, as numbers.
    pub reads_all: bool,
}

pub struct Log<'a> {
    /// The rows that have been read. A reader that is done with them may truncate it, unless the log may loop.
    pub table: Table,
    pub times: Option<Times>,
    pub steps: usize,
    /// Those between other rows, which are no steps.
    empty_rows: usize,
    rows: Rows<'a>,
    header: Header,
    /// The cells that every row must have.
    width: usize,
    columns: Vec<Cells>,
    lexicon: Lexicon,
}

/// Of a column that has only words, or of a name that no column has.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    pub words: &'a Words,
    pub is_column: bool,
    /// Whether it has a word that is no boolean.
    pub is_more_than_truths: bool,
}

impl Fault {
    fn new(line: Option<usize>, message: impl Into<String>) -> Self {
        Self { line, diagnostic: Diagnostic::error("trace", message) }
    }

    fn hint(self, hint: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.hint(hint), ..self }
    }
}

/// Without a byte order mark, and in UTF-8 if that mark told of UTF-16.
pub fn decoded<'a>(source: impl Read + 'a) -> impl Read + 'a {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

impl<'a> Log<'a> {
    /// The source is [`decoded`]. A fault of one column does not stop the others; see [`Log::fault`].
    pub fn open(source: Box<dyn Read + 'a>, wanted: &[Input], options: Options) -> Result<Self, Fault> {
        let mut rows = Rows::new(source)?;
        let (start, is_all) = rows.ahead();
        if start.iter().take(4).any(|&byte| byte == 0) || start.starts_with(b"PK\x03\x04") {
            return Err(Fault::new(None, "this is not text in a known encoding").hint("save it as CSV in UTF-8"));
        }
        let header = Header::find(start, is_all, wanted).ok_or_else(|| Fault::new(None, "there is no row of names"))?;
        if let Some(row) = header.rival {
            let message = format!("this row has names with steps below them, and so has row {}", header.titles + 1);
            return Err(Fault::new(Some(row + 1), message).hint("give each run a file of its own"));
        }
        rows.separator = header.separator;
        for _ in 0..=header.titles {
            rows.advance()?;
        }
        let (names, is_ours) = (&header.names, header.marks.is_some());
        // In the simulator's files a column is a variable, unless it has a unit and no requirement reads it.
        let is_simulated = names.iter().any(|name| name == LAST);
        let times = Times::find(names, |name, has_unit| {
            !is_simulated || has_unit && wanted.iter().all(|input| *input.name != *name)
        });
        let times = times.filter(|_| !is_ours && !options.ignores_time);
        let gaps = match (options.hold, is_ours) {
            (true, _) => Gaps::Held,
            (false, true) => Gaps::Undefined,
            (false, false) => Gaps::Refused,
        };
        let mut inputs = wanted.to_vec();
        if options.reads_all {
            let read = wanted.iter().filter_map(|input| header.position(&input.name).ok());
            let read: std::collections::BTreeSet<usize> =
                read.chain(times.as_ref().map(|times| times.position)).collect();
            let is_variable =
                |name: &&String| !["", FIRST, LAST].contains(&name.as_str()) && !name.starts_with(DERIVED);
            let others = (0..names.len()).filter(|column| !read.contains(column)).map(|column| &names[column]);
            inputs
                .extend(others.filter(is_variable).map(|name| Input { name: name.as_str().into(), is_boolean: false }));
        }
        let mut columns: Vec<Cells> =
            inputs.iter().map(|input| Cells::new(input, header.position(&input.name), gaps, is_ours)).collect();
        let mut lexicon = Lexicon::default();
        let absent = columns.iter_mut().zip(&inputs).filter(|(cells, input)| cells.is_missing() && !input.is_boolean);
        absent.for_each(|(cells, _)| cells.stand_for_itself(&mut lexicon));
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let table = Table::new(inputs, gaps != Gaps::Refused);
        Ok(Self { table, times, steps: 0, empty_rows: 0, rows, header, width, columns, lexicon })
    }

    /// That is known only at its end.
    pub fn may_loop(&self) -> bool {
        self.header.marks.is_some()
    }

    /// Why the input at this position cannot be used, or a warning about it. It is final once all has been read.
    pub fn fault(&self, input: usize) -> Option<Fault> {
        let (cells, name) = (&self.columns[input], &self.table.inputs[input].name);
        let stray = cells.stray.as_ref().or(cells.stray_truth.as_ref().filter(|_| cells.has_numerals));
        stray.or(cells.fault.as_ref()).cloned().or_else(|| cells.marks.doubt(name, self.header.has_semicolons()))
    }

    /// Such an input has a [fault](Self::fault), but its numbers tell its words apart.
    pub fn vocabulary(&self, input: &Input) -> Option<Vocabulary<'_>> {
        let cells = &self.columns[self.table.inputs.iter().position(|other| other == input)?];
        let is_sound = cells.is_missing() || cells.fault.is_none() && !cells.has_numerals;
        (is_sound && self.header.is_first_wide && !cells.words.is_empty()).then(|| Vocabulary {
            words: &cells.words,
            is_column: !cells.is_missing(),
            is_more_than_truths: cells.stray.is_some(),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.header.names.iter().map(|name| header::without_unit(name))
    }

    /// The same for the time column.
    pub fn time_fault(&self) -> Option<Fault> {
        let times = self.times.as_ref()?;
        times.fault.clone().or_else(|| times.marks.doubt(&times.name, self.header.has_semicolons()))
    }

    /// The rows that a reader of the file might take for steps, in words.
    pub fn skipped(&self) -> impl Iterator<Item = String> {
        let kinds = [
            (self.header.wide_titles, "row", " above the names"),
            (self.empty_rows, "empty row", ""),
            (self.rows.inner_lines, "line", " inside quotes"),
        ];
        kinds.into_iter().filter_map(|(count, noun, place)| match count {
            0 => None,
            1 => Some(format!("1 {noun}{place} is not counted as a step")),
            _ => Some(format!("{count} {noun}s{place} are not counted as steps")),
        })
    }

    pub fn has_sound_times(&self) -> bool {
        self.times.is_some() && self.time_fault().is_none_or(|fault| !fault.diagnostic.is_error())
    }

    /// Adds this many rows to the table. Tells whether there may be more; if not, it must not be called again.
    pub fn read(&mut self, count: usize) -> Result<bool, Fault> {
        let (end, mut empty_rows) = (self.steps + count, 0);
        while self.steps < end {
            if !self.rows.advance()? {
                self.close_loop();
                return if self.steps > 0 { Ok(false) } else { Err(Fault::new(None, "there are names, but no steps")) };
            }
            let (row, place) = (self.rows.row(), Place { line: self.rows.line, step: self.steps });
            if row.is_empty_from(0) {
                empty_rows += usize::from(self.steps > 0);
                continue;
            }
            self.empty_rows += std::mem::take(&mut empty_rows);
            if row.width() < self.width || !row.is_empty_from(self.header.names.len()) {
                let message = format!("this row has {} cells, but the row of names has {}", row.width(), self.width);
                return Err(Fault::new(Some(place.line), message));
            }
            for (cells, signal) in self.columns.iter_mut().zip(&mut self.table.signals) {
                cells.read(row.cell(cells.position), place, signal, &mut self.lexicon);
            }
            if let Some(times) = &mut self.times {
                self.table.times.push(times.read(row.cell(times.position), place));
            }
            if let Some(mark) = self.header.marks.map(|marks| bare(row.cell(marks))).filter(|mark| !mark.is_empty())
                && (self.table.loop_start.replace(place.step).is_some()
                    || !mark.eq_ignore_ascii_case(LOOP_MARK.as_bytes()))
            {
                return Err(place.fault("loop", mark, ", but it can only be `start`, in one row"));
            }
            self.steps += 1;
            self.table.rows += 1;
        }
        Ok(true)
    }

    /// The last row of a trace with a loop is the first of the loop again.
    fn close_loop(&mut self) {
        let Some(start) = self.table.loop_start.filter(|start| start + 1 < self.steps) else { return };
        self.steps -= 1;
        for ((cells, signal), input) in self.columns.iter_mut().zip(&self.table.signals).zip(&self.table.inputs) {
            if signal.at(self.steps).is_defined() && signal.at(self.steps) != signal.at(start) {
                let message = format!("`{}` is not the same in the last row as where the loop starts", input.name);
                cells.fault.get_or_insert(Fault::new(None, message).hint("the last row repeats the one with `start`"));
            }
        }
        self.table.truncate(self.steps);
    }
}
