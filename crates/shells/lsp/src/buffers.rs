//! The files as the library sees them: those of the disk, with the editor's texts in their place.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use fusee::{Disk, Files};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

pub struct Buffer {
    /// As the editor spells it.
    pub uri: String,
    pub path: PathBuf,
    pub text: String,
    pub version: Option<i64>,
}

/// The one that was changed last comes first.
#[derive(Clone, Default)]
pub struct Buffers(pub Vec<Arc<Buffer>>);

/// Gives nothing for what is no file of this computer.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file://")?;
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8().ok()?;
    let without_root = path.strip_prefix('/')?;
    Some(normal(Path::new(if cfg!(windows) { without_root } else { &path })))
}

/// The one spelling of a path.
pub fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in Disk.base().join(path).components() {
        if part != Component::ParentDir || !normal.pop() {
            normal.push(part);
        }
    }
    normal
}

impl Buffers {
    pub fn set(&mut self, uri: &str, text: &str, version: Option<i64>) -> Option<()> {
        self.close(uri)?;
        self.0.insert(0, Arc::new(Buffer { uri: uri.into(), path: path_of(uri)?, text: text.into(), version }));
        Some(())
    }

    pub fn close(&mut self, uri: &str) -> Option<()> {
        let path = path_of(uri)?;
        self.0.retain(|buffer| buffer.path != path);
        Some(())
    }

    fn get(&self, path: &Path) -> Option<&Arc<Buffer>> {
        let path = normal(path);
        self.0.iter().find(|buffer| buffer.path == path)
    }

    pub fn uri(&self, path: &Path) -> String {
        let spelled = || {
            let path = normal(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
        };
        self.get(path).map_or_else(spelled, |buffer| buffer.uri.clone())
    }

    /// As the library decodes it.
    pub fn text(&self, path: &Path) -> Option<String> {
        Some(encoding_rs::UTF_8.decode(&self.read(path).ok()?).0.into_owned())
    }
}

impl Files for Buffers {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.get(path) {
            Some(buffer) => Ok(buffer.text.clone().into_bytes()),
            // A pipe or a device might never end.
            None if path.exists() && !path.is_file() => Err(io::Error::other("it is not a file")),
            None => Disk.read(path),
        }
    }

    fn exists(&self, path: &Path) -> bool {
        self.get(path).is_some() || Disk.exists(path)
    }

    fn list(&self, folder: &Path, limit: usize) -> Option<Vec<PathBuf>> {
        Disk.list(folder, limit)
    }

    fn is_folder(&self, path: &Path) -> bool {
        Disk.is_folder(path)
    }

    fn base(&self) -> PathBuf {
        Disk.base()
    }
}
