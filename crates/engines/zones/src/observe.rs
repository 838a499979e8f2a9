//! Searches that ask nothing, and show everything.

use fusee_core::{Budget, Exhausted, Stats};
use fusee_program::{Address, Cells};
use fusee_timed::{Move, Network, Transition};

use crate::plan::{Knowledge, Needs, Plan, Precision};
use crate::search::{self, Ending, Order, Search};
use crate::tables::Tables;
use crate::{Discard, Optimisation, Options};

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
}

/// With stopwatches, some of what is shown may not be reachable.
pub fn observe(
    network: &Network,
    options: &Options,
    budget: Budget,
    observer: &mut dyn Observer,
) -> Result<Stats, Exhausted> {
    let tables = Tables::new(network, options);
    explore(&tables, options, observer.reads(), (Order::CatchUp, 1), budget, |search| {
        search.observe(observer)?;
        search.outgrown().inspect(|_| observer.restart());
        Ok(search.stats())
    })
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
