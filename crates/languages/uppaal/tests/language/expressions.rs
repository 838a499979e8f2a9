use fusee_program::{Expr, FaultKind, Halt};

use crate::support::{declaring, with_edge};

#[track_caller]
fn after(declarations: &str, update: &str, expected: &str) {
    let mut opened = with_edge(declarations, &format!("assign {update};"));
    assert_eq!(opened.update(), Ok(()));
    opened.assert_true(expected);
}

#[track_caller]
fn fault(declarations: &str, update: &str) -> FaultKind {
    match with_edge(declarations, &format!("assign {update};")).update() {
        Err(Halt::Fault(fault)) => fault.kind,
        other => panic!("{update} gave {other:?}"),
    }
}

#[test]
fn operators_bind_as_in_uppaal() {
    let mut opened = declaring("int two = 2, u = 1;");
    for (text, value) in [
        ("two ** 3 ** 2", 64),
        ("-two ** 2", 4),
        ("3 * two ** 2", 12),
        ("1 + two << 1", 6),
        ("5 <? two + 1 < 4", 1),
        ("1 | two ^ 3 & 6", 1),
        ("7 - two - 1", 4),
        ("-7 / two", -3),
        ("-7 % two", -1),
        ("not two == 1", 0),
        ("two == true", 0),
        ("0 imply 0 imply 0", 0),
        ("1 or 0 and 0", 1),
        ("two xor 1", 0),
        ("two && 3", 1),
        ("0 ? 1 : two ? 3 : 4", 3),
        ("1 + sum (i : int[1, 3]) i * two", 13),
        ("forall (i : int[0, 1]) i == 0 || i == 1", 1),
        ("two-u>0", 1),
        ("-2147483648 < INT32_MIN + two", 1),
        ("abs(1 - 3 * two)", 5),
        ("fint(log(1000.0) + 0.5) + fint(ln(M_E * M_E) + 0.5)", 5),
        ("1 / 2.0 * two == 1", 1),
    ] {
        assert_eq!(opened.evaluate(text), Ok(value), "{text}");
    }
}

#[test]
fn the_precedence_of_version_four_draws_a_warning_where_it_differs() {
    let warnings = |guard: &str| with_edge("bool a, b, c;", &format!("guard {guard};")).warnings().len();
    for guard in ["not a && b", "not a == b", "a and b || c", "a || b and c", "a imply b || c", "a && not b == c"] {
        assert_eq!(warnings(guard), 1, "{guard}");
    }
    assert_eq!(warnings("not a && b || (not b && c) || not c && a"), 1);
    assert_eq!(warnings("not a && b; assign a = not b && c"), 2);
    assert_eq!(warnings("a && not b && not c && a"), 0);
    for guard in ["not a and b", "a && not b", "a && b or c", "a and b && c", "(a and b) || c", "a imply b && c"] {
        assert_eq!(warnings(guard), 0, "{guard}");
    }
}

#[test]
fn assignments_are_expressions() {
    after("int a[2], i = 1, r;", "r = ++a[i]", "r == 1 && a[1] == 1 && i == 1");
    after("int a[2], i, r;", "r = a[i++]--", "r == 0 && a[0] == -1 && i == 1");
    after("int a, b;", "a = b := 3, a <<= 2, b %= 2, ++a += 2", "a == 15 && b == 1");
    after("int a, b;", "(a == 0 ? b : a) = 4", "a == 0 && b == 4");
    after("bool b; int n;", "b = 5, n = b", "n == 1");
    after("double d = 1;", "d *= 2.5, d -= 1", "d == 1.5");
}

#[test]
fn the_choices_of_a_conditional_may_differ_in_type() {
    after("bool b; int[0, 9] n = 7; int r;", "r = b ? b : n", "r == 7");
    after("bool b = true; double d;", "d = (b ? 1 : 2.5) / 2", "d == 0.5");
    after("struct { int v; } s = {1}, t = {2}, r;", "r = s.v == 0 ? s : t", "r == t");
    with_edge("int a[2], r;", "assign r = r > 0 ? a : 1;").fails_at("r > 0 ? a : 1", "one choice is");
}

#[test]
fn arrays_and_structs_are_values() {
    let types = "typedef struct { int a; int[0, 5] b[int[3, 4]]; } T; T s = { b: {1, 2}, a: 9 }, t;";
    after(types, "t = s, s.b[4] = 5", "t.a == 9 && t.b[3] == 1 && t.b[4] == 2 && s != t");
    let functions = format!("{types} T bump(T v) {{ v.a++; return v; }} bool same;");
    after(&functions, "t = bump(bump(s)), same = bump(s) == bump(t)", "s.a == 9 && t.a == 11 && !same");
    after("int a[1] = {1}, r; int f(const int v[1]) { a[0] = 2; return v[0]; }", "r = f(a)", "r == 1");
    after("int a[1] = {1}, r; int f(int v[1], int k) { return v[0]; }", "r = f(a, a[0]++)", "r == 1");
}

#[test]
fn functions_run_as_in_c() {
    after("int r; int f() { int n; n++; return n; }", "r = f() + f()", "r == 2");
    after("int r; int f() { int a[2] = {5}; a[1]++; return a[0] + a[1]; }", "r = f() + f()", "r == 12");
    after("int r; int set(int &v) { v = 3; return 0; } int f() { int n; set(n); return n; }", "r = f()", "r == 3");
    after("int r; int twice(const int &v) { return 2 * v; }", "r = twice(r + 2)", "r == 4");
    after("int r; void f() { int i; for (i = 0; i < 3; i++) r += i; do r++; while (r < 0); }", "f()", "r == 4");
    after("int r; int f() { for (i : int[2, 9]) if (i % 5 == 0) return i; return 0; }", "r = f()", "r == 5");
    after("int r; void f(int k) { if (k > 0) if (k > 5) r = 1; else r = 2; }", "f(1)", "r == 2");
    after("int f(int n) { return n * n; } int a[f(2)]; int r = f(3);", "a[3] = r", "a[3] == 9");
}

#[test]
fn leaving_a_range_is_a_fault() {
    let out_of_range = |declarations, update| matches!(fault(declarations, update), FaultKind::Range { .. });
    assert!(out_of_range("int n = 32767;", "n++"));
    assert!(out_of_range("void f(int[0, 1] b) {}", "f(2)"));
    assert!(out_of_range("int[0, 1] f(int n) { return n; } int r;", "r = f(2)"));
    assert!(out_of_range("const int a[2][2] = {{0, 1}, {1, 2}}; int i = 1; void f(int[0, 1] b) {}", "f(a[1][i])"));
    assert!(out_of_range("int[1, 2] a[1], b[1] = {1}; void f(int[1, 2] v) {}", "b = a, f(b[0])"));
    assert!(out_of_range("int[0, 1] a[2]; int b[2] = {0, 2};", "a = b"));
    assert!(matches!(fault("int a[2];", "a[2] = 0"), FaultKind::Index { .. }));
    assert_eq!(fault("int r;", "r = 1 / 0"), FaultKind::DivisionByZero);
    assert_eq!(fault("int f() {} int r;", "r = f()"), FaultKind::NoReturn);
    assert_eq!(fault("void f() { assert(1 > 2); }", "f()"), FaultKind::Assertion);
    assert_eq!(fault("clock x;", "x = -1"), FaultKind::NegativeClock(-1));
}

#[test]
fn a_fault_that_is_never_reached_does_no_harm() {
    after("const int N = 0; int a[1], r;", "r = N > 0 && a[N - 1] / N > 0", "r == 0");
}

#[test]
fn whole_reals_set_clocks_exactly() {
    let mut opened = with_edge("clock x = 3.0;", "assign x = 2.0;");
    let network = opened.network();
    assert_eq!(network.clocks[0].initial, 3);
    assert!(matches!(&network.processes[0].edges[0].update, Expr::SetClock(parts, _) if parts[1] == Expr::Int(2)));
    let mut opened = with_edge("hybrid clock h;", "assign h = 0;");
    assert!(matches!(&opened.network().processes[0].edges[0].update, Expr::Flow(flow) if flow.hybrid));
    assert_eq!(declaring("clock x = 0.5;").network().real_starts.len(), 1);
}

#[test]
fn newer_keywords_and_predeclared_names_can_be_declared() {
    let declarations = "const int INT8_MAX = 5; typedef int[0, 1] string; string sum, exit, IO, control, A, log;";
    after(declarations, "sum = 1, exit = sum, A = fint(log(10))", "exit + A + INT8_MAX == 7");
}
