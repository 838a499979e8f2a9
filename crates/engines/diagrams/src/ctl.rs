//! Evaluates CTL formulas. Every set here lies inside the fair states, so every path through them extends to a fair one.

use fusee_circuit::Lit;
use fusee_logic::{Ctl, Window};

use crate::checker::CtlAnswer;
use crate::kernel::Direction::Backward;
use crate::kernel::{Bdd, Outcome};
use crate::model::Model;
use crate::trail::Trail;

/// An until with its operands evaluated.
pub struct Until {
    pub is_universal: bool,
    pub before: Bdd,
    pub goal: Bdd,
    pub window: Window,
}

pub fn is_temporal(formula: &Ctl<Lit>) -> bool {
    matches!(formula, Ctl::ExistsUntil(..) | Ctl::ForAllUntil(..)) || formula.operands().iter().any(is_temporal)
}

fn is_true(formula: &Ctl<Lit>) -> bool {
    *formula == Ctl::TRUE || *formula == Ctl::Atom(Lit::TRUE)
}

impl Model<'_> {
    pub fn check(&mut self, formula: &Ctl<Lit>) -> Outcome<CtlAnswer> {
        let mut starts = self.initial()?;
        if !self.is_always_fair() {
            let fair = self.fair()?;
            starts = self.kernel.and(&starts, &fair)?;
        }
        let trail = if starts.is_false() { None } else { self.witness(formula, false, &starts)? };
        let run = trail.map(|trail| self.run_along(&trail)).transpose()?;
        Ok(CtlAnswer { holds: run.is_none(), run, has_fair_start: !starts.is_false() })
    }

    /// Shows that the formula has this value in one of the fair initial states, if it has.
    fn witness(&mut self, formula: &Ctl<Lit>, value: bool, starts: &Bdd) -> Outcome<Option<Trail>> {
        let (mut trail, rest) = match (formula, value) {
            (Ctl::Not(operand), _) => return self.witness(operand, !value, starts),
            (Ctl::All(operands), false) | (Ctl::Any(operands), true) if is_temporal(formula) => {
                let mut trails = operands.iter().map(|operand| self.witness(operand, value, starts));
                return trails.find_map(Result::transpose).transpose();
            }
            // An outer `AG` asks only what is reachable, since a path to a fair state is fair all along.
            (Ctl::ExistsUntil(operands, Window::ALL), true) if is_true(&operands[0]) => {
                let target = self.states_where(&operands[1], true)?;
                let Some(path) = self.reach(&target)? else { return Ok(None) };
                (Trail::new(path), &operands[1])
            }
            _ => {
                let states = self.states_where(formula, value)?;
                let states = self.kernel.and(&states, starts)?;
                if states.is_false() {
                    return Ok(None);
                }
                (Trail::new(vec![self.pick(&states, None)]), formula)
            }
        };
        self.explain(&mut trail, rest, value)?;
        Ok(Some(trail))
    }

    /// As [`Self::evaluate`], but it may add unreachable states where that saves finding the reachable ones.
    fn states_where(&mut self, formula: &Ctl<Lit>, value: bool) -> Outcome<Bdd> {
        let universe = if self.is_always_fair() && !is_temporal(formula) { Bdd::TRUE } else { self.fair()? };
        self.evaluate_among(formula, value, &universe)
    }

    /// The fair states in which the formula has this value.
    pub fn evaluate(&mut self, formula: &Ctl<Lit>, value: bool) -> Outcome<Bdd> {
        let fair = self.fair()?;
        self.evaluate_among(formula, value, &fair)
    }

    fn evaluate_among(&mut self, formula: &Ctl<Lit>, value: bool, among: &Bdd) -> Outcome<Bdd> {
        let states = self.truth(formula, among)?;
        self.kernel.and(&states.negated_if(!value), among)
    }

    /// A function that is right in the states `among`, which are fair.
    fn truth(&mut self, formula: &Ctl<Lit>, among: &Bdd) -> Outcome<Bdd> {
        match formula {
            _ if among.is_false() => Ok(Bdd::FALSE),
            Ctl::Atom(lit) => self.function(*lit),
            Ctl::Not(operand) => Ok(!&self.truth(operand, among)?),
            Ctl::All(operands) | Ctl::Any(operands) => {
                let is_any = matches!(formula, Ctl::Any(_));
                let (temporal, plain): (Vec<_>, Vec<_>) = operands.iter().partition(|operand| is_temporal(operand));
                let plain = plain.iter().map(|operand| Ok(self.truth(operand, among)?.negated_if(is_any)));
                let plain = plain.collect::<Outcome<_>>()?;
                let mut undecided = self.kernel.all(plain)?;
                for operand in temporal {
                    undecided = self.kernel.and(&undecided, among)?;
                    undecided = self.evaluate_among(operand, !is_any, &undecided)?;
                }
                Ok(undecided.negated_if(is_any))
            }
            Ctl::Iff(operands) => {
                let (one, other) = (self.truth(&operands[0], among)?, self.truth(&operands[1], among)?);
                self.kernel.equal(&one, &other)
            }
            Ctl::ExistsUntil(..) | Ctl::ForAllUntil(..) => {
                let until = self.operands_of(formula)?;
                self.unwind(&until, |_, _| {})
            }
        }
    }

    pub fn operands_of(&mut self, formula: &Ctl<Lit>) -> Outcome<Until> {
        let (Ctl::ExistsUntil(operands, window) | Ctl::ForAllUntil(operands, window)) = formula else {
            unreachable!("only an until is asked for its operands")
        };
        let (before, goal) = (self.evaluate(&operands[0], true)?, self.evaluate(&operands[1], true)?);
        Ok(Until { is_universal: matches!(formula, Ctl::ForAllUntil(..)), before, goal, window: *window })
    }

    /// Where the until holds. Going back in time, `note` is told where the rest of it holds after so many steps. For a
    /// number of steps that is left out, the set is that of the next larger number.
    pub fn unwind(&mut self, until: &Until, mut note: impl FnMut(u32, &Bdd)) -> Outcome<Bdd> {
        let Window { first, last } = until.window;
        let mut states = match last {
            Some(last) if last < first => return Ok(Bdd::FALSE),
            Some(_) => until.goal.clone(),
            None if until.is_universal => {
                let [stuck, endless] = self.escapes(until)?;
                let (escaping, fair) = (self.kernel.or(&stuck, &endless)?, self.fair()?);
                self.kernel.and(&fair, &!&escaping)?
            }
            None => self.until(&until.before, &until.goal)?,
        };
        note(last.unwrap_or(first), &states);
        for (steps, arrived) in [(first..last.unwrap_or(first), &until.goal), (0..first, &Bdd::FALSE)] {
            for step in steps.clone().rev() {
                let going = self.one_earlier(until, &states)?;
                let earlier = self.kernel.or(&going, arrived)?;
                if earlier == states {
                    break;
                }
                states = earlier;
                note(step, &states);
            }
        }
        Ok(states)
    }

    fn one_earlier(&mut self, until: &Until, states: &Bdd) -> Outcome<Bdd> {
        if !until.is_universal {
            return self.step(Backward, states, &until.before);
        }
        let fair = self.fair()?;
        let others = self.kernel.and(&fair, &!states)?;
        let straying = self.step(Backward, &others, &until.before)?;
        self.kernel.and(&until.before, &!&straying)
    }

    /// The states that have not arrived, and those of them that may not go on.
    pub fn waiting_and_stuck(&mut self, until: &Until) -> Outcome<[Bdd; 2]> {
        let fair = self.fair()?;
        let waiting = self.kernel.and(&fair, &!&until.goal)?;
        let stuck = self.kernel.and(&waiting, &!&until.before)?;
        Ok([waiting, stuck])
    }

    /// The states with a path that gets stuck before the goal, and those with one that waits for ever.
    pub fn escapes(&mut self, until: &Until) -> Outcome<[Bdd; 2]> {
        let [waiting, stuck] = self.waiting_and_stuck(until)?;
        let able = self.kernel.and(&waiting, &until.before)?;
        Ok([self.until(&waiting, &stuck)?, self.always(&able, false)?])
    }
}
