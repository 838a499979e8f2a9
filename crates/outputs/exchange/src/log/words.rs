//! Cells that hold words, such as the values of an enumeration. Each word is read as a number of its own.

use std::collections::BTreeMap;

use foldhash::HashMap;
use fusee_signals::Number;

const TRUTHS: [[&str; 2]; 6] =
    [["false", "true"], ["f", "t"], ["no", "yes"], ["off", "on"], ["falsch", "wahr"], ["faux", "vrai"]];
const NO_VALUES: [&str; 7] = ["nan", "inf", "infinity", "na", "n/a", "null", "nil"];
/// A column with more is free text.
pub const MOST_WORDS: usize = 1000;

/// The words of a column, with the numbers that they were read as.
pub type Words = BTreeMap<String, Number>;

/// The columns of a log share it, so that they can be compared.
#[derive(Default)]
pub struct Lexicon(HashMap<String, i64>);

pub fn truth(cell: &[u8]) -> Option<Number> {
    let is_cell = |word: &&str| cell.eq_ignore_ascii_case(word.as_bytes());
    TRUTHS.iter().find_map(|pair| pair.iter().position(is_cell)).map(|truth| Number::from(truth == 1))
}

/// Neither a number in some other notation, nor a mark for a missing value.
pub fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !NO_VALUES.iter().any(|mark| text.eq_ignore_ascii_case(mark))
}

impl Lexicon {
    pub fn number(&mut self, word: &str) -> Number {
        let next = self.0.len() as i64 + 2;
        truth(word.as_bytes()).unwrap_or_else(|| Number::Small(*self.0.entry(word.into()).or_insert(next), 1))
    }
}
