//! Statecharts on the command line.

use crate::desk::{Desk, assert_has};

#[test]
fn a_scenario_finds_its_model_or_is_given_one() {
    let desk = Desk::new();
    assert_eq!(desk.run("replay crossroads/BothGreen.get", &[]).status, 0);
    let repaired = desk.run("replay crossroads/BothGreen.get crossroads/Repaired.gcd", &[]);
    assert_eq!(repaired.status, 1);
    assert!(repaired.out.contains("instead, sideLight.colour is in Red"), "{}", repaired.out);
}

#[test]
fn a_component_can_be_simulated_alone() {
    let desk = Desk::new();
    let done = desk.run("simulate crossroads/Crossroads.gcd --component Light --save-trace run.csv", &[]);
    assert_eq!(done.status, 0, "{}", done.err);
    assert!(desk.read("run.csv").contains("cycle: Light"));
    assert_eq!(desk.run("simulate crossroads/Crossroads.gcd --component Tram", &[]).status, 2);
    assert_eq!(desk.run("simulate arbiter.smv --component Light", &[]).status, 2);
}

#[test]
fn a_counterexample_is_saved_where_it_finds_its_model() {
    let desk = Desk::new();
    std::fs::create_dir(desk.0.path().join("runs")).unwrap();
    let report =
        desk.json("check crossroads/Crossroads.gcd --only 1 --period 1s --save-trace runs/Accident.get", &[], 1);
    assert_eq!(report["results"][0]["assumes"], "with 1000 ms between cycles");
    assert_eq!(desk.run("replay runs/Accident.get", &[]).status, 0);
    assert_eq!(desk.run("replay runs/Accident.get crossroads/Repaired.gcd", &[]).status, 1);
    assert_eq!(desk.run("check crossroads/Repaired.gcd", &[]).status, 0);
}

#[test]
fn the_monitor_raises_its_alarm_only_at_the_faulty_crossroads() {
    let (desk, property) = (Desk::new(), ["must always not error.conflict"]);
    assert_eq!(desk.run("check crossroads/Monitored.gcd", &property).status, 0);
    let faulty = desk.read("crossroads/Monitored.gcd").replace("\"Repaired\"", "\"Crossroads\"");
    let done =
        desk.with("crossroads/Monitored.gcd", &faulty).run("check crossroads/Monitored.gcd --period 100ms", &property);
    assert_has(&done.out, "now error.conflict is raised");
    assert_has(&done.out, "in which nothing happens");
}

#[test]
fn a_smaller_suite_replaces_a_larger_one_but_no_edited_file() {
    let model = |states: &[&str]| {
        let ways: String = states
            .iter()
            .map(|state| format!("transition from Start to {state} when i.n [i.n::v = {}] ", state.len()))
            .collect();
        let states: String = states.iter().map(|state| format!("state {state} ")).collect();
        format!(
            "package fan import \"Link\" statechart Fan [ port i : requires Link ] {{
            region r {{ initial s state Start {states} }} transition from s to Start {ways} }}"
        )
    };
    let desk = Desk::new()
        .with("Link.gcd", "package link interface Link { out event n(v : integer) }")
        .with("Fan.gcd", &model(&["A", "BB", "CCC"]));
    let generate = "generate tests Fan.gcd --cover state --language c";
    assert_eq!(desk.json(generate, &[], 0)["suite"]["tests"], 3);
    let edited = desk.read("trace/FanState3.get") + "// mine\n";
    let desk = desk.with("trace/FanState3.get", &edited).with("Fan.gcd", &model(&["A"]));
    assert_has(desk.run(generate, &[]).out, "removed trace/FanState2.get");
    assert_eq!(desk.read("trace/FanState3.get"), edited);
    let desk = desk.with("trace/FanState1.get", &edited);
    let refused = desk.run(generate, &[]);
    assert_eq!((refused.status, desk.read("trace/FanState1.get")), (2, edited));
    assert_has(refused.err, "nothing is written");
}
