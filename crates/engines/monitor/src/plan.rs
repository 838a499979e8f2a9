//! Operations on whole columns, each after its operands and none twice.

use foldhash::HashMap;
use fusee_core::Rational;
use fusee_requirements::{Comparison, Kind, Window};

use crate::windows::Reach;

/// The position of an operation.
pub type Node = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // These give bits.
    Truth(bool),
    BitColumn(usize),
    First,
    Last,
    Not(Node),
    And(Node, Node),
    Or(Node, Node),
    /// False where a number is undefined.
    Compare(Comparison, Node, Node),
    /// Each with the way and the goal.
    Back(Reach, Node, Node),
    Ahead(Reach, Node, Node),

    // These give numbers.
    Constant(Option<Rational>),
    NumberColumn(usize),
    /// A definition that reads itself, which is computed beforehand.
    Recurrent(usize),
    Select(Truth, Node, Node),
    Arithmetic(Kind, Node, Node),
    /// The value a step ago.
    Earlier(Node),
    /// The same for the node that [`Plan::recalled`] has at this position, in a plan that takes one step at a time.
    Recall(usize),
}

/// A boolean that may have no value. Where it always has one, the two nodes are the same, so that it costs no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Truth {
    pub sure: Node,
    pub possible: Node,
}

#[derive(Default)]
pub struct Plan {
    pub ops: Vec<Op>,
    pub recalled: Vec<Node>,
    known: HashMap<Op, Node>,
}

impl Plan {
    pub fn add(&mut self, op: Op) -> Node {
        *self.known.entry(op).or_insert_with_key(|op| {
            self.ops.push(op.clone());
            self.ops.len() - 1
        })
    }

    pub fn certain(&mut self, op: Op) -> Truth {
        let node = self.add(op);
        Truth { sure: node, possible: node }
    }

    fn complement(&mut self, node: Node) -> Node {
        match self.ops[node] {
            Op::Not(operand) => operand,
            Op::Truth(value) => self.add(Op::Truth(!value)),
            _ => self.add(Op::Not(node)),
        }
    }

    fn junction(&mut self, is_and: bool, one: Node, other: Node) -> Node {
        match (&self.ops[one], &self.ops[other]) {
            (&Op::Truth(value), _) => [one, other][usize::from(value == is_and)],
            (_, &Op::Truth(value)) => [other, one][usize::from(value == is_and)],
            _ => self.add(if is_and { Op::And(one, other) } else { Op::Or(one, other) }),
        }
    }

    /// For an operation whose result never falls as an operand rises.
    fn monotone(&mut self, one: Truth, other: Truth, mut op: impl FnMut(&mut Self, Node, Node) -> Node) -> Truth {
        Truth { sure: op(self, one.sure, other.sure), possible: op(self, one.possible, other.possible) }
    }

    pub fn not(&mut self, operand: Truth) -> Truth {
        Truth { sure: self.complement(operand.possible), possible: self.complement(operand.sure) }
    }

    pub fn and(&mut self, one: Truth, other: Truth) -> Truth {
        self.monotone(one, other, |plan, one, other| plan.junction(true, one, other))
    }

    pub fn or(&mut self, one: Truth, other: Truth) -> Truth {
        self.monotone(one, other, |plan, one, other| plan.junction(false, one, other))
    }

    pub fn choose(&mut self, condition: Truth, then: Truth, otherwise: Truth) -> Truth {
        let opposite = self.not(condition);
        let (then, otherwise) = (self.and(condition, then), self.and(opposite, otherwise));
        self.or(then, otherwise)
    }

    pub fn compare(&mut self, comparison: Comparison, left: Node, right: Node, may_be_undefined: bool) -> Truth {
        let holds = self.certain(Op::Compare(comparison, left, right));
        if !may_be_undefined {
            return holds;
        }
        let opposite = match comparison {
            Comparison::Less => Comparison::AtLeast,
            Comparison::AtMost => Comparison::Greater,
            Comparison::Equal => Comparison::Unequal,
            Comparison::Unequal => Comparison::Equal,
            Comparison::AtLeast => Comparison::Less,
            Comparison::Greater => Comparison::AtMost,
        };
        let fails = self.add(Op::Compare(opposite, left, right));
        Truth { sure: holds.sure, possible: self.complement(fails) }
    }

    pub fn reach(&mut self, is_back: bool, reach: Reach, way: Truth, goal: Truth) -> Truth {
        self.monotone(way, goal, |plan, way, goal| match (reach, &plan.ops[goal]) {
            (Reach::Shift(0) | Reach::Within(0), _) | (_, Op::Truth(false)) => goal,
            _ => plan.add(if is_back { Op::Back(reach, way, goal) } else { Op::Ahead(reach, way, goal) }),
        })
    }

    /// Since or until. Seen from the near end of the window, the nearest goal is the best one.
    pub fn span(&mut self, is_back: bool, window: Window, way: Truth, goal: Truth) -> Truth {
        let Window { first, last, is_timed } = window;
        if last.is_some_and(|last| last < first) {
            return self.certain(Op::Truth(false));
        } else if is_timed {
            return self.reach(is_back, Reach::Timed(window), way, goal);
        }
        let free = self.certain(Op::Truth(true));
        let reached = match last.map(|last| self.reach(is_back, Reach::Within(last - first), free, goal)) {
            Some(is_near) if way == free => is_near,
            is_near => {
                let is_linked = self.reach(is_back, Reach::Chain, way, goal);
                self.and(is_linked, is_near.unwrap_or(free))
            }
        };
        let Some(gap) = first.checked_sub(1) else { return reached };
        let (reached, obstacle) = (self.reach(is_back, Reach::Shift(first), free, reached), self.not(way));
        let is_blocked = self.reach(is_back, Reach::Within(gap), free, obstacle);
        let is_open = self.not(is_blocked);
        self.and(reached, is_open)
    }

    pub fn looks_ahead(&self) -> bool {
        self.ops.iter().any(|op| matches!(op, Op::Ahead(..) | Op::Last))
    }

    pub fn reads(&self, column: usize) -> bool {
        [Op::BitColumn(column), Op::NumberColumn(column)].iter().any(|op| self.known.contains_key(op))
    }

    /// How many steps later than the columns the operations that count begin to repeat.
    pub fn lag(&self, period: usize, counts: impl Fn(&Op) -> bool) -> u64 {
        let mut lags: Vec<u64> = Vec::with_capacity(self.ops.len());
        for op in &self.ops {
            let latest = |nodes: &[Node]| nodes.iter().map(|&node| lags[node]).max().unwrap_or(0);
            lags.push(match *op {
                Op::Truth(_) | Op::BitColumn(_) | Op::Last | Op::Constant(_) | Op::NumberColumn(_) => 0,
                Op::Recurrent(_) | Op::Recall(_) => 0,
                Op::First => 1,
                Op::Not(operand) => lags[operand],
                Op::Earlier(operand) => lags[operand].saturating_add(1),
                Op::And(one, other)
                | Op::Or(one, other)
                | Op::Compare(_, one, other)
                | Op::Arithmetic(_, one, other)
                | Op::Ahead(_, one, other) => latest(&[one, other]),
                Op::Back(Reach::Shift(steps) | Reach::Within(steps), _, goal) => lags[goal].saturating_add(steps),
                Op::Back(_, way, goal) => latest(&[way, goal]).saturating_add(period as u64),
                Op::Select(Truth { sure, possible }, then, otherwise) => latest(&[sure, possible, then, otherwise]),
            });
        }
        self.ops.iter().zip(lags).filter(|(op, _)| counts(op)).map(|(_, lag)| lag).max().unwrap_or(0)
    }
}
