//! What the abstraction does not know, and what it can still say about a condition.

use std::ops::Range;

use fusee_program::{Address, Cells, Expr, Extent, Fold, FoldKind, Interval, Program, Shape};
use fusee_timed::Network;

use crate::notes::either;

/// Every real is hidden, and so are some clocks and integers.
pub struct Hidden<'a> {
    pub program: &'a Program,
    pub cells: Cells,
}

impl<'a> Hidden<'a> {
    /// Begins with the clocks that are hybrid, or start at no whole number.
    pub fn of(network: &'a Network) -> Self {
        let mut clocks: Vec<Address> = network.real_starts.iter().map(|start| start.clock).collect();
        let is_hybrid = |leaf: &Shape| *leaf == Shape::Clock { hybrid: true };
        for variable in network.program.variables().filter(|variable| variable.shape.has(&is_hybrid)) {
            variable.shape.leaves(0, &mut |offset, leaf| {
                clocks.extend(is_hybrid(leaf).then_some(variable.address + offset as Address));
            });
        }
        Self { program: &network.program, cells: clocks.into_iter().map(|clock| clock..clock + 1).collect() }
    }

    pub fn hide(&mut self, cells: Range<Address>) {
        if !cells.is_empty() {
            self.cells.insert(cells);
        }
    }

    /// A clock stays only if its rate is known to be 0 or 1, and it is known which.
    pub fn hide_rated(&mut self, invariant: &Expr) {
        let is_doubtful = self.touches(invariant);
        invariant.walk(&mut |part| match part {
            Expr::SetRate(sides, _) if is_doubtful || !Interval::BOOL.includes(self.program.range_of(&sides[1])) => {
                self.hide(Extent::of(&sides[0]).cells(1));
            }
            Expr::Flow(flow) => self.hide(Extent::of(&flow.clock).cells(1)),
            _ => {}
        });
    }

    /// Whether the operation itself works on reals, whatever its operands do.
    pub fn is_real(&self, operation: &Expr) -> bool {
        let holds_reals = |address: &Expr| {
            let cells = Extent::of(address).cells(1);
            let variable = self.program.variable_at(cells.start);
            variable.is_none_or(|variable| variable.shape.has(&|leaf| *leaf == Shape::Real))
        };
        match operation {
            Expr::Real(_) | Expr::LoadReal(_) | Expr::StoreReal(_) | Expr::Math(..) => true,
            Expr::ClockValue(_) | Expr::Flow(_) => true,
            Expr::Same(sides, _) => sides.iter().any(holds_reals),
            _ => false,
        }
    }

    /// For an expression that changes nothing: whether its value may depend on what is hidden.
    pub fn touches(&self, expr: &Expr) -> bool {
        let mut has_reals = false;
        self.program.walk([expr], &mut |part| has_reals |= self.is_real(part));
        has_reals || self.program.effects(expr).reads.iter().any(|cells| self.cells.overlaps(cells))
    }

    /// Holds at least where the condition does.
    pub fn may_hold(&self, condition: &Expr) -> Expr {
        self.guessed(condition, true)
    }

    /// Holds at most where the condition does.
    pub fn must_hold(&self, condition: &Expr) -> Expr {
        self.guessed(condition, false)
    }

    /// Gives each doubtful part the value that moves the whole towards `wanted`.
    fn guessed(&self, condition: &Expr, wanted: bool) -> Expr {
        let guessed = |part: &Expr| self.guessed(part, wanted);
        match condition {
            _ if !self.touches(condition) => condition.clone(),
            Expr::Not(operand) => self.guessed(operand, !wanted).negated(),
            Expr::All(parts) => Expr::all(parts.iter().map(guessed)),
            Expr::Any(parts) => Expr::any(parts.iter().map(guessed)),
            Expr::If(parts) if !self.touches(&parts[0]) => {
                either(parts[0].clone(), guessed(&parts[1]), guessed(&parts[2]))
            }
            Expr::Fold(fold) if matches!(fold.kind, FoldKind::All | FoldKind::Any) => {
                Expr::Fold(Box::new(Fold { body: guessed(&fold.body), ..**fold }))
            }
            _ => Expr::Int(wanted.into()),
        }
    }
}
