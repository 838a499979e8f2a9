//! What a call has read: for a report, to know when to check again, and to do the same on another machine.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use fusee_core::Files;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Gives the answers that some files gave.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Recording {
    /// Nothing for one that could not be read.
    contents: BTreeMap<PathBuf, Option<serde_bytes::ByteBuf>>,
    existing: BTreeMap<PathBuf, bool>,
    folders: BTreeMap<PathBuf, bool>,
    listings: BTreeMap<PathBuf, Option<Vec<PathBuf>>>,
    base: PathBuf,
}

/// Passes on to other files, and keeps their answers. Of a stream it keeps only the hash.
pub struct Recorder<'a> {
    pub(crate) files: &'a dyn Files,
    recording: Mutex<Recording>,
    streamed: Mutex<BTreeMap<PathBuf, String>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("recording does not panic")
}

impl<'a> Recorder<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        let recording = Mutex::new(Recording { base: files.base(), ..Recording::default() });
        Self { files, recording, streamed: Mutex::default() }
    }

    pub(crate) fn recording(&self) -> Recording {
        locked(&self.recording).clone()
    }

    /// The SHA-256 of the very bytes that were read from each file.
    pub fn hashes(&self) -> BTreeMap<PathBuf, String> {
        let (recording, mut hashes) = (locked(&self.recording), locked(&self.streamed).clone());
        let hashed = |(path, bytes): (&PathBuf, &Option<serde_bytes::ByteBuf>)| {
            Some((path.clone(), format!("{:x}", Sha256::digest(bytes.as_ref()?))))
        };
        hashes.extend(recording.contents.iter().filter_map(hashed));
        hashes
    }

    /// The files that were read or looked for, streams aside.
    pub fn asked(&self) -> Vec<PathBuf> {
        let recording = locked(&self.recording);
        recording.contents.keys().chain(recording.existing.keys()).cloned().collect()
    }

    /// Whether any of those would give another answer now.
    pub fn is_outdated(&self) -> bool {
        let recording = locked(&self.recording);
        recording.existing.iter().any(|(path, &existed)| self.files.exists(path) != existed)
            || recording.contents.iter().any(|(path, old)| self.files.read(path).ok().as_ref() != old.as_deref())
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let read = self.files.read(path);
        locked(&self.recording).contents.insert(path.into(), read.as_ref().ok().cloned().map(Into::into));
        read
    }

    fn exists(&self, path: &Path) -> bool {
        *locked(&self.recording).existing.entry(path.into()).insert_entry(self.files.exists(path)).get()
    }

    fn stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let source = self.files.stream(path)?;
        Ok(Box::new(Hashing { source, digest: Sha256::new(), path: path.into(), hashes: &self.streamed }))
    }

    fn list(&self, folder: &Path, limit: usize) -> Option<Vec<PathBuf>> {
        let listing = self.files.list(folder, limit);
        locked(&self.recording).listings.insert(folder.into(), listing.clone());
        listing
    }

    fn is_folder(&self, path: &Path) -> bool {
        *locked(&self.recording).folders.entry(path.into()).insert_entry(self.files.is_folder(path)).get()
    }

    fn base(&self) -> PathBuf {
        self.files.base()
    }
}

struct Hashing<'a> {
    source: Box<dyn Read + 'a>,
    digest: Sha256,
    path: PathBuf,
    hashes: &'a Mutex<BTreeMap<PathBuf, String>>,
}

impl Read for Hashing<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.digest.update(&buffer[..length]);
        Ok(length)
    }
}

impl Drop for Hashing<'_> {
    /// A hash is of the whole file, even if its reader has stopped early. The standard input may never end.
    fn drop(&mut self) {
        if self.path != Path::new("-") {
            let _ = io::copy(&mut self.source, &mut self.digest);
        }
        locked(self.hashes).insert(self.path.clone(), format!("{:x}", self.digest.finalize_reset()));
    }
}

impl Files for Recording {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.contents.get(path).and_then(Option::as_ref);
        bytes.map(|bytes| bytes.to_vec()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn exists(&self, path: &Path) -> bool {
        self.existing.get(path) == Some(&true)
    }

    fn list(&self, folder: &Path, _: usize) -> Option<Vec<PathBuf>> {
        self.listings.get(folder).cloned().flatten()
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.folders.get(path) == Some(&true)
    }

    fn base(&self) -> PathBuf {
        self.base.clone()
    }
}
