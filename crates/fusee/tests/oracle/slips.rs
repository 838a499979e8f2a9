//! The answers of `lint` about time-locks and broken invariants, against the region graph.

use fusee::{Event, Task, Verdict};
use fusee_core::Rational;
use fusee_timed::{Network, Semantics};

use crate::regions::{Graph, Grid};
use crate::{Trial, ask, for_each_seed, setups};

const HORIZON: i64 = 2;

fn stops_time(graph: &Graph, at: usize) -> bool {
    graph.nodes[at].later.is_none_or(|later| later != at && stops_time(graph, later))
}

/// Whether there is a time-lock, and whether a transition would break an invariant.
fn slips(network: &Network, graph: &Graph, horizon: Option<i64>) -> [bool; 2] {
    let mut lifted = network.clone();
    lifted.processes.iter_mut().flat_map(|process| &mut process.locations).for_each(|at| at.invariant.clear());
    let (mut semantics, mut lifted) = (Semantics::new(network), Semantics::new(&lifted));
    let is_in_time = |&at: &usize| horizon.is_none_or(|horizon| graph.nodes[at].state.time <= Rational::from(horizon));
    let in_time = || (0..graph.nodes.len()).filter(is_in_time);
    let breaks_invariant = in_time().map(|at| &graph.nodes[at].state).any(|state| {
        lifted.outcomes(state).iter().any(|outcome| semantics.broken_by(state, &outcome.transition).is_some())
    });
    [in_time().any(|at| graph.is_deadlocked(at) && stops_time(graph, at)), breaks_invariant]
}

#[test]
fn lint_agrees_with_the_region_graph() {
    let setups = setups();
    for_each_seed(|seed, Trial { case, judge, .. }| {
        if case.has_stopwatches || judge.graph.errs() || judge.graph.nodes.is_empty() {
            return Ok(());
        }
        let timed = Graph::explore(&judge.network, &Grid { horizon: Some(HORIZON), ..judge.grid.clone() });
        for (graph, horizon) in timed.iter().map(|graph| (graph, Some(HORIZON))).chain([(&judge.graph, None)]) {
            let checks = vec!["timelock".into(), "invariant-violation".into()];
            let params = Vec::from_iter(horizon.map(|horizon| ("time".into(), horizon.to_string())));
            let events = ask(case, seed, Task::Lint { checks, params }, &setups[0]);
            let answers = events.iter().filter_map(|event| if let Event::Answer(it) = event { Some(it) } else { None });
            for (answer, is_there) in answers.zip(slips(&judge.network, graph, horizon)) {
                let wanted = if is_there { Verdict::Fails } else { Verdict::Holds };
                if ![wanted, Verdict::Unknown].contains(&answer.verdict) {
                    return Err(format!(
                        "{} is {:?} ({:?}) up to {horizon:?}",
                        answer.property, answer.verdict, answer.reason
                    ));
                }
            }
        }
        Ok(())
    });
}
