//! Between offsets and lines with columns, all in UTF-16 units.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

/// The offsets of each line, without its end. There is at least one.
pub struct Lines(Vec<Range<usize>>);

impl Lines {
    pub fn of(text: &str) -> Self {
        let (mut lines, mut start, mut offset) = (Vec::new(), 0, 0);
        for (byte, letter) in text.char_indices() {
            if letter == '\r' || letter == '\n' && !text[..byte].ends_with('\r') {
                lines.push(start..offset);
            }
            offset += letter.len_utf16();
            if matches!(letter, '\r' | '\n') {
                start = offset;
            }
        }
        lines.push(start..offset);
        Self(lines)
    }

    /// A position beyond a line gives its end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let end = self.0[self.0.len() - 1].end;
        self.0.get(line).map_or(end, |line| line.start + character.min(line.len()))
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.0.partition_point(|line| line.start <= offset) - 1;
        Position { line, character: offset - self.0[line].start }
    }

    pub fn range(&self, from: usize, to: usize) -> Value {
        json!({"start": self.position(from), "end": self.position(to)})
    }

    /// The parts of a range on each of its lines, with their lengths.
    pub fn parts(&self, from: usize, to: usize) -> impl Iterator<Item = (Position, usize)> {
        let lines = self.0[self.position(from).line..].iter().take_while(move |line| line.start < to);
        let parts = lines.map(move |line| line.start.max(from)..line.end.min(to));
        parts.filter(|part| !part.is_empty()).map(|part| (self.position(part.start), part.len()))
    }
}
