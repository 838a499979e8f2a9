//! Regions, vertices and transitions, as they were drawn.

use fusee_core::Span;

use crate::diagram::{Bounds, Route};
use crate::tree::{Definitions, Name, Reaction};

pub type RegionId = usize;
pub type VertexId = usize;
pub type TransitionId = usize;

/// Parents come before their children.
#[derive(Debug, Default)]
pub struct Chart {
    pub name: Name,
    pub definitions: Definitions,
    /// Those, as they were written.
    pub text: String,
    pub top_regions: Vec<RegionId>,
    pub regions: Vec<Region>,
    pub vertices: Vec<Vertex>,
    pub transitions: Vec<Transition>,
}

/// Regions with nothing in them are left out.
#[derive(Debug)]
pub struct Region {
    pub name: Name,
    pub parent: Option<VertexId>,
    pub vertices: Vec<VertexId>,
    pub bounds: Option<Bounds>,
}

#[derive(Debug)]
pub struct Vertex {
    pub name: Name,
    pub kind: VertexKind,
    pub region: RegionId,
    /// Empty if none of them holds a state, since Yakindu then never enters them.
    pub regions: Vec<RegionId>,
    pub reactions: Vec<Reaction>,
    /// Those, as they were written.
    pub text: String,
    /// Earlier ones win.
    pub outgoing: Vec<TransitionId>,
    pub incoming: Vec<TransitionId>,
    /// The place of its reference to another file, which holds its regions.
    pub submachine: Option<Span>,
    pub bounds: Option<Bounds>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VertexKind {
    State,
    Final,
    Initial,
    ShallowHistory,
    DeepHistory,
    Choice,
    Synchronization,
    Exit,
}

#[derive(Debug)]
pub struct Transition {
    pub source: VertexId,
    pub target: VertexId,
    pub label: Reaction,
    /// That, as it was written.
    pub text: String,
    pub route: Option<Route>,
}

/// The name of entry points and exit points that have none.
pub const DEFAULT_POINT: &str = "default";

impl Vertex {
    pub fn is_state(&self) -> bool {
        matches!(self.kind, VertexKind::State | VertexKind::Final)
    }

    pub fn is_entry(&self) -> bool {
        matches!(self.kind, VertexKind::Initial | VertexKind::ShallowHistory | VertexKind::DeepHistory)
    }

    /// What transitions call it, if it is an entry or an exit.
    pub fn point(&self) -> &str {
        Some(self.name.text.trim()).filter(|name| !name.is_empty()).unwrap_or(DEFAULT_POINT)
    }
}

impl Chart {
    /// With its namespace.
    pub fn full_name(&self) -> String {
        let name = identifier(&self.name.text);
        self.definitions.namespace.as_ref().map_or(name.clone(), |namespace| format!("{namespace}.{name}"))
    }

    /// As expressions call it.
    pub fn state_name(&self, vertex: VertexId) -> String {
        let name = &self.vertices[vertex].name.text;
        if name.is_empty() { "_final_".into() } else { identifier(name) }
    }

    pub fn holds_only_interfaces(&self) -> bool {
        self.top_regions.is_empty()
    }

    pub fn parent(&self, vertex: VertexId) -> Option<VertexId> {
        self.regions[self.vertices[vertex].region].parent
    }

    /// A vertex, then the states around it, innermost first.
    pub fn ancestry(&self, vertex: VertexId) -> impl Iterator<Item = VertexId> + '_ {
        std::iter::successors(Some(vertex), |&vertex| self.parent(vertex))
    }

    /// The vertex of a region that is this one, or holds it.
    pub fn holder(&self, region: RegionId, vertex: VertexId) -> Option<VertexId> {
        self.ancestry(vertex).find(|&outer| self.vertices[outer].region == region)
    }

    /// The regions of a state, or of the statechart.
    pub fn regions_of(&self, owner: Option<VertexId>) -> &[RegionId] {
        owner.map_or(&self.top_regions, |state| &self.vertices[state].regions)
    }

    /// The local reactions of a state, or of the statechart.
    pub fn reactions_of(&self, owner: Option<VertexId>) -> &[Reaction] {
        owner.map_or(&self.definitions.reactions, |state| &self.vertices[state].reactions)
    }

    /// Those, after the labels of the state's transitions.
    pub fn all_reactions_of(&self, owner: Option<VertexId>) -> impl Iterator<Item = &Reaction> {
        let outgoing = owner.into_iter().flat_map(|state| &self.vertices[state].outgoing);
        outgoing.map(|&transition| &self.transitions[transition].label).chain(self.reactions_of(owner))
    }

    /// The statechart, and then each vertex.
    pub fn owners(&self) -> impl Iterator<Item = Option<VertexId>> + use<> {
        std::iter::once(None).chain((0..self.vertices.len()).map(Some))
    }

    pub fn states_of(&self, region: RegionId) -> impl Iterator<Item = VertexId> + '_ {
        self.regions[region].vertices.iter().copied().filter(|&vertex| self.vertices[vertex].is_state())
    }

    pub fn entry(&self, region: RegionId, point: &str) -> Option<VertexId> {
        let is_wanted = |&vertex: &VertexId| self.vertices[vertex].is_entry() && self.vertices[vertex].point() == point;
        self.regions[region].vertices.iter().copied().find(is_wanted)
    }

    /// The transition that leaves the state around an exit node when that is reached.
    pub fn exit_transition(&self, exit: VertexId) -> Option<TransitionId> {
        let handler = |point: &str| {
            self.vertices[self.parent(exit)?].outgoing.iter().copied().find(|&transition| {
                let Transition { label, target, .. } = &self.transitions[transition];
                let is_named = label.exit_points.iter().any(|name| name.text == point);
                let is_join = self.vertices[*target].kind == VertexKind::Synchronization;
                !label.has_condition()
                    && !is_join
                    && (is_named || point == DEFAULT_POINT && label.exit_points.is_empty())
            })
        };
        handler(self.vertices[exit].point()).or_else(|| handler(DEFAULT_POINT))
    }

    /// What a region is called in texts.
    pub fn region_name(&self, region: RegionId) -> String {
        let Region { name, parent, .. } = &self.regions[region];
        let position = self.regions_of(*parent).iter().take_while(|&&other| other != region).count();
        if name.text.trim().is_empty() { format!("_region{position}") } else { identifier(&name.text) }
    }
}

/// What a drawn name is called in texts.
pub fn identifier(name: &str) -> String {
    let word: String = name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
    if word.starts_with(|first: char| !first.is_ascii_digit()) { word } else { format!("_{word}") }
}
