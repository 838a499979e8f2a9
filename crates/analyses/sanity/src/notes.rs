//! What the checks add to networks and ask about them.

use fusee_core::Span;
use fusee_program::{Address, ClockTest, Expr, Interval, Operator, Shape, Storage};
use fusee_timed::{Clock, Edge, Network, Process};

/// A variable, at first 0, in which a copy of a network notes what a transition did.
#[derive(Clone, Copy)]
pub struct Note {
    cell: Address,
    range: Interval,
}

impl Note {
    pub fn new(network: &mut Network, highest: i32) -> Self {
        let range = Interval { low: 0, high: highest };
        Self { cell: network.program.declare("#note".into(), Shape::Int(range), Storage::State), range }
    }

    pub fn value(self) -> Expr {
        Expr::load(self.cell)
    }

    pub fn is(self, value: i32) -> Expr {
        binary(Operator::Equal, self.value(), Expr::Int(value))
    }

    pub fn set(self, value: Expr) -> Expr {
        Expr::store(Expr::Address(self.cell), value, self.range, Span::default())
    }
}

pub fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::binary(operator, left, right, Span::default())
}

pub fn either(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    Expr::If(Box::new([condition, then, otherwise]))
}

pub fn prepend(first: Expr, update: &mut Expr) {
    *update = Expr::Sequence(vec![first, std::mem::replace(update, Expr::NOTHING)]);
}

/// Random runs take an edge through branchpoints stage by stage.
pub fn prepend_to(edge: &mut Edge, first: Expr) {
    edge.stages.iter_mut().take(1).for_each(|stage| prepend(first.clone(), stage));
    prepend(first, &mut edge.update);
}

pub fn new_clock(network: &mut Network, name: &str) -> Address {
    let address = network.program.declare(name.into(), Shape::Clock { hybrid: false }, Storage::Constant);
    network.clocks.push(Clock { name: name.into(), address, initial: 0 });
    address
}

pub fn at_most(clock: Address, bound: i32) -> ClockTest {
    let (left, bound) = (Some(Expr::Address(clock)), Expr::Int(bound));
    ClockTest { left, right: None, bound, strict: false, span: Span::default() }
}

pub fn is_at(process: &Process, location: usize) -> Expr {
    binary(Operator::Equal, Expr::load(process.cell), Expr::Int(location as i32))
}

pub fn tests_clocks(expr: &Expr) -> bool {
    expr.contains(|part| matches!(part, Expr::ClockTest(_)))
}
