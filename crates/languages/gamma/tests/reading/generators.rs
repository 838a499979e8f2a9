use std::path::PathBuf;

use fusee_core::{Bundle, Severity};
use fusee_gamma::{Inquiry, Purpose, Study, TestLanguage};
use fusee_machine::model::*;

use crate::{assert_errors, inquiry, project, sound, study};

const TESTS: Purpose = Purpose::Tests { has_goals: false };
const MS: i64 = 1_000_000;

const BLOCK: &str = r#"package block import "Lamp"
    const SLOW : integer := 20
    async Block [] { component left : Flat  component right : Flat }"#;

fn files(tasks: &str) -> Bundle {
    let text =
        format!("import \"Block.gcd\" import \"NotYetGenerated.gcd\" import trace \"/work/trace/Lit.get\"\n{tasks}");
    project().with("work/model/Block.gcd", BLOCK).with("work/model/Tasks.ggen", text)
}

fn tasks(purpose: Purpose) -> Inquiry<'static> {
    inquiry("work/model/Tasks.ggen", purpose)
}

fn period(least: &str, most: &str) -> String {
    format!("minimum-orchestrating-period : {least} maximum-orchestrating-period : {most}")
}

fn top(study: &Study<TestLanguage>) -> (&str, Vec<ExpressionKind>) {
    let (top, arguments) = study.top.clone().unwrap();
    (&study.library.components[top].name.text, arguments.into_iter().map(|argument| argument.kind).collect())
}

#[test]
fn an_analysis_gives_the_component_and_the_period_in_each_dialect() {
    let bounds = period("SLOW + 1 ms", "2 s");
    for form in
        [bounds.clone(), format!("constraint : {{ {bounds} }}"), format!("constraint : {{ top : {{ {bounds} }} }}")]
    {
        let files =
            files(&format!("analysis {{ component : Lamp(3) language : XSTS-UPPAAL {form} optimize : false }}"));
        let (opened, diagnostics) = study(&files, tasks(Purpose::Run));
        let opened = opened.unwrap();
        assert_eq!(top(&opened), ("Lamp", vec![ExpressionKind::Integer(3)]));
        assert_eq!(opened.timing, Timing::Periodic(Period { least: 21 * MS, most: 2000 * MS }));
        assert!(diagnostics.iter().all(|one| !one.file.as_ref().unwrap().ends_with("ggen")), "{diagnostics:?}");
    }
}

#[test]
fn only_instances_of_an_async_composite_have_their_own_periods() {
    let analysis = |component, instance| {
        files(&format!(
            "analysis {{ component : {component} constraint : {{ {instance} : {{ {} }} }} }}",
            period("1 ms", "2 ms")
        ))
    };
    let timing = sound(study(&analysis("Block", "right"), tasks(Purpose::Run))).timing;
    assert_eq!(timing, Timing::PerInstance(vec![(vec![1], Period { least: MS, most: 2 * MS })]));
    assert_errors(study(&analysis("Room", "lamp"), tasks(Purpose::Run)), &["periods of their own"]);
    assert_errors(study(&analysis("Block", "rigth"), tasks(Purpose::Run)), &["did you mean `right`"]);
}

#[test]
fn options_replace_what_the_file_says() {
    let files =
        files(&format!("analysis {{ component : Room {} }} analysis {{ component : Lamp(3) }}", period("1 s", "1 s")));
    let with = |component, period| study(&files, Inquiry { component, period, ..tasks(Purpose::Run) });
    let warns = |component| with(component, None).1.iter().any(|one| one.code == "several-analyses");
    assert_eq!((top(&sound(with(None, None))).0, warns(None), warns(Some("Lamp"))), ("Room", true, false));
    assert_eq!(sound(with(Some("Lamp"), None)).timing, Timing::Free);
    assert_eq!(top(&sound(with(Some("Lamp"), None))).1, [ExpressionKind::Integer(3)]);
    assert_eq!(top(&sound(with(Some("Lamp(-4)"), None))).1, [ExpressionKind::Integer(-4)]);
    for (text, least, most) in [("7", 7, 7), ("10..20ms", 10, 20), ("1..2s", 1000, 2000), ("5ms .. 0.5 s", 5, 500)] {
        assert_eq!(
            sound(with(None, Some(text))).timing,
            Timing::Periodic(Period { least: least * MS, most: most * MS })
        );
    }
    for (text, words) in
        [("2..1", "longer than"), ("-1", "a time such as"), ("3 min", "expected"), ("9999999999h", "too long")]
    {
        assert_errors(with(None, Some(text)), &[words]);
    }
}

#[test]
fn criteria_come_with_their_parts() {
    let files = files(
        "analysis { component : Block state-coverage { include : [left -> room] }
            interaction-coverage { receiver-coverage-criterion : events port-include : [right.button]
                state-exclude : [left -> lamp.main.On] transition-exclude : [right -> room -> lamp.lit] }
            dataflow-coverage { coverage-criterion : all-p-use variable-include : [left -> lamp.presses] } }",
    );
    let part = |instance: &[usize], member| Part { instance: instance.into(), member };
    let wanted = [
        Coverage { include: vec![part(&[0, 0], None)], ..Criterion::State.into() },
        Coverage {
            criterion: Criterion::Interaction { sender: Grain::Every, receiver: Grain::Events },
            include: vec![part(&[1], Some(Member::Port(0)))],
            exclude: vec![part(&[0, 0, 0], Some(Member::State(2))), part(&[1, 0, 0], Some(Member::Transition(1)))],
        },
        Coverage {
            include: vec![part(&[0, 0, 0], Some(Member::Variable(0)))],
            ..Criterion::DataFlow(Flow::AllPredicateUses).into()
        },
    ];
    assert_eq!(sound(study(&files, tasks(TESTS))).coverage, wanted);
}

#[test]
fn folders_are_relative_to_the_project() {
    let tasks_text = r#"code { component : Room language : java folder : "/made" }
        analysis { component : Room file : "R" }
        verification { file : "R.xml" test-language : C trace-folder : "runs" timeout : 5 s }
        test { trace : Lit }"#;
    let files = files(tasks_text).with("work/trace/Lit.get", "import \"Lamp\" trace Lit of Room step { }");
    let outputs = sound(study(&files, tasks(TESTS))).outputs;
    let folders = [outputs.code_folder, outputs.test_folder, outputs.trace_folder].map(Option::unwrap);
    assert_eq!(folders, ["work/made", "work/test-gen", "work/runs"].map(PathBuf::from));
    assert_eq!((outputs.test_language, outputs.package), (Some(TestLanguage::C), Some("work".into())));
    assert_eq!(outputs.traces, [PathBuf::from("work/trace/Lit.get")]);
    assert_errors(
        study(&self::files("code { component : Room folder : \"../..\" }"), tasks(Purpose::Code)),
        &["out of the project"],
    );
    let named = Bundle::default().with("My-Lab.2.new/model/A.gcd", "package a");
    let package = sound(study(&named, inquiry("My-Lab.2.new/model/A.gcd", Purpose::Code))).outputs.package;
    assert_eq!(package.unwrap(), "my_lab._2.new");
}

#[test]
fn a_verification_finds_its_analysis_and_its_properties() {
    let verification =
        "verification { file : \"Block.xsts\" property-file : \".Block.gpd\" property-file : \"Two.gpd\" }";
    let files = files("analysis { component : Block property-file : \"One.gpd\" }")
        .with("work/model/One.gpd", "EF left.lamp.On")
        .with("work/model/Two.gpd", "EF right.lamp.On")
        .with("work/model/.Block.gpd", "EF generated")
        .with("work/model/Alone.ggen", verification)
        .with("work/All.ggen", "include \"model/Tasks.ggen\" include \"model/Alone.ggen\" include \"All.ggen\"");
    for model in ["work/model/Alone.ggen", "work/All.ggen"] {
        let properties = sound(study(&files, inquiry(model, Purpose::Check))).properties;
        assert_eq!(properties.iter().map(|one| &one.text).collect::<Vec<_>>(), ["EF left.lamp.On", "EF right.lamp.On"]);
    }
}

#[test]
fn a_refusal_is_an_error_only_where_it_is_needed() {
    let severity = |text: &str, purpose| {
        let (_, diagnostics) = study(&files(text), tasks(purpose));
        diagnostics.into_iter().find(|one| one.code == "unsupported" && one.line == Some(2)).unwrap().severity
    };
    let mutation = "model-mutation { component : Room nested { } }";
    assert_eq!(severity(mutation, Purpose::Describe), Severity::Error);
    assert_eq!(severity(&format!("{mutation} code {{ component : Room }}"), Purpose::Code), Severity::Warning);
    for (entry, needs, spares) in
        [("trap-state-coverage", TESTS, Purpose::Check), ("initial-state : \"S.gpd\"", Purpose::Check, Purpose::Code)]
    {
        let text = format!("analysis {{ component : Room {entry} }}");
        assert_eq!([needs, spares].map(|purpose| severity(&text, purpose)), [Severity::Error, Severity::Warning]);
    }
}

#[test]
fn slips_are_told() {
    for (text, words) in [
        ("analisys { }", "did you mean `analysis`"),
        ("analysis { component : Room constraints : { } }", "did you mean `constraint`"),
        ("analysis { component : Room states-coverage }", "did you mean `state-coverage`"),
        ("analysis { language : Theta }", "names no component"),
        ("analysis { component : Room component : Flat }", "a second `component`"),
        ("analysis { component : Room", "expected `}`"),
        ("", "no task"),
    ] {
        assert_errors(study(&files(text), tasks(Purpose::Run)), &[words]);
    }
}
