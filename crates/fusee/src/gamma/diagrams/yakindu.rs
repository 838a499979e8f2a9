//! The diagram of a Yakindu chart: what was drawn, and not what it is translated to.

use std::collections::HashMap;

use fusee_machine::model::Statechart;
use fusee_yakindu::chart::{self as drawn, VertexKind};
use fusee_yakindu::diagram;

use super::chart::{Bounds, Chart, Node, NodeKind, Region, Route, Transition, activity};
use super::places::Places;

/// The states of a translation may have other names, but each keeps the place of the one that was drawn.
pub fn draw(chart: &drawn::Chart, translation: Option<&Statechart>, places: &Places) -> Chart {
    let states = translation.iter().flat_map(|translation| &translation.nodes).filter(|node| node.kind.is_state());
    let states: HashMap<_, _> = states.map(|node| (node.name.span.bytes(), node)).collect();
    let region = |region: &drawn::Region| Region {
        name: region.name.text.clone(),
        parent: region.parent,
        place: places.of(region.name.span),
        bounds: region.bounds.map(bounds),
    };
    let node = |vertex: &drawn::Vertex| Node {
        name: vertex.name.text.clone(),
        kind: kind(vertex),
        region: vertex.region,
        lines: lines(&vertex.text),
        place: places.with(vertex.name.span, vertex.reactions.iter().map(|reaction| reaction.span)),
        activity: states.get(&vertex.name.span.bytes()).and_then(|node| activity(node)),
        bounds: vertex.bounds.map(bounds),
    };
    let transition = |one: &drawn::Transition| Transition {
        source: one.source,
        target: one.target,
        lines: lines(&one.text),
        place: places.of(one.label.span),
        route: one.route.clone().map(|diagram::Route { points, anchors }| Route { points, anchors }),
    };
    Chart {
        regions: chart.regions.iter().map(region).collect(),
        nodes: chart.vertices.iter().map(node).collect(),
        transitions: chart.transitions.iter().map(transition).collect(),
        definitions: lines(&chart.text),
        columns: translation.map_or(0, |translation| translation.regions.len()),
    }
}

fn kind(vertex: &drawn::Vertex) -> NodeKind {
    match vertex.kind {
        VertexKind::State => NodeKind::State,
        VertexKind::Final => NodeKind::Final,
        VertexKind::Initial => NodeKind::Initial,
        VertexKind::ShallowHistory => NodeKind::ShallowHistory,
        VertexKind::DeepHistory => NodeKind::DeepHistory,
        VertexKind::Choice => NodeKind::Choice,
        VertexKind::Synchronization if vertex.incoming.len() > 1 => NodeKind::Join,
        VertexKind::Synchronization => NodeKind::Fork,
        VertexKind::Exit => NodeKind::Exit,
    }
}

fn bounds(diagram::Bounds { x, y, width, height }: diagram::Bounds) -> Bounds {
    Bounds { x, y, width, height }
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect()
}
