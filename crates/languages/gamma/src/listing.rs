//! The formulas of a `.gpd` file, for editing.

use fusee_core::{Listed, Listing, Sources, line_end};
use fusee_syntax::{Kind, Token};

use crate::{lexer, parser};

pub struct PropertyListing;

fn unquoted(quoted: &str) -> String {
    let parts = quoted[1..quoted.len() - 1].split("\\\\").map(|part| part.replace("\\\"", "\"").replace("\r\n", "\n"));
    parts.collect::<Vec<_>>().join("\\")
}

impl Listing for PropertyListing {
    fn read(&self, text: &str) -> Result<Vec<Listed>, String> {
        let mut sources = Sources::default();
        let file = sources.add("", text);
        let head = parser::property_head(&sources, file).map_err(|error| error.message)?;
        let tokens: Vec<Token> = lexer::tokens(text, file).collect();
        let listed = |piece: Vec<Token>| {
            let bytes = piece[0].span.to(piece[piece.len() - 1].span).bytes();
            let mut before = &tokens[..tokens.partition_point(|token| token.span < piece[0].span)];
            let (mut start, mut comments) = (bytes.start, Vec::new());
            while let [earlier @ .., at, _, comment, _] = before
                && at.text == "@"
                && comment.kind == Kind::Text
            {
                comments.insert(0, unquoted(comment.text));
                (start, before) = (at.span.start as usize, earlier);
            }
            let formula = text[bytes.clone()].replace("\r\n", "\n");
            Listed { bytes: start..bytes.end, formula, comment: comments.join("\n"), ..Listed::default() }
        };
        Ok(parser::cut(text, &tokens[head.length..]).into_iter().map(listed).collect())
    }

    fn write(&self, text: &str, _: Option<&Listed>, formula: &str, comment: &str) -> String {
        let quoted = |line: &str| format!("@ (\"{}\")\n", line.replace('\\', "\\\\").replace('"', "\\\""));
        (comment.lines().map(quoted).collect::<String>() + formula).replace('\n', line_end(text))
    }
}
