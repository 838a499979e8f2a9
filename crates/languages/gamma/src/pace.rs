//! Some timers of a Yakindu chart are right only if its cycles come at its own pace.

use fusee_core::Diagnostic;
use fusee_machine::model::{ActKind, ExpressionKind, Scenario, TimeUnit};

use crate::packages::Unit;

/// Refuses the first cycle of a scenario that comes at another time.
pub fn check(units: &[Unit], scenario: &Scenario) -> Result<(), Diagnostic> {
    let paced = units.iter().filter_map(|unit| unit.execution).filter(|execution| execution.paced_timer.is_some());
    for delays in paced.filter_map(|execution| execution.delays()) {
        let [least, most] = delays.map(|time| time.saturating_mul(TimeUnit::Millisecond.nanoseconds()));
        let mut elapsed = 0_i64;
        for act in scenario.steps.iter().chain(&scenario.cycle).flat_map(|step| &step.acts) {
            match &act.kind {
                ActKind::Elapse(time) => {
                    let count = if let ExpressionKind::Integer(count) = time.kind { count.into() } else { i64::MAX };
                    elapsed = elapsed.saturating_add(scenario.time_unit.nanoseconds().saturating_mul(count));
                }
                ActKind::Schedule(_) if !(least..=most).contains(&elapsed) => {
                    let message = "the timers of this Yakindu chart can be run only at its own pace";
                    let hint = format!(
                        "let from {} to {} ms pass before each cycle, or write a .sctunit test",
                        delays[0], delays[1]
                    );
                    return Err(Diagnostic::error("unsupported", message).at(act.span).hint(hint));
                }
                ActKind::Schedule(_) | ActKind::Reset => elapsed = 0,
                _ => {}
            }
        }
    }
    Ok(())
}
