//! Verdicts, and what they assume.

use fusee::{Answer, Event, Limits, Request, Task, TraceFormat, Value, Verdict};

use crate::support::{chart, events, outcome, replay};

fn request(property: &str) -> Request {
    Request::new("Model.gcd", Task::Check { property_files: vec![], properties: vec![property.into()], only: vec![] })
}

fn check(model: &str, property: &str) -> Answer {
    outcome(events(model, "", &request(property))).unwrap()
}

fn check_every(period: &str, model: &str, property: &str) -> Answer {
    outcome(events(model, "", &Request { period: Some(period.into()), ..request(property) })).unwrap()
}

fn with_states(rest: &str) -> String {
    chart("", &format!("timeout t  timeout u  region r {{ initial s state A state B state C }} {rest}"))
}

#[test]
fn an_integer_input_has_all_its_values() {
    let model = with_states(
        "transition from s to A transition from A to B when i.n [i.n::v mod 1009 = 77 and i.n::v > 2000000000] / log := i.n::v;",
    );
    let answer = check(&model, "might eventually B");
    let log = answer.trace.unwrap().columns.into_iter().find(|column| column.name == "log").unwrap();
    assert!(matches!(log.at(1), Some(&Value::Int(value)) if value % 1009 == 77 && value > 2_000_000_000));
    assert_eq!(check(&model, "must always log >= 0").verdict, Verdict::Holds);
}

#[test]
fn the_period_decides_which_timeout_wins() {
    let model = with_states(
        "transition from s to A / set t := 10 ms; set u := 11 ms;
        transition (1) from A to C when timeout u  transition from A to B when timeout t",
    );
    let reaches = |period| check_every(period, &model, "might eventually C").verdict;
    assert_eq!(
        ["1ms", "5", "3ms", "1..2ms", "500us"].map(reaches),
        [Verdict::Fails, Verdict::Fails, Verdict::Holds, Verdict::Holds, Verdict::Fails]
    );
    assert_eq!(
        check_every("1..2ms", &model, "must eventually not A").assumes.unwrap(),
        "with 1 to 2 ms between cycles"
    );
}

#[test]
fn without_a_period_time_may_stand_still() {
    let model = with_states("transition from s to A / set t := 2 s; transition from A to B when timeout t");
    let answer = check(&model, "must eventually B");
    assert_eq!(
        (answer.verdict, answer.assumes.unwrap().as_str()),
        (Verdict::Fails, "with 0 to 2000 ms between cycles")
    );
    assert!(answer.notes[0].starts_with("no time passes"));
    assert_eq!(check_every("100ms", &model, "A leads to B").verdict, Verdict::Holds);
    assert_eq!(check_every("1s", &model, "X A and X X B").verdict, Verdict::Holds);
}

#[test]
fn a_computed_timeout_can_expire() {
    let model = with_states(
        "transition from s to A transition from A to B when i.n [i.n::v > 5000] / set t := i.n::v ms; transition from B to C when timeout t",
    );
    assert_eq!(check(&model, "might eventually C").verdict, Verdict::Holds);
}

#[test]
fn a_fault_is_the_answer_unless_a_run_decides() {
    let model = with_states("transition from s to A transition from A to B when i.n / log := i.n::v + 1;");
    let answer = check(&model, "must always not C");
    assert_eq!(
        (answer.verdict, answer.reason.unwrap().as_str()),
        (Verdict::Error, "the result does not fit in a 32-bit integer")
    );
    assert_eq!(check(&model, "must always not B").verdict, Verdict::Fails);
    // It wraps around only on a step that does not exist.
    assert_eq!(check(&model, "might eventually log < -2147483647").verdict, Verdict::Error);
}

#[test]
fn an_assertion_is_checked() {
    let verdict = |bound| {
        let rest = format!(
            "transition from s to A transition from A to A when i.a [log < 5] / log := log + 1; assert(log <= {bound});"
        );
        check(&with_states(&rest), "must always A").verdict
    };
    assert_eq!([4, 5].map(verdict), [Verdict::Error, Verdict::Holds]);
}

#[test]
fn a_counter_without_a_bound_gets_no_proof() {
    let model = with_states("transition from s to A transition from A to A when i.a / log := log + 1;");
    let limits = Limits { timeout: Some(0.3), ..Limits::default() };
    let answer = outcome(events(&model, "", &Request { limits, ..request("must always A") })).unwrap();
    assert_ne!(answer.verdict, Verdict::Holds);
    assert!(answer.fault.unwrap().excerpt.unwrap().text.contains("log + 1"));
}

#[test]
fn a_property_that_has_no_value_is_an_error() {
    let model =
        with_states("transition from s to A / log := 2; transition from A to A when i.a [log > 0] / log := log - 1;");
    assert_eq!(check(&model, "must always 4 div log > 0").reason.unwrap(), "division by zero");
    assert_eq!(check(&model, "must always 4 div (log + 1) > 0").verdict, Verdict::Holds);
}

#[test]
fn a_loop_is_followed_as_far_as_it_can_go() {
    let verdict = |guard| {
        let rest = format!(
            "transition from s to A transition from A to B when i.n [{guard}] / for (k : integer in <+ 1 .. i.n::v +>) {{ log := k; }}"
        );
        check(&with_states(&rest), "must always log <= 12 or log > 1000").verdict
    };
    assert_eq!(["i.n::v <= 12", "i.n::v <= 13"].map(verdict), [Verdict::Holds, Verdict::Fails]);
    let endless = with_states(
        "transition from s to A transition from A to B when i.n / for (k : integer in <+ 1 .. i.n::v +>) { log := k; }",
    );
    assert_eq!(check(&endless, "must always log <= 1000").verdict, Verdict::Unknown);
}

#[test]
fn a_counterexample_has_only_the_inputs_that_matter_and_replays() {
    let model = with_states(
        "transition from s to A transition from A to B when i.b transition from B to C when i.n [i.n::v > 0] / raise o.n(7);",
    );
    let events = events(&model, "", &Request { trace_files: Some(TraceFormat::Get), ..request("must always not C") });
    let saved = events
        .iter()
        .find_map(|event| if let Event::TraceFile { contents, .. } = event { Some(contents) } else { None })
        .unwrap();
    let raised: Vec<&str> = saved.lines().map(str::trim).filter(|line| line.starts_with("raise")).collect();
    assert_eq!(raised, ["raise i.b()", "raise i.n(1)", "raise o.n(7);"]);
    assert_eq!(replay(&model, saved).unwrap().verdict, Verdict::Holds);
}

#[test]
fn instances_can_have_periods_of_their_own() {
    let model = "statechart Count [ port i : requires Link ] { var n : integer
            region r { initial s state A } transition from s to A transition from A to A when cycle [n < 9] / n := n + 1; }
        adapter Ticking of component inner : Count { clock k (rate = 1 ms) when any / run queue q (priority = 1, capacity = 1) { k } }
        async Top [] { component fast : Ticking  component slow : Ticking }";
    let tasks = "import \"Model.gcd\" analysis { component : Top language : UPPAAL constraint : {
        fast : { minimum-orchestrating-period : 2 ms maximum-orchestrating-period : 2 ms }
        slow : { minimum-orchestrating-period : 5 ms maximum-orchestrating-period : 5 ms } } }";
    let verdict = |property| {
        let files = crate::support::files(model, "").with("Tasks.ggen", tasks);
        let request = Request { model: Some("Tasks.ggen".into()), ..request(property) };
        outcome(fusee::collect(&request, &files, &Default::default())).unwrap().verdict
    };
    assert_eq!(verdict("must always (slow.n = 1 imply fast.n >= 2 and fast.n <= 5)"), Verdict::Holds);
    assert_eq!(verdict("might eventually slow.n = 1 and fast.n = 5"), Verdict::Holds);
}

#[test]
fn a_run_that_comes_to_an_end_counts_until_then() {
    let model = with_states(
        "transition from s to A transition from A to B when i.a transition from B to B when cycle / log := log + 1;",
    )
    .replace("timeout t ", "timeout t invariant log < 3 ");
    for property in ["AG not B and AG not C", "G not B", "AG (B imply AX log = 0)", "EF EG B"] {
        assert_eq!(check(&model, property).verdict, Verdict::Fails, "{property}");
    }
    for property in ["EF B and EF log = 2", "G log < 3", "B leads to C", "G (B imply X B)", "not EF EG B"] {
        assert_eq!(check(&model, property).verdict, Verdict::Holds, "{property}");
    }
    assert!(check(&model, "G not B").trace.is_some());
}

#[test]
fn some_run_may_begin_with_any_reset() {
    let model = chart(
        "",
        "region r { initial s choice c state A state B state C }
        transition from s to c transition from c to A transition from c to B transition from A to C when i.a",
    );
    let verdicts = ["EF C", "EF C and EF B", "EF C or EG false", "AG EF C"].map(|one| check(&model, one).verdict);
    assert_eq!(verdicts, [Verdict::Holds, Verdict::Holds, Verdict::Holds, Verdict::Fails]);
}

#[test]
fn an_empty_open_range_does_not_overflow() {
    let model = with_states(
        "transition from s to A transition from A to B when i.n [i.n::v < 3] / for (k : integer in <+ 0 .. i.n::v ->) { log := k; }",
    );
    assert_eq!(check(&model, "must always log <= 1").verdict, Verdict::Holds);
}

#[test]
fn states_are_counted_apart_by_a_variable_that_is_never_zero() {
    let count = |low: i32| {
        let model = with_states(&format!(
            "var x : integer := {low}  transition from s to A  transition from A to A when cycle / x := {low} + 1;"
        ));
        let request = Request::new("Model.gcd", Task::Info { count_states: true, property_files: vec![] });
        let summary = |event| if let Event::Summary(summary) = event { summary.reachable_states } else { None };
        events(&model, "", &request).into_iter().find_map(summary).unwrap()
    };
    assert_eq!(count(-2), count(0));
}

#[test]
fn each_state_of_a_wide_region_has_its_own_transitions() {
    let states: String = (0..41).map(|at| format!("state S{at} ")).collect();
    let step = |at| format!("transition from S{at} to S{} when cycle / log := {at}; ", at * 7 % 41);
    let steps: String = (0..41).map(step).collect();
    let model = chart("", &format!("region r {{ initial s {states} }} transition from s to S1 {steps}"));
    for at in [2, 20, 21, 40] {
        assert_eq!(check(&model, &format!("must always (log = {at} imply S{})", at * 7 % 41)).verdict, Verdict::Holds);
        assert_eq!(check(&model, &format!("might eventually log = {at}")).verdict, Verdict::Holds);
    }
    assert_eq!(check(&model, "might eventually S0").verdict, Verdict::Fails);
}
