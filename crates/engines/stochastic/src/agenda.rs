//! The times at which the racers are due.

const WIDTH: usize = 8;
type Node = [f64; WIDTH];
const EMPTY: Node = [f64::INFINITY; WIDTH];

/// A tree by levels, from the racers up to one node. An entry is the least of the node below it. Wide nodes need no
/// branches, which random times would make hard to predict.
#[derive(Clone)]
pub struct Agenda {
    below: Vec<Vec<Node>>,
    top: Node,
}

#[inline]
fn least(node: &Node) -> f64 {
    let less = |one: f64, other: f64| if one < other { one } else { other };
    let half: [f64; 4] = std::array::from_fn(|at| less(node[at], node[at + 4]));
    less(less(half[0], half[2]), less(half[1], half[3]))
}

/// A bit for each entry.
#[inline]
fn due_in(node: &Node, time: f64) -> u32 {
    (0..WIDTH).fold(0, |due, at| due | u32::from(node[at] <= time) << at)
}

impl Agenda {
    pub fn new(racers: usize) -> Self {
        let entries = std::iter::successors(Some(racers), |entries| Some(entries.div_ceil(WIDTH)));
        let level = |entries: usize| vec![EMPTY; entries.div_ceil(WIDTH)];
        Self { below: entries.take_while(|&entries| entries > WIDTH).map(level).collect(), top: EMPTY }
    }

    pub fn clear(&mut self) {
        self.below.iter_mut().flatten().chain([&mut self.top]).for_each(|node| *node = EMPTY);
    }

    #[inline]
    pub fn earliest(&self) -> f64 {
        least(&self.top)
    }

    #[inline]
    pub fn set(&mut self, mut entry: usize, mut time: f64) {
        for level in &mut self.below {
            let node = &mut level[entry / WIDTH];
            node[entry % WIDTH] = time;
            (entry, time) = (entry / WIDTH, least(node));
        }
        self.top[entry] = time;
    }

    #[inline]
    pub fn withdraw(&mut self, entry: usize) {
        if self.below.first().is_none_or(|racers| racers[entry / WIDTH][entry % WIDTH] != f64::INFINITY) {
            self.set(entry, f64::INFINITY);
        }
    }

    /// The racer that is due by this time, if there is just one.
    #[inline]
    pub fn sole(&self, time: f64) -> Option<usize> {
        let only = |node: &Node| {
            Some(due_in(node, time)).filter(|due| due.is_power_of_two()).map(|due| due.trailing_zeros() as usize)
        };
        self.below.iter().rev().try_fold(only(&self.top)?, |entry, level| Some(entry * WIDTH + only(&level[entry])?))
    }

    /// Adds those that are due by this time, in order.
    #[inline]
    pub fn due(&self, time: f64, found: &mut Vec<usize>) {
        gather(&self.below, &self.top, 0, time, found);
    }
}

fn gather(below: &[Vec<Node>], node: &Node, first: usize, time: f64, found: &mut Vec<usize>) {
    let mut due = due_in(node, time);
    while due != 0 {
        let entry = first + due.trailing_zeros() as usize;
        match below.split_last() {
            Some((level, lower)) => gather(lower, &level[entry], entry * WIDTH, time, found),
            None => found.push(entry),
        }
        due &= due - 1;
    }
}
