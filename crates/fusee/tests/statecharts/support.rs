//! Small models, and a short way to write their scenarios.

use fusee::{Answer, Bundle, Cancel, Event, Request, Severity, Task, Verdict};

const INTERFACES: &str = "package interfaces
    interface Link { out event a  out event b  out event n(v : integer)  out persistent event kept(v : integer) }
    interface Paint { out event with(c : Colour)  out event done }
    interface Echo { internal event again }
    type Pair : record { x : integer, y : [2] boolean }
    type Colour : enum { RED, GREEN }";

/// A statechart `Top`, in which `note` appends a digit to `log`.
pub fn chart(annotations: &str, body: &str) -> String {
    format!(
        "{annotations} statechart Top [ port i : requires Link  port o : provides Link  port e : provides Echo ] {{
            var log : integer
            {body}
            procedure note(digit : integer) : void {{ log := log * 10 + digit; }}
        }}"
    )
}

/// Each line is a step, `acts => assertions`, in which `go` is a cycle.
pub fn scenario(annotations: &str, lines: &[&str]) -> String {
    let step = |line: &&str| {
        let (acts, assertions) = line.split_once("=>").unwrap_or((line, ""));
        format!("step {{ act {{ {} }} assert {{ {assertions} }} }}\n", acts.replace("go", "schedule component"))
    };
    format!("import \"Model\" {annotations} trace Test of Top\n{}", lines.iter().map(step).collect::<String>())
}

pub fn files(model: &str, scenario: &str) -> Bundle {
    let model = format!("package model import \"Interfaces\" {model}");
    Bundle::default().with("Interfaces.gcd", INTERFACES).with("Model.gcd", model).with("Test.get", scenario)
}

pub fn events(model: &str, scenario: &str, request: &Request) -> Vec<Event> {
    fusee::collect(request, &files(model, scenario), &Cancel::default())
}

/// The answer, or else the first error.
pub fn outcome(events: Vec<Event>) -> Result<Answer, String> {
    let conclusion = |event| match event {
        Event::Answer(answer) => Some(Ok(*answer)),
        Event::Diagnostic(found) if found.severity == Severity::Error => Some(Err(found.message)),
        _ => None,
    };
    events.into_iter().find_map(conclusion).expect("a replay answers")
}

pub fn replay(model: &str, scenario: &str) -> Result<Answer, String> {
    outcome(events(model, scenario, &Request::new("Model.gcd", Task::Replay { trace: "Test.get".into() })))
}

#[track_caller]
pub fn expect(verdict: Verdict, model: &str, lines: &[&str]) -> String {
    let answer = replay(model, &scenario("", lines)).unwrap();
    assert_eq!(answer.verdict, verdict, "{:?} {:?}", answer.reason, answer.trace.map(|trace| trace.ending));
    answer.reason.unwrap_or_default()
}

#[track_caller]
pub fn passes(model: &str, lines: &[&str]) {
    expect(Verdict::Holds, model, lines);
}

/// The logs among the candidates that these acts can lead to.
pub fn possible_logs(model: &str, acts: &str, candidates: &[i32]) -> Vec<i32> {
    let is_possible = |log: &i32| {
        let line = format!("{acts} => variable self.log = {log};");
        replay(model, &scenario("", &[&line])).unwrap().verdict == Verdict::Holds
    };
    candidates.iter().copied().filter(is_possible).collect()
}
