//! Finds the row of names, and the columns in it.

use std::cmp::Reverse;

use foldhash::HashMap;
use fusee_signals::{Input, Number};

use super::Fault;
use super::rows::Cut;
use super::words::truth;
use crate::spreadsheet::{LEADING, LOOP_MARK, TIMING};

/// In a file of one column the first is taken, which leaves a decimal comma alone.
const SEPARATORS: [u8; 4] = *b";\t,|";
const MOST_TITLES: usize = 100;

pub struct Header {
    pub separator: u8,
    /// The rows above it.
    pub titles: usize,
    /// Those of them that have several cells, and so might have been meant as data.
    pub wide_titles: usize,
    /// Whether all of them are narrower, so that it cannot itself be a row of data.
    pub is_first_wide: bool,
    /// One of them that is a row of names too, since it has values below a wanted name.
    pub rival: Option<usize>,
    /// Empty for a column that holds no variable.
    pub names: Vec<String>,
    /// In a trace of our own, the column that marks the start of the loop.
    pub marks: Option<usize>,
    headings: Headings,
}

impl Header {
    /// It is the first row with the most of the wanted names, and then the widest.
    pub fn find(start: &[u8], is_all: bool, wanted: &[Input]) -> Option<Self> {
        let tables = SEPARATORS.map(|separator| first_rows(start, separator, is_all));
        let rows = tables.iter().enumerate().flat_map(|(way, rows)| (0..rows.len()).map(move |row| (way, row)));
        let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
        // An index may have no name.
        let width = |cells: &[String]| cells.iter().rposition(|cell| !cell.is_empty());
        let rank = |&(way, row): &(usize, usize)| {
            let cells = &tables[way][row];
            let words: Vec<&String> = cells.iter().filter(|cell| cell.contains(char::is_alphabetic)).collect();
            let (has_words, headings) = (!words.is_empty(), Headings::of(words));
            let known = wanted.iter().filter(|input| has_words && !headings.columns(&input.name).is_empty()).count();
            (known, has_words, width(cells), Reverse(row), Reverse(way))
        };
        let (way, titles) = rows.filter(|&(way, row)| filled(&tables[way][row]) > 0).max_by_key(rank)?;
        // A row of data may spell more of the names than the header does, if some of them are words to compare with.
        let (rows, best) = (&tables[way], Headings::of(&tables[way][titles]));
        let lacking: Vec<&Input> = wanted.iter().filter(|input| best.columns(&input.name).is_empty()).collect();
        let is_wide = |row: usize| width(&rows[row]) >= width(&rows[titles]);
        let has_lacking = |headings: Headings| lacking.iter().any(|input| !headings.columns(&input.name).is_empty());
        let titles = (0..titles).find(|&row| is_wide(row) && has_lacking(Headings::of(&rows[row]))).unwrap_or(titles);
        let is_first_wide =
            rows[..titles].iter().all(|cells| width(cells) < width(&rows[titles]) && !has_lacking(Headings::of(cells)));
        let rival = (0..titles).find(|&row| heads_a_table(&rows[row], &rows[row + 1..titles], &rows[titles], wanted));
        let mut names = tables[way][titles].clone();
        let first = tables[way][titles + 1..].iter().find(|cells| filled(cells) > 0);
        let marks = take_leading(&mut names, first.map_or(&[], |cells| cells));
        let wide_titles = tables[way][..titles].iter().filter(|cells| filled(cells) > 1).count();
        Some(Self {
            separator: SEPARATORS[way],
            titles,
            wide_titles,
            is_first_wide,
            rival,
            headings: Headings::of(&names),
            names,
            marks,
        })
    }

    /// A file of one column has no separator at all.
    pub fn has_semicolons(&self) -> bool {
        self.separator == b';' && self.names.len() > 1
    }

    pub fn position(&self, name: &str) -> Result<usize, Fault> {
        match self.headings.columns(name)[..] {
            [column] => Ok(column),
            [_, ..] => Err(Fault::new(None, format!("there are two columns `{name}`"))),
            [] => {
                let Fault { diagnostic, line } = Fault::new(None, format!("there is no column `{name}`"));
                let diagnostic = fusee_core::Diagnostic { code: super::MISSING_COLUMN, ..diagnostic };
                let diagnostic = fusee_core::suggest(diagnostic, name, self.names.iter().map(|one| without_unit(one)));
                Err(Fault { diagnostic, line }.hint(format!("say what it stands for with --map {name}=EXPRESSION")))
            }
        }
    }
}

/// A line of metadata may name a column too, but it starts with a key that the header lacks.
fn heads_a_table(names: &[String], below: &[Vec<String>], header: &[String], wanted: &[Input]) -> bool {
    if !names.iter().find(|name| !name.is_empty()).is_some_and(|first| header.contains(first)) {
        return false;
    }
    let headings = Headings::of(names);
    let columns = wanted.iter().flat_map(|input| headings.columns(&input.name));
    let cells = columns.flat_map(|column| below.iter().filter_map(move |row| row.get(column)));
    cells.map(String::as_bytes).any(|cell| Number::parse(cell).is_some() || truth(cell).is_some())
}

fn first_rows(mut bytes: &[u8], separator: u8, is_all: bool) -> Vec<Vec<String>> {
    let (mut rows, mut cut) = (Vec::new(), Cut::default());
    while let Some(length) = cut.find(bytes, separator, is_all).filter(|_| rows.len() <= MOST_TITLES) {
        rows.push(cut.of(bytes).texts());
        bytes = &bytes[length..];
    }
    rows
}

/// Blanks the names of the columns that our own traces start with, if these are such. Gives that of the marks.
fn take_leading(names: &mut [String], first: &[String]) -> Option<usize> {
    let [step, marks] = LEADING.map(|leading| names.iter().position(|name| name.eq_ignore_ascii_case(leading)));
    let is_mark = |cell: &String| cell.is_empty() || cell.eq_ignore_ascii_case(LOOP_MARK);
    let (step, marks) = (step?, marks.filter(|&marks| first.get(marks).is_none_or(is_mark))?);
    if let Some(timing) = names.get_mut(marks + 1..marks + 1 + TIMING.len()).filter(|names| **names == TIMING) {
        timing.fill(String::new());
    }
    [step, marks].into_iter().for_each(|column| names[column].clear());
    Some(marks)
}

/// The columns of a row by their headings, as written and without units.
struct Headings([HashMap<String, Vec<usize>>; 2]);

impl Headings {
    fn of<'a>(headings: impl IntoIterator<Item = &'a String>) -> Self {
        let mut index = Self(Default::default());
        for (column, heading) in headings.into_iter().enumerate() {
            for (columns, key) in index.0.iter_mut().zip([heading, without_unit(heading)]) {
                columns.entry(key.into()).or_default().push(column);
            }
        }
        index
    }

    /// Those whose heading is the name, or else those whose heading stands for it.
    fn columns(&self, name: &str) -> Vec<usize> {
        let ([written, bare], as_in_fret) = (&self.0, name.replace('.', "_DOT_").replace('%', "_PRC_"));
        let alike = || [bare.get(name), written.get(&as_in_fret)].into_iter().flatten().flatten().copied().collect();
        written.get(name).cloned().unwrap_or_else(alike)
    }
}

/// `speed` for `speed [m/s]` and `# speed (m/s)`. An index, as in `a[0]`, is no unit.
pub fn without_unit(heading: &str) -> &str {
    let name = match heading.strip_suffix([']', ')']).and_then(|rest| rest.split_once(['[', '('])) {
        Some((name, unit)) if !unit.starts_with(|first: char| first.is_ascii_digit()) || name.ends_with(' ') => name,
        _ => heading,
    };
    name.trim_start_matches('#').trim()
}
