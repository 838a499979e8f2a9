//! The verdict that a comment such as `expect: fails` says a property should have.

use std::ops::Range;

use crate::Verdict;

/// What starts a comment of one line in any of the languages. The last is Gamma's description of a property.
const LINE_MARKS: [&str; 4] = ["--", "//", "#", "@"];
const BLOCK_MARKS: [[&str; 2]; 2] = [["/*", "*/"], ["/--", "--/"]];
/// A comment with one of these is a property that has been commented out, and what is above it is about that.
const SIGNS_OF_A_PROPERTY: [&str; 14] = [
    "SPEC",
    "COMPUTE",
    "A[]",
    "E<>",
    "A<>",
    "E[]",
    "-->",
    "Pr[",
    "sup:",
    "A G",
    "E F",
    "must always",
    "might eventually",
    " shall ",
];
const MOST_LINES: usize = 200;

/// Only a line that begins with it counts.
pub fn expectation(comment: &str) -> Option<Verdict> {
    comment.split(['\r', '\n']).find_map(|line| {
        let line = line.trim_start_matches(|sign: char| sign.is_whitespace() || "-/*#@(\"".contains(sign));
        let (word, rest) = line.split_once(':')?;
        let stated = rest.trim_start().split(|sign: char| !sign.is_alphanumeric()).next()?;
        match stated.to_lowercase().as_str() {
            _ if !word.trim_end().eq_ignore_ascii_case("expect") => None,
            "holds" | "hold" | "success" => Some(Verdict::Holds),
            "fails" | "fail" | "failure" => Some(Verdict::Fails),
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

/// In a comment that follows these bytes on their last line, or in those directly above their first.
pub(crate) fn expectation_beside(text: &str, bytes: Range<usize>) -> Option<Verdict> {
    let is_comment = |line: &str| LINE_MARKS.iter().any(|mark| line.starts_with(mark));
    let after = text.get(bytes.end..)?.trim_start_matches([' ', '\t', ';', ')']);
    let opens_block = BLOCK_MARKS.iter().any(|[open, _]| after.starts_with(open));
    if let Some(found) = (is_comment(after) || opens_block).then(|| expectation(after.lines().next()?)).flatten() {
        return Some(found);
    }
    let mut above = text.get(..bytes.start)?.rsplit('\n').take(MOST_LINES).map(str::trim);
    // What is above a line is about its first property.
    above.next().filter(|before| !before.contains(';') && before.matches("SPEC").count() < 2)?;
    let is_property = |line: &str| SIGNS_OF_A_PROPERTY.iter().any(|sign| line.contains(sign));
    while let Some(mut line) = above.next() {
        if let Some([open, _]) = BLOCK_MARKS.iter().find(|[_, close]| line.ends_with(close)) {
            let mut found = expectation(line);
            while !line.contains(open) {
                line = above.next()?;
                found = found.or(expectation(line));
            }
            // One that follows something else is about that.
            line.starts_with(open).then_some(())?;
            if found.is_some() || is_property(line) {
                return found;
            }
        } else if !is_comment(line) && !is_heading(line) {
            return None;
        } else if let Some(found) = expectation(line) {
            return Some(found);
        } else if is_comment(line) && is_property(line) {
            return None;
        }
    }
    None
}
