//! Charts with Yakindu's own meaning as models: checked, and exported.

use fusee::{Bundle, ExportFormat, Request, Task, Verdict};

use crate::support::*;

/// They hold of the chart, and of its export under the same period.
#[track_caller]
fn holds_of_both(chart: &str, period: Option<&str>, properties: &[&str]) -> String {
    proves(&alone(chart), "Chart.sct", properties);
    let text = export(&alone(chart), "Chart.sct", ExportFormat::Gcd);
    let request = Request { period: period.map(String::from), ..checking("Chart.gcd", properties) };
    let (answers, diagnostics) = ask(&alone(chart).with("Chart.gcd", text.clone()), request);
    assert!(
        answers.len() == properties.len() && answers.iter().all(|one| one.verdict == Verdict::Holds),
        "{answers:?}"
    );
    assert_eq!(diagnostics, []);
    text
}

#[test]
fn a_simple_chart_keeps_its_shape_and_means_the_same_as_procedures() {
    let lamp = |reaction| {
        let states =
            [state("Off", reaction, &["press -> On"]), state("On", "entry / raise lit : 7", &["after 250 ms -> Off"])];
        chart(
            "@CycleBased(100) interface: in event press out event lit : integer",
            &[region("main", "-> Off", &states)],
        )
    };
    let properties = ["might eventually main.On", "AG (main.Off -> AX (main.On -> AX AX (main.On and AX main.Off)))"];
    assert!(
        holds_of_both(&lamp(""), Some("100ms"), &properties).contains("transition from Off to On when Default.press")
    );
    assert!(holds_of_both(&lamp("always / true"), Some("100ms"), &properties).contains("procedure"));
}

#[test]
fn a_periodic_timer_loses_no_time() {
    let chart = lone(
        "interface: var ticks : integer var cycles : integer",
        "every 300 ms [cycles < 30] / ticks++ [cycles < 30] / cycles++",
    );
    holds_of_both(&chart, Some("200ms"), &["must always (ticks = cycles * 2 / 3)", "must eventually (ticks = 20)"]);
    let (answers, errors) =
        ask(&alone(&chart), Request { period: Some("150ms".into()), ..checking("Chart.sct", &["must always true"]) });
    assert!(answers.is_empty() && errors[0].message.contains("own pace"), "{errors:?}");
}

#[test]
fn an_event_driven_chart_runs_to_completion() {
    let inner = region("inner", "-> C", &[state("C", "", &["i / x = valueof(i) -> D"]), state("D", "", &[])]);
    let states =
        [state("A", "", &["e / raise i : 5 -> B"]), vertex("State", "B", "", &["after 3 ms / x = 0 -> A"], &[inner])];
    let chart = chart(
        "@EventDriven interface: in event e var x : integer internal: event i : integer",
        &[region("main", "-> A", &states)],
    );
    let properties =
        ["must always not inner.C", "must always (inner.D = (x = 5))", "AG EF main.A", "might eventually inner.D"];
    holds_of_both(&chart, Some("0..1ms"), &properties);
}

#[test]
fn names_and_strings_stay_what_they_are() {
    let states =
        [state("state", "entry / s = \"} */ \\\" region\"", &["type [s != ''] -> a b"]), state("a b", "", &[])];
    let chart = chart("interface: in event type var s : string", &[region("region", "-> state", &states)]);
    holds_of_both(&chart, Some("200ms"), &["might eventually ^region.a_b"]);
}

#[test]
fn a_fault_lies_in_the_chart() {
    let files: Bundle = alone(&lone("interface: var x : integer", "always / x = 1 / x"));
    let fault = ask(&files, checking("Chart.sct", &["must always true"])).0.remove(0).fault.unwrap();
    let excerpt = fault.excerpt.unwrap();
    assert_eq!((fault.file.as_deref(), &excerpt.text[excerpt.start..excerpt.end]), (Some("Chart.sct"), "x = 1 / x"));
}

#[test]
fn lint_is_about_what_was_drawn_even_if_procedures_take_the_steps() {
    let states = [
        state("A", "", &["go / raise next -> B", "go [x > 0] -> A"]),
        state("B", "", &["next -> C"]),
        state("C", "", &["go -> A"]),
    ];
    let drawn = chart(
        "@EventDriven interface: in event go var x : integer internal: event next",
        &[region("main", "-> A", &states)],
    );
    let (answers, findings) = ask(
        &alone(&drawn),
        Request::new(
            "Chart.sct",
            Task::Lint { params: Vec::new(), checks: vec!["states".into(), "transitions".into()] },
        ),
    );
    assert_eq!([answers[0].verdict, answers[1].verdict], [Verdict::Holds, Verdict::Fails]);
    assert_eq!(
        findings.iter().map(|finding| &finding.message).collect::<Vec<_>>(),
        ["the transition A → A never fires"]
    );
}
