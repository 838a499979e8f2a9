//! Types, and how their values lie in memory.

use std::fmt;
use std::sync::Arc;

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i32,
    pub high: i32,
}

impl Interval {
    pub const ALL: Self = Self::new(i32::MIN, i32::MAX);
    pub const BOOL: Self = Self::new(0, 1);

    pub const fn new(low: i32, high: i32) -> Self {
        Self { low, high }
    }

    #[inline]
    pub fn contains(self, value: i32) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn includes(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The part that lies in the other, or else the nearest value there.
    pub fn clamped(self, other: Self) -> Self {
        Self::new(self.low.clamp(other.low, other.high), self.high.clamp(other.low, other.high))
    }

    pub fn count(self) -> u64 {
        (i64::from(self.high) - i64::from(self.low) + 1).max(0) as u64
    }

    pub fn values(self) -> std::ops::RangeInclusive<i32> {
        self.low..=self.high
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} to {}", self.low, self.high)
    }
}

/// The type of a variable. A clock or a channel takes one cell, whose address is its identity.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Bool,
    Int(Interval),
    /// One of `size` interchangeable values. `set` tells one such type from another.
    Scalar {
        set: u32,
        size: i32,
    },
    Real,
    /// A hybrid clock is a continuous quantity that exact semantics leave out.
    Clock {
        hybrid: bool,
    },
    Channel {
        urgent: bool,
        broadcast: bool,
    },
    Array(Arc<Array>),
    Record(Arc<Record>),
}

#[derive(Debug, PartialEq)]
pub struct Array {
    /// An `Int` or a `Scalar`.
    pub index: Shape,
    pub indices: Interval,
    pub element: Shape,
    size: usize,
}

#[derive(Debug, PartialEq)]
pub struct Record {
    pub fields: Vec<Field>,
    size: usize,
}

#[derive(Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
    pub offset: usize,
}

impl Shape {
    pub fn array(index: Shape, element: Shape) -> Self {
        let indices = index.range().unwrap_or(Interval::new(0, 0));
        let size = (indices.count() as usize).saturating_mul(element.size());
        Shape::Array(Arc::new(Array { index, indices, element, size }))
    }

    pub fn record(members: impl IntoIterator<Item = (String, Shape)>) -> Self {
        let mut record = Record { fields: Vec::new(), size: 0 };
        for (name, shape) in members {
            let offset = record.size;
            record.size = offset.saturating_add(shape.size());
            record.fields.push(Field { name, shape, offset });
        }
        Shape::Record(Arc::new(record))
    }

    /// In cells.
    pub fn size(&self) -> usize {
        match self {
            Shape::Real => 2,
            Shape::Array(array) => array.size,
            Shape::Record(record) => record.size,
            _ => 1,
        }
    }

    /// The values of a type that fits one integer.
    pub fn range(&self) -> Option<Interval> {
        match *self {
            Shape::Bool => Some(Interval::BOOL),
            Shape::Int(range) => Some(range),
            Shape::Scalar { size, .. } => Some(Interval::new(0, size - 1)),
            _ => None,
        }
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Shape::Array(_) | Shape::Record(_))
    }

    /// Whether some leaf passes `test`. Each array is asked about once, whatever its length.
    pub fn has(&self, test: &impl Fn(&Shape) -> bool) -> bool {
        match self {
            Shape::Array(array) => array.element.has(test),
            Shape::Record(record) => record.fields.iter().any(|field| field.shape.has(test)),
            leaf => test(leaf),
        }
    }

    /// Visits each leaf with its offset, counted from `start`.
    pub fn leaves<'a>(&'a self, start: usize, visit: &mut impl FnMut(usize, &'a Shape)) {
        match self {
            Shape::Array(array) => {
                let stride = array.element.size();
                (0..array.indices.count() as usize).for_each(|at| array.element.leaves(start + at * stride, visit));
            }
            Shape::Record(record) => {
                record.fields.iter().for_each(|field| field.shape.leaves(start + field.offset, visit));
            }
            leaf => visit(start, leaf),
        }
    }

    /// Spells the way to the leaf at `offset`, such as `[2].next`.
    pub fn path_to(&self, offset: usize) -> String {
        match self {
            Shape::Array(array) => {
                let stride = array.element.size();
                let index = i64::from(array.indices.low) + (offset / stride) as i64;
                format!("[{index}]{}", array.element.path_to(offset % stride))
            }
            Shape::Record(record) => {
                let field = &record.fields[record.fields.partition_point(|field| field.offset <= offset) - 1];
                format!(".{}{}", field.name, field.shape.path_to(offset - field.offset))
            }
            _ => String::new(),
        }
    }
}
