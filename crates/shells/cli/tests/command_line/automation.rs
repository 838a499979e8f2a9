//! What CI and scripts use: expectations, records, many models, and watching.

use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::desk::{Desk, assert_has, column};

const LIGHT: &str = "int n; process P() { state a; init a; } system P;";

#[test]
fn a_comment_states_the_outcome_in_any_language() {
    let smv = "MODULE main VAR x: boolean;\n-- expect: fails\nLTLSPEC\n  G x\nINVARSPEC x; -- Expect: FAILS, for now\n";
    let desk = Desk::new()
        .with("m.smv", smv)
        .with("m.xta", LIGHT)
        .with("m.q", "/*\nA reason.\nexpect: fails\n*/\nE<> n == 1\nA[] n == 1 // expect: fails\nA[] n == 0\n")
        .with("r.fretish", "# expect: fails\nR1: the c shall always satisfy x\nR2: the c shall never satisfy x\n  rationale: expect: fails\n")
        .with("crossroads/p.gpd", "import \"Crossroads\"\ncomponent Crossroads\n@ (\"expect: fails\")\nA G [ { false } ]\n")
        .with("voting/r.txt", "-- expect: fails\n[[REQ pattern=ltl viewpoint=VOTING]] LTLSPEC G SHUTDOWN_DIV1\n");
    for words in [
        "m.smv",
        "m.xta",
        "m.smv r.fretish",
        "crossroads/Crossroads.gcd crossroads/p.gpd",
        "voting/voting.conf voting/r.txt --set DELAY=0",
    ] {
        assert_eq!(column(&desk.json(&format!("check {words}"), &[], 0), "verdict")[0], "fails", "{words}");
    }
    let surprise = desk.run("check m.xta", &["A[] n == 0 // expect: fails"]);
    assert_eq!(surprise.status, 1);
    assert_has(surprise.out, "but was expected to fail");
}

#[test]
fn an_expectation_does_not_reach_the_next_property() {
    let properties = "INVARSPEC x -- expect: fails\nINVARSPEC !x\n-- INVARSPEC old -- expect: fails\nINVARSPEC x\n\
        INVARSPEC x /-- expect: fails --/\nINVARSPEC x\n-- expect: fails\n\nINVARSPEC x\n\
 -- expect: fails\n-- INVARSPEC old\nINVARSPEC x\n-- expect: fails\nINVARSPEC x; INVARSPEC x";
    let desk = Desk::new().with("m.smv", &format!("MODULE main VAR x: boolean;\n{properties}"));
    assert_eq!(
        column(&desk.json("check m.smv", &[], 1), "expected"),
        json!(["fails", null, null, "fails", null, null, null, "fails", null])
    );
}

#[test]
fn a_broken_or_slow_model_spoils_only_its_own_cells() {
    let slow = "int n; int[0,2000000000] c; process P() { state a; init a; trans a -> a { guard c < 2000000000; assign c++, n = c < 0; }; } system P;";
    let desk = Desk::new()
        .with("=a.xta", LIGHT)
        .with("b.xta", "process {")
        .with("c.xta", slow)
        .with("p.q", "E<> n == 0\nA[] n == 0");
    let done = desk.run("check --each [=bc]*.xta p.q --timeout 0.3 --table t.csv --report t.html", &[]);
    assert_eq!(done.status, 2);
    assert_has(desk.read("t.csv"), "model,1: E<> n == 0,2: A[] n == 0\n'=a.xta,holds,holds\nb.xta,error,error\n");
    assert_has(desk.read("t.csv"), "c.xta,holds,unknown\n");
    assert_has(desk.read("t.html"), "<th>1: E&lt;&gt; n == 0</th>");
    // A shell has expanded this pattern.
    assert_eq!(
        column(&desk.json("check --each =a.xta c.xta p.q --only 1", &[], 0), "model"),
        json!(["=a.xta", "c.xta"])
    );
}

#[test]
fn a_report_tells_how_it_was_made() {
    let desk = Desk::new().with("abc.csv", "abc");
    desk.run("monitor --trace abc.csv --report r.html", &["G abc"]);
    assert_has(desk.read("r.html"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  abc.csv");
    desk.run("check bouncing.xta --seed 77 --report r.html", &[]);
    for part in
        ["fusee check bouncing.xta --seed 77", "<dd>77</dd>", "<svg", "  bouncing.q<", env!("CARGO_PKG_VERSION")]
    {
        assert_has(desk.read("r.html"), part);
    }
    for (words, part) in [("lint traffic-lights.xml", "Red_requested"), ("realize tank/tank.fretish", "controller")] {
        desk.run(&format!("{words} --report r.html"), &[]);
        assert_has(desk.read("r.html"), part);
    }
}

#[test]
fn a_record_replaces_no_model() {
    let desk = Desk::new();
    for target in ["fischer.xml", "first.xml"] {
        let before = desk.read(target);
        assert_eq!(desk.run(&format!("check fischer.xml --junit {target}"), &[]).status, 2);
        assert_eq!(desk.read(target), before);
    }
}

#[test]
fn watching_checks_again_when_a_file_changes_or_appears() {
    let desk = Desk::new().with("m.xta", LIGHT);
    let mut child = desk.start("check m.xta --watch --json", &[]);
    let mut reports = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_has(reports.next().unwrap(), "no property");
    fs::write(desk.0.path().join("m.q"), "A[] n == 0").unwrap();
    assert_has(reports.next().unwrap(), "\"holds\"");
    fs::write(desk.0.path().join("m.xta"), LIGHT.replace("int n", "int n = 1")).unwrap();
    assert_has(reports.next().unwrap(), "\"fails\"");
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn completions_and_the_manual_know_every_option() {
    for words in ["completions bash", "completions zsh", "completions fish", "manual"] {
        assert_has(Desk::new().run(words, &[]).out, "sarif");
    }
}

#[test]
fn a_file_means_the_same_in_any_encoding_or_names_the_cause() {
    let texts = [
        ("m.xta", format!("// é\n{LIGHT}\n")),
        ("m.smv", "MODULE main -- é\nVAR x: boolean;\n".into()),
        ("m.aag", "aag 1 1 0 1 0\n2\n2\n".into()),
    ];
    for (name, text) in texts {
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin = text.chars().map(|sign| sign as u8).collect();
        let sound = [
            text.replace('\n', "\r\n").into(),
            format!("\u{feff}{text}").into(),
            [&[0xff, 0xfe], &wide[..]].concat(),
            latin,
        ];
        let desk = Desk::new().with(name, &text);
        let counts = desk.json(&format!("info {name}"), &[], 0)["counts"].clone();
        for bytes in sound {
            fs::write(desk.0.path().join(name), bytes).unwrap();
            assert_eq!(desk.json(&format!("info {name}"), &[], 0)["counts"], counts);
        }
        fs::write(desk.0.path().join("wide.smv"), wide).unwrap();
        assert_has(desk.run("info wide.smv", &[]).err, "UTF-16");
    }
}

#[test]
fn prose_and_distant_comments_excuse_no_failure() {
    let queries = "// Expect: fail-safe\nA[] false\n// expect: fails over to the spare\nA[] false\n\
        // expect: fails\n// A [] old\nA[] false\n/* expect: fails */ A[] false /* known */\nA[] false\n";
    let desk = Desk::new().with("m.xta", LIGHT).with("m.q", queries);
    assert_eq!(column(&desk.json("check m.xta", &[], 1), "expected"), json!([null, null, null, "fails", null]));
    let charts = "@ (\"expect: fails\") A G [ { false } ]\nA G [ { false } ]\n";
    let report = desk.with("p.gpd", charts).json("check crossroads/Crossroads.gcd p.gpd", &[], 1);
    assert_eq!(column(&report, "expected"), json!(["fails", null]));
}

#[test]
fn a_sweep_reports_each_value_that_it_names_and_a_heading_hides_no_query() {
    let desk = Desk::new().with("m.xta", "const int N = 1; int[0,3] x = N; process P() { state a; init a; } system P;");
    assert_has(desk.run("check m.xta --set N=0..3 --set N=2", &["A[] x == 2"]).err, "both a range and a value");
    assert_eq!(desk.run("check m.xta --set N=3..4 --table t.csv", &["A[] x > 0"]).status, 2);
    assert_has(desk.read("t.csv"), "3,holds\n4,error");
    assert_eq!(desk.run("check m.xta", &["A[] true", "=== Safety ===\nA[] false"]).status, 2);
    assert_eq!(desk.run("check m.xta", &["A[] true", "=== A[] queries ==="]).status, 0);
}
