//! From a property's tree to a formula of CTL or LTL.

use fusee_core::{Diagnostic, Span};
use fusee_logic::{Ctl, Ltl, Window};
use fusee_machine::model::{Binary, Expression, Formula, Unary};

use super::{Resolved, Resolver};
use crate::tree::{self, ExpressionKind as Tree, Temporal};

/// `WU` and `SR` repeat an operand, which may have this many parts.
const MAX_REPEATED: usize = 10_000;

/// A formula of CTL*, in which `A p` is `not E not p`.
type Mixed = Ltl<Leaf>;

#[derive(Clone)]
enum Leaf {
    Atom(Expression),
    Exists(Box<Mixed>, Span),
}

impl Resolver<'_> {
    pub fn formula(&mut self, tree: &tree::Expression) -> Resolved<Formula> {
        if !is_temporal(tree) {
            let warning = Diagnostic::warning("no-temporal-operator", "this is only about the state after the reset");
            self.diagnostics.push(warning.at(tree.span).hint("put `must always` or `might eventually` before it"));
        }
        let mixed = self.mixed(tree)?;
        let mixed = if is_about_states(&mixed) { mixed } else { for_all(mixed, tree.span) };
        let formula = match (linear(&mixed), branching(&mixed)) {
            (Some(linear), Ok(_)) if is_better_linear(&linear) => Ok(linear),
            (Some(linear), Err(_)) => Ok(linear),
            (_, branching) => branching.map(Formula::Branching),
        };
        self.reported(formula.map_err(|span| {
            Diagnostic::error("unsupported", "this is CTL*, but neither CTL nor LTL, and is not supported")
                .at(span.unwrap_or(tree.span))
                .hint("put `A` or `E` before every temporal operator, or only one before the whole formula")
        }))
    }

    fn mixed(&mut self, tree: &tree::Expression) -> Resolved<Mixed> {
        match &tree.kind {
            Tree::Temporal(operator, operands) => {
                let operands = self.all(operands, Self::mixed)?;
                self.reported(temporal(*operator, operands, tree.span))
            }
            _ if !is_temporal(tree) => Ok(Ltl::Atom(Leaf::Atom(self.condition(tree)?))),
            Tree::Unary(Unary::Not, operand) => Ok(self.mixed(operand)?.negated()),
            Tree::Binary(operator, left, right) => {
                let (left, right) = (self.mixed(left)?, self.mixed(right)?);
                Ok(match operator {
                    Binary::And => Ltl::All(vec![left, right]),
                    Binary::Or => Ltl::Any(vec![left, right]),
                    Binary::Imply => left.implies(right),
                    Binary::Equal => Ltl::Iff([left, right].into()),
                    _ => Ltl::Iff([left, right].into()).negated(),
                })
            }
            _ => unreachable!("nothing else is temporal"),
        }
    }
}

/// Whether it has a temporal operator with only connectives above it. One elsewhere is a mistyped value.
fn is_temporal(tree: &tree::Expression) -> bool {
    use Binary::*;
    match &tree.kind {
        Tree::Temporal(..) => true,
        Tree::Unary(Unary::Not, operand) => is_temporal(operand),
        Tree::Binary(And | Or | Xor | Imply | Equal | NotEqual, left, right) => is_temporal(left) || is_temporal(right),
        _ => false,
    }
}

fn exists(path: Mixed, span: Span) -> Mixed {
    Ltl::Atom(Leaf::Exists(path.into(), span))
}

fn for_all(path: Mixed, span: Span) -> Mixed {
    exists(path.negated(), span).negated()
}

fn temporal(operator: Temporal, mut operands: Vec<Mixed>, span: Span) -> Result<Mixed, Diagnostic> {
    let last = operands.pop().expect("an operator has an operand");
    let mut first = || operands.pop().expect("an infix operator has two operands");
    let strong_release = |releaser: Mixed, kept: Mixed| match size(&kept) <= MAX_REPEATED {
        true => Ok(kept.clone().until(Ltl::All(vec![releaser, kept]), Window::ALL)),
        false => Err(Diagnostic::error("limit", "this formula is too large").at(span)),
    };
    Ok(match operator {
        Temporal::Exists => exists(last, span),
        Temporal::ForAll => for_all(last, span),
        Temporal::Always => last.always(Window::ALL),
        Temporal::Eventually => last.eventually(Window::ALL),
        Temporal::Next => last.eventually(Window::NEXT),
        Temporal::Until => first().until(last, Window::ALL),
        Temporal::Release => first().negated().until(last.negated(), Window::ALL).negated(),
        Temporal::StrongRelease => strong_release(first(), last)?,
        Temporal::WeakUntil => strong_release(first().negated(), last.negated())?.negated(),
        Temporal::LeadsTo => for_all(first().implies(last.eventually(Window::ALL)).always(Window::ALL), span),
        Temporal::Before => {
            let error = Diagnostic::error("unsupported", "the operators `B` and `WB` are not supported").at(span);
            return Err(error.hint("say what is meant with `U` or `WU`"));
        }
    })
}

fn size(formula: &Mixed) -> usize {
    match formula {
        Ltl::Atom(Leaf::Exists(path, _)) => size(path),
        _ => 1 + formula.operands().iter().map(size).sum::<usize>(),
    }
}

/// Whether it has no temporal operator outside its atoms.
fn is_about_states<A>(formula: &Ltl<A>) -> bool {
    !matches!(formula, Ltl::Until(..)) && formula.operands().iter().all(is_about_states)
}

/// The formula, if it has one quantifier, which stands before all else.
fn linear(formula: &Mixed) -> Option<Formula> {
    fn is_plain(path: &Mixed) -> bool {
        !matches!(path, Ltl::Atom(Leaf::Exists(..))) && path.operands().iter().all(is_plain)
    }
    match formula {
        Ltl::Not(operand) => match linear(operand)? {
            Formula::OnSomePath(path) => Some(Formula::OnAllPaths(path.negated())),
            _ => None,
        },
        Ltl::Atom(Leaf::Exists(path, _)) if is_plain(path) => Some(Formula::OnSomePath(path.map(&mut |leaf| {
            let Leaf::Atom(atom) = leaf else { unreachable!("the path has no quantifier") };
            atom.clone()
        }))),
        _ => None,
    }
}

/// One run shows a whole linear formula, so that is kept unless it is one of the five patterns or as simple.
fn is_better_linear(formula: &Formula) -> bool {
    fn operators(path: &Ltl<Expression>) -> usize {
        usize::from(matches!(path, Ltl::Until(..))) + path.operands().iter().map(operators).sum::<usize>()
    }
    fn eventual(path: &Ltl<Expression>) -> Option<&Ltl<Expression>> {
        let Ltl::Until(operands, Window::ALL) = path else { return None };
        (operands[0] == Ltl::TRUE).then_some(&operands[1])
    }
    fn is_leads_to(path: &Ltl<Expression>) -> bool {
        let Ltl::Not(violation) = path else { return false };
        let Some(Ltl::Not(promise)) = eventual(violation) else { return false };
        matches!(&**promise, Ltl::Any(sides) if sides.last().and_then(eventual).is_some()) && operators(path) == 2
    }
    match formula {
        Formula::OnAllPaths(path) => operators(path) > 1 && !is_leads_to(path),
        Formula::OnSomePath(path) => operators(path) > 1,
        Formula::Branching(_) => false,
    }
}

/// Fails with the place of the quantifier whose path formula CTL cannot express.
type Branching = Result<Ctl<Expression>, Option<Span>>;

fn branching(formula: &Mixed) -> Branching {
    let operands = || formula.operands().iter().map(branching).collect::<Result<Vec<_>, _>>();
    Ok(match formula {
        Ltl::Atom(Leaf::Atom(atom)) => Ctl::Atom(atom.clone()),
        Ltl::Atom(Leaf::Exists(path, span)) => quantified(path, true).map_err(|inner| inner.or(Some(*span)))?,
        Ltl::Not(operand) => branching(operand)?.negated(),
        Ltl::All(_) => Ctl::All(operands()?),
        Ltl::Any(_) => Ctl::Any(operands()?),
        Ltl::Iff(two) => Ctl::Iff([branching(&two[0])?, branching(&two[1])?].into()),
        Ltl::Until(..) | Ltl::Since(..) => return Err(None),
    })
}

/// Moves a quantifier inwards to each temporal operator, where that keeps the meaning.
fn quantified(path: &Mixed, is_existential: bool) -> Branching {
    let operands = || path.operands().iter().map(|one| quantified(one, is_existential)).collect::<Result<Vec<_>, _>>();
    let is_about_one_path = || path.operands().iter().filter(|one| !is_about_states(one)).count() <= 1;
    Ok(match path {
        Ltl::Not(operand) => quantified(operand, !is_existential)?.negated(),
        Ltl::Any(_) if is_existential || is_about_one_path() => Ctl::Any(operands()?),
        Ltl::All(_) if !is_existential || is_about_one_path() => Ctl::All(operands()?),
        Ltl::Until(two, window) if is_existential => {
            Ctl::ExistsUntil([branching(&two[0])?, quantified(&two[1], true)?].into(), *window)
        }
        Ltl::Until(two, window) => Ctl::ForAllUntil([branching(&two[0])?, branching(&two[1])?].into(), *window),
        _ => branching(path)?,
    })
}
