//! Finds and reads the properties of a study.

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, FileId};
use fusee_machine::model::{Formula, Name};

use super::plan::Job;
use super::{Purpose, Reader};
use crate::parser::{self, PropertyHead};
use crate::resolve::Resolver;

pub struct Property {
    /// On one line.
    pub text: String,
    pub span: Option<fusee_core::Span>,
    pub formula: Result<Formula, Diagnostic>,
}

pub struct PropertyFile {
    file: FileId,
    pub head: PropertyHead,
}

impl Reader<'_> {
    pub(super) fn wants_own_properties(&self) -> bool {
        matches!(self.inquiry.purpose, Purpose::Check | Purpose::Describe | Purpose::Export)
            && self.inquiry.property_files.is_empty()
            && self.inquiry.properties.is_empty()
    }

    pub(super) fn property_file(&mut self, path: &Path) -> Result<PropertyFile, Diagnostic> {
        let file = self.sources.load(self.files, path)?;
        Ok(PropertyFile { file, head: parser::property_head(self.sources, file)? })
    }

    /// One bad file does not stop the others.
    pub(super) fn property_files(&mut self, paths: &[PathBuf]) -> Vec<PropertyFile> {
        let read = |path: &PathBuf| {
            let is_needed = self.inquiry.purpose == Purpose::Check;
            let file = self.property_file(path).map_err(|error| if is_needed { error } else { error.into_warning() });
            file.map_err(|error| self.diagnostics.push(error)).ok()
        };
        paths.iter().filter_map(read).collect()
    }

    pub(super) fn namesake_properties(&self, model: &Path) -> Option<PathBuf> {
        let is_itself = model.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gpd"));
        Some(if is_itself { model.into() } else { model.with_extension("gpd") }).filter(|path| self.files.exists(path))
    }

    /// The property files that these tasks name, once each.
    pub(super) fn named_properties(&mut self, jobs: &[Job]) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for job in jobs {
            // Gamma writes the goals of the coverage criteria to a hidden file.
            let is_written_by_hand =
                |name: &&Name| !name.text.rsplit('/').next().is_some_and(|last| last.starts_with('.'));
            for name in job.task.all("property-file").filter(is_written_by_hand) {
                let found = self.search.file(job.path, name, "gpd").map(|path| self.search.shown(&path).to_path_buf());
                paths.extend(self.tolerated(found, false).filter(|path| !paths.contains(path)));
            }
            for name in job.task.all("query-file") {
                let message = "queries in the language of one of Gamma's back ends are not read";
                self.diagnostics.push(Diagnostic::warning("unsupported", message).at(name.span));
            }
        }
        paths
    }

    /// Those of the files, and then those that the inquiry gives as text.
    pub(super) fn properties(&mut self, resolver: &mut Resolver, files: &[PropertyFile], top: &str) -> Vec<Property> {
        let (instances, mut written) = (resolver.instance_names(), Vec::new());
        for PropertyFile { file, head } in files {
            if let Some(other) = head.component.as_ref().filter(|name| name.text != top) {
                let message = format!("these properties were written for `{}`, but are put to `{top}`", other.text);
                self.diagnostics.push(Diagnostic::warning("other-component", message).at(other.span));
            }
            written.extend(parser::formulas(self.sources, *file, Some(head), &instances));
        }
        for text in self.inquiry.properties {
            let file = self.sources.add(format!("<query {}>", written.len() + 1), text);
            written.extend(parser::formulas(self.sources, file, None, &instances));
        }
        let resolve = |(text, span, tree): parser::Written| Property {
            text,
            span,
            formula: tree.and_then(|tree| resolver.isolated(|resolver| resolver.formula(&tree))),
        };
        written.into_iter().map(resolve).collect()
    }
}
