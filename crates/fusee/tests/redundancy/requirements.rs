//! Annotations, and the scenarios that they stand for.

use fusee::Verdict::{Error, Fails, Holds};
use fusee::{Answer, Event, Request, Task, Verdict};

use crate::support::{ALL_HIGH, Said, ask, check, files, pairs};

const SINGLE: &str = "[[REQ pattern=ltl viewpoint=VOTER single_failures=G]]";

fn read(text: &str, request: Request) -> Said {
    let task =
        Task::Check { property_files: vec!["macros.txt".into(), "r.txt".into()], properties: vec![], only: vec![] };
    let macros = "#define HIGH(n) (LEVEL_DIV##n > 1)\n#define ALL(P) (P(1) & P(2) & P(3))\n#define OWN(name) name[[viewpoint_division]]";
    ask(&files(&[]).with("macros.txt", macros).with("r.txt", text), &Request { task, ..request })
}

/// The failing divisions and the viewpoint of each scenario with a verdict.
fn having(answer: &Answer, verdict: Verdict) -> Vec<String> {
    let all = answer.scenarios.iter().filter(|scenario| scenario.verdict == Some(verdict));
    all.map(|scenario| format!("{}@{}", scenario.failing, scenario.viewpoint.unwrap_or(0))).collect()
}

#[test]
fn every_viewpoint_that_does_not_fail_is_checked() {
    let said = read(&format!("{SINGLE} LTLSPEC G (ALL(HIGH) -> OWN(TRIP)) --# TRUE"), check("", &[]));
    assert_eq!(
        having(&said.answers[0], Holds),
        ["@1", "@2", "@3", "G=1@2", "G=1@3", "G=2@1", "G=2@3", "G=3@1", "G=3@2"]
    );
    let is_checked = |scenario: &&fusee::ScenarioAnswer| scenario.isomorphic_to.or(scenario.dominated_by).is_none();
    assert_eq!(said.answers[0].scenarios.iter().filter(is_checked).count(), 1);
    assert_eq!(said.answers[0].property, "G (ALL(HIGH) -> OWN(TRIP))");
}

#[test]
fn a_requirement_that_names_a_division_is_not_taken_for_symmetric() {
    let said = read(
        &format!(
            "{SINGLE} LTLSPEC G (HIGH(1) & HIGH(2) -> OWN(TRIP))\n{SINGLE} LTLSPEC G (HIGH(1) -> OWN(SENSOR).HIGH)"
        ),
        check("", &[]),
    );
    assert_eq!(having(&said.answers[0], Fails), ["G=1@2", "G=1@3", "G=2@1", "G=2@3"]);
    assert_eq!(having(&said.answers[1], Holds), ["@1", "G=2@1", "G=3@1"]);
}

#[test]
fn bare_specifications_come_after_the_annotated_ones() {
    let text = format!(
        "LTLSPEC G\n  !TRIP_DIV1\n-- {SINGLE} LTLSPEC FALSE\nDEFINE any := HIGH(1) | HIGH(2) | HIGH(3);\n{SINGLE} LTLSPEC G (OWN(TRIP) -> any)"
    );
    let said = read(&text, check("", &[]));
    assert_eq!((said.verdicts(), having(&said.answers[1], Fails)), (vec![Holds, Fails], vec!["@0".into()]));
}

#[test]
fn an_isolated_unit_gets_any_inputs() {
    let isolated = "[[REQ pattern=isolated viewpoint=VOTER]] LTLSPEC";
    let said = read(
        &format!(
            "{isolated} G (OWN(VOTER).A1 & OWN(VOTER).A2 -> OWN(VOTER).OUT)\n{isolated} G (ALL(HIGH) -> OWN(VOTER).OUT)"
        ),
        check("", &[]),
    );
    assert_eq!(
        (said.verdicts(), having(&said.answers[1], Fails)),
        (vec![Holds, Fails], ["G=all@1", "G=all@2", "G=all@3"].map(String::from).into())
    );
}

#[test]
fn failures_vanish_for_universal_reachability() {
    let said = read(
        "[[REQ pattern=ag_ef viewpoint=VOTER single_failures=G]] CTLSPEC AG EF (OWN(TRIP) & !HIGH(1) & !HIGH(2))",
        check("", &[]),
    );
    assert!(having(&said.answers[0], Holds).is_empty());
    assert!(
        said.answers[0]
            .scenarios
            .iter()
            .all(|scenario| scenario.dominated_by.is_none() && scenario.vanishing != scenario.failing.is_empty())
    );
}

#[test]
fn pins_win_over_the_annotation() {
    let request = Request { settings: pairs("G_FAULT_DIVISION=2"), viewpoint: Some(3), ..check("", &[]) };
    assert_eq!(having(&read(&format!("{SINGLE} LTLSPEC G TRUE"), request).answers[0], Holds), ["@3", "G=2@3"]);
}

#[test]
fn a_bad_annotation_is_an_error_of_its_requirement_alone() {
    for (annotation, words) in [
        ("pattern=ltl viewpoint=VOTER all_failures=G]]", "no scenario"),
        ("pattern=ltl viewpoint=VOTER single_failure=G]]", "did you mean `single_failures`?"),
        ("pattern=ltl viewpoint=V]]", "no unit with the module"),
        ("pattern=ctl viewpoint=VOTER]]", "expected ltl"),
        ("pattern=ltl viewpoint=VOTER", "does not end"),
    ] {
        let said = read(&format!("{SINGLE} LTLSPEC G TRUE\n[[REQ {annotation} LTLSPEC G TRUE"), check("", &[]));
        said.has_error("r.txt", 2, words);
        assert_eq!(said.answers.iter().map(|answer| answer.verdict).collect::<Vec<_>>(), [Holds, Error]);
    }
}

#[test]
fn a_requirement_that_cannot_be_read_from_one_viewpoint_does_not_hold() {
    let said = read(&format!("DEFINE OK_DIV1 := TRUE; OK_DIV2 := TRUE;\n{SINGLE} LTLSPEC G OWN(OK)"), check("", &[]));
    assert_eq!(
        (said.verdicts(), having(&said.answers[0], Error)),
        (vec![Error], ["@3", "G=1@3", "G=2@3"].map(String::from).into())
    );
}

#[test]
fn a_summary_says_what_dominates_what() {
    let system = files(&[]).with("r.txt", format!("{SINGLE} LTLSPEC G ({ALL_HIGH} -> TRIP[[viewpoint_division]])"));
    let said =
        ask(&system, &Request::new("s.conf", Task::Info { count_states: false, property_files: vec!["r.txt".into()] }));
    let [Event::Summary(summary)] = &said.others[..] else { panic!("{said:?}") };
    let scenarios = &summary.scenarios[0].1;
    assert_eq!((scenarios.len(), scenarios[0].dominated_by, scenarios[8].isomorphic_to), (9, Some(3), Some(3)));
}

#[test]
fn the_rest_of_a_wrapped_line_joins_no_other_requirement() {
    read(&format!("LTLSPEC G TRUE\n{SINGLE} LTLSPEC G TRUE\n & G !FAILURE"), check("", &[]))
        .has_error("r.txt", 3, "expected");
}

#[test]
fn a_scenario_without_an_initial_state_dominates_no_other() {
    let said = ask(
        &files(&[(
            "OUT := count(A1, A2, A3) >= 2; OUT_FAULT := FALSE;",
            "OUT := A1; OUT_FAULT := FALSE; INIT A2_FAULT",
        )]),
        &check("G=each", &["G VOTER_DIV3.OUT"]),
    );
    assert_eq!(having(&said.answers[0], Fails), ["G=2@0"]);
}
