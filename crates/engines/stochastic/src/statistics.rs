//! Intervals and sequential tests.

use std::collections::BTreeMap;

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::beta::beta_reg;

/// Clopper and Pearson's, which covers the probability with a chance of at least `1 - alpha`.
pub fn binomial_interval(successes: u64, runs: u64, alpha: f64) -> [f64; 2] {
    let lower = |hits: u64| {
        if hits == 0 { 0.0 } else { solve(|p| beta_reg(hits as f64, (runs - hits + 1) as f64, p) < alpha / 2.0) }
    };
    [lower(successes), 1.0 - lower(runs - successes)]
}

/// The greatest number from 0 to 1 that is low enough.
fn solve(is_low: impl Fn(f64) -> bool) -> f64 {
    let halve = |(low, high): (f64, f64), _| {
        if is_low(low.midpoint(high)) { (low.midpoint(high), high) } else { (low, low.midpoint(high)) }
    };
    (0..70).fold((0.0, 1.0), halve).0
}

/// The least even number of runs whose widest interval reaches no further than `epsilon` from its middle.
pub fn runs_for(alpha: f64, epsilon: f64) -> u64 {
    // Hoeffding's bound is enough.
    let (mut few, mut enough) = (0, ((2.0 / alpha).ln() / (4.0 * epsilon * epsilon)) as u64 + 2);
    while enough - few > 1 {
        let half = few.midpoint(enough);
        let is_narrow = beta_reg(half as f64, (half + 1) as f64, (0.5 - epsilon).max(0.0)) <= alpha / 2.0;
        *(if is_narrow { &mut enough } else { &mut few }) = half;
    }
    2 * enough
}

/// Welford's running mean and sum of squared deviations.
#[derive(Default)]
pub struct Mean {
    count: f64,
    pub value: f64,
    squares: f64,
}

impl Mean {
    pub fn add(&mut self, sample: f64) {
        self.count += 1.0;
        let deviation = sample - self.value;
        self.value += deviation / self.count;
        self.squares += deviation * (sample - self.value);
    }

    /// By Student's t, which is only approximate unless the samples are normal.
    pub fn interval(&self, alpha: f64) -> [f64; 2] {
        let law = StudentsT::new(0.0, 1.0, self.count - 1.0).ok().filter(|_| self.squares > 0.0);
        let reach = law.map_or(0.0, |law| {
            law.inverse_cdf(1.0 - alpha / 2.0) * (self.squares / (self.count - 1.0) / self.count).sqrt()
        });
        [self.value - reach, self.value + reach]
    }
}

/// For the mean of whole numbers between two limits, from how often each was drawn. It misses with a chance of `alpha`
/// at most, since by Dvoretzky, Kiefer and Wolfowitz no more than a known share of the weight can lie elsewhere.
pub fn bounded_mean_interval(counts: &BTreeMap<i64, u64>, limits: [f64; 2], alpha: f64) -> [f64; 2] {
    let runs = counts.values().sum::<u64>() as f64;
    let doubtful = ((2.0 / alpha).ln() / (2.0 * runs)).sqrt().min(1.0);
    let with_share_moved = |limit: f64, furthest_first: &mut dyn Iterator<Item = (&i64, &u64)>| {
        let (mut left, mut mean) = (doubtful, doubtful * limit);
        for (&value, &count) in furthest_first {
            let share = count as f64 / runs;
            mean += (share - left).max(0.0) * value as f64;
            left = (left - share).max(0.0);
        }
        mean
    };
    [with_share_moved(limits[0], &mut counts.iter().rev()), with_share_moved(limits[1], &mut counts.iter())]
}

/// Wald's test between a low and a high probability. It picks the wrong one with a chance of `alpha` at most.
pub struct Wald {
    /// What a failure and a success add to the evidence for the high one.
    steps: [f64; 2],
    evidence: f64,
    enough: f64,
}

impl Wald {
    pub fn new(low: f64, high: f64, alpha: f64) -> Self {
        Self { steps: [((1.0 - high) / (1.0 - low)).ln(), (high / low).ln()], evidence: 0.0, enough: -alpha.ln() }
    }

    /// Tells whether it is the high one, once that is decided.
    pub fn add(&mut self, is_success: bool) -> Option<bool> {
        self.evidence += self.steps[usize::from(is_success)];
        (self.evidence.abs() >= self.enough).then_some(self.evidence > 0.0)
    }
}
