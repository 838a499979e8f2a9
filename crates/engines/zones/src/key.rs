//! Packs the cells of a state into few bits.
//!
//! A bit of a cell gets a place in the keys when it first differs from the initial state, so a variable costs only
//! what it uses of its declared range. Older keys stay valid, since they have zeros in all later places.

use std::hash::{BuildHasher, Hasher};
use std::sync::Mutex;

/// Which bit of which cell each place holds. The threads of a search share it.
#[derive(Default)]
pub(crate) struct Places(Mutex<Vec<(u32, u8)>>);

/// Some bits of one word of a key.
#[derive(Clone, Copy)]
pub(crate) struct Flip {
    word: u32,
    bits: u32,
}

impl Places {
    /// Gives neighbouring places to a cell that counts below `values`. The result turns one of them into another.
    pub fn reserve(&mut self, cell: usize, values: usize) -> impl Fn(usize, usize) -> Flip + use<> {
        let (places, bits) = (self.0.get_mut().expect("no thread has it"), values.next_power_of_two().ilog2() as usize);
        if places.len() % 32 + bits > 32 {
            places.resize(places.len().next_multiple_of(32), UNUSED);
        }
        let first = if bits == 0 { 0 } else { places.len() as u32 };
        places.extend((1..=bits as u8).map(|bit| (cell as u32, bit)));
        move |old, new| Flip { word: first / 32, bits: ((old ^ new) as u32) << (first % 32) }
    }
}

const UNUSED: (u32, u8) = (u32::MAX, 0);
const NO_PLACE: u32 = u32::MAX;

/// One thread's copy of the places, and the key of the state that it has in memory.
pub(crate) struct Codec {
    holds: Vec<(u32, u8)>,
    /// For each cell, which entry of `places` it has. Entry 0 stays empty.
    entries: Vec<u32>,
    places: Vec<[u32; 32]>,
    current: Vec<u32>,
    next: Vec<u32>,
}

/// Keeps small negative numbers short.
#[inline(always)]
fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

#[inline]
pub(crate) fn hash(key: &[u32]) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    trimmed(key).iter().for_each(|&word| hasher.write_u32(word));
    hasher.finish()
}

#[inline(always)]
pub(crate) fn trimmed(key: &[u32]) -> &[u32] {
    &key[..key.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1)]
}

impl Codec {
    pub fn new(cells: usize, shared: &Places) -> Self {
        let places = vec![[NO_PLACE; 32]];
        let mut codec =
            Self { holds: Vec::new(), entries: vec![0; cells], places, current: Vec::new(), next: Vec::new() };
        codec.update(shared, None);
        codec
    }

    /// Catches up with the other threads, and gives `wanted` a place if it has none.
    #[cold]
    fn update(&mut self, shared: &Places, wanted: Option<(u32, u8)>) {
        let mut shared = shared.0.lock().expect("no thread has panicked");
        let new = wanted.filter(|wanted| !shared[self.holds.len()..].contains(wanted));
        shared.extend(new);
        for &(cell, bit) in &shared[self.holds.len()..] {
            self.holds.push((cell, bit));
            if (cell, bit) == UNUSED {
                continue;
            }
            if self.entries[cell as usize] == 0 {
                self.entries[cell as usize] = self.places.len() as u32;
                self.places.push([NO_PLACE; 32]);
            }
            self.places[self.entries[cell as usize] as usize][bit as usize] = self.holds.len() as u32 - 1;
        }
        self.current.resize(self.holds.len().div_ceil(32).max(1), 0);
        self.next.resize(self.current.len(), 0);
    }

    /// Changes both copies of the cells from the state of the last key to the state of this one.
    #[inline]
    pub fn decode(&mut self, shared: &Places, key: &[u32], cells: &mut [i32], copy: &mut [i32]) {
        for word in 0..key.len().max(self.current.len()) {
            let new = key.get(word).copied().unwrap_or(0);
            let mut changed = new ^ self.current.get(word).copied().unwrap_or(0);
            while changed != 0 {
                let place = word * 32 + changed.trailing_zeros() as usize;
                changed &= changed - 1;
                if place >= self.holds.len() {
                    self.update(shared, None);
                }
                let (cell, bit) = self.holds[place];
                // Bit 0 of a zigzag is the sign, which inverts all the others.
                let value = cells[cell as usize] ^ if bit == 0 { -1 } else { 1 << (bit - 1) };
                (cells[cell as usize], copy[cell as usize]) = (value, value);
                self.current[word] = new;
            }
        }
    }

    pub fn current(&self) -> &[u32] {
        &self.current
    }

    /// Starts the key of a successor.
    #[inline(always)]
    pub fn begin(&mut self) {
        match (&mut self.next[..], &self.current[..]) {
            ([next], [current]) => *next = *current,
            (next, current) => next.copy_from_slice(current),
        }
    }

    #[inline(always)]
    pub fn flip(&mut self, flip: Flip) {
        self.next[flip.word as usize] ^= flip.bits;
    }

    #[inline(always)]
    pub fn change(&mut self, shared: &Places, cell: usize, old: i32, new: i32) {
        let mut changed = zigzag(old) ^ zigzag(new);
        while changed != 0 {
            let bit = changed.trailing_zeros() as usize % 32;
            let place = self.places[self.entries[cell] as usize][bit];
            if place == NO_PLACE {
                self.update(shared, Some((cell as u32, bit as u8)));
                continue;
            }
            self.next[place as usize / 32] ^= 1 << (place % 32);
            changed &= changed - 1;
        }
    }

    #[inline(always)]
    pub fn successor(&self) -> &[u32] {
        &self.next
    }
}
