//! What can be done to a drawing.

use fusee_core::Diagnostic;
use serde::Deserialize;

use super::copies::{self, Ids};
use super::splicer::Splicer;
use super::{Point, id, labels, nodes, reference, refusal, with_root};
use crate::document::markup::Element;
use crate::lexer;

/// A node, an edge, or else a template, or else the model. Templates and edges are counted from 0.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Owner {
    pub template: Option<usize>,
    pub node: Option<String>,
    pub edge: Option<usize>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Edit {
    /// Sets a label or a part such as `declaration`. A new label is put `at` that place, and an empty one is removed.
    Write {
        owner: Owner,
        kind: String,
        text: String,
        at: Option<Point>,
    },
    /// Moves a node, or the label of this kind.
    Move {
        owner: Owner,
        kind: Option<String>,
        to: Point,
    },
    Bend {
        owner: Owner,
        nails: Vec<Point>,
    },
    Connect {
        owner: Owner,
        source: String,
        target: String,
    },
    Paint {
        owner: Owner,
        color: Option<String>,
    },
    SetUrgency {
        owner: Owner,
        is_urgent: bool,
        is_committed: bool,
    },
    MakeInitial {
        template: usize,
        node: String,
    },
    /// The first location becomes the initial one.
    AddNode {
        template: usize,
        is_branchpoint: bool,
        at: Point,
    },
    AddEdge {
        template: usize,
        source: String,
        target: String,
        nails: Vec<Point>,
    },
    /// The edges of the nodes go with them.
    Remove {
        template: usize,
        nodes: Vec<String>,
        edges: Vec<usize>,
    },
    /// Adds copies of the nodes and edges whose XML is given, moved `by` so much.
    Paste {
        template: usize,
        markup: String,
        by: Point,
    },
    AddTemplate {
        name: String,
    },
    DuplicateTemplate {
        template: usize,
        name: String,
    },
    /// Also where the system declarations name it.
    RenameTemplate {
        template: usize,
        name: String,
    },
    RemoveTemplate {
        template: usize,
    },
}

/// Gives the text after all the edits, which is well-formed again.
pub fn edit(text: &str, edits: &[Edit]) -> Result<String, Diagnostic> {
    // A layout moves thousands of things, none of which disturbs another, so they share one reading.
    let is_geometric = |edit: &Edit| matches!(edit, Edit::Move { .. } | Edit::Bend { .. });
    let mut text = text.to_owned();
    for batch in edits.chunk_by(|one, next| is_geometric(one) && is_geometric(next)) {
        text = with_root(&text, |root| {
            let mut editor = Editor { root, splicer: Splicer::new(root) };
            batch.iter().try_for_each(|edit| editor.apply(edit))?;
            editor.splicer.finish(0..text.len())
        })?;
    }
    with_root(&text, |_| Ok(()))
        .map_err(|error| refusal(format!("the change is not made, since {}", error.message)))?;
    Ok(text)
}

struct Editor<'a> {
    root: Element<'a>,
    splicer: Splicer<'a>,
}

impl<'a> Editor<'a> {
    fn apply(&mut self, edit: &Edit) -> Result<(), Diagnostic> {
        match edit {
            Edit::Write { owner, kind, text, at } => self.write(self.find(owner)?, kind, text, *at)?,
            Edit::Move { owner, kind, to } => {
                let owner = self.find(owner)?;
                let moved = kind.as_ref().map_or(Some(owner), |kind| label(owner, kind));
                self.splicer.set_position(moved.ok_or_else(|| gone("label"))?, *to);
            }
            Edit::Bend { owner, nails } => self.bend(self.find(owner)?, nails),
            Edit::Connect { owner, source, target } => {
                let edge = self.find(owner)?;
                for (tag, end) in [("source", source), ("target", target)] {
                    node(self.template(owner.template.unwrap_or_default())?, end)?;
                    self.refer(edge, tag, end);
                }
            }
            Edit::Paint { owner, color } => self.splicer.set_attribute(self.find(owner)?, "color", color.as_deref()),
            Edit::SetUrgency { owner, is_urgent, is_committed } => {
                let location = location(self.find(owner)?)?;
                let marks = [("urgent", *is_urgent), ("committed", *is_committed)];
                let unwanted = marks.iter().filter(|(_, is_set)| !is_set).flat_map(|(tag, _)| location.children(tag));
                unwanted.for_each(|mark| self.splicer.remove(mark));
                let lacking = marks.iter().filter(|(tag, is_set)| *is_set && location.child(tag).is_none());
                self.splicer.insert(location, "urgent", lacking.map(|(tag, _)| format!("<{tag}/>")));
            }
            Edit::MakeInitial { template, node: initial } => {
                let template = self.template(*template)?;
                self.refer(template, "init", id(location(node(template, initial)?)?));
            }
            Edit::AddNode { template, is_branchpoint, at: Point { x, y } } => {
                let (template, id) = (self.template(*template)?, Ids::of(self.root).fresh());
                let tag = if *is_branchpoint { "branchpoint" } else { "location" };
                self.splicer.insert(template, tag, [format!(r#"<{tag} id="{id}" x="{x}" y="{y}"/>"#)]);
                if !is_branchpoint && template.child("location").is_none() {
                    self.refer(template, "init", &id);
                }
            }
            Edit::AddEdge { template, source, target, nails } => {
                let template = self.template(*template)?;
                let (source, target) = (id(node(template, source)?), id(node(template, target)?));
                let ends = [self.pointer("source", source), self.pointer("target", target)];
                self.add(template, "transition", ends.into_iter().chain(nails.iter().map(nail)));
            }
            Edit::Remove { template, nodes, edges } => self.remove(self.template(*template)?, nodes, edges),
            Edit::Paste { template, markup, by } => {
                let template = self.template(*template)?;
                copies::paste(&mut self.splicer, template, Ids::of(self.root), markup, *by)?;
            }
            Edit::AddTemplate { name } => {
                let id = Ids::of(self.root).fresh();
                let parts = [
                    format!("<name>{}</name>", self.splicer.escaped(name)),
                    "<declaration></declaration>".into(),
                    format!(r#"<location id="{id}" x="0" y="0"/>"#),
                    self.pointer("init", &id),
                ];
                self.add(self.root, "template", parts);
            }
            Edit::DuplicateTemplate { template, name } => {
                let copy = copies::duplicate(self.template(*template)?, Ids::of(self.root), name)?;
                self.splicer.insert(self.root, "template", [copy]);
            }
            Edit::RenameTemplate { template, name } => self.rename(self.template(*template)?, name)?,
            Edit::RemoveTemplate { template } => self.splicer.remove(self.template(*template)?),
        }
        Ok(())
    }

    fn template(&self, index: usize) -> Result<Element<'a>, Diagnostic> {
        self.root.children("template").nth(index).ok_or_else(|| gone("template"))
    }

    fn find(&self, owner: &Owner) -> Result<Element<'a>, Diagnostic> {
        let Some(index) = owner.template else { return Ok(self.root) };
        let template = self.template(index)?;
        match (&owner.node, owner.edge) {
            (Some(wanted), _) => node(template, wanted),
            (None, Some(edge)) => template.children("transition").nth(edge).ok_or_else(|| gone("edge")),
            (None, None) => Ok(template),
        }
    }

    fn write(&mut self, owner: Element, kind: &str, text: &str, at: Option<Point>) -> Result<(), Diagnostic> {
        let parts: &[&'static str] = match owner.tag() {
            "nta" => &["declaration", "instantiation", "system"],
            "template" => &["name", "parameter", "declaration"],
            _ => &[],
        };
        let part = parts.iter().copied().find(|part| *part == kind);
        if part.is_none() && !matches!(owner.tag(), "location" | "transition") {
            return Err(refusal(format!("a `<{}>` has no `{kind}`", owner.tag())));
        }
        match part.map_or_else(|| label(owner, kind), |tag| owner.child(tag)) {
            Some(old) if part.is_none() && text.is_empty() && !old.text().text().is_empty() => self.splicer.remove(old),
            Some(old) => self.splicer.set_text(old, text),
            None if text.is_empty() => {}
            None => {
                let tag = if part.is_some() || kind == "name" { kind } else { "label" };
                let kind = if tag == "label" { format!(" kind={}", self.splicer.quoted(kind)) } else { String::new() };
                let place = at.map(|Point { x, y }| format!(r#" x="{x}" y="{y}""#)).unwrap_or_default();
                let markup = format!("<{tag}{kind}{place}>{}</{tag}>", self.splicer.escaped(text));
                self.splicer.insert(owner, tag, [markup]);
            }
        }
        Ok(())
    }

    fn bend(&mut self, edge: Element, nails: &[Point]) {
        let mut wanted = nails.iter();
        for old in edge.children("nail") {
            match wanted.next() {
                Some(&to) => self.splicer.set_position(old, to),
                None => self.splicer.remove(old),
            }
        }
        self.splicer.insert(edge, "nail", wanted.map(nail));
    }

    fn pointer(&self, tag: &str, id: &str) -> String {
        format!("<{tag} ref={}/>", self.splicer.quoted(id))
    }

    fn refer(&mut self, owner: Element, tag: &'static str, id: &str) {
        match owner.child(tag) {
            Some(old) => self.splicer.set_attribute(old, "ref", Some(id)),
            None => self.splicer.insert(owner, tag, [self.pointer(tag, id)]),
        }
    }

    fn add(&mut self, parent: Element, tag: &str, children: impl IntoIterator<Item = String>) {
        let outer = self.splicer.child_lead(parent);
        let inner = self.splicer.deeper(&outer);
        let content: String = children.into_iter().flat_map(|child| [inner.clone(), child]).collect();
        self.splicer.insert(parent, tag, [format!("<{tag}>{content}{outer}</{tag}>")]);
    }

    fn remove(&mut self, template: Element, ids: &[String], edges: &[usize]) {
        let goes = |id: Option<&str>| ids.iter().any(|removed| Some(removed.as_str()) == id);
        nodes(template).filter(|&node| goes(Some(id(node)))).for_each(|node| self.splicer.remove(node));
        template
            .children("init")
            .filter(|init| goes(init.node.attribute("ref")))
            .for_each(|it| self.splicer.remove(it));
        for (index, edge) in template.children("transition").enumerate() {
            if edges.contains(&index) || goes(reference(edge, "source")) || goes(reference(edge, "target")) {
                self.splicer.remove(edge);
            }
        }
    }

    fn rename(&mut self, template: Element, name: &str) -> Result<(), Diagnostic> {
        if let Some(old) = template.child("name").and_then(Element::word).filter(|old| old.text != name) {
            for part in self.root.children("instantiation").chain(self.root.children("system")).map(Element::text) {
                for token in lexer::tokens(&part).iter().filter(|token| token.text == old.text) {
                    self.splicer.replace(token.span.bytes(), self.splicer.escaped(name));
                }
            }
        }
        self.write(template, "name", name, None)
    }
}

fn node<'a>(template: Element<'a>, wanted: &str) -> Result<Element<'a>, Diagnostic> {
    nodes(template).find(|&node| id(node) == wanted).ok_or_else(|| gone("location"))
}

fn location(node: Element) -> Result<Element, Diagnostic> {
    if node.tag() == "location" {
        Ok(node)
    } else {
        Err(refusal("only a location can be initial, urgent or committed"))
    }
}

fn label<'a>(owner: Element<'a>, wanted: &str) -> Option<Element<'a>> {
    labels(owner).into_iter().find(|(kind, _)| *kind == wanted).map(|(_, label)| label)
}

fn nail(Point { x, y }: &Point) -> String {
    format!(r#"<nail x="{x}" y="{y}"/>"#)
}

fn gone(what: &str) -> Diagnostic {
    refusal(format!("this {what} is no longer in the model"))
}
