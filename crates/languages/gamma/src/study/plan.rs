//! The tasks of a generator file and of those that it includes, and which of them belong together.

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics};
use fusee_machine::model::Name;

use super::Reader;
use crate::parser;
use crate::tasks::{Generator, Task, TaskKind};

const MAX_GENERATORS: usize = 1000;

/// Generator files with their absolute paths, in the order in which Gamma runs them.
#[derive(Default)]
pub struct Plan(Vec<(PathBuf, Generator)>);

/// A task, and the file that it stands in.
#[derive(Clone, Copy)]
pub struct Job<'p> {
    pub task: &'p Task,
    pub path: &'p Path,
    pub generator: &'p Generator,
}

impl Plan {
    pub fn jobs(&self) -> impl Iterator<Item = Job<'_>> {
        self.0
            .iter()
            .flat_map(|(path, generator)| generator.tasks.iter().map(move |task| Job { task, path, generator }))
    }

    pub fn of_kind(&self, kind: TaskKind) -> impl Iterator<Item = Job<'_>> {
        self.jobs().filter(move |job| job.task.kind == kind)
    }

    /// The verifications of the file that an analysis writes. Unless it says otherwise, that is named like `model`.
    pub fn verifications<'p>(&'p self, analysis: Job<'p>, model: &Path) -> Vec<Job<'p>> {
        let written = stem(analysis.task.setting("file").map_or(model, |file| Path::new(&file.text)));
        let later = self.jobs().skip_while(|job| !std::ptr::eq(job.task, analysis.task)).skip(1);
        let overwrites = |job: &Job| {
            job.task.kind == TaskKind::Analysis
                && job.task.subject.name.text == analysis.task.subject.name.text
                && ["file", "folder", "language"].iter().all(|key| job.task.agrees_with(analysis.task, key))
        };
        let nearby = later.filter(|job| job.path.parent() == analysis.path.parent());
        nearby.take_while(|job| !overwrites(job)).filter(|job| job.verified() == Some(written)).collect()
    }
}

impl<'p> Job<'p> {
    /// The name, without its ending, of the file that a verification reads.
    fn verified(self) -> Option<&'p str> {
        let file = self.task.setting("file").filter(|_| self.task.kind == TaskKind::Verification);
        file.map(|file| stem(Path::new(&file.text)))
    }

    fn may_write(self, name: &str) -> bool {
        let is_called = |file: &Name| stem(Path::new(&file.text)) == name;
        self.task.kind == TaskKind::Analysis
            && match self.task.setting("file") {
                Some(file) => is_called(file),
                None => is_called(&self.task.subject.name) || self.generator.packages.iter().any(is_called),
            }
    }
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

impl Reader<'_> {
    pub(super) fn plan(&mut self, path: &Path) -> Option<Plan> {
        let (mut plan, mut seen) = (Plan::default(), Vec::new());
        self.include(self.search.absolute(path), &mut plan, &mut seen)?;
        if plan.of_kind(TaskKind::Analysis).next().is_none() {
            let analyses = self.analyses_beside(&plan, &seen);
            plan.0.splice(0..0, analyses);
        }
        Some(plan)
    }

    fn include(&mut self, path: PathBuf, plan: &mut Plan, seen: &mut Vec<PathBuf>) -> Option<()> {
        seen.push(path.clone());
        let file = self.sources.load(self.files, self.search.shown(&path));
        let file = self.reported(file)?;
        let generator = parser::generator(self.sources, file, self.diagnostics)?;
        for include in &generator.includes {
            match self.search.file(&path, include, "ggen") {
                Ok(found) if seen.contains(&found) => {}
                Ok(_) if seen.len() >= MAX_GENERATORS => {
                    let message = format!("there are too many included files: the limit is {MAX_GENERATORS}");
                    return self.reported(Err(Diagnostic::error("limit", message).at(include.span)));
                }
                Ok(found) => self.include(found, plan, seen)?,
                Err(error) => self.diagnostics.push(error.into_warning()),
            }
        }
        plan.0.push((path, generator));
        Some(())
    }

    /// A verification often has a file to itself, beside the one with its analysis.
    fn analyses_beside(&mut self, plan: &Plan, seen: &[PathBuf]) -> Vec<(PathBuf, Generator)> {
        let mut found: Vec<(PathBuf, Generator)> = Vec::new();
        for job in plan.jobs() {
            let (Some(name), Some(folder)) = (job.verified(), job.path.parent()) else { continue };
            for path in self.files.list(folder, MAX_GENERATORS).unwrap_or_default() {
                let is_new = !seen.contains(&path) && found.iter().all(|(known, _)| *known != path);
                if !(is_new && path.parent() == Some(folder) && path.extension().is_some_and(|one| one == "ggen")) {
                    continue;
                }
                let file = self.sources.load(self.files, self.search.shown(&path)).ok();
                let parsed = file.and_then(|file| parser::generator(self.sources, file, &mut Diagnostics::default()));
                let Some(mut generator) = parsed else { continue };
                let mut tasks = std::mem::take(&mut generator.tasks);
                tasks.retain(|task| Job { task, path: &path, generator: &generator }.may_write(name));
                if !tasks.is_empty() {
                    found.push((path, Generator { tasks, ..generator }));
                }
            }
        }
        found
    }
}
