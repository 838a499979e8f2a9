//! Finds definitions that read themselves within one step.

use foldhash::HashMap;
use fusee_core::Diagnostic;
use fusee_requirements::{Expr, Kind, Variable};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// The levels of a definition and of those that it reads within one step. Evaluation recurses through all of them.
const DEEPEST: usize = 10_000;

/// Adds the names that are read at the same step, and gives the depth.
fn read_now<'a>(expr: &'a Expr, names: &mut Vec<&'a str>) -> usize {
    let operands = match expr.kind() {
        Kind::Previous => &expr.operands()[..1],
        _ => expr.operands(),
    };
    if let Kind::Variable(name) = expr.kind() {
        names.push(name);
    }
    1 + operands.iter().map(|operand| read_now(operand, names)).max().unwrap_or(0)
}

pub fn refuse_cycles(variables: &mut [Variable]) {
    let graph = dependencies(variables);
    let mut depths = vec![0; variables.len()];
    // A group comes after all that it reads.
    for group in kosaraju_scc(&graph) {
        for &node in &group {
            let depth = graph[node] + graph.neighbors(node).map(|read| depths[read.index()]).max().unwrap_or(0);
            depths[node.index()] = depth;
            let name = &variables[node.index()].name;
            let error = if group.len() > 1 || graph.contains_edge(node, node) {
                Diagnostic::error("cycle", format!("the definition of `{name}` depends on itself within one step"))
                    .hint("read the value of the step before, with `pre`")
            } else if depth > DEEPEST {
                Diagnostic::error("limit", format!("`{name}` rests on more than {DEEPEST} levels of definitions"))
            } else {
                continue;
            };
            let variable = &mut variables[node.index()];
            variable.definition = Some(Err(error.at(variable.span)));
        }
    }
}

/// A node for each variable, which holds the depth of its definition.
fn dependencies(variables: &[Variable]) -> DiGraph<usize, ()> {
    let mut graph = DiGraph::new();
    let nodes: HashMap<_, _> =
        variables.iter().map(|one| ((&one.project, &one.component, &*one.name), graph.add_node(0))).collect();
    for (position, variable) in variables.iter().enumerate() {
        let Some(Ok(definition)) = &variable.definition else { continue };
        let (node, mut names) = (NodeIndex::new(position), Vec::new());
        graph[node] = read_now(definition, &mut names);
        for read in names.into_iter().filter_map(|name| nodes.get(&(&variable.project, &variable.component, name))) {
            graph.add_edge(node, *read, ());
        }
    }
    graph
}
