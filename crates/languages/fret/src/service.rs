//! What an editor needs to know of a `.fretish` file.

use foldhash::HashMap;
use fusee_core::{Diagnostics, FileId, Sources, Span};
use fusee_syntax::outline::{Outline, Piece, Pieces, Reach, Shape, Sort, Vocabulary, words};
use fusee_syntax::{Fragment, Kind, Token};

use crate::parse::{self, Dialect, NEVER_NAMES, ROLES, SORTS};
use crate::read;

const KEYWORDS: &str = "project component in during while before after only except unless when whenever where upon is \
    then immediately initially finally eventually always never until within for at next last timepoint with probability \
    xor mod persisted persists occurred occurs preBool preInt preReal prevOcc nextOcc FTP ticks hours minutes seconds \
    milliseconds microseconds tick hour minute second millisecond microsecond";

pub fn outline(sources: &Sources, file: FileId) -> Outline {
    let (reserved, types) = (NEVER_NAMES.to_vec(), SORTS.map(|(word, _)| word).to_vec());
    let keywords = [words(KEYWORDS), ROLES.map(|(word, _)| word).to_vec()].concat();
    let wanted = |_: &str, after: &str| if after.eq_ignore_ascii_case("shall") { &[Sort::Module][..] } else { &[] };
    let read = |outline: &mut Outline, text: &str, file| outline.add_file(file, pieces(text, file));
    let mut outline = Outline::new(Vocabulary { reserved, keywords, types, ignores_case: true, wanted, read });
    let (text, pieces) = (sources.text(file), pieces(sources.text(file), file));
    let starts_entry =
        |piece: &Piece| piece.shape != Shape::Comment && text[..piece.span.start as usize].ends_with(['\r', '\n']);
    let document = read::plain(sources, file, &mut Diagnostics::default());
    let variables: HashMap<_, _> = document.project.variables.iter().map(|one| (one.span, one)).collect();
    let (mut project, mut heading, mut components, mut entries) = ("", None, HashMap::default(), Vec::new());
    for entry in pieces.chunk_by(|_, next| !starts_entry(next)) {
        let [first, second, ..] = entry else { continue };
        match (&*first.text, variables.get(&second.span).zip(heading)) {
            _ if second.text == ":" => {
                outline.declare(&first.text, first.span, (Sort::Function, "requirement"), Reach::Linked);
            }
            ("project", _) => (project, heading) = (&*second.text, None),
            ("component", _) => {
                let declare =
                    || outline.declare(&second.text, second.span, (Sort::Module, "component"), Reach::From(0));
                heading = Some(*components.entry((project, &*second.text)).or_insert_with(declare));
            }
            (_, Some((variable, component))) => {
                let what = (Sort::Variable, "variable");
                let id = outline.declare(&variable.name, second.span, what, Reach::Member(component));
                outline[id].front = Some(first.span);
                outline[id].remark = Some(variable.description.clone()).filter(|text| !text.is_empty());
            }
            _ => {}
        }
        entries.push((entry, project, heading));
    }
    // A sentence sees the variables of its component. Until it names one, that is the one of the heading above it.
    for (position, &(entry, project, heading)) in entries.iter().enumerate() {
        let named = entry.windows(2).find(|pair| pair[1].text.eq_ignore_ascii_case("shall"));
        let component = named.map_or(heading, |pair| components.get(&(project, &*pair[0].text)).copied());
        let end = entries.get(position + 1).map_or(u32::MAX, |(next, ..)| next[0].span.start - 1);
        component.into_iter().for_each(|component| outline.open(Span { end, ..entry[0].span }, component));
    }
    outline.add_file(file, pieces);
    outline
}

/// The lines of an attribute are one token each.
fn pieces(text: &str, file: FileId) -> Pieces {
    let whole = Fragment::new(text, Span::new(file, 0..text.len()));
    let (text, mut tokens, mut is_attribute) = (whole.text(), Vec::new(), false);
    for line in text.split(['\r', '\n']) {
        let (start, trimmed) = (line.as_ptr().addr() - text.as_ptr().addr(), line.trim());
        if trimmed.is_empty() || trimmed.starts_with('#') {
            continue;
        }
        is_attribute = line.starts_with(char::is_whitespace) && (is_attribute || read::attribute(trimmed).is_some());
        let fragment = Fragment::new(line, Span::new(file, start..start + line.len()));
        if is_attribute {
            tokens.push(Token { kind: Kind::Text, text: trimmed, span: fragment.span(), spaced: true });
        } else {
            let found = parse::tokens(&fragment, Dialect::Fretish).into_iter();
            tokens.extend(found.map(|Token { kind, span, spaced, .. }| Token {
                kind,
                text: &text[span.bytes()],
                span,
                spaced,
            }));
        }
    }
    let mut pieces = Pieces::default();
    pieces.read(&whole, tokens);
    pieces
}
