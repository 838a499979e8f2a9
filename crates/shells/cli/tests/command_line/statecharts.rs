//! Statecharts on the command line.

use crate::desk::Desk;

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
