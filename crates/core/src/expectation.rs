//! The verdict that a comment such as `expect: fails` says a property should have.

use std::ops::Range;

use crate::Verdict;

/// What starts a comment of one line in any of the languages. The last is Gamma's description of a property.
const LINE_MARKS: [&str; 4] = ["--", "//", "#", "@"];
const BLOCK_MARKS: [[&str; 2]; 2] = [["/*", "*/"], ["/--", "--/"]];
const MOST_LINES: usize = 200;

/// Only a line that begins with it counts, and no sentence such as "expect: fails over to the spare".
pub fn expectation(comment: &str) -> Option<Verdict> {
    comment.split(['\r', '\n']).find_map(|line| {
        let line = line.trim_start_matches(|sign: char| sign.is_whitespace() || "-/*#@(\"".contains(sign));
        let (word, rest) = line.split_once(':')?;
        let (stated, after) = rest.trim_start().split_at_checked("holds".len())?;
        let goes_on = after.strip_prefix('-').unwrap_or(after.trim_start()).starts_with(char::is_alphanumeric);
        match stated.to_lowercase().as_str() {
            _ if goes_on || !word.trim_end().eq_ignore_ascii_case("expect") => None,
            "holds" => Some(Verdict::Holds),
            "fails" => Some(Verdict::Fails),
            _ => None,
        }
    })
}

/// A line with only what leads up to a formula, such as `LTLSPEC NAME safe :=`.
fn is_heading(line: &str) -> bool {
    let is_keyword = |word: &str| word.ends_with("SPEC") || word == "COMPUTE";
    let line = line.split("--").next().unwrap_or(line).trim_end();
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [keyword] => is_keyword(keyword),
        [keyword, "NAME", ..] => is_keyword(keyword) && line.ends_with(":="),
        _ => false,
    }
}

/// In a comment that follows these bytes on their last line, or in the one directly before them.
pub(crate) fn expectation_beside(text: &str, bytes: Range<usize>) -> Option<Verdict> {
    let is_comment = |line: &str| LINE_MARKS.iter().any(|mark| line.starts_with(mark));
    let after = text.get(bytes.end..)?.trim_start_matches([' ', '\t', ';', ')']);
    let opens_block = BLOCK_MARKS.iter().any(|[open, _]| after.starts_with(open));
    if let Some(found) = (is_comment(after) || opens_block).then(|| expectation(after.lines().next()?)).flatten() {
        return Some(found);
    }
    let mut above = text.get(..bytes.start)?.rsplit('\n').take(MOST_LINES).map(str::trim);
    // What is above a line is about its first property.
    let before = above.next().filter(|before| !before.contains(';') && before.matches("SPEC").count() < 2)?;
    let is_description = |line: &str| line.starts_with('@') && line.ends_with(')') && line.matches('(').count() == 1;
    let mut line = std::iter::once(before)
        .filter(|before| expectation(before).is_some())
        .chain(above.by_ref())
        .find(|line| !is_heading(line) && (!is_description(line) || expectation(line).is_some()))?;
    // A comment that lies further up may be about a property that has been commented out.
    let Some([open, close]) = BLOCK_MARKS.iter().find(|[_, close]| line.ends_with(close)) else {
        return expectation(line).filter(|_| is_comment(line) && (!line.starts_with('@') || line.ends_with("\")")));
    };
    let mut found = expectation(line).filter(|_| line.matches(close).count() == 1);
    while !line.contains(open) {
        line = above.next()?;
        found = found.or(expectation(line));
    }
    // One that follows something else is about that.
    found.filter(|_| line.starts_with(open))
}
