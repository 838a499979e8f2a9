//! Reads XML, with errors and attribute values that know their places in the file.

use fusee_core::{Diagnostic, FileId, Span};
use roxmltree::{Attribute, Error, ParsingOptions};

use crate::{Fragment, MAX_DEPTH, too_deep};

pub const CDATA: (&str, &str) = ("<![CDATA[", "]]>");

/// A DTD is accepted, but never fetched.
pub fn parse(text: &str, file: FileId) -> Result<roxmltree::Document<'_>, Diagnostic> {
    if let Some(offset) = excessive_nesting(text) {
        return Err(too_deep(Span::new(file, offset..offset + 1)));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        if matches!(error, Error::UnexpectedEndOfStream | Error::UnclosedRootNode | Error::NoRootNode) {
            let error = Diagnostic::error("xml", "the file ends before its XML is complete");
            return error.at(end_of(text, file)).hint("it may have been cut short");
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
pub fn markup_length(text: &str) -> usize {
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
pub fn referenced_length(reference: &str) -> usize {
    let code = match reference.strip_prefix("#x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => reference.strip_prefix('#').and_then(|digits| digits.parse().ok()),
    };
    code.and_then(char::from_u32).map_or(1, char::len_utf8)
}

/// Where a text ends, without its last blanks.
pub fn end_of(text: &str, file: FileId) -> Span {
    let end = text.trim_end().len();
    Span::new(file, end..end)
}

/// `text` is that of the whole file.
pub fn value_of(attribute: Attribute, text: &str, file: FileId) -> Fragment {
    let bytes = attribute.range_value();
    let mut fragment = Fragment::new(attribute.value(), Span::new(file, bytes.clone()));
    let (mut in_file, mut in_value) = (bytes.start, 0);
    while let Some(plain) = text[in_file..bytes.end].find(['&', '\r']) {
        let rest = &text[in_file + plain..bytes.end];
        let (read, written) = match rest.starts_with('&') {
            true => rest.find(';').map_or((1, 1), |last| (last + 1, referenced_length(&rest[1..last]))),
            false => (1 + usize::from(rest.starts_with("\r\n")), 1),
        };
        in_file += plain + read;
        in_value += plain + written;
        fragment.anchor(in_value, in_file);
    }
    fragment
}
