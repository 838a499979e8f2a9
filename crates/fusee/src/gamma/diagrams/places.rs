//! Where the elements of a diagram are written, and how.

use std::cell::RefCell;
use std::collections::HashMap;

use fusee_core::{FileId, Sources, Span};
use serde::Serialize;

/// Offsets are in UTF-16 units.
#[derive(Clone, Debug, Serialize)]
pub struct Place {
    pub file: String,
    /// Its name or its head.
    pub from: u32,
    pub to: u32,
    /// All that is said about it, without the elements inside it.
    pub extent: [u32; 2],
}

/// From the path by which a file was read to the name by which the viewer knows it.
pub type Naming<'a> = &'a (dyn Fn(&str) -> String + Sync);

pub struct Places<'a> {
    sources: &'a Sources,
    naming: Naming<'a>,
    /// The name of each file, and for each of its bytes the units before it.
    known: RefCell<HashMap<FileId, (String, Vec<u32>)>>,
}

impl<'a> Places<'a> {
    pub fn new(sources: &'a Sources, naming: Naming<'a>) -> Self {
        Self { sources, naming, known: RefCell::default() }
    }

    pub fn of(&self, span: Span) -> Place {
        self.with(span, [])
    }

    pub fn with(&self, head: Span, parts: impl IntoIterator<Item = Span>) -> Place {
        let widen = |[start, end]: [u32; 2], part: Span| [start.min(part.start), end.max(part.end)];
        let extent = parts.into_iter().fold([head.start, head.end], widen);
        let mut known = self.known.borrow_mut();
        let learn = || ((self.naming)(self.sources.name(head.file)), units_before(self.sources.text(head.file)));
        let (file, units) = known.entry(head.file).or_insert_with(learn);
        let unit = |byte: u32| units[(byte as usize).min(units.len() - 1)];
        Place { file: file.clone(), from: unit(head.start), to: unit(head.end), extent: extent.map(unit) }
    }

    pub fn to_end_of_line(&self, span: Span) -> Span {
        let rest = &self.sources.text(span.file)[span.end as usize..];
        Span { end: span.end + rest.find(['\r', '\n']).unwrap_or(rest.len()) as u32, ..span }
    }

    /// On one line.
    pub fn text(&self, span: Span) -> String {
        self.sources.text(span.file)[span.bytes()].split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

fn units_before(text: &str) -> Vec<u32> {
    let (mut units, mut count) = (Vec::with_capacity(text.len() + 1), 0);
    for letter in text.chars() {
        units.extend(std::iter::repeat_n(count, letter.len_utf8()));
        count += letter.len_utf16() as u32;
    }
    units.push(count);
    units
}
