//! A text after preprocessing, which knows where each of its parts was written.
//!
//! Trees hold spans in this text. They are turned into spans of the user's files as they leave the crate.

use std::sync::Arc;

use foldhash::HashMap;
use fusee_core::{Diagnostic, FileId, Span};
use fusee_syntax::Wording;

use crate::lexer;

/// Where a stretch of the text comes from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub offset: u32,
    /// The very bytes if they were copied, or else the use of the macro that gave them.
    pub span: Span,
    pub copied: bool,
}

#[derive(Clone)]
pub struct Text {
    pub(crate) file: FileId,
    pub(crate) content: Arc<str>,
    /// In the order of their offsets. There are none if the text is the file itself.
    pub(crate) origins: Arc<[Origin]>,
}

impl Text {
    pub(crate) fn whole(&self) -> Span {
        Span::new(self.file, 0..self.content.len())
    }

    fn origin_of_byte(&self, offset: u32) -> Option<Span> {
        let origin = self.origins[..self.origins.partition_point(|origin| origin.offset <= offset)].last()?;
        let start = (origin.span.start + offset - origin.offset).min(origin.span.end);
        Some(if origin.copied { Span { start, end: start + 1, ..origin.span } } else { origin.span })
    }

    pub(crate) fn original(&self, span: Span) -> Span {
        let Some(first) = self.origin_of_byte(span.start) else { return span };
        let last = self.origin_of_byte(span.end.saturating_sub(1).max(span.start));
        last.filter(|last| last.file == first.file).map_or(first, |last| first.to(last))
    }
}

#[derive(Default)]
pub struct Texts(HashMap<FileId, Text>);

impl Texts {
    pub fn add(&mut self, text: Text) {
        self.0.insert(text.file, text);
    }

    pub fn original(&self, span: Span) -> Span {
        self.0.get(&span.file).map_or(span, |text| text.original(span))
    }

    pub fn relocate(&self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic { span: diagnostic.span.map(|span| self.original(span)), ..diagnostic }
    }

    /// The words of a span, on one line and without comments.
    pub fn quote(&self, span: Span) -> String {
        let words = self.0.get(&span.file).map_or("", |text| &text.content[span.bytes()]);
        Wording::of(&lexer::tokens(words, span.file).collect::<Vec<_>>()).into_text()
    }

    /// As [`Self::quote`], cut to a length that suits a message.
    pub fn excerpt(&self, span: Span) -> String {
        const LONGEST: usize = 60;
        let Some(text) = self.0.get(&span.file) else { return String::new() };
        let end = text.content.floor_char_boundary(span.bytes().end.min(span.bytes().start + LONGEST)) as u32;
        self.quote(Span { end, ..span }) + if end < span.end { " ..." } else { "" }
    }
}
