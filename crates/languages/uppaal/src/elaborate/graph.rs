//! How the locations, branchpoints and edges of a template hang together. This is the same for all its processes.

use std::sync::Arc;

use foldhash::HashMap;
use fusee_core::Diagnostic;
use fusee_syntax::{MAX_DEPTH, suggest, too_deep};
use fusee_timed::Urgency;

use super::{Elaborator, declared_twice, every, type_error};
use crate::tree::{Automaton, Name};

pub struct Graph {
    /// For each location.
    pub names: Vec<String>,
    pub urgencies: Vec<Urgency>,
    pub by_name: Arc<HashMap<String, usize>>,
    pub initial: usize,
    pub paths: Vec<Path>,
}

/// From a location to a location, through branchpoints only.
pub struct Path {
    pub source: usize,
    pub target: usize,
    pub edges: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Node {
    Location(usize),
    Branchpoint(usize),
}

struct Walk<'g> {
    automaton: &'g Automaton,
    targets: Vec<Node>,
    /// The edges that leave each branchpoint.
    branches: Vec<Vec<usize>>,
    paths: Vec<Path>,
}

impl Elaborator<'_> {
    pub(super) fn graph(&mut self, automaton: &Automaton) -> Option<Graph> {
        let mut nodes = HashMap::default();
        let locations = automaton.locations.iter().enumerate().map(|(index, it)| (&it.key, Node::Location(index)));
        let branchpoints =
            automaton.branchpoints.iter().enumerate().map(|(index, key)| (key, Node::Branchpoint(index)));
        for (key, node) in locations.chain(branchpoints) {
            self.require(nodes.insert(key.text.as_str(), node).is_none(), || declared_twice(key));
        }
        let mut urgencies = vec![Urgency::Ordinary; automaton.locations.len()];
        for (key, urgency) in &automaton.urgencies {
            if let Some(index) = self.location_index(&nodes, key) {
                urgencies[index] = urgencies[index].max(*urgency);
            }
        }
        let initial = match &automaton.initial {
            Some(key) => self.location_index(&nodes, key),
            None => {
                let message = format!("expected an initial location in `{}`", automaton.name.text);
                self.fail(Diagnostic::error("no-initial", message).at(automaton.name.span))
            }
        };
        let (names, by_name) = self.location_names(automaton);
        let ends = every(automaton.edges.iter().map(|edge| {
            let (source, target) = (self.node(&nodes, &edge.source), self.node(&nodes, &edge.target));
            source.zip(target)
        }))?;
        let paths = self.paths(automaton, &ends)?;
        Some(Graph { names, urgencies, by_name: Arc::new(by_name), initial: initial?, paths })
    }

    fn node(&mut self, nodes: &HashMap<&str, Node>, key: &Name) -> Option<Node> {
        nodes.get(key.text.as_str()).copied().or_else(|| {
            let error = Diagnostic::error("unknown-name", format!("there is no location `{}`", key.text)).at(key.span);
            let many = self.diagnostics.errors() >= super::ERRORS_WITH_SUGGESTIONS;
            self.fail(if many { error } else { suggest(error, &key.text, nodes.keys().copied()) })
        })
    }

    fn location_index(&mut self, nodes: &HashMap<&str, Node>, key: &Name) -> Option<usize> {
        match self.node(nodes, key)? {
            Node::Location(index) => Some(index),
            Node::Branchpoint(_) => self.fail(type_error(key.span, "expected a location, found a branchpoint")),
        }
    }

    /// A location without a name is called by its key, with underscores in front if another has that name.
    fn location_names(&mut self, automaton: &Automaton) -> (Vec<String>, HashMap<String, usize>) {
        let mut by_name = HashMap::default();
        for (index, location) in automaton.locations.iter().enumerate() {
            if let Some(name) = &location.name {
                self.require(by_name.insert(name.text.clone(), index).is_none(), || declared_twice(name));
            }
        }
        let names = automaton.locations.iter().enumerate().map(|(index, location)| match &location.name {
            Some(name) => name.text.clone(),
            None => {
                let mut name = location.key.text.clone();
                while *by_name.entry(name.clone()).or_insert(index) != index {
                    name.insert(0, '_');
                }
                name
            }
        });
        (names.collect(), by_name)
    }

    fn paths(&mut self, automaton: &Automaton, ends: &[(Node, Node)]) -> Option<Vec<Path>> {
        let mut branches = vec![Vec::new(); automaton.branchpoints.len()];
        for (edge, (source, _)) in ends.iter().enumerate() {
            if let Node::Branchpoint(point) = *source {
                branches[point].push(edge);
            }
        }
        let mut walk =
            Walk { automaton, targets: ends.iter().map(|ends| ends.1).collect(), branches, paths: Vec::new() };
        for (edge, (source, _)) in ends.iter().enumerate() {
            if let Node::Location(source) = *source {
                self.follow(&mut walk, source, &mut vec![edge])?;
            }
        }
        Some(walk.paths)
    }

    fn follow(&mut self, walk: &mut Walk, source: usize, edges: &mut Vec<usize>) -> Option<()> {
        let (&last, earlier) = edges.split_last()?;
        let span = walk.automaton.edges[last].span;
        self.spend_many(edges.len(), span)?;
        self.require(edges.len() <= MAX_DEPTH, || too_deep(span))?;
        self.require(!earlier.contains(&last), || {
            Diagnostic::error("cycle", "this edge is part of a cycle of branchpoints")
                .at(span)
                .hint("put a location in it")
        })?;
        match walk.targets[last] {
            Node::Location(target) => walk.paths.push(Path { source, target, edges: edges.clone() }),
            Node::Branchpoint(point) => {
                if walk.branches[point].is_empty() {
                    self.warn("dead-end", span, "this edge cannot be taken: no edge leaves its branchpoint");
                }
                for next in walk.branches[point].clone() {
                    edges.push(next);
                    self.follow(walk, source, edges)?;
                    edges.pop();
                }
            }
        }
        Some(())
    }
}
