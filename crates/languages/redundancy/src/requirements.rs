//! Texts of requirements: lines with an annotation, bare specifications, and other sections for `main`.

use std::ops::Range;

use fusee_core::{Diagnostic, FileId, Files, Sources, Span};
use fusee_divisions::Case;
use fusee_smv::{Composer, Text};

use crate::configuration::Configuration;
use crate::generation::INNER_NAMES;
use crate::lines::{Line, Word, error, words};
use crate::{Overrides, System};

const OPENING: &str = "[[REQ";
const CLOSING: &str = "]]";
const VIEWPOINT: &str = "[[viewpoint_division]]";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pattern {
    Ltl,
    Isolated,
    AlwaysReachable,
}

pub(crate) struct Annotation {
    pub pattern: Pattern,
    /// A unit.
    pub viewpoint: usize,
    /// Groups.
    pub single_failures: Vec<usize>,
    pub all_failures: Vec<usize>,
}

pub(crate) struct Annotated {
    annotation: Result<Annotation, Diagnostic>,
    /// That of the annotation.
    pub span: Span,
    text: Text,
    body: Range<usize>,
}

#[derive(Default)]
pub struct Requirements {
    pub(crate) annotated: Vec<Annotated>,
    /// Each holds any number of specifications.
    pub(crate) bare: Vec<Text>,
    pub(crate) additions: Vec<Text>,
    /// They come after all sections for `main`, since each would take in what follows it.
    pub(crate) modules: Vec<Text>,
    /// The files that the given texts come from.
    pub(crate) given_files: Vec<FileId>,
    /// Whether they replace those that the configuration names.
    pub(crate) are_given: bool,
    /// Whether they speak of how failures are injected, and not just of what comes of that.
    pub(crate) see_injection: bool,
}

impl Annotated {
    pub fn cases(&self, configuration: &Configuration, overrides: &Overrides) -> Result<Vec<Case>, Diagnostic> {
        configuration.cases(self.annotation.as_ref().map_err(Clone::clone)?, overrides, self.span)
    }

    /// Without its name, which could not be given to several.
    pub fn seen_from(&self, sources: &mut Sources, division: u32) -> Text {
        let (mut seen, [keyword, _, formula]) =
            (Composer::default(), self.text.parts_of_specification(self.body.clone()));
        seen.copy(&self.text, keyword);
        seen.push(" ", self.span);
        let mut start = formula.start;
        for (offset, _) in self.text.content()[formula.clone()].match_indices(VIEWPOINT) {
            let mark = formula.start + offset..formula.start + offset + VIEWPOINT.len();
            seen.copy(&self.text, std::mem::replace(&mut start, mark.end)..mark.start);
            seen.push(&format!("_DIV{division}"), self.text.locate(mark));
        }
        seen.copy(&self.text, start..formula.end);
        seen.finish(sources)
    }

    /// As it is written, with `v` for the viewpoint and without the keyword.
    pub fn wording(&self, sources: &Sources) -> String {
        let span = self.span();
        let written = sources.text(span.file).get(span.bytes()).unwrap_or_default();
        written.trim_end_matches(';').replace(VIEWPOINT, "_DIVv").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn span(&self) -> fusee_core::Span {
        let [_, name, formula] = self.text.parts_of_specification(self.body.clone());
        self.text.locate(if name.is_empty() { formula } else { name.start..formula.end })
    }
}

impl Annotation {
    fn read(configuration: &Configuration, words: Vec<Word>) -> Result<Self, Diagnostic> {
        let mut line = Line::new(words)?;
        let word = line.required("pattern")?;
        let patterns = [("ltl", Pattern::Ltl), ("isolated", Pattern::Isolated), ("ag_ef", Pattern::AlwaysReachable)];
        let (_, pattern) = patterns
            .into_iter()
            .find(|(name, _)| word.is(name))
            .ok_or_else(|| word.expected("ltl, isolated or ag_ef"))?;
        let modules = configuration.units.iter().map(|unit| &*unit.module);
        let viewpoint = line.required("viewpoint")?.among("unit with the module", modules)?;
        let [single_failures, all_failures] = ["single_failures", "all_failures"].map(|key| {
            let Some(listed) = line.optional(key)? else { return Ok(Vec::new()) };
            listed.text.split(',').map(|name| configuration.group(&listed.part(name))).collect::<Result<Vec<_>, _>>()
        });
        let (single_failures, all_failures) = (single_failures?, all_failures?);
        if let Some(&both) = single_failures.iter().find(|group| all_failures.contains(group)) {
            return Err(error(
                format!("{} has both single and all failures", configuration.groups[both].name),
                line.span,
            ));
        }
        // A misspelled key would take failures out of the check.
        line.unknown_keys().next().map_or(Ok(Self { pattern, viewpoint, single_failures, all_failures }), Err)
    }
}

impl Requirements {
    pub fn has_annotations(&self) -> bool {
        !self.annotated.is_empty()
    }

    /// Takes the annotated lines out of a text, and gives the stretches between them.
    fn take_annotated(&mut self, configuration: &Configuration, text: &Text) -> Vec<Range<usize>> {
        let (mut rest, mut kept) = (Vec::new(), 0);
        let content = text.content();
        for start in text.token_starts().filter(|&start| {
            content[start..].get(..OPENING.len()).is_some_and(|word| word.eq_ignore_ascii_case(OPENING))
        }) {
            if start < kept {
                continue;
            }
            let end = content[start..].find(['\r', '\n']).map_or(content.len(), |length| start + length);
            let closed = content[start..end].find(CLOSING).map(|length| start + length);
            let head = start..closed.map_or(end, |closed| closed + CLOSING.len());
            let word = |(offset, word): (usize, &str)| Word {
                text: word.into(),
                span: text.locate(start + offset..start + offset + word.len()),
                is_filled: false,
            };
            let (span, unclosed) = (text.locate(head.clone()), "this annotation does not end in `]]`");
            let annotation = closed
                .ok_or_else(|| error(unclosed, span))
                .and_then(|closed| Annotation::read(configuration, words(&content[start..closed]).map(word).collect()));
            self.annotated.push(Annotated { annotation, span, text: text.clone(), body: head.end..end });
            rest.push(std::mem::replace(&mut kept, end)..start);
        }
        rest.push(kept..content.len());
        rest
    }

    /// What stands before the first keyword is a specification if the text is `given`, and otherwise goes on with `main`.
    fn add(&mut self, configuration: &Configuration, sources: &mut Sources, text: &Text, is_given: bool) {
        let is_asked = is_given == self.are_given;
        let annotated = self.annotated.len();
        for (position, stretch) in self.take_annotated(configuration, text).into_iter().enumerate() {
            // What goes on after an annotated line is an error, and no part of what stands before that line.
            let [specifications, additions, modules] = text.specifications_apart(stretch, is_given || position > 0);
            self.additions.push(additions.finish(sources));
            self.modules.push(modules.finish(sources));
            self.bare.extend(is_asked.then(|| specifications.finish(sources)));
        }
        if !is_asked {
            self.annotated.truncate(annotated);
        }
        self.see_injection |= INNER_NAMES.iter().any(|name| text.content().contains(name));
    }
}

impl System {
    /// Those in the `given` texts, or if there are none, in the files that the configuration names. Macros carry over
    /// from each text to the next.
    pub fn requirements(
        &self,
        files: &dyn Files,
        sources: &mut Sources,
        given: &[FileId],
    ) -> Result<Requirements, Diagnostic> {
        let (mut macros, configuration) = (self.macros.clone(), &self.configuration);
        let mut requirements = Requirements { are_given: !given.is_empty(), ..Requirements::default() };
        for name in configuration.requirement_files.iter().flatten() {
            let is_given = given.iter().any(|&file| name.path == std::path::Path::new(sources.name(file)));
            if !is_given {
                let text = crate::system::load(files, sources, name, &mut macros)?;
                requirements.add(configuration, sources, &text, false);
            }
        }
        for &file in given {
            let text = Text::preprocessed(files, sources, file, &mut macros)?;
            requirements.given_files.extend(text.token_starts().map(|start| text.locate(start..start + 1).file));
            requirements.given_files.dedup();
            requirements.add(configuration, sources, &text, true);
        }
        Ok(requirements)
    }

    /// The error for a file of requirements whose name is a placeholder without a value.
    pub fn unnamed_requirements(&self) -> Option<Diagnostic> {
        self.configuration.requirement_files.iter().find_map(|name| name.clone().err())
    }
}
