//! What an editor needs to know of a configuration.

use std::path::Path;

use foldhash::HashMap;
use fusee_core::{FileId, Files, Sources, Span};
use fusee_syntax::outline::{Outline, Piece, Pieces, Reach, Shape, Sort, SymbolId, Vocabulary, words};
use fusee_syntax::{Fragment, Kind, Token};

use crate::declarations::KEYWORDS;
use crate::lines;

const KEYS: &str = "name in from to group filename basic_blocks_filename output_filename vanishing_failures divisions \
    failing_division nusmv_type nusmv_module_name nusmv_outputs max_delay single_division_to_retain \
    input_variable_indices";

pub fn outline(files: &dyn Files, sources: &mut Sources, path: &Path, file: FileId) -> Outline {
    let (reserved, keywords, types) = (KEYWORDS.to_vec(), words("NA ALL true false boolean word"), words(KEYS));
    let wanted = |_: &str, _: &str| &[][..];
    let read = |outline: &mut Outline, text: &str, file| outline.add_file(file, pieces(text, file));
    let mut outline = Outline::new(Vocabulary { reserved, keywords, types, ignores_case: true, wanted, read });
    let (pieces, mut owners) = (pieces(sources.text(file), file), HashMap::default());
    for line in pieces.chunk_by(|_, next| next.breaks == 0) {
        declare(&mut outline, &mut owners, line);
        for name in line.iter().filter(|piece| piece.shape == Shape::Text) {
            if let Ok(named) = sources.load(files, &path.with_file_name("").join(&name.text)) {
                outline.import(name.span, &name.text, named);
            }
        }
    }
    outline.add_file(file, pieces);
    outline
}

/// The pieces after `key=`.
fn value<'a>(line: &'a [Piece], key: &str) -> Option<&'a [Piece]> {
    let mut words = line.chunk_by(|_, next| !next.spaced);
    words.find(|word| word.len() > 2 && word[0].text.eq_ignore_ascii_case(key)).map(|word| &word[2..])
}

/// `owners` are the groups, and `input` and `output`, which stand in their place in a connection.
fn declare(outline: &mut Outline, owners: &mut HashMap<String, SymbolId>, line: &[Piece]) -> Option<()> {
    let keyword = line[0].text.to_lowercase();
    if keyword == "symmetry" {
        let (group, unit) = (owners.get(&value(line, "group")?[0].text)?, &value(line, "unit")?[0]);
        let found = outline[*group].members.iter().find(|&&member| outline[member].name == unit.text)?;
        outline.link(unit.span, *found);
    }
    let name = &value(line, "name")?[0];
    let (what, reach) = match &*keyword {
        "unit_group" => ((Sort::Module, "group"), Reach::From(0)),
        "unit" => ((Sort::Instance, "unit"), Reach::Member(*owners.get(&value(line, "in")?[0].text)?)),
        "input" | "output" => {
            let kind = if keyword == "input" { "input" } else { "output" };
            let declare = || outline.declare(kind, line[0].span, (Sort::Port, kind), Reach::From(0));
            ((Sort::Variable, kind), Reach::Member(*owners.entry(kind.into()).or_insert_with(declare)))
        }
        _ => return None,
    };
    let id = outline.declare(&name.text, name.span, what, reach);
    if keyword == "unit_group" {
        owners.insert(name.text.clone(), id);
    }
    for output in value(line, "nusmv_outputs")?.windows(2).filter(|pair| pair[1].text == ":") {
        outline.declare(&output[0].text, output[0].span, (Sort::Variable, "output of a unit"), Reach::Member(id));
    }
    Some(())
}

/// The words of the lines, cut at their signs. The name of a file stays whole.
fn pieces(text: &str, file: FileId) -> Pieces {
    let whole = Fragment::new(text, Span::new(file, 0..text.len()));
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens: Vec<Token> = Vec::new();
    for (_, word) in whole.text().split(['\r', '\n']).flat_map(|line| lines::words(lines::code(line))) {
        let mut rest = word;
        while let Some(first) = rest.chars().next() {
            let name_length = rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len());
            let (kind, length) = match first {
                _ if word[..word.len() - rest.len()].ends_with("filename=") => (Kind::Text, rest.len()),
                _ if name_length == 0 => (Kind::Symbol, first.len_utf8()),
                '0'..='9' => (Kind::Integer, name_length),
                _ => (Kind::Word, name_length),
            };
            tokens.push(Token { kind, text: &rest[..length], span: whole.span(), spaced: rest.len() == word.len() });
            rest = &rest[length..];
        }
    }
    let mut pieces = Pieces::default();
    pieces.read(&whole, tokens);
    pieces
}
