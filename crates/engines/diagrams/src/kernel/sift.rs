//! Reorders variables by sifting blocks of them.
//!
//! It works on a copy of the live nodes with reference counts, so that ordinary operations need not keep any. Here a
//! variable is named by the level that it had at the start.

use std::cmp::Reverse;
use std::ops::Range;

use fusee_core::Turn;

use super::Outcome;
use super::table::{Edge, Table, position};

/// A block goes no further once the diagrams have grown by one part in this many, or by `SLACK` times its own
/// nodes. The second keeps the cost local in a long order, so that there is time for all blocks.
const GROWTH_PARTS: usize = 10;
const SLACK: usize = 3;
const VISITS_BETWEEN_PAUSES: u64 = 10_000;
/// Halving the diagrams earns this many times the first allowance.
const REWARD: f64 = 16.0;

#[derive(Clone, Copy)]
struct Node {
    variable: u32,
    children: [Edge; 2],
    references: u32,
}

pub struct Sifter<'a> {
    nodes: Vec<Node>,
    free: Vec<u32>,
    /// For each variable, its nodes.
    members: Vec<Vec<u32>>,
    /// The variables of each block, from the top.
    blocks: Vec<Range<u32>>,
    /// During a swap: the nodes of the sinking variable by their children, and those that pass to the rising one.
    unique: Vec<u32>,
    passing: Vec<u32>,
    visits: u64,
    pause_at: u64,
    turn: &'a Turn<'a>,
}

impl<'a> Sifter<'a> {
    /// `families` has an entry for each pair of levels.
    pub fn new(table: &Table, roots: &[Edge], families: Vec<u32>, turn: &'a Turn<'a>) -> Self {
        let mut nodes: Vec<Node> = Vec::with_capacity(table.nodes().len() * 3 / 2);
        let mut members = vec![Vec::new(); 2 * families.len()];
        for (index, node) in table.nodes().iter().enumerate() {
            let children = [node.low, node.high];
            nodes.push(Node { variable: node.level, children, references: 0 });
            children.iter().for_each(|&child| nodes[(child >> 1) as usize].references += 1);
            if index > 0 {
                members[node.level as usize].push(index as u32);
            }
        }
        roots.iter().for_each(|&root| nodes[(root >> 1) as usize].references += 1);
        let mut end = 0;
        let blocks = families.chunk_by(u32::eq).map(|family| {
            let start = end;
            end += 2 * family.len() as u32;
            start..end
        });
        let (free, unique, passing) = Default::default();
        Self { nodes, free, members, blocks: blocks.collect(), unique, passing, visits: 0, pause_at: 0, turn }
    }

    pub fn visits(&self) -> u64 {
        self.visits
    }

    pub fn size(&self) -> usize {
        self.nodes.len() - self.free.len()
    }

    fn block_size(&self, block: &Range<u32>) -> usize {
        block.clone().map(|variable| self.members[variable as usize].len()).sum()
    }

    /// Takes the largest blocks first, and goes on beyond `allowance` visits only as far as that pays.
    ///
    /// `failures` counts for each pair the times in a row that it was sifted in vain, so that others get their turn.
    pub fn sift(&mut self, allowance: u64, failures: &mut [u8]) -> Outcome<()> {
        let first_size = self.size() as f64;
        let pairs = |block: &Range<u32>| block.start as usize / 2..block.end as usize / 2;
        let mut pending = self.blocks.clone();
        pending.retain(|block| self.block_size(block) > 0);
        pending
            .sort_by_cached_key(|block| (failures[pairs(block).start], Reverse(self.block_size(block) / block.len())));
        for block in pending {
            let size = self.size();
            if self.visits as f64 > allowance as f64 * (1.0 + REWARD * (first_size / size as f64).log2()) {
                break;
            }
            self.sift_block(self.blocks.iter().position(|other| *other == block).expect("blocks only move"))?;
            let has_gained = self.size() < size - size / 200;
            failures[pairs(&block)]
                .iter_mut()
                .for_each(|count| *count = if has_gained { 0 } else { count.saturating_add(1) });
        }
        Ok(())
    }

    fn sift_block(&mut self, start: usize) -> Outcome<()> {
        let last = self.blocks.len() - 1;
        let (mut place, mut best_place, mut best_size) = (start, start, self.size());
        let slack = SLACK * self.block_size(&self.blocks[start]);
        for end in if start < last / 2 { [0, last] } else { [last, 0] } {
            while place != start {
                self.shift(&mut place, start)?;
            }
            while place != end && self.size() <= best_size + slack.min(best_size / GROWTH_PARTS) {
                self.shift(&mut place, end)?;
                if self.size() < best_size {
                    (best_place, best_size) = (place, self.size());
                }
            }
        }
        while place != best_place {
            self.shift(&mut place, best_place)?;
        }
        Ok(())
    }

    /// Moves the block at `place` past one neighbour.
    fn shift(&mut self, place: &mut usize, towards: usize) -> Outcome<()> {
        let next = if towards > *place { *place + 1 } else { *place - 1 };
        let upper = next.min(*place);
        let mut permission = Ok(());
        for sinking in self.blocks[upper].clone().rev() {
            for rising in self.blocks[upper + 1].clone() {
                self.swap(sinking, rising);
            }
            if self.visits >= self.pause_at {
                self.pause_at = self.visits + VISITS_BETWEEN_PAUSES;
                permission = permission.and_then(|()| self.turn.proceed());
            }
        }
        self.blocks.swap(upper, upper + 1);
        *place = next;
        permission
    }

    fn swap(&mut self, sinking: u32, rising: u32) {
        self.visits += 1;
        if self.members[sinking as usize].is_empty() || self.members[rising as usize].is_empty() {
            return;
        }
        let mut staying = std::mem::take(&mut self.members[sinking as usize]);
        let mut passing = std::mem::take(&mut self.passing);
        self.visits += staying.len() as u64;
        staying.retain(|&index| {
            let [low, high] = self.nodes[index as usize].children;
            let passes = (self.nodes[(low >> 1) as usize].variable == rising)
                | (self.nodes[(high >> 1) as usize].variable == rising);
            if passes {
                passing.push(index);
            }
            !passes
        });
        if !passing.is_empty() {
            self.visits += 4 * passing.len() as u64;
            self.unique.clear();
            self.unique.resize((2 * (staying.len() + 2 * passing.len())).next_power_of_two(), 0);
            for &index in &staying {
                let place = self.find(self.nodes[index as usize].children);
                self.unique[place] = index;
            }
            for &index in &passing {
                let old = self.nodes[index as usize].children;
                let (low, high) = (self.branches(old[0], rising), self.branches(old[1], rising));
                let children = [
                    self.refer(sinking, [low[0], high[0]], &mut staying),
                    self.refer(sinking, [low[1], high[1]], &mut staying),
                ];
                old.iter().for_each(|&child| self.nodes[(child >> 1) as usize].references -= 1);
                let node = &mut self.nodes[index as usize];
                (node.variable, node.children) = (rising, children);
            }
            self.release_unused(rising);
            self.members[rising as usize].append(&mut passing);
        }
        self.members[sinking as usize] = staying;
        self.passing = passing;
    }

    /// Their children live on, under the new nodes of the swap.
    fn release_unused(&mut self, variable: u32) {
        self.members[variable as usize].retain(|&index| {
            let Node { children, references, .. } = self.nodes[index as usize];
            if references == 0 {
                children.iter().for_each(|&child| self.nodes[(child >> 1) as usize].references -= 1);
                self.free.push(index);
            }
            references > 0
        });
    }

    #[inline(always)]
    fn branches(&self, edge: Edge, variable: u32) -> [Edge; 2] {
        let node = &self.nodes[(edge >> 1) as usize];
        if node.variable == variable { node.children.map(|child| child ^ (edge & 1)) } else { [edge; 2] }
    }

    /// The place in `unique` that has or would have a node with these children.
    #[inline(always)]
    fn find(&self, children: [Edge; 2]) -> usize {
        let mut place = position([children[0], children[1], 0], self.unique.len());
        while self.unique[place] != 0 && self.nodes[self.unique[place] as usize].children != children {
            place = (place + 1) & (self.unique.len() - 1);
        }
        place
    }

    /// Finds or makes a node, and counts a reference to it.
    #[inline(always)]
    fn refer(&mut self, variable: u32, children: [Edge; 2], members: &mut Vec<u32>) -> Edge {
        let mut edge = children[0];
        if children[0] != children[1] {
            let negated = children[0] & 1;
            let children = children.map(|child| child ^ negated);
            let place = self.find(children);
            if self.unique[place] == 0 {
                children.iter().for_each(|&child| self.nodes[(child >> 1) as usize].references += 1);
                let node = Node { variable, children, references: 0 };
                let index = self.free.pop().unwrap_or_else(|| {
                    self.nodes.push(node);
                    self.nodes.len() as u32 - 1
                });
                self.nodes[index as usize] = node;
                self.unique[place] = index;
                members.push(index);
            }
            edge = self.unique[place] << 1 | negated;
        }
        self.nodes[(edge >> 1) as usize].references += 1;
        edge
    }

    /// Refills the table, gives the roots their new edges, and tells for each level which one it was before.
    pub fn finish(self, table: &mut Table, roots: &mut [Edge]) -> Vec<u32> {
        let order: Vec<u32> = self.blocks.iter().cloned().flatten().collect();
        let mut levels = vec![0; order.len()];
        order.iter().enumerate().for_each(|(level, &variable)| levels[variable as usize] = level as u32);
        table.clear();
        let mut copies = vec![0; self.nodes.len()];
        roots.iter_mut().for_each(|root| *root = self.copy(*root, &levels, table, &mut copies));
        order
    }

    fn copy(&self, edge: Edge, levels: &[u32], table: &mut Table, copies: &mut [Edge]) -> Edge {
        let index = (edge >> 1) as usize;
        if index != 0 && copies[index] == 0 {
            let node = self.nodes[index];
            let [low, high] = node.children.map(|child| self.copy(child, levels, table, copies));
            copies[index] = table.node(levels[node.variable as usize], low, high);
        }
        copies[index] ^ (edge & 1)
    }
}
