//! The set of discrete states. Each has a number, and one word of its own.

use std::hint::black_box;

use crate::key;

/// A general hash table would hold the old and the new index at once when it grows, and cannot be asked to fetch.
pub(super) struct Keys {
    /// Open addressing. The low bits of an entry are a state's number plus one, and the others are from its hash.
    index: Vec<u32>,
    /// The word of each state, and then its key.
    records: Vec<u32>,
    stride: usize,
    count: usize,
}

/// How many look-ups wait for memory together.
const FETCHED_TOGETHER: usize = 32;
/// A smaller index stays in the cache.
const WORTH_FETCHING: usize = 1 << 16;

impl Keys {
    pub fn new() -> Self {
        Self { index: vec![0; 64], records: Vec::new(), stride: 1, count: 0 }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.index[..]) + size_of_val(&self.records[..])
    }

    #[inline(always)]
    pub fn key(&self, state: u32) -> &[u32] {
        &self.records[state as usize * self.stride..][1..self.stride]
    }

    #[inline(always)]
    pub fn word(&mut self, state: u32) -> &mut u32 {
        &mut self.records[state as usize * self.stride]
    }

    #[inline(always)]
    fn mask(&self) -> u32 {
        (self.index.len() - 1) as u32
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash as u32 & self.mask()) as usize
    }

    /// The first position from `at` on that is free or may hold this hash.
    #[inline(always)]
    fn probe(&self, hash: u64, mut at: usize) -> usize {
        while self.index[at] != 0 && (self.index[at] ^ hash as u32) & !self.mask() != 0 {
            at = (at + 1) & self.mask() as usize;
        }
        at
    }

    /// Loads what these look-ups will need. Loads that do not depend on each other overlap in time.
    #[inline]
    pub fn fetch(&self, hashes: impl Iterator<Item = u64> + Clone, words: &mut Vec<u32>) {
        words.clear();
        if self.index.len() < WORTH_FETCHING {
            return;
        }
        black_box(hashes.clone().fold(0, |all, hash| all ^ self.index[self.home(hash)]));
        words
            .extend(hashes.map(|hash| (self.index[self.probe(hash, self.home(hash))] & self.mask()).saturating_sub(1)));
        words.iter_mut().for_each(|word| *word = self.records[*word as usize * self.stride]);
    }

    /// Finds the state, or adds it with `word`.
    #[inline]
    pub fn intern(&mut self, hash: u64, key: &[u32], word: u32) -> u32 {
        if key.len() >= self.stride {
            self.widen(key.len());
        }
        let mut at = self.probe(hash, self.home(hash));
        while self.index[at] != 0 {
            let state = (self.index[at] & self.mask()) - 1;
            let (stored, rest) = self.key(state).split_at(key.len());
            if stored.iter().zip(key).all(|(one, other)| one == other) && rest.iter().all(|&word| word == 0) {
                return state;
            }
            at = self.probe(hash, (at + 1) & self.mask() as usize);
        }
        self.count += 1;
        self.index[at] = hash as u32 & !self.mask() | self.count as u32;
        self.records.extend([word].into_iter().chain(key.iter().copied()));
        self.records.resize(self.count * self.stride, 0);
        if self.count > self.index.len() / 4 * 3 {
            self.grow();
        }
        self.count as u32 - 1
    }

    #[cold]
    fn widen(&mut self, words: usize) {
        let (old, new) = (self.stride, 1 + words + words / 8);
        self.records.resize(self.count * new, 0);
        for state in (0..self.count).rev() {
            self.records.copy_within(state * old..(state + 1) * old, state * new);
            self.records[state * new..][old..new].fill(0);
        }
        self.stride = new;
    }

    #[cold]
    fn grow(&mut self) {
        let size = std::mem::take(&mut self.index).len() * 2;
        self.index = vec![0; size];
        // Reading a fresh page before writing it would fault twice.
        self.index.iter_mut().step_by(1024).for_each(|entry| *entry = black_box(0));
        let mut hashes = Vec::new();
        for first in (0..self.count).step_by(FETCHED_TOGETHER) {
            hashes.clear();
            hashes.extend((first..self.count).take(FETCHED_TOGETHER).map(|state| key::hash(self.key(state as u32))));
            black_box(hashes.iter().fold(0, |all, &hash| all ^ self.index[self.home(hash)]));
            for (state, &hash) in (first as u32..).zip(&hashes) {
                let mut at = self.home(hash);
                while self.index[at] != 0 {
                    at = (at + 1) & self.mask() as usize;
                }
                self.index[at] = hash as u32 & !self.mask() | (state + 1);
            }
        }
    }
}
