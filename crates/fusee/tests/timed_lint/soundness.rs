//! Whatever random runs of a random hybrid network reach must be reachable in its abstraction.
//!
//! `FUSEE_SEEDS=from..to` chooses other seeds.

use std::collections::BTreeSet;
use std::path::Path;

use fusee::{Bundle, Cancel, ColumnKind, Limits, Trace, Value, Verdict};
use fusee_core::{Diagnostics, Scheduler, Sources};
use fusee_sanity::Abstraction;
use fusee_timed::Question;
use fusee_uppaal::{Meaning, Model};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const RUNS: u64 = 4;
const DECLARATIONS: &str = "clock x, y; hybrid clock h, t; double d = 0.5, e[2], steps;
    int[0,2] n; int wide; bool b, flags[2]; broadcast chan c; urgent broadcast chan u;
    typedef struct { int[0,1] tag; double weight; } Load; Load one, other;
    bool high() { return d > 1.0; }
    int[0,2] level(double v) { if (v < 0.5) return 0; if (v < 1.5) return 1; return 2; }
    int[0,2] first() { for (i : int[0,1]) if (e[i] > 0.5) return i; return 2; }
    void drain() { while (d > 1.0) { d -= 1.0; b = !b; } }
    void put(int &to, int value) { to = value; }
    void restart(clock &it) { it = 0; }
    double counted() { n = (n + 1) % 3; return d; }";
#[rustfmt::skip]
const TESTS: &[&str] = &[
    "d > 1.0", "d <= 0.7", "n == 1", "n != 2", "b", "!b", "high()", "wide > 1", "flags[n % 2]", "level(d) == n",
    "other.weight > 0.5", "one.tag == 1", "exists (i : int[0,1]) e[i] > 0.5", "first() == 1", "true",
];
const BOUNDS: &[&str] = &["x >= 1", "x > 2", "x <= 2", "y >= 2", "y < 1", "h >= 1.5", "x >= d", "x >= wide"];
#[rustfmt::skip]
const UPDATES: &[&str] = &[
    "d = random(2.0)", "d = x", "n = fint(random(3.0))", "wide = fint(random(4.0))", "n = level(d)", "b = d > 1.0",
    "n = (n + 1) % 3", "b = !b", "x = 0", "y = 0", "y = d", "h = 0", "drain()", "put(wide, fint(d) % 4)", "put(wide, n)",
    "n = wide % 3", "flags[fint(d) % 2] = b", "flags[n % 2] = true", "e[n % 2] = d", "n = first()", "restart(y)",
    "d = counted() / 2", "one.weight = d", "other = one", "one.tag = high()", "b = high() && counted() > 1.5", "y = wide",
];
#[rustfmt::skip]
const INVARIANTS: &[&str] = &["", "", "", "x <= 3", "h' == 2", "y' == 0", "y' == d", "y' == n", "h' == 3 - h", "high() || y' == 0"];

struct Draw(Xoshiro256PlusPlus);

impl Draw {
    fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    fn among(&mut self, texts: &[&'static str]) -> &'static str {
        texts[self.below(texts.len())]
    }

    fn guard(&mut self) -> String {
        let [one, other] = [(); 2].map(|()| self.among(TESTS));
        match self.below(7) {
            0 => format!("!(({one}) && ({other}))"),
            1 => format!("({one}) imply ({other})"),
            2 => format!("({one}) && {}", self.among(BOUNDS)),
            3 => self.among(BOUNDS).into(),
            4 => "true".into(),
            _ => one.into(),
        }
    }

    /// The first process alone gives rates, so that they do not conflict.
    fn process(&mut self, number: usize) -> String {
        let invariants = [(); 3].map(|()| if number == 0 { self.among(INVARIANTS) } else { "" });
        let locations: Vec<_> = (0..3).map(|at| format!("l{at} {{ {} ; 1 }}", invariants[at])).collect();
        let edge = |index: usize| {
            let (source, target) = (index % 3, if index < 3 { (index + 1) % 3 } else { self.below(3) });
            let sync = self.among(&["", "", "sync c!;", "sync c?;", "sync u!;", "sync u?;"]);
            let (guard, updates) = (self.guard(), [(); 2].map(|()| self.among(UPDATES)).join(", "));
            let reset = if invariants[target].starts_with('x') { ", x = 0" } else { "" };
            format!("l{source} -> l{target} {{ guard {guard}; {sync} assign {updates}{reset}, steps += 1; }}")
        };
        let edges: Vec<_> = (0..5).map(edge).collect();
        format!("process P{number}() {{ state {}; init l0; trans\n{}; }}\n", locations.join(", "), edges.join(",\n"))
    }
}

/// A condition that holds in this row.
fn described(trace: &Trace, row: usize) -> String {
    let parts = trace.columns.iter().filter_map(|column| match (column.kind, column.at(row)?, &column.name) {
        (ColumnKind::Location, location, name) => Some(format!("{name}.{location}")),
        (ColumnKind::Clock, value, name) if name == "x" || name == "y" => {
            let value = if let Value::Real(real) = value { *real } else { value.to_rational()?.to_f64().value() };
            Some(format!("{name} >= {} && {name} <= {}", (value - 1e-6).floor(), (value + 1e-6).ceil()))
        }
        (ColumnKind::Variable, value @ (Value::Int(_) | Value::Bool(_)), name) => Some(format!("{name} == {value}")),
        _ => None,
    });
    parts.collect::<Vec<_>>().join(" && ")
}

fn ask(model: &mut Model, sources: &mut Sources, text: &str) -> Meaning {
    let file = sources.add("query", text);
    model.question(&fusee_uppaal::query_argument(sources, file)).meaning
}

/// Gives the number of states that have been found in the abstraction.
fn try_seed(seed: u64) -> usize {
    let mut draw = Draw(Xoshiro256PlusPlus::seed_from_u64(seed));
    let text = format!("{DECLARATIONS}\n{}{}system P0, P1;", draw.process(0), draw.process(1));
    let (files, mut sources, mut found) =
        (Bundle::default().with("m.xta", &*text), Sources::default(), Diagnostics::default());
    let model = fusee_uppaal::open(&files, &mut sources, Path::new("m.xta"), &[], &mut found);
    let mut model = model.unwrap_or_else(|| panic!("{:?}\n{text}", found.into_sorted()));
    let scheduler =
        Scheduler::new(Limits { timeout: Some(0.1), threads: Some(1), memory: None }, Cancel::default(), &|_| ());
    let Meaning::Statistical(inquiry) =
        ask(&mut model, &mut sources, "simulate [<=9; 1] { n } : 1 : t >= 8 || steps >= 10")
    else {
        panic!("the query is not valid")
    };
    let mut states = BTreeSet::new();
    for seed in 0..RUNS {
        let options = fusee_stochastic::Options { seed, ..Default::default() };
        let outcome =
            fusee_stochastic::answer(&model.network, &inquiry, &options, scheduler.start()).expect("it can run");
        let Some(trace) = outcome.trace else { continue };
        let rows = trace.times.len().saturating_sub(if outcome.verdict == Verdict::Error { 2 } else { 0 });
        states.extend((0..rows).map(|row| described(&trace, row)));
    }
    let goals: Vec<_> = states.iter().map(|state| ask(&mut model, &mut sources, &format!("E<> {state}"))).collect();
    let abstraction = Abstraction::of(&model.network).expect("it has no channel that a real chooses");
    let is_found = |(state, goal): &(&String, Meaning)| {
        let Meaning::Exact(Question::Possibly(goal)) = goal else { panic!("{state} is not valid") };
        let question = Question::Possibly(abstraction.possibly(goal));
        let outcome = fusee_zones::decide(&abstraction.network, &question, &Default::default(), scheduler.start());
        let is_lost = matches!(outcome.verdict, Verdict::Fails | Verdict::Error);
        assert!(!is_lost, "seed {seed}: {state} is lost ({:?})\n{text}", outcome.reason);
        outcome.verdict == Verdict::Holds
    };
    states.iter().zip(goals).filter(is_found).count()
}

#[test]
fn the_abstraction_reaches_what_random_runs_reach() {
    let seeds = crate::seeds::seeds(0..100);
    let (least, found) = (3 * seeds.clone().count(), seeds.map(try_seed).sum::<usize>());
    assert!(found >= least, "only {found} states have been compared");
}
