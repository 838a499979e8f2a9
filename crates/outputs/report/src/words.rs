//! Numbers and users' text, made fit to read.

use anstyle::Style;
use fusee_core::{Estimate, Progress};

pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const BOLD: Style = Style::new().bold();

pub fn plain(styled: &str) -> String {
    strip_ansi_escapes::strip_str(styled)
}

/// Replaces the characters with which a file could move the cursor, restyle a terminal or reorder a line.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|character| if character.is_whitespace() { ' ' } else { harmless(character) }).collect()
}

pub(crate) fn harmless(character: char) -> char {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if character.is_control() || reorders { char::REPLACEMENT_CHARACTER } else { character }
}

/// Such as `1 step` and `1,200 steps`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A natural number of any size, with commas.
pub(crate) fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|position| digits.insert(position, ','));
    digits
}

/// Breaks a text into lines of at most this many characters, after the separator where it can.
pub(crate) fn wrapped<'a>(mut text: &'a str, width: usize, separator: &str) -> Vec<&'a str> {
    let mut lines = Vec::new();
    while let Some((limit, _)) = text.char_indices().nth(width) {
        let (line, rest) = text.split_at(text[..limit].rfind(separator).map_or(limit, |at| at + separator.len()));
        lines.push(line.trim_end());
        text = rest;
    }
    lines.push(text);
    lines
}

pub(crate) fn duration(seconds: f64) -> String {
    match seconds {
        ..1.0 => format!("{:.0} ms", (seconds * 1000.0).ceil()),
        ..120.0 => format!("{seconds:.1} s"),
        _ => format!("{} min {} s", seconds as u64 / 60, seconds as u64 % 60),
    }
}

pub(crate) fn megabytes(bytes: u64) -> String {
    format!("{} MB", grouped(bytes.div_ceil(1_000_000)))
}

/// One line that tells how far a search has come.
pub fn progress(&Progress { seconds, states, explored, bytes, ref estimate }: &Progress) -> String {
    if let Some(Estimate { runs, value, .. }) = estimate {
        return format!("{} after {}, {}", fusee_core::digits(*value), counted(*runs, "run"), duration(seconds));
    }
    let rate = grouped((explored as f64 / seconds.max(0.001)) as u64);
    format!("{}, {rate} a second, {}, {}", counted(states, "state"), megabytes(bytes), duration(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_neutralised() {
        assert_eq!(printable("a\x1b[2J\nb\u{202e}"), "a\u{fffd}[2J b\u{fffd}");
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!(counted(1_002_030, "state"), "1,002,030 states");
        assert_eq!([0.0012, 2.5, 130.0].map(duration), ["2 ms", "2.5 s", "2 min 10 s"]);
    }
}
