//! How fast clocks run.

use std::collections::BTreeMap;

use fusee_program::{Address, Cells, Expr, Extent};
use fusee_timed::{Network, Process};

use super::bounds::{fixed, number};
use super::name_at;
use crate::Slip;

/// The address of the clock and its rate, if this is an equation for one.
pub fn equation(expr: &Expr) -> Option<(&Expr, &Expr)> {
    match expr {
        Expr::SetRate(two, _) => Some((&two[0], &two[1])),
        Expr::Flow(flow) if flow.is_rate => Some((&flow.clock, &flow.value)),
        _ => None,
    }
}

/// The clocks that somewhere get a rate that passes a test.
pub fn clocks_with_rate(network: &Network, test: impl Fn(&Expr) -> bool) -> Cells {
    let mut clocks = Cells::new();
    for condition in network.locations().flat_map(|location| &location.invariant) {
        condition.expr.walk(&mut |part| {
            clocks.extend(equation(part).filter(|(_, rate)| test(rate)).map(|(clock, _)| Extent::of(clock).cells(1)));
        });
    }
    clocks
}

pub fn conflicting_derivatives(network: &Network) -> Vec<Slip> {
    let mut stated: BTreeMap<Address, Vec<(&Process, &Expr)>> = BTreeMap::new();
    let mut slips = Vec::new();
    for process in &network.processes {
        for location in &process.locations {
            let equations = location.invariant.iter().filter_map(|condition| equation(&condition.expr));
            for (clock, rate) in equations {
                let Some(earlier) = fixed(clock).map(|clock| stated.entry(clock).or_default()) else { continue };
                let agrees =
                    |other: &Expr| other.is_like(rate) || number(rate).is_some_and(|it| number(other) == Some(it));
                let rival = earlier.iter().find(|(other, rate)| other.cell != process.cell && !agrees(rate));
                if let Some((rival, _)) = rival {
                    let (one, other, clock) = (&rival.template, &process.template, name_at(network, clock));
                    let who =
                        if one == other { format!("two processes of {one}") } else { format!("{one} and {other}") };
                    let message = format!("{who} give {clock} different rates, which they must never do at once");
                    slips.push(Slip { message, span: location.span });
                }
                earlier.push((process, rate));
            }
        }
    }
    slips
}
