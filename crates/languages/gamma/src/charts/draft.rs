//! Drafts the generator file for a chart, with the interfaces of its project that fit.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use fusee_core::{Diagnostics, Files, Sources};
use fusee_yakindu::translate::{escaped, quoted};
use fusee_yakindu::{Chart, ENDINGS};

use super::Loader;
use super::mapping::{events_of, misfit, own_events};
use crate::import_of;
use crate::search::Search;
use crate::tree::{DeclarationKind, Package};

/// An interface in the package with this number, and whether the port provides it.
type Fit<'p> = (usize, &'p str, bool);

/// The text of a `.ggen` file in `folder`.
pub fn draft_generator(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    folder: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let mut loader = Loader { search: Search::new(files), sources, diagnostics };
    let path = loader.search.absolute(path);
    let chart = loader.chart(&path)?;
    let import = |path: &Path| quoted(&import_of(files, path, folder));
    let (external, name) = (format!("import external {}\n", import(&path)), escaped(&chart.name.text));
    if chart.holds_only_interfaces() {
        return Some(format!("{external}\ninterface {{\n    statechart : {name}\n}}\n"));
    }
    let (paths, packages) = loader.aside(&mut Diagnostics::default()).packages_near(&path);
    let (mut used, mut mappings, mut seen) = (Vec::new(), String::new(), Vec::new());
    for interface in chart.definitions.scopes.iter().map(|scope| scope.name.text.as_str()) {
        if seen.contains(&interface) || own_events(&chart, interface).is_empty() {
            continue;
        }
        seen.push(interface);
        let own = escaped(interface);
        let line = match best_fit(&chart, interface, &packages) {
            _ if interface.is_empty() => {
                "// Give the unnamed interface a name, so that its events can be mapped.".into()
            }
            Some((package, gamma, is_provided)) => {
                used.push(package);
                format!("map {own} = {} as {}", escaped(gamma), if is_provided { "provided" } else { "required" })
            }
            None => {
                format!("map {own} = {own} as provided // No interface of this project fits: declare and import one.")
            }
        };
        writeln!(mappings, "        {line}").ok()?;
    }
    used.sort();
    used.dedup();
    let imports: String =
        used.into_iter().map(|id| format!("import {}\n", import(&paths[id].with_extension("gcd")))).collect();
    Some(format!(
        "{imports}{external}\nstatechart {{\n    statechart : {name}\n    mappings {{\n{mappings}    }}\n}}\n"
    ))
}

impl Loader<'_> {
    /// The nearest come first.
    fn packages_near(&mut self, chart: &Path) -> (Vec<PathBuf>, Vec<Package>) {
        let mut paths = self.search.mentioning(chart, &[&["gcd"][..], &ENDINGS].concat(), "interface");
        let is_hidden = |path: &PathBuf| super::is_chart(path) && self.search.files.exists(&path.with_extension("gcd"));
        paths.retain(|path| path.with_extension("") != chart.with_extension("") && !is_hidden(path));
        paths.into_iter().filter_map(|path| self.declarations(&path).map(|package| (path, package))).unzip()
    }
}

/// Of the interfaces that have all the events: one of the same name, then the one with the fewest others.
fn best_fit<'p>(chart: &Chart, interface: &str, packages: &'p [Package]) -> Option<Fit<'p>> {
    let (own, mut fits) = (own_events(chart, interface), Vec::new());
    for (id, package) in packages.iter().enumerate() {
        for declaration in package.declarations.iter().filter(|one| matches!(one.kind, DeclarationKind::Interface(_))) {
            let name = declaration.name.text.as_str();
            let events = events_of(&packages[id..], name).or_else(|| events_of(packages, name)).unwrap_or_default();
            for is_provided in [true, false] {
                let has = |&own: &(&fusee_yakindu::tree::Member, bool)| {
                    events
                        .iter()
                        .any(|event| event.name.text == own.0.name.text && misfit(own, event, is_provided).is_none())
                };
                fits.extend(
                    own.iter().all(has).then_some(((name != interface, events.len()), (id, name, is_provided))),
                );
            }
        }
    }
    fits.into_iter().min_by_key(|&(rank, _)| rank).map(|(_, fit)| fit)
}
