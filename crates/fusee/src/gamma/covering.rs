//! Finds the scenarios that meet coverage criteria.

use std::path::Path;

use fusee_core::{Diagnostic, Event, GoalReport, GoalStatus, OutputFile, SuiteReport};
use fusee_machine::model::{Coverage, Criterion, Flow, Grain, Scenario};
use fusee_statecharts::Status;

use super::{Session, obstruction};

const fn interactions(grain: Grain) -> Criterion {
    Criterion::Interaction { sender: grain, receiver: grain }
}

const CRITERIA: [(&str, Criterion); 15] = [
    ("state", Criterion::State),
    ("transition", Criterion::Transition),
    ("transition-pair", Criterion::TransitionPair),
    ("out-event", Criterion::OutEvent),
    ("interaction", interactions(Grain::Every)),
    ("interaction-states", interactions(Grain::StatesAndEvents)),
    ("interaction-events", interactions(Grain::Events)),
    ("all-def", Criterion::DataFlow(Flow::AllDefinitions)),
    ("all-c-use", Criterion::DataFlow(Flow::AllComputationUses)),
    ("all-p-use", Criterion::DataFlow(Flow::AllPredicateUses)),
    ("all-use", Criterion::DataFlow(Flow::AllUses)),
    ("interaction-all-def", Criterion::InteractionDataFlow(Flow::AllDefinitions)),
    ("interaction-all-c-use", Criterion::InteractionDataFlow(Flow::AllComputationUses)),
    ("interaction-all-p-use", Criterion::InteractionDataFlow(Flow::AllPredicateUses)),
    ("interaction-all-use", Criterion::InteractionDataFlow(Flow::AllUses)),
];

/// Gamma's names, such as `state-coverage` and `dataflow-coverage`, are taken too.
pub fn criterion(name: &str) -> Result<Coverage, Diagnostic> {
    let plain = name.trim_end_matches("-coverage").replace("dataflow", "all-use").replace("data-flow", "all-use");
    CRITERIA.into_iter().find(|(known, _)| *known == plain).map(|(_, criterion)| criterion.into()).ok_or_else(|| {
        let known = CRITERIA.map(|(name, _)| name).join(", ");
        Diagnostic::error("usage", format!("there is no coverage criterion named {name}"))
            .hint(format!("there are {known}"))
    })
}

fn name_of(criterion: Criterion) -> &'static str {
    CRITERIA.into_iter().find(|(_, known)| *known == criterion).map_or("interaction", |(name, _)| name)
}

impl Session<'_> {
    /// Such as `GateTransitionPair`. Two files may have components of one name, so it begins with the file's.
    pub fn suite_name(&self, criteria: &[Coverage]) -> Result<String, Diagnostic> {
        let words = criteria.iter().flat_map(|one| name_of(one.criterion).split('-'));
        let stem = self.subject.model.file_stem().unwrap_or_default().to_string_lossy();
        let mut name: String =
            stem.chars().skip_while(|one| !one.is_alphabetic()).filter(|one| one.is_alphanumeric()).collect();
        let component = &self.opened.library.components[self.design()?.component].name.text;
        if name.is_empty() || self.call.request.component.is_some() && name != *component {
            name += component;
        }
        Ok(words.fold(name, |name, word| name + &word[..1].to_uppercase() + &word[1..]))
    }

    /// Reports how each goal has fared, and gives the scenarios.
    pub fn cover(&self, criteria: &[Coverage], name: &str) -> Result<Vec<Scenario>, Diagnostic> {
        let (design, budget) = (self.design()?, self.call.scheduler.start());
        let suite = fusee_statecharts::suite(&design, criteria, name, &self.options(), budget).map_err(obstruction)?;
        let goal = |(goal, status): (fusee_statecharts::Goal, Status)| GoalReport {
            criterion: name_of(criteria[goal.criterion].criterion).into(),
            goal: goal.text,
            places: goal.places.iter().map(|&span| self.call.place(span)).collect(),
            status: match status {
                Status::Covered(scenario) => GoalStatus::Covered { test: suite.scenarios[scenario].name.text.clone() },
                Status::Unreachable => GoalStatus::Unreachable,
                Status::Unknown(reason) => GoalStatus::Unknown { reason },
            },
        };
        (self.call.emit)(Event::Suite(SuiteReport {
            criteria: criteria.iter().map(|one| name_of(one.criterion).into()).collect(),
            goals: suite.goals.into_iter().map(goal).collect(),
            tests: suite.scenarios.len(),
            cycles: suite.scenarios.iter().map(|scenario| scenario.steps.len() - 1).sum(),
            assumes: suite.assumes,
            seconds: budget.seconds(),
        }));
        Ok(suite.scenarios)
    }

    pub fn trace_files(&self, scenarios: &[Scenario], folder: &Path) -> Vec<OutputFile> {
        let file = |scenario: &Scenario| OutputFile {
            path: folder.join(format!("{}.get", scenario.name.text)),
            contents: self.trace_text(scenario, folder),
        };
        scenarios.iter().map(file).collect()
    }
}
