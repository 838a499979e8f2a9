//! Integrates differential equations, and finds where curves change their sign.
//!
//! The method is Dormand and Prince's, of order 5, with the length of a step set by the embedded one of order 4.

use std::ops::Range;

use fusee_program::{Address, Line, Routine};

use crate::conditions::{NEARLY_ZERO, UNORDERED, sign, slack};
use crate::run::{Run, Trouble, trouble};

/// Of a step, relative to a value of at least 1.
const TOLERANCE: f64 = 1e-9;
/// How far ahead a curve that is zero is looked at, to see where it goes.
const GLANCE: f64 = 1e-7;
const BISECTIONS: usize = 48;
const NODES: [f64; 7] = [0.0, 0.2, 0.3, 0.8, 8.0 / 9.0, 1.0, 1.0];
/// The last row gives the result.
const STAGES: [&[f64]; 7] = [
    &[],
    &[0.2],
    &[3.0 / 40.0, 9.0 / 40.0],
    &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0],
    &[19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0],
    &[9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0],
    &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0],
];
const ERRORS: [f64; 7] =
    [71.0 / 57600.0, 0.0, -71.0 / 16695.0, 71.0 / 1920.0, -17253.0 / 339200.0, 22.0 / 525.0, -0.025];

#[derive(Default)]
pub struct Flow {
    watched: Range<usize>,
    equations: Vec<Routine>,
    /// The clocks that the equations are about. Their lines are flat, and the integrator moves them.
    clocks: Vec<Address>,
    /// The curves that matter now, each with the side of zero that it is on, or is about to go to.
    curves: Vec<(usize, Option<bool>)>,
    /// The values at the start of a step, and the slopes at each of its stages.
    values: Vec<f64>,
    slopes: [Vec<f64>; 7],
    step: f64,
}

impl Flow {
    pub fn start(&mut self, watched: Range<usize>) {
        (self.watched, self.step) = (watched, f64::INFINITY);
        self.equations.clear();
        self.clocks.clear();
        self.curves.clear();
    }

    /// Whether time must pass in steps.
    #[inline]
    pub fn is_active(&self) -> bool {
        !self.clocks.is_empty() || !self.curves.is_empty() || !self.watched.is_empty()
    }
}

impl Run<'_> {
    /// After an event, finds out which equations and curves there are, and the trends of those.
    pub fn survey(&mut self) -> Result<(), Trouble> {
        let places: Vec<_> = self.lively.members.iter().map(|&process| self.place(process)).collect();
        self.flow.equations = places.iter().filter_map(|place| place.equations).collect();
        self.slopes(0)?;
        let stated: Vec<Address> = self.runner.world().stated.drain(..).map(|(clock, _)| clock).collect();
        let is_rated = |clock: &Address| self.rated.iter().any(|held| held.contains(clock));
        if let Some((_, &clock)) =
            stated.iter().enumerate().find(|(at, clock)| stated[..*at].contains(clock) || is_rated(clock))
        {
            let name = self.model.network.program.name_of(clock).unwrap_or_default();
            return trouble(format!("there are two equations for the rate of {name}"), None);
        }
        let released: Vec<Address> =
            self.flow.clocks.iter().copied().filter(|clock| !stated.contains(clock) && !is_rated(clock)).collect();
        released.into_iter().for_each(|clock| self.runner.world().set_rate(clock, 1.0));
        stated.iter().for_each(|&clock| self.runner.world().set_rate(clock, 0.0));
        self.flow.clocks = stated;
        let curves = places.iter().flat_map(|place| place.all_curves.clone()).chain(self.flow.watched.clone());
        self.flow.curves = curves.map(|curve| (curve, None)).collect();
        self.note_trends()
    }

    fn note_trends(&mut self) -> Result<(), Trouble> {
        let (start, count) = (self.now, self.flow.curves.len());
        let levels: Vec<Option<f64>> = (0..count).map(|position| self.level(position)).collect();
        let mut later = levels.clone();
        if levels.iter().flatten().any(|&level| sign(level) == 1) {
            self.begin_step()?;
            self.attempt(start, GLANCE.max(1024.0 * slack(start)))?;
            later = (0..count).map(|position| self.level(position)).collect();
            self.move_to(start, &[], 0.0);
        }
        for (position, pair) in levels.into_iter().zip(later).enumerate() {
            let (now, then) = (pair.0.unwrap_or(0.0), pair.1.unwrap_or(0.0));
            let side = if sign(now) == 1 { (then != now).then_some(then > now) } else { Some(now > 0.0) };
            self.flow.curves[position].1 = side;
            let is_lost = now.is_nan() || sign(now) == 1 && then.is_nan();
            self.trends[self.flow.curves[position].0] =
                [sign(now), if is_lost { UNORDERED } else { side.map_or(1, |is_above| 2 * usize::from(is_above)) }];
        }
        Ok(())
    }

    /// A curve has no value where a guard keeps it from being evaluated, as for an index that is out of range.
    fn level(&mut self, position: usize) -> Option<f64> {
        let curve = &self.compiler.curves[self.flow.curves[position].0];
        curve.bindings.iter().for_each(|&(cell, value)| self.runner.set(cell, value));
        self.runner.run_real(curve.value).ok()
    }

    /// One that starts at zero must get clear of it.
    fn has_crossed(&mut self, position: usize) -> bool {
        let (curve, side) = self.flow.curves[position];
        self.level(position).is_some_and(|level| match side {
            _ if level.is_nan() || self.trends[curve][1] == UNORDERED => {
                level.is_nan() != (self.trends[curve][1] == UNORDERED)
            }
            Some(is_above) if self.trends[curve][0] != 1 => level == 0.0 || (level > 0.0) != is_above,
            Some(is_above) => sign(level) == 2 * usize::from(!is_above),
            None => sign(level) != 1,
        })
    }

    fn slopes(&mut self, stage: usize) -> Result<(), Trouble> {
        self.runner.world().stated.clear();
        for &equations in &self.flow.equations {
            self.runner.run(equations)?;
        }
        self.flow.slopes[stage].clear();
        self.flow.slopes[stage].extend(self.runner.world().stated.iter().map(|&(_, slope)| slope));
        Ok(())
    }

    fn begin_step(&mut self) -> Result<(), Trouble> {
        let world = self.runner.world();
        self.flow.values.clear();
        self.flow.values.extend(self.flow.clocks.iter().map(|&clock| world.value(clock)));
        self.slopes(0)
    }

    fn move_to(&mut self, time: f64, weights: &[f64], length: f64) {
        self.set_time(time);
        let (Flow { clocks, values, slopes, .. }, world) = (&self.flow, self.runner.world());
        for (position, (&clock, value)) in clocks.iter().zip(values).enumerate() {
            let slope: f64 = weights.iter().zip(slopes).map(|(weight, slopes)| weight * slopes[position]).sum();
            let offset = value + length * slope;
            *world.line_mut(clock) = Line { offset, rate: 0.0, error: NEARLY_ZERO * (1.0 + offset.abs()) };
        }
        world.stated.clear();
    }

    /// Goes to the end of a step from `start`, and gives its error as a multiple of the tolerance.
    fn attempt(&mut self, start: f64, length: f64) -> Result<f64, Trouble> {
        for stage in 1..STAGES.len() {
            self.move_to(start + NODES[stage] * length, STAGES[stage], length);
            self.slopes(stage)?;
            if self.flow.slopes[stage].len() != self.flow.clocks.len() {
                return trouble("which clocks have an equation changes during a delay".into(), None);
            }
        }
        self.runner.world().stated.clear();
        let Flow { values, slopes, .. } = &self.flow;
        let error = |(position, value): (usize, &f64)| {
            let slope: f64 = ERRORS.iter().zip(slopes).map(|(weight, slopes)| weight * slopes[position]).sum();
            let error = (length * slope).abs() / (TOLERANCE * (1.0 + value.abs()));
            if error.is_nan() { f64::INFINITY } else { error }
        };
        Ok(values.iter().enumerate().map(error).fold(0.0, f64::max))
    }

    /// Takes one step, to `end` at the latest, and tells whether a curve has changed its sign there.
    pub fn integrate(&mut self, end: f64) -> Result<bool, Trouble> {
        let start = self.now;
        self.begin_step()?;
        let mut length = loop {
            let length = self.flow.step.min(end - start);
            let error = self.attempt(start, length)?;
            if error > 1.0 || length == self.flow.step {
                self.flow.step = length * (0.9 * error.powf(-0.2)).clamp(0.2, 5.0);
            }
            if error <= 1.0 {
                break length;
            } else if self.flow.step < slack(start) {
                return trouble("the equations have no finite solution from here on".into(), None);
            }
        };
        let crossing: Vec<usize> = (0..self.flow.curves.len()).filter(|&position| self.has_crossed(position)).collect();
        if crossing.is_empty() {
            self.set_time(if length == end - start { end } else { self.now });
            // What was zero has left it by now.
            if self.flow.curves.iter().any(|&(curve, side)| side.is_some() && self.trends[curve][0] == 1) {
                self.note_trends()?;
            }
            return Ok(false);
        }
        let mut clear = 0f64;
        // A length is finer than a late time, so the values come near the crossing even then.
        for _ in 0..BISECTIONS {
            let middle = clear.midpoint(length);
            self.attempt(start, middle)?;
            *(if crossing.iter().any(|&position| self.has_crossed(position)) { &mut length } else { &mut clear }) =
                middle;
        }
        self.attempt(start, length).map(|_| true)
    }
}
