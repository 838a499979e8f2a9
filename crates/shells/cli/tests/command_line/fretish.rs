//! Showing and exporting requirements.

use serde_json::json;

use crate::desk::{Desk, assert_has, column};

const PLANT: &str = "\
component pump
input level: real
output next: boolean
internal ran: boolean = next | preBool(false, ran)

P1: when level > 2.5 the pump shall within 2 seconds satisfy next
P2: the pump shall always satisfy next => ran
P3_assumption: the pump shall always satisfy G
P4: the pump shall eventually satisfy G
L1: the lamp shall for 1 second satisfy lit
L2: the lamp shall allways satisfy lit
";

fn desk() -> Desk {
    Desk::new().with("plant.fretish", PLANT)
}

#[test]
fn info_shows_fields_meaning_and_formulas() {
    let done = desk().run("info plant.fretish", &[]);
    assert_eq!(done.status, 0);
    assert_has(&done.err, "plant.fretish:11:20");
    for part in ["a second is one step", "when level > 2.5", "at most 2 seconds later", "L2 (invalid)"] {
        assert_has(&done.out, part);
    }
    let report = desk().json("info plant.fretish --component lamp --tick 10ms", &[], 0);
    let [lamp] = &report["requirements"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(lamp["future_infinite"], "G[0,100] lit");
    assert_eq!(lamp["fields"][1], json!({"name": "timing", "text": "for 1 second", "start": 15, "end": 27}));
    assert_has(desk().run("info plant.fretish --component lump", &[]).err, "did you mean");
}

#[test]
fn mixed_units_are_shown_but_not_exported() {
    let desk = Desk::new().with("a.fretish", "A: p shall for 1 hour satisfy q\nB: p shall for 1 tick satisfy q");
    assert_eq!(desk.json("info a.fretish", &[], 0)["diagnostics"][0]["code"], "units");
    assert_eq!(desk.run("export mltl a.fretish", &[]).status, 2);
    assert_eq!(desk.run("export mltl a.fretish --tick 1min", &[]).status, 0);
    assert_has(desk.read("a.mltl"), "G[0,60]");
}

#[test]
fn the_smv_export_is_a_model_with_definitions_and_assumptions() {
    let desk = desk();
    assert_has(desk.run("export smv plant.fretish", &[]).err, "`L2` is left out");
    assert_eq!(column(&desk.json("check plant.smv", &[], 1), "verdict"), json!(["fails", "holds", "holds", "fails"]));
}

#[test]
fn exports_replace_only_what_they_can_seal() {
    let desk = desk();
    for (format, again) in [("lustre", 0), ("fretish --out b.fretish", 0), ("json", 2), ("csv", 2), ("ogma", 2)] {
        let words = format!("export {format} plant.fretish");
        assert_eq!([(); 2].map(|()| desk.run(&words, &[]).status), [0, 0], "{format}");
        let (path, text) = (desk.0.path().join("plant.fretish"), desk.read("plant.fretish"));
        std::fs::write(&path, format!("{text}\nMore: the plant shall never satisfy more\n")).unwrap();
        assert_eq!(desk.run(&words, &[]).status, again, "{format}");
        std::fs::write(&path, text).unwrap();
    }
    for saved in ["b.fretish", "plant.json", "plant.csv"] {
        assert_eq!(desk.json(&format!("info {saved}"), &[], 0)["requirements"][3]["future_infinite"], "F \"G\"");
    }
    assert_has(desk.run("export fretish plant.fretish", &[]).err, "--out");
    assert_has(desk.run("export smv plant.fretish --out a.txt", &[]).err, "should end in .smv");
}
