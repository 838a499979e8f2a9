//! The tokens of all the texts in an XML file.

use fusee_core::{FileId, Span};
use fusee_syntax::outline::Pieces;

use super::markup::Element;
use super::xml::REMARKS;
use crate::lexer;

/// Each template and each transition is a block. There are none if the XML is malformed.
pub fn pieces(text: &str, file: FileId) -> Pieces {
    let mut pieces = Pieces::default();
    let Ok(tree) = fusee_syntax::xml::parse(text, file) else { return pieces };
    for element in tree.descendants().map(|node| Element { node, file }) {
        match element.tag() {
            _ if element.node.ancestors().skip(1).any(|outer| is_text(outer.tag_name().name())) => {}
            "template" | "transition" => pieces.add_block(Span::new(file, element.node.range())),
            "label" if REMARKS.contains(&element.node.attribute("kind").unwrap_or_default()) => {}
            tag if is_text(tag) => {
                let fragment = element.text();
                pieces.read(&fragment, lexer::tokens(&fragment));
            }
            _ => {}
        }
    }
    pieces
}

fn is_text(tag: &str) -> bool {
    matches!(tag, "declaration" | "parameter" | "name" | "label" | "instantiation" | "system" | "formula")
}
