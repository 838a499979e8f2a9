use fusee_circuit::Moment;
use fusee_core::Diagnostics;

use crate::harness::{file, graph, hazards, load, open};

#[test]
fn models_have_the_expected_graphs() {
    let cases = [
        ("VAR x : 1..3;", "*1>1|2|3 *2>1|2|3 *3>1|2|3"),
        ("FROZENVAR x : {a, b, c}; INIT x != b", "*a>a *c>c"),
        ("VAR x : 0..2; ASSIGN init(x) := 0; next(x) := (x + 1) mod 3;", "*0>1 1>2 2>0"),
        ("VAR x : 0..2; INIT x = 0 TRANS next(x) = x + 1", "*0>1 1>2 2>"),
        ("VAR x : 0..2; INIT x = 0 INIT x = 1", ""),
        ("VAR x : 0..2; INVAR x != 1", "*0>0|2 *2>0|2"),
        ("IVAR i : 1..3; VAR x : 0..3; ASSIGN init(x) := 0; next(x) := x = 0 ? i : x;", "*0>1|2|3 1>1 2>2 3>3"),
        (
            "VAR x : 0..6; ASSIGN init(x) := {0, 6}; next(x) := case x = 0 : 1..3 union 5; x = 1 : {x, 0, 6}; TRUE : x; esac;",
            "*0>1|2|3|5 1>0|1|6 2>2 3>3 5>5 *6>6",
        ),
        ("VAR x : {a, 1, 2, b}; ASSIGN init(x) := a; next(x) := x = a ? 1..2 : b;", "1>b 2>b *a>1|2 b>b"),
        ("VAR x : boolean; y : 0..2; ASSIGN next(x) := !x; y := x ? {1, 2} : 0;", "*0,0>1,1|1,2 *1,1>0,0 *1,2>0,0"),
        ("VAR x : 0..1; y : 0..1; ASSIGN init(y) := x; next(y) := next(x);", "*0,0>0,0|1,1 *1,1>0,0|1,1"),
        (
            "VAR x : 0..1; y : 0..1; z : 0..1; ASSIGN y := 1 - x; next(z) := next(y); INIT z = y",
            "*0,1,1>0,1,1|1,0,0 *1,0,0>0,1,1|1,0,0",
        ),
        ("VAR x : 0..1; y : 0..1; DEFINE d := {0, 1}; ASSIGN x := d; y := d; TRANS FALSE", "*0,0> *0,1> *1,0> *1,1>"),
        ("VAR x : 0..1; y : 0..1; INIT x = y TRANS next(x) = next(y) & next(y) = next(x)", "*0,0>0,0|1,1 *1,1>0,0|1,1"),
        (
            "VAR x : 0..1; y : 0..1; DEFINE d := next(x); ASSIGN next(y) := 1 - d; INIT x < y TRANS next(x) = next(y)",
            "*0,1>",
        ),
        (
            "VAR a : array 1..2 of 0..1; ASSIGN init(a[1]) := 0; init(a[2]) := 1; next(a) := WRITE(a, 1, a[2]);",
            "*0,1>1,1 1,1>1,1",
        ),
        ("VAR a : array word[1] of 1..2; ASSIGN a := CONSTARRAY(typeof(a), 2);", "*2,2>2,2"),
        ("VAR x : boolean; m : flip(self); INIT x MODULE flip(up) ASSIGN next(up.x) := !up.x;", "0>1 *1>0"),
        ("VAR m.x : 0..n; m : one(2); DEFINE n := m.k - 1; MODULE one(k) ISA two MODULE two ASSIGN x := 1;", "*1>1"),
        ("VAR v : 0..0; v[3] : 1..1; v[4].w : 0..2; ASSIGN v[4].w := v + v[3];", "*0,1,1>0,1,1"),
        ("VAR x : {a.b, c}; ASSIGN x := a.b;", "*a.b>a.b"),
    ];
    for (text, expected) in cases {
        assert_eq!(graph(&load(text).design), expected, "{text}");
    }
}

#[test]
fn one_process_or_main_runs_at_each_step() {
    let put = "MODULE put(x, value) ASSIGN next(x) := value;";
    let shared = format!("VAR x : 0..2; p : process put(x, 1); q : process put(x, 2); INIT x = 0 {{}} {put}");
    assert_eq!(graph(&load(&shared.replace("{}", "")).design), "*0>0|1|2 1>1|2 2>1|2");
    assert_eq!(graph(&load(&shared.replace("{}", "TRANS !running & !q.running")).design), "*0>1 1>1");
    let with_main = shared.replace("{}", "ASSIGN next(x) := 0; TRANS !q.running");
    assert_eq!(graph(&load(&with_main).design), "*0>0|1 1>0|1");
}

#[test]
fn systems_are_functional_and_small() {
    let shape = |text| {
        let system = load(text).design.system;
        assert!(system.is_total() && system.initial.is_empty(), "{text}");
        let copies = system.latches.iter().filter(|latch| system.inputs.iter().any(|input| input.lit == latch.next));
        [system.latches.len(), system.inputs.len(), copies.count()]
    };
    assert_eq!(shape("VAR x : 0..7; y : 1..8; ASSIGN y := x + 1;"), [3, 3, 3]);
    assert_eq!(shape("VAR x : boolean; y : 0..3; ASSIGN next(x) := {TRUE, FALSE}; next(y) := 0..3;"), [3, 3, 3]);
    assert_eq!(shape("VAR x : {a, b, c}; INIT x = b ASSIGN next(x) := x = a ? {a, c} : {a, b};"), [2, 1, 0]);
    assert_eq!(shape("VAR x : word[4]; b : boolean; DEFINE d := !b <-> next(b); TRANS d & x + x = next(x)"), [5, 0, 0]);
}

#[test]
fn hazards_respect_their_guards() {
    let cases = [
        ("ASSIGN next(x) := x + 1;", Some("outside its type 0..2")),
        ("ASSIGN next(x) := x < 2 ? x + 1 : 0;", None),
        ("ASSIGN init(x) := 1..3;", Some("outside its type")),
        ("ASSIGN next(x) := case x = 0 : 1; x = 1 : 0; esac;", Some("no condition")),
        ("ASSIGN next(x) := case x = 0 : 1; x = 1 : 0; x = 2 : 0; esac;", None),
        ("DEFINE d := 2 / x;", None),
        ("DEFINE d := 2 / x > 0; INVAR x != 0 -> d INIT x = 0 | d TRANS x > 0 & d SPEC AG (x > 0 -> d)", None),
        ("DEFINE d := 2 / x > 0; INVAR x != 0 -> d INVAR x != 1 -> d", Some("division by zero")),
        ("INVAR 2 / x > 5 & 2 / x > 6", Some("division by zero")),
        ("LTLSPEC x > 0 -> X 2 / x > 0", Some("division by zero")),
        ("VAR y : 0..2; TRANS x > 0 & next(y) = 2 / x", None),
        ("VAR y : 0..2; TRANS next(y) = 2 / x", Some("division by zero")),
        ("VAR y : 0..2; TRANS next(y) = case x > 0 : 0; esac & (x = 0 -> next(y) = 2)", Some("no condition")),
        ("VAR a : array 0..1 of boolean; FAIRNESS a[x]", Some("index of `a`")),
        ("INVARSPEC 2147483647 + x > 0", Some("32 bits")),
    ];
    for (text, expected) in cases {
        let found = hazards(&format!("VAR x : 0..2; {text}"));
        assert!(
            expected.map_or(found.is_empty(), |part| found.iter().any(|one| one.contains(part))),
            "{text}: {found:?}"
        );
    }
}

#[test]
fn a_hazard_hides_no_state() {
    let design = load("FROZENVAR x : 0..1; y : 0..1; ASSIGN init(y) := x + 1;").design;
    assert_eq!(design.hazards[0].moment, Moment::Start);
    assert_eq!(graph(&design), "*0,1>0,1 *1,0>1,0 *1,1>1,1");
    assert_eq!(graph(&load("VAR x : 0..2; ASSIGN init(x) := 2; next(x) := x + 1;").design), "1>2 *2>1");
}

#[test]
fn an_order_ranks_latches_and_inputs() {
    let (mut model, mut sources) =
        open(&file("MODULE main VAR x : 0..3; w : word[2]; a : array 0..1 of boolean;"), &[]).unwrap();
    let (order, mut diagnostics) =
        (sources.add("order", "-- comment\na[1]\nx.0\nw.0\nnothing\nx\n"), Diagnostics::default());
    model.apply_order(&sources, order, &mut diagnostics);
    let system = &model.design.system;
    let ranks: Vec<_> = system.latches.iter().map(|latch| latch.label.rank).collect();
    assert_eq!(ranks, [Some(3), Some(1), Some(2), None, None, Some(0)]);
    assert!(system.inputs.iter().map(|input| input.label.rank).eq(ranks));
    assert_eq!((diagnostics.errors(), diagnostics.into_sorted().len()), (0, 1));
}
