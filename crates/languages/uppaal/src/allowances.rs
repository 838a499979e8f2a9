//! Comments such as `lint: allow deadlock, edges`, which accept findings where they stand.

use fusee_core::{FileId, Sources, Span};

const MARKER: &str = "lint: allow ";

/// The name of each check that is allowed, with the place in which it is.
pub struct Allowances(Vec<(String, Span)>);

impl Allowances {
    /// A comment covers the `<location>`, `<transition>` or `<query>` that it is in, or else its line.
    pub fn of(sources: &Sources, file: FileId) -> Self {
        let text = sources.text(file);
        let tree = text.contains(MARKER).then(|| fusee_syntax::xml::parse(text, file).ok()).flatten();
        let nodes = tree.iter().flat_map(|tree| tree.descendants());
        let drawn: Vec<_> = nodes
            .filter(|node| ["location", "transition", "query"].contains(&node.tag_name().name()))
            .map(|node| node.range())
            .collect();
        let mut allowed = Vec::new();
        for (at, _) in text.match_indices(MARKER) {
            let start = text[..at].rfind(['\r', '\n']).map_or(0, |end| end + 1);
            let end = text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length);
            let scope = drawn.iter().find(|element| element.contains(&at)).cloned().unwrap_or(start..end);
            for entry in text[at + MARKER.len()..end].split(',').map(str::trim_start) {
                let name =
                    entry.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-').next().unwrap_or(entry);
                allowed.push((name.into(), Span::new(file, scope.clone())));
                if name != entry.trim_end() {
                    break;
                }
            }
        }
        Self(allowed)
    }

    /// Adds those of another file, such as the one with the queries.
    pub fn and_of(mut self, sources: &Sources, file: Option<FileId>) -> Self {
        self.0.extend(file.into_iter().flat_map(|file| Self::of(sources, file).0));
        self
    }

    pub fn allows(&self, check: &str, place: Span) -> bool {
        let covers = |scope: &Span| scope.file == place.file && (scope.start..scope.end).contains(&place.start);
        self.0.iter().any(|(name, scope)| name == check && covers(scope))
    }

    pub fn mentions(&self, check: &str) -> bool {
        self.0.iter().any(|(name, _)| name == check)
    }
}
