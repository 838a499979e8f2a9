//! From specifications to temporal formulas.
//!
//! CTL and LTL have the same connectives and two kinds of until each, so both are built in the shape of LTL. For CTL,
//! `Until` then stands for "on some path" and `Since` for "on every path", until [`into_ctl`] says so.

use fusee_circuit::{Atom, Lit};
use fusee_core::Span;
use fusee_logic::{Ctl, Ltl, Window};

use super::operators::Conjunction;
use super::{At, Lowering, Outcome, error};
use crate::limits::{self, with_stack};
use crate::tree::{Bounds, Expression, Form, Modality, Operator, Temporal, Tense, Tree, operands};

pub type Formula = Ltl<Atom>;

pub fn into_ctl(formula: Formula) -> Ctl<Atom> {
    let both = |two: Box<[Formula; 2]>| Box::new(two.map(into_ctl));
    with_stack(|| match formula {
        Ltl::Atom(atom) => Ctl::Atom(atom),
        Ltl::Not(one) => into_ctl(*one).negated(),
        Ltl::All(many) => Ctl::All(many.into_iter().map(into_ctl).collect()),
        Ltl::Any(many) => Ctl::Any(many.into_iter().map(into_ctl).collect()),
        Ltl::Iff(two) => Ctl::Iff(both(two)),
        Ltl::Until(two, window) => Ctl::ExistsUntil(both(two), window),
        Ltl::Since(two, window) => Ctl::ForAllUntil(both(two), window),
    })
}

/// A conjunction or else a disjunction, with those of the same kind among its parts flattened.
pub fn junction(all: bool, parts: impl IntoIterator<Item = Formula>) -> Formula {
    let mut flat = Vec::new();
    for part in parts {
        match (part, all) {
            (Ltl::All(inner), true) | (Ltl::Any(inner), false) => flat.extend(inner),
            (part, _) => flat.push(part),
        }
    }
    match <[Formula; 1]>::try_from(flat) {
        Ok([only]) => only,
        Err(flat) if all => Ltl::All(flat),
        Err(flat) => Ltl::Any(flat),
    }
}

fn negated_if(formula: Formula, condition: bool) -> Formula {
    if condition { formula.negated() } else { formula }
}

/// A chain of equivalences or of exclusive ors. Both are associative, so the tree can be balanced.
fn parity(mut parts: Vec<Formula>, exclusive: bool) -> Formula {
    if parts.len() == 1 {
        return parts.swap_remove(0);
    }
    let later = parts.split_off(parts.len().div_ceil(2));
    negated_if(Ltl::Iff(Box::new([parity(parts, exclusive), parity(later, exclusive)])), exclusive)
}

fn depth(formula: &Formula) -> usize {
    with_stack(|| formula.operands().iter().map(depth).max().unwrap_or(0) + 1)
}

pub(super) fn shallow(formula: Formula, span: Span) -> Outcome<Formula> {
    limits::FORMULA_DEPTH.check(depth(&formula), span)?;
    Ok(formula)
}

impl Lowering {
    pub(super) fn formula(&mut self, expression: &Expression, at: At) -> Outcome<Formula> {
        Ok(self.part(expression, at)?.0)
    }

    pub(super) fn count_parts(&mut self, parts: usize, span: Span) -> Outcome<()> {
        self.formula_parts = self.formula_parts.saturating_add(parts);
        Ok(limits::FORMULA_PARTS.check(self.formula_parts, span)?)
    }

    /// A formula and, if it has no temporal operator, its value, with which it can guard its neighbours.
    fn part(&mut self, expression: &Expression, at: At) -> Outcome<(Formula, Option<Lit>)> {
        let span = expression.span;
        self.count_parts(1, span)?;
        with_stack(|| match &expression.form {
            Form::Not(operand) => self.part(operand, at).map(|(formula, lit)| (formula.negated(), lit.map(|lit| !lit))),
            Form::Chain(first, rest) if let Some(shape) = Conjunction::of(rest[0].0, rest.len() + 1) => {
                self.connective(shape, operands(first, rest), at)
            }
            Form::Chain(first, rest) if let Some(exclusive) = exclusiveness(rest[0].0, expression) => {
                let parts = operands(first, rest).map(|operand| self.part(operand, at));
                let (parts, lits): (Vec<_>, Vec<_>) = parts.collect::<Outcome<_>>()?;
                let lit =
                    lits.into_iter().reduce(|one, other| Some(self.aig().xor(one?, other?).negated_if(!exclusive)));
                Ok((parity(parts, exclusive), lit.flatten()))
            }
            Form::Temporal(temporal) => Ok((self.temporal(temporal, at, span)?, None)),
            Form::Psl(psl) => Ok((shallow(self.psl(psl, expression, at)?, span)?, None)),
            Form::Case(branches) if expression.is_temporal() => {
                Ok((shallow(self.temporal_case(branches, at, span)?, span)?, None))
            }
            _ => {
                let lit = self.condition(expression, at)?;
                Ok((Ltl::Atom(Atom { lit, text: self.texts.quote(span) + &self.bound_values() }), Some(lit)))
            }
        })
    }

    fn connective<'a>(
        &mut self,
        shape: Conjunction,
        operands: impl Iterator<Item = &'a Tree>,
        at: At,
    ) -> Outcome<(Formula, Option<Lit>)> {
        let (mut parts, mut conjuncts) = (Vec::new(), Vec::new());
        for (position, operand) in operands.enumerate() {
            let ((formula, lit), fault) = self.apart(|this| this.part(operand, at))?;
            parts.push(negated_if(formula, shape.negates(position) != shape.negated));
            match lit {
                Some(lit) => conjuncts.push((lit.negated_if(shape.negates(position)), fault)),
                // It looks at other states, where no guard from this one holds.
                None => self.faults.raise(fault),
            }
        }
        self.raise_unless_decided(&conjuncts);
        let is_plain = conjuncts.len() == parts.len();
        let lit = is_plain.then(|| self.aig().all(conjuncts.iter().map(|&(lit, _)| lit)).negated_if(shape.negated));
        Ok((junction(!shape.negated, parts), lit))
    }

    fn temporal_case(&mut self, branches: &[[Tree; 2]], at: At, span: Span) -> Outcome<Formula> {
        limits::FORMULA_DEPTH.check(2 * branches.len(), span)?;
        let (mut formula, mut conditions) = (Ltl::Any(Vec::new()), Vec::new());
        for [condition, result] in branches.iter().rev() {
            let (holds, lit) = self.part(condition, at)?;
            let result = self.formula(result, at)?;
            formula = if lit == Some(Lit::TRUE) {
                result
            } else {
                let otherwise = junction(true, [self.formula(condition, at)?.negated(), formula]);
                junction(false, [junction(true, [holds, result]), otherwise])
            };
            conditions.push(lit.unwrap_or(Lit::FALSE));
        }
        self.require_a_branch(&conditions, span);
        Ok(formula)
    }

    fn temporal(&mut self, temporal: &Temporal, at: At, span: Span) -> Outcome<Formula> {
        let Temporal { tense, modality, ref bounds, ref operands } = *temporal;
        let is_dual = matches!(modality, Modality::Always | Modality::Release);
        let mut parts = Vec::new();
        for operand in operands {
            parts.push(negated_if(self.formula(operand, at)?, is_dual));
        }
        let (goal, meanwhile) = (parts.pop().unwrap_or(Ltl::TRUE), parts.pop().unwrap_or(Ltl::TRUE));
        let formula = match (self.window(bounds, at)?, tense, is_dual) {
            (None, Tense::Future | Tense::Past, _) => return Err(empty_window(span)),
            // No step of an empty window meets the goal.
            (None, ..) => Ltl::Any(Vec::new()),
            (Some(window), Tense::Future, _)
            | (Some(window), Tense::SomePath, false)
            | (Some(window), Tense::EveryPath, true) => meanwhile.until(goal, window),
            (Some(window), ..) => meanwhile.since(goal, window),
        };
        Ok(negated_if(formula, is_dual))
    }

    /// Nothing if the bounds are negative or in the wrong order.
    pub(super) fn window(&mut self, bounds: &Bounds, at: At) -> Outcome<Option<Window>> {
        let (first, last) = match bounds {
            Bounds::None => return Ok(Some(Window::ALL)),
            Bounds::OneStep => return Ok(Some(Window::NEXT)),
            Bounds::Steps(first, last) => (first, last),
        };
        let mut step = |bound: &Tree| -> Outcome<i64> {
            let step = self.constant(bound, at)?;
            limits::TIME_BOUND.check(step.max(0) as usize, bound.span)?;
            Ok(step)
        };
        let (first, last) = (step(first)?, last.as_ref().map(step).transpose()?);
        let is_proper = first >= 0 && last.is_none_or(|last| first <= last);
        Ok(is_proper.then(|| Window { first: first as u32, last: last.map(|last| last as u32) }))
    }
}

pub(super) fn empty_window(span: Span) -> super::Stop {
    error("range", "expected bounds that are not negative, the smaller one first", span).into()
}

/// Whether a chain is one of exclusive ors or of equivalences, if it is either.
fn exclusiveness(operator: Operator, chain: &Expression) -> Option<bool> {
    match operator {
        Operator::Xor | Operator::Iff => Some(operator == Operator::Xor),
        Operator::Unequal | Operator::Equal if chain.is_temporal() => Some(operator == Operator::Unequal),
        _ => None,
    }
}
