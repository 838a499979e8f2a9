//! Cuts what is hidden out of updates and the functions that they call.
//!
//! A value that is not known is chosen if it has few possibilities. Otherwise the variable that gets it is hidden too.

use std::collections::HashMap;

use fusee_program::{Expr, Extent, FoldKind, Function, FunctionId, Interval, Math, Parameter, Program, Store};
use fusee_timed::Network;

use super::hidden::Hidden;
use crate::notes::either;

/// A variable with more values than this is hidden rather than given each of them.
const MOST_CHOICES: u64 = 32;

pub struct Cutter<'h, 'a> {
    hidden: &'h mut Hidden<'a>,
    /// Has the copies of the functions beside the originals, which guards still call.
    program: Program,
    /// Each with whether its result is known.
    copies: HashMap<FunctionId, (FunctionId, bool)>,
    /// For the function that is being copied.
    is_result_known: bool,
}

impl<'h, 'a> Cutter<'h, 'a> {
    /// The result is right only if this hides nothing new.
    pub fn updates_of(network: &Network, hidden: &'h mut Hidden<'a>) -> Network {
        let mut copy = network.clone();
        let program = std::mem::take(&mut copy.program);
        let mut cutter = Self { hidden, program, copies: HashMap::new(), is_result_known: true };
        for edge in copy.processes.iter_mut().flat_map(|process| &mut process.edges) {
            edge.stages.clear();
            cutter.statement(&mut edge.update);
        }
        cutter.statement(&mut copy.before_update);
        cutter.statement(&mut copy.after_update);
        Network { program: cutter.program, ..copy }
    }

    fn statement(&mut self, expr: &mut Expr) {
        self.cut(expr);
        self.keep_effects(expr);
    }

    fn condition(&mut self, expr: &mut Expr) {
        if !self.cut(expr) {
            self.yield_instead(expr, Expr::Choose(Interval::BOOL));
        }
    }

    /// Keeps the effects on all that is not hidden, and tells whether the value is still right.
    fn cut(&mut self, expr: &mut Expr) -> bool {
        match expr {
            Expr::If(parts) => {
                self.condition(&mut parts[0]);
                self.cut(&mut parts[1]) & self.cut(&mut parts[2])
            }
            Expr::All(parts) | Expr::Any(parts) => {
                parts.iter_mut().for_each(|part| self.condition(part));
                true
            }
            Expr::Sequence(parts) => parts.split_last_mut().is_none_or(|(last, earlier)| {
                earlier.iter_mut().for_each(|part| self.statement(part));
                self.cut(last)
            }),
            Expr::Store(store) => self.store(store) || self.dissolve(expr),
            Expr::Fold(_) | Expr::Loop(_) => self.repetition(expr),
            Expr::Call(function, arguments) => self.call(function, arguments),
            Expr::Return(value) => {
                if !self.cut(value) {
                    self.is_result_known = false;
                    self.yield_instead(value, Expr::Int(0));
                }
                true
            }
            // Choices that no real values would make can lead here.
            Expr::NoReturn(_) => {
                *expr = Expr::Assume(Box::new(Expr::Int(0)));
                true
            }
            _ => self.operation(expr),
        }
    }

    /// For what evaluates each of its operands once.
    fn operation(&mut self, expr: &mut Expr) -> bool {
        let cells = |address: &Expr, size| Extent::of(address).cells(size);
        let (read, written) = match &*expr {
            Expr::Load(address) => (vec![cells(address, 1)], None),
            Expr::Same(sides, size) => (sides.iter().map(|side| cells(side, *size)).collect(), None),
            Expr::ClockTest(test) => (test.left.iter().chain(&test.right).map(|side| cells(side, 1)).collect(), None),
            Expr::Copy(copy) => (vec![cells(&copy.from, copy.size)], Some(cells(&copy.to, copy.size))),
            Expr::SetClock(sides, _) => (Vec::new(), Some(cells(&sides[0], 1))),
            Expr::Flow(flow) => (Vec::new(), Some(cells(&flow.clock, 1))),
            _ => (Vec::new(), None),
        };
        let is_test = match &*expr {
            Expr::Binary(binary) => binary.operator.is_comparison(),
            Expr::Math(Math::Operator(operator), ..) => operator.is_comparison(),
            other => matches!(other, Expr::Not(_) | Expr::Same(..) | Expr::ClockTest(_)),
        };
        let mut is_known = !self.hidden.is_real(expr);
        is_known &= !read.iter().chain(&written).any(|cells| self.hidden.cells.overlaps(cells));
        expr.operands_mut().into_iter().for_each(|operand| is_known &= self.cut(operand));
        if !is_known {
            written.into_iter().for_each(|cells| self.hidden.hide(cells));
            self.dissolve(expr);
            if is_test {
                self.yield_instead(expr, Expr::Choose(Interval::BOOL));
            }
        }
        is_known || is_test
    }

    /// Tells whether the store can stay.
    fn store(&mut self, store: &mut Store) -> bool {
        let cells = Extent::of(&store.address).cells(1);
        let is_placed = self.cut(&mut store.address) && !self.hidden.cells.overlaps(&cells);
        let is_known = self.cut(&mut store.value);
        if !is_placed || (!is_known && store.range.count() > MOST_CHOICES) {
            self.hidden.hide(cells);
            return false;
        }
        if !is_known {
            self.yield_instead(&mut store.value, Expr::Choose(store.range));
            store.operator = None;
        }
        true
    }

    /// Choices in a loop would multiply, perhaps without end, so all that such a loop writes is hidden.
    fn repetition(&mut self, expr: &mut Expr) -> bool {
        let (writes, mut is_known) = (self.hidden.program.effects(expr).writes, true);
        match expr {
            Expr::Loop(repeat) => {
                self.condition(&mut repeat.condition);
                self.statement(&mut repeat.body);
            }
            Expr::Fold(fold) if fold.kind != FoldKind::Each => is_known = self.cut(&mut fold.body),
            _ => expr.operands_mut().into_iter().for_each(|body| self.statement(body)),
        }
        self.program.walk([&*expr], &mut |part| is_known &= !matches!(part, Expr::Choose(_)));
        if !is_known {
            writes.into_iter().for_each(|cells| self.hidden.hide(cells));
            let may_return = expr.contains(|part| matches!(part, Expr::Return(_)));
            self.is_result_known &= !may_return;
            let leave = either(Expr::Choose(Interval::BOOL), Expr::Return(Box::new(Expr::Int(0))), Expr::NOTHING);
            *expr = if may_return { leave } else { Expr::NOTHING };
        }
        is_known
    }

    fn call(&mut self, id: &mut FunctionId, arguments: &mut [Expr]) -> bool {
        let function = self.hidden.program.function(*id);
        if !self.copies.contains_key(id) {
            let (mut body, outer) = (function.body.clone(), std::mem::replace(&mut self.is_result_known, true));
            self.statement(&mut body);
            let copy = self.program.define(Function { body, ..function.clone() });
            self.copies.insert(*id, (copy, std::mem::replace(&mut self.is_result_known, outer)));
        }
        function.parameters.iter().zip(arguments).for_each(|(parameter, argument)| self.pass(parameter, argument));
        let (copy, is_known) = self.copies[id];
        *id = copy;
        is_known
    }

    /// A reference parameter and all that it can refer to are hidden together.
    fn pass(&mut self, parameter: &Parameter, argument: &mut Expr) {
        let (extent, is_known) = (Extent::of(argument), self.cut(argument));
        match &parameter.stand_in {
            Some(stand_in) => {
                let both = [extent.cells(stand_in.len()), stand_in.clone()];
                if !is_known || both.iter().any(|cells| self.hidden.cells.overlaps(cells)) {
                    both.into_iter().for_each(|cells| self.hidden.hide(cells));
                    self.yield_instead(argument, Expr::Address(extent.first));
                }
            }
            None if parameter.real => self.yield_instead(argument, Expr::Real(0.0)),
            None if !is_known => {
                self.hidden.hide(parameter.cell..parameter.cell + 1);
                self.yield_instead(argument, Expr::Int(0));
            }
            None => {}
        }
    }

    /// Leaves only the effects of the operands, which have been cut. The value is then not known.
    fn dissolve(&self, expr: &mut Expr) -> bool {
        let operands = expr.operands_mut().into_iter().map(|operand| std::mem::replace(operand, Expr::NOTHING));
        *expr = Expr::Sequence(operands.collect());
        self.keep_effects(expr);
        false
    }

    fn yield_instead(&self, expr: &mut Expr, value: Expr) {
        self.keep_effects(expr);
        *expr = Expr::Sequence(vec![std::mem::replace(expr, Expr::NOTHING), value]);
    }

    /// For an expression whose value is not used. This spares choices that make no difference.
    fn keep_effects(&self, expr: &mut Expr) {
        let has_effect = |part: &Expr| match part {
            Expr::Store(_) | Expr::Copy(_) | Expr::Clear(..) | Expr::SetClock(..) => true,
            Expr::Return(_) | Expr::Assume(_) => true,
            Expr::Call(..) => !self.program.effects(part).writes.is_empty(),
            _ => false,
        };
        match expr {
            _ if !expr.contains(has_effect) => *expr = Expr::NOTHING,
            Expr::Sequence(parts) => parts.iter_mut().for_each(|part| self.keep_effects(part)),
            Expr::If(parts) => parts[1..].iter_mut().for_each(|branch| self.keep_effects(branch)),
            _ => {}
        }
    }
}
