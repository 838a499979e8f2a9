//! And-inverter graphs.

use std::ops::Not;

use foldhash::HashMap;

/// A node or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(u32);

impl Lit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    #[inline(always)]
    pub const fn new(node: usize, negated: bool) -> Self {
        Self((node as u32) << 1 | negated as u32)
    }

    #[inline(always)]
    pub const fn constant(value: bool) -> Self {
        Self(value as u32)
    }

    #[inline(always)]
    pub const fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline(always)]
    pub const fn is_negated(self) -> bool {
        self.0 & 1 != 0
    }

    /// Twice the node, plus one if it is negated.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub const fn negated_if(self, condition: bool) -> Self {
        Self(self.0 ^ condition as u32)
    }

    pub fn as_constant(self) -> Option<bool> {
        (self.node() == 0).then_some(self.is_negated())
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// Node 0.
    False,
    /// A latch or an input.
    Leaf,
    And(Lit, Lit),
}

/// Each node comes after its operands, and no two gates have the same operands.
#[derive(Clone, Debug)]
pub struct Aig {
    nodes: Vec<Node>,
    gates: HashMap<(Lit, Lit), Lit>,
}

impl Default for Aig {
    fn default() -> Self {
        Self { nodes: vec![Node::False], gates: HashMap::default() }
    }
}

impl Aig {
    #[inline(always)]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn leaf(&mut self) -> Lit {
        self.nodes.push(Node::Leaf);
        Lit::new(self.nodes.len() - 1, false)
    }

    fn operands(&self, lit: Lit) -> Option<[Lit; 2]> {
        if let Node::And(left, right) = self.nodes[lit.node()] { Some([left, right]) } else { None }
    }

    pub fn and(&mut self, one: Lit, other: Lit) -> Lit {
        let (low, high) = (one.min(other), one.max(other));
        if low == Lit::FALSE || low == !high {
            return Lit::FALSE;
        }
        if low == Lit::TRUE || low == high {
            return high;
        }
        // Only the later one can have the other as an operand.
        if let Some([left, right]) = self.operands(high) {
            match (high.is_negated(), left == low || right == low, left == !low || right == !low) {
                (false, true, _) => return high,
                (false, _, true) => return Lit::FALSE,
                (true, _, true) => return low,
                (true, true, _) => return self.and(low, !if left == low { right } else { left }),
                _ => {}
            }
        }
        *self.gates.entry((low, high)).or_insert_with(|| {
            self.nodes.push(Node::And(low, high));
            Lit::new(self.nodes.len() - 1, false)
        })
    }

    pub fn or(&mut self, one: Lit, other: Lit) -> Lit {
        !self.and(!one, !other)
    }

    pub fn implies(&mut self, premise: Lit, conclusion: Lit) -> Lit {
        self.or(!premise, conclusion)
    }

    pub fn choose(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Lit::TRUE, _) => self.or(condition, otherwise),
            (_, Lit::TRUE) => self.or(!condition, then),
            _ => {
                let (one, other) = (self.and(condition, then), self.and(!condition, otherwise));
                self.or(one, other)
            }
        }
    }

    pub fn xor(&mut self, one: Lit, other: Lit) -> Lit {
        let (low, high) =
            (Lit::new(one.node().min(other.node()), false), Lit::new(one.node().max(other.node()), false));
        self.choose(low, !high, high).negated_if(one.is_negated() != other.is_negated())
    }

    pub fn equal(&mut self, one: Lit, other: Lit) -> Lit {
        !self.xor(one, other)
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Lit>) -> Lit {
        parts.into_iter().fold(Lit::TRUE, |all, part| self.and(all, part))
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(parts.into_iter().map(Not::not))
    }

    /// The condition and the two branches, if the node is the negation of such a choice.
    pub fn as_negated_choice(&self, node: usize) -> Option<[Lit; 3]> {
        let Node::And(left, right) = self.nodes[node] else { return None };
        let (one, other) =
            (self.operands(left).filter(|_| left.is_negated())?, self.operands(right).filter(|_| right.is_negated())?);
        [(0, 0), (0, 1), (1, 0), (1, 1)]
            .into_iter()
            .find(|&(i, j)| one[i] == !other[j])
            .map(|(i, j)| [one[i], one[1 - i], other[1 - j]])
    }

    /// For each node, whether one of the roots depends on it within a step.
    pub fn cone(&self, roots: impl IntoIterator<Item = Lit>) -> Vec<bool> {
        let mut inside = vec![false; self.nodes.len()];
        self.extend_cone(&mut inside, roots, |_| None);
        inside
    }

    /// Marks what the roots depend on. `beyond` is asked once about each new leaf, and may give another root.
    pub fn extend_cone(
        &self,
        inside: &mut [bool],
        roots: impl IntoIterator<Item = Lit>,
        mut beyond: impl FnMut(usize) -> Option<Lit>,
    ) {
        let mut pending: Vec<Lit> = roots.into_iter().collect();
        while let Some(lit) = pending.pop() {
            if !std::mem::replace(&mut inside[lit.node()], true) {
                match self.nodes[lit.node()] {
                    Node::And(left, right) => pending.extend([left, right]),
                    Node::Leaf => pending.extend(beyond(lit.node())),
                    Node::False => {}
                }
            }
        }
    }

    /// Gives each gate its value in 64 cases at once, from those of the leaves.
    pub fn evaluate(&self, values: &mut [u64]) {
        for (node, kind) in self.nodes.iter().enumerate() {
            if let Node::And(left, right) = *kind {
                values[node] = left.value_in(values) & right.value_in(values);
            }
        }
    }
}

impl Lit {
    /// Its value among those of [`Aig::evaluate`].
    #[inline(always)]
    pub fn value_in(self, values: &[u64]) -> u64 {
        values[self.node()] ^ u64::from(self.is_negated()).wrapping_neg()
    }
}
