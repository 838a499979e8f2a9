//! The voting example, as its tutorial goes through it.

use serde_json::json;

use crate::desk::{Desk, assert_has, column};

#[test]
fn the_matrix_shows_each_scenario_and_a_trace_tells_the_story() {
    let done = Desk::new().run("check voting/voting.conf --set DELAY=0", &[]);
    assert_eq!((done.status, done.err.as_str()), (1, ""));
    assert_has(
        &done.out,
        "    fault-free   BOILER=1   BOILER=2   BOILER=3\n1   ✓            ✓          ✓          ✓\n",
    );
    assert_has(&done.out, "4   ✓            ✗ 2,3      ✗ 1,3      ✗ 1,2\n");
    assert_has(&done.out, "failed: division 1 of BOILER\n     injected: SENSING_DIV1.HIGH reaches VOTING_DIV2 as");
}

#[test]
fn delays_and_a_second_failure_break_more() {
    let desk = Desk::new();
    let delayed = desk.json("check voting/voting.conf --set DELAY=1", &[], 1);
    assert_eq!(column(&delayed, "verdict"), json!(["holds", "holds", "fails", "fails", "holds"]));
    let twice = desk.json("check voting/voting.conf --set DELAY=0 --fail BOILER=1,2 --only 1,2", &[], 1);
    assert_eq!(column(&twice, "verdict"), json!(["fails", "fails"]));
    assert_has(
        desk.run("info voting/voting.conf --set DELAY=0", &[]).out,
        "dominated by BOILER=1, seen from division 2",
    );
    assert_eq!(desk.run("lint voting/voting.conf --set DELAY=0", &[]).status, 0);
}

#[test]
fn the_report_is_one_page_in_which_text_stays_text() {
    let (desk, query) =
        (Desk::new(), ["G (PRESSURE_DIV1<RESET_DIV1&<script>)", "G (PRESSURE_DIV1<200 -> !SHUTDOWN_DIV1)"]);
    assert_eq!(desk.run("check voting/voting.conf --set DELAY=0 --fail BOILER=each --report r.html", &query).status, 2);
    let page = desk.read("r.html");
    assert!(!page.contains("<script") && !page.contains("src=") && !page.contains('\x1b'));
    assert_has(&page, "<td class=\"fails\"><a href=\"#property-2-2\"");
    assert_has(&page, "id=\"property-2-2\"");
    assert_eq!(desk.run("check voting/voting.conf --set DELAY=0 --report voting/voting.smv", &[]).status, 2);
}

#[test]
fn an_export_never_replaces_a_unit() {
    let desk = Desk::new();
    assert_has(desk.run("export smv voting/voting.conf --set DELAY=1", &[]).err, "was not written by Fusee");
    assert_eq!(desk.run("export smv voting/voting.conf --set DELAY=1 --fail BOILER=2 --out whole.smv", &[]).status, 0);
    // Four requirements from two viewpoints. The fifth is about failures that vanish, which is another model.
    assert_eq!(desk.json("check whole.smv", &[], 1)["results"].as_array().unwrap().len(), 8);
}

#[test]
fn a_module_among_the_requirements_takes_in_nothing_and_keeps_its_own() {
    let desk = Desk::new()
        .with("lib.txt", "MODULE watcher(off)\nINVARSPEC !off\n")
        .with("env.txt", "INVAR !RESET_DIV1\nVAR watch: watcher(SHUTDOWN_DIV1);\nCTLSPEC AG EF !SHUTDOWN_DIV1\n");
    let report = desk.json("check voting/voting.conf --set DELAY=0 lib.txt env.txt", &[], 1);
    assert_eq!(column(&report, "verdict"), json!(["fails", "fails"]));
}

#[test]
fn a_misspelt_key_is_an_error_and_a_table_has_the_whole_verdict() {
    let desk = Desk::new().with("r.txt", "-- expect: fails\nLTLSPEC G TRUE\n");
    assert_eq!(desk.run("check voting/voting.conf --set DELAY=0 r.txt --table t.csv", &[]).status, 1);
    assert_has(desk.read("t.csv"), "expected to fail");
    let slip = desk.read("voting/voting.conf").replace("max_delay", "max_dealy");
    assert_eq!(desk.with("voting/voting.conf", &slip).run("check voting/voting.conf", &[]).status, 2);
}
