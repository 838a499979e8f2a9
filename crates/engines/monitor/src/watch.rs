//! Keeps the few steps that explain a verdict, while the rest of the run passes by.

use fusee_requirements::Expr;
use fusee_signals::Number;

use crate::Values;

/// The positions of a monitor's formulas. Its variables come after them.
#[derive(Clone, Copy)]
pub enum Part {
    Verdict,
    Harm,
    Inside,
    Start,
    Trigger,
    /// A trigger still waits for the response.
    Waiting,
    /// A trigger that finds no other one waiting.
    Opener,
}

pub const PARTS: usize = Part::Opener as usize + 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub step: u64,
    /// In nanoseconds since the first step.
    pub time: Option<u64>,
    /// Those of [`Claim::variables`](crate::Claim).
    pub values: Vec<Number>,
}

#[derive(Default)]
pub struct Watch {
    /// For each part from `Harm` on, the last step at which it was true, up to the first harm.
    latest: [Option<Moment>; PARTS],
    pub doubt: Option<(Expr, Moment)>,
}

impl Moment {
    /// A step of which nothing else is known.
    pub fn bare(step: u64) -> Self {
        Self { step, time: None, values: Vec::new() }
    }

    pub(crate) fn of(values: &Values, step: usize, variables: usize) -> Self {
        Self {
            step: values.offset() + step as u64,
            time: values.time(step),
            values: (PARTS..PARTS + variables).map(|position| values.at(position, step)).collect(),
        }
    }
}

impl Watch {
    pub fn latest(&self, part: Part) -> Option<&Moment> {
        self.latest[part as usize].as_ref()
    }

    /// Only the first `steps` of the block count. A trigger at the step of the harm may be `innocent` of it.
    pub fn observe(&mut self, values: &Values, steps: usize, variables: usize, innocent: bool) {
        let moment = |step| Moment::of(values, step, variables);
        if self.doubt.is_none() {
            self.doubt = values.first_doubt().map(|(step, atom)| (atom.clone(), moment(step)));
        }
        if self.latest(Part::Harm).is_some() {
            return;
        }
        let harm = values.sure(Part::Harm as usize).and_then(|harm| harm.first()).filter(|&step| step < steps);
        for part in Part::Harm as usize..PARTS {
            let is_spared = innocent && harm.is_some() && part == Part::Trigger as usize;
            let end = harm.unwrap_or(steps - 1).checked_sub(is_spared.into());
            if let Some(step) = end.and_then(|end| values.sure(part)?.latest(end)) {
                self.latest[part] = Some(moment(step));
            }
        }
    }
}
