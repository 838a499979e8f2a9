//! What no implementation can do is refused by name and place.

use fusee_codegen::{Language, Options};
use fusee_core::Bundle;

use crate::projects::{Project, own_model};
use crate::toolchains::LANGUAGES;

fn chart(declarations: &str, effect: &str) -> String {
    format!(
        "package p statechart Chart [] {{ {declarations} region r {{ initial i state S }}
        transition from i to S transition from S to S when cycle / {effect} }}"
    )
}

/// The reason, and the text at its place.
fn refusal(text: &str, language: Language) -> Option<(String, &str)> {
    let Project { library, top, .. } =
        Project::open("p", &Bundle::default().with("M.gcd", text), "M.gcd".as_ref(), None).unwrap();
    let refusal = fusee_codegen::code(&library, top, &[], language, &Options::default()).err()?;
    Some((refusal.reason, &text[refusal.span.bytes()]))
}

#[test]
fn a_constrained_havoc_and_reals_are_refused() {
    for language in LANGUAGES {
        let text = chart("var x : integer", "havoc x constraint x > 3;");
        let (reason, place) = refusal(&text, language).unwrap();
        assert!(reason.contains("`havoc`") && place.starts_with("havoc x"), "{reason} at {place}");
        assert!(refusal(&chart("var x : [2] decimal", "no operation;"), language).unwrap().0.contains("decimal"));
        assert_eq!(refusal(&chart("var x : integer invariant x < 3", "havoc x;"), language), None);
    }
}

#[test]
fn only_java_has_room_for_any_capacity() {
    let adapter = "adapter Queued(room : integer) of component c : Chart { clock k (rate = 1 s) when k / run queue q (capacity = room) { k } }";
    let text = chart("", "no operation;") + adapter;
    assert_eq!(refusal(&text, Language::Java), None);
    for language in [Language::Rust, Language::C] {
        let (reason, place) = refusal(&text, language).unwrap();
        assert!(reason.contains("--component") && place == "room", "{reason} at {place}");
    }
}

#[test]
fn a_test_cannot_wait_for_less_than_a_tick() {
    let model = own_model("Faults");
    let texts =
        [2000, 1500].map(|amount| format!("@TimeUnit μs trace T of Faults step {{ act {{ elapse {amount} }} }}"));
    let project = Project::of("p", &model, None).with_texts(&model, &[("whole", &texts[0]), ("broken", &texts[1])]);
    let tests = |count| {
        fusee_codegen::tests(&project.library, &project.suites[0][..count], Language::Java, &Options::default())
    };
    assert!(tests(1).unwrap()[0].contents.contains("timer.elapse(2);"));
    assert!(tests(2).unwrap_err().reason.contains("finer"));
}
