//! Finds out whether a set is empty, and picks members.

use std::collections::BTreeSet;

use fusee_core::Rational;
use fusee_diagrams::Bdd;

use super::eliminating::{easiest, roots};
use super::{Bounds, Group, Point, Space};
use crate::arithmetic::{Symbol, Values};
use crate::stop::{Attempt, Stop};
use crate::z3;

/// With more bounds that relate several symbols, z3 is faster than substitution.
const MOST_RELATIONS: usize = 12;

const NO_MEMBER: Stop = Stop::Bug("a move that should exist was not found");

impl Space<'_> {
    pub fn is_empty(&mut self, set: &Bdd) -> Attempt<bool> {
        let mut set = self.numbers_in(set)?;
        while !set.is_false() && !set.is_true() {
            let bounds = self.bounds_in(&set);
            let Some(symbol) = self.next_symbol(&bounds) else { return z3::is_empty(self, &set) };
            set = self.without(&set, &bounds, symbol)?;
        }
        Ok(set.is_false())
    }

    /// Gives the group values with which the point is in the set. Some must exist, and nothing else may be open.
    pub fn choose(&mut self, group: &Group, set: &Bdd, point: &mut Point) -> Attempt<()> {
        let mut set = self.fixed(set, point)?;
        if !group.symbols.is_empty() {
            let numbers = self.numbers_in(&set)?;
            let mut values = self.member(&numbers)?;
            point
                .numbers
                .extend(group.symbols.iter().map(|symbol| (*symbol, values.remove(symbol).unwrap_or_default())));
            set = self.fixed(&set, point)?;
        }
        if set.is_false() {
            return Err(NO_MEMBER);
        }
        let mut bits = vec![false; self.kernel.variables()];
        self.kernel.satisfy(&set, &mut bits);
        point.bits.extend(group.bits.iter().map(|&bit| (bit, bits[bit as usize])));
        Ok(())
    }

    /// The numbers that are in the set with some bits.
    fn numbers_in(&mut self, set: &Bdd) -> Attempt<Bdd> {
        let bits = self.all_bits.get_or_insert_with(|| self.kernel.set_of(self.bits.iter().copied()));
        Ok(self.kernel.and_exists(set, &Bdd::TRUE, bits)?)
    }

    /// The symbol to eliminate next, unless z3 should take over.
    fn next_symbol(&mut self, bounds: &Bounds) -> Option<Symbol> {
        let relations = bounds.iter().filter(|(bound, _)| bound.form.symbols().len() > 1).count();
        easiest(bounds, |_| true).filter(|_| relations <= MOST_RELATIONS || !self.solver.is_installed())
    }

    /// Of a set that reads no bits.
    fn member(&mut self, set: &Bdd) -> Attempt<Values> {
        let bounds = self.bounds_in(set);
        if bounds.is_empty() {
            return Ok(Values::new());
        }
        let Some(symbol) = self.next_symbol(&bounds) else { return z3::member(self, set) };
        let rest = self.without(set, &bounds, symbol)?;
        let mut point = Point { numbers: self.member(&rest)?, ..Point::default() };
        let roots = roots(&bounds, symbol).map(|(_, root, _)| root.value(&point.numbers)).collect();
        for value in samples(&roots).into_iter().filter(|value| value.is_int() || !symbol.is_whole) {
            point.numbers.insert(symbol, value);
            if self.contains(set, &point) {
                return Ok(point.numbers);
            }
        }
        Err(NO_MEMBER)
    }
}

/// The roots, and values from each stretch around them. Those that are easiest to read come first.
fn samples(roots: &BTreeSet<Rational>) -> Vec<Rational> {
    let mut samples = vec![Rational::ZERO];
    for root in roots {
        samples.extend([root.clone(), (root.ceil() - 1u8).into(), (root.floor() + 1u8).into()]);
    }
    for (low, high) in roots.iter().zip(roots.iter().skip(1)) {
        // A decimal, since a trace file has no fractions.
        let scales = std::iter::successors(Some(Rational::ONE), |scale| Some(scale * Rational::from(10u8)));
        samples.extend(scales.map(|scale| Rational::from((low * &scale).floor() + 1u8) / scale).find(|one| one < high));
    }
    let decimals = Rational::from(10u64.pow(15));
    samples.sort_by_cached_key(|value| {
        (!(value * &decimals).is_int(), value.denominator().clone(), value * value, -value)
    });
    samples
}
