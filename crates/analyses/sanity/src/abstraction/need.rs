//! When a network has to be abstracted. To exact semantics, a whole rate other than 0 and 1 is a run-time error.

use fusee_program::{Expr, Fault, FaultKind, Interval};
use fusee_timed::{Network, Obstacle, Semantics};
use fusee_zones::Outcome;

/// What shows without a search that exact semantics cannot run the network.
pub fn obstacle(network: &Network) -> Option<Obstacle> {
    fusee_timed::obstacle(network).or_else(|| other_rate(network))
}

fn other_rate(network: &Network) -> Option<Obstacle> {
    let mut place = Semantics::new(network).initial().err().filter(is_about_a_rate).map(|fault| fault.span);
    for condition in network.locations().flat_map(|location| &location.invariant) {
        condition.expr.walk(&mut |part| {
            if let Expr::SetRate(sides, span) = part
                && matches!(sides[1], Expr::Int(rate) if !Interval::BOOL.contains(rate))
            {
                place.get_or_insert(*span);
            }
        });
    }
    let reason = "a clock has a rate other than 0 or 1, which exact semantics do not support";
    place.map(|span| Obstacle { reason: reason.into(), span })
}

/// Whether an exact search has ended at such a rate.
pub fn has_met_a_rate(outcome: &Outcome) -> bool {
    outcome.evidence.as_ref().and_then(|evidence| evidence.fault.as_ref()).is_some_and(is_about_a_rate)
}

fn is_about_a_rate(fault: &Fault) -> bool {
    matches!(fault.kind, FaultKind::Rate(_))
}
