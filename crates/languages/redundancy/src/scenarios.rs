//! The cases that a requirement has to be checked in.

use fusee_core::{Diagnostic, Sources, Span};
use fusee_divisions::{Case, Division, Scenario};

use crate::configuration::{Configuration, Stated};
use crate::declarations::{argument, failing};
use crate::requirements::{Annotation, Pattern};

const MOST_SCENARIOS: usize = 10_000;

/// The sets of divisions of one group that fail in turn.
type Turns = Vec<Vec<u32>>;

/// What the user has fixed beside the placeholders. It wins over them, and over annotations.
#[derive(Default)]
pub struct Overrides {
    /// By the position of a group. None if it is not overridden.
    failing: Vec<Turns>,
    viewpoint: Option<u32>,
}

fn each(divisions: u32) -> Turns {
    (1..=divisions).map(|number| vec![number]).collect()
}

impl Configuration {
    /// Each failure is the name of a group with `none`, `each`, `all` or divisions that fail together.
    pub fn overrides(
        &self,
        sources: &mut Sources,
        failures: &[(String, String)],
        viewpoint: Option<u32>,
    ) -> Result<Overrides, Diagnostic> {
        let mut overrides = Overrides { failing: vec![Vec::new(); self.groups.len()], viewpoint };
        for (name, value) in failures {
            let word = argument(sources, "--fail", &format!("{name}={value}"));
            let (group, value) = (self.group(&word.part(name.trim()))?, word.part(value.trim()));
            let divisions = self.groups[group].divisions;
            let hint = "write none, each, all, or divisions that fail together, such as 1,2";
            let turns = if value.is("each") {
                each(divisions)
            } else {
                vec![failing(&value, divisions).map_err(|error| error.hint(hint))?]
            };
            for turn in turns {
                let known = &mut overrides.failing[group];
                known.extend((!known.contains(&turn)).then_some(turn));
            }
        }
        Ok(overrides)
    }

    fn pinned(&self, overrides: &Overrides, group: usize) -> Option<Turns> {
        match (overrides.failing.get(group), &self.failing[group]) {
            (Some(turns), _) if !turns.is_empty() => Some(turns.clone()),
            (_, Stated::Pinned(numbers)) => Some(vec![numbers.clone()]),
            _ => None,
        }
    }

    fn product(
        &self,
        turns: impl Iterator<Item = Turns>,
        vanishing: bool,
        span: Span,
    ) -> Result<Vec<Scenario>, Diagnostic> {
        let mut scenarios = vec![Scenario { failing: Vec::new(), vanishing }];
        for (group, turns) in turns.enumerate() {
            if scenarios.len() * turns.len() > MOST_SCENARIOS {
                return Err(
                    Diagnostic::error("limit", format!("there are more than {MOST_SCENARIOS} scenarios")).at(span)
                );
            }
            let with = |scenario: &Scenario, numbers: &Vec<u32>| {
                let more = numbers.iter().map(|&number| Division { group, number });
                Scenario { failing: scenario.failing.iter().copied().chain(more).collect(), vanishing }
            };
            scenarios =
                scenarios.iter().flat_map(|scenario| turns.iter().map(|numbers| with(scenario, numbers))).collect();
        }
        Ok(scenarios)
    }

    /// The error for the first part of the scenario that is left to annotations.
    pub fn open_placeholder(&self, overrides: &Overrides) -> Option<Diagnostic> {
        let of_group = |(group, stated): (usize, &Stated<Vec<u32>>)| {
            stated.open().filter(|_| self.pinned(overrides, group).is_none())
        };
        self.vanishing.open().or_else(|| self.failing.iter().enumerate().find_map(of_group))
    }

    /// Those for a specification without an annotation. What is open counts as no failure.
    pub fn scenarios(&self, overrides: &Overrides) -> Result<Vec<Scenario>, Diagnostic> {
        let turns = (0..self.groups.len())
            .map(|group| self.pinned(overrides, group).unwrap_or_else(|| vec![self.failing[group].value()]));
        self.product(turns, self.vanishing.value(), self.start)
    }

    pub(crate) fn plain_cases(&self, overrides: &Overrides) -> Result<Vec<Case>, Diagnostic> {
        let cases =
            self.scenarios(overrides)?.into_iter().map(|scenario| Case { scenario, viewpoint: None, is_asked: true });
        Ok(with_fault_free(cases.collect(), [None], self.vanishing.value(), false))
    }

    /// The divisions that a requirement can speak of while these fail.
    fn viewpoints(&self, annotation: &Annotation, overrides: &Overrides, scenario: &Scenario) -> Vec<u32> {
        let unit = &self.units[annotation.viewpoint];
        // An isolated unit is whole, and only its inputs are free.
        let is_sound = |&number: &u32| {
            annotation.pattern == Pattern::Isolated || !scenario.hits(&[Division { group: unit.group, number }])
        };
        unit.built()
            .filter(|&number| overrides.viewpoint.is_none_or(|pinned| pinned == number))
            .filter(is_sound)
            .collect()
    }

    pub(crate) fn cases(
        &self,
        annotation: &Annotation,
        overrides: &Overrides,
        span: Span,
    ) -> Result<Vec<Case>, Diagnostic> {
        let allowed = |group: usize| match self.groups[group].divisions {
            divisions if annotation.pattern == Pattern::Isolated || annotation.all_failures.contains(&group) => {
                vec![Vec::from_iter(1..=divisions)]
            }
            divisions if annotation.single_failures.contains(&group) => each(divisions),
            _ => vec![Vec::new()],
        };
        let turns = (0..self.groups.len()).map(|group| self.pinned(overrides, group).unwrap_or_else(|| allowed(group)));
        let may_vanish = annotation.pattern == Pattern::AlwaysReachable && !matches!(self.vanishing, Stated::Pinned(_));
        let mut cases = Vec::new();
        for mut scenario in self.product(turns, self.vanishing.value(), span)? {
            scenario.vanishing |= may_vanish && !scenario.failing.is_empty();
            let viewpoints = self.viewpoints(annotation, overrides, &scenario).into_iter();
            cases.extend(viewpoints.map(|division| Case {
                scenario: scenario.clone(),
                viewpoint: Some(division),
                is_asked: true,
            }));
        }
        let (viewpoints, unit) =
            (self.viewpoints(annotation, overrides, &Scenario::default()), self.unit_name(annotation.viewpoint));
        if cases.is_empty() {
            let hint = match overrides.viewpoint {
                Some(division) if viewpoints.is_empty() => format!("{unit} has no division {division}"),
                _ => format!("a failing division is never a viewpoint, and each one of {unit} that could be fails"),
            };
            return Err(Diagnostic::error("no-scenario", "this leaves no scenario to check").at(span).hint(hint));
        }
        let is_free = (0..self.groups.len()).all(|group| self.pinned(overrides, group).is_none());
        Ok(with_fault_free(cases, viewpoints.into_iter().map(Some), self.vanishing.value(), is_free))
    }
}

/// Puts the cases without a failure first, and adds them if there are none.
fn with_fault_free(
    mut cases: Vec<Case>,
    viewpoints: impl IntoIterator<Item = Option<u32>>,
    vanishing: bool,
    is_asked: bool,
) -> Vec<Case> {
    if cases.iter().all(|case| !case.scenario.failing.is_empty()) {
        let scenario = Scenario { failing: Vec::new(), vanishing };
        cases.extend(viewpoints.into_iter().map(|viewpoint| Case { scenario: scenario.clone(), viewpoint, is_asked }));
    }
    cases.sort_by_key(|case| !case.scenario.failing.is_empty());
    cases
}

impl<T: Clone + Default> Stated<T> {
    fn value(&self) -> T {
        match self {
            Self::Written(value) | Self::Pinned(value) => value.clone(),
            Self::Open(_) => T::default(),
        }
    }

    fn open(&self) -> Option<Diagnostic> {
        if let Self::Open(error) = self { Some(error.clone()) } else { None }
    }
}
