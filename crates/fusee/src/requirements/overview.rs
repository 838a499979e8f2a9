//! A project as an editor shows it.

use std::collections::BTreeMap;

use fusee_core::RequirementReport;
use fusee_requirements::{Clock, Expr, Meaning, Project, Requirement, ScopeKind, Sort, Timing};
use serde::Serialize;

use super::info::{as_written, check_types, formalise};

#[derive(Debug, Serialize)]
pub struct Overview {
    pub requirements: Vec<Described>,
    pub variables: Vec<VariableRow>,
}

#[derive(Debug, Serialize)]
pub struct Described {
    #[serde(flatten)]
    pub report: RequirementReport,
    pub error: Option<String>,
    pub timeline: Option<Timeline>,
}

#[derive(Debug, Serialize)]
pub struct VariableRow {
    pub project: String,
    pub component: String,
    pub name: String,
    /// In the words of `.fretish`, and empty if they are not declared.
    pub role: String,
    pub sort: &'static str,
    pub definition: Option<String>,
}

/// A typical run, on a scale from 0 to 100.
#[derive(Debug, Default, Serialize)]
pub struct Timeline {
    pub mode: Option<(String, [u8; 2])>,
    pub scope: Vec<[u8; 2]>,
    /// The trigger, a deadline or a stop.
    pub marks: Vec<(String, u8)>,
    /// Where the response is `always`, `never` or `once` true, or `not always`.
    pub duties: Vec<(&'static str, [u8; 2])>,
}

fn timeline(requirement: &Requirement) -> Option<Timeline> {
    const MODE: [u8; 2] = [40, 60];
    let sentence = requirement.sentence()?;
    let (mode, scope) = match sentence.scope.as_ref().map(|scope| scope.kind) {
        None => (MODE, vec![[0, 100]]),
        Some(ScopeKind::In) => ([15, 85], vec![[15, 85]]),
        Some(ScopeKind::NotIn | ScopeKind::OnlyIn) => ([65, 85], vec![[0, 65], [85, 100]]),
        Some(ScopeKind::Before) => ([75, 90], vec![[0, 75]]),
        Some(ScopeKind::After) => ([10, 25], vec![[25, 100]]),
        Some(ScopeKind::OnlyBefore) => ([25, 45], vec![[25, 100]]),
        Some(ScopeKind::OnlyAfter) => ([55, 75], vec![[0, 75]]),
    };
    let [start, end] = scope[0];
    let trigger = if sentence.condition.is_some() { start + 12 } else { start };
    let (limit, step) = (trigger + 32, 4);
    let is_only = sentence.scope.as_ref().is_some_and(|scope| scope.kind.is_only());
    let timing = sentence.timing.as_ref().unwrap_or(&Timing::Eventually);
    let duties = match timing {
        Timing::Immediately => vec![("always", [trigger, trigger + step])],
        Timing::Next => vec![("always", [trigger + step, trigger + 2 * step])],
        Timing::Finally => vec![("always", [end - step, end])],
        Timing::Always => vec![("always", [trigger, end])],
        Timing::Never => vec![("never", [trigger, end])],
        Timing::Eventually => vec![("once", [trigger, end])],
        Timing::Within(_) | Timing::Before(_) => vec![("once", [trigger, limit])],
        Timing::For(_) | Timing::Until(_) => vec![("always", [trigger, limit])],
        // That is no picture of bands.
        Timing::After(_) if is_only => return None,
        Timing::After(_) => vec![("never", [trigger, limit]), ("always", [limit, limit + step])],
    };
    let opposite = |(duty, [from, to]): (&'static str, [u8; 2])| match duty {
        _ if !is_only => (duty, [from, to]),
        "always" if to - from == step => ("never", [from, to]),
        "always" => ("not always", [from, to]),
        "never" => ("once", [from, to]),
        _ => ("never", [from, to]),
    };
    let bound = match timing {
        Timing::Until(stop) | Timing::Before(stop) => Some(fusee_fret::show(stop)),
        _ => sentence.duration().map(super::monitoring::length),
    };
    let condition = sentence.condition.iter().map(|condition| (fusee_fret::show(&condition.expr), trigger));
    Some(Timeline {
        mode: sentence.scope.as_ref().map(|scope| (fusee_fret::show(&scope.mode), mode)),
        scope,
        marks: condition.chain(bound.map(|text| (text, limit))).collect(),
        duties: duties.into_iter().map(opposite).collect(),
    })
}

pub fn overview(project: &Project, clock: Clock) -> Overview {
    let described = |(index, requirement): (usize, &Requirement)| {
        let mut report = RequirementReport { index, ..as_written(requirement) };
        let error = match &requirement.meaning {
            Meaning::Sentence(sentence) => {
                formalise(sentence, clock, &mut report).and(check_types(project, requirement)).err()
            }
            Meaning::Invalid(error) => Some(error.clone()),
            Meaning::Formula(_) | Meaning::FreeForm => None,
        };
        Described { report, error: error.map(|error| error.message), timeline: timeline(requirement) }
    };
    let mut variables = BTreeMap::new();
    for requirement in &project.requirements {
        let Some(sentence) = requirement.sentence() else { continue };
        for (name, _) in Expr::variables(sentence.expressions(), &Default::default()) {
            variables.insert((&requirement.project, &sentence.component, name), None);
        }
    }
    variables.extend(project.variables.iter().map(|one| ((&one.project, &one.component, one.name.clone()), Some(one))));
    let rows = variables.into_iter().map(|((project, component, name), declared)| VariableRow {
        project: project.clone(),
        component: component.clone(),
        name: name.to_string(),
        role: declared.and_then(|one| one.role).map(|role| format!("{role:?}").to_lowercase()).unwrap_or_default(),
        sort: declared.and_then(|one| one.sort).map_or("", |sort| match sort {
            Sort::Boolean => "boolean",
            Sort::Integer => "integer",
            Sort::Real => "real",
        }),
        definition: declared.and_then(|one| one.definition.as_ref()?.as_ref().ok()).map(fusee_fret::show),
    });
    Overview { requirements: (1..).zip(&project.requirements).map(described).collect(), variables: rows.collect() }
}
