//! UPPAAL's model, query and trace files.
//!
//! [`open`] reads a file into a document of syntax trees, and elaborates that into a network of timed automata.
//! The [`Model`] keeps its names, so that queries can be elaborated later.

mod allowances;
mod document;
pub mod drawing;
mod elaborate;
mod implications;
mod lexer;
mod limits;
mod listing;
mod parser;
mod query_text;
mod service;
mod survey;
mod tree;
pub mod xtr;

use std::path::Path;

use fusee_core::{Diagnostic, Diagnostics, FileId, Files, Sources, Span};
use fusee_program::Expr;
use fusee_timed::{Inquiry, Network, Obstacle, Question};

pub use allowances::Allowances;
pub use fusee_syntax::Fragment;
pub use listing::{EmbeddedQueries, QueryFile};
pub use query_text::{QueryText, SPECIFICATION, query_argument, query_file};
pub use service::outline;
pub use survey::{Remark, Survey};

pub struct Model {
    pub network: Network,
    names: elaborate::Names,
    document: document::Document,
}

#[derive(Clone, Debug)]
pub struct Asked {
    pub meaning: Meaning,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub enum Meaning {
    Exact(Question),
    Statistical(Inquiry),
    Unsupported(Obstacle),
    /// The diagnostics say why.
    Invalid,
}

/// Loads an `.xml`, `.xta` or `.ta` file, and gives nothing if there is any error.
///
/// Each setting is the name of a global constant and the text that replaces its initialiser. The deepest nesting that
/// is accepted needs a stack as large as those of [`fusee_core::on_threads`].
pub fn open(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    settings: &[(String, String)],
    diagnostics: &mut Diagnostics,
) -> Option<Model> {
    let settings = arguments(sources, "--set", settings);
    open_with(files, sources, path, &settings, diagnostics)
}

/// Gives a place to each value of an option such as `--set NAME=VALUE`.
pub fn arguments(sources: &mut Sources, option: &str, pairs: &[(String, String)]) -> Vec<(String, Fragment)> {
    let placed = |(name, text): &(String, String)| {
        let span = Span::new(sources.add(format!("{option} {name}"), text), 0..text.len());
        (name.clone(), Fragment::new(text, span))
    };
    pairs.iter().map(placed).collect()
}

/// Like [`open`], for settings that have a place. Of two with one name, the later counts.
pub fn open_with(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    settings: &[(String, Fragment)],
    diagnostics: &mut Diagnostics,
) -> Option<Model> {
    let mut found = Diagnostics::default();
    let model = document::read(files, sources, path, &mut found).and_then(|document| {
        let settings = document::settings(settings, &mut found);
        let (network, names) = elaborate::model(&document, &settings, &mut found)?;
        Some(Model { network, names, document })
    });
    let model = model.filter(|_| found.errors() == 0);
    // With differential equations, a guard on an urgent channel is the usual way to time an event.
    let has_flow = |expr: &Expr| expr.contains(|part| matches!(part, Expr::Flow(flow) if flow.is_rate && !flow.hybrid));
    let is_hybrid = model.as_ref().is_some_and(|model| model.network.expressions().any(has_flow));
    diagnostics.extend(found.into_sorted().into_iter().filter(|one| !is_hybrid || one.code != "urgent-guard"));
    model
}

impl Model {
    /// Every query of the model's own file, blank ones included.
    pub fn embedded_queries(&self) -> Vec<QueryText> {
        self.document.queries.clone()
    }

    /// The comment of its query `__spec`.
    pub fn specification(&self) -> Option<&Fragment> {
        self.document.queries.iter().find_map(QueryText::specification)
    }

    pub fn file(&self) -> FileId {
        self.document.system.first().map(|listed| listed.entry.span.file).unwrap_or_default()
    }

    pub fn survey(&self) -> Survey<'_> {
        Survey::of(&self.document)
    }

    /// This may add working cells to the network's program, so ask before its memory is copied.
    pub fn question(&mut self, query: &QueryText) -> Asked {
        let mut found = Diagnostics::default();
        let meaning = parser::query(&query.fragment, &mut found)
            .and_then(|query| elaborate::question(&mut self.network, &mut self.names, &query, &mut found));
        let meaning = meaning.filter(|_| found.errors() == 0).unwrap_or(Meaning::Invalid);
        Asked { meaning, diagnostics: found.into_sorted() }
    }
}
