//! A boolean for each step, 64 to a word.

use std::ops::Range;

/// An earlier step is a lower bit. The bits of the last word that lie past the end are 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    words: Vec<u64>,
    len: usize,
}

impl Bits {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The steps whose value is not that of the step before. Before the first, it is false.
    pub fn turns(&self) -> impl Iterator<Item = usize> {
        let before = std::iter::once(0).chain(self.words.iter().map(|word| word >> 63));
        let turns = self.words.iter().zip(before).map(|(word, carry)| word ^ (word << 1 | carry)).enumerate();
        let places = turns.flat_map(|(position, turns)| {
            let left = std::iter::successors(Some(turns), |left| Some(left & left.wrapping_sub(1)))
                .take_while(|&left| left != 0);
            left.map(move |left| 64 * position + left.trailing_zeros() as usize)
        });
        places.take_while(|&step| step < self.len)
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub fn get(&self, step: usize) -> bool {
        self.words[step / 64] >> (step % 64) & 1 == 1
    }

    #[inline]
    pub fn push(&mut self, value: bool) {
        match self.words.last_mut() {
            Some(word) if !self.len.is_multiple_of(64) => *word |= u64::from(value) << (self.len % 64),
            _ => self.words.push(value.into()),
        }
        self.len += 1;
    }

    /// Replaces the contents. There must be enough words for this many steps.
    #[inline]
    pub fn assign(&mut self, len: usize, words: impl Iterator<Item = u64>) {
        self.words.clear();
        self.words.extend(words);
        self.truncate(len);
    }

    #[inline]
    pub fn assign_each(&mut self, len: usize, mut value: impl FnMut(usize) -> bool) {
        let word = |start: usize| {
            (start..len.min(start + 64)).fold(0, |word, step| word | u64::from(value(step)) << (step % 64))
        };
        self.assign(len, (0..len).step_by(64).map(word));
    }

    pub fn fill(&mut self, len: usize, value: bool) {
        self.assign(len, std::iter::repeat_n(if value { u64::MAX } else { 0 }, len.div_ceil(64)));
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.words.truncate(len.div_ceil(64));
        self.len = len;
        if let Some(last) = self.words.last_mut() {
            *last &= u64::MAX >> (len.wrapping_neg() % 64);
        }
    }

    /// The 64 steps from this one on.
    #[inline]
    fn word_at(&self, step: usize) -> u64 {
        let word = |index: usize| u128::from(self.words.get(index).copied().unwrap_or(0));
        ((word(step / 64) | word(step / 64 + 1) << 64) >> (step % 64)) as u64
    }

    pub fn append(&mut self, other: &Bits, steps: Range<usize>) {
        let (len, room) = (self.len + steps.len(), self.len.wrapping_neg() % 64);
        if let Some(last) = self.words.last_mut().filter(|_| room > 0) {
            *last |= other.word_at(steps.start) << (64 - room);
        }
        let (start, count) = (steps.start + room, len.div_ceil(64) - self.words.len());
        self.words.extend((0..count).map(|index| other.word_at(start + 64 * index)));
        self.truncate(len);
    }

    pub fn slice(&self, steps: Range<usize>) -> Bits {
        let mut part = Bits::default();
        part.append(self, steps);
        part
    }

    /// Repeats the last `period` steps until there are `len`.
    pub fn repeat_to(&mut self, period: usize, len: usize) {
        let start = self.len - period;
        while self.len < len {
            let laps = self.slice(start..self.len);
            self.append(&laps, 0..laps.len.min(len - self.len));
        }
    }

    pub fn reversed(&self) -> Bits {
        let words: Vec<u64> = self.words.iter().rev().map(|word| word.reverse_bits()).collect();
        let len = 64 * words.len();
        Bits { words, len }.slice(len - self.len..len)
    }

    /// The first step that is true.
    pub fn first(&self) -> Option<usize> {
        let index = self.words.iter().position(|&word| word != 0)?;
        Some(64 * index + self.words[index].trailing_zeros() as usize)
    }

    /// The last step that is true, up to and including this one.
    pub fn latest(&self, step: usize) -> Option<usize> {
        let cut = (step / 64, self.words[step / 64] & u64::MAX >> (63 - step % 64));
        let mut words = self.words[..step / 64].iter().copied().enumerate().chain([cut]);
        words.rfind(|&(_, word)| word != 0).map(|(index, word)| 64 * index + word.ilog2() as usize)
    }
}

impl FromIterator<bool> for Bits {
    fn from_iter<T: IntoIterator<Item = bool>>(values: T) -> Self {
        let mut bits = Self::default();
        values.into_iter().for_each(|value| bits.push(value));
        bits
    }
}
