//! The values that clocks are compared with and set to.
//!
//! Where such a value is computed, its declared range is mostly far too wide to abstract with. So a search assumes the
//! values that have been seen, and starts again when it meets a larger one.

use std::collections::BTreeSet;

use crate::zone::Constraint;

const CHEAP_RESTARTS: u32 = 12;
const CHEAP_SECONDS: f64 = 0.3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Knowledge {
    /// The largest constant that each clock is compared with.
    pub constants: Vec<i64>,
    /// The largest value that a clock is set to.
    pub reset: i64,
    /// One of each constraint on two clocks and its negation.
    pub diagonals: BTreeSet<Constraint>,
    restarts: u32,
}

impl Knowledge {
    pub fn new(clocks: usize) -> Self {
        Self { constants: vec![0; clocks], reset: 0, diagonals: BTreeSet::new(), restarts: 0 }
    }

    /// Returns whether this is news. The diagonal constraints themselves matter only to a search that `splits`.
    #[inline]
    pub fn learn_test(&mut self, test: Constraint, splits: bool) -> bool {
        let constant = match (test.left, test.right) {
            (_, 0) => test.constant(),
            (0, _) => -test.constant(),
            _ => test.constant().abs(),
        };
        let mut news = splits && test.is_diagonal() && self.diagonals.insert(test.min(test.negated()));
        for clock in [test.left, test.right] {
            if clock != 0 && constant > self.constants[clock as usize] {
                (self.constants[clock as usize], news) = (constant, true);
            }
        }
        news
    }

    #[inline]
    pub fn learn_reset(&mut self, value: i32) -> bool {
        let news = i64::from(value) > self.reset;
        self.reset = self.reset.max(value.into());
        news
    }

    pub fn merge(&mut self, other: &Self) {
        self.constants.iter_mut().zip(&other.constants).for_each(|(old, &new)| *old = new.max(*old));
        self.reset = self.reset.max(other.reset);
        self.diagonals.extend(&other.diagonals);
    }

    /// Gives the clocks that can change places the same constant.
    pub fn share_among(&mut self, pairs: impl Iterator<Item = [u32; 2]> + Clone) {
        while let Some(pair) =
            pairs.clone().find(|&[one, other]| self.constants[one as usize] != self.constants[other as usize])
        {
            let [one, other] = pair.map(|clock| clock as usize);
            let largest = self.constants[one].max(self.constants[other]);
            (self.constants[one], self.constants[other]) = (largest, largest);
        }
    }

    /// Takes what a search has learned before it starts again. Once restarts have become costly, it assumes more.
    pub fn grow(&mut self, learned: &Self, seconds: f64) {
        let grown = self.constants.iter().zip(&learned.constants).filter(|(old, new)| new > old);
        let (largest, reset) = (grown.map(|(_, &new)| new).max().unwrap_or(0), self.reset);
        self.merge(learned);
        self.restarts += 1;
        if self.restarts > CHEAP_RESTARTS || self.restarts > 1 && seconds > CHEAP_SECONDS {
            self.constants.iter_mut().for_each(|constant| *constant = (*constant).max(2 * largest));
            self.reset <<= u32::from(self.reset > reset);
        }
    }
}
