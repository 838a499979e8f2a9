//! The operators of CTL and LTL.

use fusee_syntax::{Grammar, Parsed};

use super::expression::COMPARISON;
use super::{Parser, psl};
use crate::tree::{Bounds, Form, Modality, Temporal, Tense, Tree};

/// The steps that a prefix operator speaks of.
#[derive(Clone, Copy)]
pub enum Reach {
    OneStep,
    All,
    /// They are written after it, as `m..n`.
    Given,
}

pub fn prefix(word: &str) -> Option<(Tense, Modality, Reach)> {
    use {Modality::*, Tense::*};
    Some(match word {
        "X" => (Future, Sometime, Reach::OneStep),
        "F" => (Future, Sometime, Reach::All),
        "G" => (Future, Always, Reach::All),
        "Y" => (Past, Sometime, Reach::OneStep),
        "Z" => (Past, Always, Reach::OneStep),
        "O" => (Past, Sometime, Reach::All),
        "H" => (Past, Always, Reach::All),
        "EX" => (SomePath, Sometime, Reach::OneStep),
        "EF" => (SomePath, Sometime, Reach::All),
        "EG" => (SomePath, Always, Reach::All),
        "EBF" => (SomePath, Sometime, Reach::Given),
        "EBG" => (SomePath, Always, Reach::Given),
        "AX" => (EveryPath, Sometime, Reach::OneStep),
        "AF" => (EveryPath, Sometime, Reach::All),
        "AG" => (EveryPath, Always, Reach::All),
        "ABF" => (EveryPath, Sometime, Reach::Given),
        "ABG" => (EveryPath, Always, Reach::Given),
        _ => return None,
    })
}

pub fn temporal(tense: Tense, modality: Modality, bounds: Bounds, operands: impl Into<Vec<Tree>>) -> Form {
    Form::Temporal(Box::new(Temporal { tense, modality, bounds, operands: operands.into() }))
}

impl Parser<'_> {
    /// An operator with its operands, if one comes next.
    pub(super) fn temporal_prefixed(&mut self) -> Parsed<Option<Form>> {
        let word = self.cursor.peek().text;
        if matches!(word, "E" | "A") {
            self.cursor.advance();
            return self.quantified_until(if word == "E" { Tense::SomePath } else { Tense::EveryPath }).map(Some);
        }
        let Some((tense, modality, reach)) = prefix(word) else { return Ok(None) };
        self.cursor.advance();
        let bounds = match reach {
            Reach::OneStep => Bounds::OneStep,
            Reach::Given => self.step_range()?,
            Reach::All if matches!(tense, Tense::Future | Tense::Past) && !self.in_psl => self.interval()?,
            Reach::All => Bounds::None,
        };
        let operand = self.tree(if self.in_psl { psl::UNDER_LETTERS } else { COMPARISON })?.tree;
        Ok(Some(temporal(tense, modality, bounds, [operand])))
    }

    pub(super) fn temporal_infix(&mut self, left: Tree, tense: Tense, modality: Modality, level: u8) -> Parsed<Form> {
        self.cursor.advance();
        let bounds = self.interval()?;
        Ok(temporal(tense, modality, bounds, [left, self.tree(level)?.tree]))
    }

    /// Passes `[` and the first operand of an until in brackets.
    pub(super) fn open_until(&mut self) -> Parsed<Tree> {
        self.cursor.expect("[")?;
        let outer = std::mem::replace(&mut self.in_brackets, true);
        let first = self.expression();
        self.in_brackets = outer;
        first
    }

    fn quantified_until(&mut self, tense: Tense) -> Parsed<Form> {
        let first = self.open_until()?;
        let bounds =
            if self.cursor.eat("BU") { self.step_range()? } else { self.cursor.expect("U").map(|()| Bounds::None)? };
        let second = self.expression()?;
        self.cursor.expect("]")?;
        Ok(temporal(tense, Modality::Until, bounds, [first, second]))
    }

    fn step_range(&mut self) -> Parsed<Bounds> {
        let first = self.integer_node()?;
        self.cursor.expect("..")?;
        Ok(Bounds::Steps(first, Some(self.integer_node()?)))
    }

    /// `[l,u]`, `[l,+oo)` or nothing.
    fn interval(&mut self) -> Parsed<Bounds> {
        if !self.cursor.at("[") {
            return Ok(Bounds::None);
        }
        let first = self.between("[", ",", Self::expression)?;
        if self.cursor.eat_all(&["+", "oo", ")"]) {
            return Ok(Bounds::Steps(first, None));
        }
        let last = self.expression()?;
        self.cursor.expect("]")?;
        Ok(Bounds::Steps(first, Some(last)))
    }
}
