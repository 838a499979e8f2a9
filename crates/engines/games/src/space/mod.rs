//! Sets of values for bits and numbers. Each is a decision diagram whose variables are bits and [`Bound`]s.

mod eliminating;
mod solving;

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;
use fusee_core::Turn;
use fusee_diagrams::{Bdd, Kernel, Store, Upkeep, Variable};

use crate::arithmetic::{Bound, Inequality, Polynomial, Symbol, Values};
use crate::stop::Attempt;
use crate::z3::Solver;

pub type Replacements = HashMap<Variable, Bdd>;
/// In their order, so that those on one form are neighbours.
pub type Bounds = Vec<(Rc<Bound>, Variable)>;

pub struct Space<'a> {
    pub kernel: Kernel<'a>,
    pub solver: Solver<'a>,
    variables: HashMap<Rc<Bound>, Variable>,
    bounds: HashMap<Variable, Rc<Bound>>,
    bits: Vec<Variable>,
    /// The set of `bits`, once it has been needed.
    all_bits: Option<Bdd>,
    /// For a symbol and the bounds that read it, what they become at each value that is worth trying.
    trials: HashMap<(Symbol, Vec<Variable>), Rc<[Replacements]>>,
}

/// Bits and numbers that are chosen together.
pub struct Group {
    pub bits: Vec<Variable>,
    set: Bdd,
    pub symbols: Vec<Symbol>,
}

/// Values for some bits and numbers.
#[derive(Clone, Default)]
pub struct Point {
    pub bits: HashMap<Variable, bool>,
    pub numbers: Values,
}

impl<'a> Space<'a> {
    pub fn new(turn: &'a Turn<'a>) -> Self {
        // The rounds that a game keeps are many nodes, but no sign of a bad order. Only an operation that blows up is.
        // Each round builds on cached results of the last, which are garbage and are costly to lose.
        let upkeep = Upkeep { first_sifting: usize::MAX, room: 16, ..Upkeep::new(true) };
        let kernel = Kernel::new(Store::new(Vec::new(), upkeep), turn);
        let (variables, bounds, bits, all_bits, trials) = Default::default();
        Self { kernel, solver: Solver::new(turn), variables, bounds, bits, all_bits, trials }
    }

    pub fn add_bit(&mut self) -> Variable {
        let bit = self.kernel.add_pair();
        self.bits.push(bit);
        self.all_bits = None;
        bit
    }

    pub fn variable_of(&mut self, bound: Bound) -> Variable {
        *self.variables.entry(Rc::new(bound)).or_insert_with_key(|bound| {
            let variable = self.kernel.add_pair();
            self.bounds.insert(variable, bound.clone());
            variable
        })
    }

    pub fn bound_of(&self, variable: Variable) -> Option<&Bound> {
        self.bounds.get(&variable).map(Rc::as_ref)
    }

    pub fn group(&mut self, bits: Vec<Variable>, symbols: Vec<Symbol>) -> Group {
        Group { set: self.kernel.set_of(bits.iter().copied()), bits, symbols }
    }

    /// `value < 0`, or `<=`.
    pub fn below_zero(&mut self, value: &Polynomial, is_inclusive: bool) -> Bdd {
        match Inequality::below_zero(value, is_inclusive) {
            Inequality::Constant(holds) => Bdd::FALSE.negated_if(holds),
            Inequality::Bound { bound, is_negated } => {
                let variable = self.variable_of(bound);
                self.kernel.variable(variable).negated_if(is_negated)
            }
        }
    }

    pub fn bounds_in(&mut self, set: &Bdd) -> Bounds {
        if self.bounds.is_empty() {
            return Vec::new();
        }
        let support = self.kernel.support(set).into_iter();
        let mut bounds: Bounds =
            support.filter_map(|variable| Some((self.bounds.get(&variable)?.clone(), variable))).collect();
        bounds.sort();
        bounds
    }

    /// That each bound so far implies the next on its form. This is always so, but a conjunction that starts from it
    /// does not grow with combinations that cannot occur.
    pub fn order_of_bounds(&mut self) -> Attempt<Bdd> {
        let sorted = Vec::from_iter(BTreeMap::from_iter(self.variables.clone()));
        let steps = sorted.windows(2).filter(|pair| pair[0].0.form == pair[1].0.form);
        let implications = steps.map(|pair| !&self.kernel.cube([(pair[0].1, true), (pair[1].1, false)])).collect();
        Ok(self.kernel.all(implications)?)
    }

    /// The same set, without the bounds that part regions of their form in which it is alike.
    pub fn tidied(&mut self, set: &Bdd) -> Attempt<Bdd> {
        let mut set = set.clone();
        let bounds = self.bounds_in(&set);
        for family in bounds.chunk_by(|one, other| one.0.form == other.0.form).filter(|family| family.len() > 1) {
            let mut region: Replacements = family.iter().map(|&(_, variable)| (variable, Bdd::FALSE)).collect();
            let mut above = self.kernel.compose(&set, &region)?;
            let mut rebuilt = above.clone();
            for &(_, variable) in family.iter().rev() {
                region.insert(variable, Bdd::TRUE);
                let below = self.kernel.compose(&set, &region)?;
                if below != above {
                    let bound = self.kernel.variable(variable);
                    rebuilt = self.kernel.choose(&bound, &below, &rebuilt)?;
                    above = below;
                }
            }
            set = rebuilt;
        }
        Ok(set)
    }

    /// Puts in the values that the point has.
    pub fn fixed(&mut self, set: &Bdd, point: &Point) -> Attempt<Bdd> {
        let mut bits = vec![None; self.kernel.variables()];
        point.bits.iter().for_each(|(&bit, &value)| bits[bit as usize] = Some(value));
        let set = self.kernel.cofactor(set, &bits)?;
        let mut replacements = Replacements::default();
        for (bound, variable) in if point.numbers.is_empty() { Vec::new() } else { self.bounds_in(&set) } {
            let excess = bound.excess().substituted(&|symbol| Some(point.numbers.get(&symbol)?.clone().into()));
            replacements.insert(variable, self.below_zero(&excess, bound.is_inclusive));
        }
        Ok(self.kernel.compose(&set, &replacements)?)
    }

    /// What has no value counts as false, or as 0.
    pub fn contains(&self, set: &Bdd, point: &Point) -> bool {
        self.kernel.evaluate(set, |variable| match point.bits.get(&variable) {
            Some(&value) => value,
            None => self.bound_of(variable).is_some_and(|bound| bound.holds(&point.numbers)),
        })
    }
}
