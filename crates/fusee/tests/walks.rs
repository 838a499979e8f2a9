//! Random walks find what a search of zones does not get to, and nothing that cannot happen.

use fusee::Optimisation::{self, Dives, Walks};
use fusee::Verdict::{Fails, Holds, Unknown};
use fusee::{Answer, Bundle, Cancel, Event, Request, Task, TraceKind};

/// The search that these tests set against the walks is given up at this size.
const MEMORY: u64 = 4 << 20;

fn answers(model: &str, task: Task, adjust: impl FnOnce(&mut Request)) -> Vec<Answer> {
    let mut request = Request::new("model.xta", task);
    request.limits.threads = Some(1);
    adjust(&mut request);
    let events = fusee::collect(&request, &Bundle::default().with("model.xta", model), &Cancel::default());
    let answer = |event: &Event| if let Event::Answer(answer) = event { Some(Answer::clone(answer)) } else { None };
    let answers: Vec<_> = events.iter().filter_map(answer).collect();
    assert!(!answers.is_empty(), "{events:?}");
    answers
}

fn check(model: &str, query: &str, adjust: impl FnOnce(&mut Request)) -> Answer {
    let task = Task::Check { property_files: Vec::new(), properties: vec![query.into()], only: Vec::new() };
    answers(model, task, adjust).remove(0)
}

fn cover(model: &str, adjust: impl FnOnce(&mut Request)) -> Vec<fusee::Verdict> {
    let task = Task::Lint { checks: vec!["locations".into(), "edges".into()], params: Default::default() };
    answers(model, task, adjust).iter().map(|answer| answer.verdict).collect()
}

fn without(off: &[Optimisation]) -> impl FnOnce(&mut Request) {
    |request| request.search.without = off.iter().copied().collect()
}

fn cramped_without(off: &[Optimisation]) -> impl FnOnce(&mut Request) {
    |request| {
        request.limits.memory = Some(MEMORY);
        without(off)(request)
    }
}

fn walks_first(request: &mut Request) {
    request.search.eager = true;
    without(&[Dives])(request)
}

/// Thirty clocks tick at their own pace, and a counter goes up with each tick.
const TICKERS: &str = "
    int[0,300] count;
    process Ticker(const int[0,29] id) {
        clock x;
        state run { x <= 40 + id }, done;
        init run;
        trans run -> run { guard x >= 5 + id && count < 300; assign x = 0, count++; },
              run -> done { guard count == 300; };
    }
    system Ticker;";

#[test]
fn a_deep_state_among_many_clocks_is_found() {
    let found = check(TICKERS, "A[] count < 300", without(&[Dives]));
    assert!(found.verdict == Fails && found.stats.runs > 0, "{found:?}");
    assert_eq!(check(TICKERS, "A[] count < 300", cramped_without(&[Dives, Walks])).verdict, Unknown);
}

#[test]
fn many_processes_keep_appointments_that_no_invariant_enforces() {
    let model = "process P(const int[0,19] id) { clock x; state a, b, c, done; init a; trans
        a -> b { guard x == 5 + id; assign x = 0; }, b -> c { guard x == 7; assign x = 0; }, c -> done { guard x <= 1; }; }
        system P;";
    let found = check(model, "E<> forall (id : int[0,19]) P(id).done", |request| {
        request.limits.timeout = Some(60.0);
        without(&[Dives])(request)
    });
    assert!(found.verdict == Holds && found.stats.runs > 0, "{found:?}");
}

#[test]
fn lint_covers_a_model_that_is_too_large_to_search() {
    assert_eq!(cover(TICKERS, without(&[])), [Holds, Holds]);
    assert_eq!(cover(TICKERS, cramped_without(&[Walks])), [Unknown, Unknown]);
}

const WAITS: &str = "
    clock x;
    process P() { state a { x <= 9 }, b { x <= 7 }; init a; trans a -> b { guard x >= 2; assign x = 0; }, b -> a { guard x < 4; }; }
    system P;";

#[test]
fn goals_are_seen_during_a_delay() {
    for query in ["E<> P.b && x > 5 && x < 6", "E<> deadlock", "E<> P.b && x > 3 && !deadlock"] {
        let found = check(WAITS, query, walks_first);
        assert!(found.verdict == Holds && found.stats.runs > 0, "{query}: {found:?}");
    }
    assert_eq!(check(WAITS, "E<> deadlock && x < 4", walks_first).verdict, Fails);
}

#[test]
fn a_shortest_trace_is_not_left_to_chance() {
    let found = check(WAITS, "E<> P.b", |request| {
        walks_first(request);
        request.search.trace = TraceKind::Shortest;
    });
    assert_eq!((found.verdict, found.stats.runs), (Holds, 0));
}

/// The two stopwatches share the time between them, which no zone can say. `{}` is the guard of the way out.
const SHARED_TIME: &str = "
    clock t, x, y;
    process P() {
        state a { y' == 0 && t <= 10 }, b { x' == 0 && t <= 10 }, out;
        init a;
        trans a -> b { }, b -> out { guard t == 10 && {}; } {more};
    }
    system P;";

fn shared_time(guard: &str, more: &str) -> String {
    SHARED_TIME.replace("{}", guard).replace("{more}", more)
}

#[test]
fn with_stopwatches_only_real_runs_count() {
    let impossible = shared_time("x >= 6 && y >= 6", "");
    assert_eq!(check(&impossible, "E<> P.out", without(&[])).verdict, Unknown);
    assert_eq!(cover(&impossible, without(&[])), [Unknown, Unknown]);

    let possible = shared_time("x >= 4 && y >= 4", "");
    assert_eq!(cover(&possible, without(&[])), [Holds, Holds]);
    assert_eq!(cover(&possible, without(&[Walks])), [Unknown, Unknown]);
}

#[test]
fn a_real_run_is_found_behind_one_that_cannot_happen() {
    let model = shared_time("x >= 6 && y >= 6", ", b -> b { guard t == 10 && x == 10; assign y = 6; }");
    assert_eq!(check(&model, "E<> P.out", without(&[])).verdict, Holds);
    assert_eq!(check(&model, "E<> P.out", without(&[Walks])).verdict, Unknown);
}
