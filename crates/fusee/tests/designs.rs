//! Requirements on designs, and the traces that test them.

use fusee::{Answer, Bundle, Cancel, Event, GoalStatus, Request, RequirementOptions, Severity, Task, Verdict};
use fusee_core::{Rational, Sources};
use fusee_requirements::reference::{Evaluator, Run};
use fusee_requirements::{Clock, Definitions};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const SCOPES: [&str; 8] =
    ["", "in m", "unless in m", "before m", "after m", "only in m", "only before m", "only after m"];
const CONDITIONS: [&str; 3] = ["", "when c", "whenever c"];
const TIMINGS: [&str; 11] = [
    "immediately",
    "at the next timepoint",
    "finally",
    "always",
    "never",
    "eventually",
    "within 2 ticks",
    "for 2 ticks",
    "after 2 ticks",
    "until s",
    "before s",
];

fn sentences(response: &str) -> Vec<String> {
    let heads = SCOPES.iter().flat_map(|scope| CONDITIONS.map(|condition| format!("{scope} {condition}")));
    heads.flat_map(|head| TIMINGS.map(|timing| format!("{head} it shall {timing} satisfy {response}"))).collect()
}

fn request(model: &str, options: RequirementOptions) -> Request {
    let task = Task::Check { property_files: vec!["r.fretish".into()], properties: vec![], only: vec![] };
    Request { requirements: options, ..Request::new(model, task) }
}

/// The answers in order, and the errors with their hints.
fn ask(request: &Request, model: &str, requirements: &str) -> (Vec<Answer>, String) {
    let files = Bundle::default().with(request.model.clone().unwrap(), model).with("r.fretish", requirements);
    let (mut answers, mut errors) = (Vec::new(), String::new());
    for event in fusee::collect(request, &files, &Cancel::default()) {
        match event {
            Event::Answer(answer) => answers.push(*answer),
            Event::Diagnostic(found) if found.severity == Severity::Error => errors += &format!("{found:?}"),
            _ => {}
        }
    }
    answers.sort_by_key(|answer| answer.index);
    (answers, errors)
}

fn on_smv(model: &str, requirements: &str) -> Vec<Answer> {
    let (answers, errors) = ask(&request("m.smv", Default::default()), &format!("MODULE main {model}"), requirements);
    assert_eq!(errors, "");
    answers
}

fn numbered(sentences: &[impl AsRef<str>]) -> String {
    sentences.iter().enumerate().map(|(number, text)| format!("R{number}: {}\n", text.as_ref().trim())).collect()
}

fn marks(answers: &[Answer]) -> String {
    let mark = |answer: &Answer| match answer.verdict {
        Verdict::Holds if answer.notes.iter().any(|note| note.contains("empty reason")) => '0',
        Verdict::Holds => '+',
        Verdict::Fails => '-',
        _ => '!',
    };
    answers.iter().map(mark).collect()
}

#[test]
fn a_define_that_a_requirement_reads_has_a_value_on_every_run() {
    let check = |start: &str| {
        let model = format!(
            "MODULE main VAR n: 0..3; ASSIGN init(n) := {start}; next(n) := n; DEFINE mean := 6 / n; twice := 2 * n;"
        );
        let sentences = ["it shall always satisfy mean >= 2", "it shall always satisfy twice <= 6"];
        ask(&request("m.smv", Default::default()), &model, &numbered(&sentences))
    };
    let (answers, errors) = check("0..3");
    assert_eq!(marks(&answers), "!+");
    assert!(errors.contains("`mean` has no value at step 0") && !errors.contains("--map"), "{errors}");
    assert_eq!(marks(&check("1..3").0), "++");
}

#[test]
fn a_definition_wins_over_a_signal_that_another_requirement_reads() {
    let requirements = "component one\ninput u: boolean\ninternal a: boolean = u\ninternal b: boolean = !u
R1: the one shall always satisfy a = b\nR2: the two shall always satisfy a = b\n";
    assert_eq!(marks(&on_smv("VAR a: {p, q}; b: {p, q}; u: boolean; ASSIGN a := p; b := p;", requirements)), "-+");
}

#[test]
fn a_design_with_one_run_gets_the_verdict_of_the_future_formula() {
    for (seed, response) in (0..).zip(["r", "r", "r", "r", "persisted(1, r) | preBool(true, s)", "occurs(2, r)"]) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let length = random.random_range(2..9);
        let (mut run, start) = (Run { length, ..Run::default() }, random.random_range(0..length));
        let mut model =
            format!("VAR t : 0..{0}; ASSIGN init(t) := 0; next(t) := t >= {0} ? {start} : t + 1; DEFINE", length - 1);
        for name in ["m", "c", "s", "r"] {
            let values: Vec<bool> = (0..length).map(|_| random.random_bool(0.5)).collect();
            model += &format!(
                " {name} := FALSE{};",
                (0..length).filter(|&t| values[t]).map(|t| format!(" | t = {t}")).collect::<String>()
            );
            run.values.insert(name.into(), values.into_iter().map(|value| Rational::from(u8::from(value))).collect());
        }
        run.loop_start = Some(start);
        let all = sentences(response);
        let answers = on_smv(&model, &numbered(&all));
        assert_eq!(answers.len(), all.len());
        for (text, answer) in all.iter().zip(answers) {
            let mut sources = Sources::default();
            let file = sources.add("sentence", text);
            let formula =
                fusee_fret::requirement(&sources, file).sentence().unwrap().future(Clock::Absent, false).unwrap();
            let holds = Evaluator::new(&run, &Definitions::new(), &formula).holds(&formula, 0).unwrap();
            assert_eq!(
                answer.verdict,
                if holds { Verdict::Holds } else { Verdict::Fails },
                "{text} on {model}: {:?}",
                answer.reason
            );
        }
    }
}

const ECHO: &str = "IVAR ask : boolean; VAR wait : 0..3; state : {idle, busy};
    ASSIGN init(wait) := 0; next(wait) := wait = 0 ? (ask ? 3 : 0) : wait - 1; state := wait = 0 ? idle : busy;";

#[test]
fn deadlines_follow_the_tick() {
    let verdict = |tick: &str, time| {
        let request = request("m.smv", RequirementOptions { tick: Some(tick.into()), ..Default::default() });
        let requirement = format!("R: when state = busy it shall within {time} satisfy state != busy");
        marks(&ask(&request, &format!("MODULE main {ECHO}"), &requirement).0)
    };
    assert_eq!(
        [verdict("10ms", "30 milliseconds"), verdict("10ms", "29 milliseconds"), verdict("1ms", "1 hour")],
        ["+", "-", "+"]
    );
}

#[test]
fn an_empty_proof_says_so() {
    let requirements = [
        "when wait > 3 it shall never satisfy ask",
        "it shall finally satisfy false",
        "it shall always satisfy wait < 0 => ask",
        "while state = busy it shall finally satisfy wait = 1",
    ];
    assert_eq!(marks(&on_smv(ECHO, &numbered(&requirements))), "000+");
}

#[test]
fn assumptions_bind_the_inputs_and_are_listed() {
    let claims = "A: it shall always satisfy state = idle\nB: it shall eventually satisfy state = busy\n";
    let with = |assumption: &str| on_smv(ECHO, &format!("{claims}{assumption}"));
    assert_eq!(marks(&with("")), "--");
    assert_eq!(marks(&with("Assumption1: it shall never satisfy ask")), "+-");
    let answers = with("Assumption1: it shall eventually satisfy ask");
    assert_eq!((marks(&answers).as_str(), answers[1].assumes.as_deref()), ("-+", Some("assuming Assumption1")));
    assert_eq!(marks(&with("Assumption1: it shall never satisfy ask\nAssumption2: it shall satisfy ask")), "00");
    assert_eq!(marks(&with("Assumption1: other shall never satisfy ask")), "--");
    // No run that asks can meet this for ever.
    assert_eq!(marks(&with("Assumption1: when ask it shall within 5 ticks satisfy false")), "+-");
}

#[test]
fn arithmetic_is_exact() {
    let model = "VAR x : -7..7; w : unsigned word[64];";
    let responses = [
        ("x / 2 != 1.5", '-'),
        ("x * x <= 49 & x ^ 2 = x * x", '+'),
        ("x mod 3 >= 0 & x mod 3 < 3 & absInt(x) >= x", '+'),
        ("w + 1 > w & w * 0.1 >= 0", '+'),
        ("maxInt(x, 2) - minInt(x, 2) < 9", '-'),
        ("x - preInt(0, x) <= 14", '+'),
        ("x - preInt(0, x) < 14", '-'),
    ];
    let requirements = numbered(&responses.map(|(response, _)| format!("it shall always satisfy {response}")));
    assert_eq!(marks(&on_smv(model, &requirements)), responses.map(|(_, mark)| mark).iter().collect::<String>());
}

#[test]
fn a_name_is_matched_or_mapped() {
    let (model, requirement) =
        (format!("MODULE main {ECHO}"), "R: whenever asks & wait = 0 it shall at the next timepoint satisfy wait = 3");
    let (answers, errors) = ask(&request("m.smv", Default::default()), &model, requirement);
    assert!(marks(&answers) == "!" && errors.contains("did you mean `ask`"), "{errors}");
    let mapped = RequirementOptions { map: vec![("asks".into(), "ask & state = idle".into())], ..Default::default() };
    assert_eq!(marks(&ask(&request("m.smv", mapped), &model, requirement).0), "+");
}

const HEATER: &str = "package heater type Level : enum { LOW, HIGH }
    interface Panel { in event on  in event aim(degrees : integer)  out event done }
    statechart Heater [ port panel : provides Panel ] { var goal : integer  var level : Level  timeout t
        region r { initial s state Off state On { entry / set t := 30 ms; level := Level::HIGH; } }
        transition from s to Off
        transition (1) from Off to On when panel.on
        transition from Off to Off when panel.aim / goal := panel.aim::degrees + 1;
        transition from On to Off when timeout t / raise panel.done; level := Level::LOW; }";

#[test]
fn a_step_of_a_statechart_has_its_inputs_and_what_they_cause() {
    let check = |period: &str, requirements: &str| {
        let request = Request { period: Some(period.into()), ..request("m.gcd", Default::default()) };
        let (answers, errors) = ask(&request, HEATER, requirements);
        assert_eq!(errors, "");
        marks(&answers)
    };
    let requirements = numbered(&[
        "it shall immediately satisfy Off & !panel.on",
        "whenever panel.on & preBool(true, Off) it shall immediately satisfy On & level = HIGH",
        "when On it shall within 30 milliseconds satisfy panel.done",
        "when On it shall within 29 milliseconds satisfy panel.done",
        "it shall eventually satisfy On",
        "when On it shall eventually satisfy Off",
    ]);
    let calm = "assumption: it shall always satisfy panel.aim.degrees < 100";
    assert_eq!(check("10ms", &format!("{requirements}{calm}")), "+++--+");
    assert_eq!(check("20ms", &format!("{requirements}{calm}")), "++---+");
    // Without the assumption, the goal can overflow.
    assert_eq!(check("10ms", &requirements), "!!!--!");
}

#[test]
fn generated_traces_get_the_verdicts_that_they_expect() {
    let mut all: Vec<String> = sentences("r & x > 2.5").into_iter().step_by(7).collect();
    all.push("it shall always satisfy r | !r".into());
    let files = Bundle::default().with("r.fretish", numbered(&all));
    let task =
        Task::GenerateTests { language: None, traces: vec![], criteria: vec![], destination: Default::default() };
    let events = fusee::collect(&Request::new("r.fretish", task), &files, &Cancel::default());
    let Some(Event::Suite(suite)) = events.iter().find(|event| matches!(event, Event::Suite(_))) else {
        panic!("{events:?}")
    };
    let status = |text: String| &suite.goals.iter().find(|goal| goal.goal == text).unwrap().status;
    assert_eq!(*status(format!("R{} is violated", all.len() - 1)), GoalStatus::Unreachable);
    assert!(matches!(status("R0 is violated because of x > 2.5".into()), GoalStatus::Covered { .. }));
    assert!(!suite.goals.iter().any(|goal| matches!(goal.status, GoalStatus::Unknown { .. })));

    let Some(Event::Files(written)) = events.last() else { panic!("{events:?}") };
    let stories: Vec<serde_json::Value> = serde_json::from_str(&written[0].contents).unwrap();
    let task = Task::Monitor { properties: vec![], traces: vec!["t.json".into()], only: vec![], steps: None };
    let files = files.with("t.json", written[0].contents.clone());
    let events = fusee::collect(&Request::new("r.fretish", task), &files, &Cancel::default());
    let answers: Vec<_> = events
        .into_iter()
        .filter_map(|event| if let Event::Answer(answer) = event { Some(*answer) } else { None })
        .collect();
    assert!(answers.iter().all(|answer| answer.verdict != Verdict::Error));
    for story in stories {
        let [id, link] = [&story["traceID"], &story["traceLinkedRequirementIDs"][0]].map(|text| text.as_str().unwrap());
        let is_it = |answer: &&Answer| {
            answer.property.starts_with(&format!("{link}:")) && answer.log.as_ref().unwrap().contains(id)
        };
        let holds = story["traceDescription"].as_str().unwrap().starts_with("expect: holds");
        assert_eq!(answers.iter().find(is_it).unwrap().verdict == Verdict::Holds, holds, "{id}");
    }
}
