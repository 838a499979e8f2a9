//! Queries as text, before anything is known about what they mean.

use fusee_core::{FileId, Sources, Span, Verdict};
use fusee_syntax::{Fragment, Wording};

use crate::lexer;

/// The formula of the query in whose comment a plugin of UPPAAL keeps its checks.
pub const SPECIFICATION: &str = "__spec";

#[derive(Clone, Debug)]
pub struct QueryText {
    /// On one line and without comments, for display.
    pub text: String,
    pub span: Span,
    /// Whether it is empty, only a comment, a heading, or the holder of a specification.
    pub blank: bool,
    /// The outcome that the file states.
    pub expected: Option<Verdict>,
    /// The values of `--alpha` and `--epsilon` that the file stores for it.
    pub alpha: Option<f64>,
    pub epsilon: Option<f64>,
    /// Of a query in an `.xml` file.
    pub(crate) comment: Option<Fragment>,
    pub(crate) fragment: Fragment,
}

impl QueryText {
    pub(crate) fn new(fragment: Fragment) -> Self {
        let tokens = lexer::tokens(&fragment);
        let span = tokens.first().zip(tokens.last()).map_or(fragment.span(), |(first, last)| first.span.to(last.span));
        let text = Wording::of(&tokens).into_text();
        let is_heading = ["==", "---", "**", "##"].iter().any(|rule| text.starts_with(rule)) && !hides_a_query(&text);
        let blank = text.is_empty() || is_heading || text == SPECIFICATION;
        Self { text, span, blank, expected: None, comment: None, alpha: None, epsilon: None, fragment }
    }

    pub fn is_blank(formula: &str) -> bool {
        Self::cut(formula, Span::new(FileId::default(), 0..formula.len())).blank
    }

    /// `A[]` and the condition, whose parts keep their places.
    pub fn always(condition: &Fragment) -> Self {
        let (quantifier, span) = ("A[] ", condition.span());
        let mut fragment = Fragment::new(format!("{quantifier}{}", condition.text()), span);
        fragment.anchor(quantifier.len(), span.start as usize);
        Self::new(fragment)
    }

    pub(crate) fn specification(&self) -> Option<&Fragment> {
        self.comment.as_ref().filter(|comment| self.text == SPECIFICATION && !comment.text().trim().is_empty())
    }

    /// `text` is all of the span's file.
    pub(crate) fn cut(text: &str, span: Span) -> Self {
        Self::new(Fragment::new(&text[span.bytes()], span))
    }
}

/// Whether a query follows the rule or the title that a text starts with.
fn hides_a_query(text: &str) -> bool {
    let rules = ['=', '-', '*', '#'];
    let rest = text.trim_start_matches(|sign| rules.contains(&sign) || sign == '>').replace(' ', "");
    let signs = ["A[]", "E<>", "A<>", "E[", "Pr[", "Pr(", "-->", "sup:", "sup{", "inf:", "inf{", "simulate["];
    !text.ends_with(rules) && signs.iter().any(|sign| rest.contains(sign))
}

/// The queries of a `.q` file: one on each line that holds more than comments.
pub fn query_file(sources: &Sources, file: FileId) -> Vec<QueryText> {
    let text = sources.text(file);
    lexer::lines(text).into_iter().map(|bytes| QueryText::cut(text, Span::new(file, bytes))).collect()
}

/// A whole source as one query.
pub fn query_argument(sources: &Sources, file: FileId) -> QueryText {
    let text = sources.text(file);
    QueryText::cut(text, Span::new(file, 0..text.len()))
}
