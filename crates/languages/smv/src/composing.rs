//! For languages that build on SMV: texts that are made from parts of others.

use std::ops::Range;

use fusee_core::{Diagnostic, Diagnostics, FileId, Files, Sources, Span};

use crate::preprocess::{self, Macros};
use crate::text::{Origin, Text};
use crate::tree::Names;
use crate::{lexer, parser};

#[derive(Default)]
pub struct Composer {
    content: String,
    origins: Vec<Origin>,
}

impl Composer {
    /// An error in this text is reported at the span.
    pub fn push(&mut self, text: &str, span: Span) {
        self.origins.push(Origin { offset: self.content.len() as u32, span, copied: false });
        self.content += text;
    }

    pub fn copy(&mut self, text: &Text, bytes: Range<usize>) {
        let (start, shift) = (bytes.start as u32, self.content.len() as u32);
        let first = text.origins.partition_point(|origin| origin.offset <= start);
        let whole = Origin { offset: 0, span: text.whole(), copied: true };
        let mut covering = first.checked_sub(1).map_or(whole, |position| text.origins[position]);
        if covering.copied {
            covering.span.start = (covering.span.start + start - covering.offset).min(covering.span.end);
        }
        self.origins.push(Origin { offset: shift, ..covering });
        let later = text.origins[first..].iter().take_while(|origin| (origin.offset as usize) < bytes.end);
        self.origins.extend(later.map(|origin| Origin { offset: origin.offset - start + shift, ..*origin }));
        self.content += &text.content[bytes];
    }

    /// All of a text, on lines of its own.
    pub fn append(&mut self, text: &Text) {
        self.copy(text, 0..text.content.len());
        self.content += "\n";
    }

    pub fn into_content(self) -> String {
        self.content
    }

    pub fn finish(self, sources: &mut Sources) -> Text {
        let file = sources.add("<composed>", &self.content);
        Text { file, content: sources.text(file).clone(), origins: self.origins.into() }
    }
}

impl Text {
    /// Obeys the directives of a file, starting with these macros and adding to them.
    pub fn preprocessed(
        files: &dyn Files,
        sources: &mut Sources,
        file: FileId,
        macros: &mut Macros,
    ) -> Result<Self, Diagnostic> {
        preprocess::run(files, sources, file, macros, &mut [])
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    /// Where the user has written these bytes.
    pub fn locate(&self, bytes: Range<usize>) -> Span {
        self.original(Span::new(self.file, bytes))
    }

    /// The offsets at which something starts that is no comment.
    pub fn token_starts(&self) -> impl Iterator<Item = usize> {
        lexer::tokens(&self.content, self.file).map(|token| token.span.start as usize)
    }

    /// The keyword, the name and the formula of a specification, without comments around them. Each may be empty.
    pub fn parts_of_specification(&self, bytes: Range<usize>) -> [Range<usize>; 3] {
        let tokens: Vec<_> = lexer::tokens(&self.content[bytes.clone()], self.file).collect();
        let (keyword, rest) =
            tokens.split_at(usize::from(tokens.first().is_some_and(|first| parser::kind_of(first.text).is_some())));
        let sign = rest.iter().position(|token| token.text == ":=").filter(|_| rest[0].text == "NAME");
        let (name, formula) = sign.map_or((&[][..], rest), |sign| (&rest[1..sign], &rest[sign + 1..]));
        [keyword, name, formula].map(|part| {
            let span = part.iter().map(|token| token.span).reduce(Span::to).unwrap_or_default().bytes();
            bytes.start + span.start..bytes.start + span.end
        })
    }

    pub fn has_constraints(&self) -> bool {
        lexer::tokens(&self.content, self.file).any(|token| matches!(token.text, "INIT" | "INVAR" | "TRANS"))
    }

    /// The name and the parameters of each module. Errors of syntax go to `diagnostics`.
    pub fn headers(&self, diagnostics: &mut Diagnostics) -> Vec<(String, Vec<String>)> {
        let (mut names, mut found) = (Names::default(), Diagnostics::default());
        let modules = parser::modules(self, &mut names, &mut found);
        let errors = found.into_sorted().into_iter().filter(Diagnostic::is_error);
        diagnostics
            .extend(errors.map(|error| Diagnostic { span: error.span.map(|span| self.original(span)), ..error }));
        let parameters =
            |module: &crate::tree::Module| module.parameters.iter().map(|&(name, _)| names.text(name).into()).collect();
        modules.iter().map(|module| (names.text(module.name).into(), parameters(module))).collect()
    }

    /// Parts the specifications of a text that continues a module from its other sections, and from further modules.
    pub fn specifications_apart(&self, bytes: Range<usize>, starts_with_one: bool) -> [Composer; 3] {
        let (mut parts, mut start, mut part) = (<[Composer; 3]>::default(), bytes.start, usize::from(!starts_with_one));
        for token in
            lexer::tokens(&self.content[bytes.clone()], self.file).filter(|token| parser::starts_section(token.text))
        {
            let end = bytes.start + token.span.start as usize;
            parts[part].copy(self, std::mem::replace(&mut start, end)..end);
            part = usize::from(parser::kind_of(token.text).is_none());
            if token.text == "MODULE" {
                part = 2;
                break;
            }
        }
        parts[part].copy(self, start..bytes.end);
        parts
    }
}
