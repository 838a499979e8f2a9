//! Bounded model checking and k-induction.

use std::borrow::Cow;

use fusee_core::{Exhausted, Turn};

use crate::safety::{Decision, Safety, Witness};
use crate::unroll::Unroller;

/// The paths from the initial states, one state longer at a time.
struct Paths<'a> {
    safety: &'a Safety,
    unroller: Unroller<'a>,
    length: usize,
}

impl<'a> Paths<'a> {
    fn new(safety: &'a Safety, is_initialised: bool) -> Self {
        Self { safety, unroller: Unroller::new(Cow::Borrowed(&safety.system), is_initialised), length: 0 }
    }

    /// Adds a state, after which the one before is not bad, and gives the literal that says that the new one is.
    fn extend(&mut self) -> i32 {
        if let Some(last) = self.length.checked_sub(1) {
            self.unroller.require(self.safety.moving, last);
            self.unroller.require(!self.safety.bad, last);
        }
        self.unroller.require(self.safety.always, self.length);
        self.length += 1;
        self.unroller.lit(self.safety.bad, self.length - 1)
    }

    /// Leaves out the lengths that another engine has cleared.
    fn next_witness(&mut self, turn: &Turn) -> Result<Option<Witness>, Exhausted> {
        let bad = self.extend();
        turn.proceed()?;
        if self.length > self.safety.cleared() && self.unroller.solve(&[bad], turn)? {
            let inputs = (0..self.length).map(|state| self.unroller.inputs(state)).collect();
            return Ok(Some(Witness { initial: self.unroller.first_state(), inputs }));
        }
        self.safety.clear(self.length);
        Ok(None)
    }
}

/// A shortest bad path, if one has fewer states than `limit`.
pub(crate) fn shortest_witness(safety: &Safety, limit: usize, turn: &Turn) -> Result<Option<Witness>, Exhausted> {
    if safety.cleared() + 1 >= limit {
        return Ok(None);
    }
    let mut paths = Paths::new(safety, true);
    (1..limit).find_map(|_| paths.next_witness(turn).transpose()).transpose()
}

/// Proves safety once no path, from whatever state, turns bad after as many good states as are known to come first.
pub(crate) fn induction(safety: &Safety, turn: &Turn) -> Result<Decision, Exhausted> {
    let (mut base, mut step) = (Paths::new(safety, true), Paths::new(safety, false));
    loop {
        let bad = step.extend();
        if !step.unroller.solve(&[bad], turn)? {
            return Ok(Decision::Safe);
        }
        while safety.cleared() < step.length {
            if let Some(witness) = base.next_witness(turn)? {
                return Ok(Decision::Unsafe(witness));
            }
        }
    }
}
