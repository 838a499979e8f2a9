//! Finds the file that an import means.

use std::path::{Component, Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics, FileId, Files};
use fusee_machine::model::Name;
use fusee_syntax::suggest;
use fusee_yakindu::ENDINGS;

use crate::charts::is_chart;
use crate::lexer::tokens;
use crate::parser::COMPONENT_KEYWORDS;

/// A project with more files and folders is not searched by name.
const MAX_PROJECT_FILES: usize = 20_000;

pub struct Search<'a> {
    pub files: &'a dyn Files,
    base: PathBuf,
    /// The name of the package in each file that has been looked at.
    packages: foldhash::HashMap<PathBuf, String>,
}

impl<'a> Search<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, base: files.base(), packages: Default::default() }
    }

    /// The one spelling of a path, from which all the folders around it can be read off.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        let mut absolute = PathBuf::new();
        for part in self.base.join(path).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if absolute.pop() => {}
                _ => absolute.push(part),
            }
        }
        absolute
    }

    pub fn shown<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.base).unwrap_or(path)
    }

    pub fn package(&mut self, from: &Path, import: &Name, warnings: &mut Diagnostics) -> Result<PathBuf, Diagnostic> {
        let wanted = file_of(&import.text);
        if let Some(found) = self.by_path(from, &wanted, import, warnings) {
            return Ok(found);
        }
        let listed = self.project_files(from, import)?;
        let candidates: Vec<_> = listed.iter().filter(|path| has_extension(path, "gcd")).collect();
        for &path in &candidates {
            if !self.packages.contains_key(path) {
                let text = self.text(path);
                let name = tokens(&text, FileId::default()).skip_while(|token| token.text != "package").nth(1);
                self.packages.insert(path.clone(), name.map_or("", |name| name.text.trim_start_matches('^')).into());
            }
        }
        for is_same in [<str as PartialEq>::eq, str::eq_ignore_ascii_case] {
            let named =
                candidates.iter().filter(|path| **path != from && is_same(&self.packages[**path], &import.text));
            if let Some(found) = self.nearest(from, named.copied(), &import.text, import, warnings) {
                return Ok(found);
            }
        }
        // A chart's package is called like its file.
        let stem = wanted.with_extension("").to_string_lossy().to_lowercase();
        let is_namesake =
            |path: &&PathBuf| Path::new(&path.with_extension("").to_string_lossy().to_lowercase()).ends_with(&stem);
        let charts = listed.iter().filter(|path| is_chart(path)).filter(is_namesake);
        if let Some(chart) = self.nearest(from, charts, &import.text, import, warnings) {
            return Ok(self.text_before(chart));
        }
        let error = Diagnostic::error("import", format!("cannot find `{}`", import.text)).at(import.span);
        let error = suggest(error, &import.text, candidates.iter().map(|path| self.packages[*path].as_str()));
        Err(error.hint("give the path of a `.gcd` file from a folder around this one, or the name of its package"))
    }

    /// The file of a trace's component. Traces often import a flattened model that Gamma had generated from it.
    pub fn model(
        &mut self,
        from: &Path,
        import: Option<&Name>,
        component: &Name,
        warnings: &mut Diagnostics,
    ) -> Result<PathBuf, Diagnostic> {
        let mut origin = from.to_path_buf();
        if let Some(import) = import {
            let mut wanted = file_of(&import.text);
            let is_generated = has_extension(&wanted, "gsm");
            if is_generated {
                let name = wanted.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                wanted.set_file_name(format!("{}.gcd", name.trim_start_matches('.').split('-').next().unwrap_or("")));
            }
            let found = self.by_path(from, &wanted, import, warnings);
            if let Some(found) = found.filter(|found| !is_generated || self.declares(found, component)) {
                return Ok(found);
            } else if is_generated {
                let is_in_folder = |path: &Path| path.parent().is_some_and(|folder| self.files.is_folder(folder));
                let named = wanted.parent().is_some_and(|folder| folder != Path::new(""));
                let place = named.then(|| self.places(from, &wanted, is_in_folder).into_iter().next());
                origin = place.flatten().unwrap_or(origin);
            } else if !import.text.ends_with("View") {
                return self.package(from, import, warnings);
            }
        }
        let listed = self.project_files(&origin, component)?;
        let kinds: [fn(&Path) -> bool; 2] = [|path| has_extension(path, "gcd"), is_chart];
        let found = kinds.into_iter().find_map(|is_wanted| {
            let declaring = listed.iter().filter(|path| is_wanted(path) && self.declares(path, component));
            self.nearest(&origin, declaring, &component.text, import.unwrap_or(component), warnings)
        });
        found.ok_or_else(|| {
            Diagnostic::error("import", format!("no file of this project declares `{}`", component.text))
                .at(component.span)
                .hint("import the `.gcd` file that declares it")
        })
    }

    /// A file that is not a package, and so is found only by its path.
    pub fn file(&self, from: &Path, name: &Name, ending: &str) -> Result<PathBuf, Diagnostic> {
        let wanted = file_of(&name.text).with_extension(ending);
        let found = self.places(from, &wanted, |path| self.files.exists(path)).into_iter().next();
        found.ok_or_else(|| Diagnostic::error("import", format!("cannot find `{}`", name.text)).at(name.span))
    }

    fn by_path(&self, from: &Path, wanted: &Path, import: &Name, warnings: &mut Diagnostics) -> Option<PathBuf> {
        let endings = ENDINGS.iter().filter(|_| has_extension(wanted, "gcd"));
        let files = std::iter::once(wanted.to_path_buf()).chain(endings.map(|ending| wanted.with_extension(ending)));
        let found =
            files.map(|file| self.places(from, &file, |path| self.files.exists(path))).find(|found| !found.is_empty());
        self.first(found?, import, warnings).map(|found| self.text_before(found))
    }

    /// A `.gcd` file wins over the chart beside it.
    fn text_before(&self, found: PathBuf) -> PathBuf {
        Some(found.with_extension("gcd")).filter(|text| is_chart(&found) && self.files.exists(text)).unwrap_or(found)
    }

    /// The file that `import external` names.
    pub fn chart(&self, from: &Path, name: &Name) -> Result<PathBuf, Diagnostic> {
        self.file(from, name, ENDINGS.iter().find(|ending| name.text.ends_with(**ending)).unwrap_or(&ENDINGS[0]))
    }

    /// The files of a project that have one of these endings and hold a word, nearest first.
    pub fn mentioning(&self, origin: &Path, endings: &[&str], word: &str) -> Vec<PathBuf> {
        let mut found = self.files.list(self.project(origin), MAX_PROJECT_FILES).unwrap_or_default();
        found.retain(|path| endings.iter().any(|ending| has_extension(path, ending)) && self.text(path).contains(word));
        found.sort_by_key(|path| distance(origin, path, word));
        found
    }

    /// Where `wanted` is under the folders around `from`, outermost first.
    fn places(&self, from: &Path, wanted: &Path, is_there: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let is_relative = wanted.starts_with(".") || wanted.starts_with("..");
        let folders = from.ancestors().skip(1).take(if is_relative { 1 } else { usize::MAX });
        let mut found: Vec<_> = folders.map(|folder| self.absolute(&folder.join(wanted))).collect();
        found.retain(|path| is_there(path));
        found.reverse();
        // The project may have been renamed.
        if found.is_empty() && !is_relative && wanted.iter().count() > 2 {
            let renamed = self.absolute(&self.project(from).join(wanted.iter().skip(1).collect::<PathBuf>()));
            found.extend(is_there(&renamed).then_some(renamed));
        }
        found
    }

    pub fn project<'p>(&self, file: &'p Path) -> &'p Path {
        let is_project =
            |folder: &&Path| self.files.exists(&folder.join(".project")) || self.files.is_folder(&folder.join("model"));
        file.ancestors().skip(1).find(is_project).or(file.parent()).unwrap_or(file)
    }

    fn project_files(&self, file: &Path, name: &Name) -> Result<Vec<PathBuf>, Diagnostic> {
        self.files.list(self.project(file), MAX_PROJECT_FILES).ok_or_else(|| {
            let message = format!("cannot search for `{}` among more than {MAX_PROJECT_FILES} files", name.text);
            Diagnostic::error("import", message).at(name.span).hint("import it by its path")
        })
    }

    /// Among equally near files, the one that is called `stem` wins.
    fn nearest<'p>(
        &self,
        origin: &Path,
        candidates: impl Iterator<Item = &'p PathBuf>,
        stem: &str,
        import: &Name,
        warnings: &mut Diagnostics,
    ) -> Option<PathBuf> {
        let distance = |path: &PathBuf| distance(origin, path, stem);
        let mut candidates: Vec<_> = candidates.cloned().collect();
        let least = candidates.iter().map(distance).min()?;
        candidates.retain(|path| distance(path) == least);
        self.first(candidates, import, warnings)
    }

    fn first(&self, found: Vec<PathBuf>, import: &Name, warnings: &mut Diagnostics) -> Option<PathBuf> {
        if let [chosen, other, ..] = &found[..] {
            let (chosen, other) = (self.shown(chosen).display(), self.shown(other).display());
            let message = format!("`{}` is read from {chosen}, but could also mean {other}", import.text);
            warnings.push(Diagnostic::warning("ambiguous-import", message).at(import.span).hint("give a longer path"));
        }
        found.into_iter().next()
    }

    fn text(&self, path: &Path) -> String {
        fusee_core::decode(&self.files.read(path).unwrap_or_default()).into_owned()
    }

    pub fn declares(&self, path: &Path, component: &Name) -> bool {
        let (text, mut previous) = (self.text(path), "");
        if is_chart(path) {
            return text.contains(&format!("name=\"{}\"", component.text));
        }
        text.contains(&component.text)
            && tokens(&text, FileId::default()).any(|token| {
                let keyword = std::mem::replace(&mut previous, token.text);
                token.text.trim_start_matches('^') == component.text && COMPONENT_KEYWORDS.contains(&keyword)
            })
    }
}

fn distance(origin: &Path, path: &Path, stem: &str) -> impl Ord + use<> {
    let shared = origin.iter().zip(path).take_while(|(ours, theirs)| ours == theirs).count();
    (std::cmp::Reverse(shared), path.iter().count(), path.file_stem() != Some(stem.as_ref()))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual == extension)
}

fn file_of(import: &str) -> PathBuf {
    // Gamma's formatter breaks long imports across lines.
    let import: String =
        if import.contains(['\r', '\n']) { import.split_whitespace().collect() } else { import.into() };
    let has_dot = import.rsplit('/').next().is_some_and(|name| name.contains('.'));
    format!("{}{}", import.trim_start_matches('/'), if has_dot { "" } else { ".gcd" }).into()
}
