//! Tells integers from reals in the trees, where a division of constants has not been worked out yet.

use fusee_program::{Math, Operator};

use super::Survey;
use crate::elaborate::Builtin;
use crate::tree::{Base, Name, Term, TermKind, TypeTerm};

/// That of an array is that of its elements.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Sort {
    Integer,
    Real,
    /// Clocks too, since their bounds are meant to be whole, and the fields of structs.
    #[default]
    Other,
}

impl<'d> Survey<'d> {
    pub(super) fn sort_of_type(&self, term: &TypeTerm) -> Sort {
        match &term.base {
            Base::Int | Base::Range(_) | Base::Bool => Sort::Integer,
            Base::Named(name) => self.sort_of_name(name),
            _ => Sort::Other,
        }
    }

    pub(super) fn sort_of_name(&self, name: &Name) -> Sort {
        match (self.find(name), Builtin::called(&name.text)) {
            (Some(declared), _) => declared.sort,
            (None, Some(Builtin::Real { math: Math::Truncate, .. })) => Sort::Integer,
            (None, Some(Builtin::Real { integral: false, .. })) => Sort::Real,
            (None, _) if name.text == "double" => Sort::Real,
            (None, _) => Sort::Other,
        }
    }

    pub(super) fn sort(&self, term: &Term) -> Sort {
        let joined = |two: &[Term]| match (self.sort(&two[0]), self.sort(&two[1])) {
            (Sort::Real, _) | (_, Sort::Real) => Sort::Real,
            (Sort::Integer, Sort::Integer) => Sort::Integer,
            _ => Sort::Other,
        };
        match &term.kind {
            TermKind::Int(_) => Sort::Integer,
            TermKind::Real(_) | TermKind::Rate(_) => Sort::Real,
            TermKind::Name(name) => self.sort_of_name(name),
            TermKind::Index(parts) => self.sort(&parts[0]),
            TermKind::Call(one, _) | TermKind::Signed(_, one) => self.sort(one),
            TermKind::Binary(operator, _) if operator.is_comparison() => Sort::Integer,
            TermKind::Binary(_, two) => joined(&**two),
            TermKind::Conditional(three) => joined(&three[1..]),
            _ => Sort::Other,
        }
    }

    /// The value of literals and constants under the operators of arithmetic.
    pub(super) fn constant(&self, term: &Term) -> Option<i32> {
        match &term.kind {
            TermKind::Int(value) => Some(*value),
            TermKind::Name(name) => self.find(name)?.value,
            TermKind::Signed(Operator::Subtract, one) => self.constant(one)?.checked_neg(),
            TermKind::Binary(operator, two) => {
                let (left, right) = (self.constant(&two[0])?, self.constant(&two[1])?);
                match operator {
                    Operator::Add => left.checked_add(right),
                    Operator::Subtract => left.checked_sub(right),
                    Operator::Multiply => left.checked_mul(right),
                    Operator::Divide => left.checked_div(right),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Visits a term whose value goes where one of this sort is wanted.
    pub(super) fn wanted_as(&mut self, sort: Sort, term: &'d Term) {
        if sort == Sort::Real && self.sort(term) == Sort::Integer {
            self.widened(term);
        }
        self.term(term);
    }

    fn widened(&mut self, integer: &Term) {
        use Operator::{Add, Divide, Multiply, Subtract};
        match &integer.kind {
            TermKind::Binary(Divide, two) if !self.divides_evenly(two) => self.truncations.push(integer.span),
            TermKind::Binary(Add | Subtract | Multiply, two) => two.iter().for_each(|part| self.widened(part)),
            TermKind::Conditional(three) => three[1..].iter().for_each(|branch| self.widened(branch)),
            TermKind::Signed(_, one) => self.widened(one),
            _ => {}
        }
    }

    fn divides_evenly(&self, two: &[Term; 2]) -> bool {
        match two.each_ref().map(|side| self.constant(side)) {
            [Some(left), Some(right)] => left.checked_rem(right) == Some(0),
            [_, right] => right == Some(1),
        }
    }
}
