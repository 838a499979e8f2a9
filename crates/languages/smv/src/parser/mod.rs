//! From tokens to trees.

mod expression;
mod literal;
mod modules;
mod properties;
mod psl;
mod temporal;

use fusee_core::{Diagnostic, Span};
use fusee_syntax::{Cursor, Grammar, Kind, Parsed, Token};

use crate::lexer;
use crate::text::Text;
use crate::tree::{Expression, Form, Name, Names, Tree};
pub use modules::modules;
pub use properties::{kind_of, properties, property};

struct Parser<'a> {
    cursor: Cursor<'a>,
    names: &'a mut Names,
    in_psl: bool,
    /// Inside `E [ p U q ]`, where `U` ends the first operand.
    in_brackets: bool,
}

/// Parses a text that holds one expression.
pub fn lone_expression(text: &Text, names: &mut Names) -> Result<Tree, Diagnostic> {
    let tokens = lexer::tokens(&text.content, text.file).collect();
    Parser::new(tokens, text.whole(), names).whole(Parser::definition)
}

pub fn starts_section(word: &str) -> bool {
    properties::kind_of(word).is_some()
        || matches!(word, "MODULE" | "VAR" | "IVAR" | "FROZENVAR" | "DEFINE" | "MDEFINE" | "ASSIGN" | "CONSTANTS")
        || matches!(word, "ISA" | "INIT" | "INVAR" | "TRANS" | "FAIRNESS" | "JUSTICE" | "COMPASSION" | "FUN")
}

pub fn is_reserved(word: &str) -> bool {
    starts_section(word)
        || temporal::prefix(word).is_some()
        || expression::function(word).is_some()
        || matches!(word, "A" | "E" | "U" | "V" | "S" | "T" | "BU" | "MIN" | "MAX" | "IN" | "NAME" | "TRUE" | "FALSE")
        || matches!(word, "word" | "typeof" | "array" | "of" | "boolean" | "process" | "self" | "case" | "esac")
        || matches!(word, "init" | "next" | "mod" | "union" | "in" | "xor" | "xnor")
}

/// How a token changes the number of open constructs inside which a `;` ends no statement.
fn nesting(token: &Token) -> isize {
    match token.text {
        "case" | "{" => 1,
        "esac" | "}" => -1,
        _ => 0,
    }
}

impl<'a> Parser<'a> {
    fn new(tokens: Vec<Token<'a>>, whole: Span, names: &'a mut Names) -> Self {
        Self { cursor: Cursor::new(tokens, whole), names, in_psl: false, in_brackets: false }
    }

    /// Parses all the tokens as one thing, or gives the first error.
    fn whole<T>(mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Result<T, Diagnostic> {
        let result = parse(&mut self).and_then(|result| if self.cursor.at_end() { Ok(result) } else { self.stray() });
        result.map_err(|_| self.cursor.into_diagnostics().swap_remove(0))
    }

    /// Complains of a token that follows a complete expression.
    fn stray<T>(&mut self) -> Parsed<T> {
        let error = self.cursor.unexpected("an operator or the end of the expression");
        Err(self.cursor.fail(self.with_repair(error)))
    }

    /// Adds the way to write an operator that comes from another language.
    fn with_repair(&self, error: Diagnostic) -> Diagnostic {
        match self.cursor.peek().text {
            "R" => error.hint("release is written `V`"),
            "W" => error.hint("there is no weak until: write `(p U q) | G p`"),
            "==" => error.hint("equality is written `=`"),
            "&&" | "and" => error.hint("conjunction is written `&`"),
            "||" | "or" => error.hint("disjunction is written `|`"),
            "~" => error.hint("negation is written `!`"),
            "%" => error.hint("the remainder is written `mod`"),
            "^" => error.hint("exclusive or is written `xor`"),
            _ => error,
        }
    }

    fn refuse<T>(&mut self, message: impl Into<String>) -> Parsed<T> {
        Err(self.cursor.fail(Diagnostic::error("unsupported", message).at(self.cursor.peek().span)))
    }

    fn at_name(&self) -> bool {
        let token = self.cursor.peek();
        token.kind == Kind::Word && !is_reserved(token.text)
    }

    fn name(&mut self) -> Parsed<(Name, Span)> {
        let token = self.cursor.peek();
        if self.at_name() {
            return Ok((self.names.intern(self.cursor.advance().text), token.span));
        }
        let mut error = self.cursor.unexpected("a name");
        if token.kind == Kind::Word && !starts_section(token.text) {
            error = error.hint(format!("`{}` is a reserved word", token.text));
        }
        Err(self.cursor.fail(error))
    }

    /// What follows a dot.
    fn member_name(&mut self) -> Parsed<Name> {
        if self.cursor.peek().kind == Kind::Integer {
            return Ok(self.names.intern(self.cursor.advance().text));
        }
        Ok(self.name()?.0)
    }

    /// A node that began at `start` and ends here.
    fn node(&self, form: Form, start: Span) -> Tree {
        Expression::new(form, self.cursor.span_from(start))
    }

    fn expression(&mut self) -> Parsed<Tree> {
        Ok(self.tree(0)?.tree)
    }

    /// Two expressions with a comma between them.
    fn pair(&mut self) -> Parsed<[Tree; 2]> {
        let first = self.expression()?;
        self.cursor.expect(",")?;
        Ok([first, self.expression()?])
    }

    /// A list in parentheses, which may be empty or missing.
    fn optional_list<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if self.cursor.eat_all(&["(", ")"]) || !self.cursor.at("(") {
            return Ok(Vec::new());
        }
        self.between("(", ")", |this| this.list(item))
    }
}
