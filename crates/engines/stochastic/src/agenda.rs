//! The times at which the racers are due.

const WIDTH: usize = 8;
/// The bits of times, which are in the same order. Floats would be loaded as vectors, which must wait for a store.
type Node = [i64; WIDTH];
const NEVER: i64 = f64::INFINITY.to_bits() as i64;

/// A tree by levels, from the racers up to one node. An entry is the least of the node below it. Wide nodes need no
/// branches, which random times would make hard to predict.
#[derive(Clone)]
pub struct Agenda {
    below: Vec<Vec<Node>>,
    top: Node,
}

#[inline]
fn bits(time: f64) -> i64 {
    time.to_bits() as i64
}

#[inline]
fn least(node: &Node) -> i64 {
    let half: [i64; 4] = std::array::from_fn(|at| node[at].min(node[at + 4]));
    half[0].min(half[2]).min(half[1].min(half[3]))
}

/// The position of the entry that is due, if there is just one. It is known before the time is, which only confirms it.
#[inline]
fn only(node: &Node, time: i64) -> Option<usize> {
    const POSITION: i64 = WIDTH as i64 - 1;
    let first = (least(&std::array::from_fn(|at| node[at] & !POSITION | at as i64)) & POSITION) as usize;
    (node[first] <= time && node.iter().filter(|&&entry| entry <= time).count() == 1).then_some(first)
}

impl Agenda {
    pub fn new(racers: usize) -> Self {
        let entries = std::iter::successors(Some(racers), |entries| Some(entries.div_ceil(WIDTH)));
        let level = |entries: usize| vec![[NEVER; WIDTH]; entries.div_ceil(WIDTH)];
        Self { below: entries.take_while(|&entries| entries > WIDTH).map(level).collect(), top: [NEVER; WIDTH] }
    }

    pub fn clear(&mut self) {
        self.below.iter_mut().flatten().chain([&mut self.top]).for_each(|node| node.fill(NEVER));
    }

    #[inline]
    pub fn earliest(&self) -> f64 {
        f64::from_bits(least(&self.top) as u64)
    }

    #[inline]
    pub fn set(&mut self, mut entry: usize, time: f64) {
        let mut time = bits(time);
        for level in &mut self.below {
            let node = &mut level[entry / WIDTH];
            node[entry % WIDTH] = time;
            (entry, time) = (entry / WIDTH, least(node));
        }
        self.top[entry] = time;
    }

    #[inline]
    pub fn withdraw(&mut self, entry: usize) {
        if self.below.first().is_none_or(|racers| racers[entry / WIDTH][entry % WIDTH] != NEVER) {
            self.set(entry, f64::INFINITY);
        }
    }

    /// The racer that is due by this time, if there is just one.
    #[inline]
    pub fn sole(&self, time: f64) -> Option<usize> {
        let descend = |entry: usize, level: &Vec<Node>| Some(entry * WIDTH + only(&level[entry], bits(time))?);
        self.below.iter().rev().try_fold(only(&self.top, bits(time))?, descend)
    }

    /// Adds those that are due by this time, in order.
    pub fn due(&self, time: f64, found: &mut Vec<usize>) {
        gather(&self.below, &self.top, 0, bits(time), found);
    }
}

fn gather(below: &[Vec<Node>], node: &Node, first: usize, time: i64, found: &mut Vec<usize>) {
    let mut due = (0..WIDTH).fold(0u32, |due, at| due | u32::from(node[at] <= time) << at);
    while due != 0 {
        let entry = first + due.trailing_zeros() as usize;
        match below.split_last() {
            Some((level, lower)) => gather(lower, &level[entry], entry * WIDTH, time, found),
            None => found.push(entry),
        }
        due &= due - 1;
    }
}
