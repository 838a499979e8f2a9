//! States on their way from where they were computed to where they are stored.

use crate::zone::{Bound, Packed, Relevance, Zone};

/// Says which successor of which node a state is. That is enough to compute it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub node: u32,
    shard_and_ordinal: u32,
}

impl Origin {
    pub const MOST_SUCCESSORS: u32 = (1 << 23) - 1;
    const MARK: u32 = 1 << 23;
    /// What the initial states are successors of.
    pub const START: Self = Self::new(0, u32::MAX);

    /// The node itself. Its successors count from 1.
    pub const fn new(shard: usize, node: u32) -> Self {
        Self { node, shard_and_ordinal: (shard as u32) << 24 }
    }

    pub fn next(self) -> Self {
        Self { shard_and_ordinal: self.shard_and_ordinal + 1, ..self }
    }

    pub fn shard(self) -> usize {
        (self.shard_and_ordinal >> 24) as usize
    }

    pub fn ordinal(self) -> u32 {
        self.shard_and_ordinal & Self::MOST_SUCCESSORS
    }

    /// A spare bit, for the node that holds this origin.
    pub(super) fn is_marked(self) -> bool {
        self.shard_and_ordinal & Self::MARK != 0
    }

    pub(super) fn mark(&mut self) {
        self.shard_and_ordinal |= Self::MARK;
    }
}

#[derive(Clone, Copy)]
struct Head {
    hash: u64,
    origin: Origin,
    key: usize,
    bounds: usize,
    key_length: u32,
    slots: u16,
    local_slots: u16,
}

#[derive(Default)]
pub(crate) struct Batch<B> {
    heads: Vec<Head>,
    keys: Vec<u32>,
    /// Each state's relevance and zones. Longer than what is used, since vectors are read and written whole.
    bounds: Vec<B>,
    used: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Sent<'a, B> {
    pub hash: u64,
    pub origin: Origin,
    pub key: &'a [u32],
    pub zone: Packed<'a, B>,
    pub relevance: Relevance<'a, B>,
    /// Under local time, the zone that `zone` is the synchronised part of.
    pub local: Option<Packed<'a, B>>,
}

impl<B: Bound> Batch<B> {
    #[inline]
    pub fn push(
        &mut self,
        origin: Origin,
        (hash, key): (u64, &[u32]),
        zone: &Zone<B>,
        relevance: Relevance<B>,
        local: Option<&Zone<B>>,
    ) {
        let (slots, local_slots) = (zone.slots(), local.map_or(0, Zone::slots));
        let (at, size) = (self.used, slots * (slots + 2) + local_slots * local_slots);
        self.heads.push(Head {
            hash,
            origin,
            key: self.keys.len(),
            bounds: at,
            key_length: key.len() as u32,
            slots: slots as u16,
            local_slots: local_slots as u16,
        });
        self.keys.extend(key.iter().copied());
        self.used += size;
        if self.bounds.len() < self.used + B::LANES {
            self.bounds.resize(self.used + B::LANES, B::INFINITY);
        }
        let bounds = &mut self.bounds[at..];
        for (offset, part) in [(0, relevance.ceilings), (slots, relevance.floors)] {
            for lane in (0..slots).step_by(B::LANES) {
                bounds[offset + lane..][..B::LANES].copy_from_slice(&part[lane..][..B::LANES]);
            }
        }
        zone.pack(&mut bounds[2 * slots..]);
        if let Some(local) = local {
            local.pack(&mut bounds[slots * (slots + 2)..]);
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.heads.len()
    }

    pub fn hashes(&self, positions: std::ops::Range<usize>) -> impl Iterator<Item = u64> + Clone {
        self.heads[positions.start..positions.end.min(self.len())].iter().map(|head| head.hash)
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> Sent<'_, B> {
        let head = &self.heads[position];
        let (slots, bounds) = (head.slots as usize, &self.bounds[head.bounds..]);
        Sent {
            hash: head.hash,
            origin: head.origin,
            key: &self.keys[head.key..][..head.key_length as usize],
            zone: Packed { slots, bounds: &bounds[2 * slots..] },
            relevance: Relevance { ceilings: bounds, floors: &bounds[slots..] },
            local: (head.local_slots > 0)
                .then(|| Packed { slots: head.local_slots as usize, bounds: &bounds[slots * (slots + 2)..] }),
        }
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        if let Some(head) = self.heads.get(length) {
            self.keys.truncate(head.key);
            self.used = head.bounds;
            self.heads.truncate(length);
        }
    }

    #[inline]
    pub fn used_bytes(&self) -> usize {
        size_of_val(&self.heads[..]) + self.used * size_of::<B>()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.heads[..]) + size_of_val(&self.keys[..]) + size_of_val(&self.bounds[..])
    }
}
