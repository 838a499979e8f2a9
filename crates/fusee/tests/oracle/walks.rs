//! Every step of every random walk is one that the reference semantics can take.

use fusee::{Cancel, Limits, Options};
use fusee_core::Scheduler;
use fusee_program::Cells;
use fusee_timed::{Move, Transition};
use fusee_zones::{Discard, Observer, observe};

/// Wants no search, and every walk in full.
struct Insatiable;

impl Observer for Insatiable {
    fn reads(&self) -> Cells {
        Cells::new()
    }

    fn state(&mut self, _: &[i32]) {}

    fn taken(&mut self, _: &Transition) {}

    fn discarded(&mut self, _: &[Move], _: Discard) {}

    fn restart(&mut self) {}

    fn has_enough(&self) -> bool {
        true
    }

    fn is_doubtful(&self) -> bool {
        true
    }

    fn lacks(&self, _: usize, _: usize) -> bool {
        true
    }
}

/// With debug assertions, the engine panics at a walk that does not replay.
#[test]
fn random_walks_replay() {
    crate::for_each_seed(|seed, trial| {
        let scheduler = Scheduler::new(Limits::default(), Cancel::default(), &|_| {});
        let options = Options { eager: true, seed, ..Options::default() };
        let observed = observe(&trial.judge.network, &options, scheduler.start(), &mut Insatiable);
        observed.map(drop).map_err(|why| why.to_string())
    });
}
