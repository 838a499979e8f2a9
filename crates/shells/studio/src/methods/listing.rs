//! Tells the page which files there are, now and whenever that changes.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::call::{Call, Outcome};
use crate::folder::Folder;

/// Looking, unlike being notified, also works on network drives and in containers.
const INTERVAL: Duration = Duration::from_millis(300);
/// The pause is at least this many times as long as the look.
const IDLE_RATIO: u32 = 20;
const MOST_FILES: usize = 3_000;
const MOST_ENTRIES: usize = 30_000;

/// Beside those of models: properties, traces, generated code and notes.
const OTHER_ENDINGS: &[&str] =
    &["q", "xtr", "ord", "get", "sctunit", "ltl", "txt", "md", "java", "rs", "toml", "c", "h", "lus", "mltl"];

#[derive(PartialEq, Serialize)]
struct Entry {
    path: String,
    stamp: String,
}

impl Entry {
    fn of(path: String, found: std::io::Result<fs::Metadata>) -> Option<Self> {
        let found = found.ok().filter(fs::Metadata::is_file)?;
        Some(Self { path, stamp: format!("{} {:?}", found.len(), found.modified().ok()) })
    }
}

#[derive(PartialEq, Serialize)]
struct Listing {
    folder: String,
    files: Vec<Entry>,
    is_cut: bool,
}

#[derive(Serialize)]
struct Change<'a> {
    #[serde(flatten)]
    listing: &'a Listing,
    drafts: Vec<String>,
}

pub fn watch(call: &Call, (): ()) -> Outcome<()> {
    let mut last = None;
    loop {
        let start = Instant::now();
        let read = call.workspace.read.lock().expect("inserting does not panic").clone();
        let listing = look(&call.workspace.folder, read);
        if last.as_ref() != Some(&listing) {
            let drafts = call.workspace.drafts.all().keys().cloned().collect();
            call.emit(&Change { listing: &listing, drafts });
            last = Some(listing);
        }
        if !call.pause(INTERVAL.max(start.elapsed() * IDLE_RATIO)) {
            return Ok(());
        }
    }
}

fn is_listed(name: &str) -> bool {
    let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default();
    fusee::is_model(Path::new(name)) || OTHER_ENDINGS.contains(&ending.as_str())
}

/// Level by level, so that a listing that is cut has the nearest files.
fn look(folder: &Folder, mut read: BTreeSet<String>) -> Listing {
    let (mut files, mut waiting, mut seen) = (Vec::new(), VecDeque::from([String::new()]), 0);
    let mut is_cut = false;
    'levels: while let Some(prefix) = waiting.pop_front() {
        for entry in fs::read_dir(folder.root().join(&prefix)).into_iter().flatten().flatten() {
            seen += 1;
            if seen > MOST_ENTRIES || files.len() == MOST_FILES {
                is_cut = true;
                break 'levels;
            }
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
            if name.starts_with('.') || name == "node_modules" {
                continue;
            }
            if kind.is_dir() {
                waiting.push_back(format!("{prefix}{name}/"));
            } else if is_listed(&name) {
                let found = if kind.is_symlink() {
                    folder.resolve(entry.path()).and_then(fs::metadata)
                } else {
                    entry.metadata()
                };
                files.extend(Entry::of(format!("{prefix}{name}"), found));
            }
        }
    }
    files.iter().for_each(|entry| _ = read.remove(&entry.path));
    files.extend(
        read.into_iter().filter_map(|path| Entry::of(path.clone(), folder.resolve(path).and_then(fs::metadata))),
    );
    files.sort_by(|one, other| one.path.cmp(&other.path));
    Listing { folder: folder.root().display().to_string(), files, is_cut }
}
