//! The types of variables, and how their values are written in bits.

use std::sync::Arc;

use fusee_circuit::{Aig, Lit, words};

use super::integer::Integer;
use super::value::{Class, Table, Value};
use crate::tree::{Constant, Names};

/// The values have the codes from 0 up, one each.
#[derive(Clone)]
pub enum Domain {
    Boolean,
    Range(i64, i64),
    Listed(Arc<Table>),
    Word { width: usize, signed: bool },
}

impl Domain {
    /// Nothing for a word, whose codes are all in use.
    pub fn greatest_code(&self) -> Option<u64> {
        match self {
            Domain::Boolean => Some(1),
            Domain::Range(low, high) => Some(high.abs_diff(*low)),
            Domain::Listed(table) => Some(table.constants.len() as u64 - 1),
            Domain::Word { .. } => None,
        }
    }

    pub fn width(&self) -> usize {
        if let Domain::Word { width, .. } = self { *width } else { self.greatest_code().map_or(0, words::width_for) }
    }

    pub fn class(&self) -> Class {
        match *self {
            Domain::Boolean => Class::Boolean,
            Domain::Range(..) => Class::Integer,
            Domain::Listed(ref table) => table.class,
            Domain::Word { width, signed } => Class::Word { width, signed },
        }
    }

    /// As it is declared, for a message.
    pub fn describe(&self, names: &Names) -> String {
        match self {
            Domain::Range(low, high) => format!("{low}..{high}"),
            Domain::Listed(table) if table.constants.len() <= 8 => format!("{{{}}}", table.texts(names).join(", ")),
            Domain::Listed(table) => format!("{{{}, ...}}", table.texts(names)[..3].join(", ")),
            _ => self.class().to_string(),
        }
    }

    pub fn decode(&self, bits: Vec<Lit>) -> Value {
        match self {
            Domain::Boolean => Value::Boolean(bits[0]),
            Domain::Range(low, high) => Value::Integer(Integer::new(bits, *low, *high)),
            Domain::Listed(table) => Value::Listed(table.clone(), bits),
            Domain::Word { signed, .. } => Value::word(bits, *signed),
        }
    }

    fn code_of(&self, constant: Constant) -> Option<i64> {
        match (self, constant) {
            (Domain::Listed(table), _) => table.position(constant),
            (&Domain::Range(low, high), Constant::Integer(value)) if (low..=high).contains(&value) => Some(value - low),
            _ => None,
        }
    }

    /// The least of some integers that is not in the domain.
    pub fn first_missing(&self, low: i64, high: i64) -> Option<i64> {
        match *self {
            Domain::Range(first, last) => {
                if low < first {
                    Some(low)
                } else {
                    (high > last).then_some(low.max(last + 1))
                }
            }
            _ => (low..=high).find(|&value| self.code_of(Constant::Integer(value)).is_none()),
        }
    }

    /// The codes of some integers, as runs that are given by their ends.
    pub fn codes_between(&self, low: i64, high: i64) -> Vec<(i64, i64)> {
        match *self {
            Domain::Range(first, last) if low <= last && first <= high => {
                vec![(low.max(first) - first, high.min(last) - first)]
            }
            Domain::Listed(ref table) => table
                .integers()
                .filter(|(value, _)| (low..=high).contains(value))
                .map(|(_, code)| (code, code))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Whether a single value of a comparable class is in the domain.
    pub fn holds(&self, aig: &mut Aig, value: &Value) -> Lit {
        match (value, self) {
            (Value::Listed(own, _), Domain::Listed(table)) if Arc::ptr_eq(own, table) => Lit::TRUE,
            (Value::Listed(own, bits), _) => {
                let options = own.constants.iter().map(|&one| vec![Lit::constant(self.code_of(one).is_some())]);
                words::select(aig, bits, options.collect())[0]
            }
            (Value::Integer(integer), Domain::Range(low, high)) => integer.within(aig, *low, *high),
            (Value::Integer(integer), Domain::Listed(table)) => {
                let matches = matches(aig, integer, table);
                aig.any(matches.into_iter().map(|(is, _)| is))
            }
            _ => Lit::TRUE,
        }
    }

    /// The code of a single value of a comparable class. If that is not in the domain, this is the code of another.
    pub fn encode(&self, aig: &mut Aig, value: &Value) -> Vec<Lit> {
        let width = self.width();
        match (value, self) {
            (Value::Boolean(lit), _) => vec![*lit],
            (Value::Word(word), _) => word.bits.clone(),
            (Value::Listed(own, bits), Domain::Listed(table))
                if Arc::ptr_eq(own, table) || table.constants.starts_with(&own.constants) =>
            {
                words::resized(bits, width, false)
            }
            (Value::Listed(own, bits), _) => {
                let options = own.constants.iter().map(|&one| words::constant(self.code_of(one).unwrap_or(0), width));
                words::select(aig, bits, options.collect())
            }
            (Value::Integer(integer), Domain::Range(low, high)) => integer.code(aig, *low, *high),
            (Value::Integer(integer), Domain::Listed(table)) => {
                let matches = matches(aig, integer, table);
                let with_bit = |bit| matches.iter().filter(move |(_, code)| code >> bit & 1 != 0).map(|&(is, _)| is);
                (0..width).map(|bit| aig.any(with_bit(bit))).collect()
            }
            _ => words::constant(0, width),
        }
    }
}

/// For the integers of the table, whether the number is that one, and its position.
fn matches(aig: &mut Aig, number: &Integer, table: &Table) -> Vec<(Lit, i64)> {
    if let Some(value) = number.as_constant() {
        return table.position(Constant::Integer(value)).map(|position| (Lit::TRUE, position)).into_iter().collect();
    }
    table.integers().map(|(value, position)| (number.equal(aig, &Integer::constant(value)), position)).collect()
}
