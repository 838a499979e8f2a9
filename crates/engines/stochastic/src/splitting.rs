//! Estimates a tiny probability as a product of larger ones: those of getting from each distance to the goal nearer.
//!
//! Each stage has a fixed number of runs, which begin where those of the stage before have arrived. The product is
//! unbiased, whatever the distance is; a poor one only makes it vary more.

use fusee_program::{Expr, Operator, Routine};
use fusee_timed::{Event, Network};

use crate::compiler::{Compiler, arithmetic, widened};
use crate::conditions::Condition;
use crate::observers::Seeker;
use crate::run::{Run, Snapshot, Trouble};
use crate::sampling::Attempt;
use crate::walk::{Course, Halt, Observer};

pub struct Ladder {
    pub course: Course,
    pub meanwhile: Option<Condition>,
    pub goal: Condition,
    distance: Routine,
}

/// Where a run has got to.
#[derive(Clone)]
enum Arrival {
    Goal,
    Near(f64, Snapshot),
}

struct Climber<'a> {
    seeker: Seeker<'a>,
    distance: Routine,
    /// It has arrived once the distance is less.
    bar: f64,
    arrival: Option<Arrival>,
}

impl Observer for Climber<'_> {
    fn watch(&mut self, run: &mut Run, end: f64) -> Result<bool, Trouble> {
        Ok(self.arrival.is_none() && self.seeker.watch(run, end)?)
    }

    fn glance(&mut self, run: &mut Run) -> Result<(), Trouble> {
        if self.arrival.is_none() && !self.seeker.is_over {
            // A part of the goal may have no value while an earlier one is false.
            let distance = run.runner.run_real(self.distance).unwrap_or(f64::MAX);
            self.arrival = (distance < self.bar).then(|| Arrival::Near(distance, run.snapshot()));
        }
        Ok(())
    }
}

impl Ladder {
    pub fn new(compiler: &mut Compiler, network: &Network, Event { limit, meanwhile, goal, .. }: &Event) -> Self {
        let (first_curve, distance) = (compiler.curves.len(), distance(compiler, network, goal, true));
        let (meanwhile, goal) = (Some(compiler.condition(meanwhile)), compiler.condition(goal));
        Self {
            course: Course::new(compiler, limit, first_curve),
            meanwhile,
            goal,
            distance: compiler.routine(&distance),
        }
    }

    /// One estimate, with `effort` runs in each stage.
    pub fn climb(&self, attempt: &mut Attempt, effort: usize) -> Result<f64, Halt> {
        let climber = |bar| {
            let seeker = Seeker::new(self.meanwhile.as_ref(), &self.goal);
            Climber { seeker, distance: self.distance, bar, arrival: None }
        };
        let mut first = climber(f64::INFINITY);
        attempt.walk(&self.course, 0, &mut first)?;
        let (mut arrivals, mut probability) = (Vec::from_iter(first.arrival), 1.0);
        let distance =
            |arrival: &Arrival| if let Arrival::Near(distance, _) = arrival { Some(*distance) } else { None };
        while let Some(bar) = arrivals.iter().filter_map(distance).reduce(f64::max) {
            let mut next = Vec::new();
            // From a random place on, so that each is equally likely to get one run more than others.
            for origin in arrivals.iter().cycle().skip(attempt.below(arrivals.len())).take(effort) {
                next.extend(match origin {
                    Arrival::Near(distance, snapshot) if *distance == bar => {
                        let mut climber = climber(bar);
                        attempt.resume(&self.course, snapshot, &mut climber)?;
                        climber.seeker.time.map(|_| Arrival::Goal).or(climber.arrival)
                    }
                    further => Some(further.clone()),
                });
            }
            (probability, arrivals) = (probability * next.len() as f64 / effort as f64, next);
        }
        Ok(if arrivals.is_empty() { 0.0 } else { probability })
    }
}

/// How far a condition is from having a truth value, as a whole real: by how much an integer is off, or how many edges
/// lie before a location. What reads clocks is left out.
fn distance(compiler: &Compiler, network: &Network, condition: &Expr, truth: bool) -> Expr {
    let choice = |condition: Expr, then, otherwise| Expr::If(Box::new([condition, Expr::Real(then), otherwise]));
    match condition {
        Expr::Not(operand) => distance(compiler, network, operand, !truth),
        Expr::All(parts) | Expr::Any(parts) => {
            let operator = if matches!(condition, Expr::All(_)) == truth { Operator::Add } else { Operator::Min };
            let parts = parts.iter().map(|part| distance(compiler, network, part, truth));
            parts.reduce(|one, other| arithmetic(operator, one, other)).unwrap_or(Expr::Real(0.0))
        }
        _ if compiler.reads_clocks(condition) => Expr::Real(0.0),
        Expr::Binary(test) if truth && let Some(hops) = hops(network, test) => {
            hops.into_iter().fold(Expr::Real(f64::from(u32::MAX)), |otherwise, (location, hops)| {
                choice(
                    Expr::binary(Operator::Equal, test.left.clone(), Expr::Int(location as i32), test.span),
                    hops,
                    otherwise,
                )
            })
        }
        Expr::Binary(test) if test.operator.is_comparison() => {
            let excess = arithmetic(Operator::Subtract, widened(test.left.clone()), widened(test.right.clone()));
            let lack = arithmetic(Operator::Subtract, Expr::Real(0.0), excess.clone());
            let gap = arithmetic(Operator::Max, excess, lack);
            let is_strict = (test.operator.apply(0, 0) == Ok(1)) != truth;
            let gap = arithmetic(Operator::Add, gap, Expr::Real(u8::from(is_strict).into()));
            choice(if truth { condition.clone() } else { condition.clone().negated() }, 0.0, gap)
        }
        _ => choice(condition.clone(), u8::from(!truth).into(), Expr::Real(u8::from(truth).into())),
    }
}

/// If this tests for a location, those that lead to it, each with the fewest edges on the way.
fn hops(network: &Network, test: &fusee_program::Binary) -> Option<Vec<(usize, f64)>> {
    let (Operator::Equal, &Expr::Int(target)) = (test.operator, &test.right) else { return None };
    let process = network.processes.iter().find(|process| test.left == Expr::load(process.cell))?;
    let (mut found, mut next) = (vec![(target as usize, 0.0)], 0);
    while let Some(&(location, hops)) = found.get(next) {
        for edge in process.edges.iter().filter(|edge| edge.target == location) {
            found.extend(found.iter().all(|&(known, _)| known != edge.source).then_some((edge.source, hops + 1.0)));
        }
        next += 1;
    }
    Some(found)
}
