//! The specifications of a file, for editing.

use fusee_core::{FileId, Listed, Listing, line_end, lines_above};
use fusee_syntax::Token;

use crate::tree::Names;
use crate::{Kind, lexer, parser};

pub struct Specifications;

/// Without the lines of the preprocessor.
fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut skipped = 0;
    let is_kept = |token: &Token| {
        let start = token.span.start as usize;
        if token.text == "#" {
            skipped = text[start..].find('\n').map_or(text.len(), |length| start + length);
        }
        start >= skipped
    };
    lexer::tokens(text, FileId::default()).filter(is_kept).collect()
}

/// With the keyword that its operators call for, unless it has one.
fn headed(formula: &str) -> String {
    let tokens = tokens(formula);
    if tokens.first().is_none_or(|first| parser::kind_of(first.text).is_some()) {
        return formula.into();
    }
    let keyword = match parser::property(&tokens, &mut Names::default()).map_or(Kind::Ctl, |parsed| parsed.kind) {
        Kind::Ctl => "CTLSPEC",
        Kind::Compute => "COMPUTE",
        Kind::Ltl => "LTLSPEC",
        Kind::Psl => "PSLSPEC",
        Kind::Invariant => "INVARSPEC",
    };
    format!("{keyword} {formula}")
}

impl Listing for Specifications {
    fn read(&self, text: &str) -> Result<Vec<Listed>, String> {
        let (tokens, mut previous, mut found) = (tokens(text), 0, Vec::new());
        for section in tokens.chunk_by(|_, next| !parser::starts_section(next.text)) {
            let bytes = section[0].span.to(section[section.len() - 1].span).bytes();
            let gap = std::mem::replace(&mut previous, bytes.end)..bytes.start;
            if parser::kind_of(section[0].text).is_some() {
                let ((start, comment), formula) =
                    (lines_above(text, gap, "--"), text[bytes.clone()].replace("\r\n", "\n"));
                found.push(Listed { bytes: start..bytes.end, formula, comment, ..Listed::default() });
            }
        }
        Ok(found)
    }

    fn write(&self, text: &str, _: Option<&Listed>, formula: &str, comment: &str) -> String {
        let above: String = comment.lines().map(|line| format!("-- {line}\n")).collect();
        (above + &headed(formula)).replace('\n', line_end(text))
    }

    fn are_alike(&self, text: &str, between: std::ops::Range<usize>) -> bool {
        lexer::tokens(&text[between], FileId::default()).all(|token| !matches!(token.text, "MODULE" | "#"))
    }

    /// At the end of `main`.
    fn add(&self, text: &str, entry: &str) -> Result<String, String> {
        let tokens = tokens(text);
        let is_main = |module: &&[Token]| module.get(1).is_some_and(|name| name.text == "main");
        let main =
            tokens.chunk_by(|_, next| next.text != "MODULE").find(is_main).ok_or("this file has no module `main`")?;
        let last = main[main.len() - 1].span.end as usize;
        let at = text[last..].find(['\r', '\n']).map_or(text.len(), |length| last + length);
        Ok([&text[..at], line_end(text), line_end(text), entry, &text[at..]].concat())
    }
}
