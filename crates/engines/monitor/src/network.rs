//! Carries out a plan on one block of steps after another.

use std::cmp::Ordering;
use std::mem::take;
use std::ops::Range;

use fusee_signals::{Bits, Number, Signal, Table};

use crate::arithmetic;
use crate::plan::{Node, Op, Plan, Truth};
use crate::windows::{Memory, look_ahead};

pub struct Network {
    pub plan: Plan,
    /// The steps before the present block.
    pub passed: u64,
    /// These four have an entry for each node.
    bits: Vec<Bits>,
    numbers: Vec<Vec<Number>>,
    memories: Vec<Memory>,
    earlier: Vec<Number>,
}

#[derive(Clone)]
pub struct Block<'a> {
    pub table: &'a Table,
    pub rows: Range<usize>,
    /// For these rows only.
    pub recurrent: &'a [Vec<Number>],
    /// From this step on it is the last. Only a block that is the whole run needs it.
    pub last: Option<usize>,
}

/// A constant is stored once, and its mask turns every step into 0.
#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    values: &'a [Number],
    mask: usize,
}

impl<'a> Numbers<'a> {
    #[inline]
    pub fn at(self, step: usize) -> &'a Number {
        &self.values[step & self.mask]
    }
}

impl Network {
    pub fn new(plan: Plan) -> Self {
        let constant = |op: &Op| match op {
            Op::Constant(value) => vec![value.clone().map_or(Number::Undefined, Number::from)],
            _ => Vec::new(),
        };
        Self {
            passed: 0,
            bits: vec![Bits::default(); plan.ops.len()],
            numbers: plan.ops.iter().map(constant).collect(),
            memories: plan.ops.iter().map(|_| Memory::default()).collect(),
            earlier: vec![Number::Undefined; plan.ops.len()],
            plan,
        }
    }

    pub fn restart(&mut self) {
        self.passed = 0;
        self.memories.iter_mut().for_each(Memory::clear);
    }

    pub fn bits(&self, node: Node) -> &Bits {
        &self.bits[node]
    }

    pub fn numbers<'a>(&'a self, node: Node, block: &Block<'a>) -> Numbers<'a> {
        let values = match self.plan.ops[node] {
            Op::Constant(_) => return Numbers { values: &self.numbers[node], mask: 0 },
            Op::NumberColumn(column) => match &block.table.signals[column] {
                Signal::Numbers(numbers) => &numbers[block.rows.clone()],
                Signal::Bits(_) => unreachable!("the table has the form that was compiled for"),
            },
            Op::Recurrent(position) => &block.recurrent[position],
            _ => &self.numbers[node],
        };
        Numbers { values, mask: usize::MAX }
    }

    /// The block is not empty.
    pub fn run(&mut self, block: &Block) {
        let len = block.rows.len();
        for node in 0..self.plan.ops.len() {
            match self.plan.ops[node] {
                Op::Constant(_) | Op::NumberColumn(_) | Op::Recurrent(_) => {}
                Op::Select(..) | Op::Arithmetic(..) | Op::Earlier(_) | Op::Recall(_) => {
                    let mut out = take(&mut self.numbers[node]);
                    out.clear();
                    self.compute_numbers(node, block, &mut out);
                    self.numbers[node] = out;
                }
                _ => {
                    let mut out = take(&mut self.bits[node]);
                    self.compute_bits(node, block, &mut out);
                    self.bits[node] = out;
                }
            }
        }
        for node in 0..self.plan.ops.len() {
            let source = match self.plan.ops[node] {
                Op::Earlier(source) => source,
                Op::Recall(position) => self.plan.recalled[position],
                _ => continue,
            };
            self.earlier[node] = self.numbers(source, block).at(len - 1).clone();
        }
        self.passed += len as u64;
    }

    fn compute_bits(&mut self, node: Node, block: &Block, out: &mut Bits) {
        let (len, bits) = (block.rows.len(), &self.bits);
        let pairs = |one: Node, other: Node| bits[one].words().iter().zip(bits[other].words());
        let times = || block.table.times.get(block.rows.clone()).unwrap_or_default();
        match self.plan.ops[node] {
            Op::Truth(value) => out.fill(len, value),
            Op::BitColumn(column) => {
                let Signal::Bits(column) = &block.table.signals[column] else {
                    unreachable!("the table has the form that was compiled for")
                };
                out.truncate(0);
                out.append(column, block.rows.clone());
            }
            Op::First => out.assign(len, (0..len.div_ceil(64)).map(|word| u64::from(word == 0 && self.passed == 0))),
            Op::Last => {
                out.fill(block.last.unwrap_or(len), false);
                if block.last.is_some() {
                    out.push(true);
                    out.repeat_to(1, len);
                }
            }
            Op::Not(operand) => out.assign(len, bits[operand].words().iter().map(|word| !word)),
            Op::And(one, other) => out.assign(len, pairs(one, other).map(|(one, other)| one & other)),
            Op::Or(one, other) => out.assign(len, pairs(one, other).map(|(one, other)| one | other)),
            Op::Compare(comparison, left, right) => {
                let (left, right) = (self.numbers(left, block), self.numbers(right, block));
                let accepted = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|one| comparison.accepts(one));
                let order = |step| left.at(step).compare(right.at(step));
                out.assign_each(len, |step| order(step).is_some_and(|order| accepted[(order as isize + 1) as usize]));
            }
            Op::Back(reach, way, goal) => self.memories[node].look_back(reach, &bits[way], &bits[goal], times(), out),
            Op::Ahead(reach, way, goal) => {
                *out = look_ahead(reach, &bits[way], &bits[goal], times(), block.table.period());
            }
            _ => unreachable!("it gives numbers"),
        }
    }

    fn compute_numbers(&self, node: Node, block: &Block, out: &mut Vec<Number>) {
        let (steps, numbers) = (0..block.rows.len(), |node| self.numbers(node, block));
        match self.plan.ops[node] {
            Op::Select(Truth { sure, possible }, then, otherwise) => {
                let (then, otherwise) = (numbers(then), numbers(otherwise));
                out.extend(steps.map(|step| match (self.bits[sure].get(step), self.bits[possible].get(step)) {
                    (true, _) => then.at(step).clone(),
                    (_, false) => otherwise.at(step).clone(),
                    _ => Number::Undefined,
                }));
            }
            Op::Arithmetic(ref kind, left, right) => {
                let (left, right) = (numbers(left), numbers(right));
                out.extend(steps.map(|step| arithmetic::apply(kind, left.at(step), right.at(step))));
            }
            Op::Earlier(source) => {
                let source = numbers(source);
                out.push(self.earlier[node].clone());
                out.extend((0..steps.end - 1).map(|step| source.at(step).clone()));
            }
            Op::Recall(_) => out.push(self.earlier[node].clone()),
            _ => unreachable!("it is not computed, or gives bits"),
        }
    }
}
