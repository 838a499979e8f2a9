//! Macros and their expansion.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use fusee_core::{Diagnostic, Span};

use super::pieces::{Class, Piece, joined, trimmed};
use super::problem;
use crate::limits;

pub struct Macro {
    /// Nothing if it is used without parentheses.
    pub parameters: Option<Vec<String>>,
    pub body: Vec<Piece>,
}

pub type Macros = HashMap<String, Arc<Macro>>;

impl Macro {
    /// Reads what follows the name in a `#define`.
    pub fn read(line: &[Piece]) -> Result<Self, Diagnostic> {
        let Some(open) = line.first().filter(|piece| piece.text() == "(") else {
            return Ok(Self { parameters: None, body: trimmed(line).to_vec() });
        };
        let malformed =
            || problem("expected the names of the parameters, with commas between them, and `)`", open.span);
        let close = line.iter().position(|piece| piece.text() == ")").ok_or_else(malformed)?;
        let list = trimmed(&line[1..close]);
        let names = list.split(|piece| piece.text() == ",").filter(|_| !list.is_empty());
        let parameters = names.map(|name| match trimmed(name) {
            [name] if name.class == Class::Name => Ok(name.text().to_owned()),
            _ => Err(malformed()),
        });
        Ok(Self { parameters: Some(parameters.collect::<Result<_, _>>()?), body: trimmed(&line[close + 1..]).to_vec() })
    }
}

enum Pending {
    Piece(Piece),
    EndOf(String),
}

/// The pieces still to be read: those that macros gave, last first, and then the rest.
struct Input<'a> {
    pending: Vec<Pending>,
    rest: &'a mut dyn Iterator<Item = Piece>,
}

#[derive(Default)]
pub struct Expander {
    pub macros: Macros,
    active: HashSet<String>,
    depth: usize,
    tokens: usize,
    bytes: usize,
}

impl Expander {
    pub fn expand(
        &mut self,
        rest: &mut dyn Iterator<Item = Piece>,
        emit: &mut dyn FnMut(Piece),
    ) -> Result<(), Diagnostic> {
        let mut input = Input { pending: Vec::new(), rest };
        while let Some(piece) = self.take(&mut input) {
            let named = (piece.class == Class::Name && !piece.spent).then(|| self.macros.get(piece.text()).cloned());
            let Some(Some(definition)) = named else {
                emit(piece);
                continue;
            };
            let mut span = piece.span;
            let mut arguments = Vec::new();
            if let Some(parameters) = &definition.parameters {
                if !self.opens_call(&mut input) {
                    emit(piece);
                    continue;
                }
                arguments = self.arguments(&mut input, parameters.len(), &mut span)?;
            }
            let replacement = self.substitute(&definition, &arguments, span)?;
            self.active.insert(piece.text().into());
            input.pending.push(Pending::EndOf(piece.text().into()));
            input.pending.extend(replacement.into_iter().rev().map(Pending::Piece));
        }
        Ok(())
    }

    pub fn expanded(&mut self, pieces: &[Piece]) -> Result<Vec<Piece>, Diagnostic> {
        let mut result = Vec::new();
        self.expand(&mut pieces.iter().cloned(), &mut |piece| result.push(piece))?;
        Ok(result)
    }

    fn take(&mut self, input: &mut Input) -> Option<Piece> {
        loop {
            match input.pending.pop() {
                Some(Pending::EndOf(name)) => self.active.remove(&name),
                Some(Pending::Piece(piece)) => {
                    return Some(Piece { spent: piece.spent || self.active.contains(piece.text()), ..piece });
                }
                None => return input.rest.next(),
            };
        }
    }

    /// Passes an opening parenthesis, if that comes next.
    fn opens_call(&mut self, input: &mut Input) -> bool {
        let mut passed = Vec::new();
        while passed.last().is_none_or(Piece::is_blank)
            && let Some(piece) = self.take(input)
        {
            if piece.text() == "(" {
                return true;
            }
            passed.push(piece);
        }
        input.pending.extend(passed.into_iter().rev().map(Pending::Piece));
        false
    }

    fn arguments(&mut self, input: &mut Input, wanted: usize, span: &mut Span) -> Result<Vec<Vec<Piece>>, Diagnostic> {
        let (mut arguments, mut current, mut open) = (Vec::new(), Vec::new(), 1);
        while open > 0 {
            let piece = self.take(input).ok_or_else(|| problem("the arguments of this macro lack their `)`", *span))?;
            open += i32::from(piece.text() == "(") - i32::from(piece.text() == ")");
            if open == 0 || open == 1 && piece.text() == "," {
                arguments.push(trimmed(&std::mem::take(&mut current)).to_vec());
                *span = if piece.span.file == span.file { span.to(piece.span) } else { *span };
            } else {
                current.push(if piece.is_blank() { Piece::made(" ", piece.span) } else { piece });
            }
        }
        arguments.pop_if(|only| wanted == 0 && only.is_empty());
        if arguments.len() != wanted {
            return Err(problem(format!("this macro takes {wanted} arguments, but has {}", arguments.len()), *span));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &[Vec<Piece>],
        span: Span,
    ) -> Result<Vec<Piece>, Diagnostic> {
        let argument = |piece: &Piece| {
            definition.parameters.iter().flatten().position(|name| name == piece.text()).map(|at| &arguments[at])
        };
        let mut result: Vec<Piece> = Vec::new();
        let mut pasting = false;
        let mut rest = &definition.body[..];
        while let Some((piece, after)) = rest.split_first() {
            let following = trimmed(after);
            let pasted_to_next = following.first().is_some_and(|next| next.text() == "##");
            rest = if pasted_to_next { trimmed(&following[1..]) } else { after };
            let mut part = match (argument(piece), following.first().and_then(argument)) {
                (None, Some(quoted)) if piece.text() == "#" => {
                    rest = &following[1..];
                    vec![Piece::made(&format!("\"{}\"", joined(quoted)), span)]
                }
                (Some(argument), _) if pasting || pasted_to_next => argument.clone(),
                (Some(argument), _) => self.expanded_argument(argument, span)?,
                (None, _) => vec![Piece { span, copied: false, ..piece.clone() }],
            };
            if part.is_empty() {
                part.push(Piece::made("", span));
            }
            if pasting && let Some(last) = result.pop() {
                part[0] = Piece::made(&[last.text(), part[0].text()].concat(), span);
            }
            self.tokens += part.len();
            self.bytes += part.iter().map(|piece| piece.text().len()).sum::<usize>();
            limits::MACRO_TOKENS.check(self.tokens, span)?;
            limits::EXPANDED_BYTES.check(self.bytes, span)?;
            result.extend(part);
            pasting = pasted_to_next;
        }
        result.retain(|piece| !piece.text().is_empty());
        Ok(result)
    }

    fn expanded_argument(&mut self, argument: &[Piece], span: Span) -> Result<Vec<Piece>, Diagnostic> {
        self.depth += 1;
        self.tokens += argument.len();
        limits::MACRO_DEPTH.check(self.depth, span)?;
        limits::MACRO_TOKENS.check(self.tokens, span)?;
        let result = self.expanded(argument);
        self.depth -= 1;
        result
    }
}
