//! Copies of elements, with everything in them but with ids of their own.

use foldhash::{HashMap, HashSet};
use fusee_core::Diagnostic;

use super::splicer::Splicer;
use super::{Point, id, nodes, position, reference, refusal, with_root};
use crate::document::markup::Element;

/// Hands out ids that the file neither has nor refers to.
pub struct Ids {
    taken: HashSet<String>,
    next: usize,
    of_copies: HashMap<String, String>,
}

impl Ids {
    pub fn of(root: Element) -> Self {
        let used = root.node.descendants().flat_map(|node| [node.attribute("id"), node.attribute("ref")]);
        Self { taken: used.flatten().map(Into::into).collect(), next: 0, of_copies: HashMap::default() }
    }

    pub fn fresh(&mut self) -> String {
        loop {
            let id = format!("id{}", self.next);
            self.next += 1;
            if !self.taken.contains(&id) {
                return id;
            }
        }
    }

    fn of_copy(&mut self, old: &str) -> String {
        let new = self.of_copies.get(old).cloned().unwrap_or_else(|| self.fresh());
        self.of_copies.insert(old.into(), new.clone());
        new
    }
}

pub fn duplicate(template: Element, mut ids: Ids, name: &str) -> Result<String, Diagnostic> {
    copy(template, &mut ids, Some(name), Point::default())
}

/// Leaves out the edges whose ends are not pasted too, and numbers the names that the template has already.
pub fn paste(splicer: &mut Splicer, into: Element, mut ids: Ids, markup: &str, by: Point) -> Result<(), Diagnostic> {
    let name_of = |node: Element| Some(node.child("name")?.word()?.text);
    let mut names: HashSet<String> = nodes(into).filter_map(name_of).collect();
    let pasted = with_root(&format!("<nta>{markup}</nta>"), |pasted| {
        let ends: HashSet<&str> = nodes(pasted).map(id).collect();
        let has_end = |edge, tag| reference(edge, tag).is_some_and(|end| ends.contains(end));
        for tag in ["location", "branchpoint", "transition"] {
            let mut copies = Vec::new();
            for element in pasted.children(tag) {
                if tag != "transition" || has_end(element, "source") && has_end(element, "target") {
                    let name = name_of(element).map(|name| unused(name, &mut names));
                    copies.push(splicer.with_line_ends(&copy(element, &mut ids, name.as_deref(), by)?));
                }
            }
            splicer.insert(into, tag, copies);
        }
        Ok(ends.len())
    });
    if pasted.is_ok_and(|count| count > 0) { Ok(()) } else { Err(refusal("the clipboard holds no locations")) }
}

fn unused(name: String, taken: &mut HashSet<String>) -> String {
    let mut numbered = (2..).map(|number| format!("{name}_{number}"));
    let free = if taken.contains(&name) { numbered.find(|one| !taken.contains(one)) } else { None };
    let name = free.unwrap_or(name);
    taken.insert(name.clone());
    name
}

fn copy(original: Element, ids: &mut Ids, name: Option<&str>, by: Point) -> Result<String, Diagnostic> {
    let mut splicer = Splicer::new(original);
    for element in original.node.descendants().filter(|node| node.is_element()).map(|node| Element { node, ..original })
    {
        for attribute in ["id", "ref"] {
            let new = element.node.attribute(attribute).map(|old| ids.of_copy(old));
            splicer.set_attribute(element, attribute, new.as_deref());
        }
        if let Some(Point { x, y }) = position(element) {
            splicer.set_position(element, Point { x: x.saturating_add(by.x), y: y.saturating_add(by.y) });
        }
    }
    if let Some((element, name)) = original.child("name").zip(name) {
        splicer.set_text(element, name);
    }
    splicer.finish(original.node.range())
}
