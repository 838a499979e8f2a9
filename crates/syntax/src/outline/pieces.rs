//! The tokens and comments of a file, in their order, and the blocks that they form.

use std::ops::{Deref, Range};

use fusee_core::Span;

use crate::{Fragment, Kind, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Word,
    Number,
    Text,
    Symbol,
    /// One line of it.
    Comment,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub shape: Shape,
    pub text: String,
    pub span: Span,
    /// How many line ends lie between it and the piece before it.
    pub breaks: u32,
    pub spaced: bool,
    /// Whether it is the first of its fragment, and so has nothing to do with those before it.
    pub is_first: bool,
}

#[derive(Clone, Default)]
pub struct Pieces {
    all: Vec<Piece>,
    /// In the order of their starts.
    blocks: Vec<Span>,
}

impl Deref for Pieces {
    type Target = [Piece];

    fn deref(&self) -> &[Piece] {
        &self.all
    }
}

impl Piece {
    /// How it changes the number of open brackets.
    pub fn nesting(&self) -> isize {
        match &*self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

impl Pieces {
    /// The tokens are slices of the fragment's text. What a lexer has skipped, other than blanks, is a comment.
    pub fn read<'a>(&mut self, fragment: &'a Fragment, tokens: impl IntoIterator<Item = Token<'a>>) {
        let (text, first) = (fragment.text(), self.all.len());
        let bytes = |part: &str| {
            let start = part.as_ptr().addr() - text.as_ptr().addr();
            start..start + part.len()
        };
        let mut end = 0;
        let mut push = |shape, bytes: Range<usize>| {
            let gap = &text[std::mem::replace(&mut end, bytes.end)..bytes.start];
            let (is_first, spaced) = (self.all.len() == first, !gap.is_empty());
            let breaks = gap.matches('\n').count().max(gap.matches('\r').count()) as u32;
            let (text, span) = (text[bytes.clone()].into(), fragment.span_of(bytes));
            self.all.push(Piece { shape, text, span, breaks, spaced, is_first });
        };
        let mut passed = 0;
        for token in tokens.into_iter().map(Some).chain([None]) {
            let own = token.map_or(text.len()..text.len(), |token| bytes(token.text));
            let Some(gap) = text.get(passed..own.start) else { continue };
            let lines = gap.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
            lines.for_each(|line| push(Shape::Comment, bytes(line)));
            passed = own.end;
            match token.map(|token| token.kind) {
                Some(Kind::Word) => push(Shape::Word, own),
                Some(Kind::Integer | Kind::Real) => push(Shape::Number, own),
                Some(Kind::Text) => push(Shape::Text, own),
                Some(Kind::Symbol | Kind::Stray(_)) => push(Shape::Symbol, own),
                Some(Kind::End) | None => {}
            }
        }
        let mut open = Vec::new();
        for piece in &self.all[first..] {
            if piece.text == "{" {
                open.push(self.blocks.len());
                self.blocks.push(Span { end: fragment.span().end, ..piece.span });
            } else if let Some(block) = open.pop_if(|_| piece.text == "}") {
                self.blocks[block].end = piece.span.start;
            }
        }
    }

    /// For a block without braces. It starts after those so far.
    pub fn add_block(&mut self, block: Span) {
        self.blocks.push(block);
    }

    pub fn block_around(&self, span: Span) -> Option<Span> {
        let earlier = &self.blocks[..self.blocks.partition_point(|block| block.start <= span.start)];
        earlier.iter().rev().find(|block| block.end >= span.end).copied()
    }

    pub fn block_after(&self, span: Span) -> Option<Span> {
        self.blocks.get(self.blocks.partition_point(|block| block.start < span.end)).copied()
    }

    /// The pieces from this offset on.
    pub fn after(&self, offset: u32) -> &[Piece] {
        &self.all[self.all.partition_point(|piece| piece.span.start < offset)..]
    }

    /// Where the statement or expression that starts at `offset` ends: at one of `ends` outside brackets, or with
    /// the brackets around it.
    pub fn end_of(&self, offset: u32, ends: &[&str]) -> u32 {
        let (mut open, pieces) = (0, self.after(offset));
        for (position, piece) in pieces.iter().enumerate() {
            open += piece.nesting();
            let goes_on = pieces.get(position + 1).is_some_and(|next| next.text == "else");
            if piece.is_first || open < 0 || open == 0 && ends.contains(&&*piece.text) && !goes_on {
                return piece.span.start - u32::from(piece.is_first);
            }
        }
        u32::MAX
    }
}
