//! Timers, parts, assumptions, and many conflicts.

use fusee_games::Outcome;

use crate::support::{assert_conflicts, conflicts, findings, project};

const SWITCHES: &str = "input c: boolean\ninput d: boolean\noutput r: boolean\noutput s: boolean\n";

#[test]
fn long_timers_are_exact_to_the_step() {
    let timers = |quiet: usize| {
        format!("{SWITCHES}A: upon c C shall within 10000 ticks satisfy r\nB: C shall for {quiet} ticks satisfy !r")
    };
    assert_conflicts(&timers(9999), &[]);
    let found = assert_conflicts(&timers(10000), &[&[0, 1]]);
    let Outcome::Unrealizable { conflicts, .. } = &found.parts[0].outcome else { unreachable!() };
    assert_eq!(conflicts[0].run.length, 10001);
}

#[test]
fn many_timers_can_share_an_output() {
    let timer = |n| {
        format!(
            "input c{n}: boolean\noutput r{n}: boolean\nW{n}: upon c{n} C shall within {} ticks satisfy r{n}
            A{n}: whenever r{n} C shall for 20 ticks satisfy s\n",
            50 + n
        )
    };
    let timers: String = (0..10).map(timer).collect();
    assert_conflicts(&format!("{SWITCHES}Q: C shall for 51 ticks satisfy !s\n{timers}"), &[&[0, 1, 2], &[0, 3, 4]]);
}

#[test]
fn parts_are_joined_through_chains_and_definitions() {
    let entries = "output t: boolean\noutput w: boolean\nmode m: boolean = s & t
        A: C shall always satisfy r\nB: C shall always satisfy t\nD: C shall always satisfy w | c
        E: in m C shall always satisfy !r\nF: C shall always satisfy s";
    let found = assert_conflicts(&format!("{SWITCHES}{entries}"), &[&[0, 1, 3, 4]]);
    assert_eq!(Vec::from_iter(found.parts.iter().map(|part| &part.guarantees[..])), [&[0, 1, 3, 4][..], &[2]]);
}

#[test]
fn an_assumption_about_outputs_joins_what_shares_none() {
    let entries = "A: C shall always satisfy FTP | !c\nB: C shall never satisfy r
        assumption: whenever r C shall at the next timepoint satisfy !c";
    let found = assert_conflicts(&format!("{SWITCHES}{entries}"), &[&[0, 1]]);
    assert!(!found.assumes_outputs);
}

#[test]
fn assumptions_that_run_out_are_noticed() {
    let game = |second: &str| {
        let entries = "G: C shall always satisfy r\nassumption1: C shall within 30 ticks satisfy c";
        findings(&project(&format!("{SWITCHES}{entries}\nassumption2: C shall {second} satisfy !c")))
    };
    assert_eq!(game("for 29 ticks").can_keep_assumptions, Some(Ok(true)));
    assert_eq!(game("for 30 ticks").can_keep_assumptions, Some(Ok(false)));
}

#[test]
fn many_separate_conflicts_in_one_part_are_all_found() {
    let pair = |state| {
        let entry = |step| {
            format!("G{state}_{step}: whenever state = {state} C shall immediately satisfy next = {}\n", state + step)
        };
        entry(0) + &entry(1)
    };
    let entries = format!("input state: integer\noutput next: integer\n{}", (0..30).map(pair).collect::<String>());
    let expected = (0..30).map(|state| vec![2 * state, 2 * state + 1]).collect();
    assert_eq!(conflicts(&findings(&project(&entries))), Ok(expected));
}
