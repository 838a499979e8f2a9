//! The nodes of a search: discrete states, each with a list of zones.

use std::hint::black_box;

use fearless_simd::Level;

use super::keys::Keys;
use super::{Batch, Origin, Pool, Sent, ZoneId};
use crate::zone::{Bound, Packed, Probe, Zone};

const NONE: u32 = u32::MAX;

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

pub(crate) enum Insertion {
    Covered,
    New {
        id: NodeId,
        covers_done: bool,
    },
    /// The zone includes that of this node, which is not done.
    Revisits(u32),
}

pub(crate) struct Graph<B> {
    keys: Keys,
    nodes: Vec<Node>,
    vacant: Vec<u32>,
    pool: Pool,
    level: Level,
    covering: Covering,
    extrapolates: bool,
    /// How many nodes are not covered.
    stored: usize,
    zone: Zone<B>,
    probe: Probe<B>,
    fetched: Vec<u32>,
}

impl<B: Bound> Graph<B> {
    pub fn new(level: Level, covering: Covering, extrapolates: bool) -> Self {
        Self {
            keys: Keys::new(),
            nodes: Vec::new(),
            vacant: Vec::new(),
            pool: Pool::new(),
            level,
            covering,
            extrapolates,
            stored: 0,
            zone: Zone::origin(level, 1),
            probe: Probe::new(level),
            fetched: Vec::new(),
        }
    }

    pub fn stored(&self) -> usize {
        self.stored
    }

    pub fn discrete_states(&self) -> usize {
        self.keys.len()
    }

    pub fn bytes(&self) -> usize {
        self.keys.bytes() + size_of_val(&self.nodes[..]) + self.pool.bytes()
    }

    /// Whether its 32-bit numbers are about to run out.
    pub fn is_full(&self) -> bool {
        self.nodes.len() > Keys::MOST / 2 || self.pool.is_full()
    }

    pub fn origin(&self, node: u32) -> Origin {
        self.nodes[node as usize].origin
    }

    /// The key and zone of a node, unless it has been covered.
    #[inline]
    pub fn get(&self, id: NodeId) -> Option<(&[u32], Packed<'_, B>)> {
        let zone = self.nodes[id.node as usize].zone;
        (zone != NONE).then(|| (self.keys.key(id.state), self.pool.get(zone)))
    }

    pub fn mark_done(&mut self, id: NodeId) {
        self.nodes[id.node as usize].origin.mark();
    }

    /// Frees a covered node that has no successors.
    pub fn recycle(&mut self, id: NodeId) {
        self.vacant.push(id.node);
    }

    /// Brings what the states of the batch will be compared with into the cache.
    pub fn fetch(&mut self, batch: &Batch<B>, first: usize, count: usize) {
        self.keys.fetch(batch.hashes().skip(first).take(count), &mut self.fetched);
        self.fetched.iter_mut().for_each(|head| *head = self.nodes.get(*head as usize).map_or(0, |node| node.zone));
        black_box(
            self.fetched
                .iter()
                .filter(|&&zone| zone != NONE)
                .fold(0, |all, &zone| all ^ self.pool.get::<B>(zone).slots),
        );
    }

    /// The zone as it would be stored.
    pub fn abstracted(&mut self, sent: &Sent<B>) -> Packed<'_, B> {
        self.zone.unpack(sent.zone);
        if self.extrapolates {
            self.zone.extrapolate(sent.relevance);
        }
        self.probe.set(&self.zone);
        self.probe.packed(sent.zone.slots)
    }

    /// Finds a node of the state that passes `test`, and moves it to the front, since it may well pass again.
    #[inline(always)]
    fn find(&mut self, state: u32, test: impl Fn(&Self, &Node) -> bool) -> Option<u32> {
        let head = *self.keys.word(state);
        let (mut previous, mut at) = (NONE, head);
        while at != NONE {
            let node = self.nodes[at as usize];
            if test(self, &node) {
                if previous != NONE {
                    self.nodes[previous as usize].next = node.next;
                    self.nodes[at as usize].next = head;
                    *self.keys.word(state) = at;
                }
                return Some(at);
            }
            (previous, at) = (at, node.next);
        }
        None
    }

    /// Whether a node that `counts` covers the zone. If none does, the probe holds the zone as it would be stored.
    #[inline(always)]
    fn is_covered(&mut self, state: u32, sent: &Sent<B>, counts: impl Fn(&Node) -> bool) -> bool {
        if self.covering != Covering::Equality && *self.keys.word(state) != NONE {
            let found = if self.covering == Covering::Simulation && sent.zone.slots > 1 {
                self.probe.set_simulated(sent.zone, sent.relevance);
                self.find(state, |this, node| counts(node) && this.probe.is_within(this.pool.bounds(node.zone)))
            } else {
                self.find(state, |this, node| {
                    counts(node) && sent.zone.is_within(this.level, this.pool.bounds(node.zone))
                })
            };
            if found.is_some() {
                return true;
            }
        }
        self.abstracted(sent);
        let is_equal =
            |this: &Self, node: &Node| counts(node) && this.pool.bounds(node.zone).starts_with(this.probe.bounds());
        self.covering == Covering::Equality && self.find(state, is_equal).is_some()
    }

    /// Unlinks the nodes that `may_go` and that the probe includes. Returns whether one of them was done.
    fn drop_included(&mut self, state: u32, may_go: impl Fn(u32, &Node) -> bool) -> bool {
        let (mut previous, mut at, mut any_done) = (NONE, *self.keys.word(state), false);
        while at != NONE && self.covering != Covering::Equality {
            let node = self.nodes[at as usize];
            if may_go(at, &node) && self.probe.includes(self.pool.bounds(node.zone)) {
                *if previous == NONE { self.keys.word(state) } else { &mut self.nodes[previous as usize].next } =
                    node.next;
                self.pool.release(node.zone);
                self.nodes[at as usize].zone = NONE;
                self.stored -= 1;
                any_done |= node.origin.is_marked();
            } else {
                previous = at;
            }
            at = node.next;
        }
        any_done
    }

    fn add(&mut self, state: u32, sent: &Sent<B>) -> NodeId {
        let zone = self.pool.acquire(self.probe.packed(sent.zone.slots));
        let new = Node { origin: sent.origin, zone, next: *self.keys.word(state) };
        let node = self.vacant.pop().unwrap_or_else(|| {
            self.nodes.push(new);
            self.nodes.len() as u32 - 1
        });
        self.nodes[node as usize] = new;
        *self.keys.word(state) = node;
        self.stored += 1;
        NodeId { state, node }
    }

    /// For reachability. A node that waits is dropped only if `drops_waiting`, since it may be nearer to the start.
    #[inline]
    pub fn insert(&mut self, sent: &Sent<B>, drops_waiting: bool) -> Insertion {
        let state = self.keys.intern(sent.hash, sent.key, NONE);
        if self.is_covered(state, sent, |_| true) {
            return Insertion::Covered;
        }
        let covers_done = self.drop_included(state, |_, node| drops_waiting || node.origin.is_marked());
        Insertion::New { id: self.add(state, sent), covers_done }
    }

    /// For cycles, where a node is done once all that follows it is. A larger zone that is not done proves nothing.
    pub fn descend(&mut self, sent: &Sent<B>, adds: bool) -> Insertion {
        let state = self.keys.intern(sent.hash, sent.key, NONE);
        if !adds && *self.keys.word(state) == NONE || self.is_covered(state, sent, |node| node.origin.is_marked()) {
            return Insertion::Covered;
        }
        match self
            .find(state, |this, node| !node.origin.is_marked() && this.probe.includes(this.pool.bounds(node.zone)))
        {
            Some(node) => Insertion::Revisits(node),
            None if adds => Insertion::New { id: self.add(state, sent), covers_done: false },
            None => Insertion::Covered,
        }
    }

    /// Marks a node of [`Self::descend`] as done.
    pub fn ascend(&mut self, id: NodeId) {
        self.mark_done(id);
        let node = self.nodes[id.node as usize];
        if node.next != NONE || *self.keys.word(id.state) != id.node {
            self.zone.unpack(self.pool.get(node.zone));
            self.probe.set(&self.zone);
            self.drop_included(id.state, |other, node| other != id.node && node.origin.is_marked());
        }
    }
}
