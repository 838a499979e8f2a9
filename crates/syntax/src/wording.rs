//! The user's own words, kept so that they can be quoted on one line and without comments.

use std::ops::Range;

use fusee_core::Span;

use crate::Token;

#[derive(Clone, Debug, Default)]
pub struct Wording {
    text: String,
    /// Where each token starts in the file, and where it lies in the text.
    tokens: Vec<(u32, Range<usize>)>,
}

impl Wording {
    pub fn of(tokens: &[Token]) -> Self {
        let mut wording = Self::default();
        for token in tokens {
            if token.spaced && !wording.text.is_empty() {
                wording.text.push(' ');
            }
            let start = wording.text.len();
            wording.text += token.text;
            wording.tokens.push((token.span.start, start..wording.text.len()));
        }
        wording
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// The words within `span`. `replace` is given each token with the one before it, and may put another in its place.
    pub fn quote(&self, span: Span, replace: impl Fn(&str, &str) -> Option<String>) -> String {
        let from = |offset: u32| self.tokens.partition_point(|(start, _)| *start < offset);
        let mut quoted = String::new();
        let mut previous = None::<&Range<usize>>;
        for (_, bytes) in &self.tokens[from(span.start)..from(span.end)] {
            if previous.is_some_and(|previous| previous.end < bytes.start) {
                quoted.push(' ');
            }
            let word = &self.text[bytes.clone()];
            let before = previous.replace(bytes).map_or("", |previous| &self.text[previous.clone()]);
            quoted += replace(before, word).as_deref().unwrap_or(word);
        }
        quoted
    }
}
