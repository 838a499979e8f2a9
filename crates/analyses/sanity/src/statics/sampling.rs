//! Guards whose moment a random delay does not meet.

use fusee_program::{Cells, Expr, Extent};
use fusee_timed::{Edge, Location, Network, Process, Urgency};

use super::bounds::Bounds;
use super::paces::clocks_with_rate;
use super::rates::may_bound;
use super::{common_to_template, name_at};
use crate::{Slip, edge_name};

/// The edges by which a process may leave a location of its own accord.
pub fn outputs(process: &Process, at: usize) -> impl Iterator<Item = &Edge> {
    let is_shut = |edge: &Edge| edge.guard.iter().any(|condition| condition.expr == Expr::Int(0));
    process.edges.iter().filter(move |edge| edge.source == at && !edge.receives() && !is_shut(edge))
}

pub fn is_urgent(edge: &Edge) -> bool {
    edge.sync.as_ref().is_some_and(|sync| sync.urgent)
}

pub fn untimeable_guards(network: &Network) -> Vec<Slip> {
    let paced = clocks_with_rate(network, |_| true);
    let curved = clocks_with_rate(network, |rate| rate.contains(|part| matches!(part, Expr::ClockValue(_))));
    common_to_template(network, |process| {
        let mut slips = Vec::new();
        for (at, location) in process.locations.iter().enumerate().filter(|(_, it)| it.urgency == Urgency::Ordinary) {
            for edge in outputs(process, at).filter(|edge| !is_urgent(edge)) {
                let what = instant(network, location, edge, &paced).or_else(|| curve(network, edge, &curved));
                let name = || format!("{} of {}", edge_name(process, edge), process.template);
                slips.extend(what.map(|what| Slip { message: format!("{} {what}", name()), span: edge.span }));
            }
        }
        slips
    })
}

/// An edge that is open for one instant, at which the delay need not end.
fn instant(network: &Network, location: &Location, edge: &Edge, paced: &Cells) -> Option<String> {
    let program = &network.program;
    let guard = Bounds::of(program, &edge.guard);
    let is_steady = |clock| network.clocks.iter().any(|known| known.address == clock) && !paced.contains(&clock);
    let (clock, range) = guard.iter().find(|&(clock, range)| range.low() == range.high() && is_steady(clock))?;
    // Any other bound might end the delay at that very moment.
    let ends_later = |invariant: &Expr| match invariant {
        Expr::ClockTest(test) if let (Some(Expr::Address(bounded)), Expr::Int(bound)) = (&test.left, &test.bound) => {
            *bounded == clock && test.right.is_none() && f64::from(*bound) > range.high()
        }
        _ => !may_bound(program, invariant),
    };
    let name = name_at(network, &Expr::Address(clock));
    let what = format!("has probability 0: it needs {name} == {}, but the delay may end later", range.high());
    location.invariant.iter().all(|condition| ends_later(&condition.expr)).then_some(what)
}

/// A guard on a clock that follows a differential equation.
fn curve(network: &Network, edge: &Edge, curved: &Cells) -> Option<String> {
    let mut read = Vec::new();
    network.program.walk(edge.guard.iter().map(|condition| &condition.expr), &mut |part| match part {
        Expr::ClockTest(test) => read.extend(test.left.iter().chain(&test.right)),
        Expr::ClockValue(clock) => read.push(&**clock),
        _ => {}
    });
    let name = name_at(network, read.into_iter().find(|clock| curved.overlaps(&Extent::of(clock).cells(1)))?);
    Some(format!("tests {name}, which follows a differential equation; UPPAAL times that only on an urgent channel"))
}
