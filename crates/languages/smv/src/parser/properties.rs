//! Specifications, in a model or in a text of their own.

use fusee_core::{Diagnostic, Span};
use fusee_syntax::{Grammar, Parsed, Token};

use super::{Parser, expression, is_reserved, nesting, psl};
use crate::text::Text;
use crate::tree::{Claim, Names, Specification};
use crate::{Kind, lexer};

pub fn kind_of(keyword: &str) -> Option<Kind> {
    Some(match keyword {
        "SPEC" | "CTLSPEC" => Kind::Ctl,
        "COMPUTE" => Kind::Compute,
        "LTLSPEC" => Kind::Ltl,
        "PSLSPEC" => Kind::Psl,
        "INVARSPEC" => Kind::Invariant,
        _ => return None,
    })
}

/// A specification that does not parse.
pub struct Malformed {
    pub kind: Kind,
    pub span: Span,
    pub error: Diagnostic,
}

/// Each ends at `;`, at the next keyword or, if it has no keyword itself, at the end of a line that completes it.
pub fn properties(text: &Text, names: &mut Names) -> Vec<Result<Specification, Malformed>> {
    let tokens: Vec<Token> = lexer::tokens(&text.content, text.file).collect();
    let mut rest = &tokens[..];
    let mut found = Vec::new();
    while !rest.is_empty() {
        let (one, later) = rest.split_at(length_of_first(rest, &text.content));
        let one = one.split_last().filter(|(last, _)| last.text == ";").map_or(one, |(_, others)| others);
        found.extend((!one.is_empty()).then(|| property(one, names)));
        rest = later;
    }
    found
}

fn length_of_first(tokens: &[Token], text: &str) -> usize {
    let has_keyword = kind_of(tokens[0].text).is_some();
    let (mut blocks, mut brackets) = (0, 0);
    let end = tokens.array_windows().position(|[last, next]| {
        blocks += nesting(last);
        brackets += i32::from(matches!(last.text, "(" | "[")) - i32::from(matches!(last.text, ")" | "]"));
        let breaks_line = text[last.span.end as usize..next.span.start as usize].contains(['\r', '\n']);
        let goes_on = || expression::infix(next.text).or(psl::infix(next.text)).is_some();
        kind_of(next.text).is_some()
            || blocks <= 0 && last.text == ";"
            || !has_keyword && blocks <= 0 && brackets <= 0 && breaks_line && can_end(last) && !goes_on()
    });
    end.map_or(tokens.len(), |last| last + 1)
}

fn can_end(token: &Token) -> bool {
    matches!(token.text, ")" | "]" | "}" | "!" | "TRUE" | "FALSE" | "esac")
        || token.kind != fusee_syntax::Kind::Symbol && !is_reserved(token.text)
}

pub fn property(tokens: &[Token], names: &mut Names) -> Result<Specification, Malformed> {
    let keyword = kind_of(tokens[0].text);
    let body = &tokens[usize::from(keyword.is_some())..];
    let span = body.first().unwrap_or(&tokens[0]).span.to(tokens[tokens.len() - 1].span);
    let mut parse = |kind| Parser::new(body.to_vec(), span, names).whole(|parser| parser.specification(kind));
    let is_psl = |token: &Token| matches!(token.text, "always" | "never" | "eventually" | "until" | "|->" | "|=>");
    let result = match keyword {
        None if body.iter().any(is_psl) => parse(None).or_else(|_| parse(Some(Kind::Psl))),
        _ => parse(keyword),
    };
    let is_timed = matches!(body, [path, next, ..] if matches!(path.text, "A" | "E") && matches!(next.text, "[" | "<"));
    let is_box = body.get(2).is_some_and(|token| matches!(token.text, "]" | ">"));
    let advice = "in SMV, `A[]`, `E<>`, `A<>` and `E[]` are written `AG`, `EF`, `AF` and `EG`";
    let result = result.map_err(|error| if is_timed && is_box { error.hint(advice) } else { error });
    result.map_err(|error| Malformed { kind: keyword.unwrap_or(Kind::Invariant), span, error })
}

impl Parser<'_> {
    /// What follows the keyword. Without one, the operators decide the kind.
    pub(super) fn specification(&mut self, kind: Option<Kind>) -> Parsed<Specification> {
        let mut name = None;
        if self.cursor.eat("NAME") {
            let start = self.cursor.position();
            self.selected()?;
            name = Some(self.cursor.since(start).iter().map(|token| token.text).collect());
            self.cursor.expect(":=")?;
        }
        let start = self.cursor.peek().span;
        let at_distance = matches!(self.cursor.peek().text, "MIN" | "MAX");
        let (kind, claim) = if at_distance && kind.is_none_or(|kind| kind == Kind::Compute) {
            let longest = self.cursor.advance().text == "MAX";
            (Kind::Compute, Claim::Distance { longest, ends: self.between("[", "]", Self::pair)? })
        } else if kind == Some(Kind::Compute) {
            return self.cursor.expected("`MIN` or `MAX`");
        } else {
            self.in_psl = kind == Some(Kind::Psl);
            let formula = self.expression();
            self.in_psl = false;
            let formula = formula?;
            let evident = [(formula.branching, Kind::Ctl), (formula.linear, Kind::Ltl)];
            let evident = evident.into_iter().find_map(|(present, kind)| present.then_some(kind));
            (kind.or(evident).unwrap_or(Kind::Invariant), Claim::Formula(formula))
        };
        let context = if self.cursor.eat("IN") { Some(self.selected()?) } else { None };
        Ok(Specification { kind, name, claim, context, span: self.cursor.span_from(start) })
    }
}
