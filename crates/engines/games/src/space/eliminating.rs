//! Quantifies numbers.
//!
//! As a number grows, each bound that is linear in it changes once. So if any value is in a set, one of these is: a very
//! low one, or one at which a bound has just changed. Those are substituted in turn (the method of Loos and
//! Weispfenning). What that does not cover goes to z3.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fusee_core::Rational;
use fusee_diagrams::Bdd;

use super::{Bounds, Group, Replacements, Space};
use crate::arithmetic::{Bound, Polynomial, Symbol};
use crate::stop::Attempt;
use crate::z3;

/// A diagram with this many nodes is not worth tidying.
const SMALL: usize = 200;

/// Of a bound that is linear in the symbol, and for an integer, has a whole value where it changes.
fn slope(bound: &Bound, symbol: Symbol) -> Option<&Rational> {
    let is_unit = |slope: &Rational| bound.form.has_whole_factors() && (slope * slope).is_one();
    bound.form.slope(symbol).filter(|slope| !symbol.is_whole || is_unit(slope))
}

/// For each bound that reads the symbol, which substitution must cover: the value at which its sides are equal, and
/// whether it holds below that.
pub(super) fn roots(bounds: &Bounds, symbol: Symbol) -> impl Iterator<Item = (usize, Polynomial, bool)> {
    bounds.iter().enumerate().filter_map(move |(position, (bound, _))| {
        let slope = slope(bound, symbol)?;
        let root = Polynomial::from(symbol).minus(&bound.excess().scaled(&(Rational::ONE / slope)));
        Some((position, root, *slope > Rational::ZERO))
    })
}

/// Of the wanted symbols that substitution covers, the one that is likely to make the fewest new bounds.
pub(super) fn easiest(bounds: &Bounds, is_wanted: impl Fn(&Symbol) -> bool) -> Option<Symbol> {
    let mut costs = BTreeMap::new();
    for (bound, _) in bounds {
        let symbols = bound.form.symbols();
        for &symbol in symbols.iter().filter(|symbol| is_wanted(symbol)) {
            let (relations, all, is_covered) = costs.entry(symbol).or_insert((0, 0, true));
            *relations += usize::from(symbols.len() > 1);
            *all += 1;
            *is_covered &= slope(bound, symbol).is_some();
        }
    }
    let covered = costs.into_iter().filter(|&(_, (.., is_covered))| is_covered);
    covered.min_by_key(|&(_, (relations, all, _))| relations * all).map(|(symbol, _)| symbol)
}

impl Space<'_> {
    /// Where some values of the group are in both sets.
    pub fn exists(&mut self, group: &Group, one: &Bdd, other: &Bdd) -> Attempt<Bdd> {
        let mut set = self.kernel.and_exists(one, other, &group.set)?;
        while !group.symbols.is_empty() {
            set = self.tidied(&set)?;
            let bounds = self.bounds_in(&set);
            if let Some(symbol) = easiest(&bounds, |symbol| group.symbols.contains(symbol)) {
                set = self.without(&set, &bounds, symbol)?;
                continue;
            }
            let read: BTreeSet<Symbol> = bounds.iter().flat_map(|(bound, _)| bound.form.symbols()).collect();
            let left: Vec<Symbol> = group.symbols.iter().copied().filter(|symbol| read.contains(symbol)).collect();
            return if left.is_empty() { Ok(set) } else { z3::eliminate(self, &set, &left) };
        }
        Ok(set)
    }

    /// Where all values of the group are in the set.
    pub fn for_all(&mut self, group: &Group, set: &Bdd) -> Attempt<Bdd> {
        Ok(!&self.exists(group, &!set, &Bdd::TRUE)?)
    }

    /// Quantifies a symbol that [`easiest`] has given for the bounds of the set.
    pub(super) fn without(&mut self, set: &Bdd, bounds: &Bounds, symbol: Symbol) -> Attempt<Bdd> {
        let (mut found, mut roomy) = (Bdd::FALSE, 2 * self.kernel.size(set).max(SMALL));
        for trial in self.trials(bounds, symbol)?.iter() {
            let case = self.kernel.compose(set, trial)?;
            found = self.kernel.or(&found, &case)?;
            if found.is_true() {
                break;
            }
            // New bounds are in no order, so most of a large union is about combinations that cannot occur.
            if self.kernel.size(&found) > roomy {
                found = self.tidied(&found)?;
                roomy = roomy.max(2 * self.kernel.size(&found));
            }
        }
        Ok(found)
    }

    fn trials(&mut self, bounds: &Bounds, symbol: Symbol) -> Attempt<Rc<[Replacements]>> {
        let readers = bounds.iter().filter(|(bound, _)| bound.form.slope(symbol).is_some());
        let key = (symbol, readers.map(|&(_, variable)| variable).collect());
        if let Some(known) = self.trials.get(&key) {
            return Ok(known.clone());
        }
        let roots: Vec<_> = roots(bounds, symbol).collect();
        let lowest = roots.iter().map(|&(at, _, holds_below)| (bounds[at].1, Bdd::FALSE.negated_if(holds_below)));
        let mut trials: Vec<Replacements> = vec![lowest.collect()];
        for (changing, value, holds_below) in &roots {
            self.kernel.proceed()?;
            let changes_after = bounds[*changing].0.is_inclusive == *holds_below;
            let step = Rational::from(u8::from(changes_after && symbol.is_whole));
            let (value, is_just_after) = (value.plus(&step.into()), changes_after && !symbol.is_whole);
            let trial = roots.iter().map(|(at, root, holds_below)| {
                let (bound, variable) = &bounds[*at];
                let is_inclusive = if is_just_after { !holds_below } else { bound.is_inclusive };
                let excess = if *holds_below { value.minus(root) } else { root.minus(&value) };
                (*variable, self.below_zero(&excess, is_inclusive))
            });
            trials.push(trial.collect());
        }
        Ok(self.trials.entry(key).or_insert(trials.into()).clone())
    }
}
