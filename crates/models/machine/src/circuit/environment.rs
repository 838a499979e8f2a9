//! What may happen to a machine in one cycle: time passes, inputs arrive, and it runs.

use std::ops::Range;

use fusee_program::{Address, Expr, Interval, Operator};

use super::executor::Executor;
use super::terms::Term;
use crate::machine::Machine;
use crate::model::{Body, Composition, Period, Refusal, TimeUnit, Timing};

pub struct Environment<'a> {
    pub machine: &'a Machine<'a>,
    /// The ticks before a cycle.
    pub delays: Interval,
    /// The instances of which a cycle runs one: the top, unless that is an `async` composite.
    pub runners: Vec<usize>,
    /// Positions among those, each with the ticks from one of its runs to the next.
    pub periods: Vec<(usize, Interval)>,
    /// For each input, the earlier ones that go to the same queue.
    pub rivals: Vec<Vec<usize>>,
}

/// What the environment decides in a cycle.
pub(super) struct Moves {
    /// The number of the free value behind the delay.
    pub free_delay: usize,
    pub delay: Term,
    /// Whether each is raised, and its arguments.
    pub inputs: Vec<(Term, Vec<Term>)>,
    /// A position among the runners.
    pub runner: Term,
}

impl Timing {
    /// The longest tick in which its periods are whole.
    pub fn unit(&self) -> TimeUnit {
        let periods = match self {
            Timing::Free => Vec::new(),
            Timing::Periodic(period) => vec![*period],
            Timing::PerInstance(periods) => periods.iter().map(|(_, period)| *period).collect(),
        };
        let suits = |unit: &TimeUnit| {
            periods.iter().flat_map(|one| [one.least, one.most]).all(|time| time % unit.nanoseconds() == 0)
        };
        [TimeUnit::Millisecond, TimeUnit::Microsecond].into_iter().find(suits).unwrap_or(TimeUnit::Nanosecond)
    }
}

impl<'a> Environment<'a> {
    /// The machine's ticks are no longer than [`Timing::unit`].
    pub fn new(machine: &'a Machine<'a>, timing: &Timing) -> Result<Self, Refusal> {
        let refusal = |reason: &str| Refusal { reason: reason.into(), span: machine.top().name.span };
        let ticks = |period: &Period| match [period.least, period.most]
            .map(|time| i32::try_from(time / machine.tick.nanoseconds()))
        {
            [Ok(least), Ok(most)] => Ok(Interval::new(least, most)),
            _ => Err(refusal("the period is too long for the finest unit of time in the model")),
        };
        let (runners, mut periods) = (runners(machine, 0), Vec::new());
        let delays = match timing {
            Timing::Free => Interval::new(0, longest_wait(machine)),
            Timing::Periodic(period) => ticks(period)?,
            Timing::PerInstance(given) => {
                for (path, period) in given {
                    let instance = machine.instance_at(path);
                    let position = runners.iter().position(|&runner| runner == instance);
                    let lone = "only an instance that an async composite runs can have a period of its own";
                    periods.push((position.ok_or_else(|| refusal(lone))?, ticks(period)?));
                }
                Interval::new(0, periods.iter().map(|(_, period)| period.high).min().unwrap_or(0))
            }
        };
        Ok(Self { machine, delays, runners, periods, rivals: rivals(machine) })
    }

    /// In words that can follow a verdict.
    pub fn describe(&self) -> String {
        let unit = match self.machine.tick {
            TimeUnit::Nanosecond => "ns",
            TimeUnit::Microsecond => "μs",
            _ => "ms",
        };
        let time = |ticks: Interval| {
            if ticks.low == ticks.high { format!("{} {unit}", ticks.low) } else { format!("{ticks} {unit}") }
        };
        let own = |&(position, ticks): &(usize, Interval)| {
            format!("{} runs every {}", self.machine.instances[self.runners[position]].path, time(ticks))
        };
        let mut words = match self.periods.is_empty() {
            true if longest_wait(self.machine) == 0 || self.delays == Interval::new(0, i32::MAX) => {
                "with any time between cycles".into()
            }
            true => format!("with {} between cycles", time(self.delays)),
            false => format!("if {}", self.periods.iter().map(own).collect::<Vec<_>>().join(" and ")),
        };
        if self.machine.top().is_asynchronous() && !self.machine.inputs.is_empty() {
            words += " and at most one message for each queue in a cycle";
        }
        words
    }

    /// The ticks since each instance with a period of its own has run lie in the cells from `since`.
    pub(super) fn cycle(&self, executor: &mut Executor, since: Address) -> Moves {
        let machine = self.machine;
        let runner = executor.terms().free(Interval::new(0, self.runners.len() as i32 - 1));
        let (free_delay, wanted) = (executor.terms().frees, executor.terms().free(self.delays));
        let delay = self.keep_periods(executor, since, runner, wanted);
        executor.call(machine.elapse, &[delay]);
        let mut inputs: Vec<(Term, Vec<Term>)> = Vec::new();
        for (input, rivals) in machine.inputs.iter().zip(&self.rivals) {
            let terms = executor.terms();
            let wanted = terms.free(Interval::BOOL);
            let is_raised =
                rivals.iter().fold(wanted, |is_free, &rival| terms.choose(inputs[rival].0, Term::FALSE, is_free));
            let arguments: Vec<Term> = input.ranges.iter().map(|&range| terms.free(range)).collect();
            (input.arguments..).zip(&arguments).for_each(|(cell, &value)| executor.set(cell, value));
            executor.when(is_raised, |executor| executor.call(input.raise, &[]));
            inputs.push((is_raised, arguments));
        }
        self.run_one(executor, runner, 0..self.runners.len());
        Moves { free_delay, delay, inputs, runner }
    }

    fn run_one(&self, executor: &mut Executor, runner: Term, among: Range<usize>) -> Term {
        if among.len() <= 1 {
            return among
                .map(|only| executor.call(self.machine.steps[self.runners[only]], &[]))
                .next()
                .unwrap_or(Term::FALSE);
        }
        let middle = among.start + among.len() / 2;
        let is_early = executor.terms().with_constant(Operator::Less, runner, middle as i32);
        executor.branch(
            is_early,
            |executor| self.run_one(executor, runner, among.start..middle),
            |executor| self.run_one(executor, runner, middle..among.end),
        )
    }

    /// Moves a delay to the nearest one after which the runner is due and no instance is overdue.
    fn keep_periods(&self, executor: &mut Executor, since: Address, runner: Term, wanted: Term) -> Term {
        let (mut earliest, mut latest) = (Term::FALSE, executor.terms().constant(self.delays.high));
        let mut waiting = Vec::new();
        for (cell, &(position, period)) in (since..).zip(&self.periods) {
            let (waited, terms) = (executor.get(cell), executor.terms());
            let runs = terms.with_constant(Operator::Equal, runner, position as i32);
            let [due, overdue] = [period.low, period.high].map(|ticks| {
                let ticks = terms.constant(ticks);
                terms.binary(Operator::Subtract, ticks, waited)
            });
            (earliest, latest) = (terms.choose(runs, due, earliest), terms.binary(Operator::Min, latest, overdue));
            waiting.push((cell, waited, runs));
        }
        let terms = executor.terms();
        let (is_possible, late_enough) =
            (terms.binary(Operator::AtMost, earliest, latest), terms.binary(Operator::Max, wanted, earliest));
        let delay = terms.binary(Operator::Min, late_enough, latest);
        let delay = terms.binary(Operator::Max, delay, Term::FALSE);
        executor.assume(is_possible);
        for (cell, waited, runs) in waiting {
            let longer = executor.terms().binary(Operator::Add, waited, delay);
            let next = executor.terms().choose(runs, Term::FALSE, longer);
            executor.set(cell, next);
        }
        delay
    }
}

fn runners(machine: &Machine, instance: usize) -> Vec<usize> {
    let layout = &machine.instances[instance];
    match &machine.library.components[layout.component].body {
        Body::Composite(composite) if composite.composition == Composition::Async && !layout.children.is_empty() => {
            layout.children.iter().flat_map(|&child| runners(machine, child)).collect()
        }
        _ => vec![instance],
    }
}

/// A timeout whose duration is computed can be of any length.
fn longest_wait(machine: &Machine) -> i32 {
    let timeouts = machine.instances.iter().flat_map(|layout| &layout.timeouts);
    let longest = timeouts.map(|&cell| machine.program.range_of(&Expr::load(cell)).high);
    longest.chain(machine.durations.iter().copied()).max().unwrap_or(0)
}

fn rivals(machine: &Machine) -> Vec<Vec<usize>> {
    let queued = machine.inputs.iter().filter(|_| machine.top().is_asynchronous());
    let written = queued.map(|input| machine.program.effects(&Expr::Call(input.raise, Vec::new())).writes);
    let written: Vec<_> = written.collect();
    let share_a_queue = |one: usize, other: usize| {
        written[one].iter().any(|cells| cells.end > 0 && written[other].overlaps(&(cells.start.max(0)..cells.end)))
    };
    let earlier = |input: usize| (0..input.min(written.len())).filter(|&other| share_a_queue(input, other)).collect();
    (0..machine.inputs.len()).map(earlier).collect()
}
