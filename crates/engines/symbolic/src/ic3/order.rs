//! Picks the next variable to decide.
//!
//! A query has few conflicts and its own set of variables, so sorting them would cost more than the search. Instead
//! they go into buckets by the exponent of their activity.

const NOWHERE: u8 = u8::MAX;
const GROWTH: f32 = 1.0 / 0.95;
const TOO_ACTIVE: f32 = 1e30;

pub(super) struct Order {
    activity: Vec<f32>,
    increment: f32,
    buckets: Vec<Vec<u32>>,
    /// For each variable, the last bucket that it went into and is still in.
    places: Vec<u8>,
    /// No higher bucket holds anything.
    top: usize,
    /// One bit for each bucket that may hold something.
    used: [u64; 4],
}

impl Order {
    pub fn new(variables: usize) -> Self {
        Self {
            activity: vec![0.0; variables],
            increment: 1.0,
            buckets: vec![Vec::new(); 256],
            places: vec![NOWHERE; variables],
            top: 0,
            used: [0; 4],
        }
    }

    pub fn activity(&self, variable: usize) -> f32 {
        self.activity[variable]
    }

    #[inline(always)]
    pub fn bump(&mut self, variable: usize) {
        self.activity[variable] += self.increment;
    }

    pub fn decay(&mut self) {
        self.increment *= GROWTH;
        if self.increment > TOO_ACTIVE {
            self.activity
                .iter_mut()
                .chain([&mut self.increment])
                .for_each(|activity| *activity = if *activity < 1e-6 { 0.0 } else { *activity / TOO_ACTIVE });
        }
    }

    #[inline(always)]
    pub fn push(&mut self, variable: usize) {
        let bucket = (self.activity[variable].to_bits() >> 23) as u8;
        if std::mem::replace(&mut self.places[variable], bucket) != bucket {
            self.buckets[bucket as usize].push(variable as u32);
            self.used[bucket as usize / 64] |= 1 << (bucket % 64);
            self.top = self.top.max(bucket as usize);
        }
    }

    /// May give a variable that has a value.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        loop {
            if let Some(variable) = self.buckets[self.top].pop() {
                self.places[variable as usize] = NOWHERE;
                return Some(variable as usize);
            }
            self.used[self.top / 64] &= !(1 << (self.top % 64));
            let word = self.used.iter().rposition(|&bits| bits != 0);
            self.top = word.map_or(0, |word| 64 * word + self.used[word].ilog2() as usize);
            word?;
        }
    }

    pub fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}
