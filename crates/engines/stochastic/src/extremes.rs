//! The greatest or the least that a value is in a run.

use fusee_program::{Expr, FoldKind, Math};

use crate::compiler::Compiler;
use crate::conditions::{Condition, Moment, Real};
use crate::observers::number;
use crate::run::{Run, Trouble};
use crate::walk::Observer;

const MOST_SWITCHES: usize = 6;

/// A value that may jump during a delay, where a condition on clocks changes.
pub struct Piecewise {
    switches: Vec<Condition>,
    /// The value for each combination of their truth values, of which the first is the lowest bit.
    pieces: Vec<Real>,
    /// Whether the extremes of each piece lie at its ends.
    pub is_linear: bool,
}

/// Visits the largest conditions on clocks that are evaluated whenever the expression is.
fn each_switch(compiler: &Compiler, expr: &mut Expr, visit: &mut dyn FnMut(&mut Expr)) {
    match expr {
        _ if !compiler.reads_clocks(expr) => {}
        Expr::ClockTest(_) | Expr::Not(_) | Expr::All(_) | Expr::Any(_) => visit(expr),
        Expr::Math(Math::Operator(operator), ..) if operator.is_comparison() => visit(expr),
        Expr::Fold(fold) if matches!(fold.kind, FoldKind::All | FoldKind::Any) => visit(expr),
        Expr::Fold(_) => {}
        Expr::If(three) => each_switch(compiler, &mut three[0], visit),
        _ => expr.operands_mut().into_iter().for_each(|operand| each_switch(compiler, operand, visit)),
    }
}

impl Piecewise {
    pub fn new(compiler: &mut Compiler, value: &Expr) -> Self {
        let mut switches = Vec::new();
        each_switch(compiler, &mut value.clone(), &mut |switch| switches.push(switch.clone()));
        switches.truncate(MOST_SWITCHES);
        let piece = |truths: i32| {
            let mut piece = value.clone();
            each_switch(compiler, &mut piece, &mut |switch| {
                let position = switches.iter().position(|known| known == switch);
                position.into_iter().for_each(|position| *switch = Expr::Int(truths >> position & 1));
            });
            piece
        };
        let pieces: Vec<Expr> = (0..1 << switches.len()).map(piece).collect();
        Self {
            is_linear: pieces.iter().all(|piece| compiler.is_linear(piece)),
            pieces: pieces.iter().map(|piece| compiler.real(piece)).collect(),
            switches: switches.iter().map(|switch| compiler.condition(switch)).collect(),
        }
    }

    /// The piece that applies at a moment, and when the next begins.
    fn piece(&self, run: &mut Run, moment: Moment) -> Result<(Real, Moment), Trouble> {
        let (mut truths, mut next) = (0, Moment::NEVER);
        for (position, switch) in self.switches.iter().enumerate() {
            let holds = run.first(switch, true, moment)? == moment;
            truths |= usize::from(holds) << position;
            next = next.earliest(run.first(switch, !holds, moment)?);
        }
        Ok((self.pieces[truths], next))
    }
}

pub struct Extreme<'a> {
    pub value: &'a Piecewise,
    /// -1 for a minimum.
    pub direction: f64,
    pub furthest: f64,
}

impl Extreme<'_> {
    #[inline]
    fn note(&mut self, run: &mut Run, piece: Real) -> Result<(), Trouble> {
        self.furthest = self.furthest.max(self.direction * number(run, piece)?);
        Ok(())
    }
}

impl Observer for Extreme<'_> {
    #[inline]
    fn watch(&mut self, run: &mut Run, end: f64) -> Result<bool, Trouble> {
        let (now, mut from) = (run.now, Moment::at(run.now));
        while !self.value.switches.is_empty() && from.is_reached_by(end) {
            let (piece, next) = self.value.piece(run, from)?;
            for time in [from.time, next.time.min(end)].into_iter().filter(|time| time.is_finite()) {
                run.set_time(time);
                self.note(run, piece)?;
            }
            run.set_time(now);
            from = if next > from { next } else { Moment::NEVER };
        }
        Ok(true)
    }

    #[inline]
    fn glance(&mut self, run: &mut Run) -> Result<(), Trouble> {
        let (piece, _) = self.value.piece(run, Moment::at(run.now))?;
        self.note(run, piece)
    }
}
