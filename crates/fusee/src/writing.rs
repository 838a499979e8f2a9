//! Writes files whole, and generated ones never over somebody's work.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use fusee_core::OutputFile;

/// Writes nothing if any of the files is in the way.
pub fn write_all(files: &[OutputFile]) -> Result<(), Vec<String>> {
    let obstacles: Vec<String> =
        files.iter().filter(|file| !is_up_to_date(file)).filter_map(|file| obstacle(&file.path)).collect();
    if !obstacles.is_empty() {
        return Err(obstacles);
    }
    files.iter().try_for_each(|file| {
        write(file).map_err(|error| vec![format!("cannot write {}: {error}", file.path.display())])
    })
}

/// Tells whether it was a generated file, and is gone.
pub fn remove(path: &Path) -> bool {
    obstacle(path).is_none() && fs::remove_file(path).is_ok()
}

fn is_up_to_date(file: &OutputFile) -> bool {
    fs::read(&file.path).is_ok_and(|old| old == file.contents.as_bytes())
}

fn obstacle(path: &Path) -> Option<String> {
    let why = match fs::read(path) {
        _ if path.is_symlink() => "is a link; move it away, or choose another place with --out".into(),
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        Err(error) => format!("cannot be read: {error}"),
        Ok(bytes) if str::from_utf8(&bytes).is_ok_and(|text| crate::is_sealed(path, text)) => return None,
        Ok(_) if matches!(crate::call::extension(path).as_str(), "json" | "csv") => {
            "exists, and such a file is never replaced; move it away, or choose another place with --out".into()
        }
        Ok(_) => {
            "was not written by Fusee, or has been edited; move it away, or choose another place with --out".into()
        }
    };
    Some(format!("nothing is written, since {} {why}", path.display()))
}

pub fn write(OutputFile { path, contents }: &OutputFile) -> io::Result<()> {
    replace(path, contents.as_bytes())
}

/// The file is whole or as it was, however the process ends. It keeps its permissions, and its date if nothing changes.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A pipe or a device cannot be replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    if old.as_ref().is_some_and(|old| old.len() == contents.len() as u64)
        && fs::read(path).is_ok_and(|old| old == contents)
    {
        return Ok(());
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Unlike a temporary file's, these permissions are the user's default.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    old.as_ref().map(|old| draft.as_file().set_permissions(old.permissions())).transpose()?;
    draft.as_file_mut().write_all(contents)?;
    // What is replaced may be the only copy, so the new bytes must have reached the disk first.
    old.map(|_| draft.as_file().sync_data()).transpose()?;
    draft.persist(path)?;
    Ok(())
}
