//! From XMI to a chart.

use foldhash::HashMap;
use fusee_core::{Diagnostic, Diagnostics, FileId, Sources, Span};
use fusee_syntax::{Fragment, xml};
use roxmltree::Node;

use crate::chart::{Chart, Region, RegionId, Transition, Vertex, VertexId, VertexKind};
use crate::diagram::Diagram;
use crate::parser;
use crate::tree::Name;

struct Reader<'a> {
    file: FileId,
    diagram: Diagram<'a>,
    diagnostics: &'a mut Diagnostics,
    is_sound: bool,
    chart: Chart,
    ids: HashMap<&'a str, VertexId>,
    transitions: Vec<(VertexId, Node<'a, 'a>)>,
}

/// Gives nothing if there is any error.
pub fn read(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> Option<Chart> {
    let document = xml::parse(sources.text(file), file).map_err(|error| diagnostics.push(error)).ok()?;
    let root = document.root_element();
    let (chart, ids, transitions) = Default::default();
    let mut reader = Reader { file, diagram: Diagram::of(root), diagnostics, is_sound: true, chart, ids, transitions };
    let candidates = std::iter::once(root).chain(root.children());
    match candidates.filter(|node| node.tag_name().name() == "Statechart").collect::<Vec<_>>()[..] {
        [] => reader.error(root, "this file holds no Yakindu statechart"),
        [statechart] => reader.statechart(statechart),
        [_, second, ..] => reader.error(second, "a file can hold only one statechart"),
    }
    reader.is_sound.then_some(reader.chart)
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

/// An attribute such as `xmi:id`, whatever the version of its namespace.
fn prefixed<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|one| one.name() == name && one.namespace().is_some()).map(|one| one.value())
}

fn written(node: Node) -> String {
    node.attribute("specification").unwrap_or_default().into()
}

impl<'a> Reader<'a> {
    fn error(&mut self, node: Node, message: impl Into<String>) {
        self.is_sound = false;
        self.diagnostics.push(Diagnostic::error("statechart", message).at(self.tag(node)));
    }

    fn tag(&self, node: Node) -> Span {
        let start = node.range().start;
        Span::new(self.file, start..start + xml::markup_length(&node.document().input_text()[start..]))
    }

    /// One that is missing or empty lies at the tag.
    fn attribute(&self, node: Node, name: &str) -> Fragment {
        match node.attribute_node(name).filter(|attribute| !attribute.value().trim().is_empty()) {
            Some(attribute) => xml::value_of(attribute, node.document().input_text(), self.file),
            None => Fragment::new("", self.tag(node)),
        }
    }

    fn name(&self, node: Node) -> Name {
        let name = self.attribute(node, "name");
        Name { text: name.text().into(), span: name.span() }
    }

    fn specification<T: Default>(&mut self, node: Node, parse: fn(&Fragment, &mut Diagnostics) -> Option<T>) -> T {
        let tree = parse(&self.attribute(node, "specification"), self.diagnostics);
        self.is_sound &= tree.is_some();
        tree.unwrap_or_default()
    }

    fn statechart(&mut self, node: Node<'a, 'a>) {
        self.chart.name = self.name(node);
        self.chart.definitions = self.specification(node, parser::definitions);
        self.chart.text = written(node);
        self.chart.top_regions = self.regions(node, None);
        for (source, node) in std::mem::take(&mut self.transitions) {
            let label = self.specification(node, parser::label);
            let Some(&target) = node.attribute("target").and_then(|id| self.ids.get(id)) else {
                self.error(node, "this transition leads to no vertex of the statechart");
                continue;
            };
            let id = self.chart.transitions.len();
            self.chart.vertices[source].outgoing.push(id);
            self.chart.vertices[target].incoming.push(id);
            let route = self.diagram.route(prefixed(node, "id"));
            self.chart.transitions.push(Transition { source, target, label, text: written(node), route });
        }
    }

    fn regions(&mut self, owner: Node<'a, 'a>, parent: Option<VertexId>) -> Vec<RegionId> {
        let region = |node| {
            let (id, bounds) = (self.chart.regions.len(), self.diagram.bounds(prefixed(node, "id")));
            self.chart.regions.push(Region { name: self.name(node), parent, vertices: Vec::new(), bounds });
            self.chart.regions[id].vertices = children(node, "vertices").map(|node| self.vertex(node, id)).collect();
            id
        };
        children(owner, "regions").filter(|&node| children(node, "vertices").next().is_some()).map(region).collect()
    }

    fn vertex(&mut self, node: Node<'a, 'a>, region: RegionId) -> VertexId {
        let (id, kind) = (self.chart.vertices.len(), self.kind(node));
        if prefixed(node, "id").is_some_and(|key| self.ids.insert(key, id).is_some()) {
            self.error(node, "an earlier vertex has the same id");
        }
        let reactions = self.specification(node, parser::local_reactions);
        let submachine = node.attribute("substatechartId").is_some() || children(node, "substatechart").count() > 0;
        let (regions, outgoing, incoming) = Default::default();
        let (name, submachine) = (self.name(node), submachine.then(|| self.tag(node)));
        let bounds = self.diagram.bounds(prefixed(node, "id"));
        self.chart.vertices.push(Vertex {
            name,
            kind,
            region,
            regions,
            reactions,
            text: written(node),
            outgoing,
            incoming,
            submachine,
            bounds,
        });
        self.transitions.extend(children(node, "outgoingTransitions").map(|transition| (id, transition)));
        self.chart.vertices[id].regions = self.regions(node, Some(id));
        let vertex = &self.chart.vertices[id];
        if kind != VertexKind::State && vertex.regions.len() + vertex.reactions.len() > 0 {
            self.error(node, "only a state can have regions and reactions");
        } else if vertex.regions.iter().all(|&region| self.chart.states_of(region).next().is_none()) {
            self.chart.vertices[id].regions.clear();
        }
        id
    }

    fn kind(&mut self, node: Node<'a, 'a>) -> VertexKind {
        let ty = prefixed(node, "type").and_then(|ty| ty.rsplit(':').next()).unwrap_or_default();
        match (ty, node.attribute("kind")) {
            ("State", _) => VertexKind::State,
            ("FinalState", _) => VertexKind::Final,
            ("Entry", None | Some("INITIAL")) => VertexKind::Initial,
            ("Entry", Some("SHALLOW_HISTORY")) => VertexKind::ShallowHistory,
            ("Entry", Some("DEEP_HISTORY")) => VertexKind::DeepHistory,
            ("Choice", _) => VertexKind::Choice,
            ("Synchronization", _) => VertexKind::Synchronization,
            ("Exit", _) => VertexKind::Exit,
            (_, kind) => {
                self.error(node, format!("`{}` is no kind of vertex", kind.filter(|_| ty == "Entry").unwrap_or(ty)));
                VertexKind::State
            }
        }
    }
}
