//! The preprocessor's own tokens. They follow C, so `N-1` is three of them, and blanks are kept.

use std::ops::Range;
use std::sync::Arc;

use fusee_core::{FileId, Span};
use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    #[regex(r"[A-Za-z_$][A-Za-z0-9_$]*")]
    Name,
    #[regex(r"[0-9][A-Za-z0-9_]*")]
    Number,
    #[regex(r"[ \t\x0b\x0c]+")]
    Blank,
    #[regex(r"\r\n?|\n")]
    LineEnd,
    /// A comment of SMV that runs to the end of its line.
    #[regex(r"--[^\r\n]*", allow_greedy = true)]
    Remark,
    /// It counts as a blank.
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    #[regex(r"\\(\r\n?|\n)")]
    #[token("/*", |lexer| close(lexer, "*/"))]
    #[token("/--", |lexer| close(lexer, "--/"))]
    Comment,
    #[regex(r#""[^"\r\n]*"|##|&&|\|\||<<|>>|[<>=!]="#)]
    Other,
}

fn close(lexer: &mut Lexer<Class>, end: &str) -> bool {
    lexer.remainder().find(end).map(|length| lexer.bump(length + end.len())).is_some()
}

#[derive(Clone)]
pub struct Piece {
    pub class: Class,
    pub source: Arc<str>,
    pub bytes: Range<u32>,
    /// The piece itself if it is `copied` from a file, or else the use of the macro that gave it.
    pub span: Span,
    pub copied: bool,
    /// It names a macro in whose expansion it was found, and so stays as it is for good.
    pub spent: bool,
}

impl Piece {
    pub fn made(text: &str, span: Span) -> Self {
        let mut lexer = Class::lexer(text);
        let class = lexer.next().and_then(Result::ok).filter(|_| lexer.remainder().is_empty()).unwrap_or(Class::Other);
        Self { class, source: text.into(), bytes: 0..text.len() as u32, span, copied: false, spent: false }
    }

    pub fn text(&self) -> &str {
        &self.source[self.bytes.start as usize..self.bytes.end as usize]
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.class, Class::Blank | Class::LineEnd | Class::Remark | Class::Comment)
    }
}

pub fn pieces(text: &Arc<str>, file: FileId) -> impl Iterator<Item = Piece> {
    Class::lexer(text).spanned().map(move |(class, bytes)| {
        let span = Span::new(file, bytes);
        let class = class.unwrap_or(Class::Other);
        Piece { class, source: text.clone(), bytes: span.start..span.end, span, copied: true, spent: false }
    })
}

pub fn trimmed(pieces: &[Piece]) -> &[Piece] {
    let start = pieces.iter().position(|piece| !piece.is_blank()).unwrap_or(pieces.len());
    let end = pieces.iter().rposition(|piece| !piece.is_blank()).map_or(start, |last| last + 1);
    &pieces[start..end]
}

pub fn joined(pieces: &[Piece]) -> String {
    trimmed(pieces).iter().map(|piece| if piece.is_blank() { " " } else { piece.text() }).collect()
}
