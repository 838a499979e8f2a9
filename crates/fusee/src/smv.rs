//! Joins NuSMV's files to the engines.

use std::sync::Arc;

use fusee_core::{Diagnostic, Diagnostics, Summary};
use fusee_smv::{Counts, Model};

use crate::call::Call;
use crate::circuit::{Circuit, Property};
use crate::requirements::{self, Brief};
use crate::stepping::User;
use crate::trace_file::Subject;
use crate::{Task, properties};

pub fn open(call: &mut Call, subject: &Subject) -> Option<Model> {
    let mut diagnostics = Diagnostics::default();
    let model = fusee_smv::open(call.files, &mut call.sources, &subject.model, &subject.settings, &mut diagnostics);
    call.report_all(diagnostics);
    model
}

pub fn step(call: &mut Call, subject: &Subject, user: &dyn User) -> Result<(), Diagnostic> {
    let Some(model) = open(call, subject) else { return Ok(()) };
    Circuit { call, subject, design: &model.design }.step(user)
}

pub fn run(call: &mut Call, subject: &Subject) -> Result<(), Diagnostic> {
    let Some(mut model) = open(call, subject) else { return Ok(()) };
    if let Some(path) = &call.request.order {
        let (file, mut diagnostics) = (call.sources.load(call.files, path)?, Diagnostics::default());
        model.apply_order(&call.sources, file, &mut diagnostics);
        call.report_all(diagnostics);
    }
    if requirements::are_given(&call.request.task) {
        let Some(brief) = Brief::gather(call, call.request.component.as_deref())? else { return Ok(()) };
        let named: Vec<_> = brief.names().into_keys().map(|name| (model.hazards_of(&name), name)).collect();
        let circuit = Circuit { call, subject, design: &model.design };
        let signal = |(hazards, name): (Vec<_>, Arc<str>)| {
            (name.clone(), circuit.has_value(&name, &hazards).and_then(|()| model.signal(&name)))
        };
        return circuit.check_requirements(&brief, &named.into_iter().map(signal).collect());
    }
    let plain = |one: fusee_smv::Property| Property {
        text: one.title(),
        span: Some(one.span),
        meaning: one.meaning,
        hazards: one.hazards,
    };
    let properties = specifications(call, &mut model)?.into_iter().map(plain).collect();
    let how_to_give_one = "give one, such as -q 'AG !(a & b)', or add an INVARSPEC, LTLSPEC or CTLSPEC to the model";
    Circuit { call, subject, design: &model.design }.run(properties, summary(model.counts()), how_to_give_one)
}

pub fn specifications(call: &mut Call, model: &mut Model) -> Result<Vec<fusee_smv::Property>, Diagnostic> {
    Ok(match &call.request.task {
        Task::Check { property_files: files, properties: texts, .. } if files.len() + texts.len() > 0 => {
            let (provider, mut diagnostics) = (call.files, Diagnostics::default());
            let given = properties::given(call, files, texts, |sources, file, _| {
                model.parse_properties(provider, sources, file, &mut diagnostics)
            });
            call.report_all(diagnostics);
            given?
        }
        _ => model.properties().to_vec(),
    })
}

fn summary(counts: Counts) -> Summary {
    let parts = [
        ("modules", counts.modules),
        ("instances", counts.instances),
        ("variables", counts.state_variables),
        ("inputs", counts.input_variables),
        ("defines", counts.defines),
    ];
    Summary {
        language: "SMV".into(),
        counts: parts.map(|(kind, count)| (kind.into(), count)).into(),
        features: (counts.processes > 0).then(|| "processes".into()).into_iter().collect(),
        ..Summary::default()
    }
}
