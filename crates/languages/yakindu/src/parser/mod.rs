//! From texts to trees. Nothing ends a declaration or a reaction, so each text is read up to its first error.

mod expression;
mod statechart;
mod test;

use fusee_core::{Diagnostics, FileId, Sources, Span};
use fusee_syntax::{Cursor, Fragment, Kind, Parsed};

use crate::lexer;
use crate::tree::{Definitions, Name, Path, Reaction, TestClass};

struct Parser<'a> {
    cursor: Cursor<'a>,
}

pub fn definitions(text: &Fragment, diagnostics: &mut Diagnostics) -> Option<Definitions> {
    parse(text, diagnostics, |parser| parser.definitions())
}

pub fn local_reactions(text: &Fragment, diagnostics: &mut Diagnostics) -> Option<Vec<Reaction>> {
    parse(text, diagnostics, |parser| parser.until("", Parser::local_reaction))
}

pub fn label(text: &Fragment, diagnostics: &mut Diagnostics) -> Option<Reaction> {
    parse(text, diagnostics, |parser| Ok(Reaction { span: text.span(), ..parser.label()? }))
}

/// Reads an `.sctunit` file.
pub fn test_class(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> Option<TestClass> {
    let text = sources.text(file);
    parse(&Fragment::new(&**text, Span::new(file, 0..text.len())), diagnostics, |parser| parser.test_class())
}

fn parse<T>(text: &Fragment, diagnostics: &mut Diagnostics, whole: impl FnOnce(&mut Parser) -> Parsed<T>) -> Option<T> {
    let mut parser = Parser { cursor: Cursor::new(lexer::tokens(text), text.span()) };
    let tree = whole(&mut parser);
    let tree = tree.and_then(|tree| if parser.cursor.at_end() { Ok(tree) } else { parser.cursor.expected("no more") });
    diagnostics.extend(parser.cursor.into_diagnostics());
    tree.ok()
}

impl Parser<'_> {
    fn here(&self) -> Span {
        self.cursor.peek().span
    }

    fn name(&mut self) -> Parsed<Name> {
        match self.cursor.peek() {
            word if word.kind == Kind::Word => {
                Ok(Name { text: word.text.replace('^', ""), span: self.cursor.advance().span })
            }
            _ => self.cursor.expected("a name"),
        }
    }

    fn path(&mut self) -> Parsed<Path> {
        let mut path = Path(vec![self.name()?]);
        while let Some(name) = self.given(".", Self::name)? {
            path.0.push(name);
        }
        Ok(path)
    }

    /// Passes the next token if it is one of these.
    fn one_of(&mut self, texts: &[&'static str]) -> Option<&'static str> {
        texts.iter().copied().find(|text| self.cursor.eat(text))
    }

    /// What follows a token, if that comes next.
    fn given<T>(&mut self, token: &str, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.cursor.eat(token) { part(self).map(Some) } else { Ok(None) }
    }

    /// Items up to a token, which is not passed.
    fn until<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.at(end) && !self.cursor.at_end() {
            items.push(item(self)?);
        }
        Ok(items)
    }
}
