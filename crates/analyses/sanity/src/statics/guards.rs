//! Guards that contradict themselves or the invariant under which they are tested.

use fusee_timed::{Condition, Edge, Location, Network, Process};

use super::bounds::Bounds;
use super::common_to_template;
use crate::{Slip, edge_name};

fn text(conditions: &[Condition]) -> String {
    conditions.iter().map(|condition| condition.text.as_str()).collect::<Vec<_>>().join(" && ")
}

pub fn impossible_guards(network: &Network) -> Vec<Slip> {
    common_to_template(network, |process| {
        process.locations.iter().enumerate().flat_map(|(at, place)| shut_exits(network, process, at, place)).collect()
    })
}

fn shut_exits(network: &Network, process: &Process, at: usize, location: &Location) -> Vec<Slip> {
    let contradict = |one: &[Condition], other| Bounds::of(&network.program, one.iter().chain(other)).contradict();
    let (invariant, template) = (location.invariant.as_slice(), &process.template);
    let exits: Vec<&Edge> = process.edges.iter().filter(|edge| edge.source == at).collect();
    // A random run takes an urgent edge on the very boundary of its guard.
    let is_urgent = |edge: &Edge| edge.sync.as_ref().is_some_and(|sync| sync.urgent);
    let is_shut = |edge: &&Edge| contradict(&edge.guard, if is_urgent(edge) { &[] } else { invariant });
    let shut: Vec<&Edge> = exits.iter().copied().filter(is_shut).collect();
    let is_impossible = |edge: &&Edge| contradict(&edge.guard, &[]);
    if !shut.is_empty() && shut.len() == exits.len() && !shut.iter().any(is_impossible) {
        let (name, invariant) = (&location.name, text(invariant));
        let message = format!("{template}.{name} has no way out: its invariant {invariant} contradicts every guard");
        return vec![Slip { message, span: location.span }];
    }
    let slip = |edge: &&Edge| {
        let what = if is_impossible(edge) { "itself".into() } else { format!("the invariant {}", text(invariant)) };
        let (guard, name) = (text(&edge.guard), edge_name(process, edge));
        Slip { message: format!("the guard {guard} on {name} of {template} contradicts {what}"), span: edge.span }
    };
    shut.iter().map(slip).collect()
}
