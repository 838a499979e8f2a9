//! The grammar of sentences, expressions and formulas.

use fusee_core::Rational;
use fusee_fret::{explain, fields, show};
use fusee_requirements::{Meaning, ScopeKind, Timing, Unit};

use crate::support::{Reading, assert_same, deeply, formula, meaning, sentence, templates};

#[test]
fn operators_bind_as_in_fret() {
    let pairs = [
        ("p xor q | r & s", "p xor (q | (r & s))"),
        ("p => q -> r <=> s", "(p => (q => r)) <=> s"),
        ("!n = 4 & ~p", "(!(n = 4)) & (!p)"),
        ("n-1 > -m ^ 2 ^ k * 3", "(n - 1) > ((-(m ^ (2 ^ k))) * 3)"),
        ("p & if q then r | s", "p & (q => (r | s))"),
        ("at the previous occurrence of p, q & r", "prevOcc(p, q & r)"),
        ("persisted(0, 4, p)", "persisted(4, p)"),
        ("n MOD 2 = 25e-1.", "(n mod 2) = 2.5"),
        ("absReal(n) > maxInt(T, count)", "abs(n) > max(\"T\", \"count\")"),
    ];
    for (short, long) in pairs {
        let [short, long] = [short, long].map(|text| sentence(&format!("pump shall satisfy {text}")).response);
        assert_eq!(short, long);
        assert_eq!(sentence(&format!("pump shall satisfy {}", show(&short))).response, long);
    }
}

#[test]
fn each_spelling_of_a_scope_is_known() {
    let spellings = [
        (ScopeKind::In, "in readonly|During mode readonly|when in readonly mode,|IF IN readonly|while readonly"),
        (ScopeKind::NotIn, "if not in readonly|unless in readonly|except when in readonly|except while readonly"),
        (ScopeKind::Before, "before readonly mode|before mode readonly|before (readonly)"),
        (ScopeKind::After, "after readonly"),
        (ScopeKind::OnlyIn, "only in readonly|only if in readonly|only during readonly|only while readonly"),
        (ScopeKind::OnlyBefore, "only before readonly"),
        (ScopeKind::OnlyAfter, "only after mode readonly"),
    ];
    for (kind, texts) in spellings {
        for text in texts.split('|') {
            let scope = sentence(&format!("{text} the pump shall satisfy on")).scope.unwrap();
            assert_eq!((scope.kind, show(&scope.mode)), (kind, "readonly".into()), "{text}");
        }
    }
}

#[test]
fn clauses_fold_from_the_left() {
    let cases = [
        ("upon p or if q, and where r", "(p | q) & r", true),
        ("whenever p whenever q is false", "p & !q", false),
        ("whenever p or unless q is False", "p | q", true),
        ("when in > mode", "in > mode", true),
    ];
    for (text, expected, is_edge) in cases {
        let condition = sentence(&format!("{text} shall the pump satisfy on")).condition.unwrap();
        assert_eq!((show(&condition.expr).as_str(), condition.is_edge), (expected, is_edge));
    }
}

#[test]
fn durations_are_exact() {
    let Some(Timing::Within(duration)) = sentence("pump shall within 2.5e2 millisecs satisfy on").timing else {
        panic!()
    };
    assert_eq!((duration.amount, duration.unit), (Rational::from(250), Unit::Millisecond));
}

#[test]
fn errors_point_at_the_word() {
    let cases = [
        ("pump shall allways satisfy on", "allways"),
        ("pump shall satisfy on and off", "and"),
        ("pump shall satisfy not (on)", "not"),
        ("when on and off pump shall satisfy on", "off"),
        ("when pump shall always satisfy on", "always"),
        ("when the pump shall satisfy on", "the"),
        ("in on | off pump shall satisfy on", "|"),
        ("pump shall within -4 ticks satisfy on", "-"),
        ("pump shall within 0.5 ticks satisfy on", "0.5"),
        ("pump shall for 4 days satisfy on", "days"),
        ("pump shall with probability < 0 satisfy on", "< 0"),
        ("pump shall satisfy 1 < n <= 2", "<="),
        ("pump shall satisfy n ≤ 2", "≤"),
        ("pump shall satisfy on & n + 2", "n + 2"),
        ("pump shall satisfy occurred(4, 2, on)", "2"),
        ("pump shall satisfy preInt(n) > 0", "preInt"),
        ("pump shall satisfy pre(on)", "pre"),
        ("pump shall satisfy n > 1e999", "1e999"),
        ("p U q S r", "S"),
        ("G persisted(2, p)", "persisted"),
        ("F[3,2] p", "2"),
    ];
    for (text, word) in cases {
        let Meaning::Invalid(error) = meaning(text) else { panic!("{text}") };
        assert_eq!(&text[error.span.unwrap().bytes()], word, "{text}: {}", error.message);
    }
}

#[test]
fn formulas_have_the_operators_of_ltl() {
    let pairs = [
        ("!p U q & G r -> F s", "(((!p) U q) & !(true U !r)) -> (true U s)"),
        ("p R q", "!(!p U !q)"),
        ("H[2,inf] n > 1", "!(true S[2,inf] !(n > 1))"),
        ("p T[1,2] Z q", "!(!p S[1,2] !preBool(TRUE, q))"),
        ("G X - 1 > Y", "G (\"X\" - 1 > \"Y\")"),
    ];
    pairs.into_iter().for_each(|(short, long)| assert_eq!(formula(short), formula(long), "{short}"));
}

#[test]
fn what_is_shown_reads_back() {
    for text in templates() {
        for reading in [Reading::Finite, Reading::Past] {
            let original = reading.of(&sentence(&text));
            assert_same(&formula(&show(&original)), &original, reading);
        }
    }
}

#[test]
fn fields_and_meaning() {
    let text = "Only in \"é\" mode, upon go the pump shall for 1 second satisfy on.";
    let found: Vec<_> = fields(text).into_iter().map(|(name, bytes)| format!("{name}: {}", &text[bytes])).collect();
    let expected =
        "scope: Only in \"é\" mode|condition: upon go|component: the pump|timing: for 1 second|response: satisfy on";
    assert_eq!(found.join("|"), expected);
    let meaning = explain(&sentence(text));
    assert!(meaning.contains("in which \"é\" does not hold"), "{meaning}");
    assert!(meaning.contains("on must be false at the trigger or at most 1 second later"), "{meaning}");
}

#[test]
fn vast_inputs_are_refused_or_cut() {
    deeply(|| {
        for text in ["(".repeat(50_000), "p & ".repeat(50_000) + "p", "when p ".repeat(50_000) + "pump shall satisfy p"]
        {
            assert!(matches!(meaning(&text), Meaning::Invalid(error) if error.code == "limit"));
        }
        let doubling = sentence(&format!("pump shall satisfy {}p{}", "prevOcc(".repeat(80), ", q)".repeat(80)));
        assert!(show(&Reading::Past.of(&doubling)).ends_with('…'));
        assert!(Reading::Past.of(&doubling) == Reading::Past.of(&doubling));
    });
}
