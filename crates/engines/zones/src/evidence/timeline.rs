//! Finds the earliest times for the events of a path.

use fusee_core::Rational;
use fusee_timed::{Network, Run, Step};

use super::stopwatches;
use crate::explorer::Event;

/// What is asked of the times beyond the events.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    /// Whole numbers where that is possible.
    Plain,
    /// After `first` transitions, each `period` of them take at least one unit.
    Diverges { first: usize, period: usize },
}

pub(crate) struct Timeline<'a> {
    pub(super) network: &'a Network,
    pub(super) events: &'a [Event],
}

/// Point `later` is at least this much after point `earlier`: whole units, and then infinitesimals.
struct Gap {
    earlier: usize,
    later: usize,
    least: (i64, i64),
}

/// Gives up on a pace that is only a wish, since telling that it cannot be kept may take quadratic time.
const MOST_WISHFUL_SWEEPS: usize = 64;

impl<'a> Timeline<'a> {
    pub fn new(network: &'a Network, events: &'a [Event]) -> Self {
        Self { network, events }
    }

    /// One step for each transition, one for each mark, and a last one if time passes after them.
    pub fn run(&self, pace: Pace) -> Option<Run> {
        let stops = self.events.iter().any(|event| matches!(event, Event::Waits(stopped) if !stopped.is_empty()));
        let times = if stops { stopwatches::solve(self, pace)? } else { self.solve(pace)? };
        let (mut run, mut point, mut last) = (Run::new(), 0, 0);
        for event in self.events {
            let transition = match event {
                Event::Takes(transition, _) => Some(transition.clone()),
                Event::Mark => None,
                _ => {
                    point += usize::from(matches!(event, Event::Waits(_)));
                    continue;
                }
            };
            run.push(Step { delay: &times[point] - &times[std::mem::replace(&mut last, point)], transition });
        }
        run.extend(
            (times[point] != times[last]).then(|| Step { delay: &times[point] - &times[last], transition: None }),
        );
        Some(run)
    }

    /// The points, each the end of a delay, between which the pace asks for a unit of time.
    pub(super) fn rounds(&self, pace: Pace) -> Vec<[usize; 2]> {
        let Pace::Diverges { first, period } = pace else { return Vec::new() };
        let (mut point, mut points) = (0, vec![0]);
        for event in self.events {
            point += usize::from(matches!(event, Event::Waits(_)));
            points.extend(matches!(event, Event::Takes(..)).then_some(point));
        }
        let ends: Vec<usize> = points.into_iter().skip(first).step_by(period).collect();
        ends.windows(2).map(|round| [round[0], round[1]]).collect()
    }

    /// A clock is the time since the point where it was set, so each constraint is on two points.
    fn gaps(&self) -> (usize, Vec<Gap>) {
        let mut set: Vec<(usize, i64)> = [0]
            .into_iter()
            .chain(self.network.clocks.iter().map(|clock| clock.initial))
            .map(|value| (0, value.into()))
            .collect();
        let mut gaps = Vec::new();
        for event in self.events {
            let now = set[0].0;
            match event {
                Event::Holds(constraint) => {
                    let ((later, left), (earlier, right)) =
                        (set[constraint.left as usize], set[constraint.right as usize]);
                    gaps.push(Gap {
                        earlier,
                        later,
                        least: (left - right - constraint.constant(), constraint.is_strict().into()),
                    });
                }
                Event::Waits(_) => {
                    gaps.push(Gap { earlier: now, later: now + 1, least: (0, 0) });
                    set[0].0 += 1;
                }
                Event::Takes(_, resets) => {
                    resets.iter().for_each(|&(clock, value)| set[clock as usize] = (now, value.into()))
                }
                Event::Mark => {}
            }
        }
        (set[0].0 + 1, gaps)
    }

    fn solve(&self, pace: Pace) -> Option<Vec<Rational>> {
        let (points, mut gaps) = self.gaps();
        gaps.extend(self.rounds(pace).into_iter().map(|[earlier, later]| Gap { earlier, later, least: (1, 0) }));
        // Forwards in time and then backwards, so that a sweep carries a change as far as it can go one way.
        gaps.sort_by_key(|gap| if gap.earlier < gap.later { gap.later } else { 2 * points - gap.earlier });
        let sweeps = if let Pace::Diverges { .. } = pace { MOST_WISHFUL_SWEEPS } else { points + 1 };
        let mut times = vec![(0, 0); points];
        (0..sweeps).find(|_| {
            let mut is_settled = true;
            for Gap { earlier, later, least } in &gaps {
                let time = (times[*earlier].0 + least.0, times[*earlier].1 + least.1);
                if time > times[*later] {
                    (times[*later], is_settled) = (time, false);
                }
            }
            is_settled
        })?;

        let scaled = |time: (i64, i64), scale: i128| i128::from(time.0) * scale + i128::from(time.1);
        let fits = |&scale: &i128| {
            gaps.iter().all(|gap| {
                scaled(times[gap.later], scale) - scaled(times[gap.earlier], scale) >= scaled(gap.least, scale)
            })
        };
        let scale = [1, 2].into_iter().chain((1..20).map(|digits| 10_i128.pow(digits))).find(fits)?;
        Some(times.iter().map(|&time| Rational::from(scaled(time, scale)) / Rational::from(scale)).collect())
    }
}
