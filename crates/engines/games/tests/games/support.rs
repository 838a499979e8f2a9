//! Reads and decides the component `C`.

use fusee_core::{Cancel, Diagnostics, Limits, Scheduler, Sources};
use fusee_games::{Contract, Findings, Outcome, decide};
use fusee_requirements::{Clock, Project};

pub fn project(entries: &str) -> Project {
    let lines: String = entries.lines().map(|line| format!("{}\n", line.trim())).collect();
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let file = sources.add("game.fretish", &format!("component C\n{lines}"));
    let document = fusee_fret::open(&mut sources, file, &[], &mut diagnostics);
    document.unwrap_or_else(|| panic!("{entries}\n{diagnostics:?}")).project
}

pub fn findings(project: &Project) -> Findings {
    let contract = Contract::new(project, &Vec::from_iter(&project.requirements), Clock::Absent).unwrap();
    decide(&contract, Scheduler::new(Limits::default(), Cancel::default(), &|_| {}).start())
}

/// The positions of the requirements of each conflict, sorted; or why they are not known.
pub fn conflicts(findings: &Findings) -> Result<Vec<Vec<usize>>, String> {
    let mut all = Vec::new();
    for part in &findings.parts {
        match &part.outcome {
            Outcome::Realizable => {}
            Outcome::Unrealizable { conflicts, stop: None } => {
                all.extend(conflicts.iter().map(|conflict| conflict.guarantees.clone()));
            }
            Outcome::Unrealizable { stop: Some(stop), .. } | Outcome::Unknown(stop) => return Err(stop.to_string()),
        }
    }
    all.sort();
    Ok(all)
}

#[track_caller]
pub fn assert_conflicts(entries: &str, expected: &[&[usize]]) -> Findings {
    let found = findings(&project(entries));
    assert_eq!(conflicts(&found).unwrap(), expected, "{entries}");
    found
}
