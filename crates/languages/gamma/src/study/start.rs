//! From the file that the user names to the packages to load, and the component that is meant.

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics};
use fusee_machine::model::Name;

use super::plan::{Job, Plan};
use super::{Purpose, Reader};
use crate::parser;
use crate::tasks::{Reference, TaskKind};
use crate::tree::Trace;

#[derive(Default)]
pub struct Start<'p> {
    /// The `.gcd` files, of which there is at least one.
    pub packages: Vec<PathBuf>,
    /// Why other imports were left out. It matters only if something is not found.
    pub missing: Vec<Diagnostic>,
    pub component: Option<Reference>,
    /// The analysis whose period and criteria count.
    pub analysis: Option<Job<'p>>,
}

impl Reader<'_> {
    pub(super) fn start_at_properties(&mut self, path: &Path) -> Result<Start<'static>, Diagnostic> {
        let (head, from) = (self.property_file(path)?.head, self.search.absolute(path));
        let Some(name) = head.component else {
            let error = Diagnostic::error("usage", format!("{} names no component", path.display()));
            return Err(
                error.hint("begin it with `import \"Model.gcd\"` and `component NAME`, or name the model first")
            );
        };
        let is_generated = |import: &&Name| import.text.ends_with(".gsm");
        let mut start = self.imported(&from, head.imports.iter().filter(|import| !is_generated(import)));
        if !start.packages.iter().any(|package| self.search.declares(package, &name)) {
            let import = head.imports.iter().find(is_generated).or(head.imports.first());
            let model = self.search.model(&from, import, &name, self.diagnostics)?;
            start.packages.insert(0, self.search.shown(&model).to_path_buf());
        }
        Ok(Start { component: Some(Reference { name, arguments: Vec::new() }), ..start })
    }

    pub(super) fn start_at_tasks<'p>(&mut self, plan: &'p Plan, asked: Option<&Name>) -> Option<Start<'p>> {
        let rank = |job: &Job| {
            let kinds = match self.inquiry.purpose {
                Purpose::Code => [TaskKind::Code, TaskKind::Analysis, TaskKind::Test],
                _ => [TaskKind::Analysis, TaskKind::Code, TaskKind::Test],
            };
            let rank = kinds
                .iter()
                .chain(&[TaskKind::Statechart, TaskKind::Interface])
                .position(|&kind| kind == job.task.kind)?;
            Some((asked.is_some_and(|asked| asked.text != job.task.subject.name.text), rank))
        };
        let lead = plan.jobs().filter(|job| rank(job).is_some()).min_by_key(rank);
        for job in plan.of_kind(TaskKind::Refused) {
            let error =
                Diagnostic::error("unsupported", format!("the task `{}` is not supported", job.task.keyword.text));
            self.tolerated::<()>(Err(error.at(job.task.keyword.span)), lead.is_none());
        }
        let start = match lead {
            Some(lead) => self.start_at_job(plan, lead),
            None if plan.of_kind(TaskKind::Refused).next().is_some() => return None,
            None => Err(match plan.of_kind(TaskKind::Verification).next() {
                Some(job) => {
                    Diagnostic::error("usage", "no analysis here or beside this file writes what this verifies")
                        .at(job.task.keyword.span)
                }
                None => Diagnostic::error("usage", format!("{} has no task to run", self.inquiry.model.display())),
            }),
        };
        self.reported(start)
    }

    fn start_at_job<'p>(&mut self, plan: &'p Plan, job: Job<'p>) -> Result<Start<'p>, Diagnostic> {
        let subject = &job.task.subject;
        let (model, component) = match job.task.kind {
            TaskKind::Analysis | TaskKind::Code => {
                let mut start = self.imported(job.path, &job.generator.packages);
                if start.packages.is_empty() {
                    let error = Diagnostic::error("import", format!("no import declares `{}`", subject.name.text));
                    return Err(start.missing.into_iter().next().unwrap_or(error.at(subject.name.span)));
                }
                let analysed =
                    plan.of_kind(TaskKind::Analysis).find(|one| one.task.subject.name.text == subject.name.text);
                start.analysis = if job.task.kind == TaskKind::Analysis { Some(job) } else { analysed };
                start.component = Some(start.analysis.unwrap_or(job).task.subject.clone());
                return Ok(start);
            }
            TaskKind::Test => {
                let (path, trace) = self.trace_of(job)?;
                let model = self.search.model(&path, trace.import.as_ref(), &trace.component, self.diagnostics)?;
                (model, Some(Reference { name: trace.component, arguments: trace.arguments }))
            }
            _ => {
                let externals = &job.generator.externals;
                let chart =
                    externals.iter().min_by_key(|one| !one.text.contains(&subject.name.text)).unwrap_or(&subject.name);
                let text = format!("{}.gcd", chart.text.trim_end_matches(".sct").trim_end_matches(".ysc"));
                (self.search.package(job.path, &Name { text, span: chart.span }, self.diagnostics)?, None)
            }
        };
        Ok(Start { packages: vec![self.search.shown(&model).to_path_buf()], component, ..Start::default() })
    }

    fn imported<'n>(&mut self, from: &Path, imports: impl IntoIterator<Item = &'n Name>) -> Start<'static> {
        let mut start = Start::default();
        for import in imports {
            match self.search.package(from, import, self.diagnostics).map(|path| self.search.shown(&path).to_path_buf())
            {
                Ok(path) if start.packages.contains(&path) => {}
                Ok(path) => start.packages.push(path),
                Err(error) => start.missing.push(error),
            }
        }
        start
    }

    /// The imported trace that a `test` task names.
    pub(super) fn trace_of(&mut self, job: Job) -> Result<(PathBuf, Trace), Diagnostic> {
        let (name, mut first_error) = (&job.task.subject.name, None);
        for import in &job.generator.traces {
            let mut errors = Diagnostics::default();
            let found = self.search.file(job.path, import, "get").and_then(|path| {
                let file = self.sources.load(self.files, self.search.shown(&path))?;
                Ok(parser::trace(self.sources, file, &mut errors).map(|trace| (path, trace)))
            });
            match found {
                Ok(Some((path, trace))) if trace.name.text == name.text => return Ok((path, trace)),
                Ok(_) => first_error = first_error.or(errors.into_sorted().into_iter().next()),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| crate::resolve::unknown("imported trace", name, [])))
    }
}
