//! Networks of loosely coupled processes get the same verdicts with proofs on parts as without.

#[path = "common/seeds.rs"]
mod seeds;

use fusee::{Answer, Bundle, Cancel, Event, Limits, Optimisation, Request, Task, Verdict};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const SHARED: &str =
    "int[0,2] g; meta int[0,2] m; clock t; bool f[2]; chan a, b, to[3]; urgent chan u; chan z; broadcast chan all;
    urgent broadcast chan now; void mark(bool &it) { it = true; }
    struct { urgent chan u; chan a; broadcast chan all; } mixed[2];";

/// The first list of each pair is common, and the second rare, since it ties processes together or can go wrong.
const GUARDS: [&[&str]; 2] = [
    &["true", "true", "x > 1", "x >= 3", "x <= 1", "x == 2", "n == 1", "n < 2"],
    &["g == 1", "t < 2", "f[n]", "x - t > 1", "2 / n > 0"],
];
const SYNCS: [&[&str]; 2] = [
    &["", "", "", "a!", "a?", "b!", "b?", "all!", "all?", "to[n]!", "to[1]?", "mixed[0].a?", "mixed[n % 2].a!"],
    &["u!", "u?", "now!", "now?", "to[n + 1]?", "mixed[n % 2].u!", "mixed[n % 2].all!", "mixed[1].u!", "(n ? a : z)?"],
];
const UPDATES: [&[&str]; 2] = [
    &["x = 0", "n = 1", "n = (n + 1) % 3", "n = n"],
    &["g = n", "t = 0", "n++", "mark(f[1])", "m = 2", "n = m", "g++", "(f[1] ? g : n) = 1"],
];
const INVARIANTS: [&[&str]; 2] = [&["", "", "{ x <= 1 }", "{ x <= 2 }"], &["{ t <= 3 }", "{ g < 2 }"]];
const KINDS: [&[&str]; 2] = [&[""], &["commit s1;", "commit s0;", "urgent s1;"]];
const GOALS: [&str; 8] = [
    "E<> P0.s2",
    "E<> P0.s1 && P1.s2",
    "A[] !P1.s2 && P2.n != 2",
    "E<> (P0.s2 || P1.s2) && (P2.s2 || P0.n == 2)",
    "E<> P0.s1 && P0.x > 2",
    "A[] P0.s2 imply P1.x <= 1",
    "E<> g == 2 || f[1] && P3.s2",
    "A[] not (P3.s1 and t < 1)",
];

fn draw(seed: u64) -> String {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let rarely = random.random_range(0.02..0.3);
    let pick = |lists: [&[&'static str]; 2], random: &mut Xoshiro256PlusPlus| {
        *lists[usize::from(random.random_bool(rarely))].choose(random).unwrap()
    };
    let process = |number| {
        let states = [0, 1, 2].map(|state| format!("s{state} {}", pick(INVARIANTS, random))).join(", ");
        let edges = [0, 1, random.random_range(0..3), random.random_range(0..3)].map(|source| {
            let (sync, target) = (pick(SYNCS, random), random.random_range(0..3));
            let guard = if sync.starts_with(['u', 'n']) { "true" } else { pick(GUARDS, random) };
            let sync = if sync.is_empty() { String::new() } else { format!("sync {sync};") };
            format!("s{source} -> s{target} {{ guard {guard}; {sync} assign {}; }}", pick(UPDATES, random))
        });
        let kind = pick(KINDS, random);
        format!(
            "process P{number}() {{ clock x; int[0,2] n; state {states}; {kind} init s0; trans\n{}; }}\n",
            edges.join(",\n")
        )
    };
    format!("{SHARED}\n{}system P0, P1, P2, P3;", (0..4).map(process).collect::<String>())
}

fn answers(model: &str, without: &[Optimisation]) -> Vec<Answer> {
    let task = Task::Check { property_files: Vec::new(), properties: GOALS.map(String::from).into(), only: Vec::new() };
    let mut request = Request::new("m.xta", task);
    (request.search.eager, request.search.without) = (without.is_empty(), without.iter().copied().collect());
    request.limits = Limits { threads: Some(1), ..Limits::default() };
    let events = fusee::collect(&request, &Bundle::default().with("m.xta", model), &Cancel::default());
    let mut answers: Vec<_> =
        events.into_iter().filter_map(|event| if let Event::Answer(one) = event { Some(*one) } else { None }).collect();
    answers.sort_by_key(|answer| answer.index);
    answers
}

#[test]
fn parts_change_no_verdict() {
    for seed in seeds::seeds(0..150) {
        let model = draw(seed);
        let [with, without] = [&[][..], &[Optimisation::Parts]].map(|without| answers(&model, without));
        assert_eq!(with.len(), GOALS.len(), "seed {seed}\n{model}");
        for (one, other) in with.iter().zip(&without) {
            assert_eq!(one.verdict, other.verdict, "seed {seed}: {}\n{model}", one.property);
        }
    }
}

#[test]
fn a_computed_channel_lends_its_kind_to_no_neighbour() {
    let idle = "process P2() { int n; state s2; init s2; } process P1() { state s1, s2; init s1; }";
    for (kind, sends) in [("urgent", ""), ("broadcast", ", s -> s { sync c[0].plain!; }")] {
        let model = format!(
            "struct {{ {kind} chan other; chan plain; }} c[2]; int[0,1] i; {idle}
            process P0() {{ clock x; int n; state s1, s2; init s1; trans s1 -> s2 {{ sync c[0].plain?; }}; }}
            process O() {{ state s; init s; trans s -> s {{ sync c[i].other!; }}{sends}; }} system P0, P1, P2, O;"
        );
        let verdicts = |without| answers(&model, without).iter().map(|answer| answer.verdict).collect::<Vec<_>>();
        assert_eq!(verdicts(&[]), verdicts(&[Optimisation::Parts]), "{kind}");
        assert_eq!(verdicts(&[])[4], Verdict::Holds, "{}", GOALS[4]);
    }
}

#[test]
fn a_computed_channel_does_not_answer_an_urgent_neighbour() {
    let model = "chan a; urgent chan u; chan b; bool i;
        process P0() { clock x; int n; state s1, s2, done; init s1; trans s1 -> done { sync u!; }; }
        process P1() { state s1, s2; init s1; } process P2() { int n; state s2; init s2; }
        process O() { state s; init s; trans s -> s { sync (i ? a : b)?; }; } system P0, P1, P2, O;";
    assert_eq!(answers(model, &[])[4].verdict, Verdict::Holds, "{}", GOALS[4]);
}

#[test]
fn a_local_property_of_a_vast_network_is_proved_unless_something_errs() {
    let verdict = |step: &str| {
        let model = format!(
            "chan done; const int N = 40;
            process Worker(const int[1,N] id) {{ clock x; int[0,N] n; state idle, busy {{ x <= id }}, late; init idle; trans
                idle -> busy {{ assign x = 0, n = {step}; }}, busy -> idle {{ sync done!; }}, busy -> late {{ guard x > id; }}; }}
            process Boss() {{ state s; init s; trans s -> s {{ sync done?; }}; }} system Worker, Boss;"
        );
        let task = Task::Check {
            property_files: Vec::new(),
            properties: vec!["A[] !Worker(7).late".into()],
            only: Vec::new(),
        };
        let mut request = Request::new("m.xta", task);
        request.limits.timeout = Some(if step.contains('%') { 120.0 } else { 0.5 });
        let events = fusee::collect(&request, &Bundle::default().with("m.xta", model), &Cancel::default());
        events.into_iter().find_map(|event| if let Event::Answer(one) = event { Some(one.verdict) } else { None })
    };
    assert_eq!(verdict("(n + 1) % id"), Some(Verdict::Holds));
    assert_ne!(verdict("id == 30 ? n + 1 : 0"), Some(Verdict::Holds));
}
