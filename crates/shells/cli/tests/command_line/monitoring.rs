//! `fusee monitor`.

use std::io::Write;

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has, column, finish};

const LOG: &str = "\
time [ms],armed,request,ack,x,y
0,0,0,0,0.1,0.2
10,1,0,0,1,0
20,1,1,0,2,3
30,1,0,0,2,3
40,1,1,0,2,3
55,1,0,0,9007199254740993,3
60,0,0,1,2,3
";
const DEADLINE: &str = "in armed when request the pump shall within 30 milliseconds satisfy ack";

fn desk() -> Desk {
    Desk::new().with("log.csv", LOG)
}

#[test]
fn a_violation_is_explained() {
    let done = desk().run("monitor --trace log.csv", &[DEADLINE]);
    assert_eq!(done.status, 1);
    for line in [
        "fails on log.csv",
        "scope:   the interval from step 1 (0.01 s), where armed = true",
        "trigger: step 2 (0.02 s), where request = true",
        "due:     `ack` is true within 30 milliseconds, by 0.05 s",
        "instead: it has not come in time at step 5 (0.055 s), where ack = false",
        "note: time is the column `time [ms]`, in milliseconds",
    ] {
        assert_has(&done.out, line);
    }
}

#[test]
fn empty_reasons_are_told() {
    let queries = ["when x < 0 it shall never satisfy ack", "when ack it shall within 9 ticks satisfy request"];
    let notes = column(&desk().json("monitor --trace log.csv", &queries, 0), "notes");
    assert_has(&notes[0], "never triggered");
    assert_has(&notes[1], "the trace ends before the response to the trigger at step 6");
}

#[test]
fn formulas_are_exact_and_are_read_at_the_start_unless_they_look_only_back() {
    let queries = ["x + y <= 0.3 & X armed", "G (x <= 9007199254740992)", "ack & Y armed", "G (ack -> O[2,2] request)"];
    let report = desk().json("monitor --trace log.csv", &queries, 1);
    assert_eq!(column(&report, "verdict"), json!(["holds", "fails", "holds", "fails"]));
    assert_has(&report["results"][3]["notes"], "the last step repeats for ever");
    assert_has(&report["results"][1]["explanation"], "first false at step 5");
}

#[test]
fn what_has_no_value_gives_no_silent_verdict() {
    let queries = ["H (x / y > 0)", "H (y != 0 -> x / y > 0)", "it shall always satisfy f(x) > 0"];
    let report = desk().json("monitor --trace log.csv", &queries, 1);
    assert_eq!(column(&report, "verdict"), json!(["error", "holds", "error"]));
    assert_has(&report["results"][0]["reason"], "`x / y > 0` has no value at step 1");
    assert_has(&report["results"][1]["notes"], "the verdict does not depend on it");
    assert_has(&report["results"][2]["reason"], "without a body");
}

#[test]
fn one_bad_requirement_or_log_does_not_stop_the_others() {
    let queries = ["F akc", "it shall alway", "it shall with probability > 0.5 always satisfy ack", "F ack"];
    let report = desk().json("monitor --trace log.csv absent.csv", &queries, 2);
    assert_eq!(column(&report, "index"), json!([1, 1, 2, 2, 3, 3, 4, 4]));
    let verdicts = ["error", "error", "error", "error", "unknown", "unknown", "holds", "error"];
    assert_eq!(column(&report, "verdict"), json!(verdicts));
    assert_has(&report["diagnostics"], "did you mean `ack`?");
}

#[test]
fn a_clock_gives_units_their_meaning() {
    let rows = |time: fn(usize) -> String| -> String {
        (0..1200).map(|step| format!("{}{},{}\n", time(step), u8::from(step == 0), u8::from(step == 1000))).collect()
    };
    let desk = Desk::new()
        .with("timed.csv", &format!("time,go,up\n{}", rows(|step| format!("{},", step as f64 * 0.01))))
        .with("bare.csv", &format!("go,up\n{}", rows(|_| String::new())));
    let queries =
        ["when go it shall within 10 seconds satisfy up", "when go it shall within 9999 milliseconds satisfy up"];
    for words in ["monitor --trace timed.csv", "monitor --tick 10ms --trace bare.csv"] {
        assert_eq!(column(&desk.json(words, &queries, 1), "verdict"), json!(["holds", "fails"]));
    }
    assert_has(&desk.json("monitor --trace bare.csv", &queries, 2)["diagnostics"], "cannot be mixed");
    assert_has(column(&desk.json("monitor --trace bare.csv", &queries[..1], 1), "notes"), "a second is one step");
}

#[test]
fn an_empty_cell_is_refused_unless_values_are_held() {
    let desk = Desk::new().with("sparse.csv", "p,q\n1,\n,1\n,0\n");
    assert_eq!(desk.json("monitor --trace sparse.csv", &["H p"], 2)["diagnostics"][0]["line"], 3);
    let report = desk.json("monitor --hold --trace sparse.csv", &["H p", "q & X q", "O q"], 1);
    assert_eq!(column(&report, "verdict"), json!(["holds", "error", "holds"]));
}

#[test]
fn definitions_mappings_and_choices() {
    let file = "\
component pump
internal count : integer = preInt(0, count) + ite(asked, 1, 0)
FEW: the pump shall always satisfy count <= 1
PROSE: \"It is quiet.\"
FAR: the valve shall always satisfy elsewhere
";
    let desk = desk().with("pump.fretish", file);
    let report = desk.json("monitor pump.fretish --component pump --map asked=request --trace log.csv", &[], 1);
    assert_eq!(column(&report, "index"), json!([1]));
    assert_has(&report["results"][0]["explanation"], "step 4 (0.04 s), where count = 2");
    assert_has(&report["diagnostics"], "free-form");
    let report = desk.json("monitor pump.fretish --only 3 --map elsewhere=x>0 --trace log.csv", &[], 0);
    assert_eq!(column(&report, "index"), json!([3]));
}

#[test]
fn a_long_stream_is_explained_across_its_blocks() {
    let mut child = Desk::new().start("monitor --trace -", &["when p it shall within 30000 ticks satisfy q"]);
    let rows: String = (0..50_000).map(|step| if step % 10_000 == 5 { "1;FALSE\n" } else { "0;FALSE\n" }).collect();
    child.stdin.take().unwrap().write_all(format!("p;q\n{rows}").as_bytes()).unwrap();
    let done = finish(child);
    assert_has(&done.out, "trigger: step 5, where p = true");
    assert_has(&done.out, "not come in time at step 30005");
}

#[test]
fn a_trace_with_a_loop_is_infinite() {
    let desk = Desk::new().with("lasso.csv", "step,loop,p,q\n0,,0,1\n1,start,1,0\n2,,0,0\n3,,1,0\n");
    let queries = ["G F !p", "when p it shall within 9 ticks satisfy q", "when p it shall eventually satisfy q"];
    let report = desk.json("monitor --trace lasso.csv", &queries, 1);
    assert_eq!(column(&report, "verdict"), json!(["holds", "fails", "fails"]));
    assert_has(&report["results"][1]["explanation"], "step 10 (step 2 again)");
    assert_has(&report["results"][2]["explanation"], "it never comes");
}

#[test]
fn a_saved_counterexample_is_read() {
    let desk = Desk::new().with("flip.smv", "MODULE main VAR b : boolean; ASSIGN init(b) := FALSE; next(b) := !b;");
    for name in ["run.json", "run.csv"] {
        assert_eq!(desk.run(&format!("check flip.smv --save-trace {name}"), &["F G b"]).status, 1);
        let report = desk.json(&format!("monitor --trace {name}"), &["F G b", "G F b", "F G !b"], 1);
        assert_eq!(column(&report, "verdict"), json!(["fails", "holds", "fails"]));
    }
}

#[test]
fn words_are_compared_with_words_alone() {
    let log = "door,wish,mode,flag,level\nshut,shut,off,true,1\nopen,shut,idle,false,n/a\nopen,open,on,true,3\n";
    let desk = Desk::new().with("log.csv", log);
    let sound =
        ["H (door = shut)", "F (open = door & wish != open)", "G (door = wish)", "G (door != jammed)", "F (mode = on)"];
    let report = desk.json("monitor --trace log.csv --steps past", &sound, 1);
    assert_eq!(column(&report, "verdict"), json!(["fails", "holds", "fails", "holds", "holds"]));
    assert_has(&report["results"][0]["explanation"], "step 1, where door = open\"");
    assert_has(&report["results"][0]["trace"], "\"open\"");
    assert_has(&report["results"][3]["notes"], "which `door` never is");
    for doubtful in [
        "door != opne",
        "door = whish",
        "door > shut",
        "door = shut & door + 1 > 0",
        "door = 2",
        "door = level",
        "level = high",
        "flag = other",
        "mode = yes",
        "here = there",
    ] {
        let report = desk.json("monitor --trace log.csv", &[&format!("G ({doubtful})")], 2);
        assert_eq!(column(&report, "verdict"), json!(["error"]), "{doubtful}");
    }
}

#[test]
fn neither_names_nor_odd_numbers_are_taken_for_words() {
    let desk = Desk::new().with("log.csv", "left,right\nred,red\ngreen,amber\nred,red\n");
    let report = desk.json("monitor --trace log.csv", &["G (left != green)", "G (left != amber)"], 1);
    assert_eq!(column(&report, "verdict"), json!(["fails", "holds"]));
    for row in ["NaN,NaN", "0x0A,0xa", "5V,5.0V", "FF,ff"] {
        let report =
            Desk::new().with("log.csv", &format!("a,b\n{row}\n")).json("monitor --trace log.csv", &["G (a = b)"], 2);
        assert_eq!(column(&report, "verdict"), json!(["error"]), "{row}");
    }
}

#[test]
fn each_step_has_a_value_in_either_reading() {
    let changes = |reading: &str| {
        let words = format!("monitor --steps {reading} --trace log.csv");
        let report = desk().json(&words, &["when request it shall within 2 ticks satisfy ack | x > 2.5"], 1);
        let columns = report["results"][0]["trace"]["columns"].as_array().unwrap();
        assert_eq!(columns[columns.len() - 2]["name"], "x > 2.5");
        columns[columns.len() - 1]["changes"].clone()
    };
    assert_eq!(changes("future"), json!([[0, false], [3, true]]));
    assert_eq!(changes("past"), json!([[0, true], [4, false]]));
}

#[test]
fn the_simulators_traces_keep_their_ids_and_get_their_comparisons_afresh() {
    let story = |id: &str, values: Value| {
        let grid =
            json!({"keys": ["x", "x_S__lt__S_2_S_", "=odd"], "canChange": [true, false, true], "values": values});
        json!({"traceID": id, "traceDescription": "why", "traceLinkedRequirementIDs": ["R1"], "theTrace": grid})
    };
    let stories = json!([story("low", json!([0.5, 0, 1, 1, 0, 1])), story("high", json!([1, 1, 0, 2.25, 1, 0]))]);
    let desk = Desk::new().with("in.json", &stories.to_string());
    let report = desk.json("monitor --trace in.json --save-trace out.json", &["G x < 2"], 1);
    assert_eq!(column(&report, "verdict"), json!(["holds", "fails"]));
    assert_eq!(column(&report, "log"), json!(["low of in.json", "high of in.json"]));
    let saved: Value = serde_json::from_str(&desk.read("out.json")).unwrap();
    for field in ["traceID", "traceDescription", "traceLinkedRequirementIDs"] {
        assert_eq!(saved[1][field], stories[1][field]);
    }
    desk.json("monitor --trace out.json --save-trace out.csv", &["G x < 2"], 1);
    assert_eq!(desk.read("out-2.csv"), "LAST,x,*x_S__lt__S_2_S_,'=odd\n0,1,1,0\n1,2.25,0,0\n");
}

#[test]
fn the_examples_are_checked_tested_and_monitored() {
    let desk = Desk::new();
    let report = desk.json("check tank/tank.smv tank/tank.fretish --tick 1s --only 4 --save-trace t.csv", &[], 1);
    assert_eq!(report["results"][0]["assumes"], "assuming level_assumption");
    assert_eq!(desk.run("monitor tank/tank.fretish --tick 1s --only 4 --trace t.csv", &[]).status, 1);
    let on = |design| {
        desk.run(&format!("check crossroads/{design}.gcd crossroads/Crossroads.fretish --period 500ms"), &[]).status
    };
    assert_eq!([on("Crossroads"), on("Repaired")], [1, 0]);
    for _ in 0..2 {
        assert_eq!(desk.run("generate tests tank/tank.fretish", &[]).status, 0);
    }
    assert_eq!(
        desk.run("monitor tank/tank.fretish --trace tank/tank-tests.json", &[]).status,
        0,
        "each verdict is expected"
    );
}

#[test]
fn a_definition_serves_queries_and_may_not_be_replaced() {
    let file = |definition| {
        format!("project P\ncomponent c\nmode high: boolean = {definition}\nR: c shall never satisfy high\n")
    };
    let desk = Desk::new()
        .with("a.fretish", &file("level > 5"))
        .with("b.fretish", &file("false"))
        .with("l.csv", "level,high\n9,0\n");
    let report = desk.json("monitor a.fretish --trace l.csv", &["c shall never satisfy high", "G !high"], 1);
    assert_eq!(crate::desk::column(&report, "verdict"), serde_json::json!(["fails", "fails", "fails"]));
    crate::desk::assert_has(desk.run("check tank/tank.smv a.fretish b.fretish", &[]).err, "another meaning");
}

#[test]
fn a_clock_is_not_guessed_among_columns() {
    let sentence = ["when a c shall within 2 seconds satisfy b"];
    let status = |names| {
        Desk::new()
            .with("l.csv", &format!("{names},a,b\n20,0,1,0\n21,5,0,1\n"))
            .run("monitor --trace l.csv", &sentence)
            .status
    };
    assert_eq!([status("t,time"), status("elapsed,time")], [1, 2]);
}

#[test]
fn a_future_operator_counts_even_where_it_changes_nothing() {
    let queries = ["G[0,0] q", "p -> F[0,0] q", "q & G true", "q & X true", "false U q", "true V q", "X false S q"];
    let report = Desk::new().with("log.csv", "p,q\n1,0\n1,1\n").json("monitor --trace log.csv", &queries, 1);
    assert_eq!(column(&report, "verdict"), json!(vec!["fails"; queries.len()]));
}

#[test]
fn nothing_is_dropped_or_guessed_in_silence() {
    let run = |log, requirements, words: &str, queries: &[&str]| {
        let desk = Desk::new().with("log.csv", log).with("r.fretish", requirements);
        let sheet = "ID,Text,Rationale\nR1,it shall always satisfy p,\"as agreed\nR2,it shall never satisfy p,none\n";
        desk.with("r.csv", sheet).run(&format!("monitor {words} --trace log.csv"), queries)
    };
    let door = ["it shall never satisfy door = open"];
    assert_eq!(run(",door\n0,open\n1,closed\n", "", "--tick 1s", &door).status, 1);
    assert_has(run("x\n980\n\"1,250\"\n", "", "--tick 1s", &["G x < 1000"]).err, "grouped thousands");
    assert_has(run("p,note\n1,\"\n0,\"\n", "", "--tick 1s", &["G p"]).out, "1 line inside quotes");
    assert_has(run("p\n1\n", "", "r.csv", &[]).err, "a quote in this row is left open");

    let hot = "component c\ninput x: real\ninternal hot: boolean = x > 5\nR: c shall always satisfy true\n";
    assert_eq!(run("x,hot\n9,0\n", hot, "r.fretish --map alarm=hot", &["G !alarm"]).status, 1);
    let typed = "component c\ninput state: integer\ninput bad: integer\nR: c shall never satisfy state = bad\n";
    assert_eq!(run("state\nidle\nrun\n", typed, "r.fretish", &[]).status, 2);
}
