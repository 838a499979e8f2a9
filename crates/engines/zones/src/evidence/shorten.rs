//! Leaves out of a run the steps that it can do without.

use fusee_core::{Budget, Rational};
use fusee_timed::{Network, Predicate, Run, Semantics, State, Step};

/// In replayed steps, times the clocks and processes that each looks at.
const MOST_EFFORT: usize = 1 << 20;

struct Shortener<'a> {
    semantics: Semantics<'a>,
    initial: State,
    goal: &'a Predicate,
    budget: Budget<'a>,
    run: Run,
    steps_left: usize,
}

/// Tries without the steps of each process, and then without ever smaller stretches, for as long as that is cheap.
pub(crate) fn shorten(network: &Network, run: Run, goal: &Predicate, budget: Budget) -> Run {
    let mut semantics = Semantics::new(network);
    let Ok(Some(initial)) = semantics.initial() else { return run };
    let steps_left = MOST_EFFORT / (16 + network.clocks.len() + network.processes.len());
    let mut shortener = Shortener { semantics, initial, goal, budget, run, steps_left };
    for size in halves(network.processes.len()) {
        for first in (0..network.processes.len()).step_by(size) {
            let starts = |step: &Step| Some(step.transition.as_ref()?.moves[0].process);
            shortener
                .try_without(|_, step| starts(step).is_some_and(|process| (first..first + size).contains(&process)));
        }
    }
    for size in halves(shortener.run.len()) {
        for first in (0..shortener.run.len()).step_by(size).rev() {
            shortener.try_without(|position, _| (first..first + size).contains(&position));
        }
    }
    shortener.run
}

fn halves(count: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(count.div_ceil(2).max(1)), |&size| (size > 1).then(|| size.div_ceil(2)))
}

impl Shortener<'_> {
    fn try_without(&mut self, is_dropped: impl Fn(usize, &Step) -> bool) {
        if self.steps_left >= self.run.len()
            && self.budget.proceed().is_ok()
            && self.run.iter().enumerate().any(|(position, step)| is_dropped(position, step))
            && let Some(run) = self.without(is_dropped)
        {
            self.run = run;
        }
    }

    /// The other steps keep their times. Those that are no longer possible go too.
    fn without(&mut self, is_dropped: impl Fn(usize, &Step) -> bool) -> Option<Run> {
        let (mut state, mut run, mut delay) = (self.initial.clone(), Run::new(), Rational::ZERO);
        for (position, step) in self.run.iter().enumerate() {
            delay += &step.delay;
            let Some(transition) = step.transition.as_ref().filter(|_| !is_dropped(position, step)) else { continue };
            self.steps_left -= 1;
            let later = self.semantics.wait(&state, &delay).ok()?;
            if let Ok(next) = self.semantics.take(&later, transition) {
                state = next;
                run.push(Step { delay: std::mem::take(&mut delay), transition: Some(transition.clone()) });
            }
        }
        if self.semantics.satisfies(&state, self.goal) == Ok(true) {
            return Some(run);
        }
        let last = self.semantics.wait(&state, &delay).ok()?;
        run.push(Step { delay, transition: None });
        (self.semantics.satisfies(&last, self.goal) == Ok(true)).then_some(run)
    }
}
