//! Simulates statecharts.

use fusee_core::{Answer, Diagnostic, Event, Stats, Verdict};
use fusee_machine::{Simulator, Stop};

use super::opening::Opened;
use super::{refusal, save, with_fault};
use crate::call::{Call, repeat};
use crate::trace_file::Subject;

/// A step of a simulation keeps about this many states.
const STATES_PER_STEP: usize = 4;

pub fn simulate(call: &Call, subject: &Subject, opened: &Opened, steps: usize) -> Result<(), Diagnostic> {
    let (top, arguments) = opened.top.clone()?;
    let machine = fusee_machine::lower(&opened.library, top, &arguments).map_err(refusal)?;
    let (mut simulator, budget) = (Simulator::new(&machine, call.request.seed), call.scheduler.start());
    let (mut stop, mut stats) = (simulator.reset().err(), Stats::default());
    let row_bytes = STATES_PER_STEP * size_of_val(machine.program.memory.state());
    let exhausted = repeat(steps, row_bytes, budget, &mut stats, || {
        stop = stop.take().or_else(|| simulator.step().err());
        Ok(stop.is_none())
    })?;
    let trace = simulator.trace();
    save(call, subject, &trace);
    (call.emit)(Event::Run { trace, next: Vec::new(), offers: Vec::new() });
    stats.seconds = budget.seconds();
    let answer = |verdict| Answer { stats, ..Answer::new(1, "simulation", verdict) };
    call.answer(match (stop, exhausted) {
        (Some(Stop::Fault(fault)), _) => with_fault(call, answer(Verdict::Error), machine.describe(&fault), fault.span),
        (Some(Stop::Stuck), _) => answer(Verdict::Unknown).because("no step was found that meets the invariants"),
        (None, Some(exhausted)) => answer(Verdict::Unknown).because(exhausted.to_string()),
        (None, None) => return Ok(()),
    });
    Ok(())
}
