//! Processes that are interchangeable, and many that nearly are, get the same verdicts with symmetry as without.

#[path = "common/seeds.rs"]
mod seeds;

use fusee::{Answer, Bundle, Cancel, Event, Limits, Optimisation, Request, Task, Verdict};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const DECLARATIONS: &str = "
    typedef int[0,3] id_t;
    id_t owner, queue[2]; int[0,2] length; int[0,3] seen; bool flag[id_t];
    const int slow[id_t] = {1, 1, 1, 2}; const id_t left[id_t] = {1, 2, 3, 0};
    chan to[id_t]; broadcast chan all;
    void push(id_t who) { if (length < 2) queue[length++] = who; }
    void pop() { if (length > 0) { queue[0] = queue[1]; length--; } }
    void raise(bool &it) { it = true; }
    id_t first() { for (j : id_t) if (flag[j]) return j; return 0; }";

/// The first list of each pair treats all processes alike, and the second does not.
const GUARDS: [&[&str]; 2] = [
    &[
        "true",
        "true",
        "owner == id",
        "owner != id",
        "x > 1",
        "x <= 2",
        "!flag[owner]",
        "length > 0 && queue[0] == id",
        "forall (j : id_t) j == id || !flag[j]",
        "peer != id",
        "seen < 2",
    ],
    &[
        "owner == 0",
        "id != 2",
        "id < owner",
        "x > slow[id]",
        "flag[left[id]]",
        "first() == id",
        "!flag[3]",
        "owner",
        "flag[(id + 1) % 4]",
    ],
];
const UPDATES: [&[&str]; 2] = [
    &[
        "x = 0",
        "x = 0",
        "owner = id",
        "push(id)",
        "pop()",
        "raise(flag[id])",
        "flag[id] = false",
        "peer = owner",
        "seen = (seen + 1) % 4",
    ],
    &[
        "owner = 0",
        "owner = (owner + 1) % 4",
        "seen = id",
        "owner = first()",
        "peer = left[id]",
        "flag[1] = false",
        "seen = owner",
    ],
];
const SYNCS: [&[&str]; 2] = [
    &["", "", "", "sync to[id]?;", "sync to[owner]!;", "sync to[peer]!;", "sync all!;", "sync all?;"],
    &["sync to[2]!;", "sync to[left[id]]?;"],
];

fn draw(seed: u64) -> (String, Vec<String>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let edge = |(source, random): (usize, &mut Xoshiro256PlusPlus)| {
        let [guard, sync, update] =
            [GUARDS, SYNCS, UPDATES].map(|kinds| *kinds[usize::from(random.random_bool(0.07))].choose(random).unwrap());
        // The ring of the first three edges mostly stays open, so that the processes get somewhere.
        let [guard, sync] = if source < 3 && random.random_bool(0.7) { ["true", ""] } else { [guard, sync] };
        let target = if source < 3 { (source + 1) % 3 } else { random.random_range(0..3) };
        format!("L{} -> L{target} {{ guard {guard}; {sync} assign {update}; }}", source % 3)
    };
    let edges: Vec<String> = (0..5).map(|source| edge((source, &mut random))).collect();
    let template = format!(
        "process R(const id_t id) {{ clock x; id_t peer; state L0, L1 {{ x <= 2 }}, L2; init L0; trans {}; }}",
        edges.join(", ")
    );
    let query = |_| {
        let others = [
            "true",
            "seen == 3",
            "length == 2",
            "flag[owner]",
            "deadlock",
            "R(3).L2",
            "owner == 2",
            "(exists (i : id_t) R(i).L1 && R(i).x > 1)",
        ];
        format!(
            "E<> (forall (i : id_t) {}R(i).L{}) && {}",
            ["", "!"].choose(&mut random).unwrap(),
            random.random_range(0..3),
            others.choose(&mut random).unwrap()
        )
    };
    (format!("{DECLARATIONS} {template} system R;"), (0..4).map(query).collect())
}

fn answers(model: &str, queries: &[String], with_symmetry: bool) -> Vec<Answer> {
    use Optimisation::*;
    let task = Task::Check { property_files: Vec::new(), properties: queries.to_vec(), only: Vec::new() };
    let mut request =
        Request { limits: Limits { threads: Some(1), ..Limits::default() }, ..Request::new("model.xta", task) };
    request.search.eager = true;
    request.search.without =
        [Dives, Walks, Untimed, LocalTime, Sharing].into_iter().chain((!with_symmetry).then_some(Symmetry)).collect();
    let events = fusee::collect(&request, &Bundle::default().with("model.xta", model.to_owned()), &Cancel::default());
    let mut answers: Vec<Answer> = events
        .into_iter()
        .filter_map(|event| if let Event::Answer(answer) = event { Some(*answer) } else { None })
        .collect();
    answers.sort_by_key(|answer| answer.index);
    answers
}

#[test]
fn symmetry_changes_no_verdict_and_often_saves_states() {
    let mut savings = 0;
    for seed in seeds::seeds(0..60) {
        let (model, queries) = draw(seed);
        let (with, without) = (answers(&model, &queries, true), answers(&model, &queries, false));
        assert_eq!(with.len(), queries.len(), "seed {seed}: {model}");
        for (with, without) in with.iter().zip(&without) {
            assert!(matches!(without.verdict, Verdict::Holds | Verdict::Fails), "seed {seed}: {without:?}");
            assert_eq!(with.verdict, without.verdict, "seed {seed}: {} in {model}", with.property);
            savings += usize::from(with.verdict == Verdict::Fails && 2 * with.stats.states < without.stats.states);
        }
    }
    assert!(savings > 20, "only {savings} proofs were smaller");
}
