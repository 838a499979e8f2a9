//! Has the language of a file outline it.

use std::ops::Range;
use std::sync::Mutex;

use fusee_core::{FileId, Files, Sources, Span, on_threads};
use fusee_syntax::outline::Outline;

use super::Subject;
use crate::call::extension;

pub struct Reading {
    pub sources: Sources,
    pub outline: Outline,
    /// The text that is asked about.
    pub file: FileId,
}

pub fn units(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// An offset beyond the text gives its end.
fn byte(text: &str, offset: usize) -> usize {
    let mut passed = 0;
    let is_there = |(_, letter): &(usize, char)| {
        passed += letter.len_utf16();
        passed > offset
    };
    text.char_indices().find(is_there).map_or(text.len(), |(byte, _)| byte)
}

impl Reading {
    /// Gives nothing if the file cannot be read or is in no language of ours.
    pub fn answer<T: Send>(
        subject: &Subject,
        files: &dyn Files,
        question: impl FnOnce(&Self) -> Option<T> + Send,
    ) -> Option<T> {
        let answer = Mutex::new(None);
        // Deeply nested models need a deep stack.
        on_threads([question], |question| {
            let found = Self::of(subject, files).and_then(|reading| question(&reading));
            *answer.lock().expect("nobody else has it") = found;
        });
        answer.into_inner().expect("nobody else has it")
    }

    fn of(Subject { path, snippet, place }: &Subject, files: &dyn Files) -> Option<Self> {
        let mut sources = Sources::default();
        let mut file = sources.load(files, path).ok()?;
        let mut outline = match extension(path).as_str() {
            "xml" | "xta" | "ta" => fusee_uppaal::outline(&sources, Some((file, path)), None),
            "q" => {
                let mut beside = ["xml", "xta", "ta"].into_iter().map(|ending| path.with_extension(ending));
                let model = beside.find_map(|model| Some((sources.load(files, &model).ok()?, model)));
                fusee_uppaal::outline(&sources, model.as_ref().map(|(file, path)| (*file, &**path)), Some(file))
            }
            "smv" => fusee_smv::outline(files, &mut sources, file),
            "gcd" | "gpd" | "ggen" | "get" => fusee_gamma::outline(files, &mut sources, path, file),
            "sct" | "ysc" if snippet.is_some() => fusee_gamma::outline(files, &mut sources, path, file),
            "conf" => fusee_redundancy::outline(files, &mut sources, path, file),
            "fretish" => fusee_fret::outline(&sources, file),
            _ => return None,
        };
        if let Some(snippet) = snippet {
            let guest = sources.add("", snippet);
            outline.add_guest(snippet, guest, file, place.map(|place| byte(sources.text(file), place)));
            file = guest;
        }
        Some(Self { sources, outline, file })
    }

    pub fn text(&self) -> &str {
        self.sources.text(self.file)
    }

    pub fn byte(&self, offset: usize) -> u32 {
        byte(self.text(), offset) as u32
    }

    pub fn range(&self, span: Span) -> Range<usize> {
        let text = self.sources.text(span.file);
        let offset = |byte: u32| units(&text[..text.floor_char_boundary(byte as usize)]);
        offset(span.start)..offset(span.end)
    }
}
