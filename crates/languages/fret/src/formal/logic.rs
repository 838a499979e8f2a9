//! Rewrites formulas into the few operators on which tools agree.

use fusee_requirements::{Comparison, Definitions, Expr, Kind, Sorts, Window};
use fusee_syntax::MAX_DEPTH;

use super::Reason;

/// Only `F` and `O` keep bounds, and theirs are finite. Tools differ on what a bounded `U` or `S` means.
pub fn with_simple_bounds(formula: &Expr) -> Expr {
    formula.rewrite(&mut |part| {
        let (reaches, window): (fn(Expr, Expr, Window) -> Expr, _) = match *part.kind() {
            Kind::Until(window) if window != Window::ALL => (Expr::until, window),
            Kind::Since(window) if window != Window::ALL => (Expr::since, window),
            _ => return part,
        };
        let (way, goal) = (part.operands()[0].clone(), part.operands()[1].clone());
        let somewhere = |what, first, last| reaches(Expr::truth(true), what, Window::steps(first, last));
        if way.as_truth() == Some(true) && window.last.is_some() {
            return part;
        }
        let is_near = window.last.map_or(Expr::truth(true), |last| somewhere(goal.clone(), 0, last - window.first));
        let rest = reaches(way.clone(), goal, Window::ALL) & is_near;
        match window.first {
            0 => rest,
            first => !somewhere(!way, 0, first - 1) & somewhere(rest, first, first),
        }
    })
}

/// Booleans are joined only by connectives and by the operators of LTL.
pub fn with_connectives(formula: &Expr, sorts: &Sorts) -> Expr {
    let choice = |condition: Expr, then: &Expr, other: Expr| (condition.clone() & then.clone()) | (!condition & other);
    formula.rewrite(&mut |part| match (part.kind(), part.operands()) {
        (Kind::If, [condition, then, other]) if sorts.is_boolean(&part) => {
            choice(condition.clone(), then, other.clone())
        }
        (Kind::Previous, [initial, earlier]) if initial.as_truth().is_none() && sorts.is_boolean(&part) => {
            let initial = if *initial.kind() == Kind::Unset { Expr::truth(false) } else { initial.clone() };
            (Expr::is_first_step() & initial) | earlier.clone().yesterday()
        }
        (Kind::Compare(comparison), operands) if operands.iter().any(|operand| sorts.is_boolean(operand)) => {
            let same = Expr::new(Kind::Iff, operands.to_vec(), None);
            if *comparison == Comparison::Equal { same } else { !same }
        }
        (Kind::Xor, operands) => !Expr::new(Kind::Iff, operands.to_vec(), None),
        _ => part,
    })
}

/// The parts of a formula that is spelled out with its definitions.
const MOST_PARTS: usize = 100_000;

pub fn inlined(formula: &Expr, definitions: &Definitions) -> Result<Expr, Reason> {
    fn inline(expr: &Expr, definitions: &Definitions, depth: usize, parts: &mut usize) -> Option<Expr> {
        let depth = depth.checked_sub(1)?;
        *parts = parts.checked_sub(1)?;
        if let Kind::Variable(name) = expr.kind()
            && let Some(definition) = definitions.get(name)
        {
            return inline(definition, definitions, depth, parts);
        }
        let operands = expr.operands().iter().map(|operand| inline(operand, definitions, depth, parts));
        Some(expr.with_operands(operands.collect::<Option<_>>()?))
    }
    inline(formula, definitions, 2 * MAX_DEPTH, &mut { MOST_PARTS })
        .ok_or_else(|| "its definitions read themselves, or it is too large to spell out".into())
}

/// The parts of a formula that a propositional logic takes as given.
#[derive(Default)]
pub struct Atoms {
    /// Each with the name that stands for it, in the order of first use.
    pub named: Vec<(String, Expr)>,
    replaced: foldhash::HashMap<Expr, Expr>,
}

impl Atoms {
    /// Puts a variable in the place of each outermost part to which `name` gives a name.
    pub fn replace(&mut self, expr: &Expr, name: &mut dyn FnMut(&Expr, usize) -> Option<String>) -> Expr {
        if let Some(known) = self.replaced.get(expr) {
            return known.clone();
        }
        let replaced = match name(expr, self.named.len()) {
            Some(name) => {
                self.named.push((name.clone(), expr.clone()));
                Expr::variable(&name)
            }
            None => expr.with_operands(expr.operands().iter().map(|operand| self.replace(operand, name)).collect()),
        };
        self.replaced.insert(expr.clone(), replaced.clone());
        replaced
    }
}
