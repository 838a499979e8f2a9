//! Integer terms over the cells of a state and over free values. Equal terms are one.

use foldhash::HashMap;
use fusee_program::{Address, Interval, Operator};

/// It comes after its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(i32),
    Cell(Address),
    /// With its number. It has each value that its bits can hold.
    Free(usize),
    /// The only comparisons are `Equal` and `Less`. A negation is a comparison with zero.
    Binary(Operator, Term, Term),
    /// The condition is 0 or 1.
    If(Term, Term, Term),
    /// A term that lies in this range wherever its value matters.
    Narrowed(Term, Interval),
}

#[derive(Default)]
pub struct Terms {
    nodes: Vec<(Node, Interval)>,
    known: HashMap<Node, Term>,
    pub frees: usize,
}

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self::default();
        assert_eq!([terms.constant(0), terms.constant(1)], [Term::FALSE, Term::TRUE]);
        terms
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<(Node, Interval)>() + self.known.capacity() * size_of::<(Node, Term)>()
    }

    pub fn node(&self, term: Term) -> Node {
        self.nodes[term.index()].0
    }

    pub fn range(&self, term: Term) -> Interval {
        self.nodes[term.index()].1
    }

    pub fn value(&self, term: Term) -> Option<i32> {
        if let Node::Constant(value) = self.node(term) { Some(value) } else { None }
    }

    pub fn is_boolean(&self, term: Term) -> bool {
        Interval::BOOL.includes(self.range(term))
    }

    /// Of a node that has operands.
    fn range_of(&self, node: Node) -> Option<Interval> {
        let truth = |is_sure: bool, is_excluded: bool| Interval::new(is_sure.into(), (!is_excluded).into());
        Some(match node {
            Node::Constant(_) | Node::Cell(_) | Node::Free(_) => return None,
            Node::Binary(operator, left, right) => match (operator, self.range(left), self.range(right)) {
                (Operator::Equal, one, other) => {
                    truth(one == other && one.count() == 1, one.high < other.low || other.high < one.low)
                }
                (Operator::Less, one, other) => truth(one.high < other.low, other.high <= one.low),
                (_, one, other) => operator.range(one, other),
            },
            Node::If(condition, then, otherwise) => match self.range(condition) {
                Interval { high: 0, .. } => self.range(otherwise),
                Interval { low: 1, .. } => self.range(then),
                _ => self.range(then).hull(self.range(otherwise)),
            },
            Node::Narrowed(inner, range) => self.range(inner).clamped(range),
        })
    }

    /// Gives each term the range that it has if the cells have these.
    pub fn assume(&mut self, cells: &[Interval]) {
        for index in 0..self.nodes.len() {
            let (node, old) = self.nodes[index];
            let of_leaf = if let Node::Cell(address) = node { cells[address as usize] } else { old };
            self.nodes[index].1 = self.range_of(node).unwrap_or(of_leaf);
        }
    }

    fn compound(&mut self, node: Node) -> Term {
        self.add(node, self.range_of(node).expect("it has operands"))
    }

    pub fn narrowed(&mut self, term: Term, range: Interval) -> Term {
        if range.includes(self.range(term)) { term } else { self.compound(Node::Narrowed(term, range)) }
    }

    fn add(&mut self, node: Node, range: Interval) -> Term {
        let node = if range.low == range.high { Node::Constant(range.low) } else { node };
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push((node, range));
            Term(self.nodes.len() as u32 - 1)
        })
    }

    pub fn constant(&mut self, value: i32) -> Term {
        self.add(Node::Constant(value), Interval::new(value, value))
    }

    pub fn cell(&mut self, address: Address, range: Interval) -> Term {
        self.add(Node::Cell(address), range)
    }

    /// Any value of the range. With all its bits clear it is the lowest, or 0 if the range has all integers.
    pub fn free(&mut self, range: Interval) -> Term {
        self.frees += 1;
        let Ok(greatest) = i32::try_from(range.count() - 1) else {
            assert_eq!(range, Interval::ALL, "no other type has more than half of the integers");
            return self.add(Node::Free(self.frees - 1), range);
        };
        let all_ones = (u32::MAX.checked_shr(greatest.leading_zeros()).unwrap_or(0)) as i32;
        let code = self.add(Node::Free(self.frees - 1), Interval::new(0, all_ones));
        let offset = self.with_constant(Operator::Min, code, greatest);
        self.with_constant(Operator::Add, offset, range.low)
    }

    pub fn with_constant(&mut self, operator: Operator, left: Term, right: i32) -> Term {
        let right = self.constant(right);
        self.binary(operator, left, right)
    }

    /// What is a fault has no particular value.
    pub fn binary(&mut self, operator: Operator, left: Term, right: Term) -> Term {
        use Operator::*;
        let (one, other) = (self.range(left), self.range(right));
        let mut negated = |operator, left, right| {
            let opposite = self.binary(operator, left, right);
            self.not(opposite)
        };
        match operator {
            Unequal => return negated(Equal, left, right),
            AtLeast => return negated(Less, left, right),
            AtMost => return negated(Less, right, left),
            Greater => return self.binary(Less, right, left),
            _ => {}
        }
        match (operator, self.value(left), self.value(right)) {
            (_, Some(left), Some(right)) => self.constant(operator.apply(left, right).unwrap_or(0)),
            (Equal | Add | Multiply, Some(_), None) => self.binary(operator, right, left),
            (Equal, ..) if left == right => Term::TRUE,
            (Equal, _, Some(1)) if self.is_boolean(left) => left,
            (Equal, _, Some(0)) if let Some(positive) = self.negation_of(left) => positive,
            (Less, ..) if left == right => Term::FALSE,
            (Add | Subtract, _, Some(0)) | (Multiply | Divide, _, Some(1)) => left,
            (Min | Max, ..) if one.high <= other.low => {
                if operator == Min {
                    left
                } else {
                    right
                }
            }
            (Min | Max, ..) if other.high <= one.low => {
                if operator == Min {
                    right
                } else {
                    left
                }
            }
            _ => self.compound(Node::Binary(operator, left, right)),
        }
    }

    fn negation_of(&self, term: Term) -> Option<Term> {
        match self.node(term) {
            Node::Binary(Operator::Equal, inner, Term::FALSE) if self.is_boolean(inner) => Some(inner),
            _ => None,
        }
    }

    pub fn not(&mut self, term: Term) -> Term {
        self.binary(Operator::Equal, term, Term::FALSE)
    }

    /// Whether it is not zero.
    pub fn truth(&mut self, term: Term) -> Term {
        if self.is_boolean(term) { term } else { self.binary(Operator::Unequal, term, Term::FALSE) }
    }

    pub fn and(&mut self, one: Term, other: Term) -> Term {
        self.choose(one, other, Term::FALSE)
    }

    pub fn or(&mut self, one: Term, other: Term) -> Term {
        self.choose(one, Term::TRUE, other)
    }

    pub fn within(&mut self, term: Term, range: Interval) -> Term {
        let above = self.with_constant(Operator::AtLeast, term, range.low);
        let below = self.with_constant(Operator::AtMost, term, range.high);
        self.and(above, below)
    }

    pub fn choose(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if let Some(positive) = self.negation_of(condition) {
            return self.choose(positive, otherwise, then);
        }
        let given = |term: Term, truth: Term| match self.node(term) {
            _ if term == condition => truth,
            Node::If(same, then, otherwise) if same == condition => {
                if truth == Term::TRUE {
                    then
                } else {
                    otherwise
                }
            }
            _ => term,
        };
        match (condition, then, otherwise) {
            (Term::TRUE, ..) => then,
            (Term::FALSE, ..) => otherwise,
            _ if then == otherwise => then,
            _ => match (given(then, Term::TRUE), given(otherwise, Term::FALSE)) {
                (then, otherwise) if then == otherwise => then,
                (Term::TRUE, Term::FALSE) => condition,
                (Term::FALSE, Term::TRUE) => self.not(condition),
                (then, otherwise) => self.compound(Node::If(condition, then, otherwise)),
            },
        }
    }

    /// The value of each term.
    pub fn evaluate(&self, cells: &[i32], frees: &[i32]) -> Vec<i32> {
        let mut values: Vec<i32> = Vec::with_capacity(self.nodes.len());
        for &(node, _) in &self.nodes {
            let of = |term: Term| values[term.index()];
            values.push(match node {
                Node::Constant(value) => value,
                Node::Cell(address) => cells[address as usize],
                Node::Free(number) => frees[number],
                Node::Narrowed(inner, _) => of(inner),
                Node::Binary(operator, left, right) => operator.apply(of(left), of(right)).unwrap_or(0),
                Node::If(condition, then, otherwise) => of(if of(condition) != 0 { then } else { otherwise }),
            });
        }
        values
    }
}
