//! Models of a kind that the random oracle does not draw.

use fusee::{Answer, Bundle, Cancel, Event, Limits, Request, Task, Verdict};

use Verdict::{Error, Fails, Holds, Unknown};

fn answers(model: &str, queries: &[&str], seconds: f64) -> Vec<Answer> {
    let properties = queries.iter().map(|&query| query.into()).collect();
    let task = Task::Check { property_files: Vec::new(), properties, only: Vec::new() };
    let limits = Limits { timeout: Some(seconds), threads: Some(1), memory: None };
    let request = Request { limits, ..Request::new("model.xta", task) };
    let events = fusee::collect(&request, &Bundle::default().with("model.xta", model.to_owned()), &Cancel::default());
    let mut answers: Vec<_> = events
        .into_iter()
        .filter_map(|event| if let Event::Answer(answer) = event { Some(*answer) } else { None })
        .collect();
    answers.sort_by_key(|answer| answer.index);
    answers
}

fn verdicts(model: &str, queries: &[&str], seconds: f64) -> Vec<Verdict> {
    answers(model, queries, seconds).iter().map(|answer| answer.verdict).collect()
}

fn ticking(declarations: &str, update: &str) -> String {
    format!(
        "clock x; {declarations}
        process P() {{ state a {{x <= 1}}; init a; trans a -> a {{ guard x == 1; assign x = 0, {update}; }}; }}
        system P;"
    )
}

#[test]
fn a_meta_counter_matters_only_to_the_queries_that_read_it() {
    let declarations = "meta int n, each[2]; void count() { for (i : int[0,1]) if (i > 0) each[i] += 2; }";
    for update in ["n++", "n = n - 1, n += 2", "count(), ++n"] {
        let queries = ["A[] not deadlock", "E<> n == 5", "E[] true", "A<> false"];
        assert_eq!(verdicts(&ticking(declarations, update), &queries, 20.0), [Holds, Holds, Holds, Fails], "{update}");
    }
}

#[test]
fn a_meta_counter_overflows_only_for_the_queries_that_read_it() {
    let model = ticking("meta int cost; int i;", "cost += 20000, i = (i + 1) % 9");
    assert_eq!(verdicts(&model, &["E<> i == 8", "A<> false", "E<> cost < 0"], 20.0), [Holds, Fails, Error]);
    let model = ticking("meta int[0,32767] n; bool up;", "up = !up, n += up ? 1 : -1");
    assert_eq!(verdicts(&model, &["A[] not deadlock", "A[] n <= 1"], 20.0), [Holds, Holds]);
}

#[test]
fn a_choice_between_a_global_and_a_local_touches_nothing_between_them() {
    for (guard, update) in [("c", "(c ? g : l)[0] = 1"), ("c && (c ? g : l)[i] == 0", "i = 0")] {
        let model = format!(
            "int g[2]; int[0,1] i; bool c, done; chan go;
            process A() {{ state a, b, d, e; init a;
                trans a -> b {{ assign c = true; }}, b -> d {{ sync go?; }}, d -> e {{ guard done; }}; }}
            process B() {{ int l[2]; state a, b; init a;
                trans a -> b {{ guard {guard}; sync go!; assign {update}, done = true; }}; }}
            system A, B;"
        );
        assert_eq!(verdicts(&model, &["A[] !A.e", "E<> A.a && done"], 20.0), [Fails, Fails], "{guard}");
    }
}

#[test]
fn a_clock_that_is_picked_for_a_while_is_not_unbounded() {
    let model = ticking("clock c[2]; int[0,1] i, j, k;", "c[1] = 0, i = j, j = k, k = 1");
    assert_eq!(answers(&model, &["sup: c[i]"], 20.0)[0].readings, ["c[i] <= 3"]);
}

#[test]
fn the_least_integer_is_below_every_clock() {
    let model = "clock x; const int LEAST = -2147483647 - 1; int[LEAST,0] m = LEAST;
        process P() { state a, b; init a; trans a -> b { guard x >= m && x > LEAST; }; } system P;";
    assert_eq!(verdicts(model, &["E<> P.b", "A[] x > m", "E[] x >= m"], 20.0), [Holds; 3]);
}

#[test]
fn a_meta_variable_that_is_looked_at_keeps_its_value() {
    let declarations = "meta int n; int v; int next() { return ++n; } void copy(int &from) { v = from; }";
    for update in ["v = ++n", "v = next()", "n++, copy(n)", "n++, v = n"] {
        assert_eq!(verdicts(&ticking(declarations, update), &["E<> v == 3"], 20.0), [Holds], "{update}");
    }
    assert_eq!(verdicts(&ticking("meta int[0,3] n;", "n++"), &["A[] true"], 20.0), [Error]);
}

#[test]
fn a_clock_that_is_picked_now_and_then_has_gaps_in_its_bounds() {
    let model = "clock x[2]; int[0,1] i;
        process P() {
            state a {x[0] <= 2}, b; commit b; init a;
            trans a -> b { guard x[0] == 2; assign i = 1, x[0] = 0; }, b -> a { assign i = 0; };
        }
        system P;";
    assert_eq!(verdicts(model, &["bounds: x[i]", "bounds: x[1]"], 20.0), [Unknown, Verdict::Value]);
}

#[test]
fn the_timeout_ends_a_long_search_for_a_partner() {
    for (kind, slow, plain) in [("", '?', '!'), ("urgent", '?', '!'), ("urgent", '!', '?')] {
        let model = format!(
            "clock x; {kind} chan c;
            bool never() {{ for (i : int[0,500]) for (j : int[0,1000]) {{}} return false; }}
            process P() {{ state a; init a; trans a -> a {{ select i : int[0,1000000]; guard never(); sync c{slow}; }}; }}
            process Q() {{ state a; init a; trans a -> a {{ sync c{plain}; }}; }}
            system P, Q;"
        );
        assert_eq!(verdicts(&model, &["A[] x >= 0"], 0.1), [Unknown], "{kind} {slow}");
    }
}

#[test]
fn huge_zones_stop_near_the_memory_limit() {
    let model = "
        process P(const int[0,299] i) {
            clock x; state a { x <= 10 + i }, b { x <= 20 + i }; init a;
            trans a -> b { guard x >= 1; assign x = 0; }, b -> a { guard x >= 2; assign x = 0; };
        }
        system P;";
    for query in ["A[] not deadlock", "A<> P(5).b && P(6).a && P(7).b"] {
        let task = Task::Check { property_files: Vec::new(), properties: vec![query.into()], only: Vec::new() };
        let limits = Limits { timeout: None, threads: Some(1), memory: Some(20 << 20) };
        let request = Request { limits, ..Request::new("model.xta", task) };
        let events = fusee::collect(&request, &Bundle::default().with("model.xta", model), &Cancel::default());
        let Some(Event::Answer(answer)) = events.last() else { panic!("{events:?}") };
        assert_eq!((answer.verdict, answer.reason.as_deref()), (Unknown, Some("out of memory")), "{query}");
        assert!(answer.stats.bytes < 40 << 20, "{query}: {:?}", answer.stats);
    }
}
