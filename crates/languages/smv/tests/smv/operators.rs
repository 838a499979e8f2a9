use crate::harness::{Point, load, valuations};

type Reference = fn(i64, i64) -> Option<i64>;

const SHARED: [(&str, Reference); 15] = [
    ("a + b", |a, b| Some(a + b)),
    ("a - b", |a, b| Some(a - b)),
    ("a * b", |a, b| Some(a * b)),
    ("a / b", i64::checked_div),
    ("a mod b", i64::checked_rem),
    ("-a", |a, _| Some(-a)),
    ("abs(a)", |a, _| Some(a.abs())),
    ("min(a, b)", |a, b| Some(a.min(b))),
    ("max(a, b)", |a, b| Some(a.max(b))),
    ("a - (b - (a - (b - a)))", |a, b| Some(3 * a - 2 * b)),
    ("a < b ? a - b : b * a", |a, b| Some(if a < b { a - b } else { a * b })),
    ("a <= b ? a : b", |a, b| Some(a.min(b))),
    ("a > b ? a : b", |a, b| Some(a.max(b))),
    ("a = b ? a + a : b", |a, b| Some(if a == b { a + a } else { b })),
    ("a >= b & a != b ? b : a", |a, b| Some(a.min(b))),
];

/// Where the reference gives nothing, there must be a hazard, and nowhere else.
fn compare(types: [&str; 2], expression: &str, reference: impl Fn(i64, i64) -> Option<i64>) {
    let [a, b] = types;
    let model = load(&format!("VAR a : {a}; b : {b}; DEFINE r := {expression}; INVARSPEC r = r"));
    for point in valuations(&model.design) {
        let (a, b) = (point.number("a"), point.number("b"));
        let found = (!point.has_hazard()).then(|| point.number("r"));
        assert_eq!(found, reference(a, b), "{expression} for {a}, {b} in {types:?}");
    }
}

#[test]
fn integers_agree_with_rust() {
    let types = ["0..7", "-5..6", "3..9", "-9..-2", "0..0", "4..4", "-1..-1", "{-7, 2, 0, 30}", "0..1"];
    let large = ["2147483644..2147483647", "-2147483648..-2147483645", "46339..46342"];
    for a in types.into_iter().chain(large) {
        for b in types.into_iter().chain(large) {
            let is_large = large.contains(&a) || large.contains(&b);
            for (expression, reference) in SHARED.into_iter().filter(|(text, _)| !is_large || !text.contains("- (")) {
                compare([a, b], expression, |a, b| reference(a, b).filter(|&value| i32::try_from(value).is_ok()));
            }
        }
    }
    compare(["-9..9", "-3..4"], "(1 - a) / (b - 1) - -a mod 4", |a, b| Some((1 - a).checked_div(b - 1)? + a % 4));
}

#[test]
fn words_agree_with_rust() {
    let bitwise: [(&str, Reference); 9] = [
        ("a & b", |a, b| Some(a & b)),
        ("a | b", |a, b| Some(a | b)),
        ("a xor b", |a, b| Some(a ^ b)),
        ("a xnor b", |a, b| Some(!(a ^ b))),
        ("a -> b -> !a", |a, b| Some(!a | !b)),
        ("a <-> b", |a, b| Some(!(a ^ b))),
        ("a << b", |a, b| (0..=4).contains(&b).then(|| a << b)),
        ("a >> b", |a, b| (0..=4).contains(&b).then(|| a >> b)),
        ("a >> toint(b)", |a, b| (0..=4).contains(&b).then(|| a >> b)),
    ];
    for (expression, reference) in SHARED.into_iter().chain(bitwise) {
        compare(["unsigned word[4]"; 2], expression, |a, b| Some(reference(a, b)? & 15));
        compare(["signed word[4]"; 2], expression, |a, b| Some(reference(a, b)? << 60 >> 60));
    }
}

#[test]
fn words_change_their_shape() {
    let cases: [(&str, Reference); 7] = [
        ("a :: b", |a, b| Some((a & 15) << 2 | b)),
        ("a[2:1]", |a, _| Some(a >> 1 & 3)),
        ("extend(a, 3)", |a, _| Some(a)),
        ("resize(a, 2)", |a, _| Some(if a < 0 { -2 } else { 0 } + (a & 1))),
        ("resize(unsigned(a), 2)", |a, _| Some(a & 3)),
        ("toint(a) * toint(b) + sizeof(a)", |a, b| Some(a * b + 4)),
        ("toint(extend(b, 31) << 30)", |_, b| (b < 2).then_some(b << 30)),
    ];
    cases.into_iter().for_each(|(text, reference)| compare(["signed word[4]", "word[2]"], text, reference));
}

#[test]
fn sets_and_tables_are_looked_up() {
    let cases: [(&str, Reference); 4] = [
        ("a in 1..3 union {b, 5}", |a, b| Some(i64::from((1..=3).contains(&a) || a == b || a == 5))),
        ("{a, 1} in (b = 0 ? 0..2 : {b, 4})", |a, b| Some(i64::from(b == 0 && a <= 2 || b == 1 && (a == 1 || a == 4)))),
        ("count(a = 1, b = 1, a > b)", |a, b| Some(i64::from(a == 1) + i64::from(b == 1) + i64::from(a > b))),
        ("t[b][a - 1]; t := [[1, 2, 3], [5, 7, 9]]", |a, b| {
            [[1, 2, 3], [5, 7, 9]].get(b as usize)?.get((a - 1) as usize).copied()
        }),
    ];
    cases.into_iter().for_each(|(text, reference)| compare(["0..6", "0..2"], text, reference));
}

#[test]
fn constants_and_precedence() {
    let truths = [
        "1 + 2 * 3 = 7",
        "7/-5 = -1 & -7 mod 5 = -2 & 7 mod -5 = 2 & -2<-1",
        "10 - 3 - 2 = 5",
        "FALSE -> FALSE -> FALSE",
        "!((FALSE -> FALSE) -> FALSE)",
        "TRUE | TRUE & FALSE",
        "!(TRUE | TRUE xor TRUE)",
        "FALSE <-> FALSE -> TRUE",
        "(FALSE ? 1 : TRUE ? 2 : 3) = 2",
        "!(TRUE ? FALSE : FALSE | TRUE)",
        "0ub2_01 :: 0ub2_10 + 0ud4_1 = 0h_7",
        "0ud4_1 << 1 + 1 = 0b_0100",
        "-0sd4_8 = swconst(-8, 4) & 0o_1_7 = uwconst(15, 6)",
        "0ud70_590295810358705651712 = 0ub1_1 :: 0ud69_0",
        "bool(word1(bool(2)))",
        "1 in 1 union 2 = TRUE",
    ];
    for truth in truths {
        assert_eq!(Point::new(&load(&format!("DEFINE r := {truth};")).design, 0, 0).number("r"), 1, "{truth}");
    }
}

#[test]
fn symbols_compare_across_types() {
    let model =
        load("VAR a : {p, q, r}; b : {r, 2, p, s}; n : 1..2; DEFINE same := a = b; m := n = 1 ? a : n; e := m = b;");
    for point in valuations(&model.design) {
        assert_eq!(point.number("same") == 1, point.text("a") == point.text("b"));
        assert_eq!(point.text("m"), point.text(if point.number("n") == 1 { "a" } else { "n" }));
        assert_eq!(point.number("e") == 1, point.text("m") == point.text("b"));
    }
}
