//! Connectives, quantifiers and care sets.

use super::table::{Edge, FALSE, Key, Operation, TRUE};
use super::{Bdd, Kernel, Outcome, Variable};

impl Kernel<'_> {
    pub fn variable(&mut self, variable: Variable) -> Bdd {
        self.cube([(variable, true)])
    }

    /// The conjunction of values for distinct variables.
    pub fn cube(&mut self, values: impl IntoIterator<Item = (Variable, bool)>) -> Bdd {
        let mut levels: Vec<_> = values.into_iter().map(|(variable, value)| (self.level_of(variable), value)).collect();
        levels.sort_unstable();
        let edge = levels.iter().rfold(TRUE, |rest, &(level, value)| {
            let (low, high) = if value { (FALSE, rest) } else { (rest, FALSE) };
            self.store.table.node(level, low, high)
        });
        self.hold(edge)
    }

    /// Names variables for quantification.
    pub fn set_of(&mut self, variables: impl IntoIterator<Item = Variable>) -> Bdd {
        self.cube(variables.into_iter().map(|variable| (variable, true)))
    }

    pub fn and(&mut self, one: &Bdd, other: &Bdd) -> Outcome<Bdd> {
        self.run(|kernel| kernel.conjoin(one.edge(), other.edge()))
    }

    pub fn or(&mut self, one: &Bdd, other: &Bdd) -> Outcome<Bdd> {
        self.run(|kernel| kernel.disjoin(one.edge(), other.edge()))
    }

    pub fn equal(&mut self, one: &Bdd, other: &Bdd) -> Outcome<Bdd> {
        self.choose(one, other, &!other)
    }

    pub fn choose(&mut self, condition: &Bdd, then: &Bdd, otherwise: &Bdd) -> Outcome<Bdd> {
        self.run(|kernel| kernel.select(condition.edge(), then.edge(), otherwise.edge()))
    }

    pub fn all(&mut self, mut parts: Vec<Bdd>) -> Outcome<Bdd> {
        // Neighbours in the order first, and as a balanced tree, so that no large result is rebuilt many times.
        parts.sort_by_key(|part| self.store.table.level(part.edge()));
        while parts.len() > 1 {
            let pairs = parts.chunks(2).map(|pair| self.and(&pair[0], &pair[pair.len() - 1]));
            parts = pairs.collect::<Outcome<_>>()?;
        }
        Ok(parts.pop().unwrap_or(Bdd::TRUE))
    }

    /// Whether both can hold at once.
    pub fn meets(&mut self, one: &Bdd, other: &Bdd) -> Outcome<bool> {
        Ok(self.run(|kernel| kernel.overlap(one.edge(), other.edge()))?.is_true())
    }

    pub fn and_exists(&mut self, one: &Bdd, other: &Bdd, variables: &Bdd) -> Outcome<Bdd> {
        self.run(|kernel| kernel.quantify::<false>(one, other, variables))
    }

    /// Gives nothing if it takes more than `allowance` steps.
    pub fn try_and_exists(&mut self, one: &Bdd, other: &Bdd, variables: &Bdd, allowance: u64) -> Outcome<Option<Bdd>> {
        self.attempt(allowance, |kernel| kernel.quantify::<false>(one, other, variables))
    }

    /// Also renames the variables that remain, which must all be of the next state, to the present.
    pub fn and_exists_to_now(&mut self, one: &Bdd, other: &Bdd, variables: &Bdd) -> Outcome<Bdd> {
        self.run(|kernel| kernel.quantify::<true>(one, other, variables))
    }

    /// Renames a function of the present to the next state.
    pub fn rename_to_next(&mut self, function: &Bdd) -> Outcome<Bdd> {
        self.run(|kernel| kernel.shift(function.edge()))
    }

    /// A function that is the same wherever `care` holds, reads no more variables, and is no larger.
    pub fn restrict(&mut self, function: &Bdd, care: &Bdd) -> Outcome<Bdd> {
        let simpler = self.run(|kernel| kernel.simplify(function.edge(), care.edge()))?;
        Ok(if self.size(&simpler) < self.size(function) { simpler } else { function.clone() })
    }

    #[inline(always)]
    pub(super) fn disjoin(&mut self, one: Edge, other: Edge) -> Option<Edge> {
        Some(self.conjoin(one ^ 1, other ^ 1)? ^ 1)
    }

    #[inline(always)]
    fn conjoin(&mut self, one: Edge, other: Edge) -> Option<Edge> {
        let (one, other) = (one.min(other), one.max(other));
        if one == FALSE || one == other ^ 1 {
            Some(FALSE)
        } else if one == TRUE || one == other {
            Some(other)
        } else {
            self.conjoin_nodes(one, other)
        }
    }

    /// The top level of two functions, and the branches of each there.
    #[inline(always)]
    fn split(&self, one: Edge, other: Edge) -> (u32, [Edge; 2], [Edge; 2]) {
        let table = &self.store.table;
        let level = table.level(one).min(table.level(other));
        (level, table.branches(one, level), table.branches(other, level))
    }

    /// Looks the result up, or else computes and remembers it.
    #[inline(always)]
    pub(super) fn cached(&mut self, key: Key, compute: impl FnOnce(&mut Self) -> Option<Edge>) -> Option<Edge> {
        if let Some(result) = self.store.table.recall(key) {
            return Some(result);
        }
        self.tick()?;
        let result = compute(self)?;
        Some(self.store.table.remember(key, result))
    }

    fn conjoin_nodes(&mut self, one: Edge, other: Edge) -> Option<Edge> {
        let key = Key::new(Operation::And, one, other, FALSE);
        let (level, one, other) = self.split(one, other);
        self.cached(key, |kernel| {
            let (low, high) = (kernel.conjoin(one[0], other[0])?, kernel.conjoin(one[1], other[1])?);
            Some(kernel.store.table.node(level, low, high))
        })
    }

    fn overlap(&mut self, one: Edge, other: Edge) -> Option<Edge> {
        if one == FALSE || other == FALSE || one == other ^ 1 {
            return Some(FALSE);
        }
        if one == TRUE || other == TRUE || one == other {
            return Some(TRUE);
        }
        self.cached(Key::new(Operation::Meets, one, other, FALSE), |kernel| {
            let (_, one, other) = kernel.split(one, other);
            if kernel.overlap(one[0], other[0])? == TRUE { Some(TRUE) } else { kernel.overlap(one[1], other[1]) }
        })
    }

    pub(super) fn select(&mut self, condition: Edge, then: Edge, otherwise: Edge) -> Option<Edge> {
        match (condition, then, otherwise) {
            (TRUE, ..) => Some(then),
            (FALSE, ..) => Some(otherwise),
            _ if then == otherwise => Some(then),
            (_, TRUE, _) => self.disjoin(condition, otherwise),
            (_, FALSE, _) => self.conjoin(condition ^ 1, otherwise),
            (.., TRUE) => self.disjoin(condition ^ 1, then),
            (.., FALSE) => self.conjoin(condition, then),
            _ if then & 1 == 1 => Some(self.select(condition, then ^ 1, otherwise ^ 1)? ^ 1),
            _ => self.cached(Key::new(Operation::Choose, condition, then, otherwise), |kernel| {
                let table = &kernel.store.table;
                let level = table.level(condition).min(table.level(then)).min(table.level(otherwise));
                let [condition, then, otherwise] = [condition, then, otherwise].map(|edge| table.branches(edge, level));
                let low = kernel.select(condition[0], then[0], otherwise[0])?;
                let high = kernel.select(condition[1], then[1], otherwise[1])?;
                Some(kernel.store.table.node(level, low, high))
            }),
        }
    }

    fn quantify<const TO_NOW: bool>(&mut self, one: &Bdd, other: &Bdd, variables: &Bdd) -> Option<Edge> {
        self.store.is_quantified[..self.store.quantified_end as usize].fill(false);
        self.store.quantified_end = 0;
        let mut rest = variables.edge();
        while rest > TRUE {
            let level = self.store.table.level(rest);
            self.store.is_quantified[level as usize] = true;
            self.store.quantified_end = level + 1;
            rest = self.store.table.branches(rest, level)[1];
        }
        self.product::<TO_NOW>(one.edge(), other.edge(), variables.edge())
    }

    #[inline(always)]
    fn product<const TO_NOW: bool>(&mut self, one: Edge, other: Edge, variables: Edge) -> Option<Edge> {
        let (one, other) = (one.min(other), one.max(other));
        if one == FALSE || one == other ^ 1 {
            Some(FALSE)
        } else if other == TRUE {
            Some(TRUE)
        } else {
            self.product_of_nodes::<TO_NOW>(if one == other { TRUE } else { one }, other, variables)
        }
    }

    fn product_of_nodes<const TO_NOW: bool>(&mut self, one: Edge, other: Edge, variables: Edge) -> Option<Edge> {
        let (level, ones, others) = self.split(one, other);
        if !TO_NOW && level >= self.store.quantified_end {
            return self.conjoin(one, other);
        }
        let operation = if TO_NOW { Operation::AndExistsToNow } else { Operation::AndExists };
        self.cached(Key::new(operation, one, other, variables), |kernel| {
            let is_quantified = kernel.store.is_quantified[level as usize];
            let low = kernel.product::<TO_NOW>(ones[0], others[0], variables)?;
            if is_quantified && low == TRUE {
                return Some(TRUE);
            }
            let high = kernel.product::<TO_NOW>(ones[1], others[1], variables)?;
            if is_quantified {
                kernel.disjoin(low, high)
            } else {
                Some(kernel.store.table.node(level & !u32::from(TO_NOW), low, high))
            }
        })
    }

    fn shift(&mut self, edge: Edge) -> Option<Edge> {
        if edge <= TRUE {
            return Some(edge);
        }
        let shifted = self.cached(Key::new(Operation::ToNext, edge & !1, FALSE, FALSE), |kernel| {
            let node = kernel.store.table.nodes()[(edge >> 1) as usize];
            let (low, high) = (kernel.shift(node.low)?, kernel.shift(node.high)?);
            Some(kernel.store.table.node(node.level | 1, low, high))
        });
        Some(shifted? ^ (edge & 1))
    }

    /// The `restrict` of Coudert and Madre.
    fn simplify(&mut self, function: Edge, care: Edge) -> Option<Edge> {
        if function <= TRUE || care <= TRUE {
            return Some(function);
        }
        if function >> 1 == care >> 1 {
            return Some(Edge::from(function == care));
        }
        self.cached(Key::new(Operation::Restrict, function, care, FALSE), |kernel| match kernel.split(function, care) {
            (_, [_, branch], [FALSE, care]) | (_, [branch, _], [care, FALSE]) => kernel.simplify(branch, care),
            (_, [low, high], cares) if low == high => {
                let either = kernel.disjoin(cares[0], cares[1])?;
                kernel.simplify(function, either)
            }
            (level, [low, high], cares) => {
                let (low, high) = (kernel.simplify(low, cares[0])?, kernel.simplify(high, cares[1])?);
                Some(kernel.store.table.node(level, low, high))
            }
        })
    }
}
