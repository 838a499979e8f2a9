//! The language service: colours, completions and declarations, also in texts with errors.
//!
//! All offsets count UTF-16 units, as browsers and editors do. For errors, see [`crate::problems`].

mod colours;
mod reading;

use std::ops::Range;
use std::path::PathBuf;

use fusee_core::Files;
use fusee_syntax::outline::{Shape, Sort};
use serde::{Deserialize, Serialize};

pub use self::colours::{Class, Colour};
use self::reading::{Reading, units};

/// The text that a question is about.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Subject {
    pub path: PathBuf,
    /// A text in the file's language that is asked about instead, such as a property or a label.
    pub snippet: Option<String>,
    /// The offset in the file whose names the snippet sees. Without one, it sees those that a property does.
    pub place: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Completions {
    /// Where the word starts that a completion replaces.
    pub from: usize,
    /// The likeliest first. They hold what has been typed of the word, and there may be more.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Completion {
    pub label: String,
    pub role: Role,
    /// What the language calls such a thing.
    pub kind: &'static str,
    pub signature: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Keyword,
    Variable,
    Constant,
    Type,
    Function,
    Module,
    State,
    Event,
}

/// What a name stands for.
#[derive(Clone, Debug, Serialize)]
pub struct Declaration {
    /// The name that was asked about.
    pub from: usize,
    pub to: usize,
    pub kind: &'static str,
    pub signature: String,
    pub comment: Option<String>,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize)]
pub struct Place {
    /// Nothing for the snippet.
    pub path: Option<PathBuf>,
    pub from: usize,
    pub to: usize,
}

const MOST_COMPLETIONS: usize = 300;

/// The colours of the tokens that touch a range, in their order.
pub fn highlight(subject: &Subject, range: Range<usize>, files: &dyn Files) -> Vec<Colour> {
    Reading::answer(subject, files, |reading| Some(colours::of(reading, range))).unwrap_or_default()
}

pub fn complete(subject: &Subject, offset: usize, files: &dyn Files) -> Completions {
    Reading::answer(subject, files, |reading| completions(reading, offset)).unwrap_or_default()
}

/// For hovering, and for going to a definition.
pub fn declaration(subject: &Subject, offset: usize, files: &dyn Files) -> Option<Declaration> {
    Reading::answer(subject, files, |reading| {
        let Reading { outline, file, sources } = reading;
        let position = outline.piece_at(*file, reading.byte(offset))?;
        let id = outline.meaning(*file, position)?;
        let (asked, span) = (reading.range(outline.pieces(*file)[position].span), outline[id].span);
        let Range { start: from, end: to } = reading.range(span);
        let is_in_snippet = subject.snippet.is_some() && span.file == *file;
        let place = Place { path: (!is_in_snippet).then(|| sources.name(span.file).into()), from, to };
        let (kind, signature, comment) = (outline[id].kind, outline.signature(id), outline.comment(id));
        Some(Declaration { from: asked.start, to: asked.end, kind, signature, comment, place })
    })
}

fn completions(reading: &Reading, offset: usize) -> Option<Completions> {
    let (outline, file, end) = (&reading.outline, reading.file, reading.byte(offset));
    let touched = outline.piece_at(file, end).map(|position| &outline.pieces(file)[position]);
    let start = match touched.filter(|piece| piece.span.start < end) {
        Some(word) if word.shape == Shape::Word => word.span.start,
        Some(other) if other.shape != Shape::Symbol => return None,
        _ => end,
    };
    let typed = reading.text()[start as usize..end as usize].to_lowercase();
    let fits = |label: &str| label.to_lowercase().contains(&typed);
    let (symbols, is_member) = outline.choices(file, start);
    let symbols = symbols.into_iter().filter(|&id| fits(&outline[id].name)).take(MOST_COMPLETIONS);
    let describe = |id| {
        let (symbol, signature) = (&outline[id], Some(outline.signature(id)));
        Completion { label: symbol.name.clone(), role: role(symbol.sort), kind: symbol.kind, signature }
    };
    let mut items: Vec<_> = symbols.map(describe).collect();
    let vocabulary = &outline.vocabulary;
    for &word in [&vocabulary.reserved, &vocabulary.keywords, &vocabulary.types].into_iter().flatten() {
        let is_new = || items.iter().all(|item| item.label != word);
        if !is_member && word.starts_with(char::is_alphabetic) && fits(word) && is_new() {
            items.push(Completion { label: word.into(), role: Role::Keyword, kind: "keyword", signature: None });
        }
    }
    Some(Completions { from: units(&reading.text()[..start as usize]), items })
}

fn role(sort: Sort) -> Role {
    match sort {
        Sort::Variable | Sort::Parameter | Sort::Instance | Sort::Port => Role::Variable,
        Sort::Constant => Role::Constant,
        Sort::Type => Role::Type,
        Sort::Function => Role::Function,
        Sort::Module | Sort::File => Role::Module,
        Sort::State => Role::State,
        Sort::Event => Role::Event,
    }
}
