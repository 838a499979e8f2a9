//! Compares our models with those that HW-SW-builder has generated. `FUSEE_CORPUS` names the folder of its case studies.

use std::path::PathBuf;

use fusee::{Cancel, Column, ColumnKind, Disk, Event, Instruction, Limits, Request, Task, Trace, TraceFormat, Verdict};

use crate::support::pairs;

const STEPS: usize = 30;

/// A model with its settings.
type Model = (PathBuf, Vec<(String, String)>);

fn run((model, settings): &Model, task: Task, seed: u64) -> Vec<Event> {
    let request = Request {
        settings: settings.clone(),
        seed,
        limits: Limits { timeout: Some(30.0), memory: Some(1 << 30), threads: None },
        trace_files: Some(TraceFormat::Json),
        ..Request::new(model, task)
    };
    fusee::collect(&request, &Disk, &Cancel::default())
}

fn simulated(model: &Model, seed: u64) -> Trace {
    let events = run(model, Task::Simulate { script: vec![Instruction::Random(STEPS)] }, seed);
    events
        .iter()
        .find_map(|event| if let Event::Run { trace, .. } = event { Some(trace.clone()) } else { None })
        .unwrap_or_else(|| panic!("{events:?}"))
}

/// Where units have been left out, `FAILURE` lacks them, and their outputs are those of division 1.
fn is_kept(column: &Column) -> bool {
    column.kind == ColumnKind::Variable || column.name.contains('.') || column.name.contains("_DIV1")
}

/// Each random run of the one is a run of the other, on all the names that they share.
fn follows(leader: &Model, follower: &Model, is_whole: bool, seed: u64) -> Vec<String> {
    let (mut trace, own) = (simulated(leader, seed), simulated(follower, seed));
    let names: std::collections::HashSet<&str> = own.columns.iter().map(|column| &*column.name).collect();
    trace.columns.retain(|column| names.contains(&*column.name) && (is_whole || is_kept(column)));
    trace.columns.iter_mut().for_each(|column| column.kind = ColumnKind::Variable);
    let folder = tempfile::tempdir().unwrap();
    let (path, shared) =
        (folder.path().join("run.json"), trace.columns.iter().map(|column| column.name.clone()).collect());
    std::fs::write(&path, serde_json::json!({ "fusee_trace": 1, "model": "", "trace": trace }).to_string()).unwrap();
    let events = run(follower, Task::Replay { trace: path }, seed);
    let answer =
        events.iter().find_map(|event| if let Event::Answer(answer) = event { Some(answer) } else { None }).unwrap();
    assert_eq!(answer.verdict, Verdict::Holds, "{leader:?} on {follower:?}: {:?}", answer.reason);
    shared
}

#[test]
#[ignore = "it needs a corpus"]
fn the_generated_models_have_the_same_names_and_runs() {
    let corpus = PathBuf::from(std::env::var("FUSEE_CORPUS").unwrap());
    let pas = |[short, long]: [u32; 2], [pas, ps, sas]: [&str; 3], vanishing: bool| {
        let delays = format!(
            "MAX_DELAY_PS_APU={short} MAX_DELAY_SAS_APU={short} MAX_DELAY_PAS={short} MAX_DELAY_PS_ALU={long} MAX_DELAY_SAS_ALU={long} MAX_DELAY_PACS={long}"
        );
        let settings = format!(
            "{delays} PAS_FAULT_DIVISION={pas} PS_FAULT_DIVISION={ps} SAS_FAULT_DIVISION={sas} VANISHING_FAILURES={vanishing}"
        );
        (corpus.join("pas/ps_sas_pacs_pas.conf"), pairs(&settings))
    };
    let cat = |delays| (corpus.join("cat_sitting/cat_sitting.conf"), pairs(delays));
    for (name, ours) in [
        ("cat_delay_0_0", cat("DELAY_APU=0 DELAY_ALU=0")),
        ("cat_delay_2_4", cat("DELAY_APU=2 DELAY_ALU=4")),
        ("pas_no_failures", pas([0, 0], ["NA", "NA", "NA"], false)),
        ("pas_pp12_viewpoint2", pas([0, 0], ["NA", "NA", "NA"], false)),
        ("pas_fail_pas1_sas1", pas([0, 0], ["1", "NA", "1"], false)),
        ("pas_delays_vanishing", pas([3, 6], ["1", "2", "ALL"], true)),
        ("pas_rp14_failures", pas([0, 0], ["1", "2", "ALL"], false)),
        ("pas_rp36_failures_delays", pas([3, 6], ["1", "2", "ALL"], false)),
        ("pas_rp5_failures_delays", pas([3, 6], ["1", "2", "ALL"], true)),
    ] {
        let theirs = (corpus.join(format!("generated/{name}.smv")), Vec::new());
        // Some were generated without the units that their requirement does not need.
        let is_whole = !name.starts_with("pas_rp");
        for seed in crate::seeds::seeds(0..1) {
            let shared = follows(&theirs, &ours, is_whole, seed);
            let lacking: Vec<_> = simulated(&theirs, seed)
                .columns
                .into_iter()
                .filter(|column| is_whole || is_kept(column))
                .map(|column| column.name)
                .filter(|name| !shared.contains(name))
                .collect();
            assert!(lacking.is_empty(), "{name}: {lacking:?}");
            follows(&ours, &theirs, is_whole, seed);
        }
    }
}
