//! What failures, delays and dropped divisions mean.

use fusee::Verdict::{Fails, Holds};
use fusee::{Event, ExportFormat, Request, Task, TraceFormat};

use crate::support::{ALL_HIGH, ask, check, files, pairs};

const DELAYED: (&str, &str) = ("VOTER max_delay=0", "VOTER max_delay=2");

#[test]
fn a_vote_outlasts_one_failure_but_not_two() {
    let trips = format!("G ({ALL_HIGH} -> TRIP_DIV1)");
    for (failures, verdict) in
        [("G=none", Holds), ("G=2", Holds), ("G=2,3", Fails), ("G=1", Fails), ("G=each", Fails), ("G=2 G=3", Holds)]
    {
        assert_eq!(ask(&files(&[]), &check(failures, &[&trips])).verdicts(), [verdict], "{failures}");
    }
}

#[test]
fn a_failing_division_tells_each_receiver_something_else() {
    let properties = [
        "AG VOTER_DIV1.A2 = VOTER_DIV3.A2",
        "AG VOTER_DIV1.A3 = VOTER_DIV3.A3",
        "AG !VOTER_DIV1.A2_FAULT",
        "AG (FAILURE | VOTER_DIV1.A2 = SENSOR_DIV2.HIGH & TRIP_DIV2 = VOTER_DIV2.content.OUT)",
        "AG EX !FAILURE",
        "AG (!LEVEL_DIV2_FAULT & !FAILURE_VANISHED & VOTER_DIV1.A2_CONNECTED)",
        "AG VOTER_DIV1.A2 = VOTER_DIV1.SENSOR_HIGH_DIV2_SUBS",
        "AG VOTER_DIV1.A2 = VOTER_DIV1.SENSOR_HIGH_DIV2_AFTER_FAILURE.OUT1",
    ];
    assert_eq!(
        ask(&files(&[]), &check("G=2", &properties)).verdicts(),
        [Fails, Holds, Fails, Holds, Holds, Holds, Holds, Holds]
    );
}

#[test]
fn vanished_failures_stay_away_and_do_not_help() {
    let stuck = files(&[("HIGH := P > 1", "HIGH := FALSE")]);
    let properties = ["AG EF TRIP_DIV1", "AG (FAILURE_VANISHED -> AG !FAILURE)"];
    assert_eq!(ask(&stuck, &check("G=all", &properties)).verdicts(), [Holds, Holds]);
    let vanishing = Request { settings: pairs("VANISHING_FAILURES=true"), ..check("G=all", &properties) };
    assert_eq!(ask(&stuck, &vanishing).verdicts(), [Fails, Holds]);
}

#[test]
fn a_delay_is_bounded_and_loses_no_value() {
    let properties = [
        "G (SENSOR_DIV2.HIGH -> VOTER_DIV1.A2 | X VOTER_DIV1.A2)",
        "G (SENSOR_DIV2.HIGH -> VOTER_DIV1.A2 | X VOTER_DIV1.A2 | X X VOTER_DIV1.A2)",
        "VOTER_DIV1.A2 = SENSOR_DIV2.HIGH & G VOTER_DIV1.A2 = VOTER_DIV1.SENSOR_DIV2_DELAYED2.OUT0",
        "G VOTER_DIV1.A2 = VOTER_DIV3.A2",
    ];
    assert_eq!(ask(&files(&[DELAYED]), &check("", &properties)).verdicts(), [Fails, Holds, Holds, Fails]);
}

#[test]
fn the_signals_of_one_unit_are_delayed_together() {
    let system = files(&[
        DELAYED,
        ("HIGH:boolean", "HIGH:boolean;LOW:boolean"),
        ("HIGH_FAULT := P_FAULT;", "HIGH_FAULT := P_FAULT; LOW := !HIGH; LOW_FAULT := FALSE;"),
        (
            "all_to_all_connection from=G.S.HIGH to=G.V",
            "parallel_connection from=G.S.HIGH to=G.V\nparallel_connection from=G.S.LOW to=G.V\nparallel_connection from=G.S.HIGH to=G.V",
        ),
    ]);
    assert_eq!(
        ask(&system, &check("", &["G (VOTER_DIV1.A1 != VOTER_DIV1.A2 & VOTER_DIV1.A1 = VOTER_DIV1.A3)"])).verdicts(),
        [Holds]
    );
}

#[test]
fn a_dropped_division_has_the_output_of_the_kept_one() {
    let system = files(&[("OUT:boolean single_division_to_retain=NA", "OUT:boolean single_division_to_retain=3")]);
    assert_eq!(
        ask(&system, &check("G=2", &["G (TRIP_DIV2 = TRIP_DIV3 & TRIP_DIV1 = VOTER_DIV3.OUT)"])).verdicts(),
        [Holds]
    );
}

#[test]
fn the_documented_forms_are_read_as_people_type_them() {
    let system = files(&[
        ("input in=G name=LEVEL", "\r\n  Input\tdivisions=3 NAME=LEVEL"),
        ("output in=G name=TRIP", "output name=TRIP divisions=3 # the result"),
        ("failing_division=NA", "failing_division=na"),
        (
            "parallel_connection from=input.LEVEL to=G.S",
            "single_connection from=const.0 to=G.S.1\nsingle_connection from=const.-42 to=G.S.2\nsingle_connection from=input.LEVEL.1 to=G.S.3",
        ),
        (
            "parallel_connection from=G.V.OUT to=output.TRIP",
            "single_connection from=G.S.HIGH.3 to=output.TRIP.2\nsingle_connection from=G.V.OUT.1 to=output.TRIP\nsingle_connection from=G.V.OUT.1 to=output.TRIP",
        ),
    ]);
    let properties = [
        "G (SENSOR_DIV2.P = -42 & !SENSOR_DIV1.P_CONNECTED & TRIP_DIV3 = VOTER_DIV1.OUT)",
        "G (TRIP_DIV2 <-> LEVEL_DIV1 > 1)",
    ];
    assert_eq!(ask(&system, &check("G=2", &properties)).verdicts(), [Holds, Holds]);
    // An output fails with its source, whichever division it fills.
    assert_eq!(ask(&system, &check("G=3", &properties)).verdicts(), [Holds, Fails]);
}

#[test]
fn a_failing_link_can_deliver_a_true_value_that_its_type_lacks() {
    let system =
        files(&[("HIGH:boolean", "HIGH:0..1"), ("HIGH := P > 1", "HIGH := P"), ("count(A1, A2, A3) >= 2", "A2 = 3")]);
    assert_eq!(ask(&system, &check("G=2", &["G !TRIP_DIV1"])).verdicts(), [Fails]);
}

#[test]
fn a_counterexample_keeps_only_the_failures_and_delays_that_it_needs() {
    let story =
        |failures, property: &str| ask(&files(&[DELAYED]), &check(failures, &[property])).answers.remove(0).explanation;
    assert_eq!(story("G=2", "G !TRIP_DIV1"), ["this run needs no failure and no delay"]);
    let lie = story("G=2,3", "G (TRIP_DIV1 -> O (LEVEL_DIV1 > 1 & LEVEL_DIV2 > 1 | LEVEL_DIV3 > 1) | VOTER_DIV1.A3)");
    assert_eq!(lie[..2], ["failed: division 2 of G", "not needed: the failure of division 3 of G"]);
    assert_eq!(
        lie.iter().filter(|line| line.starts_with("injected") || line.starts_with("delay")).count(),
        1,
        "{lie:#?}"
    );
    assert_eq!(lie.last().unwrap(), "so TRIP_DIV1 is true instead of false at step 0");
    let lag = story("G=3", "G (LEVEL_DIV2 > 1 -> VOTER_DIV1.A2)");
    assert_eq!(
        lag,
        [
            "not needed: the failure of division 3 of G",
            "delay: SENSOR_DIV2.HIGH reaches VOTER_DIV1 as false instead of true at step 1"
        ]
    );
}

#[test]
fn a_counterexample_replays() {
    let said = ask(
        &files(&[DELAYED]),
        &Request {
            trace_files: Some(TraceFormat::Json),
            ..check("G=2,3", &[&format!("G ({ALL_HIGH} -> F TRIP_DIV1)")])
        },
    );
    let saved = said
        .others
        .iter()
        .find_map(|event| if let Event::TraceFile { contents, .. } = event { Some(contents) } else { None });
    let replay = Request::new("s.conf", Task::Replay { trace: "t.json".into() });
    assert_eq!(ask(&files(&[DELAYED]).with("t.json", saved.unwrap().as_str()), &replay).verdicts(), [Holds]);
}

#[test]
fn the_export_is_a_model_with_the_same_answers() {
    let requirements = format!(
        "[[REQ pattern=ltl viewpoint=VOTER]] LTLSPEC G (G ({ALL_HIGH}) -> F TRIP[[viewpoint_division]])\nLTLSPEC G ({ALL_HIGH} -> TRIP_DIV1)"
    );
    let system =
        files(&[DELAYED, ("output in", "add_requirements filename=r.txt\noutput in")]).with("r.txt", requirements);
    let export = Request {
        failures: pairs("G=2"),
        ..Request::new("s.conf", Task::Export { format: ExportFormat::Smv, out: None })
    };
    let written = system.clone().with("s.smv", ask(&system, &export).written());
    assert_eq!(
        ask(&written, &Request { model: Some("s.smv".into()), ..check("", &[]) }).verdicts(),
        [Holds, Holds, Fails]
    );
    assert_eq!(ask(&system, &check("G=2", &[])).verdicts(), [Holds, Fails]);
}

#[test]
fn a_constraint_on_the_next_value_of_a_failing_link_binds_it() {
    let system = files(&[("OUT_FAULT := FALSE;", "OUT_FAULT := FALSE; TRANS next(A2)")]);
    let properties = ["AX VOTER_DIV1.A2", "X G VOTER_DIV1.A2", "EX !VOTER_DIV1.A2"];
    assert_eq!(ask(&system, &check("G=2", &properties)).verdicts(), [Holds, Holds, Fails]);
}

#[test]
fn a_link_counts_even_if_only_its_next_or_its_first_value_is_read() {
    let silent = ("HIGH := P > 1", "HIGH := FALSE");
    for (voter, property) in [
        ("VAR m: boolean; ASSIGN init(m) := FALSE; next(m) := next(A3); DEFINE OUT := m", "G !VOTER_DIV1.OUT"),
        ("INIT A2 DEFINE OUT := FALSE", "INVARSPEC VOTER_DIV1.OUT"),
    ] {
        let system = files(&[silent, ("DEFINE OUT := count(A1, A2, A3) >= 2", voter)]);
        assert_eq!(ask(&system, &check("G=each", &[property])).verdicts(), [Fails], "{voter}");
    }
}
