//! Each check of timed automata has a model that trips it, and a near miss.

mod hybrid;
#[path = "../common/seeds.rs"]
mod seeds;
mod soundness;
mod specifications;

use fusee::Verdict::{self, Error, Fails, Holds, Unknown};
use fusee::{Answer, Bundle, Cancel, Event, Request, Severity, Task};

const BASIC: &str = "declarations locations edges deadlock timelock invariant-violation";

#[derive(Default)]
struct Linted {
    answers: Vec<Answer>,
    findings: Vec<String>,
    errors: Vec<String>,
    /// Of the errors, as `file:line:column`.
    places: Vec<String>,
}

impl Linted {
    #[track_caller]
    fn verdicts(&self) -> Vec<Verdict> {
        assert_eq!(self.errors, [""; 0]);
        self.answers.iter().map(|answer| answer.verdict).collect()
    }
}

/// `words` are the names of checks, and parameters.
fn request(name: &str, words: &str) -> Request {
    let checks = words.split_whitespace().filter(|word| !word.contains('=')).map(String::from).collect();
    let pairs = words.split_whitespace().filter_map(|word| word.split_once('='));
    Request::new(name, Task::Lint { checks, params: pairs.map(|(key, value)| (key.into(), value.into())).collect() })
}

fn lint_file(name: &str, model: &str, words: &str) -> Linted {
    let mut request = request(name, words);
    request.limits.timeout = model.contains("endless").then_some(0.3);
    carry_out(&request, &Bundle::default().with(name, model))
}

fn carry_out(request: &Request, files: &Bundle) -> Linted {
    let mut linted = Linted::default();
    for event in fusee::collect(request, files, &Cancel::default()) {
        match event {
            Event::Answer(answer) => linted.answers.push(*answer),
            Event::Diagnostic(found) if found.severity == Severity::Error => {
                let [line, column] = [found.line, found.column].map(Option::unwrap_or_default);
                linted.places.push(format!("{}:{line}:{column}", found.file.unwrap_or_default()));
                linted.errors.push(found.message);
            }
            Event::Diagnostic(found) => linted.findings.push(found.message),
            _ => {}
        }
    }
    linted
}

fn lint(model: &str, words: &str) -> Linted {
    lint_file("model.xta", model, words)
}

#[track_caller]
fn verdicts(model: &str, words: &str) -> Vec<Verdict> {
    lint(model, words).verdicts()
}

#[track_caller]
fn finds(model: &str, words: &str, findings: &[&str]) {
    let linted = lint(model, words);
    assert_eq!(linted.errors, [""; 0]);
    assert_eq!(linted.findings, findings, "{:?}", linted.answers);
    assert_eq!(linted.answers[0].verdict, if findings.is_empty() { Holds } else { Fails }, "{:?}", linted.answers);
}

fn single(declarations: &str, locations: &str, edges: &str) -> String {
    format!("{declarations} process P() {{ state {locations}; init a; trans {edges}; }} system P;")
}

#[test]
fn a_location_behind_a_false_invariant_is_one_finding() {
    let model = |bound| {
        single("clock x;", &format!("a, b {{ x <= {bound} }}, c"), "a -> b { guard x >= 2; }, b -> c {}, c -> a {}")
    };
    let finding =
        "P.b cannot be reached (nor can c behind it): a → b is never taken, since it would break an invariant";
    finds(&model(1), "locations", &[finding]);
    finds(&model(1), "edges", &["a → b of P is never taken: it would break an invariant"]);
    finds(&model(1), "locations edges", &[finding]);
    assert_eq!(verdicts(&model(1), "locations edges"), [Fails, Fails]);
    assert_eq!(verdicts(&model(2), "locations edges"), [Holds, Holds]);
}

#[test]
fn a_dead_edge_has_a_reason() {
    for (label, why) in [
        ("guard n == 1;", "its guard is never true"),
        ("guard x > 3;", "the clocks never meet the guards"),
        ("sync c!;", "nobody is ready to receive"),
        ("sync c?;", "nobody sends while it is ready to receive"),
    ] {
        let model = single("clock x; int n; chan c;", "a { x <= 3 }", &format!("a -> a {{ {label} }}"));
        finds(&model, "edges", &[&format!("a → a of P is never taken: {why}")]);
    }
    let island = single("", "a, b, c", "b -> c {}, c -> b {}");
    finds(&island, "edges", &["b → c of P is never taken: its source cannot be reached"]);
}

#[test]
fn one_instance_that_gets_there_is_enough() {
    let model = "process P(const int[0,1] id) { state a, b; init a; trans a -> b { guard id == 1; }; } system P;";
    assert_eq!(verdicts(model, "locations edges"), [Holds, Holds]);
}

#[test]
fn one_finished_process_excuses_no_deadlock() {
    let model = |others| {
        format!(
            "chan c; process Server() {{ state a, b; init a; trans a -> b {{ sync c?; }}; }}
            process Client() {{ state a, b; init a; trans a -> b {{ sync c!; }}; }}
            process Idle() {{ state a; init a; }} system Server{others};"
        )
    };
    finds(&model(""), "deadlock", &["Server can get stuck in a, in a deadlock in which no process has finished"]);
    finds(
        &model(", Idle"),
        "deadlock",
        &["Server can get stuck in a, in a deadlock in which 1 of 2 processes have finished"],
    );
    finds(&model(", Client, Idle"), "deadlock", &[]);
    finds(&model(", Idle"), "timelock", &[]);
    assert!(lint(&model(""), "deadlock").answers[0].trace.is_some());
}

#[test]
fn a_time_lock_is_found_even_at_an_end() {
    let stops = ["time can stop for good while P is in b"];
    finds(&single("clock x;", "a, b { x <= 1 }", "a -> b { assign x = 0; }"), "timelock", &stops);
    finds(&single("clock x; bool off = true;", "a, b { off || x <= 1 }", "a -> b {}"), "timelock", &[]);
    let strict = |bound| single("clock x;", &format!("a {{ {bound} }}"), "a -> a { guard x >= 5; assign x = 0; }");
    finds(&strict("x < 5"), "deadlock", &["P can get stuck in a, in a time-lock"]);
    assert_eq!(verdicts(&strict("x <= 5"), "deadlock timelock"), [Holds, Holds]);
    let hurried = |guard| {
        single("urgent broadcast chan c; int n;", "a, b { n > 0 }", &format!("a -> b {{ guard {guard}; sync c!; }}"))
    };
    finds(&hurried("n == 0"), "timelock", &["time can stop for good while P is in a"]);
    finds(&hurried("n == 1"), "timelock", &[]);
}

#[test]
fn a_plain_receiver_beside_an_urgent_channel_stops_no_time() {
    let model = "struct { urgent chan u; chan c; } s[2]; clock x; int[0,1] i;
        process P() { state a, b; init a; trans a -> b { sync s[1].u!; }; }
        process Q() { state a, b; init a; trans a -> b { guard x > 3; sync s[i].c?; }; } system P, Q;";
    finds(model, "timelock", &[]);
}

#[test]
fn an_invariant_may_be_broken_at_some_moments_only() {
    let model = |bound| {
        single("clock x;", &format!("a {{ x <= 5 }}, b {{ x <= {bound} }}"), "a -> b {}, b -> a { assign x = 0; }")
    };
    finds(&model(4), "invariant-violation", &["a → b of P is enabled, but would break the invariant x <= 4 of P"]);
    finds(&model(5), "invariant-violation", &[]);
    assert!(lint(&model(4), "invariant-violation").answers[0].trace.is_some());
}

#[test]
fn an_update_may_break_the_invariant_of_another_process() {
    let model = |value| {
        format!(
            "int n; process P() {{ state a, b; init a; trans a -> b {{ assign n = 1; }}, b -> a {{ assign n = {value}; }}; }}
            process Q() {{ state a {{ n < 3 }}; init a; }} system P, Q;"
        )
    };
    finds(&model(3), "invariant-violation", &["b → a of P is enabled, but would break the invariant n < 3 of Q"]);
    finds(&model(2), "invariant-violation", &[]);
}

#[test]
fn nothing_holds_without_an_initial_state() {
    let model = single("int n;", "a { n > 0 }", "a -> a {}");
    assert_eq!(verdicts(&model, BASIC), [Holds, Unknown, Unknown, Unknown, Unknown, Fails]);
}

#[test]
fn a_write_is_no_use_and_a_parameter_is_no_finding() {
    let model = |guard| {
        let declarations = "const int K = 1; int n; int f(int spare) { int K = 2; return K; }";
        single(declarations, "a", &format!("a -> a {{ guard {guard}; assign n = 1; }}"))
    };
    let findings = ["the constant `K` is never used", "the variable `n` is set but never read"];
    finds(&model("f(0) > 0"), "declarations", &findings);
    finds(&model("f(n) > K"), "declarations", &[]);
}

#[test]
fn what_cannot_be_searched_to_its_end_is_unknown() {
    let hybrid = single("double d; int spare;", "a, b", "a -> b { guard d > 0.5; }, a -> a { assign d = random(1); }");
    assert_eq!(verdicts(&hybrid, BASIC), [Fails, Unknown, Unknown, Unknown, Unknown, Unknown]);
    let endless =
        single("int[0,2000000000] endless;", "a, b", "a -> a { assign endless++; }, a -> b { guard endless < 0; }");
    assert_eq!(verdicts(&endless, "locations edges deadlock"), [Unknown; 3]);
    let overflow = single("int[0,1] n;", "a, b", "a -> b { assign n = n + 2; }");
    assert_eq!(verdicts(&overflow, "locations"), [Error]);
}

const RADIO: &str = "broadcast chan c[2]; int n; clock x; bool off;
    process S(broadcast chan &out) { state a, b; init a; trans a -> b { sync out!; assign n = 1, x = 0; }, b -> b { assign n = 0; }; }
    process R(const int[0,1] id) { state a, b; init a; trans a -> b { guard !off; sync c[id]?; assign n++; }; }
    Sender = S(c[1]); system Sender, R;";

#[test]
fn a_condition_is_checked_in_every_state_or_right_after_each_send() {
    assert_eq!(verdicts(RADIO, "invariant condition=n<=2"), [Holds]);
    assert_eq!(verdicts(RADIO, "invariant condition=n<=1"), [Fails]);
    finds(RADIO, "sync-post channel=c condition=n==2&&x==0&&Sender.b", &[]);
    finds(RADIO, "sync-post channel=c[0] condition=false", &[]);
    finds(
        RADIO,
        "sync-post channel=c condition=n==1",
        &["the condition can be false right after the send on a → b of Sender"],
    );
    finds(&RADIO.replace("broadcast", ""), "sync-post channel=c condition=n==2", &[]);
}

#[test]
fn a_send_is_meant_for_those_who_listen_on_its_element() {
    let (check, missed) =
        ("receivesyncs channel=c template=R", ["a process of R can miss the send on a → b of Sender"]);
    let deaf = RADIO.replace("bool off", "bool off = true");
    finds(RADIO, check, &[]);
    finds(&deaf, check, &missed);
    finds(&deaf, &format!("{check} ignore-condition=off&&x==0"), &[]);
    finds(&RADIO.replace("c[id]?", "c[0]?"), check, &missed);
    let any = RADIO.replace("sync out!", "select i : int[0,1]; sync c[i]!");
    finds(&any, check, &[]);
    assert!(any.contains("const int[0,1] id"));
    finds(&any.replace("const int[0,1] id", "int[0,1] id"), check, &[]);
    finds(&any.replace("!off", "id == 1"), check, &missed);
    finds(&any.replace("!off", "id == 1"), "receivesyncs channel=c[1] template=R", &[]);
}

#[test]
fn a_bad_specification_is_refused() {
    for words in [
        "nonsense",
        "invariant",
        "invariant condition=nobody",
        "deadlock channel=c",
        "sync-post channel=n condition=true",
        "receivesyncs channel=c template=Nobody",
    ] {
        let linted = lint(RADIO, words);
        assert!(linted.answers.is_empty() && !linted.errors.is_empty(), "{words}");
    }
}

#[test]
fn a_comment_allows_a_finding_where_it_stands() {
    let model = "int spare; // lint: allow declarations
        chan c; clock x;
        process P() {
            state a, // lint: allow deadlock
                error { x <= 1 }; // lint: allow locations
            init a;
            trans a -> error { guard x == 2; }; // lint: allow invariant-violation
        } system P;";
    assert_eq!(lint(model, "").findings, ["the channel `c` is never used"]);
    assert_eq!(verdicts(model, BASIC), [Fails, Holds, Holds, Holds, Holds, Holds]);
    let drawn = r#"<nta><template><name>P</name><location id="a"/><location id="b">
        <label kind="comments">lint: allow edges, locations</label></location><location id="c"/>
        <init ref="a"/></template><system>system P;</system></nta>"#;
    let findings = lint_file("model.xml", drawn, "locations").findings;
    assert_eq!(findings, ["P.c cannot be reached: no path leads to it from the initial location"]);
}
