//! Expressions.

use fusee_core::{Diagnostic, Span};
use fusee_program::{FoldKind, Operator};
use fusee_syntax::{Binding, Cursor, Grammar, Kind, Parsed, Wording};

use super::{Dialect, Parser};
use crate::tree::{Assignment, Binder, Junction, Modality, Phrase, Term, TermKind};

const UNTIL: u8 = 0;
const ASSIGNMENT: u8 = 1;
const CONDITIONAL: u8 = 2;
pub(super) const DISJUNCTION: u8 = 3;
const CONJUNCTION: u8 = 4;
pub(super) const COMPARISON: u8 = 9;
const PREFIX: u8 = 15;

#[derive(Clone, Copy, PartialEq)]
pub enum Infix {
    Binary(Operator),
    Junction(Junction),
    Imply,
    Xor,
    Conditional,
    Assign(Option<Operator>),
    Temporal(Modality),
}

/// An expression, with what is needed to tell whether UPPAAL 4.0 read it otherwise. There `not`, `and`, `or` and
/// `imply` bound looser than every symbol.
pub struct Operand {
    pub(super) term: Term,
    /// Whether its outermost operator is one of those words, with no parentheses around it.
    wordy: bool,
    ends_in_not: bool,
}

impl From<Term> for Operand {
    fn from(term: Term) -> Self {
        Self { term, wordy: false, ends_in_not: false }
    }
}

fn binary_operator(text: &str) -> Option<(Operator, u8)> {
    use Operator::*;
    Some(match text {
        "|" => (BitOr, 5),
        "^" => (BitXor, 6),
        "&" => (BitAnd, 7),
        "==" => (Equal, 8),
        "!=" => (Unequal, 8),
        "<" => (Less, COMPARISON),
        "<=" | "=<" => (AtMost, COMPARISON),
        ">=" | "=>" => (AtLeast, COMPARISON),
        ">" => (Greater, COMPARISON),
        "<?" => (Min, 10),
        ">?" => (Max, 10),
        "<<" => (ShiftLeft, 11),
        ">>" => (ShiftRight, 11),
        "+" => (Add, 12),
        "-" => (Subtract, 12),
        "*" => (Multiply, 13),
        "/" => (Divide, 13),
        "%" => (Remainder, 13),
        "**" => (Power, 14),
        _ => return None,
    })
}

impl<'a> Grammar<'a> for Parser<'a> {
    type Tree = Operand;
    type Operator = Infix;

    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }

    fn operand(&mut self) -> Parsed<Operand> {
        let first = self.peek();
        if self.eat_all(&["-", "2147483648"]) {
            return Ok(self.term_from(first.span, TermKind::Int(i32::MIN)).into());
        }
        if !matches!(first.text, "!" | "not" | "-" | "+" | "++" | "--") {
            let atom = self.atom()?;
            return Ok(self.postfixes(Term { kind: atom, span: self.span_from(first.span) })?.into());
        }
        self.advance();
        let Operand { term, ends_in_not, .. } = self.tree(PREFIX)?;
        let kind = match first.text {
            "!" | "not" => TermKind::Not(Box::new(term)),
            "-" => TermKind::Signed(Operator::Subtract, Box::new(term)),
            "+" => TermKind::Signed(Operator::Add, Box::new(term)),
            symbol => step(term, symbol, first.span, false),
        };
        let ends_in_not = ends_in_not || first.text == "not";
        Ok(Operand { term: self.term_from(first.span, kind), wordy: false, ends_in_not })
    }

    fn infix(&self) -> Option<(Infix, Binding)> {
        Some(match self.peek().text {
            "&&" | "and" | "/\\" => (Infix::Junction(Junction::All), Binding::left(CONJUNCTION)),
            "||" | "or" | "\\/" => (Infix::Junction(Junction::Any), Binding::left(DISJUNCTION)),
            "imply" => (Infix::Imply, Binding::left(DISJUNCTION)),
            "xor" => (Infix::Xor, Binding::left(DISJUNCTION)),
            // Old statistical queries end in a question mark.
            "?" if self.ahead(1).kind == Kind::End => return None,
            "?" => (Infix::Conditional, Binding { level: CONDITIONAL, right: ASSIGNMENT }),
            "=" | ":=" => (Infix::Assign(None), Binding::right(ASSIGNMENT)),
            "U" if self.temporal => (Infix::Temporal(Modality::Until), Binding::left(UNTIL)),
            "R" if self.temporal => (Infix::Temporal(Modality::Release), Binding::left(UNTIL)),
            text => match binary_operator(text) {
                Some((operator, level)) => (Infix::Binary(operator), Binding::left(level)),
                None => (Infix::Assign(Some(binary_operator(text.strip_suffix('=')?)?.0)), Binding::right(ASSIGNMENT)),
            },
        })
    }

    fn extend(&mut self, left: Operand, infix: Infix, level: u8) -> Parsed<Operand> {
        let token = self.advance();
        if matches!(token.text, "=<" | "=>") && self.dialect == Dialect::New {
            let error = Diagnostic::error("syntax", format!("`{}` is not an operator", token.text)).at(token.span);
            self.report(error.hint(if token.text == "=<" { "write `<=`" } else { "write `>=`, or `imply`" }));
        }
        let same_junction =
            |term: &Term| matches!(term.kind, TermKind::Junction(junction, _) if infix == Infix::Junction(junction));
        let continues = same_junction(&left.term);
        if !continues {
            self.deepen()?;
        }
        let middle = match infix {
            Infix::Conditional => Some(self.term().and_then(|term| self.expect(":").map(|()| term))?),
            _ => None,
        };
        let window = if let Infix::Temporal(_) = infix { self.window()? } else { None };
        let right = self.tree(level)?;
        let word = token.kind == Kind::Word;
        let differs = left.ends_in_not || left.wordy && !continues || right.wordy && !same_junction(&right.term);
        if !word && differs && !std::mem::replace(&mut self.warned_of_precedence, true) {
            self.report(changed_precedence(token.text, token.span));
        }
        // Whoever writes `a && not b && c` uses `not` for `!`.
        let ends_in_not = right.ends_in_not && (word || !matches!(infix, Infix::Junction(_)));
        let (first, wordy) = (left.term.span, word || left.wordy && continues);
        let kind = combine(left.term, infix, middle, window, right.term);
        Ok(Operand { term: self.term_from(first, kind), wordy, ends_in_not })
    }
}

fn combine(left: Term, infix: Infix, middle: Option<Term>, window: Option<[u64; 2]>, right: Term) -> TermKind {
    match infix {
        Infix::Binary(operator) => TermKind::Binary(operator, Box::new([left, right])),
        Infix::Junction(junction) => match left.kind {
            TermKind::Junction(inner, mut parts) if inner == junction => {
                parts.push(right);
                TermKind::Junction(junction, parts)
            }
            _ => TermKind::Junction(junction, vec![left, right]),
        },
        Infix::Imply => TermKind::Imply(Box::new([left, right])),
        Infix::Xor => TermKind::Xor(Box::new([left, right])),
        Infix::Conditional => TermKind::Conditional(Box::new([left, middle.expect("`?` has a middle"), right])),
        Infix::Assign(operator) => {
            TermKind::Assign(Box::new(Assignment { target: left, operator, value: right, yields_old: false }))
        }
        Infix::Temporal(modality) => TermKind::Temporal(modality, window, vec![left, right]),
    }
}

fn step(target: Term, symbol: &str, span: Span, yields_old: bool) -> TermKind {
    let operator = Some(if symbol == "++" { Operator::Add } else { Operator::Subtract });
    let value = Term { kind: TermKind::Int(1), span };
    TermKind::Assign(Box::new(Assignment { target, operator, value, yields_old }))
}

fn changed_precedence(symbol: &str, span: Span) -> Diagnostic {
    let message = format!("UPPAAL 4.0 applied this `{symbol}` before the word operator beside it; here it comes after");
    Diagnostic::warning("precedence", message).at(span).hint("add parentheses to say which is meant")
}

impl Parser<'_> {
    pub fn term(&mut self) -> Parsed<Term> {
        let is_nested = std::mem::replace(&mut self.in_term, true);
        let operand = self.tree(UNTIL);
        self.in_term = is_nested;
        self.warned_of_precedence &= is_nested;
        Ok(operand?.term)
    }

    /// Expressions with commas between them.
    pub fn sequence(&mut self) -> Parsed<Term> {
        self.joined(TermKind::Sequence)
    }

    pub(super) fn joined(&mut self, join: impl FnOnce(Vec<Term>) -> TermKind) -> Parsed<Term> {
        let mut terms = self.list(Self::term)?;
        Ok(if terms.len() == 1 { terms.remove(0) } else { self.term_from(terms[0].span, join(terms)) })
    }

    pub(super) fn phrase(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<Term>) -> Parsed<Phrase> {
        let start = self.position();
        let term = rule(self)?;
        Ok(Phrase { term, wording: Wording::of(self.since(start)) })
    }

    pub(super) fn binder(&mut self) -> Parsed<Binder> {
        let name = self.name()?;
        self.expect(":")?;
        Ok(Binder { name, domain: self.type_term()? })
    }

    /// Whether `( name :` follows the next token.
    pub(super) fn before_binder(&self) -> bool {
        self.ahead(1).text == "(" && self.is_name(2) && self.ahead(3).text == ":"
    }

    fn term_from(&self, first: Span, kind: TermKind) -> Term {
        Term { kind, span: self.span_from(first) }
    }

    fn atom(&mut self) -> Parsed<TermKind> {
        if self.temporal
            && let Some(modality) = self.temporal_prefix()
        {
            let window = if modality == Modality::Next { None } else { self.window()? };
            return Ok(TermKind::Temporal(modality, window, vec![self.tree(ASSIGNMENT)?.term]));
        }
        let token = self.peek();
        let literal = match (token.kind, token.text) {
            (Kind::Integer, digits) => match digits.parse() {
                Ok(value) => TermKind::Int(value),
                Err(_) => return self.expected("a number that fits in 32 bits"),
            },
            (Kind::Real, digits) => TermKind::Real(digits.parse().unwrap_or(f64::NAN)),
            (Kind::Text, _) => TermKind::Text,
            (_, "true" | "false") => TermKind::Int((token.text == "true").into()),
            (_, "deadlock") => TermKind::Deadlock,
            (_, "(") => return Ok(self.between("(", ")", Self::term)?.kind),
            (_, "forall") if self.before_binder() => return self.quantified(FoldKind::All),
            (_, "exists") if self.before_binder() => return self.quantified(FoldKind::Any),
            (_, "sum") if self.before_binder() => return self.quantified(FoldKind::Sum),
            (_, "foreach") if self.before_binder() => return self.quantified(FoldKind::Each),
            (_, "spawn") if self.is_name(1) => {
                self.advance();
                return Ok(TermKind::Spawn(self.name()?, self.parenthesised(Self::term)?));
            }
            (_, path @ ("A" | "E")) if self.at_all(&[path, "<>"]) || self.at_all(&[path, "[", "]"]) => {
                return self.expected_with("an expression", "path quantifiers cannot be nested; `p --> q` may serve");
            }
            _ if self.is_name(0) => return Ok(TermKind::Name(self.name()?)),
            _ => return self.expected("an expression"),
        };
        self.advance();
        Ok(literal)
    }

    fn quantified(&mut self, kind: FoldKind) -> Parsed<TermKind> {
        self.advance();
        let binder = self.between("(", ")", Self::binder)?;
        Ok(TermKind::Quantified(kind, Box::new(binder), Box::new(self.tree(ASSIGNMENT)?.term)))
    }

    fn postfixes(&mut self, mut term: Term) -> Parsed<Term> {
        while let symbol @ ("(" | "[" | "." | "'" | "++" | "--") = self.peek().text {
            self.deepen()?;
            let first = term.span;
            let kind = match symbol {
                "(" => TermKind::Call(Box::new(term), self.parenthesised(Self::term)?),
                "[" => TermKind::Index(Box::new([term, self.between("[", "]", Self::term)?])),
                _ => match (self.advance().span, symbol) {
                    (_, ".") => TermKind::Member(Box::new(term), self.name()?),
                    (_, "'") => TermKind::Rate(Box::new(term)),
                    (span, _) => step(term, symbol, span, true),
                },
            };
            term = self.term_from(first, kind);
        }
        Ok(term)
    }

    /// Passes `<>[l,u]`, `[][l,u]` or `X`, if one comes next.
    fn temporal_prefix(&mut self) -> Option<Modality> {
        if self.eat("<>") {
            return Some(Modality::Until);
        } else if self.eat_all(&["[", "]"]) {
            return Some(Modality::Release);
        }
        let has_operand = self.is_name(1) || matches!(self.ahead(1).text, "(" | "!" | "not" | "true" | "false");
        (has_operand && self.eat("X")).then_some(Modality::Next)
    }

    /// The `[l,u]` of a temporal operator, if it has one.
    fn window(&mut self) -> Parsed<Option<[u64; 2]>> {
        if !self.at("[") || self.ahead(1).text == "]" {
            return Ok(None);
        }
        let window = [self.between("[", ",", Self::natural)?, self.natural()?];
        self.expect("]").map(|()| Some(window))
    }

    pub(super) fn natural(&mut self) -> Parsed<u64> {
        let Ok(number) = self.peek().text.parse() else { return self.expected("a whole number") };
        self.advance();
        Ok(number)
    }
}
