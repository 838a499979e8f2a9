//! A declaration as it was written, and its comment.

use super::{Outline, Piece, Shape, Sort, SymbolId};

const MOST_PIECES: usize = 80;

fn joined(pieces: &[Piece]) -> String {
    let code = pieces.iter().filter(|piece| piece.shape != Shape::Comment);
    let text: String = code.flat_map(|piece| [if piece.spaced { " " } else { "" }, &piece.text]).collect();
    text.trim_start().into()
}

fn starts_line(piece: &Piece) -> bool {
    piece.breaks > 0 || piece.is_first
}

/// How many pieces from a name on belong to the head of its declaration.
fn head_length(pieces: &[Piece]) -> usize {
    let mut open = 0;
    for (position, pair) in pieces.windows(2).enumerate() {
        let (last, piece) = (&*pair[0].text, &pair[1]);
        let is_body = piece.text == "{" && !matches!(last, "=" | ":=" | ":" | "enum" | "record" | "of")
            || piece.text == "[" && pieces.get(position + 2).is_some_and(|next| next.text == "port");
        let is_next = matches!(&*piece.text, "," | ";") || piece.breaks > 0 && !matches!(last, "=" | ":=" | ":");
        if piece.is_first || open == 0 && (is_body || is_next || piece.nesting() < 0) {
            return position + 1;
        }
        open += piece.nesting();
    }
    pieces.len()
}

fn without_marks(comment: &Piece) -> &str {
    let text = comment.text.trim_end_matches("*/").trim_end_matches("--/");
    text.trim_start_matches(['/', '*', '-', '#']).trim()
}

impl Outline {
    /// The pieces before a symbol's name, and those from it on.
    fn around(&self, id: SymbolId) -> Option<(&[Piece], &[Piece])> {
        let (span, pieces) = (self[id].span, self.pieces(self[id].span.file));
        let position = pieces.binary_search_by_key(&span.start, |piece| piece.span.start).ok()?;
        (self[id].sort != Sort::File).then(|| pieces.split_at(position))
    }

    /// On one line, and without a body.
    pub fn signature(&self, id: SymbolId) -> String {
        let Some((before, rest)) = self.around(id) else { return self[id].name.clone() };
        let front = self[id].front.map_or(&[][..], |front| {
            let position = |offset| before.partition_point(|piece| piece.span.start < offset);
            &before[position(front.start)..position(front.end)]
        });
        let length = head_length(&rest[..rest.len().min(MOST_PIECES)]);
        let cut = if length == MOST_PIECES { " …" } else { "" };
        format!("{} {}{cut}", joined(front), joined(&rest[..length])).trim_start().into()
    }

    /// The comment at the end of its line, or else the one just above that line.
    pub fn comment(&self, id: SymbolId) -> Option<String> {
        if self[id].remark.is_some() {
            return self[id].remark.clone();
        }
        let (before, rest) = self.around(id)?;
        let is_comment = |piece: &&Piece| piece.shape == Shape::Comment;
        let mut lines: Vec<_> = rest[1..].iter().take_while(|piece| !starts_line(piece)).filter(is_comment).collect();
        if lines.is_empty() && self[id].sort != Sort::Parameter {
            let mut earlier = before.iter().chain(&rest[..1]).rev().skip_while(|piece| !starts_line(piece));
            let mut below = earlier.next()?;
            for piece in earlier.take_while(|piece| is_comment(piece) && starts_line(piece)) {
                if below.breaks != 1 || below.is_first {
                    break;
                }
                lines.insert(0, piece);
                below = piece;
            }
        }
        let text = lines.into_iter().map(without_marks).collect::<Vec<_>>().join("\n");
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }
}
