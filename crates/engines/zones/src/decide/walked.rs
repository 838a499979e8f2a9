//! Turns what random walks find into verdicts.

use std::time::Instant;

use fusee_core::Exhausted;
use fusee_timed::{Claim, Evidence, Run, confirm};

use super::inquiry::{DOUBT, Inquiry, Task};
use crate::evidence::shorten;
use crate::plan::Needs;
use crate::search::{Ending, Lead};

/// A longer run keeps the delays of its walk.
const MOST_RETIMED_STEPS: usize = 1000;

impl<'a> Inquiry<'a, '_> {
    /// Gives the walks one turn at the open tasks.
    pub(super) fn walk(&mut self) {
        let open = self.tasks.iter().enumerate().filter_map(|(goal, task)| Some((goal, task.as_ref()?.query)));
        let regions = open.filter(|(_, query)| query.is_about_reaching()).map(|(goal, query)| (goal, query.region()));
        let goals: Vec<_> = regions.map(|(goal, region)| (goal, region.test, region.truth)).collect();
        let Some((goal, run)) = self.walks.seek(&goals) else { return };
        let (started, task) = (Instant::now(), self.tasks[goal].as_ref().expect("it is open"));
        match self.evidence_from(task, run) {
            Some(evidence) => {
                self.stats.runs = self.walks.count;
                self.found(goal, evidence)
            }
            None => self.walks.seconds += started.elapsed().as_secs_f64(),
        }
    }

    /// Zones cannot settle the tasks that are left, but a walk may.
    pub(super) fn walk_alone(&mut self) -> Result<(), Exhausted> {
        let end = self.walks.last_effort();
        while self.walks.effort() < end && self.tasks.iter().any(Option::is_some) {
            match self.budget.report(&self.stats) {
                Ok(()) => self.walk(),
                Err(Exhausted::Time | Exhausted::Memory) => break,
                Err(why) => return Err(why),
            }
        }
        (0..self.tasks.len()).for_each(|goal| self.give_up(goal, DOUBT.into()));
        Ok(())
    }

    /// Nothing if the run does not replay.
    fn evidence_from(&self, task: &Task<'a>, run: Run) -> Option<Evidence> {
        let (network, goal) = (self.tables.network, task.query.predicate());
        let confirmed = confirm(network, &shorten(network, run, &goal, self.budget), &Claim::Reaches(&goal));
        debug_assert!(confirmed.is_ok() || task.query.has_deadlock, "a walk does not replay: {confirmed:?}");
        let evidence = confirmed.ok()?;
        Some(self.retimed(task, &evidence.run).unwrap_or(evidence))
    }

    /// The same transitions with the plain delays that other traces have.
    fn retimed(&self, task: &Task<'a>, run: &Run) -> Option<Evidence> {
        if self.tables.has_stopwatches || run.len() > MOST_RETIMED_STEPS {
            return None;
        }
        let mut needs = Needs::default();
        task.add_needs(self.tables, &mut needs);
        let transitions = run.iter().filter_map(|step| step.transition.clone()).collect();
        self.prover(&needs).witness(task.query, &Lead { goal: None, transitions, ending: Ending::Reaches }).ok()
    }
}
