//! Opens, saves, renames and deletes files, and loses nothing by it.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, sync::Arc};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Serialize};

use crate::call::{Call, Outcome, Refusal};
use crate::drafts::{Draft, digest};

#[derive(Serialize)]
pub struct Stored {
    text: String,
    version: String,
    /// That of its byte order mark.
    #[serde(skip)]
    marked: Option<&'static Encoding>,
    /// Some of its bytes stand for no character, and would be lost by writing the text.
    #[serde(skip)]
    is_lossy: bool,
}

fn failing(action: &str, path: &Path) -> impl Fn(io::Error) -> Refusal {
    move |error| format!("cannot {action} {}: {error}", path.display()).into()
}

fn stored(call: &Call, path: &Path) -> Outcome<Option<Stored>> {
    let bytes = match call.files.read_saved(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(failing("read", path))?,
    };
    if bytes.len() as u64 > fusee::MAX_FILE_BYTES {
        return Err(format!("{} is larger than {} MB", path.display(), fusee::MAX_FILE_BYTES >> 20).into());
    }
    let (text, _, is_lossy) = UTF_8.decode(&bytes);
    let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    Ok(Some(Stored { text: text.into(), version: digest(&bytes), marked, is_lossy }))
}

fn encode(text: &str, marked: Option<&'static Encoding>) -> Vec<u8> {
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    match marked {
        None => text.into(),
        Some(encoding) if encoding == UTF_16LE => units().flat_map(u16::to_le_bytes).collect(),
        Some(encoding) if encoding == UTF_16BE => units().flat_map(u16::to_be_bytes).collect(),
        Some(_) => format!("\u{feff}{text}").into(),
    }
}

fn name(call: &Call, path: &Path) -> Outcome<String> {
    call.files.name(path).ok_or_else(|| format!("{} lies outside the opened folder", path.display()).into())
}

#[derive(Deserialize)]
pub struct Named {
    pub path: PathBuf,
}

#[derive(Serialize)]
pub struct Opened {
    stored: Option<Stored>,
    draft: Option<Arc<Draft>>,
}

pub fn open(call: &Call, Named { path }: Named) -> Outcome<Opened> {
    let draft = call.workspace.drafts.all().get(&name(call, &path)?).cloned();
    Ok(Opened { stored: stored(call, &path)?, draft })
}

#[derive(Deserialize)]
pub struct Drafted {
    path: PathBuf,
    draft: Option<Draft>,
}

pub fn draft(call: &Call, Drafted { path, draft }: Drafted) -> Outcome<()> {
    Ok(call.workspace.drafts.set(&call.workspace.folder, name(call, &path)?, draft)?)
}

#[derive(Deserialize)]
pub struct Save {
    path: PathBuf,
    text: String,
    /// The version that may be replaced.
    base: Option<String>,
    /// The file whose encoding it is to have, if that is not its own.
    like: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Saved {
    /// With the new version.
    Saved(String),
    /// Nothing is written, since the disk has this instead.
    Theirs(Option<Stored>),
}

pub fn save(call: &Call, Save { path, text, base, like }: Save) -> Outcome<Saved> {
    let old = stored(call, &path)?;
    if old.as_ref().map(|old| &old.version) != base.as_ref() {
        return Ok(Saved::Theirs(old));
    }
    let is_copy = like.is_some();
    let model = match &like {
        Some(like) => stored(call, like)?,
        None => old,
    };
    let bytes = match model {
        Some(model) if model.text == text => call.files.read_saved(like.as_ref().unwrap_or(&path))?,
        Some(Stored { is_lossy: true, .. }) if !is_copy && text.contains(char::REPLACEMENT_CHARACTER) => {
            return Err(format!(
                "{} is not saved, since it has bytes that are not UTF-8 and would be lost. They are shown as \u{fffd}: type them anew, or use Save as",
                path.display()
            )
            .into());
        }
        model => encode(&text, model.and_then(|model| model.marked)),
    };
    let write = |resolved: PathBuf| fusee::writing::replace(&resolved, &bytes);
    call.workspace.folder.resolve(&path).and_then(write).map_err(failing("save", &path))?;
    Ok(Saved::Saved(digest(&bytes)))
}

#[derive(Deserialize)]
pub struct Renamed {
    from: PathBuf,
    to: PathBuf,
}

pub fn rename(call: &Call, Renamed { from, to }: Renamed) -> Outcome<()> {
    let target = call.workspace.folder.entry(&to).map_err(failing("write", &to))?;
    if target.symlink_metadata().is_ok() {
        return Err(format!("there is already a file {}", to.display()).into());
    }
    shift(call, &from, &target).map_err(failing("rename", &from))
}

pub fn delete(call: &Call, Named { path }: Named) -> Outcome<()> {
    let moment = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis().to_string();
    let (name, folder) = (name(call, &path)?, &call.workspace.folder);
    let place = |ending| folder.own(Path::new("deleted").join(&moment).join(format!("{name}{ending}")));
    let draft = call.workspace.drafts.all().get(&name).cloned();
    let keep = |draft: Arc<Draft>| fusee::writing::replace(&place(".unsaved")?, draft.text.as_bytes());
    draft.map_or(Ok(()), keep).and_then(|()| shift(call, &path, &place("")?)).map_err(failing("delete", &path))
}

fn shift(call: &Call, from: &Path, target: &Path) -> io::Result<()> {
    let source = call.workspace.folder.entry(from)?;
    fs::create_dir_all(target.parent().unwrap_or(target))?;
    fs::rename(source, target)
}
