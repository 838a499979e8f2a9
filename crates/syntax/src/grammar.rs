//! Precedence parsing, and other loops that every recursive-descent parser has.

use crate::{Cursor, Parsed};

/// How an infix operator holds its operands. Higher levels bind tighter.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub level: u8,
    /// The loosest operator that its right operand may hold without parentheses.
    pub right: u8,
}

impl Binding {
    pub const fn left(level: u8) -> Self {
        Self { level, right: level + 1 }
    }

    pub const fn right(level: u8) -> Self {
        Self { level, right: level }
    }
}

pub trait Grammar<'a>: Sized {
    type Tree;
    type Operator;

    fn cursor(&mut self) -> &mut Cursor<'a>;

    /// Parses an atom with its prefix and postfix operators.
    fn operand(&mut self) -> Parsed<Self::Tree>;

    /// The infix operator that comes next, if one does.
    fn infix(&self) -> Option<(Self::Operator, Binding)>;

    /// Parses the operator and its right operand, with [`Grammar::tree`] at level `right`. It must call
    /// [`Cursor::deepen`] if `left` becomes the child of a new node.
    fn extend(&mut self, left: Self::Tree, operator: Self::Operator, right: u8) -> Parsed<Self::Tree>;

    /// Parses an expression whose operators are at level `loosest` or tighter.
    fn tree(&mut self, loosest: u8) -> Parsed<Self::Tree> {
        self.nested(|this| {
            let mut left = this.operand()?;
            while let Some((operator, binding)) = this.infix().filter(|(_, binding)| binding.level >= loosest) {
                left = this.extend(left, operator, binding.right)?;
            }
            Ok(left)
        })
    }

    /// Parses one level further down, and fails if that is too deep.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let cursor = self.cursor();
        cursor.depth += 1;
        let outer_reach = std::mem::replace(&mut cursor.reach, cursor.depth);
        let result = cursor.check_depth().and_then(|()| parse(self));
        let cursor = self.cursor();
        cursor.depth -= 1;
        cursor.reach = cursor.reach.max(outer_reach);
        result
    }

    /// Parses one item or more, with commas between them.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.cursor().eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Parses something between two tokens, such as parentheses.
    fn between<T>(&mut self, open: &str, close: &str, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.cursor().expect(open)?;
        let result = inner(self)?;
        self.cursor().expect(close)?;
        Ok(result)
    }
}
