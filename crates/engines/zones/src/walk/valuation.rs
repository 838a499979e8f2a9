//! Concrete clock values, and the delays after which constraints on them hold.

use fusee_timed::Clock;

use crate::zone::Constraint;

/// Time passes in whole ticks, of which a unit has this many. Every test on such values is exact.
pub(super) const UNIT: i64 = 1000;
pub(super) const FOR_EVER: i64 = i64::MAX;

/// The delays from `first` to `last`, in ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Delays {
    pub first: i64,
    pub last: i64,
}

impl Delays {
    pub const ALL: Self = Self { first: 0, last: FOR_EVER };
    pub const AT_ONCE: Self = Self { first: 0, last: 0 };

    pub fn and(self, other: Self) -> Option<Self> {
        let both = Self { first: self.first.max(other.first), last: self.last.min(other.last) };
        (both.first <= both.last).then_some(both)
    }

    /// The pieces that lie outside all the others.
    pub fn outside(self, others: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut cuts: Vec<_> = others.filter_map(|other| self.and(other)).collect();
        cuts.sort_unstable_by_key(|cut| cut.first);
        let (mut pieces, mut first) = (Vec::new(), self.first);
        for cut in cuts {
            pieces.extend((first < cut.first).then_some(Self { first, last: cut.first - 1 }));
            if cut.last == self.last {
                return pieces;
            }
            first = first.max(cut.last + 1);
        }
        pieces.push(Self { first, ..self });
        pieces
    }
}

/// The value of a clock is `offset + rate * now`, so a delay touches none.
#[derive(Clone, Copy)]
struct Line {
    offset: i64,
    rate: i64,
}

#[derive(Default)]
pub(super) struct Valuation {
    now: i64,
    lines: Vec<Line>,
    stopped: Vec<u32>,
    /// What [`Self::after`] has to put back.
    replaced: Vec<(u32, Line)>,
    /// Of all constraints so far, in ticks.
    pub largest_constant: i64,
}

impl Valuation {
    pub fn restart(&mut self, clocks: &[Clock]) {
        self.now = 0;
        self.stopped.clear();
        self.lines.clear();
        self.lines.push(Line { offset: 0, rate: 0 });
        self.lines.extend(clocks.iter().map(|clock| Line { offset: i64::from(clock.initial) * UNIT, rate: 1 }));
    }

    /// Whether one more delay might overflow.
    pub fn is_too_late(&self) -> bool {
        self.now > FOR_EVER / 16
    }

    fn value(&self, clock: u32) -> i64 {
        let Line { offset, rate } = self.lines[clock as usize];
        offset + rate * self.now
    }

    fn set(&mut self, clock: u32, value: i64, rate: i64) {
        self.lines[clock as usize] = Line { offset: value - rate * self.now, rate };
    }

    /// Those of the delays after which all the constraints hold.
    #[inline]
    pub fn narrow(&mut self, delays: Delays, constraints: &[Constraint]) -> Option<Delays> {
        constraints.iter().try_fold(delays, |delays, constraint| {
            let limit = constraint.constant() * UNIT;
            self.largest_constant = self.largest_constant.max(limit.abs());
            let room =
                limit - i64::from(constraint.is_strict()) - self.value(constraint.left) + self.value(constraint.right);
            match self.lines[constraint.left as usize].rate - self.lines[constraint.right as usize].rate {
                0 => (room >= 0).then_some(delays),
                1 => delays.and(Delays { first: 0, last: room }),
                _ => delays.and(Delays { first: -room, last: FOR_EVER }),
            }
        })
    }

    /// As [`Self::narrow`], if these clocks are set at the end of the delay.
    pub fn after(&mut self, resets: &[(u32, i32)], delays: Delays, constraints: &[Constraint]) -> Option<Delays> {
        for &(clock, value) in resets {
            self.replaced.push((clock, self.lines[clock as usize]));
            self.set(clock, i64::from(value) * UNIT, 0);
        }
        let narrowed = self.narrow(delays, constraints);
        self.replaced.drain(..).rev().for_each(|(clock, line)| self.lines[clock as usize] = line);
        narrowed
    }

    /// Lets the delay pass and sets some clocks. From then on, all run but the `stopped` ones.
    pub fn step(&mut self, delay: i64, resets: &[(u32, i32)], stopped: &[u32]) {
        self.now += delay;
        while let Some(clock) = self.stopped.pop() {
            self.set(clock, self.value(clock), 1);
        }
        resets.iter().for_each(|&(clock, value)| self.set(clock, i64::from(value) * UNIT, 1));
        stopped.iter().for_each(|&clock| self.set(clock, self.value(clock), 0));
        self.stopped.extend(stopped);
    }
}
