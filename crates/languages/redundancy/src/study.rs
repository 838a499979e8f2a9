//! One circuit for all the scenarios of some requirements.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;
use fusee_circuit::{Design, Question};
use fusee_core::{Diagnostic, Diagnostics, Sources};
use fusee_divisions::{Case, Injection, Scenario, Wiring};
use fusee_smv::{Model, Property};

use crate::System;
use crate::configuration::{Source, divided};
use crate::generation::{MAY_VANISH, VANISHED, generate};
use crate::lines::error;
use crate::links::{Link, stage};
use crate::requirements::{Annotated, Requirements};
use crate::scenarios::Overrides;

pub struct Study {
    pub model: Model,
    pub wiring: Wiring,
    /// The annotated ones, and then the bare ones.
    pub requirements: Vec<Requirement>,
}

pub struct Requirement {
    pub text: String,
    pub span: fusee_core::Span,
    /// Each case with the question that it puts.
    pub meaning: Result<Vec<(Case, Question)>, Diagnostic>,
    /// The cases in which it has no meaning, such as those of a viewpoint for which it names a signal that is not there.
    pub unreadable: Vec<(Case, Diagnostic)>,
    /// Those of the design's hazards that concern it alone.
    pub hazards: Range<usize>,
}

impl System {
    /// Gives nothing if the system has an error. That in a requirement is its meaning.
    pub fn study(
        &self,
        sources: &mut Sources,
        requirements: &Requirements,
        overrides: &Overrides,
        found: &mut Diagnostics,
    ) -> Option<Study> {
        let configuration = &self.configuration;
        let plain = configuration.plain_cases(overrides).map_err(|error| found.push(error)).ok()?;

        let cases: Vec<_> = requirements.annotated.iter().map(|one| one.cases(configuration, overrides)).collect();
        let failing = cases.iter().flatten().flatten().chain(&plain).flat_map(|case| &case.scenario.failing);
        let worst =
            Scenario { failing: failing.copied().collect::<BTreeSet<_>>().into_iter().collect(), vanishing: true };
        let mut model = self.switched_model(sources, &worst, requirements, found)?;
        let mut posed = Vec::new();
        for (annotated, cases) in requirements.annotated.iter().zip(cases) {
            let first = model.design.hazards.len();
            let mut unreadable = Vec::new();
            let meaning = cases.and_then(|cases| questions(&mut model, sources, annotated, cases, &mut unreadable));
            posed.push(Requirement {
                text: annotated.wording(sources),
                span: annotated.span(),
                meaning,
                unreadable,
                hazards: first..model.design.hazards.len(),
            });
        }
        let mut bare: Vec<Property> =
            requirements.bare.iter().flat_map(|text| model.add_properties(text.clone())).collect();
        let is_asked = |one: &&Property| !requirements.are_given || requirements.given_files.contains(&one.span.file);
        bare.extend(model.properties().iter().filter(is_asked).cloned());
        posed.extend(bare.into_iter().map(|property| Requirement {
            text: property.title(),
            span: property.span,
            meaning:
                property.meaning.map(|question| plain.iter().map(|case| (case.clone(), question.clone())).collect()),
            unreadable: Vec::new(),
            hazards: property.hazards,
        }));
        let wiring = Wiring { is_seen: requirements.see_injection, ..self.wiring(&model.design, &worst) };
        Some(Study { model, wiring, requirements: posed })
    }

    /// The model of one scenario. Gives nothing if it has an error.
    pub fn model(
        &self,
        sources: &mut Sources,
        scenario: &Scenario,
        requirements: &Requirements,
        found: &mut Diagnostics,
    ) -> Option<Model> {
        self.lowered(sources, scenario, false, requirements, found)
    }

    /// One in which latches say which of these divisions fail.
    pub fn switched_model(
        &self,
        sources: &mut Sources,
        worst: &Scenario,
        requirements: &Requirements,
        found: &mut Diagnostics,
    ) -> Option<Model> {
        self.lowered(sources, worst, true, requirements, found)
    }

    /// The text of the model of one scenario, with the requirements that apply to it.
    pub fn export(
        &self,
        sources: &mut Sources,
        scenario: &Scenario,
        requirements: &Requirements,
        overrides: &Overrides,
        found: &mut Diagnostics,
    ) -> Option<String> {
        self.model(sources, scenario, requirements, found)?;
        let mut sections = Vec::new();
        for annotated in &requirements.annotated {
            let cases = annotated.cases(&self.configuration, overrides).map_err(|error| found.push(error)).ok()?;
            let viewpoints: Vec<u32> =
                cases.iter().filter(|case| case.scenario == *scenario).filter_map(|case| case.viewpoint).collect();
            if viewpoints.is_empty() {
                let warning =
                    Diagnostic::warning("left-out", "this is left out, since the exported scenario is none of its own");
                found.push(warning.at(annotated.span).hint("--fail and --set VANISHING_FAILURES=true choose another"));
            }
            sections.extend(viewpoints.into_iter().map(|division| annotated.seen_from(sources, division)));
        }
        let sections = [&sections[..], &requirements.bare, &requirements.additions, &requirements.modules].concat();
        Some(generate(self, scenario, false, &sections).into_content().replace("\r\n", "\n").replace('\r', "\n"))
    }

    fn lowered(
        &self,
        sources: &mut Sources,
        scenario: &Scenario,
        is_switched: bool,
        requirements: &Requirements,
        found: &mut Diagnostics,
    ) -> Option<Model> {
        let sections = [&requirements.additions[..], &requirements.modules].concat();
        let (text, mut errors) =
            (generate(self, scenario, is_switched, &sections).finish(sources), Diagnostics::default());
        let Some(model) = Model::of(text, &mut errors) else {
            let blamed = self.diagnose(sources);
            found.extend(if blamed.is_empty() { errors.into_sorted() } else { blamed });
            return None;
        };
        found.extend(errors.into_sorted());
        let units = self.configuration.units.iter().enumerate();
        let instances =
            units.flat_map(|(position, unit)| unit.built().map(move |division| (position, unit.instance(division))));
        let signals = crate::diagnosis::by_name(&model.design);
        let mistyped: Vec<_> =
            instances.flat_map(|(unit, instance)| self.mistyped_outputs(unit, &instance, &signals)).collect();
        let is_sound = mistyped.is_empty();
        found.extend(mistyped);
        is_sound.then_some(model)
    }

    /// `worst` has all the divisions that can fail.
    fn wiring(&self, design: &Design, worst: &Scenario) -> Wiring {
        let configuration = &self.configuration;
        let positions: HashMap<&str, usize> =
            design.signals.iter().enumerate().map(|(position, signal)| (&*signal.name, position)).collect();
        let bits = |name: &str| &design.signals[positions[name]].bits;
        let pair = |name: &str| [positions[name], positions[&*format!("{name}_FAULT")]];
        let wire = |link: &Link, prefix: &str, receiver: String, stages: u32| {
            let (is_injected, sent) = (worst.hits(&link.ends), configuration.name_of(&link.source));
            let injection = || Injection {
                lies: bits(&format!("{prefix}{}_LIES", link.name))[0],
                substitute: [&link.substitute, &(link.injector() + ".OUT1_FAULT_")]
                    .into_iter()
                    .flat_map(|name| bits(&format!("{prefix}{name}")))
                    .copied()
                    .collect(),
                fits: bits(&format!("{prefix}{}_FITS", link.name))[0],
            };
            let waits = link.channel.iter().flat_map(|channel| {
                (1..=stages).map(|number| bits(&format!("{prefix}{}.WOULD_DELAY", stage(channel, number)))[0])
            });
            let delayed =
                pair(&if link.channel.is_some() { format!("{prefix}{}", link.delayed) } else { sent.clone() });
            let received = if is_injected { pair(&format!("{prefix}{}", link.received(true))) } else { delayed };
            let (ends, span, injection) = (link.ends.clone(), link.span, is_injected.then(injection));
            fusee_divisions::Link {
                receiver,
                ends,
                sent: pair(&sent),
                delayed,
                received,
                waits: waits.collect(),
                injection,
                span,
            }
        };
        let (mut links, mut outputs, mut stems) = (Vec::new(), Vec::new(), HashMap::default());
        for (position, unit) in configuration.units.iter().enumerate() {
            stems.insert(unit.module.clone(), unit.group);
            stems.extend(unit.outputs.iter().map(|(name, _)| (format!("{}_{name}", unit.module), unit.group)));
            for (division, instance) in unit.built().map(|division| (division, unit.instance(division))) {
                outputs.extend(unit.outputs.iter().map(|(name, _)| pair(&format!("{instance}.{name}"))));
                for link in configuration.links_to_unit(position, division) {
                    links.push(wire(&link, &format!("{instance}."), instance.clone(), unit.max_delay));
                    if let Source::Input { input, .. } = link.source {
                        let input = &configuration.inputs[input];
                        stems.entry(input.name.clone()).or_insert(input.group.unwrap_or(unit.group));
                    }
                }
            }
        }
        stems.extend(configuration.outputs.iter().filter_map(|output| {
            Some((
                output.name.clone(),
                output.group.or(Some(configuration.division_of(&output.sources[0].as_ref()?.source)?.group))?,
            ))
        }));
        for link in configuration.links_to_outputs() {
            outputs.push(pair(&link.name));
            links.push(wire(&link, "", link.name.clone(), 0));
        }
        let inputs = configuration
            .inputs
            .iter()
            .flat_map(|input| (1..=input.divisions).map(|number| positions[&*divided(&input.name, number)]));
        Wiring {
            groups: configuration.groups.clone(),
            switches: worst
                .failing
                .iter()
                .map(|&division| (division, bits(&configuration.switch(division))[0]))
                .collect(),
            may_vanish: bits(MAY_VANISH)[0],
            vanished: bits(VANISHED)[0],
            links,
            inputs: inputs.collect(),
            outputs,
            stems,
            is_seen: false,
        }
    }
}

/// The requirement is read once for each viewpoint.
fn questions(
    model: &mut Model,
    sources: &mut Sources,
    annotated: &Annotated,
    cases: Vec<Case>,
    unreadable: &mut Vec<(Case, Diagnostic)>,
) -> Result<Vec<(Case, Question)>, Diagnostic> {
    let mut questions = HashMap::default();
    for division in cases.iter().filter_map(|case| case.viewpoint).collect::<BTreeSet<_>>() {
        let Ok([property]) = <[Property; 1]>::try_from(model.add_properties(annotated.seen_from(sources, division)))
        else {
            return Err(error("expected one specification after this, on the same line", annotated.span));
        };
        questions.insert(Some(division), property.meaning);
    }
    let mut readable = Vec::new();
    for case in cases {
        match questions[&case.viewpoint].clone() {
            Ok(question) => readable.push((case, question)),
            Err(error) => unreadable.push((case, error)),
        }
    }
    if readable.iter().any(|(case, _)| case.is_asked) { Ok(readable) } else { Err(unreadable[0].1.clone()) }
}
