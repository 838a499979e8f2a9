use crate::harness::{errors, load};

const LONG: usize = 100_000;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn long_chains_of_definitions_load() {
    let defines = lines(LONG, |n| format!("d{n} := x > 0 -> !d{};\n", n + 1));
    let model = load(&format!("VAR x : 0..3; DEFINE {defines} d{LONG} := 3 / x = 1; TRANS next(d0)"));
    assert!(model.design.hazards.len() <= 1 && model.design.system.aig.nodes().len() < 20 * LONG);
}

#[test]
fn long_chains_of_assignments_load() {
    let count = LONG / 4;
    let variables = lines(count + 1, |n| format!("v{n} : boolean;\n"));
    for statement in
        ["ASSIGN {0} := !{1};", "ASSIGN next({0}) := next({1}); init({0}) := {1};", "TRANS next({0}) = next({1})"]
    {
        let chain =
            lines(count, |n| statement.replace("{0}", &format!("v{n}")).replace("{1}", &format!("v{} ", n + 1)));
        assert_eq!(load(&format!("VAR {variables} {chain}")).design.system.inputs.len(), 1);
    }
}

#[test]
fn long_expressions_load() {
    let (branches, choices) = (lines(LONG / 4, |n| format!("x = {n} : {};", n % 7)), "a ? 1 : ".repeat(LONG));
    let connectives =
        ["&", "|", "->", "xor"].map(|operator| format!("LTLSPEC {} a ", format!("a {operator} ").repeat(LONG)));
    let sum = "1 - 1 + ".repeat(LONG);
    load(&format!(
        "VAR x : 0..{LONG}; a : boolean; ASSIGN next(x) := case {branches} TRUE : {choices} 0; esac; INIT {sum} x = 0 {}",
        connectives.concat()
    ));
}

#[test]
fn shared_sets_stay_small() {
    let sets = lines(60, |n| format!("s{} := a ? s{n} : s{n} union 2;", n + 1));
    load(&format!("VAR a : boolean; x : 0..2; DEFINE s0 := {{0, 3}}; {sets} ASSIGN init(x) := s60; next(x) := s60;"));
}

#[test]
fn excesses_are_refused() {
    let cases = [
        format!("INIT {}TRUE", "(".repeat(LONG)),
        format!("INIT {}TRUE", "!".repeat(LONG)),
        format!("LTLSPEC {}TRUE", "F G ".repeat(800)),
        "VAR w : word[1000000];".into(),
        "VAR w : word[60000]; INIT w * w = w".into(),
        "VAR a : array 0..2000000000 of boolean;".into(),
        "VAR a : array word[32] of boolean;".into(),
        "LTLSPEC F[0,2000000000] TRUE".into(),
        "PSLSPEC {TRUE[*100000]}!".into(),
        format!("DEFINE a0 := 1; {}", lines(60, |n| format!("a{} := [a{n}, a{n}];", n + 1))),
        lines(40, |n| format!("VAR a : m{n}; b : m{n}; MODULE m{n} ")),
    ];
    for text in cases {
        assert_eq!(errors(&text)[0].code, "limit", "{text:.60}");
    }
}
