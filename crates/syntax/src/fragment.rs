//! Text that was taken out of a file, and perhaps unescaped, but still knows where each byte came from.

use std::ops::Range;

use fusee_core::Span;

#[derive(Clone, Debug)]
pub struct Fragment {
    text: String,
    span: Span,
    /// Pairs of an offset in the text and its offset in the file. Between them, both advance together.
    anchors: Vec<(usize, usize)>,
}

impl Fragment {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span, anchors: Vec::new() }
    }

    /// Notes that the byte at `offset` of the text lies at `in_file`. Anchors must be given in order.
    pub fn anchor(&mut self, offset: usize, in_file: usize) {
        self.anchors.push((offset, in_file));
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn span(&self) -> Span {
        self.span
    }

    /// Where these bytes of the text lie in the file.
    pub fn span_of(&self, bytes: Range<usize>) -> Span {
        let passed = |offset: usize| self.anchors.partition_point(|&(anchor, _)| anchor < offset);
        // Markup that leaves no text has two anchors at one offset. It belongs to neither of its neighbours.
        let start = self.in_file(bytes.start, passed(bytes.start + 1));
        let end = self.in_file(bytes.end, passed(bytes.end + 1).min(passed(bytes.end) + 1));
        Span::new(self.span.file, start..end.max(start))
    }

    /// Counts on from the last of the first `anchors` anchors.
    fn in_file(&self, offset: usize, anchors: usize) -> usize {
        let (anchor, in_file) = self.anchors[..anchors].last().copied().unwrap_or((0, self.span.start as usize));
        (in_file + offset - anchor).min(self.span.end as usize)
    }
}
