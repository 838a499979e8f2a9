//! The commands that stand in for `verifyta` and NuSMV.

use crate::desk::{Desk, assert_has};

const TIMED: &str = "clock x; int n; chan c;
process P() { state a { x <= 3 }, b; init a; trans a -> b { guard x >= 2; sync c!; assign n = 4; }; }
process Q() { state q; init q; trans q -> q { sync c?; }; } system P, Q;";

const COUNTER: &str = "MODULE main IVAR go: boolean; VAR k: 0..3;
ASSIGN init(k) := 0; next(k) := go & k < 3 ? k + 1 : k;
INVARSPEC NAME low := k<2
LTLSPEC G k != 3
LTLSPEC G F k = 0 & TRUE
SPEC AG (k=3 -> AX k=3)
COMPUTE MIN[k=0, k=3]";

fn verdicts(output: &str) -> Vec<&str> {
    output.lines().filter(|line| line.starts_with("-- ") && !line.contains("demonstrated")).collect()
}

#[test]
fn verifyta_gives_its_verdicts_and_traces() {
    let desk = Desk::new().with("m.xta", TIMED).with("m.q", "// one\nA[] n == 0\nE<> P.b\nsup: n, x\n");
    let done = desk.run("verifyta -C -sT -t0 -o 1 m.xta m.q", &[]);
    assert_eq!(done.status, 0);
    assert_has(&done.out, "Verifying formula 1 at m.q:2\n -- Formula is NOT satisfied.\nShowing counter example.\n");
    assert_has(&done.out, "sup: 4, ∞:\nn <= 4\nx < ∞\n");
    assert_has(&done.err, "Delay: 2\n\nState:\n( P.a Q.q )\nx=2 n=0 #depth=0\n");
    assert_has(&done.err, "Transitions:\n  P.a->P.b { x >= 2, c!, n = 4 }\n  Q.q->Q.q { 1, c?, 1 }\n");
    assert_has(desk.run("verifyta -y -t1 m.xta m.q", &[]).err, "x>=2,");
    assert_has(desk.run("verifyta -t 2 -frun m.xta m.q", &[]).err, "Writing example trace to run-2.xtr");
    assert_eq!(desk.run("replay run-2.xtr m.xta", &[]).status, 0);
    desk.run("verifyta -t0 -X run m.xta m.q", &[]);
    assert_has(desk.read("run1.xml"), "<transition from=\"State1\" to=\"State2\" edges=\"P.Edge1 Q.Edge1 \"/>");
}

#[test]
fn verifyta_estimates_and_refuses() {
    let broadcasting = TIMED.replace("chan", "broadcast chan");
    let desk = Desk::new()
        .with("m.xta", &broadcasting)
        .with("m.q", "Pr[<=9; 50](<> P.b)\nE[<=9; 5](max: n)")
        .with("bad.xta", "int");
    let done = desk.run("verifyta -a 0.01 m.xta m.q", &[]);
    assert_has(&done.out, " -- Formula is satisfied.\n(50 runs) Pr(<> ...) in [0.");
    assert_has(&done.out, ",1]\nwith confidence 0.99.\n");
    assert_has(&done.out, "(5 runs) E(max) = 4 ± 0");
    for words in ["verifyta bad.xta", "verifyta --discretization 1 m.xta"] {
        assert_eq!(desk.run(words, &[]).status, 1);
    }
}

#[test]
fn nusmv_gives_its_lines_in_its_order() {
    let desk = Desk::new().with("m.smv", COUNTER);
    let done = desk.run("nusmv -coi -df -dynamic -r m.smv", &[]);
    let wanted = [
        "-- specification AG (k = 3 -> AX k = 3)  is true",
        "-- the result of MIN [ k = 0 , k = 3 ]  is 3",
        "-- specification  G k != 3  is false",
        "-- specification ( G ( F k = 0) & TRUE)  is false",
        "-- invariant k < 2  is false",
    ];
    assert_eq!((done.status, verdicts(&done.out)), (0, wanted.into()));
    assert_has(
        &done.out,
        "  -> State: 3.1 <-\n    k = 0\n  -> Input: 3.2 <-\n    go = TRUE\n  -> State: 3.2 <-\n    k = 1\n",
    );
    assert_has(&done.out, "  -- Loop starts here\n");
    assert_has(&done.out, "system diameter: 4\nreachable states: 4 (2^2) out of 4 (2^2)\n");
    assert_eq!(desk.run("nusmv -old m.smv", &[]).status, 1);
    assert_has(desk.with("bad.smv", "MODULE main\nVAR x: y;").run("nusmv bad.smv", &[]).err, "file bad.smv: line 2: ");
}

#[test]
fn nusmv_keeps_to_its_bound() {
    let desk = Desk::new().with("m.smv", COUNTER);
    let cleared = (0..3).map(|bound| format!("-- no counterexample found with bound {bound}"));
    assert_eq!(verdicts(&desk.run("nusmv -bmc -bmc_length 2 -n 2 m.smv", &[]).out), Vec::from_iter(cleared.clone()));
    let refuted = cleared.chain(["-- specification  G k != 3  is false".into()]);
    assert_eq!(verdicts(&desk.run("nusmv -bmc -bmc_length 3 -n 2 m.smv", &[]).out), Vec::from_iter(refuted));
}

#[test]
fn nusmv_finds_each_lasso_within_its_bound() {
    for formula in ["G F FALSE", "X X X X !x", "G !(Y Y Y Y x)", "F G !(Y Y Y x)"] {
        let model = format!("MODULE main VAR x: boolean; ASSIGN init(x) := TRUE; next(x) := !x; LTLSPEC {formula}");
        assert_has(Desk::new().with("m.smv", &model).run("nusmv -bmc -bmc_length 2 m.smv", &[]).out, "is false");
    }
}

#[test]
fn nusmv_finds_a_short_failure_on_a_long_loop() {
    for step in ["ASSIGN next(x) := (x + 1) mod 50;", "TRANS next(x) = (x + 1) mod 50"] {
        let model = format!("MODULE main VAR x: 0..49; INIT x = 0 {step} LTLSPEC G (x = 1 -> x < 3 U x = 5)");
        assert_has(Desk::new().with("model", &model).run("nusmv -bmc -bmc_length 3 model", &[]).out, "is false");
    }
}

#[test]
fn nusmv_runs_scripts() {
    let script = "# A comment; with a semicolon\nread_model -i m.smv; go\ncheck_invar -P low\nshow_traces -p 4 -o t.xml\n\
        read_trace t.xml\nexecute_traces -e bdd 2\ncheck_ctlspec -p \"EF k = 2\"\ncheck_fsm\npick_state -r\nsimulate -r -k 3\n\
        show_traces\nshow_property -n 4\nquit\n";
    let desk = Desk::new().with("m.smv", COUNTER).with("s", script).with("t", "go\nwrite_boolean_model\necho on");
    let done = desk.run("nusmv -source s", &[]);
    assert_eq!((done.status, &*done.err), (0, ""));
    for part in
        ["Trace 2 execution completed", "EF k = 2  is true", "is total", "State: 3.4", "False          1      low"]
    {
        assert_has(&done.out, part);
    }
    let done = desk.run("nusmv -source t m.smv", &[]);
    assert_eq!((done.status, done.out.contains("on\n")), (1, false));
}
