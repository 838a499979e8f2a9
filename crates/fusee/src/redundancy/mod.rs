//! Joins the configurations of redundant systems to the engines.

mod afar;
mod checking;
mod diagram;
mod symmetry;

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics, OutputFile, Summary, Trace};
use fusee_divisions::Scenario;
use fusee_redundancy::{Overrides, Requirements, System};

pub use self::diagram::{Cause, blocks, cause};

use crate::call::{Call, extension};
use crate::circuit::Circuit;
use crate::trace_file::Subject;
use crate::{Task, properties};

pub fn run(call: &mut Call, subject: &Subject) -> Result<(), Diagnostic> {
    let (Some(opened), request) = (Opened::of(call, subject)?, call.request) else { return Ok(()) };
    match &request.task {
        Task::Check { only, property_files, properties } => {
            opened
                .system
                .unnamed_requirements()
                .filter(|_| property_files.len() + properties.len() == 0)
                .map_or(Ok(()), Err)?;
            opened.check(call, only)
        }
        Task::Info { count_states, .. } => opened.info(call, *count_states),
        Task::Lint { checks, params, .. } => opened.lint(call, checks, params),
        Task::Export { out, .. } => opened.export(call, out.as_deref()),
        Task::Replay { .. } => opened.replay(call),
        _ => {
            let scenario = opened.scenario()?;
            let model = reporting(call, |call, found| {
                opened.system.model(&mut call.sources, &scenario, &opened.requirements, found)
            });
            model.map_or(Ok(()), |model| {
                Circuit { call, subject, design: &model.design }.run(Vec::new(), Summary::default(), "")
            })
        }
    }
}

fn reporting<T>(call: &mut Call, work: impl FnOnce(&mut Call, &mut Diagnostics) -> Option<T>) -> Option<T> {
    let mut found = Diagnostics::default();
    let result = work(call, &mut found);
    call.report_all(found);
    result
}

struct Opened<'a> {
    subject: &'a Subject,
    system: System,
    overrides: Overrides,
    requirements: Requirements,
}

impl<'a> Opened<'a> {
    /// Gives nothing if errors have been reported.
    fn of(call: &mut Call, subject: &'a Subject) -> Result<Option<Self>, Diagnostic> {
        let system = reporting(call, |call, found| {
            let configuration =
                fusee_redundancy::read(call.files, &mut call.sources, &subject.model, &subject.settings, found)?;
            System::open(call.files, &mut call.sources, configuration, found)
        });
        let (Some(system), request) = (system, call.request) else { return Ok(None) };
        let overrides = system.configuration.overrides(&mut call.sources, &request.failures, request.viewpoint)?;
        let (files, texts) = match &request.task {
            Task::Check { property_files, properties, .. } => (&property_files[..], &properties[..]),
            Task::Info { property_files, .. } => (&property_files[..], &[][..]),
            _ => Default::default(),
        };
        let given = properties::given(call, files, texts, |_, file, _| vec![file])?;
        let requirements = system.requirements(call.files, &mut call.sources, &given)?;
        Ok(Some(Self { subject, system, overrides, requirements }))
    }

    /// For a task that needs just one.
    fn scenario(&self) -> Result<Scenario, Diagnostic> {
        let configuration = &self.system.configuration;
        configuration.open_placeholder(&self.overrides).map_or(Ok(()), Err)?;
        let [scenario] = configuration.scenarios(&self.overrides)?.try_into().map_err(|several: Vec<_>| {
            Diagnostic::error("usage", format!("this needs one scenario, but --fail gives {}", several.len()))
        })?;
        Ok(scenario)
    }

    fn export(&self, call: &mut Call, out: Option<&Path>) -> Result<(), Diagnostic> {
        let (scenario, named) = (self.scenario()?, self.system.configuration.output_file.clone());
        let path: PathBuf = out.map(Into::into).or(named).unwrap_or_else(|| self.subject.model.with_extension("smv"));
        if extension(&path) != "smv" {
            return Err(Diagnostic::error("usage", format!("{} should end in .smv", path.display()))
                .hint("choose a name with --out"));
        }
        if let Some(contents) = reporting(call, |call, found| {
            self.system.export(&mut call.sources, &scenario, &self.requirements, &self.overrides, found)
        }) {
            call.deliver(Path::new(""), vec![OutputFile { path, contents }]);
        }
        Ok(())
    }

    /// A trace of a check says itself which divisions fail. Any other is one of the scenario that is stated.
    fn model_of(&self, call: &mut Call, trace: &Trace) -> Result<Option<fusee_smv::Model>, Diagnostic> {
        let names: Vec<&str> = trace.columns.iter().map(|column| &*column.name).collect();
        let (system, requirements) = (&self.system, &self.requirements);
        Ok(match system.configuration.switched_in(&names) {
            Some(worst) => {
                reporting(call, |call, found| system.switched_model(&mut call.sources, &worst, requirements, found))
            }
            None => {
                let scenario = self.scenario()?;
                reporting(call, |call, found| system.model(&mut call.sources, &scenario, requirements, found))
            }
        })
    }

    fn replay(&self, call: &mut Call) -> Result<(), Diagnostic> {
        let model = self.model_of(call, self.subject.saved.as_ref().unwrap_or(&Trace::default()))?;
        model.map_or(Ok(()), |model| {
            Circuit { call, subject: self.subject, design: &model.design }.run(Vec::new(), Summary::default(), "")
        })
    }
}
