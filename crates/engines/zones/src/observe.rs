//! Searches that ask nothing, and show everything.

use fusee_core::{Budget, Exhausted, Stats};
use fusee_program::{Address, Cells};
use fusee_timed::{Move, Network, Run, Semantics, Step, Transition};

use crate::plan::{Knowledge, Needs, Plan, Precision};
use crate::search::{self, Ending, Order, Search};
use crate::tables::Tables;
use crate::walk::Walks;
use crate::{Discard, Optimisation, Options};

/// Random runs get half of the time at first and for as long as they bring news, and otherwise this share.
const WALKS: f64 = 1.0 / 16.0;
const FIRST_WALK_SECONDS: f64 = 0.05;

/// Sees every reachable state and transition at least once.
pub trait Observer {
    /// The variables whose values it needs. Another may show its initial value where no process needs it either.
    fn reads(&self) -> Cells;
    /// The calls that follow are about this state.
    fn state(&mut self, cells: &[i32]);
    fn taken(&mut self, transition: &Transition);
    /// The same moves may be taken from another zone of the same state.
    fn discarded(&mut self, moves: &[Move], why: Discard);
    /// The search starts again with a finer abstraction, so what was seen does not count.
    fn restart(&mut self);
    /// Ends the search early.
    fn has_enough(&self) -> bool {
        false
    }
    /// Whether random runs should go beside the search.
    fn wants_runs(&self) -> bool {
        false
    }
    /// Whether it has seen something that may not really happen, so that the runs should go on after the search.
    fn is_doubtful(&self) -> bool {
        false
    }
    /// Whether it wants to be shown a run on which the process takes the edge.
    fn lacks(&self, _process: usize, _edge: usize) -> bool {
        false
    }
    /// A run that has been replayed takes this transition. That is certain, with stopwatches and after a restart too.
    fn witnessed(&mut self, _transition: &Transition) {}
}

/// With stopwatches, some of what is shown may not be reachable, unless it is witnessed.
pub fn observe(
    network: &Network,
    options: &Options,
    budget: Budget,
    observer: &mut dyn Observer,
) -> Result<Stats, Exhausted> {
    let network = &*network.with_free_tallies(&observer.reads());
    let tables = Tables::new(network, options);
    let (mut walks, mut seconds_to_news) = (Walks::new(&tables, options), 0.0);
    let stats = explore(&tables, options, observer.reads(), (Order::CatchUp, 1), budget, |search| {
        while search.outgrown().is_none() && !observer.has_enough() {
            let share =
                |seconds: f64| seconds * WALKS + (seconds / 2.0).min(FIRST_WALK_SECONDS + 4.0 * seconds_to_news);
            if walks.are_owed(share) && observer.wants_runs() {
                budget.proceed()?;
                seconds_to_news =
                    if show_walks(network, &mut walks, observer) { walks.seconds } else { seconds_to_news };
            } else if search.observe(observer)? {
                break;
            }
        }
        search.outgrown().inspect(|_| observer.restart());
        Ok(search.stats())
    })?;
    if walks.are_used() {
        let end = walks.last_effort();
        while observer.is_doubtful() && walks.effort() < end && budget.proceed().is_ok() {
            show_walks(network, &mut walks, observer);
        }
    }
    Ok(Stats { runs: walks.count, ..stats })
}

/// Gives the walks one turn. Returns whether they have found something that the observer lacked.
fn show_walks(network: &Network, walks: &mut Walks, observer: &mut dyn Observer) -> bool {
    let Some(run) = walks.cover(observer) else { return false };
    let started = std::time::Instant::now();
    let replays = replay(network, &run, observer).is_some();
    debug_assert!(replays, "a walk does not replay: {run:?}");
    walks.seconds += started.elapsed().as_secs_f64();
    replays
}

/// Shows the observer each step that the reference semantics has taken, for as long as news lies ahead.
fn replay(network: &Network, run: &Run, observer: &mut dyn Observer) -> Option<()> {
    let mut semantics = Semantics::new(network);
    let mut state = semantics.initial().ok()??;
    let mut rest = &run[..];
    while let Some((step, later_steps)) = rest.split_first() {
        let (later, transition) = (semantics.wait(&state, &step.delay).ok()?, step.transition.as_ref()?);
        state = semantics.take(&later, transition).ok()?;
        observer.witnessed(transition);
        let lacks = |step: &Move| observer.lacks(step.process, step.edge);
        let is_news = |step: &Step| step.transition.iter().flat_map(|transition| &transition.moves).any(lacks);
        rest = &later_steps[..later_steps.iter().rposition(is_news).map_or(0, |last| last + 1)];
    }
    Some(())
}

/// Counts the reachable pairs of locations and variables, without reductions, or says why it could not.
pub fn count_states(network: &Network, budget: Budget) -> Result<u64, String> {
    let options = Options { without: [Optimisation::DeadVariables].into(), ..Options::default() };
    let tables = Tables::new(network, &options);
    if tables.has_stopwatches {
        return Err("zones hold too much when there are stopwatches, so the count would not be exact".into());
    }
    let everything = std::iter::once(0..Address::MAX).collect();
    let count = explore(&tables, &options, everything, (Order::CatchUp, budget.threads()), budget, |search| {
        let mut leads = Vec::new();
        while !search.advance(&mut leads)? && search.outgrown().is_none() {
            if leads.drain(..).any(|lead| lead.ending == Ending::Errs(fusee_program::Stop::Endless)) {
                return Ok(Err("a function seems to loop for ever; `fusee check` shows where".into()));
            }
            budget.report(&search.stats())?;
        }
        Ok(Ok(search.discrete_states()))
    });
    count.map_err(|why| why.to_string())?
}

/// Runs a search until it has not outgrown its plan.
fn explore<T>(
    tables: &Tables,
    options: &Options,
    reads: Cells,
    stage: (Order, usize),
    budget: Budget,
    mut run: impl FnMut(&mut dyn Search) -> Result<T, Exhausted>,
) -> Result<T, Exhausted> {
    let precision = if tables.has_diagonals { Precision::Exact } else { Precision::Coarse };
    let needs = Needs { precision, reads, ..Needs::default() };
    let mut knowledge = Knowledge::new(tables.clocks.count());
    loop {
        let mut search =
            search::start(tables, Plan::new(tables, options, &needs, &knowledge).into(), &[], stage, budget);
        let result = run(&mut *search)?;
        match search.outgrown() {
            Some(learned) => knowledge.grow(&learned, budget.seconds()),
            None => return Ok(result),
        }
    }
}
