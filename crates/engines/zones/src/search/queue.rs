//! The nodes that wait to be expanded.

use std::collections::{BTreeMap, VecDeque};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Order;
use crate::store::NodeId;

pub(super) struct Queue {
    order: Order,
    random: Xoshiro256PlusPlus,
    /// In a dive, only the successors of the last node.
    nodes: VecDeque<NodeId>,
    /// In a dive, the others, by the distance of their parent from the goal.
    by_distance: BTreeMap<u32, VecDeque<NodeId>>,
    set_aside: usize,
    pushed: u64,
    /// How many of those covered a zone that had been expanded.
    covering: u64,
    /// Of the last node.
    pub distance: u32,
}

impl Queue {
    pub fn new(order: Order) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(if let Order::Dive(dive) = order { dive.seed } else { 0 });
        Self {
            order,
            random,
            nodes: VecDeque::new(),
            by_distance: BTreeMap::new(),
            set_aside: 0,
            pushed: 0,
            covering: 0,
            distance: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len() + self.set_aside
    }

    pub fn bytes(&self) -> usize {
        (self.nodes.capacity() + self.set_aside) * size_of::<NodeId>()
    }

    /// How many nodes to expand before their successors are stored. A long wait would give work to covered zones.
    pub fn quota(&self, most: usize) -> usize {
        if let Order::Dive(_) = self.order { 1 } else { (self.nodes.len() / 8).clamp(1, most) }
    }

    pub fn upcoming(&self, count: usize) -> impl Iterator<Item = NodeId> + Clone {
        self.nodes.iter().copied().take(count)
    }

    #[inline]
    pub fn push(&mut self, node: NodeId, covers_done: bool) {
        self.pushed += 1;
        self.covering += u64::from(covers_done);
        // Where little work is wasted, plain breadth first is better: a yet larger zone often comes soon after.
        if covers_done && self.order == Order::CatchUp && self.covering > self.pushed / 3 {
            self.nodes.push_front(node)
        } else {
            self.nodes.push_back(node)
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<NodeId> {
        let Order::Dive(dive) = self.order else { return self.nodes.pop_front() };
        if !self.nodes.is_empty() {
            self.nodes.make_contiguous().shuffle(&mut self.random);
            self.set_aside += self.nodes.len();
            self.by_distance.entry(self.distance).or_default().append(&mut self.nodes);
        }
        let mut nearest = self.by_distance.first_entry()?;
        let node = if dive.newest_first { nearest.get_mut().pop_back() } else { nearest.get_mut().pop_front() };
        if nearest.get().is_empty() {
            nearest.remove();
        }
        self.set_aside -= 1;
        node
    }
}
