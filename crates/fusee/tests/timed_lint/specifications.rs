//! Specifications in files and in the model, with their constants and their limit on time.

use fusee::Verdict::{Fails, Holds};
use fusee::{Bundle, Request, Spec, Task};

use crate::{Linted, carry_out, finds, lint, lint_file, request, single, verdicts};

const COUNTER: &str = "const int[1,9] N = 3; int n; clock x;
    process P() { state a { x <= 1 }; init a; trans a -> a { guard x == 1; assign x = 0, n = (n + 1) % (N + 1); }; }
    system P;";

fn with_spec(spec: &str, request: Request) -> Linted {
    let files = Bundle::default().with("model.xta", COUNTER).with("spec.json", spec);
    carry_out(&Request { spec: Some("spec.json".into()), ..request }, &files)
}

fn specified(spec: &str, words: &str) -> Linted {
    with_spec(spec, request("model.xta", words))
}

fn bounds(more: &str) -> String {
    let check = |bound| format!(r#"{{"type": "invariant", "params": {{"condition": "n <= {bound}"}}}}"#);
    format!(r#"{{{more} "checks": [{}, {}]}}"#, check(2), check(3))
}

fn storing(spec: &str) -> String {
    format!(
        r#"<nta><declaration>const int N = 3; int n;</declaration><template><name>P</name>
        <location id="a"/><location id="b"/><init ref="a"/><transition><source ref="a"/><target ref="b"/>
        <label kind="guard">N > 2</label><label kind="assignment">n = N</label></transition></template>
        <system>system P;</system><queries><query><formula>__spec</formula><comment>
{}</comment></query><query><formula>A[] true</formula></query></queries></nta>"#,
        spec.replace('<', "&lt;")
    )
}

#[test]
fn a_file_has_several_checks_of_one_type() {
    let linted = specified(&bounds(""), "");
    assert_eq!(linted.verdicts(), [Fails, Holds]);
    assert_eq!(linted.answers[1].property, "invariant: condition=n <= 3");
    assert_eq!(specified(&bounds(""), "deadlock").verdicts(), [Holds, Fails, Holds]);
    assert_eq!(specified("{}", "").verdicts(), verdicts(COUNTER, ""));
    let linted = specified(r#"{"checks": [{"type": "bounds"}, {"type": "template-locations"}]}"#, "");
    assert_eq!(linted.findings, ["there is no check named bounds"]);
    assert_eq!(linted.answers[0].property, "locations: every location can be reached");
}

#[test]
fn constants_are_overridden_unless_the_command_line_sets_them() {
    let spec = bounds(r#""constants": {"N": "2"},"#);
    assert_eq!(specified(&spec, "").verdicts(), [Holds, Holds]);
    let set = Request { settings: vec![("N".into(), "4".into())], ..request("model.xta", "") };
    assert_eq!(with_spec(&spec, set).verdicts(), [Fails, Fails]);
}

#[test]
fn what_is_wrong_with_a_specification_has_a_place() {
    for (spec, place) in [
        ("{\n  \"time\": 5\n}", "2:11"),
        ("{\"check\": []}", "1:8"),
        ("", "1:1"),
        (r#"{"time": "soon"}"#, "1:11"),
        (r#"{"constants": {"M": "2"}}"#, "1:22"),
        (r#"{"constants": {"N": "10"}}"#, "1:22"),
        (r#"{"constants": {"N": "{1}"}}"#, "1:22"),
        (r#"{"constants": {"n": "1"}}"#, "1:22"),
        (r#"{"checks": [{"type": "invariant"}]}"#, "1:23"),
        (r#"{"checks": [{"type": "invariant", "params": {"condition": "n < m"}}]}"#, "1:64"),
    ] {
        let linted = specified(spec, "");
        assert!(linted.answers.is_empty(), "{spec}");
        assert_eq!(linted.places[0], format!("spec.json:{place}"), "{spec}: {:?}", linted.errors);
    }
}

#[test]
fn a_specification_survives_being_written() {
    let text = r#"{"constants":{"N":"2"},"time":"9","time_limit_clock":"t","checks":[{"type":"deadlock"}]}"#;
    assert_eq!(serde_json::to_string(&serde_json::from_str::<Spec>(text).unwrap()).unwrap(), text);
}

#[test]
fn a_stored_specification_joins_the_default_checks_and_is_no_query() {
    let usual = lint_file("model.xml", &storing("{}"), "").answers.len();
    let linted = lint_file("model.xml", &storing(&bounds("")), "");
    assert_eq!(linted.verdicts()[usual..], [Fails, Holds]);
    assert_eq!(linted.findings, [""; 0]);
    assert_eq!(lint_file("model.xml", &storing(&bounds("")), "deadlock").verdicts(), [Holds]);
    assert_eq!(lint_file("model.xml", &storing(r#"{"checks": [{"type": "deadlock"}]}"#), "").answers.len(), usual);

    let varied = storing(r#"{"constants": {"N": "2"}, "checks": [{"type": "template-locations"}]}"#);
    let answers = lint_file("model.xml", &varied, "").answers;
    let locations = answers.iter().filter(|answer| answer.property.starts_with("locations"));
    assert_eq!(Vec::from_iter(locations.map(|answer| answer.verdict)), [Holds, Fails]);

    let broken = lint_file("model.xml", &storing("{ checks }"), "");
    assert_eq!((broken.answers.len(), &*broken.places[0]), (usual, "model.xml:5:3"));

    let task = Task::Check { property_files: Vec::new(), properties: Vec::new(), only: Vec::new() };
    let checked = carry_out(&Request::new("model.xml", task), &Bundle::default().with("model.xml", storing("{}")));
    assert_eq!((checked.verdicts(), checked.answers[0].index), (vec![Holds], 2));
}

#[test]
fn nothing_counts_after_the_limit_on_time() {
    let spec = bounds(r#""time": "2","#);
    let linted = specified(&spec, "");
    assert_eq!(linted.verdicts(), [Holds, Holds]);
    assert_eq!(linted.answers[0].assumes.as_deref(), Some("up to time 2"));
    let later = specified(&spec, "time=3");
    assert_eq!(later.verdicts(), [Fails, Holds]);
    assert_eq!(later.answers[0].trace.as_ref().unwrap().columns.len(), 3);
    let overflowing = COUNTER.replace("(n + 1) % (N + 1)", "n + 1");
    assert_eq!(verdicts(&overflowing, "deadlock invariant condition=n<=5 time=5"), [Holds, Holds]);
}

#[test]
fn the_limit_neither_causes_nor_excuses_a_deadlock() {
    let checks = "deadlock timelock invariant-violation";
    let waits = single("clock x;", "a { x <= 9 }", "a -> a { guard x >= 8; assign x = 0; }");
    assert_eq!(verdicts(&waits, &format!("{checks} time=5")), [Holds; 3]);
    let edges = "a -> b { guard x == 5; }, b -> a { guard x > 9; }";
    let stuck = single("clock x;", "a { x <= 5 }, b { x <= 5 }", edges);
    assert_eq!(verdicts(&stuck, &format!("{checks} time=5")), [Fails, Fails, Holds]);
    assert_eq!(verdicts(&stuck, &format!("{checks} time=4")), [Holds; 3]);
    let late = "up to time 4, P.b cannot be reached: a → b is never taken, since the clocks never meet the guards";
    finds(&stuck, "locations time=4", &[late]);
}

#[test]
fn a_send_is_judged_at_once_and_by_every_other_instance() {
    let model = "broadcast chan c; clock x;
        process R(bool hears) { state a, b; init a; trans a -> b { guard hears; sync c?; }; }
        process S() { state a, b; init a; trans a -> b { sync c!; assign x = 0; }; }
        One = R(true); Other = R(false); system One, S, Other;";
    let check = "receivesyncs channel=c template=R";
    assert_eq!(verdicts(model, check), [Fails]);
    assert_eq!(verdicts(&model.replace("false", "true"), check), [Holds]);
    assert_eq!(verdicts(model, &format!("{check} ignore-condition=x<1")), [Holds]);
    let peers = "broadcast chan c; process P(const int[0,1] id) { state a; init a;
        trans a -> a { sync c!; }, a -> a { sync c?; }; } system P;";
    assert_eq!(verdicts(peers, "receivesyncs channel=c template=P"), [Holds]);
}

#[test]
fn a_select_is_taken_for_any_value_and_a_rate_is_no_violation() {
    let model = single("clock x;", "a, b { x' == 0 }", "a -> b { select i : int[0,3]; guard i == 2; }");
    assert_eq!(lint(&model, "edges invariant-violation").findings, [""; 0]);
}
