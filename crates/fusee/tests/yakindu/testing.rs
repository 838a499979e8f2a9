//! SCTUnit.

use fusee::Verdict;

use crate::support::*;

#[test]
fn each_test_gets_a_result_and_a_failure_says_what_happened() {
    let states = [state("A", "", &["e / x = 4; s = \"a b\" -> B"]), state("B", "", &[])];
    let chart =
        chart("interface: in event e out event o var x : integer var s : string", &[region("main", "-> A", &states)]);
    let class = "@Test operation good() { enter assert active(Chart.main.A) }
        @Test operation bad() { enter raise e proceed 1 cycle
            assert x == 3 || o || active(A) || s == '' message 'too far' assert false }
        @Test @Ignore operation later() { assert false }";
    let (answers, warnings) = run_class(&chart, class);
    let verdicts: Vec<_> = answers.iter().map(|answer| (answer.property.as_str(), answer.verdict)).collect();
    assert_eq!(verdicts, [("good", Verdict::Holds), ("bad", Verdict::Fails)]);
    let reason = answers[1].reason.as_deref().unwrap();
    for part in ["assert x == 3", "(line 4)", "x is 4", "o is not raised", "main is in B", "s is \"a b\""] {
        assert!(reason.contains(part), "{reason}");
    }
    assert_eq!((&answers[1].notes[..], warnings[0].code.as_str()), (&["too far".to_string()][..], "ignored"));
}

#[test]
fn operations_loop_and_return() {
    let class =
        "operation root(n : integer) : integer { var r : integer while (true) { if (r * r >= n) { return r } r++ } }
        operation doomed() { while (true) { assert false } }
        @Test operation returns() { assert root(49) + root(9) == 10 }
        @Test operation fails() { doomed }
        @Test operation spins() { while (true) { } }";
    let verdicts: Vec<_> = run_class(&lone("", ""), class).0.iter().map(|answer| answer.verdict).collect();
    assert_eq!(verdicts, [Verdict::Holds, Verdict::Fails, Verdict::Unknown]);
}

#[test]
fn mocks_answer_and_count_calls() {
    let chart =
        lone("interface: var x : integer operation get(n : integer) : integer", "always / x = get(1) * 10 + get(2)");
    let test = "mock get returns (3) mock get(2) returns (4) enter assert !called get go assert x == 34 \
        assert called get 2 times assert called get(1) assert !called get(5)";
    passes(&chart, test);
    let unmocked = run(&chart, "enter go assert x == 0");
    assert!(unmocked.verdict == Verdict::Unknown && unmocked.reason.unwrap().contains("`get`"));
}

#[test]
fn reals_are_refused_by_name_and_place() {
    let answer = run(&lone("interface: var r : real", ""), "enter");
    assert_eq!(
        (answer.verdict, answer.reason.unwrap().as_str()),
        (Verdict::Unknown, "real numbers are not supported (Chart.sct:2:67)")
    );
}
