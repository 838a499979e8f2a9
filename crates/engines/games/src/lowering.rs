//! Turns clauses into a circuit whose leaves are latches, boolean variables and bounds on numbers.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use fusee_circuit::{Lit, System};
use fusee_core::{Diagnostic, Rational};
use fusee_requirements::circuit::{Atoms, Lowering};
use fusee_requirements::{Comparison, Expr, Kind, Sort};

use crate::Contract;
use crate::arithmetic::{Bound, Fraction, Inequality, Polynomial, Symbol};

const MOST_CASES: usize = 10_000;
const MOST_TERMS: usize = 500;
const LARGEST_EXPONENT: usize = 16;

/// Exactly one of the conditions holds, and gives the number its value. After a division by zero it has none.
type Cases = Vec<(Lit, Option<Fraction>)>;

#[derive(Default)]
pub struct Circuit {
    pub system: System,
    /// For each clause, a leaf that can stand for choosing it, and whether it is met in this step.
    pub clauses: BTreeMap<usize, [Lit; 2]>,
    pub leaves: Leaves,
}

#[derive(Default)]
pub struct Leaves {
    pub booleans: BTreeMap<Arc<str>, Lit>,
    pub numbers: BTreeMap<Arc<str>, Symbol>,
    pub bounds: BTreeMap<Bound, Lit>,
    /// The numbers that are kept for a step, each with the cases of its next value.
    pub registers: BTreeMap<Symbol, Vec<(Lit, Polynomial)>>,
    /// Each stands for a comparison of something that has no value.
    pub gaps: Vec<Lit>,
    kept: HashMap<Expr, Symbol>,
    /// The registers whose next value is still to be lowered, since that may read them.
    waiting: Vec<(Symbol, Expr)>,
    known: HashMap<Expr, Cases>,
}

impl Circuit {
    pub fn new(contract: &Contract, clauses: impl Iterator<Item = usize>) -> Result<Self, Diagnostic> {
        let Self { mut system, clauses: mut lits, mut leaves } = Self::default();
        let mut lowering = Lowering::new(&mut system, &contract.definitions, &contract.sorts);
        for clause in clauses {
            let is_met = lowering.lower(&contract.clauses[clause].past.is_met_now(), &mut leaves)?;
            while let Some((register, expr)) = leaves.waiting.pop() {
                leaves.fill(&mut lowering, register, &expr)?;
            }
            lits.insert(clause, [lowering.system.aig.leaf(), is_met]);
        }
        Ok(Self { system, clauses: lits, leaves })
    }
}

fn refused(code: &'static str, why: &str, expr: &Expr) -> Diagnostic {
    Diagnostic { span: expr.span(), ..Diagnostic::error(code, why) }
}

impl Atoms for Leaves {
    fn atom(&mut self, lowering: &mut Lowering, atom: &Expr) -> Result<Lit, Diagnostic> {
        let comparison = match atom.kind() {
            Kind::Variable(name) => {
                return Ok(*self.booleans.entry(name.clone()).or_insert_with(|| lowering.system.aig.leaf()));
            }
            Kind::Compare(comparison) => *comparison,
            _ => return Err(refused("unsupported", "this condition cannot be checked for realizability", atom)),
        };
        let mut holds = Lit::FALSE;
        for (condition, difference) in
            self.cases(lowering, &Expr::new(Kind::Subtract, atom.operands().to_vec(), atom.span()))?
        {
            let outcome = match difference {
                Some(difference) => self.compared(lowering, &difference, comparison),
                None => {
                    self.gaps.push(lowering.system.aig.leaf());
                    self.gaps[self.gaps.len() - 1]
                }
            };
            holds = lowering.system.aig.choose(condition, outcome, holds);
        }
        Ok(holds)
    }
}

impl Leaves {
    fn fresh(&self, lowering: &Lowering, expr: &Expr) -> Symbol {
        Symbol { id: self.numbers.len() + self.kept.len(), is_whole: lowering.sorts.of(expr) == Some(Sort::Integer) }
    }

    fn fill(&mut self, lowering: &mut Lowering, register: Symbol, expr: &Expr) -> Result<(), Diagnostic> {
        for (condition, value) in self.cases(lowering, expr)? {
            let Some(value) = value.as_ref().and_then(Fraction::as_polynomial) else {
                return Err(refused(
                    "unsupported",
                    "the previous value of a division by a variable is not supported",
                    expr,
                ));
            };
            if register.is_whole && value.floor() != *value {
                return Err(refused("type", "this should be an integer, but it can be a fraction", expr));
            }
            self.registers.entry(register).or_default().push((condition, value.clone()));
        }
        // This gives the latches within those conditions their next values.
        lowering.lower(&Expr::truth(true), self).map(|_| ())
    }

    fn is_negative(&mut self, lowering: &mut Lowering, value: &Polynomial) -> Lit {
        match Inequality::below_zero(value, false) {
            Inequality::Constant(holds) => Lit::constant(holds),
            Inequality::Bound { bound, is_negated } => {
                self.bounds.entry(bound).or_insert_with(|| lowering.system.aig.leaf()).negated_if(is_negated)
            }
        }
    }

    /// With zero.
    fn compared(&mut self, lowering: &mut Lowering, value: &Fraction, comparison: Comparison) -> Lit {
        match comparison {
            Comparison::Less => {
                let is_turned = self.is_negative(lowering, &value.denominator);
                let plain = self.is_negative(lowering, &value.numerator);
                let is_plain = is_turned == Lit::FALSE;
                let turned = if is_plain { plain } else { self.is_negative(lowering, &value.numerator.negated()) };
                lowering.system.aig.choose(is_turned, turned, plain)
            }
            Comparison::Greater => self.compared(lowering, &value.negated(), Comparison::Less),
            Comparison::AtLeast => !self.compared(lowering, value, Comparison::Less),
            Comparison::AtMost => !self.compared(lowering, value, Comparison::Greater),
            Comparison::Equal => !self.compared(lowering, value, Comparison::Unequal),
            Comparison::Unequal => {
                let sides = [&value.numerator, &value.numerator.negated()].map(|side| self.is_negative(lowering, side));
                lowering.system.aig.any(sides)
            }
        }
    }

    fn cases(&mut self, lowering: &mut Lowering, expr: &Expr) -> Result<Cases, Diagnostic> {
        if let Some(known) = self.known.get(expr) {
            return Ok(known.clone());
        }
        let (operands, definitions) = (expr.operands(), lowering.definitions);
        let only = |value: Polynomial| vec![(Lit::TRUE, Some(value.into()))];
        // Each branch is a condition with the cases under it.
        let branches = match expr.kind() {
            Kind::Number(value, _) => return Ok(only(value.clone().into())),
            Kind::Unset => return Ok(only(Polynomial::default())),
            Kind::Variable(name) if let Some(definition) = definitions.get(name) => {
                return self.cases(lowering, definition);
            }
            Kind::Variable(name) => {
                let fresh = self.fresh(lowering, expr);
                return Ok(only((*self.numbers.entry(name.clone()).or_insert(fresh)).into()));
            }
            Kind::If => {
                let condition = lowering.lit(&operands[0], self)?;
                vec![
                    (condition, self.cases(lowering, &operands[1])?),
                    (!condition, self.cases(lowering, &operands[2])?),
                ]
            }
            Kind::Previous => {
                let (is_first, fresh) = (lowering.is_first_step(), self.fresh(lowering, &operands[1]));
                let register = *self.kept.entry(operands[1].clone()).or_insert(fresh);
                self.waiting.extend((register == fresh).then(|| (register, operands[1].clone())));
                vec![(is_first, self.cases(lowering, &operands[0])?), (!is_first, only(register.into()))]
            }
            kind if kind.is_arithmetic() => self.combined(lowering, expr)?,
            _ => return Err(refused("unsupported", "this number cannot be checked for realizability", expr)),
        };
        let (aig, mut merged) = (&mut lowering.system.aig, BTreeMap::new());
        for (outer, cases) in branches {
            for (inner, value) in cases {
                let (condition, either) = (aig.and(outer, inner), merged.entry(value).or_insert(Lit::FALSE));
                *either = aig.or(*either, condition);
            }
        }
        let possible = merged.into_iter().filter(|&(_, condition)| condition != Lit::FALSE);
        let cases: Cases = possible.map(|(value, condition)| (condition, value)).collect();
        self.known.insert(expr.clone(), cases.clone());
        Ok(cases)
    }

    /// A branch for each pair of cases of the operands.
    fn combined(&mut self, lowering: &mut Lowering, expr: &Expr) -> Result<Vec<(Lit, Cases)>, Diagnostic> {
        let lefts = self.cases(lowering, &expr.operands()[0])?;
        let rights = expr.operands().get(1).map(|right| self.cases(lowering, right)).transpose()?;
        if lefts.len() * rights.as_ref().map_or(1, Vec::len) > MOST_CASES {
            return Err(refused("unsupported", "this number has too many cases", expr));
        }
        let mut branches = Vec::new();
        for (one, left) in &lefts {
            for (other, right) in rights.as_deref().unwrap_or(&[(Lit::TRUE, left.clone())]) {
                let cases = match (left, right) {
                    (Some(left), Some(right)) => self.applied(lowering, expr, left, right)?,
                    _ => vec![(Lit::TRUE, None)],
                };
                branches.push((lowering.system.aig.and(*one, *other), cases));
            }
        }
        Ok(branches)
    }

    fn applied(
        &mut self,
        lowering: &mut Lowering,
        expr: &Expr,
        left: &Fraction,
        right: &Fraction,
    ) -> Result<Cases, Diagnostic> {
        if let (Some(left), Some(right)) = (left.as_constant(), right.as_constant()) {
            return Ok(vec![(
                Lit::TRUE,
                expr.kind().apply(&[left, right]).map(|value| Polynomial::from(value).into()),
            )]);
        }
        let mut by_sign = |tested: &Fraction, negative: &Fraction, otherwise: &Fraction| {
            let is_negative = self.compared(lowering, tested, Comparison::Less);
            Ok(vec![(is_negative, Some(negative.clone())), (!is_negative, Some(otherwise.clone()))])
        };
        let product = |one: &Fraction, other: &Fraction| {
            let size = |value: &Fraction| value.numerator.terms().count().max(value.denominator.terms().count());
            let fits = size(one) * size(other) <= MOST_TERMS;
            fits.then(|| one.times(other))
                .ok_or_else(|| refused("unsupported", "this product has too many terms", expr))
        };
        let divisor = right.as_constant().filter(|divisor| !divisor.is_zero());
        let exponent =
            right.as_constant().filter(Rational::is_int).and_then(|whole| usize::try_from(whole.floor()).ok());
        let value = match (expr.kind(), left.as_polynomial().zip(divisor), exponent) {
            (Kind::Negate, ..) => left.negated(),
            (Kind::Add, ..) => left.plus(right),
            (Kind::Subtract, ..) => left.minus(right),
            (Kind::Multiply, ..) => product(left, right)?,
            (Kind::Abs, ..) => return by_sign(left, &left.negated(), left),
            (Kind::Min, ..) => return by_sign(&left.minus(right), left, right),
            (Kind::Max, ..) => return by_sign(&left.minus(right), right, left),
            (Kind::Divide, ..) => {
                let is_zero = self.compared(lowering, right, Comparison::Equal);
                let quotient = right.inverse().map(|inverse| product(left, &inverse)).transpose()?;
                return Ok(vec![(is_zero, None), (!is_zero, quotient)]);
            }
            (Kind::Quotient, Some((dividend, divisor)), _) => dividend.quotient(&divisor).into(),
            (Kind::Remainder, Some((dividend, divisor)), _) => dividend.remainder(&divisor).into(),
            (Kind::Power, _, Some(exponent @ ..=LARGEST_EXPONENT)) => {
                (0..exponent).try_fold(Polynomial::from(Rational::ONE).into(), |power, _| product(&power, left))?
            }
            _ => {
                let why =
                    "`mod`, `div` and `^` need a constant on their right: not 0 for the first two, and 0 to 16 for `^`";
                return Err(refused("unsupported", why, expr));
            }
        };
        Ok(vec![(Lit::TRUE, Some(value))])
    }
}
