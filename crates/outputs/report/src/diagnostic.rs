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
    if let (Some(file), Some(line), Some(column)) = (&located.file, located.line, located.column) {
        let excerpt = located.excerpt.as_ref().and_then(parts);
        // A snippet works out its own column, which is wrong where the start of a long line was cut off.
        let whole = excerpt.as_ref().is_some_and(|[before, ..]| before.chars().count() + 1 == column);
        if !whole {
            group = group.element(Origin::path(printable(file)).line(line).char_column(column));
        }
        if let Some(parts @ [before, marked, _]) = &excerpt {
            let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
            let snippet = Snippet::source(parts.concat()).line_start(line).annotation(mark);
            group = group.element(snippet.path(whole.then(|| printable(file))));
        }
    }
    let hints = located.hints.iter().map(|hint| Level::HELP.message(printable(hint)));
    Renderer::styled().render(&[group.elements(hints)]) + "\n"
}

/// The text before the mark, under it and after it.
fn parts(Excerpt { text, start, end }: &Excerpt) -> Option<[String; 3]> {
    let clean = |part: &str| part.chars().map(|c| if c == '\t' { c } else { harmless(c) }).collect();
    Some([text.get(..*start)?, text.get(*start..*end)?, text.get(*end..)?].map(clean))
}
