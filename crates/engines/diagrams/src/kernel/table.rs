//! The nodes, and the cache of results.
//!
//! Nodes are appended, and garbage collection keeps their order. So each comes after its children, which makes
//! collection two linear sweeps and lets a lookup stop early.

/// Twice a node, plus one if it is negated.
pub type Edge = u32;

pub const FALSE: Edge = 0;
pub const TRUE: Edge = 1;
/// The level of the constants.
pub const BOTTOM: u32 = u32::MAX;

/// An edge leaves room for an operation in the same word.
const EDGE_BITS: u32 = 28;
pub const MAX_NODES: usize = (1 << (EDGE_BITS - 1)) - (1 << 20);
const FIRST_BUCKETS: usize = 1 << 9;
const MAX_CACHE_ENTRIES: usize = 1 << 23;

#[derive(Clone, Copy)]
pub struct Node {
    pub level: u32,
    /// Never negated.
    pub low: Edge,
    pub high: Edge,
    /// The next older node in the same bucket.
    older: u32,
}

#[derive(Clone, Copy)]
pub enum Operation {
    And = 1,
    Choose,
    Meets,
    AndExists,
    AndExistsToNow,
    ToNext,
    Restrict,
    Compose,
    Successors,
    Predecessors,
    Descendants,
    Ancestors,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Key([u32; 3]);

impl Key {
    #[inline(always)]
    pub fn new(operation: Operation, first: Edge, second: Edge, third: Edge) -> Self {
        Self([first, second, third | (operation as u32) << EDGE_BITS])
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Entry {
    key: Key,
    result: Edge,
}

/// A position in a table whose length is a power of two.
#[inline(always)]
pub fn position([first, second, third]: [u32; 3], length: usize) -> usize {
    let pair = (u64::from(first) << 32 | u64::from(second)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (pair.rotate_left(32) ^ u64::from(third)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    (mixed >> 36) as usize & (length - 1)
}

#[derive(Default)]
pub struct Table {
    nodes: Vec<Node>,
    buckets: Vec<u32>,
    cache: Vec<Entry>,
}

impl Table {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node { level: BOTTOM, low: FALSE, high: FALSE, older: 0 }],
            buckets: vec![0; FIRST_BUCKETS],
            cache: vec![Entry::default(); FIRST_BUCKETS],
        }
    }

    #[inline(always)]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.buckets[..]) + size_of_val(&self.cache[..])
    }

    #[inline(always)]
    pub fn level(&self, edge: Edge) -> u32 {
        self.nodes[(edge >> 1) as usize].level
    }

    /// The function when the variable at this level, which is not below its top, is false and when it is true.
    #[inline(always)]
    pub fn branches(&self, edge: Edge, level: u32) -> [Edge; 2] {
        let node = &self.nodes[(edge >> 1) as usize];
        if node.level == level { [node.low ^ (edge & 1), node.high ^ (edge & 1)] } else { [edge; 2] }
    }

    #[inline(always)]
    pub fn node(&mut self, level: u32, low: Edge, high: Edge) -> Edge {
        if low == high {
            return low;
        }
        let negated = low & 1;
        let (low, high) = (low ^ negated, high ^ negated);
        let bucket = position([low, high, level], self.buckets.len());
        let newest = self.buckets[bucket];
        let (mut index, last_child) = (newest, low.max(high) >> 1);
        while index > last_child {
            let node = &self.nodes[index as usize];
            if node.low == low && node.high == high && node.level == level {
                return index << 1 | negated;
            }
            index = node.older;
        }
        let index = self.nodes.len() as u32;
        self.nodes.push(Node { level, low, high, older: newest });
        self.buckets[bucket] = index;
        if self.nodes.len() > self.buckets.len() {
            self.grow();
        }
        index << 1 | negated
    }

    #[cold]
    fn grow(&mut self) {
        let factor = if self.buckets.len() < 1 << 17 { 4 } else { 2 };
        self.buckets = vec![0; self.buckets.len() * factor];
        self.link();
        self.grow_cache(self.buckets.len() / 2);
    }

    pub fn cache_entries(&self) -> usize {
        self.cache.len()
    }

    pub fn grow_cache(&mut self, entries: usize) {
        // A position only gains high bits, so each entry is right in one of its copies, and harmless in the others.
        while self.cache.len() < entries.min(MAX_CACHE_ENTRIES) {
            self.cache.extend_from_within(..);
        }
    }

    fn link(&mut self) {
        for (index, node) in self.nodes.iter_mut().enumerate().skip(1) {
            let bucket = position([node.low, node.high, node.level], self.buckets.len());
            node.older = std::mem::replace(&mut self.buckets[bucket], index as u32);
        }
    }

    #[inline(always)]
    pub fn recall(&self, key: Key) -> Option<Edge> {
        let entry = &self.cache[position(key.0, self.cache.len())];
        (entry.key == key).then_some(entry.result)
    }

    #[inline(always)]
    pub fn remember(&mut self, key: Key, result: Edge) -> Edge {
        let place = position(key.0, self.cache.len());
        self.cache[place] = Entry { key, result };
        result
    }

    /// Forgets all nodes and results, but keeps the room.
    pub fn clear(&mut self) {
        self.nodes.truncate(1);
        self.buckets.fill(0);
        self.cache.fill(Entry::default());
    }

    /// Keeps only what the roots need, and gives them their new edges.
    pub fn collect(&mut self, roots: &mut [Edge]) {
        let mut is_live = vec![false; self.nodes.len()];
        roots.iter().for_each(|&root| is_live[(root >> 1) as usize] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if is_live[index] {
                is_live[(node.low >> 1) as usize] = true;
                is_live[(node.high >> 1) as usize] = true;
            }
        }
        is_live[0] = true;
        let mut places = vec![0; self.nodes.len()];
        let moved = |places: &[u32], edge: Edge| places[(edge >> 1) as usize] << 1 | edge & 1;
        let mut kept = 1;
        for index in (1..self.nodes.len()).filter(|&index| is_live[index]) {
            let node = self.nodes[index];
            self.nodes[kept] = Node { low: moved(&places, node.low), high: moved(&places, node.high), ..node };
            places[index] = kept as u32;
            kept += 1;
        }
        self.nodes.truncate(kept);
        self.buckets.fill(0);
        self.link();
        roots.iter_mut().for_each(|root| *root = moved(&places, *root));

        let mut survivors = Vec::new();
        for entry in &mut self.cache {
            let Entry { key: Key([first, second, tagged]), result } = std::mem::take(entry);
            let third = tagged & ((1 << EDGE_BITS) - 1);
            let edges = [first, second, third, result];
            if edges.iter().fold(tagged != 0, |all, &edge| all & is_live[(edge >> 1) as usize]) {
                let [first, second, new_third, result] = edges.map(|edge| moved(&places, edge));
                survivors.push((Key([first, second, tagged ^ third | new_third]), result));
            }
        }
        for (key, result) in survivors {
            self.remember(key, result);
        }
    }
}
