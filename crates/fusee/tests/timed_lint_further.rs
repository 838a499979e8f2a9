//! Each check that reads a timed model has a model that trips it, a near miss, and a comment that allows it.

use fusee::Verdict::{self, Fails, Holds, Unknown};
use fusee::{Answer, Bundle, Cancel, Event, Request, Severity, Task};

/// The answers, and the findings of the check. An empty name stands for the default checks.
fn lint(check: &str, model: &str, queries: &str) -> (Vec<Answer>, Vec<String>) {
    let checks = check.split_whitespace().map(String::from).collect();
    let request = Request::new("model.xta", Task::Lint { checks, params: Vec::new() });
    let files = Bundle::default().with("model.xta", model).with("model.q", queries);
    let (mut answers, mut findings) = (Vec::new(), Vec::new());
    for event in fusee::collect(&request, &files, &Cancel::default()) {
        match event {
            Event::Answer(answer) => answers.push(*answer),
            Event::Diagnostic(found) if found.severity == Severity::Error => panic!("{}", found.message),
            Event::Diagnostic(found) if check.split(' ').any(|name| name == found.code) => findings.push(found.message),
            _ => {}
        }
    }
    (answers, findings)
}

fn verdict(check: &str, model: &str) -> Verdict {
    lint(check, model, "").0[0].verdict
}

#[track_caller]
fn finds_with(check: &str, model: &str, queries: &str, words: &str) {
    let (answers, findings) = lint(check, model, queries);
    assert_eq!(answers[0].verdict, Fails, "{answers:?}");
    assert!(matches!(findings.as_slice(), [one] if one.contains(words)), "{findings:?}");
    let allowed = |text: &str| format!("{text} // lint: allow {check}");
    let (model, queries) =
        if queries.is_empty() { (allowed(model), queries.into()) } else { (model.into(), allowed(queries)) };
    let (answers, findings) = lint(check, &model, &queries);
    assert!(answers[0].verdict != Fails && findings.is_empty(), "{findings:?}");
}

/// There is one finding, which a comment on the model's only line allows.
#[track_caller]
fn finds(check: &str, model: &str, words: &str) {
    finds_with(check, model, "", words);
}

#[track_caller]
fn passes(check: &str, model: &str) {
    let (answers, findings) = lint(check, model, "");
    assert_eq!(answers[0].verdict, Holds, "{findings:?} {answers:?}");
}

fn process(name: &str, locations: &str, edges: &str) -> String {
    format!("process {name} {{ state {locations}; init a; trans {edges}; }}")
}

fn single(declarations: &str, locations: &str, edges: &str) -> String {
    format!("{declarations} {} system P;", process("P()", locations, edges))
}

/// Two processes, each with one loop.
fn pair(declarations: &str, one: &str, other: &str) -> String {
    let looping = |name, labels| process(name, "a", &format!("a -> a {{ {labels} }}"));
    format!("{declarations} {} {} system P, Q;", looping("P()", one), looping("Q()", other))
}

#[test]
fn a_variable_or_a_clock_is_never_set() {
    let reader = |declarations| single(declarations, "a", "a -> a { guard n == 0; }");
    finds("never-set", &reader("int n;"), "`n` is read but never given a value");
    passes("never-set", &reader("int n = 0;"));
    finds("never-set", &reader("int n; void f(int m) { m++; } void g() { f(n); }"), "`n`");
    passes("never-set", &reader("int n; void f(int &m) { m++; } void g() { f(n); }"));
    passes("never-set", &pair("typedef chan link; link c;", "sync c!;", "sync c?;"));
    let timed = |update| {
        format!("process P() {{ clock x; state a; init a; trans a -> a {{ guard x > 1; {update} }}; }} system P;")
    };
    finds("never-reset", &timed(""), "`x` is read but never reset");
    passes("never-reset", &timed("assign x = 0;"));
}

#[test]
fn a_select_hides_a_variable() {
    let model = |name| single("int n;", "a", &format!("a -> a {{ select {name} : int[0,1]; }}"));
    finds("shadowing", &model("n"), "`n` hides a variable");
    passes("shadowing", &model("m"));
    passes("shadowing", &single("int n; void f(int n) {} void g() { int n; }", "a", "a -> a {}"));
}

#[test]
fn a_channel_lacks_its_other_end() {
    finds("channels", &pair("chan c;", "sync c!;", "sync c!;"), "c is sent on, but nothing receives");
    finds("channels", &pair("broadcast chan c;", "sync c?;", ""), "c is received on, but nothing sends");
    finds("channels", &single("chan c;", "a", "a -> a { sync c!; }, a -> a { sync c?; }"), "only by one process");
    passes("channels", &pair("chan c;", "sync c!;", "sync c?;"));
    passes("channels", &pair("broadcast chan c;", "sync c!;", ""));
    assert_eq!(verdict("channels", &pair("chan c[2];", "sync c[0]!;", "sync c[1]?;")), Fails);
    passes("channels", &pair("chan c[2]; int n;", "sync c[n]!;", "sync c[1]?;"));
}

#[test]
fn a_guard_is_impossible() {
    let model = |invariant, guard| {
        single("clock x; int n;", &format!("a {{ {invariant} }}"), &format!("a -> a {{ guard {guard}; }}"))
    };
    finds("guards", &model("true", "x > 3 && x <= 3"), "contradicts itself");
    finds("guards", &model("true", "n == 1 && n == 2"), "contradicts itself");
    passes("guards", &model("true", "x >= 3 && x <= 3"));
    finds("guards", &model("x < 5", "x >= 5"), "P.a has no way out");
    passes("guards", &model("x <= 5", "x >= 5"));
    finds("guards", &single("clock x;", "a { x <= 5 }", "a -> a { guard x > 5; }, a -> a {}"), "the invariant x <= 5");
    let by_argument = process("P(const int[0,1] id)", "a { x <= id }", "a -> a { guard x >= 1; }");
    passes("guards", &format!("clock x; {by_argument} system P;"));
}

#[test]
fn a_receiver_writes_over_the_sender() {
    let model = |update| pair("chan c; int n, m;", "sync c!; assign n = 1;", &format!("sync c?; assign {update};"));
    finds("update-order", &model("n = 2"), "of Q writes over what a → a of P gives n");
    ["n = 1", "n++", "m = n, n = 0"].into_iter().for_each(|update| passes("update-order", &model(update)));
    passes("update-order", &model("n = 1").replace("n = 1", "n = m + 1"));
}

#[test]
fn queries_say_nothing() {
    let model = single("int n;", "a, b, c", "a -> b { assign n = 1; }");
    finds_with("implications", &model, "E<> P.b imply n == 2", "`&&` or `-->` may be meant");
    finds_with("implications", &model, "A[] P.a imply n == 0 && P.b imply n == 1", "add parentheses");
    finds_with("vacuity", &model, "A[] forall (i : int[2,3]) n == i imply P.a", "premise is never true");
    finds_with("vacuity", &model, "P.c --> P.a", "premise is never true");
    finds_with("vacuity", &model, "E<> n == 0", "in the initial state");
    let sound =
        "E<> P.b && n == 2\nA[] (P.a imply n == 0) && (P.b imply n == 1)\nP.a --> P.b\nA[] (P.a imply n > 0) imply P.b";
    assert!(lint("implications vacuity", &model, sound).0.iter().all(|answer| answer.verdict == Holds));
}

#[test]
fn a_value_leaves_its_range() {
    let model = |most| single("int[0,3] n;", "a", &format!("a -> a {{ guard n < {most}; assign n++; }}"));
    finds("runtime-errors", &model(4), "n would become 4");
    assert_eq!(lint("runtime-errors", &model(4), "").0[0].trace.as_ref().map(|trace| trace.steps()), Some(3));
    passes("runtime-errors", &model(3));
}

#[test]
fn a_range_is_mostly_empty() {
    let model = |most| single("int[0,99] n;", "a", &format!("a -> a {{ guard n < {most}; assign n++; }}"));
    finds("ranges", &model(48), "only 0 to 48");
    passes("ranges", &model(49));
    assert_eq!(verdict("ranges", &model(49).replace("n++", "n++, n = n / (n - 1)")), Unknown);
}

#[test]
fn a_broadcast_is_never_heard() {
    let model =
        |wanted| pair("broadcast chan c; int n;", "sync c!; assign n = 1;", &format!("guard n == {wanted}; sync c?;"));
    finds("lost-broadcasts", &model(2), "a → a of P");
    passes("lost-broadcasts", &model(1));
}

#[test]
fn a_zeno_loop_has_a_lasso() {
    let model = |labels| single("clock x; int[0,3] n;", "a", &format!("a -> a {{ {labels} }}"));
    for labels in ["", "guard x >= 1;", "guard x > 0; assign x = 0;", "guard x >= 1; assign x = 1;", "guard x < 1;"] {
        finds("zeno", &model(labels), "a → a of P can be taken endlessly");
        assert!(lint("zeno", &model(labels), "").0[0].trace.as_ref().is_some_and(|trace| trace.loop_start.is_some()));
    }
    passes("zeno", &model("guard x >= 1; assign x = 0;"));
    passes("zeno", &model("guard n < 3; assign n++;"));
    finds("zeno", "process P() { state a; commit a; init a; trans a -> a {}; } system P;", "endlessly");
    // Time stops, but so do the transitions.
    passes("zeno", &single("clock x; int n;", "a { x <= 0 }", "a -> a { guard n == 0; assign n = 1; }"));
}

#[test]
fn zeno_loops_are_judged_across_processes() {
    let paced = "guard x >= 1; sync c!; assign x = 0;";
    passes("zeno", &pair("clock x; chan c;", paced, "sync c?;"));
    finds("zeno", &pair("clock x; chan c;", paced, "sync c?; assign x = 1;"), "endlessly");
    finds("zeno", &pair("clock x; chan c; void f(clock &y) { y = 1; }", paced, "sync c?; assign f(x);"), "endlessly");
    finds("zeno", &pair("clock x; broadcast chan c;", "sync c!;", &paced.replace('!', "?")), "endlessly");
    let ticking = "guard x >= 1; assign x = 0, n = 0;";
    passes("zeno", &pair("clock x; int n;", ticking, "guard n == 0; assign n = 1;"));
    let hybrid =
        |guard| single("clock x, y;", "a { y' == -y }", &format!("a -> a {{ guard {guard}; assign x = 0, y = 0; }}"));
    passes("zeno", &hybrid("x >= 0.5"));
    assert_eq!(verdict("zeno", &hybrid("y >= 1")), Unknown);
}

#[test]
fn allowing_one_zeno_loop_leaves_the_others() {
    let model = single("", "a, b", "a -> a {}, // lint: allow zeno\n a -> b {}, b -> b {}");
    assert!(matches!(lint("zeno", &model, "").1.as_slice(), [one] if one.starts_with("b → b")));
}

#[test]
fn a_rate_is_missing_ignored_or_unusable() {
    let model = |location| single("clock x;", location, "a -> a {}");
    finds("rates", &model("a"), "has no rate");
    finds("rates", &model("a { x' == 2 }"), "has no rate");
    finds("rates", &model("a { x <= 1 ; 2 }"), "ignored, since x <= 1 bounds");
    finds("rates", &model("a { ; -2 }"), "has the rate -2");
    ["a { ; 2 }", "a { x <= 1 }"].into_iter().for_each(|location| passes("rates", &model(location)));
    let branching = |weight| {
        let edges = format!("a -> p {{}}, p -> a {{ probability 0; }}, p -> a {{ probability {weight}; }}");
        single("", "a { ; 1 }; branchpoint p", &edges)
    };
    finds("rates", &branching(0), "only weights of 0");
    finds("rates", &branching(-1), "the weight -1");
    passes("rates", &branching(1));
}

#[test]
fn arithmetic_surprises() {
    let model = |value| single("const int N = 4; int n; double d;", "a", &format!("a -> a {{ assign d = {value}; }}"));
    for value in ["1 / 2", "0.5 * (n / N)", "sqrt(1 + N / 3)"] {
        finds("arithmetic", &model(value), "divides integers");
    }
    finds("arithmetic", &model("log(2.0)"), "base 10");
    ["1.0 / 2", "0.5 * n / N", "N / 2", "ln(2.0)"].into_iter().for_each(|value| passes("arithmetic", &model(value)));
    finds("arithmetic", &single("", "a { ; 1 / 2 }", "a -> a {}"), "divides integers");
    passes("arithmetic", &single("", "a { ; 1 : 2 }", "a -> a {}"));
}

#[test]
fn a_send_blocks() {
    finds("blocking-sends", &pair("chan c;", "sync c!;", "sync c?;"), "a send on c can block");
    let broadcast = pair("broadcast chan c;", "sync c!;", "sync c?;");
    finds("blocking-sends", &broadcast.replace("P, Q", "P < Q"), "priorities");
    passes("blocking-sends", &broadcast);
}

#[test]
fn two_edges_receive_one_message() {
    let model = |guard| {
        single(
            "broadcast chan c; int n;",
            "a, b",
            &format!("a -> a {{ guard n > 0; sync c?; }}, a -> b {{ guard {guard}; sync c?; }}"),
        )
    };
    finds("input-choices", &model("true"), "P.a can receive on c by several edges");
    passes("input-choices", &model("n <= 0"));
}

#[test]
fn a_delay_cannot_meet_a_guard() {
    let instant = |bound| single("clock x;", &format!("a {{ x <= {bound} }}"), "a -> a { guard x == 3; }");
    finds("guard-timing", &instant(4), "has probability 0");
    passes("guard-timing", &instant(3));
    let cooling = |sync| {
        single(
            "clock t = 9; urgent broadcast chan go;",
            "a { t' == -t ; 1 }",
            &format!("a -> a {{ guard t <= 1; {sync} }}"),
        )
    };
    finds("guard-timing", &cooling(""), "follows a differential equation");
    passes("guard-timing", &cooling("sync go!;"));
}

#[test]
fn two_processes_give_one_clock_a_rate() {
    let running = |name, rate| process(name, &format!("a {{ x' == {rate} }}"), "a -> a {}");
    let model = |rate| format!("clock x; {} {} system P, Q;", running("P()", 2), running("Q()", rate));
    finds("derivatives", &model(3), "P and Q give x different rates");
    passes("derivatives", &model(2));
}

#[test]
fn a_cause_is_reported_once() {
    let unmatched = pair("chan c;", "sync c!;", "sync c!;");
    let (answers, findings) = lint("channels edges", &unmatched, "");
    assert_eq!((answers[1].verdict, findings.len()), (Fails, 1));
    assert_eq!(lint("edges", &unmatched, "").1.len(), 2);
    let (answers, findings) = lint("implications vacuity", &single("", "a, b", "a -> b {}"), "E<> P.b imply P.a");
    assert_eq!((answers[1].verdict, findings.len()), (Fails, 1));
}

#[test]
fn an_error_is_found_in_a_model_too_large_to_search() {
    let model = pair("int32_t n; int[0,1] m;", "guard n < 2000000000; assign n = n + 1;", "assign m = n;");
    let mut request =
        Request::new("model.xta", Task::Lint { checks: vec!["runtime-errors".into()], params: Vec::new() });
    request.limits.timeout = Some(0.3);
    let events = fusee::collect(&request, &Bundle::default().with("model.xta", model), &Cancel::default());
    assert!(events.iter().any(|event| matches!(event, Event::Answer(answer) if answer.verdict == Fails)));
}

#[test]
fn only_statistical_models_get_the_statistical_checks() {
    let has_rates = |location, queries| {
        let (answers, _) = lint("", &single("", location, "a -> a {}"), queries);
        answers.iter().any(|answer| answer.property.starts_with("rates:"))
    };
    assert!(!has_rates("a", "A[] true"));
    assert!(has_rates("a", "Pr[<=1](<> true)"));
    assert!(has_rates("a { ; 1 }", ""));
}
