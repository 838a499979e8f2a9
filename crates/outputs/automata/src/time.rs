//! Time. With a fixed period the design counts it; otherwise clocks measure it.
//!
//! Time passes in whole ticks, so "not yet" is `x <= d - 1`. All constraints are then closed, and dense time reaches
//! just the states that whole ticks do. A run that falls between `d - 1` and `d` is excluded.

use fusee_machine::circuit::Environment;
use fusee_machine::procedural::{Design, Expr, MethodId, Role};

use crate::drawing::Labels;
use crate::environment::Stage;
use crate::printer::{Lines, Printer, TOP, braced};

/// UPPAAL's zones add two bounds, which have 30 bits.
const LONGEST: i32 = 1 << 29;

pub fn needs_clocks(environment: &Environment, design: &Design) -> bool {
    let is_timed = design.classes[&design.top].methods.contains_key(&MethodId::Elapse);
    !environment.periods.is_empty() || is_timed && environment.delays.low != environment.delays.high
}

/// What time adds to the environment.
#[derive(Default)]
pub struct Timekeeping {
    /// Of the stable location.
    pub invariants: Vec<String>,
    /// The edges that leave it to run each of the runners.
    pub starts: Vec<Labels>,
    /// Those that lead back to it, and those that exclude the run.
    pub ticks: Vec<Labels>,
    pub excluded: Vec<Labels>,
    /// They tell which timeouts are true.
    pub stages: Vec<Stage>,
    pub after_cycle: Lines,
}

impl Printer<'_> {
    /// Whether a run can stay in a stable state for ever.
    pub fn can_idle(&self) -> bool {
        self.has_clocks && self.environment.delays.high == i32::MAX
    }

    /// Its positive durations, unless one is computed.
    fn durations(&self, instance: usize, durations: &[Option<Expr>]) -> Option<Vec<i32>> {
        let mut known: Vec<_> =
            durations.iter().map(|one| self.fold(one.as_ref()?, instance)).collect::<Option<_>>()?;
        known.retain(|&duration| duration > 0);
        known.sort_unstable();
        known.dedup();
        Some(known)
    }

    pub fn timeout_type(&mut self, instance: usize, durations: &[Option<Expr>]) -> String {
        let longest = self.durations(instance, durations).map_or(LONGEST, |known| known.last().copied().unwrap_or(0));
        format!("int[-{0}, {0}]", self.clock_bound(longest))
    }

    fn clock_bound(&mut self, ticks: i32) -> i32 {
        if ticks > LONGEST {
            let reason = format!("a time of {ticks} ticks is too long for UPPAAL's clocks: the limit is {LONGEST}");
            self.refuse(reason, self.machine.top().name.span);
        }
        ticks
    }

    fn declare_clock(&mut self, words: &str) -> String {
        let name = self.names.global(words);
        self.declare(format!("clock {name};"));
        name
    }

    pub fn timekeeping(&mut self) -> Timekeeping {
        let Environment { delays, runners, periods, .. } = self.environment;
        let mut time = Timekeeping { starts: vec![Labels::default(); runners.len()], ..Timekeeping::default() };
        if !self.has_clocks {
            if self.class(TOP).methods.contains_key(&MethodId::Elapse) {
                let elapse = self.function(Some(TOP), &MethodId::Elapse, self.machine.top().name.span).name;
                time.starts.iter_mut().for_each(|start| start.updates.push(format!("{elapse}({})", delays.low)));
            }
            return time;
        }
        let mut keep = |this: &mut Self, clock: &str, (low, high), runners: std::ops::Range<usize>| {
            time.invariants.extend((!this.can_idle()).then(|| format!("{clock} <= {}", this.clock_bound(high))));
            for start in &mut time.starts[runners] {
                start.guards.extend((low > 0).then(|| format!("{clock} >= {low}")));
                start.updates.push(format!("{clock} = 0"));
            }
        };
        if periods.is_empty() {
            let clock = self.declare_clock("since cycle");
            keep(self, &clock, (delays.low, delays.high), 0..runners.len());
        }
        for &(position, period) in periods {
            let clock = self.declare_clock(&format!("since {}", self.instances[runners[position]].name));
            keep(self, &clock, (period.low, period.high), position..position + 1);
        }
        self.measure_timeouts(&mut time);
        (0..self.instances.len()).for_each(|instance| self.measure_ticks(instance, &mut time));
        time
    }

    fn measure_timeouts(&mut self, time: &mut Timekeeping) {
        let timeouts = self.fields_with(|role| matches!(role, Role::Timeout(_)));
        if !timeouts.is_empty() {
            self.declare(
                "// A timeout is 0 when it is true. A cycle sets it to its duration, which is negated while it runs.",
            );
        }
        for (instance, field) in timeouts {
            let Role::Timeout(durations) = &self.class(instance).fields[field].role else { continue };
            let (timeout, durations) = (self.field(instance, field), self.durations(instance, durations));
            let clock = self.declare_clock(&format!("{timeout} clock"));
            let cases = match durations {
                Some(known) => {
                    known.iter().map(|d| [format!("== -{d}"), format!("{d}"), format!("{}", d - 1)]).collect()
                }
                None => vec![["< 0".into(), format!("-{timeout}"), format!("-{timeout} - 1")]],
            };
            let options = vec![Labels::when([format!("{timeout} == 0")])];
            let mut stage = Stage { name: format!("Timeout {timeout}"), options, excluded: Vec::new() };
            for [test, due, early] in cases {
                let runs = format!("{timeout} {test}");
                let expires = Labels::when([runs.clone(), format!("{clock} >= {due}")]).then(format!("{timeout} = 0"));
                stage.options.extend([Labels::when([runs.clone(), format!("{clock} <= {early}")]), expires]);
                stage.excluded.push(Labels::when([runs, format!("{clock} > {early}"), format!("{clock} < {due}")]));
            }
            time.stages.push(stage);
            let restart = vec![format!("{timeout} = -{timeout};"), format!("{clock} = 0;")];
            time.after_cycle.extend(braced(&format!("if ({timeout} >= 0)"), restart));
        }
    }

    /// One clock of UPPAAL measures the time to the next tick of any clock of an adapter.
    fn measure_ticks(&mut self, instance: usize, time: &mut Timekeeping) {
        let (mut waits, mut shortest) = (Vec::new(), LONGEST);
        for (field, declared) in self.class(instance).fields.iter().enumerate() {
            if let Role::Clock(period) = &declared.role {
                let period = self.known(period, instance, "the period of a clock");
                shortest = shortest.min(self.clock_bound(period));
                waits.push(format!("({period} - {})", self.field(instance, field)));
            }
        }
        if waits.is_empty() {
            return;
        }
        let owner = self.instances[instance].name.clone();
        let elapse = self.function(Some(instance), &MethodId::Elapse, self.machine.top().name.span).name;
        let (clock, due) =
            (self.declare_clock(&format!("{owner} since tick")), self.names.global(&format!("{owner} due")));
        self.declare(format!("int[1, {shortest}] {due} = {shortest};"));
        time.invariants.push(format!("{clock} <= {due}"));
        time.starts.iter_mut().for_each(|start| start.guards.push(format!("{clock} <= {due} - 1")));
        time.excluded.push(Labels::when([format!("{clock} > {due} - 1"), format!("{clock} < {due}")]));
        let tick = Labels::when([format!("{clock} == {due}")]).then(format!("{elapse}({due})"));
        time.ticks.push(tick.then(format!("{due} = {}", waits.join(" <? "))).then(format!("{clock} = 0")));
    }
}
