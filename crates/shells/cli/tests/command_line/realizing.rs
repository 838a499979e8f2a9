//! `fusee realize`.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has, column, finish};

const MIXER: &str = "component Mixer
input start: boolean
input level: real
output valve: boolean
output motor: boolean
output lamp: boolean
FILL: upon start Mixer shall for 2 seconds satisfy valve
FULL: whenever level > 2.5 & !start Mixer shall immediately satisfy !valve
STIR: Mixer shall eventually satisfy motor
CALM: Mixer shall immediately satisfy !motor
GLOW: Mixer shall always satisfy lamp <=> start
";

fn desk(text: &str) -> Desk {
    Desk::new().with("r.fretish", text)
}

#[test]
fn conflicts_come_with_their_parts_texts_and_traces() {
    let result = &desk(MIXER).json("realize r.fretish", &[], 1)["results"][0];
    assert_eq!(result["conflicts"], json!([["FILL", "FULL"], ["STIR", "CALM"]]));
    assert_eq!(result["conflicts_complete"], true);
    assert_eq!(result["parts"][2], json!({"requirements": ["GLOW"], "verdict": "holds"}));
    let shown = desk(MIXER).run("realize r.fretish", &[]).out;
    assert_has(&shown, "part 1 is unrealizable: FILL, FULL");
    assert_has(&shown, "FILL: upon start Mixer shall for 2 seconds satisfy valve");
    assert_has(&shown, "stuck at step 1: no values of valve will do; those shown break FULL");
    assert_has(&shown, "`eventually` is demanded at once: STIR");
    assert_has(&shown, "a second is one step");
}

#[test]
fn a_tick_gives_units_their_length() {
    let desk = desk(
        "component C\noutput r: boolean
A: C shall within 1 second satisfy r\nB: C shall for 900 milliseconds satisfy !r",
    );
    assert_has(&desk.json("realize r.fretish", &[], 2)["diagnostics"][0], "--tick");
    desk.json("realize r.fretish --tick 100ms", &[], 0);
    desk.json("realize r.fretish --tick 300ms", &[], 1);
}

#[test]
fn traces_are_saved_for_the_simulator_and_the_monitor() {
    let desk = desk(MIXER);
    desk.json("realize r.fretish --save-trace t.json", &[], 1);
    let saved: Value = serde_json::from_str(&desk.read("t.json")).unwrap();
    assert_eq!(saved[0]["traceLinkedRequirementIDs"], json!(["FILL", "FULL"]));
    assert_eq!(saved[1]["theTrace"]["traceLength"], 1);
    desk.json("realize r.fretish --save-trace t.csv", &[], 1);
    assert_eq!([desk.read("t-1.csv").lines().count(), desk.read("t-2.csv").lines().count()], [3, 2]);
    let verdicts =
        |trace| column(&desk.json(&format!("monitor r.fretish --only 1,2 --trace {trace}"), &[], 1), "verdict");
    assert_eq!(verdicts("t-1.csv"), json!(["holds", "fails"]));
    assert_eq!(verdicts("t.json"), json!(["holds", "holds", "fails", "holds"]));
    assert_has(desk.json("realize r.fretish --save-trace t.vcd", &[], 2), ".json or .csv");
}

#[test]
fn a_fault_stops_only_its_component() {
    let faults = [
        ("Bad shall always satisfy stray", "error", "`stray` is not mapped"),
        ("Bad shall always satisfy (r", "error", "expected"),
        ("Bad shall always satisfy n > 0", "error", "`n` has no type"),
        ("Bad shall always satisfy occurs(2, r)", "unknown", "looks ahead"),
        ("Bad shall with probability > 0.5 always satisfy r", "unknown", "probability"),
        ("Bad shall always satisfy f(r)", "unknown", "`f` has no body"),
    ];
    for (sentence, verdict, reason) in faults {
        let text =
            format!("component Bad\noutput r: boolean\noutput n\nB1: Bad shall always satisfy r\nB2: {sentence}");
        let desk = desk(&format!("{text}\ncomponent Good\noutput r: boolean\nG: Good shall always satisfy r"));
        let report = desk.json("realize r.fretish", &[], if verdict == "error" { 2 } else { 3 });
        assert_eq!(column(&report, "verdict"), json!([verdict, "holds"]));
        assert_has(&report["results"][0]["reason"], reason);
        assert_eq!(report["diagnostics"][0]["line"], 5);
        desk.json("realize r.fretish --component Good", &[], 0);
    }
}

#[test]
fn projects_are_kept_apart_and_ids_are_made_distinct() {
    let component = "component C\noutput r: boolean\nG: C shall always satisfy r\n";
    let desk = desk(&format!("project P\n{component}project Q\n{component}G: C shall never satisfy r"));
    let report = desk.json("realize r.fretish --component C", &[], 1);
    assert_eq!(column(&report, "property"), json!(["C (P)", "C (Q)"]));
    assert_eq!(column(&report, "conflicts"), json!([[], [["G#2", "G#3"]]]));
    assert_has(desk.json("realize r.fretish --component D", &[], 2), "the components are C (P), C (Q)");
}

#[test]
fn a_weak_verdict_says_so() {
    let text = "component C\ninput c: boolean\nassumption: C shall always satisfy c & !c
G: C shall always satisfy c\nLATER: \"It shall be pleasant.\"";
    let shown = desk(text).run("realize r.fretish", &[]);
    assert_eq!(shown.status, 0);
    assert_has(&shown.out, "the assumptions cannot be met");
    assert_has(&shown.out, "free-form requirements are not checked: LATER");
}

#[test]
fn a_search_without_end_obeys_the_timeout() {
    let text = "component C\ninternal n: integer = preInt(0, n) + 1\nG: C shall always satisfy n != -1";
    assert_eq!(desk(text).json("realize r.fretish --timeout 0.1", &[], 3)["results"][0]["reason"], "out of time");
}

#[test]
fn only_hard_arithmetic_needs_z3() {
    let desk = desk(&format!("{MIXER}component C\ninput x: real\noutput y: real\nG: C shall always satisfy y * y > x"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_fusee"));
    command.current_dir(desk.0.path()).env("PATH", desk.0.path()).args(["realize", "r.fretish", "--json"]);
    let report: Value = serde_json::from_str(&finish(command.stdout(Stdio::piped()).spawn().unwrap()).out).unwrap();
    assert_eq!(column(&report, "verdict"), json!(["fails", "unknown"]));
    assert_has(&report["results"][1]["reason"], "apt install z3");
    desk.json("realize r.fretish --component C", &[], 0);
}

#[test]
fn a_component_in_quotes_keeps_all_its_sentences() {
    let first = "component Pump A\noutput \"is open\": boolean\nR1: \"Pump A\" shall always satisfy !\"is open\"\n";
    let verdicts = |second: &str, status| {
        column(
            &desk(&format!("{first}R2: \"Pump A\" shall{second}\n")).json("realize r.fretish", &[], status),
            "verdict",
        )
    };
    assert_eq!(verdicts("\n  always satisfy \"is open\"", 1), json!(["fails"]));
    assert_eq!(verdicts(" always satisfy true &&", 2), json!(["error"]));
}
