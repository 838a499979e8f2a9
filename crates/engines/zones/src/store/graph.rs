//! The nodes of a search: discrete states, each with its zones.

use std::hint::black_box;

use fearless_simd::Level;

use super::keys::Keys;
use super::{Batch, Origin, Pool, Sent, ZoneId};
use crate::zone::{Bound, Packed, Probe, Shelf, Zone};

const NONE: u32 = u32::MAX;
/// In place of the zone of a node that is done and whose shelf has the only copy.
const SHELVED: ZoneId = u32::MAX - 1;
/// The word of a state is the first node of its list or, from this number on, its shelf.
const FIRST_SHELF: u32 = 1 << 31;
/// A list moves to a shelf when it has this many nodes.
const LONG_LIST: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId {
    state: u32,
    pub node: u32,
}

#[derive(Clone, Copy)]
struct Node {
    /// Marked once the node is done.
    origin: Origin,
    /// None once another zone has covered it.
    zone: ZoneId,
    next: u32,
}

/// When a zone makes another one needless.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Covering {
    Equality,
    Inclusion,
    Simulation,
}

pub(crate) struct Graph<B> {
    keys: Keys,
    nodes: Vec<Node>,
    vacant: Vec<u32>,
    pool: Pool,
    shelves: Vec<Shelf<B>>,
    shelf_bytes: usize,
    level: Level,
    covering: Covering,
    extrapolates: bool,
    /// How many nodes are not covered.
    stored: usize,
    zone: Zone<B>,
    probe: Probe<B>,
    fetched: Vec<u32>,
    released: Vec<ZoneId>,
    tests: Vec<(usize, B)>,
}

impl<B: Bound> Graph<B> {
    pub fn new(level: Level, covering: Covering, extrapolates: bool) -> Self {
        Self {
            keys: Keys::new(),
            nodes: Vec::new(),
            vacant: Vec::new(),
            pool: Pool::new(),
            shelves: Vec::new(),
            shelf_bytes: 0,
            level,
            covering,
            extrapolates,
            stored: 0,
            zone: Zone::origin(level, 1),
            probe: Probe::new(level),
            fetched: Vec::new(),
            released: Vec::new(),
            tests: Vec::new(),
        }
    }

    pub fn stored(&self) -> usize {
        self.stored
    }

    pub fn discrete_states(&self) -> usize {
        self.keys.len()
    }

    pub fn bytes(&self) -> usize {
        self.keys.bytes() + size_of_val(&self.nodes[..]) + self.pool.bytes() + self.shelf_bytes
    }

    /// Whether its 32-bit numbers are about to run out.
    pub fn is_full(&self) -> bool {
        self.nodes.len() > FIRST_SHELF as usize / 4 * 3 || self.pool.is_full()
    }

    pub fn origin(&self, node: u32) -> Origin {
        self.nodes[node as usize].origin
    }

    /// The key and zone of a node that is not done, unless it has been covered.
    #[inline]
    pub fn get(&self, id: NodeId) -> Option<(&[u32], Packed<'_, B>)> {
        let zone = self.nodes[id.node as usize].zone;
        (zone != NONE).then(|| (self.keys.key(id.state), self.pool.get(zone)))
    }

    #[inline]
    pub fn mark_done(&mut self, id: NodeId) {
        let node = &mut self.nodes[id.node as usize];
        node.origin.mark();
        if (FIRST_SHELF..NONE).contains(self.keys.word(id.state)) {
            self.pool.release(std::mem::replace(&mut node.zone, SHELVED));
        }
    }

    /// Frees a covered node that has no successors.
    pub fn recycle(&mut self, id: NodeId) {
        self.vacant.push(id.node);
    }

    /// Brings what some states of the batch will be compared with into the cache.
    pub fn fetch(&mut self, batch: &Batch<B>, positions: std::ops::Range<usize>) {
        self.keys.fetch(batch.hashes(positions), &mut self.fetched);
        self.fetched.iter_mut().for_each(|head| *head = self.nodes.get(*head as usize).map_or(NONE, |node| node.zone));
        let zones = self.fetched.iter().filter(|&&zone| zone < SHELVED);
        black_box(zones.fold(0, |all, &zone| all ^ self.pool.get::<B>(zone).slots));
    }

    /// Brings a node that is about to be expanded into the cache.
    #[inline]
    pub fn fetch_nodes(&self, nodes: impl Iterator<Item = NodeId> + Clone) {
        black_box(
            nodes.clone().fold(0, |all, id| {
                all ^ self.nodes[id.node as usize].zone ^ self.keys.key(id.state).last().unwrap_or(&0)
            }),
        );
        black_box(nodes.filter_map(|id| self.get(id)).fold(0, |all, (_, zone)| all ^ zone.slots));
    }

    /// The zone as it would be stored. The probe holds it afterwards.
    pub fn abstracted(&mut self, sent: &Sent<B>) -> Packed<'_, B> {
        self.zone.unpack(sent.zone);
        if self.extrapolates {
            self.zone.extrapolate(sent.relevance);
        }
        self.probe.set(&self.zone);
        self.probe.packed(sent.zone.slots)
    }

    /// Whether the zone that was last abstracted includes that of a node of the same state.
    pub fn abstracted_includes(&self, id: NodeId) -> bool {
        self.probe.includes(self.pool.bounds(self.nodes[id.node as usize].zone))
    }

    /// Whether a zone in the state's list passes `test`. It moves to the front, since it may well pass again.
    #[inline(always)]
    fn find(&mut self, state: u32, test: impl Fn(&Self, &[B]) -> bool) -> bool {
        let head = *self.keys.word(state);
        let (mut previous, mut at) = (NONE, head);
        while at != NONE {
            let node = self.nodes[at as usize];
            if test(self, self.pool.bounds(node.zone)) {
                if previous != NONE {
                    self.nodes[previous as usize].next = node.next;
                    self.nodes[at as usize].next = head;
                    *self.keys.word(state) = at;
                }
                return true;
            }
            (previous, at) = (at, node.next);
        }
        false
    }

    #[inline(always)]
    fn is_covered(&mut self, state: u32, sent: &Sent<B>) -> bool {
        let word = *self.keys.word(state);
        if word == NONE || sent.zone.slots == 1 {
            return word != NONE;
        }
        match self.covering {
            Covering::Equality => {
                self.abstracted(sent);
                return self.find(state, |this, stored| stored.starts_with(this.probe.bounds()));
            }
            Covering::Inclusion if word < FIRST_SHELF => {
                return self.find(state, |this, stored| sent.zone.is_within(this.level, stored));
            }
            Covering::Inclusion => {}
            Covering::Simulation => self.probe.set_simulated(sent.zone, sent.relevance),
        }
        if word < FIRST_SHELF {
            return self.find(state, |this, stored| this.probe.is_within(stored));
        }
        let zone = if self.covering == Covering::Inclusion { sent.zone } else { self.probe.packed(sent.zone.slots) };
        self.shelves[(word - FIRST_SHELF) as usize].any_includes(self.level, zone.bounds, &mut self.tests)
    }

    /// Makes a node for the state unless a linked one covers it. The probe then holds its zone.
    #[inline(always)]
    pub fn admit(&mut self, sent: &Sent<B>) -> Option<NodeId> {
        let state = self.keys.intern(sent.hash, sent.key, NONE);
        if self.is_covered(state, sent) {
            return None;
        }
        self.abstracted(sent);
        let new = Node { origin: sent.origin, zone: self.pool.acquire(self.probe.packed(sent.zone.slots)), next: NONE };
        let node = self.vacant.pop().unwrap_or_else(|| {
            self.nodes.push(new);
            self.nodes.len() as u32 - 1
        });
        self.nodes[node as usize] = new;
        self.stored += 1;
        Some(NodeId { state, node })
    }

    /// Lets a node cover others from now on, and drops those that it includes. One that is not done is dropped only if
    /// it `drops_waiting`. Returns whether one that was dropped was done.
    #[inline(always)]
    pub fn link(&mut self, id: NodeId, drops_waiting: bool) -> bool {
        let Self { keys, nodes, pool, stored, level, .. } = self;
        let (word, zone) = (keys.word(id.state), pool.get::<B>(nodes[id.node as usize].zone));
        if *word == NONE || self.covering == Covering::Equality {
            nodes[id.node as usize].next = std::mem::replace(word, id.node);
            return false;
        }
        let (mut any_done, mut length) = (false, 1);
        self.released.clear();
        let mut drop = |node: &mut Node| {
            let goes = drops_waiting || node.origin.is_marked();
            if goes {
                self.released.extend(Some(std::mem::replace(&mut node.zone, NONE)).filter(|&zone| zone != SHELVED));
                (*stored, any_done) = (*stored - 1, any_done || node.origin.is_marked());
            }
            goes
        };
        if let Some(shelf) = word.checked_sub(FIRST_SHELF).map(|shelf| &mut self.shelves[shelf as usize]) {
            self.shelf_bytes -= shelf.bytes();
            shelf.remove_within(*level, zone.bounds, &mut self.tests, |node| drop(&mut nodes[node as usize]));
            shelf.push(id.node, zone.bounds);
            self.shelf_bytes += shelf.bytes();
        } else {
            let (mut last, mut at) = (id.node, std::mem::replace(word, id.node));
            while at != NONE {
                let node = &mut nodes[at as usize];
                let next = node.next;
                if !(pool.get::<B>(node.zone).is_within(*level, zone.bounds) && drop(node)) {
                    (nodes[last as usize].next, last, length) = (at, at, length + 1);
                }
                at = next;
            }
            nodes[last as usize].next = NONE;
        }
        self.released.iter().for_each(|&zone| pool.release(zone));
        if length >= LONG_LIST {
            self.shelve(id.state);
        }
        any_done
    }

    #[cold]
    fn shelve(&mut self, state: u32) {
        let mut at = std::mem::replace(self.keys.word(state), FIRST_SHELF + self.shelves.len() as u32);
        let mut shelf = Shelf::new(self.pool.get::<B>(self.nodes[at as usize].zone).slots.pow(2));
        while at != NONE {
            let node = self.nodes[at as usize];
            shelf.push(at, self.pool.bounds(node.zone));
            if node.origin.is_marked() {
                self.mark_done(NodeId { state, node: at });
            }
            at = node.next;
        }
        self.shelf_bytes += shelf.bytes() + size_of_val(&shelf);
        self.shelves.push(shelf);
    }
}
