//! Splits text into tokens.

use std::ops::Range;

use fusee_syntax::{Fragment, Kind, Token};
use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\f\u{a0}\u{feff}]+")]
#[logos(skip r"\\[ \t]*(\r\n|\r|\n)")]
enum Lexeme {
    #[regex(r"[\r\n]")]
    LineEnd,
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Comment,
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_$#]*")]
    Word,
    #[regex(r"[0-9]+")]
    Integer,
    #[regex(r"[0-9]+(\.[0-9]+([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)")]
    Real,
    #[regex(r#""[^"\r\n]*""#)]
    Text,
    #[regex(r"[-+*/%&|^!=<>:]=|<<=?|>>=?|[<>]\?|=[<>]|<>|\+\+|--|\*\*|&&|\|\||->|-->|-u->|/\\|\\/")]
    #[regex(r"[-+*/%&|^!=<>:?;,.'#(){}\[\]]")]
    Symbol,
}

fn line_comment(lexer: &mut Lexer<Lexeme>) {
    lexer.bump(lexer.remainder().find(['\r', '\n']).unwrap_or(lexer.remainder().len()));
}

/// Returns whether the comment is closed.
fn block_comment(lexer: &mut Lexer<Lexeme>) -> bool {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 2));
    end.is_some()
}

pub fn tokens(fragment: &Fragment) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut last_end = 0;
    for (lexeme, mut bytes) in Lexeme::lexer(fragment.text()).spanned() {
        let kind = match lexeme {
            Ok(Lexeme::LineEnd | Lexeme::Comment) => continue,
            Ok(Lexeme::Word) => Kind::Word,
            Ok(Lexeme::Integer) => Kind::Integer,
            Ok(Lexeme::Real) => Kind::Real,
            Ok(Lexeme::Text) => Kind::Text,
            Ok(Lexeme::Symbol) => Kind::Symbol,
            Err(()) if fragment.text()[bytes.clone()].starts_with("/*") => {
                bytes.end = bytes.start + 2;
                Kind::Stray("a comment that is never closed")
            }
            Err(()) if fragment.text()[bytes.clone()].starts_with('"') => Kind::Stray("a string that is never closed"),
            Err(()) => Kind::Stray("a character that has no meaning here"),
        };
        let spaced = bytes.start > std::mem::replace(&mut last_end, bytes.end);
        tokens.push(Token { kind, text: &fragment.text()[bytes.clone()], span: fragment.span_of(bytes), spaced });
    }
    tokens
}

/// The bytes from the first to the last token of each line that has any. A backslash or a comment can join lines.
pub fn lines(text: &str) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut line: Option<Range<usize>> = None;
    for (lexeme, bytes) in Lexeme::lexer(text).spanned() {
        match lexeme {
            Ok(Lexeme::Comment) => {}
            Ok(Lexeme::LineEnd) => lines.extend(line.take()),
            _ => line.get_or_insert(bytes.clone()).end = bytes.end,
        }
    }
    lines.extend(line);
    lines
}
