//! Numbers, with and without z3.

use crate::support::{assert_conflicts, conflicts, findings, project};

fn always(sort: &str, responses: &[&str]) -> String {
    let entries = responses.iter().enumerate().map(|(id, text)| format!("G{id}: C shall always satisfy {text}\n"));
    format!("input x: {sort}\noutput y: {sort}\n{}", entries.collect::<String>())
}

#[test]
fn integers_have_gaps_and_reals_have_none() {
    for response in ["0 < y & y < 1", "x < y & y < x + 1", "2 * y = x"] {
        assert_conflicts(&always("integer", &[response]), &[&[0]]);
        assert!(!assert_conflicts(&always("real", &[response]), &[]).has_used_z3);
    }
}

#[test]
fn a_limited_rate_needs_its_time() {
    let descent = |ticks| {
        let entries = always("real", &["FTP => y = 100", "FTP | absReal(y - preReal(0.0, y)) <= 7.5"]);
        format!("{entries}G: C shall within {ticks} ticks satisfy y <= 10")
    };
    assert_conflicts(&descent(12), &[]);
    assert_conflicts(&descent(11), &[&[0, 1, 2]]);
}

#[test]
fn a_definition_can_count() {
    let entries =
        "input c: boolean\ninternal n: integer = preInt(0, n) + ite(c, 1, 0)\nG: C shall always satisfy n < 5";
    assert_conflicts(entries, &[&[0]]);
}

#[test]
fn z3_takes_over_divisibility() {
    assert!(assert_conflicts(&always("integer", &["2 * y = x | 2 * y = x + 1"]), &[]).has_used_z3);
    assert_conflicts(&always("integer", &["y mod 3 = 0", "y >= x", "y <= x + 2", "y <= x + 1"]), &[&[0, 1, 3]]);
    assert_conflicts(&always("integer", &["y mod 2 = 0", "FTP | y = preInt(0, y) + 1"]), &[&[0, 1]]);
}

#[test]
fn z3_takes_over_products() {
    assert_conflicts(&always("real", &["y = x * x", "y >= 0", "y != 4"]), &[&[0, 2]]);
    assert_conflicts(&always("real", &["x >= 0 => y * y = x"]), &[]);
    assert_conflicts(&always("real", &["y * x = 1"]), &[&[0]]);
}

#[test]
fn no_verdict_rests_on_a_division_by_zero() {
    assert_conflicts(&always("real", &["x != 0 => y / x = 2"]), &[]);
    assert_conflicts(
        &always("real", &["y / x > 0", "y > 0"]).replace("G0:", "assumption: C shall never satisfy x >= 0\nG0:"),
        &[&[1, 2]],
    );
    let open = conflicts(&findings(&project(&always("real", &["y / x = 2"]))));
    assert!(open.unwrap_err().contains("division by zero"));
}
