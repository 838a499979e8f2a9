//! Statistical queries, against values that can be worked out by hand.

use fusee::{Answer, Bundle, Cancel, Event, Limits, Quantity, Request, Task, Value, Verdict};

fn request(query: &str) -> Request {
    let task = Task::Check { property_files: vec![], properties: vec![query.into()], only: vec![] };
    Request { alpha: Some(1e-5), epsilon: Some(0.015), ..Request::new("m.xta", task) }
}

fn answer(model: &str, request: &Request) -> Answer {
    let events = fusee::collect(request, &Bundle::default().with("m.xta", model), &Cancel::default());
    let found = events.iter().find_map(|event| if let Event::Answer(answer) = event { Some(answer) } else { None });
    *found.unwrap_or_else(|| panic!("{events:?}")).clone()
}

fn ask(model: &str, query: &str) -> Answer {
    answer(model, &request(query))
}

#[track_caller]
fn covers(model: &str, query: &str, truth: f64) {
    let found = ask(model, query);
    let [low, high] = found.interval.unwrap_or_else(|| panic!("{query}: {:?}", found.reason));
    assert!(low - 1e-5 <= truth && truth <= high + 1e-5, "{query}: {truth} is not in [{low}, {high}]");
}

const UNIFORM: &str =
    "clock x; process P() { state A { x <= 4 }, B; init A; trans A -> B { guard x >= 2; }; } system P;";

#[test]
fn a_bounded_delay_is_uniform_and_predicates_are_watched_in_it() {
    covers(UNIFORM, "Pr[<=2.5](<> P.B)", 0.25);
    covers(UNIFORM, "Pr[<=10](<> P.A && x > 3.5)", 0.25);
    covers(UNIFORM, "Pr[<=10](<> P.A && x * x > 9)", 0.5);
    covers(UNIFORM, "Pr[x<=3]([] P.A)", 0.5);
    covers(UNIFORM, "Pr[<=10](x < 3.5 U P.B)", 0.75);
    covers(UNIFORM, "Pr[#<=1](<> P.B)", 1.0);
    covers(UNIFORM, "Pr[#<=0](<> P.B)", 0.0);
    covers(UNIFORM, "Pr[<=2](<> x > 2)", 0.0);
    covers(UNIFORM, "Pr[<=2](<> x >= 2)", 1.0);
    covers(UNIFORM, "E[#<=1; 20000](max: x)", 3.0);
}

#[test]
fn processes_race_and_then_choose_among_their_own_edges() {
    let model = "int first; process Many() { state A, B; urgent A; init A;
            trans A -> B { select i : int[1,9]; guard first == 0; assign first = i; }, A -> B { guard first != 0; }; }
        process One() { state A, B; urgent A; init A; trans A -> B { assign first = first == 0 ? 10 : first; }; }
        system Many, One;";
    covers(model, "Pr[<=1](<> first == 10)", 0.5);
    covers(model, "Pr[<=1](<> first == 3)", 0.5 / 9.0);
}

#[test]
fn a_rate_follows_its_variables() {
    let model = "int speed = 1; clock x;
        process Slow() { state A { ; speed }, B; init A; trans A -> B { }; }
        process Switch() { state A { x <= 1 }, B; init A; trans A -> B { guard x == 1; assign speed = 3; }; }
        system Slow, Switch;";
    covers(model, "Pr[<=1.25](<> Slow.B)", 1.0 - (-1.75f64).exp());
    covers(&model.replace("speed = 3", "speed = 0"), "Pr[<=100](<> Slow.B)", 1.0 - (-1f64).exp());
}

#[test]
fn many_processes_with_one_rate_race_as_they_would_alone() {
    let model = "int gone; process P(const int[0,39] id) { state A { ; 0.1 * (1 + gone) }, B; init A; trans A -> B { assign gone++; }; } system P;";
    // The first leaves at the rate 4, and the second at 7.8.
    let second = 1.0 - (7.8 * (-4.0f64 * 0.3).exp() - 4.0 * (-7.8f64 * 0.3).exp()) / 3.8;
    covers(model, "Pr[<=0.3](<> gone >= 2)", second);
    covers(
        model,
        "Pr[<=1](gone < 10 U P(7).B)",
        ask(&model.replace("A { ;", "A { gone >= 0 ;"), "Pr[<=1; 200000](gone < 10 U P(7).B)").successes.unwrap()
            as f64
            / 2e5,
    );
}

#[test]
fn weights_are_read_after_the_update_before_their_branchpoint() {
    let model = "int n; broadcast chan go;
        process P() { state A, B, C; branchpoint f; commit A; init A;
            trans A -> f { sync go!; assign n = 3; }, f -> B { probability n; }, f -> C { assign n = 7; probability 1; }; }
        process Q() { state A, B; init A; trans A -> B { guard n == 0; sync go?; assign n++; }; }
        system P, Q;";
    covers(model, "Pr[<=1](<> P.B && n == 4)", 0.75);
    covers(model, "Pr[<=1](<> n == 8)", 0.25);
}

#[test]
fn a_branch_sends_its_own_message() {
    let model = "int n; broadcast chan low, high;
        process P() { state A, B; branchpoint f; urgent A; init A; trans A -> f { },
            f -> B { sync low!; probability 1; }, f -> B { sync high!; assign n = 1; probability 3; }, f -> B { probability 4; }; }
        process Q() { state A, L, H; init A; trans A -> L { sync low?; }, A -> H { guard n == 0; sync high?; assign n++; }; }
        system P, Q;";
    covers(model, "Pr[<=1](<> Q.L)", 0.125);
    covers(model, "Pr[<=1](<> Q.H && n == 2)", 0.375);
    for (old, new) in [("A -> f { }", "A -> f { assign n = 0; }"), ("low!", "low?")] {
        assert!(ask(&model.replace(old, new), "Pr[<=1](<> Q.L)").reason.unwrap().contains("can only send"));
    }
    let awaited = model.replace("state A, L, H;", "state A, L, H; commit A;");
    assert!(ask(&awaited, "Pr[<=1](<> Q.L)").reason.unwrap().contains("cannot send to a committed"));
    assert_eq!(ask(model, "Pr[<=1](<> deadlock)").fault, None);
}

#[test]
fn compiled_and_interpreted_draws_have_their_distributions() {
    for (draw, mean) in [
        ("random(4)", 2.0),
        ("random_normal(3, 2)", 3.0),
        ("random_poisson(2.5)", 2.5),
        ("random_arcsine(1, 5)", 3.0),
        ("random_beta(1, 3)", 0.25),
        ("random_gamma(2, 3)", 6.0),
        ("random_weibull(1, 2)", 2.0),
        ("random_tri(0, 1, 5)", 2.0),
        ("fint(random(2)) > 0 ? pow(2.0, 3) : sqrt(4) <? 9.0", 5.0),
    ] {
        let model = format!(
            "double v = -100; double half(double whole) {{ if (whole == 0) return 0; return whole / 2; }}
            process P() {{ state A, B; urgent A; init A; trans A -> B {{ assign v = half(2 * ({draw})); }}; }} system P;"
        );
        covers(&model, "E[<=1; 40000](max: v)", mean);
    }
}

#[test]
fn equations_are_integrated_and_their_events_located() {
    let model = "clock h = 10.0, v, t; hybrid clock cost; urgent broadcast chan now;
        process P() { state Air { h' == v && v' == -10 && cost' == 2 }, Down { h' == 0 && v' == 0 && t' == 0 && cost' == 0 };
            init Air; trans Air -> Down { guard h == 0; sync now!; }; } system P;";
    covers(model, "E[<=5; 1](max: t)", 2f64.sqrt());
    covers(model, "E[<=5; 1](max: cost)", 8f64.sqrt());
    covers(model, "E[<=5; 1](min: h)", 0.0);
    let swing = "clock s, c = 1.0; process P() { state A { s' == c && c' == -s }; init A; } system P;";
    covers(swing, "E[<=1; 1](max: s)", 1f64.sin());
    covers(swing, "Pr[<=4; 1](<> s < -0.75 && c < 0)", 1.0);
    assert_eq!(ask(swing, "Pr[<=3.9; 1](<> s < -0.75)").successes, Some(0));
}

#[test]
fn temporal_formulas_are_judged_in_dense_time() {
    covers(UNIFORM, "Pr(<>[0,3] P.B)", 0.5);
    covers(UNIFORM, "Pr([][0,3] P.A)", 0.5);
    covers(UNIFORM, "Pr(<>[0,1] ([][2,5] P.B))", 0.5);
    covers(UNIFORM, "Pr(P.A U[3,9] P.B)", 0.5);
    covers(UNIFORM, "Pr((<>[0,3] P.B) && !(<>[1,9] (x < 2.5 && P.B)))", 0.25);
    let blink = "process P() { state A, B, C; commit A, B; init A; trans A -> B { }, B -> C { }; } system P;";
    covers(blink, "Pr(<>[0,1] P.B)", 1.0);
    covers(blink, "Pr(P.A U[0,1] P.C)", 0.0);
}

#[test]
fn tests_decide_and_a_search_in_vain_is_no_proof() {
    let verdict = |query| ask(UNIFORM, query).verdict;
    let queries = [
        "Pr[<=3](<> P.B) >= 0.45",
        "Pr[<=3](<> P.B) <= 0.45",
        "Pr[<=3](<> P.B) >= 1",
        "Pr[<=3](<> P.B) >= Pr[<=2.5](<> P.B)",
    ];
    assert_eq!(queries.map(verdict), [Verdict::Holds, Verdict::Fails, Verdict::Fails, Verdict::Holds]);
    assert_eq!(verdict("simulate [<=3; 100] { x } : 2 : P.B"), Verdict::Holds);
    assert!(ask(UNIFORM, "simulate [<=1; 100] { x } : P.B").notes[0].contains("no proof"));
    assert_eq!(ask(UNIFORM, "simulate [<=1] { 2 * x }").curves[0].points, [[0.0, 0.0], [1.0, 2.0]]);
}

#[test]
fn intervals_cover_as_often_as_they_say() {
    let misses = |query: &str, truth: f64| {
        let interval = |seed| {
            answer(UNIFORM, &Request { seed, alpha: Some(0.2), epsilon: Some(0.1), ..request(query) }).interval.unwrap()
        };
        (0..400).map(interval).filter(|&[low, high]| truth < low || high < truth).count()
    };
    // 80 are allowed on average, with a deviation of 8.
    assert!((25..105).contains(&misses("Pr[<=2.6](<> P.B)", 0.3)));
    assert!((55..105).contains(&misses("E[#<=1; 20](max: x)", 3.0)));
}

#[test]
fn the_digits_do_not_depend_on_the_threads() {
    let value = |threads| {
        let limits = Limits { threads: Some(threads), ..Limits::default() };
        answer(UNIFORM, &Request { limits, ..request("E[#<=1; 50000](max: x)") }).value
    };
    assert!(matches!(value(1), Some(Quantity::One(Value::Real(_)))));
    assert_eq!(value(1), value(3));
}

#[test]
fn a_run_that_goes_wrong_is_the_answer() {
    for (parts, reason) in [
        ("A { x <= 1 }; init A; trans A -> A { assign n++, x = 0; };", "range"),
        ("A { x <= 1 }; init A;", "time cannot pass in P.A"),
        ("A; init A; trans A -> A { };", "has no rate"),
        ("A; urgent A; init A; trans A -> A { };", "Zeno"),
        ("A { ; 1 }; init A; trans A -> A { assign x = sqrt(-1); };", "NaN"),
        ("A { ; 1 }; init A; trans A -> A { assign d = sqrt(d - 1); };", "d becomes NaN"),
        ("A { ; 1 }; init A; trans A -> A { guard x > sqrt(d - 1); };", "compared with NaN"),
        ("A { ; 1 }, B { x <= 0 }; init A; trans A -> B { };", "invariant of P.B"),
    ] {
        let found = ask(
            &format!("clock x; double d; int[0,3] n; process P() {{ state {parts} }} system P;"),
            "Pr[<=50](<> n < 0)",
        );
        let text = found.reason.unwrap_or_default();
        assert!(
            found.verdict == Verdict::Error && text.contains(reason) && text.contains("run 1 with --seed 0"),
            "{text}"
        );
    }
}

#[test]
fn splitting_estimates_what_no_run_would_meet() {
    let model = "int n = 1; clock x; process P() { state A { x <= 1 }, Full; branchpoint f; init A;
        trans A -> f { guard n > 0 && n < 30; assign x = 0; }, f -> A { assign n++; probability 1; },
            f -> A { assign n--; probability 2; }, A -> Full { guard n == 0 || n == 30; }; } system P;";
    // The gambler's ruin.
    let (truth, query) = (1.0 / (2f64.powi(30) - 1.0), "Pr[<=10000; 300](n > 0 U n >= 30)");
    assert!(ask(model, query).notes[0].contains("--split"));
    let split = |model, query| answer(model, &Request { splits: true, ..request(query) }).interval.unwrap();
    let [low, high] = split(model, query);
    assert!(0.5 * truth < low && low < truth && truth < high && high < 1.5 * truth, "{low} {high}");
    let [low, high] = split(UNIFORM, "Pr[<=2.5](<> P.B)");
    assert!(0.23 < low && low < 0.25 && 0.25 < high && high < 0.27, "{low} {high}");
}

/// A model of one process that starts in `A`.
fn lone(declarations: &str, states: &str, edges: &str) -> String {
    format!(
        "{declarations} urgent broadcast chan u; process P() {{ state {states}; init A; trans {edges}; }} system P;"
    )
}

#[test]
fn a_deadline_that_is_met_exactly_is_met() {
    let model = lone("clock x;", "A { ; 1 }, B { x <= 2 }, C", "A -> B { assign x = 0; }, B -> C { guard x >= 2; }");
    covers(&model, "Pr([][0,10] (P.B imply (<>[0,2] P.C)))", 1.0);
    covers(&model, "Pr(<>[0,20] ([][0,2] P.B))", 0.0);
    for (formula, truth) in [("[][2,3] x >= 2", 1.0), ("<>[2,3] x < 2", 0.0), ("(x <= 2) U[0,5] (x > 2)", 1.0)] {
        covers(UNIFORM, &format!("Pr({formula})"), truth);
    }
}

#[test]
fn a_bound_wins_over_a_rate_or_is_refused() {
    for states in ["A { x <= 4 ; 1 }, B { x' == -x }", "A { x / 2 <= 2 ; 1 }, B", "A { k * x <= 4 ; 1 }, B"] {
        covers(&lone("clock x; int k = 1;", states, "A -> B { }"), "Pr[<=1](<> P.B)", 0.25);
    }
    for (start, reason) in [("0.0", "not linear"), ("5.0", "does not hold")] {
        let model = lone(&format!("clock x = {start};"), "A { x * x <= 16 ; 1 }, B", "A -> B { }");
        assert!(ask(&model, "Pr[<=1](<> P.B)").reason.unwrap().contains(reason));
    }
}

#[test]
fn rounding_decides_nothing() {
    let successes = |model: String, query: &str| ask(&model, query).successes;
    let steep = |rest, edge| lone("clock x = 1.0;", &format!("A {{ x' == x {rest} }}, B {{ x' == 0 }}"), edge);
    assert_eq!(successes(steep("", "A -> B { guard x == 100000; sync u!; }"), "Pr[<=15; 1](<> P.B)"), Some(1));
    assert_eq!(
        successes(steep("&& x <= 100000", "A -> B { guard x >= 100000; }"), "Pr[<=15; 1](<> x > 100000)"),
        Some(0)
    );
    let periodic = lone("clock x; int n;", "A { x <= 0.1 }", "A -> A { guard x >= 0.1; assign x = 0, n++; }");
    assert_eq!(successes(periodic, "Pr[<=3000; 1](<> n == 30000)"), Some(1));
    let states = "A { x' == 0 ; 0.001 }, F { x <= 1 && x' == 1000 }, D { x' == 0 }";
    let fast = lone("clock x;", states, "A -> F { }, F -> D { guard x >= 1; }");
    assert_eq!(successes(fast, "Pr[<=100000; 500](x <= 1 U P.D && x == 1)"), Some(500));
    let late = lone(
        "clock p, x;",
        "A { p' == 0 && x <= 1000000 }, B { p' == 0 }",
        "A -> B { guard x >= 1000000; assign p = 1e-8; }",
    );
    assert_eq!(successes(late, "Pr[<=2000000; 1](<> p > 0)"), Some(1));
    assert_eq!(successes(UNIFORM.into(), "Pr[#<=5; 1](<> x * x < 0)"), Some(0));
}

#[test]
fn a_run_that_goes_wrong_has_its_whole_trace() {
    let model = "clock x; int[0,40] n; double half; broadcast chan tick;
        process P() { state A { x <= 1 }; init A; trans A -> A { sync tick!; assign n++, half = n / 2.0, x = 0; }; }
        system P;";
    let trace = ask(model, "Pr[<=500](<> n < 0)").trace.expect("it errs");
    let last = |name: &str| trace.columns.iter().find(|column| column.name == name)?.at(trace.times.len() - 1).cloned();
    assert_eq!((trace.steps(), last("n"), last("half")), (40, Some(Value::Int(40)), Some(Value::Real(20.0))));
    assert_eq!(trace.actions[1].as_ref().unwrap().participants[0].sync.as_deref(), Some("tick!"));
}

#[test]
fn the_first_run_that_passes_a_filter_is_a_witness() {
    let trace = ask(UNIFORM, "simulate [<=9; 100] { x } : 1 : P.A && x >= 3.5").trace.expect("one gets there");
    assert_eq!(trace.times, [Value::Real(0.0), Value::Real(3.5)]);
}

#[test]
fn histograms_count_each_run_once_between_round_edges() {
    let times = ask(UNIFORM, "Pr[<=3; 10000](<> P.B)");
    let histogram = times.histogram.expect("half of the runs get there");
    assert_eq!(Some(histogram.counts.iter().sum()), times.successes);
    assert_eq!((histogram.edges[0], histogram.edges[1], histogram.edges.last()), (2.0, 2.02, Some(&3.0)));
    assert!(histogram.counts.iter().all(|count| (55..145).contains(count)), "{histogram:?}");
    let whole = ask(UNIFORM, "E[<=3; 1000](max: P.B)").histogram.expect("each run has a maximum");
    assert_eq!(whole.edges, [0.0, 1.0, 2.0]);
    let constant = ask(UNIFORM, "E[<=1; 5](max: 0.3)").histogram.expect("each run has a maximum");
    assert_eq!((constant.edges[0], constant.counts), (0.3, vec![5]));
}

#[test]
fn a_bounded_mean_has_an_interval_that_allows_for_rare_values() {
    let model = "int[0,100] n; process P() { state A, B; branchpoint f; urgent A; init A;
        trans A -> f { }, f -> B { assign n = 100; probability 1; }, f -> B { probability 99999; }; } system P;";
    // The square root of ln(2 / alpha) / 2000 is 0.0781219.
    let found = ask(model, "E[<=1; 1000](max: n)");
    assert!(found.notes[0].contains("from 0 to 100, the mean is in [0, 7.81219]"), "{:?}", found.notes);
}

#[test]
fn a_negative_rate_means_never_and_is_pointed_out() {
    let found =
        ask("int r = -1; process P() { state A { ; r }, B; init A; trans A -> B { }; } system P;", "Pr[<=9](<> P.B)");
    assert_eq!(found.successes, Some(0));
    assert!(found.notes.iter().any(|note| note.contains("rate of P.A becomes negative")));
}

#[test]
fn an_extreme_follows_conditions_on_clocks_exactly() {
    let model = "clock x; process P() { state A { x <= 1 }, B; init A; trans A -> B { assign x = 0; }; } system P;";
    for (extreme, value) in [
        ("max: x > 3 && x < 3.005", 1.0),
        ("min: x != 3.3333", 0.0),
        ("max: P.A && x > 1", 0.0),
        ("max: (x >= 2 && x <= 2.5) * x + (x == 7)", 2.5),
    ] {
        covers(model, &format!("E[<=10; 20]({extreme})"), value);
    }
}

#[test]
fn a_clock_may_lie_in_a_structure_with_data() {
    covers(
        "struct { clock c; int k; } s; clock x; process P() { state A; init A; } system P;",
        "E[<=2; 3](max: s.c + x)",
        4.0,
    );
}

#[test]
fn no_clock_gets_to_infinity_and_nothing_is_below_nan() {
    let waiting = |guard: &str| {
        format!(
            "clock x; double z; process P() {{ state A {{ ; 1 }}, B; init A; trans A -> B {{ guard {guard}; }}; }} system P;"
        )
    };
    for (guard, chance) in [("x >= 1 / z", 0.0), ("x < 1 / z", 1.0), ("x * x > ln(z)", 1.0), ("sqrt(x - 50) < 1", 0.0)]
    {
        covers(&waiting(guard), "Pr[<=20; 100](<> P.B)", chance);
    }
    covers(&waiting("sqrt(x - 2) < 99"), "Pr[<=3; 2000](<> P.B)", 1.0 - (-1f64).exp());
}

#[test]
fn an_update_sees_a_clock_at_the_bound_that_it_has_reached() {
    let model = "clock x; bool off; bool is_due() { return x >= 3; }
        process P() { state A { ; 1 }, B { x <= 3 }, C; init A;
            trans A -> B { assign x = 0; }, B -> C { guard x >= 3; assign off = x != 3 || fint(x) != 3; }; } system P;";
    assert_eq!(ask(model, "Pr[<=100; 2000](<> off)").successes, Some(0));
    assert_eq!(ask(&model.replace("guard x >= 3", "guard is_due()"), "Pr[<=100; 100](<> P.C)").successes, Some(100));
}

#[test]
fn a_tiny_bound_has_a_tiny_tolerance() {
    let model = "clock c = 1e-10; process P() { state A { c' == -c }; init A; } system P;";
    for (goal, runs) in [("c <= 1e-11", 0), ("5e-11 < c", 2), ("c <= 4e-11", 2)] {
        assert_eq!(ask(model, &format!("Pr[<=1; 2](<> {goal})")).successes, Some(runs), "{goal}");
    }
}

#[test]
fn a_choice_after_a_branchpoint_picks_no_channel() {
    let model = "broadcast chan c[3]; process P() { state A { ; 1 }, B; branchpoint b; init A;
        trans A -> b { }, b -> B { select i : int[0,2]; sync c[i]!; }; } system P;";
    assert!(ask(model, "Pr[<=1](<> P.B)").reason.unwrap().contains("selected after a branchpoint"));
}

#[test]
fn a_real_function_that_is_never_called_does_no_harm() {
    for function in ["import \"lib.so\" { double f(); };", "double f() { }"] {
        let model = format!(
            "{function} bool b; double d; clock x; process P() {{ state A {{ x <= 1 }}; init A;
                trans A -> A {{ guard x >= 1; assign x = 0, d = d + (b ? f() : 1.0); }}; }} system P;"
        );
        covers(&model, "E[<=1000; 200](max: d)", 1000.0);
    }
}
