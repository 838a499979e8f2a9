//! Cuts a stream into rows and cells.
//!
//! The `csv` crate is not used here: it copies each cell, and lets an open quote swallow the rest without a word.

use std::io::Read;

use super::Fault;

const BUFFER: usize = 1 << 18;
const FIRST_LINE_ENDS: usize = 8;
const LONGEST_ROW: usize = 1 << 24;

pub struct Rows<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// Where the present row starts, and the next.
    start: usize,
    next: usize,
    is_drained: bool,
    pub separator: u8,
    /// That on which the present row starts, counted from 1.
    pub line: usize,
    /// The lines so far that go on with a quoted cell.
    pub inner_lines: usize,
    cut: Cut,
}

/// Where the cells of a row end, and the lines that it takes.
#[derive(Default)]
pub struct Cut {
    ends: Vec<usize>,
    lines: usize,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    bytes: &'a [u8],
    ends: &'a [usize],
}

impl Cut {
    /// Gives the length of the first row with its line break, unless the row may go on after these bytes.
    #[inline]
    pub fn find(&mut self, bytes: &[u8], separator: u8, is_all: bool) -> Option<usize> {
        self.ends.clear();
        self.lines = 1;
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            if byte == separator {
                self.ends.push(at);
            } else if byte == b'\n' {
                self.ends.push(at);
                return Some(at + 1);
            } else if byte == b'\r' {
                self.ends.push(at);
                return bytes.get(at + 1).map(|&next| at + 1 + usize::from(next == b'\n')).or(is_all.then_some(at + 1));
            } else if byte == b'"' {
                at = self.skip_quoted(bytes, at, separator)?;
            }
            at += 1;
        }
        self.ends.push(at);
        (is_all && at > 0).then_some(at)
    }

    /// A quote counts only at the start of a cell. One that takes in a line break must close at the end of a cell.
    fn skip_quoted(&mut self, bytes: &[u8], at: usize, separator: u8) -> Option<usize> {
        if !bytes[self.ends.last().map_or(0, |end| end + 1)..at].iter().rev().all(u8::is_ascii_whitespace) {
            return Some(at);
        }
        let closing = |open: usize| bytes[open + 1..].iter().position(|&byte| byte == b'"').map(|more| open + 1 + more);
        let ends_cell = |next: Option<&u8>| next.is_none_or(|next| [separator, b'\r', b'\n'].contains(next));
        let (mut end, mut has_escapes) = (closing(at)?, false);
        loop {
            let (is_doubled, is_marked) = (bytes.get(end + 1) == Some(&b'"'), bytes[end - 1] == b'\\');
            // A cell may also end in a backslash, so that escapes a quote only once it has done so beyond doubt.
            has_escapes |= is_marked && !is_doubled && !ends_cell(bytes.get(end + 1));
            end = match () {
                () if has_escapes && is_marked => closing(end)?,
                () if is_doubled => closing(end + 1)?,
                () => break,
            };
        }
        let count = |mark: u8| bytes[at..end].iter().filter(|&&byte| byte == mark).count();
        let (breaks, next) = (count(b'\n').max(count(b'\r')), bytes[end + 1..].iter().find(|&&byte| byte != b' '));
        self.lines += breaks;
        (breaks == 0 || ends_cell(next)).then_some(end)
    }

    pub fn of<'a>(&'a self, bytes: &'a [u8]) -> Row<'a> {
        Row { bytes, ends: &self.ends }
    }
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.ends.len()
    }

    /// As it stands. A cell that the row lacks is empty.
    #[inline]
    pub fn cell(self, position: usize) -> &'a [u8] {
        let Some(&end) = self.ends.get(position) else { return &[] };
        &self.bytes[if position == 0 { 0 } else { self.ends[position - 1] + 1 }..end]
    }

    #[inline]
    pub fn is_empty_from(self, position: usize) -> bool {
        (position..self.width()).all(|position| {
            let cell = self.cell(position);
            !cell.first().is_some_and(u8::is_ascii_digit) && bare(cell).is_empty()
        })
    }

    pub fn texts(self) -> Vec<String> {
        (0..self.width()).map(|position| text(bare(self.cell(position))).replace("\"\"", "\"")).collect()
    }
}

/// Without spaces, quotes, and the mark that keeps a spreadsheet from computing it.
pub fn bare(cell: &[u8]) -> &[u8] {
    let cell = if let [b'"', inner @ .., b'"'] = cell.trim_ascii() { inner } else { cell }.trim_ascii();
    cell.strip_prefix(&[crate::spreadsheet::SHIELD as u8]).unwrap_or(cell)
}

pub fn text(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim().into()
}

impl<'a> Rows<'a> {
    pub fn new(source: Box<dyn Read + 'a>) -> Result<Self, Fault> {
        let (buffer, cut) = (Vec::new(), Cut { ends: Vec::new(), lines: 1 });
        let mut rows = Self {
            source,
            buffer,
            start: 0,
            next: 0,
            is_drained: false,
            separator: b',',
            line: 0,
            inner_lines: 0,
            cut,
        };
        // The row of names is sought in what has been fetched.
        let has_rows =
            |buffer: &[u8]| buffer.iter().filter(|byte| b"\r\n".contains(byte)).nth(FIRST_LINE_ENDS).is_some();
        while !rows.is_drained && rows.buffer.len() <= LONGEST_ROW && !has_rows(&rows.buffer) {
            rows.fill()?;
        }
        Ok(rows)
    }

    /// What has been fetched and not yet cut, and whether that is all.
    pub fn ahead(&self) -> (&[u8], bool) {
        (&self.buffer[self.next..], self.is_drained)
    }

    fn fill(&mut self) -> Result<(), Fault> {
        self.buffer.drain(..std::mem::take(&mut self.next));
        let wanted = BUFFER.max(self.buffer.len());
        let read = self.source.by_ref().take(wanted as u64).read_to_end(&mut self.buffer);
        self.is_drained = read.map_err(|error| Fault::new(None, format!("it cannot be read: {error}")))? < wanted;
        Ok(())
    }

    /// Tells whether there is another row.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, Fault> {
        self.line += self.cut.lines;
        loop {
            let rest = &self.buffer[self.next..];
            match self.cut.find(rest, self.separator, self.is_drained) {
                Some(length) => {
                    (self.start, self.next) = (self.next, self.next + length);
                    self.inner_lines += self.cut.lines - 1;
                    return Ok(true);
                }
                None if self.is_drained && rest.is_empty() => return Ok(false),
                None if self.is_drained || rest.len() > LONGEST_ROW => {
                    return Err(Fault::new(Some(self.line), "this row never ends; a quote may be left open"));
                }
                None => self.fill()?,
            }
        }
    }

    #[inline]
    pub fn row(&self) -> Row<'_> {
        self.cut.of(&self.buffer[self.start..])
    }
}
