//! Which trigger a violation belongs to.

use fusee_core::Rational;
use fusee_requirements::{Clock, Duration, Sentence, Timing};

use crate::Claim;

#[derive(Clone, Copy)]
pub enum Blame {
    Latest,
    /// Of those that wait for the response, the first has the nearest deadline.
    FirstWaiting,
    /// That if the response is late, and the latest if it is early.
    FirstWaitingOrLatest,
    StepsBack(u64),
}

impl Blame {
    pub fn of(sentence: &Sentence, clock: Clock) -> Self {
        match (sentence.timing.as_ref().unwrap_or(&Timing::Eventually), Claim::is_only(sentence)) {
            (Timing::Eventually | Timing::Within(_), false) => Self::FirstWaiting,
            (Timing::Always | Timing::Never | Timing::For(_), true) => Self::FirstWaiting,
            (Timing::After(_), false) => Self::FirstWaitingOrLatest,
            (Timing::After(duration), true) if let Some(steps) = whole_steps(duration, clock) => {
                Self::StepsBack(steps.saturating_add(1))
            }
            (Timing::Next, _) => Self::StepsBack(1),
            _ => Self::Latest,
        }
    }
}

/// With time stamps, only ticks are a number of steps.
pub fn whole_steps(Duration { amount, unit, .. }: &Duration, clock: Clock) -> Option<u64> {
    let steps = match (clock, unit.nanoseconds()) {
        (Clock::Stamps, Some(_)) => return None,
        (Clock::Regular(tick), Some(unit)) => amount * Rational::from(unit) / Rational::from(tick),
        _ => amount.clone(),
    };
    steps.floor().try_into().ok()
}
