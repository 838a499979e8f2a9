use fusee_program::Expr;
use fusee_timed::{Measure, Predicate, Question, Wanted};
use fusee_uppaal::Meaning;

use crate::support::{Opened, xta};

fn model() -> Opened {
    xta("typedef int[1, 3] id_t; int n = 2; clock t; double d; int next() { return n++; }
        process P(const id_t id) { clock x; int v = 10 * id; int twice() { return 2 * v; } state a, b; init a; }
        system P;")
}

fn outline(opened: &mut Opened, predicate: &Predicate) -> String {
    let mut list = |parts: &[Predicate]| parts.iter().map(|it| outline(opened, it)).collect::<Vec<_>>().join(", ");
    match predicate {
        Predicate::All(parts) => format!("all({})", list(parts)),
        Predicate::Any(parts) => format!("any({})", list(parts)),
        Predicate::Data(_) => "data".into(),
        Predicate::Deadlock(wanted) => format!("deadlock={wanted}"),
        Predicate::Clock(test) => opened.outline(&Expr::ClockTest(Box::new(test.clone()))),
    }
}

#[test]
fn predicates_are_in_negation_normal_form() {
    let mut opened = model();
    for (text, expected) in [
        ("not (P(1).a and n > 0 or P(2).b)", "data"),
        ("not (P(1).a and n > 0 and t <= 3)", "any(data, 0-t<-3)"),
        ("deadlock imply t != 1", "any(deadlock=false, t-0<1, 0-t<-1)"),
        ("!exists (i : int[1, 2]) P(i).b && P(i).x > i", "all(any(data, P(1).x-0<=1), any(data, P(2).x-0<=2))"),
    ] {
        let predicate = opened.predicate(text);
        assert_eq!(outline(&mut opened, &predicate), expected, "{text}");
    }
}

#[test]
fn queries_look_into_processes() {
    let mut opened = model();
    opened.assert_true("(sum (i : id_t) P(i).a) == 3 && P(3).twice() == 60");
    opened.assert_true("forall (i : id_t) exists (j : int[0, 99]) P(i).v == j");
    opened.assert_true("forall (i : id_t) forall (j : id_t) i < j imply P(i).v < P(j).v");
    opened.assert_true("forall (i : id_t) i < 3 imply P(i + 1).v == P(i).v + 10");
    opened.assert_true("P(n).v == 20 && P(n + 1).twice() == 60 && P(n - 1).a");
    assert!(opened.evaluate("forall (i : id_t) P(i + 1).a").is_err());
    assert!(opened.evaluate("P(n + 2).a").is_err());
}

#[test]
fn each_exact_kind_is_told_apart() {
    let mut opened = model();
    let mut question = |text| match opened.ask(text).meaning {
        Meaning::Exact(question) => question,
        other => panic!("{text}: {other:?}"),
    };
    assert!(matches!(question("A[] not deadlock"), Question::Invariantly(Predicate::Deadlock(false))));
    assert!(matches!(question("E [ ] P(1).a"), Question::PotentiallyAlways(_)));
    assert!(matches!(question("A<> deadlock"), Question::Eventually(_)));
    assert!(matches!(question("n > 0 --> t > 1"), Question::LeadsTo(Predicate::Data(_), Predicate::Clock(_))));
    assert!(matches!(question("bounds: n"), Question::Values { extent: Wanted::Bounds, .. }));
    let Question::Values { items, .. } = question("sup{P(1).a}: n + 1, P(2).x") else { panic!() };
    assert!(matches!((&items[0].measure, &items[1].measure), (Measure::Integer(_), Measure::Clock(_))));
    assert_eq!(items[1].text, "P(2).x");
}

#[test]
fn statistical_queries_are_checked() {
    let mut opened = model();
    for text in [
        "Pr[<=10](<> P(1).b && d > 0.5)",
        "Pr[t<=2 * 5; 100]([] t < 3) >= 0.3",
        "Pr[#<=10](P(1).a U P(1).b)?",
        "Pr[<=10](<> n > 1) >= Pr[<=20](<> n > 2)",
        "E[<=10; 5](max: t + d)",
        "simulate [<=10; 2] { n, 2 * P(1).a + sum (i : id_t) P(i).x } : 1 : t > 3",
        "simulate 3 [<=10] { random(2), }",
        "Pr ((<>[0,5] P(1).b) && ([][1,2] (P(1).a U[0,3] t > 1)))",
    ] {
        let asked = opened.ask(text);
        assert!(matches!(asked.meaning, Meaning::Statistical(_)), "{text}: {asked:?}");
    }
}

#[test]
fn other_kinds_are_refused_by_name() {
    let mut opened = model();
    for (text, name) in [
        ("control: A[] n > 0", "control"),
        ("strategy S = minE(t) [<=9] : <> n > 0", "strategy"),
        ("A[] n > 0 under S", "under"),
        ("sat: Scenario", "sat"),
        ("sup: t - P(1).x", "single clock"),
    ] {
        assert!(matches!(opened.ask(text).meaning, Meaning::Unsupported(it) if it.reason.contains(name)), "{text}");
    }
}

#[test]
fn a_bad_query_says_why_and_harms_no_other() {
    let mut opened = model();
    for (text, words) in [
        ("", "empty"),
        ("n > 0", "a query is"),
        ("E<> next() > 0", "must not change"),
        ("E<> P(4).a", "no such process"),
        ("E<> P.a", "expected 1 argument"),
        ("E<> P(1).twise() > 0", "did you mean `twice`?"),
        ("E<> v > 0", "did you mean `P(1).v`?"),
        ("A[] (n > 0 imply A<> n > 1)", "cannot be nested"),
        ("Pr[<=10](<> missing)", "not declared"),
        ("E<> n > 0 )", "nothing more"),
    ] {
        let asked = opened.ask(text);
        assert!(matches!(asked.meaning, Meaning::Invalid), "{text}");
        assert!(format!("{:?}", asked.diagnostics).contains(words), "{text}: {asked:?}");
    }
    opened.assert_true("n == 2");
}
