//! Infinite sequences of truth values that end in a loop, and the temporal operators on them.

use std::ops::Range;

use fusee_logic::Window;

/// A past operator is unrolled for as many steps as it looks back.
const LONGEST_UNROLLING: usize = 1 << 28;

/// After `values`, the last `period` of them repeat for ever. Sequences that are combined have the same period.
#[derive(Clone, Debug)]
pub(crate) struct Periodic {
    values: Vec<bool>,
    period: usize,
}

impl Periodic {
    pub fn new(mut values: Vec<bool>, period: usize) -> Self {
        while values.len() > period && values[values.len() - 1] == values[values.len() - 1 - period] {
            values.pop();
        }
        Self { values, period }
    }

    pub fn at(&self, step: usize) -> bool {
        let start = self.values.len() - self.period;
        self.values[if step < start { step } else { start + (step - start) % self.period }]
    }

    pub fn negated(&self) -> Self {
        Self { values: self.values.iter().map(|value| !value).collect(), period: self.period }
    }

    pub fn combine(&self, other: &Self, operator: impl Fn(bool, bool) -> bool) -> Self {
        Self::new(self.steps_with(other).map(|step| operator(self.at(step), other.at(step))).collect(), self.period)
    }

    /// The steps after which both only repeat.
    fn steps_with(&self, other: &Self) -> Range<usize> {
        0..self.values.len().max(other.values.len())
    }

    /// Tells for any step the first one from there on that has this value.
    pub fn next_with(&self, value: bool) -> impl Fn(usize) -> Option<usize> {
        let (start, period) = (self.values.len() - self.period, self.period);
        let matches: Vec<usize> = (0..self.values.len() + period).filter(|&step| self.at(step) == value).collect();
        move |step| {
            let skipped = step.saturating_sub(start) / period * period;
            matches.get(matches.partition_point(|&found| found < step - skipped)).map(|found| found + skipped)
        }
    }

    /// The earliest goal in the window is the best one, so only that is tried.
    pub fn until(&self, goal: &Self, window: Window) -> Self {
        let (next_goal, next_break) = (goal.next_with(true), self.next_with(false));
        let holds = |now: usize| {
            next_goal(now + window.first as usize).is_some_and(|reached| {
                is_within(reached - now, window) && next_break(now).is_none_or(|broken| reached <= broken)
            })
        };
        Self::new(self.steps_with(goal).map(holds).collect(), self.period)
    }

    /// Likewise the latest start in the window is the best one.
    pub fn since(&self, start: &Self, window: Window) -> Result<Self, String> {
        let memory = window.last.map_or(window.first as usize + self.period, |last| last as usize);
        if memory > LONGEST_UNROLLING {
            return Err(format!("a past operator looks back more than {LONGEST_UNROLLING} steps"));
        }
        let (mut last_start, mut last_break) = (None, None);
        let holds = |now: usize| {
            last_start = now.checked_sub(window.first as usize).filter(|&step| start.at(step)).or(last_start);
            last_break = if self.at(now) { last_break } else { Some(now) };
            last_start.is_some_and(|started| is_within(now - started, window)) && last_break <= last_start
        };
        Ok(Self::new((0..self.steps_with(start).end + memory).map(holds).collect(), self.period))
    }
}

fn is_within(distance: usize, window: Window) -> bool {
    window.last.is_none_or(|last| distance <= last as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_meet_their_definitions() {
        let sequence = |bits: usize, period| Periodic::new((0..4).map(|at| bits >> at & 1 == 1).collect(), period);
        let windows = [(0, None), (3, None), (1, Some(1)), (0, Some(2)), (2, Some(7)), (2, Some(1))];
        for (first, last) in windows {
            for case in 0..256 * 3 {
                let (hold, goal) = (sequence(case, case / 256 + 1), sequence(case >> 4, case / 256 + 1));
                let window = Window { first, last };
                let (until, since) = (hold.until(&goal, window), hold.since(&goal, window).unwrap());
                let distances = || first as usize..=last.unwrap_or(40) as usize;
                for now in 0..24 {
                    let ahead = |far| goal.at(now + far) && (now..now + far).all(|step| hold.at(step));
                    let back = |far| far <= now && goal.at(now - far) && (0..far).all(|ago| hold.at(now - ago));
                    assert_eq!((until.at(now), since.at(now)), (distances().any(ahead), distances().any(back)));
                }
            }
        }
    }
}
