//! Races several ways to one answer on the cores that there are.
//!
//! Each entrant has a thread of its own, so it can be written as plain code that runs to its end. Only as many run at
//! once as the budget has threads; they take turns, by weight, whenever they ask whether they may proceed.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use crate::budget::Clock;
use crate::{Budget, Cancel, Exhausted, Stats, on_threads};

/// A turn lasts a tenth of the race so far, within these seconds.
const SHORTEST_TURN: f64 = 0.002;
const LONGEST_TURN: f64 = 0.1;

type Work<'a, T> = Box<dyn FnOnce(&Turn) -> Option<T> + Send + 'a>;

pub struct Entrant<'a, T> {
    /// Its share of the time, relative to the others.
    pub weight: f64,
    /// It does not start while others that have had less than this many seconds for each unit of weight want to run.
    pub delay: f64,
    /// Gives nothing if it gives up or is stopped.
    pub work: Work<'a, T>,
}

struct Lane {
    weight: f64,
    /// Its seconds divided by its weight.
    served: f64,
    is_done: bool,
    is_running: bool,
    stats: Stats,
}

struct Track {
    lanes: Mutex<Vec<Lane>>,
    changed: Condvar,
    is_over: AtomicBool,
    cores: usize,
    started: Instant,
}

impl Track {
    fn lanes(&self) -> MutexGuard<'_, Vec<Lane>> {
        self.lanes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait(&self, lanes: MutexGuard<Vec<Lane>>, lane: usize) {
        drop(self.changed.wait_while(lanes, |lanes| !lanes[lane].is_running && !self.is_over.load(Ordering::Relaxed)));
    }

    /// Gives the free cores to those that have been served least.
    fn assign(&self, lanes: &mut [Lane]) {
        for _ in lanes.iter().filter(|lane| lane.is_running).count()..self.cores {
            let waiting = lanes.iter_mut().filter(|lane| !lane.is_running && !lane.is_done);
            let Some(next) = waiting.min_by(|one, other| one.served.total_cmp(&other.served)) else { break };
            next.is_running = true;
        }
    }
}

/// The part of a turn that borrows nothing, for a library's callback.
pub struct Pacer {
    clock: Clock,
    cancel: Cancel,
    place: Option<(Arc<Track>, usize)>,
    since: Cell<Instant>,
}

impl Pacer {
    /// Waits while it is the turn of others, and fails if the work must stop. Call it about every 100 microseconds.
    pub fn proceed(&self) -> Result<(), Exhausted> {
        let Some((track, lane)) = &self.place else { return self.clock.check(&self.cancel) };
        let seconds = self.since.get().elapsed().as_secs_f64();
        if seconds > SHORTEST_TURN && seconds > (track.started.elapsed().as_secs_f64() / 10.0).min(LONGEST_TURN) {
            let mut lanes = track.lanes();
            lanes[*lane].served += seconds / lanes[*lane].weight;
            lanes[*lane].is_running = false;
            track.assign(&mut lanes);
            if !lanes[*lane].is_running {
                track.changed.notify_all();
            }
            track.wait(lanes, *lane);
            self.since.set(Instant::now());
        }
        if track.is_over.load(Ordering::Relaxed) { Err(Exhausted::Turn) } else { self.clock.check(&self.cancel) }
    }
}

/// An entrant's permission to run.
pub struct Turn<'a> {
    budget: Budget<'a>,
    pub pacer: Rc<Pacer>,
}

impl<'a> Turn<'a> {
    fn new(budget: Budget<'a>, place: Option<(Arc<Track>, usize)>) -> Self {
        Self {
            budget,
            pacer: Rc::new(Pacer {
                clock: budget.clock,
                cancel: budget.cancel(),
                place,
                since: Cell::new(Instant::now()),
            }),
        }
    }

    /// For work that has no rivals.
    pub fn alone(budget: Budget<'a>) -> Self {
        Self::new(budget, None)
    }

    /// See [`Pacer::proceed`].
    pub fn proceed(&self) -> Result<(), Exhausted> {
        self.pacer.proceed()
    }

    /// As [`Self::proceed`], and tells how far the work has come. The memory of all entrants counts together, and
    /// only the one that holds most has to stop for it.
    pub fn report(&self, stats: &Stats) -> Result<(), Exhausted> {
        let Some((ref track, lane)) = self.pacer.place else { return self.budget.report(stats) };
        let mut lanes = track.lanes();
        lanes[lane].stats = stats.clone();
        let mut total = Stats::default();
        lanes.iter().filter(|lane| !lane.is_done).for_each(|lane| total += &lane.stats);
        let is_largest = lanes.iter().all(|other| other.is_done || other.stats.bytes <= stats.bytes);
        drop(lanes);
        match self.budget.report(&total) {
            Err(Exhausted::Memory) if is_largest => Err(Exhausted::Memory),
            _ => self.proceed(),
        }
    }
}

/// Gives up the core even if the work panics.
impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if let Some((ref track, lane)) = self.pacer.place {
            let mut lanes = track.lanes();
            (lanes[lane].is_done, lanes[lane].is_running) = (true, false);
            track.assign(&mut lanes);
            track.changed.notify_all();
        }
    }
}

/// Ends the race if a thread cannot be started, since the others would wait for its turn to end.
struct Gate<'a>(&'a Track);

impl Drop for Gate<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _lanes = self.0.lanes();
            self.0.is_over.store(true, Ordering::Relaxed);
            self.0.changed.notify_all();
        }
    }
}

impl Budget<'_> {
    /// Gives the first result, with the position of its entrant.
    pub fn race<T: Send>(self, entrants: Vec<Entrant<T>>) -> Option<(usize, T)> {
        let lane = |entrant: &Entrant<T>| Lane {
            weight: entrant.weight,
            served: entrant.delay,
            is_done: false,
            is_running: false,
            stats: Stats::default(),
        };
        let lanes = Mutex::new(entrants.iter().map(lane).collect());
        let track = Arc::new(Track {
            lanes,
            changed: Condvar::new(),
            is_over: AtomicBool::new(false),
            cores: self.threads(),
            started: Instant::now(),
        });
        track.assign(&mut track.lanes());
        let winner = Mutex::new(None);
        // Most races are over before most entrants have had a turn, so a thread is started only for its first.
        let mut waiting: Vec<_> = entrants.into_iter().enumerate().collect();
        let gate = Gate(&track);
        let starters = std::iter::from_fn(move || {
            let Gate(track) = &gate;
            let is_on = || !waiting.is_empty() && !track.is_over.load(Ordering::Relaxed);
            let due = |lanes: &[Lane]| waiting.iter().position(|(lane, _)| lanes[*lane].is_running);
            let lanes = track.changed.wait_while(track.lanes(), |lanes| is_on() && due(lanes).is_none());
            let position = due(&lanes.unwrap_or_else(PoisonError::into_inner)).filter(|_| is_on())?;
            Some(waiting.remove(position))
        });
        on_threads(starters, |(lane, entrant)| {
            let turn = Turn::new(self, Some((track.clone(), lane)));
            if let Some(result) = turn.proceed().ok().and_then(|()| (entrant.work)(&turn)) {
                winner.lock().expect("storing does not panic").get_or_insert((lane, result));
                track.is_over.store(true, Ordering::Relaxed);
            }
        });
        winner.into_inner().expect("storing does not panic")
    }
}
