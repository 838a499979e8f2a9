//! From text to sentences and expressions.

mod declaration;
mod expression;
mod functions;
mod lexer;
mod number;
mod scope;
mod sentence;
mod timing;

use fusee_core::{Diagnostic, Span};
use fusee_requirements::{Definitions, Expr, Meaning, Sorts};
use fusee_syntax::{Cursor, Fragment, Kind, Parsed, Token};

pub use self::declaration::{ROLES, SORTS, declaration};
pub use self::expression::{COMPARISONS, is_prefix_letter, level};
pub use self::lexer::{is_one_word, tokens};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Fretish,
    /// With temporal operators in the place of predicates.
    Ltl,
    Lustre,
}

/// If these could be bare names, a sentence that lacks a word would get another meaning.
pub const NEVER_NAMES: [&str; 9] = ["the", "shall", "satisfy", "not", "and", "or", "if", "true", "false"];

pub fn needs_quotes(name: &str) -> bool {
    !is_one_word(name) || name.starts_with('_') || is_among(name, &NEVER_NAMES) || matches!(name, "FTP" | "LAST")
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other))
}

pub fn has_word(text: &Fragment, word: &str) -> bool {
    lexer::tokens(text, Dialect::Fretish).iter().any(|token| token.text.eq_ignore_ascii_case(word))
}

/// It may hold further quotes, unless the first pair is the name of a component.
pub fn is_free_form(text: &str) -> bool {
    let inner = text.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let names_component =
        |(_, rest): (&str, &str)| rest.split_whitespace().next().is_some_and(|word| is_among(word, &["shall"]));
    inner.is_some_and(|inner| !inner.split_once('"').is_some_and(names_component))
}

pub fn meaning(text: &Fragment) -> Meaning {
    if is_free_form(text.text()) {
        return Meaning::FreeForm;
    }
    let checked = Parser::whole(text, Dialect::Fretish, Parser::sentence).and_then(|sentence| {
        Sorts::default().infer(sentence.expressions(), &Definitions::new())?;
        Ok(Box::new(sentence))
    });
    checked.map_or_else(Meaning::Invalid, Meaning::Sentence)
}

pub fn formula(text: &Fragment) -> Result<Expr, Diagnostic> {
    let formula = expression(text, Dialect::Ltl)?;
    let checked = Sorts::default().infer([&formula], &Definitions::new());
    checked.map(|()| formula).map_err(|error| Diagnostic { span: error.span.or(Some(text.span())), ..error })
}

pub fn expression(text: &Fragment, dialect: Dialect) -> Result<Expr, Diagnostic> {
    Parser::whole(text, dialect, |parser| {
        let expr = parser.expression()?;
        if dialect == Dialect::Lustre {
            parser.cursor.eat(";");
        }
        Ok(expr)
    })
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    dialect: Dialect,
}

impl<'a> Parser<'a> {
    fn whole<T>(
        text: &'a Fragment,
        dialect: Dialect,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Result<T, Diagnostic> {
        let mut parser = Self { cursor: Cursor::new(lexer::tokens(text, dialect), text.span()), dialect };
        let parsed = parse(&mut parser).and_then(|parsed| match parser.cursor.at_end() {
            true => Ok(parsed),
            false => parser.expected("an operator or the end"),
        });
        parsed.map_err(|_| parser.cursor.into_diagnostics().swap_remove(0))
    }

    /// Keywords ignore case. `phrase` has one blank between its words.
    fn at(&self, phrase: &str) -> bool {
        phrase
            .split(' ')
            .enumerate()
            .all(|(distance, word)| self.cursor.ahead(distance).text.eq_ignore_ascii_case(word))
    }

    fn eat(&mut self, phrase: &str) -> bool {
        let is_here = self.at(phrase);
        if is_here {
            phrase.split(' ').for_each(|_| _ = self.cursor.advance());
        }
        is_here
    }

    fn eat_any(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.eat(phrase))
    }

    /// What the first phrase that stands here means.
    fn choose<T: Clone>(&mut self, meanings: &[(&str, T)]) -> Option<T> {
        meanings.iter().find(|(phrase, _)| self.eat(phrase)).map(|(_, meaning)| meaning.clone())
    }

    fn expect(&mut self, phrase: &str) -> Parsed<()> {
        if self.eat(phrase) { Ok(()) } else { self.expected(&format!("`{phrase}`")) }
    }

    fn expected<T>(&mut self, wanted: &str) -> Parsed<T> {
        let (mut error, token) = (self.cursor.unexpected(wanted), self.cursor.peek());
        if self.dialect != Dialect::Lustre {
            error.hints.extend(advice(&token.text.to_lowercase()).map(String::from));
        }
        Err(self.cursor.fail(error))
    }

    fn refuse<T>(&mut self, span: Span, message: impl Into<String>) -> Parsed<T> {
        Err(self.cursor.fail(Diagnostic::error("syntax", message).at(span)))
    }

    fn is_name(&self, token: Token) -> bool {
        match (token.kind, self.dialect) {
            (Kind::Word, Dialect::Lustre) | (Kind::Text, _) => true,
            (Kind::Word, _) => !needs_quotes(token.text),
            _ => false,
        }
    }

    /// Without its quotes.
    fn name(&mut self, wanted: &str) -> Parsed<&'a str> {
        match self.is_name(self.cursor.peek()) {
            true => Ok(self.cursor.advance().text.trim_matches('"')),
            false => self.expected(wanted),
        }
    }
}

/// For a token in lower case that stands in the wrong place.
fn advice(token: &str) -> Option<&'static str> {
    Some(match token {
        "and" => "within an expression, write `&`",
        "or" => "within an expression, write `|`",
        "not" => "within an expression, write `!`",
        "=" | "&" | "|" => "the operators are `=`, `&` and `|`, and none is doubled",
        "[" => "a name with an index is written in double quotes, as in `\"call[1]\"`",
        "<>" => "write `!=`",
        "else" => "write `ite(condition, then, else)`",
        "last" => "a sentence speaks of the last step with `finally`; a variable of this name is written in quotes",
        "#" => "a comment takes a line of its own",
        _ if token.starts_with('_') => "write this name in double quotes",
        _ => return None,
    })
}
