//! The values of expressions.

use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use fusee_circuit::{Aig, Lit, Role, Signal, Sort, words};
use fusee_core::Span;

use super::Outcome;
use super::integer::Integer;
use crate::limits;
use crate::tree::{Constant, Names};

#[derive(Clone)]
pub enum Value {
    Boolean(Lit),
    Integer(Integer),
    /// The bits are a position in the table.
    Listed(Arc<Table>, Vec<Lit>),
    Word(Word),
    Array(Arc<Array>),
    /// A position among the sets of the lowering, and the class of its members.
    Set(usize, Class),
}

#[derive(Clone)]
pub struct Word {
    pub bits: Vec<Lit>,
    pub signed: bool,
}

pub struct Array {
    pub first: i64,
    pub elements: Vec<Value>,
    /// The elements of all dimensions. Definitions can share arrays, and so double this at each step.
    size: usize,
}

/// As much of a type as decides whether values may meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Boolean,
    Integer,
    Symbolic,
    /// Integers and symbols.
    Mixed,
    Word {
        width: usize,
        signed: bool,
    },
    Array {
        first: i64,
        last: i64,
    },
}

impl Class {
    fn is_scalar(self) -> bool {
        matches!(self, Class::Integer | Class::Symbolic | Class::Mixed)
    }

    /// The class of a choice between the two.
    pub fn union(self, other: Self) -> Option<Self> {
        if self == other { Some(self) } else { (self.is_scalar() && other.is_scalar()).then_some(Class::Mixed) }
    }

    pub fn compares_with(self, other: Self) -> bool {
        self.union(other).is_some_and(|both| both == self || both == other)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Class::Boolean => write!(out, "a boolean"),
            Class::Integer => write!(out, "an integer"),
            Class::Symbolic => write!(out, "a symbol"),
            Class::Mixed => write!(out, "an integer or symbol"),
            Class::Word { width, signed: true } => write!(out, "a signed word[{width}]"),
            Class::Word { width, signed: false } => write!(out, "an unsigned word[{width}]"),
            Class::Array { first, last } => write!(out, "an array {first}..{last}"),
        }
    }
}

/// Distinct constants, in the order of their codes.
pub struct Table {
    pub constants: Vec<Constant>,
    positions: HashMap<Constant, i64>,
    pub class: Class,
    texts: OnceLock<Arc<[String]>>,
}

impl Table {
    pub fn new(listed: impl IntoIterator<Item = Constant>) -> Arc<Self> {
        let (mut constants, mut positions) = (Vec::new(), HashMap::default());
        for constant in listed {
            positions.entry(constant).or_insert_with(|| {
                constants.push(constant);
                constants.len() as i64 - 1
            });
        }
        let class = match constants.iter().filter(|constant| matches!(constant, Constant::Symbol(_))).count() {
            0 => Class::Integer,
            symbols if symbols == constants.len() => Class::Symbolic,
            _ => Class::Mixed,
        };
        Arc::new(Self { constants, positions, class, texts: OnceLock::new() })
    }

    pub fn position(&self, constant: Constant) -> Option<i64> {
        self.positions.get(&constant).copied()
    }

    pub fn texts(&self, names: &Names) -> &Arc<[String]> {
        let text = |constant: &Constant| match *constant {
            Constant::Integer(value) => value.to_string(),
            Constant::Symbol(name) => names.text(name).to_owned(),
        };
        self.texts.get_or_init(|| self.constants.iter().map(text).collect())
    }

    /// Each integer with its position.
    pub fn integers(&self) -> impl Iterator<Item = (i64, i64)> {
        self.constants.iter().zip(0..).filter_map(|(constant, position)| match *constant {
            Constant::Integer(value) => Some((value, position)),
            Constant::Symbol(_) => None,
        })
    }
}

impl Value {
    pub fn integer(value: i64) -> Self {
        Value::Integer(Integer::constant(value))
    }

    pub fn word(bits: Vec<Lit>, signed: bool) -> Self {
        Value::Word(Word { bits, signed })
    }

    pub(super) fn array(first: i64, elements: Vec<Value>, span: Span) -> Outcome<Self> {
        let size = elements.iter().map(|element| if let Value::Array(inner) = element { inner.size } else { 1 }).sum();
        limits::ARRAY_ELEMENTS.check(size, span)?;
        Ok(Value::Array(Arc::new(Array { first, elements, size })))
    }

    /// For a set, that of its members.
    pub fn class(&self) -> Class {
        match self {
            Value::Boolean(_) => Class::Boolean,
            Value::Integer(_) => Class::Integer,
            Value::Listed(table, _) => table.class,
            Value::Word(word) => Class::Word { width: word.bits.len(), signed: word.signed },
            Value::Array(array) => {
                Class::Array { first: array.first, last: array.first + array.elements.len() as i64 - 1 }
            }
            Value::Set(_, class) => *class,
        }
    }

    /// None unless it is an array.
    pub fn elements(&self) -> &[Value] {
        if let Value::Array(array) = self { &array.elements } else { &[] }
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Value::Set(..))
    }

    /// What it is, for a message.
    pub fn describe(&self) -> String {
        if self.is_set() { "a set".into() } else { self.class().to_string() }
    }

    pub fn as_integer(&self, aig: &mut Aig) -> Option<Integer> {
        match self {
            Value::Integer(integer) => Some(integer.clone()),
            Value::Listed(table, bits) if table.class == Class::Integer => {
                let options: Vec<Integer> = table.integers().map(|(value, _)| Integer::constant(value)).collect();
                Some(Integer::one_of(aig, &options, |aig, codes| words::select(aig, bits, codes)))
            }
            _ => None,
        }
    }

    /// Nothing for a set or an array.
    pub fn signal(&self, name: String, role: Role, names: &Names) -> Option<Signal> {
        let (sort, bits) = match self {
            Value::Boolean(lit) => (Sort::Boolean, vec![*lit]),
            Value::Integer(integer) => (Sort::Integer(integer.offset), integer.bits.clone()),
            Value::Listed(table, bits) => (Sort::Enumeration(table.texts(names).clone()), bits.clone()),
            Value::Word(word) => (Sort::Word { signed: word.signed }, word.bits.clone()),
            Value::Array(_) | Value::Set(..) => return None,
        };
        Some(Signal { name, role, sort, bits })
    }
}
