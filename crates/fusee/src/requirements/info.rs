//! Shows what requirements mean.

use std::collections::BTreeSet;

use fusee_core::{Diagnostic, Diagnostics, Event, FieldReport, RequirementReport, Summary};
use fusee_fret::{Document, explain, fields, probabilistic_formula, show, sorts_of};
use fusee_requirements::{Clock, Meaning, Project, Requirement, Sentence};

use crate::call::Call;

pub fn info(call: &mut Call, mut document: Document) -> Result<(), Diagnostic> {
    let clock = super::clock(call)?;
    call.request.component.iter().try_for_each(|component| document.keep_component(component))?;
    let project = &document.project;
    let mut problems: Vec<Diagnostic> =
        project.variables.iter().filter_map(|variable| variable.definition.clone()?.err()).collect();
    let mut requirements = Vec::new();
    for (index, requirement) in (1..).zip(&project.requirements) {
        let mut report = RequirementReport { index, ..as_written(requirement) };
        match &requirement.meaning {
            Meaning::Sentence(sentence) => {
                problems.extend(formalise(sentence, clock, &mut report).err());
                problems.extend(check_types(project, requirement).err());
            }
            Meaning::Invalid(error) => problems.push(error.clone()),
            Meaning::Formula(_) | Meaning::FreeForm => {}
        }
        requirements.push(report);
    }
    let sentences = project.requirements.iter().filter_map(Requirement::sentence);
    let notes = clock.admit(sentences).unwrap_or_else(|mixed| {
        problems.push(mixed);
        Some("there is no clock, so in these formulas one of any unit is a step".into())
    });
    let mut warnings = Diagnostics::default();
    warnings.extend(problems.into_iter().map(Diagnostic::into_warning));
    call.report_all(warnings);
    let (language, counts, notes) = ("FRETish".into(), counts(project), Vec::from_iter(notes));
    (call.emit)(Event::Summary(Summary { language, counts, requirements, notes, ..Summary::default() }));
    Ok(())
}

fn counts(project: &Project) -> Vec<(String, usize)> {
    let Project { requirements, variables } = project;
    let components: BTreeSet<_> =
        requirements.iter().filter_map(|one| Some((&one.project, &one.sentence()?.component))).collect();
    let counts = [
        ("requirements", requirements.len()),
        ("formalised", requirements.iter().filter_map(Requirement::sentence).count()),
        ("components", components.len()),
        ("variables", variables.len()),
    ];
    counts.map(|(kind, count)| (kind.into(), count)).into()
}

pub fn as_written(requirement: &Requirement) -> RequirementReport {
    let Requirement { id, parent, project, rationale, text, is_assumption, meaning, .. } = requirement.clone();
    let kind = match meaning {
        Meaning::Sentence(_) | Meaning::Formula(_) => "sentence",
        Meaning::FreeForm => "free-form",
        Meaning::Invalid(_) => "invalid",
    };
    let fields = fields(&text).into_iter().map(|(name, bytes)| FieldReport {
        name: name.into(),
        start: bytes.start,
        end: bytes.end,
        text: text[bytes].into(),
    });
    let (kind, fields) = (kind.into(), fields.collect());
    RequirementReport { id, parent, project, rationale, text, kind, is_assumption, fields, ..Default::default() }
}

pub fn formalise(sentence: &Sentence, clock: Clock, report: &mut RequirementReport) -> Result<(), Diagnostic> {
    report.meaning = explain(sentence);
    report.future = show(&sentence.future(clock, true)?);
    report.future_infinite = show(&sentence.future(clock, false)?);
    report.past = show(&sentence.past(clock)?.formula());
    report.pctl = probabilistic_formula(sentence, clock).unwrap_or_default();
    Ok(())
}

pub fn check_types(project: &Project, requirement: &Requirement) -> Result<(), Diagnostic> {
    sorts_of(project, requirement, &project.definitions_of(requirement)?).map(drop)
}
