//! Takes a run from its start to its limit, and shows it to an observer.

use std::ops::Range;

use fusee_core::{Budget, Exhausted};
use fusee_program::Operator;
use fusee_timed::{Gauge, Limit};

use crate::compiler::{Compiler, comparison};
use crate::conditions::{Condition, Moment, slack};
use crate::run::{Run, Snapshot, Trouble, trouble};

/// A run that takes this many steps without letting time pass is Zeno.
const MOST_STEPS_AT_ONCE: u64 = 1_000_000;
/// For a run that is limited by a value, which need never get there.
const MOST_STEPS: u64 = 100_000_000;
const STEPS_BETWEEN_LOOKS: u64 = 4096;
/// A curve that changes its sign and changes back within a step is missed.
const LONGEST_STEP: f64 = 0.01;
/// Steps are longer if a run would need more.
const MOST_STEPS_IN_TIME: f64 = 100_000.0;

pub trait Observer {
    /// Solves conditions from now up to `end`, and tells whether to go on. The values of clocks are not to be read.
    fn watch(&mut self, _run: &mut Run, _end: f64) -> Result<bool, Trouble> {
        Ok(true)
    }

    /// Reads values, at the start and after each delay and each transition.
    fn glance(&mut self, _run: &mut Run) -> Result<(), Trouble> {
        Ok(())
    }
}

pub enum Halt {
    Trouble(Trouble),
    Exhausted(Exhausted),
}

impl<T: Into<Trouble>> From<T> for Halt {
    fn from(trouble: T) -> Self {
        Self::Trouble(trouble.into())
    }
}

/// A limit, with what a question needs of the integrator.
pub struct Course {
    time: f64,
    transitions: u64,
    is_over: Option<Condition>,
    curves: Range<usize>,
    pub needs_steps: bool,
}

impl Course {
    /// The curves of the question begin with `first_curve`, and have all been compiled.
    pub fn new(compiler: &mut Compiler, Limit { gauge, most, .. }: &Limit, first_curve: usize) -> Self {
        let (time, transitions, is_over) = match gauge {
            Gauge::Time => (*most, u64::MAX, None),
            Gauge::Transitions => (f64::INFINITY, *most as u64, None),
            Gauge::Value(value) => (
                f64::INFINITY,
                u64::MAX,
                Some(compiler.condition(&comparison(Operator::Greater, value.clone(), *most))),
            ),
        };
        Self { time, transitions, is_over, curves: first_curve..compiler.curves.len(), needs_steps: false }
    }

    /// `after_step` sees the start, with false, and each transition.
    pub fn walk<'a>(
        &self,
        run: &mut Run<'a>,
        origin: Option<&Snapshot>,
        budget: Budget,
        observer: &mut impl Observer,
        after_step: &mut impl FnMut(&mut Run<'a>, bool),
    ) -> Result<(), Halt> {
        run.start(origin, self.curves.clone());
        after_step(run, false);
        run.settle()?;
        observer.glance(run)?;
        let longest =
            if self.time.is_finite() { LONGEST_STEP.max(self.time / MOST_STEPS_IN_TIME) } else { LONGEST_STEP };
        let (mut steps, mut last_progress) = (0, (0, 0.0));
        loop {
            steps += 1;
            if steps % STEPS_BETWEEN_LOOKS == 0 {
                budget.proceed().map_err(Halt::Exhausted)?;
                if run.now > last_progress.1 + 1e6 * slack(run.now) {
                    last_progress = (steps, run.now);
                } else if steps - last_progress.0 > MOST_STEPS_AT_ONCE && self.transitions == u64::MAX {
                    trouble(
                        format!("the run is Zeno: it has taken {MOST_STEPS_AT_ONCE} steps without letting time pass"),
                        None,
                    )?;
                }
                if steps > MOST_STEPS
                    && self.time.is_infinite()
                    && (self.is_over.is_some() || run.transitions < steps / 2)
                {
                    trouble(format!("the run has not come to its bound in {MOST_STEPS} steps"), None)?;
                }
            }
            let over = self.overrun(run)?;
            if over == Moment::at(run.now) {
                return Ok(());
            }
            let is_dead =
                self.transitions < u64::MAX && run.agenda.earliest().is_infinite() && run.lively.members.is_empty();
            let limit = if run.transitions >= self.transitions || is_dead { run.now } else { self.time.min(over.time) };
            let due = run.agenda.earliest().max(run.now);
            let mut end = due.min(limit);
            if end > run.now && (self.needs_steps || run.flow.is_active()) {
                let Some(has_crossed) = self.step(run, end.min(run.now + longest), observer)? else { return Ok(()) };
                if has_crossed {
                    run.settle()?;
                }
                continue;
            }
            if !observer.watch(run, end)? || end == f64::INFINITY {
                return Ok(());
            }
            if end > run.now {
                run.set_time(end);
                observer.glance(run)?;
            }
            end += slack(end);
            if due > end || run.transitions >= self.transitions {
                return Ok(());
            }
            match run.fire() {
                Ok(true) => {
                    after_step(run, true);
                    run.settle()?;
                    if self.overrun(run)? != Moment::at(run.now) {
                        observer.glance(run)?;
                    }
                }
                Ok(false) => run.settle()?,
                // Time need not pass beyond the limit.
                Err(_) if run.is_locked && limit <= end => return Ok(()),
                Err(trouble) => return Err(trouble.into()),
            }
        }
    }

    /// When the value that limits a run is past its bound. A transition may take it there at once.
    fn overrun(&self, run: &mut Run) -> Result<Moment, Trouble> {
        self.is_over.as_ref().map_or(Ok(Moment::NEVER), |is_over| run.first(is_over, true, Moment::at(run.now)))
    }

    /// Tells whether a curve has changed its sign, or gives nothing if the observer has seen enough.
    fn step(&self, run: &mut Run, end: f64, observer: &mut impl Observer) -> Result<Option<bool>, Trouble> {
        let (start, trends) = (run.now, run.trends.clone());
        if !observer.watch(run, start)? {
            return Ok(None);
        }
        let has_crossed = run.integrate(end)?;
        // Only now is it known how far the trends held. What is not curved can still be seen from the start.
        let (reached, trends) = (run.now, std::mem::replace(&mut run.trends, trends));
        run.set_time(start);
        let goes_on = observer.watch(run, reached)?;
        run.trends = trends;
        run.set_time(reached);
        observer.glance(run)?;
        Ok(goes_on.then_some(has_crossed))
    }
}
