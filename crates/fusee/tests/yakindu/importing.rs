//! Charts under Gamma's rules, and beside `.gcd` files.

use fusee::{Bundle, ExportFormat, Severity};

use crate::support::*;

const GENERATOR: &str = "import \"Parts/Signals\" import external \"Chart.sct\"
    statechart { statechart : Chart mappings { map In = Button as required { map go = press } map Out = Lamp as provided } }";
const SYSTEM: &str = "package system import \"Parts/Signals.gcd\" import \"Chart.gcd\"
    sync System [ port button : requires Button ] { component lamp : Chart bind button -> lamp.In }";

fn lamp(event: &str, time: &str) -> String {
    let states = [
        state("Off", "", &[&format!("In.{event} [valueof(In.{event}) > 2] -> On")]),
        state("On", &format!("entry / raise Out.lit In.{event} / count = 1"), &[&format!("after {time} -> Off")]),
    ];
    let text =
        format!("interface In: in event {event} : integer interface Out: out event lit internal: var count : integer");
    chart(&text, &[region("main", "-> Off", &states)])
}

fn project(lamp: &str) -> Bundle {
    let signals = chart("interface Button: out event press : integer interface Lamp: out event lit", &[]);
    alone(lamp).with("Parts/Signals.sct", signals).with("System.gcd", SYSTEM)
}

#[test]
fn an_import_compiles_the_chart_through_its_mapping() {
    let files = project(&lamp("go", "1 s")).with("Chart.ggen", GENERATOR);
    proves(&files, "System.gcd", &["might eventually (lamp.On and lamp.count = 1)"]);
    for model in ["Chart.sct", "Chart.ggen"] {
        proves(&files, model, &["might eventually main.On"]);
        assert!(export(&files, model, ExportFormat::Gcd).contains("when In.press [In.press::pressValue > 2]"));
    }
}

#[test]
fn a_mapping_that_does_not_fit_is_an_error_in_its_file() {
    let files = project(&lamp("go", "1 s")).with("Chart.ggen", GENERATOR.replace("as required", "as provided"));
    let error = findings(&files, "System.gcd").remove(0);
    assert_eq!((error.file.as_deref(), error.line), (Some("Chart.ggen"), Some(2)));
    assert!(error.message.contains("goes the other way"), "{}", error.message);
}

#[test]
fn a_draft_maps_the_interfaces_that_fit() {
    let files = project(&lamp("press", "1 s"));
    let draft = export(&files, "Chart.sct", ExportFormat::Ggen);
    assert!(draft.contains("map In = Button as required") && draft.contains("map Out = Lamp as provided"), "{draft}");
    proves(&files.with("Chart.ggen", draft), "System.gcd", &["might eventually lamp.On"]);
}

#[test]
fn the_text_wins_and_a_difference_is_told() {
    let files = project(&lamp("go", "1 s")).with("Chart.ggen", GENERATOR);
    let text = export(&files, "Chart.sct", ExportFormat::Gcd);
    let restyled =
        text.replace("OnTimeout", "Fade").replace("Entry", "Start").replace("1 s", "1000 ms").replace("    ", "\t");
    assert_eq!(findings(&files.clone().with("Chart.gcd", restyled), "System.gcd"), []);
    for (old, new, part) in [
        ("1 s", "2 s", "transitions from `On`"),
        ("> 2", "> 3", "transitions from `Off`"),
        ("raise Out.lit;", "", "state `On`"),
    ] {
        let found = findings(&files.clone().with("Chart.gcd", text.replace(old, new)), "System.gcd");
        assert!(
            matches!(&found[..], [one] if one.severity == Severity::Warning && one.message.contains(part)),
            "{found:?}"
        );
    }
    proves(
        &files.with("Chart.gcd", text.replace("count := 1", "count := 2")),
        "System.gcd",
        &["might eventually (lamp.count = 2)"],
    );
}
