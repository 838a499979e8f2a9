//! The texts of one run, and places in them.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::expectation::expectation_beside;
use crate::{Diagnostic, Excerpt, Files, Located, MAX_FILE_BYTES, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A range of bytes in a decoded file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

struct Source {
    name: String,
    text: Arc<str>,
    line_starts: OnceLock<Vec<usize>>,
}

#[derive(Default)]
pub struct Sources(Vec<Source>);

/// How much of a very long line is quoted on each side of a problem, in bytes.
const CONTEXT: usize = 200;

impl Sources {
    pub fn load(&mut self, files: &dyn Files, path: &Path) -> Result<FileId, Diagnostic> {
        let name = path.display().to_string();
        let bytes = files
            .read(path)
            .map_err(|error| Diagnostic::error("unreadable", format!("cannot read {name}: {error}")))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Diagnostic::error("limit", format!("{name} is larger than {} MB", MAX_FILE_BYTES >> 20)));
        }
        if bytes.iter().take(2).any(|&byte| byte == 0) {
            let message = format!("{name} is binary, or UTF-16 without a byte order mark");
            return Err(Diagnostic::error("encoding", message).hint("save it as UTF-8"));
        }
        Ok(self.add(name, &decode(&bytes)))
    }

    /// Adds text that came from no file, such as a property on the command line.
    pub fn add(&mut self, name: impl Into<String>, text: &str) -> FileId {
        self.0.push(Source { name: name.into(), text: text.into(), line_starts: OnceLock::new() });
        FileId(self.0.len() as u32 - 1)
    }

    pub fn text(&self, file: FileId) -> &Arc<str> {
        &self.0[file.0 as usize].text
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.0[file.0 as usize].name
    }

    pub fn place(&self, span: Span) -> Place {
        let source = &self.0[span.file.0 as usize];
        let starts = source.line_starts.get_or_init(|| line_starts(&source.text));
        Place { file: source.name.clone(), line: starts.partition_point(|&offset| offset <= span.start as usize) }
    }

    /// What the comments around a property say its verdict should be.
    pub fn expectation(&self, span: Span) -> Option<Verdict> {
        expectation_beside(self.text(span.file), span.bytes())
    }

    /// Turns a diagnostic into plain data that can be shown without these sources.
    pub fn locate(&self, diagnostic: Diagnostic) -> Located {
        let Diagnostic { severity, code, message, span, hints } = diagnostic;
        let mut located = Located { severity, code: code.into(), message, hints, ..Located::default() };
        let Some(span) = span else { return located };
        let source = &self.0[span.file.0 as usize];
        let text = &*source.text;
        let starts = source.line_starts.get_or_init(|| line_starts(text));
        let start = text.floor_char_boundary(span.start as usize);
        let line = starts.partition_point(|&offset| offset <= start);
        let line_start = starts[line - 1];
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let end = text.floor_char_boundary((span.end as usize).min(start + CONTEXT).clamp(start, line_end));
        let from = text.floor_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = text.floor_char_boundary(line_end.min(end + CONTEXT));
        located.file = Some(source.name.clone());
        located.line = Some(line);
        located.column = Some(text[line_start..start].chars().count() + 1);
        located.excerpt = Some(Excerpt { text: text[from..to].into(), start: start - from, end: end - from });
        located
    }
}

/// As UTF-8, unless a byte order mark says otherwise.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

fn line_starts(text: &str) -> Vec<usize> {
    let breaks = text.match_indices(['\r', '\n']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    std::iter::once(0).chain(breaks.map(|(at, _)| at + 1)).collect()
}
