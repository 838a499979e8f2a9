//! The last line of defence: runs that prove nothing must be turned down, and the others explained.

use std::path::Path;

use fusee::{Bundle, Value};
use fusee_core::{Diagnostics, Sources};
use fusee_timed::{Claim, End, Evidence, Mismatch, Move, Network, Predicate, Run, Step, Transition, confirm, pumps};
use fusee_uppaal::Meaning;

/// A network of one process with these declarations and this body, and a predicate about it.
fn open(declarations: &str, body: &str, predicate: &str) -> (Network, Predicate) {
    let text = format!("clock x, y; {declarations} process P() {{ {body} }} system P;");
    let (files, mut sources) = (Bundle::default().with("p.xta", text), Sources::default());
    let mut model =
        fusee_uppaal::open(&files, &mut sources, Path::new("p.xta"), &[], &mut Diagnostics::default()).unwrap();
    let file = sources.add("query", &format!("E<> {predicate}"));
    let Meaning::Exact(question) = model.question(&fusee_uppaal::query_argument(&sources, file)).meaning else {
        panic!("{predicate} is not valid")
    };
    (model.network, question.predicates()[0].clone())
}

/// Each step is a delay, and perhaps a colon and the number of an edge: `1/2:0 3`.
fn run(steps: &str) -> Run {
    let step = |text: &str| {
        let mut parts = text.split(':');
        let delay = Value::Text(parts.next().unwrap().into()).to_rational().unwrap();
        let moves = parts.next().map(|edge| vec![Move { process: 0, edge: edge.parse().unwrap(), selected: vec![] }]);
        Step { delay, transition: moves.map(|moves| Transition { moves, choices: vec![] }) }
    };
    steps.split_whitespace().map(step).collect()
}

fn stays((network, within): &(Network, Predicate), steps: &str, end: End) -> Result<Evidence, Mismatch> {
    confirm(network, &run(steps), &Claim::Stays { premise: None, within, end })
}

fn is_invalid(result: Result<Evidence, Mismatch>) -> bool {
    matches!(result, Err(Mismatch::Invalid(_)))
}

const EACH_STEP: End = End::Repeats { first: 0, period: 1 };
const TICKS: &str = "state a {x <= 1}; init a; trans a -> a { guard x >= 1; assign x = 0; };";

#[test]
fn impossible_steps_are_turned_down() {
    let (network, goal) = open("", TICKS, "y >= 2");
    let reaches = |steps| confirm(&network, &run(steps), &Claim::Reaches(&goal));
    assert_eq!(reaches("1/2 1/2:0 1").unwrap().trace.times, [0, 1, 2].map(Value::Int));
    for steps in ["2", "1/2:0 1:0 1", "1:0", "1:1 1", "1:0 -1 2"] {
        assert!(is_invalid(reaches(steps)), "{steps}");
    }
    assert!(is_invalid(confirm(&network, &run("1"), &Claim::Errs(&[&goal], &[]))));
}

#[test]
fn a_delay_cannot_jump_a_gap() {
    let body = "state a; init a;";
    assert!(is_invalid(stays(&open("", body, "x != 1"), "2", End::Idles)));
    assert!(is_invalid(stays(&open("", body, "x <= 1 || x >= 2"), "", End::Stuck)));
    assert!(stays(&open("", body, "x <= 1 || x > 1"), "", End::Idles).is_ok());
    assert!(is_invalid(stays(&open("", TICKS, "true"), "", End::Idles)));
    assert!(is_invalid(stays(&open("", TICKS, "true"), "", End::Stuck)));
}

#[test]
fn a_loop_closes_once_the_clocks_that_matter_agree() {
    let cut = |predicate, steps: &str| {
        stays(&open("", TICKS, predicate), steps, EACH_STEP).map(|found| (found.trace.loop_start, found.run.len()))
    };
    assert_eq!(cut("true", "1:0 1:0"), Ok((Some(0), 1)));
    assert_eq!(cut("y < 100", &"1:0 ".repeat(9)), Err(Mismatch::Open));
    assert_eq!(cut("y < 2 || P.a", &"1:0 ".repeat(9)), Ok((Some(3), 4)));
    assert_eq!(cut("y - x < 100", &"1:0 ".repeat(9)), Err(Mismatch::Open));
}

#[test]
fn a_loop_closes_once_the_variables_that_matter_agree() {
    let cut = |update: &str| {
        let body = format!("state a; init a; trans a -> a {{ assign {update}; }};");
        stays(&open("int[0,9] n; bool b; double d;", &body, "true"), "0:0 0:0 0:0", EACH_STEP)
            .map(|found| found.run.len())
    };
    assert_eq!(cut("b = !b, d = d + 1.0"), Ok(1));
    assert_eq!(cut("n++"), Err(Mismatch::Open));
}

#[test]
fn zeno_loops_and_idling_are_named() {
    let spins = open("", "state a {x < 1}; init a; trans a -> a {};", "true");
    let ending = |case, steps, end| stays(case, steps, end).unwrap().trace.ending.join("\n");
    assert!(ending(&spins, "0:0", EACH_STEP).ends_with("no time passes in it"));
    assert!(ending(&spins, "1/2:0 1/4:0", EACH_STEP).ends_with("so that x never reaches 1"));
    let rests = open("", "state a; init a; trans a -> a {};", "true");
    assert!(ending(&rests, "", End::Idles).contains("P.a has no invariant"));
}

#[test]
fn a_deadlock_says_what_is_in_the_way() {
    let cases = [
        ("state a; init a;", "P has no edge out of a"),
        ("state a; init a; trans a -> a { sync c!; };", "P waits for a partner for c!"),
        ("state a; init a; trans a -> a { guard x <= 1; };", "P can no longer meet x <= 1"),
        ("state a {x <= 3}; init a; trans a -> a { guard x > 3; };", "time is stopped by the invariant x <= 3 of P"),
        ("state a, b {x < 2}; init a; trans a -> b {};", "P cannot go to b without breaking the invariant x < 2"),
    ];
    for (body, wanted) in cases {
        let ending = stays(&open("chan c;", body, "true"), "2", End::Stuck).unwrap().trace.ending.join("\n");
        assert!(ending.contains(wanted), "{ending}");
    }
}

#[test]
fn only_a_repeatable_stretch_pumps_a_clock() {
    let pumped = |body, among, steps: &str| {
        let (network, among) = open("", body, among);
        pumps(&network, &run(steps), network.clocks[1].address, &among, &Default::default())
    };
    assert!(pumped(TICKS, "true", &"1:0 ".repeat(4)));
    assert!(pumped("state a; init a;", "true", ""));
    assert!(pumped("state a, b; urgent b; init a; trans a -> b { guard x > 2; };", "P.b", "4:0"));
    assert!(!pumped(TICKS, "y < 50", &"1:0 ".repeat(9)));
    assert!(!pumped("state a {x <= 9}; init a; trans a -> a {};", "true", &"1:0 ".repeat(9)));
    assert!(!pumped("state a {y' == 0}; init a;", "true", "9"));
}
