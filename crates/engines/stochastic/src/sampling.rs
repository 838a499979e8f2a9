//! Makes runs on all threads, and hands their results over in order, so that the number of threads changes nothing.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use fusee_core::{Budget, Exhausted, Span, Stats, on_threads};

use crate::compiler::Compiler;
use crate::model::Model;
use crate::run::{Run, Snapshot, Trouble};
use crate::walk::{Course, Halt, Observer};

/// A thread takes as many runs at once as last about this long.
const BATCH_SECONDS: f64 = 0.001;
const LARGEST_BATCH: u64 = 4096;
const STEPS_SHOWN: usize = 12;

pub struct Sampler<'a> {
    pub model: &'a Model<'a>,
    pub compiler: &'a Compiler<'a>,
    pub seed: u64,
    pub budget: Budget<'a>,
    /// Of the runs that have been handed over.
    pub stats: Stats,
}

pub enum Failure {
    /// With the last steps of the run.
    Erred {
        reason: String,
        span: Option<Span>,
        steps: Vec<String>,
    },
    Exhausted(Exhausted),
}

/// One run that a sample needs.
pub struct Attempt<'r, 'a> {
    run: &'r mut Run<'a>,
    number: u64,
    sampler: &'r Sampler<'a>,
    transitions: u64,
    /// Only if it is played again to be shown.
    steps: Option<VecDeque<String>>,
}

impl Attempt<'_, '_> {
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
        let (steps, transitions) = (&mut self.steps, &mut self.transitions);
        steps.iter_mut().for_each(VecDeque::clear);
        course.walk(self.run, origin, self.sampler.budget, observer, &mut |run| {
            *transitions += 1;
            if let Some(steps) = steps {
                steps.push_back(describe(run));
                steps.drain(..steps.len().saturating_sub(STEPS_SHOWN));
            }
        })
    }
}

fn describe(run: &Run) -> String {
    let each = run.moves.iter().map(|&(number, exit)| {
        let process = &run.model.network.processes[number];
        format!("{} {} → {}", process.name, process.locations[exit.edge.source].name, run.place(number).location.name)
    });
    format!("step {}, at time {}: {}", run.transitions, crate::digits(run.now), each.collect::<Vec<_>>().join(", "))
}

/// Each result with the transitions that it took.
type Batch<T> = Vec<(Result<T, Halt>, u64)>;

/// Results that wait for earlier ones, and where they go.
struct Queue<T, F> {
    waiting: BTreeMap<u64, Batch<T>>,
    stats: Stats,
    take: F,
    end: Option<Result<(), Halt>>,
}

impl<'a> Sampler<'a> {
    /// Gives up to `most` samples to `take`, which tells whether it wants more.
    pub fn sample<T: Send>(
        &mut self,
        most: u64,
        draw: impl Fn(&mut Attempt) -> Result<T, Halt> + Sync,
        take: impl FnMut(T) -> bool + Send,
    ) -> Result<(), Failure> {
        let (next, this) = (AtomicU64::new(0), &*self);
        let queue = Mutex::new(Queue { waiting: Default::default(), stats: Stats::default(), take, end: None });
        on_threads(0..(self.budget.threads() as u64).min(most), |_| {
            let (mut run, mut size) = (Run::new(this.model, this.compiler), 1);
            loop {
                let (first, began) = (next.fetch_add(size, Ordering::Relaxed), this.budget.seconds());
                let mut batch = Vec::new();
                for number in first..(first + size).min(most) {
                    let mut attempt = Attempt { run: &mut run, number, sampler: this, transitions: 0, steps: None };
                    if batch.push_mut((draw(&mut attempt), attempt.transitions)).0.is_err() {
                        break;
                    }
                }
                let mut queue = queue.lock().expect("no thread has panicked");
                if batch.is_empty() || !queue.accept(first, batch, this.budget) {
                    return;
                }
                size = if this.budget.seconds() - began < BATCH_SECONDS { (2 * size).min(LARGEST_BATCH) } else { size };
            }
        });
        let Queue { stats, end, .. } = queue.into_inner().expect("no thread has panicked");
        self.stats = stats;
        match end {
            None | Some(Ok(())) => Ok(()),
            Some(Err(Halt::Exhausted(why))) => Err(Failure::Exhausted(why)),
            Some(Err(Halt::Trouble(_))) => Err(self.investigate(self.stats.runs, draw)),
        }
    }

    /// Plays a run that has erred on the interpreter.
    fn investigate<T>(&self, number: u64, draw: impl Fn(&mut Attempt) -> Result<T, Halt>) -> Failure {
        let mut run = Run::new(self.model, self.compiler);
        run.runner = run.runner.interpreting();
        let mut attempt =
            Attempt { run: &mut run, number, sampler: self, transitions: 0, steps: Some(VecDeque::new()) };
        let (halt, steps) = (draw(&mut attempt).err().expect("a run errs again"), attempt.steps.unwrap_or_default());
        let (message, span) = match halt {
            Halt::Exhausted(why) => return Failure::Exhausted(why),
            Halt::Trouble(Trouble::Other(other)) => *other,
            Halt::Trouble(Trouble::Fault) => {
                let fault = run.runner.fault().expect("the interpreter has seen it");
                (self.model.network.program.describe(fault.kind), Some(fault.span))
            }
        };
        let reason =
            format!("{message}, at time {} of run {} with --seed {}", crate::digits(run.now), number + 1, self.seed);
        Failure::Erred { reason, span, steps: steps.into() }
    }
}

impl<T, F: FnMut(T) -> bool> Queue<T, F> {
    /// Tells whether more are wanted.
    fn accept(&mut self, first: u64, batch: Batch<T>, budget: Budget) -> bool {
        self.waiting.insert(first, batch);
        while self.end.is_none()
            && let Some(batch) = self.waiting.remove(&self.stats.runs)
        {
            for (result, transitions) in batch {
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
