//! Finds times for a path on which clocks stop. Their values are sums of delays, so this takes a linear program.

use std::collections::BTreeMap;

use fusee_core::Rational;
use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::{Pace, Timeline};
use crate::explorer::Event;

/// A longer path would take the solver too long.
const MOST_POINTS: usize = 4000;
const TOLERANCE: f64 = 1e-6;

/// A constant, and a factor for the time of each point.
#[derive(Clone, Default)]
struct Value {
    constant: i64,
    factors: BTreeMap<usize, i32>,
}

impl Value {
    fn add(&mut self, point: usize, factor: i32) {
        *self.factors.entry(point).or_default() += factor;
        if self.factors[&point] == 0 {
            self.factors.remove(&point);
        }
    }
}

/// The solver rounds, so these times may be wrong. Like all others they count only if they replay.
pub(super) fn solve(timeline: &Timeline, pace: Pace) -> Option<Vec<Rational>> {
    let points = 1 + timeline.events.iter().filter(|event| matches!(event, Event::Waits(_))).count();
    if points > MOST_POINTS {
        return None;
    }
    // First as much room as there is at the strict bounds, and then the earliest times that leave some of it.
    let (room, _) = optimise(timeline, pace, points, None)?;
    let (_, times) = optimise(timeline, pace, points, Some(room).filter(|&room| room > TOLERANCE).map(Some)?)?;
    let exact = |time: f64| {
        Some(Rational::simplest_in(
            Rational::try_from(time - TOLERANCE).ok()?,
            Rational::try_from(time + TOLERANCE).ok()?,
        ))
    };
    times.into_iter().map(exact).collect()
}

fn optimise(timeline: &Timeline, pace: Pace, points: usize, room: Option<f64>) -> Option<(f64, Vec<f64>)> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let slack = problem.add_var(-1.0, room.map_or((0.0, 0.5), |room| (room, room)));
    let cost = if room.is_some() { 1.0 } else { 0.0 };
    let times: Vec<_> =
        (0..points).map(|point| problem.add_var(cost, (0.0, if point == 0 { 0.0 } else { f64::INFINITY }))).collect();
    let initial = [0].into_iter().chain(timeline.network.clocks.iter().map(|clock| clock.initial));
    let mut clocks: Vec<_> = initial.map(|value| Value { constant: value.into(), ..Value::default() }).collect();
    let mut now = 0;
    for event in timeline.events {
        match event {
            Event::Holds(constraint) => {
                let (mut difference, right) =
                    (clocks[constraint.left as usize].clone(), &clocks[constraint.right as usize]);
                right.factors.iter().for_each(|(&point, &factor)| difference.add(point, -factor));
                let terms = difference.factors.iter().map(|(&point, &factor)| (times[point], f64::from(factor)));
                let terms: Vec<_> = terms.chain(constraint.is_strict().then_some((slack, 1.0))).collect();
                problem.add_constraint(
                    terms,
                    ComparisonOp::Le,
                    (constraint.constant() - difference.constant + right.constant) as f64,
                );
            }
            Event::Waits(stopped) => {
                now += 1;
                problem.add_constraint([(times[now - 1], -1.0), (times[now], 1.0)], ComparisonOp::Ge, 0.0);
                for (_, clock) in (0..).zip(&mut clocks).skip(1).filter(|(number, _)| !stopped.contains(number)) {
                    clock.add(now - 1, -1);
                    clock.add(now, 1);
                }
            }
            Event::Takes(_, resets) => {
                resets.iter().for_each(|&(clock, value)| {
                    clocks[clock as usize] = Value { constant: value.into(), ..Value::default() }
                });
            }
            Event::Mark => {}
        }
    }
    for [earlier, later] in timeline.rounds(pace) {
        (earlier < later)
            .then(|| problem.add_constraint([(times[earlier], -1.0), (times[later], 1.0)], ComparisonOp::Ge, 1.0))?;
    }
    let solution = problem.solve().ok()?;
    Some((solution[slack], times.iter().map(|&time| solution[time]).collect()))
}
