//! The scheduler, which owns threads, time, memory and cancelling.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    /// Seconds for each property.
    pub timeout: Option<f64>,
    /// Bytes; by default most of the memory that is available.
    pub memory: Option<u64>,
    /// By default one for each core.
    pub threads: Option<usize>,
}

/// Stops a running call from another thread. Its answers so far are kept.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Returns whether the call had been cancelled before.
    pub fn cancel(&self) -> bool {
        self.0.swap(true, Ordering::Relaxed)
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Time,
    Memory,
    Cancelled,
    /// Not for good: others go first, or have already won.
    Turn,
}

impl fmt::Display for Exhausted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Exhausted::Time => "out of time",
            Exhausted::Memory => "out of memory",
            Exhausted::Cancelled => "interrupted",
            Exhausted::Turn => "set aside",
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub seconds: f64,
    pub states: u64,
    pub explored: u64,
    pub bytes: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Estimate>,
}

/// What the random runs so far suggest. It is no answer: stopping when it looks right would bias it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub runs: u64,
    pub value: f64,
    pub interval: [f64; 2],
    pub histogram: Option<crate::Histogram>,
}

const SECONDS_BETWEEN_REPORTS: f64 = 0.2;
/// A search below this size does not ask the system how much memory there is.
const ALWAYS_AVAILABLE: u64 = 16 << 20;
const MAX_THREADS: usize = 256;
/// Room for the deepest nesting that the languages accept. Only the part that is used takes memory.
pub const STACK_BYTES: usize = 256 << 20;

pub struct Scheduler<'a> {
    limits: Limits,
    cancel: Cancel,
    memory: OnceLock<u64>,
    threads: OnceLock<usize>,

    last_report: Mutex<Instant>,
    report: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Scheduler<'a> {
    pub fn new(limits: Limits, cancel: Cancel, report: &'a (dyn Fn(Progress) + Sync)) -> Self {
        let last_report = Mutex::new(Instant::now());
        Self { limits, cancel, memory: OnceLock::new(), threads: OnceLock::new(), last_report, report }
    }

    /// Starts the clock for one property, or for several that share a search.
    pub fn start(&self) -> Budget<'_> {
        let timeout = self.limits.timeout.unwrap_or(f64::INFINITY);
        Budget { scheduler: self, clock: Clock { started: Instant::now(), spent: 0.0, turn: f64::INFINITY, timeout } }
    }
}

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    scheduler: &'a Scheduler<'a>,
    pub(crate) clock: Clock,
}

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    started: Instant,
    timeout: f64,
    /// Seconds of earlier turns.
    spent: f64,
    /// The seconds at which this turn ends.
    turn: f64,
}

impl Clock {
    pub(crate) fn seconds(&self) -> f64 {
        self.spent + self.started.elapsed().as_secs_f64()
    }

    pub(crate) fn check(&self, cancel: &Cancel) -> Result<(), Exhausted> {
        match self.seconds() {
            _ if cancel.is_cancelled() => Err(Exhausted::Cancelled),
            seconds if seconds > self.timeout => Err(Exhausted::Time),
            seconds if seconds > self.turn => Err(Exhausted::Turn),
            _ => Ok(()),
        }
    }
}

impl<'a> Budget<'a> {
    pub(crate) fn cancel(&self) -> Cancel {
        self.scheduler.cancel.clone()
    }

    /// For a turn that ends after this long at most, with [`Exhausted::Turn`].
    pub fn for_now(self, seconds: f64) -> Self {
        Self { clock: Clock { turn: (self.seconds() + seconds).min(self.clock.turn), ..self.clock }, ..self }
    }

    /// With this timeout, unless the user has given one.
    pub fn by_default(self, timeout: f64) -> Self {
        Self { clock: Clock { timeout: self.scheduler.limits.timeout.unwrap_or(timeout), ..self.clock }, ..self }
    }

    /// Without an end to the turn.
    pub fn to_the_end(self) -> Self {
        Self { clock: Clock { turn: f64::INFINITY, ..self.clock }, ..self }
    }

    /// For a property that has had these seconds already.
    pub fn after(self, spent: f64) -> Self {
        Self { clock: Clock { spent, ..self.clock }, ..self }
    }

    pub fn seconds(&self) -> f64 {
        self.clock.seconds()
    }

    /// Until the timeout.
    pub fn seconds_left(&self) -> f64 {
        (self.clock.timeout - self.seconds()).max(0.0)
    }

    /// For one of several jobs that run at once: its part of the threads and the memory, and at most these seconds.
    pub fn share(&self, seconds: f64, jobs: usize) -> Scheduler<'a> {
        let Scheduler { limits, cancel, memory, report, .. } = self.scheduler;
        let memory =
            limits.memory.or((jobs > 1).then(|| *memory.get_or_init(default_memory))).map(|bytes| bytes / jobs as u64);
        let limits =
            Limits { timeout: Some(seconds.min(self.seconds_left())), memory, threads: Some(self.threads() / jobs) };
        Scheduler::new(limits, cancel.clone(), *report)
    }

    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        *self
            .scheduler
            .threads
            .get_or_init(|| self.scheduler.limits.threads.unwrap_or_else(cores).clamp(1, MAX_THREADS))
    }

    /// Fails once the time is up or the call is cancelled.
    pub fn proceed(&self) -> Result<(), Exhausted> {
        self.clock.check(&self.scheduler.cancel)
    }

    pub fn allows_memory(&self, bytes: u64) -> bool {
        match self.scheduler.limits.memory {
            Some(limit) => bytes <= limit,
            None => bytes <= ALWAYS_AVAILABLE || bytes <= *self.scheduler.memory.get_or_init(default_memory),
        }
    }

    fn report_if_due(&self, progress: impl FnOnce() -> Progress) {
        if let Ok(mut last) = self.scheduler.last_report.try_lock()
            && last.elapsed().as_secs_f64() >= SECONDS_BETWEEN_REPORTS
        {
            *last = Instant::now();
            (self.scheduler.report)(Progress { seconds: self.seconds(), ..progress() });
        }
    }

    /// Asks for the estimate only now and then.
    pub fn report_estimate(&self, estimate: impl FnOnce() -> Estimate) {
        self.report_if_due(|| Progress { estimate: Some(estimate()), ..Progress::default() });
    }

    /// Tells how far a search has come, and fails if it must stop.
    pub fn report(&self, stats: &crate::Stats) -> Result<(), Exhausted> {
        let &crate::Stats { states, explored, bytes, .. } = stats;
        self.report_if_due(|| Progress { states, explored, bytes, ..Progress::default() });
        if self.allows_memory(stats.bytes) { self.proceed() } else { Err(Exhausted::Memory) }
    }
}

/// Three quarters of what the machine, and the container if there is one, can still give.
fn default_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
    system.refresh_memory();
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    system.available_memory().min(container) / 4 * 3
}

/// Runs `work` on each item, each on a thread of its own with a deep stack, and waits for them all.
pub fn on_threads<T: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    let work = &work;
    std::thread::scope(|scope| {
        let start = |item| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, move || work(item)).expect("the system can start a thread")
        };
        let threads: Vec<_> = items.into_iter().map(start).collect();
        // A handle that is dropped detaches its thread, and glibc can crash in that if the thread is just ending.
        let ends: Vec<_> = threads.into_iter().map(|thread| thread.join()).collect();
        if let Some(panic) = ends.into_iter().find_map(Result::err) {
            std::panic::resume_unwind(panic);
        }
    });
}
