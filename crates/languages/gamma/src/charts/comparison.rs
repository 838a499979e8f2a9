//! Tells whether two packages say the same, whatever their layout and the names that an importer makes up.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::HashMap;
use fusee_core::Span;
use fusee_machine::model::{Binary, Name, NodeKind};
use fusee_syntax::MAX_DEPTH;

use super::wording::{actions, duration, expression, list, slot, ty};
use crate::tree::*;

/// What is said about each part, by its description, and the place of the first such part.
#[derive(Default)]
struct Facts(BTreeMap<String, (Vec<String>, Span)>);

/// Describes a part in which they differ. Without `has_ports`, a chart has interfaces of its own, which do not count.
pub fn difference(written: &Package, compiled: &Package, has_ports: bool) -> Option<(String, Span)> {
    // Old versions of the importer kept no priorities.
    let is_ordered = statecharts(written).any(|(_, chart)| chart.schedule.is_order_based);
    let [written, compiled] = [written, compiled].map(|package| Facts::of(package, is_ordered, has_ports).0);
    let said = |facts: &BTreeMap<String, (Vec<String>, Span)>, part| facts.get(part).map(|(said, _)| said.clone());
    let (part, (_, span)) =
        written.iter().chain(&compiled).find(|&(part, _)| said(&written, part) != said(&compiled, part))?;
    Some((part.clone(), *span))
}

fn statecharts(package: &Package) -> impl Iterator<Item = (&Name, &Statechart)> {
    package.declarations.iter().filter_map(|one| match &one.kind {
        DeclarationKind::Component(component) => match &component.body {
            Body::Statechart(chart) => Some((&one.name, chart)),
            _ => None,
        },
        _ => None,
    })
}

impl Facts {
    fn note(&mut self, kind: &str, name: &Name, fact: String) {
        let said =
            &mut self.0.entry(format!("the {kind} `{}`", plain(&name.text))).or_insert((Vec::new(), name.span)).0;
        said.insert(said.partition_point(|earlier| *earlier < fact), fact);
    }

    fn of(package: &Package, is_ordered: bool, has_ports: bool) -> Self {
        let mut facts = Self::default();
        for Declaration { name, kind } in &package.declarations {
            match kind {
                DeclarationKind::Constant(kind, value) => {
                    facts.note("constant", name, ty(kind) + &list(value, expression))
                }
                DeclarationKind::Function(function) => facts.note("function", name, actions(&function.body)),
                DeclarationKind::Interface(interface) if has_ports => {
                    for Event { name: own, direction, parameters, .. } in &interface.events {
                        let event = Name { text: format!("{}.{}", name.text, own.text), span: own.span };
                        facts.note("event", &event, format!("{direction:?} {}", list(parameters, |one| ty(&one.ty))));
                    }
                }
                DeclarationKind::Component(component) if has_ports => {
                    for Port { name, is_provided, interface, invariants } in &component.ports {
                        facts.note(
                            "port",
                            name,
                            format!("{is_provided} {} {}", interface.text, list(invariants, expression)),
                        );
                    }
                }
                _ => {}
            }
        }
        statecharts(package).for_each(|(name, chart)| facts.statechart(name, chart, is_ordered));
        facts
    }

    fn statechart(&mut self, name: &Name, chart: &Statechart, is_ordered: bool) {
        let schedule = fusee_machine::model::Schedule { is_order_based: true, ..chart.schedule };
        let rules = format!("{schedule:?} {} {}", chart.is_asynchronous, list(&chart.invariants, expression));
        self.0.insert("the annotations or invariants of the statechart".into(), (vec![rules], name.span));
        for variable in &chart.variables {
            let Variable { initial, is_resettable, is_transient, .. } = variable;
            let initial = list(initial, expression);
            let initial = if matches!(initial.as_str(), "0" | "false") { "" } else { &initial };
            self.note(
                "variable",
                &variable.slot.name,
                format!("{} {initial} {is_resettable} {is_transient}", slot(&variable.slot)),
            );
        }
        chart.functions.iter().for_each(|(name, function)| self.note("function", name, actions(&function.body)));
        let mut graph =
            Graph { chart, is_ordered, nodes: Vec::new(), timeouts: HashMap::default(), ways: HashMap::default() };
        graph.collect(&chart.regions, "");
        for id in 0..graph.nodes.len() {
            let (region, ref place, node) = graph.nodes[id];
            if node.kind.is_state() {
                let entry = node.entry.iter().filter(|action| !matches!(action.kind, ActionKind::Set(..)));
                let fact =
                    [place.clone(), actions(entry), actions(&node.exit), list(&node.invariants, expression)].join("|");
                self.note("state", &node.name, fact);
                self.note("transitions from", &node.name, graph.transitions(id, 0));
            } else if node.kind.is_entry() {
                self.note("entry of the region", &region.name, graph.way(id, 0));
            }
        }
    }
}

/// Without the number that an importer puts after the names that it makes up.
fn plain(name: &str) -> &str {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if ["LocalReactionState", "localReactionRegion", "FinalState"].contains(&stem) { stem } else { name }
}

struct Graph<'t> {
    chart: &'t Statechart,
    is_ordered: bool,
    /// Each with its region, and the names around it.
    nodes: Vec<(&'t Region, String, &'t Node)>,
    /// The state that sets each, and to what.
    timeouts: HashMap<&'t str, String>,
    /// A digest of all that follows each pseudostate.
    ways: HashMap<usize, String>,
}

impl<'t> Graph<'t> {
    fn collect(&mut self, regions: &'t [Region], around: &str) {
        for (region, node) in regions.iter().flat_map(|region| region.nodes.iter().map(move |node| (region, node))) {
            let (place, name) = (format!("{around}.{}", plain(&region.name.text)), plain(&node.name.text));
            for action in &node.entry {
                if let ActionKind::Set(timeout, time) = &action.kind {
                    self.timeouts.insert(&timeout.text, format!("{name} {}", duration(time)));
                }
            }
            self.collect(&node.regions, &format!("{place}.{name}"));
            self.nodes.push((region, place, node));
        }
    }

    fn is_named(&self, id: usize, path: &[Name]) -> bool {
        let (region, _, node) = &self.nodes[id];
        path.iter().rev().zip([&node.name, &region.name]).all(|(written, own)| written.text == own.text)
    }

    fn transitions(&mut self, id: usize, depth: usize) -> String {
        let leaving: Vec<_> = self.chart.transitions.iter().filter(|one| self.is_named(id, &one.source)).collect();
        let mut said: Vec<_> = leaving
            .into_iter()
            .map(|transition| {
                let target = (0..self.nodes.len()).find(|&node| self.is_named(node, &transition.target));
                let guard = list(&transition.guard, expression);
                let label = [
                    list(&transition.trigger, |one| self.trigger(one)),
                    list(&transition.priority, expression),
                    actions(&transition.effects),
                ];
                (
                    guard == "else",
                    format!(
                        "{guard}|{}>{}",
                        label.join("|"),
                        target.map(|node| self.way(node, depth + 1)).unwrap_or_default()
                    ),
                )
            })
            .collect();
        said.sort_by(|one, other| if self.is_ordered { one.0.cmp(&other.0) } else { one.cmp(other) });
        list(said, |(_, said)| said)
    }

    /// Where a transition to this node leads.
    fn way(&mut self, id: usize, depth: usize) -> String {
        let (_, ref place, node) = self.nodes[id];
        if node.kind.is_state() || depth > MAX_DEPTH {
            return format!("{place}.{}", plain(&node.name.text));
        } else if let Some(known) = self.ways.get(&id) {
            return known.clone();
        }
        // Pseudostates may form a cycle.
        self.ways.insert(id, String::new());
        let (onward, mut hasher) = (self.transitions(id, depth), DefaultHasher::new());
        let is_passage = matches!(node.kind, NodeKind::Merge | NodeKind::Choice);
        ((!is_passage).then(|| std::mem::discriminant(&node.kind)), &onward).hash(&mut hasher);
        let direct = onward.strip_prefix("|||>").filter(|rest| is_passage && !rest.contains('>'));
        self.ways.entry(id).insert_entry(direct.map_or_else(|| hasher.finish().to_string(), String::from)).get().clone()
    }

    fn trigger(&self, trigger: &Trigger) -> String {
        match trigger {
            Trigger::Event(event) => event.to_string(),
            Trigger::Port(name) | Trigger::Clock(name) => name.text.clone(),
            Trigger::Any => "any".into(),
            Trigger::Cycle => "cycle".into(),
            Trigger::Timeout(name) => format!("after {}", self.timeouts.get(name.text.as_str()).map_or("", |set| set)),
            Trigger::Not(inner) => format!("!({})", self.trigger(inner)),
            Trigger::Binary(Binary::Or, left, right) => {
                let both = format!("{};{}", self.trigger(left), self.trigger(right));
                let mut options: Vec<_> = both.split(';').collect();
                options.sort();
                options.join(";")
            }
            Trigger::Binary(operator, left, right) => {
                format!("{operator:?}({}, {})", self.trigger(left), self.trigger(right))
            }
        }
    }
}
