//! Keeps one copy of each zone, for as long as some state has it.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::zone::{Bound, Packed};

/// Where a zone starts, in units.
pub(crate) type ZoneId = u32;

/// A zone is its header and then its bounds.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(16))]
struct Unit {
    users: u32,
    slots: u32,
    hash: u64,
}

/// A vector can be read past the last zone.
const SLACK: usize = 2;

pub(crate) struct Pool {
    units: Vec<Unit>,
    index: HashTable<ZoneId>,
    /// The vacant zones with each number of slots.
    vacant: Vec<Vec<ZoneId>>,
}

impl Pool {
    pub fn new() -> Self {
        Self { units: vec![Unit::default(); SLACK], index: HashTable::new(), vacant: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.units[..]) + self.index.allocation_size()
    }

    pub fn is_full(&self) -> bool {
        self.units.len() > 3 << 30
    }

    #[inline(always)]
    pub fn bounds<B: Bound>(&self, zone: ZoneId) -> &[B] {
        bytemuck::cast_slice(&self.units[zone as usize + 1..])
    }

    #[inline(always)]
    pub fn get<B: Bound>(&self, zone: ZoneId) -> Packed<'_, B> {
        Packed { slots: self.units[zone as usize].slots as usize, bounds: self.bounds(zone) }
    }

    pub fn acquire<B: Bound>(&mut self, zone: Packed<B>) -> ZoneId {
        let bytes: &[u8] = bytemuck::cast_slice(&zone.bounds[..zone.slots * zone.slots]);
        let header =
            Unit { users: 0, slots: zone.slots as u32, hash: foldhash::fast::FixedState::default().hash_one(bytes) };
        let Self { units, index, vacant } = self;
        let is_same = |&id: &ZoneId| {
            let (stored, bounds) = (&units[id as usize], &units[id as usize + 1..]);
            stored.slots == header.slots && bytemuck::cast_slice(bounds).starts_with(bytes)
        };
        let id = match index.entry(header.hash, is_same, |&id| units[id as usize].hash) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let id = vacant.get_mut(zone.slots).and_then(Vec::pop).unwrap_or_else(|| {
                    let end = units.len();
                    units.resize(end + 1 + bytes.len().div_ceil(size_of::<Unit>()), Unit::default());
                    (end - SLACK) as ZoneId
                });
                units[id as usize] = header;
                bytemuck::cast_slice_mut(&mut units[id as usize + 1..])[..bytes.len()].copy_from_slice(bytes);
                *entry.insert(id).get()
            }
        };
        units[id as usize].users += 1;
        id
    }

    pub fn release(&mut self, zone: ZoneId) {
        let header = &mut self.units[zone as usize];
        header.users -= 1;
        if header.users == 0 {
            self.index.find_entry(header.hash, |&id| id == zone).expect("a zone in use is in the index").remove();
            let slots = header.slots as usize;
            self.vacant.resize(self.vacant.len().max(slots + 1), Vec::new());
            self.vacant[slots].push(zone);
        }
    }
}
