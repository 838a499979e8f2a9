//! Sums of products.

use std::collections::{BTreeMap, BTreeSet};

use fusee_core::Rational;

/// A number that a player chooses, or that is kept from the step before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol {
    pub id: usize,
    pub is_whole: bool,
}

pub type Values = BTreeMap<Symbol, Rational>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Factor {
    Symbol(Symbol),
    Floor(Polynomial),
}

/// Each sorted product has its coefficient, which is not 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Polynomial(BTreeMap<Vec<Factor>, Rational>);

impl Factor {
    pub fn is_whole(&self) -> bool {
        !matches!(self, Self::Symbol(Symbol { is_whole: false, .. }))
    }
}

impl From<Rational> for Polynomial {
    fn from(value: Rational) -> Self {
        Self::sum([(Vec::new(), value)])
    }
}

impl From<Symbol> for Polynomial {
    fn from(symbol: Symbol) -> Self {
        Self::sum([(vec![Factor::Symbol(symbol)], Rational::ONE)])
    }
}

impl Polynomial {
    fn sum(terms: impl IntoIterator<Item = (Vec<Factor>, Rational)>) -> Self {
        let mut sum = BTreeMap::<_, Rational>::new();
        terms.into_iter().for_each(|(product, coefficient)| *sum.entry(product).or_default() += coefficient);
        sum.retain(|_, coefficient| !coefficient.is_zero());
        Self(sum)
    }

    pub fn terms(&self) -> impl Iterator<Item = (&[Factor], &Rational)> {
        self.0.iter().map(|(product, coefficient)| (&product[..], coefficient))
    }

    /// The term without factors.
    pub fn offset(&self) -> Rational {
        self.0.get(&Vec::new()).cloned().unwrap_or_default()
    }

    pub fn as_constant(&self) -> Option<Rational> {
        self.0.keys().all(Vec::is_empty).then(|| self.offset())
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::sum(self.0.clone().into_iter().chain(other.0.clone()))
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn negated(&self) -> Self {
        self.scaled(&Rational::NEG_ONE)
    }

    pub fn scaled(&self, scale: &Rational) -> Self {
        Self::sum(self.terms().map(|(product, coefficient)| (product.to_vec(), coefficient * scale)))
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::sum(self.terms().flat_map(|(left, one)| {
            other.terms().map(move |(right, two)| {
                let mut product = [left, right].concat();
                product.sort();
                (product, one * two)
            })
        }))
    }

    pub fn floor(&self) -> Self {
        match self.as_constant() {
            Some(value) => Rational::from(value.floor()).into(),
            None if self.has_whole_factors() && self.denominator().is_one() => self.clone(),
            None => Self::sum([(vec![Factor::Floor(self.clone())], Rational::ONE)]),
        }
    }

    /// Euclidean, by a divisor that is not 0.
    pub fn quotient(&self, divisor: &Rational) -> Self {
        let sign = if *divisor < Rational::ZERO { Rational::NEG_ONE } else { Rational::ONE };
        self.scaled(&(&sign / divisor)).floor().scaled(&sign)
    }

    pub fn remainder(&self, divisor: &Rational) -> Self {
        self.minus(&self.quotient(divisor).scaled(divisor))
    }

    /// The least number that makes all coefficients whole.
    pub fn denominator(&self) -> Rational {
        self.0.values().fold(Rational::ONE, |scale, one| Rational::from((one * &scale).denominator().clone()) * scale)
    }

    pub fn has_whole_factors(&self) -> bool {
        self.0.keys().flatten().all(Factor::is_whole)
    }

    pub fn is_linear(&self) -> bool {
        self.0.keys().all(|product| match &product[..] {
            [Factor::Floor(inner)] => inner.is_linear(),
            factors => factors.len() <= 1,
        })
    }

    pub fn symbols(&self) -> BTreeSet<Symbol> {
        self.0.keys().flat_map(|product| symbols_of(product)).collect()
    }

    /// The coefficient of a symbol that occurs alone, and nowhere else.
    pub fn slope(&self, symbol: Symbol) -> Option<&Rational> {
        let readers = self.0.keys().filter(|product| symbols_of(product).any(|read| read == symbol));
        self.0.get(&[Factor::Symbol(symbol)][..]).filter(|_| readers.count() == 1)
    }

    /// Replaces the symbols for which something is given, all at once.
    pub fn substituted(&self, replacement: &dyn Fn(Symbol) -> Option<Self>) -> Self {
        let replaced = |factor: &Factor| match factor {
            Factor::Symbol(symbol) => replacement(*symbol).unwrap_or_else(|| (*symbol).into()),
            Factor::Floor(inner) => inner.substituted(replacement).floor(),
        };
        Self::sum(self.terms().flat_map(|(product, coefficient)| {
            product.iter().fold(Self::from(coefficient.clone()), |term, factor| term.times(&replaced(factor))).0
        }))
    }

    /// A symbol without a value counts as 0.
    pub fn value(&self, values: &Values) -> Rational {
        let value = |factor: &Factor| match factor {
            Factor::Symbol(symbol) => values.get(symbol).cloned().unwrap_or_default(),
            Factor::Floor(inner) => inner.value(values).floor().into(),
        };
        self.terms().fold(Rational::ZERO, |sum, (product, coefficient)| {
            sum + product.iter().fold(coefficient.clone(), |term, factor| term * value(factor))
        })
    }
}

fn symbols_of(product: &[Factor]) -> impl Iterator<Item = Symbol> {
    product.iter().flat_map(|factor| match factor {
        Factor::Symbol(symbol) => BTreeSet::from([*symbol]),
        Factor::Floor(inner) => inner.symbols(),
    })
}
