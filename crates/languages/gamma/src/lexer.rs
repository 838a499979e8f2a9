//! The tokens that all of Gamma's languages share. Keywords are words, which the parser knows by their place.

use fusee_core::{FileId, Span};
use fusee_syntax::{Kind, Token};
use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy)]
#[logos(skip r"[ \t\r\n\f]+")]
enum Lexeme {
    #[token("//", skip_line)]
    Comment,
    #[token("/*", skip_block)]
    BlockComment(bool),
    #[regex(r"\^?[A-Za-z_][A-Za-z0-9_]*|μs|µs|in-state|time-elapsed|scheduled-async")]
    Word,
    #[regex("[0-9]+")]
    Integer,
    #[regex(r"[0-9]+\.[0-9]+([eE][+-]?[0-9]+)?")]
    Real,
    #[regex(r#""([^"\\]|\\.)*"|'[^'\n]*'"#)]
    Text,
    #[regex(r":=|::|->|\+>|\.\.|==|/=|!=|<=|>=|&&|\|\||[-+*/%^!?:;,.=<>@#(){}\[\]]")]
    Symbol,
}

fn skip_line(lexer: &mut Lexer<Lexeme>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(['\r', '\n']).unwrap_or(rest.len()));
}

/// Says whether the comment is closed.
fn skip_block(lexer: &mut Lexer<Lexeme>) -> bool {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 2));
    end.is_some()
}

pub fn tokens(text: &str, file: FileId) -> impl Iterator<Item = Token<'_>> {
    let mut previous_end = 0;
    Lexeme::lexer(text).spanned().filter_map(move |(lexeme, mut bytes)| {
        let kind = match lexeme {
            Ok(Lexeme::Comment | Lexeme::BlockComment(true)) => return None,
            Ok(Lexeme::BlockComment(false)) => {
                bytes.end = bytes.start + 2;
                Kind::Stray("a comment that is never closed")
            }
            Ok(Lexeme::Word) => Kind::Word,
            Ok(Lexeme::Integer) => Kind::Integer,
            Ok(Lexeme::Real) => Kind::Real,
            Ok(Lexeme::Text) => Kind::Text,
            Ok(Lexeme::Symbol) => Kind::Symbol,
            Err(()) => {
                bytes = text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.start + 1);
                Kind::Stray("a stray character")
            }
        };
        let spaced = std::mem::replace(&mut previous_end, bytes.end) < bytes.start;
        Some(Token { kind, text: &text[bytes.clone()], span: Span::new(file, bytes), spaced })
    })
}
