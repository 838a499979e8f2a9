//! Reads a trace file that a person hands over, as `fusee replay` would.

use std::io;
use std::path::{Path, PathBuf};

use fusee_core::{Cancel, Event, Files, Severity, Trace, Verdict};
use serde::Serialize;

use crate::language::Language;
use crate::{Request, Task};

#[derive(Debug, Default, Serialize)]
pub struct Loaded {
    /// As much of it as the model can do.
    pub trace: Option<Trace>,
    /// Why that is not all.
    pub complaint: Option<String>,
}

/// The files, and one more.
struct Joined<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    text: &'a str,
}

impl Files for Joined<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path == self.path { Ok(self.text.into()) } else { self.files.read(path) }
    }

    fn exists(&self, path: &Path) -> bool {
        path == self.path || self.files.exists(path)
    }

    fn list(&self, folder: &Path, limit: usize) -> Option<Vec<PathBuf>> {
        self.files.list(folder, limit)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.files.is_folder(path)
    }

    fn base(&self) -> PathBuf {
        self.files.base()
    }
}

/// Replays a text on the model, as if it were a file of this name beside it.
pub fn load(
    model: &Path,
    settings: &[(String, String)],
    name: &str,
    text: &str,
    files: &dyn Files,
    cancel: &Cancel,
) -> Loaded {
    let path = model.with_file_name(Path::new(name).file_name().unwrap_or_default());
    // A scenario has its own arguments.
    let settings = if matches!(Language::of(model), Ok(Language::Gamma)) { Vec::new() } else { settings.to_vec() };
    let request = Request { settings, ..Request::new(model, Task::Replay { trace: path.clone() }) };
    let mut loaded = Loaded::default();
    for event in crate::collect(&request, &Joined { files, path: &path, text }, cancel) {
        match event {
            Event::Answer(answer) if loaded.trace.is_none() => {
                let complaint = answer.reason.filter(|_| answer.verdict != Verdict::Holds);
                loaded = Loaded { trace: answer.trace, complaint };
            }
            Event::Diagnostic(located) if located.severity == Severity::Error => {
                loaded.complaint.get_or_insert(located.message);
            }
            _ => {}
        }
    }
    loaded
}
