//! Loads a model, with what the request and its generator file say about it.

use fusee_core::{Diagnostic, Diagnostics};
use fusee_gamma::{Inquiry, Purpose, Study, TestLanguage};
use fusee_machine::model::Name;

use crate::call::Call;
use crate::trace_file::Subject;
use crate::{CodeLanguage, ExportFormat, Task, requirements};

pub type Opened = Study<CodeLanguage>;

impl From<TestLanguage> for CodeLanguage {
    fn from(language: TestLanguage) -> Self {
        match language {
            TestLanguage::Java => Self::Java,
            TestLanguage::C => Self::C,
        }
    }
}

/// Gives nothing if the model has errors, which have then been reported.
pub fn open(call: &mut Call, subject: &Subject) -> Result<Option<Opened>, Diagnostic> {
    open_to_watch(call, subject, &[])
}

/// Finds out what the names of requirements stand for, too.
pub fn open_to_watch(call: &mut Call, subject: &Subject, watched: &[Name]) -> Result<Option<Opened>, Diagnostic> {
    let (request, mut diagnostics) = (call.request, Diagnostics::default());
    let (property_files, properties) = match &request.task {
        task @ Task::Check { property_files, properties, .. } if !requirements::are_given(task) => {
            (&property_files[..], &properties[..])
        }
        _ => Default::default(),
    };
    let inquiry = Inquiry {
        model: &subject.model,
        purpose: purpose(&request.task),
        settings: &subject.settings,
        component: request.component.as_deref(),
        period: request.period.as_deref(),
        property_files,
        properties,
        watched,
    };
    let opened = fusee_gamma::study(call.files, &mut call.sources, inquiry, &mut diagnostics);
    if inquiry.purpose != Purpose::Check {
        let properties = opened.iter().flat_map(|opened: &Opened| &opened.properties);
        diagnostics
            .extend(properties.filter_map(|property| property.formula.clone().err()).map(Diagnostic::into_warning));
    }
    call.report_all(diagnostics);
    Ok(opened)
}

fn purpose(task: &Task) -> Purpose {
    match task {
        Task::Check { .. } if !requirements::are_given(task) => Purpose::Check,
        Task::Info { count_states: false, .. } => Purpose::Describe,
        Task::Export { format: ExportFormat::Uppaal, .. } => Purpose::Export,
        Task::GenerateCode { .. } | Task::Export { .. } => Purpose::Code,
        Task::GenerateTests { traces, criteria, .. } => Purpose::Tests { has_goals: traces.len() + criteria.len() > 0 },
        _ => Purpose::Run,
    }
}
