//! A configuration as lines of words, with its placeholders filled.

use std::ops::RangeInclusive;

use fusee_core::{Diagnostic, Diagnostics, Span, suggest};

use crate::types::{Type, is_identifier};

pub(crate) fn error(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("configuration", message).at(span)
}

/// The runs of other characters than white space, each with its offset.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_whitespace().map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// A line without its comment.
pub(crate) fn code(line: &str) -> &str {
    line.split('#').next().unwrap_or(line)
}

/// A part of a line.
#[derive(Clone)]
pub(crate) struct Word {
    pub text: String,
    pub span: Span,
    /// Whether a placeholder has had a part in it.
    pub is_filled: bool,
}

/// A keyword with keys and values, each of which is to be taken once.
pub(crate) struct Line {
    pub keyword: Word,
    pub span: Span,
    entries: Vec<(String, Word)>,
    known: Vec<&'static str>,
}

/// The values of placeholders, and the names that have been seen.
pub(crate) struct Placeholders<'a> {
    pub values: &'a [(String, String)],
    pub seen: Vec<String>,
}

impl Placeholders<'_> {
    pub fn value(&mut self, name: &str) -> Option<String> {
        self.seen.push(name.into());
        self.values.iter().rfind(|(given, _)| given == name).map(|(_, value)| value.clone())
    }

    /// Those without a value stay.
    fn fill(&mut self, mut rest: &str) -> String {
        let mut filled = String::new();
        while let Some((before, (name, after))) =
            rest.split_once("${").and_then(|(before, after)| Some((before, after.split_once('}')?)))
        {
            filled += before;
            filled += &self.value(name).unwrap_or_else(|| format!("${{{name}}}"));
            rest = after;
        }
        filled + rest
    }

    /// The words of a stretch of text that starts at `start`.
    pub fn words(&mut self, text: &str, start: Span) -> Vec<Word> {
        let mut found = Vec::new();
        for (offset, written) in words(text) {
            let (first, filled) = (start.start as usize + offset, self.fill(written));
            let (span, is_filled) = (Span::new(start.file, first..first + written.len()), filled != written);
            found.extend(filled.split_whitespace().map(|text| Word { text: text.into(), span, is_filled }));
        }
        found
    }
}

impl Word {
    /// Fails if a placeholder is left in it.
    pub fn filled(self) -> Result<Self, Diagnostic> {
        let Some((_, rest)) = self.text.split_once("${") else { return Ok(self) };
        let name = rest.split('}').next().unwrap_or(rest);
        let error = Diagnostic::error("placeholder", format!("the placeholder {name} has no value")).at(self.span);
        Err(error.hint(format!("give one with --set {name}=VALUE")))
    }

    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn part(&self, text: &str) -> Self {
        Self { text: text.into(), ..*self }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        error(format!("expected {what}, found `{}`", self.text), self.span)
    }

    pub fn number(&self, what: &str, range: RangeInclusive<u32>) -> Result<u32, Diagnostic> {
        let number = self.text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| self.expected(&format!("{what} from {} to {}", range.start(), range.end())))
    }

    /// It becomes part of a name in SMV.
    pub fn identifier(&self) -> Result<String, Diagnostic> {
        let problem = || self.expected("a name of letters, digits and `_`");
        is_identifier(&self.text).then(|| self.text.clone()).ok_or_else(problem)
    }

    pub fn kind(&self) -> Result<Type, Diagnostic> {
        let hint = "a type is boolean, a range such as 0..10, a list such as {1,3,7} or word[8], without spaces";
        Type::parse(&self.text).ok_or_else(|| self.expected("a type").hint(hint))
    }

    /// The position of the thing that it names.
    pub fn among<'a>(&self, what: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize, Diagnostic> {
        names
            .clone()
            .position(|name| name == self.text)
            .ok_or_else(|| suggest(error(format!("there is no {what} `{}`", self.text), self.span), &self.text, names))
    }
}

impl Line {
    /// There is at least one word.
    pub fn new(mut words: Vec<Word>) -> Result<Self, Diagnostic> {
        let (span, mut entries) = (words[0].span.to(words[words.len() - 1].span), Vec::<(String, Word)>::new());
        for word in words.drain(1..) {
            let Some((key, value)) =
                word.text.split_once('=').filter(|(key, value)| !key.is_empty() && !value.is_empty())
            else {
                return Err(word
                    .clone()
                    .filled()?
                    .expected("key=value")
                    .hint("neither has spaces in it or around the `=`"));
            };
            if entries.iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(key)) {
                return Err(error(format!("`{key}` is given twice"), word.span));
            }
            entries.push((key.to_lowercase(), word.part(value)));
        }
        Ok(Self { keyword: words.remove(0), span, entries, known: Vec::new() })
    }

    /// A placeholder may be left in it.
    pub fn raw(&mut self, key: &'static str) -> Option<Word> {
        self.known.push(key);
        let position = self.entries.iter().position(|(given, _)| given == key)?;
        Some(self.entries.remove(position).1)
    }

    pub fn optional(&mut self, key: &'static str) -> Result<Option<Word>, Diagnostic> {
        self.raw(key).map(Word::filled).transpose()
    }

    pub fn required_raw(&mut self, key: &'static str) -> Result<Word, Diagnostic> {
        self.raw(key).ok_or_else(|| {
            let problem = error(format!("`{}` needs {key}=", self.keyword.text), self.span);
            let is_meant = |given: &str| !suggest(problem.clone(), given, [key]).hints.is_empty();
            match self.entries.iter().find(|(given, _)| is_meant(given)) {
                Some((given, _)) => problem.clone().hint(format!("is `{given}` misspelled?")),
                None => problem.clone(),
            }
        })
    }

    pub fn required(&mut self, key: &'static str) -> Result<Word, Diagnostic> {
        self.required_raw(key)?.filled()
    }

    /// An error for each key that nobody has asked for.
    pub fn unknown_keys(&self) -> impl Iterator<Item = Diagnostic> {
        self.entries.iter().map(|(key, value)| {
            let message = format!("`{}` has no key `{key}`", self.keyword.text);
            suggest(error(message, value.span), key, self.known.iter().copied())
        })
    }
}

/// The lines of a file that hold more than a comment.
pub(crate) fn lines(text: &str, start: Span, placeholders: &mut Placeholders, found: &mut Diagnostics) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut offset = 0;
    for line in text.split(['\r', '\n']) {
        let words = placeholders.words(code(line), Span::new(start.file, offset..offset));
        offset += line.len() + 1;
        match (!words.is_empty()).then(|| Line::new(words)) {
            Some(Ok(line)) => lines.push(line),
            Some(Err(error)) => found.push(error),
            None => {}
        }
    }
    lines
}
