//! Builds the pages with npm, and lists them and the examples for embedding.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// From this package. A relative path stays right when a build folder serves another checkout.
const ROOT: &str = "../../..";
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

fn main() -> io::Result<()> {
    let root = env::current_dir()?.join(ROOT);
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    for input in ["web/src", "web/build.js", "web/package-lock.json", "examples"] {
        println!("cargo::rerun-if-changed={ROOT}/{input}");
    }
    let pages = out.join("pages");
    if Command::new(NPM).arg("--version").output().is_ok() {
        build_pages(&root.join("web"), &out.join("web"), &pages)?;
    } else {
        println!("cargo::warning=npm is not installed, so `fusee studio` is left out");
        println!("cargo::rerun-if-env-changed=PATH");
        // Installing npm changes one of these folders.
        for folder in
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|one| one.is_absolute() && one.is_dir())
        {
            println!("cargo::rerun-if-changed={}", folder.display());
        }
        fs::create_dir_all(&pages)?;
    }
    fs::write(out.join("pages.rs"), embedding(&pages)?)?;
    fs::write(out.join("examples.rs"), embedding(&root.join("examples"))?)
}

/// In a copy, since a build must leave its sources as they are.
fn build_pages(web: &Path, copy: &Path, pages: &Path) -> io::Result<()> {
    let is_installed = fs::read(copy.join("installed")).ok() == Some(fs::read(web.join("package-lock.json"))?);
    let _ = fs::remove_dir_all(copy.join("src"));
    let sources = files_below(&web.join("src"))?.into_iter().map(|path| Path::new("src").join(path));
    for path in sources.chain(["build.js", "package.json", "package-lock.json", "tsconfig.json"].map(PathBuf::from)) {
        fs::create_dir_all(copy.join(&path).parent().expect("it lies in the copy"))?;
        fs::copy(web.join(&path), copy.join(&path))?;
    }
    if !is_installed {
        run(Command::new(NPM).args(["ci", "--omit=dev", "--ignore-scripts", "--no-audit"]).current_dir(copy))?;
        fs::copy(web.join("package-lock.json"), copy.join("installed"))?;
    }
    run(Command::new("node").arg("build.js").arg(pages).current_dir(copy))
}

fn run(command: &mut Command) -> io::Result<()> {
    let status = command.stdout(io::stderr()).status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("{command:?} ended with {status}"))) }
}

/// Their paths start from the folder.
fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let visible = walkdir::WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let entries = visible.collect::<Result<Vec<_>, _>>()?;
    let files = entries.iter().filter(|entry| entry.file_type().is_file());
    Ok(files.map(|entry| entry.path().strip_prefix(folder).expect("it was found there").into()).collect())
}

/// An expression for the names and the contents of the files.
fn embedding(folder: &Path) -> io::Result<String> {
    let mut text = String::from("&[");
    for path in files_below(folder)? {
        let name = path.to_string_lossy().replace('\\', "/");
        let _ = write!(text, "({name:?}, include_bytes!({:?})),", folder.join(&path));
    }
    Ok(text + "]")
}
