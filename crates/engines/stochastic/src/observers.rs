//! What is noted of a run for each kind of question.

use crate::conditions::{Condition, Moment, Real};
use crate::run::{Run, Trouble, trouble};
use crate::walk::Observer;

/// A curve is thinned whenever it has twice as many points.
const POINTS: usize = 2048;

const LAG: f64 = 1e-5;

/// Waits for a goal, while something holds.
pub struct Seeker<'a> {
    pub meanwhile: Option<&'a Condition>,
    pub goal: &'a Condition,
    /// When the goal was met.
    pub time: Option<f64>,
    /// Whether it has been met, or can be no more.
    pub is_over: bool,
}

impl<'a> Seeker<'a> {
    pub fn new(meanwhile: Option<&'a Condition>, goal: &'a Condition) -> Self {
        Self { meanwhile, goal, time: None, is_over: false }
    }
}

impl Observer for Seeker<'_> {
    #[inline]
    fn watch(&mut self, run: &mut Run, end: f64) -> Result<bool, Trouble> {
        let now = Moment::at(run.now);
        let lapse = self.meanwhile.map_or(Ok(Moment::NEVER), |meanwhile| run.first(meanwhile, false, now))?;
        let success = run.first(self.goal, true, now)?;
        // What holds only after a time is shown a little later.
        let lag = if success.is_after { ((end - success.time) / 2.0).min(LAG * (1.0 + success.time)) } else { 0.0 };
        self.time = (success <= lapse && success.is_reached_by(end)).then_some(success.time + lag);
        self.is_over = self.time.is_some() || lapse.is_reached_by(end);
        Ok(!self.is_over)
    }
}

pub fn number(run: &mut Run, value: Real) -> Result<f64, Trouble> {
    let number = value.value(&mut run.runner)?;
    if number.is_finite() { Ok(number) } else { trouble(format!("a value of the query is {number}"), None) }
}

pub struct Plotter<'a> {
    pub values: &'a [Real],
    pub curves: Vec<Vec<[f64; 2]>>,
    pub seeker: Option<Seeker<'a>>,
}

impl Observer for Plotter<'_> {
    fn watch(&mut self, run: &mut Run, end: f64) -> Result<bool, Trouble> {
        let Some(seeker) = &mut self.seeker else { return Ok(true) };
        let (goes_on, now) = (seeker.watch(run, end)?, run.now);
        if let Some(time) = seeker.time.filter(|&time| time > now && !run.flow.is_active()) {
            run.set_time(time);
            self.glance(run)?;
        }
        Ok(goes_on)
    }

    fn glance(&mut self, run: &mut Run) -> Result<(), Trouble> {
        for (&value, curve) in self.values.iter().zip(&mut self.curves) {
            let point = [run.now, number(run, value)?];
            match &mut curve[..] {
                [.., last] if *last == point => {}
                [.., [_, earlier], last] if *earlier == point[1] && last[1] == point[1] => *last = point,
                _ => curve.push(point),
            }
            if curve.len() >= 2 * POINTS {
                thin(curve);
            }
        }
        Ok(())
    }
}

/// Of each slice of time, keeps the first, the lowest, the highest and the last point.
fn thin(curve: &mut Vec<[f64; 2]>) {
    let width = curve[curve.len() - 1][0] / (POINTS / 4) as f64;
    let outline = |slice: &[[f64; 2]]| {
        let by_height = |one: &usize, other: &usize| slice[*one][1].total_cmp(&slice[*other][1]);
        let all = || 0..slice.len();
        let mut kept: Vec<usize> =
            all().min_by(by_height).into_iter().chain(all().max_by(by_height)).chain([0, slice.len() - 1]).collect();
        kept.sort_unstable();
        kept.dedup();
        kept.into_iter().map(|position| slice[position]).collect::<Vec<_>>()
    };
    *curve = curve
        .chunk_by(|one, other| (one[0] / width) as usize == (other[0] / width) as usize)
        .flat_map(outline)
        .collect();
}
