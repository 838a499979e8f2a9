//! The files as the library sees them: those of the folder, with unsaved edits in their place.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use fusee::{Disk, Files, Located};

use crate::Workspace;
use crate::drafts::{Draft, DraftMap};

pub struct Snapshot {
    workspace: Arc<Workspace>,
    drafts: DraftMap,
    asked: Mutex<BTreeSet<String>>,
}

impl Snapshot {
    pub(crate) fn new(workspace: Arc<Workspace>) -> Self {
        let drafts = workspace.drafts.all().clone();
        Self { workspace, drafts, asked: Mutex::default() }
    }

    /// The name by which the pages know a file, if it lies in the folder.
    pub fn name(&self, path: impl AsRef<Path>) -> Option<String> {
        self.workspace.folder.name(path)
    }

    /// Names the file of a diagnostic as the pages do.
    pub fn rename(&self, located: &mut Located) {
        if let Some(name) =
            located.file.as_ref().filter(|file| self.exists(Path::new(file))).and_then(|file| self.name(file))
        {
            located.file = Some(name);
        }
    }

    /// The files that have been read or looked for.
    pub fn asked(&self) -> BTreeSet<String> {
        self.asked.lock().expect("inserting does not panic").clone()
    }

    fn draft(&self, path: &Path) -> Option<&Draft> {
        let name = self.name(path)?;
        let draft = self.drafts.get(&name).map(Arc::as_ref);
        self.asked.lock().expect("inserting does not panic").insert(name);
        draft
    }

    /// A pipe or a device might never end.
    fn plain_file(&self, path: &Path) -> io::Result<PathBuf> {
        let resolved = self.workspace.folder.resolve(path)?;
        if resolved.metadata()?.is_file() { Ok(resolved) } else { Err(io::Error::other("it is not a file")) }
    }

    /// Without unsaved edits.
    pub fn read_saved(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(&self.plain_file(path)?)
    }
}

impl Files for Snapshot {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.workspace.read.lock().expect("inserting does not panic").extend(self.name(path));
        self.draft(path).map_or_else(|| self.read_saved(path), |draft| Ok(draft.text.clone().into_bytes()))
    }

    fn stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self.draft(path) {
            Some(draft) => Box::new(draft.text.as_bytes()),
            None => Box::new(std::fs::File::open(self.plain_file(path)?)?),
        })
    }

    fn exists(&self, path: &Path) -> bool {
        self.draft(path).is_some() || self.plain_file(path).is_ok()
    }

    fn list(&self, folder: &Path, limit: usize) -> Option<Vec<PathBuf>> {
        let Ok(resolved) = self.workspace.folder.resolve(folder) else { return Some(Vec::new()) };
        let found = Disk.list(&resolved, limit)?;
        Some(found.iter().filter_map(|path| Some(folder.join(path.strip_prefix(&resolved).ok()?))).collect())
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.workspace.folder.resolve(path).is_ok_and(|resolved| resolved.is_dir())
    }

    fn base(&self) -> PathBuf {
        self.workspace.folder.root().into()
    }
}
