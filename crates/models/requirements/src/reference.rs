//! What expressions mean, plainly and slowly. Booleans are the numbers 0 and 1, and all arithmetic is exact.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use fusee_core::Rational;

use crate::{Definitions, Expr, Kind, Window};

#[derive(Clone, Debug, Default)]
pub struct Run {
    /// At least 1.
    pub length: usize,
    pub values: BTreeMap<Arc<str>, Vec<Rational>>,
    /// In nanoseconds. Only a finite run has them, and only timed windows read them.
    pub times: Vec<u64>,
    /// The step that follows the last, if the run is infinite.
    pub loop_start: Option<usize>,
}

pub struct Evaluator<'a> {
    run: &'a Run,
    definitions: &'a Definitions,
    /// From `settled` on, every part repeats with this period.
    period: usize,
    settled: usize,
    known: HashMap<(Expr, usize), Option<Rational>>,
    /// What [`Self::latest_unlike`] gives for each step so far.
    latest: HashMap<(Expr, bool), Vec<Option<usize>>>,
}

impl<'a> Evaluator<'a> {
    /// It serves the parts of `formula`. Definitions that read themselves must repeat as the run does.
    pub fn new(run: &'a Run, definitions: &'a Definitions, formula: &Expr) -> Self {
        let period = run.length - run.loop_start.unwrap_or(run.length - 1);
        let mut settled = run.length;
        for root in definitions.values().chain([formula]) {
            root.walk(&mut |part| match part.kind() {
                Kind::Since(window) if !window.is_timed => {
                    settled += window.last.unwrap_or(window.first) as usize + period
                }
                Kind::Previous => settled += 1,
                _ => {}
            });
        }
        Self { run, definitions, period, settled, known: HashMap::default(), latest: HashMap::default() }
    }

    /// Gives nothing where it rests on a division by zero or the like, on a call, or on an unknown name.
    pub fn holds(&mut self, expr: &Expr, step: usize) -> Option<bool> {
        self.value(expr, step).map(|value| !value.is_zero())
    }

    pub fn value(&mut self, expr: &Expr, mut step: usize) -> Option<Rational> {
        if step >= self.settled {
            step = self.settled + (step - self.settled) % self.period;
        }
        if let Some(known) = self.known.get(&(expr.clone(), step)) {
            return known.clone();
        }
        let value = self.compute(expr, step);
        self.known.insert((expr.clone(), step), value.clone());
        value
    }

    fn row(&self, step: usize) -> usize {
        let start = self.run.length - self.period;
        if step < start { step } else { start + (step - start) % self.period }
    }

    fn compute(&mut self, expr: &Expr, step: usize) -> Option<Rational> {
        let operands = expr.operands();
        let truth = match expr.kind() {
            Kind::Bool(value) => *value,
            Kind::Number(value, _) => return Some(value.clone()),
            Kind::Unset => false,
            Kind::Variable(name) => match self.definitions.get(name) {
                Some(definition) => return self.value(definition, step),
                None => return Some(self.run.values.get(name)?[self.row(step)].clone()),
            },
            Kind::Not => !self.holds(&operands[0], step)?,
            Kind::And | Kind::Or | Kind::Implies => {
                let decisive = *expr.kind() != Kind::And;
                let first = self.holds(&operands[0], step).map(|first| first != (*expr.kind() == Kind::Implies));
                match (first, self.holds(&operands[1], step)) {
                    (first, second) if first == Some(decisive) || second == Some(decisive) => decisive,
                    (first, second) => first.and(second)?,
                }
            }
            Kind::Xor | Kind::Iff => {
                (self.holds(&operands[0], step)? == self.holds(&operands[1], step)?) == (*expr.kind() == Kind::Iff)
            }
            Kind::Compare(comparison) => {
                comparison.accepts(self.value(&operands[0], step)?.cmp(&self.value(&operands[1], step)?))
            }
            Kind::If => {
                let branch = if self.holds(&operands[0], step)? { 1 } else { 2 };
                return self.value(&operands[branch], step);
            }
            Kind::Previous => return self.value(&operands[usize::from(step > 0)], step.saturating_sub(1)),
            Kind::Last => self.run.loop_start.is_none() && step + 1 >= self.run.length,
            Kind::Next => self.holds(&operands[0], step + 1)?,
            Kind::Since(window) if window.is_timed => self.reaches(operands, *window, step, (0..=step).rev())?,
            Kind::Since(window) => {
                // Only two steps can end the look back, and visiting the others would take quadratic time.
                let nearest = step.checked_sub(window.first as usize);
                let start = nearest.and_then(|nearest| self.latest_unlike(&operands[1], false, nearest));
                let decisive = start.max(self.latest_unlike(&operands[0], true, step));
                self.reaches(operands, *window, step, decisive.into_iter())?
            }
            Kind::Until(window) => {
                let first = if window.is_timed { 0 } else { window.first as usize };
                self.reaches(operands, *window, step, step..=(step + first).max(self.settled) + self.period)?
            }
            Kind::Call(_) | Kind::Predicate(_) => return None,
            kind => {
                let values: Vec<Rational> =
                    operands.iter().map(|operand| self.value(operand, step)).collect::<Option<_>>()?;
                return kind.apply(&values);
            }
        };
        Some(u8::from(truth).into())
    }

    /// The latest step, up to this one, at which a condition does not have the usual value.
    fn latest_unlike(&mut self, condition: &Expr, usual: bool, step: usize) -> Option<usize> {
        let key = (condition.clone(), usual);
        for next in self.latest.get(&key).map_or(0, Vec::len)..=step {
            let found = (self.holds(condition, next) != Some(usual)).then_some(next);
            let steps = self.latest.entry(key.clone()).or_default();
            steps.push(found.or(steps.last().copied().flatten()));
        }
        self.latest[&key][step]
    }

    /// The steps past the end of a finite run have the time of the last.
    fn reaches(
        &mut self,
        operands: &[Expr],
        window: Window,
        from: usize,
        steps: impl Iterator<Item = usize>,
    ) -> Option<bool> {
        for step in steps {
            let distance = match window.is_timed {
                true => self.run.times[self.row(from)].abs_diff(self.run.times[self.row(step)]),
                false => from.abs_diff(step) as u64,
            };
            if window.last.is_some_and(|last| distance > last) {
                break;
            }
            if window.contains(distance) && self.holds(&operands[1], step)? {
                return Some(true);
            }
            if !self.holds(&operands[0], step)? {
                break;
            }
        }
        Some(false)
    }
}

/// A power with a larger exponent has no value.
const LARGEST_EXPONENT: usize = 1024;

impl Kind {
    /// Of arithmetic.
    pub fn apply(&self, operands: &[Rational]) -> Option<Rational> {
        let (left, right) = (&operands[0], &operands[operands.len() - 1]);
        let magnitude = |value: &Rational| value.clone().max(-value);
        let remainder =
            || (!right.is_zero()).then(|| left - magnitude(right) * Rational::from((left / magnitude(right)).floor()));
        Some(match self {
            Kind::Negate => -left,
            Kind::Abs => magnitude(left),
            Kind::Add => left + right,
            Kind::Subtract => left - right,
            Kind::Multiply => left * right,
            Kind::Min => left.min(right).clone(),
            Kind::Max => left.max(right).clone(),
            Kind::Divide => (!right.is_zero()).then(|| left / right)?,
            Kind::Remainder => remainder()?,
            Kind::Quotient => (left - remainder()?) / right,
            Kind::Power => {
                let exponent = usize::try_from(magnitude(right).numerator())
                    .ok()
                    .filter(|&whole| right.is_int() && whole <= LARGEST_EXPONENT)?;
                let power = (0..exponent).fold(Rational::ONE, |power, _| power * left);
                return if *right < Rational::ZERO { Kind::Divide.apply(&[Rational::ONE, power]) } else { Some(power) };
            }
            _ => return None,
        })
    }
}
