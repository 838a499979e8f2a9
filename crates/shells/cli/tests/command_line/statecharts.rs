//! Statecharts on the command line.

use serde_json::json;

use crate::desk::{Desk, assert_has, column};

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

#[test]
fn a_name_that_could_be_two_things_is_neither() {
    let model = "package p const level : integer := 0 const most : integer := 9
        statechart C(most : integer) [] { var level : integer := 7 region r { initial I state F state Never } transition from I to F }
        sync Top [] { component c : C(3) }";
    let desk = Desk::new().with("p.gcd", model).with("lines.gpd", "G not F\nF Never\n");
    assert_has(desk.run("check p.gcd", &["must always level < 5"]).err, "can mean");
    assert_has(desk.run("check p.gcd --component C(3)", &["must always most > 5"]).err, "the parameter most");
    assert_eq!(column(&desk.json("check p.gcd lines.gpd", &[], 1), "verdict"), json!(["fails", "fails"]));
}

fn drawn(regions: &str) -> String {
    format!(
        r#"<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xmlns:sgraph="http://www.yakindu.org/sct/sgraph/2.0.0">
        <sgraph:Statechart name="Chart" specification="@EventDriven interface: in event go">{regions}</sgraph:Statechart></xmi:XMI>"#
    )
}

/// It starts in its first state. Each has an id, a name and contents.
fn region(name: &str, states: &[[&str; 3]]) -> String {
    let entry = format!(
        r#"<vertices xsi:type="sgraph:Entry" xmi:id="to{0}"><outgoingTransitions target="{0}"/></vertices>"#,
        states[0][0]
    );
    let state = |[id, name, inside]: &[&str; 3]| {
        format!(r#"<vertices xsi:type="sgraph:State" xmi:id="{id}" name="{name}">{inside}</vertices>"#)
    };
    format!(r#"<regions name="{name}">{entry}{}</regions>"#, states.iter().map(state).collect::<String>())
}

#[test]
fn no_namesake_of_a_drawn_state_stands_for_the_other() {
    let inner = |id| region("r1", &[[id, "Error", ""]]);
    let nested = drawn(&region("main", &[["a", "Auto", &inner("x")], ["m", "Manual", &inner("y")]]));
    let flat = drawn(&region("main", &[["a", "Error", ""], ["b", "Error", ""]]));
    let desk = Desk::new().with("Nested.sct", &nested).with("Flat.sct", &flat);
    for (file, names) in
        [("Nested", ["r1.Error", "Auto_r1.Error", "Manual_r1.Error"]), ("Flat", ["Error", "Error_1", "Error_2"])]
    {
        let queries = names.map(|name| format!("must always not {name}"));
        let report = desk.json(&format!("check {file}.sct"), &queries.each_ref().map(String::as_str), 2);
        assert_eq!(column(&report, "verdict"), json!(["error", "fails", "holds"]), "{file}");
    }
}

#[test]
fn a_scenario_keeps_the_pace_of_a_drawn_chart() {
    let later = r#"<outgoingTransitions specification="after 1 ms" target="b"/>"#;
    let replay = |time: u32| {
        let scenario = format!(
            "import \"Chart\" trace T of Chart step {{ act {{ elapse {time} schedule component }} assert {{ state self.main.B }} }}"
        );
        let chart = drawn(&region("main", &[["a", "A", later], ["b", "B", ""]]));
        Desk::new().with("Chart.sct", &chart).with("t.get", &scenario).run("replay t.get", &[])
    };
    assert_eq!(replay(1).status, 0);
    assert_has(replay(200).err, "only at its own pace");
}
