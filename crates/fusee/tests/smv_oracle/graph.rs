//! Graphs whose edges meet fairness conditions, and their fair paths.

use petgraph::graph::DiGraph;

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// A bit for each justice condition that it meets.
    pub justice: u32,
    /// Likewise for the two sides of each compassion condition.
    pub requests: u32,
    pub responses: u32,
}

/// The nodes from which the edges lead to a goal, in no steps or more.
pub fn reaching(mut goals: Vec<bool>, edges: &[Edge]) -> Vec<bool> {
    loop {
        let before = goals.clone();
        edges.iter().for_each(|edge| goals[edge.from] |= goals[edge.to]);
        if goals == before {
            return goals;
        }
    }
}

/// The nodes at which an infinite path starts that meets this many justice conditions, and all of compassion.
pub fn fair_nodes(nodes: usize, edges: &[Edge], justice: usize) -> Vec<bool> {
    let mut kept = edges.to_vec();
    loop {
        let graph = DiGraph::<(), ()>::from_edges(kept.iter().map(|edge| (edge.from as u32, edge.to as u32)));
        let mut component = vec![0; nodes];
        for (number, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
            members.into_iter().for_each(|node| component[node.index()] = number);
        }
        let before = kept.len();
        kept.retain(|edge| component[edge.from] == component[edge.to]);
        let (mut met, mut answered) = (vec![0u32; nodes], vec![0; nodes]);
        for edge in &kept {
            met[component[edge.from]] |= edge.justice;
            answered[component[edge.from]] |= edge.responses;
        }
        kept.retain(|edge| {
            let inside = component[edge.from];
            met[inside].count_ones() as usize == justice && edge.requests & !answered[inside] == 0
        });
        if kept.len() == before {
            let mut on_cycle = vec![false; nodes];
            kept.iter().for_each(|edge| on_cycle[edge.from] = true);
            return reaching(on_cycle, edges);
        }
    }
}
