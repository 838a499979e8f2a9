//! What a duration is in the steps of a run.

use fusee_core::{Diagnostic, Rational, Span};

use crate::{Sentence, Window};

/// Far more than any run has, and far enough from overflowing.
const LONGEST: u64 = 1 << 62;

#[derive(Clone, Debug, PartialEq)]
pub struct Duration {
    /// It is not negative.
    pub amount: Rational,
    pub unit: Unit,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    /// Always one step.
    Tick,
    Microsecond,
    Millisecond,
    Second,
    Minute,
    Hour,
}

impl Unit {
    pub fn nanoseconds(self) -> Option<u64> {
        match self {
            Self::Tick => None,
            Self::Microsecond => Some(1_000),
            Self::Millisecond => Some(1_000_000),
            Self::Second => Some(1_000_000_000),
            Self::Minute => Some(60_000_000_000),
            Self::Hour => Some(3_600_000_000_000),
        }
    }

    /// In the singular.
    pub fn name(self) -> &'static str {
        ["tick", "microsecond", "millisecond", "second", "minute", "hour"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// One of any unit is a step.
    Absent,
    /// The nanoseconds from each step to the next, which are not 0.
    Regular(u64),
    /// Each step has a time stamp, and none is earlier than the one before.
    Stamps,
}

/// A duration under a clock.
#[derive(Clone, Copy)]
pub(crate) struct Length {
    /// The most whole steps or nanoseconds that it holds.
    whole: u64,
    has_fraction: bool,
    pub is_timed: bool,
}

impl Length {
    fn window(self, first: u64, last: Option<u64>) -> Window {
        Window { first, last, is_timed: self.is_timed }
    }

    pub fn at_most(self) -> Window {
        self.window(0, Some(self.whole))
    }

    pub fn less(self) -> Window {
        self.at_least().first.checked_sub(1).map_or(self.window(1, Some(0)), |last| self.window(0, Some(last)))
    }

    pub fn at_least(self) -> Window {
        self.window(self.whole + u64::from(self.has_fraction), None)
    }

    pub fn more(self) -> Window {
        self.window(self.whole + 1, None)
    }

    /// Whether some step is sure to lie exactly this far on.
    pub fn is_met_exactly(self) -> bool {
        !self.is_timed && !self.has_fraction
    }
}

impl Clock {
    pub(crate) fn length(self, Duration { amount, unit, span }: &Duration) -> Result<Length, Diagnostic> {
        let refused = |message: &str| Diagnostic::error("duration", message).at(*span);
        let (exact, is_timed) = match (self, unit.nanoseconds()) {
            (Self::Regular(tick), Some(unit)) => (amount * Rational::from(unit) / Rational::from(tick), false),
            (Self::Stamps, Some(unit)) => (amount * Rational::from(unit), true),
            _ if amount.is_int() => (amount.clone(), false),
            (_, None) => return Err(refused("a number of ticks must be whole")),
            (Self::Absent, _) => return Err(refused("this is no whole number of steps").hint(ADVICE)),
        };
        let whole = u64::try_from(exact.floor()).ok().filter(|&whole| whole < LONGEST);
        Ok(Length {
            whole: whole.ok_or_else(|| refused("this duration is too long"))?,
            has_fraction: !exact.is_int(),
            is_timed,
        })
    }

    /// Fails if the sentences cannot be read together under this clock. Gives what must be said with their verdicts.
    pub fn admit<'a>(self, sentences: impl IntoIterator<Item = &'a Sentence>) -> Result<Option<String>, Diagnostic> {
        let mut durations = sentences.into_iter().filter_map(Sentence::duration);
        let (Self::Absent, Some(first)) = (self, durations.next()) else { return Ok(None) };
        match durations.find(|other| other.unit != first.unit) {
            Some(other) => {
                let message =
                    format!("{}s and {}s cannot be mixed without a clock", first.unit.name(), other.unit.name());
                Err(Diagnostic::error("units", message).at(other.span).hint(ADVICE))
            }
            None => Ok((first.unit != Unit::Tick)
                .then(|| format!("there is no clock, so a {} is one step", first.unit.name()))),
        }
    }
}

const ADVICE: &str =
    "say how long a step is: with --tick 10ms, a time column in a log, or --period 10ms for statecharts";
