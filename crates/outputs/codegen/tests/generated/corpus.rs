//! The same comparison on a corpus of other people's models:
//!
//!     FUSEE_CORPUS=FOLDER cargo test -p fusee-codegen --test generated -- --ignored
//!
//! The folder has an `expected.tsv`, whose rows are a file, a property and a verdict.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use fusee_codegen::{Language, Options};
use fusee_core::{Disk, Files};
use fusee_machine::model::{Expression, ExpressionKind, Slot, Type};

use crate::projects::{Project, read_scenario};
use crate::toolchains::{LANGUAGES, failing};

const RUNS: u64 = 2;
const CYCLES: usize = 30;

fn corpus() -> PathBuf {
    std::env::var_os("FUSEE_CORPUS").expect("FUSEE_CORPUS names the folder of the corpus").into()
}

fn all_pass(projects: &[Project], origins: &[String]) {
    let count: usize = projects.iter().flat_map(|project| &project.suites).map(Vec::len).sum();
    let legend: Vec<_> =
        projects.iter().zip(origins).map(|(project, origin)| format!("{}: {origin}", project.name)).collect();
    println!("{}\n{count} scenarios of {} models", legend.join("\n"), projects.len());
    assert!(count > 0, "the corpus has nothing to compare");
    let failures = LANGUAGES.map(|language| (language, failing(language, projects)));
    assert!(failures.iter().all(|(_, names)| names.is_empty()), "{failures:?}");
}

#[test]
#[ignore = "needs a corpus"]
fn recorded_traces_pass() {
    let table = std::fs::read_to_string(corpus().join("expected.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let mut by_model = BTreeMap::<String, Project>::new();
    for row in rows.filter(|row| row[0].ends_with(".get") && row.get(2) == Some(&"holds")) {
        let (library, mut scenario) = read_scenario(&Disk, &corpus().join(row[0]), None);
        // Traces share their code only if they were resolved against the very same model.
        let name = format!("model{}", by_model.len());
        let project = by_model.entry(format!("{} {library:?}", scenario.component));
        let project = project.or_insert(Project { name, library, top: scenario.component, suites: vec![Vec::new()] });
        scenario.name.text = format!("{} {}", row[0], project.suites[0].len());
        project.suites[0].push(scenario);
    }
    let projects: Vec<_> = by_model.into_values().collect();
    all_pass(&projects, &projects.iter().map(|project| project.suites[0][0].name.text.clone()).collect::<Vec<_>>());
}

/// Random runs of the last component of a file, or why there are none. Integer parameters are 1, and others their default.
fn random_project(name: &str, model: &Path) -> Result<Project, String> {
    let project = Project::open(name, &Disk, model, None).map_err(|_| "it does not load, or has no component")?;
    let argument = |parameter: &Slot| match parameter.ty {
        Type::Integer => Expression::integer(1),
        _ => Expression::made(ExpressionKind::Default, parameter.ty.clone()),
    };
    let arguments: Vec<_> = project.library.components[project.top].parameters.iter().map(argument).collect();
    project.with_random_runs(&arguments, RUNS, CYCLES)
}

/// `FUSEE_MATCH` picks the files whose path contains it. A model that is part of another is tested there.
#[test]
#[ignore = "needs a corpus"]
fn random_runs_pass() {
    let wanted = std::env::var("FUSEE_MATCH").unwrap_or_default();
    let mut models = Disk.list(&corpus(), usize::MAX).unwrap();
    models.retain(|path| {
        path.extension().is_some_and(|ending| ending == "gcd") && path.to_string_lossy().contains(&wanted)
    });
    models.sort();
    let (mut found, mut left_out) = (Vec::new(), BTreeMap::<String, usize>::new());
    for (index, model) in models.iter().enumerate() {
        let with_code = random_project(&format!("model{index}"), model).and_then(|project| {
            let Project { library, top, suites, .. } = &project;
            let code = fusee_codegen::code(library, *top, &suites[0][0].arguments, Language::C, &Options::default());
            let sources =
                code.map_err(|refusal| refusal.reason)?.into_iter().filter(|file| !file.path.starts_with("examples"));
            Ok((sources.map(|file| file.contents).collect::<Vec<_>>(), project, model.display().to_string()))
        });
        match with_code {
            Ok(one) => found.push(one),
            Err(reason) => *left_out.entry(reason).or_default() += 1,
        }
    }
    found.sort_by_key(|(sources, ..)| std::cmp::Reverse(sources.len()));
    let mut seen = BTreeSet::new();
    found.retain(|(sources, ..)| {
        let is_new = !sources.last().is_some_and(|top| seen.contains(top));
        seen.extend(sources.iter().cloned());
        is_new
    });
    println!("{} files; left out: {left_out:#?}", models.len());
    let (projects, origins): (Vec<_>, Vec<_>) = found.into_iter().map(|(_, project, origin)| (project, origin)).unzip();
    all_pass(&projects, &origins);
}
