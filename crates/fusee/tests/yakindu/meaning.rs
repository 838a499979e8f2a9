//! Yakindu's own meaning. In these charts, `+d` appends a digit to `log`.

use fusee::Verdict;

use crate::support::*;

const EVENTS: &str = "interface: in event e in event f var log : integer";

fn logged(chart: String) -> String {
    (1..=9).fold(chart, |chart, digit| chart.replace(&format!("+{digit}"), &format!("log = log * 10 + {digit}")))
}

#[test]
fn actions_run_as_they_are_reached() {
    let inner = region("inner", "/ +4 -> C", &[state("C", "entry / +5 entry [log < 0] / +9", &[])]);
    let states = [state("A", "exit / +1", &["e / +2 -> B"]), vertex("State", "B", "entry / +3", &[], &[inner])];
    passes(&logged(chart(EVENTS, &[region("main", "-> A", &states)])), "enter raise e go assert log == 12345");
}

#[test]
fn parents_or_children_react_first() {
    let nested = |order: &str| {
        let inner = region("inner", "-> B", &[state("B", "always / +2", &["e / +4 -> B"])]);
        let outer = vertex("State", "A", "always / +1", &["e, f / +5 -> A"], &[inner]);
        logged(chart(&format!("{order} {EVENTS} internal: always / +3"), &[region("main", "-> A", &[outer])]))
    };
    passes(&nested(""), "enter go assert log == 312 log = 0 raise e go assert log == 35");
    let test = "enter go assert log == 213 log = 0 raise e go assert log == 413 log = 0 raise f go assert log == 253";
    passes(&nested("@ChildFirstExecution"), test);
}

#[test]
fn an_internal_event_reaches_later_regions_or_a_step_of_its_own() {
    let regions = [("first", "A", "i / +1"), ("second", "B", "e / raise i"), ("third", "C", "i / +3")];
    let regions = regions.map(|(name, only, text)| region(name, &format!("-> {only}"), &[state(only, text, &[])]));
    let with = |annotation| logged(chart(&format!("{annotation} {EVENTS} internal: event i"), &regions));
    passes(&with(""), "enter raise e go go assert log == 3");
    passes(&with("@EventDriven"), "enter raise e assert log == 13");
}

#[test]
fn endless_internal_events_are_a_fault() {
    let chart = lone("@EventDriven interface: in event e internal: event i", "e, i / raise i");
    assert_eq!(run(&chart, "enter raise e").verdict, Verdict::Error);
}

#[test]
fn entry_and_exit_points_and_history() {
    let inside = [
        node("Entry", "late", &["-> Y"]),
        node("Entry\" kind=\"SHALLOW_HISTORY", "again", &[]),
        state("X", "", &["e -> Y"]),
        state("Y", "", &["e / +1 -> done"]),
        node("Exit", "done", &[]),
    ];
    let busy = vertex("State", "B", "exit / +2", &["/ +3 # done> -> A"], &[region("inner", "-> X", &inside)]);
    let chart =
        logged(chart(EVENTS, &[region("main", "-> A", &[state("A", "", &["e # >late -> B", "f -> again"]), busy])]));
    passes(&chart, "enter raise f go assert active(X)");
    passes(
        &chart,
        "enter raise e go assert active(Y) raise e go assert active(A) && log == 123 raise f go assert active(Y)",
    );
}

#[test]
fn regions_without_states_are_never_entered() {
    let hollow = vertex("State", "A", "", &["-> B"], &[region("inner", "-> out", &[node("Exit", "out", &[])])]);
    passes(&chart("", &[region("main", "-> A", &[hollow, state("B", "", &[])])]), "enter go assert active(A)");
}

#[test]
fn forks_joins_choices_and_final_states() {
    let left = region("left", "-> L1", &[state("L1", "", &[]), state("L2", "", &["e -> join"])]);
    let right = region("right", "-> R1", &[state("R1", "", &[]), state("R2", "", &["f -> join"])]);
    let vertices = [
        state("A", "", &["always -> fork"]),
        node("Synchronization", "fork", &["/ +1 -> L2", "/ +2 -> R2"]),
        vertex("State", "B", "", &[], &[left, right]),
        node("Synchronization", "join", &["-> pick"]),
        node("Choice", "pick", &["else -> A", "[log == 12] -> End"]),
        node("FinalState", "End", &[]),
    ];
    let test =
        "enter go raise e go assert active(L2) && active(R2) assert !is_final raise e raise f go assert is_final";
    passes(&logged(chart(EVENTS, &[region("main", "-> A", &vertices)])), test);
}

#[test]
fn expressions_are_those_of_c() {
    let chart = lone("interface: var x : integer = 5 var s : string const K : integer = 0x10", "");
    let claims = "x++ == 5, x == 6, x + (x = 1) == 7, (x <<= 4) == K, (true || (x = 0) == 0) && x == K, ~5 == -6, \
        (x > 0 ? x-- : x++) == K && x == 15, -7 / 2 == -3, -7 % 2 == -1, !x == 3, s == \"\", s != null, (s = 'a') == \"a\"";
    passes(&chart, &claims.split(", ").map(|claim| format!("assert {claim}; ")).collect::<String>());
    let numbers = [0, 1, -1, 0x1234_5678, -0x0fed_cba9, i32::MAX, i32::MIN];
    let pairs = numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b)));
    let mut test: String = pairs
        .map(|(a, b)| {
            format!("assert ({a} & {b}) == {} && ({a} | {b}) == {} && ({a} ^ {b}) == {}; ", a & b, a | b, a ^ b)
        })
        .collect();
    test.extend(
        (0..32).map(|n| format!("assert -987654321 >> {n} == {} && -1 << {n} == {}; ", -987654321 >> n, -1 << n)),
    );
    passes(&chart, &test);
    assert_eq!(run(&chart, "x = 1 << 31").verdict, Verdict::Error);
}

#[test]
fn a_timer_is_offered_to_one_cycle() {
    let states = [state("A", "every 300 ms / log++", &["after 400 ms [log > 5] -> B"]), state("B", "", &[])];
    let test = "enter proceed 399 ms assert log == 0 proceed 1 ms assert log == 1 proceed 2600 ms assert log == 10 && active(A)";
    passes(&chart(EVENTS, &[region("main", "-> A", &states)]), test);
}
