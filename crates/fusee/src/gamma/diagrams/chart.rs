//! The diagram of a statechart.

use fusee_machine::model::{self, Action, Component, Guard, Library, Statechart};
use serde::Serialize;

use super::places::{Place, Places};

/// Parents come before their children.
#[derive(Debug, Serialize)]
pub struct Chart {
    pub regions: Vec<Region>,
    pub nodes: Vec<Node>,
    pub transitions: Vec<Transition>,
    /// The lines of a Yakindu chart's definitions.
    pub definitions: Vec<String>,
    /// How many columns of locations an instance has in a trace.
    pub columns: usize,
}

#[derive(Debug, Serialize)]
pub struct Region {
    pub name: String,
    pub parent: Option<usize>,
    pub place: Place,
    pub bounds: Option<Bounds>,
}

#[derive(Debug, Serialize)]
pub struct Node {
    pub name: String,
    pub kind: NodeKind,
    pub region: usize,
    /// Its actions and invariants.
    pub lines: Vec<String>,
    pub place: Place,
    pub activity: Option<Activity>,
    pub bounds: Option<Bounds>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeKind {
    State,
    Final,
    Initial,
    ShallowHistory,
    DeepHistory,
    Choice,
    Merge,
    Fork,
    Join,
    Exit,
}

/// A state is active while this one of its instance's columns of locations has this value.
#[derive(Debug, Serialize)]
pub struct Activity {
    pub column: usize,
    pub value: String,
}

#[derive(Debug, Serialize)]
pub struct Transition {
    pub source: usize,
    pub target: usize,
    /// The trigger, the guard and each effect; or the lines of a Yakindu label.
    pub lines: Vec<String>,
    pub place: Place,
    pub route: Option<Route>,
}

/// As stored in a Yakindu chart: from the corner of the part around it.
#[derive(Debug, Serialize)]
pub struct Bounds {
    pub x: i32,
    pub y: i32,
    pub width: Option<i32>,
    pub height: Option<i32>,
}

/// As stored in a Yakindu chart.
#[derive(Debug, Serialize)]
pub struct Route {
    /// Each as x and y from the source's anchor, then x and y from the target's.
    pub points: Vec<[i32; 4]>,
    /// As shares of the width and the height of the source, and of the target.
    pub anchors: [[f32; 2]; 2],
}

pub fn draw(library: &Library, component: &Component, chart: &Statechart, places: &Places) -> Chart {
    let region = |region: &model::Region| Region {
        name: region.name.text.clone(),
        parent: region.parent,
        place: places.of(region.name.span),
        bounds: None,
    };
    let transition = |one: &model::Transition| {
        let trigger = one.trigger.as_ref().map(|trigger| library.trigger_text(component, trigger));
        let (guard, guard_span) = match &one.guard {
            Guard::None => (None, None),
            Guard::Else => (Some("[else]".into()), None),
            Guard::When(guard) => (Some(format!("[{}]", places.text(guard.span))), Some(guard.span)),
        };
        let lines = trigger.into_iter().chain(guard).chain(action_lines("/", &one.effects, places)).collect();
        let parts = one.effects.iter().map(|effect| effect.span).chain(guard_span);
        let place = places.with(one.span, parts.chain([places.to_end_of_line(one.span)]));
        Transition { source: one.source, target: one.target, lines, place, route: None }
    };
    Chart {
        regions: chart.regions.iter().map(region).collect(),
        nodes: chart.nodes.iter().map(|one| node(one, places)).collect(),
        transitions: chart.transitions.iter().map(transition).collect(),
        definitions: Vec::new(),
        columns: chart.regions.len(),
    }
}

pub fn activity(node: &model::Node) -> Option<Activity> {
    node.kind.is_state().then(|| Activity { column: node.region, value: node.name.text.clone() })
}

fn node(node: &model::Node, places: &Places) -> Node {
    let (mut lines, mut parts) = (Vec::new(), Vec::new());
    let kind = match &node.kind {
        model::NodeKind::State(model::State { entry, exit, invariants, .. }) => {
            lines.extend(action_lines("entry /", entry, places).chain(action_lines("exit /", exit, places)));
            lines.extend(invariants.iter().map(|one| format!("invariant {}", places.text(one.span))));
            parts.extend(entry.iter().chain(exit).map(|one| one.span).chain(invariants.iter().map(|one| one.span)));
            NodeKind::State
        }
        model::NodeKind::Initial => NodeKind::Initial,
        model::NodeKind::ShallowHistory => NodeKind::ShallowHistory,
        model::NodeKind::DeepHistory => NodeKind::DeepHistory,
        model::NodeKind::Choice => NodeKind::Choice,
        model::NodeKind::Merge => NodeKind::Merge,
        model::NodeKind::Fork => NodeKind::Fork,
        model::NodeKind::Join => NodeKind::Join,
    };
    let (name, place) = (node.name.text.clone(), places.with(node.name.span, parts));
    Node { name, kind, region: node.region, lines, place, activity: activity(node), bounds: None }
}

/// The later ones are indented.
fn action_lines(head: &str, actions: &[Action], places: &Places) -> impl Iterator<Item = String> {
    actions.iter().enumerate().map(move |(position, action)| {
        format!("{} {}", if position == 0 { head } else { " " }, places.text(action.span).trim_end_matches(';'))
    })
}
