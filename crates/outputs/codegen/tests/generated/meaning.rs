//! Each language does what the reference semantics does.

use fusee_codegen::Language;
use fusee_core::Disk;
use fusee_machine::model::Expression;

use crate::projects::{Project, example, own_model, read_scenario};
use crate::toolchains::failing;

const CYCLES: usize = 60;

fn random(name: &str, model: &str, arguments: &[Expression]) -> Project {
    let project = Project::of(name, &own_model(model), None).with_random_runs(arguments, 2, CYCLES).unwrap();
    assert!(project.suites[0].iter().all(|run| run.steps.len() > CYCLES), "a run of {model} goes wrong");
    project
}

/// The test of the faulty crossroads, for the code of this model.
fn crossroads(name: &str, model: &str) -> Project {
    let (library, scenario) = read_scenario(&Disk, &example("BothGreen.get"), Some(&example(model)));
    Project { name: name.into(), library, top: scenario.component, suites: vec![vec![scenario]] }
}

fn scenarios() -> Project {
    let model = own_model("Charts");
    let late =
        "step { act { raise keys.a() schedule component } assert { state self.first.A; variable self.count = 5; } }";
    let counting = "var rounds : integer  var seen : [5] boolean
        step { act { assign rounds := twice(2) - 4 } assert { not seen[rounds]; } }
        cycle { step {
            act { raise keys.a() schedule component raise keys.c() schedule component assign rounds := rounds + 1 }
            assert { variable self.count = 4 + rounds; rounds <= LAST; }
        } }";
    let texts = [
        ("waits", "@AllowedWaiting 0 .. 2 trace T of Annotated(4) step { act { raise keys.a() } assert { state self.first.B; } }".to_owned()),
        ("waits_in_vain", format!("@AllowedWaiting 1 .. 2 trace T of Annotated(4) {late}")),
        ("negative", format!("@NegativeTest trace T of Annotated(4) {late}")),
        ("wrongly_negative", "@NegativeTest trace T of Annotated(4) step { assert { state self.main.Work; } }".into()),
        ("repeats", format!("trace T of Annotated(4) {}", counting.replace("LAST", "2"))),
        ("repeats_too_often", format!("trace T of Annotated(4) {}", counting.replace("LAST", "1"))),
        ("seconds", "@TimeUnit s trace T of Annotated(4000) step { act { elapse 1 schedule component } assert { state self.main.Work; } }
            step { act { elapse 1 schedule component } assert { state self.main.Rest; } }".into()),
    ];
    Project::of("scenarios", &model, Some("Annotated"))
        .with_texts(&model, &texts.each_ref().map(|(name, text)| (*name, &**text)))
}

/// The last child of four gets the fourth turn.
fn with_turns(network: Project) -> Project {
    let text = "trace T of Network
        step { act { raise talk.ask(5) schedule component schedule component schedule component } assert { raise talk.answer(0); } }
        step { act { schedule component } assert { raise talk.answer(5); } }";
    network.with_texts(&own_model("Asynchronous"), &[("turns", text)])
}

const FAULTS: std::ops::RangeInclusive<i32> = 1..=11;

/// The scenarios assert nothing, so only a fault fails them. In C that ends the program, so there each has its own.
fn faults(language: Language) -> Project {
    let model = own_model("Faults");
    let text =
        |number| format!("trace T of Faults step {{ act {{ raise input.number({number}) schedule component }} }}");
    let texts: Vec<_> = [0].into_iter().chain(FAULTS).map(|number| (format!("fault{number}"), text(number))).collect();
    let texts: Vec<_> = texts.iter().map(|(name, text)| (&**name, &**text)).collect();
    let suites = texts.chunks(if language == Language::C { 1 } else { texts.len() });
    suites.fold(Project::of("faults", &model, None), |project, suite| project.with_texts(&model, suite))
}

fn agrees(language: Language) {
    let projects = [
        random("synchronous", "Synchronous", &[Expression::integer(30)]),
        with_turns(random("asynchronous", "Asynchronous", &[])),
        random("names", "Names", &[1, 2].map(Expression::integer)),
        crossroads("faulty", "Crossroads.gcd"),
        crossroads("repaired", "Repaired.gcd"),
        scenarios(),
        faults(language),
    ];
    let failures =
        ["repaired/both_green", "scenarios/waits_in_vain", "scenarios/wrongly_negative", "scenarios/repeats_too_often"];
    let faults = FAULTS.map(|number| format!("faults/fault{number}"));
    assert_eq!(failing(language, &projects), failures.map(String::from).into_iter().chain(faults).collect::<Vec<_>>());
}

#[test]
fn java_agrees_with_the_reference() {
    agrees(Language::Java);
}

#[test]
fn rust_agrees_with_the_reference() {
    agrees(Language::Rust);
}

#[test]
fn c_agrees_with_the_reference() {
    agrees(Language::C);
}
