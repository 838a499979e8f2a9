//! What a stochastic run has beside its memory: the time, real clocks and chance.

use rand::{RngExt, SeedableRng};
use rand_distr::{Beta, Distribution, Gamma, Normal, Poisson, Triangular, Weibull};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::Address;

/// The value of a clock is `offset + rate * now`, so a delay touches none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub offset: f64,
    pub rate: f64,
    /// By how much earlier rates may have left it off.
    pub error: f64,
}

impl Line {
    pub const fn new(offset: f64, rate: f64) -> Self {
        Self { offset, rate, error: 0.0 }
    }
}

/// Two times that differ by less than this are the same but for rounding.
#[inline]
pub fn slack(time: f64) -> f64 {
    64.0 * f64::EPSILON * (1.0 + time.abs())
}

#[derive(Clone, Debug)]
pub struct World {
    pub now: f64,
    lowest: Address,
    /// For each address from `lowest` on.
    lines: Vec<Line>,
    /// The clocks that have been given a value or another rate.
    pub touched: Vec<Address>,
    /// The rates that programs have stated. They take effect only through [`World::set_rate`].
    pub stated: Vec<(Address, f64)>,
    pub random: Xoshiro256PlusPlus,
}

impl World {
    pub fn new(clocks: std::ops::Range<Address>) -> Self {
        let lines = vec![Line::new(0.0, 1.0); clocks.len()];
        Self {
            now: 0.0,
            lowest: clocks.start,
            lines,
            touched: Vec::new(),
            stated: Vec::new(),
            random: Xoshiro256PlusPlus::seed_from_u64(0),
        }
    }

    #[inline]
    pub fn line(&self, clock: Address) -> Line {
        self.lines[(clock - self.lowest) as usize]
    }

    #[inline]
    pub fn line_mut(&mut self, clock: Address) -> &mut Line {
        &mut self.lines[(clock - self.lowest) as usize]
    }

    #[inline]
    pub fn value(&self, clock: Address) -> f64 {
        let Line { offset, rate, .. } = self.line(clock);
        offset + rate * self.now
    }

    /// The value for a program. One that is a short decimal but for rounding is that, so `x > 3` is false at `x == 3`.
    #[inline]
    pub fn reading(&self, clock: Address) -> f64 {
        let (Line { rate, error, .. }, value) = (self.line(clock), self.value(clock));
        if rate == 0.0 {
            return value;
        }
        let short = (value * 1e6).round() / 1e6;
        if (short - value).abs() <= error.min(slack(self.now)) + rate.abs() * slack(self.now) { short } else { value }
    }

    #[inline]
    pub fn set(&mut self, clock: Address, value: f64) {
        let rate = self.line(clock).rate;
        *self.line_mut(clock) = Line::new(value - rate * self.now, rate);
        self.touched.push(clock);
    }

    pub fn set_rate(&mut self, clock: Address, rate: f64) {
        if self.line(clock).rate != rate {
            let old = self.line(clock);
            let value = if rate == 0.0 { self.reading(clock) } else { self.value(clock) };
            let error = old.error.max(old.rate.abs() * slack(self.now));
            *self.line_mut(clock) = Line { offset: value - rate * self.now, rate, error };
            self.touched.push(clock);
        }
    }

    /// Gives NaN if the distribution has no such parameters.
    pub(crate) fn draw(&mut self, distribution: &str, [a, b, c]: [f64; 3]) -> f64 {
        let random = &mut self.random;
        let drawn = match distribution {
            "random" => Some(a * random.random::<f64>()),
            "random_normal" => Normal::new(a, b).ok().filter(|_| b >= 0.0).map(|law| law.sample(random)),
            "random_poisson" if a == 0.0 => Some(0.0),
            "random_poisson" => Poisson::new(a).ok().map(|law| law.sample(random)),
            "random_arcsine" => Beta::new(0.5, 0.5).ok().map(|law| a + (b - a) * law.sample(random)),
            "random_beta" => Beta::new(a, b).ok().map(|law| law.sample(random)),
            "random_gamma" => Gamma::new(a, b).ok().map(|law| law.sample(random)),
            "random_weibull" => Weibull::new(b, a).ok().map(|law| law.sample(random)),
            "random_tri" => Triangular::new(a, c, b).ok().map(|law| law.sample(random)),
            other => unreachable!("there is no distribution {other}"),
        };
        drawn.unwrap_or(f64::NAN)
    }
}
