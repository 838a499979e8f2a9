//! PSL, which has operators of its own and another order of precedence.

use fusee_core::Span;
use fusee_syntax::{Grammar, Parsed};

use super::Parser;
use super::expression::{self, Infix};
use super::temporal::temporal;
use crate::tree::{Bounds, Expression, Form, Function, Modality, Operator, Psl, Tense, Tree};

/// The level of the operand of `always`, `never` and `G`.
const UNDER_ALWAYS: u8 = 1;
/// That of `next` and `eventually!`.
const UNDER_NEXT: u8 = 2;
/// That of `X`, `F` and the operators of CTL.
pub const UNDER_LETTERS: u8 = 5;
const UNDER_FORALL: u8 = 6;

pub fn infix(text: &str) -> Option<(Infix, u8)> {
    let level = match text {
        "->" | "<->" => 1,
        "before" | "before_" => return Some((Infix::Psl, 2)),
        "until" | "until_" => return Some((Infix::Psl, 3)),
        "abort" => return Some((Infix::Psl, 4)),
        "in" | "union" => 5,
        "?" => return Some((Infix::Conditional, 6)),
        "||" => return Some((Infix::Plain(Operator::Or), 7)),
        "&&" => return Some((Infix::Plain(Operator::AndTogether), 8)),
        "|" => 9,
        "^" => return Some((Infix::Plain(Operator::Xor), 10)),
        "xor" | "xnor" => 10,
        "&" => 11,
        "==" => return Some((Infix::Plain(Operator::Equal), 12)),
        "=" | "!=" => 12,
        "<" | "<=" | ">" | ">=" => 13,
        "<<" | ">>" => 14,
        "+" | "-" => 15,
        _ => 16,
    };
    expression::operator(text).map(|(operator, _)| (Infix::Plain(operator), level))
}

/// Braces around one expression look like a sequence until it turns out that a set is wanted.
pub fn read_as_set(tree: &mut Tree) {
    if let Form::Psl(psl) = &tree.form
        && let Psl::Sequence(parts) = &**psl
        && let [(_, only)] = &parts[..]
    {
        *tree = only.clone();
    }
}

fn form(psl: Psl) -> Form {
    Form::Psl(Box::new(psl))
}

fn future(modality: Modality, bounds: Bounds, operand: Tree) -> Form {
    temporal(Tense::Future, modality, bounds, [operand])
}

impl Parser<'_> {
    /// Passes a mark that is written as part of the word before it.
    fn eat_suffix(&mut self, text: &str) -> bool {
        !self.cursor.peek().spaced && self.cursor.eat(text)
    }

    pub(super) fn psl_infix(&mut self, left: Tree, level: u8) -> Parsed<Form> {
        let word = self.cursor.advance().text;
        let strong = !word.ends_with('_') && self.eat_suffix("!");
        let inclusive = word.ends_with('_') || strong && self.eat_suffix("_");
        let operands = [left, self.tree(level)?.tree];
        Ok(form(match word {
            "abort" => Psl::Refused(word.into()),
            _ => Psl::Bounding { until: word.starts_with("until"), strong, inclusive, operands },
        }))
    }

    /// An operator with its operands, if this is PSL and one comes next.
    pub(super) fn psl_prefixed(&mut self, start: Span) -> Parsed<Option<Form>> {
        let word = self.cursor.peek().text;
        Ok(Some(match word {
            _ if !self.in_psl => return Ok(None),
            "always" | "never" | "G" => {
                self.cursor.advance();
                let operand = if word == "G" { self.tree(UNDER_ALWAYS)?.tree } else { self.sequence_or(UNDER_ALWAYS)? };
                let operand = if word == "never" { self.node(Form::Not(strong(operand)), start) } else { operand };
                future(Modality::Always, Bounds::None, operand)
            }
            "eventually" => {
                self.cursor.advance();
                self.cursor.expect("!")?;
                future(Modality::Sometime, Bounds::None, strong(self.sequence_or(UNDER_NEXT)?))
            }
            "next" | "X" | "next_a" | "next_e" => self.next(word)?,
            "forall" | "forany" => self.replicated()?,
            "select" if self.cursor.ahead(1).text == "(" => self.call(Function::Select, Some(3))?,
            "{" => self.braced(start)?,
            "[" if self.at_repetition() => Form::Boolean(true),
            "[" => {
                let first = self.open_until()?;
                let strong = !self.cursor.at("W");
                let second = self.between(if strong { "U" } else { "W" }, "]", Self::expression)?;
                form(Psl::Bounding { until: true, strong, inclusive: false, operands: [first, second] })
            }
            "next_event" | "next_event_a" | "next_event_e" | "within" | "within_" | "whilenot" | "whilenot_" => {
                self.refused_operator()
            }
            "rose" | "fell" | "prev" | "stable" if self.cursor.ahead(1).text == "(" => self.refused_operator(),
            _ => return Ok(None),
        }))
    }

    /// As in NuSMV, `never {r} & p` is `(never {r}) & p`, while `never q & p` is `never (q & p)`.
    fn sequence_or(&mut self, level: u8) -> Parsed<Tree> {
        let mut open = 0;
        let length = (0..).map(|distance| self.cursor.ahead(distance).text).position(|text| {
            open += i32::from(text == "{") - i32::from(text == "}");
            open <= 0 || text.is_empty()
        });
        let after = [1, 2].map(|more| self.cursor.ahead(length.unwrap_or_default() + more).text);
        let goes_on = matches!(after, ["|->" | "|=>" | "(" | "!" | "in" | "union", _] | ["|" | "&" | "&&", "{"]);
        Ok(if self.cursor.at("{") && !goes_on { self.nested(Self::operand) } else { self.tree(level) }?.tree)
    }

    /// Passes an operator and the groups in brackets that follow it.
    fn refused_operator(&mut self) -> Form {
        let word = self.cursor.advance().text;
        let _ = self.eat_suffix("!") && self.eat_suffix("_");
        let mut open = 0;
        while !self.cursor.at_end() && (open > 0 || matches!(self.cursor.peek().text, "(" | "[" | "{")) {
            let text = self.cursor.advance().text;
            open += i32::from(matches!(text, "(" | "[" | "{")) - i32::from(matches!(text, ")" | "]" | "}"));
        }
        form(Psl::Refused(word.into()))
    }

    /// The strong and the weak forms agree, because all paths are infinite.
    fn next(&mut self, word: &str) -> Parsed<Form> {
        self.cursor.advance();
        self.eat_suffix("!");
        if !self.cursor.at("[") && matches!(word, "next" | "X") {
            let operand = self.tree(if word == "X" { UNDER_LETTERS } else { UNDER_NEXT })?.tree;
            return Ok(future(Modality::Sometime, Bounds::OneStep, operand));
        }
        let bounds = self.between("[", "]", Self::count)?;
        let modality = if word == "next_a" { Modality::Always } else { Modality::Sometime };
        Ok(future(modality, bounds, self.between("(", ")", Self::expression)?))
    }

    /// `n`, `m:n` or `m:inf`.
    fn count(&mut self) -> Parsed<Bounds> {
        let first = self.expression()?;
        if self.cursor.eat_all(&[":", "inf"]) {
            return Ok(Bounds::Steps(first, None));
        }
        let last = if self.cursor.eat(":") { self.expression()? } else { first.clone() };
        Ok(Bounds::Steps(first, Some(last)))
    }

    fn replicated(&mut self) -> Parsed<Form> {
        let all = self.cursor.advance().text == "forall";
        let (name, span) = self.name()?;
        let indexed = self.cursor.at("[") && self.between("[", "]", Self::count).map(|_| true)?;
        self.cursor.expect("in")?;
        let values = if self.cursor.eat("boolean") {
            [false, true].map(|value| Expression::new(Form::Boolean(value), span)).into()
        } else {
            self.between("{", "}", |this| this.list(Self::value_or_range))?
        };
        self.cursor.expect(":")?;
        let body = self.tree(UNDER_FORALL)?.tree;
        Ok(form(if indexed {
            Psl::Refused("forall name[range]".into())
        } else {
            Psl::Replicate { all, name, values, body }
        }))
    }

    fn value_or_range(&mut self) -> Parsed<Tree> {
        let (start, first) = (self.cursor.peek().span, self.expression()?);
        if !self.cursor.eat(":") {
            return Ok(first);
        }
        self.expression().map(|last| self.node(Form::Range(first, last), start))
    }

    pub(super) fn at_repetition(&self) -> bool {
        let opens = |mark| self.cursor.at_all(&["[", mark]);
        self.in_psl && (opens("*") || opens("=") || opens("->") || self.cursor.at_all(&["[", "+", "]"]))
    }

    /// A set, a sequence or a suffix implication.
    fn braced(&mut self, start: Span) -> Parsed<Form> {
        let sequence = self.sequence()?;
        let overlapping = !self.cursor.at("|=>");
        if matches!(sequence, Form::Set(_)) || !matches!(self.cursor.peek().text, "|->" | "|=>" | "(" | "!") {
            return Ok(sequence);
        }
        let premise = self.node(sequence, start);
        if self.cursor.eat("!") {
            return Ok(form(Psl::Strong(premise)));
        }
        let is_closed = self.cursor.at("(") || {
            self.cursor.advance();
            self.cursor.at("{")
        };
        let consequence = if is_closed { self.nested(Self::operand) } else { self.tree(UNDER_NEXT) }?.tree;
        Ok(form(Psl::Suffix { premise, overlapping, consequence }))
    }

    fn sequence(&mut self) -> Parsed<Form> {
        self.cursor.expect("{")?;
        let first = self.repeated()?;
        let whole = if self.cursor.eat(",") {
            Form::Set(std::iter::once(first).chain(self.list(Self::expression)?).collect())
        } else {
            let mut parts = vec![(false, first)];
            while matches!(self.cursor.peek().text, ";" | ":") {
                parts.push((self.cursor.advance().text == ":", self.repeated()?));
            }
            form(Psl::Sequence(parts))
        };
        self.cursor.expect("}")?;
        Ok(whole)
    }

    fn repeated(&mut self) -> Parsed<Tree> {
        let start = self.cursor.peek().span;
        let mut tree = self.expression()?;
        while self.at_repetition() {
            self.cursor.deepen()?;
            self.cursor.advance();
            let mark = self.cursor.advance();
            let bounds = match mark.text {
                "+" => Bounds::Steps(Expression::new(Form::Integer(1), mark.span), None),
                _ if self.cursor.at("]") => Bounds::None,
                _ => self.count()?,
            };
            self.cursor.expect("]")?;
            let psl = match mark.text {
                "*" | "+" => Psl::Repeat(tree, bounds),
                mark => Psl::Refused(format!("[{mark} ]")),
            };
            tree = self.node(form(psl), start);
        }
        Ok(tree)
    }
}

/// Under `never` and `eventually!`, a sequence stands for a match that ends.
fn strong(operand: Tree) -> Tree {
    let is_sequence = matches!(&operand.form, Form::Psl(psl) if matches!(**psl, Psl::Sequence(_)));
    let span = operand.span;
    if is_sequence { Expression::new(form(Psl::Strong(operand)), span) } else { operand }
}
