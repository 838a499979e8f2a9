//! The tokens that sentences, formulas and Lustre share.

use fusee_syntax::{Fragment, Kind, Token};
use logos::Logos;

use super::Dialect;

#[derive(Logos)]
#[logos(skip r"[ \t\r\n\u{a0}]+")]
enum Lexeme {
    #[regex(r"[A-Za-z_][A-Za-z0-9_%]*(\.[A-Za-z0-9_%]+)*")]
    Word,
    #[regex(r"[0-9]+")]
    Integer,
    #[regex(r"[0-9]+(\.[0-9]+|(\.[0-9]+)?[eE][+-]?[0-9]+)")]
    Real,
    #[regex(r#""[^"\r\n]+""#)]
    Quoted,
    #[regex(r"<=>|<->|=>|->|<=|>=|!=|<>|[-+*/^<>=!~&|(),.:;\[\]]")]
    Symbol,
}

pub fn tokens(fragment: &Fragment, dialect: Dialect) -> Vec<Token<'_>> {
    let (text, mut tokens, mut previous_end) = (fragment.text(), Vec::new(), 0);
    let mut lexer = Lexeme::lexer(text);
    while let Some(lexeme) = lexer.next() {
        let rest = lexer.remainder();
        if dialect == Dialect::Lustre && lexer.slice() == "-" && rest.starts_with('-') {
            lexer.bump(rest.find('\n').unwrap_or(rest.len()));
            continue;
        }
        let kind = match lexeme {
            Ok(Lexeme::Word) => Kind::Word,
            Ok(Lexeme::Integer) => Kind::Integer,
            Ok(Lexeme::Real) => Kind::Real,
            Ok(Lexeme::Quoted) => Kind::Text,
            Ok(Lexeme::Symbol) => Kind::Symbol,
            Err(()) if lexer.slice().starts_with('"') => Kind::Stray("a quote that closes no name"),
            Err(()) => Kind::Stray("a stray character"),
        };
        let (bytes, spaced) = (lexer.span(), lexer.span().start > previous_end);
        previous_end = bytes.end;
        tokens.push(Token { kind, text: lexer.slice(), span: fragment.span_of(bytes), spaced });
    }
    tokens
}

pub fn is_one_word(text: &str) -> bool {
    let mut lexer = Lexeme::lexer(text);
    matches!(lexer.next(), Some(Ok(Lexeme::Word))) && lexer.slice() == text
}
