//! The queries of `.xml` and `.q` files, for editing.

use std::ops::Range;

use fusee_core::{FileId, Listed, Listing, line_end, lines_above};
use fusee_syntax::xml;
use roxmltree::Node;

use crate::lexer;

pub struct QueryFile;

impl Listing for QueryFile {
    fn read(&self, text: &str) -> Result<Vec<Listed>, String> {
        let mut previous = 0;
        let listed = |formula: Range<usize>| {
            let gap = std::mem::replace(&mut previous, formula.end)..formula.start;
            let block = text[gap.clone()].trim_end().strip_suffix("*/").and_then(|rest| rest.rsplit_once("/*"));
            let (start, comment) = match block {
                Some((before, comment)) => (gap.start + before.len(), comment.trim().replace("\r\n", "\n")),
                None => lines_above(text, gap, "//"),
            };
            Listed { bytes: start..formula.end, formula: text[formula].into(), comment, ..Listed::default() }
        };
        Ok(lexer::lines(text).into_iter().map(listed).collect())
    }

    fn write(&self, text: &str, _: Option<&Listed>, formula: &str, comment: &str) -> String {
        let comment = comment.replace("*/", "* /").replace("/*", "/ *");
        let above = if comment.is_empty() { comment } else { format!("/*\n{comment}\n*/\n") };
        above.replace('\n', line_end(text)) + formula
    }
}

/// Those inside a model.
pub struct EmbeddedQueries;

fn parse(text: &str) -> Result<roxmltree::Document<'_>, String> {
    xml::parse(text, FileId::default()).map_err(|error| error.message)
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl DoubleEndedIterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == tag)
}

fn queries<'a>(tree: &'a roxmltree::Document<'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    children(tree.root_element(), "queries").flat_map(|list| children(list, "query"))
}

fn text_of(query: Node, tag: &'static str) -> String {
    let parts = children(query, tag).take(1).flat_map(|child| child.descendants());
    parts.filter(Node::is_text).filter_map(|node| node.text()).collect::<String>().trim().into()
}

impl Listing for EmbeddedQueries {
    fn read(&self, text: &str) -> Result<Vec<Listed>, String> {
        let listed = |query: Node| Listed {
            bytes: query.range(),
            formula: text_of(query, "formula"),
            comment: text_of(query, "comment"),
            options: children(query, "option").chain(children(query, "expect")).map(|one| &text[one.range()]).collect(),
        };
        Ok(queries(&parse(text)?).map(listed).collect())
    }

    fn write(&self, text: &str, old: Option<&Listed>, formula: &str, comment: &str) -> String {
        let (tree, end) = (parse(text).ok(), line_end(text));
        let query = tree.iter().flat_map(queries).find(|query| old.is_some_and(|old| old.bytes == query.range()));
        let element =
            |tag: &str, inside: &str| format!("<{tag}>{}</{tag}>", fusee_core::xml_escaped(inside).replace('\n', end));
        let is_kept = |child: &Node| match child.tag_name().name() {
            "formula" | "comment" => false,
            // UPPAAL would show it as the answer to the new formula.
            "result" => old.is_some_and(|old| old.formula == formula),
            _ => !child.is_text(),
        };
        let kept = query.iter().flat_map(Node::children).filter(is_kept).map(|child| text[child.range()].to_string());
        let parts = [element("formula", formula), element("comment", comment)].into_iter().chain(kept);
        let opening = query.map(|query| &text[query.range().start..]).map(|rest| &rest[..xml::markup_length(rest)]);
        let opening = opening.filter(|tag| !tag.ends_with("/>")).unwrap_or("<query>");
        format!("{opening}{}{end}\t\t</query>", parts.map(|part| format!("{end}\t\t\t{part}")).collect::<String>())
    }

    fn add(&self, text: &str, entry: &str) -> Result<String, String> {
        let (tree, end) = (parse(text)?, line_end(text));
        let list = children(tree.root_element(), "queries").next_back();
        let whole = format!("<queries>{end}\t\t{entry}{end}\t</queries>");
        let (bytes, new) = match list.map(|list| (list, list.last_element_child())) {
            Some((_, Some(last))) => (last.range().end..last.range().end, format!("{end}\t\t{entry}")),
            Some((list, None)) if list.children().all(|child| child.is_text()) => (list.range(), whole),
            _ => {
                let last = tree.root_element().last_element_child().ok_or("the model is empty")?.range().end;
                (last..last, format!("{end}\t{whole}"))
            }
        };
        Ok([&text[..bytes.start], &new, &text[bytes.end..]].concat())
    }
}
