//! The C preprocessor, as far as models use it.

mod condition;
mod macros;
mod pieces;

use std::path::Path;
use std::sync::Arc;

use fusee_core::{Diagnostic, FileId, Files, Sources, Span};

use crate::limits;
use crate::text::{Origin, Text};
pub use macros::Macros;
use macros::{Expander, Macro};
use pieces::{Class, Piece, joined, pieces, trimmed};

/// A name whose value was given from outside.
pub struct Setting {
    pub name: String,
    pub value: FileId,
    pub used: bool,
}

fn problem(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("preprocessor", message).at(span)
}

fn has_directive(text: &str) -> bool {
    text.match_indices('#').any(|(at, _)| {
        text[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| matches!(last, '\r' | '\n'))
    })
}

/// Obeys the directives of a file, starting with these macros and adding to them.
pub fn run(
    files: &dyn Files,
    sources: &mut Sources,
    file: FileId,
    macros: &mut Macros,
    settings: &mut [Setting],
) -> Result<Text, Diagnostic> {
    if macros.is_empty() && !has_directive(sources.text(file)) {
        return Ok(Text { file, content: sources.text(file).clone(), origins: Arc::default() });
    }
    let mut preprocessor = Preprocessor {
        files,
        sources,
        settings,
        expander: Expander::default(),
        output: Output::default(),
        includes: 0,
    };
    preprocessor.expander.macros = std::mem::take(macros);
    let outcome = preprocessor.file(file, 0);
    *macros = preprocessor.expander.macros;
    outcome.map(|()| Text {
        file,
        content: preprocessor.output.text.into(),
        origins: preprocessor.output.origins.into(),
    })
}

#[derive(Default)]
struct Output {
    text: String,
    origins: Vec<Origin>,
}

impl Output {
    fn push(&mut self, piece: &Piece) {
        let copied = piece.copied && piece.class != Class::Comment;
        let text = if piece.class == Class::Comment { " " } else { piece.text() };
        match self.origins.last_mut() {
            Some(last)
                if copied && last.copied && last.span.file == piece.span.file && last.span.end == piece.span.start =>
            {
                last.span.end = piece.span.end;
            }
            last => {
                let goes_on = last.is_some_and(|last| !copied && !last.copied && last.span == piece.span);
                // Pieces from different places must not grow together into a name or a comment.
                let in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
                if self.text.ends_with(in_name) && text.starts_with(in_name)
                    || self.text.ends_with('-') && text.starts_with('-')
                {
                    self.text.push(' ');
                }
                if !goes_on {
                    self.origins.push(Origin { offset: self.text.len() as u32, span: piece.span, copied });
                }
            }
        }
        self.text += text;
    }
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    span: Span,
    reading: bool,
    /// No later branch can be taken.
    settled: bool,
    in_else: bool,
}

struct Preprocessor<'a> {
    files: &'a dyn Files,
    sources: &'a mut Sources,
    settings: &'a mut [Setting],
    expander: Expander,
    output: Output,
    includes: usize,
}

impl Preprocessor<'_> {
    fn file(&mut self, file: FileId, depth: usize) -> Result<(), Diagnostic> {
        let text = self.sources.text(file).clone();
        let mut rest = pieces(&text, file).peekable();
        let mut open: Vec<Conditional> = Vec::new();
        loop {
            let mut line_is_blank = true;
            let mut stretch = std::iter::from_fn(|| {
                let piece = rest.next_if(|piece| !line_is_blank || piece.text() != "#")?;
                line_is_blank = piece.class == Class::LineEnd || line_is_blank && piece.is_blank();
                Some(piece)
            });
            if open.last().is_none_or(|conditional| conditional.reading) {
                self.expander.expand(&mut stretch, &mut |piece| self.output.push(&piece))?;
            } else {
                stretch.for_each(drop);
            }
            let Some(hash) = rest.next() else { break };
            let line: Vec<Piece> = std::iter::from_fn(|| rest.next_if(|piece| piece.class != Class::LineEnd)).collect();
            if let Some((word, line)) = trimmed(&line).split_first() {
                self.directive(word.text(), trimmed(line), hash.span.to(word.span), &mut open, depth)?;
            }
        }
        open.pop().map_or(Ok(()), |conditional| Err(problem("this has no `#endif`", conditional.span)))
    }

    fn directive(
        &mut self,
        word: &str,
        line: &[Piece],
        span: Span,
        open: &mut Vec<Conditional>,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let reading = open.last().is_none_or(|conditional| conditional.reading);
        match word {
            "if" | "ifdef" | "ifndef" => {
                let holds = reading && self.holds(word, line, span)?;
                open.push(Conditional { span, reading: holds, settled: holds || !reading, in_else: false });
            }
            "elif" | "else" | "endif" => {
                let last = open.pop().filter(|last| word == "endif" || !last.in_else);
                let last = last.ok_or_else(|| problem(format!("this `#{word}` belongs to no `#if`"), span))?;
                if word != "endif" {
                    let in_else = word == "else";
                    let reading = !last.settled && (in_else || self.holds(word, line, span)?);
                    open.push(Conditional { reading, settled: last.settled || reading, in_else, ..last });
                }
            }
            _ if !reading => {}
            "define" => {
                let name = macro_name(line, span)?;
                if !self.apply_setting(name) {
                    self.expander.macros.insert(name.into(), Arc::new(Macro::read(&line[1..])?));
                }
            }
            "undef" => drop(self.expander.macros.remove(macro_name(line, span)?)),
            "include" => self.include(line, span, depth + 1)?,
            "error" => return Err(problem(format!("#error {}", joined(line)), span)),
            // These change no meaning. A number marks a line in the output of another preprocessor.
            "pragma" | "line" | "warning" => {}
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => {}
            _ => return Err(problem(format!("`#{word}` is no directive"), span).hint("a comment starts with `--`")),
        }
        Ok(())
    }

    /// Defines the macro from a setting, if there is one of that name.
    fn apply_setting(&mut self, name: &str) -> bool {
        let Some(setting) = self.settings.iter_mut().find(|setting| setting.name == name) else { return false };
        setting.used = true;
        let body: Vec<Piece> = pieces(self.sources.text(setting.value), setting.value).collect();
        self.expander.macros.insert(name.into(), Arc::new(Macro { parameters: None, body: trimmed(&body).to_vec() }));
        true
    }

    fn holds(&mut self, word: &str, line: &[Piece], span: Span) -> Result<bool, Diagnostic> {
        // A switch may be tested without ever being defined in the file.
        for piece in line {
            if self.settings.iter().any(|setting| !setting.used && setting.name == piece.text()) {
                self.apply_setting(piece.text());
            }
        }
        match word {
            "ifdef" | "ifndef" => Ok(self.expander.macros.contains_key(macro_name(line, span)?) == (word == "ifdef")),
            _ => condition::holds(&mut self.expander, line, span),
        }
    }

    fn include(&mut self, line: &[Piece], span: Span, depth: usize) -> Result<(), Diagnostic> {
        self.includes += 1;
        limits::INCLUDE_DEPTH.check(depth, span).map_err(|error| error.hint("does a file include itself?"))?;
        limits::INCLUDES.check(self.includes, span)?;
        limits::EXPANDED_BYTES.check(self.output.text.len(), span)?;
        let written = joined(&self.expander.expanded(line)?);
        let name = written.strip_prefix(['"', '<']).and_then(|name| name.strip_suffix(['"', '>']));
        let name = name.ok_or_else(|| problem("expected the name of a file in double quotes", span))?;
        let path = Path::new(self.sources.name(span.file)).with_file_name(name);
        let file = self.sources.load(self.files, &path).map_err(|error| error.at(span))?;
        self.file(file, depth)
    }
}

fn macro_name(line: &[Piece], span: Span) -> Result<&str, Diagnostic> {
    let name = line.first().filter(|piece| piece.class == Class::Name);
    name.map(Piece::text).ok_or_else(|| problem("expected the name of a macro", span))
}
