//! Quotients of polynomials. Comparing one takes no division, and is often linear.

use fusee_core::Rational;

use super::Polynomial;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fraction {
    pub numerator: Polynomial,
    /// It is 1 if it is constant.
    pub denominator: Polynomial,
}

impl From<Polynomial> for Fraction {
    fn from(numerator: Polynomial) -> Self {
        Self { numerator, denominator: Rational::ONE.into() }
    }
}

impl Fraction {
    pub fn as_polynomial(&self) -> Option<&Polynomial> {
        self.denominator.as_constant().map(|_| &self.numerator)
    }

    pub fn as_constant(&self) -> Option<Rational> {
        self.as_polynomial()?.as_constant()
    }

    pub fn negated(&self) -> Self {
        Self { numerator: self.numerator.negated(), denominator: self.denominator.clone() }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let numerator = self.numerator.times(&other.denominator).plus(&other.numerator.times(&self.denominator));
        Self { numerator, denominator: self.denominator.times(&other.denominator) }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn times(&self, other: &Self) -> Self {
        let numerator = self.numerator.times(&other.numerator);
        Self { numerator, denominator: self.denominator.times(&other.denominator) }
    }

    /// Gives nothing for the constant 0.
    pub fn inverse(&self) -> Option<Self> {
        match self.numerator.as_constant() {
            Some(zero) if zero.is_zero() => None,
            Some(value) => Some(self.denominator.scaled(&(Rational::ONE / value)).into()),
            None => Some(Self { numerator: self.denominator.clone(), denominator: self.numerator.clone() }),
        }
    }
}
