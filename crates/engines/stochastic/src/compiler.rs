//! Turns expressions into routines and conditions.

use foldhash::HashMap;
use fusee_core::Span;
use fusee_program::{
    Address, Cells, Compilation, Expr, Extent, FoldKind, Interval, Math, Operator, Program, Routine, Routines,
};
use fusee_timed::Network;

use crate::conditions::{Condition, Real, Signs, Whole};

/// Below this, the tolerance of a comparison shrinks with its bound.
const TINY: f64 = 1e-6;

/// A real function of time, which the integrator watches for changes of its sign.
pub struct Curve {
    pub value: Routine,
    /// The cells of the quantifiers and selections around it, with their values.
    pub bindings: Vec<(Address, i32)>,
}

pub struct Compiler<'a> {
    pub program: &'a Program,
    pub routines: Routines<'a>,
    pub curves: Vec<Curve>,
    /// Each process and location that makes the rates of some clocks depend on clocks, with those.
    equations: Vec<([usize; 2], Cells)>,
    /// The process and location that conditions are compiled for, if any. Its other locations do not matter then.
    pub place: Option<[usize; 2]>,
    /// Processes of one template have much in common.
    known: HashMap<String, Routine>,
    pub bindings: Vec<(Address, i32)>,
}

pub fn arithmetic(operator: Operator, left: Expr, right: Expr) -> Expr {
    match (operator, &left, &right) {
        (Operator::Add, Expr::Real(left), Expr::Real(right)) => Expr::Real(left + right),
        (Operator::Multiply, Expr::Real(left), Expr::Real(right)) => Expr::Real(left * right),
        _ => Expr::Math(Math::Operator(operator), vec![left, right], Span::default()),
    }
}

pub fn comparison(operator: Operator, left: Expr, right: f64) -> Expr {
    arithmetic(operator, left, Expr::Real(right))
}

pub fn widened(integer: Expr) -> Expr {
    if let Expr::Int(value) = integer {
        Expr::Real(value.into())
    } else {
        Expr::Math(Math::Widen, vec![integer], Span::default())
    }
}

/// The clock, if this states its rate.
pub fn rated(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::SetRate(operands, _) => Some(&operands[0]),
        Expr::Flow(flow) if flow.is_rate => Some(&flow.clock),
        _ => None,
    }
}

impl<'a> Compiler<'a> {
    pub fn new(network: &'a Network) -> Self {
        let (program, (curves, equations, place, known, bindings)) = (&network.program, Default::default());
        let mut compiler = Self {
            program,
            routines: Routines::new(program, Compilation::WhenHot),
            curves,
            equations,
            place,
            known,
            bindings,
        };
        for (number, process) in network.processes.iter().enumerate() {
            for (index, location) in process.locations.iter().enumerate() {
                let mut clocks = Cells::new();
                for rates in location
                    .invariant
                    .iter()
                    .filter_map(|one| rates_in(&one.expr))
                    .filter(|rates| compiler.reads_clocks(rates))
                {
                    rates.walk(&mut |part| clocks.extend(rated(part).map(|clock| Extent::of(clock).cells(1))));
                }
                compiler.equations.extend((!clocks.is_empty()).then_some(([number, index], clocks)));
            }
        }
        compiler
    }

    pub fn routine(&mut self, expr: &Expr) -> Routine {
        *self.known.entry(format!("{expr:?}")).or_insert_with(|| self.routines.add(expr.clone()))
    }

    /// Gives nothing for what does nothing.
    pub fn effect(&mut self, expr: &Expr) -> Option<Routine> {
        (*expr != Expr::NOTHING).then(|| self.routine(expr))
    }

    pub fn whole(&mut self, expr: &Expr) -> Whole {
        if let Expr::Int(value) | Expr::Address(value) = *expr {
            Whole::Fixed(value)
        } else {
            Whole::Computed(self.routine(expr))
        }
    }

    pub fn real(&mut self, expr: &Expr) -> Real {
        if let Expr::Real(value) = *expr { Real::Fixed(value) } else { Real::Computed(self.routine(expr)) }
    }

    pub fn reads_clocks(&self, expr: &Expr) -> bool {
        let mut found = false;
        self.program.walk([expr], &mut |part| found |= matches!(part, Expr::ClockValue(_) | Expr::ClockTest(_)));
        found
    }

    /// The variables and clocks that it reads, except for clocks in functions.
    pub fn reads(&self, expr: &Expr) -> Cells {
        let mut cells = self.program.effects(expr).reads;
        expr.walk(&mut |part| {
            cells.extend(if let Expr::ClockValue(clock) = part { Some(Extent::of(clock).cells(1)) } else { None })
        });
        cells
    }

    /// The equations for rates count as true.
    pub fn condition(&mut self, expr: &Expr) -> Condition {
        let program = self.program;
        let is_data = |expr: &Expr| {
            let mut is_data = true;
            program.walk([expr], &mut |one| {
                is_data &= !matches!(one, Expr::ClockValue(_) | Expr::ClockTest(_)) && rated(one).is_none()
            });
            is_data
        };
        let not = |condition| Condition::Not(Box::new(condition));
        match expr {
            _ if is_data(expr) => Condition::Data(self.whole(expr)),
            _ if rated(expr).is_some() => Condition::Data(Whole::Fixed(1)),
            Expr::Not(operand) => not(self.condition(operand)),
            Expr::Any(parts) => not(self.condition(&Expr::All(parts.iter().cloned().map(Expr::negated).collect()))),
            Expr::All(parts) => {
                // Data go first, since they are cheap and often settle the matter.
                let (data, timed): (Vec<&Expr>, Vec<&Expr>) = parts.iter().partition(|part| is_data(part));
                let data = Expr::all(data.into_iter().cloned());
                let mut parts: Vec<Condition> =
                    [&data].into_iter().chain(timed).map(|part| self.condition(part)).collect();
                parts.retain(|part| !matches!(part, Condition::Data(Whole::Fixed(1))));
                if parts.len() == 1 { parts.remove(0) } else { Condition::All(parts.into()) }
            }
            Expr::Fold(fold) if fold.kind == FoldKind::All => self.for_each(fold.cell, fold.range, &fold.body),
            Expr::Fold(fold) if fold.kind == FoldKind::Any => {
                not(self.for_each(fold.cell, fold.range, &fold.body.clone().negated()))
            }
            Expr::ClockTest(test) => {
                let [left, right] = [&test.left, &test.right]
                    .map(|side| side.clone().map_or(Expr::Real(0.0), |clock| Expr::ClockValue(clock.into())));
                let operator = if test.strict { Operator::Less } else { Operator::AtMost };
                self.compare(operator, arithmetic(Operator::Subtract, left, right), widened(test.bound.clone()))
            }
            Expr::Math(Math::Operator(operator), sides, _) if operator.is_comparison() => {
                self.compare(*operator, sides[0].clone(), sides[1].clone())
            }
            _ => {
                let level = Expr::If(Box::new([expr.clone(), Expr::Real(1.0), Expr::Real(-1.0)]));
                self.compare(Operator::Greater, level, Expr::Real(0.0))
            }
        }
    }

    fn for_each(&mut self, cell: Address, range: Interval, body: &Expr) -> Condition {
        let (before, first) = (self.curves.len(), self.condition(body));
        if self.curves.len() == before {
            return Condition::Each(cell, range, Box::new(first));
        }
        // Each value needs curves of its own.
        self.curves.truncate(before);
        let instance = |value| {
            self.bindings.push((cell, value));
            let part = Condition::Each(cell, Interval::new(value, value), Box::new(self.condition(body)));
            self.bindings.pop();
            part
        };
        Condition::All(range.values().map(instance).collect())
    }

    fn compare(&mut self, operator: Operator, left: Expr, right: Expr) -> Condition {
        let scale = self.scale(&left, &right);
        let (difference, mut clocks, mut rest) =
            (arithmetic(Operator::Subtract, left, right), Vec::new(), Expr::Real(0.0));
        if self.split(&difference, &Expr::Real(1.0), &mut clocks, &mut rest) {
            let clocks = clocks.into_iter().map(|(clock, factor)| (self.whole(clock), self.real(&factor))).collect();
            return Condition::Linear(clocks, self.real(&rest), Signs::of(operator));
        }
        let share = arithmetic(Operator::Divide, difference.clone(), scale);
        let curve = Curve { value: self.routine(&share), bindings: self.bindings.clone() };
        self.curves.push(curve);
        Condition::Curved(self.curves.len() - 1, Signs::of(operator))
    }

    /// What the difference of two sides is small against. That is at least 1, unless a bound is tiny but not 0.
    fn scale(&self, left: &Expr, right: &Expr) -> Expr {
        let bound = if self.reads_clocks(left) { right } else { left };
        let size =
            Expr::Math(Math::Function(Math::function("fabs").expect("C has it")), vec![bound.clone()], Span::default());
        let usual =
            arithmetic(Operator::Add, Expr::Real(1.0), arithmetic(Operator::Min, size.clone(), Expr::Real(f64::MAX)));
        if self.reads_clocks(bound) || matches!(bound, Expr::Real(value) if *value == 0.0 || value.abs() >= TINY) {
            return usual;
        }
        let is_tiny = Expr::all([
            comparison(Operator::Greater, size.clone(), 0.0),
            comparison(Operator::Less, size.clone(), TINY),
        ]);
        Expr::If(Box::new([is_tiny, arithmetic(Operator::Divide, size, Expr::Real(TINY)), usual]))
    }

    /// Whether its extremes in a delay lie at the ends.
    pub fn is_linear(&self, value: &Expr) -> bool {
        self.split(value, &Expr::Real(1.0), &mut Vec::new(), &mut Expr::Real(0.0))
    }

    fn may_be_integrated(&self, clock: &Expr) -> bool {
        let can_be_there =
            |[process, location]: [usize; 2]| self.place.is_none_or(|[own, here]| own != process || here == location);
        self.equations
            .iter()
            .any(|(place, clocks)| can_be_there(*place) && clocks.overlaps(&Extent::of(clock).cells(1)))
    }

    /// Adds a multiple of a real to a sum of clocks and a rest, if it changes linearly in a delay.
    fn split<'e>(&self, expr: &'e Expr, factor: &Expr, clocks: &mut Vec<(&'e Expr, Expr)>, rest: &mut Expr) -> bool {
        let scaled = |operator, by: &Expr| arithmetic(operator, factor.clone(), by.clone());
        match expr {
            _ if !self.reads_clocks(expr) => {
                *rest =
                    arithmetic(Operator::Add, std::mem::replace(rest, Expr::NOTHING), scaled(Operator::Multiply, expr));
            }
            Expr::ClockValue(clock) if !self.may_be_integrated(clock) => clocks.push((clock, factor.clone())),
            Expr::Math(Math::Operator(operator), sides, _) => {
                let (left, right) = (&sides[0], &sides[1]);
                let mut split = |side, factor: Expr| self.split(side, &factor, clocks, rest);
                return match operator {
                    Operator::Add => split(left, factor.clone()) && split(right, factor.clone()),
                    Operator::Subtract => {
                        split(left, factor.clone()) && split(right, scaled(Operator::Multiply, &Expr::Real(-1.0)))
                    }
                    Operator::Multiply if !self.reads_clocks(left) => split(right, scaled(*operator, left)),
                    Operator::Multiply | Operator::Divide if !self.reads_clocks(right) => {
                        split(left, scaled(*operator, right))
                    }
                    _ => false,
                };
            }
            _ => return false,
        }
        true
    }
}

/// The code that states the rates which a conjunct of an invariant has.
pub fn rates_in(expr: &Expr) -> Option<Expr> {
    match expr {
        _ if rated(expr).is_some() => Some(expr.clone()),
        Expr::All(parts) => {
            let rates: Vec<Expr> = parts.iter().filter_map(rates_in).collect();
            (!rates.is_empty()).then_some(Expr::Sequence(rates))
        }
        Expr::Any(parts) => {
            let (last, earlier) = parts.split_last()?;
            Some(Expr::Any(earlier.iter().cloned().chain([rates_in(last)?]).collect()))
        }
        Expr::Fold(fold) => {
            Some(Expr::Fold(fusee_program::Fold { body: rates_in(&fold.body)?, ..(**fold).clone() }.into()))
        }
        _ => None,
    }
}
