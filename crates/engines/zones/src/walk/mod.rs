//! Random walks with concrete clock values, whose delays lean towards their bounds (after Kiviriga, Larsen and Nyman).
//!
//! They store no states and need no zones, so they get deep into models that are too large to search, and what they
//! find is real even with stopwatches. They prove nothing, and their runs count only once they have been replayed.

mod arrive;
mod enumerate;
mod goals;
mod valuation;
mod walker;

use std::time::Instant;

use fusee_timed::Run;
use rand::RngExt;
use rand::seq::IndexedRandom;

use self::walker::{Bias, Walker};
use crate::tables::{Tables, Test};
use crate::{Observer, Optimisation, Options, TraceKind};

const BIASES: [Bias; 14] = [
    Bias::new(100, 0),
    Bias::new(90, 10),
    Bias::new(80, 20),
    Bias::new(70, 30),
    Bias::new(60, 40),
    Bias::new(40, 60),
    Bias::new(30, 70),
    Bias::new(20, 80),
    Bias::new(10, 90),
    Bias::new(0, 100),
    Bias::new(40, 40),
    Bias::new(10, 10),
    Bias::new(100, 0).punctual(),
    Bias::new(40, 40).punctual(),
];
/// For how many steps a walk keeps a bias, on average. A deadline is often missed when haste is followed by delay.
const STINTS: [u32; 4] = [64, 256, 1024, u32::MAX];
const LEAST_DEPTH: usize = 16;
const MOST_DEPTH: usize = 1 << 18;
/// A replay keeps every state of a run, so this bounds the depth too.
const MOST_REPLAY_BYTES: usize = 1 << 28;
const BYTES_OF_A_CLOCK: usize = 64;
/// Less is not worth a turn, so a quick search has no walks.
const LEAST_SECONDS: f64 = 0.001;
/// The effort of one turn, and all that eager walks get.
const SLICE: u64 = 1 << 13;
/// The effort for each edge, and at most, when nothing but a walk can still give an answer.
const LAST_EFFORT: (u64, u64) = (1 << 19, 1 << 29);

pub(crate) struct Walks<'a> {
    tables: &'a Tables<'a>,
    options: &'a Options,
    /// Nothing until the first walk.
    walker: Option<Walker<'a>>,
    pub count: u64,
    bias: Bias,
    stint: u32,
    /// Of the present walk. Nothing between two walks.
    depth: Option<usize>,
    /// How many steps of the present walk it takes to show an observer what it lacks.
    wanted_steps: usize,
    /// With what others have spent on their leads.
    pub seconds: f64,
    born: Instant,
}

impl<'a> Walks<'a> {
    pub fn new(tables: &'a Tables<'a>, options: &'a Options) -> Self {
        Self {
            tables,
            options,
            walker: None,
            count: 0,
            bias: BIASES[0],
            stint: STINTS[0],
            depth: None,
            wanted_steps: 0,
            seconds: 0.0,
            born: Instant::now(),
        }
    }

    pub fn are_used(&self) -> bool {
        self.options.uses(Optimisation::Walks) && self.options.trace != TraceKind::Shortest
    }

    pub fn effort(&self) -> u64 {
        self.walker.as_ref().map_or(0, Walker::effort)
    }

    /// Whether they have had less than their share of the seconds so far. Eager ones get one turn, whatever the timing.
    pub fn are_owed(&self, share: impl Fn(f64) -> f64) -> bool {
        let is_behind = || self.seconds + LEAST_SECONDS < share(self.born.elapsed().as_secs_f64());
        self.are_used() && if self.options.eager { self.count == 0 } else { is_behind() }
    }

    /// The effort at which to stop, if from now on nothing but a walk can give an answer.
    pub fn last_effort(&self) -> u64 {
        let (each, most) = LAST_EFFORT;
        self.effort() + if self.options.eager { SLICE } else { (each * self.tables.actions.len() as u64).min(most) }
    }

    /// Walks for a short while, or until one of the tests has its truth value. Gives its number and a run to there.
    pub fn seek(&mut self, goals: &[(usize, &Test, bool)]) -> Option<(usize, Run)> {
        let (started, end, mut found) = (Instant::now(), self.effort() + SLICE, None);
        while found.is_none() && self.effort() < end {
            let Some(walker) = self.advance() else { continue };
            found = goals.iter().find_map(|&(goal, test, truth)| {
                let delay = walker.first_delay_to(test, truth).ok()??;
                Some((goal, walker.trail.run(walker.trail.len(), delay)))
            });
        }
        // If the lead is dropped, the same walk would only bring more of its kind.
        self.depth = self.depth.filter(|_| found.is_none());
        self.seconds += started.elapsed().as_secs_f64();
        found
    }

    /// Walks for a short while, or to the end of a run that takes an edge which the observer lacks.
    pub fn cover(&mut self, observer: &dyn Observer) -> Option<Run> {
        let (started, end, mut found) = (Instant::now(), self.effort() + SLICE, None);
        while found.is_none() && self.effort() < end {
            if let Some(walker) = self.advance() {
                let is_news = walker.taken.iter().any(|(action, _)| observer.lacks(action.process, action.edge));
                let steps = walker.trail.len();
                self.wanted_steps = if is_news { steps } else { self.wanted_steps };
            } else if let (Some(walker), steps @ 1..) = (&self.walker, std::mem::take(&mut self.wanted_steps)) {
                found = Some(walker.trail.run(steps, 0));
            }
        }
        self.seconds += started.elapsed().as_secs_f64();
        found
    }

    /// Goes to the next state, or ends a walk.
    fn advance(&mut self) -> Option<&mut Walker<'a>> {
        let walker = self.walker.get_or_insert_with(|| Walker::new(self.tables, self.options.seed));
        if self.depth.is_none() || walker.random.random_ratio(1, self.stint) {
            self.bias = *BIASES.choose(&mut walker.random).expect("there are some");
        }
        let goes_on = match self.depth {
            Some(depth) => walker.trail.len() < depth && walker.step(self.bias).unwrap_or(false),
            None => {
                self.count += 1;
                self.stint = *STINTS.choose(&mut walker.random).expect("there are some");
                self.depth = Some(depth_of(self.count, self.tables));
                walker.restart().unwrap_or(false)
            }
        };
        self.depth = self.depth.filter(|_| goes_on);
        goes_on.then_some(walker)
    }
}

/// Every second walk is three times as deep, every fourth nine times, and so on. So no depth is ever given up.
fn depth_of(walk: u64, tables: &Tables) -> usize {
    let bytes = size_of_val(tables.network.program.memory.state()) + BYTES_OF_A_CLOCK * tables.clocks.count();
    let most = (MOST_REPLAY_BYTES / bytes).clamp(LEAST_DEPTH, MOST_DEPTH);
    LEAST_DEPTH.saturating_mul(3usize.saturating_pow(walk.trailing_zeros())).min(most)
}
