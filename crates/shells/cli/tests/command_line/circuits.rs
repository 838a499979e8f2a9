//! SMV models and AIGER circuits.

use std::io::Write;

use serde_json::json;

use crate::desk::{Desk, assert_has, column, finish};

const COUNTER: &str = "MODULE main
IVAR up : boolean;
VAR n : 0..3; wide : signed word[70]; mode : {low, high};
DEFINE full := n = 3;
ASSIGN init(n) := 0; next(n) := up & !full ? n + 1 : n;
  init(wide) := -0sd70_36893488147419103232; next(wide) := wide + 0sd70_1;
  mode := n < 2 ? low : high;
INVARSPEC n < 2";

/// Its output rises one step after its input.
const DELAY: &str = "aag 2 1 1 1 0\n2\n4 2\n4\ni0 =press\no0 alarm\n";

fn desk() -> Desk {
    Desk::new().with("counter.smv", COUNTER).with("delay.aag", DELAY)
}

#[test]
fn starvation_is_explained_and_its_repair_holds() {
    let done = desk().run("check arbiter.smv", &[]);
    assert_eq!((done.status, done.err.as_str()), (1, ""));
    for part in
        ["loop:\n", "right.state = waiting holds", "from then on, right.state = using never holds", "2 hold, 1 fails"]
    {
        assert_has(&done.out, part);
    }
    assert_eq!(
        column(&desk().json("check arbiter-repaired.smv", &[], 0), "verdict"),
        json!(["holds", "holds", "holds"])
    );
}

#[test]
fn a_table_has_what_matters_unless_all_is_asked_for() {
    let done = desk().run("check counter.smv", &[]);
    assert_has(
        &done.out,
        "n  mode  │ up\n        0  0  low   │ true\n        1  1  ·     │ ·\n        2  2  high  │\n",
    );
    assert_has(&done.out, "at step 2, n < 2 is false (n = 2)");
    assert!(!done.out.contains("wide"), "{}", done.out);
    assert_has(desk().run("check counter.smv --full-trace", &[]).out, "-36893488147419103230");
}

#[test]
fn a_hazard_says_whether_a_run_meets_it() {
    let desk = |assignments: &str| {
        desk().with("m.smv", &format!("MODULE main VAR x : 0..3; y : 0..3;\nASSIGN {assignments} SPEC TRUE"))
    };
    for (assignments, remark, has_trace) in [
        ("init(x) := 0; next(x) := x + 1;", "the value is 4 when x = 3; a run gets there at step 3", true),
        ("init(x) := 0; next(x) := x * 2;", "no run gets there", false),
        ("init(x) := 0; next(x) := case x = 0 : 1; x = 1 : 7; esac;", "no run gets there", false),
        ("init(y) := {1, 3}; init(x) := y + 1;", "an initial state gets there", true),
        ("init(y) := 0; init(x) := y + 1;", "no initial state gets there", false),
        ("init(y) := 0; next(y) := (y + 1) mod 4; x := y + 1;", "a run gets there at step 3", true),
    ] {
        for verb in ["check", "info", "simulate"] {
            let report = desk(assignments).json(&format!("{verb} m.smv"), &[], 2);
            let error = &report["diagnostics"][0];
            assert_has(&error["message"], remark);
            assert_eq!(
                (&error["line"], error["trace"].is_object(), &report["results"]),
                (&json!(2), has_trace, &json!([]))
            );
        }
    }
}

#[test]
fn a_hazard_in_a_query_stops_no_other() {
    let queries = ["AG 6 / n > 0", "AG n <= 3"];
    assert_eq!(column(&desk().json("check counter.smv", &queries, 2), "verdict"), json!(["error", "holds"]));
    desk().json("check counter.smv --only 2", &queries, 0);
}

#[test]
fn a_deadlock_is_a_warning_with_a_trace() {
    let desk = desk().with("m.smv", "MODULE main VAR x : 0..2; INIT x = 0 TRANS next(x) = x + 1");
    let warning = &desk.json("info m.smv --count-states", &[], 0)["diagnostics"][0];
    assert_eq!((&warning["code"], &warning["trace"]["times"]), (&json!("deadlock"), &json!([0, 1, 2])));
    assert_has(desk.run("info m.smv --count-states", &[]).err, "stuck: ");
    assert_has(desk.run("simulate m.smv", &[]).out, "no step after step 2");
}

#[test]
fn a_count_is_exact_beyond_64_bits() {
    let desk = desk().with("m.smv", "MODULE main VAR w : word[70]; x : 0..2;");
    assert_has(desk.run("info m.smv --count-states --json", &[]).out, "\"reachable_states\":3541774862152233910272}");
    assert_has(desk.run("info m.smv --count-states", &[]).out, "3,541,774,862,152,233,910,272");
}

#[test]
fn saved_traces_replay_and_say_where_they_diverge() {
    let desk = desk().with("other.smv", &COUNTER.replace("n + 1", "3"));
    for format in ["json", "csv", "xml"] {
        desk.json(&format!("check counter.smv --save-trace counter.{format}"), &[], 1);
        desk.json(&format!("replay counter.{format}"), &[], 0);
        let report = desk.json(&format!("replay counter.{format} other.smv"), &[], 1);
        assert_eq!(column(&report, "reason"), json!(["diverges at step 1: n is 3, but the trace has 1"]));
        desk.json(&format!("check arbiter.smv --save-trace arbiter.{format}"), &[], 1);
        assert!(desk.json(&format!("replay arbiter-2.{format}"), &[], 0)["results"][0]["trace"]["loop"].is_number());
    }
    assert_has(desk.read("counter.xml"), "<value variable=\"wide\">-0sd70_36893488147419103231</value>");
    desk.json("check counter.smv --save-trace counter.vcd", &[], 1);
    assert_has(desk.read("counter.vcd"), &format!("b11111{} ", "0".repeat(65)));
    desk.json("replay counter.vcd", &[], 2);
}

#[test]
fn what_a_trace_leaves_out_is_chosen_to_fit_its_future() {
    let desk = desk().with("late.csv", "n,note\n,a\n,b\n,c\n3,d\n").with("early.csv", "n,note\n,a\n,b\n3,c\n");
    for seed in 0..4 {
        assert_has(column(&desk.json(&format!("replay late.csv counter.smv --seed {seed}"), &[], 0), "notes"), "note");
    }
    assert_has(column(&desk.json("replay early.csv counter.smv", &[], 1), "reason"), "diverges at step 2");
}

#[test]
fn names_do_not_become_formulas() {
    let desk = desk();
    desk.json("check delay.aag --save-trace delay.csv", &[], 1);
    assert_has(desk.read("delay.csv"), "step,loop,'=press,l0,alarm\n0,,true,false,false\n");
    assert_eq!(column(&desk.json("replay delay.csv", &[], 0), "notes"), json!([null]));
}

#[test]
fn a_simulation_can_be_steered() {
    let desk = desk();
    let mut child = desk.start("simulate counter.smv --interactive --json", &[]);
    child.stdin.take().unwrap().write_all(b"up=TRUE\nn=2\nn=0\n1\nu\nq\n").unwrap();
    let done = finish(child);
    assert_has(&done.err, "no step from here has these values");
    assert_has(&done.out, r#"{"name":"n","kind":"variable","changes":[[0,0],[1,1],[2,2]]}"#);
}

#[test]
fn an_option_of_another_language_is_refused() {
    for words in [
        "check first.xml --engine bdd",
        "check first.xml --order counter.smv",
        "check first.xml --without simplification",
        "check counter.smv --without dives",
        "check counter.smv --trace fastest",
        "check counter.smv --save-trace run.xtr",
        "check delay.aag -q alarm",
        "check delay.aag --set N=1",
    ] {
        assert_has(&desk().json(words, &[], 2)["diagnostics"][0]["message"], "does not apply to");
    }
    let desk = desk().with("counter.ord", "mode\nn\n");
    let report = desk.json("check counter.smv --without all --engine bdd --order counter.ord", &[], 1);
    assert_eq!(column(&report, "engine"), json!(["bdd"]));
}

#[test]
fn a_property_out_of_time_tells_its_depth_and_stops_no_other() {
    let queries = ["INVARSPEC n <= 2 | mode = high", "INVARSPEC wide != 0sd70_0", "INVARSPEC n < 2", "AG missing"];
    let report = desk().json("check counter.smv --timeout 2", &queries, 2);
    assert_eq!(column(&report, "verdict"), json!(["holds", "unknown", "fails", "error"]));
    assert_has(&report["results"][1]["reason"], "up to depth");
}

#[test]
fn a_long_chain_of_defines_loads() {
    let chain: String = (0..100_000).map(|link| format!("d{link} := d{} xor b;\n", link + 1)).collect();
    let desk = desk().with("m.smv", &format!("MODULE main VAR a : boolean; b : boolean; DEFINE {chain} d100000 := a;"));
    let report = desk.json("check m.smv", &["INVARSPEC d0 = a", "INVARSPEC d0"], 1);
    assert_eq!(column(&report, "verdict"), json!(["holds", "fails"]));
}

#[test]
fn a_long_property_keeps_the_verdicts_in_line() {
    let long = format!("INVARSPEC {}TRUE", "n = 1 | ".repeat(60));
    let done = desk().run("check counter.smv", &[&long, "INVARSPEC n < 4 | up"]);
    let places: Vec<_> = done.out.lines().filter_map(|line| line.find("  holds")).collect();
    assert!(places.len() == 2 && places[0] == places[1] && places[0] < 80, "{}", done.out);
}

#[test]
fn a_long_explanation_is_wrapped() {
    let names: Vec<String> = (0..5).map(|number| format!("a_sensor_with_a_rather_long_name_{number}")).collect();
    let model = format!(
        "MODULE main VAR {} : boolean; DEFINE alarm := {}; INVARSPEC !alarm",
        names.join(" : boolean; "),
        names.join(" & ")
    );
    let done = desk().with("long.smv", &model).run("check long.smv", &[]);
    assert_has(&done.out, "at step 0, alarm holds (");
    assert!(done.out.lines().all(|line| line.chars().count() <= 120), "{}", done.out);
}

#[test]
fn a_table_is_replayed_whichever_separator_a_spreadsheet_gave_it() {
    for separator in [",", ";", "\t"] {
        let table = |last: u8| format!("step,loop,n,\n0,,0,\n1,,{last},\n").replace(',', separator);
        let desk = desk().with("good.csv", &table(1)).with("bad.csv", &table(2));
        assert_eq!(column(&desk.json("replay good.csv counter.smv", &[], 0), "notes"), json!([null]));
        assert_has(column(&desk.json("replay bad.csv counter.smv", &[], 1), "reason"), "diverges at step 1");
    }
}

#[test]
fn ic3_heeds_the_memory_limit_between_few_obligations() {
    let queries = ["INVARSPEC n < 2"];
    let report = desk().json("check counter.smv --engine ic3 --memory 1KB", &queries, 3);
    assert_has(column(&report, "reason"), "memory");
}

#[test]
fn a_table_may_have_a_title_empty_rows_and_its_columns_in_any_order() {
    let table = |mark: &str| format!("\"A run, saved\"\n\nn;Loop;Step\n0;{mark};0\n  \n;;\n1;;1\n");
    let desk = desk().with("open.csv", &table("")).with("closed.csv", &table("start"));
    assert_eq!(column(&desk.json("replay open.csv counter.smv", &[], 0), "notes"), json!([null]));
    assert_eq!(desk.json("replay closed.csv counter.smv", &[], 0)["results"][0]["trace"]["loop"], 0);
}
