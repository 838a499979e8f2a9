//! What a check of requirements on a design needs, whatever the language of the design.

use std::collections::BTreeMap;
use std::sync::Arc;

use fusee_circuit::{Lit, Question, Role, System};
use fusee_core::{Answer, Diagnostic, Event, Span, Trace, Verdict};
use fusee_obligations::{Bound, Demand, Obligation, Signals, Watcher};
use fusee_requirements::{Clock, Meaning, Requirement};
use fusee_symbolic::Options;

use super::{gather, mapping, title};
use crate::Task;
use crate::call::Call;
use crate::properties::{self, Posed};

/// For each way in which a proof could be empty.
const EMPTINESS_SECONDS: f64 = 2.0;

/// The requirements to check.
pub struct Brief {
    /// Each with its blank answer.
    demands: Vec<(Answer, Result<Demand, Diagnostic>)>,
    assumptions: Vec<Demand>,
}

/// The same, as questions about a system.
pub struct Docket {
    pub posed: Vec<Posed<Case>>,
    /// The constraints of the assumptions that read only inputs.
    pub firm: Vec<Lit>,
    clock: Clock,
    assumed: Option<String>,
}

pub struct Case {
    pub question: Question,
    pub bound: Bound,
    /// What to say with a proof.
    emptiness: Option<String>,
}

impl Brief {
    /// `component` chooses among the requirements. Gives nothing if the reason has been reported.
    pub fn gather(call: &mut Call, component: Option<&str>) -> Result<Option<Self>, Diagnostic> {
        let Task::Check { property_files, properties, only } = &call.request.task else { return Ok(None) };
        let Some(project) = gather(call, property_files, properties)? else { return Ok(None) };
        let map = mapping(call, &project)?;
        let is_about_it =
            |one: &Requirement| component.zip(one.sentence()).is_none_or(|(name, one)| one.component == name);
        let (mut candidates, mut assumptions, mut free_form) = (Vec::new(), Vec::new(), 0);
        for requirement in &project.requirements {
            let is_free_form = matches!(requirement.meaning, Meaning::FreeForm);
            free_form += usize::from(is_free_form);
            let counts = !is_free_form && is_about_it(requirement);
            if counts && requirement.is_assumption {
                assumptions.push(requirement);
            }
            candidates.push(Some(requirement).filter(|_| counts && !requirement.is_assumption));
        }
        if free_form > 0 {
            call.report(Diagnostic::warning(
                "free-form",
                format!("free-form text is not checked ({free_form} in all)"),
            ));
        }

        let selected = properties::select(call, candidates, only, "assumptions and free-form text are not checked")?;
        let mut binding = Vec::new();
        for assumption in assumptions {
            let message = format!("the assumption {} is about another component or project than", assumption.id);
            match selected.iter().find(|(_, one)| !binds(assumption, one)) {
                None => binding.push(Demand::new(&project, assumption, &map)?),
                Some(_) if !selected.iter().any(|(_, one)| binds(assumption, one)) => {
                    call.report(
                        Diagnostic::warning("assumption", message + " the requirements, and is left out")
                            .at(assumption.span),
                    );
                }
                Some((index, _)) => {
                    return Err(Diagnostic::error("assumption", format!("{message} requirement {index}"))
                        .at(assumption.span)
                        .hint("check the requirements of one component at a time, with --only"));
                }
            }
        }
        let demand = |(index, one)| (super::blank(call, index, one), Demand::new(&project, one, &map));
        Ok(Some(Self { demands: selected.into_iter().map(demand).collect(), assumptions: binding }))
    }

    fn all(&self) -> impl Iterator<Item = &Demand> {
        self.demands.iter().filter_map(|(.., demand)| demand.as_ref().ok()).chain(&self.assumptions)
    }

    /// What the design must supply, each with a place where it is used.
    pub fn names(&self) -> BTreeMap<Arc<str>, Span> {
        self.all().flat_map(Demand::names).collect()
    }

    /// Adds monitors and assumptions to the system. A requirement that cannot be posed gets its answer here.
    pub fn pose(
        &self,
        call: &Call,
        system: &mut System,
        signals: &Signals,
        clock: Clock,
        options: &Options,
    ) -> Result<Docket, Diagnostic> {
        let notes = Vec::from_iter(clock.admit(self.all().filter_map(|demand| demand.requirement.sentence()))?);
        let (mut watcher, mut firm, mut obligations) = (Watcher::new(system, signals, clock), Vec::new(), Vec::new());
        for assumption in &self.assumptions {
            let (constraint, bound) = watcher.assume(assumption)?;
            let is_input =
                |name| signals[name].as_ref().is_ok_and(|signal| signal.role == Role::Input || signal.is_constant());
            firm.extend(bound.signals.iter().all(is_input).then_some(constraint));
        }
        (call.emit)(Event::Planned(
            self.demands.iter().map(|(blank, _)| (blank.index, blank.property.clone())).collect(),
        ));
        let mut reported = Vec::new();
        for (blank, demand) in &self.demands {
            let answer = blank.clone();
            match demand.as_ref().map_err(Clone::clone).and_then(|demand| watcher.oblige(demand)) {
                Ok(obligation) => {
                    let is_timed =
                        obligation.bound.demand.requirement.sentence().and_then(|one| one.duration()).is_some();
                    obligations.push((
                        Answer { notes: if is_timed { notes.clone() } else { Vec::new() }, ..answer },
                        obligation,
                    ));
                }
                Err(diagnostic) => {
                    let answer = answer.because(&diagnostic.message);
                    if !reported.contains(&answer.reason) {
                        call.report(diagnostic);
                        reported.push(answer.reason.clone());
                    }
                    call.answer(answer);
                }
            }
        }
        let emptiness = emptiness(call, system, obligations.iter().map(|(_, one)| one).collect(), options);
        let case = |((answer, Obligation { question, bound, .. }), emptiness)| Posed {
            question: Case { question, bound, emptiness },
            answer,
        };
        let name = |Demand { requirement, .. }: &Demand| {
            if requirement.id.is_empty() { title(requirement) } else { requirement.id.clone() }
        };
        let names: Vec<String> = self.assumptions.iter().map(name).collect();
        let assumed = (!names.is_empty()).then(|| format!("assuming {}", names.join(", ")));
        Ok(Docket { posed: obligations.into_iter().zip(emptiness).map(case).collect(), firm, clock, assumed })
    }
}

/// What is not stated, such as the project of a requirement given as text, does not keep the two apart.
fn binds(assumption: &Requirement, other: &Requirement) -> bool {
    let is_shared = |one: Option<&str>, other: Option<&str>| one.zip(other).is_none_or(|(one, other)| one == other);
    let [component, others] = [assumption, other].map(|one| one.sentence().map(|sentence| sentence.component.as_str()));
    is_shared(assumption.own_project(), other.own_project()) && is_shared(component, others)
}

/// For each obligation, what to say with its proof.
fn emptiness(call: &Call, system: &System, obligations: Vec<&Obligation>, options: &Options) -> Vec<Option<String>> {
    let questions: Vec<&Question> =
        obligations.iter().flat_map(|one| &one.emptiness).map(|(question, _)| question).collect();
    let (mut verdicts, options) =
        (vec![Verdict::Unknown; questions.len()], Options { engine: None, shortening: 0.0, ..options.clone() });
    if !questions.is_empty() {
        call.within(EMPTINESS_SECONDS, |scheduler| {
            fusee_symbolic::check(system, &questions, &options, scheduler, &mut |index, outcome| {
                verdicts[index] = outcome.verdict
            })
        });
    }
    let mut verdicts = verdicts.into_iter();
    let note = |obligation: &Obligation| {
        let found: Vec<_> = obligation.emptiness.iter().map(|(_, reason)| reason).zip(verdicts.by_ref()).collect();
        let first = |wanted: Verdict| found.iter().find(|(_, verdict)| *verdict == wanted).map(|(reason, _)| reason);
        let proved = first(Verdict::Holds).map(|reason| format!("this holds for an empty reason: {reason}"));
        proved.or(first(Verdict::Unknown)
            .map(|reason| format!("this may hold for an empty reason: it is open whether {reason}")))
    };
    obligations.into_iter().map(note).collect()
}

impl Docket {
    /// Completes an answer. `seen` is the counterexample as the requirement sees it, which the monitor must confirm.
    pub fn conclude(&self, case: &Case, mut answer: Answer, seen: Option<Trace>) -> Answer {
        answer.assumes = [answer.assumes.take(), self.assumed.clone()]
            .into_iter()
            .flatten()
            .reduce(|one, other| format!("{one}, {other}"));
        if answer.verdict == Verdict::Holds && !answer.notes.iter().any(|note| note.contains("empty reason")) {
            answer.notes.extend(case.emptiness.clone());
        }
        if let (Verdict::Fails, Some(seen), Some(trace)) = (answer.verdict, seen, &mut answer.trace) {
            let Demand { requirement, definitions } = &case.bound.demand;
            let why = match super::monitoring::explain(requirement, definitions, self.clock, &seen) {
                Ok(Some(lines)) => {
                    trace.ending.splice(0..0, lines);
                    return answer;
                }
                Ok(None) => "internal error: a trace does not violate the requirement".into(),
                Err(error) => format!("a counterexample cannot be confirmed: {}", error.message),
            };
            return Answer { verdict: Verdict::Error, ..answer.because(why) };
        }
        answer
    }
}
