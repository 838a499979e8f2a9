//! Text that has been edited but not saved. It is kept on the disk too, so that it outlasts the server.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::{fs, io};

use fusee::Files;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::call::json;
use crate::folder::{Folder, OWN};

const PLACE: &str = "drafts";

#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub text: String,
    /// The version of the file that it started from.
    pub base: Option<String>,
}

/// By the names of their files.
pub type DraftMap = BTreeMap<String, Arc<Draft>>;

pub struct Drafts(Mutex<DraftMap>);

impl Drafts {
    pub fn load(folder: &Folder) -> Self {
        let entries = folder.resolve(Path::new(OWN).join(PLACE)).and_then(fs::read_dir).into_iter().flatten().flatten();
        let read = |entry: fs::DirEntry| {
            let bytes = fusee::Disk.read(&folder.resolve(entry.path()).ok()?).ok()?;
            let (name, draft): (String, Draft) = serde_json::from_slice(&bytes).ok()?;
            (entry.file_name() == *file_name(&name)).then(|| (name, Arc::new(draft)))
        };
        Self(Mutex::new(entries.filter_map(read).collect()))
    }

    pub fn all(&self) -> MutexGuard<'_, DraftMap> {
        self.0.lock().expect("nothing panics while it holds the drafts")
    }

    /// If it fails, the draft still counts for as long as the server runs.
    pub fn set(&self, folder: &Folder, name: String, draft: Option<Draft>) -> io::Result<()> {
        let place = Path::new(PLACE).join(file_name(&name));
        match draft {
            Some(draft) => {
                let contents = json(&(&name, &draft));
                self.all().insert(name, Arc::new(draft));
                fusee::writing::replace(&folder.own(place)?, contents.as_bytes())
            }
            None if self.all().remove(&name).is_some() => fs::remove_file(folder.own(place)?),
            None => Ok(()),
        }
    }
}

fn file_name(name: &str) -> String {
    format!("{}.json", digest(name.as_bytes()))
}

pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
