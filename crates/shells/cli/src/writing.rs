//! Writes generated files, and never over somebody's work.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use fusee::OutputFile;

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
        Ok(bytes) if str::from_utf8(&bytes).is_ok_and(|text| fusee::is_sealed(path, text)) => return None,
        Ok(_) => {
            "was not written by Fusee, or has been edited; move it away, or choose another place with --out".into()
        }
    };
    Some(format!("nothing is written, since {} {why}", path.display()))
}

/// The file is whole or as it was, however the process ends. One that is up to date keeps its date.
pub fn write(file @ OutputFile { path, contents }: &OutputFile) -> io::Result<()> {
    if is_up_to_date(file) {
        return Ok(());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Unlike a temporary file's, these permissions are the user's default.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(contents.as_bytes())?;
    draft.persist(path)?;
    Ok(())
}
