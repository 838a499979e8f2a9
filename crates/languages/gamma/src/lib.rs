//! Gamma's statechart languages.
//!
//! A file and its imports are parsed to trees, which are then resolved to the `machine` model and validated.

mod charts;
mod lexer;
mod listing;
mod pace;
mod packages;
mod parser;
mod resolve;
mod search;
mod service;
mod study;
mod tasks;
mod tree;
mod validate;
mod writer;

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostics, Files, Sources};
use fusee_machine::model::{ComponentId, Library, Scenario};

use resolve::Resolver;
use search::Search;

pub use charts::{
    TestRun, Tests, chart_as_text, chart_of_generator, draft_generator, is_chart, open_tests, read_chart,
};
pub use listing::PropertyListing;
pub use service::outline;
pub use study::{Inquiry, Outputs, Property, Purpose, Study, TestLanguage, study};
pub use writer::{import_of, write_trace};

#[derive(Clone, Debug)]
pub struct Model {
    pub library: Library,
    /// The components that the file itself declares, in text order.
    pub declared: Vec<ComponentId>,
    /// The last of them that no other has an instance of.
    pub top: Option<ComponentId>,
}

/// Loads a `.gcd` file with its imports, and gives nothing if there is any error.
///
/// Each setting is the name of a constant, and the text that replaces its value.
pub fn open(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    settings: &[(String, String)],
    diagnostics: &mut Diagnostics,
) -> Option<Model> {
    let units = packages::load_with(files, sources, &[path.into()], settings, diagnostics)?;
    let mut resolver = Resolver::new(&units);
    let declared = resolver.packages();
    let library = resolver.finish(diagnostics)?;
    let top = outermost(&library, &declared);
    Some(Model { library, declared, top })
}

fn outermost(library: &Library, declared: &[ComponentId]) -> Option<ComponentId> {
    let is_inside = |inner: ComponentId| {
        declared.iter().flat_map(|&outer| library.components[outer].instances()).any(|part| part.component == inner)
    };
    declared.iter().copied().rfind(|&component| !is_inside(component))
}

/// Loads a `.get` file. Its component comes from `model` if that is given, and from its import otherwise.
pub fn open_trace(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    model: Option<&Path>,
    diagnostics: &mut Diagnostics,
) -> Option<(Library, Scenario)> {
    let trace = read_trace(files, sources, path, diagnostics)?;
    let model = model.map(PathBuf::from).or_else(|| imported_model(files, path, &trace, diagnostics))?;
    let units = packages::load(files, sources, &[model], diagnostics)?;
    let mut resolver = Resolver::new(&units);
    resolver.packages();
    let scenario = resolver.scenario(&trace);
    let (library, scenario) = resolver.finish(diagnostics).zip(scenario.ok())?;
    pace::check(&units, &scenario).map_err(|error| diagnostics.push(error)).ok()?;
    Some((library, scenario))
}

/// The file that a `.get` file imports its component from.
pub fn model_of_trace(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<PathBuf> {
    imported_model(files, path, &read_trace(files, sources, path, diagnostics)?, diagnostics)
}

fn read_trace(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<tree::Trace> {
    let file = sources.load(files, path).map_err(|error| diagnostics.push(error)).ok()?;
    parser::trace(sources, file, diagnostics)
}

fn imported_model(
    files: &dyn Files,
    path: &Path,
    trace: &tree::Trace,
    diagnostics: &mut Diagnostics,
) -> Option<PathBuf> {
    let mut search = Search::new(files);
    let found = search.model(&search.absolute(path), trace.import.as_ref(), &trace.component, diagnostics);
    Some(search.shown(&found.map_err(|error| diagnostics.push(error)).ok()?).to_path_buf())
}
