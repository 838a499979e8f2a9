//! Conditions whose truth changes as time passes, and when it next does.

pub use fusee_program::slack;
use fusee_program::{Address, Interval, Line, Operator, Routine, Runner, Stop};

use crate::run::{Trouble, trouble};

/// A value that an integrator gives is right to this share, and counts as zero within it.
pub const NEARLY_ZERO: f64 = 1e-9;

/// An instant, or the delay just after it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Moment {
    pub time: f64,
    pub is_after: bool,
}

impl Moment {
    pub const NEVER: Self = Self::at(f64::INFINITY);

    pub const fn at(time: f64) -> Self {
        Self { time, is_after: false }
    }

    /// Whether a delay up to this time gets there.
    #[inline]
    pub fn is_reached_by(self, end: f64) -> bool {
        self.time.is_finite()
            && if self.is_after { self.time + slack(self.time) < end } else { self.time <= end + slack(self.time) }
    }

    pub fn earliest(self, other: Self) -> Self {
        if other < self { other } else { self }
    }
}

/// A time that is a short decimal but for rounding becomes that, so that a period such as 0.1 does not drift.
#[inline]
pub fn tidied(time: f64) -> f64 {
    let millionths = (time * 1e6 + 0.5) as i64 as f64;
    if (time * 1e6 - millionths).abs() <= 8.0 * f64::EPSILON * millionths { millionths / 1e6 } else { time }
}

#[derive(Clone, Copy)]
pub enum Whole {
    Fixed(i32),
    Computed(Routine),
}

#[derive(Clone, Copy)]
pub enum Real {
    Fixed(f64),
    Computed(Routine),
}

impl Whole {
    #[inline]
    pub fn may_be(self, wanted: i32) -> bool {
        !matches!(self, Self::Fixed(value) if value != wanted)
    }

    #[inline]
    pub fn value(self, runner: &mut Runner) -> Result<i32, Stop> {
        match self {
            Self::Fixed(value) => Ok(value),
            Self::Computed(routine) => runner.run(routine),
        }
    }
}

impl Real {
    #[inline]
    pub fn value(self, runner: &mut Runner) -> Result<f64, Stop> {
        match self {
            Self::Fixed(value) => Ok(value),
            Self::Computed(routine) => runner.run_real(routine),
        }
    }
}

/// Whether a comparison holds for a difference that is negative, zero, positive or NaN.
#[derive(Clone, Copy)]
pub struct Signs([bool; 4]);

impl Signs {
    pub fn of(operator: Operator) -> Self {
        let [below, at, above] = [-1, 0, 1].map(|difference| operator.apply(difference, 0) == Ok(1));
        Self([below, at, above, operator == Operator::Unequal])
    }
}

pub enum Condition {
    /// A delay does not change it.
    Data(Whole),
    /// Compares a sum of clocks, each with a factor, and a number with zero. It is solved exactly.
    Linear(Box<[(Whole, Real)]>, Real, Signs),
    /// Compares one of the curves with zero. Its sign is taken to stay until the integrator finds that it changes.
    Curved(usize, Signs),
    Not(Box<Self>),
    All(Box<[Self]>),
    /// Holds for each value of a cell.
    Each(Address, Interval, Box<Self>),
}

/// The sign of a curve now and just after, as a position in [`Signs`].
pub type Trend = [usize; 2];

/// The sign of NaN.
pub const UNORDERED: usize = 3;

pub fn sign(value: f64) -> usize {
    if value.is_nan() { UNORDERED } else { usize::from(value >= -NEARLY_ZERO) + usize::from(value > NEARLY_ZERO) }
}

pub struct Solver<'s, 'a> {
    pub runner: &'s mut Runner<'a>,
    pub trends: &'s [Trend],
}

impl Solver<'_, '_> {
    /// The first moment from `from` on at which the condition has this truth value.
    #[inline(always)]
    pub fn first(&mut self, condition: &Condition, truth: bool, from: Moment) -> Result<Moment, Trouble> {
        match condition {
            Condition::Data(value) => Ok(if (value.value(self.runner)? != 0) == truth { from } else { Moment::NEVER }),
            _ => self.solve(condition, truth, from),
        }
    }

    fn solve(&mut self, condition: &Condition, truth: bool, from: Moment) -> Result<Moment, Trouble> {
        match condition {
            Condition::Data(_) => self.first(condition, truth, from),
            Condition::Linear(clocks, rest, Signs(signs)) => {
                let rest = rest.value(self.runner)?;
                let (mut sum, mut speeds) = (Line { error: slack(rest) - slack(0.0), ..Line::new(rest, 0.0) }, 0.0);
                for &(clock, factor) in clocks {
                    let (clock, factor) = (clock.value(self.runner)?, factor.value(self.runner)?);
                    let Line { offset, rate, error } = self.runner.world().line(clock);
                    sum.offset += factor * offset;
                    sum.rate += factor * rate;
                    sum.error += factor.abs() * error;
                    speeds += (factor * rate).abs();
                }
                if sum.offset.is_nan() {
                    return trouble("a clock is compared with NaN".into(), None);
                }
                let doubt = sum.error + speeds * slack(from.time);
                let [below, at, above, _] = signs.map(|holds| holds == truth);
                Ok(if sum.rate == 0.0 || sum.offset.is_infinite() {
                    let is_zero = sum.offset.abs() <= doubt.min(f64::MAX);
                    if is_zero && at || !is_zero && [below, above][usize::from(sum.offset > 0.0)] {
                        from
                    } else {
                        Moment::NEVER
                    }
                } else {
                    let phases = if sum.rate > 0.0 { [below, at, above] } else { [above, at, below] };
                    let is_now = (sum.offset + sum.rate * from.time).abs() <= doubt;
                    around(if is_now { from.time } else { -sum.offset / sum.rate }, phases, from)
                })
            }
            Condition::Curved(curve, Signs(signs)) => {
                let [now, later] = self.trends[*curve].map(|sign| signs[sign] == truth);
                Ok(around(self.runner.world().now, [false, now, later], from))
            }
            Condition::Not(operand) => self.first(operand, !truth, from),
            Condition::All(parts) => {
                self.all(parts.len(), truth, from, |this, part, from| this.first(&parts[part], truth, from))
            }
            Condition::Each(cell, range, body) => self.all(range.count() as usize, truth, from, |this, part, from| {
                this.runner.set(*cell, range.low + part as i32);
                this.first(body, truth, from)
            }),
        }
    }

    /// For a conjunction. A part is not evaluated if an earlier one settles the answer.
    fn all(
        &mut self,
        count: usize,
        truth: bool,
        mut from: Moment,
        first: impl Fn(&mut Self, usize, Moment) -> Result<Moment, Trouble>,
    ) -> Result<Moment, Trouble> {
        if !truth {
            let mut earliest = Moment::NEVER;
            for part in 0..count {
                earliest = earliest.earliest(first(self, part, from)?);
                if earliest == from {
                    break;
                }
            }
            return Ok(earliest);
        }
        let (mut agreed, mut part) = (0, 0);
        while agreed < count && from != Moment::NEVER {
            let next = first(self, part, from)?;
            (agreed, from, part) =
                (if next == from { agreed + 1 } else { 1 }, next, if part + 1 == count { 0 } else { part + 1 });
        }
        Ok(from)
    }
}

/// The first moment from `from` on that lies in a wanted phase: before a time, at it, or after it.
#[inline]
fn around(time: f64, [before, at, after]: [bool; 3], from: Moment) -> Moment {
    if from.time < time && before {
        from
    } else if from <= Moment::at(time) && at {
        Moment::at(time)
    } else if !after || time == f64::INFINITY {
        Moment::NEVER
    } else if from.time <= time {
        Moment { time, is_after: true }
    } else {
        from
    }
}
