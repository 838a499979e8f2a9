//! Small changes to the bytes of XML, in the style of the file.

use std::ops::Range;

use fusee_core::{Diagnostic, FileId};

use super::{Point, position, refusal};
use crate::document::markup::Element;

/// Whichever of these an element can have as children, UPPAAL's DTD wants them in this order.
const ORDER: &str = "imports name parameter declaration template lsc instantiation system queries \
                     location branchpoint init transition source target label urgent committed nail";

pub struct Splicer<'a> {
    source: &'a str,
    line_end: &'static str,
    /// One level.
    indentation: &'a str,
    splices: Vec<(Range<usize>, String)>,
}

impl<'a> Splicer<'a> {
    pub fn new(root: Element<'a>) -> Self {
        let source = root.node.document().input_text();
        let indentation = root.elements().next().map_or("\t", |first| lead(first).trim_start_matches(['\r', '\n']));
        Self { source, line_end: fusee_core::line_end(source), indentation, splices: Vec::new() }
    }

    /// These bytes of the source, which hold all the changes, as they are afterwards.
    pub fn finish(mut self, bytes: Range<usize>) -> Result<String, Diagnostic> {
        self.splices.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut done) = (String::new(), bytes.start);
        let kept = |range| self.source.get(range).ok_or_else(|| refusal("this can only be changed in the XML text"));
        for (range, new) in &self.splices {
            text.extend([kept(done..range.start)?, new.as_str()]);
            done = range.end;
        }
        Ok(text + kept(done..bytes.end)?)
    }

    pub fn replace(&mut self, bytes: Range<usize>, markup: String) {
        self.splices.push((bytes, markup));
    }

    pub fn with_line_ends(&self, markup: &str) -> String {
        markup.replace("\r\n", "\n").replace('\n', self.line_end)
    }

    pub fn escaped(&self, text: &str) -> String {
        self.with_line_ends(&fusee_core::xml_escaped(text))
    }

    pub fn quoted(&self, value: &str) -> String {
        format!("\"{}\"", self.escaped(value).replace('"', "&quot;"))
    }

    /// What stands before each child: a line end and the indentation, unless the file does without.
    pub fn child_lead(&self, parent: Element) -> String {
        parent.elements().next().map_or_else(|| self.deeper(lead(parent)), |child| lead(child).into())
    }

    pub fn deeper(&self, lead: &str) -> String {
        if lead.is_empty() { String::new() } else { format!("{lead}{}", self.indentation) }
    }

    /// Adds elements of one kind, after those that the parent has.
    pub fn insert(&mut self, parent: Element, tag: &str, elements: impl IntoIterator<Item = String>) {
        let before = self.child_lead(parent);
        let markup: String = elements.into_iter().flat_map(|element| [before.clone(), element]).collect();
        if markup.is_empty() {
            return;
        }
        if !parent.node.has_children() {
            return self.fill(parent, markup + lead(parent));
        }
        let rank = |tag: &str| ORDER.split(' ').position(|known| known == tag);
        let previous = parent.elements().filter(|child| rank(child.tag()).is_some_and(|own| Some(own) <= rank(tag)));
        let offset = previous.last().map_or(parent.span().end as usize, |child| child.node.range().end);
        self.replace(offset..offset, markup);
    }

    /// For an element without content.
    fn fill(&mut self, element: Element, markup: String) {
        let end = element.span().end as usize;
        match self.source[..end].ends_with("/>") {
            true => self.replace(end - 2..end, format!(">{markup}</{}>", element.tag())),
            false => self.replace(end..end, markup),
        }
    }

    pub fn remove(&mut self, element: Element) {
        let bytes = element.node.range();
        self.replace(bytes.start - lead(element).len()..bytes.end, String::new());
    }

    pub fn set_attribute(&mut self, element: Element, name: &str, value: Option<&str>) {
        let written = value.map(|value| format!("{name}={}", self.quoted(value)));
        match (element.node.attribute_node(name), written) {
            (old, _) if old.map(|old| old.value()) == value => {}
            (Some(old), Some(written)) => self.replace(old.range(), written),
            (Some(old), None) => {
                self.replace(self.source[..old.range().start].trim_end().len()..old.range().end, String::new())
            }
            (None, written) => {
                let end = self.source[..element.span().end as usize].trim_end_matches(['>', '/']).trim_end().len();
                self.replace(end..end, format!(" {}", written.unwrap_or_default()));
            }
        }
    }

    pub fn set_position(&mut self, element: Element, to: Point) {
        if position(element) != Some(to) {
            self.set_attribute(element, "x", Some(&to.x.to_string()));
            self.set_attribute(element, "y", Some(&to.y.to_string()));
        }
    }

    /// Replaces only the part that differs, so that references, comments and CDATA sections around it stay.
    pub fn set_text(&mut self, element: Element, text: &str) {
        let old = element.text();
        if old.text() == text {
            return;
        }
        if !element.node.has_children() {
            return self.fill(element, self.escaped(text));
        }
        let start = shared_length(old.text().chars(), text.chars());
        let tail = shared_length(old.text()[start..].chars().rev(), text[start..].chars().rev());
        let (whole, part) = (old.span().bytes(), old.span_of(start..old.text().len() - tail).bytes());
        let new = &text[start..text.len() - tail];
        let is_faithful = |markup: &String| {
            let around = self.source.get(whole.start..part.start).zip(self.source.get(part.end..whole.end));
            around.is_some_and(|(before, after)| reads_as(&format!("<a>{before}{markup}{after}</a>"), text))
        };
        match [self.escaped(new), self.with_line_ends(new)].into_iter().find(is_faithful) {
            Some(markup) => self.replace(part, markup),
            None => self.replace(whole, self.escaped(text)),
        }
    }
}

fn shared_length(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(one, _)| one.len_utf8()).sum()
}

fn reads_as(markup: &str, text: &str) -> bool {
    let file = FileId::default();
    fusee_syntax::xml::parse(markup, file)
        .is_ok_and(|tree| Element { node: tree.root_element(), file }.text().text() == text)
}

/// The line end and the indentation before an element, if it starts its line.
fn lead<'a>(element: Element<'a>) -> &'a str {
    let before = &element.node.document().input_text()[..element.node.range().start];
    let line = before.trim_end_matches([' ', '\t']);
    line.strip_suffix("\r\n").or(line.strip_suffix('\n')).map_or("", |rest| &before[rest.len()..])
}
