//! A diagnostic with its source line.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use fusee_core::{Excerpt, Located, Severity};

use crate::words::{harmless, printable};

/// Ends in a line break.
pub fn diagnostic(located: &Located) -> String {
    let level = match located.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(printable(&located.message)));
    let mut correction = None;
    if let (Some(file), Some(line), Some(column)) =
        (located.file.as_deref().map(printable), located.line, located.column)
    {
        group = match located.excerpt.as_ref().and_then(parts) {
            None => group.element(Origin::path(file).line(line).char_column(column)),
            Some(ref parts @ [ref before, ref marked, _]) => {
                // A snippet works out its own column, which is wrong where the start of a long line was cut off.
                correction = Some([before.chars().count() + 1, column].map(|column| format!("{file}:{line}:{column}")));
                let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
                group.element(Snippet::source(parts.concat()).path(file).line_start(line).annotation(mark))
            }
        };
    } else if let Some(file) = &located.file {
        let origin = Origin::path(printable(file));
        group = group.element(located.line.into_iter().fold(origin, Origin::line));
    }
    let hints = located.hints.iter().map(|hint| Level::HELP.message(printable(hint)));
    let text = Renderer::styled().render(&[group.elements(hints)]) + "\n";
    correction.iter().fold(text, |text, [shown, actual]| text.replacen(shown, actual, 1))
}

/// The text before the mark, under it and after it.
fn parts(Excerpt { text, start, end }: &Excerpt) -> Option<[String; 3]> {
    let clean = |part: &str| part.chars().map(|c| if c == '\t' { c } else { harmless(c) }).collect();
    Some([text.get(..*start)?, text.get(*start..*end)?, text.get(*end..)?].map(clean))
}
