//! Checks the requirements of a redundant system in their scenarios, or lists those.

use std::sync::Mutex;

use fusee_circuit::Question;
use fusee_core::{Answer, Diagnostic, Diagnostics, Exhausted, Quantity, ScenarioAnswer, Summary, Verdict};
use fusee_divisions::Case;
use fusee_redundancy::{Requirement, Study};
use fusee_tolerance::{Claim, Finding, Helpers};

use super::afar::{self, Afar};
use super::{Opened, reporting};
use crate::Optimisation;
use crate::call::{Call, contain_panic};
use crate::circuit::{Circuit, Property};
use crate::cluster::{Part, Role};
use crate::properties::Posed;

const HOW_TO_GIVE_ONE: &str =
    "name a file of requirements after the configuration, or give one, such as -q 'AG EF TRIP_DIV1'";

/// Those that put a question, and those that are an error.
type Cases = (Vec<(Case, Question)>, Vec<(ScenarioAnswer, Diagnostic)>);

impl Opened<'_> {
    fn study(&self, call: &mut Call) -> Option<Study> {
        reporting(call, |call, found| self.system.study(&mut call.sources, &self.requirements, &self.overrides, found))
    }

    pub(super) fn check(&self, call: &mut Call, only: &[usize]) -> Result<(), Diagnostic> {
        if !self.requirements.has_annotations() {
            self.system.configuration.open_placeholder(&self.overrides).map_or(Ok(()), Err)?;
            if call.request.viewpoint.is_some() {
                return Err(Diagnostic::error("usage", "--viewpoint applies only to annotated requirements"));
            }
        }
        let Some(Study { model, wiring, requirements }) = self.study(call) else { return Ok(()) };
        let circuit = Circuit { call, subject: self.subject, design: &model.design };
        let properties = requirements.into_iter().map(|Requirement { text, span, meaning, unreadable, hazards }| {
            let unreadable = unreadable.into_iter().map(|(case, error)| (case.blank_answer(&wiring.groups), error));
            Property { text, span: Some(span), meaning: meaning.map(|claim| (claim, unreadable.collect())), hazards }
        });
        let posed = circuit.pose(properties.collect(), only, HOW_TO_GIVE_ONE)?;
        if posed.is_empty() {
            return Ok(());
        }
        let (options, clock, open) = (circuit.options(), call.scheduler.start(), Mutex::new(vec![true; posed.len()]));
        let searched = contain_panic(|| {
            let study = fusee_tolerance::Study::new(&model.design, &wiring, &options, skips(call), clock)?;
            let claims: Vec<&Claim> = posed.iter().map(|posed| &posed.question.0[..]).collect();
            let afar = match call.role {
                Role::Leader(cluster) => {
                    Some(Afar { call, cluster, indices: posed.iter().map(|posed| posed.answer.index).collect() })
                }
                Role::Worker(Part::Scenarios(cases), result) => {
                    result
                        .get_or_init(|| afar::solve(call, &study, claims[0], cases).expect("outcomes are plain data"));
                    return Ok(());
                }
                _ => None,
            };
            let helpers = afar.as_ref().map(|afar| afar as &dyn Helpers);
            study.decide(&claims, call.request.explains_all, call.scheduler, helpers, &|position, finding| {
                conclude(&circuit, &posed[position], finding);
                open.lock().expect("storing does not panic")[position] = false;
            });
            Ok::<(), Exhausted>(())
        });
        for (Posed { answer, .. }, _) in
            posed.iter().zip(open.into_inner().expect("storing does not panic")).filter(|(_, is_open)| *is_open)
        {
            call.answer(match &searched {
                Ok(Err(stop)) => Answer { verdict: Verdict::Unknown, ..answer.clone().because(stop.to_string()) },
                other => answer.clone().because(other.clone().err().unwrap_or_default()),
            });
        }
        circuit.warn_of_deadlock_after(clock.seconds());
        Ok(())
    }

    pub(super) fn info(&self, call: &mut Call, count_states: bool) -> Result<(), Diagnostic> {
        let Some(Study { model, wiring, requirements }) = self.study(call) else { return Ok(()) };
        let configuration = &self.system.configuration;
        let counts = [
            ("groups", configuration.groups.len()),
            ("units", configuration.units.len()),
            ("inputs", configuration.inputs.len()),
            ("outputs", configuration.outputs.len()),
            ("links", wiring.links.len()),
        ];
        let counts = counts.map(|(kind, count)| (kind.into(), count)).into();
        let mut summary = Summary { language: "redundant system".into(), counts, ..Summary::default() };
        let options = Circuit { call, subject: self.subject, design: &model.design }.options();
        let study = fusee_tolerance::Study::new(&model.design, &wiring, &options, skips(call), call.scheduler.start());
        for (index, Requirement { text, meaning, unreadable, .. }) in (1..).zip(requirements) {
            if meaning.is_ok() {
                warn_of(call, unreadable.iter().map(|(_, error)| error));
            }
            summary.properties.push((index, text));
            match (meaning, &study) {
                (Ok(claim), Ok(study)) => summary.scenarios.push((index, study.plan(&claim, call.scheduler.start()))),
                (Ok(_), Err(stop)) => {
                    summary.notes.push(format!("the scenarios of property {index} are not listed: {stop}"))
                }
                (Err(diagnostic), _) => call.report(diagnostic.into_warning()),
            }
        }
        // States are counted in one scenario, and without the latches that choose one.
        let counted = count_states.then(|| self.scenario()).transpose()?;
        let counted = counted.and_then(|scenario| {
            reporting(call, |call, found| self.system.model(&mut call.sources, &scenario, &self.requirements, found))
        });
        Circuit { call, subject: self.subject, design: &counted.as_ref().unwrap_or(&model).design }.run(
            Vec::new(),
            summary,
            "",
        )
    }
}

fn warn_of<'a>(call: &Call, errors: impl Iterator<Item = &'a Diagnostic>) {
    let mut warnings = Diagnostics::default();
    warnings.extend(
        errors.map(|error| {
            error.clone().into_warning().hint("so the requirement cannot be checked from some viewpoints")
        }),
    );
    call.report_all(warnings);
}

fn skips(call: &Call) -> bool {
    !call.request.search.without.contains(&Optimisation::Symmetry)
}

fn conclude(circuit: &Circuit, Posed { answer, question: (_, unreadable) }: &Posed<Cases>, finding: Finding) {
    let Finding { mut scenarios, mut decisive, trace, engine, stats } = finding;
    for (blank, error) in unreadable {
        if blank.is_asked && !matches!(scenarios[decisive].verdict, Some(Verdict::Fails | Verdict::Error)) {
            decisive = scenarios.len();
        }
        scenarios.push(ScenarioAnswer {
            verdict: Some(Verdict::Error),
            reason: Some(error.message.clone()),
            ..blank.clone()
        });
    }
    warn_of(circuit.call, unreadable.iter().map(|(_, error)| error));
    let ScenarioAnswer { verdict, reason, explanation, .. } = scenarios[decisive].clone();
    let (verdict, asked) =
        (verdict.unwrap_or(Verdict::Error), || scenarios.iter().filter(|scenario| scenario.is_asked));
    let mut values: Vec<Quantity> = asked().filter_map(|scenario| scenario.value.clone()).collect();
    let value = if values.len() > 1 { Some(Quantity::Several(values)) } else { values.pop() };
    let mut notes: Vec<String> = Vec::new();
    for (scenario, note) in asked().flat_map(|scenario| scenario.notes.iter().map(move |note| (scenario, note))) {
        notes.extend(
            notes.iter().all(|known| !known.starts_with(note)).then(|| format!("{note} ({})", scenario.title())),
        );
    }
    let fails_aside = scenarios.iter().any(|scenario| !scenario.is_asked && scenario.verdict == Some(Verdict::Fails));
    notes.extend(
        (fails_aside && verdict == Verdict::Holds).then(|| "it fails if no division does, which was not asked".into()),
    );
    let assumes = Some(match asked().count() {
        count if count > 1 && verdict == Verdict::Holds => format!("in all {count} scenarios"),
        _ => scenarios[decisive].title(),
    });
    let reason = reason.map(|reason| format!("{reason} ({})", scenarios[decisive].title()));
    trace.iter().for_each(|trace| circuit.save(answer.index, Some(&answer.property), trace));
    let (engine, value) = (engine.map(String::from), value.filter(|_| verdict == Verdict::Value));
    circuit.call.answer(Answer {
        verdict,
        reason,
        value,
        notes,
        assumes,
        explanation,
        engine,
        stats,
        trace,
        scenarios,
        ..answer.clone()
    });
}
