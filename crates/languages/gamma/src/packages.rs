//! Reads a file and everything that it imports. Each file is read once, so imports may form cycles.

use std::path::PathBuf;

use fusee_core::{Diagnostic, Diagnostics, Files, Sources};
use fusee_syntax::suggest;
use fusee_yakindu::translate::Execution;

use crate::charts::{Loaded, Loader};
use crate::parser;
use crate::search::Search;
use crate::tree::{DeclarationKind, Package};

const MAX_PACKAGES: usize = 1000;

pub struct Unit {
    pub package: Package,
    /// Indices of other units.
    pub imports: Vec<usize>,
    /// Only for a Yakindu chart with its own meaning.
    pub execution: Option<Execution>,
}

/// Like [`load`], and then replaces the values of constants.
pub fn load_with(
    files: &dyn Files,
    sources: &mut Sources,
    roots: &[PathBuf],
    settings: &[(String, String)],
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Unit>> {
    let mut units = load(files, sources, roots, diagnostics)?;
    for setting in settings {
        set_constant(&mut units, sources, setting, diagnostics)?;
    }
    Some(units)
}

/// The files themselves come first. Gives nothing if any file is missing or malformed.
pub fn load(
    files: &dyn Files,
    sources: &mut Sources,
    roots: &[PathBuf],
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Unit>> {
    let mut loader = Loader { search: Search::new(files), sources, diagnostics };
    let mut paths: Vec<PathBuf> = roots.iter().map(|root| loader.search.absolute(root)).collect();
    let (mut units, mut is_sound) = (Vec::new(), true);
    while let Some(path) = paths.get(units.len()).cloned() {
        let loaded = loader.load(&path, roots.get(units.len()).map_or(loader.search.shown(&path), |root| root));
        is_sound &= loaded.is_some();
        let Loaded { package, importer: from, execution } = loaded.unwrap_or_default();
        let Loader { search, diagnostics, .. } = &mut loader;
        let mut unit = Unit { package, imports: Vec::new(), execution };
        for import in &unit.package.imports {
            match search.package(&from, import, diagnostics) {
                Ok(found) => unit.imports.push(paths.iter().position(|known| *known == found).unwrap_or_else(|| {
                    paths.push(found);
                    paths.len() - 1
                })),
                Err(error) => {
                    diagnostics.push(error);
                    is_sound = false;
                }
            }
            if paths.len() > MAX_PACKAGES {
                let message = format!("there are too many imported files: the limit is {MAX_PACKAGES}");
                diagnostics.push(Diagnostic::error("limit", message).at(import.span));
                return None;
            }
        }
        units.push(unit);
    }
    is_sound.then_some(units)
}

/// Replaces the value of every constant of this name.
fn set_constant(
    units: &mut [Unit],
    sources: &mut Sources,
    (name, text): &(String, String),
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let file = sources.add(format!("--set {name}"), text);
    let setting = parser::expression(sources, file, diagnostics)?;
    let mut constants = Vec::new();
    for declaration in units.iter_mut().flat_map(|unit| &mut unit.package.declarations) {
        if let DeclarationKind::Constant(_, value) = &mut declaration.kind {
            if declaration.name.text == *name {
                *value = Some(setting.clone());
            }
            constants.push(declaration.name.text.as_str());
        }
    }
    if !constants.contains(&name.as_str()) {
        let error = Diagnostic::error("unknown-name", format!("there is no constant `{name}` to set"));
        diagnostics.push(suggest(error, name, constants));
        return None;
    }
    Some(())
}
