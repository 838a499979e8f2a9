//! The opened folder, and the rule that nothing outside it is touched.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

/// Below the opened folder, for what the studio keeps.
pub const OWN: &str = ".fusee";

pub struct Folder {
    /// It has no links in it.
    root: PathBuf,
}

impl Folder {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a path leads once all links are followed. The file need not exist.
    pub fn resolve(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let outside = || io::Error::new(ErrorKind::PermissionDenied, "it lies outside the opened folder");
        let joined = self.root.join(path);
        let existing = joined.ancestors().find(|part| part.symlink_metadata().is_ok()).ok_or_else(outside)?;
        let mut resolved = dunce::canonicalize(existing).map_err(|_| outside())?;
        for part in joined.strip_prefix(existing).map_err(|_| outside())?.components() {
            match part {
                Component::Normal(name) => resolved.push(name),
                _ => return Err(ErrorKind::NotFound.into()),
            }
        }
        if resolved.starts_with(&self.root) { Ok(resolved) } else { Err(outside()) }
    }

    /// As [`Self::resolve`], but a link at the end is not followed.
    pub fn entry(&self, path: &Path) -> io::Result<PathBuf> {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidFilename)?;
        Ok(self.resolve(parent)?.join(name))
    }

    /// The name by which the pages know a file, if it lies in the folder.
    pub fn name(&self, path: impl AsRef<Path>) -> Option<String> {
        let entry = self.entry(path.as_ref()).ok()?;
        let parts: Option<Vec<&str>> = entry.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        Some(parts?.join("/"))
    }

    /// A place in the studio's own folder, which version control is told to ignore.
    pub fn own(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        fusee::writing::replace(&self.resolve(Path::new(OWN).join(".gitignore"))?, b"*\n")?;
        self.resolve(Path::new(OWN).join(path))
    }
}
