//! Checks on hybrid models: by random runs, and on the abstraction.

use fusee::Verdict::{Error, Fails, Holds, Unknown};

use crate::{finds, lint, single, verdicts};

/// `d` is drawn from 0 to 3 on the way to `b`, from which these edges go on.
fn drawing(declarations: &str, edges: &str) -> String {
    let edges = format!("a -> b {{ assign d = random(3.0); }}, {edges}");
    single(&format!("double d; clock x; {declarations}"), "a { ; 1 }, b { ; 1 }, c { ; 1 }", &edges)
}

#[test]
fn what_does_not_depend_on_reals_is_proved() {
    let model = drawing("int[0,5] n;", "b -> c { guard d > 1 && x >= 2; assign n = d > 2 ? 1 : 2; }");
    assert_eq!(verdicts(&model, "invariant condition=n<=2&&(!P.c||x>=2)"), [Holds]);
    assert_eq!(verdicts(&model, "invariant condition=n<=2||d>9"), [Holds]);
}

#[test]
fn an_integer_that_gets_a_real_can_have_any_value() {
    for (declarations, update) in [
        ("int[0,2] n;", "n = fint(d)"),
        ("int n, m;", "m = fint(d), n = m"),
        ("int n; void f(int &to) { to = fint(d); }", "f(n)"),
        ("int n; void f() { while (d > 1) { d -= 1; n++; } }", "f()"),
        ("int n; double f() { n = 2; return d; }", "d = f()"),
        ("int n; int f() { for (i : int[0,2]) if (d < i) return i; return 0; }", "n = f()"),
    ] {
        let model = drawing(declarations, &format!("b -> c {{ assign {update}; }}"));
        assert_eq!(verdicts(&model, "invariant condition=n!=2"), [Fails], "{update}");
    }
}

#[test]
fn a_hidden_condition_may_be_true_or_false() {
    for guard in ["!(d > 1)", "d > 1 imply false", "!high()"] {
        let model = drawing("bool high() { return d > 1; }", &format!("b -> c {{ guard {guard}; }}"));
        assert_eq!(verdicts(&model, "invariant condition=!P.c"), [Fails], "{guard}");
    }
    assert_eq!(verdicts(&drawing("", "b -> c {}"), "invariant condition=d<1"), [Fails]);
}

#[test]
fn a_name_is_hidden_in_its_own_scope_only() {
    let model = drawing("int n; void f() { int d = 1; n = d; }", "b -> c { guard d > 1; assign f(); }");
    assert_eq!(verdicts(&model, "invariant condition=n<=1"), [Holds]);
}

#[test]
fn a_whole_rate_is_hidden_unless_it_is_0_or_1() {
    let model = |rate| {
        let locations = format!("a {{ x <= 0 }}, b {{ x <= 1 && h' == {rate} }}, c");
        single("clock x, h; int n;", &locations, "a -> b { assign n = 3; }, b -> c { guard x == 1; }")
    };
    for (rate, verdict) in [("3", Fails), ("n", Fails), ("n - 3", Holds)] {
        assert_eq!(verdicts(&model(rate), "invariant condition=!P.b||h<=2"), [verdict], "{rate}");
    }
    assert_eq!(verdicts(&model("3"), "locations deadlock"), [Unknown; 2]);
    assert_eq!(verdicts(&model("n"), "locations"), [Unknown]);
}

#[test]
fn a_hidden_guard_forces_no_urgent_edge() {
    let edges = "a -> b { guard h >= 4; sync u!; }";
    let model = single("clock x, h; urgent broadcast chan u;", "a { h' == 2.0 * x }, b", edges);
    assert_eq!(verdicts(&model, "invariant condition=P.b||x<=1"), [Fails]);
    let handshake = "double d; clock x; urgent chan u;
        process S() { state a, b; init a; trans a -> b { sync u!; }; }
        process R() { state a; init a; trans a -> a { guard d > 1; sync u?; }; } system S, R;";
    assert_eq!(verdicts(handshake, "invariant condition=S.b||x<=1"), [Unknown]);
}

#[test]
fn a_hidden_guard_forces_no_reception_and_no_priority() {
    let model = |guard| {
        format!(
            "double d; broadcast chan c;
            process S() {{ state a {{ ; 1 }}, b; init a; trans a -> b {{ guard d < 1; sync c!; }}; }}
            process R() {{ state a, b; init a; trans a -> b {{ guard {guard}; sync c?; }}; }} system S, R;"
        )
    };
    let check = "receivesyncs channel=c template=R";
    finds(&model("d > 1"), check, &["a process of R can miss the send on a → b of S"]);
    finds(&model("d > 1 || true"), check, &[]);
    let possible = lint(&model("d < 1"), check).answers.remove(0);
    assert_eq!(possible.verdict, Unknown);
    assert_eq!(possible.trace.unwrap().actions[1].as_ref().unwrap().participants.len(), 1);
    assert_eq!(lint(&model("d < 1"), "edges").findings, [""; 0]);
    let ranked = "double d; process Low() { state a, b; init a; trans a -> b {}; }
        process High() { state a; init a; trans a -> a { guard d > 1; }; } system Low < High;";
    assert_eq!(verdicts(ranked, "invariant condition=Low.a"), [Unknown]);
}

#[test]
fn a_trace_of_the_abstraction_is_only_possible() {
    let model = drawing("int wide;", "b -> c { guard d > 5; assign wide = fint(d); }");
    for route in ["symbolic", "concolic"] {
        let answer = lint(&model, &format!("invariant condition=!P.c check_type={route}")).answers.remove(0);
        assert_eq!(answer.verdict, Unknown);
        let trace = answer.trace.unwrap();
        assert!(trace.ending[0].contains("only possible"));
        assert_eq!(Vec::from_iter(trace.columns.iter().map(|column| &column.name)), ["P", "x"]);
    }
}

#[test]
fn the_abstraction_proves_only_that_something_is_unreachable() {
    let model = |bound| drawing("int n;", &format!("b -> c {{ guard d > 5 && n >= {bound}; }}"));
    finds(&model(1), "locations", &["P.c cannot be reached: b → c is never taken, since its guard is never true"]);
    assert_eq!(verdicts(&model(0), "locations edges deadlock timelock invariant-violation"), [Unknown; 5]);
    assert_eq!(verdicts(&model(0), "invariant condition=!deadlock||P.c"), [Unknown]);
}

#[test]
fn what_cannot_be_abstracted_is_named() {
    let model = drawing("broadcast chan go[3];", "b -> c { sync go[fint(d)]!; }");
    let reason = lint(&model, "locations").answers.remove(0).reason.unwrap();
    assert_eq!(reason, "a channel that is chosen by a real value cannot be abstracted (model.xta:1)");
}

#[test]
fn an_error_of_the_abstraction_is_no_error_of_the_model() {
    let model = drawing("int[0,1] n;", "b -> c { guard d > 5; assign n = n + 2; }");
    assert_eq!(verdicts(&model, "locations invariant condition=n==0"), [Unknown; 2]);
}

#[test]
fn random_runs_prove_nothing() {
    let model = single("clock x;", "a { x <= 200 }, b", "a -> b { guard x >= 150; }");
    let check = "invariant condition=P.a check_type=concrete";
    let answer = lint(&model, &format!("{check} runs=20")).answers.remove(0);
    assert_eq!((answer.verdict, &*answer.reason.unwrap()), (Unknown, "not found in 20 random runs up to time 100"));
    assert!(answer.notes[0].contains("the probability is below"));
    assert_eq!(verdicts(&model, &format!("{check} time=200")), [Fails]);
    assert_eq!(verdicts(&single("", "a, b", "a -> b {}"), check), [Error]);
    assert_eq!(verdicts(&single("chan c;", "a", "a -> a { sync c!; }"), check), [Unknown]);
}

#[test]
fn a_random_run_is_seen_right_after_the_send() {
    let model = "broadcast chan c; int n;
        process S() { state a { ; 1 }, b, done; branchpoint p; commit b; init a;
            trans a -> p { sync c!; assign n = 1; }, p -> b { probability 1; }, b -> done { assign n = 0; }; } system S;";
    assert_eq!(verdicts(model, "sync-post channel=c condition=n==1 check_type=concrete"), [Unknown]);
    let check = "sync-post channel=c condition=n==0 check_type=concrete";
    finds(model, check, &["the condition can be false right after the send on a → b of S"]);
    let trace = lint(model, check).answers.remove(0).trace.unwrap();
    assert_eq!(Vec::from_iter(trace.columns.iter().map(|column| &column.name)), ["S", "n"]);
}
