//! A model as it is drawn, and changes to it that leave the rest of its XML as it is.
//!
//! Offsets are counted in UTF-16 units, as editors count them.

mod copies;
mod edits;
mod processes;
mod reader;
mod splicer;

use fusee_core::{Diagnostic, FileId};
use serde::{Deserialize, Serialize};

pub use edits::{Edit, Owner, edit};
pub use processes::{Automaton, Processes, processes};
pub use reader::read;

use crate::document::markup::Element;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Extent {
    pub from: usize,
    pub to: usize,
}

/// A text in the file, where some characters are spelled with several. One that the file lacks is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Field {
    pub text: String,
    /// Offsets in the text with those in the file. Between them, both advance together.
    pub anchors: Vec<(usize, usize)>,
    /// Of its element.
    pub range: Extent,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Drawing {
    pub declaration: Field,
    pub templates: Vec<Template>,
    /// Only old files have this.
    pub instantiation: Option<Field>,
    pub system: Field,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Template {
    pub name: Field,
    pub parameter: Field,
    pub declaration: Field,
    /// The locations, and then the branchpoints.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub initial: Option<String>,
    pub range: Extent,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Node {
    pub id: String,
    pub is_branchpoint: bool,
    pub is_urgent: bool,
    pub is_committed: bool,
    pub at: Option<Point>,
    pub color: Option<String>,
    pub labels: Vec<Label>,
    pub range: Extent,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Edge {
    pub source: String,
    pub target: String,
    pub nails: Vec<Point>,
    pub color: Option<String>,
    pub labels: Vec<Label>,
    pub range: Extent,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Label {
    /// As in the file, or `name`. An owner has at most one of a kind.
    pub kind: String,
    pub field: Field,
    /// Its upper left corner.
    pub at: Option<Point>,
}

fn with_root<T>(text: &str, work: impl FnOnce(Element) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    let tree = fusee_syntax::xml::parse(text, FileId::default())?;
    work(crate::document::xml::root(&tree, FileId::default())?)
}

fn nodes<'a>(template: Element<'a>) -> impl Iterator<Item = Element<'a>> {
    template.children("location").chain(template.children("branchpoint"))
}

fn id<'a>(node: Element<'a>) -> &'a str {
    node.node.attribute("id").unwrap_or_default()
}

fn reference<'a>(owner: Element<'a>, tag: &'static str) -> Option<&'a str> {
    owner.child(tag)?.node.attribute("ref")
}

fn position(element: Element) -> Option<Point> {
    let coordinate = |name| Some(element.node.attribute(name)?.trim().parse::<f64>().ok()?.round() as i32);
    Some(Point { x: coordinate("x")?, y: coordinate("y")? })
}

/// The names and labels of a location or an edge, with their kinds. Of several of a kind, one with text counts.
fn labels<'a>(owner: Element<'a>) -> Vec<(&'a str, Element<'a>)> {
    let names = owner.children("name").map(|name| ("name", name));
    let others = owner.children("label").filter_map(|label| Some((label.node.attribute("kind")?, label)));
    let mut found: Vec<(&str, Element)> = Vec::new();
    for (kind, label) in names.chain(others) {
        match found.iter_mut().find(|(other, _)| *other == kind) {
            Some((_, first)) if first.word().is_none() && label.word().is_some() => *first = label,
            Some(_) => {}
            None => found.push((kind, label)),
        }
    }
    found
}

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("edit", message.into())
}
