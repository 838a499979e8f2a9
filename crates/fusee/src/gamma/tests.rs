//! Makes unit tests of saved scenarios, and of those that cover a model.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use fusee_core::{Budget, Diagnostic, Diagnostics, Event, OutputFile};
use fusee_machine::model::{Coverage, Library, Name, Refusal, Scenario};
use fusee_machine::{Outcome, Replay, replay, replay_in_text_order};

use super::Session;
use super::code::{test_folder, unit_tests};
use super::covering::criterion;
use super::opening::{self, Opened};
use crate::call::Call;
use crate::trace_file::Subject;
use crate::{CodeLanguage, Task};

/// For a request that names a `.get` file in the place of its model.
pub fn tests_of_trace(call: &mut Call, trace: &Path) -> Result<(), Diagnostic> {
    if matches!(&call.request.task, Task::GenerateTests { criteria, .. } if !criteria.is_empty()) {
        return Err(Diagnostic::error("usage", "--cover needs a model, and this is a trace"));
    }
    let mut diagnostics = Diagnostics::default();
    let model = fusee_gamma::model_of_trace(call.files, &mut call.sources, trace, &mut diagnostics);
    call.report_all(diagnostics);
    let Some(model) = model else { return Ok(()) };
    let subject = Subject { model, settings: call.request.settings.clone(), saved: None };
    let Some(opened) = opening::open(call, &subject)? else { return Ok(()) };
    generate(call, &subject, &opened, Some(trace))
}

/// Nothing is written if any trace has an error.
pub fn generate(
    call: &mut Call,
    subject: &Subject,
    opened: &Opened,
    own_trace: Option<&Path>,
) -> Result<(), Diagnostic> {
    let Task::GenerateTests { language, traces, criteria, destination } = &call.request.task else { return Ok(()) };
    let (is_asked, language) =
        (language.is_some(), language.or(opened.outputs.test_language).unwrap_or(CodeLanguage::Java));
    let mut traces: Vec<PathBuf> = own_trace.map(PathBuf::from).into_iter().chain(traces.clone()).collect();
    let mut criteria: Vec<Coverage> = criteria.iter().map(|name| criterion(name)).collect::<Result<_, _>>()?;
    if traces.is_empty() && criteria.is_empty() {
        (traces, criteria) = (opened.outputs.traces.clone(), opened.coverage.clone());
    }
    if traces.is_empty() && criteria.is_empty() {
        return Err(Diagnostic::error("usage", "there is nothing to make tests of")
            .hint("give --cover transition, or --trace with a .get file"));
    }
    let folder = test_folder(opened, language, destination);
    let tests_of = |library: &Library, scenarios: &[Scenario]| {
        let files = unit_tests(opened, library, scenarios, language, destination)?;
        Ok::<Vec<_>, Diagnostic>(
            files.into_iter().map(|file| OutputFile { path: folder.join(file.path), ..file }).collect(),
        )
    };
    let (mut files, mut obsolete): (Vec<OutputFile>, Vec<PathBuf>) = Default::default();
    for path in &traces {
        let Some((library, scenario)) = open_trace(call, opened, path)? else { return Ok(()) };
        files.extend(tests_of(&library, &[scenario])?);
    }
    if !criteria.is_empty() {
        let session = Session { call, subject, opened };
        let beside = destination.out.as_ref().map(|out| out.join("trace"));
        let trace_folder = beside.or(opened.outputs.trace_folder.clone()).unwrap_or("trace".into());
        let (name, design) = (session.suite_name(&criteria)?, session.design()?);
        let blank = |number: usize| Scenario {
            name: Name { text: format!("{name}{number}"), ..Name::default() },
            component: design.component,
            arguments: design.arguments.to_vec(),
            ..Scenario::default()
        };
        let has_code = match tests_of(&opened.library, &[blank(1)]) {
            Ok(_) => true,
            Err(refusal) if is_asked => return Err(refusal),
            Err(refusal) => {
                call.report(refusal.into_warning().hint("so the suite has only .get files"));
                false
            }
        };
        let both = |scenarios: &[Scenario]| -> Result<Vec<OutputFile>, Diagnostic> {
            let code = if has_code { tests_of(&opened.library, scenarios)? } else { Vec::new() };
            Ok([session.trace_files(scenarios, &trace_folder), code].concat())
        };
        let scenarios = session.cover(&criteria, &name)?;
        files.extend(both(&scenarios)?);
        for number in scenarios.len() + 1.. {
            let earlier: Vec<OutputFile> = both(&[blank(number)])?;
            if !call.files.exists(&earlier[0].path) {
                break;
            }
            obsolete.extend(
                earlier.into_iter().map(|file| file.path).filter(|path| files.iter().all(|file| file.path != *path)),
            );
        }
    }
    let mut paths = HashSet::new();
    if let Some(clash) = files.iter().find(|file| !paths.insert(&file.path)) {
        return Err(Diagnostic::error("usage", format!("two tests would both become {}", clash.path.display()))
            .hint("give the traces different names"));
    }
    call.deliver(Path::new(""), files);
    (call.emit)(Event::Obsolete(obsolete));
    Ok(())
}

/// Its test is named after its file.
fn open_trace(call: &mut Call, opened: &Opened, path: &Path) -> Result<Option<(Library, Scenario)>, Diagnostic> {
    let mut diagnostics = Diagnostics::default();
    let trace = fusee_gamma::open_trace(call.files, &mut call.sources, path, Some(&opened.file), &mut diagnostics);
    // The warnings about the model have been reported when it was opened.
    let Some((library, mut scenario)) = trace else {
        call.report_all(diagnostics);
        return Ok(None);
    };
    let agrees = |replay: fn(&Library, &Scenario, Budget) -> Result<Replay, Refusal>| {
        replay(&library, &scenario, call.scheduler.start())
            .is_ok_and(|replay| matches!(replay.outcome, Outcome::Agrees))
    };
    if !scenario.is_negative && !agrees(replay_in_text_order) && agrees(replay) {
        let message = format!("{} needs a choice that generated code does not make", path.display());
        return Err(Diagnostic::error("nondeterministic", message)
            .hint("that code breaks ties in text order; `fusee lint` finds them"));
    }
    scenario.name.text = path.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok(Some((library, scenario)))
}
