//! Indents and wraps code in braces, so that the printers need not.

use std::path::PathBuf;

use fusee_core::OutputFile;

const WIDTH: usize = 120;
const INDENT: usize = 4;
/// Deeper code is not indented further, so that some of each line is left for it.
const DEEPEST: usize = 16;

/// A block opens at the end of a line, and closes at the start of one.
pub fn source_file(path: impl Into<PathBuf>, code: &str) -> OutputFile {
    let (mut contents, mut depth, mut has_gap) = (String::new(), 0usize, false);
    for line in code.lines().map(str::trim) {
        if line.is_empty() {
            has_gap = !contents.is_empty() && !contents.ends_with("{\n");
            continue;
        }
        let closes = line.starts_with('}') || line.starts_with(")]");
        depth -= usize::from(closes && depth > 0);
        if std::mem::take(&mut has_gap) && !closes {
            contents.push('\n');
        }
        let margin = INDENT * depth.min(DEEPEST) + usize::from(line.starts_with("* ") || line == "*/" || line == "*");
        wrap(line, margin, &mut contents);
        depth += usize::from(line.ends_with(['{', '(']));
    }
    OutputFile { path: path.into(), contents }
}

fn wrap(mut line: &str, margin: usize, contents: &mut String) {
    let (is_code, mut indent) = (!line.starts_with(['/', '*', '#']), margin);
    loop {
        let room = WIDTH - indent;
        let end = if is_code && line.len() > room { best_break(line, room) } else { None };
        let (now, later) = line.split_at(end.unwrap_or(line.len()));
        contents.extend([&" ".repeat(indent), now, "\n"]);
        (line, indent) = (later.trim_start(), margin + 2 * INDENT);
        if line.is_empty() {
            return;
        }
    }
}

/// The last place that fits, or else the first. It is before `&&` or `||` or after `,` or `=`, and not in a string.
fn best_break(line: &str, room: usize) -> Option<usize> {
    let (mut is_quoted, mut is_escaped, mut best) = (false, false, None);
    for (at, letter) in line.char_indices() {
        if at > room && best.is_some() {
            break;
        }
        let rest = &line[at..];
        if !is_quoted
            && letter == ' '
            && (line[..at].ends_with(',')
                || line[..at].ends_with(" =")
                || rest.starts_with(" && ")
                || rest.starts_with(" || "))
        {
            best = Some(at);
        }
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
    }
    best
}

pub fn lines(lines: impl IntoIterator<Item = String>) -> String {
    joined(lines, "\n")
}

/// With an empty line between each two.
pub fn paragraphs(paragraphs: impl IntoIterator<Item = String>) -> String {
    joined(paragraphs, "\n\n")
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    joined(items, ", ")
}

/// Leaves out the empty ones.
pub fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().filter(|item| !item.is_empty()).collect::<Vec<_>>().join(separator)
}

/// The text if it is wanted, and otherwise none.
pub fn only_if(is_wanted: bool, text: impl Into<String>) -> String {
    if is_wanted { text.into() } else { String::new() }
}

/// A designer's name in a form that can neither end nor escape from a comment or a string, in any of the languages.
pub fn harmless(text: &str) -> String {
    text.replace(|letter: char| !letter.is_ascii_alphanumeric() && !" .:-".contains(letter), "_")
}
