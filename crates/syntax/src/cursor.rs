//! A position in a list of tokens, which reports what it expected and finds its feet after an error.

use fusee_core::{Diagnostic, Span};

/// How deeply a tree may nest. Everything that walks a tree recurses, and relies on this.
pub const MAX_DEPTH: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword: the parser tells them apart by where they stand.
    Word,
    Integer,
    Real,
    Text,
    Symbol,
    /// Something that is no token, described in words.
    Stray(&'static str),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// Whether blanks or a comment come before it.
    pub spaced: bool,
}

/// Parsing stopped, and the reason has been reported.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

pub type Parsed<T> = Result<T, Failed>;

pub struct Cursor<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    diagnostics: Vec<Diagnostic>,
    failed_at: Option<usize>,
    /// How deep in the tree the part that is being parsed lies.
    pub(crate) depth: usize,
    /// How deep its deepest leaf lies.
    pub(crate) reach: usize,
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error("limit", format!("this is nested too deeply: the limit is {MAX_DEPTH} levels"))
        .at(span)
        .hint("split it into smaller parts")
}

fn nesting(token: &Token) -> isize {
    isize::from(token.text == "{") - isize::from(token.text == "}")
}

impl<'a> Cursor<'a> {
    /// `whole` is the span of the text that the tokens came from.
    pub fn new(mut tokens: Vec<Token<'a>>, whole: Span) -> Self {
        let last = tokens.last().map_or(whole, |token| token.span);
        tokens.push(Token { kind: Kind::End, text: "", span: Span { start: last.end, ..last }, spaced: false });
        Self { tokens, position: 0, diagnostics: Vec::new(), failed_at: None, depth: 0, reach: 0 }
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    pub fn at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn at_all(&self, texts: &[&str]) -> bool {
        texts.iter().enumerate().all(|(distance, text)| self.ahead(distance).text == *text)
    }

    pub fn at_end(&self) -> bool {
        self.peek().kind == Kind::End
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.eat_all(&[text])
    }

    pub fn eat_all(&mut self, texts: &[&str]) -> bool {
        let found = self.at_all(texts);
        self.position += if found { texts.len() } else { 0 };
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            return Ok(());
        }
        let mut diagnostic = self.unexpected(&format!("`{text}`"));
        // A forgotten terminator belongs to the line before the token that gives it away.
        if text == ";" && self.position > 0 && matches!(self.peek().kind, Kind::Word | Kind::End) {
            let last = self.tokens[self.position - 1];
            diagnostic = diagnostic.at(last.span).hint(format!("add `;` after `{}`", last.text));
        }
        Err(self.fail(diagnostic))
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// The tokens that were passed since `start`.
    pub fn since(&self, start: usize) -> &[Token<'a>] {
        &self.tokens[start..self.position]
    }

    /// From `first` to the last token that was passed.
    pub fn span_from(&self, first: Span) -> Span {
        first.to(self.tokens[self.position.saturating_sub(1)].span)
    }

    /// Says that `wanted` should stand here.
    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let token = self.peek();
        let found = match token.kind {
            Kind::End => "the end of the text".into(),
            Kind::Stray(what) => format!("{what} (`{}`)", token.text.escape_debug()),
            _ => format!("`{}`", token.text),
        };
        Diagnostic::error("syntax", format!("expected {wanted}, found {found}")).at(token.span)
    }

    pub fn expected<T>(&mut self, wanted: &str) -> Parsed<T> {
        Err(self.fail(self.unexpected(wanted)))
    }

    /// Reports an error, unless one was reported at this very token.
    pub fn fail(&mut self, diagnostic: Diagnostic) -> Failed {
        if self.failed_at.replace(self.position) != Some(self.position) {
            self.report(diagnostic);
        }
        Failed
    }

    /// Reports something after which parsing can go on.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Notes that what has been parsed at this level becomes the child of a new node.
    pub fn deepen(&mut self) -> Parsed<()> {
        self.reach += 1;
        self.check_depth()
    }

    pub(crate) fn check_depth(&mut self) -> Parsed<()> {
        if self.reach <= MAX_DEPTH {
            return Ok(());
        }
        let failed = self.fail(too_deep(self.peek().span));
        // Each of the enclosing levels would stumble in turn, so the rest is not read.
        self.position = self.tokens.len() - 1;
        self.failed_at = Some(self.position);
        Err(failed)
    }

    /// Skips the rest of an item that began at `start` and ends with `;` or with a block in braces. It stops before
    /// a brace that closes the surroundings.
    pub fn recover(&mut self, start: usize) {
        let mut open: isize = self.since(start).iter().map(nesting).sum();
        while !self.at_end() && (open > 0 || !self.at("}") || self.position == start) {
            let token = self.advance();
            open += nesting(&token);
            let goes_on = matches!(self.peek().text, ";" | "," | "else") || self.ahead(1).text == ";";
            if open <= 0 && (token.text == ";" || token.text == "}" && !goes_on) {
                break;
            }
        }
        if self.at_end() {
            self.failed_at = Some(self.position);
        }
    }

    /// Like [`Cursor::recover`], for an item that ends where one of `starts` begins the next.
    pub fn skip_to(&mut self, start: usize, starts: &[&str]) {
        let mut open: isize = self.since(start).iter().map(nesting).sum();
        let is_boundary = |token: Token| token.text == "}" || starts.contains(&token.text);
        while !self.at_end() && (open > 0 || !is_boundary(self.peek()) || self.position == start) {
            open += nesting(&self.advance());
        }
        if self.at_end() {
            self.failed_at = Some(self.position);
        }
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }
}
