//! Turns saved scenarios into unit tests.

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics, OutputFile};

use super::code::{test_folder, unit_tests};
use super::opening::{self, Opened};
use crate::call::Call;
use crate::trace_file::Subject;
use crate::{CodeLanguage, Destination, Task};

/// For a request that names a `.get` file in the place of its model.
pub fn tests_of_trace(call: &mut Call, trace: &Path) -> Result<(), Diagnostic> {
    let Task::GenerateTests { language, traces, criteria, destination } = &call.request.task else { return Ok(()) };
    if !criteria.is_empty() {
        return Err(Diagnostic::error("usage", "--cover needs a model, and this is a trace"));
    }
    let mut diagnostics = Diagnostics::default();
    let model = fusee_gamma::model_of_trace(call.files, &mut call.sources, trace, &mut diagnostics);
    call.report_all(diagnostics);
    let Some(model) = model else { return Ok(()) };
    let subject = Subject { model, settings: call.request.settings.clone(), saved: None };
    let Some(opened) = opening::open(call, &subject)? else { return Ok(()) };
    from_traces(call, &opened, &[&[trace.into()], &traces[..]].concat(), *language, destination)
}

/// Each test is named after its file. Nothing is written if any trace has an error.
pub fn from_traces(
    call: &mut Call,
    opened: &Opened,
    traces: &[PathBuf],
    language: Option<CodeLanguage>,
    destination: &Destination,
) -> Result<(), Diagnostic> {
    let language = language.or(opened.outputs.test_language).unwrap_or(CodeLanguage::Java);
    let mut files: Vec<OutputFile> = Vec::new();
    for path in traces {
        let mut diagnostics = Diagnostics::default();
        let trace = fusee_gamma::open_trace(call.files, &mut call.sources, path, Some(&opened.file), &mut diagnostics);
        // The warnings about the model have been reported when it was opened.
        let Some((library, mut scenario)) = trace else {
            call.report_all(diagnostics);
            return Ok(());
        };
        scenario.name.text = path.file_stem().unwrap_or_default().to_string_lossy().into();
        for file in unit_tests(opened, &library, &[scenario], language, destination)? {
            if files.iter().any(|earlier| earlier.path == file.path) {
                let message =
                    format!("{} and an earlier trace would both become {}", path.display(), file.path.display());
                return Err(Diagnostic::error("usage", message).hint("give them different names"));
            }
            files.push(file);
        }
    }
    call.deliver(&test_folder(opened, language, destination), files);
    Ok(())
}
