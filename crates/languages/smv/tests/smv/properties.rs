use fusee_circuit::{Atom, Question};
use fusee_core::Diagnostics;
use fusee_logic::{Ctl, Ltl, Window};
use fusee_smv::Kind;

use crate::harness::{file, load, open};

const VARIABLES: &str = "VAR a : boolean; b : boolean; c : boolean; x : 0..3; IVAR i : boolean;";

fn question(specification: &str) -> Question {
    load(&format!("{VARIABLES} {specification}")).properties()[0].meaning.clone().unwrap()
}

fn linear(specification: &str) -> Ltl<Atom> {
    let Question::Ltl(formula) = question(specification) else { panic!("{specification}") };
    formula
}

/// On a path over `a` and `b` whose last letter repeats for ever.
fn holds(formula: &Ltl<Atom>, path: &[u8], now: usize) -> bool {
    let at = |formula, time| holds(formula, path, time);
    let steps =
        |window: &Window| window.first as usize..=window.last.map_or(window.first as usize + 6, |last| last as usize);
    match formula {
        Ltl::Atom(atom) => path[now.min(path.len() - 1)] & if atom.text.starts_with('a') { 1 } else { 2 } != 0,
        Ltl::Not(one) => !at(one, now),
        Ltl::All(many) => many.iter().all(|one| at(one, now)),
        Ltl::Any(many) => many.iter().any(|one| at(one, now)),
        Ltl::Iff(two) => at(&two[0], now) == at(&two[1], now),
        Ltl::Until(two, window) => steps(window).any(|n| at(&two[1], now + n) && (0..n).all(|k| at(&two[0], now + k))),
        Ltl::Since(two, window) => {
            steps(window).any(|n| n <= now && at(&two[1], now - n) && (0..n).all(|k| at(&two[0], now - k)))
        }
    }
}

#[test]
fn derived_operators_mean_what_their_expansions_do() {
    let pairs = [
        ("LTLSPEC a V b", "G b | b U (a & b)"),
        ("LTLSPEC X X (a T b)", "X X (H b | b S (a & b))"),
        ("LTLSPEC Z a & X Z b", "b"),
        ("LTLSPEC G[1,2] a | a U[2,+oo) b", "X a & X X a | a & X a & X X (a U b)"),
        ("LTLSPEC a xor X a xor X b xor b", "(a xor b) xor X (a xor b)"),
        ("LTLSPEC a ? X b : (F b) != a", "a & X b | !a & F b"),
        ("PSLSPEC always a -> next b", "G (a -> X b)"),
        ("PSLSPEC a -> b -> a", "a"),
        ("PSLSPEC F a & b", "F (a & b)"),
        ("PSLSPEC a until b", "a U b | G a"),
        ("PSLSPEC a until!_ b", "a U (a & b)"),
        ("PSLSPEC a before! b", "!b U (a & !b)"),
        ("PSLSPEC a before_ b", "!b U a | G !b"),
        ("PSLSPEC [a W b] && next_e![1:2](b)", "(a U b | G a) & F[1,2] b"),
        ("PSLSPEC forall n in {0, 2:3} : next[n](a)", "a & G[2,3] a"),
        ("PSLSPEC never {a; b}", "G !(a & X b)"),
        ("PSLSPEC never {a; b} & never {b; b} -> b", "G !(a & X b) & G !(b & X b) -> b"),
        ("PSLSPEC eventually! {a; b} & a", "F (a & X b) & a"),
        ("PSLSPEC never {a} | {b; b}", "G !(a | b & X b)"),
        ("PSLSPEC {a} |=> (b) | (a)", "a -> X (b | a)"),
        ("PSLSPEC {a}(b) | b", "(a -> b) | b"),
        ("PSLSPEC {a; {b}[*0:1] : a}!", "a & X (b & a)"),
        ("PSLSPEC always {(a)[*3]} |-> {b}!", "G (G[0,2] a -> X X b)"),
        ("PSLSPEC {a[*1:2]} |=> {b; a}", "(a -> X (b & X a)) & (a & X a -> X X (b & X a))"),
        ("PSLSPEC {a[*]; b}!", "a U b"),
        ("PSLSPEC {[*]; a}(b)", "G (a -> b)"),
        ("PSLSPEC {{a; b} : {a; a} | {b}}!", "a & X (b & a & X a) | a & X b"),
        ("PSLSPEC {{{a[*1:3]} && {b; b}}; b}!", "G[0,1] (a & b) & X X b"),
    ];
    for (specification, expansion) in pairs {
        let [one, other] = [specification, &format!("LTLSPEC {expansion}")].map(linear);
        for code in 0..1024 {
            let path = [0, 2, 4, 6, 8].map(|shift| (code >> shift & 3) as u8);
            assert_eq!(holds(&one, &path, 0), holds(&other, &path, 0), "{specification} on {path:?}");
        }
    }
}

#[test]
fn temporal_operators_have_their_precedence() {
    let pairs = [
        ("G a -> b", "(G a) -> b"),
        ("G x = 1", "G (x = 1)"),
        ("a & b U c", "a & (b U c)"),
        ("a U b U c", "(a U b) U c"),
        ("!G a U b", "(!(G a)) U b"),
        ("a & (b & X c)", "a & b & X c"),
    ];
    for (one, other) in pairs {
        assert_eq!(linear(&format!("LTLSPEC {one}")), linear(&format!("LTLSPEC {other}")));
    }
}

#[test]
fn ctl_keeps_its_quantifiers_and_bounds() {
    let shape = |text: &str| match question(&format!("SPEC {text}")).map(&mut |atom| atom.text.clone()) {
        Question::Ctl(formula) => formula,
        _ => panic!("{text}"),
    };
    let (atom, window) = (|text: &str| Ctl::Atom(text.to_owned()), Window { first: 1, last: Some(2) });
    assert_eq!(shape("AG EF (x /-- why --/ = 1)"), atom("x = 1").possibly(Window::ALL).invariantly(Window::ALL));
    assert_eq!(shape("EBG 1..2 AX a"), atom("a").inevitably(Window::NEXT).potentially_always(window));
    assert_eq!(shape("A[a BU 1..2 b]"), Ctl::ForAllUntil(Box::new([atom("a"), atom("b")]), window));
    let both = Ctl::All(vec![atom("a"), atom("c")]);
    assert_eq!(shape("E[a & c U b]"), Ctl::ExistsUntil(Box::new([both, atom("b")]), Window::ALL));
    assert_eq!(shape("ABF 2..1 a"), Ctl::Any(Vec::new()));
}

#[test]
fn invariants_know_whether_they_speak_of_steps() {
    for (text, expected) in [("a", false), ("i | a", true), ("next(a)", true), ("d DEFINE d := i | !i;", true)] {
        assert!(
            matches!(question(&format!("INVARSPEC {text}")), Question::Invariant { on_steps, .. } if on_steps == expected)
        );
    }
}

#[test]
fn properties_are_numbered_as_in_nusmv() {
    let model = load(
        "INVARSPEC a PSLSPEC a abort a; LTLSPEC NAME l := G a SPEC a COMPUTE MIN[a, EX a]
         VAR a : boolean; m : sub; MODULE sub SPEC NAME s := TRUE",
    );
    let found: Vec<_> =
        model.properties().iter().map(|one| (one.text.as_str(), one.name.as_deref(), one.meaning.is_ok())).collect();
    let unnamed = |text| (text, None, text != "a abort a");
    let [ctl, compute, psl] = ["a", "MIN[a, EX a]", "a abort a"].map(unnamed);
    assert_eq!(found, [("TRUE IN m", Some("m.s"), true), ctl, compute, ("G a", Some("l"), true), psl, ctl]);
}

#[test]
fn later_properties_stand_alone() {
    let (mut model, mut sources) = open(&file(format!("#define N 2\nMODULE main {VARIABLES}")), &[]).unwrap();
    let text =
        "x < N\nAG a &\n EF b; G nothing\nLTLSPEC a\n U b\nSPEC (a\nINVARSPEC 6 / x > 0;\nMAX[a, b]\nalways a\n1/0 = x";
    let file = sources.add("query", text);
    let properties =
        model.parse_properties(&fusee_core::Bundle::default(), &mut sources, file, &mut Diagnostics::default());
    let found: Vec<_> = properties.iter().map(|one| (one.kind, one.meaning.is_ok(), one.hazards.len())).collect();
    let [invariant, ctl, ltl, compute, psl] =
        [Kind::Invariant, Kind::Ctl, Kind::Ltl, Kind::Compute, Kind::Psl].map(|kind| (kind, true, 0));
    let bad = |kind| (kind, false, 0);
    let risky = (Kind::Invariant, true, 1);
    assert_eq!(found, [invariant, ctl, bad(Kind::Ltl), ltl, bad(Kind::Ctl), risky, compute, psl, bad(Kind::Invariant)]);
}
