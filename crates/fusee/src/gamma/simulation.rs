//! Simulates statecharts.

use fusee_core::{Answer, Choice, Diagnostic, Event, Rational, Stats, Value, Verdict};
use fusee_machine::circuit::Environment;
use fusee_machine::model::{TimeUnit, Timing};
use fusee_machine::{Cycle, Machine, Simulator, lower_with};
use fusee_program::{Halt, Interval};

use super::{Session, refusal, with_fault};
use crate::Instruction;
use crate::call::repeat;

/// A step of a simulation keeps about this many states.
pub(super) const STATES_PER_STEP: usize = 4;

fn refused(reason: impl Into<String>) -> Diagnostic {
    Diagnostic::error("simulation", reason)
}

impl Session<'_> {
    pub fn simulate(&self, script: &[Instruction]) -> Result<(), Diagnostic> {
        let (call, design) = (self.call, self.design()?);
        let (machine, _) = lower_with(design.library, design.component, design.arguments, design.timing.unit(), &[])
            .map_err(refusal)?;
        let environment = Environment::new(&machine, design.timing).map_err(refusal)?;
        let (mut simulator, budget) = (Simulator::start(&environment, call.request.seed), call.scheduler.start());
        let (mut stats, mut exhausted) = (Stats::default(), None);
        let row_bytes = STATES_PER_STEP * size_of_val(machine.program.memory.state());
        for instruction in script {
            if let Instruction::Random(steps) = instruction {
                exhausted = repeat(*steps, row_bytes, budget, &mut stats, || {
                    if simulator.execution.halt.is_none() {
                        simulator.step_at_random();
                    }
                    Ok(simulator.execution.halt.is_none())
                })?;
                continue;
            }
            if simulator.execution.halt.is_some() {
                return Err(refused("the run has come to its end"));
            }
            simulator.take(chosen_cycle(&simulator, instruction, *design.timing == Timing::Free)?);
            if simulator.execution.halt == Some(Halt::Blocked) {
                return Err(refused("this cycle breaks an invariant or a constraint"));
            }
        }
        let (execution, trace) = (&simulator.execution, simulator.execution.trace());
        if call.request.trace_files.is_some() {
            self.save(0, &trace, &execution.scenario("Simulation"));
        }
        let windows = if execution.halt.is_none() { simulator.windows() } else { Vec::new() };
        let next = offers(&machine, &windows).into_iter().map(|(_, choice)| choice).collect();
        (call.emit)(Event::Run { trace, next, offers: Vec::new() });
        stats.seconds = budget.seconds();
        let answer = |verdict| Answer { stats, ..Answer::new(1, "simulation", verdict) };
        call.answer(match (&execution.halt, exhausted) {
            (Some(Halt::Fault(fault)), _) => {
                with_fault(call, answer(Verdict::Error), machine.describe(fault), fault.span)
            }
            (Some(Halt::Blocked), _) => answer(Verdict::Unknown).because("no step was found that meets the invariants"),
            (None, Some(exhausted)) => answer(Verdict::Unknown).because(exhausted.to_string()),
            (None, None) => return Ok(()),
        });
        Ok(())
    }
}

/// The cycles without an input, and with one input and its default arguments.
pub(super) fn offers(machine: &Machine, windows: &[(usize, Interval)]) -> Vec<(Cycle, Choice)> {
    let mut offers = Vec::new();
    for &(instance, window) in windows {
        let lone = machine.inputs.iter().enumerate().map(|(index, input)| vec![(index, vec![0; input.ranges.len()])]);
        for inputs in [Vec::new()].into_iter().chain(lone) {
            let cycle = Cycle { ticks: window.low, inputs, instance, choices: Vec::new() };
            let [delay, latest] = [window.low, window.high].map(|ticks| machine.milliseconds(ticks.into()));
            let window =
                if delay == latest { format!("after {delay} ms") } else { format!("after {delay} to {latest} ms") };
            offers.push((cycle.clone(), Choice { action: machine.action(&cycle), delay, window }));
        }
    }
    offers
}

fn chosen_cycle(simulator: &Simulator, instruction: &Instruction, is_free: bool) -> Result<Cycle, Diagnostic> {
    let (machine, windows) = (simulator.execution.machine, simulator.windows());
    let (choice, delay, values) = match instruction {
        Instruction::Take { choice, delay } => (*choice, delay.as_ref(), &[][..]),
        Instruction::Wait(delay) => (0, Some(delay), &[][..]),
        Instruction::Set(values) => (0, None, &values[..]),
        Instruction::Start(_) | Instruction::Random(_) => return Err(refused("statecharts start from their reset")),
    };
    let offer = offers(machine, &windows).into_iter().nth(choice);
    let offer = offer.ok_or_else(|| refused(format!("there is no step {}", choice + 1)))?;
    amended(machine, offer, delay.cloned(), values, (!is_free).then_some(&windows))
}

/// An offer with another delay and further inputs. Without `windows`, a person may wait for longer than any timeout.
pub(super) fn amended(
    machine: &Machine,
    (mut cycle, offer): (Cycle, Choice),
    mut delay: Option<Value>,
    values: &[(String, String)],
    windows: Option<&[(usize, Interval)]>,
) -> Result<Cycle, Diagnostic> {
    for (name, text) in values {
        match name.as_str() {
            "wait" => delay = Some(Value::Text(text.clone())),
            _ => cycle.inputs.push(machine.parse_input(name, text).map_err(refused)?),
        }
    }
    if let Some(delay) = delay {
        let is_allowed = |ticks: &i32| {
            let allows = |&(runner, window): &(usize, Interval)| runner == cycle.instance && window.contains(*ticks);
            windows.is_none_or(|windows| windows.iter().any(allows))
        };
        let ticks = ticks(machine, &delay).filter(is_allowed);
        cycle.ticks = ticks.ok_or_else(|| {
            refused(format!("{delay} is not a delay that can come here"))
                .hint(format!("this step comes {}", offer.window))
        })?;
    }
    Ok(cycle)
}

fn ticks(machine: &Machine, milliseconds: &Value) -> Option<i32> {
    let ticks =
        milliseconds.to_rational()? * Rational::from(TimeUnit::Millisecond.nanoseconds() / machine.tick.nanoseconds());
    i32::try_from(ticks.numerator()).ok().filter(|&whole| ticks.is_int() && whole >= 0)
}
