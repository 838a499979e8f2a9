//! Replays and simulations as a whole.

use std::path::Path;

use fusee::{Cancel, Disk, Event, Instruction, Request, Task, Value, Verdict};

use crate::support::{chart, events, outcome, replay, scenario};

fn counter() -> String {
    chart(
        "",
        "region r { initial s state A } transition from s to A transition from A to A when cycle / log := log + 1;",
    )
}

fn verdict(scenario: &str) -> Verdict {
    replay(&counter(), scenario).unwrap().verdict
}

#[test]
fn both_lights_turn_green_only_at_the_faulty_crossroads() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/crossroads");
    let on = |model| {
        let request = Request::new(folder.join(model), Task::Replay { trace: folder.join("BothGreen.get") });
        outcome(fusee::collect(&request, &Disk, &Cancel::default())).unwrap().verdict
    };
    assert_eq!([on("Crossroads.gcd"), on("Repaired.gcd")], [Verdict::Holds, Verdict::Fails]);
}

#[test]
fn a_failure_names_the_assertion_and_what_happened() {
    let answer = replay(&counter(), &scenario("", &["go", "elapse 5 go => variable self.log = 3;"])).unwrap();
    let (reason, trace) = (answer.reason.unwrap(), answer.trace.unwrap());
    assert_eq!(reason, "step 2 of the scenario expects `variable self.log = 3` (line 3)");
    assert_eq!(trace.ending, ["instead, log is 2"]);
    assert_eq!(trace.times, [0, 0, 5].map(Value::Int));
}

#[test]
fn a_negative_test_must_fail() {
    assert_eq!(verdict(&scenario("@NegativeTest", &["go => variable self.log = 2;"])), Verdict::Holds);
    assert_eq!(verdict(&scenario("@NegativeTest", &["go => variable self.log = 1;"])), Verdict::Fails);
}

#[test]
fn assertions_may_wait() {
    let waits_for = |log| verdict(&scenario("@AllowedWaiting 1 .. 2", &[&format!("go => variable self.log = {log};")]));
    assert_eq!([1, 2, 3, 4].map(waits_for), [Verdict::Fails, Verdict::Holds, Verdict::Holds, Verdict::Fails]);
}

#[test]
fn a_cycle_runs_twice() {
    let with_bound = |bound| {
        let cycle =
            format!("cycle {{ step {{ act {{ schedule component }} assert {{ variable self.log <= {bound}; }} }} }}");
        verdict(&(scenario("", &["reset"]) + &cycle))
    };
    assert_eq!([1, 2].map(with_bound), [Verdict::Fails, Verdict::Holds]);
}

#[test]
fn a_simulation_follows_its_seed_and_takes_arguments() {
    let model = "statechart Top(k : integer) [ port i : requires Link ] { var last : integer := k
        region r { initial s state A } transition from s to A transition from A to A when i.n / last := i.n::v; }";
    let run = |seed| {
        let request = Request::new("Model.gcd", Task::Simulate { script: vec![Instruction::Random(30)] });
        let events = events(model, "", &Request { seed, component: Some("Top(7)".into()), ..request });
        events
            .into_iter()
            .find_map(|event| if let Event::Run { trace, .. } = event { Some(trace) } else { None })
            .unwrap()
    };
    let trace = run(1);
    assert_eq!(trace.steps(), 30);
    assert_eq!(trace.columns.iter().find(|column| column.name == "last").unwrap().at(0), Some(&Value::Int(7)));
    assert!(trace == run(1) && trace != run(2));
}

#[test]
fn a_simulation_can_be_steered_within_its_period() {
    let model = chart(
        "",
        "region r { initial s state A } transition from s to A transition from A to A when i.n / log := i.n::v;",
    );
    let run = |wait: &str| {
        let script = vec![
            Instruction::Random(2),
            Instruction::Set(vec![("i.n".into(), "42".into()), ("wait".into(), wait.into())]),
        ];
        let request = Request { period: Some("5..7ms".into()), ..Request::new("Model.gcd", Task::Simulate { script }) };
        events(&model, "", &request)
            .into_iter()
            .find_map(|event| if let Event::Run { trace, .. } = event { Some(trace) } else { None })
    };
    let trace = run("6").unwrap();
    assert_eq!(trace.columns.iter().find(|column| column.name == "log").unwrap().at(3), Some(&Value::Int(42)));
    assert!(matches!(trace.times[3], Value::Int(16..=20)));
    assert_eq!(run("8"), None);
}
