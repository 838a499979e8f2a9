//! The few ways to look along a run, of which all temporal operators are made.

use std::collections::VecDeque;

use fusee_requirements::Window;
use fusee_signals::Bits;

/// Only `Chain` and `Timed` read the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// The goal holds exactly this many steps away.
    Shift(u64),
    /// It holds at most this many steps away.
    Within(u64),
    /// It holds any number of steps away, and the way holds up to there.
    Chain,
    /// The same, at a time in this window.
    Timed(Window),
}

/// What a look back keeps from one block to the next. It is never more than its bound covers.
#[derive(Default)]
pub struct Memory {
    /// The steps to come that an earlier goal covers.
    covered: u64,
    /// The goals that are still to be shifted in.
    history: Bits,
    /// The times of the goals that the way links to now. Only the first can have reached the window.
    goals: VecDeque<u64>,
}

impl Memory {
    pub fn clear(&mut self) {
        self.covered = 0;
        self.history.truncate(0);
        self.goals.clear();
    }

    /// Takes the next block, which is not empty.
    pub fn look_back(&mut self, reach: Reach, way: &Bits, goal: &Bits, times: &[u64], out: &mut Bits) {
        match reach {
            Reach::Shift(steps) => self.shift(steps, goal, out),
            Reach::Within(steps) => self.within(steps, goal, out),
            Reach::Chain => self.chain(way, goal, out),
            Reach::Timed(window) => self.timed(window, way, goal, times, out),
        }
    }

    fn shift(&mut self, steps: u64, goal: &Bits, out: &mut Bits) {
        let len = goal.len();
        self.history.append(goal, 0..len);
        let steps = usize::try_from(steps).unwrap_or(usize::MAX);
        let end = self.history.len().saturating_sub(steps);
        out.fill(len.saturating_sub(end), false);
        out.append(&self.history, end.saturating_sub(len)..end);
        // Copying only when most is out of date keeps the cost of a step independent of the bound.
        if end > steps.max(4096) {
            self.history = self.history.slice(end..self.history.len());
        }
    }

    fn within(&mut self, steps: u64, goal: &Bits, out: &mut Bits) {
        let (mut covered, mut left) = (self.covered, goal.len() as u64);
        let words = goal.words().iter().map(|&word| {
            let (width, inherited) = (left.min(64), if covered < 64 { (1 << covered) - 1 } else { u64::MAX });
            left -= width;
            covered = match word.checked_ilog2() {
                Some(latest) => steps.saturating_sub(width - 1 - u64::from(latest)),
                None => covered.saturating_sub(width),
            };
            inherited | smeared(word, steps)
        });
        out.assign(goal.len(), words);
        self.covered = covered;
    }

    /// A goal makes a carry, and the way passes it on, as in an adder.
    fn chain(&mut self, way: &Bits, goal: &Bits, out: &mut Bits) {
        let mut carry = self.covered;
        let words = way.words().iter().zip(goal.words()).map(|(&way, &goal)| {
            let either = way | goal;
            let carries = either.wrapping_add(goal).wrapping_add(carry) ^ either ^ goal;
            let word = goal | way & carries;
            carry = word >> 63;
            word
        });
        out.assign(goal.len(), words);
        self.covered = out.get(goal.len() - 1).into();
    }

    fn timed(&mut self, window: Window, way: &Bits, goal: &Bits, times: &[u64], out: &mut Bits) {
        let goals = &mut self.goals;
        out.assign_each(goal.len(), |step| {
            let now = times[step];
            if !way.get(step) {
                goals.clear();
            }
            if goal.get(step) && goals.back() != Some(&now) {
                goals.push_back(now);
            }
            while goals.get(1).is_some_and(|then| now - then >= window.first) {
                goals.pop_front();
            }
            goals.front().is_some_and(|then| window.contains(now - then))
        });
    }
}

/// Each bit also sets this many above it.
#[inline]
fn smeared(mut word: u64, steps: u64) -> u64 {
    if steps >= 63 {
        return word | word.wrapping_neg();
    }
    let mut done = 0;
    while done < steps {
        let more = (done + 1).min(steps - done);
        word |= word << more;
        done += more;
    }
    word
}

/// On a whole run, whose last `period` steps repeat for ever. It is a look back on the mirror image.
pub fn look_ahead(reach: Reach, way: &Bits, goal: &Bits, times: &[u64], period: usize) -> Bits {
    let len = goal.len();
    // The nearest goal, if there is one, is at most one more lap away.
    let with_lap = |bits: &Bits| {
        let mut bits = bits.clone();
        bits.repeat_to(period, len + period);
        bits
    };
    if let Reach::Shift(steps) = reach {
        let start = (len - period) as u64;
        let first = if steps < start { steps } else { start + (steps - start) % period as u64 };
        let mut shifted = with_lap(goal).slice(first as usize..len + period);
        shifted.repeat_to(period, len);
        shifted.truncate(len);
        return shifted;
    }
    let times: Vec<u64> = match (reach, times.last()) {
        (Reach::Timed(_), Some(end)) => (0..len + period).rev().map(|step| end - times[step.min(len - 1)]).collect(),
        _ => Vec::new(),
    };
    let mut out = Bits::default();
    Memory::default().look_back(reach, &with_lap(way).reversed(), &with_lap(goal).reversed(), &times, &mut out);
    out.slice(period..len + period).reversed()
}
