//! The one door through which input is read.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Larger files are refused.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// Where files come from: the disk, an editor's unsaved buffers or a job's bundle.
pub trait Files: Sync {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
    fn exists(&self, path: &Path) -> bool;

    /// A file of any length, to be read once from its start.
    fn stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(io::Cursor::new(self.read(path)?)))
    }

    /// The files below a folder, at any depth, except hidden ones. Gives nothing if there are more than `limit`.
    fn list(&self, _folder: &Path, _limit: usize) -> Option<Vec<PathBuf>> {
        Some(Vec::new())
    }

    fn is_folder(&self, _path: &Path) -> bool {
        false
    }

    /// The folder that relative paths start from.
    fn base(&self) -> PathBuf {
        PathBuf::new()
    }
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        // One byte past the limit is enough for the caller to refuse the file.
        std::fs::File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// `-` is the standard input.
    fn stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) })
    }

    fn exists(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn list(&self, folder: &Path, limit: usize) -> Option<Vec<PathBuf>> {
        let (mut found, mut folders, mut room) = (Vec::new(), vec![folder.to_path_buf()], limit);
        while let Some(folder) = folders.pop() {
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                if !is_hidden(&entry.file_name()) {
                    room = room.checked_sub(1)?;
                    // Links to folders are not followed, since they can form cycles.
                    let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                    if is_folder { &mut folders } else { &mut found }.push(entry.path());
                }
            }
        }
        found.sort();
        Some(found)
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn base(&self) -> PathBuf {
        std::env::current_dir().unwrap_or_default()
    }
}

/// Files held in memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bundle(BTreeMap<PathBuf, Vec<u8>>);

impl Bundle {
    pub fn with(mut self, path: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.into(), contents.into());
        self
    }
}

impl Files for Bundle {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn exists(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    fn list(&self, folder: &Path, limit: usize) -> Option<Vec<PathBuf>> {
        let is_listed = |path: &&PathBuf| path.strip_prefix(folder).is_ok_and(|rest| !rest.iter().any(is_hidden));
        let found: Vec<_> = self.0.keys().filter(is_listed).cloned().collect();
        (found.len() <= limit).then_some(found)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.0.keys().any(|file| file != path && file.starts_with(path))
    }
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
