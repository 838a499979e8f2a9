//! Timed automata, and what all languages share.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Command;

use serde_json::{Value, json};

use crate::desk::{Desk, assert_has, column, finish};

const LAMP: &str = "clock x; int[0,2] n;
process Lamp() { state Off, On {x <= 5}; init Off;
  trans Off -> On { assign x = 0, n = 1; }, On -> Off { guard x > 3; assign n = 0; }; }
system Lamp;";

/// Has more states than any search can visit, in all of which the sum is even.
const VAST: &str = "int a, b, c;
process P() { state s; init s; trans s -> s { assign a = (a + 2) % 30000; },
  s -> s { assign b = (b + a + 2) % 30000; }, s -> s { assign c = (c + b + 2) % 30000; }; }
system P;";
const EVEN: &str = "A[] (a + b + c) % 2 == 0";

fn desk() -> Desk {
    Desk::new().with("lamp.xta", LAMP).with("vast.xta", VAST)
}

#[test]
fn a_deadlock_reads_in_the_users_names() {
    let done = desk().run("check traffic-lights.xml", &[]);
    assert_eq!((done.status, done.err.as_str()), (1, ""));
    assert_has(&done.out, "✓ 1  A[] not (TL1.Green and TL2.Green)    holds\n");
    assert_has(
        &done.out,
        "✗ 2  A[] not deadlock                     fails after 2 steps
     1  TL1  Red_idle → Red_requested    request_1 = 1
     2  TL2  Red_idle → Red_requested    request_2 = 1
     stuck: TL1 waits for request_2 == 0, TL2 waits for request_1 == 0\n",
    );
    assert_has(&done.out, "\n1 holds, 1 fails, in ");
}

#[test]
fn the_other_examples_hold() {
    let desk = desk();
    assert_eq!(column(&desk.json("check first.xml", &[], 0), "value"), json!([null, null, null, 5]));
    desk.json("check traffic-lights-repaired.xml", &[], 0);
    desk.json("check fischer.xml", &[], 0);
}

#[test]
fn settings_replace_constants() {
    let desk = desk();
    assert_eq!(desk.json("info fischer.xml --set N=2", &[], 0)["processes"], json!(["P(1)", "P(2)"]));
    desk.json("check fischer.xml --only 1 --set WAIT=1", &[], 1);
    desk.json("check fischer.xml --set M=1", &[], 2);
}

#[test]
fn a_bad_query_does_not_stop_the_others() {
    let desk = desk();
    let queries = ["E<> Lamp.Of", "E<> Lamp.On", "control: A<> Lamp.On", "// a heading", "A[] Lamp.Off"];
    let report = desk.json("check lamp.xta", &queries, 2);
    assert_eq!(column(&report, "index"), json!([1, 2, 3, 5]));
    assert_eq!(column(&report, "verdict"), json!(["error", "holds", "error", "fails"]));
    assert_has(&report["results"][2]["reason"], "games");
    assert_eq!(desk.json("check lamp.xta --only 2", &queries, 0)["diagnostics"], json!([]));
    desk.json("check lamp.xta --only 6", &queries, 2);
}

#[test]
fn queries_come_from_the_file_of_the_same_name() {
    let desk = desk();
    assert_has(desk.run("check lamp.xta", &[]).err, "there is no property to check");
    let desk = desk.with("lamp.q", "E<> Lamp.On\nE<> nothing\n").with("other.q", "A[] n == 0\n");
    assert_eq!(column(&desk.json("check lamp.xta", &[], 2), "verdict"), json!(["holds", "error"]));
    assert_eq!(column(&desk.json("check lamp.xta other.q", &[], 1), "verdict"), json!(["fails"]));
    let report = desk.json("info lamp.xta --count-states", &[], 0);
    assert_eq!((&report["reachable_states"], &report["diagnostics"][0]["severity"]), (&json!(2), &json!("warning")));
}

#[test]
fn bad_input_gives_one_object_and_no_verdict() {
    let desk = desk();
    let cut = desk.read("fischer.xml")[..900].to_string();
    let desk = desk.with("cut.xml", &cut).with("typo.xta", &LAMP.replace("n = 1", "m = 1")).with("bad.json", "{\n[");
    for words in ["check cut.xml", "check typo.xta", "replay bad.json"] {
        let report = desk.json(words, &[], 2);
        assert_eq!(report["results"], json!([]));
        assert!(report["diagnostics"][0]["line"].as_u64() > Some(1), "{report}");
    }
    for words in ["check", "check absent.xml", "check lamp.txt", "check lamp.xta --timeout 0", "ponder"] {
        assert_eq!(desk.json(words, &[], 2)["diagnostics"][0]["severity"], "error");
    }
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let done = desk().with("odd.xta", "int \x07\x1b]0;title\x07;").run("info odd.xta", &[]);
    assert_has(&done.err, "\u{fffd}]0;title");
    assert!(!done.err.contains(['\x07', '\x1b']));
}

#[test]
fn run_time_errors_come_with_their_place_and_a_trace() {
    let endless = format!("int spin() {{ while (true) {{ }} return 0; }}\n{}", LAMP.replace("n = 0", "n = spin()"));
    let desk = desk().with("over.xta", &LAMP.replace("n = 0", "n += 2")).with("endless.xta", &endless);
    let result = &desk.json("check over.xta", &["A[] n < 3"], 1)["results"][0];
    assert_eq!((&result["verdict"], &result["fault"]["line"]), (&json!("error"), &json!(3)));
    assert_has(&result["trace"]["ending"], "n would become 3, outside its range 0 to 2");
    assert_has(&desk.json("check endless.xta", &["A[] n < 3"], 1)["results"][0]["reason"], "for ever");
    desk.json("simulate over.xta", &[], 1);
}

#[test]
fn reals_that_steer_are_refused() {
    let model = format!("double d;\n{}", LAMP.replace("n = 1", "d = d + 0.5"));
    let desk = desk().with("idle.xta", &model).with("steers.xta", &model.replace("x > 3", "d > 1.0"));
    desk.json("check idle.xta", &["A[] not deadlock"], 0);
    assert_eq!(desk.json("check steers.xta", &["A[] not deadlock"], 2)["diagnostics"][0]["line"], 4);
    desk.json("info steers.xta", &[], 0);
}

#[test]
fn limits_give_unknown_and_keep_the_other_answers() {
    for (limit, reason) in [("--timeout 0.5", "out of time"), ("--memory 30MB", "out of memory")] {
        let report = desk().json(&format!("check vast.xta {limit}"), &["E<> a == 2", EVEN], 3);
        assert_eq!(column(&report, "verdict"), json!(["holds", "unknown"]));
        assert_has(&report["results"][1]["reason"], reason);
        assert!(report["results"][1]["stats"]["states"].as_u64() > Some(0));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_keeps_the_answers_so_far() {
    let desk = desk();
    let mut child = desk.start("check vast.xta --timeout 60", &["E<> a == 2", EVEN]);
    let (mut output, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    output.read_line(&mut text).unwrap();
    assert_has(&text, "holds");
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    output.read_to_string(&mut text).unwrap();
    assert_has(&text, "unknown: interrupted");
    assert_eq!(finish(child).status, 3);
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let desk = desk();
    let mut child = desk.start("simulate lamp.xta --steps 5000", &[]);
    drop(child.stdout.take());
    assert_eq!(finish(child).err, "");
}

#[test]
fn saved_traces_replay() {
    let desk = desk();
    for format in ["json", "xtr"] {
        desk.json(&format!("check traffic-lights.xml --save-trace traffic-lights.{format}"), &[], 1);
        let report = desk.json(&format!("replay traffic-lights-2.{format}"), &[], 0);
        assert_has(&report["results"][0]["trace"]["ending"], "stuck: TL1 waits");
        desk.json(&format!("simulate fischer.xml --set N=3 --steps 40 --save-trace run.{format}"), &[], 0);
        let report = desk.json(&format!("replay run.{format} fischer.xml --set N=3"), &[], 0);
        assert_eq!(report["results"][0]["stats"]["transitions"], 40);
    }
    desk.json("replay run.json", &[], 0);
    desk.json("check lamp.xta --save-trace loop.json", &["E[] x < 6"], 0);
    desk.json("replay loop.json", &[], 0);
}

#[test]
fn a_replay_says_where_it_diverges() {
    let desk = desk().with("value.xta", &LAMP.replace("n = 0", "n = 2")).with("guard.xta", &LAMP.replace("> 3", "> 5"));
    for trace in ["run.json", "run.xtr"] {
        desk.json(&format!("simulate lamp.xta --save-trace {trace}"), &[], 0);
        assert_has(desk.run(&format!("replay {trace} value.xta"), &[]).out, "at step 2: n is 2, but the trace has 0");
        assert_has(desk.json(&format!("replay {trace} guard.xta"), &[], 1), "at step 2: the guard x > 5");
    }
}

#[test]
fn an_input_is_never_overwritten() {
    let desk = desk().with("queries.json", "E<> Lamp.On\n");
    desk.json("check lamp.xta queries.json --save-trace ./queries.json", &[], 2);
    assert_eq!(desk.read("queries.json"), "E<> Lamp.On\n");
}

#[test]
fn a_seed_fixes_a_simulation() {
    let desk = desk();
    let run = |seed: u32| desk.run(&format!("simulate fischer.xml --seed {seed}"), &[]).out;
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn a_person_can_steer_a_simulation() {
    let desk = desk();
    let mut child = desk.start("simulate lamp.xta --interactive --json", &[]);
    child.stdin.take().unwrap().write_all(b"1 2\n1 9\n1\nu\nwhat\nw 1/2\n1 3\nq\n").unwrap();
    let done = finish(child);
    assert_has(&done.err, "after more than 3 and at most 5");
    assert_has(&done.err, "not possible after a delay of 9");
    assert_eq!(serde_json::from_str::<Value>(&done.out).unwrap()["trace"]["times"], json!([0, 2, "11/2"]));
}

#[test]
fn a_timed_trace_is_exported() {
    let desk = desk();
    for format in ["csv", "vcd"] {
        desk.json(&format!("check lamp.xta --save-trace run.{format}"), &["A[] n == 0"], 1);
    }
    assert_eq!(desk.read("run.csv"), "step,loop,time,action,Lamp,n,x\n0,,0,,Off,0,0\n1,,0,Lamp: Off -> On,On,1,0\n");
    assert_has(desk.read("run.vcd"), "#1\nsOn !\n");
}
