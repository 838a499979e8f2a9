//! Counts samples for a histogram, in memory that does not grow with their number.

use std::collections::BTreeMap;

use fusee_core::Histogram;

/// The samples span at most this many fine buckets, which are merged at the end.
const MOST_FINE: f64 = 4000.0;
const MOST_SHOWN: f64 = 50.0;

pub struct Buckets {
    /// A fine bucket is this power of ten wide.
    exponent: i32,
    counts: BTreeMap<i64, u64>,
    extremes: [f64; 2],
    are_whole: bool,
}

impl Default for Buckets {
    fn default() -> Self {
        Self { exponent: -15, counts: BTreeMap::new(), extremes: [f64::INFINITY, f64::NEG_INFINITY], are_whole: true }
    }
}

impl Buckets {
    pub fn add(&mut self, sample: f64) {
        let [low, high] = [self.extremes[0].min(sample), self.extremes[1].max(sample)];
        (self.extremes, self.are_whole) = ([low, high], self.are_whole && sample.fract() == 0.0);
        let least_width = (high / MOST_FINE - low / MOST_FINE).max(high.max(-low) * 1e-9);
        while 10f64.powi(self.exponent) < least_width {
            (self.exponent, self.counts) = (self.exponent + 1, self.merged(10));
        }
        // The margin keeps 0.3 out of the bucket that ends with it.
        *self.counts.entry((sample / 10f64.powi(self.exponent) + 1e-6).floor() as i64).or_default() += 1;
    }

    fn merged(&self, factor: i64) -> BTreeMap<i64, u64> {
        let mut merged = BTreeMap::new();
        self.counts.iter().for_each(|(bucket, count)| *merged.entry(bucket.div_euclid(factor)).or_default() += count);
        merged
    }

    /// Nothing if there is no sample. `measure` says what the samples are.
    pub fn histogram(&self, measure: &str) -> Option<Histogram> {
        let (samples, [low, high]) = (self.counts.values().sum::<u64>() as f64, self.extremes);
        let wanted = (high / 2.0 - low / 2.0) / (samples.sqrt().min(MOST_SHOWN) / 2.0);
        let wanted = wanted.max(if self.are_whole { 1.0 } else { high.max(-low) * 1e-6 });
        let width = |factor: i64| format!("{factor}e{}", self.exponent).parse::<f64>().expect("it is a number");
        let mut factors = (0..18).flat_map(|zeros| [1, 2, 5].map(|digit| digit * 10i64.pow(zeros)));
        let factor = factors.find(|&factor| width(factor) >= wanted)?;
        let counts = self.merged(factor);
        let (&first, &last) = (counts.first_key_value()?.0, counts.last_key_value()?.0);
        Some(Histogram {
            measure: measure.into(),
            edges: (first..=last + 1).map(|bucket| width(bucket * factor)).collect(),
            counts: (first..=last).map(|bucket| counts.get(&bucket).copied().unwrap_or(0)).collect(),
        })
    }
}
