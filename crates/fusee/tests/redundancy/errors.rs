//! Each mistake in a configuration is reported on its line, before anything is checked.

use fusee::Request;

use crate::support::{ask, check, files, pairs};

#[track_caller]
fn refused(changes: &[(&str, &str)], line: usize, words: &str) {
    let said = ask(&files(changes), &check("", &["G TRUE"]));
    said.has_error("s.conf", line, words);
    assert!(said.answers.is_empty());
}

#[test]
fn mistakes_within_a_line() {
    refused(&[("max_delay=0", "max_delay=${LAG}")], 4, "--set LAG=");
    refused(&[("failing_division=NA", "failing_division=${WHICH}")], 1, "WHICH has no value");
    refused(&[("filename=units.smv", "filename=unit.smv")], 4, "cannot read unit.smv");
    refused(&[("failing_division=NA", "failing_division=4")], 1, "from 1 to 3, found `4`");
    refused(&[("retain=NA", "retain=0")], 4, "from 1 to 3");
    refused(
        &[("parallel_connection from=input.LEVEL to=G.S", "single_connection from=input.LEVEL.4 to=G.S.1")],
        6,
        "from 1 to 3",
    );
    refused(&[("nusmv_type=0..3", "nusmv_type={0, 3}")], 2, "spaces");
    refused(&[("nusmv_type=0..3", "nusmv_type=0..3;ASSIGN")], 2, "expected a type");
    refused(&[("output in", "outptu in")], 3, "did you mean `output`?");
    refused(&[("G.S.HIGH", "G.S.HIHG")], 7, "did you mean `HIGH`?");
    refused(&[("name=VOTER", "name=SENSOR")], 5, "each needs its own");
    refused(&[("divisions=3", "divisions=1000000")], 1, "from 1 to 64");
}

#[test]
fn wrong_numbers_of_connections() {
    refused(&[("all_to_all_connection", "parallel_connection")], 5, "the next is A2");
    refused(
        &[("parallel_connection from=input", "all_to_all_connection from=input")],
        6,
        "connection 2 to division 1 of G.S",
    );
    refused(&[("parallel_connection from=G.V.OUT to=output.TRIP", "")], 3, "has no source");
    refused(&[("input in=G", "input divisions=2")], 6, "input.LEVEL has 2 divisions, but G.S has 3");
    refused(&[("HIGH:boolean single_division_to_retain=NA", "HIGH:boolean single_division_to_retain=1")], 7, "dropped");
}

#[test]
fn wrong_types() {
    refused(&[("nusmv_type=0..3", "nusmv_type=boolean")], 6, "is boolean, but input 1 of G.S, P, takes a number");
    refused(&[("from=G.S.HIGH", "from=input.LEVEL")], 7, "of G.V, A1, takes boolean");
    refused(&[("OUT:boolean", "OUT:0..1")], 5, "the module VOTER gives boolean");
    refused(&[("OUT_FAULT := FALSE;", "")], 5, "OUT_FAULT");
}

#[test]
fn a_mistake_in_a_unit_is_reported_there() {
    ask(&files(&[("P > 1", "P > LIMIT")]), &check("", &["G TRUE"])).has_error("units.smv", 2, "LIMIT");
}

#[test]
fn a_cycle_needs_a_memory_and_a_delay_is_none() {
    let feedback = [("from=input.LEVEL", "from=G.V.OUT"), ("VOTER max_delay=0", "VOTER max_delay=1")];
    refused(&[feedback[0], feedback[1], ("P > 1", "P")], 7, "a cycle without memory: SENSOR_DIV");
    let with_memory = files(&[
        feedback[0],
        feedback[1],
        ("DEFINE HIGH := P > 1;", "VAR HIGH: boolean; ASSIGN next(HIGH) := P; DEFINE"),
    ]);
    assert_eq!(ask(&with_memory, &check("", &["G TRUE"])).verdicts(), [fusee::Verdict::Holds]);
}

#[test]
fn mistakes_on_the_command_line() {
    ask(&files(&[]), &check("G=4", &["G TRUE"])).has_error("--fail", 1, "from 1 to 3");
    ask(&files(&[]), &check("H=1", &["G TRUE"])).has_error("--fail", 1, "no group `H`");
    let said = ask(&files(&[]), &Request { settings: pairs("G_FAULT_DIVISON=1"), ..check("", &["G TRUE"]) });
    assert_eq!(said.diagnostics[0].hints, ["did you mean `G_FAULT_DIVISION`?"]);
}
