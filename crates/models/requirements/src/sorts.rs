//! Which expressions are booleans and which are numbers, from what is declared and from how they are used.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use fusee_core::Diagnostic;

use crate::{Comparison, Definitions, Expr, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Boolean,
    /// Of any size.
    Integer,
    Real,
}

/// A variable that is only compared for equality with such variables has no sort here. Any number that is not declared
/// counts as a real.
#[derive(Clone, Debug, Default)]
pub struct Sorts(pub BTreeMap<Arc<str>, Sort>);

impl Sorts {
    /// Adds the variables of some conditions, and of the definitions that they read.
    pub fn infer<'a>(
        &mut self,
        conditions: impl IntoIterator<Item = &'a Expr> + Clone,
        definitions: &'a Definitions,
    ) -> Result<(), Diagnostic> {
        let read = Expr::variables(conditions.clone(), definitions);
        loop {
            let (known, mut seen) = (self.0.len(), HashSet::default());
            conditions
                .clone()
                .into_iter()
                .try_for_each(|condition| self.expect(condition, Some(Sort::Boolean), &mut seen))?;
            for (name, definition) in read.iter().filter_map(|(name, _)| definitions.get_key_value(name)) {
                let sort = self.0.get(name).copied().or(self.of(definition));
                self.0.extend(sort.map(|sort| (name.clone(), sort)));
                self.expect(definition, sort, &mut seen)?;
            }
            if self.0.len() == known {
                return Ok(());
            }
        }
    }

    pub fn of(&self, expr: &Expr) -> Option<Sort> {
        let widest = |operands: &[Expr]| operands.iter().filter_map(|operand| self.of(operand)).max();
        match expr.kind() {
            Kind::Number(_, is_real) => Some(if *is_real { Sort::Real } else { Sort::Integer }),
            Kind::Variable(name) => self.0.get(name).copied(),
            Kind::Unset | Kind::Call(_) => None,
            Kind::If => widest(&expr.operands()[1..]),
            Kind::Previous => widest(expr.operands()),
            Kind::Divide => Some(Sort::Real),
            kind if kind.is_arithmetic() => {
                let is_whole = expr.operands().iter().all(|operand| self.of(operand) == Some(Sort::Integer));
                Some(if is_whole { Sort::Integer } else { Sort::Real })
            }
            _ => Some(Sort::Boolean),
        }
    }

    pub fn is_boolean(&self, expr: &Expr) -> bool {
        self.of(expr) == Some(Sort::Boolean)
    }

    fn expect(
        &mut self,
        expr: &Expr,
        wanted: Option<Sort>,
        seen: &mut HashSet<(Expr, Option<bool>)>,
    ) -> Result<(), Diagnostic> {
        let wants_boolean = wanted.map(|sort| sort == Sort::Boolean);
        if !seen.insert((expr.clone(), wants_boolean)) {
            return Ok(());
        }
        let (found, operands) = (self.of(expr), expr.operands());
        let each = match expr.kind() {
            Kind::If | Kind::Previous => wanted.or(found),
            _ if found.zip(wants_boolean).is_some_and(|(found, wants)| (found == Sort::Boolean) != wants) => {
                return Err(mismatch(expr, found));
            }
            Kind::Variable(name) if let (None, Some(wants_boolean)) = (found, wants_boolean) => {
                self.0.insert(name.clone(), if wants_boolean { Sort::Boolean } else { Sort::Real });
                None
            }
            Kind::Call(_) => None,
            Kind::Compare(Comparison::Equal | Comparison::Unequal) => self.of(&operands[0]).or(self.of(&operands[1])),
            Kind::Compare(_) => Some(Sort::Real),
            _ => found,
        };
        let sort_at = |position| if position == 0 && *expr.kind() == Kind::If { Some(Sort::Boolean) } else { each };
        operands.iter().enumerate().try_for_each(|(position, operand)| self.expect(operand, sort_at(position), seen))
    }
}

fn mismatch(expr: &Expr, found: Option<Sort>) -> Diagnostic {
    let subject = if let Kind::Variable(name) = expr.kind() { format!("`{name}`") } else { "this".into() };
    let [is, needed] = if found == Some(Sort::Boolean) { ["a boolean", "a number"] } else { ["a number", "a boolean"] };
    Diagnostic {
        span: expr.span(),
        ..Diagnostic::error("type", format!("{subject} is {is}, but {needed} is needed here"))
    }
}

impl Kind {
    /// Whether it takes numbers and gives one.
    pub fn is_arithmetic(&self) -> bool {
        use Kind::*;
        matches!(self, Negate | Add | Subtract | Multiply | Divide | Quotient | Remainder | Power | Abs | Min | Max)
    }
}
