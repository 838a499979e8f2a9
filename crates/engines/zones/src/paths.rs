//! Questions about a given sequence of transitions.

use fusee_core::{Cancel, Limits, Scheduler};
use fusee_timed::{Network, Run, Transition};

use crate::evidence::{Course, Finish, Follower, Pace, Timeline};
use crate::explorer::Event;
use crate::plan::Needs;
use crate::tables::Tables;
use crate::{Optimisation, Options};

/// `left - right < bound`, or `<=`. Clock 0 is always zero, and clock `n` is `network.clocks[n - 1]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub left: usize,
    pub right: usize,
    pub bound: i64,
    pub strict: bool,
}

/// Finds delays with which the transitions can be taken, or gives the position of the first that cannot.
pub fn schedule(network: &Network, transitions: &[Transition]) -> Result<Run, usize> {
    let (events, _) = follow(network, transitions, false)?;
    Timeline::new(network, &events).run(Pace::Plain).ok_or(transitions.len().saturating_sub(1))
}

/// The zone of the initial state and of the state after each transition, delays included.
pub fn zones_along(network: &Network, transitions: &[Transition]) -> Result<Vec<Vec<Difference>>, usize> {
    follow(network, transitions, true).map(|(_, zones)| zones)
}

fn follow(
    network: &Network,
    transitions: &[Transition],
    keeps_zones: bool,
) -> Result<(Vec<Event>, Vec<Vec<Difference>>), usize> {
    let options = Options {
        without: keeps_zones.then_some(Optimisation::ActiveClocks).into_iter().collect(),
        ..Options::default()
    };
    let (tables, scheduler) =
        (Tables::new(network, &options), Scheduler::new(Limits::default(), Cancel::default(), &|_| {}));
    let mut follower = Follower::new(&tables, &options, &Needs::default(), scheduler.start());
    follower.keeps_zones = keeps_zones;
    let followed = follower.follow(Course { transitions, inside: None, finish: Finish::Anywhere }).unwrap_or(Err(0))?;
    Ok((followed.events, followed.zones))
}
