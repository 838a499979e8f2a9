//! The zones along a run that grows and shrinks, for a person who steps through it.

use std::collections::BTreeMap;
use std::rc::Rc;

use fusee_core::{Budget, Exhausted};
use fusee_timed::{Network, Step, Transition};

use super::Follower;
use super::follow::is_covered;
use crate::plan::Needs;
use crate::store::Batch;
use crate::tables::Tables;
use crate::{Difference, Optimisation, Options};

/// The zones of only every so many rows are kept, since each is quadratic in the clocks.
const STRIDE: usize = 128;
/// Marks a branch that made other choices.
const ASTRAY: usize = usize::MAX;

/// Where a sequence of transitions leads, before time passes. Priorities and broadcasts can make that several zones.
#[derive(Default)]
struct Branches {
    batch: Batch<i64>,
    marks: Vec<usize>,
}

pub struct Tracker<'a> {
    follower: Follower<'a>,
    known: BTreeMap<usize, Rc<Branches>>,
}

/// All that the transitions of a run can lead to, whatever the delays.
#[derive(Default)]
pub struct ZoneView {
    /// The clocks lie in one of these.
    pub zones: Vec<Vec<Difference>>,
    /// Those that some of these clock values allow, and that do not go wrong.
    pub transitions: Vec<Transition>,
}

/// Lends a tracker to the work.
pub fn track<T>(network: &Network, budget: Budget, work: impl FnOnce(&mut Tracker) -> T) -> T {
    let options = Options { without: [Optimisation::ActiveClocks].into_iter().collect(), ..Options::default() };
    let tables = Tables::new(network, &options);
    let follower = Follower::new(&tables, &options, &Needs::default(), budget);
    work(&mut Tracker { follower, known: BTreeMap::new() })
}

impl Tracker<'_> {
    /// To be called when the steps after this row change.
    pub fn rewind(&mut self, row: usize) {
        self.known.retain(|&known, _| known <= row);
    }

    pub fn view(&mut self, run: &[Step]) -> Result<ZoneView, Exhausted> {
        let (mut row, mut branches) = match self.known.range(..=run.len()).next_back() {
            Some((&row, branches)) => (row, branches.clone()),
            None => (0, Rc::new(self.start()?)),
        };
        self.known.retain(|known, _| known.is_multiple_of(STRIDE));
        for step in &run[row..] {
            if row.is_multiple_of(STRIDE) {
                self.known.insert(row, branches.clone());
            }
            if let Some(transition) = &step.transition {
                branches = Rc::new(self.after(&branches, transition)?);
            }
            row += 1;
        }
        self.known.insert(row, branches.clone());
        let mut view = ZoneView::default();
        self.each(&branches, |follower| {
            view.zones.push(follower.explorer.differences());
            for leg in follower.expand(None)?.legs {
                if !view.transitions.contains(&leg.transition) {
                    view.transitions.push(leg.transition);
                }
            }
            Ok(())
        })?;
        Ok(view)
    }

    fn start(&mut self) -> Result<Branches, Exhausted> {
        let explorer = &mut self.follower.explorer;
        explorer.outlet[0].truncate(0);
        explorer.journal = None;
        explorer.start()?;
        let batch = std::mem::take(&mut explorer.outlet[0]);
        Ok(Branches { marks: vec![0; batch.len()], batch })
    }

    fn after(&mut self, branches: &Branches, transition: &Transition) -> Result<Branches, Exhausted> {
        let mut marks = Vec::new();
        self.each(branches, |follower| {
            let legs = follower.expand(Some(transition))?.legs;
            marks.extend(legs.iter().map(|leg| if leg.transition == *transition { 0 } else { ASTRAY }));
            Ok(())
        })?;
        Ok(Branches { batch: std::mem::take(&mut self.follower.explorer.outlet[0]), marks })
    }

    /// Loads each branch, and lets time pass in it.
    fn each(
        &mut self,
        Branches { batch, marks }: &Branches,
        mut visit: impl FnMut(&mut Follower) -> Result<(), Exhausted>,
    ) -> Result<(), Exhausted> {
        self.follower.explorer.outlet[0].truncate(0);
        for at in (0..batch.len()).filter(|&at| marks[at] != ASTRAY && !is_covered(batch, marks, at)) {
            let explorer = &mut self.follower.explorer;
            explorer.load(batch.get(at).key, batch.get(at).zone);
            explorer.apply_invariants()?;
            explorer.close_under_delay();
            explorer.skip_deadlocks();
            visit(&mut self.follower)?;
        }
        Ok(())
    }
}
