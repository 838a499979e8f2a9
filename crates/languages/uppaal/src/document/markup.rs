//! XML elements whose text and attributes know their places in the file.

use fusee_core::{FileId, Span};
use fusee_syntax::Fragment;
use fusee_syntax::xml::{CDATA, markup_length, referenced_length};
use roxmltree::Node;

use crate::tree::Name;

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub file: FileId,
}

impl<'a> Element<'a> {
    pub fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn children(self, tag: &'static str) -> impl Iterator<Item = Self> {
        self.node.children().map(move |node| Self { node, ..self }).filter(move |child| child.tag() == tag)
    }

    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn child(self, tag: &'static str) -> Option<Self> {
        self.children(tag).next()
    }

    /// The opening tag.
    pub fn span(self) -> Span {
        let start = self.node.range().start;
        Span::new(self.file, start..start + markup_length(&self.source()[start..]))
    }

    pub fn end_span(self) -> Span {
        let end = self.node.range().end;
        Span::new(self.file, end - 1..end)
    }

    pub fn attribute(self, name: &str) -> Option<Name> {
        let attribute = self.node.attribute_node(name)?;
        Some(Name { text: attribute.value().into(), span: Span::new(self.file, attribute.range()) })
    }

    /// Its text without the blanks around it, unless that is empty.
    pub fn word(self) -> Option<Name> {
        let fragment = self.text();
        let (text, end) = (fragment.text().trim(), fragment.text().trim_end().len());
        (!text.is_empty()).then(|| Name { text: text.into(), span: fragment.span_of(end - text.len()..end) })
    }

    pub fn text(self) -> Fragment {
        let text: String = self.node.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect();
        let (start, end) = (self.span().end as usize, self.node.range().end);
        let end = self.source()[start..end].rfind('<').map_or(end, |closing| start + closing);
        let mut fragment = Fragment::new(text, Span::new(self.file, start..end));
        let (mut in_file, mut in_text, mut verbatim) = (start, 0, false);
        while let Some(plain) = self.source()[in_file..end].find(['&', '<', ']', '\r']) {
            let rest = &self.source()[in_file + plain..end];
            let (read, written) = if rest.starts_with("\r\n") {
                (2, 1)
            } else if let Some(mark) = Some(if verbatim { CDATA.1 } else { CDATA.0 }).filter(|it| rest.starts_with(it))
            {
                verbatim = !verbatim;
                (mark.len(), 0)
            } else if verbatim || rest.starts_with([']', '\r']) {
                (1, 1)
            } else if rest.starts_with('<') {
                (markup_length(rest), 0)
            } else {
                rest.find(';').map_or((1, 1), |last| (last + 1, referenced_length(&rest[1..last])))
            };
            if written == 0 {
                fragment.anchor(in_text + plain, in_file + plain);
            }
            in_file += plain + read;
            in_text += plain + written;
            if read != written {
                fragment.anchor(in_text, in_file);
            }
        }
        fragment
    }

    fn source(self) -> &'a str {
        self.node.document().input_text()
    }
}
