//! The drawings of a model's processes, in the terms of its traces.

use std::collections::BTreeMap;

use fusee_core::{Diagnostic, Span};
use fusee_timed::Urgency;
use serde::Serialize;

use super::{Edge, Field, Label, Node, Template, read};
use crate::Model;
use crate::tree::{self, Item, Labels};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Processes {
    pub automata: Vec<Automaton>,
    /// The index of the automaton of each process.
    pub by_name: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Automaton {
    pub template: Template,
    /// What traces call its first nodes.
    pub locations: Vec<String>,
    /// For each edge of traces, the drawn edges: one, or a path through branchpoints.
    pub paths: Vec<Vec<usize>>,
}

/// `text` is that of the model's file. A textual model gives drawings without positions.
pub fn processes(model: &Model, text: &str, is_xml: bool) -> Result<Processes, Diagnostic> {
    let sketched = model.document.items.iter().filter_map(|item| match item {
        Item::Template(automaton) => Some(sketch(automaton, text)),
        _ => None,
    });
    let templates = if is_xml { read(text)?.templates } else { sketched.collect() };
    let mut found = Processes::default();
    for process in &model.network.processes {
        let is_own = |template: &Template| template.name.text.trim() == process.template;
        let Some(template) = templates.iter().find(|template| is_own(template)) else { continue };
        let index = found.automata.iter().position(|known| is_own(&known.template)).unwrap_or_else(|| {
            found.automata.push(Automaton {
                template: template.clone(),
                locations: process.locations.iter().map(|location| location.name.clone()).collect(),
                paths: process.edges.iter().map(|edge| edge.drawn.clone()).collect(),
            });
            found.automata.len() - 1
        });
        found.by_name.insert(process.name.clone(), index);
    }
    Ok(found)
}

fn sketch(automaton: &tree::Automaton, text: &str) -> Template {
    let field = |text: &str| Field { text: text.into(), ..Field::default() };
    let labels = |spans: &[(&str, Option<Span>)]| {
        let label = |&(kind, span): &(&str, Option<Span>)| {
            Some(Label { kind: kind.into(), field: field(text.get(span?.bytes())?), at: None })
        };
        spans.iter().filter_map(label).collect()
    };
    let locations = automaton.locations.iter().map(|tree::Location { key, name, invariant, exit_rate }| {
        let is = |wanted| automaton.urgencies.iter().any(|(name, urgency)| name.text == key.text && *urgency == wanted);
        let rate = exit_rate.as_ref().map(|it| it.rate.span.to(it.per.as_ref().unwrap_or(&it.rate).span));
        Node {
            id: key.text.clone(),
            is_urgent: is(Urgency::Urgent),
            is_committed: is(Urgency::Committed),
            labels: labels(&[
                ("name", name.as_ref().map(|name| name.span)),
                ("invariant", invariant.as_ref().map(|invariant| invariant.term.span)),
                ("exponentialrate", rate),
            ]),
            ..Node::default()
        }
    });
    let branchpoints =
        automaton.branchpoints.iter().map(|key| Node { id: key.text.clone(), is_branchpoint: true, ..Node::default() });
    let edges = automaton.edges.iter().map(|edge| {
        let Labels { selects, guard, sync, update, weight } = &edge.labels;
        Edge {
            source: edge.source.text.clone(),
            target: edge.target.text.clone(),
            labels: labels(&[
                (
                    "select",
                    selects.first().zip(selects.last()).map(|(first, last)| first.name.span.to(last.domain.span)),
                ),
                ("guard", guard.as_ref().map(|guard| guard.term.span)),
                ("synchronisation", sync.as_ref().map(|sync| sync.span)),
                ("assignment", update.as_ref().map(|update| update.term.span)),
                ("probability", weight.as_ref().map(|weight| weight.span)),
            ]),
            ..Edge::default()
        }
    });
    Template {
        name: field(&automaton.name.text),
        nodes: locations.chain(branchpoints).collect(),
        edges: edges.collect(),
        initial: automaton.initial.as_ref().map(|key| key.text.clone()),
        ..Template::default()
    }
}
