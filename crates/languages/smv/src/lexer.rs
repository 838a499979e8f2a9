//! From text to tokens.

use fusee_core::{FileId, Span};
use fusee_syntax::{Kind, Token};
use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy)]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
#[logos(skip(r"--[^\r\n]*", allow_greedy = true))]
enum Lexeme {
    #[regex(r"[A-Za-z_][A-Za-z0-9_$#-]*")]
    #[regex(r#""[^"\r\n]*""#)]
    Word,
    #[regex("[0-9]+")]
    Integer,
    #[regex("0[us]?[bBoOdDhH][0-9]*_[0-9a-fA-F_]+")]
    WordConstant,
    #[regex(r"[-+*/!&|^=<>?:;,.()\[\]{}]|:=|::|\.\.|->|<->|<=|>=|!=|<<|>>|==|&&|\|\||\|->|\|=>")]
    Symbol,
    #[token("/--", close_comment)]
    Comment,
}

fn close_comment(lexer: &mut Lexer<Lexeme>) {
    let end = lexer.remainder().find("--/");
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 3));
}

/// Word constants have the kind [`Kind::Text`].
pub fn tokens(text: &str, file: FileId) -> impl Iterator<Item = Token<'_>> {
    let mut previous_end = 0;
    Lexeme::lexer(text).spanned().filter_map(move |(lexeme, mut bytes)| {
        let kind = match lexeme {
            Ok(Lexeme::Word) => Kind::Word,
            Ok(Lexeme::Integer) => Kind::Integer,
            Ok(Lexeme::WordConstant) => Kind::Text,
            Ok(Lexeme::Symbol) => Kind::Symbol,
            Ok(Lexeme::Comment) if text[bytes.start + 3..bytes.end].ends_with("--/") => return None,
            Ok(Lexeme::Comment) => {
                bytes.end = bytes.start + 3;
                Kind::Stray("a comment that is never closed")
            }
            Err(()) => {
                bytes.end = text.ceil_char_boundary(bytes.start + 1);
                Kind::Stray("a stray character")
            }
        };
        let spaced = std::mem::replace(&mut previous_end, bytes.end) < bytes.start;
        Some(Token { kind, text: &text[bytes.clone()], span: Span::new(file, bytes), spaced })
    })
}
