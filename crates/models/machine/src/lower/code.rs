//! Short ways to write programs.

use fusee_core::Span;
use fusee_program::{Address, Copy, Expr, FunctionId, Interval, Loop, Operator, Shape};

use super::Lowering;

const LONGEST_CHAIN: usize = 16;

pub fn sequence(parts: impl IntoIterator<Item = Expr>) -> Expr {
    let mut parts: Vec<Expr> = parts.into_iter().filter(|part| *part != Expr::NOTHING).collect();
    if parts.len() == 1 { parts.remove(0) } else { Expr::Sequence(parts) }
}

pub fn call(function: FunctionId) -> Expr {
    Expr::Call(function, Vec::new())
}

pub fn give(value: Expr) -> Expr {
    Expr::Return(Box::new(value))
}

pub fn assume(condition: Expr) -> Expr {
    Expr::Assume(Box::new(condition))
}

pub fn branch(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    Expr::If(Box::new([condition, then, otherwise]))
}

pub fn when(condition: Expr, then: Expr) -> Expr {
    branch(condition, then, Expr::NOTHING)
}

/// Runs the first body whose condition holds.
pub fn first_of(cases: Vec<(Expr, Expr)>, otherwise: Expr) -> Expr {
    cases.into_iter().rev().fold(otherwise, |rest, (condition, body)| branch(condition, body, rest))
}

/// Runs the body whose position, counted from 1, is in the cell.
pub fn switch(cell: Address, bodies: Vec<Expr>) -> Expr {
    by_value(&Expr::load(cell), (1..).zip(bodies).filter(|(_, body)| *body != Expr::NOTHING).collect())
}

/// Runs the body that goes with the value of the subject, which has no effect.
///
/// Many cases are halved, since a circuit needs gates for each write at each level above it.
pub fn by_value(subject: &Expr, mut cases: Vec<(i32, Expr)>) -> Expr {
    let compare = |operator, value| apply(operator, subject.clone(), Expr::Int(value));
    if cases.len() <= LONGEST_CHAIN {
        let cases = cases.into_iter().map(|(value, body)| (compare(Operator::Equal, value), body));
        return first_of(cases.collect(), Expr::NOTHING);
    }
    cases.sort_by_key(|(value, _)| *value);
    cases.dedup_by_key(|(value, _)| *value);
    let upper = cases.split_off(cases.len() / 2);
    branch(compare(Operator::Less, upper[0].0), by_value(subject, cases), by_value(subject, upper))
}

/// Runs the body, and then again for as long as the condition holds.
pub fn repeat(body: Expr, condition: Expr, span: Span) -> Expr {
    Expr::Loop(Box::new(Loop { condition, body, tests_first: false, span }))
}

/// For operations that cannot go wrong.
pub fn apply(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::binary(operator, left, right, Span::default())
}

pub fn holds(cell: Address, value: i32) -> Expr {
    apply(Operator::Equal, Expr::load(cell), Expr::Int(value))
}

pub fn store(address: Expr, value: Expr) -> Expr {
    Expr::store(address, value, Interval::ALL, Span::default())
}

/// Yields the value.
pub fn set(cell: Address, value: Expr) -> Expr {
    store(Expr::Address(cell), value)
}

/// Yields the sum, which the caller knows to fit.
pub fn add(cell: Address, amount: Expr) -> Expr {
    set(cell, apply(Operator::Add, Expr::load(cell), amount))
}

pub fn clear(first: Address, size: usize) -> Expr {
    if size == 0 { Expr::NOTHING } else { Expr::Clear(first, size) }
}

pub fn copy(to: Expr, from: Expr, size: usize) -> Expr {
    match size {
        0 => Expr::NOTHING,
        _ => Expr::Copy(Box::new(Copy { to, from, size, checks: Vec::new(), span: Span::default() })),
    }
}

pub fn copy_cells(to: Address, from: Address, size: usize) -> Expr {
    copy(Expr::Address(to), Expr::Address(from), size)
}

/// The range of each cell.
pub fn ranges(shape: &Shape) -> Vec<Interval> {
    let mut ranges = Vec::new();
    shape.leaves(0, &mut |_, leaf| ranges.extend(leaf.range()));
    ranges
}

impl Lowering<'_, '_> {
    /// Runs any one body whose condition holds, and yields whether there was one. The first choice is the first body.
    pub(super) fn any_of(&mut self, options: Vec<(Expr, Expr)>) -> Expr {
        self.chosen_from(
            options.into_iter().map(|(condition, body)| (condition, Expr::Choose(Interval::BOOL), body)).collect(),
        )
    }

    /// Each option has a condition, the choice to pass it over, and a body.
    pub(super) fn chosen_from(&mut self, mut options: Vec<(Expr, Expr, Expr)>) -> Expr {
        let mut parts = Vec::new();
        if options.len() > 1 {
            let remaining = self.scratch(1);
            parts.push(set(remaining, Expr::Int(0)));
            for (condition, passes, _) in &mut options {
                let enabled = self.scratch(1);
                let is_last = add(remaining, Expr::Int(-1)).negated();
                let is_taken = Expr::any([is_last, passes.clone().negated()]);
                let test = std::mem::replace(condition, Expr::all([Expr::load(enabled), is_taken]));
                parts.push(add(remaining, set(enabled, test)));
            }
        }
        let attempt = |(condition, _, body)| branch(condition, sequence([body, Expr::Int(1)]), Expr::Int(0));
        parts.push(Expr::any(options.into_iter().map(attempt)));
        sequence(parts)
    }

    /// Runs each body once, in any order.
    pub(super) fn in_any_order(&mut self, bodies: Vec<Expr>, span: Span) -> Expr {
        let (count, done) = (bodies.len(), self.scratch(bodies.len()));
        let option = |(cell, body)| (holds(cell, 0), sequence([set(cell, Expr::Int(1)), body]));
        let next = self.any_of((done..).zip(bodies).map(option).collect());
        sequence([clear(done, count), repeat(Expr::NOTHING, next, span)])
    }
}
