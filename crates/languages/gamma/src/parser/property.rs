//! Property files. They are cut into formulas before these are parsed, so that an error spoils only one.

use foldhash::HashSet;
use fusee_core::{Diagnostic, FileId, Sources, Span};
use fusee_machine::model::Name;
use fusee_syntax::{Cursor, Kind, Parsed, Token, Wording};

use super::Parser;
use super::formula::{is_infix, is_prefix, is_quantifier};
use crate::lexer;
use crate::tree::Expression;

/// What comes before the formulas. Gamma demands both parts.
#[derive(Default)]
pub struct PropertyHead {
    pub imports: Vec<Name>,
    pub component: Option<Name>,
    /// The number of its tokens.
    pub length: usize,
}

/// A formula on one line, its place and its tree.
pub type Written = (String, Option<Span>, Result<Expression, Diagnostic>);

pub fn property_head(sources: &Sources, file: FileId) -> Result<PropertyHead, Diagnostic> {
    attempt(lexer::tokens(sources.text(file), file).collect(), file, None, |parser| {
        let mut imports = Vec::new();
        while let Some(import) = parser.optional("import", Parser::import_path)? {
            imports.push(import);
        }
        let is_named = parser.cursor.ahead(1).kind == Kind::Word;
        let component = if is_named { parser.optional("component", Parser::name)? } else { None };
        Ok(PropertyHead { imports, component, length: parser.cursor.position() })
    })
}

/// The formulas after `head`, or else the whole text as one. `instances` are the names of those in the model.
pub fn formulas(
    sources: &Sources,
    file: FileId,
    head: Option<&PropertyHead>,
    instances: &HashSet<String>,
) -> Vec<Written> {
    let text = sources.text(file);
    let tokens: Vec<_> = lexer::tokens(text, file).collect();
    let pieces = match head {
        Some(head) => cut(text, &tokens[head.length..]),
        None => vec![tokens],
    };
    let read = |tokens: Vec<Token>| {
        let text = Wording::of(&tokens).into_text();
        let span = tokens.first().zip(tokens.last()).map(|(first, last)| first.span.to(last.span));
        let formula = attempt(tokens, file, Some(instances), |parser| {
            let formula = parser.expression()?;
            if parser.cursor.at_end() { Ok(formula) } else { parser.cursor.expected("the end of the property") }
        });
        (text, span, formula)
    };
    pieces.into_iter().map(read).collect()
}

/// Gives the first error, if there is any.
fn attempt<'a, T>(
    tokens: Vec<Token<'a>>,
    file: FileId,
    instances: Option<&'a HashSet<String>>,
    part: impl FnOnce(&mut Parser<'a>) -> Parsed<T>,
) -> Result<T, Diagnostic> {
    let mut parser = Parser { instances, ..Parser::new(Cursor::new(tokens, Span::new(file, 0..0))) };
    let result = part(&mut parser);
    match parser.cursor.into_diagnostics().into_iter().find(Diagnostic::is_error) {
        Some(error) => Err(error),
        None => Ok(result.expect("a failure has been reported")),
    }
}

/// Drops the comments of the form `@("text")`, and semicolons.
pub fn cut<'a>(text: &str, mut rest: &[Token<'a>]) -> Vec<Vec<Token<'a>>> {
    let (mut pieces, mut piece, mut depth) = (Vec::new(), Vec::<Token>::new(), 0_usize);
    while let Some(&token) = rest.first() {
        let dropped = match rest {
            [at, open, comment, close, ..] if [at.text, open.text, close.text] == ["@", "(", ")"] => {
                if comment.kind == Kind::Text { 4 } else { 0 }
            }
            _ => usize::from(token.text == ";"),
        };
        if piece.last().is_some_and(|&previous| dropped > 0 || begins_formula(text, previous, token, depth)) {
            pieces.push(std::mem::take(&mut piece));
            depth = 0;
        }
        if dropped == 0 {
            piece.push(token);
            depth = (depth + usize::from(opens(token))).saturating_sub(usize::from(closes(token)));
        }
        rest = &rest[dropped.max(1)..];
    }
    pieces.extend((!piece.is_empty()).then_some(piece));
    pieces
}

fn opens(token: Token) -> bool {
    matches!(token.text, "(" | "[" | "{")
}

fn closes(token: Token) -> bool {
    matches!(token.text, ")" | "]" | "}")
}

/// Gamma puts nothing between formulas. Within brackets that were never closed, a quantifier at the margin tells.
fn begins_formula(text: &str, previous: Token, token: Token, depth: usize) -> bool {
    let gap = &text[previous.span.end as usize..token.span.start as usize];
    if !gap.contains(['\r', '\n']) {
        let is_box = text[..previous.span.end as usize].ends_with("[]");
        return depth == 0 && closes(previous) && !is_box && matches!(token.text, "A" | "E");
    }
    let awaits_operand = match previous.kind {
        Kind::Symbol => !closes(previous) && previous.text != "::",
        // A letter may be a name.
        _ if previous.text.len() == 1
            && (is_quantifier(token.text) || gap.ends_with(['\r', '\n']) && !opens(token)) =>
        {
            false
        }
        _ => {
            is_prefix(previous.text)
                || is_infix(previous.text)
                || matches!(previous.text, "not" | "always" | "eventually" | "to")
        }
    };
    let continues = is_infix(token.text) || token.kind == Kind::Symbol && !opens(token) && token.text != "!";
    let is_outside = depth == 0 || gap.ends_with(['\r', '\n']) && is_quantifier(token.text);
    is_outside && !awaits_operand && !continues
}
