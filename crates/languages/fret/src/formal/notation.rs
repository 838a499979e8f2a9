//! Expressions as other tools read them, with all their parentheses.

use fusee_core::Rational;
use fusee_requirements::{Comparison, Expr, Kind, Sort, Sorts, Window};

use super::Reason;
use crate::show::{LONGEST_TEXT, infix, show, show_number};
use crate::temporal::Temporal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// With FRET's functions of numbers.
    Smv,
    Mltl,
    Prism,
    Lustre,
    /// Lustre with the nodes for past operators that FRET and Ogma have.
    Nodes,
}

pub struct Speller<'a> {
    pub notation: Notation,
    pub sorts: &'a Sorts,
    pub name: &'a dyn Fn(&str) -> String,
}

/// Lustre has no powers, so they are written as products.
const MOST_FACTORS: usize = 16;

impl Speller<'_> {
    pub fn spell(&self, expr: &Expr) -> Result<String, Reason> {
        let text = match self.temporal(expr) {
            Some(temporal) => self.spell_temporal(&temporal)?,
            None => self.spell_plain(expr)?,
        };
        if text.len() > LONGEST_TEXT { Err("its formula would be longer than a megabyte".into()) } else { Ok(text) }
    }

    /// Lustre does not mix integers and reals.
    pub fn spell_as(&self, expr: &Expr, sort: Option<Sort>) -> Result<String, Reason> {
        if (self.base(), sort, self.sorts.of(expr)) != (Notation::Lustre, Some(Sort::Real), Some(Sort::Integer)) {
            return self.spell(expr);
        }
        if expr.contains(|kind| !matches!(kind, Kind::Number(..) | Kind::Add | Kind::Subtract | Kind::Multiply)) {
            return Ok(format!("real({})", self.spell(expr)?));
        }
        self.spell(&expr.rewrite(&mut |part| match part.kind() {
            Kind::Number(value, _) => Expr::new(Kind::Number(value.clone(), true), Vec::new(), None),
            _ => part,
        }))
    }

    /// For all but temporal operators.
    fn base(&self) -> Notation {
        if self.notation == Notation::Nodes { Notation::Lustre } else { self.notation }
    }

    fn temporal(&self, expr: &Expr) -> Option<Temporal> {
        Temporal::of(expr).filter(|temporal| temporal.letter != 'T' && self.notation != Notation::Lustre)
    }

    fn spell_temporal(&self, temporal: &Temporal) -> Result<String, Reason> {
        let Temporal { letter, window: Window { first, last, .. }, .. } = *temporal;
        let right = self.spell(&temporal.right)?;
        let left = temporal.left.as_ref().map(|left| self.spell(left)).transpose()?;
        let release_as_r = if letter == 'V' { 'R' } else { letter };
        let operator = match (self.notation, letter, last) {
            (Notation::Smv, ..) => temporal.operator(),
            (Notation::Nodes, 'Y' | 'Z', _) => return Ok(format!("{letter}toPre({right})")),
            (Notation::Nodes, 'H' | 'O', None) => return Ok(format!("{letter}({right})")),
            (Notation::Nodes, 'H' | 'O', Some(last)) => return Ok(format!("{letter}T({last}, {first}, {right})")),
            // Its `SI` wants the left operand at the step of the right one too.
            (Notation::Nodes, 'S', _) => {
                return Ok(format!("({right} or SI(YtoPre({right}), {}))", left.unwrap_or_default()));
            }
            (Notation::Nodes | Notation::Lustre, ..) => return Err("it looks ahead".into()),
            (_, 'Y' | 'Z' | 'H' | 'O' | 'S', _) => return Err("it looks back".into()),
            (Notation::Mltl, 'X', _) => "F[1,1]".into(),
            (Notation::Mltl, _, None) => format!("{release_as_r}[{first},M]"),
            (Notation::Prism, _, None) => release_as_r.into(),
            (Notation::Prism, _, Some(last)) if first == 0 => format!("{release_as_r}<={last}"),
            (_, _, Some(last)) => format!("{release_as_r}[{first},{last}]"),
        };
        Ok(format!("({}{operator} {right})", left.map_or(String::new(), |left| left + " ")))
    }

    fn spell_plain(&self, expr: &Expr) -> Result<String, Reason> {
        use Notation::{Lustre, Mltl, Prism, Smv};
        let (kind, operands) = (expr.kind(), expr.operands());
        let sort = match kind {
            Kind::Divide => Some(Sort::Real),
            Kind::Call(_) => None,
            // A variable of no known type counts as a real.
            _ => operands
                .iter()
                .filter(|one| *one.kind() != Kind::Unset)
                .map(|one| self.sorts.of(one).unwrap_or(Sort::Real))
                .max(),
        };
        let spelled = operands.iter().map(|operand| self.spell_as(operand, sort)).collect::<Result<Vec<_>, _>>()?;
        let call = |name: &str| format!("{name}({})", spelled.join(", "));
        let typed =
            |name: &str| call(&format!("{name}{}", ["Bool", "Int", "Real"][sort.unwrap_or(Sort::Real) as usize]));
        let lacking = || Err(format!("the format has nothing for `{}`", show(expr)));
        Ok(match (kind, &spelled[..], self.base()) {
            (Kind::Bool(value), _, Smv) => value.to_string().to_uppercase(),
            (Kind::Bool(value), ..) => value.to_string(),
            (Kind::Number(value, is_real), ..) => number(value, *is_real),
            (Kind::Unset, ..) => "0".into(),
            (Kind::Last, _, Smv) => "LAST".into(),
            (Kind::Variable(name), ..) => (self.name)(name),
            (Kind::Call(name), [path], Prism) if name.starts_with('"') => format!("({} [ {path} ])", &name[1..]),
            (Kind::Call(name), _, Smv | Lustre) => call(&(self.name)(name)),
            (Kind::Not, [operand], Lustre) => format!("(not {operand})"),
            (Kind::Not, [operand], _) => format!("(! {operand})"),
            (Kind::Negate, [operand], _) => format!("(- {operand})"),
            (Kind::Previous, [_, earlier], Lustre) if *operands[0].kind() == Kind::Unset => format!("(pre {earlier})"),
            (Kind::Previous, [initial, earlier], Lustre) => format!("({initial} -> (pre {earlier}))"),
            (Kind::If, [_, initial, later], Lustre) if operands[0] == Expr::is_first_step() => {
                format!("({initial} -> {later})")
            }
            (Kind::If, [condition, then, other], Lustre) => format!("(if {condition} then {then} else {other})"),
            (Kind::If, [condition, then, other], _) => format!("({condition} ? {then} : {other})"),
            (Kind::Previous, _, Smv) => typed("pre"),
            (Kind::Abs, _, Smv) => typed("abs"),
            (Kind::Min, _, Smv) => typed("min"),
            (Kind::Max, _, Smv) => typed("max"),
            (Kind::Abs, [operand], Prism) => format!("max({operand}, -{operand})"),
            (Kind::Min, _, Prism) => call("min"),
            (Kind::Max, _, Prism) => call("max"),
            (Kind::Power, _, Prism) => call("pow"),
            (Kind::Remainder, _, Prism) => call("mod"),
            (Kind::Abs, [operand], _) => format!("(if {operand} < (- {operand}) then (- {operand}) else {operand})"),
            (Kind::Min, [one, other], _) => format!("(if {one} < {other} then {one} else {other})"),
            (Kind::Max, [one, other], _) => format!("(if {one} < {other} then {other} else {one})"),
            (Kind::Power, [base, _], Lustre) => match factors(&operands[1]) {
                Some(count) => format!("({})", vec![base.as_str(); count].join(" * ")),
                None => return lacking(),
            },
            (Kind::Quotient | Kind::Remainder, _, Lustre) if sort == Some(Sort::Real) => return lacking(),
            (Kind::Quotient, _, Smv | Mltl | Prism) => return lacking(),
            (_, [left, right], _) if let Some(symbol) = self.symbol(kind) => format!("({left} {symbol} {right})"),
            _ => return lacking(),
        })
    }

    fn symbol(&self, kind: &Kind) -> Option<&'static str> {
        Some(match (kind, self.base()) {
            (Kind::And, Notation::Lustre) => "and",
            (Kind::Or, Notation::Lustre) => "or",
            (Kind::Iff, Notation::Lustre) => "=",
            (Kind::Compare(Comparison::Unequal), Notation::Lustre) => "<>",
            (Kind::Implies, Notation::Smv | Notation::Mltl) => "->",
            (Kind::Iff, Notation::Smv | Notation::Mltl) => "<->",
            _ => infix(kind)?.0,
        })
    }
}

fn number(value: &Rational, is_real: bool) -> String {
    if *value < Rational::ZERO { format!("(- {})", show_number(&-value, is_real)) } else { show_number(value, is_real) }
}

fn factors(exponent: &Expr) -> Option<usize> {
    let Kind::Number(value, _) = exponent.kind() else { return None };
    usize::try_from(value.numerator()).ok().filter(|count| value.is_int() && (1..=MOST_FACTORS).contains(count))
}
