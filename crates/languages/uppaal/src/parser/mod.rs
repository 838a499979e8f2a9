//! Turns tokens into syntax trees.

mod declaration;
mod expression;
mod process;
mod query;
mod statement;
mod system;

use std::ops::{Deref, DerefMut};

use fusee_core::{Diagnostic, Span};
use fusee_syntax::{Cursor, Fragment, Grammar, Kind, Parsed};

use crate::lexer;
use crate::tree::Name;

pub use query::query;
pub use system::Globals;

/// A file does not say which of the two it is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// UPPAAL 4 and later.
    New,
    /// UPPAAL 3.
    Old,
}

/// What came of reading texts in one dialect, besides their trees.
pub struct Reading {
    pub dialect: Dialect,
    pub diagnostics: Vec<Diagnostic>,
    /// The words of what was skipped after errors. Any of them may have been declared there.
    pub doubtful: foldhash::HashSet<String>,
}

pub struct Parser<'a> {
    cursor: Cursor<'a>,
    dialect: Dialect,
    doubtful: &'a mut foldhash::HashSet<String>,
    /// Whether the operators of the statistical temporal logic may be used.
    temporal: bool,
    in_term: bool,
    /// Whether the present expression has had its one warning.
    warned_of_precedence: bool,
}

/// All other keywords are names wherever a name makes sense, since older models use them so.
pub const RESERVED: &[&str] = &[
    "int", "bool", "clock", "chan", "const", "void", "typedef", "struct", "if", "else", "for", "while", "do", "return",
    "true", "false", "and", "or", "not", "imply", "deadlock",
];

impl Reading {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, diagnostics: Vec::new(), doubtful: Default::default() }
    }

    pub fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }

    /// Parses all of a fragment by one rule. Gives nothing if it is blank or the rule fails.
    pub fn parse<T>(&mut self, fragment: &Fragment, rule: impl FnOnce(&mut Parser) -> Parsed<T>) -> Option<T> {
        let cursor = Cursor::new(lexer::tokens(fragment), fragment.span());
        let mut parser = Parser {
            cursor,
            dialect: self.dialect,
            doubtful: &mut self.doubtful,
            temporal: false,
            in_term: false,
            warned_of_precedence: false,
        };
        if parser.at_end() {
            return None;
        }
        let tree = rule(&mut parser).and_then(|tree| parser.end().map(|()| tree));
        if tree.is_err() {
            while parser.advance().kind != Kind::End {}
            parser.doubt(0);
        }
        self.diagnostics.extend(parser.cursor.into_diagnostics());
        tree.ok()
    }
}

impl<'a> Deref for Parser<'a> {
    type Target = Cursor<'a>;

    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl DerefMut for Parser<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}

impl Parser<'_> {
    fn end(&mut self) -> Parsed<()> {
        match self.peek().text {
            _ if self.at_end() => Ok(()),
            ";" if self.ahead(1).kind == Kind::End => self.expected_with("nothing more", "remove the `;`"),
            ";" => self.expected_with("nothing more", "separate updates with `,` and conditions with `&&`"),
            "," => self.expected_with("nothing more", "join conditions with `&&`"),
            _ => self.expected("an operator or nothing more"),
        }
    }

    fn expected_with<T>(&mut self, wanted: &str, hint: &str) -> Parsed<T> {
        let diagnostic = self.unexpected(wanted).hint(hint);
        Err(self.fail(diagnostic))
    }

    fn is_name(&self, distance: usize) -> bool {
        let token = self.ahead(distance);
        token.kind == Kind::Word && !RESERVED.contains(&token.text)
    }

    fn name(&mut self) -> Parsed<Name> {
        if !self.is_name(0) {
            return match self.peek().kind {
                Kind::Word => self.expected_with("a name", "this word is reserved; choose another"),
                _ => self.expected("a name"),
            };
        }
        let token = self.advance();
        Ok(Name { text: token.text.into(), span: token.span })
    }

    /// Passes a keyword that has a name after it. Anywhere else, the keyword is a name itself.
    fn eat_before_name(&mut self, keyword: &str) -> bool {
        self.is_name(1) && self.eat(keyword)
    }

    /// Parses a list in parentheses, which may be empty.
    fn parenthesised<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.between("(", ")", |this| if this.at(")") { Ok(Vec::new()) } else { this.list(item) })
    }

    fn terminated<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let tree = rule(self)?;
        self.expect(";")?;
        Ok(tree)
    }

    /// Parses one item, or else skips it.
    fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let start = self.position();
        let tree = rule(self).ok();
        if tree.is_none() {
            self.skip_item(start);
        }
        tree
    }

    fn skip_item(&mut self, start: usize) {
        self.recover(start);
        self.doubt(start);
    }

    fn doubt(&mut self, start: usize) {
        let words = self.cursor.since(start).iter().filter(|token| token.kind == Kind::Word);
        self.doubtful.extend(words.map(|token| token.text.to_owned()));
    }

    /// Reports `feature` if the dialect is the old one.
    fn needs_new(&mut self, feature: &str, span: Span) {
        if self.dialect == Dialect::Old {
            let message = format!("{feature} cannot be mixed with the UPPAAL 3 syntax that the rest of the file uses");
            self.report(Diagnostic::error("syntax", message).at(span));
        }
    }
}
