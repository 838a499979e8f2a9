//! The tokens of statechart texts and tests. Keywords are words, which the parser knows by their place.

use fusee_syntax::{Fragment, Kind, Token};
use logos::Logos;

#[derive(Logos, Clone, Copy)]
#[logos(skip r"[ \t\r\n\f\u{a0}]+")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
#[logos(skip r"/\*[^*]*\*+([^*/][^*]*\*+)*/")]
enum Lexeme {
    #[token("/*", |_| Kind::Stray("a comment that is never closed"))]
    #[regex(r"\^?[A-Za-z_][A-Za-z0-9_]*", |_| Kind::Word)]
    #[regex("[0-9]+|0[xX][0-9a-fA-F]+|0[bB][01]+", |_| Kind::Integer)]
    #[regex(r"[0-9]+\.[0-9]+(e[+-]?[0-9]+)?[dDfF]?", |_| Kind::Real)]
    #[regex(r#""([^"\\]|\\.)*"|'([^'\\]|\\.)*'"#, |_| Kind::Text)]
    #[regex(r"([-+*/%&|^!=<>]|<<|>>)=?|\+\+|--|&&|\|\||\.\.\.|[~?:;,.@#(){}\[\]]", |_| Kind::Symbol)]
    Token(Kind),
}

pub fn tokens(fragment: &Fragment) -> Vec<Token<'_>> {
    let (text, mut previous_end) = (fragment.text(), 0);
    let token = |(lexeme, bytes): (_, std::ops::Range<usize>)| {
        let (kind, bytes) = match lexeme {
            Ok(Lexeme::Token(kind)) => (kind, bytes),
            Err(()) => (
                Kind::Stray("a stray character"),
                text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.start + 1),
            ),
        };
        let spaced = std::mem::replace(&mut previous_end, bytes.end) < bytes.start;
        Token { kind, text: &text[bytes.clone()], span: fragment.span_of(bytes), spaced }
    };
    Lexeme::lexer(text).spanned().map(token).collect()
}
