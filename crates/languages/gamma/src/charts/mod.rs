//! Yakindu's charts as packages: which translation a chart gets, and whether a `.gcd` file beside it agrees.

mod comparison;
mod draft;
mod mapping;
mod testing;
mod wording;

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics, Files, Sources};
use fusee_yakindu::translate::{self, Execution, Mapping};
use fusee_yakindu::{Chart, ENDINGS};

pub use self::draft::draft_generator;
use self::mapping::Recipe;
pub use self::testing::{TestRun, Tests, open_tests};
use crate::search::Search;
use crate::tasks::TaskKind;
use crate::{parser, tree};

/// Reads the files of one call.
pub struct Loader<'a> {
    pub search: Search<'a>,
    pub sources: &'a mut Sources,
    pub diagnostics: &'a mut Diagnostics,
}

#[derive(Default)]
pub struct Loaded {
    pub package: tree::Package,
    /// The file that its imports are written in.
    pub importer: PathBuf,
    /// Only for a chart with Yakindu's own meaning.
    pub execution: Option<Execution>,
}

struct Translated {
    package: translate::Package,
    importer: PathBuf,
    execution: Option<Execution>,
}

pub fn is_chart(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// Reads a chart without giving it a meaning.
pub fn read_chart(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<Chart> {
    let file = sources.load(files, path).map_err(|error| diagnostics.push(error)).ok()?;
    fusee_yakindu::read(sources, file, diagnostics)
}

/// The text of a `.gcd` file in `folder` that means what the chart does.
pub fn chart_as_text(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    folder: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let mut loader = Loader { search: Search::new(files), sources, diagnostics };
    Some(loader.translated(&loader.search.absolute(path), Some(folder))?.package.text)
}

/// The chart that a generator file compiles first.
pub fn chart_of_generator(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<PathBuf> {
    let mut loader = Loader { search: Search::new(files), sources, diagnostics };
    let path = loader.search.absolute(path);
    let found = loader.generator(&path)?.externals.first().map(|name| loader.search.chart(&path, name));
    let none =
        || Err(Diagnostic::error("usage", format!("{} imports no Yakindu file", loader.search.shown(&path).display())));
    let found = found.unwrap_or_else(none).map(|found| loader.search.shown(&found).to_path_buf());
    loader.reported(found)
}

impl Loader<'_> {
    /// A `.gcd` file or a chart. `shown` is the name that the user knows it by.
    pub fn load(&mut self, path: &Path, shown: &Path) -> Option<Loaded> {
        let files = self.search.files;
        if !is_chart(path) {
            let package = self.text_package(shown)?;
            if let Some(chart) =
                ENDINGS.map(|ending| path.with_extension(ending)).iter().find(|chart| files.exists(chart))
            {
                let mut problems = Diagnostics::default();
                let compiled = self.aside(&mut problems).compiled(chart);
                self.compare(&package, compiled.as_ref().ok_or(problems), [path, chart]);
            }
            return Some(Loaded { package, importer: path.into(), execution: None });
        }
        let (compiled, text) = (self.compiled(path)?, path.with_extension("gcd"));
        if files.exists(&text) {
            let shown = self.search.shown(&text).to_path_buf();
            if let Some(written) = self.aside(&mut Diagnostics::default()).text_package(&shown) {
                self.compare(&written, Ok(&compiled), [path, &text]);
            }
        }
        Some(compiled)
    }

    /// A loader whose findings are not the user's concern.
    fn aside<'b>(&'b mut self, diagnostics: &'b mut Diagnostics) -> Loader<'b> {
        Loader { search: Search::new(self.search.files), sources: self.sources, diagnostics }
    }

    fn reported<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }

    fn text_package(&mut self, shown: &Path) -> Option<tree::Package> {
        let file = self.sources.load(self.search.files, shown);
        let file = self.reported(file)?;
        parser::package(self.sources, file, self.diagnostics)
    }

    fn chart(&mut self, path: &Path) -> Option<Chart> {
        read_chart(self.search.files, self.sources, self.search.shown(path), self.diagnostics)
    }

    fn compiled(&mut self, path: &Path) -> Option<Loaded> {
        let Translated { package, importer, execution } = self.translated(path, None)?;
        Some(Loaded { package: parser::translation(&package, self.diagnostics)?, importer, execution })
    }

    /// With a `folder`, the imports are written for a file in it.
    fn translated(&mut self, path: &Path, folder: Option<&Path>) -> Option<Translated> {
        let chart = self.chart(path)?;
        let recipe = if chart.holds_only_interfaces() { None } else { self.recipe(path, &chart)? };
        let (package, importer, execution) = match recipe {
            Some(recipe @ Recipe { kind: TaskKind::Statechart, .. }) => {
                (translate::imported(&chart, &self.mapping(&chart, &recipe, folder)?), recipe.path, None)
            }
            None if !chart.holds_only_interfaces() => {
                (translate::native(&chart), path.into(), Execution::of(&chart).ok())
            }
            _ => (translate::interfaces(&chart), path.into(), None),
        };
        Some(Translated { package: self.reported(package)?, importer, execution })
    }

    /// Without a mapping, a `.gcd` file may have come from an export, or from Gamma's importer.
    fn is_import_of(&mut self, written: &tree::Package, chart: &Path) -> Option<bool> {
        let chart = self.chart(chart)?;
        let package = translate::imported(&chart, &Mapping::identity(&chart)).ok()?;
        Some(comparison::difference(written, &parser::translation(&package, self.diagnostics)?, false).is_none())
    }

    /// `paths` are those of the file that is used, and of the other.
    fn compare(&mut self, written: &tree::Package, compiled: Result<&Loaded, Diagnostics>, paths: [&Path; 2]) {
        let is_mapped = compiled.as_ref().is_ok_and(|compiled| compiled.execution.is_none());
        let (finding, span) = match compiled {
            Ok(compiled) => match comparison::difference(written, &compiled.package, is_mapped) {
                Some((part, span)) => (format!("differs from it in {part}"), span),
                None => return,
            },
            Err(problems) => {
                let problem = problems.into_sorted().into_iter().find(Diagnostic::is_error).map(|error| error.message);
                (format!("cannot be compared with it: {}", problem.unwrap_or_default()), written.name.span)
            }
        };
        let chart = paths[usize::from(is_chart(paths[1]))];
        if !is_mapped && self.aside(&mut Diagnostics::default()).is_import_of(written, chart) == Some(true) {
            return;
        }
        let [used, other] = paths.map(|path| self.search.shown(path).display());
        let warning = Diagnostic::warning("stale", format!("{used} is used, and {other} {finding}")).at(span);
        self.diagnostics
            .push(warning.hint("imports take the .gcd file: remove it to use the chart, or export it anew"));
    }
}
