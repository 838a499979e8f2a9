//! Gamma's statechart languages.

use std::path::Path;

use fusee_core::{Diagnostic, Diagnostics, Files, Sources};
use fusee_machine::model::{ComponentId, Library, Scenario};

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
    _files: &dyn Files,
    _sources: &mut Sources,
    _path: &Path,
    _settings: &[(String, String)],
    diagnostics: &mut Diagnostics,
) -> Option<Model> {
    diagnostics.push(Diagnostic::error("unsupported", "Gamma models cannot be read yet"));
    None
}

/// Loads a `.get` file. Its component comes from `model` if that is given, and from its import otherwise.
pub fn open_trace(
    _files: &dyn Files,
    _sources: &mut Sources,
    _path: &Path,
    _model: Option<&Path>,
    diagnostics: &mut Diagnostics,
) -> Option<(Library, Scenario)> {
    diagnostics.push(Diagnostic::error("unsupported", "Gamma traces cannot be read yet"));
    None
}
