//! UPPAAL's model, query and trace files.

pub mod xtr;

use std::path::Path;

use fusee_core::{Diagnostic, Diagnostics, FileId, Files, Sources, Span, Verdict};
use fusee_timed::{Network, Obstacle, Question};

pub struct Model {
    pub network: Network,
}

#[derive(Clone, Debug)]
pub struct QueryText {
    /// On one line and without comments, for display.
    pub text: String,
    pub span: Span,
    /// Whether it is empty, only a comment, or a heading.
    pub blank: bool,
    /// The outcome that the file states.
    pub expected: Option<Verdict>,
}

#[derive(Clone, Debug)]
pub struct Asked {
    pub meaning: Meaning,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub enum Meaning {
    Exact(Question),
    /// A well-formed statistical query, with its kind in words.
    Statistical(&'static str),
    Unsupported(Obstacle),
    /// The diagnostics say why.
    Invalid,
}

pub fn open(_: &dyn Files, _: &mut Sources, _: &Path, _: &[(String, String)], _: &mut Diagnostics) -> Option<Model> {
    None
}

pub fn query_file(_: &Sources, _: FileId) -> Vec<QueryText> {
    Vec::new()
}

pub fn query_argument(sources: &Sources, file: FileId) -> QueryText {
    let text = sources.text(file);
    QueryText { text: text.to_string(), span: Span::new(file, 0..text.len()), blank: false, expected: None }
}

impl Model {
    pub fn embedded_queries(&self) -> Vec<QueryText> {
        Vec::new()
    }

    pub fn question(&mut self, _: &QueryText) -> Asked {
        Asked { meaning: Meaning::Invalid, diagnostics: Vec::new() }
    }
}
