//! Makes traces that satisfy and violate requirements.

use std::path::Path;

use fusee_core::{Diagnostic, Event, GoalReport, GoalStatus, OutputFile, SuiteReport, Trace};
use fusee_exchange::ltlsim::{self, Story};
use fusee_obligations::{Aim, Catch, Demand, Samples};
use fusee_requirements::{Clock, Definitions, Meaning, Project, Requirement};
use fusee_symbolic::Options;

use super::clock;
use crate::Destination;
use crate::call::Call;

/// For each requirement, unless the user sets a timeout.
const SEARCH_SECONDS: f64 = 10.0;
const CRITERIA: [&str; 2] = ["verdicts", "atoms"];

struct Test<'a> {
    id: String,
    description: String,
    requirement: &'a Requirement,
    trace: Trace,
}

pub fn generate(
    call: &mut Call,
    source: &Path,
    project: &Project,
    destination: &Destination,
) -> Result<(), Diagnostic> {
    let is_wanted = |one: &&Requirement| match (&one.meaning, &call.request.component) {
        (Meaning::FreeForm, _) => false,
        (_, None) => true,
        (_, Some(name)) => one.sentence().is_some_and(|sentence| sentence.component == *name),
    };
    let (wanted, clock, watch) =
        (Vec::from_iter(project.requirements.iter().filter(is_wanted)), clock(call)?, call.scheduler.start());
    if wanted.is_empty() {
        return Err(Diagnostic::error("no-property", "there is no requirement to make tests of"));
    }
    let note = clock.admit(wanted.iter().filter_map(|one| one.sentence()))?;
    let (mut tests, mut goals) = (Vec::<Test>::new(), Vec::new());
    for (number, requirement) in (1..).zip(wanted) {
        let Ok(Samples { traces, aims }) =
            search(call, project, requirement, clock).map_err(|error| call.report(error))
        else {
            continue;
        };
        let (name, first) =
            (if requirement.id.is_empty() { number.to_string() } else { requirement.id.clone() }, tests.len());
        for (trace, holds) in traces {
            let verdict = if holds { "holds" } else { "fails" };
            let (id, description) = (format!("T{} {name} {verdict}", tests.len() + 1), format!("expect: {verdict}"));
            tests.push(Test { id, description, requirement, trace });
        }
        for (Aim { holds, atom }, catch) in aims {
            let cause = atom.as_ref().map(|atom| format!(" because of {}", fusee_fret::show(atom))).unwrap_or_default();
            let goal = format!("{name} is {}{cause}", if holds { "satisfied" } else { "violated" });
            let status = match catch {
                Catch::Met(position) => {
                    tests[first + position].description += &format!("; {goal}");
                    GoalStatus::Covered { test: tests[first + position].id.clone() }
                }
                Catch::Impossible => GoalStatus::Unreachable,
                Catch::Unknown(reason) => GoalStatus::Unknown { reason },
            };
            let places = vec![call.place(atom.as_ref().and_then(|atom| atom.span()).unwrap_or(requirement.span))];
            goals.push(GoalReport { criterion: CRITERIA[usize::from(atom.is_some())].into(), goal, places, status });
        }
    }
    (call.emit)(Event::Suite(SuiteReport {
        criteria: CRITERIA.map(String::from).into(),
        goals,
        tests: tests.len(),
        cycles: tests.iter().map(|test| test.trace.times.len()).sum(),
        assumes: note.unwrap_or("under the assumptions of each component".into()),
        seconds: watch.seconds(),
    }));
    if !tests.is_empty() {
        let contents = ltlsim::write_json(&tests.iter().map(Test::story).collect::<Vec<_>>())
            .map_err(|reason| Diagnostic::error("trace", reason))?;
        let path = format!("{}-tests.json", source.file_stem().unwrap_or_default().to_string_lossy()).into();
        call.deliver(
            destination.out.as_deref().or(source.parent()).unwrap_or(Path::new("")),
            vec![OutputFile { path, contents }],
        );
    }
    Ok(())
}

pub fn search(call: &Call, project: &Project, requirement: &Requirement, clock: Clock) -> Result<Samples, Diagnostic> {
    let demand = |requirement| Demand::new(project, requirement, &Definitions::new());
    let home = |one: &Requirement| (one.project.clone(), one.sentence().map(|sentence| sentence.component.clone()));
    let applies =
        |one: &&Requirement| one.is_assumption && !requirement.is_assumption && home(one) == home(requirement);
    let own = demand(requirement)?;
    let assumptions: Vec<Demand> = project.requirements.iter().filter(applies).map(demand).collect::<Result<_, _>>()?;
    let sorts = project.sorts_of(requirement);
    let (options, budget) =
        (Options { seed: call.request.seed, ..Options::default() }, call.scheduler.start().by_default(SEARCH_SECONDS));
    fusee_obligations::samples(&own, &assumptions, sorts, clock, &options, budget)
}

impl Test<'_> {
    fn story(&self) -> Story<'_> {
        let Self { id, description, requirement, trace } = self;
        let (requirements, project) = (vec![requirement.id.clone()], requirement.project.clone());
        Story { id: id.clone(), description: description.clone(), requirements, project, trace }
    }
}
