//! Extends a trail to show why a CTL formula has its value, as far as one path can.

use fusee_circuit::Lit;
use fusee_logic::Ctl;

use crate::ctl::{Until, is_temporal};
use crate::kernel::Outcome;
use crate::model::Model;
use crate::trail::Trail;

/// Whether this value may rest on the existence of a path.
fn may_have_path(formula: &Ctl<Lit>, value: bool) -> bool {
    match formula {
        Ctl::ExistsUntil(..) => value,
        Ctl::ForAllUntil(..) => !value,
        Ctl::Not(operand) => may_have_path(operand, !value),
        Ctl::Iff(_) => is_temporal(formula),
        _ => formula.operands().iter().any(|operand| may_have_path(operand, value)),
    }
}

impl Model<'_> {
    /// The formula has this value in the last state. Tells whether it found a path to follow.
    pub fn explain(&mut self, trail: &mut Trail, formula: &Ctl<Lit>, value: bool) -> Outcome<bool> {
        match formula {
            _ if !may_have_path(formula, value) => Ok(false),
            Ctl::Not(operand) => self.explain(trail, operand, !value),
            Ctl::ExistsUntil(operands, _) | Ctl::ForAllUntil(operands, _) => {
                let until = self.operands_of(formula)?;
                for &operand in self.follow(trail, &until)? {
                    if self.explain(trail, &operands[operand], value)? {
                        break;
                    }
                }
                Ok(true)
            }
            _ => {
                for operand in formula.operands() {
                    let states = self.evaluate(operand, true)?;
                    let holds = self.ends_in(trail, &states)?;
                    if (holds == value || matches!(formula, Ctl::Iff(_))) && self.explain(trail, operand, holds)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    /// Follows a path that satisfies an existential until or breaks a universal one. Gives the operands that decide
    /// that in its last state.
    fn follow(&mut self, trail: &mut Trail, until: &Until) -> Outcome<&'static [usize]> {
        let mut stages = Vec::new();
        self.unwind(until, |step, states| stages.push((step, states.clone())))?;
        if stages.is_empty() {
            return Ok(&[]);
        }
        let (window, fair) = (until.window, self.fair()?);
        let counted = if until.is_universal { window.last.unwrap_or(window.first) } else { window.first };
        for step in 1..=counted {
            if !self.ends_in(trail, &until.before)? {
                return Ok(&[0]);
            }
            let (_, states) = &stages[stages.partition_point(|&(noted, _)| noted >= step) - 1];
            let into = self.kernel.and(&fair, &states.negated_if(until.is_universal))?;
            self.walk(trail, Lit::TRUE, &into)?;
        }
        if !until.is_universal {
            let within = self.kernel.or(&until.before, &until.goal)?;
            self.travel(trail, &within, &until.goal)?;
        } else if window.last.is_none() {
            let [doomed, endless] = self.escapes(until)?;
            if !self.ends_in(trail, &doomed)? {
                self.close_loop(trail, &endless, false)?;
                return Ok(&[]);
            }
            let [_, stuck] = self.waiting_and_stuck(until)?;
            self.travel(trail, &doomed, &stuck)?;
            return Ok(&[0, 1]);
        }
        Ok(&[1])
    }
}
