//! Reads diagrams: their size, their variables and their solutions.

use dashu_int::UBig;
use foldhash::HashMap;

use super::table::{Edge, FALSE, TRUE};
use super::{Bdd, Kernel, Outcome, Store, Variable};

impl Store {
    /// Gives the level of each node once.
    fn traverse(&mut self, function: &Bdd, mut visit: impl FnMut(u32)) {
        if self.traversal == u32::MAX {
            (self.visits, self.traversal) = (Vec::new(), 0);
        }
        self.traversal += 1;
        self.visits.resize(self.visits.len().max(self.table.nodes().len()), 0);
        self.visits[0] = self.traversal;
        self.descend(function.edge(), &mut visit);
    }

    fn descend(&mut self, mut edge: Edge, visit: &mut impl FnMut(u32)) {
        while std::mem::replace(&mut self.visits[(edge >> 1) as usize], self.traversal) != self.traversal {
            let node = self.table.nodes()[(edge >> 1) as usize];
            visit(node.level);
            self.descend(node.low, visit);
            edge = node.high;
        }
    }
}

impl Kernel<'_> {
    pub fn size(&mut self, function: &Bdd) -> usize {
        let mut size = 0;
        self.store.traverse(function, |_| size += 1);
        size
    }

    /// The variables that it reads, sorted.
    pub fn support(&mut self, function: &Bdd) -> Vec<Variable> {
        let (mut is_read, mut levels) = (vec![false; self.variables()], Vec::new());
        self.store.traverse(function, |level| {
            if !std::mem::replace(&mut is_read[level as usize], true) {
                levels.push(level);
            }
        });
        let mut variables: Vec<_> = levels.iter().map(|&level| self.store.variable_at[level as usize]).collect();
        variables.sort_unstable();
        variables
    }

    /// Changes the values of variables, where it has to, so that the function holds.
    pub fn satisfy(&self, function: &Bdd, values: &mut [bool]) {
        let mut edge = function.edge();
        assert_ne!(edge, FALSE, "only a function that can hold is satisfied");
        while edge != TRUE {
            let level = self.store.table.level(edge);
            let branches = self.store.table.branches(edge, level);
            let value = &mut values[self.store.variable_at[level as usize] as usize];
            *value ^= branches[usize::from(*value)] == FALSE;
            edge = branches[usize::from(*value)];
        }
    }

    pub fn evaluate(&self, function: &Bdd, value_of: impl Fn(Variable) -> bool) -> bool {
        let mut edge = function.edge();
        while edge > TRUE {
            let level = self.store.table.level(edge);
            edge =
                self.store.table.branches(edge, level)[usize::from(value_of(self.store.variable_at[level as usize]))];
        }
        edge == TRUE
    }

    /// Works up from the results for false and for true. `decide` gets each node once, with the results for its branches.
    pub fn fold<T: Clone>(&self, function: &Bdd, ends: [T; 2], mut decide: impl FnMut(Variable, [T; 2]) -> T) -> T {
        self.folded(function.edge(), &mut [FALSE, TRUE].into_iter().zip(ends).collect(), &mut decide)
    }

    fn folded<T: Clone>(
        &self,
        edge: Edge,
        known: &mut HashMap<Edge, T>,
        decide: &mut impl FnMut(Variable, [T; 2]) -> T,
    ) -> T {
        if let Some(result) = known.get(&edge) {
            return result.clone();
        }
        let level = self.store.table.level(edge);
        let branches = self.store.table.branches(edge, level).map(|branch| self.folded(branch, known, decide));
        known.entry(edge).or_insert(decide(self.store.variable_at[level as usize], branches)).clone()
    }

    /// Puts in the values that are given.
    pub fn cofactor(&mut self, function: &Bdd, values: &[Option<bool>]) -> Outcome<Bdd> {
        self.run(|kernel| kernel.assign(function.edge(), values, &mut HashMap::default()))
    }

    fn assign(&mut self, edge: Edge, values: &[Option<bool>], known: &mut HashMap<Edge, Edge>) -> Option<Edge> {
        if edge <= TRUE {
            return Some(edge);
        }
        let level = self.store.table.level(edge);
        let branches = self.store.table.branches(edge, level);
        if let Some(value) = values[self.store.variable_at[level as usize] as usize] {
            return self.assign(branches[usize::from(value)], values, known);
        }
        if let Some(&result) = known.get(&edge) {
            return Some(result);
        }
        self.tick()?;
        let (low, high) = (self.assign(branches[0], values, known)?, self.assign(branches[1], values, known)?);
        let result = self.store.table.node(level, low, high);
        known.insert(edge, result);
        Some(result)
    }

    /// The solutions over this many variables, which include all that it reads.
    pub fn count(&self, function: &Bdd, variables: usize) -> UBig {
        self.solutions(function.edge(), &(UBig::ONE << variables), &mut HashMap::default())
    }

    fn solutions(&self, edge: Edge, all: &UBig, known: &mut HashMap<Edge, UBig>) -> UBig {
        if edge == FALSE {
            return UBig::ZERO;
        }
        if edge & 1 == 1 {
            return all - self.solutions(edge ^ 1, all, known);
        }
        if let Some(count) = known.get(&edge) {
            return count.clone();
        }
        let node = self.store.table.nodes()[(edge >> 1) as usize];
        let count = (self.solutions(node.low, all, known) + self.solutions(node.high, all, known)) >> 1;
        known.entry(edge).or_insert(count).clone()
    }
}
