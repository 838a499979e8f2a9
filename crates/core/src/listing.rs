//! The properties in a file as a list that can be edited, whatever the language.

use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listed {
    /// With its comment.
    pub bytes: Range<usize>,
    pub formula: String,
    pub comment: String,
    /// What else the file stores with it that can change its answer.
    pub options: String,
}

/// How a kind of file holds properties. Their texts need not be right.
pub trait Listing {
    fn read(&self, text: &str) -> Result<Vec<Listed>, String>;

    /// The text for the bytes of an entry, or for a new one.
    fn write(&self, text: &str, old: Option<&Listed>, formula: &str, comment: &str) -> String;

    /// Whether entries on both sides of these bytes speak of the same things.
    fn are_alike(&self, _text: &str, _between: Range<usize>) -> bool {
        true
    }

    /// Gives the text with a new entry, which has been written.
    fn add(&self, text: &str, entry: &str) -> Result<String, String> {
        let (kept, gap) = (text.trim_end(), line_end(text).repeat(2));
        Ok(format!("{kept}{}{entry}{}", if kept.is_empty() { "" } else { &gap }, line_end(text)))
    }
}

pub fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// The lines with this mark that stand directly above the end of `gap`: where they start, and what they say.
pub fn lines_above(text: &str, gap: Range<usize>, mark: &str) -> (usize, String) {
    let (mut start, mut lines) = (gap.end, Vec::new());
    let mut rest = text[gap.clone()].trim_end_matches([' ', '\t']);
    while let Some(above) = rest.strip_suffix('\n') {
        let from = above.rfind('\n').map(|end| end + 1).or((gap.start == 0).then_some(0));
        let Some((from, said)) = from.and_then(|from| Some((from, above[from..].trim().strip_prefix(mark)?))) else {
            break;
        };
        lines.push(said.trim());
        (start, rest) = (gap.start + above.len() - above[from..].trim_start().len(), &above[..from]);
    }
    lines.reverse();
    (start, lines.join("\n"))
}
