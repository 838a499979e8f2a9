//! Tells whether a chart's shape means the same in Gamma as in Yakindu.

use super::Execution;
use crate::chart::{Chart, DEFAULT_POINT, RegionId, Transition, Vertex, VertexKind};

pub fn is_simple(chart: &Chart, execution: Execution) -> bool {
    let is_child_first = Execution::is_child_first(chart);
    let has_history = chart.vertices.iter().any(|vertex| vertex.is_entry() && vertex.kind != VertexKind::Initial);
    let is_simple_vertex = |vertex: &Vertex| match vertex.kind {
        // Child first, a state's turn depends on its last region in Yakindu, and on all of them in Gamma.
        VertexKind::State => {
            !vertex.reactions.iter().any(|one| one.is_regular()) && (!is_child_first || vertex.regions.len() < 2)
        }
        // Yakindu's history does not remember it.
        VertexKind::Final => !has_history && vertex.outgoing.is_empty(),
        VertexKind::Initial | VertexKind::ShallowHistory | VertexKind::DeepHistory => vertex.outgoing.len() == 1,
        VertexKind::Choice => !vertex.outgoing.is_empty(),
        VertexKind::Synchronization | VertexKind::Exit => false,
    };
    let has_one_entry = |region: RegionId| {
        let entries = chart.regions[region].vertices.iter().filter(|&&vertex| chart.vertices[vertex].is_entry());
        entries.count() == 1 && chart.entry(region, DEFAULT_POINT).is_some()
    };
    execution.period.is_some()
        && chart.definitions.reactions.is_empty()
        && chart.vertices.iter().all(is_simple_vertex)
        && (0..chart.regions.len()).all(has_one_entry)
        && chart.transitions.iter().all(|transition| is_simple_transition(chart, transition, is_child_first))
}

fn is_simple_transition(chart: &Chart, transition: &Transition, is_child_first: bool) -> bool {
    let (source, target) = (&chart.vertices[transition.source], &chart.vertices[transition.target]);
    let (label, is_local) = (&transition.label, source.region == target.region);
    // Gamma takes entry transitions and choices before any entry action, and Yakindu between them.
    if source.is_entry() {
        return is_local && target.is_state() && label.effects.is_empty() && !label.has_condition();
    }
    // Yakindu offers a timer to one cycle only, so that cycle must leave the state.
    let may_stay = label.guard.is_some() || is_child_first && !source.regions.is_empty();
    let is_forward = source.is_state() || target.is_state() || transition.source < transition.target;
    (target.is_state() || target.kind == VertexKind::Choice && is_local && is_forward)
        && (label.has_condition() || !source.is_state())
        && label.timers().all(|timer| source.is_state() && !timer.is_periodic && !may_stay)
}
