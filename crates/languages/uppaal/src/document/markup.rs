//! XML elements whose text and attributes know their places in the file.

use fusee_core::{Diagnostic, FileId, Span};
use fusee_syntax::{Fragment, MAX_DEPTH, too_deep};
use roxmltree::{Error, Node, ParsingOptions};

use crate::tree::Name;

const CDATA: (&str, &str) = ("<![CDATA[", "]]>");

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub file: FileId,
}

/// A DTD is accepted, but never fetched.
pub fn parse(text: &str, file: FileId) -> Result<roxmltree::Document<'_>, Diagnostic> {
    if let Some(offset) = excessive_nesting(text) {
        return Err(too_deep(Span::new(file, offset..offset + 1)));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        if matches!(error, Error::UnexpectedEndOfStream | Error::UnclosedRootNode | Error::NoRootNode) {
            let error = Diagnostic::error("xml", "the file ends before its XML is complete");
            return error.at(super::end_of(text, file)).hint("it may have been cut short");
        }
        let position = error.pos();
        let line: usize = text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
        let offset = line + text[line..].chars().take(position.col as usize - 1).map(char::len_utf8).sum::<usize>();
        let reason = error.to_string().replace(&format!(" at {position}"), "");
        Diagnostic::error("xml", format!("this is not well-formed XML: {reason}"))
            .at(Span::new(file, offset..offset + 1))
            .hint("inside a label, `<` is written `&lt;` and `&` is written `&amp;`")
    })
}

/// The XML parser recurses, so it must not meet elements that nest without end.
fn excessive_nesting(text: &str) -> Option<usize> {
    let (mut depth, mut offset) = (0usize, 0);
    loop {
        offset += text[offset..].find('<')?;
        let markup = &text[offset..][..markup_length(&text[offset..])];
        if markup.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !markup.starts_with("<!") && !markup.starts_with("<?") && !markup.ends_with("/>") {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return Some(offset);
        }
        offset += markup.len();
    }
}

/// The length of the tag, comment or CDATA section with which `text` starts.
fn markup_length(text: &str) -> usize {
    if let Some((_, close)) = [("<!--", "-->"), ("<?", "?>"), CDATA].iter().find(|(open, _)| text.starts_with(open)) {
        return text.find(close).map_or(text.len(), |end| end + close.len());
    }
    let mut quote = None;
    for (offset, byte) in text.bytes().enumerate().skip(1) {
        match (quote, byte) {
            // No tag holds this, not even in quotes; a DTD may, and what follows it there counts too.
            (_, b'<') => return offset,
            (None, b'>') => return offset + 1,
            (None, b'"' | b'\'') => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    text.len()
}

/// The length in UTF-8 of what a reference such as `lt` or `#x3c` stands for.
fn referenced_length(reference: &str) -> usize {
    let code = match reference.strip_prefix("#x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => reference.strip_prefix('#').and_then(|digits| digits.parse().ok()),
    };
    code.and_then(char::from_u32).map_or(1, char::len_utf8)
}

impl<'a> Element<'a> {
    pub fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn children(self, tag: &'static str) -> impl Iterator<Item = Self> {
        self.node.children().map(move |node| Self { node, ..self }).filter(move |child| child.tag() == tag)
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
