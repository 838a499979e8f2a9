//! Steps and closures under a relation that is one diagram over the present and the next state.

use super::table::{Edge, FALSE, Key, Operation, TRUE};
use super::{Bdd, Kernel, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub fn reversed(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}

/// The operands, split on their top pair of variables.
struct Split {
    level: u32,
    states: [Edge; 2],
    /// By the value that a step comes from, then by the one that it goes to, in the direction of the search.
    moves: [[Edge; 2]; 2],
    within: [Edge; 2],
}

impl Kernel<'_> {
    /// The states of `within` that are one step away.
    pub fn step(&mut self, direction: Direction, states: &Bdd, relation: &Bdd, within: &Bdd) -> Outcome<Bdd> {
        self.run(|kernel| match direction {
            Direction::Forward => kernel.image::<true>(states.edge(), relation.edge(), within.edge()),
            Direction::Backward => kernel.image::<false>(states.edge(), relation.edge(), within.edge()),
        })
    }

    /// Adds to `states`, which lie in `within`, what any number of steps inside `within` lead to. It tells whether it
    /// finished within `allowance`. If not, or if it fails, the states found so far have been added.
    pub fn saturate(
        &mut self,
        direction: Direction,
        states: &mut Bdd,
        relation: &Bdd,
        within: &Bdd,
        allowance: u64,
    ) -> Outcome<bool> {
        self.prepare()?;
        self.give_up_at = self.work().saturating_add(allowance);
        let result = loop {
            let edge = match direction {
                Direction::Forward => self.closure::<true>(states.edge(), relation.edge(), within.edge()),
                Direction::Backward => self.closure::<false>(states.edge(), relation.edge(), within.edge()),
            };
            *states = self.hold(edge);
            if self.stop.is_none() {
                break Ok(true);
            }
            match self.recover() {
                Ok(true) => {}
                other => break other,
            }
        };
        self.give_up_at = u64::MAX;
        result
    }

    #[inline(always)]
    fn split_pair<const FORWARD: bool>(&self, states: Edge, relation: Edge, within: Edge) -> Split {
        let table = &self.store.table;
        let level = table.level(states).min(table.level(relation)).min(table.level(within)) & !1;
        let [low, high] = table.branches(relation, level);
        let (low, high) = (table.branches(low, level + 1), table.branches(high, level + 1));
        let moves = if FORWARD { [low, high] } else { [[low[0], high[0]], [low[1], high[1]]] };
        Split { level, states: table.branches(states, level), moves, within: table.branches(within, level) }
    }

    #[inline(always)]
    fn image<const FORWARD: bool>(&mut self, states: Edge, relation: Edge, within: Edge) -> Option<Edge> {
        if states == FALSE || relation == FALSE || within == FALSE {
            Some(FALSE)
        } else if relation == TRUE {
            Some(within)
        } else {
            self.image_of_nodes::<FORWARD>(states, relation, within)
        }
    }

    fn image_of_nodes<const FORWARD: bool>(&mut self, states: Edge, relation: Edge, within: Edge) -> Option<Edge> {
        let operation = if FORWARD { Operation::Successors } else { Operation::Predecessors };
        self.cached(Key::new(operation, states, relation, within), |kernel| {
            let Split { level, states, moves, within } = kernel.split_pair::<FORWARD>(states, relation, within);
            let mut reached = [FALSE; 2];
            for to in 0..2 {
                reached[to] = kernel.image::<FORWARD>(states[to], moves[to][to], within[to])?;
                if reached[to] != within[to] {
                    let more = kernel.image::<FORWARD>(states[1 - to], moves[1 - to][to], within[to])?;
                    reached[to] = kernel.disjoin(reached[to], more)?;
                }
            }
            Some(kernel.store.table.node(level, reached[0], reached[1]))
        })
    }

    /// Closes each half under the steps that keep the top variable before it takes a step that changes it, and so on
    /// downwards. After a stop it gives what it has.
    fn closure<const FORWARD: bool>(&mut self, states: Edge, relation: Edge, within: Edge) -> Edge {
        if states == FALSE || relation == FALSE || states == within {
            return states;
        }
        if relation == TRUE {
            return within;
        }
        let operation = if FORWARD { Operation::Descendants } else { Operation::Ancestors };
        let key = Key::new(operation, states, relation, within);
        if let Some(result) = self.store.table.recall(key) {
            return result;
        }
        let mut split = self.split_pair::<FORWARD>(states, relation, within);
        let is_closed = self.close_halves::<FORWARD>(&mut split).is_some();
        let result = self.store.table.node(split.level, split.states[0], split.states[1]);
        if is_closed { self.store.table.remember(key, result) } else { result }
    }

    #[inline(always)]
    fn close_halves<const FORWARD: bool>(&mut self, Split { states, moves, within, .. }: &mut Split) -> Option<()> {
        let mut is_fresh = [true; 2];
        let mut from = 0;
        while is_fresh != [false; 2] {
            let to = 1 - from;
            if std::mem::take(&mut is_fresh[from]) {
                states[from] = self.closure::<FORWARD>(states[from], moves[from][from], within[from]);
                self.tick()?;
                if states[to] != within[to] {
                    let crossing = self.image::<FORWARD>(states[from], moves[from][to], within[to])?;
                    let grown = self.disjoin(states[to], crossing)?;
                    is_fresh[to] |= grown != states[to];
                    states[to] = grown;
                }
            }
            from = to;
        }
        Some(())
    }
}
