use std::fmt::Write;

use fusee_core::on_threads;

use crate::support::{Opened, declaring, with_edge, xml, xta};

#[track_caller]
fn assert_refused(opened: &Opened) {
    let errors = opened.errors();
    assert!(opened.model.is_none() && errors[0].code == "limit" && errors[0].line.is_some(), "{:?}", errors[0].message);
}

fn nest(open: &str, inside: &str, close: &str, depth: usize) -> String {
    format!("{}{inside}{}", open.repeat(depth), close.repeat(depth))
}

fn guarded(guard: &str) -> Opened {
    with_edge("int n, a[1]; clock x;", &format!("guard {guard};"))
}

#[test]
fn deep_nesting_is_refused() {
    on_threads([()], |()| {
        for (open, close) in [("(", ")"), ("!", ""), ("", " + n"), ("a[", "]"), ("n ? 1 : ", ""), ("", " imply n")] {
            guarded(&nest(open, "n", close, 900)).network();
            assert_refused(&guarded(&nest(open, "n", close, 50_000)));
        }
        assert_refused(&guarded(&nest("(", "n", &format!("{})", " + n".repeat(100)), 100)));
        assert_refused(&declaring(&format!("void f() {{ {} }}", nest("if (true) {", "", "}", 50_000))));
        assert_refused(&declaring(&format!("int a[1] = {};", nest("{", "1", "}", 50_000))));
        assert_refused(&declaring(&nest("struct {", "int a;", "} s;", 50_000)));
        assert_refused(&declaring(&format!("int a{};", "[1]".repeat(50_000))));
        assert_refused(&xml(&nest("<nta a='/>'>", "", "</nta>", 50_000)));
        let mut calls = String::from("int n; int f0() { return n; }");
        (1..3000).for_each(|k| write!(calls, "int f{k}() {{ return f{}(); }}", k - 1).unwrap());
        assert_refused(&declaring(&calls));
    });
}

#[test]
fn long_conjunctions_and_disjunctions_are_flat() {
    assert_eq!(guarded(&nest("", "x < 1", " && n > 0", 20_000)).network().processes[0].edges[0].guard.len(), 20_001);
    guarded(&nest("", "x < 1", " || n > 0", 20_000)).network();
}

#[test]
fn huge_models_are_refused() {
    assert_refused(&declaring("int a[2000000000][2000000000][2000000000];"));
    assert_refused(&declaring("int a[10000000], b[10000000];"));
    assert_refused(&declaring("clock x[100000];"));
    assert_refused(&with_edge("", "select i : int, j : int;"));
    assert_refused(&guarded("forall (i : int32_t) x < i"));
    assert_refused(&guarded(&nest("x == (", "n", ")", 60)));
    assert_refused(&xta("process P(const int[0, 999] i, const int[0, 999] j) { } system P;"));
    assert_refused(&guarded(&nest("forall (i : int[0, 99]) ", "i < 0 && x < 1 || i == 0 && x < 1", "", 9)));
}
