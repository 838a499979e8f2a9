//! Editing requirements, and trying them on drawn traces.

use std::path::Path;

use fusee::lab::{Change, Fields, Lab, Sketch, Stroke, edit};
use fusee::{Bundle, Cancel, Reading, Value, Verdict};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn lab() -> Lab {
    Lab { project: "p.fretish".into(), tick: None, reading: Reading::Future }
}

fn sketch(columns: &[(&str, &[i64])]) -> Sketch {
    let stroke = |(name, values): &(&str, &[i64])| Stroke {
        name: name.to_string(),
        changes: values.iter().map(|&value| Value::Int(value)).enumerate().collect(),
    };
    Sketch { length: columns[0].1.len(), signals: columns.iter().map(stroke).collect(), ..Sketch::default() }
}

fn holds(files: &Bundle, sketch: &Sketch) -> bool {
    lab().judge(files, sketch, &[0], &[]).unwrap()[0].verdict.unwrap() == Verdict::Holds
}

#[test]
fn a_repair_has_as_few_changes_as_trying_all_traces_finds() {
    const STEPS: usize = 4;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let of = |bits: u32| {
        let column = |offset: usize| (0..STEPS).map(|step| i64::from(bits >> (offset + step) & 1)).collect::<Vec<_>>();
        sketch(&[("a", &column(0)), ("b", &column(STEPS))])
    };
    for sentence in [
        "when a the C shall within 1 tick satisfy b",
        "in a mode the C shall eventually satisfy b & preBool(false, b)",
        "the C shall always satisfy a & !b",
        "only after a the C shall after 1 tick satisfy b",
        "the C shall finally satisfy a & !a",
    ] {
        let files = Bundle::default().with("p.fretish", format!("R: {sentence}"));
        let good: Vec<u32> = (0..1 << (2 * STEPS)).filter(|&bits| holds(&files, &of(bits))).collect();
        for bits in (0..20).map(|_| random.random_range(0..1 << (2 * STEPS))) {
            let fewest = good.iter().map(|other| (other ^ bits).count_ones() as usize).min();
            let repaired = lab().repair(&files, &Cancel::default(), &of(bits), 0).ok();
            assert_eq!(repaired.map(|changes| changes.len()), fewest, "{sentence}, {bits:b}");
        }
    }
}

#[test]
fn a_repair_moves_a_number_just_far_enough() {
    let files = Bundle::default().with("p.fretish", "component C\ninput p: integer\nR: C shall never satisfy p > 5");
    let repaired = lab().repair(&files, &Cancel::default(), &sketch(&[("p", &[3, 900, -7])]), 0).unwrap();
    assert_eq!(repaired, [(1, "p".into(), Value::Int(5))]);
}

#[test]
fn an_edit_leaves_the_rest_of_the_text_alone() {
    let text = "# Head\r\ncomponent C\r\ninput a\r\n\r\nR1: C shall\r\n  satisfy a\r\n  status: done\r\n\r\n# Next\r\nR2: C shall satisfy b";
    let fields = Fields { id: "N 1".into(), parent: "R2".into(), rationale: String::new(), text: "C shall sat".into() };
    let changed = |change| edit("p.fretish", text, &change).unwrap();
    let entry = "R1: C shall\r\n  satisfy a\r\n  status: done\r\n";
    let new = "\"N 1\": C shall sat\r\n    parent: R2\r\n";
    assert_eq!(changed(Change::Remove { position: 0 }), text.replace(entry, ""));
    assert_eq!(
        changed(Change::Set { position: 0, fields: fields.clone() }),
        text.replace(entry, &format!("{new}    status: done\r\n"))
    );
    assert_eq!(changed(Change::Add { after: Some(1), fields }), format!("{text}\r\n{new}"));
    let [project, component, name, role, sort] = ["", "C", "b", "output", "boolean"].map(String::from);
    let declared = changed(Change::Declare { project, component, name, role, sort });
    assert_eq!(declared, text.replace("input a\r\n", "input a\r\noutput b: boolean\r\n"));
}

#[test]
fn an_import_says_which_traces_are_about_other_requirements() {
    let record = |id: &str, link: &str| {
        format!(
            r#"{{"traceID":"{id}","traceLinkedRequirementIDs":["{link}"],"theTrace":{{"keys":["a"],"values":[0,1]}}}}"#
        )
    };
    let traces = format!("[{},{}]", record("ours", "R_1"), record("theirs", "Other"));
    let files = Bundle::default().with("p.fretish", "R-1: C shall satisfy a").with("t.json", traces);
    let imported = lab().import(&files, Path::new("t.json")).unwrap();
    assert_eq!(
        (&imported.traces[0].requirements[..], &imported.skipped[..]),
        (&["R-1".into()][..], &["theirs".into()][..])
    );
    assert!(holds(&files, &imported.traces[0]));
}
