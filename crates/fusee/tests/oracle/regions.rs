//! The region graph of a network, by brute force on the reference semantics.

use std::collections::{HashMap, HashSet, VecDeque};

use fusee_core::Rational;
use fusee_timed::{Network, Semantics, State};

/// A network with more regions than this is not worth the wait.
const MOST_NODES: usize = 20_000;

/// How finely clock values are told apart.
#[derive(Clone)]
pub struct Grid {
    /// One for each clock. All values above it are alike.
    pub ceilings: Vec<i64>,
    /// The same for the time since the start, if that is of interest.
    pub horizon: Option<i64>,
    /// The same for the difference of any two clocks.
    pub diagonal: Option<i64>,
    /// Time passes in whole units only. Regions are not exact for stopwatches, but these runs are all real.
    pub whole_delays: bool,
}

/// `2n` for the number `n`, and `2n + 1` for all between it and the next.
pub fn grade(value: &Rational) -> i64 {
    i64::try_from(value.floor() + value.ceil()).expect("the clocks stay small")
}

impl Grid {
    fn clocks<'a>(&'a self, state: &'a State) -> impl Iterator<Item = (&'a Rational, i64)> {
        state.clocks.iter().zip(self.ceilings.iter().copied()).chain(self.horizon.map(|horizon| (&state.time, horizon)))
    }

    /// Those of the clocks that are not above their ceilings.
    fn fractions(&self, state: &State) -> Vec<Rational> {
        self.clocks(state)
            .filter(|&(value, ceiling)| grade(value) <= 2 * ceiling)
            .map(|(value, _)| value.fract())
            .collect()
    }

    fn region(&self, state: &State) -> Vec<i64> {
        let mut key: Vec<i64> = state.cells.iter().map(|&cell| cell.into()).collect();
        key.extend(self.clocks(state).map(|(value, ceiling)| grade(value).min(2 * ceiling + 1)));
        let fractions = self.fractions(state);
        key.extend(fractions.iter().map(|one| fractions.iter().filter(|other| *other < one).count() as i64));
        if let Some(limit) = self.diagonal.map(|largest| 2 * largest + 1) {
            for (position, one) in state.clocks.iter().enumerate() {
                key.extend(state.clocks[..position].iter().map(|other| grade(&(one - other)).clamp(-limit, limit)));
            }
        }
        key
    }

    /// A delay that leads to the next region, or stays in the last.
    fn next_delay(&self, state: &State) -> Rational {
        let fractions = self.fractions(state);
        let to_next_whole = Rational::ONE - fractions.iter().max().unwrap_or(&Rational::ZERO);
        match fractions.iter().any(Rational::is_zero) && !self.whole_delays {
            true => to_next_whole / Rational::from(2),
            false => to_next_whole,
        }
    }
}

pub struct Node {
    /// The first that was reached in this region.
    pub state: State,
    /// Where time leads. That is the node itself if it can pass for ever.
    pub later: Option<usize>,
    pub successors: Vec<usize>,
    pub errs: bool,
}

impl Node {
    pub fn next(&self) -> impl Iterator<Item = usize> {
        self.later.into_iter().chain(self.successors.iter().copied())
    }

    pub fn can_act(&self) -> bool {
        self.errs || !self.successors.is_empty()
    }
}

pub struct Graph {
    /// The initial state comes first, if there is one.
    pub nodes: Vec<Node>,
    pub errs_at_start: bool,
}

impl Graph {
    /// Gives nothing if the graph is too large.
    pub fn explore(network: &Network, grid: &Grid) -> Option<Self> {
        let mut semantics = Semantics::new(network);
        let (mut nodes, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |nodes: &mut Vec<Node>, state: State| {
            *numbers.entry(grid.region(&state)).or_insert_with(|| {
                nodes.push(Node { state, later: None, successors: Vec::new(), errs: false });
                nodes.len() - 1
            })
        };
        let initial = semantics.initial();
        let errs_at_start = initial.is_err();
        if let Ok(Some(state)) = initial {
            number(&mut nodes, state);
        }
        for at in 0..MOST_NODES {
            let Some(state) = nodes.get(at).map(|node| node.state.clone()) else {
                return Some(Self { nodes, errs_at_start });
            };
            nodes[at].later =
                semantics.wait(&state, &grid.next_delay(&state)).ok().map(|later| number(&mut nodes, later));
            for outcome in semantics.outcomes(&state) {
                let successor = outcome.result.ok().map(|next| number(&mut nodes, next));
                nodes[at].errs |= successor.is_none();
                nodes[at].successors.extend(successor);
            }
        }
        None
    }

    /// How many pairs of locations and variables there are.
    pub fn discrete_states(&self) -> usize {
        self.nodes.iter().map(|node| &node.state.cells).collect::<HashSet<_>>().len()
    }

    pub fn errs(&self) -> bool {
        self.errs_at_start || self.nodes.iter().any(|node| node.errs)
    }

    /// Whether no transition is possible from a node, now or later.
    pub fn is_deadlocked(&self, at: usize) -> bool {
        let node = &self.nodes[at];
        !node.can_act() && node.later.is_none_or(|later| later == at || self.is_deadlocked(later))
    }

    /// The `starts`, and what they lead to by going on only from nodes that are `inside`.
    pub fn reached(&self, starts: &[usize], inside: &[bool]) -> Vec<usize> {
        let (mut seen, mut pending) = (vec![false; self.nodes.len()], starts.to_vec());
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut seen[at], true) && inside[at] {
                pending.extend(self.nodes[at].next());
            }
        }
        (0..seen.len()).filter(|&at| seen[at]).collect()
    }

    /// For each node, whether some maximal path from it stays `inside`.
    pub fn can_stay(&self, inside: &[bool]) -> Vec<bool> {
        let mut stays = inside.to_vec();
        let mut shrinks = true;
        while std::mem::take(&mut shrinks) {
            for (at, node) in self.nodes.iter().enumerate().rev() {
                let is_end = node.later.is_none() && !node.can_act();
                if stays[at] && !is_end && !node.next().any(|next| stays[next]) {
                    (stays[at], shrinks) = (false, true);
                }
            }
        }
        stays
    }

    /// The fewest transitions that lead to a goal.
    pub fn distance(&self, goals: &[bool]) -> Option<usize> {
        let mut seen = vec![false; self.nodes.len()];
        let mut pending = VecDeque::from([(0, 0)]);
        while let Some((at, steps)) = pending.pop_front() {
            if goals[at] {
                return Some(steps);
            }
            if !std::mem::replace(&mut seen[at], true) {
                self.nodes[at].later.into_iter().for_each(|later| pending.push_front((later, steps)));
                pending.extend(self.nodes[at].successors.iter().map(|&next| (next, steps + 1)));
            }
        }
        None
    }
}
