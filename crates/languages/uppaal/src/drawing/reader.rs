//! From XML to a drawing.

use fusee_core::Diagnostic;

use super::{Drawing, Edge, Extent, Field, Label, Node, Template, id, labels, nodes, position, reference, with_root};
use crate::document::markup::Element;

/// Only the XML has to be right. Its labels and declarations may hold anything.
pub fn read(text: &str) -> Result<Drawing, Diagnostic> {
    let reader = Reader::new(text);
    with_root(text, |root| {
        Ok(Drawing {
            declaration: reader.part(root, "declaration"),
            templates: root.children("template").map(|template| reader.template(template)).collect(),
            instantiation: root.child("instantiation").map(|element| reader.field(element)),
            system: reader.part(root, "system"),
        })
    })
}

struct Reader {
    /// The end of each character beyond ASCII, in bytes and in UTF-16 units.
    wide: Vec<(usize, usize)>,
}

impl Reader {
    fn new(text: &str) -> Self {
        let (mut wide, mut surplus) = (Vec::new(), 0);
        for (start, character) in text.char_indices().filter(|(_, character)| !character.is_ascii()) {
            let end = start + character.len_utf8();
            surplus += character.len_utf8() - character.len_utf16();
            wide.push((end, end - surplus));
        }
        Self { wide }
    }

    fn units(&self, byte: usize) -> usize {
        let passed = &self.wide[..self.wide.partition_point(|&(end, _)| end <= byte)];
        passed.last().map_or(byte, |&(end, units)| units + byte - end)
    }

    fn range(&self, element: Element) -> Extent {
        let bytes = element.node.range();
        Extent { from: self.units(bytes.start), to: self.units(bytes.end) }
    }

    fn field(&self, element: Element) -> Field {
        let fragment = element.text();
        let (text, mut anchors, mut in_text) = (fragment.text(), Vec::<(usize, usize)>::new(), 0);
        for (byte, character) in text.char_indices().chain([(text.len(), ' ')]) {
            let in_file = self.units(fragment.span_of(byte..byte).start as usize);
            if anchors.last().is_none_or(|&(from, to)| to + in_text - from != in_file) {
                anchors.push((in_text, in_file));
            }
            in_text += character.len_utf16();
        }
        Field { text: text.into(), anchors, range: self.range(element) }
    }

    fn part(&self, owner: Element, tag: &'static str) -> Field {
        let missing = || Field { anchors: vec![(0, self.units(owner.span().end as usize))], ..Field::default() };
        owner.child(tag).map_or_else(missing, |element| self.field(element))
    }

    fn template(&self, element: Element) -> Template {
        Template {
            name: self.part(element, "name"),
            parameter: self.part(element, "parameter"),
            declaration: self.part(element, "declaration"),
            nodes: nodes(element).map(|node| self.node(node)).collect(),
            edges: element.children("transition").map(|edge| self.edge(edge)).collect(),
            initial: reference(element, "init").map(Into::into),
            range: self.range(element),
        }
    }

    fn node(&self, element: Element) -> Node {
        Node {
            id: id(element).into(),
            is_branchpoint: element.tag() == "branchpoint",
            is_urgent: element.child("urgent").is_some(),
            is_committed: element.child("committed").is_some(),
            at: position(element),
            color: color(element),
            labels: self.labels(element),
            range: self.range(element),
        }
    }

    fn edge(&self, element: Element) -> Edge {
        Edge {
            source: reference(element, "source").unwrap_or_default().into(),
            target: reference(element, "target").unwrap_or_default().into(),
            nails: element.children("nail").filter_map(position).collect(),
            color: color(element),
            labels: self.labels(element),
            range: self.range(element),
        }
    }

    fn labels(&self, owner: Element) -> Vec<Label> {
        let label =
            |(kind, label): (&str, _)| Label { kind: kind.into(), field: self.field(label), at: position(label) };
        labels(owner).into_iter().map(label).collect()
    }
}

/// Anything but `#rrggbb` is left out, since it ends up in a style.
fn color(element: Element) -> Option<String> {
    let color = element.node.attribute("color")?;
    let digits = color.strip_prefix('#')?;
    (digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then(|| color.into())
}
