//! Where generated files go.

use std::path::{Component, Path, PathBuf};

use fusee_core::Diagnostic;

use super::plan::{Job, Plan};
use super::{Purpose, Reader};
use crate::tasks::TaskKind;

/// What the tasks of a generator file say about generated files. `L` stands for programming languages.
pub struct Outputs<L> {
    pub code_folder: Option<PathBuf>,
    pub test_folder: Option<PathBuf>,
    pub trace_folder: Option<PathBuf>,
    pub package: Option<String>,
    pub test_language: Option<L>,
    /// The `.get` files that its `test` tasks name.
    pub traces: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestLanguage {
    Java,
    C,
}

impl Reader<'_> {
    pub(super) fn outputs<L: From<TestLanguage>>(
        &mut self,
        plan: &Plan,
        component: &str,
        verifications: &[Job],
    ) -> Outputs<L> {
        let code = plan.of_kind(TaskKind::Code).min_by_key(|job| job.task.subject.name.text != component);
        let test = plan.of_kind(TaskKind::Test).next();
        let verification = verifications.iter().copied().min_by_key(|job| job.task.setting("test-language").is_none());
        let language = [(verification, "test-language"), (test, "language")];
        let language = language.into_iter().find_map(|(job, key)| job?.task.setting(key));
        let test_language = language.and_then(|name| match name.text.to_lowercase().as_str() {
            "java" => Some(TestLanguage::Java.into()),
            "c" => Some(TestLanguage::C.into()),
            _ => self.if_needed_for_output(Err(crate::resolve::unknown("language", name, ["java", "C"]))),
        });
        let mut packaged = [code, test, verification].into_iter().flatten();
        let package = packaged.find_map(|job| job.task.setting("base-package").or(job.task.setting("package")));
        let project = self.search.absolute(self.inquiry.model);
        let project = self.search.project(&project).file_name().map(|name| name.to_string_lossy().to_lowercase());
        let is_testing = matches!(self.inquiry.purpose, Purpose::Tests { .. });
        let traces = plan.of_kind(TaskKind::Test).filter(|_| is_testing).filter_map(|job| {
            let found = self.trace_of(job).map(|(path, _)| self.search.shown(&path).to_path_buf());
            self.tolerated(found, self.inquiry.purpose == Purpose::Tests { has_goals: false })
        });
        Outputs {
            traces: traces.collect(),
            code_folder: self.folder(code, "folder", "src-gen"),
            test_folder: self
                .folder(test, "folder", "test-gen")
                .or_else(|| self.folder(verification, "test-folder", "test-gen")),
            trace_folder: self.folder(verification, "trace-folder", "trace"),
            package: package.map(|name| name.text.clone()).or(project).map(|name| java_package(&name)),
            test_language,
        }
    }

    /// A folder is relative to the project, or to the one beside it that the task names.
    fn folder(&mut self, job: Option<Job>, key: &str, default: &str) -> Option<PathBuf> {
        let (job, mut folder) = (job?, self.search.project(job?.path).to_path_buf());
        if job.task.setting("project").is_some() {
            folder.pop();
        }
        for name in [job.task.setting("project"), job.task.setting(key)].into_iter().flatten() {
            let path = Path::new(name.text.trim_start_matches('/'));
            if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
                let error = Diagnostic::error("folder", format!("`{}` leads out of the project", name.text));
                return self.if_needed_for_output(Err(error.at(name.span).hint("name such a folder with --out")));
            }
            folder.push(path);
        }
        if job.task.setting(key).is_none() {
            folder.push(default);
        }
        Some(self.search.shown(&folder).to_path_buf())
    }

    fn if_needed_for_output<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.tolerated(result, matches!(self.inquiry.purpose, Purpose::Code | Purpose::Tests { .. }))
    }
}

/// The generator escapes keywords.
fn java_package(name: &str) -> String {
    let segment = |part: &str| {
        let mut part = part.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        if part.is_empty() || part.starts_with(|letter: char| letter.is_ascii_digit()) {
            part.insert(0, '_');
        }
        part
    };
    name.trim_matches('.').split('.').map(segment).collect::<Vec<_>>().join(".")
}
