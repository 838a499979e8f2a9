//! Takes out of a counterexample the failures, the delays and the changes of inputs that it does not need.

use fusee_circuit::{Lit, Question, Run, System, close_loop, confirm, replays, states};
use fusee_core::{Budget, Verdict};
use fusee_divisions::Scenario;

use fusee_symbolic::Options;

use crate::cell::Cell;
use crate::{Pins, Study};

/// A search with fewer failures or without delays gets twice the time of the first, but at least this.
const LEAST_RETRY_SECONDS: f64 = 0.1;
const SHORTENING_SECONDS: f64 = 0.1;
/// How many gates may be evaluated for each kind of edit.
const EFFORT: [usize; 2] = [400_000_000, 50_000_000];
const MOST_STEPS_TO_DROP: usize = 100;
const MOST_STEPS_TO_CLOSE: usize = 2000;

pub(crate) struct Trimmed {
    /// Of the whole system.
    pub run: Run,
    /// All that the question depends on in the scenario, whether or not its links lie.
    pub cell: Cell,
}

/// A latch that takes any value in each step, by its position and that of the input that gives it the next one.
#[derive(Clone, Copy)]
pub(crate) struct Free(usize, usize);

impl Free {
    /// For those of the latches that a system has.
    pub fn all(system: &System, latches: impl Iterator<Item = Lit>) -> Vec<Vec<Self>> {
        let wanted: foldhash::HashSet<Lit> = latches.collect();
        let inputs: foldhash::HashMap<_, _> =
            system.inputs.iter().map(|input| (input.label.variable, input.label.bit)).zip(0..).collect();
        let kept = system.latches.iter().enumerate().filter(|(_, latch)| wanted.contains(&latch.now));
        let bits: Vec<_> = kept
            .filter_map(|(position, latch)| {
                Some(Self(position, *inputs.get(&(latch.label.variable, latch.label.bit))?))
            })
            .collect();
        let variable = |free: &Self| system.latches[free.0].label.variable;
        bits.chunk_by(|one, other| variable(one) == variable(other)).map(<[Self]>::to_vec).collect()
    }

    pub fn at(self, run: &mut Run, step: usize) -> &mut bool {
        if step == 0 { &mut run.initial[self.0] } else { &mut run.steps[step - 1][self.1] }
    }
}

/// The bits of a variable, and a step.
type Edit<'a> = (&'a [Free], usize);

struct Editor<'a> {
    system: &'a System,
    question: Question<Lit>,
    /// The state that the run must end in, if one run cannot refute the question.
    end: Option<Vec<bool>>,
    run: Run,
    effort: usize,
}

impl Editor<'_> {
    /// With its loop closed, if it is a counterexample.
    fn accepted(&self, run: &Run) -> Option<Run> {
        let run =
            if run.loop_start.is_some() { close_loop(self.system, run, MOST_STEPS_TO_CLOSE)? } else { run.clone() };
        let refutes = match &self.end {
            Some(end) => states(self.system, &run).last() == Some(end) && replays(self.system, &run).is_ok(),
            None => confirm(self.system, &run, &self.question).is_ok(),
        };
        refutes.then_some(run)
    }

    /// Takes out the loop, the end, and then each step that is not needed.
    fn shorten(&mut self) {
        let prefix = |steps: usize| Run {
            initial: self.run.initial.clone(),
            steps: self.run.steps[..steps].to_vec(),
            loop_start: None,
        };
        let lengths: Vec<usize> = (0..=self.run.steps.len()).collect();
        let too_short = lengths.partition_point(|&steps| self.accepted(&prefix(steps)).is_none());
        if let Some(shorter) = lengths.get(too_short).and_then(|&steps| self.accepted(&prefix(steps))) {
            self.run = shorter;
        }
        for step in (0..self.run.steps.len().min(MOST_STEPS_TO_DROP)).rev() {
            let mut run = self.run.clone();
            run.steps.remove(step);
            run.loop_start = run.loop_start.map(|start| start - usize::from(step < start));
            let has_loop_left = run.loop_start.is_none_or(|start| start < run.steps.len());
            if has_loop_left && self.accepted(&run).is_some() {
                self.run = run;
            }
        }
    }

    /// Makes all the edits, or else each half of them as far as it can. `value` gives what a bit is to be.
    fn attempt(&mut self, edits: &[Edit], value: fn(Free, &mut Run, usize) -> bool) {
        let mut run = self.run.clone();
        for &(bits, step) in edits {
            bits.iter().for_each(|&bit| *bit.at(&mut run, step) = value(bit, &mut run, step));
        }
        if run == self.run || self.effort == 0 {
            return;
        }
        self.effort = self.effort.saturating_sub(self.system.aig.nodes().len() * (run.steps.len() + 4));
        if self.accepted(&run).is_some() {
            self.run = run;
        } else if edits.len() > 1 {
            edits.chunks(edits.len().div_ceil(2)).for_each(|half| self.attempt(half, value));
        }
    }
}

impl Study<'_> {
    /// The free latches that make links lie or lag.
    pub(crate) fn controls(&self) -> impl Iterator<Item = Lit> {
        let links = self.wiring.links.iter();
        links.flat_map(|link| link.injection.iter().map(|injection| injection.lies).chain(link.waits.iter().copied()))
    }

    /// Gives a run of the whole system, as `run` is. Finding that has taken these seconds.
    pub(crate) fn trimmed(
        &self,
        scenario: &Scenario,
        question: &Question,
        mut run: Run,
        seconds: f64,
        budget: Budget,
        workers: usize,
    ) -> Trimmed {
        let cell = self.cell(self.wiring.pins(scenario), question);
        if question.needs_one_run() {
            let seconds = (2.0 * seconds).max(LEAST_RETRY_SECONDS);
            run = self.with_fewer_causes(scenario, question, || budget.share(seconds, workers)).unwrap_or(run);
        }
        let quiet: Pins = cell.pins.iter().copied().chain(self.controls().map(|control| (control, false))).collect();
        let start = self.start(&quiet, budget).ok().flatten().unwrap_or_else(|| run.initial.clone());
        let edited = self
            .edited(&cell, cell.reduction.project_run(&self.design.system, &run))
            .map(|run| self.lifted(&cell, &run, &start));
        let edited = edited.filter(|run| self.replays(run).is_ok());
        Trimmed { run: edited.unwrap_or(run), cell }
    }

    /// Searches again without delays, without each failing division in turn, and for a shorter run.
    /// Such a run is one of the scenario too.
    fn with_fewer_causes<'s>(
        &self,
        scenario: &Scenario,
        question: &Question,
        scheduler: impl Fn() -> fusee_core::Scheduler<'s>,
    ) -> Option<Run> {
        let (mut needed, mut still, mut best) = (scenario.clone(), Pins::new(), None);
        let cell_of = |needed: &Scenario, still: &Pins| {
            let spared = self.injections(scenario).filter(|(link, _)| !needed.hits(&self.wiring.links[*link].ends));
            let mut pins = self.pins(scenario);
            pins.extend(spared.map(|(_, injection)| (injection.lies, false)).chain(still.iter().copied()));
            // The last value of a latch is the one that counts.
            self.cell(pins.into_iter().collect::<std::collections::BTreeMap<_, _>>().into_iter().collect(), question)
        };
        let mut present = cell_of(&needed, &still);
        let mut improves = |cell: Cell, present: &mut Cell| {
            let is_same = |lit: Lit| self.keeps(&cell, lit) == self.keeps(present, lit);
            let substitutes = self.injections(scenario).flat_map(|(_, injection)| injection.substitute.iter().copied());
            let is_needless = self.controls().chain(substitutes).all(is_same);
            let outcome = (!is_needless)
                .then(|| self.solve(&cell, self.options, &scheduler()))
                .filter(|outcome| outcome.verdict == Verdict::Fails);
            let found = outcome.and_then(|outcome| outcome.run);
            let is_better = is_needless || found.is_some();
            best = found.or(best.take());
            if is_better {
                *present = cell;
            }
            is_better
        };
        let without_delays: Pins =
            self.wiring.links.iter().flat_map(|link| &link.waits).map(|&waits| (waits, false)).collect();
        if improves(cell_of(&needed, &without_delays), &mut present) {
            still = without_delays;
        }
        for division in &scenario.failing {
            let fewer = Scenario {
                failing: needed.failing.iter().copied().filter(|other| other != division).collect(),
                ..needed
            };
            if improves(cell_of(&fewer, &still), &mut present) {
                needed = fewer;
            }
        }
        let shortest =
            self.solve(&present, &Options { shortening: SHORTENING_SECONDS, ..self.options.clone() }, &scheduler());
        shortest.run.filter(|_| shortest.verdict == Verdict::Fails).or(best)
    }

    /// Gives nothing if it cannot be told whether an edited run is still a counterexample.
    fn edited(&self, cell: &Cell, run: Run) -> Option<Run> {
        let (system, question) = (&cell.reduction.system, cell.question.map(&mut |atom| atom.lit));
        // What cannot get to a goal stays so, and so the last state of such a run shows it.
        let is_lost = matches!(&question, Question::Ctl(formula) if formula.always_reachable().is_some())
            && run.loop_start.is_none();
        let end = is_lost.then(|| states(system, &run).pop()).flatten();
        let mut editor = Editor { system, question, end, run, effort: EFFORT[0] };
        editor.accepted(&editor.run).filter(|_| is_lost || editor.question.needs_one_run())?;
        let copies = |lits: Vec<Lit>| Free::all(system, lits.into_iter().filter_map(|lit| cell.reduction.find(lit)));
        let substitutes =
            self.wiring.links.iter().flat_map(|link| &link.injection).flat_map(|injection| &injection.substitute);
        let inputs = self.wiring.inputs.iter().flat_map(|&signal| &self.design.signals[signal].bits);
        let (controls, values) =
            (copies(self.controls().collect()), copies(inputs.chain(substitutes).copied().collect()));
        editor.shorten();
        let steps = editor.run.steps.len();
        let edits = |variables, first| {
            <[Vec<Free>]>::iter(variables)
                .flat_map(|bits| (first..=steps).map(move |step| (&bits[..], step)))
                .collect::<Vec<_>>()
        };
        editor.attempt(&edits(&controls, 0), |_, _, _| false);
        let left = std::mem::replace(&mut editor.effort, EFFORT[1]);
        editor.attempt(&edits(&values, 1), |bit, run, step| *bit.at(run, step - 1));
        // Steady inputs, and what has gone in the first round, may leave more without a purpose.
        editor.effort = left;
        editor.attempt(&edits(&controls, 0), |_, _, _| false);
        editor.shorten();
        editor.accepted(&editor.run)
    }
}
