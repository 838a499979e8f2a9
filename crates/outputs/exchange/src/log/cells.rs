//! Reads the cells of one column as booleans or numbers.

use fusee_signals::{Input, Number, Signal};

use super::Fault;
use super::rows::{bare, text};
use super::words::{Lexicon, MOST_WORDS, Words, is_word, truth};

const LONGEST_QUOTE: usize = 40;

/// What an empty cell is.
#[derive(Clone, Copy, PartialEq)]
pub enum Gaps {
    Refused,
    Held,
    Undefined,
}

/// A row, for messages.
#[derive(Clone, Copy)]
pub struct Place {
    pub line: usize,
    pub step: usize,
}

pub struct Cells {
    pub position: usize,
    input: Input,
    gaps: Gaps,
    has_fractions: bool,
    held: Number,
    pub marks: Marks,
    /// The first. What is read after it means nothing.
    pub fault: Option<Fault>,
    /// About the first word that is no number, which is a fault unless the column is an enumeration.
    pub stray: Option<Fault>,
    /// About the first such as `off` or `F`, which is a fault among numerals.
    pub stray_truth: Option<Fault>,
    /// If there is no such column, the name itself.
    pub words: Words,
    pub has_numerals: bool,
}

/// The decimal point and the decimal comma, as a column uses them.
#[derive(Default)]
pub struct Marks {
    first: [Option<(usize, String)>; 2],
    /// Whether it has stood where it could not group thousands.
    is_sure: [bool; 2],
}

impl Place {
    pub fn fault(self, name: &str, cell: &[u8], problem: &str) -> Fault {
        let cell: String = text(cell).chars().take(LONGEST_QUOTE).collect();
        let found = if cell.is_empty() { "empty".into() } else { format!("`{cell}`") };
        Fault::new(Some(self.line), format!("`{name}` is {found} at step {}{problem}", self.step))
    }
}

impl Marks {
    #[inline]
    pub fn number(&mut self, cell: &[u8], line: usize) -> Option<Number> {
        let (number, mark) = Number::parse(cell)?;
        if let Some(mark) = mark.filter(|&mark| !self.is_sure[usize::from(cell[mark] == b',')]) {
            self.note(cell, mark, line);
        }
        Some(number)
    }

    fn note(&mut self, cell: &[u8], mark: usize, line: usize) {
        let (kind, sign) = (usize::from(cell[mark] == b','), usize::from(b"+-".contains(&cell[0])));
        self.is_sure[kind] = cell.len() != mark + 4 || !(1..=3).contains(&(mark - sign)) || cell[sign] == b'0';
        self.first[kind].get_or_insert_with(|| (line, text(cell)));
    }

    /// An error, or a warning, if a mark might group thousands.
    pub fn doubt(&self, name: &str, has_semicolons: bool) -> Option<Fault> {
        let fault = |line: &usize, message| Fault::new(Some(*line), message).hint("save numbers without grouping");
        let (line, cell, is_error) = match &self.first {
            [Some((one, point)), Some((other, comma))] => {
                return Some(fault(one.max(other), format!("`{name}` has both `{point}` and `{comma}`")));
            }
            [Some((line, cell)), _] if !self.is_sure[0] && has_semicolons => (line, cell, false),
            [_, Some((line, cell))] if !self.is_sure[1] && !has_semicolons => (line, cell, true),
            _ => return None,
        };
        let outcome = if is_error { "could be a decimal fraction or" } else { "is read as a decimal fraction, not as" };
        let Fault { line, diagnostic } = fault(line, format!("`{cell}` in `{name}` {outcome} grouped thousands"));
        Some(Fault { line, diagnostic: if is_error { diagnostic } else { diagnostic.into_warning() } })
    }
}

impl Cells {
    pub fn new(input: &Input, position: Result<usize, Fault>, gaps: Gaps, has_fractions: bool) -> Self {
        let (fault, position) = (position.clone().err(), position.unwrap_or(usize::MAX));
        let (held, marks, stray, stray_truth, words, has_numerals) = Default::default();
        Self {
            position,
            input: input.clone(),
            gaps,
            has_fractions,
            held,
            marks,
            fault,
            stray,
            stray_truth,
            words,
            has_numerals,
        }
    }

    pub fn is_missing(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.diagnostic.code == super::MISSING_COLUMN)
    }

    /// For a name that no column has.
    pub fn stand_for_itself(&mut self, lexicon: &mut Lexicon) {
        self.held = lexicon.number(&self.input.name);
        self.words.insert(self.input.name.to_string(), self.held.clone());
    }

    #[inline]
    pub fn read(&mut self, cell: &[u8], place: Place, signal: &mut Signal, lexicon: &mut Lexicon) {
        match (cell, signal) {
            (&[digit], Signal::Bits(bits)) if digit | 1 == b'1' => bits.push(digit == b'1'),
            (b"true" | b"false", Signal::Bits(bits)) => bits.push(cell.len() == 4),
            (_, Signal::Numbers(numbers))
                if self.gaps == Gaps::Refused
                    && let Some(number) = self.marks.number(cell, place.line) =>
            {
                self.has_numerals = true;
                numbers.push(number)
            }
            (_, signal) => self.read_any(cell, place, signal, lexicon),
        }
    }

    fn read_any(&mut self, cell: &[u8], place: Place, signal: &mut Signal, lexicon: &mut Lexicon) {
        if self.fault.is_none() {
            match self.value(bare(cell), place, lexicon) {
                Ok(value) => self.held = value,
                Err(fault) => self.fault = Some(fault),
            }
        }
        signal.push(self.held.clone());
    }

    fn value(&mut self, cell: &[u8], place: Place, lexicon: &mut Lexicon) -> Result<Number, Fault> {
        let name = &self.input.name;
        if cell.is_empty() {
            return match self.gaps {
                Gaps::Refused => Err(place.fault(name, cell, "").hint("--hold carries values forward in a sparse log")),
                Gaps::Held => Ok(self.held.clone()),
                Gaps::Undefined => Ok(Number::Undefined),
            };
        }
        let fraction = || fusee_core::Value::Text(text(cell)).to_rational().filter(|_| self.has_fractions);
        let word = truth(cell);
        let numeral = || self.marks.number(cell, place.line).or_else(|| fraction().map(Number::from));
        let numeral = word.is_none().then(numeral).flatten();
        if self.input.is_boolean {
            let value = word.or(numeral).filter(|value| *value == false.into() || *value == true.into());
            let refusal = || place.fault(name, cell, ", which is no boolean").hint("write true or false, or 1 or 0");
            return value.ok_or_else(refusal);
        }
        self.has_numerals |= numeral.is_some();
        if let Some(number) = numeral.or_else(|| self.words.get(&*String::from_utf8_lossy(cell)).cloned()) {
            return Ok(number);
        }
        let fault = place.fault(name, cell, ", which is no number");
        if self.words.len() == MOST_WORDS || !is_word(&text(cell)) {
            return Err(fault);
        }
        if word.is_some() { &mut self.stray_truth } else { &mut self.stray }.get_or_insert(fault);
        Ok(self.words.entry(text(cell)).or_insert_with_key(|word| lexicon.number(word)).clone())
    }
}
