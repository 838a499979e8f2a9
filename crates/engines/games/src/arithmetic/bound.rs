//! Comparisons in one normal form, so that those of the same quantity can be ordered.

use fusee_core::Rational;

use super::{Polynomial, Values};

/// `form < limit`, or `<=`. Of two bounds on one form, the lesser implies the greater.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bound {
    /// It has no offset. Its first coefficient is 1, or the least that makes all whole if the factors are.
    pub form: Polynomial,
    pub limit: Rational,
    /// Always so if the factors are whole.
    pub is_inclusive: bool,
}

pub enum Inequality {
    Constant(bool),
    Bound { bound: Bound, is_negated: bool },
}

impl Inequality {
    /// `value < 0`, or `<=`.
    pub fn below_zero(value: &Polynomial, is_inclusive: bool) -> Self {
        let offset = value.offset();
        let form = value.minus(&offset.clone().into());
        let Some(lead) = form.terms().next().map(|(_, coefficient)| coefficient.clone()) else {
            return Self::Constant(offset < Rational::ZERO || is_inclusive && offset.is_zero());
        };
        let is_negated = lead < Rational::ZERO;
        let (form, limit) = (form.scaled(&(Rational::ONE / &lead)), -offset / lead);
        let mut bound = Bound { form, limit, is_inclusive: is_inclusive != is_negated };
        if bound.form.has_whole_factors() {
            let scale = bound.form.denominator();
            let limit = bound.limit * &scale;
            let limit = if bound.is_inclusive { limit.floor() } else { limit.ceil() - 1 };
            bound = Bound { form: bound.form.scaled(&scale), limit: limit.into(), is_inclusive: true };
        }
        Self::Bound { bound, is_negated }
    }
}

impl Bound {
    /// What is below zero where the bound holds.
    pub fn excess(&self) -> Polynomial {
        self.form.minus(&self.limit.clone().into())
    }

    pub fn holds(&self, values: &Values) -> bool {
        let value = self.form.value(values);
        value < self.limit || self.is_inclusive && value == self.limit
    }
}
