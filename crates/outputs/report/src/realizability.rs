//! The parts of a component, and its conflicts with their traces.

use fusee_core::{Realizability, Verdict};

use crate::words::{BOLD, printable, wrapped};
use crate::{Detail, trace};

const WIDTH: usize = 110;

pub(crate) fn lines(found: &Realizability, detail: Detail) -> Vec<String> {
    let mut lines = Vec::new();
    if !found.assumptions.is_empty() {
        lines.extend(paragraph(&format!("assuming {}", found.assumptions.join(", "))));
    }
    for (number, part) in (1..).zip(&found.parts).filter(|_| found.parts.len() > 1) {
        let verdict = match part.verdict {
            Verdict::Holds => "realizable",
            Verdict::Fails => "unrealizable",
            _ => "undecided",
        };
        lines.extend(paragraph(&format!("part {number} is {verdict}: {}", part.requirements.join(", "))));
    }
    for (number, deadlock) in (1..).zip(&found.deadlocks) {
        lines.push(format!("{BOLD}conflict {number}{BOLD:#}"));
        let texts = deadlock.requirements.iter().flat_map(|text| paragraph(text));
        lines.extend(texts.chain(trace::lines(&deadlock.trace, detail.whole_traces)).map(|line| format!("  {line}")));
    }
    lines
}

fn paragraph(text: &str) -> Vec<String> {
    let indented = |(position, line): (usize, &str)| format!("{}{line}", if position == 0 { "" } else { "  " });
    wrapped(&printable(text), WIDTH, " ").into_iter().enumerate().map(indented).collect()
}
