//! From text to trees.

mod action;
mod component;
mod coverage;
mod declaration;
mod expression;
mod formula;
mod generator;
mod property;
mod statechart;
mod trace;

use fusee_core::{Diagnostic, Diagnostics, FileId, Sources, Span};
use fusee_machine::model::{Name, Period, Refusal};
use fusee_syntax::{Cursor, Grammar, Kind, Parsed, Token, suggest};

use crate::lexer;
use crate::tasks::{Generator, Reference};
use crate::tree::{Dotted, Expression, Package, Trace};

pub use declaration::{COMPONENT_KEYWORDS, STARTS as DECLARATION_KEYWORDS};
pub use generator::generator_words;
pub use property::{PropertyHead, Written, cut, formulas, property_head};

struct Parser<'a> {
    cursor: Cursor<'a>,
    is_trace: bool,
    /// In a property, the names of the instances in its component.
    instances: Option<&'a foldhash::HashSet<String>>,
    /// Whether this is an atom of a property, where no word is a temporal operator.
    is_in_braces: bool,
    /// Those of the component that is being read.
    refusals: Vec<Refusal>,
}

pub fn package(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> Option<Package> {
    parse(sources, file, diagnostics, |parser| parser.package())
}

/// A package without the parts that have errors.
pub fn what_parses(text: &str, file: FileId) -> Package {
    Parser::new(Cursor::new(lexer::tokens(text, file).collect(), Span::new(file, 0..0))).package().unwrap_or_default()
}

/// Every place in the tree is the one in the user's file that the translation comes from.
pub fn translation(package: &fusee_yakindu::translate::Package, diagnostics: &mut Diagnostics) -> Option<Package> {
    let tokens = lexer::tokens(&package.text, FileId::default());
    let tokens = tokens.map(|token| Token { span: package.origin(token.span.start as usize), ..token }).collect();
    let mut parsed = parse_tokens(Cursor::new(tokens, package.origin(0)), diagnostics, |parser| parser.package())?;
    for declaration in &mut parsed.declarations {
        if let crate::tree::DeclarationKind::Component(component) = &mut declaration.kind
            && let crate::tree::Body::Statechart(chart) = &mut component.body
        {
            chart.drawing.clone_from(&package.drawing);
        }
    }
    Some(parsed)
}

pub fn trace(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> Option<Trace> {
    parse(sources, file, diagnostics, |parser| parser.trace())
}

pub fn expression(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> Option<Expression> {
    parse(sources, file, diagnostics, |parser| parser.expression())
}

pub fn generator(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> Option<Generator> {
    parse(sources, file, diagnostics, |parser| parser.generator())
}

pub fn reference(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> Option<Reference> {
    parse(sources, file, diagnostics, |parser| parser.reference())
}

pub fn period(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> Option<Period> {
    parse(sources, file, diagnostics, |parser| parser.period())
}

/// Gives nothing if there is any error.
fn parse<T>(
    sources: &Sources,
    file: FileId,
    diagnostics: &mut Diagnostics,
    whole: impl FnOnce(&mut Parser) -> Parsed<T>,
) -> Option<T> {
    parse_tokens(
        Cursor::new(lexer::tokens(sources.text(file), file).collect(), Span::new(file, 0..0)),
        diagnostics,
        whole,
    )
}

fn parse_tokens<T>(
    cursor: Cursor,
    diagnostics: &mut Diagnostics,
    whole: impl FnOnce(&mut Parser) -> Parsed<T>,
) -> Option<T> {
    let mut parser = Parser::new(cursor);
    let tree = whole(&mut parser)
        .and_then(|tree| if parser.cursor.at_end() { Ok(tree) } else { parser.cursor.expected("the end of the text") });
    let found = parser.cursor.into_diagnostics();
    let is_sound = !found.iter().any(Diagnostic::is_error);
    diagnostics.extend(found);
    tree.ok().filter(|_| is_sound)
}

impl<'a> Parser<'a> {
    fn new(cursor: Cursor<'a>) -> Self {
        Self { cursor, is_trace: false, instances: None, is_in_braces: false, refusals: Vec::new() }
    }

    fn here(&self) -> Span {
        self.cursor.peek().span
    }

    fn at_any(&self, words: &[&str]) -> bool {
        words.contains(&self.cursor.peek().text)
    }

    fn name(&mut self) -> Parsed<Name> {
        if self.cursor.peek().kind != Kind::Word {
            return self.cursor.expected("a name");
        }
        let token = self.cursor.advance();
        Ok(Name { text: token.text.trim_start_matches('^').into(), span: token.span })
    }

    fn names(&mut self, separator: &str) -> Parsed<Vec<Name>> {
        let mut names = vec![self.name()?];
        while self.cursor.eat(separator) {
            names.push(self.name()?);
        }
        Ok(names)
    }

    fn dotted(&mut self) -> Parsed<Dotted> {
        let owner = self.name()?;
        self.cursor.expect(".")?;
        Ok(Dotted { owner, member: self.name()? })
    }

    /// A quoted text, without its quotes and blanks.
    fn import_path(&mut self) -> Parsed<Name> {
        if self.cursor.peek().kind == Kind::Word {
            return self.name();
        }
        if self.cursor.peek().kind != Kind::Text {
            return self.cursor.expected("a path in quotes");
        }
        let token = self.cursor.advance();
        Ok(Name { text: token.text[1..token.text.len() - 1].trim().into(), span: token.span })
    }

    /// Reads one of these keywords, which may have hyphens.
    fn keyword<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<T> {
        let (mut word, mut length) = (self.cursor.peek().text.to_string(), 1);
        while self.cursor.ahead(length).text == "-" && !self.cursor.ahead(length).spaced {
            word = format!("{word}-{}", self.cursor.ahead(length + 1).text);
            length += 2;
        }
        let Some(&(_, meaning)) = choices.iter().find(|(keyword, _)| *keyword == word) else {
            return self.expected_one_of(&choices.iter().map(|(keyword, _)| *keyword).collect::<Vec<_>>());
        };
        for _ in 0..length {
            self.cursor.advance();
        }
        Ok(meaning)
    }

    fn expected_one_of<T>(&mut self, keywords: &[&str]) -> Parsed<T> {
        let quoted: Vec<_> = keywords.iter().map(|keyword| format!("`{keyword}`")).collect();
        let wanted = match quoted.split_last() {
            Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
            _ => quoted.concat(),
        };
        let error = suggest(self.cursor.unexpected(&wanted), self.cursor.peek().text, keywords.iter().copied());
        Err(self.cursor.fail(error))
    }

    fn after<T>(&mut self, token: &str, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.cursor.expect(token)?;
        part(self)
    }

    fn optional<T>(&mut self, token: &str, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.cursor.eat(token).then(|| part(self)).transpose()
    }

    /// Any number of items between two brackets, with commas between them.
    fn bracketed<T>(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.between(open, close, |this| if this.cursor.at(close) { Ok(Vec::new()) } else { this.list(item) })
    }

    /// A list in parentheses, which may be left out.
    fn parenthesised<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if self.cursor.at("(") { self.bracketed("(", ")", item) } else { Ok(Vec::new()) }
    }

    /// Items in braces. After an error it goes on at the next of `starts`.
    fn braced(&mut self, starts: &[&str], mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.between("{", "}", |this| {
            while !this.cursor.at("}") && !this.cursor.at_end() {
                let start = this.cursor.position();
                if this.nested(&mut item).is_err() {
                    this.cursor.skip_to(start, starts);
                }
            }
            Ok(())
        })
    }
}
