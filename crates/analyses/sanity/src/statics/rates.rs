//! The rates of locations and the weights of branches.

use std::collections::BTreeMap;

use fusee_program::{Cells, Expr, Program};
use fusee_timed::{Edge, Location, Network, Process, Urgency};

use super::bounds::number;
use super::common_to_template;
use super::paces::{clocks_with_rate, equation};
use super::sampling::{is_urgent, outputs};
use crate::Slip;

pub fn unusable_rates(network: &Network) -> Vec<Slip> {
    let paced = clocks_with_rate(network, |_| true);
    let about_location = |process: &Process, location: &Location, what: String| Slip {
        message: format!("{}.{} {what}", process.template, location.name),
        span: location.span,
    };
    let mut slips = common_to_template(network, |process| {
        let ignored = |location| Some(about_location(process, location, ignored_rate(location, &paced)?));
        process.locations.iter().filter_map(ignored).collect()
    });
    // These are errors as soon as one process has them.
    for process in &network.processes {
        for (at, location) in process.locations.iter().enumerate() {
            let what = match &location.exit_rate {
                Some(rate) => unusable(rate).map(|rate| format!("has the rate {rate}")),
                None => lacks_rate(&network.program, process, at)
                    .then(|| "can be left after any delay, but has no rate".into()),
            };
            slips.extend(what.map(|what| about_location(process, location, what)));
        }
        slips.extend(unusable_weights(process));
    }
    slips
}

fn unusable(expr: &Expr) -> Option<f64> {
    number(expr).filter(|value| value.is_nan() || *value < 0.0)
}

fn ignored_rate(location: &Location, paced: &Cells) -> Option<String> {
    location.exit_rate.as_ref()?;
    let is_deadline = |expr: &Expr| match expr {
        Expr::ClockTest(test) if let (Some(Expr::Address(clock)), None) = (&test.left, &test.right) => {
            !paced.contains(clock)
        }
        _ => false,
    };
    let why = match location.urgency {
        Urgency::Urgent => "it is urgent".into(),
        Urgency::Committed => "it is committed".into(),
        Urgency::Ordinary => {
            format!("{} bounds the delay", location.invariant.iter().find(|it| is_deadline(&it.expr))?.text)
        }
    };
    Some(format!("has a rate that is ignored, since {why}"))
}

/// Whether an invariant may end a delay.
pub fn may_bound(program: &Program, invariant: &Expr) -> bool {
    let mut found = false;
    match invariant {
        _ if equation(invariant).is_some() => {}
        Expr::All(_) | Expr::Any(_) | Expr::Fold(_) => {
            invariant.operands(&mut |part| found |= may_bound(program, part))
        }
        _ => program.walk([invariant], &mut |part| found |= matches!(part, Expr::ClockTest(_) | Expr::ClockValue(_))),
    }
    found
}

fn lacks_rate(program: &Program, process: &Process, at: usize) -> bool {
    let location = &process.locations[at];
    location.urgency == Urgency::Ordinary
        && outputs(process, at).any(|edge| !is_urgent(edge))
        && !outputs(process, at).any(|edge| is_urgent(edge) && edge.guard.is_empty())
        && !location.invariant.iter().any(|condition| may_bound(program, &condition.expr))
}

fn unusable_weights(process: &Process) -> Vec<Slip> {
    // A branchpoint is known by the drawn edges that lead to it.
    let mut branchpoints: BTreeMap<&[usize], (&Edge, Vec<&Expr>)> = BTreeMap::new();
    for edge in &process.edges {
        for (stage, weight) in edge.weights.iter().enumerate() {
            branchpoints.entry(&edge.drawn[..=stage]).or_insert((edge, Vec::new())).1.push(weight);
        }
    }
    let slip = |(edge, weights): (&Edge, Vec<&Expr>)| {
        let what = match weights.iter().find_map(|weight| unusable(weight)) {
            Some(weight) => format!("has the weight {weight}"),
            None if weights.iter().all(|weight| number(weight) == Some(0.0)) => "has only weights of 0".into(),
            None => return None,
        };
        let (template, source) = (&process.template, &process.locations[edge.source].name);
        Some(Slip { message: format!("a branchpoint after {template}.{source} {what}"), span: edge.span })
    };
    branchpoints.into_values().filter_map(slip).collect()
}
