//! One question on the part of the circuit that it needs while some latches are pinned.

use fusee_circuit::{Atom, Lit, Question, Reduction, Run, pinned};
use fusee_core::{Budget, Exhausted, Scheduler, Verdict};
use fusee_divisions::{Case, Injection, Scenario};
use fusee_symbolic::{Options, Outcome, initial_state};

use crate::{Pins, Study};

pub(crate) struct Cell {
    pub pins: Pins,
    pub reduction: Reduction,
    /// About the reduced system.
    pub question: Question,
}

impl Study<'_> {
    /// Those of the links that fail in a scenario.
    pub(crate) fn injections(&self, scenario: &Scenario) -> impl Iterator<Item = (usize, &Injection)> {
        let hit = self.wiring.links.iter().enumerate().filter(|(_, link)| scenario.hits(&link.ends));
        hit.filter_map(|(position, link)| Some((position, link.injection.as_ref()?)))
    }

    /// A link that always lies has the same behaviours, and cuts off all that lies before it.
    pub(crate) fn pins(&self, scenario: &Scenario) -> Pins {
        let lies = self.injections(scenario).map(|(_, injection)| injection.lies);
        let lies = lies.filter(|lies| self.free_liars.binary_search(lies).is_ok());
        self.wiring.pins(scenario).into_iter().chain(lies.map(|lies| (lies, true))).collect()
    }

    pub(crate) fn cell(&self, pins: Pins, question: &Question) -> Cell {
        let reduction = pinned(&self.design.system, &question.lits(|atom| atom.lit), &pins);
        let question = question.map(&mut |atom| Atom { lit: reduction.lit(atom.lit), text: atom.text.clone() });
        Cell { pins, reduction, question }
    }

    /// Whether a cell depends on a bit. Of a free latch, it may read only the next value.
    pub(crate) fn keeps(&self, cell: &Cell, lit: Lit) -> bool {
        let varies = |&lit: &Lit| cell.reduction.find(lit).is_some_and(|copy| copy.as_constant().is_none());
        varies(&lit) || self.feeds.get(&lit.node()).is_some_and(varies)
    }

    pub(crate) fn start(&self, pins: &Pins, budget: Budget) -> Result<Option<Vec<bool>>, Exhausted> {
        let starts = || self.starts.lock().expect("no thread has panicked");
        if let Some(known) = starts().get(pins) {
            return Ok(known.clone());
        }
        let wanted: Vec<Lit> = pins.iter().map(|&(latch, value)| latch.negated_if(!value)).collect();
        let start = initial_state(&self.design.system, &wanted, budget)?;
        Ok(starts().entry(pins.clone()).or_insert(start).clone())
    }

    /// What [`Helpers`](crate::Helpers) do for each case.
    pub fn solve_case(&self, (case, question): &(Case, Question), scheduler: &Scheduler) -> Outcome {
        self.solve(&self.cell(self.pins(&case.scenario), question), self.options, scheduler)
    }

    /// A run in the outcome is one of the whole system, though its loop may close only on the cell.
    pub(crate) fn solve(&self, cell: &Cell, options: &Options, scheduler: &Scheduler) -> Outcome {
        let start = match self.start(&cell.pins, scheduler.start()) {
            Ok(Some(start)) => start,
            Ok(None) => return Outcome::without_initial_state(&cell.question),
            Err(why) => return Outcome::because(Verdict::Unknown, why.to_string()),
        };
        let mut found = Outcome::because(Verdict::Error, "internal error: the engine gave no answer");
        fusee_symbolic::check(&cell.reduction.system, &[&cell.question], options, scheduler, &mut |_, outcome| {
            found = outcome
        });
        let run = found.run.as_ref().map(|run| self.lifted(cell, run, &start));
        match run.as_ref().map(|run| self.replays(run)) {
            Some(Err(why)) => {
                Outcome::because(Verdict::Error, format!("internal error: a trace does not replay ({why})"))
            }
            _ => Outcome { run, ..found },
        }
    }

    pub(crate) fn replays(&self, run: &Run) -> Result<(), String> {
        fusee_circuit::replays(&self.design.system, &Run { loop_start: None, ..run.clone() })
    }

    pub(crate) fn lifted(&self, cell: &Cell, run: &Run, start: &[bool]) -> Run {
        let system = &self.design.system;
        let mut run = cell.reduction.lift(system, run, start);
        // A free latch takes its next value from an input, which the lift has left false.
        let mut is_raised = vec![false; system.aig.nodes().len()];
        cell.pins.iter().for_each(|&(latch, value)| is_raised[latch.node()] = value);
        let feeding: Vec<Lit> =
            system.latches.iter().filter(|latch| is_raised[latch.now.node()]).map(|latch| latch.next).collect();
        feeding.into_iter().for_each(|next| is_raised[next.node()] = true);
        for (position, _) in system.inputs.iter().enumerate().filter(|(_, input)| is_raised[input.lit.node()]) {
            run.steps.iter_mut().for_each(|step| step[position] = true);
        }
        run
    }
}
