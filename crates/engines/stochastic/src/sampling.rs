//! Makes runs on all threads, and hands their results over in order, so that the number of threads changes nothing.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use fusee_core::{Budget, Exhausted, Span, Stats, Trace, digits, on_threads};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::compiler::Compiler;
use crate::model::Model;
use crate::run::{Run, Snapshot, Trouble};
use crate::tracing::Tracer;
use crate::walk::{Course, Halt, Observer};

/// A thread takes as many runs at once as last about this long.
const BATCH_SECONDS: f64 = 0.001;
const LARGEST_BATCH: u64 = 4096;
/// The same for another machine, which has to read the model for each batch.
const FAR_BATCH_SECONDS: f64 = 2.0;
const LARGEST_FAR_BATCH: u64 = 1 << 20;

/// Other machines.
pub trait Helpers: Sync {
    /// How many calls they serve at once.
    fn slots(&self) -> usize;

    /// Puts the same question with [`Venue::ForAnother`]. It may fail once the runs are needless.
    fn draw(&self, runs: Range<u64>, is_needless: &dyn Fn() -> bool) -> Result<Vec<u8>, String>;
}

/// Where the runs are made.
#[derive(Clone, Copy)]
pub enum Venue<'a> {
    Here,
    Afar(&'a dyn Helpers),
    /// Only these are made and stored, and the outcome means nothing.
    ForAnother(&'a Range<u64>, &'a OnceLock<Vec<u8>>),
}

pub struct Sampler<'a> {
    pub venue: Venue<'a>,
    pub model: &'a Model<'a>,
    pub compiler: &'a Compiler<'a>,
    pub seed: u64,
    pub budget: Budget<'a>,
    /// Of the runs that have been handed over.
    pub stats: Stats,
    pub negative_rate: Option<[usize; 2]>,
}

pub enum Failure {
    Erred { reason: String, span: Option<Span>, trace: Option<Box<Trace>> },
    Exhausted(Exhausted),
}

/// One run that a sample needs.
pub struct Attempt<'r, 'a> {
    run: &'r mut Run<'a>,
    number: u64,
    sampler: &'r Sampler<'a>,
    transitions: u64,
    /// If it is played again to be shown, how many transitions come before its trace.
    unseen: u64,
    tracer: Option<Tracer<'a>>,
}

impl<'r, 'a> Attempt<'r, 'a> {
    fn new(run: &'r mut Run<'a>, number: u64, sampler: &'r Sampler<'a>) -> Self {
        Self { run, number, sampler, transitions: 0, unseen: u64::MAX, tracer: None }
    }

    /// A sample that needs several runs gives each its own `lane`.
    pub fn walk(&mut self, course: &Course, lane: u64, observer: &mut impl Observer) -> Result<(), Halt> {
        self.run.seed(self.sampler.seed, self.number + (lane << 56));
        self.go(course, None, observer)
    }

    /// Goes on with the stream of the run before.
    pub fn resume(&mut self, course: &Course, origin: &Snapshot, observer: &mut impl Observer) -> Result<(), Halt> {
        self.sampler.budget.proceed().map_err(Halt::Exhausted)?;
        self.go(course, Some(origin), observer)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.run.below(count)
    }

    fn go(&mut self, course: &Course, origin: Option<&Snapshot>, observer: &mut impl Observer) -> Result<(), Halt> {
        let Self { transitions, unseen, tracer, .. } = self;
        course.walk(self.run, origin, self.sampler.budget, observer, &mut |run, is_step| {
            *transitions += u64::from(is_step);
            match tracer {
                _ if transitions < unseen => {}
                Some(tracer) if is_step => tracer.add_step(run),
                _ => *tracer = Some(Tracer::new(run)),
            }
        })
    }
}

/// Each result with the transitions that it took, and the first place that had a negative rate.
type Batch<T> = Vec<(Result<T, Halt>, u64, Option<[usize; 2]>)>;

/// Results that wait for earlier ones, and where they go.
struct Queue<T, F> {
    waiting: BTreeMap<u64, Batch<T>>,
    stats: Stats,
    negative_rate: Option<[usize; 2]>,
    take: F,
    end: Option<Result<(), Halt>>,
}

impl<'a> Sampler<'a> {
    /// Gives up to `most` samples to `take`, which tells whether it wants more.
    pub fn sample<T: Send + Serialize + DeserializeOwned>(
        &mut self,
        most: u64,
        draw: impl Fn(&mut Attempt) -> Result<T, Halt> + Sync,
        take: impl FnMut(T) -> bool + Send,
    ) -> Result<(), Failure> {
        if let Venue::ForAnother(runs, stored) = self.venue {
            let batch = self.batch(&mut Run::new(self.model, self.compiler), runs.clone(), &draw).into_iter();
            let sound: Vec<_> = batch.map_while(|(result, steps, rate)| Some((result.ok()?, steps, rate))).collect();
            stored.get_or_init(|| rmp_serde::to_vec(&sound).expect("samples are plain data"));
            return Err(Failure::Exhausted(Exhausted::Turn));
        }
        let (next, this, failure) = (AtomicU64::new(0), &*self, OnceLock::new());
        // A second batch waits for each slot, so that none is idle while results travel.
        let (lanes, seconds, largest) = match self.venue {
            Venue::Afar(helpers) => (2 * helpers.slots() as u64, FAR_BATCH_SECONDS, LARGEST_FAR_BATCH),
            _ => (self.budget.threads() as u64, BATCH_SECONDS, LARGEST_BATCH),
        };
        let queue = Mutex::new(Queue {
            waiting: Default::default(),
            stats: Stats::default(),
            negative_rate: None,
            take,
            end: None,
        });
        let lock = || queue.lock().expect("no thread has panicked");
        let is_needless = || lock().end.is_some() || failure.get().is_some() || this.budget.proceed().is_err();
        on_threads(0..lanes.min(most), |_| {
            let (mut run, mut size) = (None, 1);
            loop {
                // Towards the end the batches shrink, so that all lanes end together.
                let left = most.saturating_sub(next.load(Ordering::Relaxed));
                let count = (left / lanes).clamp(size / 8 + u64::from(size < 8), size);
                let (first, began) = (next.fetch_add(count, Ordering::Relaxed), this.budget.seconds());
                let runs = first.min(most)..(first + count).min(most);
                let mut batch = match this.venue {
                    _ if runs.is_empty() => return,
                    Venue::Afar(helpers) => match fetch(helpers, runs.clone(), &is_needless) {
                        Ok(batch) => batch,
                        Err(reason) => return drop(failure.set(reason)),
                    },
                    _ => Vec::new(),
                };
                // A run that errs afar is made again here, to be explained.
                let rest = runs.start + batch.len() as u64..runs.end;
                if !rest.is_empty() {
                    batch.extend(this.batch(
                        run.get_or_insert_with(|| Run::new(this.model, this.compiler)),
                        rest,
                        &draw,
                    ));
                }
                if !lock().accept(first, batch, this.budget) {
                    return;
                }
                let took = this.budget.seconds() - began;
                size = (size << (u32::from(took < seconds) + u32::from(took < seconds / 8.0))).min(largest);
            }
        });
        let Queue { stats, negative_rate, end, .. } = queue.into_inner().expect("no thread has panicked");
        (self.stats, self.negative_rate) = (stats, negative_rate);
        if let Some(reason) = failure.into_inner().filter(|_| end.is_none()) {
            let stopped = self.budget.proceed().err().map(Failure::Exhausted);
            return Err(stopped.unwrap_or(Failure::Erred { reason, span: None, trace: None }));
        }
        match end {
            None | Some(Ok(())) => Ok(()),
            Some(Err(Halt::Exhausted(why))) => Err(Failure::Exhausted(why)),
            Some(Err(Halt::Trouble(_))) => Err(self.investigate(self.stats.runs, draw)),
        }
    }

    /// It ends with the first that errs.
    fn batch<T>(
        &self,
        run: &mut Run<'a>,
        runs: Range<u64>,
        draw: impl Fn(&mut Attempt) -> Result<T, Halt>,
    ) -> Batch<T> {
        let mut batch = Vec::new();
        for number in runs {
            let mut attempt = Attempt::new(run, number, self);
            if batch.push_mut((draw(&mut attempt), attempt.transitions, run.negative_rate.take())).0.is_err() {
                break;
            }
        }
        batch
    }

    /// Plays a sample again, on the interpreter, and gives the trace of its last run.
    fn replay<T>(
        &self,
        number: u64,
        draw: impl Fn(&mut Attempt) -> Result<T, Halt>,
    ) -> (Result<T, Halt>, Option<Trace>, Run<'a>) {
        let mut run = Run::new(self.model, self.compiler);
        let mut counting = Attempt::new(&mut run, number, self);
        // Only the length is of interest yet.
        let _ = draw(&mut counting);
        let unseen = counting.transitions.saturating_sub(Tracer::most_steps(self.model));
        run.runner = run.runner.interpreting();
        let mut attempt = Attempt { unseen, ..Attempt::new(&mut run, number, self) };
        let (result, tracer) = (draw(&mut attempt), attempt.tracer);
        (result, tracer.map(|tracer| tracer.finish(&mut run)), run)
    }

    /// Nothing if there is no time left for it.
    pub fn trace<T>(&self, number: u64, draw: impl Fn(&mut Attempt) -> Result<T, Halt>) -> Option<Trace> {
        let (result, trace, _) = self.replay(number, draw);
        trace.filter(|_| result.is_ok())
    }

    fn investigate<T>(&self, number: u64, draw: impl Fn(&mut Attempt) -> Result<T, Halt>) -> Failure {
        let (result, trace, run) = self.replay(number, draw);
        let (message, span) = match result.err().expect("a run errs again") {
            Halt::Exhausted(why) => return Failure::Exhausted(why),
            Halt::Trouble(Trouble::Other(other)) => *other,
            Halt::Trouble(Trouble::Fault) => {
                let fault = run.runner.fault().expect("the interpreter has seen it");
                (self.model.network.program.describe(fault.kind), Some(fault.span))
            }
        };
        let reason = format!("{message}, at time {} of run {} with --seed {}", digits(run.now), number + 1, self.seed);
        Failure::Erred { reason, span, trace: trace.map(Box::new) }
    }
}

fn fetch<T: DeserializeOwned>(
    helpers: &dyn Helpers,
    runs: Range<u64>,
    is_needless: &dyn Fn() -> bool,
) -> Result<Batch<T>, String> {
    let sound: Vec<(T, _, _)> =
        rmp_serde::from_slice(&helpers.draw(runs, is_needless)?).map_err(|error| error.to_string())?;
    Ok(sound.into_iter().map(|(sample, steps, rate)| (Ok(sample), steps, rate)).collect())
}

impl<T, F: FnMut(T) -> bool> Queue<T, F> {
    /// Tells whether more are wanted.
    fn accept(&mut self, first: u64, batch: Batch<T>, budget: Budget) -> bool {
        self.waiting.insert(first, batch);
        while self.end.is_none()
            && let Some(batch) = self.waiting.remove(&self.stats.runs)
        {
            for (result, transitions, negative_rate) in batch {
                self.negative_rate = self.negative_rate.or(negative_rate);
                self.stats.transitions += transitions;
                self.stats.runs += u64::from(result.is_ok());
                match result.map(&mut self.take) {
                    Ok(true) => continue,
                    other => self.end = Some(other.map(drop)),
                }
                break;
            }
        }
        if self.end.is_none() {
            self.end = budget.proceed().err().map(|why| Err(Halt::Exhausted(why)));
        }
        self.end.is_none()
    }
}
