//! Reads and writes requirements: FRETish, FRET's projects and their exports.

mod editing;
mod english;
mod formal;
mod parse;
mod read;
mod service;
mod show;
mod temporal;
mod write;

use std::ops::Range;
use std::path::Path;

use fusee_core::{Diagnostic, Diagnostics, FileId, Sources, Span};
use fusee_requirements::{Expr, Meaning, Project, Requirement};
use fusee_syntax::{Fragment, suggest};
use serde_json::Value;

pub use crate::editing::{Change, Fields, edit};
pub use crate::english::explain;
pub use crate::formal::{probabilistic_formula, sorts_of};
use crate::parse::Dialect;
pub use crate::service::outline;
pub use crate::show::show;
pub use crate::write::{Format, write};

/// A file of requirements, with all that is needed to write it back.
#[derive(Default)]
pub struct Document {
    pub project: Project,
    /// One for each requirement.
    pub remarks: Vec<Remarks>,
    /// All of a file that came from FRET.
    original: Option<Value>,
}

/// What people note about a requirement, and no analysis reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remarks {
    pub comments: String,
    pub status: String,
}

impl Document {
    /// Drops all that is not of this component. Fails if no sentence is.
    pub fn keep_component(&mut self, component: &str) -> Result<(), Diagnostic> {
        let Project { requirements, variables } = &mut self.project;
        let components: Vec<_> = requirements.iter().map(|one| Some(one.sentence()?.component.clone())).collect();
        let kept: Vec<bool> = components.iter().map(|name| name.as_deref() == Some(component)).collect();
        if !kept.contains(&true) {
            let error = Diagnostic::error("usage", format!("no sentence is about a component `{component}`"));
            return Err(suggest(error, component, components.iter().flatten().map(String::as_str)));
        }
        retain(requirements, &kept);
        retain(&mut self.remarks, &kept);
        variables.retain(|variable| variable.component == component);
        let Some(original) = &mut self.original else { return Ok(()) };
        if let Some(Value::Array(records)) = original.get_mut("variables") {
            records.retain(|record| {
                record["component_name"].as_str().map(|name| name.trim_matches('"')) == Some(component)
            });
        }
        retain(read::requirement_records(original).expect("they have been read"), &kept);
        Ok(())
    }
}

fn retain<T>(list: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    list.retain(|_| kept.next() == Some(&true));
}

/// The ending of the file's name tells its format. `columns` pairs fields with the columns of a spreadsheet. A sentence
/// with a mistake is kept as `Meaning::Invalid`, and is not reported here.
pub fn open(
    sources: &mut Sources,
    file: FileId,
    columns: &[(String, String)],
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    let ending = Path::new(sources.name(file)).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let errors = diagnostics.errors();
    let read = match ending.as_str() {
        "json" => read::json(sources, file, diagnostics),
        "csv" => read::spreadsheet(sources, file, columns, diagnostics),
        _ => Ok(read::plain(sources, file, diagnostics)),
    };
    let mut document = read.map_err(|error| diagnostics.push(error)).ok()?;
    read::refuse_cycles(&mut document.project.variables);
    (diagnostics.errors() == errors).then_some(document)
}

/// The whole of a text, as a sentence if it has `shall`, and else as a formula of LTL.
pub fn requirement(sources: &Sources, file: FileId) -> Requirement {
    let text = whole(sources, file);
    let meaning = match parse::has_word(&text, "shall") {
        true => parse::meaning(&text),
        false => parse::formula(&text).map_or_else(Meaning::Invalid, Meaning::Formula),
    };
    read::requirement("", &text, meaning)
}

/// The whole of a text, in the expression language of sentences.
pub fn expression(sources: &Sources, file: FileId) -> Result<Expr, Diagnostic> {
    parse::expression(&whole(sources, file), Dialect::Fretish)
}

/// The name and the bytes of each field of a sentence, in text order.
pub fn fields(text: &str) -> Vec<(&'static str, Range<usize>)> {
    const NAMES: [&str; 6] = ["scope", "condition", "component", "probability", "timing", "response"];
    match parse::meaning(&Fragment::new(text, Span::new(FileId::default(), 0..text.len()))) {
        Meaning::Sentence(sentence) => {
            sentence.fields.iter().map(|&(field, span)| (NAMES[field as usize], span.bytes())).collect()
        }
        _ => Vec::new(),
    }
}

fn whole(sources: &Sources, file: FileId) -> Fragment {
    let text = sources.text(file);
    Fragment::new(&**text, Span::new(file, 0..text.len()))
}
