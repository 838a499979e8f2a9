//! A model file as syntax trees, whichever format and dialect it is in.

pub mod markup;
mod pieces;
pub mod xml;

use std::path::Path;

use fusee_core::{Diagnostic, Diagnostics, FileId, Files, Sources, Span};
use fusee_syntax::Fragment;
use fusee_syntax::xml::end_of;

pub use self::pieces::pieces;
use crate::QueryText;
use crate::parser::{Dialect, Globals, Reading};
use crate::tree::{Initialiser, Item, Name, Ranked};

pub struct Document {
    /// In the order in which their names become visible.
    pub items: Vec<Item>,
    pub system: Vec<Ranked<Name>>,
    pub queries: Vec<QueryText>,
    /// Words that may have been declared in text that had to be skipped.
    pub doubtful: foldhash::HashSet<String>,
}

/// A new initialiser for a constant.
pub struct Setting {
    pub name: String,
    pub value: Initialiser,
}

pub fn read(files: &dyn Files, sources: &mut Sources, path: &Path, diagnostics: &mut Diagnostics) -> Option<Document> {
    let loaded = sources.load(files, path).and_then(|file| parse(sources.text(file), file, path));
    let (document, found) = loaded.map_err(|error| diagnostics.push(error)).ok()?;
    diagnostics.extend(found);
    Some(document)
}

/// The ending of `path` tells the format, or else the first sign does.
pub fn parse(text: &str, file: FileId, path: &Path) -> Result<(Document, Vec<Diagnostic>), Diagnostic> {
    let textual = |reading: &mut Reading| read_text(text, file, reading);
    match path.extension().map(|extension| extension.to_ascii_lowercase()).as_ref().and_then(|it| it.to_str()) {
        Some("xml") => {
            let tree = fusee_syntax::xml::parse(text, file)?;
            let root = xml::root(&tree, file)?;
            Ok(likelier(Dialect::New, root.end_span(), |reading| xml::read(root, reading)))
        }
        Some("ta") => Ok(likelier(Dialect::Old, end_of(text, file), textual)),
        Some("xta") => Ok(likelier(Dialect::New, end_of(text, file), textual)),
        _ => parse(text, file, Path::new(if text.trim_start().starts_with('<') { "a.xml" } else { "a.xta" })),
    }
}

pub fn settings(pairs: &[(String, Fragment)], diagnostics: &mut Diagnostics) -> Vec<Setting> {
    let parse = |(name, text): &(String, Fragment)| {
        let (mut reading, span) = (Reading::new(Dialect::New), text.span());
        let value = reading.parse(text, |parser| parser.initialiser());
        if value.is_none() && reading.errors() == 0 {
            diagnostics.push(Diagnostic::error("setting", format!("expected a value for `{name}`")).at(span));
        }
        diagnostics.extend(reading.diagnostics);
        Some(Setting { name: name.clone(), value: value? })
    };
    pairs.iter().filter_map(parse).collect()
}

fn read_text(text: &str, file: FileId, reading: &mut Reading) -> (Globals, Vec<QueryText>) {
    let mut globals = Globals::default();
    reading.parse(&Fragment::new(text, Span::new(file, 0..text.len())), |parser| parser.globals(&mut globals));
    let queries = globals.queries.iter().map(|&span| QueryText::cut(text, span)).collect();
    (globals, queries)
}

/// Reads in the `usual` dialect, or in the other one if that gives fewer errors. `end` is where the system line is due.
fn likelier(
    usual: Dialect,
    end: Span,
    read: impl Fn(&mut Reading) -> (Globals, Vec<QueryText>),
) -> (Document, Vec<Diagnostic>) {
    let read_as = |dialect| {
        let mut reading = Reading::new(dialect);
        (read(&mut reading), reading)
    };
    let mut best = read_as(usual);
    if let Some(first_error) = best.1.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        let mut other = read_as(if usual == Dialect::New { Dialect::Old } else { Dialect::New });
        if other.1.errors() < best.1.errors() {
            // Parameters mean something else there, so a slip must not switch the dialect unnoticed.
            if usual == Dialect::New {
                let warning = Diagnostic::warning("dialect", "the file is read as UPPAAL 3 syntax because of this");
                other.1.diagnostics.push(Diagnostic { span: first_error.span, ..warning });
            }
            best = other;
        }
    }
    let ((Globals { items, system, .. }, queries), mut reading) = best;
    if system.is_none() && reading.errors() == 0 {
        let error = Diagnostic::error("syntax", "expected a system line, found the end of the model").at(end);
        reading.diagnostics.push(error.hint("list the processes at the end: `system P, Q;`"));
    }
    (Document { items, system: system.unwrap_or_default(), queries, doubtful: reading.doubtful }, reading.diagnostics)
}
